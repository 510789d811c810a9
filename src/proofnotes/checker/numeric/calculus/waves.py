"""The infinite tail of an oscillating integrand, as a series of half periods."""

from functools import partial
from itertools import pairwise

from flint import arb

from proofnotes.checker.numeric.arithmetic.expansions import HARMONIC, LINEAR, UNIT, Expansion
from proofnotes.checker.numeric.arithmetic.failures import Unknown
from proofnotes.checker.numeric.arithmetic.scalars import Real, widened
from proofnotes.checker.numeric.calculus.asymptotics import along_phases, expand
from proofnotes.checker.numeric.calculus.extrapolation import agreed, euler, levin
from proofnotes.checker.numeric.calculus.quadrature import Estimate, gauss_legendre
from proofnotes.checker.numeric.calculus.roots import Function

_HALF_PERIODS = 40


def envelope(function: Function) -> Expansion | None:
    """A bound on the function far out, where that tends to zero."""
    return expand(function, lambda found: found.is_below(UNIT))


def keeps_waving(function: Function) -> bool:
    """Whether the function stays away from zero on a fixed part of each period."""
    return any(
        not found.is_below(UNIT) and not found.regime.waves[0].terms[0][0].compare(LINEAR)
        for found in along_phases(function)
    )


def waving_tail(function: Function, bound: Expansion, start: Real, half_period: arb) -> Estimate:
    ends = [start + half_period * k for k in range(_HALF_PERIODS + 1)]
    terms = [gauss_legendre(function, *pair, 1) for pair in pairwise(ends)]
    size = sum(map(abs, terms))
    methods = [partial(euler, terms), partial(levin, terms)]
    # Levin's method alone would also give a value to a tail that drifts off to infinity.
    if bound.is_below(HARMONIC):
        methods += [
            partial(levin, terms[:-9], 12),
            partial(levin, terms, 12),
            partial(euler, terms[:-5]),
        ]
    value = agreed(methods, size, 1e-10)
    check = gauss_legendre(function, ends[0], ends[3], 4) - sum(terms[:3])
    if value is None or not abs(check) <= size * 1e-12:
        raise Unknown("an integrand oscillates, and its half periods do not settle to a sum")
    return Estimate(widened(value, abs(check) * _HALF_PERIODS), size)
