"""The sign of a polynomial in one of its atoms, from that atom's bounds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import flint
from flint import arb, fmpq_poly

from proofnotes.checker.proof import linear
from proofnotes.checker.proof.rational import together
from proofnotes.checker.proof.sign_arithmetic import of_number, plus, times
from proofnotes.checker.proof.values import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Atom,
    Signs,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_DEGREE = 8
MOST_TERMS = 60
MOST_ATOMS_TRIED = 4

# A bound, and the signs that the atom's distance from it can take.
Edge = tuple[Value, Signs]


def signs(value: Value, ctx: Context) -> Signs:
    if len(value.terms) > MOST_TERMS or (len(value.terms) > 1 and together(value)[0]):
        return ANY
    found = ANY
    for answer in _arguments(value, ctx):
        found &= answer
        if len(found) <= 1 or (found != ANY and found != NONZERO and ctx.proof.depth > 1):
            break
    return found


def _arguments(value: Value, ctx: Context) -> Iterator[Signs]:
    candidates = [(atom, value.coefficients(atom, MOST_DEGREE)) for atom in reversed(value.atoms)]
    usable = [(atom, found) for atom, found in candidates if found and atom.symbols]
    if len(value.atoms) == 1 and len(value.terms) > 1:
        yield _between_roots(value, ctx)
    for _, coefficients in usable:
        if len(coefficients) == 3:
            yield _by_discriminant(coefficients, ctx)
            break
    bounded = [(each, *_edges(atom, ctx)) for atom, each in usable]
    bounded = [each for each in bounded if each[1] or each[2]]
    bounded.sort(key=lambda each: all(not edge for edge, _ in (*each[1], *each[2])))
    for coefficients, lows, highs in bounded[:MOST_ATOMS_TRIED]:
        for low in lows:
            for high in highs:
                yield _between(coefficients, low, high, ctx)
        if not (lows and highs) or len(coefficients) == 2:
            for edges, direction in ((lows, 1), (highs, -1)):
                for edge in edges:
                    yield _beyond(coefficients, edge, direction, ctx)


def _by_discriminant(coefficients: list[Value], ctx: Context) -> Signs:
    """4a (a x^2 + b x + c) = (2a x + b)^2 + (4ac - b^2)."""
    c, b, a = coefficients
    leading = ctx.glance(a)
    if leading not in (POSITIVE, NEGATIVE):
        return ANY
    return times(leading, plus(NONNEGATIVE, ctx.signs(4 * a * c - b * b)))


def _between_roots(value: Value, ctx: Context) -> Signs:
    """A polynomial in one atom keeps its sign on an interval that holds none of its roots."""
    (atom,) = value.atoms
    coefficients = value.coefficients(atom)
    if not coefficients or len(coefficients) < 3:
        return ANY
    polynomial = fmpq_poly([each.constant for each in coefficients])
    low, high = linear.interval(atom.value, ctx)
    with flint.ctx.workprec(128):
        for root, _ in polynomial.complex_roots():
            outside = (low and root.real < arb(low.at)) or (high and root.real > arb(high.at))
            if root.imag.contains(0) and not outside:
                return ANY
    inside = low or high
    return of_number(polynomial(inside.at if inside else 0))


def _edges(atom: Atom, ctx: Context) -> tuple[list[Edge], list[Edge]]:
    """The two latest bounds on each side."""
    edges: dict[Signs, dict[Value, Signs]] = {POSITIVE: {}, NEGATIVE: {}}
    stated = [fact for fact in ctx.facts if atom in fact[0].atoms]
    for fact in [(atom.value, ctx.glance(atom.value)), *atom.bounds(ctx), *stated]:
        for row in linear.rows_of(fact, ctx):
            line = row.terms.coefficients(atom)
            if line and len(line) == 2 and (side := ctx.glance(line[1])) in edges:
                edge = ctx.divide(-line[0], line[1])
                gap = edges[side].pop(edge, NONNEGATIVE)
                edges[side][edge] = POSITIVE if row.strict else gap
    lows, highs = (list(reversed(edges[side].items()))[:2] for side in (POSITIVE, NEGATIVE))
    return lows, highs


def _beyond(coefficients: list[Value], edge: Edge, direction: int, ctx: Context) -> Signs:
    """Write the polynomial in powers of the distance from the bound."""
    at, gap = edge
    if not at and len(coefficients) == 2 and not coefficients[0]:
        return ANY
    shifted = (
        total(c * math.comb(k, j) * at ** (k - j) for k, c in enumerate(coefficients) if k >= j)
        * direction**j
        for j in range(len(coefficients))
    )
    weights = [POSITIVE] + [gap] * (len(coefficients) - 1)
    return _weighted(zip(shifted, weights, strict=True), ctx)


def _between(coefficients: list[Value], low: Edge, high: Edge, ctx: Context) -> Signs:
    """Write the polynomial in the Bernstein basis s^j (1 - s)^(n - j) of the interval."""
    degree = len(coefficients) - 1
    weights = [ZERO] * (degree + 1)
    for k, coefficient in enumerate(coefficients):
        for j in range(k + 1):
            term = coefficient * math.comb(k, j) * high[0] ** j * low[0] ** (k - j)
            for extra in range(degree - k + 1):
                weights[j + extra] += term * math.comb(degree - k, extra)
    basis = [high[1], *[times(low[1], high[1])] * (degree - 1), low[1]]
    found = _weighted(zip(weights, basis, strict=True), ctx)
    if found in (NONNEGATIVE, NONPOSITIVE) and all(ctx.is_nonzero(weights[end]) for end in (0, -1)):
        return found - NIL  # s and 1 - s are not both zero
    return found


def _weighted(terms: Iterable[tuple[Value, Signs]], ctx: Context) -> Signs:
    found = NIL
    for coefficient, weight in terms:
        found = plus(found, times(ctx.signs(coefficient), weight))
        if found == ANY:
            break
    return found
