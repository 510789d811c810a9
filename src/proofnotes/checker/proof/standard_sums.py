"""The sums of the standard distributions, and their moments.

A standard term is guessed from the summand's atoms. It applies only if the summand, divided by
that term, is free of the index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpz

from proofnotes.checker.proof.binders import Scope
from proofnotes.checker.proof.gammas import (
    Binomial,
    Gamma,
    falling,
    gamma,
    rising,
)
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rational import Group
from proofnotes.checker.proof.values import (
    ZERO,
    Monomial,
    Unproved,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


MOST_MISSING = 8


class Standard(NamedTuple):
    """A term in j = 0..last, and the sum of that term times j (j - 1) ... (j - r + 1)."""

    name: str
    term: Callable[[Value, Context], Value]
    last: Value | None
    moment: Callable[[int], Value]


def polynomial_at(coefficients: list[Value], point: Value) -> Value:
    return total(each * point**degree for degree, each in enumerate(coefficients))


def need_small(ratio: Value, ctx: Context) -> None:
    if not (ctx.is_positive(1 - ratio) and ctx.is_positive(1 + ratio)):
        raise Unproved("the ratio may not be below 1 in size")


def guesses(z: Value, others: Monomial, scope: Scope) -> Iterator[tuple[Value, Standard]]:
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
        need_small(z, ctx)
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


def by_standard(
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
    shifted = polynomial_at(coefficients, index.value + start).polynomial(index) or []
    whole = total(
        each * fmpz.stirling_s2(degree, r) * standard.moment(r)
        for degree, each in enumerate(shifted)
        for r in range(degree + 1)
        if each and (r or not degree)
    )
    extra = total(polynomial_at(shifted, j) * standard.term(j, ctx) for j in missing)
    ctx.use(standard.name)
    return scale * (whole - extra)


def _few(count: Value) -> range:
    if count.whole is None or not 0 <= count.whole <= MOST_MISSING:
        raise Unproved("the ranges differ")
    return range(count.whole)
