"""Derivatives of matrices, and by matrices.

A gradient G is read off the derivative in an arbitrary direction H, which is tr(G'H).
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from proofnotes.checker.proof.matrices import algebra, letters, substitution, traces
from proofnotes.checker.proof.matrices.knowledge import learn
from proofnotes.checker.proof.values import ZERO, Unproved, Value, single
from proofnotes.formulas.shapes import Shape

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly
    from proofnotes.checker.proof.variables import Symbol


def slope(poly: Poly, symbol: Symbol, ctx: Context) -> Poly:
    """The product rule."""
    terms = []
    for word, factor in poly.terms.items():
        if symbol in factor.symbols:
            terms.append(algebra.spelt(word, poly.shape[0]) * ctx.derivative(factor, symbol))
        for place, letter in enumerate(word):
            if symbol in letter.symbols:
                terms.append(
                    algebra.within(word, place, place + 1, letter.slope(ctx, symbol), ctx) * factor
                )
    return algebra.total(terms, poly.shape)


def along(value: Value, symbol: Symbol, direction: Poly, ctx: Context) -> Value:
    ctx.use("matrix calculus")
    moving = ctx.child()
    learn(moving, directions={symbol: direction})
    return moving.derivative(value, symbol)


def gradient(value: Value, symbol: Symbol, shape: Shape, ctx: Context) -> Poly:
    name, direction = substitution.unknown(shape, ctx)
    return from_pairing(along(value, symbol, direction, ctx), name, shape, ctx)


def from_pairing(pairing: Value, name: Symbol, shape: Shape, ctx: Context) -> Poly:
    """The G for which the value, which is linear in the matrix H called `name`, is tr(G'H)."""
    terms, rest = [], ZERO
    for monomial, factor in pairing.by_symbol(name).items():
        atom = single(monomial).atom
        holders = (
            [x.plain for x in atom.word if name in x.symbols]
            if isinstance(atom, traces.Trace)
            else []
        )
        if (
            isinstance(atom, traces.Trace)
            and len(holders) == 1
            and isinstance(holders[0], letters.Named)
        ):
            terms.append(traces.partner(atom.word, holders[0], ctx) * factor)
        else:
            rest += single(monomial) * factor
    if rest:
        terms.append(letters.Implicit.made(ctx, shape, name.value, rest))
    return algebra.total(terms, shape)


def jacobian(poly: Poly, symbol: Symbol, ctx: Context) -> Poly:
    """The J for which the matrix changes by J·dW, where W is called `symbol` and has its shape."""
    size = poly.shape[0]
    terms = []
    for word, factor in poly.terms.items():
        holders = [letter for letter in word if symbol in letter.symbols]
        if holders:
            if holders != [word[-1]] or not isinstance(word[-1], letters.Named):
                raise Unproved("a matrix that is not linear in the variable")
            terms.append(algebra.spelt(word[:-1], size) * factor)
        if symbol in factor.symbols:
            row = algebra.transposed(gradient(factor, symbol, poly.shape, ctx), ctx)
            if poly.shape[1] != 1:
                raise Unproved("a matrix that is not linear in the variable")
            terms.append(algebra.times(ctx, algebra.spelt(word, size), row))
    return algebra.total(terms, (size, size))


class Quadratic(NamedTuple):
    """constant - linear' w + w' curvature w / 2"""

    constant: Value
    linear: Poly
    curvature: Poly


def quadratic(value: Value, symbol: Symbol, shape: Shape, ctx: Context) -> Quadratic:
    """The value must be defined for every w. It is quadratic if its Hessian is free of w."""
    first = gradient(value, symbol, shape, ctx)
    curvature = algebra.cancelled(jacobian(first, symbol, ctx), ctx)
    if symbol in curvature.symbols:
        raise Unproved("not a quadratic")
    origin = substitution.carrying(symbol, algebra.Poly({}, shape), ctx)
    linear = substitution.image(first, origin, ctx) * -1
    return Quadratic(ctx.substitute(value, origin), linear, curvature)
