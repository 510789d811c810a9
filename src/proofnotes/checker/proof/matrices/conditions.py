"""Taking on a condition about matrices. One that is left out only makes the claim stronger."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import (
    algebra,
    blocks,
    determinants,
    inverses,
    letters,
    reading,
    substitution,
)
from proofnotes.checker.proof.matrices.knowledge import known, learn
from proofnotes.checker.proof.values import NIL, POSITIVE
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR
from proofnotes.formulas.tree import Node

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly


def suppose(condition: Node, ctx: Context) -> None:
    match condition:
        case tree.Property(name, operand):
            poly = reading.matrix(operand, ctx)
            if name in ("symmetric", "positive_definite"):
                _symmetric(poly, ctx)
                poly = reading.matrix(operand, ctx)
            if name == "positive_definite":
                _definite(poly, ctx)
            elif name == "full_rank" and not poly.is_square:
                learn(ctx, full_rank=[algebra.unscaled(poly, ctx)[1]])
            elif name != "symmetric":
                inverses.suppose_invertible(poly, ctx)
        case tree.Relation(left, right, "="):
            _equation(reading.matrix(left, ctx), reading.matrix(right, ctx), ctx)
        case tree.Relation(left, right, "!="):
            gap = reading.matrix(left, ctx) - reading.matrix(right, ctx)
            if 1 in gap.shape:
                learn(ctx, full_rank=[algebra.unscaled(gap, ctx)[1]])
                column = gap if gap.shape[1] == 1 else algebra.transposed(gap, ctx)
                ctx.assume(
                    algebra.number(algebra.times(ctx, algebra.transposed(column, ctx), column)),
                    POSITIVE,
                )


def _sole_letter(poly: Poly) -> letters.Letter | None:
    return (
        poly.letters[0]
        if len(poly.letters) == 1 and poly == algebra.Poly.of(*poly.letters)
        else None
    )


def _symmetric(poly: Poly, ctx: Context) -> None:
    letter = _sole_letter(algebra.unscaled(poly, ctx)[1])
    if letter and isinstance(letter.plain, letters.Inverse):
        _symmetric(letter.plain.inner, ctx)
    elif letter and isinstance(letter.plain, letters.Named):
        learn(ctx, symmetric=[letter.plain])
    else:
        _zero(poly - algebra.transposed(poly, ctx), ctx)


def _definite(poly: Poly, ctx: Context) -> None:
    if isinstance(letter := _sole_letter(poly), letters.Inverse):
        return _definite(letter.inner, ctx)
    if poly.shape != SCALAR and blocks.is_explicit(poly):
        rows = blocks.numbers(poly, ctx)
        for size in range(1, len(rows)):
            ctx.assume(determinants.of_numbers([row[:size] for row in rows[:size]], ctx), POSITIVE)
    scale, core = algebra.unscaled(poly, ctx)
    if poly:
        learn(ctx, definite=[core if ctx.is_positive(scale) else poly])
    return ctx.assume(determinants.determinant(poly, ctx), POSITIVE)


def _equation(left: Poly, right: Poly, ctx: Context) -> None:
    gap = left - right
    for side, other in ((left, right), (right, left)):
        letter = _sole_letter(side)
        if isinstance(letter, letters.Named) and other == algebra.transposed(side, ctx):
            return _symmetric(side, ctx)
        if (
            isinstance(letter, letters.Named)
            and not letter.symbol.is_fresh
            and letter.symbol not in other.symbols
        ):
            return _define(letter, other, ctx)
        if other.terms.keys() == {()} and ctx.is_nonzero(other.terms[()]) and len(side.terms) == 1:
            inverses.suppose_invertible(side, ctx)
            sizes = [determinants.determinant(each, ctx) for each in (side, other)]
            ctx.assume(sizes[0] - sizes[1], NIL)
    return _zero(gap, ctx)


def _zero(poly: Poly, ctx: Context) -> None:
    rows, columns = blocks.partition(poly, 0), blocks.partition(poly, 1)
    for block in (block for row in blocks.divided(poly, rows, columns, ctx) for block in row):
        if block.shape == SCALAR:
            ctx.assume(algebra.number(block), NIL)
        elif block:
            learn(ctx, relations=[block])


def _define(letter: letters.Named, poly: Poly, ctx: Context) -> None:
    """Replace the letter from now on, and restate what was known of it."""
    old = known(ctx)
    values = substitution.carrying(letter.symbol, poly, ctx)

    def restated(polys: tuple[Poly, ...]) -> list[Poly]:
        return [substitution.image(x, values, ctx) for x in polys if letter.symbol in x.symbols]

    if letter in old.symmetric:
        _symmetric(poly, ctx)
    for each in restated(old.definite):
        _definite(each, ctx)
    for each in restated(old.invertible):
        inverses.suppose_invertible(each, ctx)
    learn(ctx, relations=list(filter(None, restated(old.relations))))
    definitions = {name: substitution.image(x, values, ctx) for name, x in old.definitions.items()}
    learn(ctx, definitions=definitions | {letter.symbol: poly})
