"""Symbols, members of families, and arbitrary smooth functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy

from proofnotes.checker.proof.values import (
    ANY,
    Atom,
    Signs,
    Substitution,
    Unproved,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


class Symbol(Atom):
    """A scalar, or the name of a family or a matrix. A fresh symbol's name is a number."""

    def __init__(self, args: tuple[Any, ...], serial: int) -> None:
        super().__init__(args, serial)
        self.name, self.integer, self.declared = args
        self.symbols = frozenset({self})

    def __repr__(self) -> str:
        return f"_{self.name}" if self.is_fresh else str(self.name)

    @property
    def is_fresh(self) -> bool:
        return isinstance(self.name, int)

    @property
    def is_bound(self) -> bool:
        """Is it the standard name of a sum's or an integral's variable?"""
        return isinstance(self.name, str)

    def signs(self, ctx: Context) -> Signs:
        return self.declared

    def is_integer(self, ctx: Context) -> bool:
        return self.integer or self in ctx.integers

    def is_continuous(self, symbol: Atom) -> bool:
        return True

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        return values[self] if self in values else ctx.rewritten(self)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        return Value.of(1)


def declared_signs(symbol: sympy.Basic) -> Signs:
    if isinstance(symbol, sympy.MatrixSymbol):
        return ANY
    excluded = {-1: symbol.is_negative, 0: symbol.is_zero, 1: symbol.is_positive}
    return frozenset(sign for sign, answer in excluded.items() if answer is not False)


class Member(Atom):
    """x[i]. Members at different indices are unrelated, which assumes nothing."""

    @property
    def family(self) -> Symbol:
        return self.args[0].atoms[0]

    def signs(self, ctx: Context) -> Signs:
        return self.family.declared

    def is_integer(self, ctx: Context) -> bool:
        return self.family.integer

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        if self.family in values:
            raise Unproved("cannot substitute for a whole family")
        return member(self.family, [ctx.substitute(each, values) for each in self.args[1:]], ctx)


def member(family: Symbol, indices: Sequence[Value], ctx: Context) -> Value:
    atom = ctx.intern(Member, (family.value, *indices))
    ctx.instantiate(atom)
    return ctx.rewritten(atom)


class Applied(Atom):
    """A partial derivative, perhaps of order zero, of a function that is smooth everywhere."""

    continuous = True

    def signs(self, ctx: Context) -> Signs:
        function, orders = self.args[:2]
        assumed = function.default_assumptions
        excluded = {-1: "negative", 0: "zero", 1: "positive"}
        found = frozenset(s for s, name in excluded.items() if assumed.get(name) is not False)
        return ANY if any(orders) else found

    def rebuilt(self, ctx: Context, values: Substitution) -> Value:
        arguments = [ctx.cancel(ctx.substitute(each, values)) for each in self.parts]
        return ctx.atom(Applied, *self.args[:2], *arguments)

    def derivative(self, ctx: Context, symbol: Symbol) -> Value:
        function, orders = self.args[:2]
        terms = []
        for place, argument in enumerate(self.parts):
            raised = tuple(order + (each == place) for each, order in enumerate(orders))
            partial = ctx.atom(Applied, function, raised, *self.parts)
            terms.append(partial * ctx.derivative(argument, symbol))
        return total(terms)
