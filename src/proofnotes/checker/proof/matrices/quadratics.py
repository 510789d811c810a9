"""Quadratic functions of a vector: their optimisers, and Gaussian integrals over all of R^d."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof.matrices import (
    algebra,
    definiteness,
    determinants,
    entries,
    equality,
    gradients,
    inverses,
    letters,
    substitution,
    traces,
)
from proofnotes.checker.proof.powers import split_exponential
from proofnotes.checker.proof.values import (
    HALF,
    POSITIVE,
    ZERO,
    Monomial,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import Shape

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.matrices.gradients import Quadratic
    from proofnotes.checker.proof.variables import Symbol


def bowl(value: Value, symbol: Symbol, shape: Shape, ctx: Context) -> Quadratic:
    found = gradients.quadratic(value, symbol, shape, ctx)
    if definiteness.definiteness(found.curvature, ctx) != POSITIVE:
        raise Unproved("not a definite quadratic")
    return found


def is_optimal(value: Value, symbol: Symbol, point: Poly, sense: tree.Sense, ctx: Context) -> bool:
    """A bowl has exactly one lowest point, where its gradient is zero."""
    for loss in _same_order(value * (1 if sense == "min" else -1), ctx):
        with suppress(Unproved):
            found = bowl(loss, symbol, point.shape, ctx)
            ctx.use("a definite quadratic has one optimiser")
            return equality.is_zero(algebra.times(ctx, found.curvature, point) - found.linear, ctx)
    return False


def _same_order(loss: Value, ctx: Context) -> Iterator[Value]:
    yield loss
    for sign in (1, -1):
        if ctx.is_nonnegative(loss * sign):
            yield loss * loss * sign
            if ctx.is_positive(loss * sign):
                yield ctx.log(loss * sign) * sign


def integral(value: Value, symbol: Symbol, shape: Shape, ctx: Context) -> Value:
    """Each term must be a polynomial times exp of an upturned bowl, and so converges."""
    ctx.use("Gaussian integral")
    groups: dict[Value, Value] = {}
    for monomial, factor in value.by_symbol(symbol).items():
        exponent, rest = split_exponential(monomial)
        if not _is_polynomial(rest, symbol):
            raise Unproved("not a Gaussian integral")
        groups[exponent] = groups.get(exponent, ZERO) + single(rest) * factor
    return total(
        _gaussian(each, bowl(-k, symbol, shape, ctx), symbol, ctx) for k, each in groups.items()
    )


def _is_polynomial(monomial: Monomial, symbol: Symbol) -> bool:
    return all(
        isinstance(atom, traces.Trace)
        and isinstance(power, int)
        and power > 0
        and all(isinstance(x.plain, letters.Named) for x in atom.word if symbol in x.symbols)
        for atom, power in monomial
    )


def _gaussian(polynomial: Value, found: Quadratic, symbol: Symbol, ctx: Context) -> Value:
    covariance = inverses.inverse(found.curvature, ctx)
    mean = algebra.times(ctx, covariance, found.linear)
    peak = (
        algebra.number(entries.between(found.linear, covariance, found.linear, ctx)) * HALF
        - found.constant
    )
    size = algebra.size_value(mean.shape[0], ctx)
    volume = ctx.power(2 * ctx.scalar(tree.Constant("pi")), size * HALF)
    volume *= ctx.power(determinants.determinant(found.curvature, ctx), Value.of(-HALF))
    average = substitution.put(_smoothed(polynomial, covariance, symbol, ctx), symbol, mean, ctx)
    return volume * ctx.exp(ctx.cancel(ctx.simplify(peak))) * average


def _smoothed(polynomial: Value, covariance: Poly, symbol: Symbol, ctx: Context) -> Value:
    """The mean of p(w + noise) is Σ (Δ/2)^k p / k!, where Δp = tr(covariance · Hessian of p)."""
    result = term = polynomial
    shape = (covariance.shape[0], algebra.SCALAR[1])
    for order in count(1):
        if symbol not in term.symbols:
            break
        hessian = gradients.jacobian(gradients.gradient(term, symbol, shape, ctx), symbol, ctx)
        term = traces.trace(algebra.times(ctx, covariance, hessian), ctx) * fmpq(1, 2 * order)
        result += term
    return result
