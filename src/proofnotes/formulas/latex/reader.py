"""Reads one formula whose names are all declared."""

from collections.abc import Callable, Mapping

from proofnotes.errors import FormulaError
from proofnotes.formulas.latex.choices import Choices, readings
from proofnotes.formulas.latex.grammar import Grammar, Usage
from proofnotes.formulas.latex.items import Item, Items
from proofnotes.formulas.latex.limits import require_tractable
from proofnotes.formulas.latex.macros import USUAL_MACROS, Macro, expand
from proofnotes.formulas.latex.nesting import nest
from proofnotes.formulas.latex.settling import Notation, settle
from proofnotes.formulas.latex.statements import read_statement
from proofnotes.formulas.latex.tokens import tokenise
from proofnotes.formulas.tree import Node


def read_items(
    source: str, macros: Mapping[str, Macro] = USUAL_MACROS, line: int = 1
) -> list[Item]:
    return nest(expand(tokenise(source, line), macros))


def read_sketch(items: Items, usage: Usage, choices: Choices) -> Node:
    return require_tractable(read_statement(Grammar(usage, choices), items))


def read_latex(source: str, notation: Notation) -> Node:
    """The tree of an expression or a statement.

    Raises `FormulaError` for what the grammar does not know, for a name that is not declared, and
    for a formula with two readings that are as natural as each other.
    """
    items = read_items(source)
    functions = frozenset({*notation.functions, *(name for name, _ in notation.definitions)})
    values = frozenset({*notation.symbols, *notation.families})
    usage = Usage(functions, values, declared=True)
    return settle(only_reading(lambda choices: read_sketch(items, usage, choices)), notation)


def only_reading(read: Callable[[Choices], Node]) -> Node:
    (first, choices), *others = readings(read, usual_only=True)
    if isinstance(first, FormulaError):
        raise first
    if any(other != first for other, _ in others):
        question = next(fork.question for fork in choices.forks if fork.even)
        raise FormulaError(f"the formula is ambiguous: {question}; add brackets")
    return first
