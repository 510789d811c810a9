"""A tree as a matrix in normal form. Reading it shows that it is defined."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof import signs
from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    calculus,
    definiteness,
    determinants,
    entries,
    inverses,
    letters,
    traces,
)
from proofnotes.checker.proof.values import HALF, NONNEGATIVE, ONE, Unproved, Value, product
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node, Variable

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly

HIGHEST_POWER = 12


def matrix(node: Node, ctx: Context) -> Poly:
    return algebra.constant(ctx.scalar(node)) if shape_of(node) == SCALAR else opened(node, ctx)


def opened(node: Node, ctx: Context) -> Poly:
    """The node's own operation is on matrices, even if its value is a scalar."""
    ctx.spend()
    shape = shape_of(node)
    match node:
        case Variable(sympy.MatrixSymbol()):
            if node in ctx.bindings:
                return ctx.bindings[node]
            for size in shape:
                algebra.size_value(size, ctx)  # which refuses a bound variable
            return letters.named(ctx.symbol(node), shape, ctx)
        case tree.Add(terms):
            return algebra.total((matrix(term, ctx) for term in terms), shape)
        case tree.Neg(operand):
            return matrix(operand, ctx) * -1
        case tree.Mul(factors):
            groups, chain = split_product(factors)
            scale = product(_trace_of_product(group, ctx) for group in groups)
            polys = [matrix(each, ctx) for each in chain]
            whole = algebra.times(ctx, algebra.identity(shape[0]), *polys)
            definiteness.note_product(polys, whole, ctx)
            return whole * scale
        case tree.Div(numerator, denominator):
            return matrix(numerator, ctx) * ctx.scalar(tree.Div(tree.number(1), denominator))
        case tree.Pow(base, exponent):
            return _power(matrix(base, ctx), ctx.scalar(exponent).whole, ctx)
        case tree.Call(name, (operand,)):
            return _function(name, operand, ctx)
        case tree.Indexed(base):
            row, column = place(node, ctx)
            return algebra.constant(entries.entry(matrix(base, ctx), row, column, ctx))
        case tree.Matrix(rows):
            return blocks.assembled([[matrix(each, ctx) for each in row] for row in rows], ctx)
        case tree.Identity():
            return algebra.identity(shape[0])
        case tree.Zeros():
            return algebra.Poly({}, shape)
        case tree.Sum() | tree.Integral() | tree.Limit() | tree.At() | tree.Derivative():
            return calculus.read(node, ctx)
    raise Unproved(f"no rule for a matrix {type(node).__name__}")


def place(node: tree.Indexed, ctx: Context) -> list[Value]:
    """The row and the column of an entry. A vector needs only one index."""
    indices, shape = [ctx.scalar(each) for each in node.indices], shape_of(node.base)
    if len(indices) == 1 and 1 in shape:
        indices.insert(0 if shape[0] == 1 else 1, ONE)
    if len(indices) != 2:
        raise Unproved("an entry needs a row and a column")
    return indices


def _power(base: Poly, count: int | None, ctx: Context) -> Poly:
    if count is None or abs(count) > HIGHEST_POWER:
        raise Unproved("a matrix to a power that cannot be multiplied out")
    factor = inverses.inverse(base, ctx) if count < 0 else base
    return algebra.times(ctx, algebra.identity(base.shape[0]), *[factor] * abs(count))


def _function(name: str, operand: Node, ctx: Context) -> Poly:
    if name == "trace":
        factors = operand.factors if isinstance(operand, tree.Mul) else (operand,)
        groups, chain = split_product(factors)
        return algebra.constant(
            product(_trace_of_product(each, ctx) for each in [*groups, chain] if each)
        )
    if name in ("det", "inverse") and (squares := _square_factors(operand)):
        ctx.use("the determinant or the inverse of a product")
        ordered = squares if name == "det" else reversed(squares)
        return matrix(tree.Mul(tuple(tree.Call(name, (each,)) for each in ordered)), ctx)
    poly = matrix(operand, ctx)
    match name:
        case "transpose":
            return algebra.transposed(poly, ctx)
        case "inverse":
            return inverses.inverse(poly, ctx)
        case "diag":
            return entries.diagonal(poly, ctx)
        case "det":
            return algebra.constant(determinants.determinant(poly, ctx))
        case "norm":
            square = _trace_noting_squares([algebra.transposed(poly, ctx), poly], ctx)
            return algebra.constant(ctx.power(square, Value.of(HALF)))
    raise Unproved(f"no rule for {name} of a matrix")


def _square_factors(node: Node) -> list[Node]:
    """The factors of a product of square matrices, with its scalars joined to the first."""
    groups, chain = split_product(node.factors) if isinstance(node, tree.Mul) else ([], [])
    if len(chain) < 2 or any(shape_of(each) != shape_of(node) for each in chain):
        return []
    scalars = (tree.Mul(tuple(group)) for group in groups)
    first = tree.Mul((*scalars, chain[0])) if groups else chain[0]
    return [first, *chain[1:]]


def _trace_of_product(factors: list[Node], ctx: Context) -> Value:
    return _trace_noting_squares([matrix(each, ctx) for each in factors], ctx)


def _trace_noting_squares(factors: list[Poly], ctx: Context) -> Value:
    """Multiplying out hides that tr(L'CL) is not negative, so note it now."""
    value = traces.trace(algebra.times(ctx, *factors), ctx)
    if len(value.terms) > 1 and definiteness.sandwich(factors, ctx):
        signs.learn(value, NONNEGATIVE, ctx)
        for atom in value.atoms_of(traces.Trace):
            if factors not in atom.squares:
                atom.squares.append(factors)
    return value
