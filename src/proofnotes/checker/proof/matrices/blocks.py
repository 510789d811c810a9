"""Matrices that are written out, in scalars or in blocks.

A block in row r and column c is the term E_r M E_c', where E_k is part k of the identity.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof.matrices import algebra, entries, letters
from proofnotes.checker.proof.values import Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly

Sizes = tuple[sympy.Expr, ...]
LARGEST_WRITTEN_OUT = 6


def is_small(size: sympy.Expr) -> bool:
    return bool(size.is_Integer and 1 <= size <= LARGEST_WRITTEN_OUT)


def parts(sizes: Sizes, ctx: Context) -> list[Poly]:
    whole = sympy.Add(*sizes)
    if len(sizes) == 1:
        return [algebra.identity(whole)]
    if set(sizes) == {1}:
        return [entries.unit(Value.of(k + 1), whole, ctx) for k in range(len(sizes))]
    return [letters.Part.made(ctx, (whole, size), sizes, k) for k, size in enumerate(sizes)]


def assembled(rows: list[list[Poly]], ctx: Context) -> Poly:
    ctx.use("matrices written out")
    lefts = parts(tuple(row[0].shape[0] for row in rows), ctx)
    rights = [
        algebra.transposed(each, ctx) for each in parts(tuple(b.shape[1] for b in rows[0]), ctx)
    ]
    terms = (
        algebra.times(ctx, left, block, right)
        for left, row in zip(lefts, rows, strict=True)
        for block, right in zip(row, rights, strict=True)
    )
    return algebra.total(terms, (lefts[0].shape[0], rights[0].shape[1]))


def partition(poly: Poly, axis: int) -> Sizes:
    """How the matrix's rows (axis 0) or columns (axis 1) are divided, as far as its words show."""
    size = poly.shape[axis]
    for letter in (word[-axis].plain for word in poly.terms if word):
        if letter.shape[0] == size != 1:
            if isinstance(letter, letters.Part):
                return letter.own[0]
            if isinstance(letter, letters.Unit) and letter.index.whole and is_small(size):
                return (sympy.S.One,) * size
    return (size,)


def is_explicit(poly: Poly) -> bool:
    return poly.shape[0] != 1 and set(partition(poly, 0)) == {1}


def divided(poly: Poly, rows: Sizes, columns: Sizes, ctx: Context) -> list[list[Poly]]:
    rights = parts(columns, ctx)
    return [
        [entries.between(left, poly, right, ctx) for right in rights] for left in parts(rows, ctx)
    ]


def numbers(poly: Poly, ctx: Context) -> list[list[Value]]:
    """The entries of a small matrix."""
    rows, columns = ((sympy.S.One,) * size for size in poly.shape)
    return [list(map(algebra.number, row)) for row in divided(poly, rows, columns, ctx)]


def quarters(poly: Poly, ctx: Context) -> list[Poly] | None:
    """A, B, C and D of a square matrix [[A, B], [C, D]]."""
    sizes = partition(poly, 0)
    if len(sizes) != 2:
        return None
    return [block for row in divided(poly, sizes, sizes, ctx) for block in row]
