"""Worked examples and pictures for the chapter on tossing a coin."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import integrate, optimize, stats
from sympy import floor, sqrt

from derivations import coin
from derivations.symbols import N, a, b, lam, m, r
from proofnotes import Beta, at
from proofnotes.report import Plot, crosscheck, density, evaluate, explorer, figure, table

FEW = {N: 10, m: 7}
MANY = {symbol: 10 * value for symbol, value in FEW.items()}
RIVAL = 0.6
YESTERDAY_TOSSES, YESTERDAY_HEADS = 1000, 301
FLAT = {a: 1, b: 1}
WEAK = {a: 10, b: 40}
STRONG = {a: YESTERDAY_HEADS, b: YESTERDAY_TOSSES - YESTERDAY_HEADS}
WANTED_SD = Fraction(1, 20)

_BIASES = np.linspace(0, 1, 1001)


def _experiment(data: dict[Any, int]) -> dict[str, Any]:
    best = at(coin.mle(), data)
    rival, peak = (at(coin.likelihood(), data | {lam: bias}) for bias in (RIVAL, best))
    return {"tosses": data[N], "heads": data[m], "mle": best, "rival_ratio": rival / peak}


def _update(prior: dict[Any, int], data: dict[Any, int]) -> dict[str, Any]:
    inputs = prior | data
    return {
        "prior": at(Beta(a, b), prior),
        "posterior": at(coin.posterior(), inputs),
        "prior_mean": at(coin.prior_mean(), prior),
        "mean": at(coin.mean(), inputs),
        "shift": at(coin.mean(), inputs) - at(coin.prior_mean(), prior),
        "variance": at(coin.variance(), inputs),
        "sd": sqrt(at(coin.variance(), inputs)),
        "prior_weight": at(coin.blend.defined("kappa"), inputs),
        "evidence": at(coin.evidence(), inputs),
        "mle": at(coin.mle_all_heads() if data[m] == data[N] else coin.mle(), data),
    }


few, many = _experiment(FEW), _experiment(MANY)
one_toss = _update(FLAT, {N: 1, m: 1})
flat, weak, strong = (_update(prior, FEW) for prior in (FLAT, WEAK, STRONG))
YESTERDAY_FROM_FLAT = at(coin.posterior(), FLAT | {N: YESTERDAY_TOSSES, m: YESTERDAY_HEADS})
TOSSES_NEEDED = next(
    tosses for tosses in count(1) if at(coin.variance_bound(), FLAT | {N: tosses}) <= WANTED_SD**2
)

assert few["mle"] == many["mle"], "the two experiments must give the same estimate"
assert few["rival_ratio"] > 0.5 > many["rival_ratio"], "the rival is serious only at first"
assert 0 < 10 * strong["shift"] < weak["shift"], "the strong prior must barely move"
assert weak["evidence"] < flat["evidence"] / 2, "the hunch must lose to the flat prior"


@figure(
    caption="Two likelihoods with the same peak, each scaled to height 1. The dots mark a bias of "
    f"{RIVAL}.",
    alt="Two curves peak at the same bias. The one from ten times as many tosses is far narrower.",
)
def likelihoods(ax: Axes) -> None:
    for data, example, style in ((FEW, few, "--"), (MANY, many, "-")):
        heights = evaluate(coin.likelihood(), data | {lam: _BIASES})
        label = f"{data[m]} heads in {data[N]}"
        ax.plot(_BIASES, heights / heights.max(), style, color="likelihood", label=label)
        ax.plot(RIVAL, float(example["rival_ratio"]), "o", color="ink")
    ax.set(xlabel=r"bias $\lambda$", ylabel="likelihood, relative to its peak", xlim=(0, 1))
    ax.legend(loc="upper left")


@figure(
    caption=f"The same {FEW[m]} heads in {FEW[N]} tosses meet a weak prior and a strong one. "
    "Every curve, the likelihood too, is scaled to area 1.",
    alt="The weak prior's posterior has moved clearly towards the likelihood. The strong prior is "
    "a tall spike, and its posterior almost covers it.",
)
def weak_and_strong(ax: Axes) -> None:
    likelihood = evaluate(coin.likelihood(), FEW | {lam: _BIASES})
    area = np.trapezoid(likelihood, _BIASES)
    ax.plot(_BIASES, likelihood / area, ":", color="likelihood", label="likelihood")
    for name, update, offset in (("weak", weak, (-58, 6)), ("strong", strong, (14, -6))):
        prior, posterior = (density(update[each], _BIASES) for each in ("prior", "posterior"))
        ax.plot(_BIASES, prior, "--", color="prior", label="prior" * (update is weak))
        ax.plot(_BIASES, posterior, color="posterior", label="posterior" * (update is weak))
        ax.fill_between(_BIASES, posterior, color="posterior", alpha=0.15, linewidth=0)
        peak = _BIASES[prior.argmax()], prior.max()
        ax.annotate(f"{name} prior", peak, offset, textcoords="offset points")
    ax.set(xlabel=r"bias $\lambda$", ylabel="density", xlim=(0, 1))
    ax.legend()


@table(caption=f"Three priors, before and after {FEW[m]} heads in {FEW[N]} tosses.", places=3)
def updates() -> Iterator[list[object]]:
    yield ["", "Prior", "Prior mean", "Posterior", "Posterior mean", "Posterior sd"]
    for name, update in (("Flat", flat), ("Weak", weak), ("Strong", strong)):
        before, after, sd = (float(update[each]) for each in ("prior_mean", "mean", "sd"))
        yield [name, update["prior"], before, update["posterior"], after, sd]


@explorer(
    caption="From prior to posterior. The likelihood is scaled to area 1.",
    alt="The posterior lies between the prior and the likelihood, and narrows as tosses are added.",
)
def updating(plot: Plot) -> None:
    plot.x(lam, 0, 1, label="bias λ")
    plot.y(label="density")
    plot.slider(N, 1, 300, start=FEW[N], label="tosses", colour="likelihood", play=True)
    plot.slider(r, 0, 1, start=FEW[m] / FEW[N], label="share of heads", colour="likelihood")
    plot.slider(a, 1, 1000, start=WEAK[a], log=True, label="imagined heads", colour="prior")
    plot.slider(b, 1, 1000, start=WEAK[b], log=True, label="imagined tails", colour="prior")
    plot.let({m: floor(r * N + 0.5)})
    plot.curve(coin.prior(), "prior", colour="prior", dashed=True)
    plot.curve(coin.likelihood(), "likelihood", colour="likelihood", normalise=True)
    plot.curve(coin.posterior().density(lam), "posterior", colour="posterior", fill=True)
    plot.readout(m, "heads")
    plot.readout(coin.mean(), "posterior mean")


@figure(
    caption=f"The posterior mean, with two standard deviations either side, as tosses mount up at "
    f"{FEW[m]} heads in every {FEW[N]}. A stronger prior holds out for longer, but gives way too.",
    alt="Two curves rise from near their prior means to the share of heads. The strong prior's "
    "curve needs about twenty times as many tosses.",
)
def washing_out(ax: Axes) -> None:
    batches = np.unique(np.geomspace(1, 10_000, 200).round())
    tosses = FEW[N] * batches
    for name, prior, style in (("weak prior", WEAK, "-"), ("strong prior", STRONG, "--")):
        inputs = prior | {N: tosses, m: FEW[m] * batches}
        mean, sd = evaluate(coin.mean(), inputs), np.sqrt(evaluate(coin.variance(), inputs))
        ax.plot(tosses, mean, style, color="posterior", label=name)
        ax.fill_between(tosses, mean - 2 * sd, mean + 2 * sd, color="posterior", alpha=0.15, lw=0)
    ax.axhline(float(few["mle"]), linestyle=":", color="estimate", label="MLE")
    ax.set(xscale="log", xlabel="tosses $N$", ylabel=r"bias $\lambda$", xlim=tosses[[0, -1]])
    ax.legend(loc="lower right")


@figure(
    caption=f"What two priors expect of {FEW[N]} tosses. The evidence is the height of the bar at "
    "the count that we saw.",
    alt="The flat prior gives every count the same probability. The weak prior favours low counts, "
    "and gives the observed count almost none.",
)
def evidences(ax: Axes) -> None:
    heads = np.arange(FEW[N] + 1)
    for name, prior, shift, alpha in (("flat", FLAT, -0.2, 0.4), ("weak", WEAK, 0.2, 1)):
        chances = evaluate(coin.evidence(), prior | {N: FEW[N], m: heads})
        ax.bar(heads + shift, chances, 0.4, color="prior", alpha=alpha, label=f"{name} prior")
    ax.axvspan(FEW[m] - 0.5, FEW[m] + 0.5, color="data", alpha=0.15, lw=0, label="what we saw")
    ax.set(xlabel="heads $m$", ylabel="evidence $p(m)$", xticks=heads)
    ax.legend()


def _joint(bias: Any) -> Any:
    """Likelihood times the weak prior, from SciPy alone."""
    return stats.binom.pmf(FEW[m], FEW[N], bias) * stats.beta.pdf(bias, WEAK[a], WEAK[b])


@crosscheck(
    of=coin.mle,
    quantity=f"the MLE for {FEW[m]} heads in {FEW[N]}",
    method="a numerical search of the likelihood",
    tolerance=1e-4,
)
def mle_by_search() -> tuple[Any, Any]:
    search = optimize.minimize_scalar(
        lambda bias: -stats.binom.pmf(FEW[m], FEW[N], bias), bounds=(0, 1)
    )
    return few["mle"], search.x


@crosscheck(
    of=coin.posterior,
    quantity=f"the posterior density from Beta({WEAK[a]}, {WEAK[b]}), {FEW[m]} heads in {FEW[N]}",
    method=f"normalising likelihood times prior on a grid of {len(_BIASES):,} biases",
)
def posterior_by_grid() -> tuple[Any, Any]:
    joint = _joint(_BIASES)
    return density(weak["posterior"], _BIASES), joint / np.trapezoid(joint, _BIASES)


@crosscheck(
    of=coin.variance,
    quantity="the posterior variance from the weak prior",
    method="drawing biases from the prior, and keeping those whose tosses match ours",
    tolerance=2e-4,
)
def variance_by_sampling() -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    biases = random.beta(WEAK[a], WEAK[b], 2_000_000)
    return weak["variance"], biases[random.binomial(FEW[N], biases) == FEW[m]].var()


@crosscheck(
    of=coin.evidence,
    quantity="the evidence for the weak prior",
    method="numerical integration",
    tolerance=1e-9,
)
def evidence_by_quadrature() -> tuple[Any, Any]:
    return weak["evidence"], integrate.quad(_joint, 0, 1)[0]
