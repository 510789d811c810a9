"""Is a value zero? Clear its denominators, and use the relations between its atoms."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import big_relations, linear
from proofnotes.checker.proof.rational import base_of, factored, together
from proofnotes.checker.proof.values import NIL, POSITIVE, Atom, Unproved, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

ROUNDS = 4
FEW_VALUES = 3


def simplify(value: Value, ctx: Context) -> Value:
    """An equal value, often with fewer atoms."""
    for _ in range(ROUNDS):
        before = value
        if ctx.rewrites and any(atom in ctx.rewrites for atom in value.nested_atoms()):
            with suppress(Unproved):
                value = ctx.substitute(value, {})
        for kind in dict.fromkeys(type(atom) for atom in value.atoms):
            if kind.tidy.__func__ is not Atom.tidy.__func__:  # type: ignore[attr-defined]
                with suppress(Unproved):
                    value = kind.tidy(value, ctx)
        if value == before:
            break
    return value


def is_zero(value: Value, ctx: Context) -> bool:
    for _ in range(ROUNDS):
        ctx.spend(len(value.terms))
        before = value
        common, value = together(simplify(value, ctx))
        if not value or any(ctx.own_signs(atom) <= NIL for atom in common):
            return True
        if value == before:
            break
    if value.rational is not None:
        return False
    if _by_given_equations(value, ctx) or big_relations.vanishes(value, ctx):
        return True
    _suggest_few_values(value, ctx)
    return False


def _suggest_few_values(value: Value, ctx: Context) -> None:
    """An integer with only a few values, such as a bit, may be taken value by value."""
    bounded = {atom for fact, _ in ctx.facts for atom in fact.atoms}
    for atom in value.nested_atoms():
        if atom in bounded and atom.is_integer(ctx):
            low, high = linear.interval(atom.value, ctx)
            if low and high and high.at - low.at < FEW_VALUES:
                ctx.suggest(atom.value - low.at, NIL, POSITIVE)


def _by_given_equations(value: Value, ctx: Context) -> bool:
    """Use the equations that could not be solved for an atom."""
    equations = [together(fact) for fact, allowed in ctx.facts if allowed == NIL]
    if equations and ctx.glance(value) <= NIL:
        return True
    for common, equation in equations:
        if equation and all(ctx.is_nonzero(base_of(atom)) for atom in common):
            value = _remainder(value, equation, ctx)
    return bool(equations) and (
        not value or any(ctx.glance(base) <= NIL for base in factored(value, ctx)[1])
    )


def _remainder(value: Value, equation: Value, ctx: Context) -> Value:
    """A nonzero multiple of the value, less a multiple of the equation."""
    for atom in reversed(equation.atoms):
        divisor, terms = equation.coefficients(atom), value.coefficients(atom)
        if atom.folds or not divisor or not terms or 0 in ctx.glance(divisor[-1]):
            continue
        while terms and len(terms) >= len(divisor):
            shift = atom.value ** (len(terms) - len(divisor))
            value = value * divisor[-1] - equation * terms[-1] * shift
            ctx.spend(1 + len(value.terms))
            terms = value.coefficients(atom)
        break
    return value
