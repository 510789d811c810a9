"""Worked examples and pictures for the chapter on conjugate pairs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import integrate, stats
from sympy import Rational

from derivations import coin, conjugate, dirichlet, predicting
from derivations.conjugate import tallies
from derivations.symbols import N, alpha, beta_, examples, mu_0, next_toss, sigma, tau, theta
from proofnotes import (
    Bernoulli,
    Distribution,
    Exponential,
    Gamma,
    InverseGamma,
    Normal,
    Poisson,
    at,
)
from proofnotes.report import crosscheck, density, draw_graph, figure, table

SALES, RISK = [23, 17], Rational(1, 100)
GAPS = [4, 12, 5]
WEIGHINGS = [103, 101, 105]
MISSES = [1, -2, 0.5]
LONG_WAIT = 30

_SHOP = {tallies: SALES, N: len(SALES), alpha: 1, beta_: Rational(1, 20)}
_STOP = {examples: GAPS, N: len(GAPS), alpha: 1, beta_: 10}
_SCALES: dict[Any, Any] = {examples: WEIGHINGS, N: len(WEIGHINGS), mu_0: 100, tau: 2, sigma: 2}
_SENSOR = {examples: MISSES, N: len(MISSES), alpha: 1, beta_: 1}


def _example(inputs: dict[Any, Any], prior: Distribution, *results: Any) -> dict[str, Any]:
    names = ("prior", "posterior", "mean", "predictive")
    found = (prior, *(result() for result in results))
    return {name: at(each, inputs) for name, each in zip(names, found, strict=True)}


shop = _example(
    _SHOP,
    Gamma(alpha, beta_),
    conjugate.poisson_posterior,
    conjugate.poisson_mean,
    conjugate.poisson_predictive,
)
stop = _example(
    _STOP,
    Gamma(alpha, beta_),
    conjugate.exponential_posterior,
    conjugate.exponential_mean,
    conjugate.exponential_predictive,
)
scales = _example(
    _SCALES,
    Normal(mu_0, tau**2),
    conjugate.normal_posterior,
    conjugate.normal_mean,
    conjugate.normal_predictive,
)
sensor = _example(
    _SENSOR,
    InverseGamma(alpha, beta_),
    conjugate.variance_posterior,
    conjugate.variance_mean,
    conjugate.variance_predictive,
)

shop["plug_in"], stop["plug_in"] = Poisson(shop["mean"]), Exponential(stop["mean"])
scales["plug_in"] = Normal(scales["mean"], _SCALES[sigma] ** 2)
sensor["plug_in"] = Normal(0, sensor["mean"])

_DEMANDS = np.arange(100)
_RUNS_OUT = {name: 1 - density(shop[name], _DEMANDS).cumsum() for name in ("plug_in", "predictive")}
stock = {name: int(np.argmax(risks <= float(RISK))) for name, risks in _RUNS_OUT.items()}
real_risk = _RUNS_OUT["predictive"][stock["plug_in"]]
long_wait = {
    name: integrate.quad(lambda wait, law=stop[name]: density(law, wait), LONG_WAIT, np.inf)[0]
    for name in ("plug_in", "predictive")
}
weighing = {"sd": _SCALES[sigma], "average": Rational(sum(WEIGHINGS), len(WEIGHINGS))}

assert shop["mean"] == Rational(sum(SALES), len(SALES)), "the prior must agree with the average"
assert real_risk > 2 * RISK and stock["predictive"] > stock["plug_in"], "the plug-in must fail"
assert long_wait["predictive"] > 2 * long_wait["plug_in"], "and make light of long waits"
assert _SCALES[mu_0] < scales["mean"] < weighing["average"], "the mean must be a compromise"


@figure(
    caption="The graph of every model in this chapter.",
    alt="Arrows run from theta into a box of N shaded observations, and to the next observation.",
    size=(2.8, 1.8),
)
def graph(ax: Axes) -> None:
    colours = {theta: "posterior", next_toss: "predictive"}
    draw_graph(ax, conjugate.COUNTS, observed=[tallies], plates={tallies: N}, colours=colours)


def _draw_pair(axes: Any, example: dict[str, Any], unknown: Any, new: Any, *labels: str) -> None:
    for role, style in (("prior", "--"), ("posterior", "-")):
        axes[0].plot(unknown, density(example[role], unknown), style, color=role, label=role)
    plug_in, predictive = (density(example[name], new) for name in ("plug_in", "predictive"))
    discrete = example["predictive"].discrete
    if discrete:
        axes[1].bar(new, predictive, color="predictive", alpha=0.7, label="predictive")
    else:
        axes[1].plot(new, predictive, color="predictive", label="predictive")
    axes[1].plot(new, plug_in, "o" if discrete else ":", ms=3.5, color="estimate", label="plug-in")
    axes[0].set(xlabel=labels[0], ylabel="density")
    axes[1].set(xlabel=labels[1], ylabel="probability" if discrete else "density")
    for ax in axes:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


@figure(
    caption="The shop's rate of sales, and next week's demand.",
    alt="The posterior of the rate is far narrower than its prior. The predictive is lower in the "
    "middle than the plug-in Poisson, and higher in both tails.",
    panels=(1, 2),
)
def counts(axes: Any) -> None:
    rates, demands = (
        np.linspace(0, 2.2 * float(shop["mean"]), 281),
        np.arange(2 * int(shop["mean"]) + 5),
    )
    _draw_pair(axes, shop, rates, demands, r"sales a week, $\theta$", "next week's demand $y_*$")


@figure(
    caption="The rate of buses, and the next wait. The right panel is on a logarithmic scale.",
    alt="The plug-in density of the wait falls along a straight line. The predictive curves away "
    "above it at long waits.",
    panels=(1, 2),
)
def waits(axes: Any) -> None:
    rates, minutes = np.linspace(0, 0.45, 226), np.linspace(0, 2 * LONG_WAIT, 241)
    _draw_pair(axes, stop, rates, minutes, r"buses a minute, $\theta$", "next wait $y_*$")
    axes[1].set(yscale="log")


@figure(
    caption="The weight of the bar, and the next reading.",
    alt="The posterior is narrower than the prior and lies to its right. The predictive is a "
    "little wider than the plug-in normal.",
    panels=(1, 2),
)
def readings(axes: Any) -> None:
    grams = float(scales["mean"]) + np.linspace(-8, 10, 361)
    _draw_pair(axes, scales, grams, grams, r"true weight $\theta$", "next reading $y_*$")


@figure(
    caption="The variance of the thermometer, and its next error. The right panel is on a "
    "logarithmic scale.",
    alt="The posterior of the variance has a long right tail. The predictive has far heavier tails "
    "than the plug-in normal.",
    panels=(1, 2),
)
def errors(axes: Any) -> None:
    variances, degrees = np.linspace(0.01, 8, 400), np.linspace(-8, 8, 321)
    _draw_pair(axes, sensor, variances, degrees, r"variance $\theta$", "next error $y_*$")
    axes[1].set(yscale="log", ylim=(1e-5, 20))


@table(
    caption="Six conjugate pairs: the posterior, its mean, and the predictive for one more "
    "observation. A subscript N marks a parameter of that row's posterior."
)
def pairs() -> Iterator[list[object]]:
    yield ["Pair", "Posterior", "Mean", "Predictive"]
    yield ["Beta, binomial", coin.posterior(), coin.mean(), Bernoulli(predicting.next_head())]
    yield [
        "Dirichlet, categorical",
        dirichlet.posterior(),
        dirichlet.predictive(),
        "the mean itself",
    ]
    for name, model in (
        ("Gamma, Poisson", "poisson"),
        ("Gamma, exponential", "exponential"),
        ("Normal, normal", "normal"),
        ("Inverse-Gamma, normal", "variance"),
    ):
        posterior, mean, predictive = (
            getattr(conjugate, f"{model}_{part}")() for part in ("posterior", "mean", "predictive")
        )
        yield [name, at(posterior, {}), mean, predictive]


def _by_grid(
    example: dict[str, Any], prior: Any, law: Callable[[Any], Any], data: list[Any], new: Any
) -> tuple[Any, Any]:
    """The derived prediction, and the model average over a grid of SciPy's densities."""
    grid = prior.ppf((np.arange(20_000) + 0.5) / 20_000)
    chance = law(grid).pmf if example["predictive"].discrete else law(grid).pdf
    weights = np.prod([chance(each) for each in data], axis=0)
    return density(example["predictive"], new), np.average(chance(new), weights=weights)


def _gamma_prior(inputs: dict[Any, Any]) -> Any:
    return stats.gamma(inputs[alpha], scale=1 / float(inputs[beta_]))


_GRID: dict[str, Any] = {"method": "averaging over a grid of parameter values", "tolerance": 1e-5}


@crosscheck(
    of=conjugate.poisson_predictive,
    quantity="the chance of selling the whole stock exactly",
    **_GRID,
)
def count_by_grid() -> tuple[Any, Any]:
    return _by_grid(shop, _gamma_prior(_SHOP), stats.poisson, SALES, stock["plug_in"])


@crosscheck(
    of=conjugate.exponential_predictive,
    quantity=f"the density of a wait of {LONG_WAIT} minutes",
    **_GRID,
)
def wait_by_grid() -> tuple[Any, Any]:
    return _by_grid(
        stop, _gamma_prior(_STOP), lambda rate: stats.expon(0, 1 / rate), GAPS, LONG_WAIT
    )


@crosscheck(
    of=conjugate.normal_predictive, quantity=f"the density of a reading of {_SCALES[mu_0]}", **_GRID
)
def reading_by_grid() -> tuple[Any, Any]:
    prior, noise = stats.norm(_SCALES[mu_0], _SCALES[tau]), _SCALES[sigma]
    return _by_grid(scales, prior, lambda mean: stats.norm(mean, noise), WEIGHINGS, _SCALES[mu_0])


@crosscheck(of=conjugate.variance_predictive, quantity="the density of no error at all", **_GRID)
def error_by_grid() -> tuple[Any, Any]:
    prior = stats.invgamma(_SENSOR[alpha], scale=_SENSOR[beta_])
    return _by_grid(sensor, prior, lambda variance: stats.norm(0, np.sqrt(variance)), MISSES, 0)
