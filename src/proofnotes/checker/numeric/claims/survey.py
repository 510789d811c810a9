"""Tries a claim at many points: plain, extreme, and aimed at where its formulas break."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from proofnotes.checker.numeric.arithmetic.failures import Unknown
from proofnotes.checker.numeric.claims.shrinking import is_genuine
from proofnotes.checker.numeric.claims.trial import Comparison, Failure, Trial
from proofnotes.checker.numeric.evaluation.comparing import Tie
from proofnotes.checker.numeric.evaluation.program import LADDER, WORK_PER_POINT
from proofnotes.checker.numeric.evaluation.scope import is_estimated
from proofnotes.checker.numeric.evaluation.structure import (
    Feature,
    Kind,
    guards,
    infinity_sign,
    least_sign,
)
from proofnotes.checker.numeric.sampling.conditions import Condition
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Point, Table, is_exact, is_moderate
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import free_variables

_PLAIN, _MIXED = Mood.PLAIN, Mood.MIXED
# The most telling first, since a costly claim gets only the start of the plan.
_OPENING = [_PLAIN, _PLAIN, Mood.LOW, Mood.EDGE, _PLAIN, Mood.HIGH]
_MIDDLE = [Mood.TIED, _MIXED, _MIXED, Mood.SIMPLE, Mood.WIDE, Mood.EDGE, _MIXED, _PLAIN, Mood.LOW]
_MIDDLE += [_MIXED, Mood.WIDE, Mood.EDGE, Mood.HIGH, Mood.TIED, *[_MIXED] * 6]
_RESERVE = [_PLAIN, Mood.SIMPLE, _PLAIN, _MIXED] * 15

USUAL_WORK = 400_000  # after which no more points are tried, if there are enough
MOST_WORK = 10_000_000
ENOUGH_POINTS = 8
FEWEST_POINTS = 3
_MOST_GUARDS = 16
DEEP_BITS = 2048


@dataclass(frozen=True)
class _Aim:
    conditions: tuple[Condition, ...] = ()
    is_pole: bool = False
    fixed: Point | None = None


@dataclass
class Survey:
    trial: Trial
    failure: Failure | None = None
    agreeing: list[Point] = field(default_factory=list)
    digits: int | None = None
    estimated: bool = False
    drawn: int = 0
    undefined: int = 0
    plain_balance: int = 0  # plain points that agreed, less those with no answer
    unknown: list[Unknown] = field(default_factory=list)
    rounded: list[Point] = field(default_factory=list)  # at which the sides were balls that met
    ties: list[Point] = field(default_factory=list)  # the same, where they must differ
    _seen: set[tuple[object, ...]] = field(default_factory=set)
    _deep_checks: int = 2

    def run(self) -> None:
        meter = self.trial.meter
        start = meter.work
        for stage, mood, aim in self._plan():
            spent, count = meter.work - start, len(self.agreeing)
            if stage == "reserve" and (count >= ENOUGH_POINTS or self._is_hopeless()):
                break
            if spent > (USUAL_WORK if stage != "opening" and count >= ENOUGH_POINTS else MOST_WORK):
                break
            if stage != "opening" and spent > 3 * USUAL_WORK and count >= FEWEST_POINTS:
                break
            self._try(mood, aim)
            if self.failure:
                break

    def aim_at_guards(self, mood: Mood) -> None:
        for aim in self._aims():
            if not self.failure:
                self._try(mood, aim)

    def _try(self, mood: Mood, aim: _Aim) -> None:
        attempts = 3 if aim.conditions else 8
        point = self.trial.sampler.draw(mood, attempts, aim.fixed, aim.conditions)
        if point is not None:
            self.drawn += 1
            self.visit(point, mood is _PLAIN and not aim.conditions, aim.is_pole)

    def _is_hopeless(self) -> bool:
        repeats = self.drawn - len(self.agreeing) - len(self.unknown) - self.undefined
        return len(self.unknown) > 12 or repeats > 20

    def _plan(self) -> Iterator[tuple[str, Mood, _Aim]]:
        if not self.trial.space.roles:
            yield "opening", _PLAIN, _Aim()
            return
        if sizes := self.trial.space.cheap_sizes:
            yield "opening", _PLAIN, _Aim(fixed=sizes)
        yield from (("opening", mood, _Aim()) for mood in _OPENING)
        yield from (("opening", _PLAIN, aim) for aim in self._aims())
        yield from (("middle", mood, _Aim()) for mood in _MIDDLE)
        yield from (("reserve", mood, _Aim()) for mood in _RESERVE)

    def _aims(self) -> Iterator[_Aim]:
        """On each zero of a denominator, a log or a case, and on each side of it."""
        zero, scope = tree.number(0), self.trial.scope
        deadline = scope.meter.work + 2 * USUAL_WORK
        features: dict[Node, Feature] = {}
        for feature in guards(self.trial.claim):
            if (node := _at_first_term(feature)) and not is_estimated(node):
                features.setdefault(node, feature)
        for node, feature in list(features.items())[:_MOST_GUARDS]:
            signs: list[tree.Comparison] = ["="]
            is_determinant = isinstance(node, tree.Call) and node.name == "det"
            if least_sign(node) < 0 and not is_determinant:
                signs.append("<")
            if feature.kind is Kind.KINK or self.trial.where_defined:
                signs.append(">")
            for sign in signs if scope.meter.work < deadline else ():
                is_pole = sign == "=" and feature.kind is Kind.POLE and feature.certain
                yield _Aim((Condition(tree.Relation(node, zero, sign), scope),), is_pole)

    def visit(self, point: Point, is_plain: bool = False, is_pole: bool = False) -> None:
        trial, meter = self.trial, self.trial.meter
        if not any(isinstance(value, Table) for value in point.values()):
            key = tuple(str(point[name]) for name in trial.space.roles)
            if key in self._seen:
                return
            self._seen.add(key)
        meter.restart(WORK_PER_POINT if is_plain else WORK_PER_POINT // 4)
        before = meter.work
        trial.at_pole = is_pole and not is_exact(point) and not trial.space.gentle
        try:
            failure = trial.failure_at(point)
        except Unknown as error:
            self.unknown.append(error)
            self.plain_balance -= is_plain
            if isinstance(error, Tie) and is_moderate(point):
                self.ties.append(point)
            return
        finally:
            trial.at_pole = False
        if failure:
            self._note(failure)
            return
        self.agreeing.append(point)
        self.plain_balance += is_plain
        self.digits = min(filter(None, (self.digits, meter.digits)), default=None)
        self.estimated |= meter.estimated
        if meter.digits is not None and isinstance(trial, Comparison):
            self.rounded.append(point)
            # Sides can share a hundred digits and still differ, as erf(20) and 1 do.
            if self._deep_checks and meter.work - before < 2000 and not meter.estimated:
                self._deep_checks -= 1
                self.recheck(point, DEEP_BITS)

    def recheck(self, point: Point, bits: int) -> None:
        """Try again with many more bits. After a failure the trial keeps them, to see it again."""
        trial, meter = self.trial, self.trial.meter
        meter.restart(WORK_PER_POINT // 2)
        trial.ladder, meter.thorough = (bits,), True
        with suppress(Unknown):
            if failure := trial.failure_at(point):
                self._note(failure)
        if not self.failure:
            trial.ladder, meter.thorough = LADDER, False

    def _note(self, failure: Failure) -> None:
        estimated = self.trial.meter.estimated
        if is_genuine(failure, self.trial):
            self.failure, self.estimated = failure, estimated
        else:
            self.undefined += 1

    @property
    def obstacle(self) -> str | None:
        """Why the points do not amount to a test."""
        count = len(self.agreeing)
        if self.ties:
            return str(Tie())
        if self.unknown and (self.plain_balance < 0 or count < FEWEST_POINTS or not count):
            return str(self.unknown[0])
        if count < FEWEST_POINTS and self.undefined:
            return "the sides are defined at too few of the points tried: state the conditions"
        if self.drawn < (ENOUGH_POINTS if self.trial.space.roles and count < FEWEST_POINTS else 1):
            return (
                "too few points were found that meet the conditions: "
                "simplify them, or solve one for a symbol"
            )
        return None


def _at_first_term(feature: Feature) -> Node | None:
    """The guard, with each index at its lower limit; None if an integral or a limit moves it."""
    node = feature.node
    for binder in reversed(feature.binders_in_use):
        if isinstance(binder, tree.At):
            node = tree.At(node, binder.variable, binder.value)
        elif (
            isinstance(binder, tree.Sum | tree.Product)
            and binder.lower
            and not infinity_sign(binder.lower)
        ):
            node = tree.At(node, binder.variable, binder.lower)
        else:
            return None
    return node if free_variables(node) else None
