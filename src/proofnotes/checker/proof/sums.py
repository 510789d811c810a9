"""Sums. Linearity leaves one atom for each product of factors that depend on the index."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics, closed_sums, integrals, ranges
from proofnotes.checker.proof.binders import Big, Make, Range, Scope, unless_empty
from proofnotes.checker.proof.branches import Branching, Delta, where
from proofnotes.checker.proof.matrices import rules as matrices
from proofnotes.checker.proof.powers import Power
from proofnotes.checker.proof.rational import Group, order
from proofnotes.checker.proof.sign_arithmetic import plus
from proofnotes.checker.proof.values import (
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
    single,
    total,
)
from proofnotes.checker.proof.variables import Applied

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

MOST_WRITTEN_OUT = 400
MOST_SWAPPED = 4


class Sum(Big):
    def signs(self, ctx: Context) -> Signs:
        scope, body = self.opened(ctx)
        return _signs_of_sum(body, scope, ctx)

    def is_integer(self, ctx: Context) -> bool:
        return self.span.size is not None and ctx.is_integer(self.body)

    def is_continuous(self, symbol: Atom) -> bool:
        finite = self.span.size is not None and self.has_fixed_range(symbol)
        return finite and self.body.is_continuous(symbol)

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return add_up(self.function(values), self.span.substituted(values, ctx), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        if self.span.size is None or not self.has_fixed_range(symbol):
            raise Unproved("a derivative of an infinite sum")
        term = self.function()
        return add_up(lambda at, inner: inner.derivative(term(at, inner), symbol), self.span, ctx)

    def estimate(self, large: Symbol, ctx: Context) -> tuple[Value, Value]:
        """The sum of f(k/n) for k up to n is n times the integral of f, give or take a constant.

        That needs f to have bounded variation, as a formula of known functions has wherever it is
        continuous on a closed interval.
        """
        lower, upper, _ = self.span
        arbitrary = any(isinstance(atom, Applied) for atom in self.body.nested_atoms())
        if arbitrary or upper is None or lower not in (ZERO, ONE):
            raise Unproved("not a Riemann sum")
        unit = Range(ZERO, ONE).scope(ctx, closed=True)
        body = self.function({})(large.value * unit.variable.value, unit.inner)
        parts = body.by_symbol(large)
        if (upper - large.value).whole not in (0, -1) or len(parts) != 1:
            raise Unproved("not a Riemann sum")
        ((scale, shape),) = parts.items()
        if unit.variable in single(scale).symbols or not shape.is_continuous(unit.variable):
            raise Unproved("not a Riemann sum")
        ctx.use("Riemann sum")
        area = integrals.integrate(unit.function(shape), unit.span, ctx)
        return single(scale) * large.value * area, single(scale)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        return ranges.aligned(value, cls, ctx)


def _signs_of_sum(body: Value, scope: Scope, ctx: Context) -> Signs:
    """Terms of one sign have a sum of that sign, if one of them is not zero."""
    span, terms = scope.span, scope.inner.signs(body)
    found = plus(terms, terms)
    if span.size is not None and not ctx.is_positive(span.size):
        return found | NIL
    if found in (NONNEGATIVE, NONPOSITIVE) and not closed_sums.holds_data(body, scope):
        for index in (*span.ends, span.ends[0] + 1):
            with suppress(Unproved):
                if span.holds(index, ctx) and ctx.is_nonzero(scope.function(body)(index, ctx)):
                    return found - NIL
    return found


def add_up(make: Make, span: Range, ctx: Context) -> Value:
    if span.lower is None:
        last = -ONE if span.upper is None else span.upper
        below = add_up(lambda k, at: make(-k, at), Range(-last, None, True), ctx)
        return below + add_up(make, Range(last + 1, span.upper, True), ctx)
    lower, count = span.lower, None if span.size is None else span.size.whole
    if count is not None and count <= MOST_WRITTEN_OUT:
        return total(make(lower + step, ctx) for step in range(count))
    ctx.use("linearity of sums")
    notes: list[tuple[Scope, Value]] = []

    def compute(outer: Context) -> Value:
        scope = span.scope(outer)
        notes.append((scope, scope.read(make)))
        return _add_up(notes[0][1], scope)

    value = unless_empty(span.size, compute, ctx)
    for scope, body in notes:
        ctx.note(value, partial(_signs_of_sum, body, scope))
    return value


def _add_up(body: Value, scope: Scope) -> Value:
    """Over a range that is not empty."""
    index = scope.variable
    if any(index in group.symbols for group in body.atoms_of(Group)):
        cancelled = scope.inner.cancel(body)
        if not any(index in group.symbols for group in cancelled.atoms_of(Group)):
            body = cancelled
    if len(body.atoms_of(Power)) > 1:
        body = Power.tidy(body, scope.inner)
    terms, left = [], []
    for monomial, coefficient in body.by_symbol(index).items():
        if (picked := _picked(monomial, scope)) is not None:
            terms.append(coefficient * picked)
        else:
            left.append(coefficient * single(monomial))
    body = total(left)
    if (pieces := _in_pieces(body, scope)) is not None:
        return total([*terms, pieces])
    closed, rest = closed_sums.split(body, scope)
    if scope.span.upper is None:
        return total([*terms, closed, _series(rest, scope)])
    opaque = (part * _finite(monomial, scope) for monomial, part in rest.by_symbol(index).items())
    return total([*terms, closed, *opaque])


def _crossing(atom: Atom, scope: Scope) -> Value | None:
    """The index at which a branching atom's test is zero."""
    line = atom.args[0].linear(scope.variable) if isinstance(atom, Branching) else None
    if line is None or line[1].whole not in (1, -1) or not scope.outer.is_integer(line[0]):
        return None
    return -line[0] * line[1]


def _picked(monomial: Monomial, scope: Scope) -> Value | None:
    """A Kronecker delta leaves one term, if that term is in the range."""
    lower, upper = scope.span[:2]
    for atom, exponent in monomial:
        if isinstance(atom, Delta) and exponent > 0 and (at := _crossing(atom, scope)) is not None:
            break
    else:
        return None
    assert lower is not None
    scope.outer.use("Kronecker delta")
    term = scope.function(single(monomial))
    room = ONE if upper is None else upper - at
    return where(
        at - lower,
        NONNEGATIVE,
        lambda ctx: where(room, NONNEGATIVE, lambda inner: term(at, inner), ctx),
        scope.outer,
    )


def _in_pieces(body: Value, scope: Scope) -> Value | None:
    """Cut the range where a branch changes."""
    (lower, upper, _), ctx = scope.span, scope.outer
    assert lower is not None
    for atom in body.nested_atoms():
        at = _crossing(atom, scope)
        if at is None or not at.symbols <= body.symbols:
            continue
        room = ONE if upper is None else upper - at
        if ctx.is_nonnegative(at - lower) and ctx.is_nonnegative(room):
            ctx.use("splitting a range")
            if isinstance(atom, Delta) and (usual := _away_from(at, body, scope)) is not None:
                return _add_up(usual, scope) + scope.at(body, at) - scope.at(usual, at)
            spans = Range(lower, at - 1, True), Range(at, at, True), Range(at + 1, upper, True)
            return total(add_up(scope.function(body), span, ctx) for span in spans)
    return None


def _away_from(index: Value, body: Value, scope: Scope) -> Value | None:
    """The formula for all the other terms, if it makes sense for this one too."""
    others = scope.inner.child()
    with suppress(Unproved):
        others.assume(scope.variable.value - index, NONZERO)
        usual = others.substitute(body, {})
        if usual != body and scope.inner.is_defined(usual):
            return usual
    return None


def _series(body: Value, scope: Scope) -> Value:
    """An infinite sum is split only into parts that converge."""
    parts = body.by_symbol(scope.variable)
    if all(
        asymptotics.converges(scope.function(single(m)), scope.span, scope.outer) for m in parts
    ):
        return total(part * scope.close(Sum, single(monomial)) for monomial, part in parts.items())
    if scope.outer.lenient or asymptotics.converges(scope.function(body), scope.span, scope.outer):
        return scope.close(Sum, body)
    raise Unproved("a series that may diverge")


def _finite(monomial: Monomial, scope: Scope) -> Value:
    lower, upper = scope.span.ends
    if (inner := matrices.summed(monomial, scope.variable, lower, upper, scope.outer)) is not None:
        return inner
    if (turned := _triangle_turned(monomial, scope)) is not None:
        return turned
    scopes, body = _flattened(single(monomial), [scope])
    if len(scopes) == 1 or len(scopes) > MOST_SWAPPED:
        return scope.close(Sum, single(monomial))
    scope.outer.use("swapping sums")
    innermost = scopes[-1].inner
    options = [_nested(body, each, innermost) for each in permutations(scopes)]
    return min(options, key=lambda v: (len(v.nested_atoms()), sorted(map(order, v.terms))))


def _flattened(body: Value, scopes: list[Scope]) -> tuple[list[Scope], Value]:
    """One body for all the indices, taking in each inner sum whose range is fixed and not empty."""
    ((monomial, _),) = body.terms.items()
    for atom, exponent in monomial:
        if not isinstance(atom, Sum) or exponent.denominator != 1 or exponent < 0:
            continue
        size, fixed = atom.span.size, all(atom.has_fixed_range(s.variable) for s in scopes)
        if size is None or not fixed or not scopes[0].outer.is_positive(size):
            continue
        if len(scopes) > MOST_SWAPPED:
            break
        scope, inner = atom.opened(scopes[-1].inner)
        joined = Value.product([(a, e - (a is atom)) for a, e in monomial]) * inner
        if len(joined.terms) == 1 and len(body.terms) == 1:
            return _flattened(joined * next(iter(body.terms.values())), [*scopes, scope])
    return scopes, body


def _nested(body: Value, scopes: tuple[Scope, ...], ctx: Context) -> Value:
    for scope in scopes:
        size, within = scope.span.size, scope._replace(outer=ctx)
        assert size is not None
        body = total(
            part * (within.close(Sum, single(monomial)) if monomial else size)
            for monomial, part in body.by_symbol(scope.variable).items()
        )
    return body


def _triangle_turned(monomial: Monomial, scope: Scope) -> Value | None:
    """Swap a triangular sum, so that the inner index runs up to the outer one or drops out."""
    index, (lower, upper, _), ctx = scope.variable, scope.span, scope.outer
    assert lower is not None
    assert upper is not None
    for atom, exponent in monomial:
        if not isinstance(atom, Sum) or exponent != 1 or atom.span.size is None:
            continue
        start, end = atom.span.ends
        rest = single(tuple(each for each in monomial if each[0] is not atom))
        after, before = (start - index.value).whole, (end - index.value).whole
        if after is not None and index not in end.symbols:
            if ctx.is_nonnegative(upper - end + after):
                return _swapped(atom, rest, Range(lower + after, end, True), after, True, scope)
        elif before is not None and index not in start.symbols | atom.body.symbols:
            simple = rest.polynomial(index) is not None
            if simple and ctx.is_nonnegative(start - before - lower):
                return _swapped(
                    atom, rest, Range(start, upper + before, True), before, False, scope
                )
    return None


def _swapped(inner: Sum, rest: Value, span: Range, shift: int, up_to: bool, scope: Scope) -> Value:
    scope.outer.use("swapping sums")
    lower, upper, _ = scope.span

    def row(j: Value, ctx: Context) -> Value:
        def term(i: Value, at: Context) -> Value:
            values = {scope.variable: i}
            return at.substitute(rest, values) * inner.function(values)(j, at)

        first, last = (lower, j - shift) if up_to else (j - shift, upper)
        return add_up(term, Range(first, last, True), ctx)

    return add_up(row, span, scope.outer)
