"""Matrices written out, and definitions by cases."""

import re

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.arguments import comparison
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import Item, Items, Kind, split
from proofnotes.formulas.latex.nesting import nest
from proofnotes.formulas.latex.tokens import tokenise
from proofnotes.formulas.tree import Node


def _cells(table: Item) -> list[list[Items]]:
    return [split(row, "&") for row in split(table.inside, (r"\\",)) if row]


def matrix(grammar: Grammar, table: Item) -> Node:
    rows = tuple(tuple(map(grammar.expression, row)) for row in _cells(table))
    if len({len(row) for row in rows}) != 1:
        raise FormulaError("the rows of a matrix differ in length")
    return tree.Call("det", (tree.Matrix(rows),)) if table.text == "vmatrix" else tree.Matrix(rows)


def cases(grammar: Grammar, table: Item) -> Node:
    rows = _cells(table)
    if not rows or any(len(row) != 2 for row in rows):
        raise FormulaError("each case needs a value, then &, then its condition")
    values = tuple(grammar.expression(_unpunctuated(value)) for value, _ in rows)
    return tree.Piecewise(values, tuple(_condition(grammar, condition) for _, condition in rows))


def _unpunctuated(items: Items) -> Items:
    return items[:-1] if items and items[-1].sign in (",", ".", ";") else items


def _condition(grammar: Grammar, items: Items) -> Node:
    if items and items[0].kind is Kind.TEXT:
        words = items[0].text.strip()
        if re.fullmatch(r"(otherwise|else|elsewhere|o\.?w)\W*", words):
            return tree.Truth(True)
        rest = re.sub(r"^(if|for|when)\b|\$", "", words)
        items = [*nest(tokenise(rest, items[0].line)), *items[1:]]
    return comparison(grammar, _unpunctuated(items))
