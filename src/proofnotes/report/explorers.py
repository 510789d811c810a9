"""Explorers: a live plot for the site and a still for print, from the same expressions."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sympy

from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.values import as_node
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.javascript import javascript
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, map_children, substitute, unfold
from proofnotes.publishing.materials import ExplorerRecord
from proofnotes.report.domain import require_within
from proofnotes.report.evaluation import density_formula, evaluate
from proofnotes.report.explorer_plot import MOST_BARS, Layer, Plot, Range
from proofnotes.report.explorer_stills import Still
from proofnotes.report.figures import draw
from proofnotes.report.placeable import Placeable, require_text

# These are one number each, and the rest are functions of x.
SINGLE_VALUES = ("at", "count", "until")


class Explorer(Placeable):
    def __init__(self, function: Callable[[Plot], object], caption: str, alt: str) -> None:
        super().__init__(function)
        self.caption, self.alt = caption, alt

    def record(self) -> ExplorerRecord:
        script, still = self.described()
        return ExplorerRecord(script, draw(still.draw, caption=self.caption, alt=self.alt))

    def described(self) -> tuple[str, Still]:
        """The same expressions for JavaScript, and for Python."""
        plot = Plot()
        self.function(plot)
        across = _axis_of(plot)
        inputs = _Inputs.of(plot, across)
        given, plot.layers = plot.layers, [inputs.put_into(layer, across) for layer in plot.layers]
        extremes = inputs.extremes(plot, across)
        for value in (value for layer in given for value in layer.values.values()):
            require_within(value if isinstance(value, Distribution) else as_node(value), extremes)
        return _script(plot, across, inputs), Still(plot, across, inputs.families)

    def _repr_svg_(self) -> str:
        return self.record().still.light_svg.decode()


def explorer(*, caption: str, alt: str) -> Callable[[Callable[[Plot], object]], Explorer]:
    """Mark a function that describes a live plot on the `Plot` that it is given."""
    require_text(caption=caption, alt=alt)
    return lambda function: Explorer(function, caption, alt)


def _axis_of(plot: Plot) -> Range:
    if not (plot.across and plot.up and plot.sliders and plot.layers):
        raise ProofnotesError(
            "An explorer needs plot.x(...), plot.y(...), a slider and something to draw."
        )
    symbols = [plot.across.symbol, *(each.range.symbol for each in plot.sliders), *plot.inputs]
    if twice := [symbol for symbol in symbols if symbols.count(symbol) > 1]:
        raise ProofnotesError(f"{twice[0]} is set twice among the axis, the sliders and let().")
    if not any(layer.kind == "bars" for layer in plot.layers):
        return plot.across
    if plot.across.log or plot.across.high - plot.across.low > MOST_BARS:
        raise ProofnotesError(f"Bars need a linear x axis with at most {MOST_BARS} whole values.")
    return replace(plot.across, step=1.0, bars=True)


@dataclass
class _Inputs:
    """`names` has the JavaScript key of each variable that stays free."""

    names: dict[Variable, str]
    scalars: dict[Variable, Node] = field(default_factory=dict)
    matrices: dict[Node, Node] = field(default_factory=dict)
    families: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, plot: Plot, across: Range) -> "_Inputs":
        sliders = {Variable(each.range.symbol): f"s{n}" for n, each in enumerate(plot.sliders)}
        found = cls({Variable(across.symbol): "x", **sliders})
        for symbol, value in plot.inputs.items():
            if isinstance(symbol, sympy.IndexedBase):
                found.names[Variable(symbol)] = f"d{len(found.families)}"
                found.families[symbol] = np.asarray(value, dtype=float)
            elif isinstance(symbol, sympy.MatrixSymbol):
                found._add_matrix(symbol, sympy.Matrix(value))
            else:
                found.scalars[Variable(symbol)] = unfold(as_node(value))
        return found

    def _add_matrix(self, symbol: sympy.MatrixSymbol, matrix: sympy.Matrix) -> None:
        rows = (tuple(map(as_node, row)) for row in matrix.tolist())
        self.matrices[Variable(symbol)] = tree.Matrix(tuple(rows))
        for size, count in zip(symbol.shape, matrix.shape, strict=True):
            number = tree.number(count)
            known = self.scalars.setdefault(Variable(size), number) if size.is_Symbol else None
            if (known and known != number) or (size.is_Integer and size != count):
                raise ProofnotesError(
                    f"{symbol} is {symbol.shape}, but is given as {matrix.shape}."
                )

    def put_into(self, layer: Layer, across: Range) -> Layer:
        values = {}
        for key, value in layer.values.items():
            is_density = isinstance(value, Distribution)
            values[key] = self._closed(
                density_formula(value, Variable(across.symbol)) if is_density else value
            )
            if key in SINGLE_VALUES and Variable(across.symbol) in free_variables(values[key]):
                raise ProofnotesError(
                    f"The {layer.kind} {layer.label!r} needs one number, but depends on "
                    f"{across.symbol}, which runs along the axis."
                )
        return replace(layer, values=values)

    def extremes(self, plot: Plot, across: Range) -> dict[Any, Any]:
        """Every scalar's values, over all the ways to put the sliders and x at their ends."""
        spans = [across, *(each.range for each in plot.sliders)]
        ends = np.meshgrid(*([each.low, each.high] for each in spans), sparse=True)
        free = {span.symbol: end for span, end in zip(spans, ends, strict=True)} | self.families
        return free | {
            variable.symbol: evaluate(self._closed(variable), free) for variable in self.scalars
        }

    def _closed(self, value: object) -> Node:
        node = unfold(as_node(value))
        for _ in range(len(self.scalars) + len(self.matrices)):  # one input may use another
            before, node = node, substitute(self._with_matrices(node), self.scalars)
            if node == before:
                break
        if unset := [str(each.symbol) for each in free_variables(node) if each not in self.names]:
            raise ProofnotesError(
                f"Nothing sets {', '.join(unset)}. Add a slider, or a value with plot.let({{...}})."
            )
        return node

    def _with_matrices(self, node: Node) -> Node:
        return self.matrices.get(node) or map_children(node, self._with_matrices)


def _script(plot: Plot, across: Range, inputs: _Inputs) -> str:
    """A JavaScript function of the two arithmetics, which gives the plot's description."""
    description = {
        "x": _described(across) | {"samples": across.samples()},
        "y": plot.up,
        "sliders": [
            _described(each.range) | {"start": each.start, "colour": each.colour, "play": each.play}
            for each in plot.sliders
        ],
        "data": {inputs.names[Variable(s)]: v.tolist() for s, v in inputs.families.items()},
    }
    layers = []
    for layer in plot.layers:
        plain = {"kind": layer.kind, "label": layer.label, "colour": layer.colour, **layer.options}
        functions = (f"{k}: v => {javascript(n, inputs.names)}" for k, n in layer.values.items())
        layers.append(f"{{{', '.join([f'...{_json(plain)}', *functions])}}}")
    return f"(M, L) => ({{...{_json(description)}, layers: [{', '.join(layers)}]}})"


def _described(span: Range) -> dict[str, Any]:
    return vars(span) | {"symbol": printed(Variable(span.symbol)).latex}


def _json(value: object) -> str:
    # With < escaped, a label cannot end the script that holds it.
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
