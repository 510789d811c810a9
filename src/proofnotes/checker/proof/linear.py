"""Bounds that follow from the facts by linear arithmetic (Fourier-Motzkin elimination).

Each product of atoms counts as one unknown. Dropping a row only loses information, so the caps on
size are safe.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from proofnotes.checker.proof import balls
from proofnotes.checker.proof.sign_arithmetic import of_power, times
from proofnotes.checker.proof.values import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Fact,
    Monomial,
    Signs,
    Value,
    single,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_ROWS = 80
MOST_UNKNOWNS = 24


class Row(NamedTuple):
    """terms + weight * (the value asked about) >= 0, or > 0."""

    terms: Value
    weight: fmpq
    strict: bool


class Bound(NamedTuple):
    at: fmpq
    strict: bool


def signs(value: Value, ctx: Context) -> Signs:
    if any(_is_free(monomial, ctx) for monomial in value.terms if monomial):
        return ANY
    low, high = interval(value, ctx)
    found = ANY
    if low and low.at >= 0:
        found &= POSITIVE if low.at > 0 or low.strict else NONNEGATIVE
    if high and high.at <= 0:
        found &= NONPOSITIVE - {0} if high.at < 0 or high.strict else NONPOSITIVE
    return found


def _is_free(monomial: Monomial, ctx: Context) -> bool:
    """Is nothing at all known of this unknown?"""
    if any(monomial in fact.terms for fact, _ in ctx.facts):
        return False
    return all(allowed >= NONZERO for _, allowed in _own_facts(monomial, True, ctx))


def interval(value: Value, ctx: Context) -> tuple[Bound | None, Bound | None]:
    """Rational bounds on the value from below and from above, where there are any."""
    gathered = _relevant(value, ctx)
    if gathered is None:
        return None, None
    rows, unknowns = gathered
    rows += [Row(value, fmpq(-1), False), Row(-value, fmpq(1), False)]
    while unknowns:
        unknown = min(unknowns, key=lambda each: sum(each in row.terms.terms for row in rows))
        unknowns.remove(unknown)
        rows = _without(unknown, rows)
        ctx.spend(1 + len(rows) // 8)
    lows = [Bound(-r.terms.constant / r.weight, r.strict) for r in rows if r.weight > 0]
    highs = [Bound(r.terms.constant / r.weight, r.strict) for r in rows if r.weight < 0]
    low, high = max(lows, default=None), max(highs, default=None)
    if ctx.is_integer(value):
        low, high = low and _rounded_up(low), high and _rounded_up(high)
    return low, high and Bound(-high.at, high.strict)


def _rounded_up(bound: Bound) -> Bound:
    return Bound(fmpq(bound.at.floor() + 1 if bound.strict else bound.at.ceil()), False)


def _relevant(value: Value, ctx: Context) -> tuple[list[Row], list[Monomial]] | None:
    """The rows that are linked to the value through shared unknowns."""
    unknowns = [monomial for monomial in value.terms if monomial]
    if len(unknowns) > MOST_UNKNOWNS:
        return None
    unused = [fact for fact in ctx.facts if fact[1] <= NONNEGATIVE or fact[1] <= NONPOSITIVE]
    rows: list[Row] = []
    for unknown in unknowns:
        found = [fact for fact in unused if unknown in fact[0].terms]
        unused = [fact for fact in unused if unknown not in fact[0].terms]
        found += _own_facts(unknown, unknown in value.terms, ctx)
        for fact in found:
            new = [each for each in fact[0].terms if each and each not in unknowns]
            if len(unknowns) + len(new) <= MOST_UNKNOWNS:
                unknowns += new
                rows += rows_of(fact, ctx)
    return rows, unknowns


def _own_facts(monomial: Monomial, asked: bool, ctx: Context) -> Iterator[Fact]:
    value = single(monomial)
    if not value.symbols:
        yield from balls.bounds(value)
    if atom := value.atom:
        yield value, ctx.own_signs(atom)
        if asked and atom.symbols:
            yield from atom.bounds(ctx)
    else:
        powers = (
            of_power(ctx.glance(atom.value) if asked else ctx.own_signs(atom), power)
            for atom, power in monomial
        )
        yield value, reduce(times, powers, POSITIVE)


def rows_of(fact: Fact, ctx: Context) -> Iterator[Row]:
    value, allowed = fact
    for side, wanted in ((value, NONNEGATIVE), (-value, NONPOSITIVE)):
        if allowed <= wanted:
            strict = 0 not in allowed
            if strict and ctx.is_integer(side):
                side, strict = side - 1, False
            yield Row(side, fmpq(0), strict)


def _without(unknown: Monomial, rows: list[Row]) -> list[Row]:
    kept = [row for row in rows if unknown not in row.terms.terms]
    lower = [row for row in rows if row.terms.terms.get(unknown, 0) > 0]
    upper = [row for row in rows if row.terms.terms.get(unknown, 0) < 0]
    for low in lower:
        for high in upper:
            scale = -low.terms.terms[unknown] / high.terms.terms[unknown]
            terms, weight = low.terms + high.terms * scale, low.weight + high.weight * scale
            if weight or terms.rational is None:
                kept.append(Row(terms, weight, low.strict or high.strict))
    return sorted(kept, key=lambda row: len(row.terms.terms))[:MOST_ROWS]
