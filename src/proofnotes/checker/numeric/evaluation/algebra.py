"""Compiles numbers, variables, arithmetic, functions, matrices and finite sums."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import permutations

from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic import functions, matrices
from proofnotes.checker.numeric.arithmetic.failures import Undefined
from proofnotes.checker.numeric.arithmetic.matrices import MATRIX_FUNCTIONS, Value
from proofnotes.checker.numeric.arithmetic.scalars import (
    MOST_EXACT_BITS,
    ONE,
    ZERO,
    divide,
    rational,
    whole,
    whole_power,
)
from proofnotes.checker.numeric.evaluation.scope import Code, Rule, Scope, refusing
from proofnotes.checker.numeric.evaluation.structure import has_matrices, literal
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import is_family

_CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "euler_gamma": arb.const_euler}
_ELEMENTARY = {"exp": functions.exp, "log": functions.log}
_DEAR = {"betainc", "betainc_regularized", "besselk", "polylog", "expint", "zeta"}
_MATRIX_WEIGHT = 30
_FUNCTION_WEIGHT = 8
_LEAST_WORK_PER_TERM = 20


def scalar_code(node: Node, scope: Scope) -> Code:
    code = scope.compile(node)
    return (lambda: matrices.scalar(code())) if has_matrices(node) else code


def whole_code(node: Node, scope: Scope, use: str) -> Callable[[], int]:
    code = scope.compile(node)
    return lambda: whole(code(), use)


def _number(node: Node, _scope: Scope) -> Code:
    value = rational(literal(node) or 0)
    return lambda: value


def _constant(node: tree.Constant, _scope: Scope) -> Code:
    return _CONSTANTS.get(node.name) or refusing("arithmetic with infinity is not supported")


def _variable(node: Variable, scope: Scope) -> Code:
    if is_family(node):
        return refusing(f"the family {node.symbol} needs an index here")
    cell = scope.cell(node.symbol)
    return lambda: cell.value


def index_code(node: tree.Indexed, scope: Scope) -> Callable[[], tuple[int, ...]]:
    codes = [scope.compile(index) for index in node.indices]
    if len(codes) == 1:
        only = codes[0]
        return lambda: (whole(only(), "an index"),)
    return lambda: tuple([whole(code(), "an index") for code in codes])


def _indexed(node: tree.Indexed, scope: Scope) -> Code:
    indices = index_code(node, scope)
    if isinstance(node.base, Variable) and is_family(node.base):
        cell = scope.cell(node.base.symbol)
        return lambda: cell.value[indices()]
    base = scope.compile(node.base)

    def entry() -> Value:
        row, column = matrices.position(value := base(), indices())
        return matrices.rows_of(value)[row - 1][column - 1]

    return entry


def _negated(term: Node) -> Node | None:
    match term:
        case tree.Neg(operand):
            return operand
        case tree.Mul((first, operand)) if literal(first) == -1:
            return operand
    return None


def _add(node: tree.Add, scope: Scope) -> Code:
    if has_matrices(node):
        scope.weight += _MATRIX_WEIGHT
        codes = [scope.compile(term) for term in node.terms]
        return lambda: reduce(matrices.add, [code() for code in codes])
    # Subtracting, rather than adding a rounded negative, keeps 1 - x accurate when x is near 1.
    added = [scope.compile(term) for term in node.terms if not _negated(term)] or [lambda: ZERO]
    taken = [scope.compile(operand) for operand in map(_negated, node.terms) if operand]
    first, rest = added[0], added[1:]
    if len(added) + len(taken) == 2:
        (second,) = rest or taken
        return (lambda: first() + second()) if rest else lambda: first() - second()

    def run() -> Value:
        total = first()
        for code in rest:
            total = total + code()
        for code in taken:
            total = total - code()
        return total

    return run


def _neg(node: tree.Neg, scope: Scope) -> Code:
    code = scope.compile(node.operand)
    return (lambda: matrices.scaled(-ONE, code())) if has_matrices(node) else lambda: -code()


def _as_log_to_base(node: tree.Mul) -> Node | None:
    """SymPy keeps log(x, 2) as two factors, log(x) and 1/log(2)."""
    for first, second in permutations(node.factors[:4], 2):
        match first, second:
            case tree.Call("log"), tree.Pow(tree.Call("log", (tree.Number(),)) as bottom, power):
                if literal(power) == -1:
                    others = list(node.factors)
                    others.remove(first)
                    others.remove(second)
                    return tree.Mul((*others, tree.Div(first, bottom)))
    return None


def _mul(node: tree.Mul, scope: Scope) -> Code:
    if regrouped := _as_log_to_base(node):
        return scope.compile(regrouped)
    first, *rest = codes = [scope.compile(factor) for factor in node.factors]
    if has_matrices(node):
        scope.weight += _MATRIX_WEIGHT * len(rest)
        return lambda: matrices.product([code() for code in codes])
    if len(rest) == 1:
        (second,) = rest
        return lambda: first() * second()

    def run() -> Value:
        total = first()
        for code in rest:
            total = total * code()
        return total

    return run


def _div(node: tree.Div, scope: Scope) -> Code:
    if literal(node) is not None:
        return _number(node, scope)
    match node:
        case tree.Div(tree.Call("log", (x,)), tree.Call("log", (tree.Number(base),))):
            scope.weight += _FUNCTION_WEIGHT
            argument, exact_base = scalar_code(x, scope), rational(base)
            return lambda: functions.log_to_base(argument(), exact_base)
    top, bottom = scope.compile(node.numerator), scalar_code(node.denominator, scope)
    if has_matrices(node.numerator):
        return lambda: matrices.scaled(divide(ONE, bottom()), top())
    return lambda: divide(top(), bottom())


def _pow(node: tree.Pow, scope: Scope) -> Code:
    if node.base == tree.Constant("e"):
        return _call(tree.Call("exp", (node.exponent,)), scope)
    base, exponent = scope.compile(node.base), scope.compile(node.exponent)
    if has_matrices(node):
        is_plain = literal(node.exponent) in range(-4, 5)
        scope.weight += (4 if is_plain else 40) * _MATRIX_WEIGHT
        return lambda: matrices.raised(base(), exponent())
    fixed = literal(node.exponent)
    if fixed is not None and fixed.denominator == 1:
        count = fixed.numerator
        return lambda: whole_power(base(), count)
    scope.weight += 3
    return lambda: functions.power(base(), exponent())


def _call(node: tree.Call, scope: Scope) -> Code:
    if node.name in MATRIX_FUNCTIONS:
        scope.weight += _MATRIX_WEIGHT * (4 if node.name in ("inverse", "det") else 1)
        operation, operand = MATRIX_FUNCTIONS[node.name], scope.compile(node.args[0])
        return lambda: operation(operand())
    if node.name not in SCALAR_FUNCTIONS:
        return refusing(f"the function {node.name} is not supported")
    codes = [scalar_code(argument, scope) for argument in node.args]
    if node.name in _ELEMENTARY:
        scope.weight += 1
        elementary, only = _ELEMENTARY[node.name], codes[0]
        return lambda: elementary(only())
    scope.weight += _FUNCTION_WEIGHT * (20 if node.name in _DEAR else 1)
    function = partial(functions.call, node.name)
    return lambda: function(*[code() for code in codes])


def _apply(node: tree.Apply, scope: Scope) -> Code:
    scope.weight += 3 * _FUNCTION_WEIGHT
    cell, codes = scope.cell(node.function), [scope.compile(argument) for argument in node.args]
    return lambda: cell.value.at([entry for code in codes for entry in matrices.entries(code())])


def first_that_holds(conditions: list[Code], values: list[Code]) -> Code:
    def run() -> Value:
        for holds, value in zip(conditions, values, strict=True):
            if holds():
                return value()
        raise Undefined("none of the cases applies")

    return run


def _piecewise(node: tree.Piecewise, scope: Scope) -> Code:
    return first_that_holds(
        [*map(scope.compile_case, node.conditions)], [*map(scope.compile, node.values)]
    )


def _matrix(node: tree.Matrix, scope: Scope) -> Code:
    codes = [[scope.compile(entry) for entry in row] for row in node.rows]
    return lambda: matrices.blocks([[code() for code in row] for row in codes])


def _identity(node: tree.Identity, scope: Scope) -> Code:
    size = whole_code(node.size, scope, "a size")
    return lambda: matrices.identity(size())


def _zeros(node: tree.Zeros, scope: Scope) -> Code:
    rows, columns = (whole_code(size, scope, "a size") for size in (node.rows, node.columns))
    return lambda: matrices.filled(rows(), columns(), lambda i, j: ZERO)


def index_range(node: tree.Ranged, scope: Scope) -> Callable[[], map]:
    """The values of a finite sum's index."""
    assert node.lower and node.upper
    lower, upper = (whole_code(end, scope, "a sum's limit") for end in (node.lower, node.upper))

    def run() -> map:
        first, last = lower(), upper()
        scope.meter.foresee(_LEAST_WORK_PER_TERM * (last - first))
        return map(fmpq, range(first, last + 1))

    return run


def _stack(node: tree.Stack, scope: Scope) -> Code:
    indices = index_range(node, scope)
    inner, cell = scope.inner(node.variable)
    row = inner.function(inner.compile(node.body), cell)

    def run() -> Value:
        values = list(indices())
        matrices.require_size(len(values))
        inner.enter()
        return matrices.blocks([[row(index)] for index in values])

    return run


def finite_fold(node: tree.Sum | tree.Product, scope: Scope) -> Code:
    indices = index_range(node, scope)
    inner, cell = scope.inner(node.variable)
    term = inner.function(inner.compile(node.body), cell)
    is_sum, of_matrices = isinstance(node, tree.Sum), has_matrices(node.body)

    def run() -> Value:
        values = indices()
        inner.enter()
        terms = list(map(term, values))
        if not terms:
            return _empty(term, is_sum) if of_matrices else ZERO if is_sum else ONE
        if of_matrices:
            return reduce(matrices.add, terms) if is_sum else matrices.product(terms)
        return _balanced(terms, (lambda a, b: a + b) if is_sum else lambda a, b: a * b)

    return run


def _empty(term: Callable[[Value], Value], is_sum: bool) -> Value:
    """An empty sum of matrices has the shape that its terms would have."""
    example = term(ONE)
    return matrices.scaled(ZERO, example) if is_sum else matrices.raised(example, ZERO)


def _balanced(terms: list[Value], combine: Callable[[Value, Value], Value]) -> Value:
    """In pairs, which keeps long exact sums quick."""
    while len(terms) > 1:
        terms = [*map(combine, terms[::2], terms[1::2]), *terms[len(terms) & ~1 :]]
        if type(terms[0]) is fmpq and terms[0].height_bits() > 2 * MOST_EXACT_BITS:
            terms = [arb(term) if type(term) is fmpq else term for term in terms]
    return terms[0]


RULES: dict[type[Node], Rule] = {
    tree.Number: _number,
    tree.Constant: _constant,
    Variable: _variable,
    tree.Indexed: _indexed,
    tree.Add: _add,
    tree.Neg: _neg,
    tree.Mul: _mul,
    tree.Div: _div,
    tree.Pow: _pow,
    tree.Call: _call,
    tree.Apply: _apply,
    tree.Piecewise: _piecewise,
    tree.Matrix: _matrix,
    tree.Identity: _identity,
    tree.Zeros: _zeros,
    tree.Stack: _stack,
}
