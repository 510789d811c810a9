"""Asymptotic expansions with rigorous remainders, as a symbol w becomes large.

An expansion equals the value for all large w. Its terms are scales, times coefficients that are
free of w or that hold a bounded `Remainder`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof import growth
from proofnotes.checker.proof.binders import Big
from proofnotes.checker.proof.branches import Indicator
from proofnotes.checker.proof.functions import Erf, Floor, Function, pi, root
from proofnotes.checker.proof.gammas import Gamma, Polygamma, gamma
from proofnotes.checker.proof.incomplete import IncompleteBeta, LowerGamma
from proofnotes.checker.proof.powers import Alternating, Log, split_exponential
from proofnotes.checker.proof.rational import Group
from proofnotes.checker.proof.trigonometry import Asin, Atan, Wave
from proofnotes.checker.proof.values import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Exponent,
    Unproved,
    Value,
    product,
    rational,
    single,
    total,
)
from proofnotes.checker.proof.variables import Applied

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


class Expander:
    """Each power series is cut off after `order` terms."""

    def __init__(self, large: Symbol, order: int, ctx: Context) -> None:
        self.large, self.order, self.ctx = large, order, ctx
        self.memo: dict[Atom, Value] = {large: large.value}

    def expand(self, value: Value) -> Value:
        terms = []
        for monomial, coefficient in value.by_symbol(self.large).items():
            exponent, rest = split_exponential(monomial)
            term = coefficient * (self.exp(self.expand(exponent)) if exponent else ONE)
            for atom, power in rest:
                term = self.cut(term * self.power(self.atom(atom), power))
            terms.append(term)
        return self.cut(total(terms))

    def atom(self, atom: Atom) -> Value:
        if atom not in self.memo:
            self.memo[atom] = self.cut(self._atom(atom))
        return self.memo[atom]

    def _atom(self, atom: Atom) -> Value:
        if isinstance(atom, Group):
            return self.expand(atom.inner)
        if isinstance(atom, Log):
            return self.log(self.expand(atom.args[0]))
        if isinstance(atom, Alternating | Indicator):
            return self.bounded(ONE)
        if isinstance(atom, Floor):
            return self.expand(atom.argument) + self.bounded(ONE)
        if isinstance(atom, Function | Applied):
            return self._function(atom)
        if isinstance(atom, Big):
            main, error = atom.estimate(self.large, self.ctx)
            return self.expand(main) + self.bounded(self.expand(error))
        raise Unproved(f"no expansion of {type(atom).__name__}")

    def bounded(self, size: Value) -> Value:
        """Something that is at most a constant multiple of the size."""
        found = growth.leading(size, self.large, self.ctx)
        return growth.remainder(self.large, self.ctx) * single(found[0]) if found else ZERO

    def cut(self, series: Value) -> Value:
        """Let the largest remainder swallow every term that is no larger."""
        self.ctx.spend(len(series.terms))
        parts = growth.by_scale(series, self.large)
        vague = [scale for scale, part in parts.items() if not growth.is_exact(part)]
        if not vague or len(series.terms) == 1:
            return series
        largest = vague[0]
        for scale in vague[1:]:
            largest = scale if self._at_most(single(largest), single(scale)) else largest
        kept = (
            part * single(scale)
            for scale, part in parts.items()
            if not self._at_most(single(scale), single(largest))
        )
        return total(kept) + self.bounded(single(largest))

    def _at_most(self, first: Value, second: Value) -> bool:
        with suppress(Unproved):
            return growth.compare(first.monomial, second.monomial, self.large, self.ctx) <= 0
        return False

    def _lead_and_rest(self, series: Value) -> tuple[Value, Value]:
        """series = lead * (1 + rest), where rest tends to zero."""
        found = growth.leading(series, self.large, self.ctx)
        if found is None or not growth.is_exact(found[1]):
            raise Unproved("too few terms")
        if not self.ctx.is_nonzero(found[1]):
            self.ctx.suggest(found[1])
        scale, lead = found[0], self.ctx.cancel(found[1]) * single(found[0])
        smaller = total(
            part * single(other)
            for other, part in growth.significant(series, self.large, self.ctx).items()
            if growth.compare(other, scale, self.large, self.ctx) < 0
        )
        return lead, self.ctx.divide(smaller, lead)

    def _taylor(self, coefficient: Callable[[int], Value | fmpq], small: Value) -> Value:
        terms, power = [Value.of(coefficient(0))], ONE
        for degree in range(1, self.order if small else 0):
            power = self.cut(power * small)
            terms.append(power * coefficient(degree))
        return self.cut(total(terms) + self.bounded(self.bounded(small) ** self.order))

    def power(self, series: Value, exponent: Exponent) -> Value:
        if isinstance(exponent, int) and 0 < exponent <= 8:
            result = series
            for _ in range(exponent - 1):
                result = self.cut(result * series)
            return result
        lead, small = self._lead_and_rest(series)

        def binomial(k: int) -> fmpq:
            return math.prod((rational(exponent - j) / (j + 1) for j in range(k)), start=fmpq(1))

        return self.ctx.power(lead, Value.of(exponent)) * self._taylor(binomial, small)

    def log(self, series: Value) -> Value:
        lead, small = self._lead_and_rest(series)
        main = self.ctx.log(lead)
        for scale in growth.by_scale(main, self.large):
            growth.trend(scale, self.large, self.ctx)  # refuses log log w
        return main + self._taylor(lambda k: fmpq((-1) ** (k + 1), k) if k else fmpq(0), small)

    def parts(self, series: Value) -> tuple[Value, Value, Value]:
        """The terms that grow, those that are constant, and those that vanish."""
        found: dict[int, list[Value]] = {1: [], 0: [], -1: []}
        for scale, part in growth.significant(series, self.large, self.ctx).items():
            trend = growth.trend(scale, self.large, self.ctx)
            if trend >= 0 and not growth.is_exact(part):
                raise Unproved("too few terms")
            found[trend].append(part * single(scale) if trend else part)
        return total(found[1]), total(found[0]), total(found[-1])

    def exp(self, series: Value) -> Value:
        growing, constant, small = self.parts(series)
        tail = self._taylor(lambda k: fmpq(1, math.factorial(k)), small)
        return self.ctx.exp(growing + constant) * tail

    def _function(self, atom: Function | Applied) -> Value:
        moving = [part for part in atom.parts if self.large in part.symbols]
        if len(moving) != 1 or (isinstance(atom, Function) and moving[0] != atom.argument):
            raise Unproved("more than one argument moves")
        series = self.expand(moving[0])
        found = growth.leading(series, self.large, self.ctx)
        if found and growth.trend(found[0], self.large, self.ctx) > 0:
            if isinstance(atom, Wave):
                return self.bounded(ONE)
            return self._at_infinity(atom, series, growth.strict_sign(found[1], self.ctx))
        _, point, small = self.parts(series)
        if (singular := self._at_singularity(atom, point, small)) is not None:
            return singular
        return self._at_ordinary_point(atom, moving[0], point, small)

    def _at_ordinary_point(self, atom: Atom, moving: Value, point: Value, small: Value) -> Value:
        ctx, inner = self.ctx, self.ctx.child()
        symbol = inner.fresh()
        inner.approaching[symbol] = point
        args = [symbol.value if each is moving else each for each in atom.args]
        function = (
            atom.of(inner, *args) if isinstance(atom, Function) else inner.atom(Applied, *args)
        )
        coefficients = []
        for degree in range(self.order + 1):
            if not function.is_continuous(symbol):
                raise Unproved("not smooth")
            at_point = ctx.substitute(function, {symbol: point})
            coefficients.append(at_point * fmpq(1, math.factorial(degree)))
            function = inner.derivative(function, symbol) if degree < self.order else function
        return self._taylor(coefficients.__getitem__, small)

    def _at_singularity(self, atom: Atom, point: Value, small: Value) -> Value | None:
        ctx = self.ctx
        if isinstance(atom, Gamma) and not point:
            regular = gamma(atom.argument + 1, ctx)
            return self.expand(regular) * self.power(small, -1)
        if isinstance(atom, LowerGamma | IncompleteBeta) and not point:
            shape = atom.args[0]
            main = ctx.divide(self.exp(shape * self.log(small)), shape)
            return main * (1 + self.bounded(small))
        if isinstance(atom, Asin) and point.whole in (1, -1):
            return point * pi(ctx) * HALF + self.bounded(
                self.expand(root(1 - atom.argument**2, ctx))
            )
        return None

    def _at_infinity(self, atom: Atom, series: Value, side: int) -> Value:
        ctx, inverse = self.ctx, self.power(series, -1)
        if isinstance(atom, Atan):
            return (
                side * pi(ctx) * HALF - inverse + inverse**3 * fmpq(1, 3) + self.bounded(inverse**5)
            )
        if isinstance(atom, Erf):
            tail = ctx.divide(self.exp(self.cut(-(series**2))) * inverse, root(pi(ctx), ctx))
            return side - tail * (1 + self.bounded(inverse**2))
        if isinstance(atom, Gamma) and side > 0:
            ctx.use("Stirling's formula")
            main = (series - HALF) * self.log(series) - series + ctx.log(2 * pi(ctx)) * HALF
            return self.exp(self.cut(main + inverse * fmpq(1, 12) + self.bounded(inverse**3)))
        if isinstance(atom, Polygamma) and (order := atom.args[0].whole) is not None:
            if order == 0:
                return self.log(series) - inverse * HALF + self.bounded(inverse**2)
            main = product([inverse] * order) * ((-1) ** (order + 1) * math.factorial(order - 1))
            return main * (1 + self.bounded(inverse))
        if isinstance(atom, LowerGamma):
            tail = self.exp(self.cut((atom.args[0] - 1) * self.log(series) - series))
            return gamma(atom.args[0], ctx) - tail * (1 + self.bounded(inverse))
        raise Unproved(f"no expansion of {type(atom).__name__} at infinity")
