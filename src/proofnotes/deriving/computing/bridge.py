"""Lends a tree to SymPy, hiding the parts that SymPy does not know or must leave alone."""

from collections.abc import Callable

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.arrange import Habits, multiplied, tidy
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    free_variables,
    replace_parts,
    substitute,
    written_out,
)


class Bridge:
    """A hidden part becomes an unknown function of its scalar variables, and later comes back.

    Defined names are hidden too, unless they depend on a variable in `opening`.
    """

    def __init__(self, habits: Habits, opening: tuple[Node, ...] = ()) -> None:
        self._habits = habits
        self._opening = set(opening)
        self._hidden: dict[Node, tuple[sympy.Basic, tuple[Variable, ...]]] = {}

    def lend(self, node: Node) -> sympy.Expr:
        return to_sympy(replace_parts(node, self._hide))

    def take_back(self, value: sympy.Basic) -> Node:
        return tidy(replace_parts(from_sympy(value), self._restore), self._habits)

    def _hide(self, node: Node) -> Node | None:
        if isinstance(node, tree.Named) and self._opening & set(free_variables(node)):
            return replace_parts(written_out(node), self._hide)
        if isinstance(node, tree.Marked) and self._opening & set(free_variables(node)):
            return replace_parts(node.body, self._hide)
        if isinstance(node, tree.Mul) and shape_of(node) == SCALAR:
            groups = list(map(multiplied, split_product(node.factors)[0]))
            if len(groups) > 1:
                return tree.Mul(tuple(replace_parts(group, self._hide) for group in groups))
        if not _is_foreign(node):
            return None
        if node not in self._hidden:
            scalars = tuple(
                each for each in free_variables(node) if isinstance(each.symbol, sympy.Symbol)
            )
            self._hidden[node] = sympy.Function(f"hidden{len(self._hidden)}", real=True), scalars
        function, scalars = self._hidden[node]
        return tree.Apply(function, scalars)

    def _restore(self, node: Node) -> Node | None:
        for part, (function, scalars) in self._hidden.items():
            if isinstance(node, tree.Apply) and node.function == function:
                values = (replace_parts(each, self._restore) for each in node.args)
                return substitute(part, dict(zip(scalars, values, strict=True)))
        return None


def _is_foreign(node: Node) -> bool:
    if isinstance(node, tree.Ranged) and node.lower is None:
        return True
    kinds = tree.Probability | tree.Moment | tree.SimplexIntegral | tree.Named | tree.Marked
    if shape_of(node) != SCALAR or isinstance(node, tree.Statement):
        return False
    return isinstance(node, kinds) or any(shape_of(part) != SCALAR for part in children(node))


def through_sympy(
    node: Node,
    change: Callable[[sympy.Expr], sympy.Expr],
    habits: Habits,
    opening: tuple[Node, ...] = (),
) -> Node:
    bridge = Bridge(habits, opening)
    return bridge.take_back(change(bridge.lend(node)))
