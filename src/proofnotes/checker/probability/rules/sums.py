"""Sums, integrals and products of terms.

Every rule here holds for densities as it does for probabilities. Sums are taken to converge
absolutely, so that they may be split, swapped and merged.
"""

from collections.abc import Callable

import sympy
from sympy import Add, Expr, Mul

from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.terms import (
    Each,
    Kernel,
    Member,
    Over,
    Same,
    Total,
    Whole,
    closed,
    closed_product,
    expanded,
    is_positive,
    markers,
    replaced,
    split,
    terms,
)


class Sums:
    """`known` gives the value that the hypotheses assign to an atom, or the atom itself."""

    def __init__(self, facts: Facts, known: Callable[[Expr], Expr]) -> None:
        self.facts = facts
        self.known = known

    def total(self, expr: Expr) -> Expr:
        """Sum each term over the symbols that it marks."""
        parts = terms(expr)
        if len(parts) > 1:
            self.facts.use("linearity")
        return expanded(Add(*map(self._term, parts)))

    def opened(self, term: Expr, atoms: list[Expr]) -> Expr:
        """Merge into a term those of its sums that mention the atoms, with new bound symbols."""
        factors = []
        for factor in Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if (
                isinstance(base, Total)
                and exponent.is_Integer
                and exponent > 0
                and base.has(*atoms)
            ):
                factors += [self.body(base) for _ in range(exponent)]
            else:
                factors.append(factor)
        return Mul(*factors)

    def each(self, expr: Expr, mark: Over) -> Expr:
        """A product over indices, taken factor by factor."""
        index, lower, upper = mark.args
        varying, constant = split(expanded(expr), [index])
        result = sympy.S.One if constant == 1 else constant ** self.facts.length(lower, upper)
        for factor in Mul.make_args(varying):
            base, exponent = factor.as_base_exp()
            if not exponent.is_Integer:
                base, exponent = factor, 1
            if base != 1:
                result *= closed_product(base, mark) ** exponent
        return result

    def log(self, expr: Expr) -> Expr:
        """The log of a positive value. Only positive factors are split off."""
        result, rest = sympy.S.Zero, sympy.S.One
        for factor in Mul.make_args(expanded(expr)):
            base, exponent = factor.as_base_exp()
            if not is_positive(base):
                rest *= factor
            elif isinstance(base, Each):
                mark = self.facts.fresh(*base.args[1].args[1:])
                result += exponent * self.total(self.log(self._factor(base, mark)) * mark)
            else:
                result += exponent * sympy.log(base)
        self.facts.use("log of a product")
        return expanded(result + sympy.log(rest))

    def exp(self, expr: Expr) -> Expr:
        """The exponential of a sum is a product."""
        result = sympy.S.One
        for term in terms(expr):
            totals = [each for each in Mul.make_args(term) if isinstance(each, Total)]
            if len(totals) == 1 and [len(x.args) for x in markers(totals[0].args[0])] == [3]:
                (mark,) = markers(body := self.body(totals[0]))
                result *= self.each(sympy.exp(term / totals[0] * body / mark), mark)
            else:
                result *= sympy.exp(term)
        return result

    def body(self, total: Total) -> Expr:
        """The marked product that a sum stands for, with new bound symbols."""
        self.facts.spend()
        names = {mark.args[0]: self.facts.fresh(*mark.args[1:]) for mark in markers(total.args[0])}
        return replaced(total.args[0], {old: new.args[0] for old, new in names.items()})

    def _factor(self, product: Each, mark: Over) -> Expr:
        return replaced(product.args[0], {product.args[1].args[0]: mark.args[0]})

    def _term(self, term: Expr) -> Expr:
        self.facts.spend()
        if not (marks := markers(term)):
            return term
        merged = self.opened(term, [mark.args[0] for mark in marks])
        if merged != term:
            return self.total(merged)
        for mark in marks:
            inside, outside = split(term / mark, [mark.args[0]])
            if (value := self._single(inside, mark)) is not None:
                return self.total(outside * value)
        if (shorter := self._cancel_denominator(term, marks)) is not None:
            return self.total(shorter)
        groups, outside = _connected(term, marks)
        return outside * Mul(*(self.known(closed(group)) for group in groups))

    def _single(self, inside: Expr, mark: Over) -> Expr | None:
        """The sum over one symbol of the factors that mention it, where a rule gives it."""
        if len(mark.args) == 3:
            return self._over_indices(inside, mark)
        value, name = mark.args
        if isinstance(inside, Kernel) and inside.args[:2] == (name, value):
            if any(parent.has(value) for parent in inside.args[2:]):
                return None
            self.facts.use("marginalisation")
            return sympy.S.One
        if isinstance(name, Whole):
            return self._over_plate(inside, value, *name.args)
        total = closed(inside * mark)
        return None if (given := self.known(total)) == total else given

    def _over_indices(self, inside: Expr, mark: Over) -> Expr | None:
        index, lower, upper = mark.args
        if inside == 1:
            self.facts.use("equal terms")
            return self.facts.length(lower, upper)
        for factor in Mul.make_args(inside):
            base, exponent = factor.as_base_exp()
            if isinstance(base, Same) and exponent.is_positive and index in base.args:
                other = sum(base.args) - index
                if not other.has(index) and self.facts.within(other, lower, upper):
                    self.facts.use("diagonal of a double sum")
                    return replaced(inside, {index: other})
        return None

    def _over_plate(self, inside: Expr, family: Expr, name: Expr, size: Expr) -> Expr | None:
        """A sum over a whole plate of a product over its members is a product of sums."""
        powers = [factor.as_base_exp() for factor in Mul.make_args(inside)]
        if not all(isinstance(base, Each) and power.is_Integer for base, power in powers):
            return None
        if any(base.args[1].args[1:] != (1, size) for base, _ in powers):
            return None
        mark, value = self.facts.fresh(sympy.S.One, size), self.facts.fresh(name)
        body = Mul(*(self._factor(base, mark) ** power for base, power in powers))
        body = replaced(body, {Member(family, mark.args[0]): value.args[0]})
        return None if body.has(family) else self.each(self.total(body * value), mark)

    def _cancel_denominator(self, term: Expr, marks: list[Over]) -> Expr | None:
        """Sum first over the symbols that a denominator lacks, where that gives the denominator."""
        for factor in Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if isinstance(base, Total) and exponent.is_negative:
                inner = [mark for mark in marks if not base.has(mark.args[0])]
                for group in _connected(term, inner)[0]:
                    if closed(group) == base:
                        return term / group * base
        return None


def _connected(term: Expr, marks: list[Over]) -> tuple[list[Expr], Expr]:
    """The groups of factors that bound symbols tie together, and the factors that have none."""
    symbols = [mark.args[0] for mark in marks]
    groups = []
    while symbols:
        tied = [symbols.pop()]
        while more := [each for each in symbols if split(term, tied)[0].has(each)]:
            tied += more
            symbols = [each for each in symbols if each not in more]
        group, term = split(term, tied)
        groups.append(group)
    return groups, term
