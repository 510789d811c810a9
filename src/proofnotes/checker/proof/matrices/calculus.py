"""Sums, integrals, limits and derivatives in which the value or the variable is a matrix."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof.matrices import (
    algebra,
    determinants,
    entries,
    gradients,
    quadratics,
    reading,
    substitution,
)
from proofnotes.checker.proof.rational import base_of
from proofnotes.checker.proof.values import Unproved, Value
from proofnotes.formulas import tree
from proofnotes.formulas.functions import MATRIX_FUNCTIONS
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol


def read(node: tree.Binder | tree.Derivative, ctx: Context) -> Poly:
    if shape_of(node.body) != SCALAR:
        return _through_pairing(node, ctx)
    match node:
        case tree.At(body, Variable(sympy.MatrixSymbol()) as variable, value):
            point = reading.matrix(value, ctx)
            if point.shape == shape_of(variable):
                with substitution.bound(variable, point, ctx, ctx.lenient):
                    return algebra.constant(ctx.scalar(body))
        case tree.Integral(
            body, Variable(sympy.MatrixSymbol(shape=(_, 1))) as variable, None, None
        ):
            symbol, value_there = everywhere(body, variable, ctx)
            return algebra.constant(
                quadratics.integral(value_there, symbol, shape_of(variable), ctx)
            )
        case tree.Derivative(by=Variable(sympy.MatrixSymbol()) as variable):
            return _derivative(node, variable, ctx)
        case tree.Derivative(by=tree.Indexed(Variable(sympy.MatrixSymbol()) as variable)):
            return _derivative(node, variable, ctx)
    raise Unproved(f"no rule for this {type(node).__name__}")


def _through_pairing(node: tree.Binder | tree.Derivative, ctx: Context) -> Poly:
    """These operations are linear, so they commute with taking tr(H' ...) for a fixed H."""
    shape = shape_of(node.body)
    name, other = substitution.unknown(shape, ctx)
    variable = Variable(sympy.MatrixSymbol(f"test matrix {name.name}", *shape))
    body = tree.Call("trace", (tree.Mul((tree.Call("transpose", (variable,)), node.body)),))
    with substitution.bound(variable, other, ctx, ctx.lenient):
        return gradients.from_pairing(ctx.scalar(replace(node, body=body)), name, shape, ctx)


def everywhere(body: Node, variable: Variable, ctx: Context) -> tuple[Symbol, Value]:
    """The body at an arbitrary matrix, for all of which it must be defined."""
    symbol, anything = substitution.unknown(shape_of(variable), ctx)
    ctx.roaming |= {symbol}
    with substitution.bound(variable, anything, ctx, lenient=False):
        return symbol, ctx.scalar(body)


def _has_open_domain(node: Node) -> bool:
    """Logs, quotients and inverses are defined on open sets. A root is not.

    Outside a sum, the facts that reading the body assumes are examined one by one instead.
    """
    inside = (
        x for each in descendants(node) if isinstance(each, tree.Binder) for x in descendants(each)
    )
    return not any(
        (isinstance(each, tree.Call) and each.name not in {"log", "exp", *MATRIX_FUNCTIONS})
        or (isinstance(each, tree.Pow) and not isinstance(each.exponent, tree.Number))
        or (isinstance(each, tree.Number) and each.value.denominator != 1)
        or each == tree.INFINITY
        for each in inside
    )


def _derivative(node: tree.Derivative, variable: Variable, ctx: Context) -> Poly:
    """Differentiate at an arbitrary matrix nearby, and only then put in the actual one.

    Conditions such as symmetry or w'w = 1 hold at the point, not around it.
    """
    point = reading.matrix(variable, ctx)
    nearby = ctx.child()
    symbol, value = _near(node.body, variable, point, ctx, nearby)
    if isinstance(node.by, tree.Indexed):
        row, column = (
            entries.unit(*pair, ctx)
            for pair in zip(reading.place(node.by, ctx), point.shape, strict=True)
        )
        direction = algebra.times(ctx, row, algebra.transposed(column, ctx))
        for _ in range(node.order):
            value = gradients.along(value, symbol, direction, nearby)
        result = algebra.constant(value)
    elif node.order == 1:
        result = gradients.gradient(value, symbol, point.shape, nearby)
    else:
        raise Unproved("a higher derivative by a matrix")
    return substitution.image(result, substitution.carrying(symbol, point, ctx), ctx)


def _near(
    body: Node, variable: Variable, point: Poly, ctx: Context, nearby: Context
) -> tuple[Symbol, Value]:
    """The body at a matrix close to the point. What is strict and continuous there stays true."""
    ctx.scalar(body)  # it is defined at the point
    symbol, moving = substitution.unknown(point.shape, nearby)

    def keep_sign(value: Value) -> None:
        sign = ctx.signs(substitution.put(value, symbol, point, ctx))
        if 0 not in sign and value.is_continuous(symbol):
            nearby.assume(value, sign)

    if point.is_square:
        keep_sign(determinants.determinant(moving, nearby))
    before = nearby.child()
    with substitution.bound(variable, moving, nearby, _has_open_domain(body)):
        value = nearby.scalar(body)
    for fact, allowed in nearby.facts[len(before.facts) :]:
        is_open = 0 not in allowed and fact.is_continuous(symbol)
        if symbol in fact.symbols and not is_open and not before.has_sign(fact, allowed):
            raise Unproved("the body may be undefined near the point")
    roots = (atom for monomial in value.terms for atom, power in monomial if power.denominator != 1)
    for atom in dict.fromkeys(roots):
        keep_sign(base_of(atom))
    return symbol, value
