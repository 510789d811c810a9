"""Worked examples and pictures for the chapter on more than two outcomes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import optimize, special, stats
from sympy import Rational

from derivations import dirichlet
from derivations.symbols import D, K, N, c, chances, counts, k, next_toss, pseudo
from proofnotes import Dirichlet, at
from proofnotes.report import crosscheck, draw_graph, evaluate, figure, shades, table

SEEN = {"tea": 3, "coffee": 1, "cocoa": 0}
PSEUDO_COUNT = 2
VOCABULARY, WORDS_READ = 50_000, 1000

ORDERS = sum(SEEN.values())
_CAFE: dict[Any, Any] = {
    counts: list(SEEN.values()),
    pseudo: [PSEUDO_COUNT] * len(SEEN),
    K: len(SEEN),
    N: ORDERS,
}


def _for_each_drink(result: object, index: object) -> dict[str, Any]:
    return {drink: at(result, _CAFE | {index: place}) for place, drink in enumerate(SEEN, 1)}


shares = {drink: Rational(count, ORDERS) for drink, count in SEEN.items()}
peak = _for_each_drink(dirichlet.mode(), k)
bayes = _for_each_drink(dirichlet.predictive(), c)
sequence_chance = at(dirichlet.evidence(), _CAFE)
prior_weight = at(dirichlet.flat_prior.defined("kappa"), {K: VOCABULARY, N: WORDS_READ})

assert shares["cocoa"] == 0 < peak["cocoa"] < bayes["cocoa"], "Bayes must leave most room for cocoa"
assert shares["tea"] > peak["tea"] > bayes["tea"], "and be least sure of tea"
assert prior_weight > 0.9, "with a large vocabulary the flat prior must swamp the data"

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def _mesh(steps: int) -> Any:
    """Evenly spread points of the triangle, as three chances each."""
    points = [(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)]
    return np.array(points) / steps


def _draw_simplex(ax: Axes, formula: object, role: str) -> None:
    mesh = _mesh(60)
    heights = evaluate(formula, _CAFE | {chances: mesh})
    levels = np.linspace(0, heights.max(), 9)
    across, up = (mesh @ _CORNERS).T
    ax.tricontourf(across, up, heights, levels=levels, cmap=shades(role))
    ax.fill(*_CORNERS.T, facecolor="none", edgecolor="muted")
    for drink, corner, rise in zip(SEEN, _CORNERS, (-11, -11, 4), strict=True):
        ax.annotate(drink, corner, (0, rise), textcoords="offset points", ha="center", size=9)
    ax.set(title=role, aspect=1, xlim=(-0.1, 1.12), ylim=(-0.1, 1))
    ax.set_axis_off()


@figure(
    caption="Each point of a triangle is a set of three chances, and a corner is certainty of one "
    "drink. Stronger colour is higher. The cross is the posterior's peak, and the dot is its mean.",
    alt="The prior is a mound in the middle. The likelihood is highest on the edge between tea and "
    "coffee. The posterior lies between them, with its mean nearer the middle than its peak.",
    panels=(1, 3),
    size=(6.4, 2.4),
)
def simplex(axes: Any) -> None:
    _draw_simplex(axes[0], Dirichlet(pseudo, K).density(chances), "prior")
    _draw_simplex(axes[1], dirichlet.SEQUENCE, "likelihood")
    _draw_simplex(axes[2], dirichlet.posterior().density(chances), "posterior")
    for point, marker in ((peak, "x"), (bayes, "o")):
        place = np.array(list(point.values()), dtype=float) @ _CORNERS
        axes[2].plot(*place, marker, color="ink", markersize=4)


@figure(
    caption="The past orders tell us about the next one only through the chances.",
    alt="Arrows run from the chances to the shaded data D, and to the next order.",
    size=(2.6, 1.6),
)
def graph(ax: Axes) -> None:
    colours = {chances: "posterior", next_toss: "predictive"}
    draw_graph(ax, dirichlet.DIE, observed=[D], colours=colours)


@table(caption="Three predictions for the next order.")
def predictions() -> Iterator[list[object]]:
    yield ["Drink", "Orders", "MLE", "MAP", "Bayes"]
    for drink, count in SEEN.items():
        yield [drink.capitalize(), count, shares[drink], peak[drink], bayes[drink]]


@figure(
    caption="The same three predictions. The dashed line is what the prior alone would predict.",
    alt="From MLE to MAP to Bayes, the bars for tea fall and those for cocoa rise, all towards the "
    "prior's level.",
    size=(6.4, 2.7),
)
def compared(ax: Axes) -> None:
    places = np.arange(len(SEEN))
    bars = (
        ("MLE", shares, "estimate", 0.4),
        ("MAP", peak, "estimate", 1),
        ("Bayes", bayes, "predictive", 1),
    )
    for shift, (name, answers, role, alpha) in zip((-0.26, 0, 0.26), bars, strict=True):
        heights = np.array(list(answers.values()), dtype=float)
        ax.bar(places + shift, heights, 0.24, color=role, alpha=alpha, label=name)
    ax.axhline(1 / len(SEEN), linestyle="--", linewidth=1.3, color="prior", label="prior")
    ax.set(xlabel="next order", ylabel="probability", xticks=places, xticklabels=list(SEEN))
    ax.legend()


@crosscheck(
    of=dirichlet.mode,
    quantity="the most probable chances",
    method="a numerical search of likelihood times prior",
    tolerance=1e-4,
)
def mode_by_search() -> tuple[Any, Any]:
    def loss(scores: Any) -> float:
        point = special.softmax(scores)
        fit = stats.multinomial.logpmf(_CAFE[counts], ORDERS, point)
        return -fit - stats.dirichlet.logpdf(point, _CAFE[pseudo])

    return list(peak.values()), special.softmax(optimize.minimize(loss, np.zeros(len(SEEN))).x)


@crosscheck(
    of=dirichlet.predictive,
    quantity="the chance of each drink",
    method="simulating a million cafés, and keeping those whose orders match ours",
    tolerance=3e-3,
)
def predictive_by_simulation() -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    cafes = random.dirichlet(_CAFE[pseudo], 1_000_000)
    like_ours = (random.multinomial(ORDERS, cafes) == _CAFE[counts]).all(axis=1)
    return list(bayes.values()), cafes[like_ours].mean(axis=0)
