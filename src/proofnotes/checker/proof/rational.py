"""Rational functions: common denominators, factors and division."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpq_mpoly_ctx

from proofnotes.checker.proof.values import (
    NONPOSITIVE,
    NONZERO,
    ONE,
    Atom,
    Exponent,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
    exact_power,
    product,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

Factors = dict[Value, Exponent]

MOST_EXPANDED = 12
MOST_FACTORED_TERMS = 600
MOST_FACTORED_DEGREE = 120


class Group(Atom):
    """A bracket: a sum or a prime under a power that cannot be multiplied out."""

    continuous = folds = True

    @property
    def inner(self) -> Value:
        return self.args[0]

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.inner)

    def is_integer(self, ctx: Context) -> bool:
        return ctx.is_integer(self.inner)

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        whole = math.floor(exponent)
        if whole and (self.inner.rational is not None or _expands(self.inner, whole)):
            return exponent - whole, self.inner**whole
        return None

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return ctx.substitute(self.inner, values)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return ctx.derivative(self.inner, symbol)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return enclose(self.inner)


def _expands(value: Value, count: int) -> bool:
    if not 0 < count <= MOST_EXPANDED:
        return False
    return count == 1 or math.comb(len(value.terms) + count - 1, count) <= 3000


def base_of(atom: Atom) -> Value:
    return atom.inner if isinstance(atom, Group) else atom.value


def raised(base: Value, exponent: Exponent, ctx: Context) -> Value:
    """A power of an irreducible factor. The caller vouches that it is defined."""
    return Value.product([(base.atom or ctx.intern(Group, (base,)), exponent)])


def order(monomial: Monomial) -> list[tuple[int, Exponent]]:
    return [(-atom.serial, exponent) for atom, exponent in monomial]


def leading_sign(value: Value) -> int:
    """A fixed way to choose between a value and its negative."""
    return -1 if value and value.terms[max(value.terms, key=order)] < 0 else 1


def primitive(value: Value) -> tuple[fmpq, Value]:
    """A number, and what is left: the same for all rational multiples of the value."""
    content = fmpq(0)
    for number in value.terms.values():
        content = content.gcd(number)
    content *= leading_sign(value)
    if content == 1 or not value:
        return fmpq(1), value
    return content, Value({key: number / content for key, number in value.terms.items()})


def together(value: Value) -> tuple[dict[Atom, Exponent], Value]:
    """The common powers, and a sum that has no denominator and no common factor."""
    common: dict[Atom, Exponent] = {}
    while value:
        rows = [dict(monomial) for monomial in value.terms]
        least = {atom: min(row.get(atom, 0) for row in rows) for atom in value.atoms}
        groups = [atom for atom in value.atoms if isinstance(atom, Group)]
        if not any(least.values()) and all(row.get(g, 0) < 1 for g in groups for row in rows):
            break
        value.atoms[0].meter.count(len(rows))
        for atom, exponent in least.items():
            common[atom] = common.get(atom, 0) + exponent
        value = total(
            _multiplied_out({atom: row.get(atom, 0) - least[atom] for atom in least}, number)
            for row, number in zip(rows, value.terms.values(), strict=True)
        )
    return {atom: exponent for atom, exponent in common.items() if exponent}, value


def _multiplied_out(powers: dict[Atom, Exponent], number: fmpq) -> Value:
    spilled = []
    for atom, exponent in powers.items():
        if isinstance(atom, Group) and exponent >= 1:
            spilled.append(atom.inner ** math.floor(exponent))
            powers[atom] = exponent % 1
    return product([Value.product(powers.items(), number), *spilled])


def factored(value: Value, ctx: Context) -> tuple[fmpq, Factors]:
    """A number times powers of atoms and of irreducible sums."""
    memo = ctx.proof.factorisations
    if value not in memo:
        ctx.spend(len(value.terms))
        common, rest = together(value)
        number, sums = _irreducibles(rest)
        powers = [(base_of(atom), exponent) for atom, exponent in common.items()]
        memo[value] = _merged(number, [*powers, *sums])
    return memo[value]


def _merged(number: fmpq, powers: Iterable[tuple[Value, Exponent]]) -> tuple[fmpq, Factors]:
    """Bases under a root come first, as their signs must not be turned."""
    factors: Factors = {}
    for base, exponent in sorted(powers, key=lambda power: power[1].denominator == 1):
        if exponent.denominator == 1 and base not in factors and -base in factors:
            base, number = -base, -number if exponent % 2 else number
        factors[base] = factors.get(base, 0) + exponent
    return number, {base: exponent for base, exponent in factors.items() if exponent}


def _irreducibles(value: Value) -> tuple[fmpq, list[tuple[Value, Exponent]]]:
    if (exact := value.rational) is not None:
        return exact, []
    atoms, rows = value.atoms, [dict(monomial) for monomial in value.terms]
    scales = [math.lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in atoms]
    table = [
        tuple(int(row.get(atom, 0) * scale) for atom, scale in zip(atoms, scales, strict=True))
        for row in rows
    ]
    if not 1 < max(map(sum, table)) <= MOST_FACTORED_DEGREE or len(rows) > MOST_FACTORED_TERMS:
        number, core = primitive(value)
        return number, [(core, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    number, found = ring.from_dict(dict(zip(table, value.terms.values(), strict=True))).factor()
    factors: list[tuple[Value, Exponent]] = []
    for polynomial, count in found:
        terms = (
            Value.product(zip(atoms, map(_unscaled, degrees, scales), strict=True), coefficient)
            for degrees, coefficient in polynomial.terms()
        )
        content, core = primitive(total(terms))
        number *= content ** int(count)
        factors.append((core, int(count)))
    return number, sorted(factors, key=lambda power: sorted(map(order, power[0].terms)))


def _unscaled(degree: int, scale: int) -> Exponent:
    return int(degree) if scale == 1 else Fraction(int(degree), scale)


def whole_power(value: Value, count: int, ctx: Context) -> Value:
    """An integer power. A negative one needs a base that is not zero."""
    if count < 0 and not ctx.has_sign(value, NONZERO):
        raise Unproved("a denominator may be zero")
    if not value or count == 0 or len(value.terms) == 1 or _expands(value, count):
        if count < 0 and not value:
            raise Unproved("a denominator is zero")
        return value**count
    number, factors = factored(value, ctx)
    if not number:
        return whole_power(Value.of(0), count, ctx)
    ctx.deduce(value)
    result = Value.of(exact_power(number, count))
    for base, exponent in factors.items():
        # Brackets face the way that is positive, as they would under a root.
        if exponent.denominator == 1 and base.atom is None and ctx.glance(base) <= NONPOSITIVE:
            base, result = -base, -result if exponent * count % 2 else result
        result *= raised(base, exponent * count, ctx)
    return result


def cancel(value: Value, ctx: Context) -> Value:
    """An equal value over one denominator, with common factors struck out."""
    brackets = (
        isinstance(atom, Group) and not 0 < exponent < 1
        for monomial in value.terms
        for atom, exponent in monomial
    )
    if len(value.terms) < 2 or not any(brackets):
        return value
    number, factors = factored(value, ctx)
    return ONE * number * product(raised(base, power, ctx) for base, power in factors.items())
