"""The normal form of a matrix: a polynomial in letters that do not commute.

The coefficients are scalar values. A run of letters that is 1x1 leaves its word and joins the
coefficient, so a word passes through size 1 at most once.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy

from proofnotes.checker.proof.matrices import traces
from proofnotes.checker.proof.values import ONE, ZERO, Atom, Exhausted, Unproved, Value, values_in
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, Shape
from proofnotes.formulas.walk import free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.letters import Letter

Word = tuple["Letter", ...]
Rank = tuple[int, list[int], list[int]]
Frozen = tuple[tuple[tuple[Value, ...], Value], ...]

MOST_PRODUCTS = 4000
LONGEST_WORD = 48


def rank(word: Word) -> Rank:
    """An order on words that multiplication keeps. Indices count last, as they may be renamed."""
    return len(word), [letter.order for letter in word], [letter.serial for letter in word]


@dataclass(frozen=True)
class Poly:
    """The empty word is the identity."""

    terms: dict[Word, Value]
    shape: Shape

    @staticmethod
    def of(*word: Letter) -> Poly:
        """A word that is already in normal form."""
        return Poly({word: ONE}, (word[0].shape[0], word[-1].shape[1]))

    @staticmethod
    def thawed(frozen: Frozen, shape: Shape) -> Poly:
        return Poly({thawed_word(word): factor for word, factor in frozen}, shape)

    def frozen(self) -> Frozen:
        """The terms as plain values, to be part of an atom."""
        words = sorted(self.terms, key=rank)
        return tuple((tuple(each.value for each in word), self.terms[word]) for word in words)

    @property
    def is_square(self) -> bool:
        return bool(self.shape[0] == self.shape[1])

    @property
    def letters(self) -> list[Letter]:
        return list(dict.fromkeys(letter for word in self.terms for letter in word))

    @property
    def symbols(self) -> frozenset[Atom]:
        return frozenset().union(*(each.symbols for each in values_in(self.frozen())))

    @property
    def leading(self) -> Word:
        return max(self.terms, key=rank)

    @property
    def ranks(self) -> list[Rank]:
        return sorted(map(rank, self.terms), reverse=True)

    def __add__(self, other: Poly) -> Poly:
        if self.shape != other.shape:
            raise Unproved("the shapes do not fit")
        return collected([*self.terms.items(), *other.terms.items()], self.shape)

    def __sub__(self, other: Poly) -> Poly:
        return self + other * -1

    def __mul__(self, scale: Value | int) -> Poly:
        return collected(((word, each * scale) for word, each in self.terms.items()), self.shape)

    def __bool__(self) -> bool:
        return bool(self.terms)


def thawed_word(values: Iterable[Value]) -> Any:
    return tuple(each.atoms[0] for each in values)


def collected(terms: Iterable[tuple[Word, Value]], shape: Shape) -> Poly:
    found: dict[Word, Value] = {}
    for word, factor in terms:
        found[word] = found[word] + factor if word in found else factor
    return Poly({word: factor for word, factor in found.items() if factor}, shape)


def total(parts: Iterable[Poly], shape: Shape) -> Poly:
    return sum(parts, Poly({}, shape))


def identity(size: sympy.Expr) -> Poly:
    return Poly({(): ONE}, (size, size))


def spelt(word: Word, size: sympy.Expr) -> Poly:
    """A part of a word. `size` is that of the identity, where the part is empty."""
    return Poly.of(*word) if word else identity(size)


def constant(value: Value) -> Poly:
    return collected([((), value)], SCALAR)


def number(poly: Poly) -> Value:
    """The value of a 1x1 matrix."""
    if poly.shape != SCALAR:
        raise Unproved("the shapes do not fit")
    return poly.terms.get((), ZERO)


def size_value(size: sympy.Expr, ctx: Context) -> Value:
    node = from_sympy(size)
    if any(each in ctx.bindings for each in free_variables(node)):
        raise Unproved("a matrix whose size is a bound variable")
    return ctx.scalar(node)


def joined(left: Word, right: Word, ctx: Context) -> tuple[Value, Word]:
    """The product of two words, as a scalar and a word in normal form."""
    stack, factor, pending = list(left), ONE, list(reversed(right))
    if len(left) + len(right) > LONGEST_WORD:
        raise Exhausted
    while pending and factor:
        letter = pending.pop()
        if stack and (meeting := stack[-1].times(letter, ctx)):
            stack.pop()
            factor *= meeting[0]
            pending += meeting[1]
            continue
        stack.append(letter)
        starts = [k for k, each in enumerate(stack) if each.is_row] if letter.is_column else []
        if starts:
            factor *= traces.of_word(tuple(stack[starts[-1] :]), sympy.S.One, ctx)
            del stack[starts[-1] :]
    return factor, tuple(stack)


def times(ctx: Context, *factors: Poly) -> Poly:
    def pair(left: Poly, right: Poly) -> Poly:
        if left.shape[1] != right.shape[0]:
            raise Unproved("the shapes do not fit")
        if (count := len(left.terms) * len(right.terms)) > MOST_PRODUCTS:
            raise Exhausted
        ctx.spend(count)
        terms = []
        for first, a in left.terms.items():
            for second, b in right.terms.items():
                factor, word = joined(first, second, ctx)
                terms.append((word, a * b * factor))
        return collected(terms, (left.shape[0], right.shape[1]))

    return reduce(pair, factors)


def within(word: Word, start: int, end: int, middle: Poly, ctx: Context) -> Poly:
    """The word, with a matrix in place of its letters from start to end."""
    before, after = spelt(word[:start], middle.shape[0]), spelt(word[end:], middle.shape[1])
    return times(ctx, before, middle, after)


def flipped(word: Word, ctx: Context) -> Word:
    return tuple(letter.flipped(ctx) for letter in reversed(word))


def transposed(poly: Poly, ctx: Context) -> Poly:
    terms = ((flipped(word, ctx), factor) for word, factor in poly.terms.items())
    return collected(terms, (poly.shape[1], poly.shape[0]))


def cancelled(poly: Poly, ctx: Context) -> Poly:
    return collected(((word, ctx.cancel(each)) for word, each in poly.terms.items()), poly.shape)


def unscaled(poly: Poly, ctx: Context) -> tuple[Value, Poly]:
    """A scalar that is not zero, and what is left: the same for all positive multiples."""
    scale = poly.terms[poly.leading] if poly else ONE
    signs = ctx.signs(scale)
    if 0 in signs:
        return ONE, poly
    scale = scale if 1 in signs or len(poly.terms) == 1 else -scale
    return scale, cancelled(poly * ctx.divide(ONE, scale), ctx)


def square_pieces(word: Word) -> list[Poly]:
    """A square word, cut wherever it is back at its own size."""
    cuts = [k + 1 for k, letter in enumerate(word) if letter.shape[1] == word[0].shape[0]]
    return [Poly.of(*word[start:end]) for start, end in zip([0, *cuts], cuts, strict=False)]
