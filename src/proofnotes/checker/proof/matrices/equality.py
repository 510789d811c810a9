"""Is a matrix zero? By its words, by the relations between them, by blocks, or entry by entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import blocks, entries, letters, relations
from proofnotes.checker.proof.values import NONZERO, Impossible

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly


def is_zero(poly: Poly, ctx: Context) -> bool:
    ctx.use("matrix algebra")
    if _has_no_terms(poly, ctx):
        return True
    rows, columns = blocks.partition(poly, 0), blocks.partition(poly, 1)
    if len(rows) * len(columns) > 1:
        return all(
            is_zero(block, ctx) for row in blocks.divided(poly, rows, columns, ctx) for block in row
        )
    return _has_no_terms(relations.simplified(poly, ctx), ctx) or _has_no_entries(poly, ctx)


def _has_no_terms(poly: Poly, ctx: Context) -> bool:
    return all(map(ctx.is_zero, poly.terms.values()))


def _has_no_entries(poly: Poly, ctx: Context) -> bool:
    if all(map(blocks.is_small, poly.shape)):
        return all(ctx.is_zero(entry) for row in blocks.numbers(poly, ctx) for entry in row)
    if all(
        isinstance(each.plain, letters.Named | letters.Inverse) and not each.is_diagonal
        for each in poly.letters
    ):
        return False  # the entries would say no more than the words
    anywhere = ctx.child()
    try:
        row, column = (entries.any_index(size, anywhere) for size in poly.shape)
    except Impossible:
        return False
    if anywhere.is_zero(entries.entry(poly, row, column, anywhere)):
        return True
    if not poly.is_square or not anywhere.is_zero(entries.entry(poly, row, row, anywhere)):
        return False
    anywhere.assume(row - column, NONZERO)
    return anywhere.is_zero(entries.entry(poly, row, column, anywhere))
