"""Refuses inputs at which a result was never checked.

A plot's grid gets some room. A symbol that is swept over an array may touch the ends of an open
interval, and run between whole numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

import numpy as np
import sympy

from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.deriving.conditions import declared_signs, is_whole
from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.results import origins
from proofnotes.deriving.supports import support_needs
from proofnotes.errors import ProofnotesError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, unfold
from proofnotes.report.array_values import COMPARISONS, Point
from proofnotes.report.inputs import Inputs, is_numeric, point_at
from proofnotes.report.wide import Array

# Inputs are floats, so thirds do not quite add up to 1.
_ROUNDING = 1e-9


def require_within(value: Node | Distribution, inputs: Inputs) -> None:
    """Conditions that the inputs do not settle are let through."""
    known = {symbol: each for symbol, each in inputs.items() if is_numeric(each)}
    for condition, owner in dict(_conditions(value)).items():
        point = point_at(condition, known)
        with np.errstate(all="ignore"), suppress(UnsupportedError, _UnsettledError):
            if (fails := _Examiner(point).fails(unfold(condition))).any():
                raise ProofnotesError(
                    f"{owner} needs {printed(condition).text}, which fails"
                    f"{_place(condition, point, fails)}. Use other inputs, or derive this case."
                )


def _conditions(value: Node | Distribution) -> Iterator[tuple[Node, str]]:
    node = tree.And(value.parameters) if isinstance(value, Distribution) else value
    yield from ((each, "This formula") for each in _declared(free_variables(node)))
    if isinstance(value, Distribution):
        yield from ((each, printed(value.name()).text) for each in value.requirements())
    for need in support_needs(node):
        if need.is_free and not need.averaged:
            yield need.condition, printed(need.density).text
    for origin in origins(node):
        for condition in (*_declared(origin.variables), *origin.conditions):
            if not is_probabilistic(condition):
                yield condition, f"The result of {origin.derivation.name}"


def _declared(variables: tuple[Variable, ...]) -> list[Node]:
    whole = (
        tree.Relation(tree.Call("floor", (each,)), each) for each in variables if is_whole(each)
    )
    return [*declared_signs(variables), *whole]


class _UnsettledError(Exception):
    """A symbol in a condition has no input."""


@dataclass(frozen=True)
class _Examiner:
    point: Point

    def fails(self, node: Node) -> Array:
        match node:
            case tree.And(parts):
                return reduce(np.logical_or, map(self.fails, parts), np.asarray(False))
            case tree.Or(parts):
                return reduce(np.logical_and, map(self.fails, parts))
            case tree.ForAll(body, index, lower, upper):
                return self._fails_somewhere(body, index, lower, upper)
        if missing := [each for each in free_variables(node) if each not in self.point.values]:
            return self._fails_somewhere(node, missing[0], None, None)  # as in p[i] > 0
        match node:
            case tree.Relation():
                return self._comparison_fails(node)
            case tree.Property(name, matrix):
                return ~_has_property(name, self.point.matrix(matrix))
        return ~self.point.holds(node)

    def _fails_somewhere(
        self, body: Node, index: Variable, lower: Node | None, upper: Node | None
    ) -> Array:
        lengths = [
            self.point.values[part.base].shape[-1 if is_family(part.base) else -2]
            for part in descendants(body)
            if isinstance(part, tree.Indexed) and part.indices == (index,)
            if isinstance(part.base, Variable) and part.base in self.point.values
        ]
        if not lengths:
            raise _UnsettledError
        found = np.asarray(False)
        for place in range(1, min(lengths) + 1):
            at = _Examiner(Point({**self.point.values, index: np.asarray(float(place))}))
            fails = at.fails(body)
            if lower and upper:
                ends = tree.Relation(lower, index, "<="), tree.Relation(index, upper, "<=")
                fails = fails & ~at.fails(tree.And(ends))
            found = found | fails
        return np.asarray(found)

    def _comparison_fails(self, node: tree.Relation) -> Array:
        swept = [each for each in free_variables(node) if self._is_swept(each)]
        if swept and isinstance(node.left, tree.Call) and node.left.name == "floor":
            return np.asarray(False)
        value = self.point.matrix if shape_of(node.left) != SCALAR else self._floats
        left, right = value(node.left), value(node.right)
        holds = COMPARISONS[node.sign](left, right) | np.isnan(left) | np.isnan(right)
        if node.sign in ("=", "<=", ">=") or not all(map(is_whole, swept)):
            holds = holds | np.isclose(left, right, rtol=_ROUNDING, atol=_ROUNDING**2)
        return ~np.asarray(holds)

    def _floats(self, node: Node) -> Array:
        return self.point.scalar(node).floats

    def _is_swept(self, variable: Variable) -> bool:
        own_axes = 2 if isinstance(variable.symbol, sympy.MatrixSymbol) else is_family(variable)
        return self.point.values[variable].ndim > own_axes


def _has_property(name: str, matrix: Array) -> Array:
    if name in ("invertible", "full_rank"):
        return np.asarray(np.linalg.matrix_rank(matrix) == min(matrix.shape[-2:]))
    symmetric = np.isclose(matrix, matrix.mT, rtol=_ROUNDING).all(axis=(-2, -1))
    is_signed = name == "symmetric" or (np.linalg.eigvalsh(matrix) > 0).all(axis=-1)
    return np.asarray(symmetric & is_signed)


def _place(condition: Node, point: Point, fails: Array) -> str:
    """The first failing values of the scalars."""
    first = np.unravel_index(fails.argmax(), fails.shape)
    values = [
        f"{printed(each).text} = {np.broadcast_to(point.values[each], fails.shape)[first]:g}"
        for each in free_variables(condition)
        if isinstance(each.symbol, sympy.Symbol) and each in point.values
    ]
    return f" at {', '.join(values)}" if values else " at these inputs"
