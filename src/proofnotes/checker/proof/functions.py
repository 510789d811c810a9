"""Trigonometric functions, the error function and the floor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar

from flint import arb, fmpq

from proofnotes.checker.proof.powers import alternating
from proofnotes.checker.proof.rational import leading_sign
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.sign_arithmetic import flipped
from proofnotes.checker.proof.values import (
    ANY,
    HALF,
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Fact,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
    single,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

MOST_MULTIPLE = 8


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


class Wave(Function):
    complement: Atom

    def created(self, ctx: Context) -> None:
        self.complement = ctx.intern(Cos if isinstance(self, Sin) else Sin, self.args)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        gap = NONNEGATIVE if 0 in ctx.own_signs(self.complement) else POSITIVE
        return [(1 - self.value, gap), (1 + self.value, gap)]

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Where both an angle and its half appear, use the half."""
        return _common_angles(value, ctx)


class Sin(Wave):
    parity, in_balls = -1, "sin"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        return _sine_and_cosine(args[0], ctx)[0]

    def signs(self, ctx: Context) -> Signs:
        return _first_half_turn(self.argument, ctx) & flipped(_first_half_turn(-self.argument, ctx))

    def slope(self, ctx: Context) -> Value:
        return Cos.of(ctx, self.argument)


class Cos(Wave):
    """Its square is written with the sine."""

    parity, in_balls, folds = 1, "cos", True

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        return _sine_and_cosine(args[0], ctx)[1]

    def signs(self, ctx: Context) -> Signs:
        return _first_half_turn(self.argument + pi(ctx) * HALF, ctx)

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        if not 2 <= exponent <= 24:
            return None
        return exponent % 2, (1 - self.complement.value**2) ** int(exponent // 2)

    def slope(self, ctx: Context) -> Value:
        return -Sin.of(ctx, self.argument)


def _first_half_turn(angle: Value, ctx: Context) -> Signs:
    """The sine's signs, if the angle is between 0 and π."""
    found = ctx.signs(angle, POSITIVE)
    if found <= NONNEGATIVE:
        found |= ctx.signs(pi(ctx) - angle, POSITIVE)
    return found if found <= NONNEGATIVE else ANY


def _sine_and_cosine(angle: Value, ctx: Context) -> tuple[Value, Value]:
    ctx.use("trigonometry")
    sine, cosine = ZERO, ONE
    for monomial, number in angle.terms.items():
        count = abs(int(number.p)) if abs(number.p) <= MOST_MULTIPLE else 1
        special = _special_angle(single(monomial), number, ctx)
        s, c = special or _unit_angle(single(monomial) * (abs(number) / count), ctx)
        s = -s if number < 0 and not special else s
        for _ in range(1 if special else count):
            sine, cosine = sine * c + cosine * s, cosine * c - sine * s
    return sine, cosine


def _unit_angle(angle: Value, ctx: Context) -> tuple[Value, Value]:
    if isinstance(atom := angle.atom, Asin):
        return atom.argument, root(1 - atom.argument**2, ctx)
    if isinstance(atom, Atan):
        cosine = ctx.power(1 + atom.argument**2, Value.of(-HALF))
        return atom.argument * cosine, cosine
    return ctx.atom(Sin, angle), ctx.atom(Cos, angle)


def _special_angle(unit: Value, number: fmpq, ctx: Context) -> tuple[Value, Value] | None:
    """Whole turns and half turns, and multiples of 30 and 45 degrees."""
    turns = unit * number * pi(ctx) ** -1
    if turns.symbols:
        return (ZERO, alternating(turns, ctx)) if ctx.is_integer(turns) else None
    if (steps := (turns * 12).whole) is None or (steps % 2 and steps % 3):
        return None
    return _sine_in_steps(steps, ctx), _sine_in_steps(steps + 6, ctx)


def _sine_in_steps(steps: int, ctx: Context) -> Value:
    """sin(steps * 15 degrees)."""
    sign = -1 if steps % 24 > 12 else 1
    quarters = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}[min(steps % 12, 12 - steps % 12)]
    return sign * root(Value.of(fmpq(quarters, 4)), ctx)


def _common_angles(value: Value, ctx: Context) -> Value:
    waves = value.atoms_of(Wave)
    images: dict[Atom, Value] = {}
    for wave in waves:
        if any(other.argument * 2 == wave.argument for other in waves):
            sine, cosine = _unit_angle(wave.argument * HALF, ctx)
            images[wave] = 2 * sine * cosine if isinstance(wave, Sin) else 1 - 2 * sine**2
    return replace(value, images, ctx)


def harmonics(waves: Monomial) -> tuple[Value, dict[int, tuple[fmpq, fmpq]]]:
    """One angle t, and each k with its (a, b), for which the product is Σ a cos(kt) + b sin(kt)."""
    angles = {atom.args[0] for atom, _ in waves}
    if len(angles) != 1 or any(power not in range(MOST_MULTIPLE + 1) for _, power in waves):
        raise Unproved("not a product of waves of one angle")
    found = {0: (fmpq(1), fmpq(0))}
    for atom in (atom for atom, power in waves for _ in range(int(power))):
        before, found = found, {}
        for k, (a, b) in before.items():
            for step in (1, -1):
                more = (-step * b, step * a) if isinstance(atom, Sin) else (a, b)
                old = found.get(k + step, (fmpq(0), fmpq(0)))
                found[k + step] = old[0] + more[0] * HALF, old[1] + more[1] * HALF
    return angles.pop(), found


class Sigmoid(Function):
    """An odd, increasing function."""

    parity, increasing = -1, True

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.argument)

    def within(self, size: Value, gap: Signs) -> list[Fact]:
        return [(size - self.value, gap), (size + self.value, gap)]


class Atan(Sigmoid):
    in_balls = "atan"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        squares = {fmpq(0): 0, fmpq(1, 3): 2, fmpq(1): 3, fmpq(3): 4}
        return _inverse_angle(args[0], squares, ctx) or _odd(cls, args[0], ctx)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return self.within(pi(ctx) * HALF, POSITIVE)

    def slope(self, ctx: Context) -> Value:
        return ctx.divide(ONE, 1 + self.argument**2)


class Asin(Sigmoid):
    in_balls = "asin"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        if not (ctx.is_nonnegative(1 - args[0]) and ctx.is_nonnegative(1 + args[0])):
            raise Unproved("asin's argument may be outside [-1, 1]")
        squares = {fmpq(1, 4): 2, HALF: 3, fmpq(3, 4): 4, fmpq(1): 6}
        return _inverse_angle(args[0], squares, ctx) or _odd(cls, args[0], ctx)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return self.within(pi(ctx) * HALF, NONNEGATIVE)

    def slope(self, ctx: Context) -> Value:
        return ctx.power(1 - self.argument**2, Value.of(-HALF))


def _inverse_angle(value: Value, steps: dict[fmpq, int], ctx: Context) -> Value | None:
    """`steps` gives the angle, in steps of 15 degrees, for some squares of the argument."""
    square = None if value.symbols else (value * value).rational
    if square not in steps or len(found := ctx.signs(value)) != 1:
        return None
    return pi(ctx) * fmpq(steps[square] * min(found), 12)


def _odd(kind: type[Function], argument: Value, ctx: Context) -> Value:
    return kind.plain(ctx, argument) if argument else ZERO


class Erf(Sigmoid):
    in_balls = "erf"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        ctx.use("error function")
        return _undone(args[0], ErfInverse) or _odd(cls, args[0], ctx)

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
        return _undone(args[0], Erf) or _odd(cls, args[0], ctx)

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
