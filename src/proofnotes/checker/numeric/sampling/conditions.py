"""Conditions, compiled for testing a point and for solving."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import sympy
from flint import fmpq

from proofnotes.checker.numeric.arithmetic.scalars import Scalar
from proofnotes.checker.numeric.evaluation.comparing import paired
from proofnotes.checker.numeric.evaluation.scope import Code, Name, Scope, plain_code
from proofnotes.checker.numeric.evaluation.statements import instances, side_code
from proofnotes.checker.numeric.evaluation.structure import (
    difference,
    has_matrices,
    in_context,
    infinity_sign,
    low_degree,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family

_OPPOSITES: dict[str, tree.Comparison] = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}


def names_in(node: Node) -> list[Name]:
    """The free variables' symbols, and the arbitrary functions."""
    functions = (part.function for part in descendants(node) if isinstance(part, tree.Apply))
    return list(dict.fromkeys([*(each.symbol for each in free_variables(node)), *functions]))


def negated(node: Node) -> Node:
    match node:
        case tree.Relation(sign=sign):
            return replace(node, sign=_OPPOSITES[sign])
        case tree.And(parts):
            return tree.Or(tuple(map(negated, parts)))
        case tree.Or(parts):
            return tree.And(tuple(map(negated, parts)))
        case tree.Not(operand):
            return operand
    return tree.Not(node)


def conjuncts(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        match node:
            case tree.And(parts):
                yield from conjuncts(parts)
            case tree.Not(tree.Relation() | tree.Or() | tree.Not() as operand):
                yield from conjuncts([negated(operand)])
            case tree.ForAll(body):
                yield from (replace(node, body=part) for part in conjuncts([body]))
            case tree.Truth(True):
                pass
            case _:
                yield node


def is_equation(node: Node) -> bool:
    if isinstance(node, tree.ForAll):
        return is_equation(node.body)
    if not isinstance(node, tree.Relation) or node.sign != "=":
        return False
    return not (infinity_sign(node.left) or infinity_sign(node.right))


def _residuals(node: Node, scope: Scope) -> Callable[[], list[Scalar]]:
    if isinstance(node, tree.Relation):
        left, right = side_code(node.left, scope), side_code(node.right, scope)
        return lambda: [ours - theirs for ours, theirs in paired(left(), right())]
    assert isinstance(node, tree.ForAll)
    values = instances(node, scope)
    inner, cell = scope.inner(node.variable)
    at = inner.function(_residuals(node.body, inner), cell)

    def run() -> list[Scalar]:
        each = values()
        inner.enter()
        return [residual for value in each for residual in at(value)]

    return run


class Condition:
    def __init__(self, node: Node, scope: Scope) -> None:
        self.node, self.scope = node, scope
        self.names = frozenset(names_in(node))
        self.holds = scope.metered(plain_code, node)
        self.is_equation = is_equation(node)
        self._gaps: dict[Name, list[tuple[Code, int | None]]] = {}

    @cached_property
    def residuals(self) -> Callable[[], list[Scalar]]:
        """The numbers that are all zero where an equation holds."""
        return self.scope.metered(_residuals, self.node)

    @cached_property
    def alternatives(self) -> list[list["Condition"]]:
        """The branches of "this or that", each of which can be aimed at."""
        parts = self.node.parts if isinstance(self.node, tree.Or) else ()
        return [[Condition(each, self.scope) for each in conjuncts([part])] for part in parts]

    def degree(self, name: Name) -> int | None:
        node = self.node
        while isinstance(node, tree.ForAll):
            node = node.body
        if not isinstance(node, tree.Relation) or not isinstance(name, sympy.Basic):
            return None
        return low_degree(difference(node.left, node.right), Variable(name))

    def gaps(self, name: Name) -> list[tuple[Code, int | None]]:
        """The differences whose signs decide the condition, each with its degree in the name."""
        if name not in self._gaps:
            variable = Variable(name)
            differences = [
                difference(part.left, part.right)
                for part, binders, _ in in_context(self.node)
                if isinstance(part, tree.Relation) and not binders and not has_matrices(part)
                if variable in free_variables(part)
                and not (infinity_sign(part.left) or infinity_sign(part.right))
            ]
            self._gaps[name] = [
                (self.scope.metered(plain_code, gap), low_degree(gap, variable))
                for gap in differences
            ]
        return self._gaps[name]


class MemberRule:
    """A condition such as 0 < p[i] for every i, which can be met one member at a time."""

    def __init__(self, node: tree.ForAll, scope: Scope) -> None:
        self.names = frozenset(names_in(node))
        self._cells = {}
        body: Node = node
        while isinstance(body, tree.ForAll):
            limits = [body.lower, body.upper]
            ends = [
                scope.compile(end) if end and not infinity_sign(end) else None for end in limits
            ]
            scope, cell = scope.inner(body.variable)
            self._cells[body.variable] = (scope, cell, ends)
            body = body.body
        self.condition = Condition(body, scope)
        uses: dict[Name, set[tuple[Node, ...]]] = {}
        for part in descendants(body):
            if isinstance(part, tree.Indexed) and isinstance(part.base, Variable):
                uses.setdefault(part.base.symbol, set()).add(part.indices)
        # The families that appear only with exactly the quantified indices.
        self.patterns = {
            name: pattern
            for name, (pattern, *others) in uses.items()
            if not others and is_family(Variable(name)) and set(pattern) == set(self._cells)
        }

    def applies_at(self, name: Name, index: tuple[int, ...]) -> bool:
        """Moves the rule to a member, and says whether that is within its range."""
        if len(index) != len(self.patterns[name]):
            return False
        places = dict(zip(self.patterns[name], index, strict=True))
        for variable, (scope, cell, (lower, upper)) in self._cells.items():
            cell.value = place = fmpq(places[variable])
            scope.enter()
            if (lower and place < lower()) or (upper and place > upper()):
                return False
        return True
