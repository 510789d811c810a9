"""The real zeros of a function of one variable."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Exhausted, NoValue
from proofnotes.checker.numeric.arithmetic.functions import power
from proofnotes.checker.numeric.arithmetic.jets import nudged, standard_part, term_of
from proofnotes.checker.numeric.arithmetic.scalars import (
    HALF,
    TWO,
    ZERO,
    Real,
    Scalar,
    divide,
    is_zero,
    midpoint,
    rationals,
    sign,
    simplest_near,
    widened,
)

Function = Callable[[Scalar], Scalar]

ROOT_BITS = 512
UNIT_GRID = rationals("1/1000000 1/1000 1/30 1/10 1/5 1/3 1/2 2/3 4/5 9/10 29/30 999/1000")
_OUTWARD = [*UNIT_GRID, fmpq(1), fmpq(4), fmpq(7), *(1 / step for step in UNIT_GRID)]
LINE_GRID = sorted([fmpq(0), *_OUTWARD, *(-step for step in _OUTWARD)])
# Derivatives inside the function have higher levels.
_OUTERMOST = 0


def coefficients(function: Function, degree: int) -> list[Scalar]:
    """Of a polynomial of degree 1 or 2, lowest first."""
    one, two = function(fmpq(1)), function(TWO)
    if degree == 1:
        return [2 * one - two, two - one]
    square = (function(fmpq(3)) - 2 * two + one) * HALF
    return [2 * one - two + 2 * square, two - one - 3 * square, square]


def polynomial_roots(terms: list[Scalar]) -> list[Scalar]:
    if len(terms) == 2 or is_zero(terms[2]):
        return [] if is_zero(standard_part(terms[1])) else [divide(-terms[0], terms[1])]
    constant, linear, square = terms
    discriminant = linear * linear - 4 * constant * square
    if sign(discriminant) < 0:
        return []
    spread = power(discriminant, HALF)
    offsets = [spread] if is_zero(spread) else [spread, -spread]
    return [divide(offset - linear, 2 * square) for offset in offsets]


def roots(function: Function, degree: int | None, grid: Iterable[fmpq] = LINE_GRID) -> list[Scalar]:
    """All zeros where the degree is known; otherwise those that a scan of the grid reveals.

    Each is exact, or a very narrow ball across which the sign changes.
    """
    with ctx.workprec(max(ctx.prec, ROOT_BITS)):
        try:
            if degree is None:
                return list(_scanned(function, grid))
            return polynomial_roots(coefficients(function, degree)) if degree else []
        except Exhausted:
            raise
        except NoValue:
            return []


def whole_roots(function: Function, grid: Iterable[fmpq]) -> list[fmpq]:
    """For a function of whole numbers: its zeros, and k + 1/2 where the sign changes after k."""
    seen = [(x, found[1]) for x in grid if (found := _try(function, x))]
    places = [x for x, side in seen if side == 0]
    for (low, low_side), (high, high_side) in pairwise(seen):
        while low_side * high_side < 0 and high - low > 1:
            middle = fmpq(((low + high) / 2).floor())
            side = (_try(function, middle) or (ZERO, low_side))[1]
            low, high = middle if side != high_side else low, middle if side != low_side else high
        if low_side * high_side < 0:
            places.append((low + high) / 2)
    return places


def _try(function: Function, x: Real) -> tuple[Real, int] | None:
    try:
        value = standard_part(function(x))
        return value, 0 if type(value) is arb and value.contains(0) else sign(value)
    except Exhausted:
        raise
    except NoValue:
        return None


def _scanned(function: Function, grid: Iterable[fmpq], turns: bool = True) -> Iterator[Real]:
    seen = [(x, *found) for x in grid if (found := _try(function, x))]
    crossings = []
    for k, (x, value, side) in enumerate(seen):
        before, after = seen[max(k - 1, 0)], seen[min(k + 1, len(seen) - 1)]
        if side == 0 and (is_zero(value) or before[2] * after[2]):
            yield x
        elif (
            turns and abs(before[1]) > abs(value) < abs(after[1]) and before[2] == side == after[2]
        ):
            # A dip may touch zero, or cross it twice.
            for turn in _scanned(_slope(function), (before[0], after[0]), turns=False):
                found = _try(function, turn)
                if found and found[1] == 0:
                    yield turn
                elif found and found[1] != side:
                    middle = (midpoint(turn), *found)
                    crossings += [(before, middle), (middle, after)]
    for first, second in [*pairwise(seen), *crossings]:
        if first[2] * second[2] < 0:
            with suppress(_NoRoot):
                yield _refined(function, first[:2], second[:2])


def _slope(function: Function) -> Function:
    return lambda x: term_of(function(nudged(x, _OUTERMOST)), _OUTERMOST, 1)


class _NoRoot(Exception):
    """The sign changed across a pole, a jump or a gap."""


def _refined(function: Function, first: tuple[Real, Real], second: tuple[Real, Real]) -> Real:
    """Secant steps kept inside the bracket, with a halving whenever they are slow."""
    low, high, low_side = first[0], second[0], sign(first[1])
    largest = abs(first[1]) + abs(second[1])
    for step in range(80):
        x = (low + high) / 2
        if (step % 3 or step > 24 or not step) and abs(second[1] - first[1]) > 0:
            slope = arb(second[1] - first[1]).mid() / (second[0] - first[0])
            guess = midpoint(second[0] - arb(second[1]).mid() / slope)
            x = guess if low < guess < high else x
        found = _try(function, x)
        if found is None or abs(found[0]) > largest * 2**40:
            raise _NoRoot
        if found[1] == 0 or abs(x - second[0]) < abs(x) * TWO ** (50 - ROOT_BITS):
            return _enclosed(function, x)
        if step % 8 == 7 and low <= (near := simplest_near(x, 100)) <= high:
            simple = _try(function, near)
            if simple and is_zero(simple[0]):
                return near  # the secant is slow at a repeated root
        low, high = (x, high) if found[1] == low_side else (low, x)
        first, second = second, (x, found[0])
    raise _NoRoot


def _enclosed(function: Function, x: fmpq) -> Real:
    simple = simplest_near(x, 10**9)
    for bits in (ROOT_BITS - 70, 40):  # the second for functions that are only estimated
        radius = (abs(x) + TWO**-100) * TWO**-bits
        ends = [_try(function, end) for end in (x - radius, x + radius)]
        if ends[0] and ends[1] and ends[0][1] * ends[1][1] < 0:
            found = _try(function, simple) if abs(simple - x) < radius else None
            return simple if found and is_zero(found[0]) else widened(x, radius)
    raise _NoRoot
