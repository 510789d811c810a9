"""What it means to try a claim at a point, and the plainest kinds of claim."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from proofnotes.checker.numeric.arithmetic.failures import (
    Diverges,
    Imprecise,
    Misfit,
    NoValue,
    Undefined,
    Unknown,
)
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.evaluation.comparing import Infinite
from proofnotes.checker.numeric.evaluation.program import LADDER, precisely
from proofnotes.checker.numeric.evaluation.scope import Code, plain_code
from proofnotes.checker.numeric.evaluation.statements import (
    comparison,
    require_comparable,
    side_code,
)
from proofnotes.checker.numeric.sampling.points import Point
from proofnotes.checker.numeric.sampling.sampler import Sampler
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node

T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """A side is a value, a text, or the error that says why it has no value."""

    point: Point
    left: Value
    right: Value
    slip: str | None = None
    other: Point | None = None

    @property
    def undefined(self) -> Undefined | None:
        return next((side for side in (self.left, self.right) if isinstance(side, Undefined)), None)

    @property
    def is_misfit(self) -> bool:
        """Whether shapes do not fit, within a side or between the two."""
        return isinstance(self.undefined, Misfit) or (self.slip or "").startswith("the shapes")


class Failed(Exception):
    """Carries a failure out of the evaluation that met it."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def outcome(code: Code) -> Value:
    try:
        return code()
    except NoValue as error:
        return error


class Trial(ABC):
    """A claim, ready to be tried at points."""

    is_rigorous = True  # or else it rests on descent or on measured slopes, which fail far out

    def __init__(self, claim: Node, sampler: Sampler, where_defined: bool) -> None:
        self.claim, self.sampler, self.where_defined = claim, sampler, where_defined
        self.space = sampler.space
        self.scope, self.meter = self.space.scope, self.space.meter
        self.ladder: Sequence[int] = LADDER
        self.at_pole = False  # whether the point was solved for a zero of a denominator

    @abstractmethod
    def check(self, point: Point) -> None:
        """Returns if the claim holds here. Raises `Failed` if not, and `Unknown` if unsure."""

    def failure_at(self, point: Point) -> Failure | None:
        try:
            self.space.load(point)
            self.check(point)
        except Failed as failed:
            return failed.failure
        except Undefined as error:
            return Failure(point, error, "")
        return None

    def precisely(self, compute: Callable[[], T]) -> T:
        return precisely(compute, self.meter, self.ladder)


class TwoSided(Trial):
    claim: tree.Link

    def __init__(self, claim: tree.Link, sampler: Sampler, where_defined: bool) -> None:
        super().__init__(claim, sampler, where_defined)
        self.codes = [self.scope.metered(side_code, side) for side in (claim.left, claim.right)]

    def sides(self, point: Point) -> tuple[Value, Value]:
        """Both values. Raises `Failed` where either side has none."""
        if self.space.loaded is not point:
            self.space.load(point)
        left, right = map(self._side, self.codes)
        if isinstance(left, Undefined) or isinstance(right, Undefined):
            for ours, theirs in ((left, right), (right, left)):
                if isinstance(ours, Diverges) and ours.sign is None and type(theirs) is Infinite:
                    raise Unknown("a side diverges, but we cannot tell to which infinity")
            raise Failed(Failure(point, left, right))
        for side in (left, right):
            if isinstance(side, Unknown):
                raise side
        return left, right

    def _side(self, code: Code) -> Value:
        value = outcome(code)
        if self.at_pole and isinstance(value, Imprecise):
            return Undefined("a division by zero, or the log of zero")
        return value

    def finite_sides(self, point: Point) -> tuple[Value, Value]:
        left, right = self.sides(point)
        if Infinite in (type(left), type(right)):
            raise Failed(Failure(point, *map(_as_divergence, (left, right))))
        return left, right


def _as_divergence(value: Value) -> Value:
    return (
        Diverges("an integral, a sum or a limit is infinite", value.sign)
        if type(value) is Infinite
        else value
    )


class Comparison(TwoSided):
    """An equation, an inequality or a rounded value."""

    def check(self, point: Point) -> None:
        self.precisely(lambda: self._compare(point))

    def _compare(self, point: Point) -> None:
        left, right = self.sides(point)
        try:
            require_comparable(left, right)
            holds = comparison(self.claim)(left, right, self.meter)
        except Diverges:
            raise Failed(Failure(point, *map(_as_divergence, (left, right)))) from None
        except Undefined as error:
            raise Failed(Failure(point, left, right, str(error))) from None
        if not holds:
            raise Failed(Failure(point, left, right))


class Assertion(Trial):
    """Any other statement that is true or false at a single point."""

    def __init__(self, claim: Node, sampler: Sampler, where_defined: bool) -> None:
        super().__init__(claim, sampler, where_defined)
        self.holds = self.scope.metered(plain_code, claim)

    def check(self, point: Point) -> None:
        if self.precisely(self.holds):
            return
        if not isinstance(self.claim, tree.Convergence):
            raise Failed(Failure(point, "false", "true"))
        if self.claim.finite:
            raise Failed(Failure(point, "diverges", "finite"))
        value = outcome(self.scope.compile(self.claim.operand))
        raise Failed(Failure(point, "finite" if isinstance(value, Unknown) else value, "diverges"))
