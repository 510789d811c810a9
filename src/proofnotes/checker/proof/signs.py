"""Which signs can a value take? Each rule rules some out, the cheap ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof import asymptotics, balls, comparisons, linear, polynomial_signs
from proofnotes.checker.proof.rational import factored, primitive
from proofnotes.checker.proof.sign_arithmetic import flipped, of_number, of_power, plus, times
from proofnotes.checker.proof.values import ANY, NIL, Atom, Signs, Unproved, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context, Proof

MOST_DEPTH = 4
MOST_WORK = 1200


def signs(value: Value, ctx: Context, wanted: Signs | None, quick: bool = False) -> Signs:
    if (exact := value.rational) is not None:
        return of_number(exact)
    scale, core = primitive(value)
    rules = _QUICK if quick else len(_RULES)
    if scale > 0:
        return _search(core, ctx, wanted, rules)
    return flipped(_search(core, ctx, wanted and flipped(wanted), rules))


def learn(value: Value, allowed: Signs, ctx: Context) -> None:
    if value.rational is None:
        scale, core = primitive(value)
        ctx.known[core] = ctx.known.get(core, ANY) & times(allowed, of_number(scale))


def _search(value: Value, ctx: Context, wanted: Signs | None, rules: int) -> Signs:
    proof = ctx.proof
    found = ctx.known.get(value, ANY)
    for number, rule in enumerate(_RULES[:rules]):
        if len(found) <= 1 or (wanted and (found <= wanted or not found & wanted)):
            break
        costly = number >= _QUICK
        # A rule that ran deep in another search had less room, so it may run again from higher up.
        depth = proof.depth if costly else MOST_DEPTH * (proof.depth > 0)
        if ctx.tried.get((value, number), MOST_DEPTH + 1) <= depth:
            continue
        if (value, number) in proof.running or (costly and not _may_dig(proof)):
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
        ctx.tried[value, number] = depth
        found = ctx.known[value] = found & ctx.known.get(value, ANY)
    return found


def _may_dig(proof: Proof) -> bool:
    """Each costly rule that starts from the top may set off only so much work."""
    if proof.depth == 0:
        proof.deadline = proof.work + MOST_WORK
    return proof.depth < MOST_DEPTH and proof.work < proof.deadline


def own_signs(atom: Atom, ctx: Context) -> Signs:
    """What the atom's kind and arguments say, and what is known already."""
    return _search(atom.value, ctx, None, 1)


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


_RULES: list[Callable[[Value, Context], Signs]] = [
    of_terms,
    balls.signs,
    linear.signs,
    asymptotics.nearby_signs,
    _as_written,
    _of_factors,
    polynomial_signs.signs,
    comparisons.signs,
]
_QUICK = _RULES.index(_of_factors)
