"""Integrals of the standard kernels: Beta, Gamma, Gaussian and those that turn into them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics
from proofnotes.checker.proof.binders import Make, Range, Scope
from proofnotes.checker.proof.functions import Erf, pi, root
from proofnotes.checker.proof.gammas import beta, gamma
from proofnotes.checker.proof.incomplete import IncompleteBeta, LowerGamma
from proofnotes.checker.proof.powers import Exp, Log, split_exponential
from proofnotes.checker.proof.rational import Group, base_of
from proofnotes.checker.proof.trigonometry import Cos, Sin, Wave, harmonics
from proofnotes.checker.proof.values import (
    HALF,
    ONE,
    ZERO,
    Monomial,
    Unproved,
    Value,
    single,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

MOST_CHANGES = 3
MOST_LOGS = 4
MOST_MOMENT = 40
UNIT, HALF_LINE = Range(ZERO, ONE), Range(ZERO, None)

Powers = dict[Value, Value]


@dataclass
class Kernel:
    """A product of powers of some bases, of their logs, and of one exponential."""

    powers: Powers = field(default_factory=dict)
    logs: list[Value] = field(default_factory=list)
    exponent: Value = ZERO


def read(monomial: Monomial, variable: Symbol) -> Kernel:
    kernel = Kernel()
    exponent, rest = split_exponential(monomial)
    for key, part in exponent.by_symbol(variable).items():
        if isinstance(log := single(key).atom, Log):
            kernel.powers[log.args[0]] = part
        else:
            kernel.exponent += part * single(key)
    for atom, power in rest:
        if isinstance(atom, Log) and power in range(MOST_LOGS + 1):
            kernel.logs += [atom.args[0]] * int(power)
        elif atom is variable or isinstance(atom, Group):
            kernel.powers[base_of(atom)] = kernel.powers.get(base_of(atom), ZERO) + power
        else:
            raise Unproved("not a standard kernel")
    return kernel


def integrate(monomial: Monomial, scope: Scope, changes: int = MOST_CHANGES) -> Value:
    if any(isinstance(atom, Wave) for atom, _ in monomial):
        return _gaussian_wave(monomial, scope)
    kernel = read(monomial, scope.variable)
    with suppress(Unproved):
        return _standard(kernel, scope)
    for pieces in _changes(kernel, monomial, scope) if changes else ():
        with suppress(Unproved):
            found = total(_changed(single(monomial), scope, *each, changes - 1) for each in pieces)
            scope.outer.use("change of variable")
            return found
    raise Unproved("not a standard kernel")


def _standard(kernel: Kernel, scope: Scope) -> Value:
    ctx, x = scope.outer, scope.variable
    if scope.span == UNIT and not kernel.exponent:
        with suppress(Unproved):
            return _with_logs(kernel, lambda powers, at: _beta(powers, x, at), ctx)
    if scope.span == HALF_LINE:
        with suppress(Unproved):
            return _with_logs(kernel, lambda p, at: _on_half_line(p, kernel.exponent, x, at), ctx)
    if kernel.logs:
        raise Unproved("a log over part of the range")
    count = kernel.powers.get(x.value, ZERO).whole
    if set(kernel.powers) <= {x.value} and count is not None and 0 <= count <= MOST_MOMENT:
        polynomial = kernel.exponent.polynomial(x) or []
        if len(polynomial) == 3:
            return _gaussian(count, -polynomial[2], polynomial[1], scope)
        if len(polynomial) == 1 and scope.span.size is not None:
            lower, upper = scope.span.ends
            ctx.use("power rule")
            return ctx.divide(upper ** (count + 1) - lower ** (count + 1), Value.of(count + 1))
    return _incomplete(kernel, scope)


def _with_logs(kernel: Kernel, formula: Callable[[Powers, Context], Value], ctx: Context) -> Value:
    """A log of a base is a derivative by its exponent, which stays where the integral converges."""
    powers, inner, moving = dict(kernel.powers), ctx, {}
    for base in dict.fromkeys(kernel.logs):
        inner, moving[base] = asymptotics.near(powers.get(base, ZERO), inner)
        powers[base] = moving[base].value
    value = formula(powers, inner)
    for base in kernel.logs:
        ctx.use("derivative by an exponent")
        value = inner.derivative(value, moving[base])
    points = {symbol: kernel.powers.get(base, ZERO) for base, symbol in moving.items()}
    return ctx.substitute(value, points) if points else value


def _positive(value: Value, ctx: Context) -> Value:
    if not ctx.is_positive(value):
        raise Unproved("the integral may diverge")
    return value


def _beta_shapes(powers: Powers, x: Symbol, ctx: Context) -> tuple[Value, Value]:
    if not set(powers) <= {x.value, 1 - x.value}:
        raise Unproved("not a Beta kernel")
    first, second = (_positive(powers.get(b, ZERO) + 1, ctx) for b in (x.value, 1 - x.value))
    return first, second


def _beta(powers: Powers, x: Symbol, ctx: Context) -> Value:
    value = beta(*_beta_shapes(powers, x, ctx), ctx)
    ctx.use("Beta integral")
    return value


def _power_terms(value: Value, x: Symbol) -> Powers:
    """The coefficient of each power of x, in a sum of powers."""
    found = {}
    for key, part in value.by_symbol(x).items():
        term = read(key, x)
        if term.logs or term.exponent or not set(term.powers) <= {x.value}:
            raise Unproved("not a sum of powers")
        found[term.powers.get(x.value, ZERO)] = part
    return found


def _size(value: Value, ctx: Context) -> Value:
    return value if ctx.is_positive(value) else _positive(-value, ctx)


def _on_half_line(powers: Powers, exponent: Value, x: Symbol, ctx: Context) -> Value:
    shape = powers.get(x.value, ZERO) + 1
    others = [(base, power) for base, power in powers.items() if base != x.value]
    if len(others) == 1 and not exponent:
        return _beta_prime(shape, *others[0], x, ctx)
    terms = _power_terms(-exponent, x)
    if not others and set(terms) == {ONE, -ONE}:
        return _inverse_gaussian(shape, terms[ONE], terms[-ONE], ctx)
    if others or len(terms) != 1:
        raise Unproved("not a Gamma kernel")
    ((degree, rate),) = terms.items()
    shape = _positive(ctx.cancel(ctx.divide(shape, degree)), ctx)
    value = gamma(shape, ctx) * ctx.power(_positive(rate, ctx), -shape)
    ctx.use("Gamma integral")
    return ctx.divide(value, _size(degree, ctx))


def _beta_prime(shape: Value, base: Value, power: Value, x: Symbol, ctx: Context) -> Value:
    """x^(shape - 1) (A + B x^p)^power."""
    terms = _power_terms(base, x)
    if len(terms) != 2 or ZERO not in terms:
        raise Unproved("not a Beta prime kernel")
    constant = _positive(terms.pop(ZERO), ctx)
    ((degree, slope),) = terms.items()
    shape = _positive(ctx.cancel(ctx.divide(shape, degree)), ctx)
    scale = ctx.power(constant, power + shape) * ctx.power(_positive(slope, ctx), -shape)
    value = scale * beta(shape, _positive(-power - shape, ctx), ctx)
    ctx.use("Beta integral")
    return ctx.divide(value, _size(degree, ctx))


def _inverse_gaussian(shape: Value, a: Value, b: Value, ctx: Context) -> Value:
    """x^(shape - 1) exp(-a x - b/x), by the recurrence of Bessel functions of half-odd order."""
    if shape.rational is not None and shape.rational < 0:
        return _inverse_gaussian(-shape, b, a, ctx)
    steps = (shape - HALF).whole
    if steps is None or steps > 8 or not ctx.is_nonnegative(b):
        raise Unproved("not an inverse Gaussian kernel")
    geometric_mean = root(_positive(a, ctx) * b, ctx)
    value = root(ctx.divide(pi(ctx), a), ctx) * ctx.exp(-2 * geometric_mean)
    lower = geometric_mean * value  # b times the integral of the shape below
    for step in range(steps):
        value, lower = ctx.divide((HALF + step) * value + lower, a), b * value
    ctx.use("inverse Gaussian integral")
    return value


def _gaussian(count: int, a: Value, b: Value, scope: Scope) -> Value:
    """x^count exp(-a x^2 + b x), by parts down to the error function."""
    ctx = scope.outer
    half_width = ctx.divide(Value.of(HALF), _positive(a, ctx))
    mean, steepness = b * half_width, root(a, ctx)
    ends = list(zip(scope.span[:2], (-1, 1), strict=True))
    mass = total(
        ONE if end is None else side * Erf.of(ctx, steepness * (end - mean)) for end, side in ends
    )
    peak = ctx.exp(b * mean * HALF)
    previous, value = ZERO, ctx.divide(root(pi(ctx), ctx) * HALF * peak * mass, steepness)
    for k in range(count):
        edge = total(s * e**k * ctx.exp((b - a * e) * e) for e, s in ends if e is not None)
        previous, value = value, mean * value + half_width * (k * previous - edge)
    ctx.use("Gaussian integral")
    return value


def _gaussian_wave(monomial: Monomial, scope: Scope) -> Value:
    """x^count exp(-a x^2 + b x) over the whole line, times powers of sin(c x) and cos(c x)."""
    ctx, x = scope.outer, scope.variable
    waves = tuple(each for each in monomial if isinstance(each[0], Wave))
    kernel = read(tuple(each for each in monomial if each not in waves), x)
    count, quadratic = kernel.powers.get(x.value, ZERO).whole, kernel.exponent.polynomial(x) or []
    is_plain = set(kernel.powers) <= {x.value} and not kernel.logs and len(quadratic) == 3
    angle, spectrum = harmonics(waves)
    if scope.span.ends or not is_plain or count not in range(9) or not (line := angle.linear(x)):
        raise Unproved("not a Gaussian times a wave")
    half_width = ctx.divide(Value.of(HALF), _positive(-quadratic[2], ctx))
    b, terms = ctx.fresh(), []
    for multiple, (cosines, sines) in spectrum.items():
        c = line[1] * multiple
        phase = line[0] * multiple + b.value * c * half_width
        height = ctx.exp((b.value**2 - c**2) * half_width * HALF)
        terms.append(height * (Cos.of(ctx, phase) * cosines + Sin.of(ctx, phase) * sines))
    value = total(terms)
    for _ in range(count or 0):  # each x is a derivative by b
        value = ctx.derivative(value, b)
    ctx.use("Gaussian characteristic function")
    return root(2 * pi(ctx) * half_width, ctx) * ctx.substitute(value, {b: quadratic[1]})


def _incomplete(kernel: Kernel, scope: Scope) -> Value:
    ctx, x, (lower, upper, _) = scope.outer, scope.variable, scope.span
    if lower is None or not ctx.is_nonnegative(lower):
        raise Unproved("not an incomplete Beta or Gamma integral")
    if not kernel.exponent and upper is not None and 1 - x.value in kernel.powers:
        shapes = _beta_shapes(kernel.powers, x, ctx)
        return IncompleteBeta.of(ctx, *shapes, upper) - IncompleteBeta.of(ctx, *shapes, lower)
    terms = _power_terms(-kernel.exponent, x)
    if len(terms) != 1 or not set(kernel.powers) <= {x.value}:
        raise Unproved("not an incomplete Gamma integral")
    ((degree, rate),) = terms.items()
    shape = ctx.cancel(ctx.divide(kernel.powers.get(x.value, ZERO) + 1, degree))

    def mass(end: Value | None) -> Value:
        if end is None or not end:
            return gamma(_positive(shape, ctx), ctx) if (end is None) == growing else ZERO
        return LowerGamma.of(ctx, shape, rate * ctx.power(end, degree))

    growing = _size(degree, ctx) == degree
    scale = ctx.divide(ctx.power(_positive(rate, ctx), -shape), degree)
    return scale * (mass(upper) - mass(lower))


# A monotone map onto part of the range, the size of its slope, and the range of the new variable.
Change = tuple[Make, Make, Range]


def _affine(start: Value, slope: Value, size: Value, span: Range) -> Change:
    return lambda u, _: start + slope * u, lambda u, _: size, span


def _by_power(degree: Value) -> Change:
    return lambda u, at: at.power(u, degree), lambda u, at: degree * at.power(u, degree - 1), UNIT


def _changes(kernel: Kernel, monomial: Monomial, scope: Scope) -> Iterator[list[Change]]:
    ctx, x, (lower, upper, _) = scope.outer, scope.variable, scope.span
    atoms = [atom for atom in single(monomial).nested_atoms() if x in atom.symbols]
    if any(isinstance(atom, Log) and atom.args[0] == x.value for atom in kernel.exponent.atoms):
        start = None if lower is None or not lower else ctx.log(lower)
        span = Range(start, None if upper is None else ctx.log(upper))
        yield [(lambda u, at: at.exp(u), lambda u, at: at.exp(u), span)]
    inside = [kernel.exponent, *kernel.powers, *kernel.logs]
    if any(
        x in atom.symbols and atom.args[0].linear(x) for v in inside for atom in v.atoms_of(Exp)
    ):
        span = Range(ZERO if lower is None else ctx.exp(lower), upper and ctx.exp(upper))
        span = span._replace(upper=ONE) if upper == ZERO else span
        yield [(lambda u, at: at.log(u), lambda u, _: u**-1, span)]
    elif scope.span == UNIT and not kernel.exponent:
        for base in kernel.powers:
            degrees = [each for each in _power_terms(base, x) if each and each != ONE]
            if degrees and ctx.is_positive(degrees[0]):
                yield [_by_power(ctx.divide(ONE, degrees[0]))]
    elif lower is not None and upper is not None:
        if not kernel.exponent:
            yield [_affine(lower, upper - lower, upper - lower, UNIT)]
    elif lower is None and upper is None:
        for base in [*kernel.powers, *kernel.logs]:
            if len(quadratic := base.polynomial(x) or []) == 3:
                centre = ctx.divide(-quadratic[1], 2 * quadratic[2])
                yield [_affine(centre, side, ONE, HALF_LINE) for side in (ONE, -ONE)]
                return
        if atoms:
            yield [_affine(ZERO, side, ONE, HALF_LINE) for side in (ONE, -ONE)]
    elif scope.span != HALF_LINE:
        end = scope.span.ends[0]
        yield [_affine(end, ONE if upper is None else -ONE, ONE, HALF_LINE)]


def _changed(body: Value, old: Scope, point: Make, slope: Make, span: Range, changes: int) -> Value:
    scope = span.scope(old.outer)
    body = old.function(body)(scope.read(point), scope.inner) * scope.read(slope)
    parts = body.by_symbol(scope.variable).items()
    return total(part * integrate(monomial, scope, changes) for monomial, part in parts)
