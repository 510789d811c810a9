"""Worked examples and pictures for the opening chapter."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from derivations import coin, regression, why
from derivations.symbols import D, N, Sigma, X, a, b, m, next_target, sigma, theta, x_star, y
from proofnotes import at
from proofnotes.report import crosscheck, draw_graph, evaluate, figure, table

POINTS, NOISE_SD = 12, 0.2
PRIOR_SD, DECAY = 10, 0.8  # of the constant term, and from each power to the next
DEGREES = {"line": 1, "cubic": 3, "flexible": why.HIGH_DEGREE}
SAMPLE_SIZES = (5, POINTS, 100)
SHOWN_DRAWS = 12

TRUE_BIAS = 0.7
COIN_PRIORS = {"apt": {a: 14, b: 6}, "vague": {a: 1, b: 1}, "misleading": {a: 20, b: 80}}

_MEAN, _COVARIANCE = regression.posterior().parameters
_PREDICTED_MEAN, _PREDICTED_VARIANCE = regression.predictive().parameters
_GRID = np.linspace(-1, 1, 301)


def _truth(inputs: Any) -> Any:
    return np.sin(4.3 * inputs) + inputs / 2


def _measure(count: int) -> tuple[Any, Any]:
    random = np.random.default_rng(1)
    inputs = np.linspace(-0.95, 0.95, count) + random.uniform(-0.05, 0.05, count)
    return inputs, _truth(inputs) + random.normal(0, NOISE_SD, count)


_INPUTS, _TARGETS = _measure(POINTS)


def _powers(inputs: Any, degree: int) -> Any:
    return np.vander(inputs, degree + 1, increasing=True)


def _model(degree: int, count: int = POINTS) -> dict[Any, Any]:
    inputs, targets = _measure(count)
    prior = np.diag((PRIOR_SD * DECAY ** np.arange(degree + 1)) ** 2)
    return {X: _powers(inputs, degree), y: targets, sigma: NOISE_SD, Sigma: prior}


def _fitted(degree: int, inputs: Any) -> Any:
    """Least squares. Of many equally good fits, the one with the smallest coefficients."""
    return _powers(inputs, degree) @ np.linalg.lstsq(_powers(_INPUTS, degree), _TARGETS)[0]


def _averaged(degree: int, inputs: Any, count: int = POINTS) -> tuple[Any, Any]:
    """The predictive mean and standard deviation."""
    model = _model(degree, count) | {x_star: _powers(inputs, degree)}
    return evaluate(_PREDICTED_MEAN, model), np.sqrt(evaluate(_PREDICTED_VARIANCE, model))


def _errors(degree: int) -> dict[str, float]:
    between = np.linspace(_INPUTS.min(), _INPUTS.max(), 200)
    gaps = {
        "misfit": _fitted(degree, _INPUTS) - _TARGETS,
        "fitted": _fitted(degree, between) - _truth(between),
        "averaged": _averaged(degree, between)[0] - _truth(between),
    }
    return {name: float(np.sqrt(np.mean(gap**2))) for name, gap in gaps.items()}


error = {name: _errors(degree) for name, degree in DEGREES.items()}
_WIDTHS = [np.median(_averaged(DEGREES["flexible"], _GRID, each)[1]) for each in SAMPLE_SIZES]

assert error["flexible"]["misfit"] < 1e-6, "the flexible fit must pass through every point"
assert max(error, key=lambda name: error[name]["fitted"]) == "flexible", "fitted, it is the worst"
assert min(error, key=lambda name: error[name]["averaged"]) == "flexible", "averaged, the best"
assert sorted(_WIDTHS, reverse=True) == _WIDTHS, "the band must narrow as data arrive"
assert NOISE_SD < _WIDTHS[-1] < 1.1 * NOISE_SD, "until little but the noise is left"

test = {
    "prevalence": why.PREVALENCE,
    "detection": why.DETECTION,
    "false_alarm": why.FALSE_ALARM,
    "ill": at(why.screening(), {}),
}

assert test["ill"] < 0.5, "most positive tests must be false alarms"


def _draw_data(ax: Axes, count: int = POINTS) -> None:
    ax.plot(_GRID, _truth(_GRID), "--", color="truth", linewidth=1.3)
    ax.plot(*_measure(count), "o", color="ink", markersize=3.5 if count <= POINTS else 1.5)
    ax.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, 0, 1], xlabel="input $x$")


def _draw_average(ax: Axes, degree: int, count: int = POINTS) -> None:
    mean, sd = _averaged(degree, _GRID, count)
    ax.fill_between(_GRID, mean - 2 * sd, mean + 2 * sd, color="predictive", alpha=0.2, lw=0)
    ax.plot(_GRID, mean, color="predictive")
    _draw_data(ax, count)


_THREE_PANELS: dict[str, Any] = {"panels": (1, 3), "size": (6.4, 2.7), "sharey": True}


@figure(
    caption=f"Three polynomials fitted to the same {POINTS} points by least squares. The dashed "
    "curve is the truth.",
    alt="The line misses the wave in the data. The cubic follows it roughly. The flexible "
    "polynomial hits every point, and shoots off the picture near both ends.",
    **_THREE_PANELS,
)
def fitted(axes: Any) -> None:
    for ax, degree in zip(axes, DEGREES.values(), strict=True):
        ax.plot(_GRID, _fitted(degree, _GRID), color="estimate")
        _draw_data(ax)
        ax.set(title=f"degree {degree}")
    axes[0].set(ylabel="$y$")


@figure(
    caption="The parameters give rise to the old data, shaded because we have seen them, and to "
    "the next observation. Nothing else joins the two.",
    alt="Arrows run from theta to the shaded data D, and to the next observation.",
    size=(2.6, 1.6),
)
def graph(ax: Axes) -> None:
    draw_graph(
        ax, why.ANY_MODEL, observed=[D], colours={theta: "posterior", next_target: "predictive"}
    )


@figure(
    caption=f"The polynomial of degree {DEGREES['flexible']}: curves drawn from its prior, curves "
    "drawn from its posterior, and the average of the whole posterior, with two standard "
    "deviations of the prediction either side. The first panel has its own vertical scale.",
    alt="The prior's curves go everywhere. The posterior's curves all pass near the points, and "
    "part only at the ends. Their average is smooth and close to the truth.",
    panels=_THREE_PANELS["panels"],
    size=_THREE_PANELS["size"],
)
def averaging(axes: Any) -> None:
    degree, random = DEGREES["flexible"], np.random.default_rng(4)
    model = _model(degree)
    beliefs = {
        "prior": (np.zeros(degree + 1), model[Sigma]),
        "posterior": (evaluate(_MEAN, model), evaluate(_COVARIANCE, model)),
    }
    for ax, (name, moments) in zip(axes, beliefs.items(), strict=False):
        weights = random.multivariate_normal(*moments, SHOWN_DRAWS, method="cholesky")
        ax.plot(_GRID, _powers(_GRID, degree) @ weights.T, color=name, linewidth=0.7, alpha=0.7)
        ax.set(title=name)
    axes[0].set(xlim=(-1, 1), xticks=[-1, 0, 1], xlabel="input $x$")
    _draw_data(axes[1])
    _draw_average(axes[2], degree)
    axes[2].set(title="average")
    for ax in axes:
        ax.set(ylabel="$y$")


@figure(
    caption="The same three polynomials, averaged and not fitted. The band is two standard "
    "deviations of the prediction either side of its mean.",
    alt="The line and the cubic are much as before. The flexible polynomial now follows the true "
    "curve closely, and its band widens at both ends.",
    **_THREE_PANELS,
)
def averaged(axes: Any) -> None:
    for ax, degree in zip(axes, DEGREES.values(), strict=True):
        _draw_average(ax, degree)
        ax.set(title=f"degree {degree}")
    axes[0].set(ylabel="$y$")


@table(caption="Root mean square errors, over the range of the inputs.", places=2)
def errors() -> Iterator[list[object]]:
    yield ["Degree", "Fit against the data", "Fit against the truth", "Average against the truth"]
    for name, degree in DEGREES.items():
        yield [degree, *error[name].values()]


@figure(
    caption=f"One model, of degree {DEGREES['flexible']}, with more and more data.",
    alt="With few points the band bulges between them. With many it is an even ribbon round the "
    "true curve.",
    **_THREE_PANELS,
)
def shrinking(axes: Any) -> None:
    for ax, count in zip(axes, SAMPLE_SIZES, strict=True):
        _draw_average(ax, DEGREES["flexible"], count)
        ax.set(title=f"{count} points")
    axes[0].set(ylabel="$y$")


_TOSSES = np.arange(1, 10_001)
_HEADS = np.cumsum(np.random.default_rng(2).random(len(_TOSSES)) < TRUE_BIAS)
_ESTIMATES = {
    name: evaluate(coin.mean(), prior | {N: _TOSSES, m: _HEADS})
    for name, prior in COIN_PRIORS.items()
}
_MISSES = {name: np.abs(estimates - TRUE_BIAS) for name, estimates in _ESTIMATES.items()}

assert _MISSES["apt"][:10].mean() < _MISSES["vague"][:10].mean(), "an apt prior must help at first"
assert np.all(_MISSES["misleading"][10:300] > _MISSES["vague"][10:300]), "a wrong one must hurt"
assert all(misses[-1] < 0.02 for misses in _MISSES.values()), "and all must agree in the end"


@figure(
    caption=f"Three people estimate a coin's chance of heads, which is really {TRUE_BIAS}, from "
    "the same tosses. Each curve is a posterior mean.",
    alt="The apt prior's curve stays near the truth, and the vague prior's settles there quickly. "
    "The misleading prior's starts far below, and takes thousands of tosses to arrive.",
)
def misleading(ax: Axes) -> None:
    ax.axhline(TRUE_BIAS, color="truth", linewidth=1, label="truth")
    for (name, estimates), style in zip(_ESTIMATES.items(), ("-", ":", "--"), strict=True):
        ax.plot(_TOSSES, estimates, style, color="posterior", label=f"{name} prior")
    ax.set(xscale="log", xlabel="tosses $N$", ylabel="estimated chance of heads", ylim=(0, 1))
    ax.legend(loc="lower right")


@crosscheck(
    of=why.model_average,
    quantity="the averaged straight line's prediction at x = 1",
    method="weighting each line in a grid by its likelihood and prior",
)
def average_by_grid() -> tuple[Any, Any]:
    intercept, slope = np.meshgrid(*[np.linspace(-1.5, 1.5, 151)] * 2)
    lines = intercept[..., None] + slope[..., None] * _INPUTS
    likelihood = stats.norm.pdf(_TARGETS, lines, NOISE_SD).prod(axis=-1)
    prior = stats.norm.pdf(intercept, 0, PRIOR_SD) * stats.norm.pdf(slope, 0, PRIOR_SD * DECAY)
    derived = _averaged(DEGREES["line"], np.ones(1))[0]
    return derived, np.average(intercept + slope, weights=likelihood * prior)
