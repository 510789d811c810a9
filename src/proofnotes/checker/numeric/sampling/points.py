"""A point gives a value to each free variable: a number, a table of numbers or a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy
from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.functions import call, power
from proofnotes.checker.numeric.arithmetic.scalars import Real, Scalar, fraction, is_whole
from proofnotes.checker.numeric.evaluation.derivatives import Index
from proofnotes.checker.numeric.evaluation.scope import Name

Point: TypeAlias = dict[Name, Any]
Coordinate: TypeAlias = tuple[Name, Index | None]


@dataclass(frozen=True)
class Domain:
    """What a symbol's assumptions allow. `sign` is 1 or -1 for a half-line."""

    integer: bool = False
    sign: int = 0
    zero: bool = True
    test: Callable[[fmpq], bool] | None = None

    def allows(self, value: Real) -> bool:
        if self.integer and not is_whole(value):
            return False
        if self.test and not (type(value) is fmpq and self.test(value)):
            return False
        if value > 0:
            return self.sign >= 0
        return self.sign <= 0 if value < 0 else self.zero and value == 0


_TESTS: dict[str, Callable[[fmpq], bool]] = {
    "irrational": lambda value: False,
    "zero": lambda value: value == 0,
    "prime": lambda value: bool(value.p.is_prime()),
    "composite": lambda value: value > 3 and not value.p.is_prime(),
    "even": lambda value: value.p % 2 == 0,
    "odd": lambda value: value.p % 2 == 1,
    "noninteger": lambda value: value.q != 1,
    "infinite": lambda value: False,
    "imaginary": lambda value: False,
}


def domain_of(facts: Mapping[str, bool | None], counts: bool) -> Domain:
    """`counts` says that the symbol is used as an index or a size, whatever it was declared as."""
    side = 1 if facts.get("negative") is False else -1 if facts.get("positive") is False else 0
    tests = [test for name, test in _TESTS.items() if facts.get(name)]
    return Domain(
        integer=counts or bool(facts.get("integer")),
        sign=side,
        zero=facts.get("zero") is not False,
        test=(lambda value: all(test(value) for test in tests)) if tests else None,
    )


class Table(dict[Index, Scalar]):
    """A family's members or a matrix's entries, each drawn when it is first needed."""

    def __init__(self, draw: Callable[["Table", Index], Scalar], symmetric: bool = False) -> None:
        super().__init__()
        self.draw, self.symmetric = draw, symmetric

    def __missing__(self, index: Index) -> Scalar:
        self[index] = value = self.draw(self, index)
        return value

    def entry(self, row: int, column: int) -> Scalar:
        return self[(column, row) if self.symmetric and row > column else (row, column)]

    def changed(self, members: Mapping[Index, Scalar]) -> "Table":
        table = self._like()
        table.update(self)
        table.update(members)
        return table

    def unread(self) -> "Table":
        """The same values, but holding only those that are asked for from now on."""
        table = self._like()
        table.draw = lambda _, index: self[index]
        return table

    def _like(self) -> "Table":
        table = type(self).__new__(type(self))
        vars(table).update(vars(self))
        return table


Calls = Callable[..., Any]
Template = Callable[[Any, Calls], Any]

# Simplest first. Each works on our scalars and on SymPy's, through its second argument.
TEMPLATES: list[Template] = [
    lambda t, f: t,
    lambda t, f: t * t,
    lambda t, f: f("exp", t),
    lambda t, f: t * t * t + t,
    lambda t, f: f("sin", t),
    lambda t, f: t * t + 1,
    lambda t, f: f("exp", -t * t),
    lambda t, f: f("sin", t) + 2,
    lambda t, f: f("Pow", 1 + f("exp", -t), -1),
    lambda t, f: f("log", 1 + f("exp", t)),
    lambda t, f: f("exp", -t * t) * (t * t + t + 1),
    lambda t, f: f("atan", t) + t,
]
POSITIVE_TEMPLATES = [TEMPLATES[k] for k in (2, 5, 6, 7, 8, 9, 10)]
SCALE, RATE, SHIFT = (0,), (1,), (2,)


def _our_call(name: str, *args: Scalar) -> Scalar:
    return power(args[0], fmpq(args[1])) if name == "Pow" else call(name, *args)


class Smooth(Table):
    """An arbitrary function, as scale * template(rate * x) + shift."""

    template: Template

    def at(self, args: Sequence[Scalar]) -> Scalar:
        return self._value(args, _our_call, self[SCALE], self[RATE], self[SHIFT])

    def as_sympy(self, arity: int) -> sympy.Lambda:
        args = sympy.symbols("t" if arity == 1 else f"t1:{arity + 1}", seq=True)
        numbers = (exported(self[key]) for key in (SCALE, RATE, SHIFT))
        return sympy.Lambda(args, self._value(args, lambda f, *a: getattr(sympy, f)(*a), *numbers))

    def _value(self, args: Sequence[Any], calls: Calls, scale: Any, rate: Any, shift: Any) -> Any:
        # Two products, so that the function is neither symmetric nor separable.
        total = 0
        for way in (1, -1)[: len(args)]:
            term = scale if way > 0 else 2 * scale
            for k, x in enumerate(args):
                term = term * self.template(x * rate + (k if way > 0 else -2 * k - 1), calls)
            total = total + term
        return total + shift


def exported(value: Real) -> sympy.Number:
    if type(value) is arb:
        return sympy.Float(value.mid().str(20, radius=False), 20)
    return sympy.Rational(*fraction(value).as_integer_ratio())


def coordinates(point: Point, names: Iterable[Name]) -> list[Coordinate]:
    found: list[Coordinate] = []
    for name in names:
        value = point[name]
        found += [
            (name, index) for index in (sorted(value) if isinstance(value, Table) else [None])
        ]
    return found


def value_at(point: Point, coordinate: Coordinate) -> Scalar:
    name, index = coordinate
    return point[name] if index is None else point[name][index]


def moved(point: Point, changes: Iterable[tuple[Coordinate, Scalar]]) -> Point:
    new = dict(point)
    for (name, index), value in changes:
        if index is None:
            new[name] = value
        elif new[name] is point[name]:
            new[name] = point[name].changed({index: value})
        else:
            new[name][index] = value
    return new


def unread(point: Point) -> Point:
    return {
        name: value.unread() if type(value) is Table else value for name, value in point.items()
    }


def numbers_in(point: Point) -> list[Real]:
    return [value_at(point, each) for each in coordinates(point, point)]


def is_moderate(point: Point) -> bool:
    """Whether all values are far from the sizes at which terms vanish beside each other."""
    return all(v == 0 or (abs(v) <= 20 and abs(v) * 20 >= 1) for v in numbers_in(point))


def is_exact(point: Point) -> bool:
    return arb not in map(type, numbers_in(point))
