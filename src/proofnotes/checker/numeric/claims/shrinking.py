"""Makes a counterexample as simple as it can be."""

import math
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import Misfit, NoValue
from proofnotes.checker.numeric.arithmetic.scalars import (
    TEN,
    Real,
    log_size,
    midpoint,
    rationals,
    sign,
    simplest_near,
)
from proofnotes.checker.numeric.claims.trial import Failure, Trial
from proofnotes.checker.numeric.evaluation.program import WORK_PER_POINT
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import (
    Coordinate,
    Point,
    Table,
    coordinates,
    moved,
    numbers_in,
    unread,
    value_at,
)

_WORK = 250_000
_WORK_PER_TRY = 300
_FAVOURITES = rationals("0 1 2 -1 1/2 3 -2 1/3 2/3 4 -1/2 1/4 3/4 3/2 5 10")
_RANKS = {value: rank for rank, value in enumerate(_FAVOURITES)}


def complexity(value: Real) -> float:
    if type(value) is not fmpq:
        return 1000
    if value in _RANKS:
        return _RANKS[value]
    digits = (
        len(str(value.p).strip("-0")) + len(str(value.q).strip("0"))
        if value.height_bits() < 200
        else 200
    )
    return len(_RANKS) + digits + log_size(abs(value.p) + value.q) + (value < 0)


def _simpler(value: Real, integer: bool) -> Iterator[fmpq]:
    try:
        near = midpoint(value)
    except NoValue:  # too large or too small to write down
        return iter(_FAVOURITES)
    if integer:
        options = [*_FAVOURITES, *(near - near.p // 2**k for k in range(1, 12)), near - 1]
    else:
        options = [*_FAVOURITES, *(simplest_near(near, 10**k) for k in range(5))]
    if near != 0:
        size = math.floor(log_size(near) / math.log(10))
        place = TEN**size
        options += [TEN ** (size * share // 8) * sign(near) for share in range(1, 8)]
        options += [place * (near / place).round(), place * (near / place).ceil()]
        options += [place, place * 10, place / 10]
    limit = complexity(value)
    wanted = (
        x for x in dict.fromkeys(options) if complexity(x) < limit and (x.q == 1 or not integer)
    )
    return iter(sorted(wanted, key=complexity))


def _kind(failure: Failure) -> type:
    return Misfit if failure.is_misfit else type(failure.undefined)


class _Shrinker:
    def __init__(self, trial: Trial, failure: Failure) -> None:
        self.trial, self.space, self.best = trial, trial.space, failure
        start = trial.meter.work
        self.best = self.failure_at(failure.point) or failure
        # Enough for a few tries even where each needs a double integral.
        self.deadline = trial.meter.work + max(_WORK, 6 * (trial.meter.work - start))

    @property
    def has_time(self) -> bool:
        return self.trial.meter.work < self.deadline

    def failure_at(self, point: Point | None) -> Failure | None:
        """A failure like the one in hand, at a point that holds only the members it needs."""
        self.trial.meter.restart(WORK_PER_POINT)
        self.trial.meter.work += _WORK_PER_TRY
        if point is None or not self.space.allows(point := unread(point)):
            return None
        with suppress(NoValue):
            failure = self.trial.failure_at(point)
            # Two values that differ explain more than a side with none.
            alike = (_kind(self.best), *[type(None)] * (not self.best.is_misfit))
            if failure and (failure.is_misfit or _kind(failure) in alike):
                return failure if is_genuine(failure, self.trial) else None
        return None

    def afresh(self, tries: int) -> None:
        for _ in range(tries):
            if not self.has_time:
                return
            point = self.trial.sampler.draw(Mood.SIMPLE, attempts=3)
            if point is None or (weight(point) >= weight(self.best.point)):
                continue
            failure = self.failure_at(point)
            if failure and weight(failure.point) < weight(self.best.point):
                self.best = failure

    def simplify(self, coordinate: Coordinate) -> bool:
        point, (name, index) = self.best.point, coordinate
        if isinstance(point[name], Table) and index not in point[name]:
            return False
        domain = self.space.roles[name].domain
        for value in _simpler(value_at(point, coordinate), domain.integer):
            if not self.has_time:
                break
            if not domain.allows(value):
                continue
            candidate: Point | None = moved(point, [(coordinate, value)])
            if self.space.equations and candidate:
                self.trial.meter.restart(_WORK)
                candidate = self.space.adjusted(unread(candidate), list(point), coordinate)
            failure = self.failure_at(candidate)
            if failure and (not self.space.equations or weight(failure.point) < weight(point)):
                self.best = failure
                return True
        return False


def weight(point: Point) -> float:
    return sum(1 + complexity(value) for value in numbers_in(point))


def is_genuine(failure: Failure, trial: Trial) -> bool:
    """Members drawn late are held to the conditions too."""
    if trial.where_defined and failure.undefined and not isinstance(failure.undefined, Misfit):
        return False
    return trial.space.allows(failure.point)


def simplest(trial: Trial, failure: Failure) -> Failure:
    shrinker = _Shrinker(trial, failure)
    shrinker.afresh(12 if trial.space.equations else 3)
    roles = trial.space.roles
    # Lengths and sizes first, since they decide how many other numbers there are.
    names = sorted(roles, key=lambda name: not roles[name].domain.integer)
    for _ in range(40):
        changed = [
            shrinker.simplify(each)
            for name in names
            for each in coordinates(shrinker.best.point, [name])
        ]
        if not any(changed):
            break
    return shrinker.best
