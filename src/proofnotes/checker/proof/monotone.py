"""Which way does a function move between two points? The mean value theorem says."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from proofnotes.checker.proof.binders import Make, Range
from proofnotes.checker.proof.integrals import crossings
from proofnotes.checker.proof.values import NONNEGATIVE, NONPOSITIVE, ONE, POSITIVE, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def moves(
    function: Make,
    start: Value | None,
    end: Value,
    side: int,
    accepts: Callable[[Value, Context], bool],
    ctx: Context,
) -> bool:
    """Is the slope acceptable all the way from `start` to `end`, which lies on the given side?

    The function must be continuous at `end`. Its limit at `start` is the caller's to find.
    """
    scope = (Range(start, end) if side == 1 else Range(end, start)).scope(ctx)
    value = scope.read(function)
    for joint in crossings(value, scope):
        before = ONE if start is None else side * (joint - start)
        for gap in (before, side * (end - joint)):
            ctx.suggest(gap, POSITIVE, NONPOSITIVE)
        if ctx.is_positive(before) and ctx.is_positive(side * (end - joint)):
            return (
                moves(function, start, joint, side, accepts, ctx)
                and is_continuous_at(function, joint, end, -side, ctx)
                and moves(function, joint, end, side, accepts, ctx)
            )
    slope = scope.inner.derivative(value, scope.variable)
    return accepts(side * slope, scope.inner) and is_continuous_at(function, end, start, side, ctx)


def is_continuous_at(
    function: Make, point: Value, other: Value | None, side: int, ctx: Context
) -> bool:
    """On the stretch from `other`, in the direction `side`, up to and including the point."""
    inner, symbol = ctx.child(), ctx.fresh()
    inner.roaming |= {symbol}
    if other is not None:
        inner.introduce(side * (symbol.value - other), POSITIVE)
    inner.introduce(side * (point - symbol.value), NONNEGATIVE)
    return function(symbol.value, inner).is_continuous(symbol)
