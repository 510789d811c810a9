"""Equations that a claim may take for granted, used to replace atoms."""

from collections.abc import Iterator, Mapping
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
    label,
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
    def __init__(self, facts: Facts, parents: Mapping[str, tuple[str, ...]]) -> None:
        self.facts = facts
        self._parents = {label(name): list(map(label, each)) for name, each in parents.items()}
        self.sums = Sums(facts, self.known)
        self._equations: list[Equation] = []

    def suppose(self, zero: Expr, values: list[Expr]) -> None:
        """Solve `zero = 0`, which holds at all `values` of random variables, for one atom."""
        numerator, denominator = expanded(zero).as_numer_denom()
        parts = terms(numerator)
        placeholders = tuple(each for each in values if zero.has(each))
        for atom in _largest_first(parts):
            linear = Add(*(part for part in parts if part.has(atom)))
            slope, rest = expanded(linear / atom), Add(*parts) - linear
            is_nonzero = (rest.is_number and rest != 0) or any(
                self._may_divide(side, atom, denominator) for side in (slope, -slope)
            )
            if is_nonzero and not slope.has(atom) and set(placeholders) <= set(_arguments(atom)):
                self._add(Equation(atom, expanded(-rest / slope), placeholders))
                return

    def _may_divide(self, slope: Expr, atom: Expr, denominator: Expr) -> bool:
        """A probability may be zero, unless the equation divides by it or conditions on it."""
        divisors = {factor.as_base_exp()[0] for factor in Mul.make_args(denominator)}
        bases = (factor.as_base_exp()[0] for factor in Mul.make_args(slope))
        return is_positive(slope) and all(
            not base.has(Kernel) or base in divisors or self._is_condition(base, atom)
            for base in bases
        )

    def _is_condition(self, factor: Expr, atom: Expr) -> bool:
        """Is the factor zero only where the atom conditions on what cannot happen?"""
        if not (isinstance(factor, Kernel) and isinstance(atom, Kernel)):
            return False
        return {factor.args[:2], *self._conditions(factor)} <= self._conditions(atom)

    def _conditions(self, kernel: Kernel) -> set[tuple[Expr, Expr]]:
        return set(zip(self._parents[kernel.args[0]], kernel.args[2:], strict=True))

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
