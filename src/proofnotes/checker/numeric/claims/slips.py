"""Names the slip behind a failed comparison, from how the sides behave at other points."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import sympy
from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, divide, simplest_near
from proofnotes.checker.numeric.claims.survey import USUAL_WORK
from proofnotes.checker.numeric.claims.trial import Comparison, Failed, Failure
from proofnotes.checker.numeric.claims.wording import named, worded
from proofnotes.checker.numeric.evaluation.comparing import paired, relates
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.evaluation.structure import has_stack
from proofnotes.checker.numeric.sampling.conditions import names_in
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import Point
from proofnotes.errors import ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import describe, shape_of

_POINTS = 4
_HAIR = fmpq(1, 10**30)
TOUCHING = "the sides are equal here, and the relation does not allow that"


def slip_behind(trial: Comparison, failure: Failure) -> str | None:
    if failure.is_misfit:
        return _shapes(trial.claim) or failure.slip or str(failure.undefined)
    texts = [named(name) for name in trial.space.roles]
    if twin := next((text for text in texts if texts.count(text) > 1), None):
        return f"two different symbols are both called {twin}"
    if trial.meter.thorough:  # at the usual precision, the other points would show nothing
        return _nearness(failure)
    trial.meter.restart(USUAL_WORK)
    witness = _Witness(trial, failure)
    if failure.undefined:
        exception = witness.exception()
        return f"{exception} ({failure.undefined})" if exception else str(failure.undefined)
    if not isinstance(trial.claim, tree.Relation):
        return None
    if trial.claim.sign != "=":
        touching = TOUCHING if failure.left == failure.right else None
        return witness.exception() or witness.wrong_way() or touching
    return witness.exception() or next(witness.patterns(), None) or _nearness(failure)


def _nearness(failure: Failure) -> str | None:
    if {type(failure.left), type(failure.right)} <= {arb, fmpq}:
        gap = abs(failure.left - failure.right)
        if gap * 1000 < abs(failure.left):
            return f"close, but not equal: the sides differ by {worded(arb(gap), 2)}"
    return None


def _shapes(claim: tree.Link) -> str | None:
    """In terms of the symbolic sizes."""
    try:
        left, right = shape_of(claim.left), shape_of(claim.right)
    except ShapeError as error:
        return error.message
    if left == right:
        return None
    return f"the shapes do not fit: the left side is {describe(left)}, the right {describe(right)}"


class _Witness:
    def __init__(self, trial: Comparison, failure: Failure) -> None:
        self.trial, self.failure, self.claim = trial, failure, trial.claim
        count = _POINTS if trial.space.roles else 1
        self.points = self._drawn(trial.space.cheap_sizes, count) or self._drawn({}, count)

    def _drawn(self, fixed: Point, count: int) -> list[Point]:
        points = (self.trial.sampler.draw(Mood.PLAIN, fixed=fixed) for _ in range(count))
        return [point for point in points if point is not None]

    def _holds(self, point: Point) -> bool | None:
        try:
            return self.trial.failure_at(point) is None if self.trial.space.allows(point) else None
        except NoValue:
            return None

    def exception(self) -> str | None:
        """A claim that fails only at one value of a variable, or only where that is negative."""
        point = self.failure.point
        verdicts = [self._holds(each) for each in self.points]
        numbers = [name for name in point if isinstance(name, sympy.Symbol)]
        for name in numbers if verdicts and all(verdicts) else ():
            whole = self.trial.space.roles[name].domain.integer
            marks = self.trial.sampler.dice.landmarks
            if whole and abs(point[name]) > 10 and abs(point[name]) not in marks:
                continue  # such a number is seldom the only one
            steps = (1, -1, 2) if whole else (_HAIR, -_HAIR)
            near = [self._holds({**point, name: point[name] + step}) for step in steps]
            if True in near and False not in near:
                if not any(self._holds(each) for each in self._drawn({name: point[name]}, 2)):
                    return f"true except at {named(name)} = {worded(point[name])}"
                twins = [
                    other for other in numbers if other != name and point[other] == point[name]
                ]
                for other in twins:
                    if all(self._holds({**p, name: p[other]}) is not True for p in self.points):
                        return f"true except where {named(name)} = {named(other)}"
        for name in (each for each in numbers if point[each] < 0):
            if all(self._holds({**each, name: abs(each[name])}) for each in (point, *self.points)):
                return f"true for positive {named(name)}, but not for negative"
        return None

    def wrong_way(self) -> str | None:
        """Whether the inequality fails, or only just holds, at every kind of point."""
        assert isinstance(self.claim, tree.Relation)
        opposite, count = "<=" if ">" in self.claim.sign else ">=", 0
        for mood in (*Mood, *[Mood.MIXED, Mood.PLAIN] * 8):
            with suppress(NoValue, Failed):
                if point := self.trial.sampler.draw(mood):
                    if not relates(*self._sides(point), opposite, self.trial.meter):
                        return None
                    count += 1
        is_telling = count > 12 and self.claim.sign != "!=" and self.trial.space.roles
        return "the inequality points the wrong way" if is_telling else None

    def _sides(self, point: Point) -> tuple[Value, Value]:
        return self.trial.finite_sides(point)

    def _same(self, first: Value, second: Value) -> bool:
        return relates(first, second, "=", self.trial.meter)

    def patterns(self) -> Iterator[str]:
        seen = []
        for point in (*self.points, self.failure.point):
            with suppress(NoValue, Failed):
                seen.append((point, *self._sides(point)))
        if len(seen) > 2 or not self.trial.space.roles:
            for find in (self._factor, self._inverted, self._term, self._offset, self._proportion):
                with suppress(NoValue, Failed):
                    if seen and (found := find(seen)):
                        yield found
        roles = self.trial.space.roles
        ours, theirs = names_in(self.claim.left), names_in(self.claim.right)
        for names, others, side in ((theirs, ours, "right"), (ours, theirs, "left")):
            for name in (each for each in names if each not in others and not roles[each].is_size):
                if others and self._matters(name, side == "right"):
                    yield f"{named(name)} appears on the {side} side only"

    def _matters(self, name: Name, side: int) -> bool:
        with suppress(NoValue, Failed):
            for point in self.points[:1]:
                for other in self._drawn({k: v for k, v in point.items() if k != name}, 2):
                    if not self._same(self._sides(point)[side], self._sides(other)[side]):
                        return True
        return False

    def _ratio(self, seen: Sequence[tuple[Point, Value, Value]]) -> Real | None:
        """The one number by which the left side must be multiplied, if there is one."""
        pairs = [pair for _, left, right in seen for pair in paired(left, right)]
        top, bottom = next(((r, left) for left, r in pairs if abs(left) > 0), (ZERO, ONE))
        if abs(top) > 0 and all(self._same(left * top, right * bottom) for left, right in pairs):
            return divide(top, bottom)
        return None

    def _factor(self, seen: Sequence[tuple[Point, Value, Value]]) -> str | None:
        if (ratio := self._ratio(seen)) is None:
            return None
        size = _tidied(abs(ratio))
        if size == 1:
            return "a flipped sign" if ratio < 0 else None
        if abs(size - 1) * 1000 < 1:
            return None
        if len(seen) < 3 and not (type(size) is fmpq and size.height_bits() < 5):
            return None
        factor = f"off by a factor of {worded(size if size > 1 else 1 / size)}"
        return f"a flipped sign, and {factor}" if ratio < 0 else factor

    def _inverted(self, seen: Sequence[tuple[Point, Value, Value]]) -> str | None:
        changes: dict[str, Callable[[Value], Value]] = {
            "transpose": matrices.transpose,
            "inverse": matrices.inverse,
        }
        for name, change in changes.items():
            with suppress(NoValue):
                if all(self._same(change(left), right) for _, left, right in seen):
                    return f"one side is the {name} of the other"
        return None

    def _term(self, seen: Sequence[tuple[Point, Value, Value]]) -> str | None:
        """Whether one term of a sum has the wrong sign or factor."""
        for side, way in ((self.claim.right, 1), (self.claim.left, -1))[: 2 * (len(seen) > 2)]:
            for term in side.terms[:12] if isinstance(side, tree.Add) else ():
                if has_stack(term):
                    continue
                code, shares = self.trial.scope.compile(term), []
                for point, left, right in seen:
                    self.trial.space.load(point)
                    shares.append((point, code(), matrices.add(left, matrices.scaled(-ONE, right))))
                if (ratio := self._ratio(shares)) is None or tree.Number in map(type, _core(term)):
                    continue
                factor, text = _tidied(1 + ratio * way), printed(term).text.lstrip("-−")
                if factor == -1:
                    return f"a flipped sign on the term {text}"
                if factor == 0:
                    return f"the term {text} has no counterpart on the other side"
                if type(factor) is fmpq and factor > 0:
                    return f"the term {text} is off by a factor of {max(factor, 1 / factor)}"
        return None

    def _offset(self, seen: Sequence[tuple[Point, Value, Value]]) -> str | None:
        gaps = [right - left for _, ours, theirs in seen for left, right in paired(ours, theirs)]
        if len(seen) > 2 and all(self._same(gap, gaps[0]) for gap in gaps):
            return f"the sides always differ by {worded(_tidied(abs(gaps[0])))}"
        return None

    def _proportion(self, seen: Sequence[tuple[Point, Value, Value]]) -> str | None:
        point, roles = seen[0][0], self.trial.space.roles
        shared = [name for name in names_in(self.claim.left) if name in names_in(self.claim.right)]
        steady = []
        for name in (each for each in shared if not roles[each].is_size):
            others = self._drawn({k: v for k, v in point.items() if k != name}, 2)
            varied = [seen[0], *((other, *self._sides(other)) for other in others)]
            moves = not all(self._same(left, seen[0][1]) for _, left, _ in varied)
            if moves and (ratio := self._ratio(varied)) is not None and ratio > 0:
                steady.append(named(name))
        return f"proportional in {', '.join(steady)}, but not equal" if steady else None


def _core(term: tree.Node) -> list[tree.Node]:
    return [term.operand if isinstance(term, tree.Neg) else term]


def _tidied(value: Real) -> Real:
    """The simple fraction in a narrow ball, if it holds one."""
    near = simplest_near(value, 1000)
    is_tiny = near == 0 and abs(value) > 0
    return near if type(value) is arb and abs(value - near) < arb(1e-9) and not is_tiny else value
