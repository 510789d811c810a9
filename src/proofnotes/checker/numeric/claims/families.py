"""Claims that compare points which differ in a few variables: proportions and constants."""

from collections.abc import Iterator, Sequence

from proofnotes.checker.numeric.arithmetic.failures import Exhausted, Unknown
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ZERO, Real, divide, is_zero
from proofnotes.checker.numeric.claims.trial import Failed, Failure, TwoSided
from proofnotes.checker.numeric.claims.wording import both_worded, named
from proofnotes.checker.numeric.evaluation.comparing import order, paired
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Point, Table
from proofnotes.formulas import tree

ALONE = "the conditions leave the variable no second value to compare with"


class Varying(TwoSided):
    """The conditions that mention the varying names give their range."""

    def neighbours(
        self, point: Point, names: Sequence[Name], moods: Sequence[Mood]
    ) -> Iterator[Point]:
        """Points that differ from this one in these names alone, and at which the sides exist."""
        fixed = {name: value for name, value in point.items() if name not in names}
        for mood in moods:
            other = self.sampler.draw(mood, attempts=3, fixed=fixed)
            if other and any(
                isinstance(other[n], Table) or not is_zero(other[n] - point[n]) for n in names
            ):
                yield other

    def sides_if_any(self, point: Point) -> tuple[Value, Value] | None:
        try:
            return self.finite_sides(point)
        except Failed:
            if self.where_defined:
                return None
            raise


class _Paired(Varying):
    claim: tree.Proportional | tree.UpToConstant

    def check(self, point: Point) -> None:
        names = [each.symbol for each in self.claim.variables]
        self.precisely(lambda: self._compare(point, point))
        compared, unknown = 0, Unknown(ALONE)
        moods = (Mood.SIMPLE, Mood.PLAIN, Mood.MIXED, *[Mood.PLAIN, Mood.WIDE, Mood.SIMPLE] * 4)
        for other in self.neighbours(point, names, moods):
            try:
                compared += self.precisely(lambda: self._compare(point, other))  # noqa: B023
            except Unknown as error:
                unknown = error
            if compared >= (2 if self.space.gentle else 3) or isinstance(unknown, Exhausted):
                break
        if not compared:
            raise unknown

    def _compare(self, point: Point, other: Point) -> bool:
        here = self.finite_sides(point)
        there = here if other is point else self.sides_if_any(other)
        if there is None:
            return False
        slip = self.slip(paired(*here), paired(*there), other is point)
        if slip:
            raise Failed(Failure(point, *here, slip, None if other is point else other))
        return True

    def slip(
        self, here: list[tuple[Real, Real]], there: list[tuple[Real, Real]], same: bool
    ) -> str | None:
        raise NotImplementedError

    @property
    def listed(self) -> str:
        return ", ".join(named(each.symbol) for each in self.claim.variables)


class Proportion(_Paired):
    def slip(
        self, here: list[tuple[Real, Real]], there: list[tuple[Real, Real]], same: bool
    ) -> str | None:
        signs = [[order(side, ZERO, self.meter) for side in pair] for pair in here + there]
        if any(left != right for left, right in signs[: len(here)]):
            return "the sides differ in sign, or only one is zero: the factor must be positive"
        anchors = [pair for pair, (left, _) in zip(here + there, signs, strict=True) if left]
        for (left, right), (_, right_sign) in zip(here + there, signs, strict=True):
            if not anchors:
                return None if not right_sign else "only one side is zero at the second point"
            if order(left * anchors[0][1], right * anchors[0][0], self.meter):
                if not right_sign:
                    return "only one side is zero at the second point"
                first, second = both_worded(divide(*anchors[0]), divide(left, right))
                return (
                    f"the ratio of the sides depends on {self.listed}: it is {first}, then {second}"
                )
        return None


class Offset(_Paired):
    def slip(
        self, here: list[tuple[Real, Real]], there: list[tuple[Real, Real]], same: bool
    ) -> str | None:
        for (left, right), (other_left, other_right) in zip(here, there, strict=False):
            if not same and order(left + other_right, other_left + right, self.meter):
                first, second = both_worded(left - right, other_left - other_right)
                return (
                    f"the sides' difference depends on {self.listed}: it is {first}, then {second}"
                )
        return None
