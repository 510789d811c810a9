"""Proposes values for one number: plain ones, and the extreme ones at which claims break."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from random import Random

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.scalars import (
    ONE,
    ZERO,
    Real,
    midpoint,
    rationals,
    simplest_near,
)
from proofnotes.checker.numeric.calculus.integrals import inside
from proofnotes.checker.numeric.sampling.points import Domain


class Mood(Enum):
    SIMPLE = auto()  # 1, 2, 1/2
    PLAIN = auto()  # no coincidences
    EDGE = auto()  # zero, one, and the thresholds of the conditions
    LOW = auto()  # at or just above the least value allowed
    HIGH = auto()
    WIDE = auto()  # any order of magnitude
    TIED = auto()  # equal to the others
    MIXED = auto()  # one of the others, afresh for each number


_MIXTURE = [Mood.PLAIN] * 4 + [Mood.EDGE] * 2 + [Mood.LOW] * 2 + [Mood.HIGH, Mood.WIDE, Mood.TIED]
_SIMPLE = rationals("1 2 1/2 3 1 2 1/3")
_SHARES = rationals("1/2 1/3 2/3 1/4")


@dataclass
class Dice:
    """`gentle` keeps to a few orders of magnitude, for claims that need quadrature."""

    random: Random
    gentle: bool
    landmarks: Sequence[fmpq]  # the numbers in the claim and its conditions
    tie: fmpq = ONE

    def settled(self, mood: Mood) -> Mood:
        return self.random.choice(_MIXTURE) if mood is Mood.MIXED else mood

    def size(self, mood: Mood, domain: Domain, largest: int) -> fmpq:
        """A distance from zero or from a threshold."""
        random = self.random
        if domain.integer:
            if mood in (Mood.HIGH, Mood.WIDE):
                return fmpq(random.randint(largest // 2 + 1 if mood is Mood.HIGH else 1, largest))
            if mood is Mood.SIMPLE:
                return fmpq(random.randint(1, min(3, largest)))
            top = min(largest, 7 if largest > 10 else 5)
            return fmpq(random.randint(min(3, top) if largest < 10 else 2, top))
        if mood is Mood.SIMPLE:
            return random.choice(_SIMPLE)
        denominator = random.choice((7, 11, 13, 17, 19))
        plain = fmpq(random.randint(2, denominator * random.choice((1, 2, 5))), denominator)
        if mood is Mood.WIDE:
            return plain * fmpq(10) ** random.randint(*((-1, 1) if self.gentle else (-6, 6)))
        if mood is Mood.HIGH:
            return (plain + 1) * (10 if self.gentle else 10 ** random.choice((1, 2, 3, 6)))
        return plain

    def free(self, mood: Mood, domain: Domain, largest: int) -> fmpq:
        """A value proposed with no regard to the conditions."""
        if mood is Mood.TIED:
            return fmpq(self.tie.ceil()) if domain.integer else self.tie
        if mood is Mood.EDGE:
            special = self.random.choice((ZERO, ZERO, ONE, self.random.choice(self.landmarks)))
            value = special if not domain.integer or abs(special) <= largest else ONE
        else:
            value = self.size(mood, domain, largest)
        return value * (domain.sign or (-1 if self.random.random() < 0.35 else 1))

    def proposals(
        self, mood: Mood, domain: Domain, largest: int, thresholds: Callable[[], list[Real]]
    ) -> Iterator[Real]:
        """The first proposal that meets the conditions is taken."""
        if mood not in (Mood.LOW, Mood.HIGH) and (
            mood is not Mood.EDGE or self.random.random() < 0.5
        ):
            yield self.free(mood, domain, largest)
        marks = inside([*thresholds(), *[ZERO][: abs(domain.sign)]], None, None)
        if mood in (Mood.LOW, Mood.HIGH):
            yield from self._extremes(1 if mood is Mood.LOW else -1, marks, domain, largest)
        if mood is Mood.EDGE:
            yield from self._shuffled(self._on(marks, domain))
        calm = mood if mood in (Mood.SIMPLE, Mood.WIDE) else Mood.PLAIN
        yield from self._shuffled(list(self._between(calm, marks, domain, largest)))
        for _ in range(3):
            yield self.free(calm, domain, largest)
        yield from self._shuffled(self._on(marks, domain))
        if domain.test:
            yield from map(fmpq, self._shuffled(list(range(-6, 12))))

    def _shuffled(self, values: list[Real]) -> list[Real]:
        self.random.shuffle(values)
        return values

    def _on(self, marks: list[Real], domain: Domain) -> list[Real]:
        if not domain.integer:
            return list(marks)
        return [fmpq(midpoint(mark).floor() + step) for mark in marks for step in (-1, 0, 1)]

    def _extremes(
        self, way: int, marks: list[Real], domain: Domain, largest: int
    ) -> Iterator[Real]:
        """Upward from far below, or downward from far above."""
        ordered = marks[::way]
        start = _rounded(ordered[0], domain) if marks else ZERO
        far = self.size(Mood.HIGH, domain, largest)
        yield far if way < 0 and domain.integer and far > start else start - far * way
        for mark, following in zip(ordered, [*ordered[1:], None], strict=False):
            if domain.integer:
                yield from self._on([mark], domain)[::way]
                continue
            yield mark
            room = ONE if following is None else min(ONE, abs(midpoint(following - mark)))
            closeness = self.random.choice((12, 30) if self.gentle else (30, 10**3, 10**6, 10**15))
            yield midpoint(mark) + room * way / closeness

    def _between(
        self, mood: Mood, marks: list[Real], domain: Domain, largest: int
    ) -> Iterator[Real]:
        for low, high in pairwise(marks):
            if domain.integer:
                first, last = int(midpoint(low).floor()) + 1, int(midpoint(high).ceil()) - 1
                if first <= last:
                    yield fmpq(self.random.randint(first, min(last, first + largest)))
                continue
            plain = fmpq(self.random.randint(2, 21), 23)
            share = self.random.choice(_SHARES) if mood is Mood.SIMPLE else plain
            value = midpoint(low + (high - low) * share)
            short = simplest_near(value, 1000)
            yield short if low < short < high else value
        for mark, way in ((marks[0], -1), (marks[-1], 1)) if marks else ():
            step = self.size(mood, domain, largest)
            if domain.integer and largest < 10:
                step = fmpq(self.random.randint(1, 2))
            yield _rounded(mark, domain) + step * way


def _rounded(mark: Real, domain: Domain) -> fmpq:
    if domain.integer:
        return fmpq(midpoint(mark).floor())
    return mark if type(mark) is fmpq else simplest_near(mark, 100)
