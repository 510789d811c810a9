"""Traces. A 1x1 product and an entry are traces too, so each scalar word is one kind of atom."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof.matrices import (
    algebra,
    definiteness,
    entries,
    gradients,
    letters,
    relations,
    substitution,
)
from proofnotes.checker.proof.values import (
    ANY,
    NONNEGATIVE,
    POSITIVE,
    Atom,
    Fact,
    Signs,
    Substitution,
    Unproved,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word
    from proofnotes.checker.proof.variables import Symbol


class Trace(Atom):
    """The trace of a word, spelt in the least of the ways that give the same trace."""

    continuous = True

    @cached_property
    def word(self) -> Word:
        return algebra.thawed_word(self.args)

    @cached_property
    def squares(self) -> list[list[Poly]]:
        """The factors of each product L'CL that was multiplied out into this atom and others."""
        return []

    def signs(self, ctx: Context) -> Signs:
        found = ANY
        for word in spellings(self.word, ctx):
            found &= definiteness.of_word(word, ctx)
            if len(word) > 1 and (first := definiteness.of_word(word[:1], ctx)) != ANY:
                found &= first | definiteness.of_word(word[1:], ctx)  # tr(AB) = tr(√A B √A)
        if found == POSITIVE and not self.word[0].shape[0].is_positive:
            return NONNEGATIVE
        return found

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        found = []
        for written in list(self.squares):
            # It may have been read under other conditions, so it is worked out afresh.
            with suppress(Unproved), ctx.strict():
                factors = [substitution.image(each, {}, ctx) for each in written]
                if definiteness.sandwich(factors, ctx):
                    found.append((trace(algebra.times(ctx, *factors), ctx), NONNEGATIVE))
        return found

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return trace(substitution.image(algebra.Poly.of(*self.word), values, ctx), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return trace(gradients.slope(algebra.Poly.of(*self.word), symbol, ctx), ctx)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        return entries.written_out(relations.related_traces(value, ctx), ctx)


def trace(poly: Poly, ctx: Context) -> Value:
    if not poly.is_square:
        raise Unproved("the shapes do not fit")
    return total(each * of_word(word, poly.shape[0], ctx) for word, each in poly.terms.items())


def of_word(word: Word, size: sympy.Expr, ctx: Context) -> Value:
    if not word:
        return algebra.size_value(size, ctx)
    if not word[0].is_row:
        ctx.use("the trace is cyclic")
        cuts = [k for k, letter in enumerate(word) if letter.is_row]
        if len(word) > 1 and word[-1].times(word[0], ctx):
            cuts.append(len(word) - 1)
        if cuts:
            factor, turned = algebra.joined(word[cuts[0] :], word[: cuts[0]], ctx)
            return factor * of_word(turned, word[cuts[0]].shape[0], ctx) if factor else factor
    for letter in word:
        if isinstance(letter.plain, letters.Implicit):
            return letter.plain.paired(partner(word, letter.plain, ctx), ctx)
    entries.recall_conditions(word, ctx)
    least = min(spellings(word, ctx), key=algebra.rank)
    return ctx.atom(Trace, *(letter.value for letter in least))


def spellings(word: Word, ctx: Context) -> list[Word]:
    """The word and its transpose, turned in every way unless they are 1x1 already."""
    turns = range(1 if word[0].is_row else len(word))
    return [each[k:] + each[:k] for each in (word, algebra.flipped(word, ctx)) for k in turns]


def partner(word: Word, letter: letters.Letter, ctx: Context) -> Poly:
    """The G for which the word's trace is tr(G' letter), at one place where the letter stands."""
    if letter not in word:
        word = algebra.flipped(word, ctx)
    place = word.index(letter)
    before = algebra.spelt(word[:place], letter.shape[0])
    after = algebra.spelt(word[place + 1 :], letter.shape[1])
    return algebra.transposed(algebra.times(ctx, after, before), ctx)
