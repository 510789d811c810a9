"""Inequalities between quadratic forms."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import (
    algebra,
    definiteness,
    determinants,
    entries,
    gradients,
    inverses,
    letters,
    relations,
    substitution,
    traces,
)
from proofnotes.checker.proof.values import ANY, HALF, NONNEGATIVE, POSITIVE, Unproved, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_VECTORS = 3
MOST_TRACES = 6


def exceeds(value: Value, strict: bool, ctx: Context, depth: int = MOST_VECTORS) -> bool:
    """Is the value above zero, or at least zero?"""
    wanted = POSITIVE if strict else NONNEGATIVE
    if ctx.has_sign(value, wanted) or (not strict and ctx.is_zero(value)):
        return True
    atoms = value.atoms_of(traces.Trace)
    ends = dict.fromkeys(atom.word[place].plain for atom in atoms for place in (0, -1))
    vectors = [each for each in ends if isinstance(each, letters.Named) and each.is_column]
    for vector in vectors[:MOST_VECTORS] if depth else ():
        with suppress(Unproved):
            if exceeds(_least(value, vector, ctx), strict, ctx, depth - 1):
                ctx.use("completing the square")
                return True
            break  # nothing was lost, so another vector would do no better
    if depth < MOST_VECTORS or len(atoms) > MOST_TRACES:
        return False
    wider = ctx.child()
    for atom in atoms:
        for rule in (_cauchy_schwarz, _log_determinant):
            with suppress(Unproved):
                rule(atom, wider)
    return len(wider.facts) > len(ctx.facts) and wider.has_sign(value, wanted)


def _least(value: Value, vector: letters.Named, ctx: Context) -> Value:
    """The least that the value can be as the vector varies, if it is a convex quadratic in it."""
    symbol, anything = substitution.unknown(vector.shape, ctx)
    with ctx.strict():
        general = substitution.put(value, vector.symbol, anything, ctx)
    constant, linear, curvature = gradients.quadratic(general, symbol, vector.shape, ctx)
    signs = definiteness.definiteness(curvature, ctx)
    if signs != ANY and not relations.simplified(linear, ctx):
        return constant
    if signs != POSITIVE:
        raise Unproved("not a convex quadratic")
    drop = entries.between(linear, inverses.inverse(curvature, ctx), linear, ctx)
    return ctx.simplify(constant - algebra.number(drop) * HALF)


def _log_determinant(atom: traces.Trace, ctx: Context) -> None:
    """log x <= x - 1 at each eigenvalue of a definite matrix, or of a product of two."""
    word = atom.word
    if all(definiteness.of_word(part, ctx) == POSITIVE for part in (word[:1], word[1:])):
        poly = algebra.Poly.of(*word)
        logged = ctx.log(determinants.determinant(poly, ctx))
        ctx.assume(atom.value - algebra.size_value(poly.shape[0], ctx) - logged, NONNEGATIVE)
        ctx.use("a bound on a log-determinant")


def _cauchy_schwarz(atom: traces.Trace, ctx: Context) -> None:
    """tr(A'CB)² is at most tr(A'CA) tr(B'CB), where C is not negative."""
    word = atom.word
    for start in range(1, len(word)):
        for middle in dict.fromkeys([(), word[start : min(start + 1, len(word) - 1)]]):
            if definiteness.of_word(middle, ctx) == ANY:
                continue
            first = algebra.Poly.of(*algebra.flipped(word[:start], ctx))
            second = algebra.Poly.of(*word[start + len(middle) :])
            weight = algebra.spelt(middle, first.shape[0])
            a, b = (traces.trace(entries.between(x, weight, x, ctx), ctx) for x in (first, second))
            root = ctx.power(a, Value.of(HALF)) * ctx.power(b, Value.of(HALF))
            for gap in (a * b - atom.value**2, root - atom.value, root + atom.value):
                ctx.assume(gap, NONNEGATIVE)
            ctx.use("Cauchy-Schwarz inequality")
