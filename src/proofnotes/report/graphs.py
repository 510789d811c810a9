"""Draws a declared graphical model, so that the picture is the graph that steps are checked by."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from types import MappingProxyType
from typing import Any

import networkx
import sympy
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch

from proofnotes.deriving.model import Model
from proofnotes.errors import ProofnotesError
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Graph
from proofnotes.formulas.tree import Indexed, Variable
from proofnotes.formulas.walk import is_family

Place = tuple[float, float]
NOTHING: Mapping[Any, Any] = MappingProxyType({})

INDEX = Variable(sympy.Symbol("i"))
RADIUS = 0.27
PLATE_MARGIN = 0.4


def draw_graph(
    ax: Axes,
    model: Model | Graph,
    *,
    observed: Iterable[Any] = (),
    plates: Mapping[Any, Any] = NOTHING,
    positions: Mapping[Any, Place] = NOTHING,
    colours: Mapping[Any, str] = NOTHING,
) -> None:
    """Parents stand above children, and observed variables are shaded.

    `plates` gives families their sizes, as in {x: N, y: N}; those of one size share a plate.
    `positions` places variables by hand, about one unit apart. `colours` gives them roles.
    """
    graph = model.graph if isinstance(model, Model) else model
    shaded = set(observed)
    known = {each.symbol for each in graph.variables}
    if strangers := sorted(map(str, {*shaded, *plates, *positions, *colours} - known)):
        raise ProofnotesError(f"{strangers[0]} is not a variable of this model.")
    places = _layout(graph) | {Variable(symbol): place for symbol, place in positions.items()}
    repeated = [each for each in graph.variables if is_family(each) and each not in graph.vectors]
    for size in dict.fromkeys(plates.get(each.symbol) for each in repeated):
        _plate(ax, [places[each] for each in repeated if plates.get(each.symbol) == size], size)
    circles = {}
    for variable in graph.variables:
        colour = colours.get(variable.symbol, "ink")
        fill = (colour, 0.22 if variable.symbol in shaded else 0)
        circles[variable] = ax.add_patch(
            Circle(places[variable], RADIUS, fc=fill, ec=colour, lw=1.3)
        )
        label = (
            f"${printed(Indexed(variable, (INDEX,)) if variable in repeated else variable).latex}$"
        )
        ax.text(*places[variable], label, ha="center", va="center", size=14, color=colour)
    for parent, child in graph.edges:
        others = [place for each, place in places.items() if each not in (parent, child)]
        blocked = any(_lies_between(each, places[parent], places[child]) for each in others)
        arrow = FancyArrowPatch(
            places[parent],
            places[child],
            patchA=circles[parent],
            patchB=circles[child],
            connectionstyle=f"arc3,rad={0.5 if blocked else 0}",
            arrowstyle="-|>",
            mutation_scale=13,
            color="ink",
            shrinkA=0,
            shrinkB=0,
        )
        ax.add_patch(arrow)
    xs, ys = zip(*places.values(), strict=True)
    ax.set(xlim=(min(xs) - 0.65, max(xs) + 0.65), ylim=(min(ys) - 0.55, max(ys) + 0.5), aspect=1)
    ax.set_axis_off()


def _layout(graph: Graph) -> dict[Variable, Place]:
    """A row for each generation. A variable stands just above its children, if it has any."""
    network = networkx.DiGraph()
    network.add_nodes_from(graph.variables)
    network.add_edges_from(graph.edges)
    depth: dict[Variable, int] = {}
    generations = list(networkx.topological_generations(network))
    for level, generation in reversed(list(enumerate(generations))):
        for each in generation:
            depth[each] = min((depth[child] - 1 for child in network[each]), default=level)
    places: dict[Variable, Place] = {}
    for level in range(len(generations)):
        row = [each for each in graph.variables if depth[each] == level]
        row.sort(key=lambda each: fmean([places[p][0] for p in network.pred[each]] or [0]))
        places |= {each: (k - (len(row) - 1) / 2, -level) for k, each in enumerate(row)}
    return places


def _plate(ax: Axes, places: list[Place], size: object) -> None:
    xs, ys = zip(*places, strict=True)
    left, right = min(xs) - PLATE_MARGIN, max(xs) + PLATE_MARGIN + 0.08
    bottom, top = min(ys) - PLATE_MARGIN - 0.08, max(ys) + PLATE_MARGIN
    corners = "round,pad=0,rounding_size=0.08"
    ax.add_patch(
        FancyBboxPatch((left, bottom), right - left, top - bottom, corners, fc="none", ec="muted")
    )
    if size is not None:
        label = f"${printed(arrange(size)).latex}$"
        ax.text(right - 0.05, bottom + 0.03, label, ha="right", va="bottom", size=12, color="muted")


def _lies_between(point: Place, start: Place, end: Place) -> bool:
    along = (complex(*point) - complex(*start)) / (complex(*end) - complex(*start))
    return 0 < along.real < 1 and abs(along.imag * (complex(*end) - complex(*start))) < RADIUS
