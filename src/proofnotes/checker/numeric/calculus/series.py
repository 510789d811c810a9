"""Infinite sums, of terms numbered from 0, and sums too long to add up."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import pairwise

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.expansions import HARMONIC, UNIT
from proofnotes.checker.numeric.arithmetic.failures import Diverges, Unknown, Unsettled
from proofnotes.checker.numeric.arithmetic.scalars import ONE, Real, widened
from proofnotes.checker.numeric.calculus.asymptotics import confirmed, expand, settles, tail_sign
from proofnotes.checker.numeric.calculus.extrapolation import agreed, euler, levin
from proofnotes.checker.numeric.calculus.quadrature import (
    FINE,
    THOROUGH,
    Accuracy,
    Chart,
    Estimate,
    integrate,
)
from proofnotes.checker.numeric.calculus.roots import Function

MOST_TERMS = 8192
MARGIN = 48  # the terms at each end of a long sum that are always added one by one
_NEGLIGIBLE = 2.0**-80
_SURGE = 2**60
_DIFFERENCES = 16


def is_known_summable(term: Function) -> bool:
    """By the expansion of the terms. Raises where that shows divergence."""
    verdict = tail_sign(term)
    if verdict is None:
        verdict = _by_parity(term)
    if verdict:
        raise Diverges("a series diverges, by the order of its terms", verdict)
    return verdict == 0


def _by_parity(term: Function) -> int | None:
    """For terms with a factor such as (-1)^k."""
    halves = [expand(term, settles(HARMONIC), parity) for parity in (0, 1)]
    if not (halves[0] and halves[1]):
        return None
    if all(half and half.is_below(HARMONIC) for half in halves):
        return 0
    if any(half and not half.is_below(UNIT) and confirmed(half, term) for half in halves):
        opposed = halves[0].sign() * halves[1].sign() < 0
        raise Diverges("the terms of a series do not tend to zero", 0 if opposed else None)
    return tail_sign(lambda k: term(k) + term(k + 1), parity=0)


class _Terms:
    """The terms so far. `dear` says that a far term costs too much to look at."""

    def __init__(self, term: Function, dear: bool) -> None:
        self.term, self.dear = term, dear
        self.values: list[arb] = []
        self.surges = False

    def first(self, count: int) -> list[arb]:
        self.values += [arb(self.term(fmpq(k))) for k in range(len(self.values), count)]
        return self.values[:count]

    def summed(self, count: int) -> Estimate | None:
        """The partial sum, if both its last terms and samples of the tail are negligible."""
        values = self.first(count)
        size = sum(map(abs, values))
        tail, negligible = sum(map(abs, values[-4:])) * count, size * _NEGLIGIBLE
        if not tail <= negligible:
            return None
        indices = [(count << k) + k for k in range(1, 3 if self.dear else 12)]
        samples = [abs(arb(self.term(fmpq(index)))) * index for index in indices]
        if any(later > earlier * _SURGE > 0 for earlier, later in pairwise(samples)):
            self.surges = True  # a far peak may lie between the samples
            return None
        tail += sum(samples)
        return Estimate(widened(sum(values), tail), size) if tail <= negligible else None

    def with_integrated_tail(self, count: int, aim: Accuracy = FINE) -> arb:
        return self.head(count) + integrate(self.term, Chart(fmpq(count), None), (), aim).value

    def head(self, count: int) -> arb:
        """By Gregory's formula, all of the sum but the integral from `count` on."""
        values = self.first(count + _DIFFERENCES)
        total = sum(values[:count])
        differences = values[count:]
        for weight in _gregory_weights():
            total += weight * differences[0]
            differences = [later - earlier for earlier, later in pairwise(differences)]
        return total


@cache
def _gregory_weights() -> list[fmpq]:
    """The coefficients of x / log(1 + x), after the first."""
    weights = [ONE]
    for n in range(1, _DIFFERENCES + 1):
        weights.append(sum(weights[n - k] * fmpq((-1) ** (k + 1), k + 1) for k in range(1, n + 1)))
    return weights[1:]


def long_sum(term: Function, first: int, last: int) -> Estimate:
    """Both ends term by term, and the middle as an integral; twice, with ends of two lengths."""
    ends = [_Terms(lambda k: term(first + k), False), _Terms(lambda k: term(last - k), False)]
    sizes = []

    def with_ends(count: int) -> arb:
        middle = integrate(term, Chart(fmpq(first + count), fmpq(last - count)), (), FINE)
        sizes.append(middle.size + sum(abs(value) for end in ends for value in end.first(count)))
        return middle.value + sum(end.head(count) for end in ends)

    with ctx.workprec(max(ctx.prec, 256)):
        one, other = with_ends(2 * MARGIN), with_ends(4 * MARGIN)
    if not abs(one - other) <= sizes[0] * 1e-12:
        raise Unknown("a long sum is not close to an integral")
    return Estimate(widened(other, 4 * (one - other)), sizes[0])


def infinite_sum(
    term: Function, marks: Iterable[Real], summable: bool, dear: bool, thorough: bool = False
) -> Estimate:
    """`marks` are indices, such as those of poles and peaks, that must be passed term by term."""
    beyond = max((float(mark) + 8 for mark in marks), default=0)
    terms, count = _Terms(term, dear), 16
    with ctx.workprec(max(ctx.prec, 256)):
        while count <= MOST_TERMS:
            if count >= beyond:
                if found := terms.summed(count):
                    return (thorough and terms.summed(count * (2 if dear else 8))) or found
                may_leap = count >= 128 and not terms.surges
                if may_leap and (found := _accelerated(terms, count, summable)):
                    return (thorough and not dear and _sharpened(terms, count, found)) or found
            count += count // 2 if count < 128 else count
    failure = Unsettled if summable else Unknown
    raise failure("a series converges too slowly to be summed, if at all")


def _accelerated(terms: _Terms, count: int, summable: bool) -> Estimate | None:
    methods: list[Callable[[], Real]] = []
    if not terms.dear:
        methods += [partial(terms.with_integrated_tail, cut) for cut in (count // 2, count)]
    if summable:  # these would give a divergent series a value too
        methods += [partial(levin, terms.first(cut)) for cut in (count // 2, count)]
        methods.append(partial(euler, terms.first(count)))
    size = sum(map(abs, terms.first(count)))
    value = agreed(methods, 0, 1e-12)
    return None if value is None else Estimate(value, size)


def _sharpened(terms: _Terms, count: int, rough: Estimate) -> Estimate | None:
    cuts = (3 * count, 4 * count)
    methods = [partial(terms.with_integrated_tail, cut, THOROUGH) for cut in cuts]
    methods += [partial(euler, terms.first(cut)) for cut in cuts]
    value = agreed(methods, 0, 1e-28)
    return None if value is None or not value.overlaps(rough.value) else Estimate(value, rough.size)
