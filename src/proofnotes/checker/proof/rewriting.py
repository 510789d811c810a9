"""Substitution, renaming and differentiation of values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from proofnotes.checker.proof.rational import base_of, leading_sign
from proofnotes.checker.proof.values import (
    ZERO,
    Atom,
    Exponent,
    Substitution,
    Unproved,
    Value,
    product,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


def replace(value: Value, images: Mapping[Atom, Value], ctx: Context) -> Value:
    """Put values in place of outermost atoms, showing that their powers are defined."""
    if not images:
        return value
    powers: dict[tuple[Atom, Exponent], Value] = {}
    terms = []
    for key, coefficient in value.collected(images.__contains__).items():
        for atom, exponent in key:
            if (atom, exponent) not in powers:
                powers[atom, exponent] = ctx.power(images[atom], Value.of(exponent))
        terms.append(product([coefficient, *(powers[each] for each in key)]))
    ctx.spend(len(value.terms))
    return total(terms)


def substitute(value: Value, values: Substitution, ctx: Context) -> Value:
    """With nothing to substitute, every atom is rebuilt, which shows that the value is defined."""
    atoms = [atom for atom in value.atoms if not values or not atom.symbols.isdisjoint(values)]
    return replace(value, {atom: atom.rebuilt(ctx, values) for atom in atoms}, ctx)


def confirm(value: Value, ctx: Context) -> None:
    """Refuses unless each power of each atom is defined."""
    for atom, exponent in dict.fromkeys(power for monomial in value.terms for power in monomial):
        ctx.spend()
        if exponent > 0 and exponent.denominator == 1:
            atom.confirm(ctx)
        else:
            ctx.power(atom.rebuilt(ctx, {}), Value.of(exponent))


def rename(value: Value, old: Symbol, new: Symbol, ctx: Context) -> Value:
    """The same formula in a symbol that it does not hold yet. Nothing needs showing."""
    renamed: dict[Atom, tuple[Atom, int]] = {old: (new, 1)}

    def in_atom(atom: Atom) -> tuple[Atom, int]:
        if old not in atom.symbols:
            return atom, 1
        if atom not in renamed:
            args, sign = _mapped(atom.args, in_value), 1
            if atom.parity and leading_sign(args[0]) < 0:
                args, sign = (-args[0],), atom.parity
            renamed[atom] = ctx.intern(type(atom), args), sign
        return renamed[atom]

    def in_value(part: Value) -> Value:
        if old not in part.symbols:
            return part
        terms = []
        for monomial, number in part.terms.items():
            powers = []
            for atom, exponent in monomial:
                image, sign = in_atom(atom)
                if sign < 0 and exponent.denominator != 1:
                    raise Unproved("a root of an odd function")
                number = -number if sign < 0 and exponent % 2 else number
                powers.append(Value.product([(image, exponent)]))
            terms.append(product(powers) * number)
        return total(terms)

    return in_value(value)


def _mapped(data: Any, change: Callable[[Value], Value]) -> Any:
    if isinstance(data, Value):
        return change(data)
    return tuple(_mapped(item, change) for item in data) if isinstance(data, tuple) else data


def derivative(value: Value, symbol: Symbol, ctx: Context) -> Value:
    """The product and chain rules. A root is differentiable only where its base is positive."""
    slopes = {atom: atom.derivative(ctx, symbol) for atom in value.atoms if symbol in atom.symbols}
    terms = [ZERO]
    for monomial, number in value.terms.items():
        for atom, exponent in monomial:
            if atom not in slopes:
                continue
            if exponent.denominator != 1 and not ctx.is_positive(base_of(atom)):
                raise Unproved("a root whose base may be zero")
            lowered = [(each, power - (each is atom)) for each, power in monomial]
            terms.append(Value.product(lowered, number) * exponent * slopes[atom])
    ctx.spend(len(terms))
    return total(terms)
