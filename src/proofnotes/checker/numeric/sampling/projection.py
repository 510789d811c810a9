"""Moves a point onto the solutions of some equations, by Newton's method."""

from collections.abc import Callable, Sequence

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise
from proofnotes.checker.numeric.arithmetic.jets import nudged, term_of
from proofnotes.checker.numeric.arithmetic.matrices import reduced
from proofnotes.checker.numeric.arithmetic.scalars import (
    ONE,
    TWO,
    ZERO,
    Real,
    Scalar,
    is_zero,
    midpoint,
    simplest_near,
    widened,
)
from proofnotes.checker.numeric.calculus.roots import ROOT_BITS

Residuals = Callable[[Sequence[Scalar]], list[Scalar]]
_MOST_STEPS = 30
_MOST_UNKNOWNS = 60


def projected(residuals: Residuals, start: list[Real], curved: bool) -> list[Real] | None:
    """Linear equations are solved exactly in one step. Others are tried only if `curved`.

    Each positive unknown moves in proportion to its size, so a simplex is reached by rescaling.
    """
    weights = (
        start if all(x >= 0 for x in start) and any(x > 0 for x in start) else [ONE] * len(start)
    )
    gaps = residuals(start)
    if all(map(is_zero, gaps)):
        return start
    if all(type(each) is fmpq for each in (*gaps, *start)):
        if len(gaps) == 1 and (values := _moved_together(residuals, start, gaps[0], weights)):
            return values
        if len(start) > _MOST_UNKNOWNS:
            return None
        try:
            step = _step(residuals, start, gaps, weights, ZERO)
        except Imprecise:
            step = None
        if step:
            values = [x - change for x, change in zip(start, step, strict=True)]
            if all(map(is_zero, residuals(values))):
                return values
    if not curved or len(start) > _MOST_UNKNOWNS:
        return None
    with ctx.workprec(ROOT_BITS + 256):
        return _iterated(residuals, [midpoint(x) for x in start], [midpoint(w) for w in weights])


def _moved_together(
    residuals: Residuals, start: list[Real], gap: Real, weights: list[Real]
) -> list[Real] | None:
    """Two evaluations meet a constraint on a total, however many members it has."""
    slope = residuals([x + w for x, w in zip(start, weights, strict=True)])[0] - gap
    if type(slope) is not fmpq or slope == 0 or (weights is start and gap / slope >= 1):
        return None
    share = gap / slope
    values = [x - w * share for x, w in zip(start, weights, strict=True)]
    return values if is_zero(residuals(values)[0]) else None


def _step(
    residuals: Residuals, values: list[Real], gaps: list[Real], weights: list[Real], damping: Real
) -> list[Real] | None:
    """The shortest weighted step that removes the gaps to first order."""
    columns = [
        [term_of(gap, 0, 1) for gap in residuals([*values[:k], nudged(x, 0), *values[k + 1 :]])]
        for k, x in enumerate(values)
    ]
    if not is_zero(damping):
        columns = [[arb(slope).mid() for slope in column] for column in columns]
    count = len(gaps)
    gram = [
        [
            sum(
                (w * c[i] * c[j] for w, c in zip(weights, columns, strict=True)), damping * (i == j)
            )
            for j in range(count)
        ]
        + [gaps[i]]
        for i in range(count)
    ]
    rows, pivots, _ = reduced(gram, count)
    if not all(is_zero(row[-1]) for row in rows[len(pivots) :]):
        return None
    return [
        w * sum((column[pivot] * rows[k][-1] for k, pivot in enumerate(pivots)), ZERO)
        for w, column in zip(weights, columns, strict=True)
    ]


def _iterated(residuals: Residuals, values: list[Real], weights: list[Real]) -> list[Real] | None:
    for count in range(_MOST_STEPS):
        gaps = [arb(gap) for gap in residuals([arb(x) for x in values])]
        # The damping lets redundant equations, as in Q'Q = I, be solved too.
        step = _step(residuals, [arb(x) for x in values], gaps, weights, TWO**-120)
        if step is None or not all(change.is_finite() for change in step):
            return None
        if all(gap.contains(0) or abs(gap) < TWO ** (40 - ROOT_BITS) for gap in gaps):
            return _settled(residuals, values, step)
        if count > 12 and not all(abs(gap) < 1e-3 for gap in gaps):
            return None
        values = [midpoint(x - change.mid()) for x, change in zip(values, step, strict=True)]
        if any(abs(x) > 10**9 for x in values):
            return None
    return None


def _settled(residuals: Residuals, values: list[Real], step: list[arb]) -> list[Real]:
    simple = [simplest_near(x, 10**6) for x in values]
    is_near = all(abs(near - x) < TWO**-100 for near, x in zip(simple, values, strict=True))
    if is_near and all(map(is_zero, residuals(simple))):
        return simple
    least = TWO ** (70 - ROOT_BITS)
    return [widened(x, 16 * abs(change) + least) for x, change in zip(values, step, strict=True)]
