"""Sums in closed form: polynomials, geometric sums, partial fractions and power series."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from proofnotes.checker.proof.binders import Scope
from proofnotes.checker.proof.gammas import (
    Polygamma,
    Zeta,
    gamma,
)
from proofnotes.checker.proof.partial_fractions import partial_fractions
from proofnotes.checker.proof.powers import Alternating, Exp, Log, split_exponential
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.standard_sums import by_standard, guesses, need_small, polynomial_at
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
    pass

MOST_DEGREE = 24


def split(body: Value, scope: Scope) -> tuple[Value, Value]:
    """The sum of the terms that have a closed form, and the other terms."""
    index = scope.variable
    closed: list[Value] = []
    rest: list[Value] = []
    polynomial = {
        m for m in body.terms if all(a is not index or e in range(MOST_DEGREE + 1) for a, e in m)
    }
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
    for start, standard in guesses(ratio, others, scope):
        with suppress(Unproved):
            return by_standard(single(kernel), coefficients, start, standard, scope)
    return None


@cache
def _faulhaber(degree: int) -> list[fmpq]:
    return (fmpq_poly.bernoulli_poly(degree + 1) / (degree + 1)).coeffs()


def _polynomial(coefficients: list[Value], scope: Scope) -> Value:
    lower, upper = _finite_ends(scope)
    if len(coefficients) > 1:
        scope.outer.use("sums of powers")
    sums = ([Value.of(each) for each in _faulhaber(k)] for k in range(len(coefficients)))
    pairs = zip(coefficients, sums, strict=True)
    return total(
        c * (polynomial_at(each, upper + 1) - polynomial_at(each, lower)) for c, each in pairs
    )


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
    first = polynomial_at(found, lower) * scope.at(kernel, lower)
    if upper is None:
        need_small(ratio, ctx)
        return -first
    return polynomial_at(found, upper + 1) * scope.at(kernel, upper + 1) - first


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
