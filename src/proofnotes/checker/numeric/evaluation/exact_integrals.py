"""Recognises the integrals that need no estimate: of a polynomial, alone or times a Gaussian."""

from collections.abc import Callable, Sequence

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import Diverges
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ZERO, Formal, Scalar, sign
from proofnotes.checker.numeric.calculus.exact_rules import gaussian_integral, polynomial_integral
from proofnotes.checker.numeric.evaluation.algebra import scalar_code
from proofnotes.checker.numeric.evaluation.scope import Code, Scope
from proofnotes.checker.numeric.evaluation.structure import degree, infinity_sign, low_degree
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable

_MOST_DEGREE = 12
_MOST_PLAIN_DEGREE = 30


def exact_polynomial(node: tree.Integral, lower: Node, upper: Node, scope: Scope) -> Code | None:
    order = degree(node.body, node.variable)
    if order is None or not is_exact(node):
        return None
    start, stop = scalar_code(lower, scope), scalar_code(upper, scope)
    inner, cell = scope.inner(node.variable)
    body = inner.function(inner.compile(node.body), cell)

    def run() -> Value:
        ends = start(), stop()
        inner.enter()
        return polynomial_integral(body, *ends, order)

    return run


def bell_form(node: Node, variable: Variable) -> tuple[int, list[Node]] | None:
    """The polynomial's degree, and the terms of the exponent."""
    if (order := degree(node, variable)) is not None:
        return order, []
    match node:
        case tree.Call("exp", (exponent,)) | tree.Pow(tree.Constant("e"), exponent):
            return (0, [exponent]) if low_degree(exponent, variable) else None
        case tree.Neg(operand):
            return bell_form(operand, variable)
        case tree.Div(top, bottom):
            return bell_form(tree.Mul((top, tree.Pow(bottom, tree.number(-1)))), variable)
        case tree.Mul(factors):
            forms = [form for factor in factors if (form := bell_form(factor, variable))]
            if len(forms) == len(factors):
                return sum(form[0] for form in forms), [term for form in forms for term in form[1]]
        case tree.Pow(base, power) if degree(power, variable) == 0:
            if (form := bell_form(base, variable)) and form[0] == 0:
                return 0, [tree.Mul((power, term)) for term in form[1]]
        case tree.Product(body, index, Node() as lower, Node() as upper):
            fixed = degree(lower, variable) == degree(upper, variable) == 0
            if fixed and not infinity_sign(upper) and (form := bell_form(body, variable)):
                return None if form[0] else (0, [tree.Sum(t, index, lower, upper) for t in form[1]])
    return None


def is_bell(node: tree.Integral) -> bool:
    form = bell_form(node.body, node.variable)
    return form is not None and bool(form[1]) and form[0] <= _MOST_DEGREE


def is_exact(node: tree.Integral) -> bool:
    infinite = [end is None or bool(infinity_sign(end)) for end in (node.lower, node.upper)]
    if any(infinite):
        return all(infinite) and is_bell(node)
    order = degree(node.body, node.variable)
    return order is not None and order <= _MOST_PLAIN_DEGREE


def bell_integral(
    node: tree.Integral, scope: Scope, shape: Callable[[], tuple[int, int]], otherwise: Code
) -> Code:
    """Over the whole line or space."""
    form = bell_form(node.body, node.variable)
    assert form
    inner, cell = scope.inner(node.variable)
    body = inner.function(inner.compile(node.body), cell)
    exponent = inner.function(scalar_code(tree.Add(tuple(form[1])), inner), cell)

    def run() -> Value:
        height, width = shape()

        def arranged(x: Sequence[Scalar]) -> Value:
            return matrices.filled(height, width, lambda i, j: x[(i - 1) * width + j - 1])

        inner.enter()
        size = height * width
        value = gaussian_integral(
            lambda x: body(arranged(x)), lambda x: exponent(arranged(x)), size, form[0]
        )
        if value is not None:
            return value
        example = body(arranged([ZERO] * size))
        if form[0] == 0 and not isinstance(example, Formal | matrices.Matrix) and sign(example):
            raise Diverges("an integral diverges: its exponent does not fall", sign(example))
        return otherwise()

    return run
