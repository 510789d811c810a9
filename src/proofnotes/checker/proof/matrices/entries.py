"""Entries, diagonal matrices, and the bridge between sums over entries and matrix products."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof import binders, sums
from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    determinants,
    inverses,
    letters,
    traces,
)
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    NONNEGATIVE,
    ONE,
    POSITIVE,
    Atom,
    Monomial,
    Unproved,
    Value,
    total,
)
from proofnotes.checker.proof.variables import Member

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word
    from proofnotes.checker.proof.variables import Symbol


def unit(index: Value, size: sympy.Expr, ctx: Context) -> Poly:
    if not ctx.is_integer(index):
        raise Unproved("an index may not be whole")
    # A condition on all entries says nothing of whether this index is in range.
    with ctx.reading(ctx.bindings, lenient=ctx.lenient and not ctx.instantiating):
        ctx.require(index, POSITIVE)
        ctx.require(algebra.size_value(size, ctx) - index, NONNEGATIVE)
    if size == 1:
        return algebra.identity(size)
    return letters.Unit.made(ctx, (size, sympy.S.One), index)


def between(left: Poly, poly: Poly, right: Poly, ctx: Context) -> Poly:
    return algebra.times(ctx, algebra.transposed(left, ctx), poly, right)


def entry(poly: Poly, row: Value, column: Value, ctx: Context) -> Value:
    ctx.use("entries of a matrix")
    left, right = unit(row, poly.shape[0], ctx), unit(column, poly.shape[1], ctx)
    return algebra.number(between(left, poly, right, ctx))


def any_index(size: sympy.Expr, ctx: Context) -> Value:
    """An arbitrary index in range. It narrows the context, which should be a child."""
    if size == 1:
        return ONE
    index = ctx.fresh(integer=True, declared=POSITIVE).value
    ctx.assume(algebra.size_value(size, ctx) - index, NONNEGATIVE)
    return index


def diagonal(column: Poly, ctx: Context) -> Poly:
    size = column.shape[0]
    if not column or size == 1:
        return algebra.Poly(column.terms, (size, size))
    if blocks.is_explicit(column):
        units = blocks.parts(blocks.partition(column, 0), ctx)
        terms = (
            algebra.times(ctx, e, algebra.transposed(e, ctx))
            * algebra.number(between(e, column, algebra.constant(ONE), ctx))
            for e in units
        )
        return algebra.total(terms, (size, size))
    scale, core = algebra.unscaled(column, ctx)
    return letters.Diagonal.made(ctx, (size, size), core.frozen()) * scale


def on_diagonal(letter: letters.Letter, place: letters.Unit, ctx: Context) -> Value:
    ctx.use("diagonal matrices")
    column = algebra.Poly.of(place)
    if isinstance(letter, letters.Diagonal):
        return algebra.number(between(column, letter.column, algebra.constant(ONE), ctx))
    assert isinstance(letter, letters.Inverse)
    return inverses.reciprocal(algebra.number(between(column, letter.inner, column, ctx)), ctx)


def over_diagonal(
    combine: Callable[[binders.Make, binders.Range, Context], Value], poly: Poly, ctx: Context
) -> Value:
    """The sum or the product of the diagonal entries."""
    places = binders.Range(ONE, algebra.size_value(poly.shape[0], ctx), True)
    return combine(lambda index, inner: entry(poly, index, index, inner), places, ctx)


def recall_conditions(word: Word, ctx: Context) -> None:
    """Bring in conditions on all entries, such as 0 < v[j], at the entries that a word takes."""
    indices = [each.plain.index for each in word if isinstance(each.plain, letters.Unit)]
    for letter in word if indices and ctx.universals else ():
        if isinstance(letter.plain, letters.Named):
            ctx.instantiate(ctx.intern(Member, (letter.plain.symbol.value, *indices)))


def summed(
    monomial: Monomial, index: Symbol, lower: Value, upper: Value, ctx: Context
) -> Value | None:
    """Σ e_i e_i' = I: a sum over all i of two factors with entry i is a matrix product."""
    words: list[Word] = []
    for atom, power in monomial:
        if not isinstance(atom, traces.Trace) or power not in (1, 2):
            return None
        words += [atom.word] * int(power)
    holders = [each.plain for word in words for each in word if index in each.symbols]
    if len(holders) != 2 or holders[0] is not holders[1]:
        return None
    place = holders[0]
    if not isinstance(place, letters.Unit) or place.index != index.value - lower + 1:
        return None
    is_all = upper - lower + 1 == algebra.size_value(place.shape[0], ctx)
    if not is_all or not all(index in atom.symbols for atom, _ in monomial):
        return None
    ctx.use("a sum over entries is a matrix product")
    if len(words) == 1:
        return traces.trace(algebra.spelt(words[0][1:-1], place.shape[0]), ctx)
    first, second = (traces.partner(word, place, ctx) for word in words)
    return algebra.number(algebra.times(ctx, algebra.transposed(first, ctx), second))


def written_out(value: Value, ctx: Context) -> Value:
    """Diagonal matrices as sums, and small matrices in full where entries have numbers."""
    images: dict[Atom, Value] = {}
    atoms = [
        each for each in value.atoms if isinstance(each, traces.Trace | determinants.Determinant)
    ]
    is_numbered = any(
        isinstance(each, letters.Unit) and each.index.whole
        for atom in atoms
        for each in atom.value.nested_atoms()
    )
    sizes = [each.matrix.shape[0] for each in atoms if isinstance(each, determinants.Determinant)]
    is_numbered = is_numbered or (len(atoms) > 1 and any(size in (2, 3) for size in sizes))
    for atom in atoms:
        if isinstance(atom, traces.Trace):
            if (image := _opened(atom.word, is_numbered, ctx)) is not None:
                images[atom] = image
        elif is_numbered and blocks.is_small(atom.matrix.shape[0]):
            images[atom] = determinants.by_entries(atom.matrix, ctx)
    return replace(value, images, ctx)


def _opened(word: Word, is_numbered: bool, ctx: Context) -> Value | None:
    for place, letter in enumerate(word):
        size = letter.shape[0]
        if is_numbered and isinstance(letter, letters.Inverse) and size in (2, 3):
            explicit = inverses.by_cofactors(letter.inner, ctx)
            return traces.trace(algebra.within(word, place, place + 1, explicit, ctx), ctx)
        is_free = not letter.is_row and not any(
            isinstance(each.plain, letters.Unit) for each in (word[place - 1], letter)
        )
        if not letter.is_diagonal and not (is_numbered and is_free and blocks.is_small(size)):
            continue
        turned = algebra.times(
            ctx, algebra.Poly.of(*word[place:]), algebra.spelt(word[:place], word[0].shape[0])
        )
        if not (is_numbered and blocks.is_small(size)):
            return over_diagonal(sums.add_up, turned, ctx)
        places = map(Value.of, range(1, size + 1))
        return written_out(total(entry(turned, k, k, ctx) for k in places), ctx)
    return None
