"""Compiles sums and products: finite, very long and infinite."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from proofnotes.checker.numeric.arithmetic import functions
from proofnotes.checker.numeric.arithmetic.failures import Diverges, NoValue, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.jets import standard_part
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, whole
from proofnotes.checker.numeric.calculus import integrals, series
from proofnotes.checker.numeric.evaluation.algebra import finite_fold, whole_code
from proofnotes.checker.numeric.evaluation.bodies import Body, Pick, by_parts, part_of
from proofnotes.checker.numeric.evaluation.landmarks import landmark_finder
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope, refusing
from proofnotes.checker.numeric.evaluation.structure import (
    changes_slowly,
    infinity_sign,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, free_variables

_LONG_SUM_SLOWNESS = 8  # its terms are cheap beside the quadrature around them


def _sum_or_product(node: tree.Sum | tree.Product, scope: Scope) -> Code:
    if node.lower is None or node.upper is None:
        return refusing(f"the sum or product over {node.variable.symbol} needs its limits")
    below, above = infinity_sign(node.lower), infinity_sign(node.upper)
    if not below and not above:
        return _finite(node, scope)
    if below > 0 or above < 0:
        return lambda: ZERO if isinstance(node, tree.Sum) else ONE
    if isinstance(node, tree.Product):
        return _infinite_product(node, scope)
    if below and above:
        halves = replace(node, upper=tree.number(-1)), replace(node, lower=tree.number(0))
        return scope.compile(tree.Add(halves))
    return _series(node, node.lower if above else node.upper, above or below, scope)


def _finite(node: tree.Sum | tree.Product, scope: Scope) -> Code:
    """Term by term, unless it is very long and its terms change slowly."""
    fold = finite_fold(node, scope)
    if not changes_slowly(node.body, node.variable):
        return fold
    assert node.lower and node.upper
    ends = [whole_code(end, scope, "a sum's limit") for end in (node.lower, node.upper)]
    is_sum = isinstance(node, tree.Sum)
    terms = node if is_sum else replace(node, body=tree.Call("log", (node.body,)))
    compiled = cache(
        lambda: (Body(terms, scope), landmark_finder(terms.body, node.variable, scope))
    )

    def run() -> Value:
        first, last = (end() for end in ends)
        if last - first < series.MOST_TERMS:
            return fold()
        body, find_landmarks = compiled()
        body.enter()
        inner = ONE * (first + series.MARGIN), ONE * (last - series.MARGIN)
        marks = find_landmarks(*inner)
        if not integrals.inside([*marks.breaks, *marks.centres], *inner):
            with suppress(NoValue), scope.meter.slowed(_LONG_SUM_SLOWNESS):
                total = by_parts(
                    lambda pick: scope.meter.noted(
                        series.long_sum(part_of(body.function, pick), first, last)
                    )
                )
                return total if is_sum else functions.exp(total)
        return fold()

    return run


def _series(node: tree.Sum, first: Node, way: int, scope: Scope) -> Code:
    body, start_code = Body(node, scope), scope.compile(first)
    find_landmarks = landmark_finder(node.body, node.variable, scope)
    sampled = any(
        isinstance(part, tree.Indexed) and node.variable in free_variables(part)
        for part in descendants(node.body)
    )
    if sampled:
        return refusing("an infinite sum over an arbitrary family is not supported")

    def run() -> Value:
        body.enter()
        start = whole(start_code(), "a sum's limit")
        marks = find_landmarks(*((ONE * start, None) if way > 0 else (None, ONE * start)))
        places = [(standard_part(mark) - start) * way for mark in marks.breaks]

        def compute(pick: Pick) -> Real:
            term = part_of(lambda k: body.function(k * way + start), pick)
            meter = scope.meter
            if meter.integrating:  # called hundreds of times, so examined only if it fails
                with suppress(Unknown):
                    return meter.noted(series.infinite_sum(term, places, False, body.dear))
            summable = not body.dear and series.is_known_summable(term)
            return meter.noted(
                series.infinite_sum(term, places, summable, body.dear, meter.thorough)
            )

        return by_parts(compute)

    return run


def _infinite_product(node: tree.Product, scope: Scope) -> Code:
    logs = scope.compile(
        tree.Sum(tree.Call("log", (node.body,)), node.variable, node.lower, node.upper)
    )

    def run() -> Value:
        try:
            return functions.exp(logs())
        except Diverges as error:
            if error.sign == -1:
                return ZERO
            raise
        except Undefined as error:
            raise Unknown("an infinite product whose factors are not all positive") from error

    return run


RULES: dict[type[Node], Rule] = {tree.Sum: _sum_or_product, tree.Product: _sum_or_product}
