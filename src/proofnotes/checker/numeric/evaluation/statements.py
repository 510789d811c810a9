"""Compiles statements that are true or false at a single point."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce

from flint import fmpq

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import (
    Diverges,
    NoValue,
    Unknown,
    Unsettled,
)
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import HALF, log_size, rationals, sign
from proofnotes.checker.numeric.evaluation.algebra import first_that_holds, index_range
from proofnotes.checker.numeric.evaluation.comparing import (
    WRITTEN_ZERO,
    Infinite,
    order,
    relates,
)
from proofnotes.checker.numeric.evaluation.scope import Code, Meter, Rule, Scope, is_estimated
from proofnotes.checker.numeric.evaluation.structure import infinity_sign, literal
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables

_PROBES = rationals("1/2 1 2 0 -1 1/10 9/10 -1/3 3/2 -3 4 -10 10 1/1000")


def side_code(node: Node, scope: Scope) -> Code:
    """A side of a relation, whose value may be `Infinite`."""
    if literal(node) == 0:
        return lambda: WRITTEN_ZERO
    if way := infinity_sign(node):
        return lambda: Infinite(way, written=True)
    if not is_estimated(node):
        return scope.compile(node)
    match node:
        case tree.Piecewise(values, conditions):
            sides = [side_code(value, scope) for value in values]
            return first_that_holds([*map(scope.compile_case, conditions)], sides)
        case tree.Neg(operand):
            return side_code(tree.Mul((tree.number(-1), operand)), scope)
        case tree.Div(top, bottom) if not is_estimated(bottom):
            return side_code(tree.Mul((top, tree.Div(tree.number(1), bottom))), scope)
        case tree.Add(parts) | tree.Mul(parts):
            codes = [side_code(part, scope) for part in parts]
            combine = _sum if isinstance(node, tree.Add) else _product
            return lambda: combine([code() for code in codes])
    return partial(_or_infinite, scope.compile(node), node)


def _or_infinite(code: Code, node: Node) -> Value:
    try:
        return code()
    except Diverges as error:
        if error.sign and isinstance(node, tree.Binder) and not is_estimated(node.body):
            return Infinite(error.sign, written=isinstance(node, tree.Limit))
        raise Diverges(str(error), 0 if error.sign == 0 else None) from error


def _sum(values: list[Value]) -> Value:
    infinite = [value for value in values if type(value) is Infinite]
    if len({each.sign for each in infinite}) > 1:
        raise Diverges("infinities of both signs are added", 0)
    return infinite[0] if infinite else reduce(matrices.add, values)


def _product(values: list[Value]) -> Value:
    infinite = [value for value in values if type(value) is Infinite]
    finite = matrices.product(fmpq(v.sign) if type(v) is Infinite else v for v in values)
    if not infinite:
        return finite
    if not (way := sign(matrices.scalar(finite))):
        raise Diverges("infinity is multiplied by zero", 0)
    return replace(infinite[0], sign=way)


def require_comparable(*sides: Value) -> None:
    """A divergent integral or sum may be compared with ∞ and with nothing else."""
    infinite = [side for side in sides if type(side) is Infinite]
    if infinite and not any(side.written for side in infinite):
        raise Diverges("an integral or a sum diverges", infinite[0].sign)


def comparison(node: Node) -> Callable[[Value, Value, Meter], bool]:
    if isinstance(node, tree.Rounded):
        return partial(_rounds_to, node.digits)
    assert isinstance(node, tree.Relation)
    return lambda left, right, meter: relates(left, right, node.sign, meter)


def _rounds_to(digits: int, exact: Value, shown: Value, meter: Meter) -> bool:
    if Infinite in (type(exact), type(shown)):
        return False
    if matrices.shape(exact) != matrices.shape(shown):
        raise matrices.misfit("compare", exact, shown)
    for value, rounded in zip(matrices.entries(exact), matrices.entries(shown), strict=True):
        place = int(log_size(rounded) // 2.302585092994046) + 2 if sign(rounded) else 0
        while sign(rounded) and abs(rounded) < fmpq(10) ** place:
            place -= 1
        if order(abs(value - rounded), HALF * fmpq(10) ** (place + 1 - digits), meter) > 0:
            return False
    return True


def _link(node: tree.Relation | tree.Rounded, scope: Scope) -> Code:
    left, right = side_code(node.left, scope), side_code(node.right, scope)
    compare = comparison(node)

    if not is_estimated(node):
        return lambda: compare(left(), right(), scope.meter)

    def run() -> bool:
        sides = left(), right()
        require_comparable(*sides)
        return compare(sides[0], sides[1], scope.meter)

    return run


def any_of(codes: Iterable[Code], wanted: bool = True) -> bool:
    """One part that gives `wanted` decides, even where another has no value."""
    failure = None
    for code in codes:
        try:
            if code() == wanted:
                return True
        except NoValue as error:
            failure = error if failure is None or isinstance(error, Unknown) else failure
    if failure:
        raise failure
    return False


def _junction(node: tree.And | tree.Or, scope: Scope) -> Code:
    codes = [scope.compile(part) for part in node.parts]
    return partial(any_of, codes) if isinstance(node, tree.Or) else lambda: not any_of(codes, False)


def _not(node: tree.Not, scope: Scope) -> Code:
    code = scope.compile(node.operand)
    return lambda: not code()


def _implies(node: tree.Implies, scope: Scope) -> Code:
    return scope.compile(tree.Or((tree.Not(node.left), node.right)))


def _equivalent(node: tree.Equivalent, scope: Scope) -> Code:
    left, right = scope.compile(node.left), scope.compile(node.right)
    return lambda: left() == right()


def instances(node: tree.ForAll, scope: Scope) -> Callable[[], Iterable[fmpq]]:
    """The whole range; failing that, the indices in use so far; or else a spread of values."""
    if node.lower and node.upper and not infinity_sign(node.upper):
        return index_range(node, scope)
    places = [
        (scope.cell(part.base.symbol), position)
        for part in descendants(node.body)
        if isinstance(part, tree.Indexed) and isinstance(part.base, Variable)
        for position, index in enumerate(part.indices)
        if node.variable in free_variables(index)
    ]
    lower = scope.compile(node.lower) if node.lower else None

    def in_use() -> list[fmpq]:
        used: set[int] = set()
        for cell, position in places:
            if isinstance(cell.value, dict):
                used.update(index[position] for index in cell.value if position < len(index))
            else:
                sizes = matrices.shape(cell.value)
                used.update(range(1, 1 + (max(sizes) if 1 in sizes else sizes[position])))
        return [fmpq(k) for k in sorted(used or {1}) if lower is None or k >= lower()]

    integral = node.variable.symbol.is_integer
    probes = [probe for probe in _PROBES if probe.q == 1 or not integral]
    return in_use if places else lambda: [p for p in probes if lower is None or p >= lower()]


def _for_all(node: tree.ForAll, scope: Scope) -> Code:
    values = instances(node, scope)
    inner, cell = scope.inner(node.variable)
    holds = inner.function(inner.compile(node.body), cell)

    def run() -> bool:
        each = values()
        inner.enter()
        return all(map(holds, each))

    return run


def _property(node: tree.Property, scope: Scope) -> Code:
    code, meter = scope.compile(node.matrix), scope.meter

    def run() -> bool:
        height, width = matrices.shape(value := code())
        if node.name != "full_rank" and height != width:
            return False
        if node.name in ("full_rank", "invertible"):
            return matrices.rank(value) == min(height, width)
        if not relates(value, matrices.transpose(value), "=", meter):
            return False
        return node.name == "symmetric" or matrices.has_positive_corners(value)

    scope.weight += 200
    return run


def _convergence(node: tree.Convergence, scope: Scope) -> Code:
    code = scope.compile(node.operand)

    def run() -> bool:
        try:
            code()
        except Diverges:
            return not node.finite
        except Unsettled:
            if not isinstance(node.operand, tree.Binder) or is_estimated(node.operand.body):
                raise
        return node.finite

    return run


RULES: dict[type[Node], Rule] = {
    tree.Truth: lambda node, _: lambda: node.value,
    tree.Relation: _link,
    tree.Rounded: _link,
    tree.And: _junction,
    tree.Or: _junction,
    tree.Not: _not,
    tree.Implies: _implies,
    tree.Equivalent: _equivalent,
    tree.ForAll: _for_all,
    tree.Property: _property,
    tree.Convergence: _convergence,
}
