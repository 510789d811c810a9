"""The value of a closed expression, for pages to print."""

import math
from fractions import Fraction

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.matrices import scalar
from proofnotes.checker.numeric.arithmetic.scalars import ZERO, Real, fraction, midpoint
from proofnotes.checker.numeric.evaluation.comparing import order
from proofnotes.checker.numeric.evaluation.program import WORK_PER_POINT, new_scope, precisely
from proofnotes.checker.numeric.sampling.conditions import names_in
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.walk import unfold


def value_of(node: tree.Node) -> Fraction | float:
    """A fraction where the arithmetic is exact or the value is beyond floats; otherwise a float.

    A float is right to its last bit, or to at least six digits where it rests on a quadrature.
    """
    formula = unfold(node)
    if isinstance(formula, tree.Statement):
        raise ProofnotesError(f"{printed(node).text} is a statement, not a number")
    if names := names_in(formula):
        listed = ", ".join(map(str, names))
        raise ProofnotesError(f"{printed(node).text} is not a number: give a value for {listed}")
    scope = new_scope()
    code, meter = scope.compile(formula), scope.meter
    meter.restart(10 * WORK_PER_POINT)

    def accurate() -> Real:
        value = scalar(code())
        if type(value) is fmpq or value.rel_accuracy_bits() >= (20 if meter.estimated else 60):
            return value
        if order(value, ZERO, meter):
            raise Imprecise("its error bound stays too wide")
        return ZERO

    try:
        value = precisely(accurate, meter)
        if type(value) is fmpq:
            return fraction(value)
        rounded = float(value)
        return rounded if 1e-300 < abs(rounded) < math.inf else fraction(midpoint(value))
    except Undefined as error:
        raise ProofnotesError(f"{printed(node).text} has no value: {error}") from None
    except Unknown as error:
        raise ProofnotesError(f"cannot evaluate {printed(node).text}: {error}") from None
