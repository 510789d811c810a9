"""Sines and cosines, and their inverses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof.functions import Function, Sigmoid, odd, pi, root
from proofnotes.checker.proof.powers import alternating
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
    Unproved,
    Value,
    single,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


MOST_MULTIPLE = 8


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


class Atan(Sigmoid):
    in_balls = "atan"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        squares = {fmpq(0): 0, fmpq(1, 3): 2, fmpq(1): 3, fmpq(3): 4}
        return _inverse_angle(args[0], squares, ctx) or odd(cls, args[0], ctx)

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
        return _inverse_angle(args[0], squares, ctx) or odd(cls, args[0], ctx)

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
