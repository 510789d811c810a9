"""Whether a statement holds on a table, at every value of its random variables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined
from proofnotes.checker.numeric.arithmetic.scalars import Real
from proofnotes.checker.probability.search import pools
from proofnotes.checker.probability.search.evaluation import Evaluator, Scope
from proofnotes.checker.probability.search.tables import MOST_ROWS, Null, Table
from proofnotes.checker.probability.variables import needs_joint, targets
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable

DIGITS = 40
MOST_POINTS = 24
Chosen = dict[tuple[Variable, int | None], Real]
_ALLOWED_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


@dataclass(frozen=True)
class Failure:
    """A side is None where it is undefined, and both are True or False for a plain statement."""

    left: Real
    right: Real
    values: Chosen = field(default_factory=dict)
    other_values: Chosen | None = None


@lru_cache(maxsize=256)
def product_form(claim: tree.Independent) -> tree.Relation:
    first, second = (tree.Probability(part, claim.given) for part in (claim.first, claim.second))
    joint = tree.Probability(claim.first + claim.second, claim.given)
    return tree.Relation(joint, tree.Mul((first, second)))


class Point:
    """Values for the random variables that `owns` accepts, chosen as they are asked for.

    The choices follow `path`, and then take each variable's first value. With no path they are
    random.
    """

    def __init__(
        self, table: Table, path: list[int] | None, owns: Callable[[Variable], object], outer: Scope
    ) -> None:
        self.table, self.path, self.owns, self.outer = table, path, owns, outer
        self.values: Chosen = {}
        self._choices: list[tuple[int, int]] = []

    def __call__(self, variable: Variable, index: int | None) -> Real:
        if (value := self.values.get((variable, index))) is None:
            if not self.owns(variable):
                return self.outer(variable, index)
            domain = self.table.domains[self.table.variables.copied(variable) or ""]
            step = len(self._choices)
            if self.path is None:
                place = self.table.random.randrange(len(domain))
            else:
                place = self.path[step] if step < len(self.path) else 0
            self._choices.append((place, len(domain)))
            value = self.values[variable, index] = domain[place]
        return value

    def next_path(self) -> list[int]:
        """The path after this one, as on an odometer. It is empty at the end."""
        choices = list(self._choices)
        while choices and choices[-1][0] + 1 == choices[-1][1]:
            choices.pop()
        return [place for place, _ in choices[:-1]] + [place + 1 for place, _ in choices[-1:]]


class Statements(Evaluator):
    """`points` counts the comparisons made, and `is_exact` says that none needed a ball."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.points, self.is_exact = 0, True
        self.extra_values: list[fmpq] = []

    def parameter(self, variable: Variable, index: int | None) -> Real:
        key = ("parameter", variable, index)
        if key not in self.table.numbers:
            spread = self.table.plan.spread
            pool = pools.SMALL + (pools.UNIT + pools.WIDE) * spread + self.extra_values
            if variable in self.variables.indices:
                edges = [pools.SMALL[0], -pools.COUNTS[0]] * spread + self.extra_values
                pool = pools.COUNTS[: 2 + spread] + edges * bool(variable.symbol.is_integer)
            choices = pools.allowed(variable, pool) or pools.allowed(
                variable, pools.UNIT + pools.WIDE
            )
            if not choices:
                raise Null
            self.table.numbers[key] = self.table.random.choice(choices)
        return self.table.numbers[key]

    def sign(self, gap: Real) -> int:
        """Balls that agree to `DIGITS` digits count as equal."""
        self.is_exact = self.is_exact and not isinstance(gap, arb)
        if gap > 0 or gap < 0:
            return 1 if gap > 0 else -1
        if isinstance(gap, arb) and not abs(gap) < arb(10) ** -DIGITS:
            raise Imprecise
        return 0

    def each_point(
        self,
        scope: Scope,
        is_sample: bool = False,
        owns: Callable[[Variable], object] | None = None,
    ) -> Iterator[Point]:
        """All points in turn, or a sample where they are many. The caller must use each one."""
        path: list[int] = []
        for number in range(MOST_POINTS if is_sample else MOST_ROWS):
            is_far = is_sample and number >= MOST_POINTS * 2 // 3
            point = Point(
                self.table, None if is_far else path, owns or self.variables.copied, scope
            )
            yield point
            if not is_far and not (path := point.next_path()):
                return
        if not is_sample:
            raise Null

    def holds(self, statement: Node, scope: Scope) -> bool:
        """For a condition or a hypothesis, which must be seen to hold at every point."""
        try:
            if not needs_joint(statement):
                return self.failure(statement, scope) is None
            return all(self.failure(statement, point) is None for point in self.each_point(scope))
        except Undefined:
            return False

    def first_failure(
        self, claim: Node, scope: Scope, filters: list[Node], is_sample: bool
    ) -> Failure | None:
        for point in self.each_point(scope, is_sample):
            try:
                if all(self.holds(each, point) for each in filters) and (
                    found := self.failure(claim, point)
                ):
                    return replace(found, values=point.values | found.values)
            except Null:
                continue
        return None

    def failure(self, claim: Node, scope: Scope) -> Failure | None:
        match claim:
            case tree.Relation():
                return self._relation(claim, scope)
            case tree.Independent():
                return self.first_failure(product_form(claim), scope, [], is_sample=False)
            case tree.Proportional() | tree.UpToConstant() | tree.SameOptimiser():
                return self._along(claim, scope)
            case tree.And(parts):
                return next(filter(None, (self.failure(each, scope) for each in parts)), None)
            case tree.ForAll(body):
                found = (self.failure(body, each) for each in self.steps(claim, scope))
                return next(filter(None, found), None)
            case tree.Implies(left, right):
                return self.failure(right, scope) if self.holds(left, scope) else None
            case tree.Equivalent(left, right):
                holds = self.holds(left, scope) == self.holds(right, scope)
            case tree.Or(parts):
                holds = any(self.failure(each, scope) is None for each in parts)
            case tree.Not(operand):
                holds = not self.holds(operand, scope)
            case tree.Truth(value):
                holds = value
            case _:
                raise UnsupportedError(
                    f"{type(claim).__name__} is not supported among probabilities"
                )
        return None if holds else Failure(False, True)

    def sides(self, claim: tree.Link, scope: Scope) -> list[Real]:
        sides = []
        for side in (claim.left, claim.right):
            try:
                sides.append(self.value(side, scope))
            except Undefined:
                if self.variables.where_defined:
                    raise Null from None
                sides.append(None)
        return sides

    def _relation(self, claim: tree.Relation, scope: Scope) -> Failure | None:
        left, right = self.sides(claim, scope)
        if (
            left is None
            or right is None
            or self.sign(left - right) not in _ALLOWED_SIGNS[claim.sign]
        ):
            return Failure(left, right)
        self.points += 1
        return None

    def _along(
        self, claim: tree.Proportional | tree.UpToConstant | tree.SameOptimiser, scope: Scope
    ) -> Failure | None:
        """Compare the two sides as the claim's own variables run through their values."""
        curve = []
        for point in self.each_point(scope, owns=targets(claim).__contains__):
            left, right = self.sides(claim, point)
            curve.append(Failure(left, right, point.values))
            if left is None or right is None:
                return curve[-1]
        if isinstance(claim, tree.SameOptimiser):
            found = self._other_optimiser(claim, curve)
        elif isinstance(claim, tree.UpToConstant):
            gap = curve[0].left - curve[0].right
            odd = next((x for x in curve if self.sign(x.left - x.right - gap)), None)
            found = odd and replace(odd, other_values=curve[0].values)
        else:
            found = self._other_ratio(curve)
        self.points += found is None
        return found

    def _other_ratio(self, curve: list[Failure]) -> Failure | None:
        first = next((x for x in curve if self.sign(x.left) and self.sign(x.right)), None)
        if first is None and not self.table.plan.is_generic:
            raise Null  # the factor may be a probability that is 0 here
        for each in curve:
            if self.sign(each.left) != self.sign(each.right):
                return each
            if first and self.sign(each.left * first.right - each.right * first.left):
                return replace(each, other_values=first.values)
        return None

    def _other_optimiser(self, claim: tree.SameOptimiser, curve: list[Failure]) -> Failure | None:
        def best(values: list[Real], sense: tree.Sense) -> list[int]:
            worse = -1 if sense == "max" else 1
            return [
                k for k, x in enumerate(values) if all(self.sign(x - y) != worse for y in values)
            ]

        lefts, rights = [x.left for x in curve], [x.right for x in curve]
        if not self.table.plan.is_generic and not all(map(any, (lefts, rights))):
            raise Null
        first, second = best(lefts, claim.left_sense), best(rights, claim.right_sense)
        if first == second:
            return None
        odd = min(set(first) ^ set(second))
        other = (second if odd in first else first)[0]
        return replace(curve[odd], other_values=curve[other].values)
