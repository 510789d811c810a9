"""How fast does a product grow, as a symbol w becomes large?

A scale is a product of powers of w and of log w, and of exponentials of unbounded scales.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.powers import Exp, Log
from proofnotes.checker.proof.values import (
    NIL,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Unproved,
    Value,
    single,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


class Remainder(Atom):
    """Some function that stays bounded as w grows. Each stands for a different one."""


def remainder(large: Symbol, ctx: Context) -> Value:
    return ctx.atom(Remainder, len(ctx.proof.atoms), large.value)


def by_scale(series: Value, large: Symbol) -> dict[Monomial, Value]:
    return series.collected(lambda a: large in a.symbols and not isinstance(a, Remainder))


def is_exact(coefficient: Value) -> bool:
    return not coefficient.atoms_of(Remainder)


def trend(scale: Monomial, large: Symbol, ctx: Context) -> int:
    """1 if the scale tends to infinity, -1 if it tends to zero, 0 if it is constantly 1."""
    log = ctx.intern(Log, (large.value,))
    powers: dict[Atom, Exponent] = dict(scale)
    plain, logs = powers.pop(large, 0), powers.pop(log, 0)
    if not all(isinstance(atom, Exp) for atom in powers):
        raise Unproved("not a scale")
    if not powers:
        return _sign(plain or logs)
    exponent = log.value * plain + total(atom.args[0] * power for atom, power in powers.items())
    found = leading(exponent, large, ctx)
    if found is None:
        return _sign(logs)
    return strict_sign(found[1], ctx)


def _sign(number: Exponent) -> int:
    return (number > 0) - (number < 0)


def strict_sign(coefficient: Value, ctx: Context) -> int:
    if not is_exact(coefficient):
        raise Unproved("too few terms")
    found = ctx.signs(coefficient)
    if len(found) != 1 or found == NIL:
        ctx.suggest(coefficient)
        raise Unproved("a leading coefficient of unknown sign")
    return min(found)


def compare(first: Monomial, second: Monomial, large: Symbol, ctx: Context) -> int:
    (ratio,) = (single(first) * single(second) ** -1).terms
    return trend(ratio, large, ctx)


def significant(series: Value, large: Symbol, ctx: Context) -> dict[Monomial, Value]:
    """The scales whose coefficients are not known to be zero."""
    return {
        scale: part
        for scale, part in by_scale(series, large).items()
        if len(part.terms) == 1 or not (is_exact(part) and ctx.is_zero(part))
    }


def leading(series: Value, large: Symbol, ctx: Context) -> tuple[Monomial, Value] | None:
    """The scale that outgrows the others, with its coefficient. None if the series is zero."""
    parts = significant(series, large, ctx)
    for scale in parts:
        coefficient = ZERO
        try:
            for other, part in parts.items():
                if (order := compare(other, scale, large, ctx)) > 0:
                    break
                coefficient += part if order == 0 else ZERO
            else:
                return scale, coefficient
        except Unproved:
            continue
    if parts:
        raise Unproved("no term is known to lead")
    return None
