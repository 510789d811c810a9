"""The incomplete gamma and beta functions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import arb

from proofnotes.checker.proof.functions import Erf, pi, root
from proofnotes.checker.proof.gammas import Recurrent, beta, gamma
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    HALF,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Signs,
    Unproved,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


class LowerGamma(Recurrent):
    place = 0

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        shape, end = args
        if not (ctx.is_positive(shape) and ctx.is_nonnegative(end)):
            raise Unproved("an incomplete gamma function needs s > 0 and x >= 0")
        ctx.use("incomplete gamma function")
        doubled = (2 * shape).whole
        if not end or doubled is None or doubled > 60:
            return cls.plain(ctx, *args) if end else ZERO
        if doubled % 2:
            first = root(pi(ctx), ctx) * Erf.of(ctx, root(end, ctx))
            return _lower_gamma_steps(first, Value.of(HALF), end, doubled // 2, ctx)
        return _lower_gamma_steps(1 - ctx.exp(-end), ONE, end, doubled // 2 - 1, ctx)

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.argument)

    def bounds(self, ctx: Context) -> list[tuple[Value, Signs]]:
        return [(gamma(self.args[0], ctx) - self.value, POSITIVE)]

    def slope(self, ctx: Context) -> Value:
        if not ctx.is_positive(self.argument):
            raise Unproved("the incomplete gamma function at 0")
        return ctx.power(self.argument, self.args[0] - 1) * ctx.exp(-self.argument)

    def shifted(self, ctx: Context, steps: int) -> Value:
        return _lower_gamma_steps(self.value, self.args[0], self.argument, steps, ctx)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return enclose(self.argument).gamma_lower(enclose(self.args[0]))


def _lower_gamma_steps(value: Value, shape: Value, end: Value, steps: int, ctx: Context) -> Value:
    for step in range(steps):
        value = (shape + step) * value - ctx.power(end, shape + step) * ctx.exp(-end)
    return value


class IncompleteBeta(Recurrent):
    """The integral of t^(a-1) (1-t)^(b-1) from 0 to x."""

    place = 0

    @classmethod
    def of(cls, ctx: Context, *args: Value) -> Value:
        first, second, end = args
        shapes = ctx.is_positive(first) and ctx.is_positive(second)
        if not (shapes and ctx.is_nonnegative(end) and ctx.is_nonnegative(1 - end)):
            raise Unproved("an incomplete beta function needs a, b > 0 and 0 <= x <= 1")
        ctx.use("incomplete beta function")
        if not end or end == ONE:
            return beta(first, second, ctx) if end else ZERO
        if (count := second.whole) is not None and count <= 60:
            return total(
                (-1) ** k * math.comb(count - 1, k) * ctx.divide(ctx.power(end, a := first + k), a)
                for k in range(count)
            )
        if (count := first.whole) is not None and count <= 60:
            return beta(first, second, ctx) - cls.of(ctx, second, first, 1 - end)
        return cls.plain(ctx, *args)

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.argument)

    def slope(self, ctx: Context) -> Value:
        first, second, end = self.args
        if not (ctx.is_positive(end) and ctx.is_positive(1 - end)):
            raise Unproved("the incomplete beta function at an end")
        return ctx.power(end, first - 1) * ctx.power(1 - end, second - 1)

    def shifted(self, ctx: Context, steps: int) -> Value:
        first, second, end = self.args
        value = self.value
        for shape in (first + step for step in range(steps)):
            edge = ctx.power(end, shape) * ctx.power(1 - end, second)
            value = ctx.divide(shape * value - edge, shape + second)
        return value

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        first, second, end = map(enclose, self.args)
        return end.beta_lower(first, second)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """The reflection t -> 1 - t too."""
        atoms = value.atoms_of(cls)
        images: dict[Atom, Value] = {}
        for place, atom in enumerate(atoms):
            first, second, end = atom.args
            if any(other.args == (second, first, 1 - end) for other in atoms[:place]):
                images[atom] = beta(first, second, ctx) - cls.of(ctx, second, first, 1 - end)
        return super().tidy(replace(value, images, ctx), ctx)
