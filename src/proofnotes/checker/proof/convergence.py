"""Claims that an integral or a series is finite, or that it diverges."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics, calculus
from proofnotes.checker.proof.binders import Make, Range
from proofnotes.checker.proof.values import Unproved, Value
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def holds(operand: Node, finite: bool, ctx: Context) -> bool:
    with ctx.strict():  # or divergence would be assumed away
        if finite:
            ctx.scalar(operand)
            return True
        return any(_tails(operand, ctx))


def extended(node: Node, ctx: Context) -> Value | int:
    """The node's value, or the sign of the infinity that it tends to."""
    if direction := calculus.infinity(node):
        return direction
    if isinstance(node, tree.Limit):
        return calculus.limit(node, ctx)
    with ctx.strict():
        with suppress(Unproved):
            return ctx.scalar(node)
        directions = set(_tails(node, ctx)) - {0}
    if directions not in ({1}, {-1}):
        raise Unproved("it may diverge both ways")
    return directions.pop() or 0


def _tails(node: Node, ctx: Context) -> list[int | None]:
    """How the integral or series behaves at each end. Its body must be defined in between."""
    if isinstance(node, tree.Sum):
        direction, span = 1, calculus.index_range(node, ctx)
    elif isinstance(node, tree.Integral):
        direction, span = calculus.integral_range(node, ctx)
    else:
        raise Unproved("neither an integral nor a series")
    make = calculus.body_of(node)
    if span.size is not None and not ctx.is_positive(span.size):
        raise Unproved("a range that may be empty")
    _check_between(make, span, ctx)
    return [tail and tail * direction for tail in asymptotics.tails(make, span, ctx)]


def _check_between(make: Make, span: Range, ctx: Context) -> None:
    scope = span.scope(ctx)
    body = scope.read(make)
    if not span.integer and not body.is_continuous(scope.variable):
        raise Unproved("an integrand that may jump")
