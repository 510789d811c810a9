"""Induction on the upper limit of sums and products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof import linear, sums
from proofnotes.checker.proof.binders import Big, Range
from proofnotes.checker.proof.values import (
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Value,
)
from proofnotes.checker.proof.variables import Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


MOST_INDUCTIONS = 2


def by_telescoping(value: Value, ctx: Context) -> bool:
    """One sum up to n equals G(n), if G starts right and its differences are the terms."""
    found = value.atoms_of(sums.Sum)
    if len(found) != 1 or (line := value.coefficients(found[0])) is None or len(line) != 2:
        return False
    (atom,), (lower, upper, _) = found, found[0].span
    if lower is None or upper is None or not ctx.is_positive(upper - lower + 1):
        ctx.suggest(atom.span.size or ZERO, POSITIVE, NONPOSITIVE)
        return False
    size = (upper - upper.constant).atom
    if not isinstance(size, Symbol):
        return False
    goal = ctx.divide(-line[0], line[1])

    def up_to(end: Value, at: Context) -> Value:
        return at.substitute(at.substitute(goal, {size: end - upper.constant}), {})

    scope = Range(lower + 1, upper, True).scope(ctx)
    k, inner = scope.variable.value, scope.inner
    step = up_to(k, inner) - up_to(k - 1, inner) - atom.body_in(scope)
    if inner.is_zero(step) and ctx.is_zero(up_to(lower, ctx) - atom.function()(lower, ctx)):
        ctx.use("induction")
        return True
    return False


def by_induction(value: Value, ctx: Context) -> bool:
    """The value is zero at the least n, and the same at each k as at k - 1."""
    ranged = [atom for atom in value.atoms if isinstance(atom, Big) and atom.integer]
    ends = (atom.span.upper for atom in ranged if atom.span.upper is not None)
    count = next((n for end in ends if isinstance(n := (end - end.constant).atom, Symbol)), None)
    if len(ranged) < 2 or count is None or ctx.inductions == MOST_INDUCTIONS:
        return False
    if (least := linear.interval(count.value, ctx)[0]) is None:
        return False
    start = Value.of(least.at)
    if not ctx.is_zero(ctx.substitute(value, {count: start})):
        return False
    scope = Range(start + 1, count.value, True).scope(ctx)
    k, inner = scope.variable.value, scope.inner
    inner.inductions += 1
    now, before = (inner.substitute(value, {count: each}) for each in (k, k - 1))
    ctx.use("induction")
    return inner.is_zero(now - before)
