"""Absolute values, indicators, and values that count only where a condition holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from flint import arb

from proofnotes.checker.proof.rational import factored, leading_sign, primitive, raised
from proofnotes.checker.proof.sign_arithmetic import of_number, times
from proofnotes.checker.proof.values import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Fact,
    Impossible,
    Signs,
    Substitution,
    Unproved,
    Value,
    product,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


class Branching(Atom):
    """An atom whose formula depends on the sign of its first argument."""

    cases: tuple[Signs, ...] = (POSITIVE, NEGATIVE, NIL)


class Abs(Branching):
    continuous = folds = True
    parity = 1
    cases = (NONNEGATIVE, NEGATIVE)

    def signs(self, ctx: Context) -> Signs:
        return frozenset(map(abs, ctx.signs(self.args[0])))

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return [(self.value + side, NONNEGATIVE) for side in (self.args[0], -self.args[0])]

    def is_integer(self, ctx: Context) -> bool:
        return ctx.is_integer(self.args[0])

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        even = 2 * int(exponent / 2)
        if 2 <= even <= 12 or (even and len(self.args[0].terms) == 1):
            return exponent - even, self.args[0] ** even
        return None

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return absolute(ctx.substitute(self.args[0], values), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return ctx.divide(self.value, self.args[0]) * ctx.derivative(self.args[0], symbol)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return abs(enclose(self.args[0]))


class Indicator(Branching):
    folds = True

    def signs(self, ctx: Context) -> Signs:
        return NONNEGATIVE

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return [(1 - self.value, NONNEGATIVE)]

    def is_integer(self, ctx: Context) -> bool:
        return True

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        return (1, ONE) if exponent > 0 and exponent != 1 else None


class Delta(Indicator):
    """1 where the argument is zero, and 0 elsewhere."""

    parity = 1
    cases = (NONZERO, NIL)

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return indicator(ctx.substitute(self.args[0], values), NIL, ctx)


class Step(Indicator):
    """1 where the argument is positive, and 0 elsewhere."""

    cases = (POSITIVE, NONPOSITIVE)

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return indicator(ctx.substitute(self.args[0], values), POSITIVE, ctx)


class Guarded(Branching):
    """A value where the test has one of some signs, and 0 where it may be undefined."""

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        test, allowed, inner = self.args
        return where(
            ctx.substitute(test, values), allowed, lambda c: c.substitute(inner, values), ctx
        )


def absolute(value: Value, ctx: Context, irreducible: bool = False) -> Value:
    found = ctx.signs(value)
    if found <= NONNEGATIVE or found <= NONPOSITIVE:
        return value if found <= NONNEGATIVE else -value
    if irreducible:
        ctx.use("absolute values")
        ctx.suggest(value, *Abs.cases)
        return ctx.atom(Abs, value * leading_sign(value))
    number, factors = factored(value, ctx)
    return abs(number) * product(
        raised(base if count.denominator != 1 else absolute(base, ctx, True), count, ctx)
        for base, count in factors.items()
    )


def indicator(test: Value, allowed: Signs, ctx: Context) -> Value:
    """1 where the test has one of the allowed signs, and 0 elsewhere."""
    found = ctx.signs(test, allowed)
    if found <= allowed or not found & allowed:
        return ONE if found <= allowed else ZERO
    scale, core = primitive(test)
    allowed, found = (times(each, of_number(scale)) for each in (allowed, found))
    ctx.suggest(core, allowed, ANY - allowed)
    zero = ctx.atom(Delta, core) if 0 in found else ZERO
    above = ZERO
    if 1 in found:
        above = ctx.atom(Step, core) if -1 in found else 1 - zero
    parts = {1: above, 0: zero, -1: 1 - above - zero}
    return total(parts[sign] for sign in sorted(allowed))


def where(test: Value, allowed: Signs, make: Callable[[Context], Value], ctx: Context) -> Value:
    """A value that is made, and counts, only where the test has one of the allowed signs."""
    weight = indicator(test, allowed, ctx)
    if weight.rational is not None:
        return make(ctx) if weight else ZERO
    branch = ctx.child()
    try:
        branch.assume(test, allowed)
    except Impossible:
        return ZERO
    try:
        value = make(branch)
    except Impossible as error:
        raise Unproved("a branch is undefined") from error
    if ctx.is_defined(value):
        return weight * value
    return ctx.atom(Guarded, test, allowed, value)
