"""Compares values. Balls are equal only if they share many digits, however small they are."""

import math
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Unknown
from proofnotes.checker.numeric.arithmetic.matrices import Matrix, Value, entries, misfit, shape
from proofnotes.checker.numeric.arithmetic.scalars import TWO, ZERO, Formal, Real, log_size, sign
from proofnotes.checker.numeric.evaluation.scope import Meter

LEAST_DIGITS = 25
LEAST_ESTIMATED_DIGITS = 6
# An estimated error bound may be a little low, so a gap must be this many times as large.
_SAFETY = 100
# Two balls about zero are equal once this many bits have cancelled.
CANCELLING_BITS = 1024

ORDERS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Tie(Imprecise):
    def __init__(self) -> None:
        super().__init__(
            "the sides must differ, but at one point they agree to very many digits: "
            "allow them to be equal, or rule that point out"
        )


@dataclass(frozen=True)
class Infinite:
    """`written` is true of ∞ itself and of a limit, and false of a divergent integral or sum."""

    sign: int
    written: bool


def order(left: Real, right: Real, meter: Meter) -> int:
    """The sign of left - right, where 0 may mean equal to `meter.digits` digits."""
    if Infinite in (type(left), type(right)):
        return sign(fmpq(getattr(left, "sign", 0) - getattr(right, "sign", 0)))
    gap = left - right
    if type(gap) is fmpq or isinstance(gap, Formal) or gap == 0:
        return sign(gap)
    if not gap.is_finite():
        raise Imprecise
    if abs(gap.mid()) > gap.rad() * (_SAFETY if meter.estimated else 2):
        return sign(gap)
    size = arb(left).abs_lower().max(arb(right).abs_lower())
    if meter.estimated:
        size = meter.size if size < gap.rad() * _SAFETY else size
    elif size == 0 and ctx.prec >= CANCELLING_BITS:
        size = arb(TWO**-200)
    digits = (log_size(size) - log_size(gap)) / math.log(10)
    if digits < (LEAST_ESTIMATED_DIGITS if meter.estimated else LEAST_DIGITS):
        raise Imprecise
    meter.digits = min(int(min(digits, 1000)), meter.digits or 1000)
    return 0


def paired(left: Value, right: Value) -> list[tuple[Real, Real]]:
    """The entries of two values of one shape. A plain 0 stands for a matrix of zeros."""
    if shape(left) == shape(right):
        return list(zip(entries(left), entries(right), strict=True))
    if left is WRITTEN_ZERO or right is WRITTEN_ZERO:
        return [
            (ZERO, each) if left is WRITTEN_ZERO else (each, ZERO)
            for each in entries(right if left is WRITTEN_ZERO else left)
        ]
    raise misfit("compare", left, right)


WRITTEN_ZERO = fmpq(0)


def relates(left: Value, right: Value, relation: str, meter: Meter) -> bool:
    if type(left) is fmpq and type(right) is fmpq:  # most conditions, at most points
        return (left > right) - (left < right) in ORDERS[relation]
    pairs = paired(left, right)
    if Matrix in (type(left), type(right)) and relation not in ("=", "!="):
        raise Unknown("an inequality between matrices is not supported: compare quadratic forms")
    before, meter.digits = meter.digits, None
    found, unsure = 0, None
    for pair in pairs:
        try:
            if found := order(*pair, meter):
                break
        except Imprecise as error:
            unsure = error
    tied = meter.digits is not None
    meter.digits = min(filter(None, (before, meter.digits)), default=None)
    if not found and unsure:
        raise unsure
    if not found and tied and 0 not in ORDERS[relation]:
        raise Tie
    return found in ORDERS[relation]
