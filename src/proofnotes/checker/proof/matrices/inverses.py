"""Inverses. None is formed until the matrix has been shown to be invertible."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    definiteness,
    determinants,
    letters,
    updates,
)
from proofnotes.checker.proof.matrices.knowledge import known, learn
from proofnotes.checker.proof.values import NONZERO, ONE, POSITIVE, Unproved, Value
from proofnotes.formulas.shapes import SCALAR

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly


def is_declared(poly: Poly, among: tuple[Poly, ...], ctx: Context) -> bool:
    """Whether the matrix or its transpose is a nonzero multiple of one of these."""
    if not among:
        return False
    forms = [algebra.unscaled(each, ctx)[1] for each in (poly, algebra.transposed(poly, ctx))]
    return any(form in among or form * -1 in among for form in forms)


def is_invertible(poly: Poly, ctx: Context) -> bool:
    if not poly or not poly.is_square:
        return False
    if is_declared(poly, known(ctx).invertible, ctx):
        return True
    if any(definiteness.definiteness(poly * sign, ctx) == POSITIVE for sign in (1, -1)):
        ctx.use("a definite matrix is invertible")
        return True
    return ctx.is_nonzero(determinants.determinant(poly, ctx))


def suppose_invertible(poly: Poly, ctx: Context) -> None:
    ctx.assume(determinants.determinant(poly, ctx), NONZERO)
    learn(ctx, invertible=[algebra.unscaled(poly, ctx)[1]])


def inverse(poly: Poly, ctx: Context) -> Poly:
    if not is_invertible(poly, ctx):
        if not ctx.lenient or not poly.is_square:
            raise Unproved("a matrix may not be invertible")
        suppose_invertible(poly, ctx)
    return _inverse(poly, ctx)


def reciprocal(value: Value, ctx: Context) -> Value:
    """Of a factor of an invertible matrix's determinant."""
    ctx.assume(value, NONZERO)
    return ctx.divide(ONE, value)


def _inverse(poly: Poly, ctx: Context) -> Poly:
    """The caller vouches that the matrix is invertible."""
    if not poly or any(isinstance(each.plain, letters.Implicit) for each in poly.letters):
        raise Unproved("no inverse can be formed")
    if len(poly.terms) == 1:
        ((word, factor),) = poly.terms.items()
        return _of_word(algebra.spelt(word, poly.shape[0]), ctx) * reciprocal(factor, ctx)
    if blocks.is_explicit(poly):
        return by_cofactors(poly, ctx)
    return _by_schur(poly, ctx) or _by_sherman_morrison(poly, ctx) or _letter(poly, ctx)


def _of_word(poly: Poly, ctx: Context) -> Poly:
    word = poly.leading
    if not word or poly.shape == SCALAR:
        return poly
    if len(pieces := algebra.square_pieces(word)) > 1:
        ctx.use("the inverse of a product")
        return algebra.times(ctx, *(_of_word(each, ctx) for each in reversed(pieces)))
    if len(word) == 1 and word[0].plain is not word[0]:
        return algebra.transposed(_of_word(algebra.Poly.of(word[0].plain), ctx), ctx)
    return (
        word[0].inner
        if len(word) == 1 and isinstance(word[0], letters.Inverse)
        else _letter(poly, ctx)
    )


def _letter(poly: Poly, ctx: Context) -> Poly:
    scale, core = algebra.unscaled(poly, ctx)
    flipped = algebra.transposed(core, ctx)
    if flipped.ranks < core.ranks:
        letter = algebra.transposed(_letter(flipped, ctx), ctx)
    else:
        letter = letters.Inverse.made(ctx, poly.shape, core.frozen(), flipped == core)
    return letter * ctx.divide(ONE, scale)


def by_cofactors(poly: Poly, ctx: Context) -> Poly:
    ctx.use("inverse by cofactors")
    rows = blocks.numbers(poly, ctx)
    scale = reciprocal(determinants.of_numbers(rows, ctx), ctx)
    places = range(len(rows))

    def cofactor(row: int, column: int) -> Poly:
        minor = [[rows[r][c] for c in places if c != column] for r in places if r != row]
        value = determinants.of_numbers(minor, ctx) * scale * (-1) ** (row + column)
        return algebra.constant(value)

    return blocks.assembled([[cofactor(c, r) for c in places] for r in places], ctx)


def _by_schur(poly: Poly, ctx: Context) -> Poly | None:
    quarters = blocks.quarters(poly, ctx)
    for way in (1, -1) if quarters else ():
        a, b, c, d = quarters[::way]  # type: ignore[index]
        if is_invertible(a, ctx):
            ctx.use("Schur complement")
            first = _inverse(a, ctx)
            right, below = algebra.times(ctx, first, b), algebra.times(ctx, c, first)
            last = _inverse(d - algebra.times(ctx, c, right), ctx)
            rows = [
                [
                    first + algebra.times(ctx, right, last, below),
                    algebra.times(ctx, right, last) * -1,
                ],
                [algebra.times(ctx, last, below) * -1, last],
            ]
            return blocks.assembled([row[::way] for row in rows[::way]], ctx)
    return None


def _by_sherman_morrison(poly: Poly, ctx: Context) -> Poly | None:
    if (update := updates.rank_one(poly, ctx)) is None:
        return None
    ctx.use("Sherman–Morrison formula")
    base = _inverse(update.base, ctx)
    scale = reciprocal(algebra.number(update.capacitance(ctx)), ctx)
    return base - algebra.times(ctx, base, update.left, update.right, base) * scale
