"""The limit of a function of w as w grows."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.expansions import UNIT, Expansion
from proofnotes.checker.numeric.arithmetic.failures import Diverges, Imprecise, Unknown
from proofnotes.checker.numeric.arithmetic.scalars import TWO, ZERO, Real
from proofnotes.checker.numeric.calculus.asymptotics import along_phases, confirmed, expand
from proofnotes.checker.numeric.calculus.extrapolation import agreed, richardson, shanks
from proofnotes.checker.numeric.calculus.quadrature import Estimate
from proofnotes.checker.numeric.calculus.roots import Function


def _shows_limit(found: Expansion) -> bool:
    if found.error is None or found.error.compare(UNIT) < 0:
        return True
    return bool(found.terms) and found.terms[0][0].compare(UNIT) > 0


def expanded_limit(function: Function, parity: int | None = None) -> Real | None:
    """None where no expansion shows it. Raises `Diverges` for an infinite limit."""
    found = expand(function, _shows_limit, parity)
    if found is None or not confirmed(found, function):
        return None
    if found.terms and found.terms[0][0].compare(UNIT) > 0:
        raise Diverges("a limit is infinite", found.sign())
    return found.parts()[1]


def require_steady(function: Function) -> None:
    """Raises where a function of a real variable has different limits along different sequences."""
    with suppress(Imprecise):
        ends = [_destination(found) for found in along_phases(function)]
        if any(a[0] != b[0] or abs(a[1] - b[1]) > 0 for a, b in pairwise(ends)):
            raise Diverges("a function oscillates, and has no limit", 0)


def _destination(found: Expansion) -> tuple[int, Real]:
    large, constant, _ = found.parts()
    return (found.sign(), ZERO) if large else (0, constant)


def extrapolated_limit(function: Function, dear: bool) -> Estimate:
    """From values at growing whole numbers, which are small ones if the function is `dear`."""
    start = fmpq(4) if dear else TWO**24
    with ctx.workprec(max(ctx.prec, 256)):
        runs = [[arb(function(first * 2**k)) for k in range(9)] for first in (start, start * 3 / 4)]
        odd = [start * (4 * k + 2) + 1 for k in range(1, 9)]
        others = [arb(function(node)) for node in odd]
        size = sum(map(abs, runs[0]))
        methods = [partial(richardson, odd, others), *(partial(shanks, run) for run in runs)]
        value = agreed(methods, size, 1e-8) if all(map(_is_calming, runs)) else None
        # The odd nodes expose a sequence that alternates.
        if value is None or abs(others[-1] - value) > 4 * abs(runs[0][2] - value) + size * 1e-8:
            raise Unknown("no expansion gives a limit, and extrapolations of it do not agree")
    return Estimate(value, size)


def _is_calming(values: Sequence[arb]) -> bool:
    steps = [abs(later - earlier) for earlier, later in pairwise(values[-5:])]
    return not any(later > earlier * 0.95 for earlier, later in pairwise(steps))
