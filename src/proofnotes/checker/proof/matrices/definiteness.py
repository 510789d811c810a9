"""Is a matrix symmetric with eigenvalues that are positive, or at least not negative?

The answers are sets of signs: POSITIVE, NONNEGATIVE, or ANY where nothing is shown.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    determinants,
    entries,
    inverses,
    letters,
    updates,
)
from proofnotes.checker.proof.matrices.knowledge import known, learn
from proofnotes.checker.proof.values import ANY, NONNEGATIVE, ONE, POSITIVE, Signs
from proofnotes.formulas.shapes import SCALAR

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word

MOST_SQUARES = 3


def _graded(signs: Signs) -> Signs:
    return POSITIVE if signs <= POSITIVE else NONNEGATIVE if signs <= NONNEGATIVE else ANY


def definiteness(poly: Poly, ctx: Context) -> Signs:
    if not poly.is_square:
        return ANY
    if poly.shape == SCALAR:
        return _graded(ctx.signs(algebra.number(poly)))
    if blocks.is_explicit(poly):
        return _by_minors(poly, ctx)
    rest: Poly | None = poly
    for _ in range(MOST_SQUARES + 1):
        if rest is not None:
            if (found := _term_by_term(rest, ctx)) != ANY:
                return found
            rest = _less_a_square(rest, ctx)
    return _by_schur(poly, ctx)


def _by_schur(poly: Poly, ctx: Context) -> Signs:
    """With P and N definite and k > 0, P - k L N⁻¹ L' is as N - k L' P⁻¹ L is."""
    if len(poly.terms) < 2 or (found := updates.simpler(poly, ctx)) is None:
        return ANY
    (base, left, middle, right), inner = found
    flipped = algebra.transposed(left, ctx)
    word = flipped.leading
    if word not in right.terms or not ctx.is_nonzero(flipped.terms[word]):
        return ANY
    scale = -ctx.divide(right.terms[word], flipped.terms[word])
    if algebra.cancelled(right + flipped * scale, ctx) or not ctx.is_positive(scale):
        return ANY
    if definiteness(base, ctx) != POSITIVE or definiteness(middle, ctx) != POSITIVE:
        return ANY
    ctx.use("Schur complement")
    return definiteness(inner, ctx)


def _term_by_term(poly: Poly, ctx: Context) -> Signs:
    for whole in (*known(ctx).definite, *known(ctx).semidefinite):
        word = whole.leading
        is_part = len(whole.terms) > 1 and whole.terms.keys() <= poly.terms.keys()
        if is_part and ctx.is_nonzero(whole.terms[word]):
            scale = ctx.divide(poly.terms[word], whole.terms[word])
            rest = algebra.cancelled(poly - whole * scale, ctx)
            if word not in rest.terms and ctx.is_positive(scale):
                ctx.spend(len(rest.terms))
                if (others := _term_by_term(rest, ctx)) != ANY:
                    return POSITIVE if whole in known(ctx).definite else others
    found = NONNEGATIVE
    for word, factor in poly.terms.items():
        if (own := of_word(word, ctx)) == ANY or (weight := _graded(ctx.signs(factor))) == ANY:
            return ANY
        found &= own | weight
    return found


def sandwich(factors: list[Poly], ctx: Context) -> tuple[list[Poly], Poly] | None:
    """L's factors and C, where a product is written as L'CL and C is not negative."""
    depth = 0
    while 2 * depth + 2 <= len(factors):
        if algebra.transposed(factors[depth], ctx) != factors[-1 - depth]:
            break
        depth += 1
    if not depth:
        return None
    size = factors[-depth].shape[0]
    middle = algebra.times(ctx, algebra.identity(size), *factors[depth:-depth])
    return (factors[-depth:], middle) if definiteness(middle, ctx) != ANY else None


def note_product(factors: list[Poly], product: Poly, ctx: Context) -> None:
    """Multiplying out hides that L'CL is not negative, so note it while the factors are known."""
    if len(product.terms) > 1 and (found := sandwich(factors, ctx)):
        sides, middle = found
        is_definite = definiteness(middle, ctx) == POSITIVE and all(
            inverses.is_invertible(each, ctx)
            or (list(each.terms.values()) == [ONE] and has_independent_columns(each.leading, ctx))
            for each in sides
        )
        kind = "definite" if is_definite else "semidefinite"
        if product not in getattr(known(ctx), kind):
            learn(ctx, **{kind: [product]})


def _halves(word: Word, ctx: Context) -> tuple[Word, Word]:
    """C and the longest U for which the word is U'CU."""
    depth = 0
    while 2 * depth + 2 <= len(word) and word[depth].flipped(ctx) is word[-1 - depth]:
        depth += 1
    return word[depth : len(word) - depth], word[len(word) - depth :]


def of_word(word: Word, ctx: Context) -> Signs:
    """U'CU is as C is, and stays positive if U has independent columns."""
    if not word or algebra.Poly.of(*word) in known(ctx).definite:
        return POSITIVE
    middle, side = _halves(word, ctx)
    if side:
        inner = of_word(middle, ctx)
        return inner if inner != POSITIVE or has_independent_columns(side, ctx) else NONNEGATIVE
    match word:
        case [letters.Inverse(inner=inner_matrix)]:
            return definiteness(inner_matrix, ctx)
        case [letters.Diagonal(column=column)]:
            anywhere = ctx.child()
            index = entries.any_index(column.shape[0], anywhere)
            return _graded(anywhere.signs(entries.entry(column, index, ONE, anywhere)))
    return ANY


def has_independent_columns(word: Word, ctx: Context) -> bool:
    poly = algebra.Poly.of(*word)
    rows, columns = poly.shape
    if inverses.is_declared(poly, known(ctx).full_rank, ctx) and ctx.is_nonnegative(
        algebra.size_value(rows - columns, ctx)
    ):
        return True
    gram = algebra.times(ctx, algebra.transposed(poly, ctx), poly)
    if gram.terms == {(): ONE}:
        return True
    if gram.shape == SCALAR:
        if 0 not in ctx.known.get(algebra.number(gram), ANY):
            return True
    elif determinants.is_known_nonzero(gram, ctx):
        return True
    if len(word) > 1:
        return all(has_independent_columns((letter,), ctx) for letter in word)
    return isinstance(word[0].plain, letters.Inverse) or inverses.is_invertible(poly, ctx)


def _less_a_square(poly: Poly, ctx: Context) -> Poly | None:
    """Complete the square on the longest term c U'CU, and take that square away."""
    for word in sorted(poly.terms, key=algebra.rank, reverse=True):
        middle, side = _halves(word, ctx)
        if not side or of_word(middle, ctx) == ANY or not ctx.is_positive(poly.terms[word]):
            continue
        start = word[: len(word) - len(side)]
        tails = {w[len(start) :]: c for w, c in poly.terms.items() if w[: len(start)] == start}
        if len(tails) > 1:
            size = side[0].shape[0]
            root = algebra.Poly(tails, (size, poly.shape[1]))
            square = entries.between(root, algebra.spelt(middle, size), root, ctx)
            return algebra.cancelled(poly - square * ctx.divide(ONE, poly.terms[word]), ctx)
    return None


def _by_minors(poly: Poly, ctx: Context) -> Signs:
    """Sylvester's criterion."""
    rows = blocks.numbers(poly, ctx)
    places = range(len(rows))
    if not all(ctx.is_zero(rows[r][c] - rows[c][r]) for r in places for c in range(r)):
        return ANY
    minors = (determinants.of_numbers([row[: k + 1] for row in rows[: k + 1]], ctx) for k in places)
    return POSITIVE if all(map(ctx.is_positive, minors)) else _term_by_term(poly, ctx)
