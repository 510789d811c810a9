"""The gamma function and its relatives."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpz

from proofnotes.checker.proof.functions import Function, euler_gamma, pi, root
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.trigonometry import Sin
from proofnotes.checker.proof.values import (
    ANY,
    HALF,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Atom,
    Signs,
    Unproved,
    Value,
    product,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_EXACT = 20_000
MOST_SHIFT = 120


def rising(start: Value, count: int) -> Value:
    return product(start + step for step in range(count))


def falling(start: Value, count: int) -> Value:
    return rising(start - count + 1, count)


class Recurrent(Function):
    """A function whose value at x + 1 follows from that at x, x being the argument at `place`."""

    place = -1

    def shifted(self, ctx: Context, steps: int) -> Value:
        """The value `steps` further up, which is defined wherever this one is."""
        raise NotImplementedError

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Write each atom in terms of the lowest of those a whole number of steps away."""
        atoms = value.atoms_of(cls)
        images: dict[Atom, Value] = {}
        for atom in atoms:
            below = [(atom.steps_above(other, ctx), other) for other in atoms if other is not atom]
            steps, lowest = max(below, key=lambda each: each[0], default=(0, atom))
            if 0 < steps <= MOST_SHIFT:
                ctx.use("gamma recurrence")
                images[atom] = lowest.shifted(ctx, steps)
        return replace(value, images, ctx)

    def steps_above(self, other: Recurrent, ctx: Context) -> int:
        gaps = [mine - theirs for mine, theirs in zip(self.args, other.args, strict=True)]
        steps = ctx.cancel(gaps.pop(self.place)).whole
        return 0 if steps is None or any(gaps) else steps


def avoids_poles(argument: Value, ctx: Context) -> bool:
    fraction = argument.constant - argument.constant.floor()
    if ctx.is_positive(argument) or (fraction and ctx.is_integer(argument - fraction)):
        return True
    return ctx.is_positive(argument + 1) and ctx.is_nonzero(argument)


class Gamma(Recurrent):
    in_balls = "gamma"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        (argument,) = args
        if not avoids_poles(argument, ctx):
            raise Unproved("gamma's argument may be a pole")
        ctx.use("gamma function")
        exact = argument.rational
        if exact is None or abs(exact) > MOST_EXACT:
            return cls.plain(ctx, argument)
        if exact.q == 1:
            return Value.of(fmpz.fac_ui(int(exact.p) - 1))
        steps = int(exact.floor())
        start = argument - steps
        base = root(pi(ctx), ctx) if start.rational == HALF else cls.plain(ctx, start)
        if steps < 0:
            return ctx.divide(base, rising(argument, -steps))
        return base * rising(start, steps)

    def signs(self, ctx: Context) -> Signs:
        return POSITIVE if ctx.is_positive(self.argument) else NONZERO

    def slope(self, ctx: Context) -> Value:
        return self.value * Polygamma.of(ctx, ZERO, self.argument)

    def shifted(self, ctx: Context, steps: int) -> Value:
        return self.value * rising(self.argument, steps)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Euler's reflection formula too, and Legendre's where an argument is twice another."""
        atoms = [atom for atom in value.atoms_of(cls) if atom.symbols]
        images: dict[Atom, Value] = {}
        for place, atom in enumerate(atoms):
            for other in atoms[:place]:
                is_mirrored = (atom.argument + other.argument).whole is not None
                is_mirrored = is_mirrored and not ctx.is_integer(atom.argument)
                if is_mirrored and ctx.is_nonzero(sine := Sin.of(ctx, pi(ctx) * atom.argument)):
                    ctx.use("reflection formula")
                    images[atom] = ctx.divide(pi(ctx), sine * gamma(1 - atom.argument, ctx))
            twice = any((atom.argument - 2 * other.argument).whole is not None for other in atoms)
            if twice and ctx.is_positive(atom.argument):
                ctx.use("duplication formula")
                half = atom.argument * HALF
                halves = gamma(half, ctx) * gamma(half + HALF, ctx)
                scale = ctx.power(Value.of(2), atom.argument - 1)
                images[atom] = ctx.divide(halves * scale, root(pi(ctx), ctx))
        return super().tidy(replace(value, images, ctx), ctx)


def gamma(argument: Value, ctx: Context) -> Value:
    return Gamma.of(ctx, argument)


def beta(first: Value, second: Value, ctx: Context) -> Value:
    return ctx.divide(gamma(first, ctx) * gamma(second, ctx), gamma(first + second, ctx))


class Polygamma(Recurrent):
    """Of a fixed order, at a positive argument."""

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        order, argument = args[0].whole, args[1]
        if order is None or not 0 <= order <= 20 or not ctx.is_positive(argument):
            raise Unproved("polygamma needs a fixed order and a positive argument")
        ctx.use("polygamma function")
        exact = argument.rational
        if exact is None or exact > 2000:
            return cls.plain(ctx, *args)
        steps = int(exact.ceil()) - 1
        start = argument - steps
        return _polygamma_up_to_one(order, start, ctx) + _polygamma_steps(order, start, steps, ctx)

    def signs(self, ctx: Context) -> Signs:
        order = self.args[0].whole
        return ANY if order == 0 else POSITIVE if order % 2 else NEGATIVE

    def slope(self, ctx: Context) -> Value:
        return self.of(ctx, self.args[0] + 1, self.argument)

    def shifted(self, ctx: Context, steps: int) -> Value:
        return self.value + _polygamma_steps(self.args[0].whole, self.argument, steps, ctx)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        order, at = self.args[0].whole, enclose(self.argument)
        return at.digamma() if order == 0 else -_scale(order) * arb(order + 1).zeta(at)


def _scale(order: int) -> int:
    return (-1) ** order * math.factorial(order)


def _polygamma_steps(order: int, start: Value, steps: int, ctx: Context) -> Value:
    return _scale(order) * total(ctx.power(start + k, Value.of(-order - 1)) for k in range(steps))


def _polygamma_up_to_one(order: int, argument: Value, ctx: Context) -> Value:
    if argument.rational not in (1, HALF):
        return Polygamma.plain(ctx, Value.of(order), argument)
    half = argument.rational == HALF
    if order == 0:
        return -euler_gamma(ctx) - (ctx.log(Value.of(4)) if half else ZERO)
    return (
        -_scale(order) * Zeta.of(ctx, Value.of(order + 1)) * (2 ** (order + 1) - 1 if half else 1)
    )


class Zeta(Function):
    in_balls = "zeta"

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        if not ctx.is_positive(args[0] - 1):
            raise Unproved("zeta's argument may not exceed 1")
        even = args[0].whole
        if even is None or even % 2 or even > 100:
            return cls.plain(ctx, *args)
        return (2 * pi(ctx)) ** even * (abs(fmpq.bernoulli(even)) / (2 * math.factorial(even)))

    def signs(self, ctx: Context) -> Signs:
        return POSITIVE


class Binomial(Function):
    """n choose an integer k, where k may lie outside 0..n."""

    continuous = False

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        top, count = args
        ctx.use("binomial coefficient")
        small = count.whole
        if small is not None and 0 <= small <= (MOST_EXACT if top.rational is not None else 12):
            return falling(top, small) * fmpq(1, math.factorial(small))
        if all(ctx.is_positive(each + 1) for each in (count, top - count, top)):
            below = gamma(count + 1, ctx) * gamma(top - count + 1, ctx)
            return ctx.divide(gamma(top + 1, ctx), below)
        natural = ctx.is_nonnegative(top)
        if not ctx.is_integer(count) or not (natural or ctx.is_nonnegative(count)):
            raise Unproved("a binomial coefficient may be undefined")
        if ctx.is_positive(-count) or (
            natural and ctx.is_integer(top) and ctx.is_positive(count - top)
        ):
            return ZERO
        for edge in (count, top - count):
            ctx.suggest(edge, NONNEGATIVE, NEGATIVE)
        return cls.plain(ctx, top, count)

    def signs(self, ctx: Context) -> Signs:
        top = self.args[0]
        return NONNEGATIVE if ctx.is_integer(top) and ctx.is_nonnegative(top) else ANY
