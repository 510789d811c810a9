"""Putting one matrix in place of another, inside scalars and matrices."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import algebra, letters
from proofnotes.checker.proof.values import Atom, Substitution, Unproved, Value
from proofnotes.formulas.shapes import Shape
from proofnotes.formulas.tree import Variable

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol


class Carrier(Atom):
    """Takes a matrix through a substitution, whose images must be scalars."""


def carrying(symbol: Symbol, poly: Poly, ctx: Context) -> Substitution:
    return {symbol: ctx.intern(Carrier, (poly.frozen(),)).value}


def carried(value: Value, shape: Shape) -> Poly:
    if not isinstance(value.atom, Carrier):
        raise Unproved("a scalar in place of a matrix")
    return algebra.Poly.thawed(value.atom.args[0], shape)


def put(value: Value, symbol: Symbol, poly: Poly, ctx: Context) -> Value:
    return ctx.substitute(value, carrying(symbol, poly, ctx))


def image(poly: Poly, values: Substitution, ctx: Context) -> Poly:
    """With nothing to substitute, every letter is rebuilt, which shows that it is defined."""
    images = {}
    for letter in poly.letters:
        if any(size.atom in values for size in letter.args[1]):
            raise Unproved("cannot substitute for the size of a matrix")
        is_touched = not values or not letter.symbols.isdisjoint(values)
        images[letter] = letter.image(ctx, values) if is_touched else algebra.Poly.of(letter)
    terms = (
        algebra.times(ctx, algebra.identity(poly.shape[0]), *(images[each] for each in word))
        * ctx.substitute(factor, values)
        for word, factor in poly.terms.items()
    )
    return algebra.total(terms, poly.shape)


def unknown(shape: Shape, ctx: Context) -> tuple[Symbol, Poly]:
    """A new matrix, of which no condition speaks."""
    symbol = ctx.fresh()
    return symbol, letters.named(symbol, shape, ctx)


def bound(variable: Variable, poly: Poly, ctx: Context, lenient: bool) -> AbstractContextManager:
    """Bind a matrix in this very context, so that what is learnt of signs meanwhile is kept."""
    return ctx.reading(ctx.bindings | {variable: poly}, lenient)
