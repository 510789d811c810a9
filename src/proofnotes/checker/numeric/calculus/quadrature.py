"""The integral of a function that is smooth inside its range.

A logit or log substitution sends the ends to infinity, and a sinh substitution, centred and scaled
at the peak, makes the integrand fall double exponentially. The trapezoid rule and Gauss-Legendre
panels then sample different points, and their difference is the error estimate.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from flint import arb, ctx

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.scalars import ZERO, Real, log_size, widened
from proofnotes.checker.numeric.calculus.roots import Function

_PANEL_ORDER = 48
_FAIR_BITS = 20
_MOST_EXTRA_BITS = 30_000
_MOST_NODE_BITS = 2_000_000


class Unconverged(Unknown):
    def __init__(self, peak: Real | None = None) -> None:
        super().__init__("two quadrature rules do not agree on an integral")
        self.peak = peak


@dataclass(frozen=True)
class Accuracy:
    """A target for the relative error, the finest step, and the good bits asked of each value."""

    tolerance: float
    finest: float
    bits: int


THOROUGH = Accuracy(1e-45, 2**-9, 170)
FINE = Accuracy(1e-14, 2**-7, 60)
COARSE = Accuracy(3e-9, 2**-5, 36)


@dataclass(frozen=True)
class Estimate:
    """`size` is what the error is small against: the integral or sum of the absolute values."""

    value: Real
    size: Real
    probes: tuple[arb, ...] = ()  # points spread over the integrand's mass


class Chart:
    """Maps the whole line of s onto a range, whose infinite ends are None."""

    def __init__(self, lower: Real | None, upper: Real | None, origin: Real = ZERO) -> None:
        self.lower, self.upper, self.origin = lower, upper, origin
        self.is_line = lower is None and upper is None
        self.length = None
        if lower is not None and upper is not None:
            with ctx.workprec(4 * ctx.prec):
                self.length = arb(upper - lower)
        ends = [log_size(end) for end in (lower, upper) if end is not None]
        self._offset = max(ends, default=0) - (0 if self.length is None else log_size(self.length))

    def at(self, s: arb) -> tuple[arb, arb, int]:
        """x, dx/ds, and the further bits that it takes to tell x from the end nearby."""
        if self.is_line:
            return self.origin + s, arb(1), 0
        if self.length is None:
            slope = distance = s.exp().mid()
            end, inward = (self.upper, -1) if self.lower is None else (self.lower, 1)
        else:
            share = 1 / (1 + abs(s).exp())
            distance = (self.length * share).mid()
            slope = distance * (1 - share)
            end, inward = (self.upper, -1) if s > 0 else (self.lower, 1)
        if end is None or end == 0:
            return distance * inward, slope, 0
        depth = abs(float(s)) if self.length is not None else -float(s)
        bits = max(0.0, 1.45 * (depth + self._offset))
        if bits > _MOST_NODE_BITS:
            raise Imprecise
        base = ctx.prec
        ctx.prec = base + int(bits) + 64
        x = end + distance * inward
        ctx.prec = base
        return x, slope, int(bits)

    def place(self, x: Real) -> float:
        """The s that maps to x."""
        if self.is_line:
            return float(x - self.origin)
        above = 0.0 if self.lower is None else log_size(x - self.lower)
        below = 0.0 if self.upper is None else log_size(self.upper - x)
        return below if self.lower is None else above - below


class Integrand:
    """f(x) dx/ds, at whatever precision each point needs."""

    def __init__(self, function: Function, chart: Chart, bits: int) -> None:
        self.function, self.chart, self.bits = function, chart, bits
        self.negligible = arb(0)

    def __call__(self, s: arb) -> arb:
        x, slope, closeness = self.chart.at(s)
        try:
            value = self._attempt(x, slope)
            if value.rel_accuracy_bits() >= self.bits or value.rad() < self.negligible:
                return value
        except Imprecise:
            return self._with_more_bits(s, closeness)
        better = self._with_more_bits(s, closeness)
        if _FAIR_BITS < better.rel_accuracy_bits() <= value.rel_accuracy_bits() + 1:
            self.bits = better.rel_accuracy_bits() - 4  # it rests on an estimate: bits cannot help
        return better

    def _attempt(self, x: arb, slope: arb) -> arb:
        try:
            return self.function(x) * slope
        except Undefined:
            self.function(x + slope * 2.0**-30)  # raises too, unless the point is isolated
            raise Unknown("an integrand is undefined at a point inside the range") from None

    def _with_more_bits(self, s: arb, closeness: int) -> arb:
        reach = 0 if self.chart.is_line else int(min(1.5 * abs(float(s)), 1e9))
        extra = max(closeness, reach) + ctx.prec
        value = None
        for bits in (extra, 4 * extra):
            if bits <= _MOST_EXTRA_BITS:
                with ctx.workprec(ctx.prec + bits):
                    try:
                        value = self._attempt(*self.chart.at(s)[:2])
                    except Imprecise:
                        continue
                if value.is_finite() and (
                    value.rel_accuracy_bits() > _FAIR_BITS or value.rad() < self.negligible
                ):
                    break
        if value is None or not value.is_finite():
            raise Imprecise
        return value


@dataclass(frozen=True)
class Peak:
    """In s: the highest point, its width, and the stretch in which other high values were seen."""

    centre: float
    width: float
    height: float
    first: float
    last: float


def find_peak(integrand: Integrand, hints: Iterable[Real] = ()) -> Peak:
    """Climb the log of the size, which never underflows, so even a far and narrow peak shows."""
    heights: dict[float, float] = {}

    def look(s: float) -> None:
        heights[s] = log_size(integrand(arb(s)))
        if math.isfinite(top := max(heights.values())):
            integrand.negligible = arb(top - 60).exp()

    # Off the round numbers, where removable singularities and zeros tend to lie.
    for s in (0.03, -1.1, 1.2, -3.1, 3.2, *map(integrand.chart.place, hints)):
        if math.isfinite(s) and all(abs(s - seen) > 1e-12 * abs(s) for seen in heights):
            look(s)
    for _ in range(150):
        places = sorted(heights)
        top = max(heights.values())
        k = min(
            (k for k, s in enumerate(places) if heights[s] == top), key=lambda k: abs(places[k])
        )
        if top == -math.inf:
            return Peak(0.03, 1.0, top, -30.0, 30.0)
        if top == math.inf:
            break
        if k in (0, len(places) - 1):
            if abs(places[k]) > (1e30 if integrand.chart.is_line else 1e7):
                break
            look(places[k] + (2 * abs(places[k]) + 1) * (1 if k else -1))
            continue
        left, centre, right = places[k - 1 : k + 2]
        drops = top - heights[left], top - heights[right]
        if max(drops) > 5:
            look((centre + (left if drops[0] > drops[1] else right)) / 2)
            continue
        bend = 2 * (drops[0] / (centre - left) + drops[1] / (right - centre)) / (right - left)
        width = 3 / math.sqrt(max(bend, 1e-18))
        high = [s for s in places if heights[s] >= top - 45]
        return Peak(
            centre, width if integrand.chart.is_line else min(width, 2), top, high[0], high[-1]
        )
    raise Unconverged


class _Centred:
    """The integrand in t, where s = centre + width * sinh(t); twice over for heavy tails."""

    def __init__(self, integrand: Integrand, peak: Peak) -> None:
        self.integrand, self.peak = integrand, peak
        self.centre, self.width = arb(peak.centre), arb(peak.width)
        self.heavy = integrand.chart.is_line and any(
            log_size(integrand(self.centre + self.width * far)) > peak.height - 28
            for far in (-10, 10)
        )

    def __call__(self, t: Real) -> arb:
        offset, slope = arb(t).sinh_cosh()
        if self.heavy:
            offset, outer = offset.sinh_cosh()
            slope *= outer
        return self.integrand((self.centre + self.width * offset).mid()) * (slope * self.width)

    def x_at(self, t: float) -> arb:
        offset = arb(t).sinh().sinh() if self.heavy else arb(t).sinh()
        return self.integrand.chart.at((self.centre + self.width * offset).mid())[0]

    def place(self, s: float) -> float:
        t = math.asinh((s - self.peak.centre) / self.peak.width)
        return math.asinh(t) if self.heavy else t


def integrate(function: Function, chart: Chart, hints: Iterable[Real], aim: Accuracy) -> Estimate:
    integrand = Integrand(function, chart, aim.bits)
    peak = find_peak(integrand, hints)
    centred = _Centred(integrand, peak)
    values = _until_negligible(centred, aim.tolerance / 100)
    step, total = 0.5, sum(values.values(), arb(0)) / 2
    while step > aim.finest:
        step, before = step / 2, total
        for t in sorted(values)[:-1]:
            values[t + step] = centred(t + step)
        total = sum(values.values(), arb(0)) * step
        size = (sum(map(abs, values.values()), arb(0)) * step).abs_upper()
        lost = _trim(values, size * aim.tolerance / 100)
        if abs(total - before) > size * aim.tolerance**0.6:
            continue
        for nodes in (1.2 * len(values), 2 * len(values)):
            panels = math.ceil(nodes / _PANEL_ORDER)
            order = 2 * math.ceil(nodes / panels / 2)
            gap = (
                total.mid() - gauss_legendre(centred, min(values), max(values), panels, order).mid()
            )
            if abs(gap) <= size * aim.tolerance * 30 + 4 * total.rad():
                error = 2 * abs(gap) + lost + size * aim.tolerance / 30
                spread = (min(values), min(values) / 3, 0, max(values) / 3, max(values))
                return Estimate(widened(total, error), size, tuple(map(centred.x_at, spread)))
    raise Unconverged(chart.at(centred.centre)[0].mid())


def _until_negligible(centred: _Centred, share: float) -> dict[float, arb]:
    values = {0.0: centred(0.0)}
    size = abs(values[0.0]).abs_upper()
    for step, edge in ((-0.5, centred.peak.first), (0.5, centred.peak.last)):
        t, quiet, reach = 0.0, 0, abs(centred.place(edge))
        while quiet < 2 or abs(t) < reach:
            t += step
            if abs(t) > 45:
                raise Unconverged
            values[t] = value = centred(t)
            if abs(value) <= size * share:
                # One small value may be a zero of the integrand, unless it is clearly not zero.
                quiet += 1 if value.contains(0) else 2
            else:
                quiet, size = 0, (size + abs(value)).abs_upper()
    return values


def _trim(values: dict[float, arb], negligible: arb) -> arb:
    """Drop all but the innermost negligible value at each end. Returns a bound on the tails."""
    places = sorted(values)
    for end, inner in ((0, 1), (-1, -2)):
        while len(places) > 9 and abs(values[places[inner]]) <= negligible >= abs(
            values[places[end]]
        ):
            del values[places.pop(end)]
    return abs(values[places[0]]) + abs(values[places[-1]])


@cache
def legendre_rule(order: int) -> list[tuple[arb, arb]]:
    with ctx.workprec(256):
        return [arb.legendre_p_root(order, k, weight=True) for k in range(order)]


def gauss_legendre(function: Function, start: Real, end: Real, panels: int, order: int = 24) -> arb:
    half = (arb(end) - start) / (2 * panels)
    middles = (start + half * (2 * k + 1) for k in range(panels))
    rule = legendre_rule(order)
    return half * sum(weight * function(mid + half * x) for mid in middles for x, weight in rule)
