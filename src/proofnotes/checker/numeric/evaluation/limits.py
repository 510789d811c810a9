"""Compiles limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeGuard

import sympy

from proofnotes.checker.numeric.arithmetic.failures import Diverges, Undefined
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ONE, Real, Scalar, divide
from proofnotes.checker.numeric.calculus import limits
from proofnotes.checker.numeric.calculus.integrals import order_of
from proofnotes.checker.numeric.calculus.roots import Function
from proofnotes.checker.numeric.evaluation.algebra import scalar_code
from proofnotes.checker.numeric.evaluation.bodies import Body, Pick, by_parts, part_of
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope
from proofnotes.checker.numeric.evaluation.structure import (
    infinity_sign,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import free_variables


def approaches(point: Node, side: str, scope: Scope) -> list[Function]:
    """For each side, a variable's value as a function of a growing w."""
    if way := infinity_sign(point):
        return [lambda w: w * way]
    place = scalar_code(point, scope)

    def from_side(way: int, w: Scalar) -> Scalar:
        return place() + divide(ONE * way, w)

    return [partial(from_side, 1 if mark == "+" else -1) for mark in side]


def _limit(node: tree.Limit, scope: Scope) -> Code:
    if infinity_sign(node.point) > 0 and _is_partial_sum(node.body, node.variable):
        return scope.compile(replace(node.body, upper=tree.INFINITY))
    body, paths = Body(node, scope), approaches(node.point, node.side, scope)
    symbol = node.variable.symbol
    counts = isinstance(symbol, sympy.Symbol) and symbol.is_integer and infinity_sign(node.point)

    def along(path: Function, pick: Pick) -> list[Real | Undefined]:
        function = part_of(lambda w: body.function(path(w)), pick)
        if not body.dear:
            for parities in ([None], [0, 1]) if counts else ([None],):
                found = [_outcome(partial(limits.expanded_limit, function, p)) for p in parities]
                if all(each is not None for each in found):
                    return found
        return [_outcome(partial(estimated, function))]

    def estimated(function: Function) -> Real:
        if not counts and not body.dear:
            limits.require_steady(function)
        return scope.meter.noted(limits.extrapolated_limit(function, body.dear))

    def run() -> Value:
        body.enter()
        return by_parts(lambda pick: _common([e for path in paths for e in along(path, pick)]))

    return run


def _is_partial_sum(node: Node, length: tree.Variable) -> TypeGuard[tree.Sum]:
    if not isinstance(node, tree.Sum) or node.upper != length:
        return False
    return length not in free_variables(replace(node, upper=None))


def _outcome(compute: Callable[[], Real | None]) -> Real | Undefined | None:
    try:
        return compute()
    except Undefined as error:
        return error


def _common(outcomes: list[Real | Undefined]) -> Real:
    """The limit from the sides on which the function is defined."""
    reached = [each for each in outcomes if type(each) is not Undefined] or outcomes[:1]
    first, last = reached[0], reached[-1]
    if isinstance(first, Undefined) or isinstance(last, Undefined):
        if getattr(first, "sign", 0) == getattr(last, "sign", 0):
            raise first
    elif not order_of(first, last):
        return first
    raise Diverges("a limit differs from side to side, or between odd and even", 0)


RULES: dict[type[Node], Rule] = {tree.Limit: _limit}
