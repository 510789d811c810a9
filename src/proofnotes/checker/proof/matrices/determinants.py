"""Determinants, as products of the determinants of matrices that no rule takes apart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from proofnotes.checker.proof import products
from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    definiteness,
    entries,
    gradients,
    inverses,
    letters,
    substitution,
    traces,
    updates,
)
from proofnotes.checker.proof.matrices.knowledge import known
from proofnotes.checker.proof.values import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Fact,
    Signs,
    Substitution,
    Unproved,
    Value,
    product,
    total,
)
from proofnotes.formulas.shapes import SCALAR

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol

MOST_TURNS = 24
MOST_PIVOTS = 4


class Determinant(Atom):
    continuous = True

    @cached_property
    def matrix(self) -> Poly:
        return algebra.Poly.thawed(*self.args)

    def signs(self, ctx: Context) -> Signs:
        excess = self.matrix - algebra.identity(self.matrix.shape[0])
        if () not in excess.terms and any(_is_product_of_two(x, ctx) for x in _turns(excess, ctx)):
            return POSITIVE
        is_declared = inverses.is_declared(self.matrix, known(ctx).invertible, ctx)
        return definiteness.definiteness(self.matrix, ctx) & (NONZERO if is_declared else ANY)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        excess = self.matrix - algebra.identity(self.matrix.shape[0])
        if definiteness.definiteness(excess, ctx) != ANY:
            yield self.value - 1, NONNEGATIVE

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return determinant(substitution.image(self.matrix, values, ctx), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        ctx.use("Jacobi's formula")
        change = gradients.slope(self.matrix, symbol, ctx)
        return self.value * traces.trace(
            algebra.times(ctx, inverses.inverse(self.matrix, ctx), change), ctx
        )

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        return entries.written_out(value, ctx)


def determinant(poly: Poly, ctx: Context) -> Value:
    if not poly.is_square or any(isinstance(each.plain, letters.Implicit) for each in poly.letters):
        raise Unproved("no determinant can be formed")
    if poly.shape == SCALAR:
        return algebra.number(poly)
    ctx.use("rules of determinants")
    if blocks.is_explicit(poly):
        return by_entries(poly, ctx)
    value = _of_term(poly, ctx) if len(poly.terms) <= 1 else _of_sum(poly, ctx)
    # The factors need not be symmetric, so their signs may not show by themselves.
    if 0 in ctx.glance(value) or -1 in ctx.glance(value):
        ctx.assume(value, definiteness.definiteness(poly, ctx))
    return value


def by_entries(poly: Poly, ctx: Context) -> Value:
    return of_numbers(blocks.numbers(poly, ctx), ctx)


def of_numbers(rows: list[list[Value]], ctx: Context) -> Value:
    @cache
    def minor(columns: tuple[int, ...]) -> Value:
        ctx.spend(len(columns))
        terms = (
            rows[-len(columns)][column] * minor(columns[:k] + columns[k + 1 :]) * (-1) ** k
            for k, column in enumerate(columns)
        )
        return total(terms) if columns else ONE

    return minor(tuple(range(len(rows))))


def _scaling(scale: Value, poly: Poly, ctx: Context) -> Value:
    return ONE if scale == ONE else ctx.power(scale, algebra.size_value(poly.shape[0], ctx))


def _atom(poly: Poly, ctx: Context) -> Value:
    least = min(poly, algebra.transposed(poly, ctx), key=lambda each: each.ranks)
    return ctx.atom(Determinant, least.frozen(), least.shape)


def is_known_nonzero(poly: Poly, ctx: Context) -> bool:
    """Whether a condition says so of this very determinant. No rule is tried."""
    value = _atom(poly, ctx)
    return bool(value.rational) or 0 not in ctx.known.get(value, ANY)


def _of_term(poly: Poly, ctx: Context) -> Value:
    ((word, factor),) = poly.terms.items() or [((), ZERO)]
    pieces = algebra.square_pieces(word)
    return _scaling(factor, poly, ctx) * product(_of_piece(each, ctx) for each in pieces)


def _of_piece(poly: Poly, ctx: Context) -> Value:
    match [letter.plain for letter in poly.leading]:
        case [letters.Inverse(inner=inner)]:
            return _reciprocal(inner, ctx)
        case [letters.Diagonal()]:
            return entries.over_diagonal(products.multiply, poly, ctx)
    return _atom(poly, ctx)


def _reciprocal(invertible: Poly, ctx: Context) -> Value:
    return inverses.reciprocal(determinant(invertible, ctx), ctx)


def _of_sum(poly: Poly, ctx: Context) -> Value:
    for rule in (_by_schur, _by_lemma, _about_identity):
        if (value := rule(poly, ctx)) is not None:
            return value
    scale, core = algebra.unscaled(poly, ctx)
    return _scaling(scale, poly, ctx) * _atom(core, ctx)


def _by_schur(poly: Poly, ctx: Context) -> Value | None:
    if quarters := blocks.quarters(poly, ctx):
        for a, b, c, d in (quarters, quarters[::-1]):
            if not b or not c:
                return determinant(a, ctx) * determinant(d, ctx)
            if inverses.is_invertible(a, ctx):
                ctx.use("Schur complement")
                complement = d - algebra.times(ctx, c, inverses.inverse(a, ctx), b)
                return determinant(a, ctx) * determinant(complement, ctx)
    return None


def _by_lemma(poly: Poly, ctx: Context) -> Value | None:
    """det(P + L N⁻¹ R) = det P · det(N + R P⁻¹ L) / det N"""
    if (found := updates.simpler(poly, ctx)) is None:
        return None
    update, inner = found
    ctx.use("matrix determinant lemma")
    return determinant(update.base, ctx) * determinant(inner, ctx) * _reciprocal(update.middle, ctx)


def _about_identity(poly: Poly, ctx: Context) -> Value | None:
    """det(P + Q) = det P · det(I + P⁻¹Q), for the term P and the turn that give the least atom."""
    choices = []
    for word in sorted(poly.terms, key=algebra.rank)[:MOST_PIVOTS]:
        pivot = algebra.Poly({word: poly.terms[word]}, poly.shape)
        if all(
            len(piece.leading) == 1 for piece in algebra.square_pieces(word)
        ) and inverses.is_invertible(pivot, ctx):
            undone = inverses.inverse(pivot, ctx)
            rest = algebra.cancelled(algebra.times(ctx, undone, poly - pivot), ctx)
            if len(undone.terms) == 1 or len(poly.terms) == 2:
                choices += [(each, pivot) for each in _turns(rest, ctx)]
    if not choices:
        return None
    rest, pivot = min(choices, key=lambda choice: choice[0].ranks)
    one = algebra.identity(rest.shape[0])
    if rest.shape != poly.shape:
        ctx.use("det(I + AB) = det(I + BA)")
    inner = one + rest
    is_simple = rest.shape == SCALAR or len(inner.terms) <= 1
    return determinant(pivot, ctx) * (determinant(inner, ctx) if is_simple else _atom(inner, ctx))


def _turns(poly: Poly, ctx: Context) -> Iterator[Poly]:
    """The matrices W that leave det(I + W) as it is: transpose, or move a shared first letter."""
    found = [poly]
    for each in found:
        yield each
        others = [algebra.transposed(each, ctx)]
        if split := _first_letter_apart(each):
            others.append(algebra.times(ctx, *reversed(split)))
        found += [other for other in others if other not in found and len(found) < MOST_TURNS]


def _first_letter_apart(poly: Poly) -> tuple[Poly, Poly] | None:
    first = {word[:1] for word in poly.terms}
    if len(first) != 1 or not (head := first.pop()):
        return None
    tails = {word[1:]: factor for word, factor in poly.terms.items()}
    return algebra.Poly.of(*head), algebra.Poly(tails, (head[0].shape[1], poly.shape[1]))


def _is_product_of_two(poly: Poly, ctx: Context) -> bool:
    """A product of two matrices that are not negative has no negative eigenvalue."""
    split = _first_letter_apart(poly) or ()
    return bool(split) and all(definiteness.definiteness(each, ctx) != ANY for each in split)
