"""A second, dearer look at a claim that no rule proves, since the search is then its only guard.

It goes where chance does not: far out, through the whole numbers one by one, to the tops of
narrow peaks, and to many more digits.
"""

from collections.abc import Iterable, Iterator

import sympy
from flint import fmpq

from proofnotes.checker.numeric.arithmetic.scalars import TEN
from proofnotes.checker.numeric.claims.survey import DEEP_BITS, USUAL_WORK, Survey
from proofnotes.checker.numeric.claims.trial import Comparison
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.evaluation.structure import (
    Kind,
    degree,
    difference,
    has_matrices,
    outlines,
)
from proofnotes.checker.numeric.sampling.conditions import Condition
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Point
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants

_LONGEST_RUN = 130
_SIZES = [fmpq(size) for size in (6, 8, 13, 21)]
_FAR = [fmpq(300), fmpq(1000), fmpq(3000), *(TEN**k for k in (4, 5, 6, 9, 12, 20, 50, 100))]
_FAR_IF_ESTIMATED = [fmpq(60), fmpq(300)]
_MOODS = [Mood.SIMPLE, Mood.TIED, Mood.EDGE, Mood.MIXED, Mood.MIXED] * 12
_QUADRATURE_BITS = 384
_DEEPEST_BITS = 1 << 16
# Arb gives these to 20,000 digits in milliseconds. Others can take minutes.
_QUICK = {"exp", "log", "sqrt", "sin", "cos", "tanh", "sinh", "cosh", "atan", "Abs", "Max", "Min"}


def scrutinise(survey: Survey) -> None:
    _visit_all(survey, _summits(survey), USUAL_WORK // 2)
    numbers = [name for name in survey.trial.space.roles if isinstance(name, sympy.Symbol)]
    for name in numbers:
        for values in _sweeps(survey, name):
            _sweep(survey, name, values, USUAL_WORK // (3 * len(numbers)))
    if survey.trial.space.roles:
        _visit_all(survey, (survey.trial.sampler.draw(mood) for mood in _MOODS), USUAL_WORK // 3)
    if isinstance(survey.trial, Comparison):
        _add_digits(survey)


def _visit_all(survey: Survey, points: Iterator[Point | None], work: int) -> None:
    deadline = survey.trial.meter.work + work
    while not survey.failure and survey.trial.meter.work < deadline:
        try:
            point = next(points)
        except StopIteration:
            return
        if point is not None:
            survey.visit(point)


def _sweep(survey: Survey, name: Name, values: Iterable[fmpq], work: int) -> None:
    trial = survey.trial
    allowed = filter(trial.space.roles[name].domain.allows, values)
    _visit_all(survey, (trial.sampler.draw(Mood.PLAIN, 2, {name: x}) for x in allowed), work)


def _sweeps(survey: Survey, name: Name) -> Iterator[list[fmpq]]:
    """Runs of values for one variable, each in order of cost."""
    space, marks = survey.trial.space, survey.trial.sampler.dice.landmarks
    role = space.roles[name]
    if not survey.trial.is_rigorous or (space.gentle and role.largest < 10):
        return
    if role.is_size:
        yield _SIZES
        return
    far = _FAR_IF_ESTIMATED if space.gentle else _FAR
    if role.domain.integer:
        near = [mark + step for mark in marks if mark.q == 1 for step in (-1, 0, 1)]
        runs = [[*map(fmpq, range(_LONGEST_RUN))], far]
    else:
        near = [*marks, *(1 / mark for mark in marks if mark)]
        runs = [[each for x in far for each in (x, 1 / x)]]
    for run in (*runs, [x for x in near if not space.gentle or 1 <= abs(x) * far[-1] < 10**5]):
        yield [x * way for x in run for way in (1, -1)]


def _summits(survey: Survey) -> Iterator[Point | None]:
    """At the centre of each peak, and where the gap of an inequality is stationary."""
    trial = survey.trial
    claim, zeros = trial.claim, list[Node]()
    for name, role in trial.space.roles.items():
        if trial.space.gentle or role.domain.integer or not isinstance(name, sympy.Symbol):
            continue
        variable = Variable(name)
        if isinstance(claim, tree.Relation) and claim.sign != "=" and not has_matrices(claim):
            zeros += [tree.Derivative(difference(claim.left, claim.right), variable)] * 2
        zeros += [
            tree.Derivative(each.node, variable, (degree(each.node, variable) or 1) - 1)
            for each in outlines(claim, variable)[:6]
            if each.kind is Kind.CENTRE and not each.binders_in_use
        ]
    for count, node in enumerate(zeros):
        aim = [Condition(tree.Relation(node, tree.number(0)), trial.scope)]
        yield trial.sampler.draw((Mood.SIMPLE, Mood.PLAIN)[count % 2], 2, aim=aim)


def _add_digits(survey: Survey) -> None:
    """Try again where the sides were only seen to agree to so many digits."""
    meter = survey.trial.meter
    parts = list(descendants(survey.trial.claim))
    if survey.estimated:
        integrates = any(isinstance(part, tree.Integral | tree.SimplexIntegral) for part in parts)
        passes = [(_QUADRATURE_BITS if integrates else DEEP_BITS, survey.rounded[:2])]
    else:
        passes = [(DEEP_BITS, survey.rounded)]
        if not survey.trial.space.gentle and all(map(_is_quick, parts)):
            passes.append((_DEEPEST_BITS, survey.rounded[:1]))
    for bits, points in passes:
        deadline = meter.work + USUAL_WORK
        for point in points:
            if not survey.failure and meter.work < deadline:
                survey.recheck(point, bits)


def _is_quick(node: Node) -> bool:
    return node.name in _QUICK if isinstance(node, tree.Call) else not has_matrices(node)
