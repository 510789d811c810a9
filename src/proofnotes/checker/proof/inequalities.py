"""Inequalities beyond the rules for signs: Jensen, Cauchy-Schwarz, and arguments by derivative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics, big_relations, cases, comparisons, integrals, sums
from proofnotes.checker.proof.binders import Big, Make, Range, Scope
from proofnotes.checker.proof.matrices import rules as matrices
from proofnotes.checker.proof.monotone import is_continuous_at, moves
from proofnotes.checker.proof.powers import Log
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rational import factored, raised
from proofnotes.checker.proof.values import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Impossible,
    Signs,
    Unproved,
    Value,
    product,
    single,
    total,
)
from proofnotes.checker.proof.variables import Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_DEPTH = 3
MOST_WORK = 20_000  # for one inequality
LATEST_WORK = 50_000  # for all the cases of a proof


def has_sign(value: Value, allowed: Signs, ctx: Context) -> bool:
    found = ctx.signs(value, allowed)
    if found <= allowed or not found & allowed:
        return found <= allowed
    if allowed >= NIL and ctx.is_zero(value):
        return True
    prover, strict = _Prover(min(ctx.proof.work + MOST_WORK, LATEST_WORK)), 0 not in allowed
    sides = (1, -1) if allowed == NONZERO else (-1,) if allowed <= NONPOSITIVE else (1,)
    return any(
        ctx.succeeds(matrices.exceeds, side * value, strict, ctx)
        or prover.exceeds(side * value, strict, ctx, MOST_DEPTH)
        for side in sides
    )


class _Prover:
    def __init__(self, deadline: int) -> None:
        self.deadline = deadline

    def exceeds(self, value: Value, strict: bool, ctx: Context, depth: int) -> bool:
        """Is the value above zero, or at least zero?"""
        wanted = POSITIVE if strict else NONNEGATIVE
        found = ctx.signs(value, wanted)
        if found <= wanted or not (depth and found & wanted and (value.symbols or value.level)):
            return found <= wanted
        if not strict and ctx.is_zero(value):
            return True
        value = _without_signed_factors(value, ctx)
        forms = [value, *list(comparisons.of_same_sign(value, ctx))[:1]]
        rules = self._by_jensen, self._by_cauchy_schwarz, self._by_terms, self._by_derivative
        return any(
            ctx.proof.work < self.deadline and ctx.succeeds(rule, form, strict, ctx, depth - 1)
            for rule in rules
            for form in forms
        )

    def _by_jensen(self, value: Value, strict: bool, ctx: Context, depth: int) -> bool:
        """With weights w > 0 of total W, the total of w L is at least -W log(total(w e^-L) / W)."""
        for span in big_relations.spans_in(value, ctx)[:1]:
            scope, body, rest = big_relations.collected(value, span, ctx)
            weight, logs = _weighted_logs(body, scope)
            if span.size is not None and not ctx.is_positive(span.size):
                return False
            parts = weight, weight * scope.inner.exp(-logs), body - weight * logs
            mass, tilted, others = (_total(scope.function(each), span, ctx) for each in parts)
            least = rest + others - mass * (ctx.log(tilted) - ctx.log(mass))
            ctx.use("Jensen's inequality")
            return self.exceeds(least, strict, ctx, depth)
        return False

    def _by_cauchy_schwarz(self, value: Value, strict: bool, ctx: Context, depth: int) -> bool:
        """(Σ c)^2 <= Σ a Σ b, where c^2 = a b in each term and a, b >= 0."""
        atoms = [each for each in (*value.atoms, *ctx.rewrites) if isinstance(each, Big)]
        wider = ctx.child()
        for span in big_relations.spans_in(value, ctx)[:1]:
            scope = span.scope(ctx)
            bodies = {
                ctx.rewritten(atom): atom.body_in(scope)
                for atom in atoms[:8]
                if atom.span == span and isinstance(atom, sums.Sum | integrals.Integral)
            }
            if span.size is not None and ctx.is_nonnegative(span.size):
                bodies[span.size] = ONE
            signed = [each for each, body in bodies.items() if scope.inner.is_nonnegative(body)]
            for a, b in combinations_with_replacement(signed, 2):
                for c, body in bodies.items():
                    if a != b and body * body == bodies[a] * bodies[b]:
                        wider.assume(a * b - c * c, NONNEGATIVE)
                        ctx.use("Cauchy-Schwarz inequality")
        return len(wider.facts) > len(ctx.facts) and self.exceeds(value, strict, wider, 0)

    def _by_terms(self, value: Value, strict: bool, ctx: Context, depth: int) -> bool:
        """A sum or an integral is high enough if each term bears its share of what lies outside."""
        if not value.level:
            return False
        value = _without_signed_factors(value, ctx, every=True)
        for span in big_relations.spans_in(value, ctx)[:1]:
            scope, body, rest = big_relations.collected(value, span, ctx)
            if span.size is not None and ctx.is_positive(span.size):
                body += ctx.divide(rest, span.size)
            elif strict or not ctx.is_nonnegative(rest):
                return False

            def is_high(case: Context, term: Value = body) -> bool:
                return self.exceeds(cases.refreshed(term, case), strict, case, depth)

            ctx.use("comparison term by term")
            return cases.by_cases(is_high, scope.inner)
        return False

    def _by_derivative(self, value: Value, strict: bool, ctx: Context, depth: int) -> bool:
        """The value is high enough at some anchor, and does not fall on the way from there."""
        symbols = [each for each in value.nested_atoms() if isinstance(each, Symbol)]
        symbols = [
            each for each in symbols if each in value.symbols and each not in ctx.approaching
        ]
        if not symbols:
            return False
        latest = max(symbols, key=lambda each: each.serial)
        symbols = [latest] if latest.is_fresh else sorted(symbols, key=lambda each: each.integer)
        for symbol in symbols[:3]:

            def function(point: Value, at: Context, x: Symbol = symbol) -> Value:
                return at.substitute(value, {x: point})

            for anchor in _anchors(value, symbol, ctx):
                if ctx.proof.work < self.deadline and all(
                    self._from_anchor(function, anchor, symbol.value, side, strict, ctx, depth)
                    for side in (0, 1, -1)
                ):
                    ctx.use("sign of the derivative")
                    return True
        return False

    def _from_anchor(
        self,
        function: Make,
        anchor: Value | int,
        x: Value,
        side: int,
        strict: bool,
        outer: Context,
        depth: int,
    ) -> bool:
        """The case in which x lies on one side of the anchor, or on it. An int is an infinity."""
        ctx, start = outer.child(), anchor if isinstance(anchor, Value) else None
        try:
            if start is None and side != -anchor:
                return True
            if start is not None:
                if side not in ctx.signs(x - start):
                    return True
                ctx.assume(x - start, frozenset({side}))
            if side == 0:
                return self.exceeds(function(anchor, ctx), strict, ctx, depth)  # type: ignore[arg-type]
            first = _value_next_to(function, start, x, side, ctx)
            if not isinstance(first, Value) or not self.exceeds(first, False, ctx, depth):
                return False
            steep = strict and not ctx.is_positive(first)
            return moves(
                function, start, x, side, lambda s, c: self.exceeds(s, steep, c, depth), ctx
            )
        except Unproved as error:
            return isinstance(error, Impossible) and error.context is ctx


def _value_next_to(
    function: Make, start: Value | None, x: Value, side: int, ctx: Context
) -> Value | int:
    with suppress(Unproved):
        if start is not None and is_continuous_at(function, start, x, -side, ctx):
            return function(start, ctx)
    return asymptotics.one_sided(function, start, side, ctx)


def _anchors(value: Value, symbol: Symbol, ctx: Context) -> Iterator[Value | int]:
    """Stationary points, points at which the value may be zero, and the ends of the domain."""
    found: list[Value | int] = []
    lines = [fact.linear(symbol) for fact, _ in ctx.facts]
    with suppress(Unproved):
        slope = ctx.derivative(value, symbol)
        if slope.atoms_of(Log):
            slope = next(comparisons.of_same_sign(ctx.cancel(slope), ctx), slope)
        lines = [
            *(base.linear(symbol) for base, n in factored(slope, ctx)[1].items() if n > 0),
            *lines,
        ]
    for line in filter(None, lines):
        with suppress(Unproved):
            found.append(ctx.cancel(ctx.divide(-line[0], line[1])))
    others = [each.value for each in value.nested_atoms() if isinstance(each, Symbol)]
    found += [ZERO, ONE, *(each for each in others if each.symbols < value.symbols - {symbol}), 1]
    yield from list(dict.fromkeys(found))[:6]


def _without_signed_factors(value: Value, ctx: Context, every: bool = False) -> Value:
    """A value of the same sign, without the sums (or `every` factor) of known sign."""
    number, factors = factored(value, ctx)
    kept = []
    for base, power in factors.items():
        is_wanted = every or (base.atom is None and power > 0)
        if is_wanted and (found := ctx.signs(base)) in (POSITIVE, NEGATIVE):
            number *= min(found) ** int(power % 2 == 1)
        else:
            kept.append(raised(base, power, ctx))
    return value if len(kept) == len(factors) else product(kept) * number


def _total(make: Make, span: Range, ctx: Context) -> Value:
    with ctx.strict():
        return (sums.add_up if span.integer else integrals.integrate)(make, span, ctx)


def _weighted_logs(body: Value, scope: Scope) -> tuple[Value, Value]:
    """A positive w and a combination L of logs, such that w L is the body's terms with logs."""
    index, inner = {scope.variable}, scope.inner
    parts = body.collected(lambda atom: isinstance(atom, Log) and scope.variable in atom.symbols)
    parts.pop((), None)
    if not parts or any(single(key).atom is None for key in parts):
        raise Unproved("no weighted logs")
    first = next(iter(parts.values()))
    weight = first if inner.is_positive(first) else -first
    if not inner.is_positive(weight):
        raise Unproved("weights that may not be positive")
    return weight, total(proportion(c, weight, index, inner) * single(k) for k, c in parts.items())
