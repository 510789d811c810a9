"""Reads the nodes that bind a variable: sums, products, integrals, limits and derivatives."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof import (
    asymptotics,
    integrals,
    products,
    reading,
    rewriting,
    simplex,
    sums,
)
from proofnotes.checker.proof.binders import Make, Range
from proofnotes.checker.proof.branches import indicator
from proofnotes.checker.proof.values import (
    ANY,
    NIL,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    Unproved,
    Value,
    product,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_ORDER = 12

# A limit is a value, or an infinity given by its sign.
Extended = Value | int


def value_of(node: Node, ctx: Context) -> Value:
    match node:
        case tree.Sum():
            return sums.add_up(body_of(node), index_range(node, ctx), ctx)
        case tree.Product():
            return products.multiply(body_of(node), index_range(node, ctx), ctx)
        case tree.Integral():
            direction, span = integral_range(node, ctx)
            return direction * integrals.integrate(body_of(node), span, ctx)
        case tree.SimplexIntegral():
            return simplex.integrate(node, ctx)
        case tree.Limit() if isinstance(found := limit(node, ctx), Value):
            return found
        case tree.At(value=value):
            return body_of(node)(ctx.scalar(value), ctx)
        case tree.Derivative(order=order) if 0 <= order <= MOST_ORDER:
            try:
                return _derivative(node, ctx)
            except Unproved:
                if order != 1 or not isinstance(node.by, tree.Variable):
                    raise
                return _slope_at_a_joint(function_of(node.body, node.by), ctx.scalar(node.by), ctx)
    raise Unproved(f"no rule for this {type(node).__name__}")


def body_of(binder: tree.Binder) -> Make:
    return function_of(binder.body, binder.variable)


def function_of(body: Node, variable: tree.Variable) -> Make:
    if not isinstance(variable.symbol, sympy.Symbol):
        raise Unproved("only a scalar variable can be bound here")

    def make(value: Value, ctx: Context) -> Value:
        with ctx.reading({**ctx.bindings, variable: value}, ctx.lenient):
            return ctx.scalar(body)

    return make


def infinity(node: Node) -> int:
    """1 for oo, -1 for -oo, and 0 for anything else."""
    if isinstance(node, tree.Neg):
        return -infinity(node.operand)
    return int(node == tree.INFINITY)


def _end(node: Node | None, side: int, ctx: Context) -> Value | None:
    if node is None:
        raise Unproved("a range without limits")
    return None if infinity(node) == side else ctx.scalar(node)


def index_range(node: tree.Ranged, ctx: Context) -> Range:
    span = Range(_end(node.lower, -1, ctx), _end(node.upper, 1, ctx), integer=True)
    for end in span.ends:
        ctx.require_integer(end)
    return span


def integral_range(node: tree.Integral, ctx: Context) -> tuple[int, Range]:
    """The range, turned round if an infinity is at the wrong end, and the sign that this costs."""
    lower, upper = node.lower, node.upper
    if lower is None or upper is None:
        return 1, _all_values(node.variable, ctx)
    if infinity(lower) == 1 or infinity(upper) == -1:
        return -1, Range(_end(upper, -1, ctx), _end(lower, 1, ctx))
    return 1, Range(_end(lower, -1, ctx), _end(upper, 1, ctx))


def _all_values(variable: tree.Variable, ctx: Context) -> Range:
    """The range of an integral without limits, where the symbol's declaration alone gives it."""
    symbol = ctx.symbol(variable)
    is_restricted = any(variable in free_variables(each) for each in ctx.given)
    if symbol.integer or is_restricted or symbol.declared not in (ANY, POSITIVE, NONNEGATIVE):
        raise Unproved("an integral without limits")
    return Range(None if symbol.declared == ANY else ZERO, None)


def _derivative(node: tree.Derivative, ctx: Context) -> Value:
    """The body is read at a nearby point, where equations that hold at this one need not."""
    ctx.use("differentiation")
    if ctx.lenient:
        ctx.scalar(node.body)  # leaves out the points at which the body is undefined
    if isinstance(node.by, tree.Variable):
        point = ctx.scalar(node.by)
        inner, moving = asymptotics.near(point, ctx)
        value = function_of(node.body, node.by)(moving.value, inner)
    else:
        point = ZERO
        inner, moving = asymptotics.near(point, ctx)
        value = _with_member_moved(node, moving.value, inner)
    for _ in range(node.order):
        value = inner.derivative(value, moving)
    return rewriting.substitute(value, {moving: point}, ctx)  # as lenient as the body's reading


def _slope_at_a_joint(function: Make, point: Value, ctx: Context) -> Value:
    """Where two branches meet, by the definition: the limit of a quotient from both sides."""
    with ctx.strict():
        height = function(point, ctx)

        def quotient(nearby: Value, at: Context) -> Value:
            return at.divide(function(nearby, at) - height, nearby - point)

        above, below = (asymptotics.one_sided(quotient, point, side, ctx) for side in (1, -1))
    if not (isinstance(above, Value) and asymptotics.same_limit(above, below, ctx)):
        raise Unproved("the slopes on the two sides may differ")
    ctx.use("slopes from both sides")
    return above


def _with_member_moved(node: tree.Derivative, step: Value, ctx: Context) -> Value:
    assert isinstance(node.by, tree.Indexed)
    family, outer = node.by.base, dict(ctx.bindings)
    if not isinstance(family, tree.Variable):
        raise Unproved("a derivative by something that is not a member")
    place = [reading.index_value(each, ctx) for each in node.by.indices]

    def moved(indices: Sequence[Value], at: Context) -> Value:
        with at.reading(outer, at.lenient):
            old = reading.member_of(family, indices, at)
        if len(indices) != len(place):
            raise Unproved("members with different numbers of indices")
        same = (indicator(a - b, NIL, at) for a, b in zip(indices, place, strict=True))
        return old + step * product(same)

    return ctx.binding(family, moved).scalar(node.body)


def limit(node: tree.Limit, ctx: Context) -> Extended:
    ctx.use("limit")
    make = body_of(node)
    if direction := infinity(node.point):
        inner, large = asymptotics.large(ctx, integer=bool(node.variable.symbol.is_integer))
        return asymptotics.limit(make(direction * large.value, inner), large, inner)
    point = ctx.scalar(node.point)
    if not ctx.lenient:
        with suppress(Unproved):
            return asymptotics.by_continuity(make, point, ctx)
    sides = [{"+": 1, "-": -1}[side] for side in node.side]
    first, *others = (asymptotics.one_sided(make, point, side, ctx) for side in sides)
    for other in others:
        if not asymptotics.same_limit(first, other, ctx):
            raise Unproved("the limits from the two sides may differ")
    return first
