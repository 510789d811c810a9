"""Partial fractions, where the denominator splits into linear factors."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof.rational import factored, raised
from proofnotes.checker.proof.values import ZERO, Unproved, Value, product, total

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

MOST_POLES = 8


def partial_fractions(
    value: Value, symbol: Symbol, ctx: Context
) -> tuple[list[Value], list[tuple[Value, Value, int]]]:
    """A polynomial's coefficients, and each (c, pole, k) of the terms c / (symbol - pole)^k."""
    number, factors = factored(value, ctx)
    varying = {base: power for base, power in factors.items() if symbol in base.symbols}
    if any(
        power.denominator != 1 or not base.polynomial(symbol) for base, power in varying.items()
    ):
        raise Unproved("not a rational function")
    poles = {base: -int(power) for base, power in varying.items() if power < 0}
    if sum(poles.values()) > MOST_POLES:
        raise Unproved("too many poles")
    fractions = []
    for base, count in poles.items():
        if (line := base.linear(symbol)) is None:
            raise Unproved("a denominator that is not linear")
        pole = ctx.divide(-line[0], line[1])
        others = product(raised(b, power, ctx) for b, power in factors.items() if b != base)
        rest = ctx.divide(others * number, line[1] ** count)
        for order in range(count):
            residue = ctx.substitute(rest, {symbol: pole}) * fmpq(1, math.factorial(order))
            fractions.append((ctx.cancel(residue), pole, count - order))
            rest = ctx.derivative(rest, symbol)
    parts = (c * ctx.power(symbol.value - pole, Value.of(-k)) for c, pole, k in fractions)
    left = ctx.cancel(value - total(parts))
    polynomial = left.polynomial(symbol) if left else [ZERO]
    if polynomial is None:
        raise Unproved("the fractions do not add up")
    return polynomial, fractions
