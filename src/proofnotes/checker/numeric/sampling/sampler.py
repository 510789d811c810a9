"""Draws points, one variable at a time, solving for the thresholds of the conditions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle
from random import Random

import sympy
from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, Scalar, rational
from proofnotes.checker.numeric.calculus.roots import LINE_GRID, roots, whole_roots
from proofnotes.checker.numeric.evaluation.derivatives import Index, Members
from proofnotes.checker.numeric.evaluation.scope import Code, Name
from proofnotes.checker.numeric.sampling.conditions import Condition, MemberRule
from proofnotes.checker.numeric.sampling.moods import Dice, Mood
from proofnotes.checker.numeric.sampling.points import (
    POSITIVE_TEMPLATES,
    RATE,
    SCALE,
    SHIFT,
    TEMPLATES,
    Domain,
    Point,
    Smooth,
    Table,
)
from proofnotes.checker.numeric.sampling.roles import Role
from proofnotes.checker.numeric.sampling.space import Space
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants

_REALS = Domain()
_TIES = (ONE, fmpq(2, 7), fmpq(2), fmpq(1, 2), fmpq(3))
_WORK_PER_DRAW = 1_000_000
_WORK_PER_CHOICE = 60


class Sampler:
    def __init__(self, space: Space, subject: Node) -> None:
        self.space, self.random = space, Random(0)
        parts = [part for node in (subject, *space.given) for part in descendants(node)]
        numbers = {rational(part.value) for part in parts if isinstance(part, tree.Number)}
        usable = sorted(each for each in numbers | {ONE} if each.height_bits() < 100)
        self.dice = Dice(self.random, space.gentle, usable)
        self.rules = [MemberRule(n, space.scope) for n in space.given if isinstance(n, tree.ForAll)]
        self._properties = {
            (node.matrix.symbol, node.name)
            for node in space.given
            if isinstance(node, tree.Property) and isinstance(node.matrix, Variable)
        }
        self._ties = cycle(_TIES)
        self._fixed_thresholds: dict[Code, list[Real]] = {}

    def draw(
        self,
        mood: Mood,
        attempts: int = 8,
        fixed: Point | None = None,
        aim: Sequence[Condition] = (),
    ) -> Point | None:
        """A point that keeps the `fixed` values, and meets the conditions and the `aim`."""
        meter = self.space.meter
        limit, meter.limit = meter.limit, meter.work + _WORK_PER_DRAW
        try:
            for attempt in range(attempts):
                self.dice.tie = next(self._ties) if mood is Mood.TIED else self.random.choice(_TIES)
                calmer = (
                    Mood.MIXED if attempt > 2 and mood not in (Mood.SIMPLE, Mood.PLAIN) else mood
                )
                point = self._attempt(calmer, dict(fixed or {}), aim, attempt)
                if point is not None and self.space.allows(point, aim):
                    return point
                if meter.work > meter.limit:
                    break
            return None
        finally:
            meter.limit = limit

    def _order(self, names: list[Name], aim: Sequence[Condition], attempt: int) -> list[Name]:
        """Whole numbers, reals and then tables; or, where that fails, any order, sizes first."""
        roles = self.space.roles
        self.random.shuffle(names)
        if attempt % 2:
            return sorted(names, key=lambda name: not roles[name].is_size)
        aimed = frozenset().union(*(each.names for each in aim))

        def rank(name: Name) -> tuple[bool, bool, int]:
            is_number = isinstance(name, sympy.Symbol)
            role = roles[name]
            # What comes last is solved for, and a number is the easiest to solve for.
            lateness = (name in aimed) * (1 + is_number)
            return not role.is_size, not (is_number and role.domain.integer), lateness

        return sorted(names, key=rank)

    def _attempt(
        self, mood: Mood, point: Point, aim: Sequence[Condition], attempt: int
    ) -> Point | None:
        space = self.space
        waiting = [*space.conditions, *aim]
        for condition in waiting:
            if condition.alternatives:
                waiting += self.random.choice(condition.alternatives)
        free = [name for name in space.roles if name not in point]
        equations = [each for each in waiting if each.is_equation]
        waiting = [each for each in waiting if not each.names.issubset(point)]
        try:
            space.load(point)
            for name in self._order(free, aim, attempt):
                point[name] = None
                ready = [
                    each for each in waiting if name in each.names and each.names.issubset(point)
                ]
                if not self._assign(name, self.dice.settled(mood), mood, point, ready):
                    return None
                solvable = [each for each in ready if each.is_equation]
                if solvable and not space.meets(solvable):
                    settled = [each for each in equations if each.names.issubset(point)]
                    found = self._solve(point, name, settled, free, curved=not aim)
                    if found is None:
                        return None
                    space.load(point := found)
        except NoValue:
            return None
        return point

    def _solve(
        self, point: Point, name: Name, equations: list[Condition], free: list[Name], curved: bool
    ) -> Point | None:
        own = [each for each in equations if name in each.names]
        names = [name, *(each for each in reversed(point) if each in free and each != name)]
        # The table in which the equations are linear is the one to solve for.
        for other in (each for each in names if isinstance(point[each], Table)):
            is_linear = all(each.degree(other) == 1 for each in own)
            if is_linear and (found := self.space.solved(point, own, [other], curved)) is not None:
                return found
        if isinstance(point[name], Table):
            if curved and (found := self.space.solved(point, own, [name])) is not None:
                return found
        elif len(equations) == 1 and equations[0].gaps(name):
            return None  # its roots have been tried
        if not curved and len(equations) == 1:
            return None
        return self.space.solved(point, equations, names, curved)

    def _assign(
        self, name: Name, mood: Mood, overall: Mood, point: Point, ready: list[Condition]
    ) -> bool:
        space = self.space
        if isinstance(name, sympy.Symbol):
            cell = space.cells[name]

            def put(value: Scalar) -> None:
                point[name] = cell.value = value

            return self._choose(name, mood, put, ready)
        members = Mood.MIXED if overall is Mood.MIXED and self.random.random() < 0.3 else mood
        inequalities = [each for each in ready if not each.is_equation]
        for _ in range(8):
            point[name] = self._table(name, members)
            space.put(name, point[name])
            if any(each.is_equation for each in ready) or space.meets(inequalities):
                return True
            members = (
                members
                if members is Mood.SIMPLE
                else self.random.choice((Mood.PLAIN, Mood.WIDE, Mood.PLAIN))
            )
        return False

    def _choose(
        self, name: Name, mood: Mood, put: Callable[[Scalar], None], ready: Sequence[Condition]
    ) -> bool:
        """Give one number a value. If an equation is left unmet, the caller solves it."""
        space, role = self.space, self.space.roles[name]
        space.meter.charge(_WORK_PER_CHOICE)

        def first_of(values: Iterable[Real], conditions: Sequence[Condition]) -> bool:
            for value in values:
                if role.domain.allows(value):
                    put(value)
                    if space.meets(conditions):
                        return True
            return False

        others = [each for each in ready if not each.is_equation]
        if equations := [each for each in ready if each.is_equation]:
            solutions = self._thresholds(name, put, equations[:1])
            if first_of(self.random.sample(solutions, len(solutions)), ready):
                return True
        thresholds = partial(self._thresholds, name, put, others)
        return first_of(self.dice.proposals(mood, role.domain, role.largest, thresholds), others)

    def _thresholds(
        self, name: Name, put: Callable[[Scalar], None], conditions: Sequence[Condition]
    ) -> list[Real]:
        found: list[Real] = []
        role = self.space.roles[name]

        def at(gap: Code, x: Scalar) -> Scalar:
            put(x)
            return gap()

        for condition in conditions:
            for gap, degree in condition.gaps(name):
                if (known := self._fixed_thresholds.get(gap)) is None:
                    if degree is None and role.domain.integer:
                        known = whole_roots(partial(at, gap), self._whole_grid(role))
                    else:
                        known = roots(partial(at, gap), degree, () if degree else self._grid(role))
                    if len(condition.names) == 1:
                        self._fixed_thresholds[gap] = known
                found += known
        return found

    def _grid(self, role: Role) -> list[fmpq]:
        """The usual grid, and the numbers that the formulas and the other variables bring."""
        near = [value for value in self.space.loaded.values() if type(value) is fmpq]
        near += self.dice.landmarks[-4:]
        return sorted(x for x in {*LINE_GRID, *near} if x * role.domain.sign >= 0)

    def _whole_grid(self, role: Role) -> list[fmpq]:
        sizes = [k for k in (0, 1, 2, 3, 5, 10, 30, 300) if k <= role.largest]
        return sorted(
            {fmpq(k * way) for k in sizes for way in (1, -1) if way * role.domain.sign >= 0}
        )

    def _table(self, name: Name, mood: Mood) -> Table:
        if isinstance(name, sympy.MatrixSymbol):
            return self._matrix(name, mood)
        if isinstance(name, sympy.IndexedBase):
            return Table(partial(self._member, name, mood, self.dice.tie))
        return self._function(name, mood)

    def _member(self, name: Name, mood: Mood, tie: fmpq, table: Table, index: Index) -> Scalar:
        space, role = self.space, self.space.roles[name]
        self.dice.tie, mood = tie, self.dice.settled(mood)
        rules = [
            rule.condition
            for rule in self.rules
            if name in rule.patterns and rule.names.issubset(space.loaded)
            if rule.applies_at(name, index)
        ]
        # The rules must see this table, even while another is loaded in its place.
        cell = space.cells[name]
        shown, cell.value = cell.value, table
        try:
            if not self._choose(name, mood, partial(table.__setitem__, index), rules):
                table.setdefault(index, fmpq(role.domain.sign or 1))
        except NoValue:
            table.pop(index, None)
            raise
        finally:
            cell.value = shown
        return table[index]

    def _matrix(self, name: Name, mood: Mood) -> Table:
        dice, tie = self.dice, self.dice.tie
        definite = (name, "positive_definite") in self._properties
        symmetric = definite or (name, "symmetric") in self._properties

        def entry(_: object) -> fmpq:
            if mood is Mood.EDGE:
                return fmpq(self.random.choice((0, 0, 1, -1)))
            if mood is Mood.SIMPLE:
                return fmpq(self.random.randint(-1, 2))
            if mood is Mood.WIDE and not dice.gentle:
                return dice.free(mood, _REALS, 0)
            return fmpq(self.random.randint(-12, 12) or 13, 5)

        seeds = Members(entry)

        def draw(_: Table, index: Index) -> fmpq:
            i, j = index
            if definite:  # LL' with L lower triangular, and a little more on the diagonal
                return (
                    sum(seeds[i, k] * seeds[j, k] for k in range(1, min(index) + 1))
                    + (i == j) * tie
                )
            if mood is Mood.LOW:  # of rank one
                return seeds[i, 0] * seeds[(j, 0) if symmetric else (0, j)]
            return tie if mood is Mood.TIED else seeds[index]

        return Table(draw, symmetric)

    def _function(self, name: Name, mood: Mood) -> Smooth:
        side, random = self.space.roles[name].domain.sign, self.random
        templates = POSITIVE_TEMPLATES if side else TEMPLATES
        function = Smooth(lambda table, index: ZERO)
        function.template = random.choice(templates[:3] if mood is Mood.SIMPLE else templates)
        way = side or random.choice((1, 1, -1))
        if mood is Mood.SIMPLE:
            function.update({SCALE: ONE * way, RATE: ONE, SHIFT: ZERO})
        else:
            shift = ZERO if side or random.random() < 0.6 else fmpq(random.randint(-9, 9), 4)
            rate = fmpq(random.randint(3, 9), 7) * random.choice((1, 1, -1))
            function.update({SCALE: fmpq(random.randint(2, 9), 5) * way, RATE: rate, SHIFT: shift})
        return function
