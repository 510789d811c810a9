"""Worked examples and pictures for the chapter on urns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sympy import Rational, floor

from derivations import urns
from derivations.symbols import N, m, n, next_toss, r, u
from proofnotes import DiscreteUniform, at
from proofnotes.report import Plot, crosscheck, draw_graph, evaluate, explorer, figure, table

BALLS = 10
URNS = BALLS + 1
FEW, MOSTLY_BLACK, MANY = {N: 10, m: 3}, {N: 10, m: 8}, {N: 100, m: 33}
RUN = 30

_EVERY_URN = np.arange(URNS)


def _experiment(data: dict[Any, int]) -> dict[str, Any]:
    inputs = data | {n: BALLS}
    chances = [at(urns.posterior(), inputs | {u: urn}) for urn in range(URNS)]
    best = chances.index(max(chances))
    return {
        "draws": data[N],
        "black": data[m],
        "share": Rational(data[m], data[N]),
        "chances": chances,
        "best": best,
        "best_chance": chances[best],
        "below": sum(chances[:best]),
        "above": sum(chances[best + 1 :]),
        "next": at(urns.next_black(), inputs),
        "limit": at(urns.many_urns(), inputs),
    }


few, mostly_black, many = map(_experiment, (FEW, MOSTLY_BLACK, MANY))
first_black = at(urns.one_black(), {n: BALLS})
first_black_limit = at(urns.many_urns(), {N: 1, m: 1})
neighbour_odds = at(urns.odds(), FEW | {n: BALLS, u: few["best"]})
run_bound = floor(100 * at(urns.all_black(), {n: BALLS, N: RUN})) / 100

assert few["best"] == BALLS * few["share"] == many["best"], "one urn must match both experiments"
assert few["best_chance"] < 0.5 < many["best_chance"], "it must be doubtful at first, then likely"
assert few["above"] > few["below"] and few["next"] > few["share"], "the average is pulled up"
assert mostly_black["next"] < mostly_black["share"], "and from the other side, down"
assert abs(few["next"] - few["limit"]) < 0.001, "our urns must be close to the limit already"
assert few["chances"][0] == few["chances"][-1] == 0, "both colours rule out the two pure urns"


@figure(
    caption="One urn lies behind the past draws and the next one.",
    alt="Arrows run from the urn u to the shaded count m, and to the next draw.",
    size=(2.6, 1.6),
)
def graph(ax: Axes) -> None:
    draw_graph(ax, urns.ONE_URN, observed=[m], colours={u: "posterior", next_toss: "predictive"})


@figure(
    caption="The posterior over the urns, after a short experiment and a long one. The dashed "
    "line is the prior.",
    alt="After few draws, five or six urns have sizeable bars. After many, nearly all the "
    "probability is on two neighbouring urns.",
    panels=(1, 2),
    sharey=True,
)
def posteriors(axes: Any) -> None:
    for ax, example in zip(axes, (few, many), strict=True):
        ax.bar(_EVERY_URN, np.array(example["chances"], dtype=float), color="posterior")
        ax.axhline(1 / URNS, linestyle="--", linewidth=1.3, color="prior")
        title = f"{example['black']} black in {example['draws']}"
        ax.set(title=title, xlabel="urn $u$", xticks=_EVERY_URN)
    axes[0].set(ylabel="probability")


@table(caption=f"The model average after {FEW[m]} black balls in {FEW[N]} draws.", places=4)
def votes() -> Iterator[list[object]]:
    yield ["Urn", "Its chance of black", "Its posterior", "Their product"]
    for urn, chance in enumerate(few["chances"]):
        yield [urn, f"{urn / BALLS:.1f}", float(chance), float(chance * urn / BALLS)]
    yield ["Total", None, float(sum(few["chances"])), float(few["next"])]


@table(caption="Three answers to the chance that the next ball is black.", places=4)
def predictions() -> Iterator[list[object]]:
    yield ["Black balls", "Share seen", "Most probable urn", "Model average"]
    for example in (few, mostly_black, many):
        answers = example["share"], example["best"] / BALLS, example["next"]
        yield [f"{example['black']} in {example['draws']}", *map(float, answers)]


@explorer(
    caption="The posterior over the urns, as the draws mount up.",
    alt="Bars over the urns gather round the urn that best matches the share of black balls.",
)
def drawing(plot: Plot) -> None:
    plot.x(u, 0, BALLS, label="urn u")
    plot.y(label="probability", limits=(0, 1))
    plot.slider(N, 1, 300, start=MOSTLY_BLACK[N], label="draws", colour="likelihood", play=True)
    share = float(mostly_black["share"])
    plot.slider(r, 0, 1, start=share, step=0.01, label="share of black", colour="likelihood")
    plot.let({n: BALLS, m: floor(r * N + 0.5)})
    plot.bars(urns.posterior(), "posterior", colour="posterior")
    plot.curve(DiscreteUniform(0, n).density(u), "prior", colour="prior", dashed=True)
    plot.readout(m, "black balls seen")
    plot.readout(urns.next_black(), "chance that the next is black")


@figure(
    caption=f"The prediction after {FEW[m]} black balls in {FEW[N]}, as the urns grow in number.",
    alt="The dots start high, and settle almost at once on the limit, above the share seen.",
)
def refining(ax: Axes) -> None:
    sizes = np.arange(2, 2 * BALLS + 1)
    chances = [evaluate(urns.next_black(), FEW | {n: size}) for size in sizes]
    ax.axhline(float(few["limit"]), color="predictive", linewidth=1, label="limit of many urns")
    ax.axhline(float(few["share"]), linestyle=":", color="estimate", label="share of black seen")
    ax.plot(sizes, chances, "o", color="predictive", label="model average")
    ax.set(xlabel="balls in each urn, $n$", ylabel="chance of black", xticks=sizes[::2])
    ax.legend()


def _games_like_ours() -> tuple[Any, Any]:
    """The urn and the next ball, in those of many simulated games that began as ours did."""
    random = np.random.default_rng(0)
    chosen = random.integers(URNS, size=2_000_000)
    chosen = chosen[random.binomial(FEW[N], chosen / BALLS) == FEW[m]]
    return chosen, random.integers(BALLS, size=len(chosen)) < chosen


_BY_PLAYING = "playing two million games, and keeping those that began as ours did"


@crosscheck(
    of=urns.posterior, quantity="each urn's probability", method=_BY_PLAYING, tolerance=4e-3
)
def posterior_by_playing() -> tuple[Any, Any]:
    chosen, _ = _games_like_ours()
    return few["chances"], np.bincount(chosen, minlength=URNS) / len(chosen)


@crosscheck(of=urns.next_black, quantity="the chance of black", method=_BY_PLAYING, tolerance=4e-3)
def next_by_playing() -> tuple[Any, Any]:
    return few["next"], _games_like_ours()[1].mean()
