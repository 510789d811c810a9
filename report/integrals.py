"""Worked examples and pictures for the chapter on hard integrals."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import optimize, stats
from sympy import IndexedBase, Rational, Sum, Symbol, ceiling

from derivations import coin, integrals
from derivations.symbols import D, H, N, a, b, draws, i, lam, m, mu_0, r, s, t, tau, theta_hat
from derivations.why import HIGH_DEGREE
from proofnotes import at
from proofnotes.report import (
    Plot,
    crosscheck,
    density,
    draw_graph,
    evaluate,
    explorer,
    figure,
    table,
)

GRID_SIZES = (3, 5, 10)
DRAWS, REPEATS = 1000, 400
RARE, WANTED_ERROR = Rational(1, 1000), Rational(1, 10)
LOPSIDED = {N: 10, m: 9}

_EXAMPLE = integrals.EXAMPLE
_BIASES = np.linspace(0, 1, 1001)

example = {
    "tosses": _EXAMPLE[N],
    "heads": _EXAMPLE[m],
    "centre": _EXAMPLE[mu_0],
    "sd": _EXAMPLE[tau],
}
answer = float(at(integrals.exact_mean(), {}))
coefficients = HIGH_DEGREE + 1
grid = {"size": GRID_SIZES[-1], "digits": round(coefficients * np.log10(GRID_SIZES[-1]))}


def _kernel(biases: Any) -> Any:
    return evaluate(integrals.kernel(), _EXAMPLE | {lam: biases})


def _on_grid(size: int) -> tuple[Any, Any]:
    """The middles of equal cells, and the posterior probability of each."""
    middles = (np.arange(size) + 0.5) / size
    return middles, _kernel(middles) / _kernel(middles).sum()


def _sample(count: int, seed: int) -> Any:
    """Draws from the posterior, by rejection: those from the prior that reproduce our data."""
    random, kept = np.random.default_rng(seed), np.empty(0)
    while len(kept) < count:
        biases = random.normal(float(_EXAMPLE[mu_0]), float(_EXAMPLE[tau]), 50 * count)
        biases = biases[(biases > 0) & (biases < 1)]
        kept = np.append(kept, biases[random.binomial(_EXAMPLE[N], biases) == _EXAMPLE[m]])
    return kept[:count]


_POSTERIOR = _kernel(_BIASES) / np.trapezoid(_kernel(_BIASES), _BIASES)
_SD = float(np.sqrt(np.trapezoid((_BIASES - answer) ** 2 * _POSTERIOR, _BIASES)))
_STANDARD_ERROR = at(integrals.standard_error(), {s: _SD})
_RUN = _sample(DRAWS, seed=3)
_PEAK = optimize.minimize_scalar(lambda bias: -np.log(_kernel(bias)), bounds=(0, 1)).x
_LAPLACE = {theta_hat: _PEAK, H: evaluate(integrals.curvature(), _EXAMPLE | {lam: _PEAK})}
_LOPSIDED_LAPLACE = {
    theta_hat: LOPSIDED[m] / LOPSIDED[N],
    H: evaluate(integrals.laplace_for_beta(), LOPSIDED),
}

grid["mean"] = np.dot(*_on_grid(grid["size"]))
sampled = {"mean": _RUN.mean(), "error": _RUN.std(ddof=1) / np.sqrt(DRAWS)}
normal = {"peak": _PEAK, "sd": _LAPLACE[H] ** -0.5, "true_sd": _SD}
beyond_one = stats.norm.sf(1, _LOPSIDED_LAPLACE[theta_hat], _LOPSIDED_LAPLACE[H] ** -0.5)
lopsided = {"tosses": LOPSIDED[N], "heads": LOPSIDED[m]}
draws_needed = ceiling((at(integrals.relative_error(), {r: RARE, t: 1}) / WANTED_ERROR) ** 2)

assert abs(grid["mean"] - answer) < 1e-4, "a coarse grid must do well"
assert abs(sampled["mean"] - answer) < 2 * sampled["error"], "the error bar must cover the answer"
assert abs(normal["peak"] - answer) < 0.01 > abs(normal["sd"] - _SD), "Laplace must do well here"
assert beyond_one > 0.1, "and badly on a lopsided posterior"


@figure(
    caption=f"The posterior from a normal prior, and a grid of {grid['size']} points. Each bar's "
    "area is the probability of its point. The likelihood is scaled to area 1.",
    alt="The posterior is a bell between the prior and the likelihood. A few bars trace it.",
)
def gridded(ax: Axes) -> None:
    prior = stats.norm.pdf(_BIASES, float(_EXAMPLE[mu_0]), float(_EXAMPLE[tau]))
    likelihood = evaluate(coin.likelihood(), _EXAMPLE | {lam: _BIASES})
    for heights, style, role in ((prior, "--", "prior"), (likelihood, ":", "likelihood")):
        ax.plot(_BIASES, heights / np.trapezoid(heights, _BIASES), style, color=role, label=role)
    ax.plot(_BIASES, _POSTERIOR, color="posterior", label="posterior")
    middles, chances = _on_grid(size := grid["size"])
    ax.bar(middles, chances * size, 0.96 / size, color="posterior", alpha=0.2, label="grid")
    ax.set(xlabel=r"bias $\lambda$", ylabel="density", xlim=(0, 1))
    ax.legend()


@table(caption="The posterior mean, by each method.", places=4)
def methods() -> Iterator[list[object]]:
    yield ["Method", "Estimate", "Error"]
    estimates = {f"Grid of {size} points": np.dot(*_on_grid(size)) for size in GRID_SIZES}
    estimates |= {f"Monte Carlo, {DRAWS:,} draws": sampled["mean"], "Laplace approximation": _PEAK}
    for name, estimate in estimates.items():
        yield [name, estimate, abs(estimate - answer)]


@figure(
    caption="The draws depend on the data, through the posterior, and not on each other.",
    alt="One arrow runs from the shaded data D into a box of t draws.",
    size=(2.4, 1.8),
)
def graph(ax: Axes) -> None:
    draw_graph(ax, integrals.SAMPLER, observed=[D], plates={draws: t}, colours={draws: "posterior"})


def _running_errors() -> Any:
    """The error of many runs after each draw. For speed, the draws come from a fine grid."""
    middles, chances = _on_grid(len(_BIASES))
    runs = np.random.default_rng(0).choice(middles, (REPEATS, DRAWS), p=chances)
    return runs.cumsum(axis=1) / np.arange(1, DRAWS + 1) - answer


@figure(
    caption=f"The error of Monte Carlo against the exact answer, over {REPEATS} runs. Both axes "
    "are logarithmic.",
    alt="Single runs wander. Their root mean square error lies on the predicted straight line, "
    "which falls tenfold for each hundredfold rise in draws.",
)
def error(ax: Axes) -> None:
    errors, counts = _running_errors(), np.arange(1, DRAWS + 1)
    ax.plot(counts, np.abs(errors[0]), color="data", linewidth=0.7, alpha=0.7, label="one run")
    shown = np.unique(np.geomspace(1, DRAWS, 16).round().astype(int))
    ax.plot(counts, evaluate(_STANDARD_ERROR, {t: counts}), color="ink", label="standard error")
    typical = np.sqrt(np.mean(errors[:, shown - 1] ** 2, axis=0))
    ax.plot(shown, typical, "o", color="estimate", label="root mean square of all runs")
    ax.set(xscale="log", yscale="log", xlabel="draws $t$", ylabel="error", ylim=(3e-4, 0.2))
    ax.legend(loc="upper right")


@explorer(
    caption="One run of Monte Carlo, draw by draw. The band is two standard errors either side of "
    "the exact answer.",
    alt="The running average jumps about at first, and then settles inside a narrowing funnel.",
)
def running(plot: Plot) -> None:
    drawn, so_far = IndexedBase("lambda"), Symbol("T", integer=True, positive=True)
    plot.x(t, 1, DRAWS, log=True, label="draws t")
    plot.y(label="estimate of the posterior mean", limits=(answer - 2.5 * _SD, answer + 2.5 * _SD))
    plot.slider(so_far, 1, DRAWS, start=DRAWS, log=True, label="draws so far", play=True)
    plot.let({drawn: _RUN.round(4).tolist()})
    margin = 2 * _STANDARD_ERROR
    plot.band(answer - margin, answer + margin, "two standard errors", colour="truth")
    plot.curve(answer, "exact", colour="truth", dashed=True)
    plot.curve(Sum(drawn[i], (i, 1, t)) / t, "estimate", colour="estimate", until=so_far)
    plot.readout(Sum(drawn[i], (i, 1, so_far)) / so_far, "estimate", digits=4)
    plot.readout(at(_STANDARD_ERROR, {t: so_far}), "standard error", digits=2)


@figure(
    caption="Two posteriors and their Laplace approximations. On the left is our example. On the "
    f"right is a flat prior after {LOPSIDED[m]} heads in {LOPSIDED[N]}.",
    alt="On the left the two curves almost coincide. On the right the posterior is lopsided, and "
    "the normal curve spills past a bias of 1.",
    panels=(1, 2),
    sharey=True,
)
def normal_fits(axes: Any) -> None:
    wider = np.linspace(0, 1.25, 501)
    lopsided_posterior = density(coin.posterior(), _BIASES, LOPSIDED | {a: 1, b: 1})
    panels = ((_POSTERIOR, _LAPLACE, 0.1), (lopsided_posterior, _LOPSIDED_LAPLACE, 0.45))
    for ax, (posterior, fit, left) in zip(axes, panels, strict=True):
        ax.plot(_BIASES, posterior, color="posterior", label="posterior")
        ax.plot(
            wider,
            density(integrals.laplace(), wider, fit),
            "--",
            color="ink",
            lw=1.3,
            label="Laplace",
        )
        ax.set(xlabel=r"bias $\lambda$", xlim=(left, left + 0.8))
    axes[0].set(ylabel="density")
    axes[0].legend()


@crosscheck(
    of=integrals.exact_mean,
    quantity="the posterior mean",
    method="drawing biases from the prior, and keeping those whose tosses match ours",
    tolerance=2e-3,
)
def mean_by_rejection() -> tuple[Any, Any]:
    return answer, _sample(20 * DRAWS, seed=0).mean()


@crosscheck(
    of=integrals.variance,
    quantity=f"the standard error of {DRAWS:,} draws",
    method=f"the spread of {REPEATS} separate runs",
    tolerance=2e-4,
)
def error_by_repeating() -> tuple[Any, Any]:
    return evaluate(_STANDARD_ERROR, {t: DRAWS}), _running_errors()[:, -1].std()


@crosscheck(
    of=integrals.curvature,
    quantity="the curvature at the peak",
    method="finite differences of SciPy's log densities",
    tolerance=1e-3,
)
def curvature_by_differences() -> tuple[Any, Any]:
    step = 1e-4
    near = _PEAK + step * np.array([-1, 0, 1])
    logs = stats.binom.logpmf(_EXAMPLE[m], _EXAMPLE[N], near)
    logs += stats.norm.logpdf(near, float(_EXAMPLE[mu_0]), float(_EXAMPLE[tau]))
    return _LAPLACE[H], -np.diff(logs, 2) / step**2
