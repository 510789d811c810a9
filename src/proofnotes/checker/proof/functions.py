"""What named functions share; constants, the error function and the floor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar

from flint import arb

from proofnotes.checker.proof.rational import leading_sign
from proofnotes.checker.proof.values import (
    HALF,
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Fact,
    Signs,
    Substitution,
    Unproved,
    Value,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


class Constant(Atom):
    """π or Euler's constant."""

    def signs(self, ctx: Context) -> Signs:
        return POSITIVE

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return self.value

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return arb.pi() if self.args[0] == "pi" else arb.const_euler()


def pi(ctx: Context) -> Value:
    return ctx.atom(Constant, "pi")


def euler_gamma(ctx: Context) -> Value:
    return ctx.atom(Constant, "euler_gamma")


def root(value: Value, ctx: Context) -> Value:
    return ctx.power(value, Value.of(HALF))


class Function(Atom):
    """A named function. It is differentiated by its last argument only."""

    continuous = True
    in_balls: ClassVar[str | None] = None

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        """The function's value, once the arguments are shown to be in its domain."""
        raise NotImplementedError

    @classmethod
    def plain(cls, ctx: Context, *args: Value) -> Value:
        args = tuple(map(ctx.cancel, args))
        if cls.parity and leading_sign(args[0]) < 0:
            return cls.parity * ctx.atom(cls, -args[0])
        return ctx.atom(cls, *args)

    @property
    def argument(self) -> Value:
        return self.args[-1]

    def slope(self, ctx: Context) -> Value:
        raise Unproved(f"cannot differentiate {type(self).__name__}")

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return self.of(ctx, *(ctx.substitute(part, values) for part in self.args))

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        if any(symbol in part.symbols for part in self.args[:-1]):
            raise Unproved("a derivative by a function's parameter")
        return self.slope(ctx) * ctx.derivative(self.argument, symbol)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        if self.in_balls is None:
            return super().ball(enclose)
        return getattr(enclose(self.argument), self.in_balls)()


class Sigmoid(Function):
    """An odd, increasing function."""

    parity, increasing = -1, True

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.argument)

    def within(self, size: Value, gap: Signs) -> list[Fact]:
        return [(size - self.value, gap), (size + self.value, gap)]


def odd(kind: type[Function], argument: Value, ctx: Context) -> Value:
    return kind.plain(ctx, argument) if argument else ZERO


class Erf(Sigmoid):
    in_balls = "erf"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        ctx.use("error function")
        return _undone(args[0], ErfInverse) or odd(cls, args[0], ctx)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return self.within(ONE, POSITIVE)

    def slope(self, ctx: Context) -> Value:
        return 2 * ctx.divide(ctx.exp(-(self.argument**2)), root(pi(ctx), ctx))


class ErfInverse(Sigmoid):
    in_balls = "erfinv"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        if not (ctx.is_positive(1 - args[0]) and ctx.is_positive(1 + args[0])):
            raise Unproved("erfinv's argument may be outside (-1, 1)")
        ctx.use("error function")
        return _undone(args[0], Erf) or odd(cls, args[0], ctx)

    def slope(self, ctx: Context) -> Value:
        return root(pi(ctx), ctx) * ctx.exp(self.value**2) * HALF


def _undone(value: Value, inverse: type[Function]) -> Value | None:
    for sign in (1, -1):
        if isinstance(atom := (sign * value).atom, inverse):
            return sign * atom.argument
    return None


class Floor(Function):
    continuous = False

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        whole = sum((term for term in args[0].summands() if ctx.is_integer(term)), ZERO)
        whole += (args[0] - whole).constant.floor()
        rest = args[0] - whole
        for shift in (0, -1):
            if ctx.is_nonnegative(rest - shift) and ctx.is_positive(shift + 1 - rest):
                return whole + shift
        return whole + cls.plain(ctx, rest)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        gap = self.argument - self.value
        return [(gap, NONNEGATIVE), (1 - gap, POSITIVE)]

    def is_integer(self, ctx: Context) -> bool:
        return True
