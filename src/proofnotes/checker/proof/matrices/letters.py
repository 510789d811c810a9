"""The letters of which matrices are spelt."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy

from proofnotes.checker.proof.branches import indicator
from proofnotes.checker.proof.matrices import algebra, entries, gradients, inverses, substitution
from proofnotes.checker.proof.matrices.knowledge import known
from proofnotes.checker.proof.values import NIL, ONE, ZERO, Atom, Substitution, Unproved, Value
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import Shape
from proofnotes.formulas.walk import free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol

Meeting = tuple[Value, list["Letter"]]


class Letter(Atom):
    """`args` is the shape, the symbols in that shape, and then what is the letter's own."""

    continuous = True

    def __init__(self, args: tuple[Any, ...], serial: int) -> None:
        super().__init__(args, serial)
        self.shape: Shape = args[0]
        self.own = args[2:]
        self.is_row, self.is_column = (size is sympy.S.One for size in self.shape)
        self.order = -1 if isinstance(self.plain, Unit) else serial

    @classmethod
    def made(cls, ctx: Context, shape: Shape, *own: Any) -> Poly:
        sizes = (each for size in shape for each in free_variables(from_sympy(size)))
        letter = ctx.intern(cls, (shape, tuple(ctx.symbol(each).value for each in sizes), *own))
        factor, word = algebra.joined((), (letter,), ctx)
        return algebra.collected([(word, factor)], shape)

    def is_symmetric(self, ctx: Context) -> bool:
        return False

    @property
    def is_diagonal(self) -> bool:
        return False

    @property
    def plain(self) -> Letter:
        """The letter without its transpose."""
        return self

    def flipped(self, ctx: Context) -> Letter:
        if self.is_symmetric(ctx) or (self.is_row and self.is_column):
            return self
        return ctx.intern(Transposed, (self.shape[::-1], self.args[1], self.value))

    def undone(self, ctx: Context) -> Letter | None:
        """The single letter of which this one is the inverse."""
        return None

    def times(self, other: Letter, ctx: Context) -> Meeting | None:
        """The product with the next letter, where that is simpler than the two."""
        first = self.plain
        if self.undone(ctx) is other or other.undone(ctx) is self:
            ctx.use("a matrix cancels its inverse")
            return ONE, []
        if isinstance(other, Unit) and self.is_diagonal:
            return entries.on_diagonal(self, other, ctx), [other]
        match None if first is self else first, other:
            case Unit() as place, _ if other.is_diagonal:
                return entries.on_diagonal(other, place, ctx), [self]
            case Unit(index=row), Unit(index=column):
                return indicator(row - column, NIL, ctx), []
            case Part(), Part() if first.own[0] == other.own[0]:
                return ONE if first is other else ZERO, []
        return None

    def image(self, ctx: Context, values: Substitution) -> Poly:
        """The letter after a substitution, with its side conditions shown afresh."""
        return algebra.Poly.of(self)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        """The derivative by a symbol that the letter holds."""
        raise Unproved(f"cannot differentiate {type(self).__name__}")


class Named(Letter):
    @property
    def symbol(self) -> Symbol:
        return self.own[0].atoms[0]

    def is_symmetric(self, ctx: Context) -> bool:
        return self in known(ctx).symmetric

    def image(self, ctx: Context, values: Substitution) -> Poly:
        if self.symbol in values:
            return substitution.carried(values[self.symbol], self.shape)
        return named(self.symbol, self.shape, ctx)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        if symbol is not self.symbol or symbol not in known(ctx).directions:
            raise Unproved("a derivative by a matrix needs a direction")
        return known(ctx).directions[symbol]


def named(symbol: Symbol, shape: Shape, ctx: Context) -> Poly:
    if symbol in known(ctx).definitions:
        ctx.use("given equation")
        return known(ctx).definitions[symbol]
    return Named.made(ctx, shape, symbol.value)


class Transposed(Letter):
    @property
    def plain(self) -> Letter:
        return self.own[0].atoms[0]

    def flipped(self, ctx: Context) -> Letter:
        return self.plain

    def undone(self, ctx: Context) -> Letter | None:
        return (letter := self.plain.undone(ctx)) and letter.flipped(ctx)

    def image(self, ctx: Context, values: Substitution) -> Poly:
        return algebra.transposed(self.plain.image(ctx, values), ctx)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        return algebra.transposed(self.plain.slope(ctx, symbol), ctx)


class Inverse(Letter):
    """Own: a matrix that has been shown to be invertible, and whether it is symmetric."""

    @cached_property
    def inner(self) -> Poly:
        return algebra.Poly.thawed(self.own[0], self.shape)

    def is_symmetric(self, ctx: Context) -> bool:
        return self.own[1] or bool((letter := self.undone(ctx)) and letter.is_symmetric(ctx))

    @cached_property
    def is_diagonal(self) -> bool:
        return all(letter.is_diagonal for letter in self.inner.letters)

    def undone(self, ctx: Context) -> Letter | None:
        (word, factor), *others = self.inner.terms.items()
        return word[0] if len(word) == 1 and not others and factor == ONE else None

    def image(self, ctx: Context, values: Substitution) -> Poly:
        return inverses.inverse(substitution.image(self.inner, values, ctx), ctx)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        own = algebra.Poly.of(self)
        return algebra.times(ctx, own, gradients.slope(self.inner, symbol, ctx), own) * -1


class Diagonal(Letter):
    """Own: the column that stands on the diagonal."""

    @cached_property
    def column(self) -> Poly:
        return algebra.Poly.thawed(self.own[0], (self.shape[0], sympy.S.One))

    def is_symmetric(self, ctx: Context) -> bool:
        return True

    @property
    def is_diagonal(self) -> bool:
        return True

    def image(self, ctx: Context, values: Substitution) -> Poly:
        return entries.diagonal(substitution.image(self.column, values, ctx), ctx)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        return entries.diagonal(gradients.slope(self.column, symbol, ctx), ctx)


class Unit(Letter):
    """The column with a single 1. Own: its place, which has been shown to be in range."""

    continuous = False

    @property
    def index(self) -> Value:
        return self.own[0]

    def image(self, ctx: Context, values: Substitution) -> Poly:
        return entries.unit(ctx.substitute(self.index, values), self.shape[0], ctx)


class Part(Letter):
    """The columns of the identity that belong to one block. Own: all sizes, and which block."""


class Implicit(Letter):
    """A matrix G that is known through tr(G'H) for every H. Own: the symbol H, and that trace."""

    def paired(self, other: Poly, ctx: Context) -> Value:
        return substitution.put(self.own[1], self.own[0].atoms[0], other, ctx)

    def image(self, ctx: Context, values: Substitution) -> Poly:
        pairing = ctx.substitute(self.own[1], values)
        return gradients.from_pairing(pairing, self.own[0].atoms[0], self.shape, ctx)

    def slope(self, ctx: Context, symbol: Symbol) -> Poly:
        pairing = ctx.derivative(self.own[1], symbol)
        return gradients.from_pairing(pairing, self.own[0].atoms[0], self.shape, ctx)
