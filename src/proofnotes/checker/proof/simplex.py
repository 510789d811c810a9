"""Dirichlet integrals: over the simplex, of products of powers of the members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofnotes.checker.proof import sums
from proofnotes.checker.proof.binders import Make, Range
from proofnotes.checker.proof.branches import indicator
from proofnotes.checker.proof.gammas import Polygamma, gamma
from proofnotes.checker.proof.powers import Log, split_exponential
from proofnotes.checker.proof.values import (
    NIL,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Monomial,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.checker.proof.variables import Member, Symbol, member
from proofnotes.formulas import tree

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def point_on(variable: tree.Variable, span: Range, ctx: Context) -> tuple[Context, Symbol]:
    """A context in which the family stands for any positive members on the range."""
    family = ctx.fresh(declared=POSITIVE)

    def member_at(indices: Sequence[Value], at: Context) -> Value:
        if len(indices) != 1 or not span.holds(indices[0], at):
            raise Unproved("a member that may be outside the simplex")
        return member(family, indices, at)

    inner = ctx.binding(variable, member_at)
    inner.roaming |= {family}
    if span.size is not None and span.size.rational is None:
        inner.assume(sums.add_up(lambda k, at: member(family, [k], at), span, inner) - 1, NIL)
    return inner, family


def integrate(node: tree.SimplexIntegral, ctx: Context) -> Value:
    size = ctx.scalar(node.size)
    ctx.require_integer(size)
    ctx.require(size, POSITIVE)
    span = Range(ONE, size, True)
    inner, family = point_on(node.variable, span, ctx)
    body = inner.scalar(node.body)
    ctx.use("Dirichlet integral")
    return _integrate(body, family, span, ctx)


def _integrate(body: Value, family: Symbol, span: Range, ctx: Context) -> Value:
    parts = body.by_symbol(family).items()
    return total(part * _of_term(monomial, family, span, ctx) for monomial, part in parts)


def log_weights(value: Value, family: Symbol, span: Range) -> Make:
    """The c(k) for which the value is the sum of c(k) log θ[k]."""
    pieces: list[tuple[Value, Atom]] = []
    for key, part in value.by_symbol(family).items():
        atom = single(key).atom
        if not (_logged(atom, family) or (isinstance(atom, sums.Sum) and atom.span == span)):
            raise Unproved("not a weighted sum of logs")
        assert atom is not None
        pieces.append((part, atom))

    def weight(k: Value, ctx: Context) -> Value:
        return total(part * _weight(atom, family, k, ctx) for part, atom in pieces)

    return weight


def _index_of(atom: Atom | None, family: Symbol) -> Value | None:
    mine = isinstance(atom, Member) and atom.family is family and family not in atom.args[1].symbols
    return atom.args[1] if atom and mine else None


def _logged(atom: Atom | None, family: Symbol) -> list[Value]:
    """The index c, in a list, if the atom is log θ[c]."""
    index = _index_of(atom.args[0].atom, family) if isinstance(atom, Log) else None
    return [] if index is None else [index]


def _weight(atom: Atom, family: Symbol, k: Value, ctx: Context) -> Value:
    if not isinstance(atom, sums.Sum):
        return indicator(k - _logged(atom, family)[0], NIL, ctx)
    (key, part), *others = atom.body.by_symbol(family).items()
    if others or _logged(single(key).atom, family) != [atom.bound.value]:
        raise Unproved("not a weighted sum of logs")
    return ctx.substitute(part, {atom.bound: k})


def _of_term(monomial: Monomial, family: Symbol, span: Range, ctx: Context) -> Value:
    exponent, rest = split_exponential(monomial)
    factors: list[tuple[Value, Value]] = []
    logs: list[Value] = []
    for atom, power in rest:
        if isinstance(atom, sums.Sum) and power == 1 and atom.span.size is not None:
            return _inside_sum(atom, single(monomial) * atom.value**-1, family, span, ctx)
        if (index := _index_of(atom, family)) is not None:
            factors.append((index, Value.of(power)))
        elif power == 1 and not logs and _logged(atom, family):
            logs = _logged(atom, family)
        else:
            raise Unproved("not a Dirichlet kernel")
    weight = log_weights(exponent, family, span)

    def shape(k: Value, at: Context, done: Sequence[tuple[Value, Value]] = ()) -> Value:
        value = 1 + weight(k, at) + total(p * indicator(k - c, NIL, at) for c, p in done)
        if not at.is_positive(value):
            raise Unproved("the integral may diverge")
        return value

    if span.size is not None and span.size.rational is not None:
        done, factors = factors, []
    else:
        done = []
    value = ctx.exp(sums.add_up(lambda k, at: at.log(gamma(shape(k, at, done), at)), span, ctx))
    whole = sums.add_up(lambda k, at: shape(k, at, done), span, ctx)
    for index, extra in factors:
        before, after = shape(index, ctx, done), shape(index, ctx, [*done, (index, extra)])
        value *= ctx.divide(gamma(after, ctx), gamma(before, ctx))
        done, whole = [*done, (index, extra)], whole + extra
    for index in logs:
        value *= Polygamma.of(ctx, ZERO, shape(index, ctx, done)) - Polygamma.of(ctx, ZERO, whole)
    return ctx.divide(value, gamma(whole, ctx))


def _inside_sum(inner: sums.Sum, factor: Value, family: Symbol, span: Range, ctx: Context) -> Value:
    if not inner.has_fixed_range(family):
        raise Unproved("not a Dirichlet kernel")

    def term(index: Value, at: Context) -> Value:
        return _integrate(factor * inner.function()(index, at), family, span, at)

    return sums.add_up(term, inner.span, ctx)
