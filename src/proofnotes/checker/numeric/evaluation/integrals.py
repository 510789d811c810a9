"""Compiles integrals."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from flint import arb, ctx

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import Unknown
from proofnotes.checker.numeric.arithmetic.jets import Jet
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, Scalar
from proofnotes.checker.numeric.calculus import integrals
from proofnotes.checker.numeric.calculus.integrals import End, Landmarks, Piece, order_of
from proofnotes.checker.numeric.calculus.quadrature import COARSE, FINE, THOROUGH, Estimate
from proofnotes.checker.numeric.calculus.rescaling import Template
from proofnotes.checker.numeric.evaluation.algebra import scalar_code
from proofnotes.checker.numeric.evaluation.bodies import Body, Pick, by_parts, part_of
from proofnotes.checker.numeric.evaluation.exact_integrals import (
    bell_integral,
    exact_polynomial,
    is_bell,
)
from proofnotes.checker.numeric.evaluation.landmarks import landmark_finder
from proofnotes.checker.numeric.evaluation.multiple import simplex_integral, vector_integral
from proofnotes.checker.numeric.evaluation.remembering import remembering
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope, refusing
from proofnotes.checker.numeric.evaluation.structure import (
    has_matrices,
    infinity_sign,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import is_family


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
            parts = [Piece(part_of(each.function, pick), each.lower, each.upper) for each in pieces]
            is_inner = self.meter.integrating > 0
            self.meter.integrating += self.body.is_nested
            try:
                return self.meter.noted((self._inner if is_inner else self._outer)(parts, marks))
            finally:
                self.meter.integrating -= self.body.is_nested

        return by_parts(compute)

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


RULES: dict[type[Node], Rule] = {tree.Integral: _integral, tree.SimplexIntegral: simplex_integral}
