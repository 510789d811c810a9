"""Claims that an approximation is right to a stated order."""

from functools import partial

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.expansions import Expansion, Scale
from proofnotes.checker.numeric.arithmetic.failures import Unknown
from proofnotes.checker.numeric.arithmetic.scalars import TWO, Scalar, log_size
from proofnotes.checker.numeric.calculus.asymptotics import confirmed, expand
from proofnotes.checker.numeric.calculus.roots import Function
from proofnotes.checker.numeric.claims.trial import Failed, Failure, TwoSided
from proofnotes.checker.numeric.claims.wording import named, worded
from proofnotes.checker.numeric.evaluation.bodies import Body
from proofnotes.checker.numeric.evaluation.limits import approaches
from proofnotes.checker.numeric.evaluation.structure import difference
from proofnotes.checker.numeric.sampling.points import Point
from proofnotes.checker.numeric.sampling.sampler import Sampler
from proofnotes.formulas import tree


class Order(TwoSided):
    """The error, as the variable nears the point from each side that the conditions allow."""

    claim: tree.Expansion
    is_rigorous = False

    def __init__(self, claim: tree.Expansion, sampler: Sampler, where_defined: bool) -> None:
        super().__init__(claim, sampler, where_defined)
        error = tree.Limit(difference(claim.left, claim.right), claim.variable, claim.point)
        self.error = Body(error, self.scope)
        self.paths = approaches(claim.point, "+-", self.scope)

    def check(self, point: Point) -> None:
        name = self.claim.variable.symbol
        sides = [p for p in self.paths if self.space.allows({**point, name: p(TWO**40)})]
        if not sides:
            raise Unknown(f"the conditions keep {named(name)} away from the point of the expansion")
        for path in sides:
            self.space.load(point)
            self.error.enter()
            with ctx.workprec(256):
                found = self._order(partial(self._error_at, path))
            if found is not None:
                near = {**point, name: path(fmpq(100))}
                near = near if self.space.allows(near) else {**point, name: path(TWO**40)}
                slip = f"the error is {found}, which is larger than order {self.claim.order}"
                raise Failed(Failure(near, *self.finite_sides(near), slip))
        self.meter.digits = self.meter.digits or 30

    def _error_at(self, path: Function, w: Scalar) -> Scalar:
        return matrices.scalar(self.error.function(path(w)))

    def _order(self, error: Function) -> str | None:
        """None if the error is small enough, and otherwise a description of its size."""
        allowed = Scale(power=fmpq(-self.claim.order))

        def is_small(found: Expansion) -> bool:
            return found.size is None or found.size.compare(allowed) <= 0

        found = None if self.error.dear else expand(error, lambda f: bool(f.terms) or is_small(f))
        if found is not None and is_small(found):
            return None
        if found is None or not confirmed(found, error):
            return self._measured_order(error)
        scale = found.terms[0][0]
        if scale.growth:
            return "exponentially large"
        return f"of order {worded(-scale.power)}" + ("" if scale.log == 0 else " times a logarithm")

    def _measured_order(self, error: Function) -> str | None:
        """From the slope of the error's log, which must be steady over three stretches."""
        self.meter.estimated, self.meter.digits = True, 2
        start = 128 if self.error.dear or self.space.gentle else 2**20
        values = [arb(error(fmpq(start * 2**k))) for k in range(4)]
        scaled = [value * (start * 2**k) ** self.claim.order for k, value in enumerate(values)]
        if all(value.contains(0) and value.rad() < 1e-3 for value in scaled):
            return None
        if any(value.rel_accuracy_bits() < 6 for value in values):
            raise Unknown("the error of the approximation is too small to measure its order")
        logs = [log_size(value) / 0.6931471805599453 for value in values]
        slopes = [logs[k] - logs[k + 1] for k in range(3)]
        if slopes[2] > self.claim.order - 0.03 and slopes[2] > slopes[1] - 0.03:
            return None
        if max(slopes) - min(slopes) < 0.03 and slopes[2] < self.claim.order - 0.3:
            return f"of order {round(slopes[2], 1):g}"
        raise Unknown("the order of the approximation's error could not be measured")
