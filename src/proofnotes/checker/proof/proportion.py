"""Is one value a multiple of another, by a factor that is free of some symbols?"""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof.rational import factored, raised
from proofnotes.checker.proof.values import ZERO, Atom, Unproved, Value, product, single, total

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def proportion(first: Value, second: Value, symbols: Set[Atom], ctx: Context) -> Value:
    """The c, free of the symbols, for which first = c * second. It is guessed, then checked."""
    if not first:
        return ZERO
    markers = ctx.fresh(), ctx.fresh()
    joint = ctx.simplify(first * markers[0].value + second * markers[1].value)
    lines = [joint.linear(marker) for marker in markers]
    if lines[0] and lines[1]:
        top, bottom = (free_factor(line[1], symbols, ctx) for line in lines if line)
        with suppress(Unproved):
            guess = ctx.divide(top, bottom)
            for factor in (guess, -guess):
                if factor.symbols.isdisjoint(markers) and ctx.is_zero(first - factor * second):
                    return factor
    return _by_one_term(first, second, symbols, ctx)


def free_factor(value: Value, symbols: Set[Atom], ctx: Context) -> Value:
    number, factors = factored(value, ctx)
    free = (raised(b, power, ctx) for b, power in factors.items() if b.symbols.isdisjoint(symbols))
    return product(free) * number


def _by_one_term(first: Value, second: Value, symbols: Set[Atom], ctx: Context) -> Value:
    """Factors miss a relation such as sqrt(2)^2 = 2, which the coefficients of one term do not."""
    tops, bottoms = (_by_dependence(each, symbols) for each in (first, second))
    for key, bottom in bottoms.items():
        if key in tops and ctx.is_nonzero(bottom):
            factor = ctx.cancel(ctx.divide(tops[key], bottom))
            if ctx.is_zero(first - factor * second):
                return factor
            break
    raise Unproved("the values may not be proportional")


def _by_dependence(value: Value, symbols: Set[Atom]) -> dict[Value, Value]:
    groups = value.collected(lambda atom: not atom.symbols.isdisjoint(symbols))
    return {single(key): part for key, part in groups.items()}


def varying(value: Value, symbols: Set[Atom]) -> Value:
    """The terms that hold one of the symbols."""
    return total(term for term in value.summands() if not term.symbols.isdisjoint(symbols))
