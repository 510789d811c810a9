"""What the scalar rules ask of the matrix rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof.matrices import (
    algebra,
    calculus,
    conditions,
    definiteness,
    entries,
    equality,
    inequalities,
    inverses,
    quadratics,
    reading,
    traces,
)
from proofnotes.checker.proof.matrices.knowledge import known
from proofnotes.checker.proof.values import POSITIVE, Monomial, Value
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol


def scalar(node: Node, ctx: Context) -> Value:
    """The value of a scalar that is made from matrices."""
    ctx.use("matrix algebra")
    return algebra.number(reading.opened(node, ctx))


def suppose(condition: Node, ctx: Context) -> None:
    conditions.suppose(condition, ctx)


def summed(
    monomial: Monomial, index: Symbol, lower: Value, upper: Value, ctx: Context
) -> Value | None:
    return entries.summed(monomial, index, lower, upper, ctx)


def exceeds(value: Value, strict: bool, ctx: Context) -> bool:
    """Is a value with matrices in it above zero, or at least zero?"""
    return bool(value.atoms_of(traces.Trace)) and inequalities.exceeds(value, strict, ctx)


def holds(claim: Node, ctx: Context) -> bool:
    match claim:
        case tree.Relation(left, right, "="):
            return equality.is_zero(reading.matrix(left, ctx) - reading.matrix(right, ctx), ctx)
        case tree.Property(name, operand):
            return _has_property(name, reading.matrix(operand, ctx), ctx)
        case tree.Optimiser(left, right, Variable(sympy.MatrixSymbol()) as variable, sense, None):
            # A condition on the variable could rule the bottom of the bowl out.
            if any(variable in free_variables(each) for each in (right, *ctx.given)):
                return False
            if any(ctx.symbol(variable) in fact.symbols for fact, _ in ctx.facts):
                return False
            point = reading.matrix(right, ctx)
            symbol, value = calculus.everywhere(left, variable, ctx)
            return point.shape == shape_of(variable) and quadratics.is_optimal(
                value, symbol, point, sense, ctx
            )
    return False


def _has_property(name: str, poly: Poly, ctx: Context) -> bool:
    flipped = algebra.transposed(poly, ctx)
    match name:
        case "symmetric":
            return poly.is_square and equality.is_zero(poly - flipped, ctx)
        case "positive_definite":
            ctx.use("a sum of definite matrices")
            return definiteness.definiteness(poly, ctx) == POSITIVE
        case "full_rank" if not poly.is_square:
            grams = (algebra.times(ctx, *pair) for pair in ((flipped, poly), (poly, flipped)))
            return inverses.is_declared(poly, known(ctx).full_rank, ctx) or any(
                inverses.is_invertible(gram, ctx) for gram in grams
            )
    return inverses.is_invertible(poly, ctx)
