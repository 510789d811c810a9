"""Each known function in terms of the atoms, with the conditions for it to be defined."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from proofnotes.checker.proof import gammas
from proofnotes.checker.proof.branches import absolute, indicator
from proofnotes.checker.proof.functions import Erf, ErfInverse, Floor, euler_gamma, pi, root
from proofnotes.checker.proof.incomplete import IncompleteBeta, LowerGamma
from proofnotes.checker.proof.trigonometry import Asin, Atan, Cos, Sin
from proofnotes.checker.proof.values import (
    HALF,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Signs,
    Unproved,
    Value,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def call(name: str, args: list[Value], ctx: Context) -> Value:
    rule = _CALLS.get(name if name in _ANY_COUNT else f"{name}/{len(args)}")
    if rule is None:
        raise Unproved(f"no rule for {name}")
    return rule(ctx, *args)


def quotient(ctx: Context, numerator: Value, denominator: Value) -> Value:
    ctx.require(denominator, NONZERO)
    return ctx.divide(numerator, denominator)


def power(ctx: Context, base: Value, exponent: Value) -> Value:
    if (exact := exponent.rational) is not None:
        if exact.q != 1:
            ctx.require(base, NONNEGATIVE if exact > 0 else POSITIVE)
        elif exact < 0:
            ctx.require(base, NONZERO)
    elif ctx.lenient and ctx.has_sign(exponent, NEGATIVE):
        ctx.require(base, NONZERO)
    return ctx.power(base, exponent)


def _needing(ctx: Context, value: Value, wanted: Signs) -> Value:
    ctx.require(value, wanted)
    return value


def _inside(ctx: Context, value: Value, gap: Signs) -> Value:
    """The value, which must lie between -1 and 1."""
    ctx.require(1 - value, gap)
    ctx.require(1 + value, gap)
    return value


def _log(ctx: Context, value: Value) -> Value:
    return ctx.log(_needing(ctx, value, POSITIVE))


def _gamma(ctx: Context, value: Value) -> Value:
    if ctx.is_integer(value):
        ctx.require(value, POSITIVE)
    if ctx.lenient and not gammas.avoids_poles(value, ctx):
        return gammas.Gamma.plain(ctx, value)  # its poles are not in the domain
    return gammas.gamma(value, ctx)


def _double_factorial(ctx: Context, value: Value) -> Value:
    half = value * HALF
    if not (ctx.is_positive(half + 1) and any(map(ctx.is_integer, (half, half + HALF)))):
        raise Unproved("a double factorial of unknown parity")
    even = ctx.power(Value.of(2), half) * gammas.gamma(half + 1, ctx)
    return even if ctx.is_integer(half) else even * root(ctx.divide(Value.of(2), pi(ctx)), ctx)


def _rising(ctx: Context, start: Value, count: Value) -> Value:
    if (small := count.whole) is not None and 0 <= small <= gammas.MOST_SHIFT:
        return gammas.rising(start, small)
    if not (ctx.is_positive(start) and ctx.is_positive(start + count)):
        raise Unproved("a rising factorial that may cross zero")
    return ctx.divide(gammas.gamma(start + count, ctx), gammas.gamma(start, ctx))


def _incomplete_beta(ctx: Context, first: Value, second: Value, start: Value, end: Value) -> Value:
    upper, lower = (IncompleteBeta.of(ctx, first, second, at) for at in (end, start))
    return upper - lower


def _larger(ctx: Context, first: Value, second: Value) -> Value:
    return (first + second + absolute(first - second, ctx)) * HALF


def _step(ctx: Context, value: Value, at_zero: Value) -> Value:
    return indicator(value, POSITIVE, ctx) + at_zero * indicator(value, NIL, ctx)


def _sinh(ctx: Context, value: Value) -> Value:
    return (ctx.exp(value) - ctx.exp(-value)) * HALF


def _cosh(ctx: Context, value: Value) -> Value:
    return (ctx.exp(value) + ctx.exp(-value)) * HALF


def _asinh(ctx: Context, value: Value) -> Value:
    inner = value + root(value**2 + 1, ctx)
    ctx.assume(inner, POSITIVE)  # the root exceeds |value|
    return ctx.log(inner)


def _acosh(ctx: Context, value: Value) -> Value:
    ctx.require(value - 1, NONNEGATIVE)
    return ctx.log(value + root(value**2 - 1, ctx))


_ANY_COUNT = {"Max", "Min"}
_CALLS: dict[str, Callable[..., Value]] = {
    "exp/1": lambda ctx, x: ctx.exp(x),
    "log/1": _log,
    "sqrt/1": lambda ctx, x: power(ctx, x, Value.of(HALF)),
    "sin/1": Sin.of,
    "cos/1": Cos.of,
    "tan/1": lambda ctx, x: quotient(ctx, Sin.of(ctx, x), Cos.of(ctx, x)),
    "cot/1": lambda ctx, x: quotient(ctx, Cos.of(ctx, x), Sin.of(ctx, x)),
    "sec/1": lambda ctx, x: quotient(ctx, ONE, Cos.of(ctx, x)),
    "csc/1": lambda ctx, x: quotient(ctx, ONE, Sin.of(ctx, x)),
    "asin/1": lambda ctx, x: Asin.of(ctx, _inside(ctx, x, NONNEGATIVE)),
    "acos/1": lambda ctx, x: pi(ctx) * HALF - Asin.of(ctx, _inside(ctx, x, NONNEGATIVE)),
    "atan/1": Atan.of,
    "sinh/1": _sinh,
    "cosh/1": _cosh,
    "tanh/1": lambda ctx, x: quotient(ctx, _sinh(ctx, x), _cosh(ctx, x)),
    "coth/1": lambda ctx, x: quotient(ctx, _cosh(ctx, x), _sinh(ctx, x)),
    "asinh/1": _asinh,
    "acosh/1": _acosh,
    "atanh/1": lambda ctx, x: (_log(ctx, 1 + x) - _log(ctx, 1 - x)) * HALF,
    "Abs/1": lambda ctx, x: absolute(x, ctx),
    "sign/1": lambda ctx, x: indicator(x, POSITIVE, ctx) - indicator(x, NEGATIVE, ctx),
    "floor/1": Floor.of,
    "ceiling/1": lambda ctx, x: -Floor.of(ctx, -x),
    "Mod/2": lambda ctx, x, y: x - y * Floor.of(ctx, quotient(ctx, x, y)),
    "Max": lambda ctx, *xs: reduce(lambda x, y: _larger(ctx, x, y), xs),
    "Min": lambda ctx, *xs: reduce(lambda x, y: x + y - _larger(ctx, x, y), xs),
    "Heaviside/1": lambda ctx, x: _step(ctx, x, Value.of(HALF)),
    "Heaviside/2": _step,
    "KroneckerDelta/2": lambda ctx, i, j: indicator(i - j, NIL, ctx),
    "factorial/1": lambda ctx, x: _gamma(ctx, x + 1),
    "factorial2/1": _double_factorial,
    "binomial/2": gammas.Binomial.of,
    "RisingFactorial/2": _rising,
    "FallingFactorial/2": lambda ctx, x, k: _rising(ctx, x - k + 1, k),
    "harmonic/1": lambda ctx, x: gammas.Polygamma.of(ctx, ZERO, x + 1) + euler_gamma(ctx),
    "gamma/1": _gamma,
    "loggamma/1": lambda ctx, x: ctx.log(gammas.gamma(_positive(ctx, x), ctx)),
    "polygamma/2": gammas.Polygamma.of,
    "beta/2": lambda ctx, a, b: gammas.beta(a, b, ctx),
    "lowergamma/2": LowerGamma.of,
    "uppergamma/2": lambda ctx, s, x: gammas.gamma(s, ctx) - LowerGamma.of(ctx, s, x),
    "betainc/4": _incomplete_beta,
    "betainc_regularized/4": lambda ctx, a, b, start, end: ctx.divide(
        _incomplete_beta(ctx, a, b, start, end), gammas.beta(a, b, ctx)
    ),
    "erf/1": Erf.of,
    "erfc/1": lambda ctx, x: 1 - Erf.of(ctx, x),
    "erfinv/1": lambda ctx, x: ErfInverse.of(ctx, _inside(ctx, x, POSITIVE)),
    "erfcinv/1": lambda ctx, x: ErfInverse.of(ctx, _inside(ctx, 1 - x, POSITIVE)),
    "zeta/1": gammas.Zeta.of,
}


def _positive(ctx: Context, value: Value) -> Value:
    if not ctx.is_positive(value):
        raise Unproved("loggamma's argument may not be positive")
    return value
