"""Equations that a claim may take for granted, used to replace atoms."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import sympy
from sympy import Add, Expr, Mul

from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.sums import Sums
from proofnotes.checker.probability.rules.terms import (
    Kernel,
    Total,
    expanded,
    is_bound,
    is_positive,
    replaced,
    terms,
)

MOST_MATCHES = 200


@dataclass(frozen=True)
class Equation:
    """atom = value, at all values of the `placeholders`."""

    atom: Expr
    value: Expr
    placeholders: tuple[Expr, ...]


class Equations:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.sums = Sums(facts, self.known)
        self._equations: list[Equation] = []

    def suppose(self, zero: Expr, values: list[Expr]) -> None:
        """Solve `zero = 0`, which holds at all `values` of random variables, for one atom."""
        parts = terms(expanded(zero).as_numer_denom()[0])
        placeholders = tuple(each for each in values if zero.has(each))
        for atom in _largest_first(parts):
            linear = Add(*(part for part in parts if part.has(atom)))
            slope, rest = expanded(linear / atom), Add(*parts) - linear
            is_nonzero = is_positive(slope) or is_positive(-slope) or (rest.is_number and rest != 0)
            if is_nonzero and not slope.has(atom) and set(placeholders) <= set(_arguments(atom)):
                self._add(Equation(atom, expanded(-rest / slope), placeholders))
                return

    def _add(self, equation: Equation) -> None:
        self._equations.append(equation)
        if isinstance(equation.atom, Kernel):
            name, value, *parents = equation.atom.args
            if value in equation.placeholders and not any(each.has(value) for each in parents):
                mark = self.facts.fresh(name)
                mass = self.sums.total(replaced(equation.value, {value: mark.args[0]}) * mark)
                self.suppose(mass - 1, list(equation.placeholders))

    def known(self, atom: Expr) -> Expr:
        for equation in self._equations:
            if type(atom) is not type(equation.atom):
                continue
            choices = product(_arguments(atom), repeat=len(equation.placeholders))
            for choice in islice(choices, MOST_MATCHES):
                values = dict(zip(equation.placeholders, choice, strict=True))
                if replaced(equation.atom, values) == atom:
                    self.facts.use("hypothesis")
                    return self._all_known(replaced(equation.value, values))
        return atom

    def _all_known(self, expr: Expr) -> Expr:
        self.facts.spend()
        if isinstance(expr, Kernel | Total):
            return self.known(expr)
        is_arithmetic = expr.is_Add or expr.is_Mul or expr.is_Pow
        return expr.func(*map(self._all_known, expr.args)) if is_arithmetic else expr


def _arguments(atom: Expr) -> list[Expr]:
    """The values at which an atom's conditionals are taken, other than those that it sums over."""
    values = {each for kernel in atom.atoms(Kernel) for each in kernel.args[1:]}
    return [each for each in sympy.ordered(values) if not any(map(is_bound, each.free_symbols))]


def _largest_first(parts: tuple[Expr, ...]) -> Iterator[Expr]:
    factors = {factor for part in parts for factor in Mul.make_args(part)}
    return reversed([each for each in sympy.ordered(factors) if isinstance(each, Kernel | Total)])
