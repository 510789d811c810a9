"""Every formula that is printed for the course reads back to an equal expression."""

import importlib
import pkgutil
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
import sympy

import derivations
from proofnotes.checker.judge import check
from proofnotes.deriving.derivation import Derived
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.grammar import Usage
from proofnotes.formulas.latex.reader import read_items, read_latex, read_sketch
from proofnotes.formulas.latex.settling import Notation
from proofnotes.formulas.latex.sketch import name_of
from proofnotes.formulas.printing.latex import latex
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.walk import children, descendants, map_children, unfold

COURSE = {
    each.name: each
    for module in pkgutil.iter_modules(derivations.__path__)
    for each in vars(importlib.import_module(f"derivations.{module.name}")).values()
    if isinstance(each, Derived)
}


def sketch(source):
    return read_sketch(read_items(source), Usage(), Choices())


def spelled(source):
    """A name that the grammar knows as a function, such as expit, needs no declaration."""
    with suppress(FormulaError):
        return name_of(sketch(source)) or source
    return source


def notation_of(formula):
    """What a reader of the page knows: which symbol or definition each name stands for."""
    known = Notation()
    for node in descendants(formula):
        match node:
            case tree.Variable(symbol):
                known.symbols[spelled(latex(node))] = node
                if not isinstance(symbol, sympy.Symbol):
                    known.families[spelled(name_latex(symbol.name))] = node
            case tree.Apply(function):
                known.functions[spelled(name_latex(function.__name__))] = function
            case tree.Named(definition, ()):
                known.terms[sketch(latex(node))] = known.symbols[spelled(latex(node))] = node
            case tree.Named(definition, args):
                head = latex(node).partition("(")[0].removesuffix(r"\left")
                table = known.definitions if shape_of(args[0]) == SCALAR else known.of_vectors
                table[spelled(head), len(args)] = definition
    return known


def meaning(node):
    """The tree without what print cannot show: the grouping of sums, products and signs."""
    node = map_children(node, meaning)
    match node:
        case tree.Add(parts) | tree.Mul(parts) | tree.And(parts):
            flat = [
                each
                for part in parts
                for each in (
                    next(iter(vars(part).values())) if type(part) is type(node) else [part]
                )
            ]
            if isinstance(node, tree.Mul) and isinstance(flat[0], tree.Neg):
                return tree.Neg(meaning(tree.Mul((flat[0].operand, *flat[1:]))))
            return type(node)(tuple(flat))
        case tree.Number(value):
            return tree.number(value)
        case tree.Proportional() | tree.UpToConstant():
            return replace(node, variables=())
    return node


def equal(first, second):
    """The same tree, but for parts with two spellings, whose values the checker compares."""
    shells = [map_children(each, lambda _: tree.INFINITY) for each in (first, second)]
    if shells[0] == shells[1] and all(map(equal, children(first), children(second))):
        return True
    if isinstance(first, tree.Statement) or isinstance(second, tree.Statement):
        return False
    return check(tree.Relation(first, second), Setting()).status.passes


def read_back(formula):
    return read_latex(latex(formula), notation_of(formula))


@pytest.mark.parametrize("name", COURSE)
def test_each_line_and_condition_reads_back(name):
    lines = COURSE[name].written.lines
    formulas = (each for line in lines for each in (line.shown or line.claim, *line.setting.given))
    for formula in dict.fromkeys(formulas):
        assert equal(meaning(unfold(read_back(formula))), meaning(unfold(formula))), latex(formula)


def test_the_comparison_can_say_no():
    known = Notation({name: tree.Variable(sympy.Symbol(name)) for name in "abc"})
    sources = ["a - b + c", "a - (b + c)", "a - b c", "(a - b) c", "a/(b c)", "(a/b) c"]
    formulas = [meaning(read_latex(each, known)) for each in [*sources, "a < b", r"a \leq b"]]
    assert not any(equal(*pair) for pair in combinations(formulas, 2))
