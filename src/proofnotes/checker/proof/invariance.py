"""Claims that two sides differ by something that is free of some variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof.cases import by_cases
from proofnotes.checker.proof.powers import Log
from proofnotes.checker.proof.proportion import proportion, varying
from proofnotes.checker.proof.values import ONE, Atom, Unproved, Value, single
from proofnotes.formulas import tree

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_NARROWINGS = 4
SENSES = {"max": 1, "min": -1}


def proportional(claim: tree.Proportional, ctx: Context) -> bool:
    symbols = {ctx.symbol(variable) for variable in claim.variables}

    def guess(left: Value, right: Value, at: Context) -> Iterator[Value]:
        yield proportion(left, right, symbols, at) if left else ONE

    ctx.use("proportionality")
    found = _constant(claim, symbols, guess, lambda left, right, c: left - c * right, ctx)
    return ctx.is_positive(found)


def up_to_constant(claim: tree.UpToConstant, ctx: Context) -> bool:
    symbols = {ctx.symbol(variable) for variable in claim.variables}

    def guess(left: Value, right: Value, at: Context) -> Iterator[Value]:
        gap = left - right
        for form in (gap, at.cancel(at.simplify(gap))):
            yield form - varying(form, symbols)

    ctx.use("constant difference")
    _constant(claim, symbols, guess, lambda left, right, c: left - right - c, ctx)
    return True


def _constant(
    claim: tree.Link,
    symbols: Set[Atom],
    guess: Callable[[Value, Value, Context], Iterator[Value]],
    error: Callable[[Value, Value, Value], Value],
    ctx: Context,
) -> Value:
    """A constant is guessed on any part of the domain, and then checked on all of it."""
    part = ctx
    for _ in range(MOST_NARROWINGS):
        first_split = len(ctx.proof.splits)
        with suppress(Unproved):
            for constant in guess(part.scalar(claim.left), part.scalar(claim.right), part):

                def fits(case: Context, c: Value = constant) -> bool:
                    return case.is_zero(error(case.scalar(claim.left), case.scalar(claim.right), c))

                usable = constant.symbols.isdisjoint(symbols)
                if usable and (part is ctx or ctx.is_defined(constant)) and by_cases(fits, ctx):
                    return constant
        part = _narrowed(part, symbols, first_split)
    raise Unproved("no constant fits")


def _narrowed(ctx: Context, symbols: Set[Atom], first_split: int) -> Context:
    for value, cases in ctx.proof.splits[first_split:]:
        if not value.symbols.isdisjoint(symbols) and ctx.is_defined(value):
            live = [case for case in cases if case & ctx.signs(value)]
            if len(live) > 1:
                part = ctx.child()
                part.assume(value, live[0])
                return part
    raise Unproved("no constant fits")


def same_optimiser(claim: tree.SameOptimiser, ctx: Context) -> bool:
    """Both sides are increasing functions of one value."""
    symbols = {ctx.symbol(claim.variable)}
    left, right = (
        list(_increasing_images(SENSES[sense] * ctx.scalar(side), symbols, ctx))
        for side, sense in ((claim.left, claim.left_sense), (claim.right, claim.right_sense))
    )
    for first in left:
        for second in right:
            with suppress(Unproved):
                same = not first and not second
                if same or ctx.is_positive(proportion(first, second, symbols, ctx)):
                    ctx.use("increasing map")
                    return True
    return False


def _increasing_images(
    value: Value, symbols: Set[Atom], ctx: Context, depth: int = 2
) -> Iterator[Value]:
    """What is left after taking or undoing logs and dropping constant terms."""
    moving = varying(value, symbols)
    yield moving
    if not depth:
        return
    for key, scale in moving.collected(lambda atom: not atom.symbols.isdisjoint(symbols)).items():
        if isinstance(log := single(key).atom, Log) and moving == scale * log.value:
            yield scale * varying(log.args[0], symbols)
    for each in dict.fromkeys([value, moving]):
        for sign in (1, -1):
            if ctx.is_positive(sign * each):
                yield from _increasing_images(sign * ctx.log(sign * each), symbols, ctx, depth - 1)
