"""Worked examples and pictures for the chapter on linear regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from scipy import optimize, stats
from sympy import Matrix, Rational, Symbol, eye, sqrt

from derivations import regression
from derivations.symbols import Sigma, X, sigma, tau, x_star, y
from derivations.why import HIGH_DEGREE
from proofnotes import at
from proofnotes.report import Plot, crosscheck, evaluate, explorer, figure, table

# A straight line, small enough to work by hand
LINE_INPUTS, LINE_TARGETS, NEW_INPUT = [0, 1, 2, 3], [1, 3, 2, 5], 4
LINE_SD, LINE_PRIOR_SD = Rational(1, 2), 1

# A polynomial with a weight for every point
CURVE_POINTS, CURVE_SD, CURVE_PRIOR_SD = 9, 0.2, 2.0
HIGH_DEGREE_WEIGHTS = HIGH_DEGREE + 1

_PENALTY = regression.ridge_penalty()
_MEAN, _COVARIANCE = regression.posterior().parameters
_PREDICTED_MEAN, _PREDICTED_VARIANCE = regression.predictive().parameters

_LINE = {
    X: Matrix([[1, x] for x in LINE_INPUTS]),
    y: Matrix(LINE_TARGETS),
    x_star: Matrix([1, NEW_INPUT]),
    sigma: LINE_SD,
    tau: LINE_PRIOR_SD,
    Sigma: LINE_PRIOR_SD**2 * eye(2),
}
_DESIGN, _TARGETS = np.vander(LINE_INPUTS, 2, increasing=True), np.array(LINE_TARGETS)
_FITTED, _RIDGE = at(regression.least_squares(), _LINE), at(regression.ridge(), _LINE)

line: dict[str, Any] = {
    "points": len(LINE_INPUTS),
    "noise": LINE_SD**2,
    "prior_variance": LINE_PRIOR_SD**2,
    "penalty": at(_PENALTY, _LINE),
    "fitted": dict(zip(("intercept", "slope"), _FITTED, strict=True)),
    "ridge": dict(zip(("intercept", "slope"), _RIDGE, strict=True)),
    "new_input": NEW_INPUT,
    "mean": at(_PREDICTED_MEAN, _LINE),
    "variance": at(_PREDICTED_VARIANCE, _LINE),
    "weight_variance": at(_PREDICTED_VARIANCE, _LINE) - LINE_SD**2,
}

assert _RIDGE.norm() < _FITTED.norm(), "the weights as a whole must shrink"
assert any(abs(new) > abs(old) for new, old in zip(_RIDGE, _FITTED, strict=True)), "yet one grows"
assert at(_COVARIANCE, _LINE)[0, 1] < 0, "a higher intercept must go with a lower slope"
assert line["weight_variance"] > line["noise"], "beyond the data the weights must matter most"


def _truth(inputs: Any) -> Any:
    return np.sin(2.5 * inputs)


def _powers(inputs: Any) -> Any:
    return np.vander(inputs, CURVE_POINTS, increasing=True)


_INPUTS = np.linspace(-1, 1, CURVE_POINTS)
_NOISY = _truth(_INPUTS) + CURVE_SD * np.random.default_rng(6).standard_normal(CURVE_POINTS)
_GRID = np.linspace(-1.25, 1.25, 300)
_HEIGHTS = (-2.5, 2.5)
_CURVE = {
    X: _powers(_INPUTS),
    y: _NOISY,
    sigma: CURVE_SD,
    tau: CURVE_PRIOR_SD,
    Sigma: CURVE_PRIOR_SD**2 * np.eye(CURVE_POINTS),
}
_PERFECT_FIT = evaluate(regression.least_squares(), _CURVE)
LARGEST_FITTED_WEIGHT = float(np.abs(_PERFECT_FIT).max())

assert np.allclose(_CURVE[X] @ _PERFECT_FIT, _NOISY), "the fit must pass through every point"
assert LARGEST_FITTED_WEIGHT > 10 * CURVE_PRIOR_SD, "its weights must be ones we never believed in"


def _draw_data(ax: Axes) -> None:
    ax.plot(_GRID, _truth(_GRID), "--", color="truth", label="true curve")
    ax.plot(_INPUTS, _NOISY, "o", color="ink", label="data", zorder=3)
    ax.set(xlim=_GRID[[0, -1]], ylim=_HEIGHTS, xlabel="input $x$", ylabel="$y$")
    ax.legend(loc="upper center", ncols=3, fontsize="small")


@figure(
    caption=f"A polynomial of degree {CURVE_POINTS - 1}, fitted to {CURVE_POINTS} points with no "
    "penalty. It has no error at the points, and is wild between and beyond them.",
    alt="The fitted curve passes through every point, wobbles between them, and shoots off the "
    "picture just beyond the first and the last.",
)
def overfit(ax: Axes) -> None:
    ax.plot(_GRID, _powers(_GRID) @ _PERFECT_FIT, color="estimate", label="least squares")
    _draw_data(ax)


@table(caption="The points to which the worked example fits a straight line.")
def line_data() -> Iterator[list[object]]:
    yield ["Point", *(str(number + 1) for number in range(len(LINE_INPUTS)))]
    yield ["Input x", *LINE_INPUTS]
    yield ["Observation y", *LINE_TARGETS]


@figure(
    caption="The ridge path: each line is one weight of the opening polynomial.",
    alt="With almost no penalty several weights are huge and of opposite signs. They collapse "
    "towards zero as the penalty grows.",
)
def ridge_path(ax: Axes) -> None:
    inputs = _CURVE | {tau: np.geomspace(1000, 0.02, 200)}
    penalties = evaluate(_PENALTY, inputs)
    ax.plot(penalties, evaluate(regression.ridge(), inputs), color="estimate", linewidth=1.2)
    chosen = evaluate(_PENALTY, _CURVE)
    ax.axvline(
        chosen, linestyle="--", color="prior", label=rf"our prior, $\tau = {CURVE_PRIOR_SD:g}$"
    )
    ax.set(xscale="log", xlabel=r"penalty $\rho$", ylabel="weight")
    ax.legend()


@figure(
    caption="The line's two weights. Each ring encloses the points within two standard deviations "
    "of its centre.",
    alt="The prior is a wide circle round the origin. The likelihood and the posterior are narrow "
    "tilted ellipses, the posterior a little smaller and nearer the origin.",
    size=(5.2, 3.2),
)
def weight_space(ax: Axes) -> None:
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = 2 * np.stack([np.cos(angles), np.sin(angles)])
    vague = _LINE | {Sigma: 10**12 * eye(2)}  # with no prior to speak of, the likelihood's shape
    rings = [
        ("prior", "--", np.zeros(2), np.array(_LINE[Sigma], dtype=float)),
        ("likelihood", ":", evaluate(_MEAN, vague), evaluate(_COVARIANCE, vague)),
        ("posterior", "-", evaluate(_MEAN, _LINE), evaluate(_COVARIANCE, _LINE)),
    ]
    for name, style, centre, covariance in rings:
        ring = centre[:, None] + np.linalg.cholesky(covariance) @ circle
        ax.plot(*ring, style, color=name, label=name)
        ax.plot(*centre, "o", color=name, markersize=4)
    ax.set(xlabel="intercept", ylabel="slope", aspect="equal")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


@figure(
    caption="The Bayesian fit to the opening data. The band reaches two predictive standard "
    "deviations either side of the mean.",
    alt="The mean follows the true curve. Sampled curves and the band stay close to it among the "
    "points, and fan out beyond them.",
)
def band(ax: Axes) -> None:
    inputs = _CURVE | {x_star: _powers(_GRID)}
    mean, sd = evaluate(_PREDICTED_MEAN, inputs), np.sqrt(evaluate(_PREDICTED_VARIANCE, inputs))
    spread = np.linalg.cholesky(evaluate(_COVARIANCE, _CURVE))
    noise = np.random.default_rng(0).standard_normal((CURVE_POINTS, 12))
    curves = _powers(_GRID) @ (evaluate(_MEAN, _CURVE)[:, None] + spread @ noise)
    ax.fill_between(_GRID, mean - 2 * sd, mean + 2 * sd, color="predictive", alpha=0.18, lw=0)
    draws: list[Line2D] = ax.plot(_GRID, curves, color="posterior", linewidth=0.6, alpha=0.7)
    draws[0].set_label("posterior draws")
    ax.plot(_GRID, mean, color="predictive", label="predictive mean")
    _draw_data(ax)


@explorer(
    caption="The ridge penalty, and the predictive band of the prior that goes with it.",
    alt="With a tiny penalty the curve chases every point. With a large one it flattens and misses "
    "them. In between it follows their trend.",
)
def penalty(plot: Plot) -> None:
    x, rho = Symbol("x", real=True), Symbol("rho", positive=True)
    plot.x(x, _GRID[0], _GRID[-1], label="input x")
    plot.y(label="y", limits=_HEIGHTS)
    start = float(evaluate(_PENALTY, _CURVE))
    plot.slider(rho, 1e-7, 100, start=start, log=True, label="penalty", colour="prior", play=True)
    plot.let({X: _CURVE[X], y: _NOISY, sigma: CURVE_SD})
    plot.let({Sigma: CURVE_SD**2 / rho * eye(CURVE_POINTS)})
    plot.let({x_star: Matrix([x**power for power in range(CURVE_POINTS)])})
    reach = 2 * _PREDICTED_VARIANCE ** Rational(1, 2)
    plot.band(
        _PREDICTED_MEAN - reach,
        _PREDICTED_MEAN + reach,
        "two standard deviations",
        colour="predictive",
    )
    plot.curve(_PREDICTED_MEAN, "predictive mean", colour="predictive")
    plot.points(_INPUTS.tolist(), _NOISY.tolist(), "data", colour="data")
    plot.readout(CURVE_SD / sqrt(rho), "prior standard deviation τ")


def _log_likelihood(weights: Any) -> Any:
    return stats.norm.logpdf(_TARGETS, weights @ _DESIGN.T, float(LINE_SD)).sum(axis=-1)


def _log_joint(weights: Any) -> Any:
    return _log_likelihood(weights) + stats.norm.logpdf(weights, 0, LINE_PRIOR_SD).sum(axis=-1)


def _peak_of(function: Any) -> Any:
    return optimize.minimize(lambda weights: -function(weights), np.zeros(2)).x


def _posterior_on_a_grid() -> tuple[Any, Any]:
    axis = np.linspace(-2, 4, 241)
    weights = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    joint = np.exp(_log_joint(weights))
    return weights, joint / joint.sum()


@crosscheck(of=regression.least_squares, quantity="the line's weights", method="NumPy's polyfit")
def least_squares_by_numpy() -> tuple[Any, Any]:
    fitted = evaluate(regression.least_squares(), _LINE)
    return fitted, np.polyfit(LINE_INPUTS, LINE_TARGETS, 1)[::-1]


@crosscheck(
    of=regression.gaussian_mle,
    quantity="the line's least-squares weights",
    method="a numerical search of the Gaussian likelihood",
    tolerance=1e-5,
)
def mle_by_search() -> tuple[Any, Any]:
    return evaluate(regression.least_squares(), _LINE), _peak_of(_log_likelihood)


@crosscheck(
    of=regression.ridge,
    quantity="the line's ridge weights",
    method="a numerical search of likelihood times prior",
    tolerance=1e-5,
)
def ridge_by_search() -> tuple[Any, Any]:
    return evaluate(regression.ridge(), _LINE), _peak_of(_log_joint)


@crosscheck(
    of=regression.posterior,
    quantity="the posterior covariance of the line's weights",
    method="likelihood times prior on a grid of weights",
)
def posterior_by_grid() -> tuple[Any, Any]:
    weights, chances = _posterior_on_a_grid()
    return evaluate(_COVARIANCE, _LINE), np.cov(weights.T, aweights=chances, ddof=0)


@crosscheck(
    of=regression.predictive,
    quantity=f"the predictive variance at x = {NEW_INPUT}",
    method="drawing lines from that grid, and adding noise",
    tolerance=0.01,
)
def predictive_by_sampling() -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    weights, chances = _posterior_on_a_grid()
    lines = random.choice(weights, 200_000, p=chances)
    return line["variance"], random.normal(lines @ [1, NEW_INPUT], float(LINE_SD)).var()
