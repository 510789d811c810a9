"""How a function of w behaves as w grows, by expansion, cross-checked by a far value."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.expansions import (
    HARMONIC,
    LINEAR,
    UNIT,
    Expansion,
    Regime,
    Scale,
)
from proofnotes.checker.numeric.arithmetic.failures import Exhausted, Imprecise, NoValue, Undefined
from proofnotes.checker.numeric.arithmetic.scalars import ONE, TWO, Real, Scalar
from proofnotes.checker.numeric.calculus.roots import Function

_DEPTHS = (1, 3, 6, 10)
_FAR = TWO**100


def expand(
    function: Function,
    enough: Callable[[Expansion], bool],
    parity: int | None = None,
    phase: Real | None = None,
) -> Expansion | None:
    """The first expansion that says `enough`. Raises where far values are undefined."""
    for depth in _DEPTHS:
        w = Expansion(Regime(depth, parity, phase), [(LINEAR, ONE)])
        try:
            found = w.lifted(function(w))
            if enough(found):
                return found
        except Exhausted:
            raise
        except Imprecise:
            continue
        except Undefined:
            _far_value(function, parity)
            return None
        except NoValue:
            return None
    return None


def settles(scale: Scale) -> Callable[[Expansion], bool]:
    """Enough is known once there is a leading term, or a bound below the scale."""
    return lambda found: bool(found.terms) or found.is_below(scale)


def along_phases(function: Function) -> list[Expansion]:
    """For a function that waves: its expansions along sequences on which the wave stands still."""
    found = (expand(function, settles(UNIT), phase=fmpq(phase)) for phase in (1, 2, 4))
    return [each for each in found if each is not None and each.regime.waves]


def _far_value(function: Function, parity: int | None) -> Scalar | None:
    try:
        with ctx.workprec(1024):
            return function(_FAR + (parity or 0))
    except Undefined:
        raise
    except NoValue:
        return None


def confirmed(found: Expansion, function: Function) -> bool:
    """Whether plain evaluation, far out, bears out the expansion."""
    parity = found.regime.parity
    value = _far_value(function, parity)
    if value is None or not found.terms:
        return True
    with ctx.workprec(1024):
        ratio = value / found.at(arb(_FAR + (parity or 0)))
        return not abs(ratio - 1) > 0.5


def tail_sign(function: Function, parity: int | None = None) -> int | None:
    """0 if the integral or sum of the tail is finite, the sign of its infinity if not."""
    found = expand(function, settles(HARMONIC), parity)
    if found is None:
        return None
    if found.is_below(HARMONIC):
        return 0
    return found.sign() if confirmed(found, function) else None
