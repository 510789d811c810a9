"""Real numbers: exact rationals for as long as possible, and then balls."""

import math
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown

Real: TypeAlias = Any  # fmpq | arb
Scalar: TypeAlias = Any  # Real | Formal

ZERO, HALF, ONE, TWO, TEN = fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2), fmpq(10)
MOST_EXACT_BITS = 8000


class Formal:
    """A number with an infinitely small or large part. It mixes freely with reals.

    It is no ABC, since `isinstance` on those is too slow for the innermost loops.
    """

    __slots__ = ()

    def __add__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def __mul__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def sign(self) -> int:
        raise NotImplementedError

    def reciprocal(self) -> Scalar:
        raise NotImplementedError

    def __radd__(self, other: Scalar) -> Scalar:
        return self + other

    def __rmul__(self, other: Scalar) -> Scalar:
        return self * other

    def __neg__(self) -> Scalar:
        return self * -ONE

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other


def sign(value: Scalar) -> int:
    """Raises `Imprecise` for a ball that straddles zero."""
    if isinstance(value, Formal):
        return value.sign()
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Imprecise


def is_zero(value: Scalar) -> bool:
    """Whether the value is exactly zero. (In python-flint 0.9, `fmpq.is_zero` is always false.)"""
    return not isinstance(value, Formal) and value == 0


def is_whole(value: Scalar) -> bool:
    return type(value) is fmpq and value.q == 1


def whole(value: Scalar, use: str) -> int:
    if type(value) is fmpq and value.q == 1:
        return int(value.p)
    raise Unknown(f"{use} must be a whole number; declare its symbols as integers")


def divide(numerator: Scalar, denominator: Scalar) -> Scalar:
    if isinstance(denominator, Formal):
        return numerator * denominator.reciprocal()
    if not sign(denominator):
        raise Undefined("a division by zero")
    return (
        numerator * (1 / denominator) if isinstance(numerator, Formal) else numerator / denominator
    )


def whole_power(base: Scalar, exponent: int) -> Scalar:
    if exponent <= 0:
        return divide(ONE, whole_power(base, -exponent)) if exponent else ONE
    if exponent == 2 and type(base) is not fmpq:
        return base * base
    if type(base) is fmpq:
        if base.height_bits() * exponent <= MOST_EXACT_BITS:
            return base**exponent
        return exact_if_possible(arb(base) ** exponent)
    if type(base) is arb and not base.contains(0):
        return base**exponent
    if exponent.bit_length() > 64:
        raise Imprecise
    if exponent == 1:
        return base
    root = whole_power(base, exponent // 2)
    return root * root * base if exponent % 2 else root * root


def real_power(base: Real, exponent: Real) -> Real:
    if is_whole(exponent):
        return whole_power(base, int(exponent.p))
    if type(base) is arb and base > 0:
        return base**exponent
    side = sign(base)
    if side < 0:
        if type(exponent) is arb and exponent.contains_integer():
            raise Imprecise
        raise Undefined("a fractional power of a negative number")
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined("a division by zero")
        return ZERO if sign(exponent) else ONE
    if base == 1:
        return ONE
    if type(exponent) is fmpq and exponent.q <= base.height_bits():
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return whole_power(root, int(exponent.p))
    return arb(base) ** exponent


def exact_if_possible(value: Real) -> Real:
    """A ball of radius zero becomes a rational, so that log(1) is exactly 0."""
    if type(value) is arb and value.is_exact() and value.is_finite():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= MOST_EXACT_BITS:
            return mantissa * TWO ** int(exponent)
    return value


def midpoint(value: Real) -> fmpq:
    middle = value if type(value) is fmpq else exact_if_possible(value.mid())
    if type(middle) is not fmpq:
        raise Unknown("a value is too large or too small to work with")
    return middle


def log_size(value: Real) -> float:
    """The log of a bound on the absolute value. It works far beyond the range of floats."""
    bound = arb(value).abs_upper()
    if not bound.is_finite():
        raise Imprecise
    return -math.inf if bound == 0 else float(bound.log())


def rational(value: Fraction | float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def simplest_near(value: Real, most_denominator: int) -> fmpq:
    return rational(fraction(midpoint(value)).limit_denominator(most_denominator))


def widened(value: Real, error: Real) -> arb:
    return value + arb(0, arb(error).abs_upper())


def rationals(listed: str) -> list[fmpq]:
    return [fmpq(each) for each in listed.split()]
