"""Sums in closed form: polynomials, geometric sums, and the sums of the standard distributions.

Each rule guesses a standard term from the summand's atoms. It applies only if the summand,
divided by that term, is free of the index.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq, fmpq_poly, fmpz

from proofnotes.checker.proof.binders import Scope
from proofnotes.checker.proof.gammas import (
    Binomial,
    Gamma,
    Polygamma,
    Zeta,
    falling,
    gamma,
    rising,
)
from proofnotes.checker.proof.partial_fractions import partial_fractions
from proofnotes.checker.proof.powers import Alternating, Exp, Log, split_exponential
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rational import Group
from proofnotes.checker.proof.values import (
    NIL,
    NONZERO,
    ONE,
    ZERO,
    Monomial,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.checker.proof.variables import Applied, Member

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_DEGREE = 24
MOST_MISSING = 8


class Standard(NamedTuple):
    """A term in j = 0..last, and the sum of that term times j (j - 1) ... (j - r + 1)."""

    name: str
    term: Callable[[Value, Context], Value]
    last: Value | None
    moment: Callable[[int], Value]


def split(body: Value, scope: Scope) -> tuple[Value, Value]:
    """The sum of the terms that have a closed form, and the other terms."""
    index = scope.variable
    closed, rest = [], []
    polynomial = {m for m in body.terms if all(a is not index or e in range(25) for a, e in m)}
    rest.append(Value({m: n for m, n in body.terms.items() if m not in polynomial}))
    body = Value({m: n for m, n in body.terms.items() if m in polynomial})
    kernels = body.collected(lambda atom: index in atom.symbols and atom is not index)
    for kernel, factor in kernels.items():
        found, coefficients = None, factor.polynomial(index)
        if coefficients and not holds_data(single(kernel), scope):
            with suppress(Unproved):
                found = _closed(kernel, coefficients, scope)
        (rest if found is None else closed).append(
            single(kernel) * factor if found is None else found
        )
    left = total(rest)
    with suppress(Unproved):
        if left and (found := _of_fractions(left, scope)) is not None:
            return total([*closed, found]), ZERO
    return total(closed), left


def holds_data(body: Value, scope: Scope) -> bool:
    atoms = body.nested_atoms()
    return any(isinstance(a, Member | Applied) and scope.variable in a.symbols for a in atoms)


def _closed(kernel: Monomial, coefficients: list[Value], scope: Scope) -> Value | None:
    if not kernel:
        return _polynomial(coefficients, scope)
    if isinstance(atom := single(kernel).atom, Log) and len(coefficients) == 1:
        return coefficients[0] * _logarithms(atom.args[0], scope)
    ratio, others = _geometric_part(kernel, scope)
    if not others:
        return _geometric(single(kernel), ratio, coefficients, scope)
    for start, standard in _guesses(ratio, others, scope):
        with suppress(Unproved):
            return _by_standard(single(kernel), coefficients, start, standard, scope)
    return None


def _at(coefficients: list[Value], point: Value) -> Value:
    return total(each * point**degree for degree, each in enumerate(coefficients))


@cache
def _faulhaber(degree: int) -> list[fmpq]:
    return (fmpq_poly.bernoulli_poly(degree + 1) / (degree + 1)).coeffs()


def _polynomial(coefficients: list[Value], scope: Scope) -> Value:
    lower, upper = _finite_ends(scope)
    if len(coefficients) > 1:
        scope.outer.use("sums of powers")
    sums = ([Value.of(each) for each in _faulhaber(k)] for k in range(len(coefficients)))
    pairs = zip(coefficients, sums, strict=True)
    return total(c * (_at(each, upper + 1) - _at(each, lower)) for c, each in pairs)


def _finite_ends(scope: Scope) -> list[Value]:
    if scope.span.size is None:
        raise Unproved("the series diverges")
    return scope.span.ends


def _logarithms(inner: Value, scope: Scope) -> Value:
    """The logs of an arithmetic progression add up to a difference of log-gammas."""
    ctx, line, size = scope.outer, inner.linear(scope.variable), scope.span.size
    if line is None or size is None or len(direction := ctx.signs(line[1])) != 1:
        raise Unproved("not a progression")
    step = line[1] * min(direction)
    least = ctx.divide(scope.at(inner, scope.span.ends[min(direction) < 0]), step)
    return size * ctx.log(step) + ctx.log(gamma(least + size, ctx)) - ctx.log(gamma(least, ctx))


def _geometric_part(kernel: Monomial, scope: Scope) -> tuple[Value, Monomial]:
    """The z of a factor z^k, and the other factors."""
    exponent, rest = split_exponential(kernel)
    line = exponent.linear(scope.variable) if exponent else (ZERO, ZERO)
    if line is None:
        raise Unproved("not geometric")
    sign = scope.outer.intern(Alternating, (scope.variable.value,))
    others = tuple(each for each in rest if each[0] is not sign)
    return scope.outer.exp(line[1]) * (1 if others == rest else -1), others


def _need_small(ratio: Value, ctx: Context) -> None:
    if not (ctx.is_positive(1 - ratio) and ctx.is_positive(1 + ratio)):
        raise Unproved("the ratio may not be below 1 in size")


def _geometric(kernel: Value, ratio: Value, coefficients: list[Value], scope: Scope) -> Value:
    """Find the polynomial Q with z Q(k + 1) - Q(k) = P(k). The sum then telescopes."""
    ctx, (lower, upper, _) = scope.outer, scope.span
    assert lower is not None
    ctx.suggest(ratio - 1, NONZERO, NIL)
    inverse, found = ctx.divide(ONE, ratio - 1), [ZERO] * len(coefficients)
    for j in reversed(range(len(found))):
        higher = total(found[k] * math.comb(k, j) for k in range(j + 1, len(found)))
        found[j] = (coefficients[j] - ratio * higher) * inverse
    ctx.use("geometric sum")
    first = _at(found, lower) * scope.at(kernel, lower)
    if upper is None:
        _need_small(ratio, ctx)
        return -first
    return _at(found, upper + 1) * scope.at(kernel, upper + 1) - first


def _guesses(z: Value, others: Monomial, scope: Scope) -> Iterator[tuple[Value, Standard]]:
    """Standard terms that the factors suggest, each with the index at which its j is 0."""
    ctx, lower = scope.outer, scope.span.ends[0]
    shapes: dict[tuple[bool, int | None], list[Value]] = {}
    tops = []
    for atom, exponent in others:
        if isinstance(atom, Gamma) and (line := atom.argument.linear(scope.variable)):
            key = exponent > 0, line[1].whole
            shapes.setdefault(key, []).extend([line[0]] * abs(int(exponent)))
        elif isinstance(atom, Binomial):
            tops.append(atom.args[0])
    rise, fall = shapes.get((True, 1), []), shapes.get((True, -1), [])
    starts = [1 - each for each in shapes.get((False, 1), [])]
    factorials = sum(map(len, shapes.values()))
    if any(isinstance(atom, Group) for atom, _ in others):  # k! (k + 1) is a factorial too
        starts += [each - 1 for each in starts]
    for start in starts:
        if scope.span.upper is None:
            yield start, _negative_binomial(z, rise[0] + start, ctx) if rise else _poisson(z, ctx)
        for last in [each - 1 - start for each in shapes.get((False, -1), [])]:
            if rise and fall:
                yield start, _beta_binomial(last, rise[0] + start, fall[0] - start - last, ctx)
            elif factorials == 2:
                yield start, _binomial(z, last, ctx)
    if scope.span.upper is not None and not lower:
        last = scope.span.upper
        firsts = [*tops, *(each - 1 for each in shapes.get((False, -1), []))]
        seconds = [*tops, *(each - 1 + last for each in shapes.get((False, 1), []))]
        if tops or factorials > 2:
            yield from ((ZERO, _vandermonde(a, b, last, ctx)) for a in firsts for b in seconds)


def _over_factorials(top: Value, ctx: Context, *counts: Value) -> Value:
    for count in counts:
        top = ctx.divide(top, gamma(count + 1, ctx))
    return top


def _poisson(z: Value, ctx: Context) -> Standard:
    return Standard(
        "exponential series",
        lambda j, at: _over_factorials(at.power(z, j), at, j),
        None,
        lambda r: z**r * ctx.exp(z),
    )


def _negative_binomial(z: Value, a: Value, ctx: Context) -> Standard:
    def moment(r: int) -> Value:
        _need_small(z, ctx)
        return gamma(a, ctx) * rising(a, r) * z**r * ctx.power(1 - z, -a - r)

    def term(j: Value, at: Context) -> Value:
        return _over_factorials(at.power(z, j) * gamma(j + a, at), at, j)

    return Standard("binomial series", term, None, moment)


def _binomial(z: Value, n: Value, ctx: Context) -> Standard:
    return Standard(
        "binomial theorem",
        lambda j, at: _over_factorials(at.power(z, j), at, j, n - j),
        n,
        lambda r: _over_factorials(falling(n, r) * z**r * ctx.power(1 + z, n - r), ctx, n),
    )


def _beta_binomial(n: Value, a: Value, b: Value, ctx: Context) -> Standard:
    def moment(r: int) -> Value:
        top = gamma(a + r, ctx) * gamma(b, ctx) * gamma(a + b + n, ctx) * falling(n, r)
        return _over_factorials(top, ctx, n, a + b + r - 1)

    def term(j: Value, at: Context) -> Value:
        return _over_factorials(gamma(j + a, at) * gamma(n - j + b, at), at, j, n - j)

    return Standard("beta-binomial sum", term, n, moment)


def _vandermonde(a: Value, b: Value, n: Value, ctx: Context) -> Standard:
    return Standard(
        "Vandermonde's identity",
        lambda j, at: Binomial.of(at, a, j) * Binomial.of(at, b, n - j),
        n,
        lambda r: falling(a, r) * Binomial.of(ctx, a + b - r, n - r),
    )


def _by_standard(
    kernel: Value, coefficients: list[Value], start: Value, standard: Standard, scope: Scope
) -> Value:
    ctx, index, (lower, upper, _) = scope.outer, scope.variable, scope.span
    assert lower is not None
    missing = list(map(Value.of, _few(lower - start)))
    if standard.last is not None and upper is not None:
        missing += [standard.last - step for step in _few(start + standard.last - upper)]
    elif standard.last is not upper:
        raise Unproved("the ranges differ")
    scale = proportion(
        kernel, standard.term(index.value - start, scope.inner), {index}, scope.inner
    )
    shifted = _at(coefficients, index.value + start).polynomial(index) or []
    whole = total(
        each * fmpz.stirling_s2(degree, r) * standard.moment(r)
        for degree, each in enumerate(shifted)
        for r in range(degree + 1)
        if each and (r or not degree)
    )
    extra = total(_at(shifted, j) * standard.term(j, ctx) for j in missing)
    ctx.use(standard.name)
    return scale * (whole - extra)


def _few(count: Value) -> range:
    if count.whole is None or not 0 <= count.whole <= MOST_MISSING:
        raise Unproved("the ranges differ")
    return range(count.whole)


def _of_fractions(body: Value, scope: Scope) -> Value | None:
    """Partial fractions add up to polygamma functions; z^k / k to a log; k^-s to zeta."""
    ctx, index, (lower, upper, _) = scope.outer, scope.variable, scope.span
    assert lower is not None
    if any(isinstance(atom, Exp | Alternating) and index in atom.symbols for atom in body.atoms):
        if upper is not None or lower != ONE:
            return None
        parts = body.by_symbol(index).items()
        return total(part * _power_series(monomial, scope) for monomial, part in parts)
    polynomial, fractions = partial_fractions(body, index, scope.inner)
    terms = [_polynomial(polynomial, scope)] if any(polynomial) else []
    if upper is None and not ctx.is_zero(total(c for c, _, power in fractions if power == 1)):
        return None
    for coefficient, pole, power in fractions:
        order, scale = Value.of(power - 1), fmpq((-1) ** power, math.factorial(power - 1))
        first, last = lower - pole, None if upper is None else upper - pole
        if last is not None and ctx.is_positive(-last):  # the pole is above the range
            first, last, scale = -last, -first, scale * (-1) ** power
        end = ZERO if last is None else Polygamma.of(ctx, order, last + 1)
        terms.append(coefficient * scale * (Polygamma.of(ctx, order, first) - end))
    ctx.use("partial fractions")
    return total(terms)


def _power_series(monomial: Monomial, scope: Scope) -> Value:
    """From 1 to infinity."""
    ctx, index = scope.outer, scope.variable.value
    with suppress(Unproved):
        ratio, others = _geometric_part(monomial, scope)
        if single(others) == index**-1 and ctx.is_nonnegative(1 + ratio):
            ctx.use("logarithmic series")
            return -ctx.log(1 - ratio)
    logged = scope.inner.log(single(monomial))
    ctx.use("zeta series")
    return Zeta.of(ctx, proportion(-logged, scope.inner.log(index), {scope.variable}, scope.inner))
