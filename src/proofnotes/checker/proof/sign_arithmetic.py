"""The signs that a sum, a product or a power can take, from those of its parts."""

from functools import cache

from flint import fmpq

from proofnotes.checker.proof.values import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Exponent,
    Signs,
)

OF_RELATION: dict[str, Signs] = {
    "=": NIL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NEGATIVE | NIL,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}


def of_number(number: fmpq | int) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL


def flipped(signs: Signs) -> Signs:
    return times(signs, NEGATIVE)


@cache
def times(first: Signs, second: Signs) -> Signs:
    return frozenset(left * right for left in first for right in second)


@cache
def plus(first: Signs, second: Signs) -> Signs:
    sums = [ANY if a * b < 0 else {a or b} for a in first for b in second]
    return frozenset().union(*sums)


def of_power(base: Signs, exponent: Exponent) -> Signs:
    """For a power that is defined."""
    if exponent < 0:
        base &= NONZERO
    if exponent.denominator != 1:
        return base & NONNEGATIVE
    return base if exponent % 2 else frozenset(map(abs, base))
