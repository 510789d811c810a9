"""Local minimisation over some of a point's numbers, by Powell's conjugate directions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.scalars import Real, rational
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.sampling.points import Point, coordinates, moved, value_at
from proofnotes.checker.numeric.sampling.space import Space

Objective = Callable[[Point], Real | None]  # None where it has no value
_FINEST_STEP = 1e-11
_FARTHEST = 1e15
_MOST_COORDINATES = 30
_WORK_PER_STEP = 150


@dataclass
class _Direction:
    vector: list[float]
    step: float


class Descent:
    """`best` is the lowest point seen. `settled` says that no small step improves on it."""

    def __init__(
        self, objective: Objective, space: Space, start: Point, names: Sequence[Name]
    ) -> None:
        self.objective, self.space, self.names = objective, space, names
        self.best, self.lowest, self.settled = start, objective(start), False
        self.coordinates = coordinates(start, names)[:_MOST_COORDINATES]
        self.whole = [space.roles[name].domain.integer for name, _ in self.coordinates]
        self.steps_left = 0

    def run(self, steps: int, work: int) -> "Descent":
        self.steps_left, self.deadline = steps, self.space.meter.work + work
        if self.lowest is None:
            return self
        size = len(self.coordinates)
        axes = [
            _Direction([float(j == k) for j in range(size)], max(abs(x) / 2, self.whole[k]) or 0.5)
            for k, x in enumerate(self._place())
        ]
        learnt: list[_Direction] = []
        while self._may_go_on():
            start = self._place()
            for direction in (*axes, *learnt):
                self._search(direction)
            change = [now - before for now, before in zip(self._place(), start, strict=True)]
            if size > 1 and any(change):
                learnt = [*learnt[1 - size :], _Direction(change, 1.0)]
                self._search(learnt[-1])
            scales = zip(axes, self._place(), self.whole, strict=True)
            if all(
                axis.step < (0.5 if whole else _FINEST_STEP * (abs(x) + 1e-3))
                for axis, x, whole in scales
            ):
                self.settled = self._may_go_on()
                break
        return self

    def _may_go_on(self) -> bool:
        return self.steps_left > 0 and self.space.meter.work < self.deadline

    def _place(self) -> list[float]:
        values = (value_at(self.best, each) for each in self.coordinates)
        return [float(arb(value)) for value in values]

    def _search(self, direction: _Direction) -> None:
        """Bracket the minimum along a line, and then try the vertex of a parabola."""
        origin, place = self.best, self._place()
        heights: dict[float, Real | None] = {0.0: self.lowest}
        best = 0.0

        def improves(t: float) -> bool:
            nonlocal best
            before = self.best
            if t not in heights:
                heights[t] = self._visit(origin, place, [t * each for each in direction.vector])
            best = t if self.best is not before else best
            return self.best is not before

        step = direction.step
        if improves(step) or improves(step := -step):
            while improves(step := step * 3):
                pass
        places = sorted(heights)
        k = places.index(best)
        if (
            0 < k < len(places) - 1
            and (vertex := _vertex(places[k - 1 : k + 2], heights)) is not None
        ):
            improves(vertex)
            direction.step = max(
                abs(best) / 2,
                direction.step / 1000
                if abs(vertex) < direction.step / 1000
                else direction.step / 8,
            )
        else:
            direction.step = abs(best) or direction.step / 6

    def _visit(self, origin: Point, place: list[float], shift: list[float]) -> Real | None:
        targets = [x + change for x, change in zip(place, shift, strict=True)]
        if not self._may_go_on() or not all(abs(x) < _FARTHEST for x in targets):
            return None
        self.steps_left -= 1
        self.space.meter.work += _WORK_PER_STEP
        changes = [
            (each, fmpq(round(x)) if whole else rational(x))
            for each, x, change, whole in zip(
                self.coordinates, targets, shift, self.whole, strict=True
            )
            if change
        ]
        point = self.space.adjusted(moved(origin, changes), self.names)
        height = None if point is None else self.objective(point)
        if point is not None and height is not None and height < self.lowest:
            self.best, self.lowest = point, height
        return height


def _vertex(places: list[float], heights: dict[float, Real | None]) -> float | None:
    left, middle, right = places
    low, mid, high = (heights[each] for each in places)
    if low is None or mid is None or high is None:
        return None
    first, second = arb(low - mid) * (right - middle), arb(high - mid) * (middle - left)
    if not first + second > 0:
        return None
    offset = (first * (right - middle) - second * (middle - left)) / (2 * (first + second))
    return middle + float(offset)
