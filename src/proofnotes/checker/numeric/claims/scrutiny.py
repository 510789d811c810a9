"""A second, dearer look at a claim that no rule proves, since the search is then its only guard.

It goes where chance does not: far out, through the whole numbers one by one, to the tops of
narrow peaks, and to many more digits.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

import sympy
from flint import fmpq

from proofnotes.checker.numeric.arithmetic.scalars import TEN
from proofnotes.checker.numeric.claims.survey import DEEP_BITS, USUAL_WORK, Survey
from proofnotes.checker.numeric.claims.trial import Comparison
from proofnotes.checker.numeric.evaluation.derivatives import Index
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.evaluation.structure import (
    Kind,
    degree,
    difference,
    has_matrices,
    outlines,
)
from proofnotes.checker.numeric.sampling.conditions import Condition, names_in
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Domain, Point, Table
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants

_LONGEST_RUN = 1000
_HAIR = fmpq(1, 1000)
_SIZES = [fmpq(size) for size in (6, 8, 13, 21)]
_FAR = [fmpq(300), fmpq(1000), fmpq(3000), *(TEN**k for k in (4, 5, 6, 9, 12, 20, 50, 100))]
_TINIEST = TEN**-2000  # even its log is large
_FAR_IF_ESTIMATED = [fmpq(60), fmpq(300)]
_MOODS = [Mood.SIMPLE, Mood.TIED, Mood.EDGE, Mood.MIXED, Mood.MIXED] * 12
_PATTERNS: list[Callable[[Index], int]] = [
    lambda at: int(len(set(at)) == 1),  # all ones, or the identity
    lambda at: 1 if sum(at) % 2 else -1,
    lambda at: 1000 * (set(at) == {1}),
    sum,
]
_MOST_SLOPES = 6
_ESTIMATE_BITS = 384
_ACCELERATED_DIGITS = 20  # a series known to fewer digits is too slow to gain from more bits
_DEEPEST_BITS = 1 << 16
# Arb gives these to 20,000 digits in milliseconds. Others can take minutes.
_QUICK = {"exp", "log", "sqrt", "sin", "cos", "tanh", "sinh", "cosh", "atan", "Abs", "Max", "Min"}


def scrutinise(survey: Survey) -> None:
    for mood in (Mood.SIMPLE, Mood.SIMPLE, Mood.MIXED)[: 1 if survey.trial.space.gentle else 3]:
        survey.aim_at_guards(mood)
    _visit_all(survey, _summits(survey), USUAL_WORK // 2)
    numbers = [name for name in survey.trial.space.roles if isinstance(name, sympy.Symbol)]
    for name in numbers:
        for values in _sweeps(survey, name):
            _sweep(survey, name, values, USUAL_WORK // (3 * len(numbers)))
    _visit_all(survey, _patterns(survey), USUAL_WORK // 2)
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
        yield _sizes(survey)
        return
    far = _FAR_IF_ESTIMATED if space.gentle else _FAR
    if role.domain.integer:
        near = [mark + step for mark in marks if mark.q == 1 for step in (-1, 0, 1)]
        runs = [[*map(fmpq, range(_LONGEST_RUN))], far]
    else:
        near = [*marks, *(1 / mark for mark in marks if mark)]
        near += [mark * (1 + step) for mark in marks for step in (_HAIR, -_HAIR)]
        runs = [[each for x in far for each in (x, 1 / x)] + [_TINIEST] * (not space.gentle)]
    for run in (*runs, [x for x in near if not space.gentle or 1 <= abs(x) * far[-1] < 10**5]):
        yield [x * way for x in run for way in (1, -1)]


def _sizes(survey: Survey) -> list[fmpq]:
    """A derivative of matrices is worked out entry by entry, which large ones make too slow."""
    parts = descendants(survey.trial.claim)
    return _SIZES[:1] if any(isinstance(part, tree.Derivative) for part in parts) else _SIZES


def _patterns(survey: Survey) -> Iterator[Point | None]:
    """Long runs of data, and large matrices, with a shape that chance never draws."""
    sampler, roles = survey.trial.sampler, survey.trial.space.roles
    tables = [name for name in roles if isinstance(name, sympy.IndexedBase | sympy.MatrixSymbol)]
    is_free = not sampler.rules and not any(roles[name].domain.test for name in tables)
    if not (tables and is_free and survey.trial.is_rigorous) or survey.trial.space.gentle:
        return
    sizes = {name: _sizes(survey)[:3][-1] for name, role in roles.items() if role.is_size}
    for pattern in _PATTERNS:
        fixed = {name: Table(partial(_member, pattern, roles[name].domain)) for name in tables}
        yield sampler.draw(Mood.HIGH, 1, sizes | fixed)


def _member(pattern: Callable[[Index], int], domain: Domain, _: Table, index: Index) -> fmpq:
    value = fmpq(pattern(index))
    return value if domain.allows(value) else (domain.sign or 1) * (abs(value) + 1)


def _summits(survey: Survey) -> Iterator[Point | None]:
    """At the centre of each peak, and where the gap of an inequality is stationary."""
    trial = survey.trial
    claim, space = trial.claim, trial.space
    names = [
        name
        for name in names_in(claim)
        if isinstance(name, sympy.Symbol) and not (space.gentle or space.roles[name].domain.integer)
    ]

    def vanishing(node: Node, name: Name, order: int) -> Condition:
        slope = tree.Derivative(node, Variable(name), order)
        return Condition(tree.Relation(slope, tree.number(0)), trial.scope)

    for name in names:
        for each in outlines(claim, Variable(name))[:_MOST_SLOPES]:
            if each.kind is Kind.CENTRE and not each.binders_in_use:
                centre = vanishing(each.node, name, (degree(each.node, Variable(name)) or 1) - 1)
                yield trial.sampler.draw(Mood.PLAIN, 2, aim=[centre])
    if isinstance(claim, tree.Relation) and claim.sign != "=" and not has_matrices(claim):
        slopes = [vanishing(difference(claim.left, claim.right), name, 1) for name in names]
        for slope, mood in product(slopes, (Mood.SIMPLE, Mood.PLAIN)):
            yield trial.sampler.draw(mood, 2, aim=[slope])
        for start in survey.agreeing[:2] if 1 < len(slopes) <= _MOST_SLOPES else ():
            trial.meter.restart(USUAL_WORK // 2)
            flat = space.solved(start, slopes, names)
            yield flat if flat and space.allows(flat) else None


def _add_digits(survey: Survey) -> None:
    """Try again where the sides were only seen to agree to so many digits."""
    meter = survey.trial.meter
    parts = list(descendants(survey.trial.claim))
    if survey.estimated:
        integrates = any(isinstance(part, tree.Integral | tree.SimplexIntegral) for part in parts)
        passes = [(_ESTIMATE_BITS, survey.rounded[:2])]
        if not integrates and (survey.digits or 0) > _ACCELERATED_DIGITS:
            passes.append((DEEP_BITS, survey.rounded[:1]))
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
