"""Claims about where a function is greatest or least."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

import sympy
from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import NoValue, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.scalars import Real, simplest_near
from proofnotes.checker.numeric.calculus.roots import ROOT_BITS
from proofnotes.checker.numeric.claims.descent import Descent
from proofnotes.checker.numeric.claims.families import ALONE, Varying
from proofnotes.checker.numeric.claims.trial import Failed, Failure, outcome
from proofnotes.checker.numeric.claims.wording import both_worded, named
from proofnotes.checker.numeric.evaluation.comparing import order
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import (
    Point,
    Table,
    coordinates,
    is_exact,
    moved,
    unread,
    value_at,
)
from proofnotes.checker.numeric.sampling.sampler import Sampler
from proofnotes.formulas import tree
from proofnotes.formulas.walk import is_family

_RIVALS = (Mood.SIMPLE, Mood.PLAIN, Mood.LOW, Mood.HIGH, Mood.PLAIN, Mood.EDGE, Mood.WIDE)
_WAY = {"max": -1, "min": 1}


class _Optimising(Varying):
    claim: tree.Optimiser | tree.SameOptimiser
    is_rigorous = False

    @property
    def name(self) -> Name:
        return self.claim.variable.symbol

    def cost(self, side: int, way: int, point: Point) -> Real | None:
        """A side's value, signed so that lower is better; None where it has none."""
        with suppress(NoValue):
            self.space.load(point)
            value = self.codes[side]()
            if type(value) is fmpq or (type(value) is arb and value.is_finite()):
                return value * way
        return None

    def nearby(self, point: Point, share: fmpq) -> Iterator[Point]:
        """The allowed points one small step away, along each axis."""
        whole = self.space.roles[self.name].domain.integer
        for coordinate, way in product(coordinates(point, [self.name])[:12], (1, -1)):
            value = value_at(point, coordinate)
            step = 1 if whole else share * (simplest_near(abs(value), 10**6) or 1)
            other = self.space.adjusted(
                moved(point, [(coordinate, value + step * way)]), [self.name]
            )
            if other is not None and self.distance(point, other) > 0:
                yield other

    def distance(self, point: Point, other: Point) -> float:
        pairs = ((value_at(point, c), value_at(other, c)) for c in coordinates(point, [self.name]))
        return max(
            (float(arb(a - b).abs_lower() / (abs(a) + fmpq(1, 1000))) for a, b in pairs), default=0
        )


class Optimum(_Optimising):
    """No other allowed value does as well as the one claimed."""

    claim: tree.Optimiser

    def __init__(self, claim: tree.Optimiser, sampler: Sampler, where_defined: bool) -> None:
        super().__init__(claim, sampler, where_defined)
        if claim.index and is_family(claim.variable):
            self._members, cell = self.scope.inner(claim.index)
            self._member = self._members.function(self._members.compile(claim.right), cell)

    def check(self, point: Point) -> None:
        claimed = self._claimed(point)
        self.precisely(partial(self._height, claimed))
        if not self.space.allows(claimed):
            if not is_exact(claimed):
                raise Unknown("the optimiser may lie on the edge of the allowed values")
            value = outcome(self.codes[1]) if not is_family(self.claim.variable) else "not allowed"
            raise Failed(
                Failure(
                    point, "not allowed", value, f"the conditions rule out this {named(self.name)}"
                )
            )
        rivals = [point, *self.neighbours(claimed, [self.name], _RIVALS)]
        mirrored = ((c, -value_at(claimed, c)) for c in coordinates(claimed, [self.name]))
        rivals += filter(self.space.allows, [moved(claimed, mirrored)])
        for rival in rivals:
            self._challenge(claimed, rival)
        for share in (fmpq(1, 10), fmpq(1, 10**9)):
            for rival in self.nearby(claimed, share):
                self._challenge(claimed, rival)
        cost = partial(self.cost, 0, _WAY[self.claim.sense])
        descent = Descent(cost, self.space, unread(rivals[min(2, len(rivals) - 1)]), [self.name])
        self._challenge(claimed, descent.run(30, 10_000).best)

    def _claimed(self, point: Point) -> Point:
        def member(_: Table, index: tuple[int, ...]) -> Real:
            self._members.enter()
            with ctx.workprec(ROOT_BITS):
                return self._member(fmpq(index[0]))

        if is_family(self.claim.variable):
            if self.claim.index is None:
                raise Unknown("the optimiser of a family needs an index")
            return {**point, self.name: Table(member)}
        with ctx.workprec(ROOT_BITS):
            value = outcome(self.codes[1])
        if isinstance(value, Undefined):
            raise Failed(Failure(point, outcome(self.codes[0]), value))
        if isinstance(value, NoValue):
            raise value
        if not isinstance(self.name, sympy.MatrixSymbol):
            if type(value) not in (fmpq, arb, matrices.Matrix):
                raise Unknown("an optimiser at infinity")
            return {**point, self.name: matrices.scalar(value)}
        height, width = self.space.shape(self.name)
        if matrices.shape(value) != (height, width):
            raise matrices.misfit("compare", self.space.cells[self.name].value, value)
        rows = matrices.rows_of(value)
        return {**point, self.name: Table(lambda _, at: rows[at[0] - 1][at[1] - 1])}

    def _height(self, point: Point) -> Real:
        self.space.load(point)
        value = outcome(self.codes[0])
        if isinstance(value, Undefined):
            raise Failed(Failure(point, value, "an optimum"))
        if isinstance(value, NoValue):
            raise value
        return matrices.scalar(value)

    def _challenge(self, claimed: Point, rival: Point) -> None:
        def compare() -> None:
            ours, theirs = self._height(claimed), self._height(rival)
            found = order(theirs, ours, self.meter) * _WAY[self.claim.sense]
            is_tie = found == 0 and self.meter.digits is None and self.distance(claimed, rival) > 0
            if (found < 0 or is_tie) and self.space.allows(rival):
                there, here = both_worded(theirs, ours)
                slip = (
                    f"it is not the only optimiser: the second point gives {there} too"
                    if is_tie
                    else f"it is not the {self.claim.sense}imum: "
                    f"the second point gives {there}, against {here}"
                )
                raise Failed(Failure(claimed, ours, theirs, slip, rival))

        try:
            with suppress(Unknown):
                self.precisely(compare)
        except Failed as failed:
            if not (self.where_defined and failed.failure.undefined):
                raise


class SharedOptimum(_Optimising):
    """Either the sides rise and fall together, or each one's optimiser is optimal for the other."""

    claim: tree.SameOptimiser

    def check(self, point: Point) -> None:
        points, values = [], []
        self.precisely(partial(self.finite_sides, point))
        for each in (point, *self.neighbours(point, [self.name], _RIVALS)):
            with suppress(Unknown):
                if sides := self.precisely(partial(self.sides_if_any, each)):
                    points.append(each)
                    values.append([arb(matrices.scalar(side)) for side in sides])
        if len(points) < 2:
            raise Unknown(ALONE)
        ways = _WAY[self.claim.left_sense], _WAY[self.claim.right_sense]
        if self._rise_together(values, ways[0] * ways[1]):
            return
        costs = [partial(self.cost, side, ways[side]) for side in (0, 1)]
        optima = []
        for side in (0, 1):
            start = min(range(len(points)), key=lambda k: (values[k][side] * ways[side]).mid())
            optima.append(self._optimum(costs[side], points[start]))
        self.meter.estimated, self.meter.digits = True, 6
        agreed = False
        for side in (0, 1):
            agreed |= self._is_optimal_for_other(optima[side], optima[1 - side][0], costs, side)
        if not agreed and self.distance(optima[0][0], optima[1][0]) > 1e-6:
            raise Unknown("no optimum was found: the conditions may leave none")

    def _rise_together(self, values: list[list[arb]], way: int) -> bool:
        """Whether one side, or its log, is a linear function of the other or of its log."""
        if len(values) < 5:
            return False
        for changes in product((arb, arb.log), repeat=2):
            pairs = [
                [change(value) for change, value in zip(changes, pair, strict=True)]
                for pair in values
            ]
            (x, y), *rest = pairs
            steps = [(a - x, b - y) for a, b in rest]
            if not all(each.is_finite() for step in steps for each in step):
                continue
            moving = [step for step in steps if not step[0].contains(0)]
            if len(moving) < 3:
                if all(each.contains(0) for step in steps for each in step):
                    return True  # both are constant
                continue
            run, rise = max(moving, key=lambda step: (step[0] * step[1]).rel_accuracy_bits())
            if run * rise * way > 0 and all((a * rise - b * run).contains(0) for a, b in steps):
                accuracies = sorted((a * rise).rel_accuracy_bits() for a, _ in moving)
                if accuracies[-3] > 24:
                    self.meter.digits = min(int(accuracies[-3] * 0.3), 38)
                    return True
        return False

    def _optimum(self, cost: Callable[[Point], Real | None], start: Point) -> tuple[Point, bool]:
        """The best point found, and whether it is attained rather than only approached."""
        descent = Descent(cost, self.space, unread(start), [self.name]).run(1500, 600_000)
        best = descent.best
        values = [(c, value_at(best, c)) for c in coordinates(best, [self.name])]
        if not descent.settled or any(abs(value) > 10**9 for _, value in values):
            return best, False
        near = [(c, simplest_near(value, 10**4)) for c, value in values]
        rounded = moved(
            best, ((c, x) for c, x in near if abs(x - value_at(best, c)) < 1e-9 * arb(1))
        )
        if not self.space.allows(rounded):
            return best, self.space.adjusted(rounded, [self.name]) is not None
        height = cost(rounded)
        return (
            (best, height is not None)
            if height is None or height > descent.lowest
            else (rounded, True)
        )

    def _is_optimal_for_other(
        self,
        optimum: tuple[Point, bool],
        rival: Point,
        costs: list[partial[Real | None]],
        side: int,
    ) -> bool:
        best, attained = optimum
        own, other = costs[side], costs[1 - side]
        here, there = other(best), other(rival)
        if not attained or here is None or there is None:
            return False
        # What the other side can gain from the small error in this side's optimiser.
        slack = arb(0)
        if not self.space.roles[self.name].domain.integer:
            for near in self.nearby(best, fmpq(1, 10**7)):
                slack = slack.max(abs(arb((other(near) or here) - here)))
        if not here - there > 100 * slack or self.distance(best, rival) < 1e-5:
            return True
        rivals_own, bests_own = own(rival), own(best)
        if rivals_own is not None and bests_own is not None and rivals_own < bests_own:
            return False  # only a local optimum had been found
        first, second = ("left", "right")[:: 1 - 2 * side]
        slip = (
            f"the {first} side is optimal here, "
            f"but the {second} side does better at the second point"
        )
        raise Failed(Failure(best, *self.finite_sides(best), slip, rival))
