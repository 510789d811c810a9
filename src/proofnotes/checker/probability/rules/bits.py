"""A variable whose only values are 0 and 1: its sums have two terms, and its chances add to 1."""

import sympy
from sympy import Expr

from proofnotes.checker.probability.rules.reading import Reader
from proofnotes.checker.probability.rules.terms import (
    Each,
    Kernel,
    Total,
    label,
    markers,
    replaced,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import substitute


def bits(reader: Reader) -> set[Expr]:
    variables = reader.variables
    return {
        label(name)
        for name, variable in variables.random.items()
        if name not in variables.plates | variables.integrated
        and variable.symbol.is_integer
        and reader.facts.within(variable.symbol, sympy.S.Zero, sympy.S.One)
        and _takes_both_values(variable, variables.support(name), reader)
    }


def _takes_both_values(variable: Variable, support: list[Node], reader: Reader) -> bool:
    symbol = variable.symbol
    cases = (substitute(each, {variable: tree.number(k)}) for each in support for k in (0, 1))
    return symbol.is_zero is None and symbol.is_even is None and all(map(reader.facts.holds, cases))


def written_out(expr: Expr, names: set[Expr], reader: Reader) -> Expr:
    def again(part: Expr) -> Expr:
        return written_out(part, names, reader)

    reader.facts.spend()
    if isinstance(expr, Kernel):
        name, value, *parents = expr.args
        if name in names and value == 0:
            return 1 - reader.sums.known(Kernel(name, sympy.S.One, *parents))
        return reader.sums.known(expr)
    if isinstance(expr, Total):
        body = reader.sums.body(expr)
        for mark in markers(body):
            if len(mark.args) == 2 and mark.args[1] in names:
                cases = (replaced(body / mark, {mark.args[0]: sympy.S(each)}) for each in (0, 1))
                return again(reader.sums.total(sum(cases)))
        return reader.sums.total(again(body))
    if not expr.args or isinstance(expr, Each):
        return expr
    return expr.func(*map(again, expr.args))
