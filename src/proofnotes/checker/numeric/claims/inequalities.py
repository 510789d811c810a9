"""Hunts for the narrow places where an inequality fails."""

from contextlib import suppress
from functools import partial

import sympy
from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.arithmetic.scalars import Real, is_zero
from proofnotes.checker.numeric.claims.descent import Descent
from proofnotes.checker.numeric.claims.survey import USUAL_WORK, Survey
from proofnotes.checker.numeric.claims.trial import Failed, TwoSided
from proofnotes.checker.numeric.sampling.conditions import Condition, names_in, negated
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Point, numbers_in, unread
from proofnotes.formulas import tree

_STEPS = 160
_MOST_NUMBERS = 24


class _Found(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


def hunt(survey: Survey, trial: TwoSided, claim: tree.Relation) -> None:
    """Solve for points at which the opposite holds, then descend from the closest calls."""
    if not trial.space.roles:
        return
    if not trial.space.gentle:
        deadline = trial.meter.work + USUAL_WORK // 2
        opposite = [Condition(negated(claim), trial.scope)]
        for mood in (Mood.SIMPLE, Mood.PLAIN, Mood.MIXED, Mood.PLAIN, Mood.MIXED):
            if survey.failure or trial.meter.work >= deadline:
                break
            if point := trial.sampler.draw(mood, attempts=1, aim=opposite):
                survey.visit(point)
    if claim.sign == "!=":
        return
    small = [point for point in survey.agreeing if len(numbers_in(point)) <= _MOST_NUMBERS]
    # What only the conditions mention need not move, unless it bounds or defines something.
    names = [
        name
        for name in trial.space.roles
        if name in names_in(claim) or isinstance(name, sympy.Symbol)
    ]
    for relative in (True, False):
        margin = partial(_margin, trial, 1 if ">" in claim.sign else -1, relative)
        try:
            scored = [
                (m, k)
                for k, p in enumerate(small[: 8 if trial.space.gentle else 40])
                if (m := margin(p)) is not None and m > 0
            ]
            closest = [small[k] for _, k in sorted(scored, key=lambda pair: arb(pair[0]).mid())[:1]]
            for start in (*closest, *small[relative : relative + 1], *small[-1 - relative :][:1]):
                if not survey.failure:
                    descent = Descent(margin, trial.space, unread(start), names)
                    descent.run(_STEPS, USUAL_WORK // 4)
        except _Found as found:
            survey.visit(found.point)


def _margin(trial: TwoSided, way: int, relative: bool, point: Point) -> Real | None:
    """By how much the inequality holds. Raises `_Found` where it seems not to."""
    trial.meter.restart(USUAL_WORK // 4)
    try:
        with suppress(NoValue):
            left, right = trial.sides(point)
            if not {type(left), type(right)} <= {fmpq, arb}:
                return None
            gap = arb(left - right) * way
            if gap < -gap.rad() * 200:
                raise _Found(point)
            if not gap.is_finite() or (gap.rel_accuracy_bits() < 8 and not is_zero(gap)):
                return None
            return (gap / (abs(left) + abs(right)) if relative and not is_zero(gap) else gap).mid()
    except Failed:
        if not trial.where_defined:
            raise _Found(point) from None
    return None
