"""Truncated Taylor series, which carry derivatives through any arithmetic."""

from collections.abc import Callable, Sequence

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Formal, Scalar, divide, sign


class Jet(Formal):
    """The sum of `terms[k]` ε^k, for a small positive ε.

    Each derivative has its own ε, told apart by `level`. The terms may be jets of a lower level.
    """

    __slots__ = ("level", "terms")

    def __init__(self, level: int, terms: Sequence[Scalar]) -> None:
        self.level = level
        self.terms = terms

    def __add__(self, other: Scalar) -> Scalar:
        if level_of(other) > self.level:
            return other + self
        if level_of(other) < self.level:
            return Jet(self.level, [self.terms[0] + other, *self.terms[1:]])
        return Jet(self.level, [a + b for a, b in zip(self.terms, other.terms, strict=False)])

    def __mul__(self, other: Scalar) -> Scalar:
        if level_of(other) > self.level:
            return other * self
        if level_of(other) < self.level:
            return Jet(self.level, [term * other for term in self.terms])
        ours, theirs = self.terms, other.terms
        orders = range(min(len(ours), len(theirs)))
        return Jet(self.level, [_product_term(ours, theirs, order) for order in orders])

    def sign(self) -> int:
        return next(filter(None, map(sign, self.terms)), 0)

    def reciprocal(self) -> Scalar:
        terms = [divide(ONE, self.terms[0])]
        for order in range(len(self.terms) - 1):
            terms.append(-terms[0] * _product_term(self.terms[1:], terms, order))
        return Jet(self.level, terms)

    def shortened(self) -> Scalar:
        """The same jet to one order less."""
        return Jet(self.level, self.terms[:-1]) if len(self.terms) > 2 else self.terms[0]

    def change(self, slope: Scalar) -> "Jet":
        """By the chain rule, the change in a function whose slope at `shortened()` is given."""
        slopes = [term_of(slope, self.level, order) for order in range(len(self.terms) - 1)]
        rates = [term * order for order, term in enumerate(self.terms)][1:]
        changes = [_product_term(slopes, rates, k) * fmpq(1, k + 1) for k in range(len(rates))]
        return Jet(self.level, [ZERO, *changes])


def _product_term(first: Sequence[Scalar], second: Sequence[Scalar], order: int) -> Scalar:
    total = first[0] * second[order]
    for k in range(1, order + 1):
        total = total + first[k] * second[order - k]
    return total


def level_of(value: Scalar) -> int:
    return value.level if type(value) is Jet else -1


def nudged(value: Scalar, level: int, order: int = 1, direction: Scalar = ONE) -> Jet:
    return Jet(level, [value, direction, *[ZERO] * (order - 1)])


def term_of(value: Scalar, level: int, order: int) -> Scalar:
    """The coefficient of ε^order, where no ε of a higher level is left in the value."""
    if level_of(value) == level:
        return value.terms[order]
    return ZERO if order else value


def standard_part(value: Scalar) -> Scalar:
    while type(value) is Jet:
        value = value.terms[0]
    return value


def taylor_terms(function: Callable[[Scalar], Scalar], at: Scalar, count: int) -> list[Scalar]:
    value = function(nudged(at, 0, max(count - 1, 1)))
    return [term_of(value, 0, order) for order in range(count)]
