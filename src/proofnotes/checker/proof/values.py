"""The normal form: a sum of rational multiples of products of powers of atoms.

Every rule keeps one invariant. A value made in a context is defined at every point of that
context: so is each of its atoms, an atom with a negative exponent is not zero, and an atom with a
fractional exponent is not negative. Plain arithmetic on values then needs no side condition.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar

from flint import arb, fmpq

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Symbol

Signs = frozenset[int]
NEGATIVE, NIL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NIL, NEGATIVE | NIL, POSITIVE | NEGATIVE
ANY = NONZERO | NIL

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]
Fact = tuple["Value", Signs]
Substitution = Mapping["Symbol", "Value"]
AtomT = TypeVar("AtomT", bound="Atom")

MOST_PRODUCTS = 40_000
PRODUCTS_ALLOWED = 150_000
MOST_BITS = 400_000


class Unproved(Exception):
    """No rule applies, or a side condition cannot be shown."""


class Exhausted(Exception):
    """The proof has used up its allowance of work."""


class Impossible(Unproved):
    """No point of `context` meets what was assumed."""

    def __init__(self, context: Context) -> None:
        super().__init__("contradictory conditions")
        self.context = context


class Meter:
    """Counts one proof's multiplications of terms, which need no context."""

    def __init__(self) -> None:
        self.products = 0

    def count(self, products: int) -> None:
        self.products += products
        if products > MOST_PRODUCTS or self.products > PRODUCTS_ALLOWED:
            raise Exhausted


class Atom:
    """Whatever polynomial arithmetic cannot take apart. Equal atoms of a proof are one object.

    `args` holds nested tuples of values and plain data. `serial` is the order of creation, which
    makes every choice the same on every run. `level` counts the binders nested inside.
    """

    continuous: ClassVar[bool] = False
    increasing: ClassVar[bool] = False
    folds: ClassVar[bool] = False
    parity: ClassVar[int] = 0  # 1 for an even function of its one argument, -1 for an odd one
    complement: Atom | None = None  # an atom whose square, added to this one's, makes 1
    meter: Meter

    def __init__(self, args: tuple[Any, ...], serial: int) -> None:
        self.args = args
        self.serial = serial
        self.parts = tuple(values_in(args))
        self.symbols: frozenset[Atom] = frozenset().union(*(part.symbols for part in self.parts))
        self.level: int = max((part.level for part in self.parts), default=0)
        self.value = Value({((self, 1),): fmpq(1)})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.args))})"

    def created(self, ctx: Context) -> None:
        """Called once, when the atom has joined the proof."""

    def signs(self, ctx: Context) -> Signs:
        return ANY

    def bounds(self, ctx: Context) -> Iterable[Fact]:
        """Inequalities that the atom always meets."""
        return ()

    def domain(self) -> Iterable[Fact]:
        """What follows from the atom's being defined."""
        return ()

    def is_integer(self, ctx: Context) -> bool:
        return False

    def is_continuous(self, symbol: Atom) -> bool:
        """Is it continuous in the symbol, among the points at which it is defined?"""
        return self.continuous and all(part.is_continuous(symbol) for part in self.parts)

    def folded(self, exponent: Exponent) -> tuple[Exponent, Value] | None:
        """A simpler form of a power of the atom, as another power times a value."""
        return None

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        """The atom after a substitution, with its side conditions shown afresh."""
        raise Unproved(f"cannot substitute in {type(self).__name__}")

    def confirm(self, ctx: Context) -> None:
        """Refuses unless the atom, which may come from a narrower context, is defined here."""
        self.rebuilt(ctx, {})

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        """Refuses unless the atom is differentiable at every point of the context."""
        raise Unproved(f"cannot differentiate {type(self).__name__}")

    def ball(self, enclose: Callable[[Value], arb]) -> arb:
        """A rigorous enclosure of an atom that has no symbols."""
        raise Unproved(f"cannot enclose {type(self).__name__}")

    @classmethod
    def tidy(cls, value: Value, ctx: Context) -> Value:
        """An equal value, with the relations between its atoms of this class put to use."""
        return value


class Value:
    """Immutable. The order of `terms` follows the order of computation, never a hash."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    @staticmethod
    def of(number: Value | int | Fraction | fmpq) -> Value:
        if isinstance(number, Value):
            return number
        exact = rational(number)
        return Value({(): exact} if exact else {})

    @staticmethod
    def product(powers: Iterable[tuple[Atom, Exponent]], coefficient: fmpq | int = 1) -> Value:
        """The product of powers of distinct atoms. The caller vouches that each is defined."""
        kept, spilled = [], []
        for atom, exponent in powers:
            if atom.folds and (simpler := atom.folded(exponent)):
                exponent = simpler[0]
                spilled.append(simpler[1])
            if exponent:
                kept.append((atom, exponent.numerator if exponent.denominator == 1 else exponent))
        kept.sort(key=lambda power: power[0].serial)
        result = Value({tuple(kept): fmpq(coefficient)})
        for factor in spilled:
            result *= factor
        return result

    @cached_property
    def shape(self) -> frozenset[Monomial]:
        return frozenset(self.terms)

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        found = {atom for monomial in self.terms for atom, _ in monomial}
        return tuple(sorted(found, key=lambda atom: atom.serial))

    @cached_property
    def symbols(self) -> frozenset[Atom]:
        return frozenset().union(*(atom.symbols for atom in self.atoms))

    @cached_property
    def level(self) -> int:
        return max((atom.level for atom in self.atoms), default=0)

    @property
    def rational(self) -> fmpq | None:
        if not self.terms:
            return fmpq(0)
        return self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def whole(self) -> int | None:
        """The value, if it is a plain integer."""
        exact = self.rational
        return int(exact.p) if exact is not None and exact.q == 1 else None

    @property
    def constant(self) -> fmpq:
        return self.terms.get((), fmpq(0))

    @property
    def atom(self) -> Atom | None:
        """The atom that the value consists of, if that is all it is."""
        return self.atoms[0] if len(self.atoms) == 1 and self == self.atoms[0].value else None

    @property
    def monomial(self) -> Monomial:
        """Of a value that has one term."""
        (only,) = self.terms
        return only

    def atoms_of(self, kind: type[AtomT]) -> list[AtomT]:
        return [atom for atom in self.atoms if isinstance(atom, kind)]

    def nested_atoms(self) -> list[Atom]:
        """The atoms at every depth, outermost first."""
        found = dict.fromkeys(self.atoms)
        for atom in self.atoms:
            for part in atom.parts:
                found.update(dict.fromkeys(part.nested_atoms()))
        return list(found)

    def summands(self) -> list[Value]:
        return [Value({monomial: number}) for monomial, number in self.terms.items()]

    def is_continuous(self, symbol: Atom) -> bool:
        return all(atom.is_continuous(symbol) for atom in self.atoms if symbol in atom.symbols)

    def collected(self, wanted: Callable[[Atom], bool]) -> dict[Monomial, Value]:
        """The coefficient of each product of the wanted atoms."""
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, number in self.terms.items():
            key = tuple(power for power in monomial if wanted(power[0]))
            rest = tuple(power for power in monomial if power not in key)
            groups.setdefault(key, {})[rest] = number
        return {key: Value(terms) for key, terms in groups.items()}

    def by_symbol(self, symbol: Atom) -> dict[Monomial, Value]:
        return self.collected(lambda atom: symbol in atom.symbols)

    def coefficients(self, atom: Atom, most: int = 64) -> list[Value] | None:
        """As a polynomial in the atom, from the constant term up. Other atoms may hold it too."""
        powers = {
            (key[0][1] if key else 0): part
            for key, part in self.collected(lambda each: each is atom).items()
        }
        if not all(isinstance(power, int) and 0 <= power <= most for power in powers):
            return None
        return [powers.get(power, ZERO) for power in range(int(max(powers, default=0)) + 1)]

    def polynomial(self, symbol: Atom) -> list[Value] | None:
        """As a polynomial in the symbol, with coefficients that are free of it."""
        hidden = any(symbol in atom.symbols and atom is not symbol for atom in self.atoms)
        return None if hidden else self.coefficients(symbol)

    def linear(self, symbol: Atom) -> tuple[Value, Value] | None:
        """The intercept and the slope, if the value is of degree one in the symbol."""
        found = self.polynomial(symbol)
        return (found[0], found[1]) if found and len(found) == 2 else None

    def __hash__(self) -> int:
        return hash(self.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Operand) -> Value:
        return total((self, Value.of(other)))

    def __neg__(self) -> Value:
        return Value({monomial: -number for monomial, number in self.terms.items()})

    def __sub__(self, other: Operand) -> Value:
        return self + -other

    def __rsub__(self, other: Operand) -> Value:
        return -self + other

    def __mul__(self, operand: Operand) -> Value:
        other = Value.of(operand)
        if (count := len(self.terms) * len(other.terms)) > 1:
            monomial = next(filter(None, (*self.terms, *other.terms)))
            monomial[0][0].meter.count(count)
        terms: dict[Monomial, fmpq] = {}
        for left, first in self.terms.items():
            for right, second in other.terms.items():
                if left and right:
                    _add_terms(terms, _times(left, right, first * second))
                else:
                    _add_terms(terms, {left or right: first * second})
        return Value(terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, count: int) -> Value:
        if len(self.terms) == 1:
            ((monomial, number),) = self.terms.items()
            powers = [(atom, exponent * count) for atom, exponent in monomial]
            return Value.product(powers, exact_power(number, count))
        if count < 0 or (count > 2000 and self):
            raise Unproved("a power that cannot be multiplied out")
        return product([self] * count) if self else Value.of(int(count == 0))

    def __repr__(self) -> str:
        terms = (
            "*".join([str(number), *(f"{atom}^{power}" for atom, power in monomial)])
            for monomial, number in self.terms.items()
        )
        return " + ".join(terms) or "0"


Operand: TypeAlias = Value | int | Fraction | fmpq


def rational(number: int | Fraction | fmpq) -> fmpq:
    if isinstance(number, Fraction):
        return fmpq(number.numerator, number.denominator)
    return fmpq(number)


def as_exponent(number: fmpq) -> Exponent:
    return int(number.p) if number.q == 1 else Fraction(int(number.p), int(number.q))


def exact_power(number: fmpq, count: int) -> fmpq:
    if abs(number) == 1:
        return number ** (count % 2)
    if number.height_bits() * abs(count) > MOST_BITS:
        raise Exhausted
    return number**count


def single(monomial: Monomial) -> Value:
    return Value({monomial: fmpq(1)})


def total(values: Iterable[Value]) -> Value:
    terms: dict[Monomial, fmpq] = {}
    for value in values:
        _add_terms(terms, value.terms)
    return Value(terms)


def product(values: Iterable[Value]) -> Value:
    result = ONE
    for value in values:
        result = value if result is ONE else result * value
        if result and next(iter(result.terms.values())).height_bits() > 2 * MOST_BITS:
            raise Exhausted
    return result


def values_in(data: object) -> Iterator[Value]:
    if isinstance(data, Value):
        yield data
    elif isinstance(data, tuple):
        for item in data:
            yield from values_in(item)


def _add_terms(terms: dict[Monomial, fmpq], more: dict[Monomial, fmpq]) -> None:
    for monomial, number in more.items():
        if monomial not in terms:
            terms[monomial] = number
        elif combined := terms[monomial] + number:
            terms[monomial] = combined
        else:
            del terms[monomial]


def _times(left: Monomial, right: Monomial, number: fmpq) -> dict[Monomial, fmpq]:
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = powers.get(atom, 0) + exponent
    return Value.product(powers.items(), number).terms


ZERO, ONE = Value.of(0), Value.of(1)
HALF = fmpq(1, 2)
