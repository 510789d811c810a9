"""Compiles integrals, infinite sums and products, and limits."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TypeGuard

import sympy
from flint import arb, ctx

from proofnotes.checker.numeric.arithmetic import functions, matrices
from proofnotes.checker.numeric.arithmetic.expansions import Expansion
from proofnotes.checker.numeric.arithmetic.failures import Diverges, NoValue, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.jets import Jet, standard_part, term_of
from proofnotes.checker.numeric.arithmetic.matrices import Matrix, Value
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, Scalar, divide, whole
from proofnotes.checker.numeric.calculus import integrals, limits, series
from proofnotes.checker.numeric.calculus.integrals import End, Landmarks, Piece, order_of
from proofnotes.checker.numeric.calculus.quadrature import COARSE, FINE, THOROUGH, Estimate
from proofnotes.checker.numeric.calculus.rescaling import Template
from proofnotes.checker.numeric.calculus.roots import Function
from proofnotes.checker.numeric.evaluation.algebra import finite_fold, scalar_code, whole_code
from proofnotes.checker.numeric.evaluation.exact_integrals import (
    bell_integral,
    exact_polynomial,
    is_bell,
    is_exact,
)
from proofnotes.checker.numeric.evaluation.landmarks import landmark_finder
from proofnotes.checker.numeric.evaluation.multiple import simplex_integral, vector_integral
from proofnotes.checker.numeric.evaluation.remembering import remembering
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope, refusing
from proofnotes.checker.numeric.evaluation.structure import (
    changes_slowly,
    has_matrices,
    infinity_sign,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, free_variables, is_family

Pick = Callable[[Value], Value]
_LONG_SUM_SLOWNESS = 8  # its terms are cheap beside the quadrature around them


class _Compound(Exception):
    """A function that was taken to be real gave a jet or a matrix."""

    def __init__(self, example: Value) -> None:
        self.example = example


def _part(function: Function, pick: Pick) -> Function:
    def real(x: Scalar) -> Scalar:
        value = pick(function(x))
        if type(value) is Jet or type(value) is Matrix:
            raise _Compound(value)
        return value

    return real


def _by_parts(compute: Callable[[Pick], Real], pick: Pick = lambda value: value) -> Value:
    """Apply a linear operation to each entry of a matrix, and to each term of a jet."""
    try:
        return compute(pick)
    except _Compound as compound:
        example = compound.example

    def entry(i: int, j: int) -> Value:
        return _by_parts(compute, lambda value: matrices.rows_of(pick(value))[i - 1][j - 1])

    def term(order: int) -> Value:
        try:
            return _by_parts(compute, lambda value: term_of(pick(value), example.level, order))
        except Diverges as error:
            if order:
                raise Unknown("a derivative cannot be taken inside an integral or sum") from error
            raise

    if type(example) is Matrix:
        return matrices.filled(*matrices.shape(example), entry)
    return Jet(example.level, [term(order) for order in range(len(example.terms))])


class Body:
    """A binder's body as a function of its variable."""

    def __init__(self, node: tree.Binder, scope: Scope) -> None:
        self.inner, cell = scope.inner(node.variable)
        self._at = self.inner.function(self.inner.compile(node.body), cell)
        self._outside = [scope.cell(each.symbol) for each in free_variables(node)]
        varying = [
            part
            for part in descendants(node.body)
            if isinstance(part, tree.Binder) and node.variable in free_variables(part)
        ]
        self.is_nested = any(map(_needs_estimate, varying))
        # Whether the work grows with the variable, as that of a sum up to it does.
        self.dear = any(
            node.variable in free_variables(end)
            for part in varying
            if isinstance(part, tree.Sum | tree.Product)
            for end in (part.lower, part.upper)
            if end
        )

    def function(self, x: Scalar) -> Value:
        if type(x) is arb or type(near := standard_part(x)) is not Expansion:
            return self._at(x)
        with self.inner.meter.slowed(20 * near.regime.depth**2):
            return self._at(x)

    def enter(self) -> None:
        if any(type(standard_part(cell.value)) is Expansion for cell in self._outside):
            raise Unknown("an expansion of an integral, a series or a limit")
        self.inner.enter()


def _needs_estimate(node: tree.Binder) -> bool:
    if isinstance(node, tree.Integral):
        return not is_exact(node)
    return isinstance(node, tree.Sum) and bool(infinity_sign(node.upper))


def _end_code(node: Node, scope: Scope) -> Callable[[], End]:
    """An irrational end gets more bits, since the integrand is sampled very close to it."""
    if infinity_sign(node):
        return lambda: None
    code = scalar_code(node, scope)

    def run() -> End:
        if type(value := code()) is not arb or scope.meter.estimated:
            return value
        with ctx.workprec(4 * ctx.prec):
            return code()

    return run


def _integral(node: tree.Integral, scope: Scope) -> Code:
    if is_family(node.variable):
        return refusing("an integral over a whole family is not supported, except on a simplex")
    if has_matrices(node.variable):
        return vector_integral(node, scope)
    if node.lower is None or node.upper is None:
        start = tree.number(0) if node.variable.symbol.is_nonnegative else tree.Neg(tree.INFINITY)
        return _integral(replace(node, lower=start, upper=tree.INFINITY), scope)
    below, above = infinity_sign(node.lower), infinity_sign(node.upper)
    if below and below == above:
        return lambda: ZERO
    if below > 0 or above < 0:
        flipped = tree.Integral(tree.Neg(node.body), node.variable, node.upper, node.lower)
        return _integral(flipped, scope)
    if not (below or above) and (exact := exact_polynomial(node, node.lower, node.upper, scope)):
        return exact
    # Compiled only if needed, or else nested Gaussians would double the code at each level.
    by_quadrature = cache(partial(_Quadrature, node, node.lower, node.upper, scope))
    if below and above and is_bell(node):
        return bell_integral(node, scope, lambda: (1, 1), lambda: by_quadrature()())
    return remembering(node, by_quadrature(), scope)


class _Quadrature:
    def __init__(self, node: tree.Integral, lower: Node, upper: Node, scope: Scope) -> None:
        self.body, self.meter = Body(node, scope), scope.meter
        self.ends = _end_code(lower, scope), _end_code(upper, scope)
        self.find_landmarks = landmark_finder(node.body, node.variable, scope)
        self.template: Template | None = None

    def __call__(self) -> Value:
        self.body.enter()
        function, lower, upper = self.body.function, self.ends[0](), self.ends[1]()
        if lower is not None and upper is not None:
            if Jet not in (type(lower), type(upper)) and lower == upper:
                return ZERO
            if order_of(lower, upper) > 0:
                function, lower, upper = self._negated, upper, lower
        marks = self.find_landmarks(lower, upper)
        pieces = integrals.pieces(function, lower, upper, marks.breaks)

        def compute(pick: Pick) -> Real:
            parts = [Piece(_part(each.function, pick), each.lower, each.upper) for each in pieces]
            is_inner = self.meter.integrating > 0
            self.meter.integrating += self.body.is_nested
            try:
                return self.meter.noted((self._inner if is_inner else self._outer)(parts, marks))
            finally:
                self.meter.integrating -= self.body.is_nested

        return _by_parts(compute)

    def _negated(self, x: Scalar) -> Value:
        return matrices.scaled(-ONE, self.body.function(x))

    def _outer(self, parts: list[Piece], marks: Landmarks) -> Estimate:
        aim = COARSE if self.body.is_nested else THOROUGH if self.meter.thorough else FINE
        return integrals.integral(parts, marks, aim, integrals.is_known_finite(parts))

    def _inner(self, parts: list[Piece], marks: Landmarks) -> Estimate:
        """Called hundreds of times, so the ends are examined only when the quadrature fails."""
        is_simple = len(parts) == 1 and not marks.bumps
        if is_simple and self.template and (found := self.template.rescaled(parts[0])):
            return found
        if not self.body.is_nested and (found := integrals.plain_integral(parts, marks, COARSE)):
            return found
        try:
            found = integrals.integral(parts, marks, COARSE, finite=False)
        except Unknown:
            integrals.is_known_finite(parts)
            raise
        self.template = Template(parts[0], found) if is_simple else None
        return found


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
                total = _by_parts(
                    lambda pick: scope.meter.noted(
                        series.long_sum(_part(body.function, pick), first, last)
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
            term = _part(lambda k: body.function(k * way + start), pick)
            meter = scope.meter
            if meter.integrating:  # called hundreds of times, so examined only if it fails
                with suppress(Unknown):
                    return meter.noted(series.infinite_sum(term, places, False, body.dear))
            summable = not body.dear and series.is_known_summable(term)
            return meter.noted(
                series.infinite_sum(term, places, summable, body.dear, meter.thorough)
            )

        return _by_parts(compute)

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
        function = _part(lambda w: body.function(path(w)), pick)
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
        return _by_parts(lambda pick: _common([e for path in paths for e in along(path, pick)]))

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


RULES: dict[type[Node], Rule] = {
    tree.Integral: _integral,
    tree.SimplexIntegral: simplex_integral,
    tree.Sum: _sum_or_product,
    tree.Product: _sum_or_product,
    tree.Limit: _limit,
}
