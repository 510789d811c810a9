"""Finite products. A product of positive factors is the exponential of a sum of logarithms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof import ranges, sums
from proofnotes.checker.proof.binders import Big, Make, Range, Scope, unless_empty
from proofnotes.checker.proof.powers import Alternating, Power, alternating
from proofnotes.checker.proof.rational import factored, raised
from proofnotes.checker.proof.sign_arithmetic import times
from proofnotes.checker.proof.values import (
    NEGATIVE,
    ONE,
    POSITIVE,
    Atom,
    Exponent,
    Signs,
    Substitution,
    Unproved,
    Value,
    product,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


class Product(Big):
    def signs(self, ctx: Context) -> Signs:
        scope, body = self.opened(ctx)
        found = scope.inner.signs(body)
        return POSITIVE | found | times(found, found)

    def is_continuous(self, symbol: Atom) -> bool:
        return self.has_fixed_range(symbol) and self.body.is_continuous(symbol)

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return multiply(self.function(values), self.span.substituted(values, ctx), ctx)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        return ranges.aligned(value, cls, ctx)


def multiply(make: Make, span: Range, ctx: Context) -> Value:
    if span.lower is None or span.size is None:
        raise Unproved("an infinite product")
    lower, count = span.lower, span.size.whole
    if count is not None and count <= sums.MOST_WRITTEN_OUT:
        return product(make(lower + step, ctx) for step in range(count))
    ctx.use("products")

    def less_one(outer: Context) -> Value:
        scope = span.scope(outer)
        return _multiply(scope.read(make), scope) - 1

    return unless_empty(span.size, less_one, ctx) + 1


def _multiply(body: Value, scope: Scope) -> Value:
    number, factors = factored(body, scope.inner)
    scope.inner.deduce(body)
    powers = [(Value.of(number), 1), *factors.items()]
    return product(_of_factor(base, exponent, scope) for base, exponent in powers)


def _of_factor(base: Value, exponent: Exponent, scope: Scope) -> Value:
    ctx, size, atom = scope.outer, scope.span.size, base.atom
    assert size is not None

    def added(body: Value) -> Value:
        return sums.add_up(scope.function(body), scope.span, ctx)

    if scope.variable not in base.symbols:
        return ctx.power(raised(base, exponent, ctx) if base else base, size)
    found = scope.inner.signs(base)
    if found in (POSITIVE, NEGATIVE):
        sign = ONE if found == POSITIVE else alternating(size * exponent, ctx)
        return sign * ctx.exp(added(scope.inner.log(base * min(found))) * exponent)
    if isinstance(atom, Alternating):
        whole = alternating(added(atom.args[0]), ctx)
    elif isinstance(atom, Power) and scope.variable not in atom.args[0].symbols:
        whole = ctx.power(atom.args[0], added(atom.args[1]))
    else:
        whole = scope.close(Product, base)
    return ctx.power(whole, Value.of(exponent))
