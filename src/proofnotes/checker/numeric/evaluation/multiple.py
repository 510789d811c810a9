"""Compiles integrals over a vector or a simplex, of whatever small size the point gives."""

from functools import cache

import sympy

from proofnotes.checker.numeric.arithmetic.failures import Unknown
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.evaluation.algebra import whole_code
from proofnotes.checker.numeric.evaluation.exact_integrals import bell_integral, is_bell
from proofnotes.checker.numeric.evaluation.scope import Code, Scope
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.tree import Node, Variable

MOST_DIMENSIONS = 2


def _coordinates(count: int, scope: Scope) -> list[Variable]:
    if count > MOST_DIMENSIONS:
        raise Unknown(f"integrals in more than {MOST_DIMENSIONS} dimensions are not tried")
    # No author's symbol has a space in its name.
    return [Variable(sympy.Symbol(f"coordinate {scope.depth} {k}")) for k in range(count)]


def _nested(body: Node, variables: list[Variable], lower: Node, upper: Node) -> Node:
    for variable in reversed(variables):
        body = tree.Integral(body, variable, lower, upper)
    return body


def vector_integral(node: tree.Integral, scope: Scope) -> Code:
    sizes = [whole_code(from_sympy(size), scope, "a size") for size in node.variable.symbol.shape]

    @cache
    def of_shape(height: int, width: int) -> Code:
        variables = _coordinates(height * width, scope)
        rows = tuple(tuple(variables[i * width : (i + 1) * width]) for i in range(height))
        body = tree.At(node.body, node.variable, tree.Matrix(rows))
        return scope.compile(_nested(body, variables, tree.Neg(tree.INFINITY), tree.INFINITY))

    def shape() -> tuple[int, int]:
        return sizes[0](), sizes[1]()

    def by_quadrature() -> Value:
        return of_shape(*shape())()

    return bell_integral(node, scope, shape, by_quadrature) if is_bell(node) else by_quadrature


def simplex_integral(node: tree.SimplexIntegral, scope: Scope) -> Code:
    size = whole_code(node.size, scope, "the size of a simplex")

    @cache
    def of_size(count: int) -> Code:
        """By breaking a stick, which takes no differences of nearly equal numbers."""
        if count < 1:
            raise Unknown("a simplex with no members")
        shares, one = _coordinates(count - 1, scope), tree.number(1)
        left: Node = one
        members: list[Node] = []
        jacobian: list[Node] = []
        for share in shares:
            members.append(tree.Mul((left, share)))
            jacobian.append(left)
            left = tree.Mul((left, tree.Add((one, tree.Neg(share)))))
        vector = tree.Matrix(tuple((each,) for each in (*members, left)))
        body = tree.Mul((*jacobian, tree.At(node.body, node.variable, vector)))
        return scope.compile(_nested(body, shares, tree.number(0), one))

    return lambda: of_size(size())()
