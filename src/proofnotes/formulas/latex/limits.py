"""Refuses a sketch that is too deep to walk, or has a number too large to compute."""

import math

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children

DEEPEST_TREE = 60
MOST_NODES = 5_000
MOST_DIGITS = 100_000


def require_tractable(node: Node) -> Node:
    level, count = [node], 0
    for _ in range(DEEPEST_TREE):
        count += len(level)
        if count > MOST_NODES:
            raise FormulaError(f"the formula has more than {MOST_NODES} parts; split it")
        level = [child for each in level for child in children(each)]
    if level:
        raise FormulaError(f"the formula is more than {DEEPEST_TREE} operations deep; split it")
    _digits(node)
    return node


def _digits(node: Node) -> float | None:
    """A bound on the digits that the node's exact value needs, if it has no symbol."""
    sizes = [_digits(child) for child in children(node)]
    known = [size for size in sizes if size is not None]
    match node:
        case tree.Number(value):
            return math.log10(max(abs(value.numerator), value.denominator))
        case tree.Pow() if sizes[1] is not None and _is_whole(node.exponent):
            size = (1.0 if sizes[0] is None else sizes[0]) * 10 ** min(sizes[1], 20)
        case tree.Call("factorial" | "factorial2" | "gamma" | "exp") if known and _is_whole(
            node.args[0]
        ):
            size = known[0] * 10 ** min(known[0], 20)
        case tree.Add() if known == sizes:
            size = max(known) + math.log10(len(known))
        case tree.Mul() | tree.Div() | tree.Neg() if known == sizes:
            size = sum(known)
        case _:
            return None
    if size > MOST_DIGITS:
        raise FormulaError(f"a number in the formula would have more than {MOST_DIGITS:,} digits")
    return size if known == sizes else None


def _is_whole(node: Node) -> bool:
    """Whether no fraction or decimal makes the number far smaller than its count of digits."""
    if isinstance(node, tree.Div) or (isinstance(node, tree.Number) and node.value.denominator > 1):
        return False
    return all(map(_is_whole, children(node)))
