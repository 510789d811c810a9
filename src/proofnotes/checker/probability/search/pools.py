"""The values that parameters and random variables take in a table."""

from collections.abc import Iterable
from fractions import Fraction

import sympy
from flint import fmpq

from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants

COUNTS = [fmpq(each) for each in (1, 2, 3)]
SMALL = [fmpq(each) for each in (0, 1, 2, 3, -1, -2)]
UNIT = [fmpq(*each) for each in ((1, 4), (2, 3), (1, 2), (1, 5), (5, 7))]
WIDE = [fmpq(*each) for each in ((-1, 1), (2, 1), (5, 1), (-7, 2), (1, 3), (-1, 5), (3, 2), (9, 1))]


def near_thresholds(conditions: Iterable[Node]) -> list[fmpq]:
    """Values on and about each number that the conditions mention."""
    nodes = (node for each in conditions for node in descendants(each))
    numbers = sorted({node.value for node in nodes if isinstance(node, tree.Number)})
    steps = (0, 1, -1, 2, -2, Fraction(1, 8), Fraction(-1, 8))
    values = (sign * number + step for sign in (1, -1) for number in numbers for step in steps)
    return [fmpq(value.numerator, value.denominator) for value in values]


def allowed(variable: Variable | sympy.FunctionClass, values: Iterable[fmpq]) -> list[fmpq]:
    """The values that meet a symbol's or a function's assumptions, each once."""
    owner = variable.symbol if isinstance(variable, Variable) else variable
    if isinstance(owner, sympy.MatrixSymbol):
        return list(dict.fromkeys(values))
    facts = owner.assumptions0 if isinstance(variable, Variable) else owner.default_assumptions
    tests = {
        "integer": lambda x: x.q == 1,
        "even": lambda x: x.q == 1 and x.p % 2 == 0,
        "odd": lambda x: x.q == 1 and x.p % 2 == 1,
        "prime": lambda x: x.q == 1 and sympy.isprime(int(x.p)),
        "positive": lambda x: x > 0,
        "negative": lambda x: x < 0,
        "zero": lambda x: x == 0,
    }
    active = [(test, facts[name]) for name, test in tests.items() if facts.get(name) is not None]
    return [x for x in dict.fromkeys(values) if all(test(x) == truth for test, truth in active)]
