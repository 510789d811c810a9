"""Taking a fact on board: what it says of factors, and what an equation lets us eliminate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from proofnotes.checker.proof import linear, signs
from proofnotes.checker.proof.branches import Abs
from proofnotes.checker.proof.cases import Disjunction, Narrow
from proofnotes.checker.proof.rational import Group, factored
from proofnotes.checker.proof.sign_arithmetic import of_number, of_power, times
from proofnotes.checker.proof.values import (
    HALF,
    NEGATIVE,
    NIL,
    NONZERO,
    Atom,
    Fact,
    Impossible,
    Signs,
    Unproved,
    Value,
)
from proofnotes.checker.proof.variables import Member, Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def is_integer(value: Value, ctx: Context) -> bool:
    return all(number.q == 1 for number in value.terms.values()) and all(
        isinstance(exponent, int) and exponent > 0 and atom.is_integer(ctx)
        for monomial in value.terms
        for atom, exponent in monomial
    )


def assume(value: Value, allowed: Signs, ctx: Context) -> None:
    """Narrow the context to the points at which the value has one of the signs."""
    before = ctx.glance(value)
    if not before & allowed:
        raise Impossible(ctx)
    if value.rational is not None:
        return
    _record(value, before & allowed, ctx)
    for base, implied in consequences(value, before & allowed, ctx):
        before = ctx.glance(base)
        if not before & implied:
            raise Impossible(ctx)
        if not before <= implied:
            _record(base, before & implied, ctx)


def _record(value: Value, allowed: Signs, ctx: Context) -> None:
    _keep(value, allowed, ctx)
    if allowed == NIL:
        _roots(value, ctx)
        _eliminate(value, ctx)
    elif allowed != NONZERO and len(allowed) < 3:
        _pin(value, ctx)
        _within_size(value if 1 in allowed else -value, frozenset(map(abs, allowed)), ctx)


def _keep(value: Value, allowed: Signs, ctx: Context) -> None:
    ctx.spend(1 + len(ctx.facts) // 8)
    if len(allowed) < 3 and (value, allowed) not in ctx.facts:
        ctx.introduce(value, allowed)
        ctx.tried.clear()


def _pin(value: Value, ctx: Context) -> None:
    """Bounds that leave an integer a single value make an equation."""
    if ctx.is_integer(value):
        low, high = linear.interval(value, ctx)
        if low and high and low.at == high.at:
            _record(value - low.at, NIL, ctx)


def _within_size(room: Value, gap: Signs, ctx: Context) -> None:
    """A bound above |u| or u^2 is a bound on u from both sides."""
    for atom in room.atoms:
        match room.coefficients(atom, 2):
            case [rest, slope] if isinstance(atom, Abs) and ctx.glance(slope) == NEGATIVE:
                reach, inner = rest, slope * atom.args[0]
            case [rest, middle, curve] if len(room.atoms) == 1 and not middle and atom.symbols:
                if not rest.constant > 0 > curve.constant:
                    continue
                reach, inner = ctx.power(ctx.divide(rest, -curve), Value.of(HALF)), atom.value
            case _:
                continue
        for side in (inner, -inner):
            assume(reach + side, gap, ctx)


def consequences(value: Value, allowed: Signs, ctx: Context) -> Iterator[Fact]:
    """What the sign of a product says of its factors."""
    if value.atom or len(allowed) == 3:
        return
    number, factors = factored(value, ctx)
    if not number:
        return
    others, unsettled = of_number(number), []
    for base, exponent in factors.items():
        found = ctx.glance(base)
        if 0 not in allowed:
            found &= NONZERO
            yield base, NONZERO
        found = of_power(found, exponent)
        if len(found) == 1 and found != NIL:
            others = times(others, found)
        else:
            unsettled.append((base, exponent))
    if len(unsettled) == 1:
        ((base, exponent),) = unsettled
        wanted = times(allowed, others)
        possible = (s for s in (-1, 0, 1) if of_power(frozenset({s}), exponent) & wanted)
        yield base, frozenset(possible)


def _roots(value: Value, ctx: Context) -> None:
    """Where a product is zero, one of its factors is."""
    factors = factored(value, ctx)[1]
    bases = [base for base, power in factors.items() if power > 0 and 0 in ctx.glance(base)]
    if len(bases) > 1:
        options: list[Narrow] = [partial(assume, base, NIL) for base in bases]
        ctx.pending.append(Disjunction(options, value.symbols))


def _eliminate(value: Value, ctx: Context) -> None:
    """Solve value = 0 for one atom, and use the solution wherever that atom is made again."""
    for atom in sorted(value.atoms, key=lambda each: _preference(each, ctx), reverse=True):
        line = value.coefficients(atom)
        if isinstance(atom, Group) or atom in ctx.rewrites or line is None or len(line) != 2:
            continue
        if any(atom in part.nested_atoms() for part in line) or 0 in ctx.glance(line[1]):
            continue
        solution = ctx.cancel(ctx.divide(-line[0], line[1]))
        if atom.is_integer(ctx) and not ctx.is_integer(solution):
            if solution.rational is not None:
                raise Impossible(ctx)
            continue
        _rewrite(atom, solution, ctx)
        return


def _preference(atom: Atom, ctx: Context) -> tuple[bool, bool, int]:
    return isinstance(atom, Symbol | Member), not atom.is_integer(ctx), atom.serial


def _rewrite(atom: Atom, solution: Value, ctx: Context) -> None:
    own = ctx.glance(atom.value)
    ctx.rewrites[atom] = solution
    ctx.use("given equation")
    for other, old in list(ctx.rewrites.items()):
        if atom in old.nested_atoms():
            with suppress(Unproved):
                ctx.rewrites[other] = ctx.substitute(old, {})
    for fact, allowed in [(atom.value, own), *ctx.facts]:
        if atom not in fact.nested_atoms():
            continue
        try:
            rewritten = ctx.substitute(fact, {})
        except Unproved:
            continue  # the fact stays in its old form, which is still true
        if not signs.of_terms(rewritten, ctx) & allowed:
            raise Impossible(ctx)
        if rewritten.rational is None and len(allowed) < 3:
            _keep(rewritten, allowed, ctx)
            for base, implied in consequences(rewritten, allowed, ctx):
                _keep(base, implied, ctx)


def trust(value: Value, ctx: Context) -> None:
    """Take on board what follows from a value's being defined on the whole context."""
    for monomial in value.terms:
        for atom, exponent in monomial:
            if exponent < 0 or exponent.denominator != 1:
                defined = (s for s in (-1, 0, 1) if of_power(frozenset({s}), exponent))
                inner = atom.inner if isinstance(atom, Group) else atom.value
                signs.learn(inner, frozenset(defined), ctx)
    for atom in value.atoms:
        if isinstance(atom, Member):
            ctx.instantiate(atom)
        for part, allowed in atom.domain():
            signs.learn(part, allowed, ctx)
        if atom.continuous and not atom.level:
            for part in atom.parts:
                trust(part, ctx)
