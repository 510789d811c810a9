"""Statements: links between two sides, and conditions joined by words."""

import re
from itertools import pairwise
from typing import cast

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.arguments import read_arguments
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import Item, Items, Kind, has, split
from proofnotes.formulas.latex.scope import total
from proofnotes.formulas.latex.scripts import variable_from
from proofnotes.formulas.latex.sketch import CONSTANT_TERM, Optimum, Use, name_of
from proofnotes.formulas.tree import Node

PROPERTIES = {
    "symmetric": "symmetric",
    "positive definite": "positive_definite",
    "invertible": "invertible",
    "full rank": "full_rank",
}
_WORDS = ("and", "or", "for", "for all", "not")


def read_statement(grammar: Grammar, items: Items) -> Node:
    """A statement or, where the items have no relation, an expression."""
    items = [_as_sign(item) for item in items]
    if has(items, known.CONNECTIVES):
        first, *others = (read_statement(grammar, part) for part in split(items, known.CONNECTIVES))
        if len(others) != 1:
            raise FormulaError("write one implication at a time")
        return (tree.Equivalent if has(items, (r"\iff",)) else tree.Implies)(first, others[0])
    for word in ("for", "for all"):
        if len(parts := split(items, (word,))) == 2:
            return _for_all(grammar, read_statement(grammar, parts[0]), parts[1])
    for word, joined in (("or", tree.Or), ("and", tree.And)):
        if has(items, (word,)):
            return joined(tuple(read_statement(grammar, part) for part in split(items, (word,))))
    if len(items) == 2 and items[0].sign == "not":
        return tree.Not(read_statement(grammar, items[1:]))
    if len(items) == 1 and items[0].bracket == "(" and _states(items[0].inside):
        return read_statement(grammar, items[0].inside)
    if len(items) > 1 and items[-1].kind is Kind.TEXT and (said := _said_of(grammar, items)):
        return said
    if has(items, (r"\perp",)):
        return _independence(grammar, items)
    sides = [grammar.expression(side) for side in split(items, known.RELATIONS)]
    signs = [item.sign for item in items if item.sign in known.RELATIONS]
    links = [
        link(left, sign, right) for (left, right), sign in zip(pairwise(sides), signs, strict=True)
    ]
    return sides[0] if not links else links[0] if len(links) == 1 else tree.And(tuple(links))


def _states(items: Items) -> bool:
    return has([_as_sign(item) for item in items], {*known.RELATIONS, *known.CONNECTIVES, *_WORDS})


def _as_sign(item: Item) -> Item:
    word = {r"\land": "and", r"\lor": "or", r"\forall": "for all"}.get(item.sign)
    word = word or (item.text.strip() if item.kind is Kind.TEXT else None)
    return Item(Kind.SIGN, word, item.line) if word in _WORDS and word else item


def _for_all(grammar: Grammar, body: Node, scope: Items) -> Node:
    index, *values = split(scope, "=")
    variable = variable_from(grammar, index)
    if not values:
        return tree.ForAll(body, variable)
    if not has(values[0], (r"\dots",)):
        raise FormulaError(r"write a range of indices as i = 1, \dots, n")
    ends = split(values[0], ",")
    return tree.ForAll(body, variable, grammar.expression(ends[0]), grammar.expression(ends[-1]))


def _said_of(grammar: Grammar, items: Items) -> Node | None:
    words = re.sub(r"^(is|has) ", "", items[-1].text.strip())
    if words in PROPERTIES:
        return tree.Property(PROPERTIES[words], grammar.expression(items[:-1]))  # type: ignore[arg-type]
    if words in ("finite", "diverges"):
        return tree.Convergence(grammar.expression(items[:-1]), words == "finite")
    return None


def _independence(grammar: Grammar, items: Items) -> Node:
    sides = [side for side in split(items, (r"\perp",)) if side]
    if len(sides) != 2:
        raise FormulaError(r"\perp needs variables on both of its sides")
    opened = [
        [each for item in side for each in (item.inside if item.bracket == "(" else (item,))]
        for side in sides
    ]
    return tree.Independent(
        read_arguments(grammar, opened[0])[0], *read_arguments(grammar, opened[1])
    )


def link(left: Node, sign: str, right: Node) -> tree.Link:
    """A proportionality, or an equality up to a constant, comes with no variables as yet."""
    if sign == r"\propto":
        return tree.Proportional(left, right, ())
    if sign == r"\approx":
        return tree.Rounded(left, right, significant_digits(right))
    if sign in (":=", r"\equiv"):
        sign = "="
    if sign not in known.COMPARISONS:
        raise FormulaError(f"the relation {sign} is not one that can be checked")
    if sign != "=":
        return tree.Relation(left, right, cast(tree.Comparison, known.COMPARISONS[sign]))
    if isinstance(left, Optimum) and left.place:
        if isinstance(right, Optimum) and right.place and right.variable == left.variable:
            return tree.SameOptimiser(left.body, right.body, left.variable, left.sense, right.sense)
        return tree.Optimiser(left.body, right, left.variable, left.sense)
    match left:
        case tree.Indexed(Optimum(body, variable, sense, True), (tree.Variable() as index,)):
            return tree.Optimiser(body, right, variable, sense, index)
    bare = without_constant(left), without_constant(right)
    if bare != (left, right):
        return tree.UpToConstant(*bare, ())
    return _expansion(left, right) or tree.Relation(left, right)


def without_constant(side: Node, constant: Node = CONSTANT_TERM) -> Node:
    terms = side.terms if isinstance(side, tree.Add) else (side,)
    kept = [term for term in terms if term not in (constant, tree.Neg(constant))]
    return total(kept) if kept else tree.number(0)


def _expansion(left: Node, right: Node) -> tree.Expansion | None:
    """Reads a remainder such as O(x^2), O((x - a)^3) or O(n^{-1})."""
    if not isinstance(right, tree.Add):
        return None
    *kept, last = right.terms
    if not (isinstance(last, Use) and name_of(last.head) in ("O", r"\mathcal{O}")):
        return None
    size = last.args[0]
    inverted = isinstance(size, tree.Div) and size.numerator == tree.number(1)
    size = size.denominator if inverted and isinstance(size, tree.Div) else size
    step, order = (
        (size.base, size.exponent) if isinstance(size, tree.Pow) else (size, tree.number(1))
    )
    if isinstance(order, tree.Neg):
        inverted, order = not inverted, order.operand
    if not isinstance(order, tree.Number) or order.value.denominator != 1:
        return None
    match step:
        case tree.Variable():
            point = tree.INFINITY if inverted else tree.number(0)
            return tree.Expansion(left, total(kept), step, point, int(order.value))
        case tree.Add((tree.Variable() as variable, tree.Neg(point))) if not inverted:
            return tree.Expansion(left, total(kept), variable, point, int(order.value))
    return None


def significant_digits(node: Node) -> int:
    """How many the number shows, as in -0.0120 or 1.5 × 10^3; none if it is not a number."""
    match node:
        case tree.Neg(inner) | tree.Mul((inner, tree.Pow(tree.Number(), _))):
            return significant_digits(inner)
        case tree.Div(inner, hundred) if hundred == tree.number(100):
            return significant_digits(inner)
        case tree.Number(value, typed):
            return len((typed or str(value)).replace(".", "").lstrip("0"))
    return 0
