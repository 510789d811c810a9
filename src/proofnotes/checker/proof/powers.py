"""Powers, exponentials and logarithms. A power of a positive base is exp(exponent * log base)."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import arb, fmpq

from proofnotes.checker.proof.branches import absolute, indicator
from proofnotes.checker.proof.rational import Factors, factored, raised, whole_power
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.sign_arithmetic import flipped
from proofnotes.checker.proof.values import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Fact,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
    as_exponent,
    product,
    single,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

MOST_EXPONENTIALS_COMPARED = 24
MOST_PEELED = 4


class Exp(Atom):
    """exp of a single product of atoms. Its rational multiples are powers of this atom."""

    continuous = True

    def signs(self, ctx: Context) -> Signs:
        return POSITIVE

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        inner = ctx.glance(self.args[0])
        yield self.value - 1, inner
        yield self.value - 1 - self.args[0], NONNEGATIVE if 0 in inner else POSITIVE

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return exp(ctx.substitute(self.args[0], values), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return self.value * ctx.derivative(self.args[0], symbol)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return enclose(self.args[0]).exp()

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Write each exponential in terms of an earlier one whose exponent is really the same."""
        groups = value.collected(lambda atom: isinstance(atom, Exp))
        plain = all(not atom.parts for each in value.atoms_of(Exp) for atom in each.args[0].atoms)
        if plain or len(groups) > MOST_EXPONENTIALS_COMPARED:
            return value
        seen: list[Monomial] = [()]
        terms = []
        for key, coefficient in groups.items():
            for earlier in seen:
                gap = split_exponential(key)[0] - split_exponential(earlier)[0]
                ratio = exp(ctx.cancel(ctx.simplify(gap)), ctx)
                if not any(atom.symbols for atom in ratio.atoms_of(Exp)):
                    terms.append(coefficient * ratio * single(earlier))
                    break
            else:
                seen.append(key)
                terms.append(coefficient * single(key))
        return total(terms)


class Log(Atom):
    """log of a positive atom, irreducible sum or prime."""

    continuous = True

    def signs(self, ctx: Context) -> Signs:
        return ctx.signs(self.args[0] - 1)

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        inner = self.args[0]
        gap = POSITIVE if 0 not in ctx.glance(inner - 1) else NONNEGATIVE
        return [(inner - 1 - self.value, gap), (self.value - 1 + raised(inner, -1, ctx), gap)]

    def domain(self) -> Iterable[Fact]:
        return [(self.args[0], POSITIVE)]

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return log(ctx.substitute(self.args[0], values), ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return ctx.derivative(self.args[0], symbol) * raised(self.args[0], -1, ctx)

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        return enclose(self.args[0]).log()

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """Relate the logs of atoms that are themselves related, such as gamma(a), gamma(a + 1)."""
        logs = [(each, each.args[0].atom) for each in value.atoms_of(Log)]
        inner = {each: atom for each, atom in logs if atom and atom.parts}
        if len(inner) < 2:
            return value
        markers = {each: ctx.fresh() for each in inner}
        joint = ctx.simplify(total(markers[each].value * inner[each].value for each in inner))
        images: dict[Atom, Value] = {}
        for each, marker in markers.items():
            line = joint.linear(marker)
            if line and line[1] != inner[each].value and marker not in line[1].symbols:
                found = line[1]
                if found.symbols.isdisjoint(markers.values()) and ctx.is_positive(found):
                    images[each] = _log_of_factors(found, ctx)
        return replace(value, images, ctx)


class Power(Atom):
    """A power whose base may be zero, or negative under an integer exponent."""

    def signs(self, ctx: Context) -> Signs:
        base, exponent = self.args
        inner = ctx.signs(base)
        if ctx.is_integer(exponent * fmpq(1, 2)) or inner <= NONNEGATIVE:
            return NONNEGATIVE if 0 in inner else POSITIVE
        return ANY if 0 in inner else NONZERO

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        base, exponent = self.args
        small = ctx.glance(1 - base) | ctx.glance(1 + base) | ctx.glance(exponent) <= NONNEGATIVE
        return [(1 - self.value, NONNEGATIVE), (1 + self.value, NONNEGATIVE)] if small else []

    def is_continuous(self, symbol: Atom) -> bool:
        return symbol not in self.args[1].symbols and self.args[0].is_continuous(symbol)

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        base, exponent = (ctx.substitute(part, values) for part in self.args)
        return power(base, exponent, ctx)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        base, exponent = self.args
        if symbol in exponent.symbols or not ctx.is_integer(exponent):
            raise Unproved("a power whose base may be zero")
        ctx.suggest(exponent, NIL, NONZERO)
        return exponent * power(base, exponent - 1, ctx) * ctx.derivative(base, symbol)

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """b^x b^y = b^(x + y), and whole factors of b come out down to the lowest exponent."""
        groups = value.collected(lambda atom: isinstance(atom, Power))
        value = total(part * _merged_powers(key, ctx) for key, part in groups.items())
        images: dict[Atom, Value] = {}
        atoms = sorted(value.atoms_of(Power), key=lambda atom: atom.args[1].constant)
        for place, atom in enumerate(atoms):
            for lower in atoms[:place]:
                gap = (atom.args[1] - lower.args[1]).whole
                if lower.args[0] == atom.args[0] and gap is not None:
                    images[atom] = lower.value * whole_power(atom.args[0], gap, ctx)
                    break
        return replace(value, images, ctx)


class Alternating(Atom):
    """(-1)^k for an integer k."""

    folds = True

    def signs(self, ctx: Context) -> Signs:
        return NONZERO

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        return [(1 - self.value, NONNEGATIVE), (1 + self.value, NONNEGATIVE)]

    def is_integer(self, ctx: Context) -> bool:
        return True

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        return (exponent % 2, ONE) if exponent.denominator == 1 and exponent != 1 else None

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return alternating(ctx.substitute(self.args[0], values), ctx)


def alternating(exponent: Value, ctx: Context) -> Value:
    if not ctx.is_integer(exponent):
        raise Unproved("a fractional power of a negative number")
    odd = [monomial for monomial, number in exponent.terms.items() if number.p % 2]
    return product(ctx.atom(Alternating, single(each)) if each else -ONE for each in odd)


def _merged_powers(monomial: Monomial, ctx: Context) -> Value:
    exponents: dict[Value, Value] = {}
    for atom, count in monomial:
        if count < 0 or count.denominator != 1:
            return single(monomial)
        exponents[atom.args[0]] = exponents.get(atom.args[0], ZERO) + atom.args[1] * count
    return product(ctx.atom(Power, base, exponent) for base, exponent in exponents.items())


def split_exponential(monomial: Monomial) -> tuple[Value, Monomial]:
    """The whole exponent of a product's exponentials, and its other factors."""
    exponent = total(atom.args[0] * count for atom, count in monomial if isinstance(atom, Exp))
    return exponent, tuple(each for each in monomial if not isinstance(each[0], Exp))


def exp(value: Value, ctx: Context) -> Value:
    factors = []
    for monomial, number in value.terms.items():
        inner, count = single(monomial), as_exponent(number)
        if isinstance(inner.atom, Log):
            factors.append(raised(inner.atom.args[0], count, ctx))
        else:
            factors.append(Value.product([(ctx.intern(Exp, (inner,)), count)]))
    return product(factors)


def log(value: Value, ctx: Context) -> Value:
    if not ctx.is_positive(value):
        raise Unproved("a logarithm's argument may not be positive")
    ctx.use("logarithms and powers")
    if len(value.terms) > 1:
        ctx.deduce(value)
        simpler = ctx.simplify(value)
        value = simpler if len(simpler.terms) < len(value.terms) else value
    return _log_of_factors(value, ctx)


def _log_of_factors(value: Value, ctx: Context) -> Value:
    """log of a positive product is the sum of the logs of its factors' sizes."""
    terms = []
    for base, count in _sizes(value, ctx):
        atom = base.atom
        terms.append((atom.args[0] if isinstance(atom, Exp) else ctx.atom(Log, base)) * count)
    return total(terms)


def _sizes(value: Value, ctx: Context) -> list[tuple[Value, Exponent]]:
    """|value| as a product of powers of primes and of irreducible factors, none negative."""
    number, factors = factored(value, ctx)
    if not number:
        raise Unproved("the size of zero")
    sizes: list[tuple[Value, Exponent]] = []
    for whole, direction in ((abs(number.p), 1), (number.q, -1)):
        found = whole.factor_smooth(16) if 1 < whole.bit_length() < 20_000 else [(whole, 1)]
        sizes += [(Value.of(fmpq(p)), direction * int(count)) for p, count in found if p != 1]
    for base, count in factors.items():
        sizes.append((base if count.denominator != 1 else absolute(base, ctx, True), count))
    return _with_conjugates_joined(dict(sizes), ctx) if len(dict(sizes)) == len(sizes) else sizes


def _with_conjugates_joined(sizes: Factors, ctx: Context) -> list[tuple[Value, Exponent]]:
    """(1 - sin x)(1 + sin x) is the square of |cos x|."""
    for base in list(sizes):
        atom = (base - 1).atom
        if atom and atom.complement and sizes.get(1 - atom.value) == sizes[base]:
            count = sizes.pop(base) + sizes.pop(1 - atom.value)
            size = absolute(atom.complement.value, ctx, True)
            sizes[size] = sizes.get(size, 0) + count
    return list(sizes.items())


def power(base: Value, exponent: Value, ctx: Context) -> Value:
    if (count := exponent.whole) is not None:
        return base if count == 1 else whole_power(base, count, ctx)
    ctx.use("logarithms and powers")
    found = ctx.signs(base)
    if (exact := exponent.rational) is not None:
        if not found <= (NONNEGATIVE if exact > 0 else POSITIVE):
            raise Unproved("a root's base may be negative")
        if found == NIL or not factored(base, ctx)[0]:
            return ZERO
        ctx.deduce(base)
        return product(raised(b, n * as_exponent(exact), ctx) for b, n in _sizes(base, ctx))
    if found == POSITIVE:
        return exp(exponent * log(base, ctx), ctx)
    if found == NEGATIVE:
        return alternating(exponent, ctx) * exp(exponent * log(-base, ctx), ctx)
    return _power_near_zero(base, exponent, found, ctx)


def _power_near_zero(base: Value, exponent: Value, found: Signs, ctx: Context) -> Value:
    ctx.suggest(base)
    if -1 in found and not ctx.is_integer(exponent):
        raise Unproved("a fractional power of a base that may be negative")
    if 0 in found and not ctx.is_nonnegative(exponent):
        ctx.suggest(exponent)
        raise Unproved("a negative power of a base that may be zero")
    if found == NIL:
        return indicator(exponent, NIL, ctx)
    if flipped(found) == NONNEGATIVE:
        return alternating(exponent, ctx) * _power_near_zero(-base, exponent, NONNEGATIVE, ctx)
    with suppress(Unproved):
        if (parts := _powers_of_factors(base, exponent, ctx)) is not None:
            return parts
    whole = min(int(exponent.constant.floor()), MOST_PEELED)
    if whole > 0 and ctx.is_nonnegative(exponent - whole):
        return base**whole * ctx.atom(Power, base, exponent - whole)
    return ctx.atom(Power, base, exponent)


def _powers_of_factors(base: Value, exponent: Value, ctx: Context) -> Value | None:
    number, factors = factored(base, ctx)
    if not number:
        return indicator(exponent, NIL, ctx)
    if abs(number) == 1 and list(factors.values()) == [1]:
        return None
    if ctx.is_integer(exponent) and all(count.denominator == 1 for count in factors.values()):
        parts = [(Value.of(number), 1), *factors.items()]
    elif ctx.is_nonnegative(base):
        parts = _sizes(base, ctx)
    else:
        return None
    return product(power(each, exponent * count, ctx) for each, count in parts)
