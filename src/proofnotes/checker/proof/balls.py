"""Constants, enclosed in ball arithmetic."""

from __future__ import annotations

from typing import TYPE_CHECKING

import flint
from flint import arb, fmpq

from proofnotes.checker.proof.values import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    Fact,
    Signs,
    Unproved,
    Value,
    rational,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def signs(value: Value, ctx: Context) -> Signs:
    if value.symbols:
        return ANY
    for bits in (64, 512):
        with flint.ctx.workprec(bits):
            ball = _enclose(value)
            if ball > 0 or ball < 0:
                ctx.use("ball arithmetic")
                return POSITIVE if ball > 0 else NEGATIVE
    return ANY


def bounds(value: Value) -> list[Fact]:
    """Rational bounds on a constant of ordinary size."""
    with flint.ctx.workprec(64):
        try:
            ball = _enclose(value)
        except Unproved:
            return []
        if not (arb(2) ** -200 < abs(ball) < arb(2) ** 200):
            return []
        low, high = _exact(ball.lower()), _exact(ball.upper())
    return [(value - low, NONNEGATIVE), (-value + high, NONNEGATIVE)]


def _exact(point: arb) -> fmpq:
    mantissa, exponent = point.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _enclose(value: Value) -> arb:
    balls = {atom: atom.ball(_enclose) for atom in value.atoms}
    result = arb(0)
    for monomial, number in value.terms.items():
        term = arb(number)
        for atom, exponent in monomial:
            term *= balls[atom] ** arb(rational(exponent))
        result += term
    return result
