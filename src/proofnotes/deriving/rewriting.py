"""The ways to make a move that keeps the value of the line above."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy

from proofnotes.deriving.computing.bridge import through_sympy
from proofnotes.deriving.desk import Desk, Move
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, negated, terms_of, tidy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Link, Node
from proofnotes.formulas.walk import (
    children,
    descendants,
    map_children,
    replace_parts,
    written_out,
)
from proofnotes.formulas.walk import substitute as substitute_variables

_ZERO = tree.number(0)


def rewriting(rewrite: Callable[[Node, Desk], Node], *, tidies: bool = False) -> Move:
    """A move that keeps the value. On an equation, it works on each side."""

    def on_sides(node: Node, desk: Desk) -> Node:
        if isinstance(node, tree.Relation | tree.And | tree.Or):
            return map_children(node, lambda side: on_sides(side, desk))
        return rewrite(node, desk)

    def link(above: Node, desk: Desk) -> Link:
        below = on_sides(above, desk)
        if below == above and not tidies:
            raise FormulaError(f"this move changes nothing in {printed(above).text}")
        joined = tree.Equivalent if isinstance(above, tree.Statement) else tree.Relation
        return joined(above, below)

    return Move(link, tidies)


def each_part(kind: Any, value: Callable[[Any, Desk], Node]) -> Move:
    """A move that works out each part of one kind, from the inside out."""

    def rewrite(node: Node, desk: Desk) -> Node:
        inner = map_children(node, lambda part: rewrite(part, desk))
        if isinstance(inner, kind):
            return value(inner, desk)
        if inner == node:
            return node
        if isinstance(inner, tree.At):
            return _put_in(inner)
        if isinstance(inner, tree.Neg) and isinstance(inner.operand, tree.Add):
            return added([negated(term) for term in inner.operand.terms])
        if not isinstance(inner, tree.Add):
            return _evaluated(inner, desk) if _ZERO in children(inner) else tidy(inner, desk.habits)
        terms = terms_of(inner)
        cancels = any(each == _ZERO or negated(each) in (*terms, _ZERO) for each in terms)
        return _evaluated(inner, desk) if cancels else spliced(inner)

    return rewriting(rewrite)


def _by_sympy_alone(node: Node, desk: Desk) -> Node:
    return through_sympy(node, lambda expr: expr, desk.habits)


def _evaluated(node: Node, desk: Desk) -> Node:
    """With arithmetic such as 1 - 1 carried out, if there is any."""
    is_arithmetic = isinstance(node, tree.Add | tree.Mul | tree.Div | tree.Pow | tree.Neg)
    if not is_arithmetic or shape_of(node) != SCALAR:
        return node
    return min(node, _by_sympy_alone(node, desk), key=_size)


def _put_in(node: tree.At) -> Node:
    return substitute_variables(node.body, {node.variable: node.value})


def by_sympy(
    change: Callable[[sympy.Expr], sympy.Expr], prepare: Callable[[Node], Node] = lambda node: node
) -> Move:
    """Where `change` finds nothing to do, it tries again with the defined names written out."""

    def rewrite(node: Node, desk: Desk) -> Node:
        def in_arguments(part: Node) -> Node | None:
            if isinstance(part, tree.Moment):
                return replace(part, operands=tuple(rewrite(each, desk) for each in part.operands))
            is_call = isinstance(part, tree.Named)
            return map_children(part, lambda arg: _evaluated(arg, desk)) if is_call else None

        changed = through_sympy(prepare(replace_parts(node, in_arguments)), change, desk.habits)
        opened = opened_once(node, desk)
        is_idle = _size(changed) >= _size(node) and changed == _by_sympy_alone(node, desk)
        if opened == node or not is_idle:
            return changed
        inside = rewrite(opened, desk)
        return node if inside == opened else inside

    return rewriting(rewrite, tidies=True)


def _size(node: Node) -> int:
    return len(list(descendants(node)))


def spliced(node: Node) -> Node:
    """Drop the brackets that putting a sum into a sum would leave."""
    node = map_children(node, spliced)
    return added(terms_of(node)) if isinstance(node, tree.Add) else node


def opened_once(node: Node, desk: Desk) -> Node:
    def opened(part: Node) -> Node | None:
        if isinstance(part, tree.At):
            return _put_in(part)
        return spliced(written_out(part)) if isinstance(part, tree.Named) else None

    return replace_parts(node, opened)
