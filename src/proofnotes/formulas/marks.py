"""Colours on subterms."""

from typing import get_args

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import map_children


def coloured(body: Node, colour: tree.Colour, label: str | None = None) -> tree.Marked:
    if colour not in (colours := get_args(tree.Colour)):
        raise FormulaError(f"{colour!r} is not one of the colours: {', '.join(colours)}")
    return tree.Marked(body, colour, label)


def with_mark(node: Node, marked: tree.Marked) -> Node:
    """Mark each occurrence of `marked.body`, also as neighbouring factors of a longer product."""
    if node == marked.body:
        return marked
    if isinstance(node, tree.Mul) and isinstance(marked.body, tree.Mul):
        factors, run = node.factors, marked.body.factors
        for start in range(len(factors)):
            if factors[start : start + len(run)] == run:
                return tree.Mul((*factors[:start], marked, *factors[start + len(run) :]))
    return map_children(node, lambda part: with_mark(part, marked))
