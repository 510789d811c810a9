"""Worked examples and pictures for the chapter on uninformative priors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import integrate, special, stats
from sympy import Rational

from derivations import predicting, priors
from derivations.symbols import N, a, b, lam, m, phi
from proofnotes import Beta, at
from proofnotes.report import crosscheck, density, evaluate, figure, table

NEAR_EVEN, WIDE = 1, 10  # log-odds: the middle of the scale, and a rival's whole range
EXPERIMENTS = [{N: 3, m: 3}, {N: 10, m: 7}, {N: 100, m: 70}]
EDGE = Rational(1, 1000)

_JEFFREYS = dict(zip((a, b), priors.jeffreys().parameters, strict=True))
_PRIORS = {"uniform": {a: 1, b: 1}, "Jeffreys": {each: at(_JEFFREYS[each], {}) for each in (a, b)}}
_BIAS_AT = priors.logistic()

tiny = Beta(priors.TINY, priors.TINY)
middle = {
    "low": at(_BIAS_AT, {phi: -NEAR_EVEN}),
    "high": at(_BIAS_AT, {phi: NEAR_EVEN}),
    "flat_in_log_odds": Rational(NEAR_EVEN, WIDE),
}
middle["flat_in_bias"] = middle["high"] - middle["low"]
tiny_at_edges = 2 * float(stats.beta.cdf(float(EDGE), priors.TINY, priors.TINY))
after_run = {
    name: at(predicting.next_head(), prior | EXPERIMENTS[0]) for name, prior in _PRIORS.items()
}
run = EXPERIMENTS[0][N]

assert middle["flat_in_bias"] > 4 * middle["flat_in_log_odds"], "the two flat priors must disagree"
assert tiny_at_edges > 0.9, "tiny pseudo-counts must put nearly everything at the edges"
assert after_run["uniform"] < after_run["Jeffreys"] < 1, "Jeffreys must lie between the others"


@figure(
    caption="Three candidates for ignorance, as densities of the bias and of its log-odds. "
    "Haldane's prior has no finite area, so its height is arbitrary.",
    alt="On the left the uniform prior is flat, and the other two rise at both ends. On the right "
    "Haldane's is flat, the uniform prior is a bell, and Jeffreys' is a wider bell.",
    panels=(1, 2),
)
def two_scales(axes: Any) -> None:
    biases, log_odds = np.linspace(0.002, 0.998, 499), np.linspace(-8, 8, 321)
    for (name, prior), style in zip(_PRIORS.items(), ("--", "-"), strict=True):
        axes[0].plot(biases, density(Beta(a, b), biases, prior), style, color="prior", label=name)
        heights = evaluate(priors.in_log_odds(), prior | {phi: log_odds})
        axes[1].plot(log_odds, heights, style, color="prior")
    height = 1 / np.ptp(log_odds)
    haldane = height * evaluate(priors.haldane(), {lam: biases})
    axes[0].plot(biases, haldane, ":", color="prior", label="Haldane")
    flat = height * evaluate(priors.haldane_in_log_odds(), {phi: log_odds})
    axes[1].plot(log_odds, np.broadcast_to(flat, log_odds.shape), ":", color="prior")
    axes[0].set(xlabel=r"bias $\lambda$", ylabel="density", ylim=(0, 3))
    axes[1].set(xlabel=r"log-odds $\phi$", ylabel="density", ylim=(0, 0.27))
    axes[0].legend(loc="upper center")


@figure(
    caption="The Fisher information of one toss. It is least for a fair coin.",
    alt="A U-shaped curve, lowest at a bias of one half and rising steeply at both ends.",
    size=(6.4, 2.6),
)
def information(ax: Axes) -> None:
    biases = np.linspace(0.02, 0.98, 241)
    ax.plot(biases, evaluate(priors.fisher(), {lam: biases}), color="likelihood")
    ax.set(xlabel=r"bias $\lambda$", ylabel=r"information $F(\lambda)$", xlim=(0, 1), ylim=(0, 40))


@table(caption="The chance of a head on the next toss, under each of the three priors.", places=3)
def predictions() -> Iterator[list[object]]:
    yield ["Heads", "Haldane", "Jeffreys", "Uniform"]
    for data in EXPERIMENTS:
        uniform, jeffreys = (
            evaluate(predicting.next_head(), each | data) for each in _PRIORS.values()
        )
        is_proper = 0 < data[m] < data[N]
        haldane = evaluate(priors.haldane_mean(), data) if is_proper else "none"
        yield [f"{data[m]} in {data[N]}", haldane, jeffreys, uniform]


@crosscheck(
    of=priors.uniform_in_log_odds,
    quantity=f"the chance that the log-odds is within {NEAR_EVEN} of zero",
    method="taking the log-odds of a million uniform biases",
    tolerance=2e-3,
)
def log_odds_by_sampling() -> tuple[Any, Any]:
    grid = np.linspace(-NEAR_EVEN, NEAR_EVEN, 1001)
    area = integrate.simpson(evaluate(priors.uniform_in_log_odds(), {phi: grid}), x=grid)
    log_odds = special.logit(np.random.default_rng(0).random(1_000_000))
    return area, np.mean(np.abs(log_odds) < NEAR_EVEN)


@crosscheck(
    of=priors.invariance,
    quantity="Jeffreys' prior, carried from the bias to the log-odds",
    method="applying Jeffreys' rule to the log-odds directly, by finite differences",
)
def invariance_by_differences() -> tuple[Any, Any]:
    grid, step, outcomes = np.linspace(-40, 40, 1601), 1e-4, np.array([[0], [1]])

    def log_chances(log_odds: Any) -> Any:
        return special.log_expit((2 * outcomes - 1) * log_odds)

    slopes = (log_chances(grid + step) - log_chances(grid - step)) / (2 * step)
    root = np.sqrt((np.exp(log_chances(grid)) * slopes**2).sum(axis=0))
    derived = evaluate(priors.in_log_odds(), _PRIORS["Jeffreys"] | {phi: grid})
    return derived, root / np.trapezoid(root, grid)
