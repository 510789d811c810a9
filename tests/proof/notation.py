"""Claims written on one line, as `claim ; condition ; condition`."""

import re
from pathlib import Path

import sympy

from proofnotes.checker.proof.prover import prove
from proofnotes.formulas import tree
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Setting

NAMES = {
    symbol.name: symbol
    for symbol in (
        *sympy.symbols("x y z t u r mu", real=True),
        *sympy.symbols("a b c s v lam", positive=True),
        *sympy.symbols("n N K", integer=True, positive=True),
        *sympy.symbols("m M", integer=True, nonnegative=True),
        *sympy.symbols("i j k", integer=True),
        *(sympy.IndexedBase(name, real=True) for name in "XYW"),
        *(sympy.IndexedBase(name, positive=True) for name in ("P", "Q", "A", "theta")),
        sympy.IndexedBase("C", integer=True, nonnegative=True),
        *(sympy.Function(name) for name in "fg"),
    )
}

# Statements that the formula language has no word for: `kind[options] left ~ right`.
LINKS = {
    "argmax": lambda *sides, v, index=None: tree.Optimiser(*sides, v, "max", index),
    "argmin": lambda *sides, v, index=None: tree.Optimiser(*sides, v, "min", index),
    "same": lambda *sides, v: tree.SameOptimiser(*sides, v),
    "flipped": lambda *sides, v: tree.SameOptimiser(*sides, v, "max", "min"),
    "rounded": lambda *sides, digits: tree.Rounded(*sides, int(digits.value)),
    "taylor": lambda *sides, v, at, order: tree.Expansion(*sides, v, at, int(order.value)),
}


def formula(text):
    return read_python(text, NAMES)


def statement(text):
    if found := re.fullmatch(r"(\w+)\[(.*?)\] (.*) ~ (.*)", text):
        kind, options, *sides = found.groups()
        pairs = (option.split("=") for option in options.split(", "))
        return LINKS[kind](*map(formula, sides), **{name: formula(each) for name, each in pairs})
    return formula(text)


def read(line):
    """The claim and its setting. The condition `where defined` leaves out undefined points."""
    claim, *conditions = (part.strip() for part in line.split(";"))
    given = tuple(formula(each) for each in conditions if each != "where defined")
    return statement(claim), Setting(given, where_defined="where defined" in conditions)


def rules(line):
    return prove(*read(line))


def _lines(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def true_claims():
    return _lines("true_claims.txt")


def refusals():
    """Pairs of a rule's name and a false claim that it must refuse."""
    return [tuple(line.split(": ", 1)) for line in _lines("refusals.txt")]
