"""Definite and improper integrals: split at the landmarks, settle convergence, then integrate."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cmp_to_key
from itertools import pairwise

from flint import arb

from proofnotes.checker.numeric.arithmetic.failures import (
    Diverges,
    Exhausted,
    Imprecise,
    NoValue,
    Undefined,
    Unknown,
    Unsettled,
)
from proofnotes.checker.numeric.arithmetic.jets import Jet, standard_part
from proofnotes.checker.numeric.arithmetic.scalars import (
    ONE,
    ZERO,
    Real,
    Scalar,
    divide,
    sign,
    widened,
)
from proofnotes.checker.numeric.calculus.asymptotics import tail_sign
from proofnotes.checker.numeric.calculus.quadrature import (
    Accuracy,
    Chart,
    Estimate,
    Integrand,
    Unconverged,
    find_peak,
    gauss_legendre,
    integrate,
)
from proofnotes.checker.numeric.calculus.roots import Function
from proofnotes.checker.numeric.calculus.waves import envelope, keeps_waving, waving_tail

End = Scalar | None  # None is an infinite end
_MOST_STRETCHES = 200


@dataclass
class Landmarks:
    """What the formula tells about where an integrand is hard."""

    breaks: list[Scalar] = field(default_factory=list)  # kinks, jumps and poles
    centres: list[Real] = field(default_factory=list)  # where a peak may be
    bumps: list[Function] = field(default_factory=list)  # terms of a mixture
    frequencies: list[Real] = field(default_factory=list)  # of sines and cosines


@dataclass(frozen=True)
class Piece:
    """A function that is smooth strictly between two real or infinite ends."""

    function: Function
    lower: Real | None
    upper: Real | None


def order_of(first: Scalar, second: Scalar) -> int:
    """Overlapping balls count as the same point."""
    try:
        return sign(standard_part(first) - standard_part(second))
    except Imprecise:
        return 0


def inside(points: Iterable[Scalar], lower: End, upper: End) -> list[Scalar]:
    """The distinct points strictly within the range, in order."""
    kept: list[Scalar] = []
    for point in sorted(points, key=cmp_to_key(order_of)):
        previous = kept[-1] if kept else lower
        above = previous is None or order_of(point, previous) > 0
        if above and (upper is None or order_of(point, upper) < 0):
            kept.append(point)
    return kept


def pieces(function: Function, lower: End, upper: End, breaks: Iterable[Scalar]) -> list[Piece]:
    ends = [lower, *inside(breaks, lower, upper), upper]
    return [_with_fixed_ends(function, *pair) for pair in pairwise(ends)]


def _with_fixed_ends(function: Function, lower: End, upper: End) -> Piece:
    """Under a derivative the ends may move. Stretch the integrand instead."""
    start, stop = standard_part(lower), standard_part(upper)
    if Jet not in (type(lower), type(upper)):
        return Piece(function, start, stop)
    if lower is None or upper is None:
        shift = _motion(upper if lower is None else lower)
        return Piece(lambda x: function(x + shift), start, stop)
    if not order_of(start, stop):
        length = upper - lower
        return Piece(lambda u: function(lower + length * u) * length, ZERO, ONE)
    stretch = divide(_motion(upper) - _motion(lower), stop - start)
    shift = _motion(lower)
    return Piece(lambda x: function(x + shift + stretch * (x - start)) * (1 + stretch), start, stop)


def _motion(value: Scalar) -> Scalar:
    if type(value) is not Jet:
        return ZERO
    return Jet(value.level, [_motion(value.terms[0]), *value.terms[1:]])


def is_known_finite(parts: Sequence[Piece]) -> bool:
    """By the exponent at each end of each piece. Raises where one shows divergence."""
    signs = {
        tail_sign(_toward(part.function, end, inward))
        for part in parts
        for end, inward in ((part.lower, 1), (part.upper, -1))
    }
    if infinities := [way for way in (1, -1) if way in signs]:
        direction = 0 if len(infinities) == 2 else None if None in signs else min(infinities)
        raise Diverges("an integral diverges, by the exponent at an end or a pole", direction)
    return None not in signs


def _toward(function: Function, end: Real | None, inward: int) -> Function:
    """The integrand in a variable that runs to infinity as x runs to the end."""
    if end is None:
        return lambda w: function(w * -inward)
    return lambda w: function(end + (near := divide(ONE, w)) * inward) * near * near


def integral(parts: Sequence[Piece], marks: Landmarks, aim: Accuracy, finite: bool) -> Estimate:
    try:
        return total(_over(part, marks, aim) for part in parts)
    except Exhausted:
        raise
    except Unknown as error:
        if finite:
            raise Unsettled(str(error)) from error
        raise


def plain_integral(parts: Sequence[Piece], marks: Landmarks, aim: Accuracy) -> Estimate | None:
    """By two short Gauss rules, where nothing marks a peak, a wave or an infinite end."""
    found = []
    for part in parts:
        ends = part.lower, part.upper
        if any(end is None for end in ends) or marks.bumps or marks.frequencies:
            return None
        if inside(marks.centres, *ends):
            return None
        try:
            rough, value = (gauss_legendre(part.function, *ends, 1, order) for order in (10, 16))
        except (Imprecise, Undefined):
            return None
        if not abs(value - rough) <= abs(value) * aim.tolerance / 100:
            return None
        found.append(Estimate(widened(value, value - rough), abs(value)))
    return total(found)


def total(estimates: Iterable[Estimate]) -> Estimate:
    each = list(estimates)
    if len(each) == 1:
        return each[0]
    return Estimate(sum((e.value for e in each), arb(0)), sum((e.size for e in each), arb(0)))


def _over(part: Piece, marks: Landmarks, aim: Accuracy) -> Estimate:
    frequency = max(marks.frequencies, key=float, default=ZERO)
    if not frequency > 0:
        return _steady(part, marks, aim)
    if part.lower is not None and part.upper is not None:
        count = min(int(float((part.upper - part.lower) * frequency) / 30), _MOST_STRETCHES) + 1
        cuts = [part.lower + (part.upper - part.lower) * k / count for k in range(1, count)]
        return total(_steady(each, marks, aim) for each in _split(part, cuts))
    return _waving(part, marks, aim, arb.pi() / frequency)


def _waving(part: Piece, marks: Landmarks, aim: Accuracy, half_period: arb) -> Estimate:
    ends, tails = [part.lower, part.upper], []
    known = [*marks.centres, *(end for end in ends if end is not None)] or [ZERO]
    for side, way in enumerate((-1, 1)):
        outward = _toward(part.function, None, -way)
        bound = envelope(outward) if ends[side] is None else None
        if ends[side] is None and bound is None and keeps_waving(outward):
            raise Diverges("an integrand oscillates without dying out")
        # A tail that dies out exponentially needs no special care, unless it waves very fast.
        if bound is not None and bound.size and not (bound.size.growth and half_period > 0.5):
            start = (max((way * mark for mark in known), key=float) + 4 * half_period).mid()
            tails.append(waving_tail(outward, bound, start, half_period))
            ends[side] = start * way
    rest = Piece(part.function, *ends)
    is_finite = all(end is not None for end in ends)
    return total([*tails, (_over if is_finite else _steady)(rest, marks, aim)])


def _steady(part: Piece, marks: Landmarks, aim: Accuracy) -> Estimate:
    peaks = []
    for bump in marks.bumps:
        chart = _chart(part, marks)
        with suppress(NoValue):
            hints = inside(marks.centres, part.lower, part.upper)
            peak = find_peak(Integrand(bump, chart, aim.bits), hints)
            peaks.append(chart.at(arb(peak.centre))[0].mid())
    return total(_split_if_need_be(each, marks, aim, 2) for each in _split(part, peaks))


def _split(part: Piece, points: Iterable[Real]) -> list[Piece]:
    return pieces(part.function, part.lower, part.upper, points)


def _chart(part: Piece, marks: Landmarks) -> Chart:
    return Chart(part.lower, part.upper, arb(marks.centres[0]).mid() if marks.centres else ZERO)


def _split_if_need_be(part: Piece, marks: Landmarks, aim: Accuracy, tries: int) -> Estimate:
    hints = inside(marks.centres, part.lower, part.upper)
    try:
        return integrate(part.function, _chart(part, marks), hints, aim)
    except Unconverged as failure:
        if not tries or failure.peak is None:
            raise
        smaller = _split(part, hints or [failure.peak])
        return total(_split_if_need_be(each, marks, aim, tries - 1) for each in smaller)
