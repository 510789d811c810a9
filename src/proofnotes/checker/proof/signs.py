"""Which signs can a value take? Each rule rules some out, the cheap ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof import asymptotics, balls, comparisons, linear, polynomial_signs
from proofnotes.checker.proof.rational import factored, primitive
from proofnotes.checker.proof.sign_arithmetic import flipped, of_number, of_power, plus, times
from proofnotes.checker.proof.values import ANY, NIL, Signs, Unproved, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_DEPTH = 4


def signs(value: Value, ctx: Context, wanted: Signs | None, quick: bool = False) -> Signs:
    if (exact := value.rational) is not None:
        return of_number(exact)
    scale, core = primitive(value)
    if scale > 0:
        return _search(core, ctx, wanted, quick)
    return flipped(_search(core, ctx, wanted and flipped(wanted), quick))


def learn(value: Value, allowed: Signs, ctx: Context) -> None:
    if value.rational is None:
        scale, core = primitive(value)
        ctx.known[core] = ctx.known.get(core, ANY) & times(allowed, of_number(scale))


def _search(value: Value, ctx: Context, wanted: Signs | None, quick: bool) -> Signs:
    proof = ctx.proof
    found = ctx.known.get(value, ANY)
    for number, (rule, costly) in enumerate(_RULES):
        if len(found) <= 1 or (wanted and (found <= wanted or not found & wanted)):
            break
        if costly and (quick or proof.depth >= MOST_DEPTH):
            break
        # A rule that ran deep in another search had less room, so it may run again from higher up.
        if ctx.tried.get((value, number), MOST_DEPTH + 1) <= proof.depth:
            continue
        if (value, number) in proof.running:
            break
        ctx.spend()
        proof.running.add((value, number))
        proof.depth += costly
        try:
            found &= rule(value, ctx)
        except Unproved:
            pass
        finally:
            proof.depth -= costly
            proof.running.remove((value, number))
        ctx.tried[value, number] = proof.depth
        found = ctx.known[value] = found & ctx.known.get(value, ANY)
    return found


def of_terms(value: Value, ctx: Context) -> Signs:
    """A sum of products has the sign that all its terms share."""
    if atom := value.atom:
        return atom.signs(ctx)
    found = NIL
    for monomial, number in value.terms.items():
        powers = (of_power(ctx.glance(atom.value), exponent) for atom, exponent in monomial)
        found = plus(found, reduce(times, powers, of_number(number)))
        if found == ANY:
            break
    return found


def _as_written(value: Value, ctx: Context) -> Signs:
    """Multiplying out hides squares, so ask the form in which the value was written."""
    found = ANY
    for written, rule in ctx.forms.get(value.shape, ()):
        scale, core = primitive(written)
        if core == value:
            found &= times(rule(ctx), of_number(scale))
    return found


def _of_factors(value: Value, ctx: Context) -> Signs:
    if value.atom:
        return ANY
    simpler = ctx.simplify(value)
    number, factors = factored(simpler, ctx)
    if list(factors.items()) == [(value, 1)]:
        return ANY
    return of_product(number, (of_power(ctx.signs(b), power) for b, power in factors.items()))


def of_product(number: fmpq, factors: Iterable[Signs]) -> Signs:
    return reduce(times, factors, of_number(number))


_RULES: list[tuple[Callable[[Value, Context], Signs], bool]] = [
    (of_terms, False),
    (balls.signs, False),
    (linear.signs, False),
    (asymptotics.nearby_signs, False),
    (_as_written, False),
    (_of_factors, True),
    (polynomial_signs.signs, True),
    (comparisons.signs, True),
]
