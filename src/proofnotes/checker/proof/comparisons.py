"""Signs by comparison: through an increasing function, or term by term in a sum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from proofnotes.checker.proof import big_relations, cases, sums
from proofnotes.checker.proof.branches import Abs
from proofnotes.checker.proof.powers import Exp, Log
from proofnotes.checker.proof.sign_arithmetic import plus
from proofnotes.checker.proof.values import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Signs,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.checker.proof.variables import Member

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_TERMS = 12


def signs(value: Value, ctx: Context) -> Signs:
    found = ANY
    for rule in (_through_increasing_map, _term_by_term, _sum_against_term):
        with suppress(Unproved):
            found &= rule(value, ctx)
        if len(found) <= 1:
            break
    return found


def _through_increasing_map(value: Value, ctx: Context) -> Signs:
    other = next(of_same_sign(value, ctx), None)
    return ANY if other is None else ctx.signs(other)


def of_same_sign(value: Value, ctx: Context) -> Iterator[Value]:
    """Values with the sign of this one: f(a) - f(b) for a - b, where f is increasing."""
    if not 1 < len(value.terms) <= MOST_TERMS:
        return
    if len(value.terms) == 2 == len(value.atoms) and value.atoms[0].increasing:
        first, second = value.atoms
        scale = value.terms.get(((first, 1),), 0)
        if type(first) is type(second) and value == (first.value - second.value) * scale:
            yield (first.args[0] - second.args[0]) * scale
    logs = [log for log in value.atoms_of(Log) if log.symbols]
    if logs and all(_is_plain(log, value) for log in logs):
        inside = total(log.value * value.terms[((log, 1),)] for log in logs)
        rest = value - inside
        if not any(log.args[0].symbols & rest.symbols for log in logs):
            yield ctx.exp(inside) - ctx.exp(-rest)
    above = total(term for term in value.summands() if ctx.glance(term) <= NONNEGATIVE)
    below = above - value
    if not (above and below and ctx.glance(below) <= NONNEGATIVE):
        return
    exponential = any(atom.symbols for atom in value.atoms_of(Exp))
    if exponential and len(value.terms) == 2:
        if ctx.is_positive(above) and ctx.is_positive(below):
            yield ctx.log(above) - ctx.log(below)
    elif _roots(squares := above**2 - below**2) < _roots(value):
        yield squares


def _is_plain(log: Log, value: Value) -> bool:
    holders = [monomial for monomial in value.terms if log in single(monomial).atoms]
    return holders == [((log, 1),)] and value.terms[holders[0]].height_bits() < 7


def _roots(value: Value) -> int:
    """How many terms hold a square root or an absolute value."""
    return sum(
        any(a.symbols and (power.denominator == 2 or isinstance(a, Abs)) for a, power in monomial)
        for monomial in value.terms
    )


def _term_by_term(value: Value, ctx: Context) -> Signs:
    if value.atom:
        return ANY
    for span in big_relations.spans_in(value, ctx)[:1]:
        scope, body, rest = big_relations.collected(value, span, ctx)
        if rest == value:
            break
        full = span.size is None or ctx.is_positive(span.size)
        found = plus(_of_whole(_by_cases(body, scope.inner), full), ctx.signs(rest))
        if len(found) > 1 and rest and span.size is not None and full:
            found &= _of_whole(_by_cases(body + ctx.divide(rest, span.size), scope.inner), full)
        return found
    return ANY


def _by_cases(value: Value, ctx: Context) -> Signs:
    found = ctx.signs(value)
    if found >= NONZERO and cases.has_branches(value):
        for wanted in (NONNEGATIVE, NONPOSITIVE):
            if cases.by_cases(partial(_has_sign, value, wanted), ctx):
                return wanted
    return found


def _has_sign(value: Value, wanted: Signs, ctx: Context) -> bool:
    return ctx.has_sign(cases.refreshed(value, ctx), wanted)


def _of_whole(terms: Signs, full: bool) -> Signs:
    """The signs of a sum or an integral, from those of its terms."""
    found = plus(terms, terms)
    return found if full and len(terms) == 1 else found | NIL


def _sum_against_term(value: Value, ctx: Context) -> Signs:
    """A sum of terms that are not negative is at least any one of them."""
    members = [each for each in value.atoms_of(Member) if len(each.args) == 2]
    stated = [atom for fact, _ in ctx.facts for atom in fact.atoms_of(sums.Sum)]
    wider = ctx.child() if members else ctx
    for atom in dict.fromkeys([*value.atoms_of(sums.Sum), *stated]) if members else ():
        for index in dict.fromkeys(m.args[1] for m in members if m.family in atom.body.symbols):
            if not atom.span.holds(index, ctx):
                continue
            scope, body = atom.opened(ctx)
            terms, size = scope.inner.signs(body), atom.span.size
            if terms <= NONNEGATIVE or terms <= NONPOSITIVE:
                several = len(terms) == 1 and (size is None or ctx.has_sign(size - 1, POSITIVE))
                others = atom.value - atom.function()(index, ctx)
                wider.facts.append((others, terms if several else terms | NIL))
    if len(wider.facts) == len(ctx.facts):
        return ANY
    wider.tried.clear()
    return wider.glance(value)
