"""Integrals over an interval. An integral is split by linearity only into parts that converge."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import antiderivatives, asymptotics, kernels, sums
from proofnotes.checker.proof.binders import Big, Make, Range, Scope, unless_empty
from proofnotes.checker.proof.branches import Branching
from proofnotes.checker.proof.powers import Power
from proofnotes.checker.proof.rational import Group, base_of, primitive
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ZERO,
    Fact,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
    single,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol


class Integral(Big):
    """It converges, and unless a context is lenient its body is continuous inside the range."""

    integer = False

    def signs(self, ctx: Context) -> Signs:
        scope, body = self.opened(ctx)
        found, size = scope.inner.signs(body), self.span.size
        if len(found) == 1 and (size is None or ctx.is_positive(size)):
            return found
        return found | NIL

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return integrate(self.function(values), self.span.substituted(values, ctx), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        """The fundamental theorem at each end, and Leibniz's rule on a closed, bounded range."""
        if not all(self.body.is_continuous(each) for each in (self.bound, symbol)):
            raise Unproved("an integrand that may jump")
        ctx.use("fundamental theorem of calculus")
        body = self.function()
        terms = [
            side * body(end, ctx) * ctx.derivative(end, symbol)
            for end, side in ((self.span.upper, 1), (self.span.lower, -1))
            if end is not None and symbol in end.symbols
        ]
        if symbol in self.body.symbols:
            terms.append(self._derivative_inside(symbol, ctx))
        return total(terms)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Integrals of one body over adjoining ranges add up."""
        atoms = {(atom.body, *atom.span[:2]): atom for atom in value.atoms_of(cls)}
        for (body, lower, middle), first in atoms.items():
            for (other, start, upper), second in atoms.items():
                whole = atoms.get((body, lower, upper))
                if middle is not None and (other, start) == (body, middle) and whole:
                    ctx.use("splitting a range")
                    return replace(value, {whole: first.value + second.value}, ctx)
        return value

    def _derivative_inside(self, symbol: Symbol, ctx: Context) -> Value:
        if self.span.size is None or not ctx.is_positive(self.span.size):
            raise Unproved("a derivative under an improper integral")
        scope = self.span.scope(ctx, closed=True)
        slope = scope.inner.derivative(scope.read(self.function({})), symbol)
        if not all(slope.is_continuous(each) for each in (scope.variable, symbol)):
            raise Unproved("a derivative that may jump")
        ctx.use("Leibniz's rule")
        return integrate(scope.function(slope), self.span, ctx)


def integrate(make: Make, span: Range, ctx: Context) -> Value:
    ctx.use("linearity of integrals")
    if (size := span.size) is not None:
        order = ctx.signs(size)
        if order == NIL:
            return ZERO
        if order <= NONPOSITIVE:
            return -integrate(make, Range(span.upper, span.lower), ctx)
        if not order <= NONNEGATIVE:
            return _in_either_order(make, span, ctx)

    def compute(outer: Context) -> Value:
        scope = span.scope(outer)
        known = len(scope.inner.facts)
        body = scope.read(make)
        if outer.lenient:
            _refuse_holes([*scope.inner.facts[known:], *_divisors(body)], scope)
        return _integrate(body, scope)

    return unless_empty(size, compute, ctx)


def _divisors(body: Value) -> list[Fact]:
    """These may have been assumed where the integral cannot see it, as inside a sum."""
    atoms = (atom for monomial in body.terms for atom, power in monomial if power < 0)
    return [(base_of(atom), NONZERO) for atom in dict.fromkeys(atoms)]


def _refuse_holes(assumed: list[Fact], scope: Scope) -> None:
    """A lenient reading assumes that the body is defined inside the range.

    That may leave out a stretch, where there is no integral to speak of, but not a single point.
    """
    for value, allowed in assumed:
        if scope.variable in value.symbols and 0 not in allowed:
            bare = scope.span.scope(scope.outer)
            if value.linear(scope.variable) and len(scope.inner.glance(value)) == 1:
                continue
            if not bare.inner.is_nonzero(bare.read(scope.function(value))):
                raise Unproved("an integrand that may have a pole inside the range")


def _in_either_order(make: Make, span: Range, ctx: Context) -> Value:
    """The order of the limits does not matter to a body that is continuous on the whole line."""
    assert span.size is not None
    ctx.suggest(span.size)
    scope = Range(None, None).scope(ctx)
    with scope.inner.strict():
        body = scope.read(make)
    if not body.is_continuous(scope.variable):
        raise Unproved("limits that may be in either order")
    scope, terms = scope._replace(span=span), []
    for monomial, part in body.by_symbol(scope.variable).items():
        try:
            found = antiderivatives.antiderivative(single(monomial), scope)
            lower, upper = (scope.at(found, end) for end in span.ends)
            terms.append(part * (upper - lower))
        except Unproved:
            terms.append(part * scope.close(Integral, single(monomial)))
    return total(terms)


def _integrate(body: Value, scope: Scope) -> Value:
    """Over a range that is not empty."""
    if (pieces := _in_pieces(body, scope)) is not None:
        return pieces
    closed, left = [], []
    for family in _families(body, scope):
        try:
            closed.append(_closed(family, scope))
        except Unproved:
            left.append(family)
    if len(left) > 1:
        with suppress(Unproved):
            return total([*closed, antiderivatives.integrate(total(left), scope)])
    return total([*closed, _opaque(total(left), scope)])


def crossings(body: Value, scope: Scope) -> list[Value]:
    """The points at which a branch of the body changes."""
    found = []
    for atom in body.nested_atoms():
        line = atom.args[0].linear(scope.variable) if isinstance(atom, Branching | Power) else None
        if line and atom.symbols <= body.symbols and scope.outer.is_nonzero(line[1]):
            found.append(scope.outer.cancel(scope.outer.divide(-line[0], line[1])))
    return found


def _in_pieces(body: Value, scope: Scope) -> Value | None:
    (lower, upper, _), ctx = scope.span, scope.outer
    for point in crossings(body, scope):
        halves = Range(lower, point), Range(point, upper)
        sizes = [half.size for half in halves if half.size is not None]
        for size in sizes:
            ctx.suggest(size)
        if all(map(ctx.is_nonnegative, sizes)) and not any(map(ctx.is_zero, sizes)):
            ctx.use("splitting a range")
            return total(integrate(scope.function(body), half, ctx) for half in halves)
    return None


def _families(body: Value, scope: Scope) -> list[Value]:
    """Sums of terms that differ by a rational function, each over one denominator."""
    variable = scope.variable
    families: dict[Monomial, list[Value]] = {}
    for monomial, part in body.by_symbol(variable).items():
        kernel = tuple(
            (atom, power % 1 if algebraic else power)
            for atom, power in monomial
            if not (algebraic := atom is variable or isinstance(atom, Group)) or power % 1
        )
        families.setdefault(kernel, []).append(part * single(monomial))
    return [_over_one_denominator(total(terms), scope) for terms in families.values()]


def _over_one_denominator(family: Value, scope: Scope) -> Value:
    groups = [atom for atom in family.atoms_of(Group) if scope.variable in atom.symbols]
    powers = {tuple(dict(monomial).get(g, 0) for g in groups) for monomial in family.terms}
    plain = len(powers) == 1 and all(power >= 0 for power in next(iter(powers)))
    return family if plain else scope.inner.cancel(family)


def _closed(family: Value, scope: Scope) -> Value:
    parts = family.by_symbol(scope.variable)
    with suppress(Unproved):
        return total(part * _of_term(monomial, scope) for monomial, part in parts.items())
    return antiderivatives.integrate(family, scope)


def _of_term(monomial: Monomial, scope: Scope) -> Value:
    for atom, power in monomial:
        if not isinstance(atom, sums.Sum) or atom.span.size is None:
            continue
        if power == 1 and atom.has_fixed_range(scope.variable):
            return _inside_sum(atom, single(monomial) * atom.value**-1, scope)
    return kernels.integrate(monomial, scope)


def _inside_sum(inner: Big, factor: Value, scope: Scope) -> Value:
    scope.outer.use("integral of a finite sum")

    def term(index: Value, ctx: Context) -> Value:
        def integrand(point: Value, at: Context) -> Value:
            values = {scope.variable: point}
            return at.substitute(factor, values) * inner.function(values)(index, at)

        with ctx.strict():
            return integrate(integrand, scope.span, ctx)

    return sums.add_up(term, inner.span, scope.outer)


def _opaque(body: Value, scope: Scope) -> Value:
    parts = body.by_symbol(scope.variable)
    if all(_converges(single(monomial), scope) for monomial in parts):
        return total(part * _atom(single(monomial), scope) for monomial, part in parts.items())
    if scope.outer.lenient or _converges(body, scope):
        return _atom(body, scope)
    raise Unproved("an integral that may diverge")


def _atom(body: Value, scope: Scope) -> Value:
    number, core = primitive(body)
    return number * scope.close(Integral, core)


def _converges(body: Value, scope: Scope) -> bool:
    if not body.is_continuous(scope.variable):
        return False
    if scope.span.size is not None:
        with suppress(Unproved):
            scope.span.scope(scope.outer, closed=True).read(scope.function(body))
            return True
    return asymptotics.converges(scope.function(body), scope.span, scope.outer)
