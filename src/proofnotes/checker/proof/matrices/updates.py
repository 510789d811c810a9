"""Reads a matrix as P + L N⁻¹ R, as the determinant lemma and Sherman–Morrison need it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import sympy

from proofnotes.checker.proof.matrices import algebra, inverses, letters, relations
from proofnotes.checker.proof.values import ONE

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word

Cut = Callable[["Word"], "tuple[Word, Word] | None"]


class Update(NamedTuple):
    """base + left · middle⁻¹ · right, where `base` and `middle` are invertible."""

    base: Poly
    left: Poly
    middle: Poly
    right: Poly

    def capacitance(self, ctx: Context) -> Poly:
        return self.middle + algebra.times(
            ctx, self.right, inverses.inverse(self.base, ctx), self.left
        )


def simpler(poly: Poly, ctx: Context) -> tuple[Update, Poly] | None:
    """An update whose capacitance, which comes with it, is a scalar or has fewer inverses."""
    if update := rank_one(poly, ctx):
        return update, update.capacitance(ctx)
    if (letter := _newest_inverse(poly)) and (update := _round_inverse(poly, letter, ctx)):
        inner = relations.simplified(update.capacitance(ctx), ctx)
        if (left := _newest_inverse(inner)) is None or left.serial < letter.serial:
            return update, inner
    return None


def _newest_inverse(poly: Poly) -> letters.Inverse | None:
    """Of those that stand for more than one letter. An inverse is newer than all inside it."""
    inverted = (each for each in poly.letters if isinstance(each, letters.Inverse))
    found = (each for each in inverted if sum(1 + len(word) for word in each.inner.terms) > 2)
    return max(found, key=lambda letter: letter.serial, default=None)


def rank_one(poly: Poly, ctx: Context) -> Update | None:
    def cut(word: Word) -> tuple[Word, Word] | None:
        return next(((word[:k], word[k:]) for k, each in enumerate(word) if each.is_row), None)

    return _update(poly, cut, algebra.constant(ONE), ctx)


def _round_inverse(poly: Poly, letter: letters.Inverse, ctx: Context) -> Update | None:
    def cut(word: Word) -> tuple[Word, Word] | None:
        return next(
            ((word[:k], word[k + 1 :]) for k, each in enumerate(word) if each is letter), None
        )

    return _update(poly, cut, letter.inner, ctx)


def _update(poly: Poly, cut: Cut, middle: Poly, ctx: Context) -> Update | None:
    """The terms that can be cut must be all products of one left factor and one right factor."""
    cuts = {word: found for word in poly.terms if (found := cut(word))}
    table = {ends: poly.terms[word] for word, ends in cuts.items()}
    pivot = next((ends for ends, factor in table.items() if ctx.is_nonzero(factor)), None)
    if pivot is None:
        return None
    size: sympy.Expr = poly.shape[0]
    lefts = {first: factor for (first, last), factor in table.items() if last == pivot[1]}
    rights = {
        last: ctx.divide(factor, table[pivot])
        for (first, last), factor in table.items()
        if first == pivot[0]
    }
    products = {(first, last): a * b for first, a in lefts.items() for last, b in rights.items()}
    if products.keys() != table.keys() or any(ctx.cancel(products[k] - table[k]) for k in table):
        return None
    base = algebra.Poly(
        {w: factor for w, factor in poly.terms.items() if w not in cuts}, poly.shape
    )
    if not base or not inverses.is_invertible(base, ctx):
        return None
    left, right = (
        algebra.Poly(lefts, (size, middle.shape[0])),
        algebra.Poly(rights, (middle.shape[0], size)),
    )
    return Update(base, left, middle, algebra.cancelled(right, ctx))
