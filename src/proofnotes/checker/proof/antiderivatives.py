"""Antiderivatives are guessed by undetermined coefficients, and checked by differentiation."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics
from proofnotes.checker.proof.binders import Scope
from proofnotes.checker.proof.functions import Erf, root
from proofnotes.checker.proof.powers import Log, split_exponential
from proofnotes.checker.proof.rational import Group, together
from proofnotes.checker.proof.trigonometry import Asin, Atan, Cos, Sin, Wave
from proofnotes.checker.proof.values import (
    HALF,
    NIL,
    NONZERO,
    ZERO,
    Atom,
    Monomial,
    Substitution,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.checker.proof.variables import Applied, Member, Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_CANDIDATES = 40
ROUNDS = 4


def integrate(body: Value, scope: Scope) -> Value:
    found = antiderivative(body, scope)
    lower, upper, _ = scope.span
    value = _at_end(found, upper, -1, scope) - _at_end(found, lower, 1, scope)
    scope.outer.use("fundamental theorem of calculus")
    return value


def _at_end(function: Value, end: Value | None, side: int, scope: Scope) -> Value:
    if end is not None and function.is_continuous(scope.variable):
        with suppress(Unproved):
            return scope.at(function, end)
    found = asymptotics.one_sided(scope.function(function), end, side, scope.outer)
    if not isinstance(found, Value):
        raise Unproved("the integral diverges")
    return found


def antiderivative(body: Value, scope: Scope) -> Value:
    """A function whose derivative is the body at every point inside the range."""
    ctx, x = scope.inner, scope.variable
    if not body.is_continuous(x):
        raise Unproved("an integrand that may jump")
    slopes: dict[Value, Value] = {}
    wanted = list(body.by_symbol(x))
    seen = set(wanted)
    for _ in range(ROUNDS):
        guesses = (guess for monomial in wanted for guess in _guesses(monomial, scope))
        new = [each for each in dict.fromkeys(guesses) if each not in slopes and x in each.symbols]
        if not new or len(slopes) + len(new) > MOST_CANDIDATES:
            break
        for guess in new:
            with suppress(Unproved):
                slopes[guess] = ctx.derivative(guess, x)
        with suppress(Unproved):
            found = _solved(body, slopes, scope)
            if ctx.is_zero(ctx.derivative(found, x) - body):
                return found
        arisen = (m for guess in new for m in slopes.get(guess, ZERO).by_symbol(x))
        wanted = [m for m in dict.fromkeys(arisen) if m not in seen and _is_simpler(m, body)]
        seen.update(wanted)
    raise Unproved("no antiderivative was found")


def _is_simpler(monomial: Monomial, body: Value) -> bool:
    """Integration by parts is worth following only while no power grows."""
    rows = [dict(each) for each in body.terms]
    return all(
        isinstance(atom, Wave)
        or atom not in body.atoms
        or min(0, *(r.get(atom, 0) for r in rows))
        <= power
        <= max(0, *(r.get(atom, 0) for r in rows))
        for atom, power in monomial
    )


def _guesses(monomial: Monomial, scope: Scope) -> Iterator[Value]:
    ctx, x, term = scope.inner, scope.variable, single(monomial)
    exponent, rest = split_exponential(monomial)
    guesses = [term * x.value, term if exponent or any(a is not x for a, _ in rest) else ZERO]
    for atom, power in rest:
        with suppress(Unproved):
            lowered = Value.product([(a, p - (a is atom)) for a, p in monomial])
            guesses += _from_factor(atom, power, term, lowered, scope)
    bases = [log.args[0] for log in exponent.atoms_of(Log) if x in log.symbols]
    guesses += [term * base for base in bases]
    if len(quadratic := exponent.polynomial(x) or []) == 3 and not rest:
        with suppress(Unproved):
            steepness = root(-quadratic[2], ctx)
            guesses.append(
                Erf.of(ctx, steepness * x.value - ctx.divide(quadratic[1], 2 * steepness))
            )
    for guess in guesses:
        yield from map(single, guess.by_symbol(x))


def _from_factor(
    atom: Atom, power: object, term: Value, lowered: Value, scope: Scope
) -> Iterator[Value]:
    ctx, x = scope.inner, scope.variable
    base = atom.inner if isinstance(atom, Group) else atom.value
    if atom is x or isinstance(atom, Group | Applied | Member):
        if power == -1:
            yield ctx.log(base if ctx.is_positive(base) else -base) * (1 + _logs_of(term))
        elif atom is x and isinstance(power, int) and power > 0:
            yield lowered
    if atom is not x:
        yield Value.product([(a, p + (a is atom)) for a, p in next(iter(term.terms))])
    if isinstance(atom, Group) and len(quadratic := base.polynomial(x) or []) == 3:
        c, b, a = quadratic
        slope, gap = 2 * a * x.value + b, 4 * a * c - b * b
        if ctx.is_positive(gap):
            yield Atan.of(ctx, ctx.divide(slope, root(gap, ctx)))
    elif isinstance(atom, Group) and power == -HALF and (line := base.linear(x)):
        yield Asin.of(ctx, root(ctx.divide(-line[1] * x.value, line[0]), ctx))
    if isinstance(atom, Wave):
        yield lowered * (Cos if isinstance(atom, Sin) else Sin).of(ctx, atom.argument)
    if isinstance(atom, Applied) and len(orders := atom.args[1]) == 1 and orders[0]:
        lower = ctx.atom(Applied, atom.args[0], (orders[0] - 1,), *atom.parts)
        yield from (lowered * lower, lower)


def _logs_of(term: Value) -> Value:
    return single(tuple(each for each in next(iter(term.terms)) if isinstance(each[0], Log)))


def _solved(body: Value, slopes: dict[Value, Value], scope: Scope) -> Value:
    """A combination of the guesses that may have the body as its derivative."""
    ctx = scope.outer
    unknowns = {ctx.fresh(): guess for guess in slopes}
    gap = total(u.value * slopes[guess] for u, guess in unknowns.items()) - body
    equations = list(together(gap)[1].by_symbol(scope.variable).values())
    found = total(u.value * guess for u, guess in unknowns.items())
    while equations:
        equation = equations.pop(min(range(len(equations)), key=lambda k: len(equations[k].terms)))
        if not together(equation)[1]:
            continue
        solution = _pivot(equation, list(unknowns), ctx)
        equations = [scope.inner.substitute(each, solution) for each in equations]
        found = scope.inner.substitute(found, solution)
    return scope.inner.substitute(found, dict.fromkeys(unknowns, ZERO))


def _pivot(equation: Value, unknowns: list[Symbol], ctx: Context) -> Substitution:
    lines = [(u, line) for u in unknowns if u in equation.symbols and (line := equation.linear(u))]
    for unknown, (rest, slope) in sorted(lines, key=lambda each: len(each[1][1].terms)):
        if ctx.is_nonzero(slope):
            return {unknown: ctx.cancel(ctx.divide(-rest, slope))}
    for _, (_, slope) in lines:
        ctx.suggest(slope, NONZERO, NIL)
    raise Unproved("the guesses do not fit")
