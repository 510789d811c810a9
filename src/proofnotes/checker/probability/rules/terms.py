"""The normal form: sums of products of a graph's conditionals.

SymPy holds the terms and multiplies them out. It knows nothing of what the atoms here mean.
"""

from collections.abc import Iterable, Mapping
from functools import cmp_to_key, lru_cache
from itertools import chain, islice, permutations, product

import sympy
from sympy import Add, Expr, Mul, Symbol

MOST_TERMS = 400
MOST_RENAMINGS = 120


class Unproved(Exception):
    """The rules do not apply, or a side condition is not established."""


class Atom(Expr):
    is_commutative = True


class Kernel(Atom):
    """(name, value, *parents' values): a variable's conditional. A plate's members share it."""


class Member(Atom):
    """(family, index)"""


class Same(Atom):
    """(index, index): 1 where they are equal and 0 elsewhere."""


class Whole(Atom):
    """(name, size): all the members of a plate."""


class Over(Atom):
    """Marks a summed symbol: (value, name), (family, Whole) or (index, lower, upper)."""


class Total(Atom):
    """A product, summed over the symbols that its `Over` factors mark."""


class Each(Atom):
    """(factor, Over): the product of the factor over a range of indices."""


def expanded(expr: Expr) -> Expr:
    """Multiplied out, but not inside atoms or denominators."""
    if expr.is_Add:
        return Add(*map(expanded, expr.args))
    factors = Mul.make_args(expr)
    for place, factor in enumerate(factors):
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent.is_Integer and exponent > 0:
            if exponent > MOST_TERMS:
                raise Unproved
            rest = expanded(Mul(*factors[:place], *factors[place + 1 :], base ** (exponent - 1)))
            pairs = list(product(Add.make_args(rest), base.args))
            if len(pairs) > MOST_TERMS:
                raise Unproved
            return Add(*(expanded(first * second) for first, second in pairs))
    return expr


def terms(expr: Expr) -> tuple[Expr, ...]:
    return () if (flat := expanded(expr)) == 0 else Add.make_args(flat)


def is_zero(expr: Expr) -> bool:
    flat = expanded(expr)
    return flat == 0 or expanded(flat.as_numer_denom()[0]) == 0


def markers(term: Expr) -> list[Over]:
    return [factor for factor in Mul.make_args(term) if isinstance(factor, Over)]


def split(term: Expr, atoms: Iterable[Expr]) -> tuple[Expr, Expr]:
    """The factors that mention one of the atoms, and the others."""
    atoms, factors = list(atoms), Mul.make_args(term)
    inside = [factor for factor in factors if factor.has(*atoms)]
    return Mul(*inside), Mul(*(factor for factor in factors if factor not in inside))


def is_bound(symbol: Expr) -> bool:
    return symbol.is_Symbol and symbol.name.startswith("#")


def _height(expr: Expr) -> int:
    return max((int(each.args[0].name.split("#")[1]) for each in expr.atoms(Over)), default=0)


@lru_cache(maxsize=1 << 12)
def closed(term: Expr) -> Total:
    """The sum that a product's markers call for, with the bound symbols named in a standard way.

    A name holds the sum's height, which exceeds that of all sums within it: none is captured.
    """
    marks = markers(term)
    height = 1 + _height(Mul(*(each for each in Mul.make_args(term) if each not in marks)))
    kinds = sorted({mark.args[1:] for mark in marks}, key=str)
    groups = [[mark.args[0] for mark in marks if mark.args[1:] == kind] for kind in kinds]
    names = [Symbol(f"#{height}#{place}") for place in range(len(marks))]
    orders = product(*(islice(permutations(group), MOST_RENAMINGS) for group in groups))
    forms = (
        replaced(term, dict(zip(chain(*order), names, strict=True)))
        for order in islice(orders, MOST_RENAMINGS)
    )
    return Total(min(forms, key=cmp_to_key(sympy.Basic.compare)))


def closed_product(factor: Expr, mark: Over) -> Each:
    index = Symbol(f"#{1 + _height(factor)}#0")
    return Each(replaced(factor, {mark.args[0]: index}), Over(index, *mark.args[1:]))


def same(first: Expr, second: Expr) -> Expr:
    gap = sympy.expand(first - second)
    return sympy.S(int(gap == 0)) if gap.is_number else Same(*sympy.ordered((first, second)))


def replaced(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Substitute all at once. The new values hold no sums, so heights stay as they are."""
    if expr in values:
        return values[expr]
    if not expr.args:
        return expr
    args = [replaced(each, values) for each in expr.args]
    if args == list(expr.args):
        return expr
    if isinstance(expr, Total):
        return closed(args[0])
    return same(*args) if isinstance(expr, Same) else expr.func(*args)


def label(name: str) -> Symbol:
    """A variable's name, as distinct from its value."""
    return Symbol(f"@{name}")


def is_positive(expr: Expr) -> bool:
    """Positive wherever the probabilities in it are."""
    if isinstance(expr, Over):
        return len(expr.args) == 2
    if isinstance(expr, Total | Each) or expr.is_Pow:
        return is_positive(expr.args[0])
    if expr.is_Add or expr.is_Mul:
        return all(map(is_positive, expr.args))
    return isinstance(expr, Kernel | sympy.exp) or expr.is_positive is True
