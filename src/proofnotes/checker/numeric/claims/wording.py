"""Values and points, in the plain form in which a refutation shows them."""

import sympy
from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Diverges, NoValue, Undefined
from proofnotes.checker.numeric.arithmetic.matrices import Matrix, Value, entries, rows_of
from proofnotes.checker.numeric.arithmetic.scalars import Real, log_size
from proofnotes.checker.numeric.evaluation.comparing import Infinite
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.sampling.points import Point, Smooth, Table, exported
from proofnotes.checker.numeric.sampling.space import Space
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Variable

_LONGEST_FRACTION_BITS = 30
_USUAL_DIGITS = 4


def named(name: Name) -> str:
    return printed(Variable(name)).text if isinstance(name, sympy.Basic) else str(name)


def worded(value: Value, digits: int = _USUAL_DIGITS) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, NoValue):
        if isinstance(value, Undefined):
            return "diverges" if isinstance(value, Diverges) else "undefined"
        return "not evaluated"
    if type(value) is Infinite:
        return ("∞" if value.sign > 0 else "-∞") if value.written else "diverges"
    if type(value) is Matrix:
        rows = (", ".join(worded(entry, digits) for entry in row) for row in value.rows)
        return "[" + ", ".join(f"[{row}]" for row in rows) + "]"
    if type(value) is fmpq and value.height_bits() <= _LONGEST_FRACTION_BITS:
        return str(value)
    return _decimal(value, digits)


def _decimal(value: Real, digits: int) -> str:
    if type(value) is arb and value.contains(0):
        return "0" if value.is_finite() else "not evaluated"
    with ctx.workprec(4 * digits + 64):
        return arb(value).mid().str(digits, radius=False)


def both_worded(left: Value, right: Value) -> tuple[str, str]:
    """With enough digits to show the difference."""
    digits = _USUAL_DIGITS
    for ours, theirs in zip(entries(left), entries(right), strict=False):
        if {type(ours), type(theirs)} <= {arb, fmpq} and abs(ours - theirs) > 0 and abs(ours) > 0:
            digits = max(digits, int(min((log_size(ours) - log_size(ours - theirs)) / 2.3, 60)) + 3)
    return worded(left, digits), worded(right, digits)


def exported_point(point: Point, space: Space) -> dict[sympy.Basic, sympy.Basic]:
    space.load(point)
    values = {}
    for name in space.roles:
        value = point.get(name)
        if isinstance(value, Smooth):
            values[name] = value.as_sympy(space.roles[name].arity)
        elif isinstance(value, Table) and isinstance(name, sympy.MatrixSymbol):
            rows = rows_of(space.cells[name].value)
            values[name] = sympy.ImmutableMatrix([list(map(exported, row)) for row in rows])
        elif isinstance(value, Table):
            values.update({name[index]: exported(value[index]) for index in sorted(value)})
        elif value is not None:
            values[name] = exported(value)
    return values
