"""One factor of a product: a number, a bracket, a fraction or a function, with its scripts."""

from __future__ import annotations

from fractions import Fraction

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import calculus, functions, names, scripts, tables
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.grammar import Grammar, refuse
from proofnotes.formulas.latex.items import (
    END,
    Cursor,
    Item,
    Kind,
    is_thousands_comma,
    spell,
    split,
    unbraced,
)
from proofnotes.formulas.latex.scope import Factor, Piece, Prefix
from proofnotes.formulas.latex.sketch import CONSTANT_TERM, DOTS
from proofnotes.formulas.tree import Node

MOST_DIGITS = 100
_DIGITS = frozenset("0123456789")
_ENDS_ARGUMENT = (known.FUNCTIONS.keys() - {r"\exp", r"\det", r"\tr"}) | {r"\int"}


def read_piece(grammar: Grammar, cursor: Cursor) -> Piece:
    first = cursor.peek()
    read = _read(grammar, cursor)
    if isinstance(read, Prefix):
        return read
    return Factor(
        scripts.with_scripts(grammar, cursor, read, first),
        ends_argument=first.sign in _ENDS_ARGUMENT,
        bracketed=first.bracket in known.ROUND,
        spaced=first.spaced,
    )


def _read(grammar: Grammar, cursor: Cursor) -> Node | Prefix:
    item = cursor.peek()
    if (indicator := functions.indicator(grammar, cursor)) is not None:
        return indicator
    if item.kind in (Kind.LETTER, Kind.TEXT):
        return names.read_name(grammar, cursor)
    if item.sign in _DIGITS or (item.sign == "." and cursor.peek(1).sign in _DIGITS):
        return _number(grammar, cursor)
    cursor.next()
    if item.kind is Kind.GROUP:
        return _group(grammar, item)
    match item.sign:
        case r"\frac":
            top, bottom = unbraced(cursor.next()), unbraced(cursor.next())
            derivative = calculus.leibniz(grammar, top, bottom, cursor)
            return derivative or tree.Div(grammar.expression(top), grammar.expression(bottom))
        case r"\binom":
            return tree.Call("binomial", (grammar.argument(cursor), grammar.argument(cursor)))
        case r"\sqrt":
            if cursor.peek().bracket != "[":
                return tree.Call("sqrt", (grammar.argument(cursor),))
            degree = grammar.expression(cursor.next().inside)
            return tree.Pow(grammar.argument(cursor), tree.Div(tree.number(1), degree))
        case r"\infty":
            return tree.INFINITY
        case r"\dots":
            return DOTS
        case r"\const":
            return CONSTANT_TERM
    for reader in (calculus.read_operator, functions.read_function):
        if (read := reader(grammar, cursor, item.sign)) is not None:
            return read
    raise refuse(item)


def _number(grammar: Grammar, cursor: Cursor) -> Node:
    before = cursor.items[cursor.place - 2 : cursor.place] if cursor.place > 1 else ()
    if (
        before
        and before[0].sign in ("^", "_")
        and before[1].sign in _DIGITS
        and not cursor.peek().spaced
    ):
        raise FormulaError(
            f"only the first digit of {spell(before)}{cursor.peek().text} is a script; add braces"
        )
    typed = ""
    while len(typed) <= MOST_DIGITS:
        item = cursor.peek()
        comma = spell(unbraced(item)) == "," if item.bracket == "{" else item.sign == ","
        if comma and is_thousands_comma(cursor.items, cursor.place) and typed.strip("0"):
            pass
        elif item.sign in _DIGITS:
            typed += item.sign
        elif "." not in typed and (item.sign == "." or (comma and item.bracket)):
            if cursor.peek(1).sign not in _DIGITS:
                break
            typed += "."
        else:
            break
        cursor.next()
    else:
        raise FormulaError(f"a number has more than {MOST_DIGITS} digits")
    number = tree.Number(Fraction(typed), typed if "." in typed else None)
    if cursor.take(r"\%"):
        return number if grammar.choices.pick("what a percent sign means") else _percent(number)
    if cursor.peek().sign == r"\frac" and "." not in typed:
        parts = [spell(unbraced(cursor.peek(ahead))) for ahead in (1, 2)]
        mixed = all(part and set(part) <= _DIGITS for part in parts) and cursor.peek(3).sign != "^"
        alone = cursor.peek(3).sign in ("+", "-") or cursor.peek(3) is END
        question = f"{typed} and a fraction may be a mixed number"
        if mixed and grammar.choices.pick(question, even=alone):
            return tree.Add((number, _fraction(grammar, cursor)))
    return number


def _percent(number: Node) -> Node:
    return tree.Div(number, tree.number(100))


def _fraction(grammar: Grammar, cursor: Cursor) -> Node:
    cursor.next()
    return tree.Div(grammar.argument(cursor), grammar.argument(cursor))


def _group(grammar: Grammar, group: Item) -> Node:
    if group.text in known.MATRICES:
        return tables.matrix(grammar, group)
    if group.text in ("cases", "dcases"):
        return tables.cases(grammar, group)
    if group.text in known.FENCES:
        return tree.Call(known.FENCES[group.text], (grammar.expression(group.inside),))
    if group.text == r"\langle" and len(parts := split(group.inside, ",")) == 2:
        first, second = map(grammar.expression, parts)
        return tree.Mul((tree.Call("transpose", (first,)), second))
    listed = any(
        item.sign == "," and not is_thousands_comma(group.inside, place)
        for place, item in enumerate(group.inside)
    )
    if group.text not in ("{", *known.ROUND) or listed:
        raise refuse(group)
    return grammar.expression(group.inside)
