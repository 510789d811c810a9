"""Limits, convergence, and signs that hold near a point or for all large values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from proofnotes.checker.proof import growth
from proofnotes.checker.proof.expansions import Expander
from proofnotes.checker.proof.powers import Log
from proofnotes.checker.proof.values import (
    ANY,
    NIL,
    POSITIVE,
    ZERO,
    Monomial,
    Signs,
    Unproved,
    Value,
    single,
)
from proofnotes.checker.proof.variables import Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.binders import Make, Range
    from proofnotes.checker.proof.context import Context

ORDERS = (1, 2, 3, 5)
T = TypeVar("T")


def near(point: Value, ctx: Context) -> tuple[Context, Symbol]:
    """A symbol that ranges over a small enough neighbourhood of the point."""
    inner, symbol = ctx.child(), ctx.fresh()
    inner.approaching[symbol] = point
    return inner, symbol


def large(ctx: Context, integer: bool = False) -> tuple[Context, Symbol]:
    inner, symbol = ctx.child(), ctx.fresh(integer, POSITIVE)
    inner.introduce(symbol.value - 3, POSITIVE)
    inner.approaching[symbol] = None
    inner.roaming |= {symbol}
    return inner, symbol


def nearby_signs(value: Value, ctx: Context) -> Signs:
    """A continuous value keeps a strict sign nearby, and a leading term sets the sign far out."""
    symbol = next((each for each in reversed(ctx.approaching) if each in value.symbols), None)
    if symbol is None:
        return ANY
    point = ctx.approaching[symbol]
    later = [s for s in value.symbols if s.serial > symbol.serial and isinstance(s, Symbol)]
    if any(each.is_fresh if point is None else each in ctx.roaming for each in later):
        return ANY
    if point is None:
        return _by_expansion(value, symbol, ctx, lambda series: _eventual(series, symbol, ctx))
    if not value.is_continuous(symbol):
        return ANY
    found = ctx.signs(ctx.substitute(value, {symbol: point}))
    return ANY if 0 in found else found


def _eventual(series: Value, symbol: Symbol, ctx: Context) -> Signs:
    found = growth.leading(series, symbol, ctx)
    return NIL if found is None else frozenset({growth.strict_sign(found[1], ctx)})


def _by_expansion(
    value: Value, symbol: Symbol, ctx: Context, read: Callable[[Value], T], extra: int = 0
) -> T:
    for order in ORDERS:
        try:
            return read(Expander(symbol, order + extra, ctx).expand(value))
        except Unproved as error:
            if str(error) != "too few terms":
                raise
    raise Unproved("the expansions settle nothing")


def limit(value: Value, symbol: Symbol, ctx: Context) -> Value | int:
    """The limit for large values of the symbol; 1 or -1 if it is infinite."""

    def read(series: Value) -> Value | int:
        parts = growth.significant(series, symbol, ctx)
        with suppress(Unproved):
            if all(growth.trend(scale, symbol, ctx) < 0 for scale in parts if scale):
                parts = {(): parts[()]} if () in parts else {}
        found = growth.leading(sum((c * single(s) for s, c in parts.items()), ZERO), symbol, ctx)
        trend = growth.trend(found[0], symbol, ctx) if found else -1
        if found is None or trend < 0:
            return ZERO
        if trend > 0:
            return growth.strict_sign(found[1], ctx)
        if not growth.is_exact(found[1]):
            raise Unproved("too few terms")
        return found[1]

    ctx.use("asymptotic expansion")
    return _by_expansion(value, symbol, ctx, read)


def by_continuity(make: Make, point: Value, ctx: Context) -> Value:
    inner, symbol = near(point, ctx)
    value = make(symbol.value, inner)
    if not value.is_continuous(symbol):
        raise Unproved("not continuous")
    result = ctx.substitute(value, {symbol: point})
    ctx.use("continuity")
    return result


def approach(point: Value | None, side: int, symbol: Symbol) -> Value:
    """Tends to the point from above (side 1) or below, or to the infinity on the other side."""
    return -side * symbol.value if point is None else point + side * symbol.value**-1


def one_sided(make: Make, point: Value | None, side: int, ctx: Context) -> Value | int:
    inner, symbol = large(ctx)
    return limit(make(approach(point, side, symbol), inner), symbol, inner)


def is_of_order(make: Make, point: Value | None, side: int, order: int, ctx: Context) -> bool:
    """Is the value at most a constant times the distance to the point, to this power?"""
    inner, symbol = large(ctx)
    value = make(approach(point, side, symbol), inner) * symbol.value**order

    def read(series: Value) -> bool:
        for scale, part in growth.significant(series, symbol, inner).items():
            if growth.trend(scale, symbol, inner) > 0:
                raise Unproved("a term is too large" if growth.is_exact(part) else "too few terms")
        return True

    ctx.use("asymptotic expansion")
    return _by_expansion(value, symbol, inner, read, max(order - 1, 0))


def converges(make: Make, span: Range, ctx: Context) -> bool:
    """Absolutely, at each open end. The caller shows that the body is continuous in between."""
    try:
        return all(tail == 0 for tail in tails(make, span, ctx))
    except Unproved:
        return False


def tails(make: Make, span: Range, ctx: Context) -> Iterator[int | None]:
    """At each end: 0 if it converges, 1 or -1 if it diverges that way, None if unknown."""
    ctx.use("growth at the ends")
    for end, side in ((span.upper, -1), (span.lower, 1)):
        if span.integer and end is not None:
            continue
        inner, symbol = large(ctx, span.integer)
        try:
            body = make(approach(end, side, symbol), inner)
            body *= symbol.value ** (0 if end is None else -2)
            yield _by_expansion(body, symbol, inner, partial(_tail, symbol=symbol, ctx=inner))
        except Unproved:
            yield None


def _tail(series: Value, symbol: Symbol, ctx: Context) -> int:
    """The integral of 1/(w log(w)^(3/2)) converges, and that of 1/(w log w) does not."""
    parts = growth.significant(series, symbol, ctx)

    def against(scale: Monomial, logs: float) -> int:
        log = ctx.intern(Log, (symbol.value,))
        edge = Value.product([(symbol, -1), (log, -Fraction(logs))])
        return growth.compare(scale, edge.monomial, symbol, ctx)

    with suppress(Unproved):
        if all(against(scale, 1.5) <= 0 for scale in parts):
            return 0
    found = growth.leading(series, symbol, ctx)
    if found is None or against(found[0], 1) < 0:
        raise Unproved("on the edge of convergence")
    return growth.strict_sign(found[1], ctx)


def same_limit(first: Value | int, second: Value | int, ctx: Context) -> bool:
    if isinstance(first, Value) and isinstance(second, Value):
        return ctx.is_zero(first - second)
    return first == second
