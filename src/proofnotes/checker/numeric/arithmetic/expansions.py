"""Asymptotic expansions in a variable w that grows without bound.

An expansion is a few terms c exp(...) w^p log(w)^q loglog(w)^r, largest first, and the order of
what was left out. They give limits, and the exponents that decide convergence.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cmp_to_key
from typing import NamedTuple

from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.jets import Jet
from proofnotes.checker.numeric.arithmetic.scalars import (
    ONE,
    ZERO,
    Formal,
    Real,
    Scalar,
    exact_if_possible,
    is_zero,
    real_power,
    sign,
)

Term = tuple["Scale", Real]


class Scale(NamedTuple):
    """exp(growth) w^power log(w)^log loglog(w)^loglog. Each term of `growth` outgrows log(w)."""

    growth: tuple[Term, ...] = ()
    power: Real = ZERO
    log: Real = ZERO
    loglog: Real = ZERO

    def times(self, other: "Scale") -> "Scale":
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        growth = _collected((*self.growth, *other.growth))
        return Scale(growth, *map(_plus, self[1:], other[1:]))

    def raised(self, exponent: Real) -> "Scale":
        growth = tuple((scale, factor * exponent) for scale, factor in self.growth)
        return Scale(growth, *(each * exponent for each in self[1:]))

    def compare(self, other: "Scale") -> int:
        """1 if this outgrows the other, -1 if the other does, and 0 if they are the same."""
        if self.growth or other.growth:
            gap = _collected((*self.growth, *((scale, -each) for scale, each in other.growth)))
            if gap:
                return sign(gap[0][1])
        for ours, theirs in zip(self[1:], other[1:], strict=True):
            may_differ = ours != theirs or type(ours) is arb or type(theirs) is arb
            if may_differ and (order := sign(_plus(ours, -theirs))):
                return order
        return 0

    def at(self, w: arb) -> arb:
        growth = sum((factor * scale.at(w) for scale, factor in self.growth), arb(0))
        return growth.exp() * w**self.power * w.log() ** self.log * w.log().log() ** self.loglog


UNIT, LINEAR, LOG, LOGLOG = Scale(), Scale(power=ONE), Scale(log=ONE), Scale(loglog=ONE)
# The slowest decay on these scales whose integral or sum still diverges.
HARMONIC = Scale((), -ONE, -ONE, -ONE)
_BY_SIZE = cmp_to_key(Scale.compare)


def _plus(first: Real, second: Real) -> Real:
    """A sum in which balls that cancel in all their many digits give exactly zero."""
    total = first + second
    if type(total) is arb and total.contains(0):
        if not total.rad() * 2**40 <= abs(first):
            raise Imprecise
        return ZERO
    return total


def _collected(terms: Sequence[Term]) -> tuple[Term, ...]:
    merged: list[Term] = []
    for scale, factor in sorted(terms, key=lambda term: _BY_SIZE(term[0]), reverse=True):
        if merged and not merged[-1][0].compare(scale):
            factor = _plus(merged.pop()[1], factor)
        if not is_zero(factor):
            merged.append((scale, factor))
    return tuple(merged)


@dataclass(frozen=True)
class Regime:
    """How many terms of each Taylor series to keep, and the sequence along which w grows.

    `parity` is w mod 2 where w is a whole number. With a `phase`, w takes only the values at which
    the growing part of each sine's argument is that, mod 2π. `waves` collects those parts.
    """

    depth: int
    parity: int | None = None
    phase: Real | None = None
    waves: list["Expansion"] = field(default_factory=list)


class Expansion(Formal):
    __slots__ = ("error", "regime", "terms")

    def __init__(
        self, regime: Regime, terms: Sequence[Term], errors: Iterable[Scale | None] = ()
    ) -> None:
        kept, most = _collected(terms), regime.depth + 2
        bounds = [error for error in errors if error is not None]
        bounds += [scale for scale, _ in kept[most : most + 1]]
        self.regime = regime
        self.error = error = max(bounds, key=_BY_SIZE, default=None)
        self.terms = tuple(term for term in kept if error is None or term[0].compare(error) > 0)

    @property
    def size(self) -> Scale | None:
        """The scale that bounds the whole, or None for an exact zero."""
        return self.terms[0][0] if self.terms else self.error

    def is_below(self, scale: Scale) -> bool:
        return self.size is None or self.size.compare(scale) < 0

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) is Jet:
            return other + self
        other = self.lifted(other)
        return Expansion(self.regime, self.terms + other.terms, (self.error, other.error))

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is Jet:
            return other * self
        other = self.lifted(other)
        terms = [(s.times(t), a * b) for s, a in self.terms for t, b in other.terms]
        pairs = ((self.size, other.error), (other.size, self.error))
        return Expansion(self.regime, terms, [s.times(t) for s, t in pairs if s and t])

    def lifted(self, value: Scalar) -> "Expansion":
        if type(value) is Expansion:
            return value
        return Expansion(self.regime, [(UNIT, value if type(value) is arb else fmpq(value))])

    def sign(self) -> int:
        if not self.terms and self.error:
            raise Imprecise
        return sign(self.terms[0][1]) if self.terms else 0

    def reciprocal(self) -> Scalar:
        if not self.sign():
            raise Undefined("a division by zero")
        return self.power(-ONE)

    def parts(self) -> tuple[tuple[Term, ...], Real, "Expansion"]:
        """The terms that grow, the constant, and the part that tends to zero."""
        if self.error and self.error.compare(UNIT) >= 0:
            raise Imprecise
        sides: dict[int, list[Term]] = {1: [], 0: [], -1: []}
        for term in self.terms:
            sides[term[0].compare(UNIT)].append(term)
        constant = sides[0][0][1] if sides[0] else ZERO
        return tuple(sides[1]), constant, Expansion(self.regime, sides[-1], [self.error])

    def into(self, coefficients: Sequence[Real]) -> "Expansion":
        """A power series, of which these are the first coefficients, at this small value."""
        total = Expansion(self.regime, (), [UNIT])
        for coefficient in reversed(coefficients):
            total = total * self + coefficient
        return total

    def _factored(self) -> tuple[Scale, Real, "Expansion"]:
        """The scale, factor and small part in: factor * scale * (1 + small part)."""
        if not self.sign():
            raise Unknown("an expansion about zero")
        scale, factor = self.terms[0]
        rest = Expansion(self.regime, self.terms[1:], [self.error])
        return scale, factor, rest * Expansion(self.regime, [(scale.raised(-ONE), 1 / factor)])

    def power(self, exponent: Real) -> "Expansion":
        scale, factor, small = self._factored()
        binomials = [ONE]
        for k in range(self.regime.depth - 1):
            binomials.append(binomials[-1] * (exponent - k) / (k + 1))
        lead = Expansion(self.regime, [(scale.raised(exponent), real_power(factor, exponent))])
        return lead * small.into(binomials)

    def exp(self) -> "Expansion":
        large, constant, small = self.parts()
        scale = UNIT
        for term in large:
            scale = scale.times(_exponential(term))
        factorials = [ONE]
        for k in range(1, self.regime.depth):
            factorials.append(factorials[-1] / k)
        factor = exact_if_possible(arb(constant).exp())
        return Expansion(self.regime, [(scale, factor)]) * small.into(factorials)

    def log(self) -> "Expansion":
        scale, factor, small = self._factored()
        if sign(factor) < 0:
            raise Undefined("the log of a negative number")
        if not scale.loglog == 0:
            raise Unknown("a threefold logarithm")
        constant = ZERO if _plus(factor, -ONE) == 0 else arb(factor).log()
        terms = [*scale.growth, (LOG, scale.power), (LOGLOG, scale.log), (UNIT, constant)]
        mercator = [ZERO, *(fmpq((-1) ** k, k + 1) for k in range(self.regime.depth))]
        return Expansion(self.regime, terms) + small.into(mercator)

    def at(self, w: arb) -> arb:
        return sum((factor * scale.at(w) for scale, factor in self.terms), arb(0))


def _exponential(term: Term) -> Scale:
    scale, factor = term
    if scale.compare(LOG) > 0:
        return Scale((term,))
    if scale.compare(LOG) == 0:
        return Scale(power=factor)
    if scale.compare(LOGLOG) == 0:
        return Scale(log=factor)
    raise Unknown("growth between a power and a logarithm")
