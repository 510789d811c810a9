"""Compiles derivatives, by carrying jets through the body, and substitutions."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.jets import nudged, term_of
from proofnotes.checker.numeric.arithmetic.matrices import Matrix, Value
from proofnotes.checker.numeric.arithmetic.scalars import HALF, ONE, Scalar, sign
from proofnotes.checker.numeric.evaluation.algebra import index_code
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope, refusing
from proofnotes.checker.numeric.evaluation.structure import has_kinks
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import is_family, member

Index = tuple[int, ...]
MOST_ORDER = 30


class Members(dict[Index, Scalar]):
    """A family whose members are worked out when first asked for."""

    def __init__(self, source: Callable[[Index], Scalar]) -> None:
        super().__init__()
        self.source = source

    def __missing__(self, index: Index) -> Scalar:
        self[index] = value = self.source(index)
        return value


def changed_at(whole: Value, index: Index, change: Callable[[Scalar], Scalar]) -> Value:
    """A family or a matrix, with one member changed."""
    if isinstance(whole, dict):
        return Members(lambda at: change(whole[at]) if at == index else whole[at])
    rows, place = matrices.rows_of(whole), matrices.position(whole, index)

    def entry(i: int, j: int) -> Scalar:
        return change(rows[i - 1][j - 1]) if (i, j) == place else rows[i - 1][j - 1]

    return matrices.filled(*matrices.shape(whole), entry)


def _derivative(node: tree.Derivative, scope: Scope) -> Code:
    variable = node.by.base if isinstance(node.by, tree.Indexed) else node.by
    if not isinstance(variable, Variable) or is_family(node.by) or node.order > MOST_ORDER:
        return refusing(
            "this derivative is not supported: differentiate by one member, or a matrix"
        )
    outer, order = scope.cell(variable.symbol), node.order
    inner, cell = scope.inner(variable)
    body = inner.function(inner.compile(node.body), cell)
    level, kinked = inner.depth, has_kinks(node.body)
    chosen = index_code(node.by, scope) if isinstance(node.by, tree.Indexed) else None

    def toward(indices: Sequence[Index], direction: Scalar) -> Value:
        value = outer.value
        for index in indices:
            value = changed_at(value, index, lambda x: nudged(x, level, order, direction))
        with scope.meter.slowed((order + 1) ** 2):
            return body(value)

    def along(*indices: Index) -> Value:
        """The derivative as these entries all move together."""
        if kinked:
            _require_smooth(body(outer.value), partial(toward, indices), level, order)
        factor = math.factorial(order)
        return matrices.mapped(
            lambda jet: term_of(jet, level, order) * factor, toward(indices, ONE)
        )

    def run() -> Value:
        inner.enter()
        if chosen or type(outer.value) is not Matrix:
            return along(chosen() if chosen else (1, 1))
        slopes = matrices.filled(*matrices.shape(outer.value), lambda *index: along(index))
        if Matrix not in map(type, matrices.entries(slopes)):
            if order == 1:
                return slopes
            if order == 2 and matrices.shape(slopes)[1] == 1:
                return _hessian(matrices.entries(slopes), lambda i, j: along((i, 1), (j, 1)))
        raise Unknown(
            "a derivative by a matrix must be the gradient of a scalar, or its Hessian by a column"
        )

    return run if order else scope.compile(node.body)


def _hessian(diagonal: list[Scalar], along_both: Callable[[int, int], Scalar]) -> Value:
    @cache
    def entry(i: int, j: int) -> Scalar:
        if i >= j:
            return diagonal[i - 1] if i == j else entry(j, i)
        return (along_both(i, j) - diagonal[i - 1] - diagonal[j - 1]) * HALF

    return matrices.filled(len(diagonal), len(diagonal), entry)


def _require_smooth(
    value: Value, toward: Callable[[Scalar], Value], level: int, order: int
) -> None:
    """The jets from the left and from the right must fit the value, and each other."""
    try:
        sides = [matrices.entries(toward(direction)) for direction in (ONE, -ONE)]
    except Undefined as error:
        raise Unknown("a derivative where two cases meet") from error
    for here, right, left in zip(matrices.entries(value), *sides, strict=True):
        gaps = [
            term_of(right, level, k) - term_of(left, level, k) * (-1) ** k for k in range(order + 1)
        ]
        for gap in (here - term_of(right, level, 0), *gaps):
            try:
                if sign(gap):
                    raise Undefined("a derivative at a kink or a jump")
            except Imprecise:
                continue


def _family(node: Node, scope: Scope) -> Code:
    """A family given as a column of members, or by arithmetic on other families."""

    @cache
    def member_code(index: Index) -> Code:
        if not isinstance(node, tree.Matrix):
            return scope.compile(member(node, tuple(map(tree.number, index))))
        if len(index) > 1 or not 1 <= index[0] <= len(node.rows):
            return refusing("a member outside the simplex")
        return scope.compile(node.rows[index[0] - 1][0])

    return lambda: Members(lambda index: member_code(index)())


def _at(node: tree.At, scope: Scope) -> Code:
    inner, cell = scope.inner(node.variable)
    body = inner.function(inner.compile(node.body), cell)

    value = _family(node.value, scope) if is_family(node.variable) else scope.compile(node.value)

    def run() -> Value:
        given = value()
        inner.enter()
        return body(given)

    return run


RULES: dict[type[Node], Rule] = {tree.Derivative: _derivative, tree.At: _at}
