"""The only global optimiser: by the sign of the derivative, or by Gibbs' inequality."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy

from proofnotes.checker.proof import calculus, inequalities, reading, simplex, sums
from proofnotes.checker.proof.binders import Make, Range
from proofnotes.checker.proof.cases import by_cases
from proofnotes.checker.proof.invariance import SENSES
from proofnotes.checker.proof.monotone import is_continuous_at, moves
from proofnotes.checker.proof.proportion import varying
from proofnotes.checker.proof.values import (
    ONE,
    POSITIVE,
    Impossible,
    Unproved,
    Value,
)
from proofnotes.formulas import tree
from proofnotes.formulas.walk import descendants, free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def optimiser(claim: tree.Optimiser, ctx: Context) -> bool:
    if claim.variable in free_variables(claim.right):
        return False
    with ctx.strict():
        if isinstance(claim.variable.symbol, sympy.IndexedBase):
            return _on_simplex(claim, ctx)
        return _on_line(claim, ctx)


def _is_allowed(variable: tree.Variable, meaning: Any, ctx: Context) -> bool:
    """Do the conditions on the variable hold with this meaning for it?"""
    there = ctx.binding(variable, meaning)
    return all(there.holds(each) for each in ctx.given if variable in free_variables(each))


def _meets_assumptions(variable: tree.Variable, value: Value, ctx: Context) -> bool:
    symbol, assumed = ctx.symbol(variable), variable.symbol.assumptions0
    unusual = assumed.keys() & {"even", "odd", "prime", "composite", "rational", "algebraic"}
    if symbol.integer:
        unusual = assumed.keys() & {"even", "odd", "prime", "composite"}
    whole = not symbol.integer or ctx.is_integer(value)
    return not unusual and whole and ctx.has_sign(value, symbol.declared)


def _on_line(claim: tree.Optimiser, ctx: Context) -> bool:
    """From any other allowed point, the objective improves all the way to the optimiser."""
    best, symbol = ctx.scalar(claim.right), ctx.symbol(claim.variable)
    if symbol in best.symbols or not _meets_assumptions(claim.variable, best, ctx):
        return False
    if not _is_allowed(claim.variable, best, ctx):
        return False
    objective = calculus.function_of(claim.left, claim.variable)
    objective(best, ctx)
    ctx.use("sign of the derivative")
    return all(
        by_cases(partial(_falls, objective, best, symbol.value, side, claim), ctx)
        for side in (1, -1)
    )


def _falls(
    objective: Make, best: Value, other: Value, side: int, claim: tree.Optimiser, ctx: Context
) -> bool:
    try:
        ctx.assume(side * (other - best), POSITIVE)
    except Impossible:
        return True

    def worsens(slope: Value, at: Context) -> bool:
        return inequalities.has_sign(-SENSES[claim.sense] * slope, POSITIVE, at)

    joined = is_continuous_at(objective, best, other, -side, ctx)
    return joined and moves(objective, best, other, side, worsens, ctx)


def _on_simplex(claim: tree.Optimiser, ctx: Context) -> bool:
    """The sum of c[k] log θ[k], with each c[k] > 0, is largest at θ[k] = c[k] / Σc alone."""
    if claim.index is None:
        return False
    stated = calculus.function_of(claim.right, claim.index)
    outer = dict(ctx.bindings)

    def best(indices: Sequence[Value], at: Context) -> Value:
        if len(indices) != 1:
            raise Unproved("a member with several indices")
        with at.reading(outer, lenient=False):
            return stated(indices[0], at)

    span = _simplex_range(claim, ctx)
    ctx.scalar(claim.left)
    inner, family = simplex.point_on(claim.variable, span, ctx)
    objective = SENSES[claim.sense] * inner.scalar(claim.left)
    try:
        weight = simplex.log_weights(varying(objective, {family}), family, span)
    except Unproved:
        weight = simplex.log_weights(varying(inner.log(objective), {family}), family, span)
    scope, whole = span.scope(ctx), sums.add_up(weight, span, ctx)
    k, at = scope.variable.value, scope.inner
    gap = best([k], at) * whole - weight(k, at)
    if ctx.symbol(claim.variable) in gap.symbols | whole.symbols | weight(k, at).symbols:
        return False
    ctx.use("Gibbs' inequality")
    positive = by_cases(lambda case: case.is_positive(weight(k, case)), at)
    if not (positive and by_cases(lambda c: c.is_zero(best([k], c) * whole - weight(k, c)), at)):
        return False
    return _meets_assumptions(claim.variable, best([k], at), at) and _all_allowed(
        claim, best, span, ctx
    )


def _all_allowed(claim: tree.Optimiser, best: Any, span: Range, ctx: Context) -> bool:
    """A condition on every member is only asked of the members that are optimised."""
    there = ctx.binding(claim.variable, best)
    for condition in ctx.given:
        if claim.variable not in free_variables(condition):
            continue
        if isinstance(condition, tree.ForAll) and condition.lower is None:
            scope = span.scope(there)
            fits = scope.inner.binding(condition.variable, scope.variable.value).holds(
                condition.body
            )
        else:
            fits = there.holds(condition)
        if not fits:
            return False
    return True


def _simplex_range(claim: tree.Optimiser, ctx: Context) -> Range:
    """The range over which the conditions make the members positive, with sum 1."""
    for condition in ctx.given:
        for node in descendants(condition):
            if isinstance(node, tree.Sum) and claim.variable in free_variables(node.body):
                with suppress(Unproved):
                    span = calculus.index_range(node, ctx)

                    def member(k: Value, at: Context) -> Value:
                        return reading.member_of(claim.variable, [k], at)

                    scope = span.scope(ctx)
                    whole = sums.add_up(member, span, ctx)
                    inside = scope.inner.has_sign(scope.read(member), POSITIVE)
                    if span.size is not None and inside and ctx.is_zero(whole - ONE):
                        return span
    raise Unproved("the conditions do not give a simplex")
