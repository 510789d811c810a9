"""Lends a tree to SymPy, hiding the parts that SymPy does not know or must leave alone."""

from collections.abc import Callable

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.arrange import Habits, added, arrange, multiplied, terms_of, tidy
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.to_sympy import is_matrix, to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    descendants,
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
        node = from_sympy(value.replace(_is_by_function, _at_function))
        node = replace_parts(node, _with_plain_variable)
        return tidy(replace_parts(node, self._restore), self._habits)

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
        if isinstance(node, tree.Named):  # f(w x) and f(x w) must cancel
            node = tidy(node, self._habits)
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


def _is_by_function(part: sympy.Basic) -> bool:
    """SymPy writes f'(g(x)) as a derivative by g(x)."""
    return isinstance(part, sympy.Derivative) and part.variables[0].is_Function


def _at_function(part: sympy.Derivative) -> sympy.Expr:
    inner, nameless = part.variables[0], sympy.Dummy()
    return sympy.Subs(part.xreplace({inner: nameless}), nameless, inner)


def _with_plain_variable(node: Node) -> Node | None:
    """A letter for the variable that SymPy made up for a derivative at a point."""
    if not (isinstance(node, tree.At) and node.variable.symbol.is_Dummy):
        return None
    taken = {each.symbol.name for each in free_variables(node)}
    plain = Variable(sympy.Symbol(next(name for name in "uvstz" if name not in taken), real=True))
    at = tree.At(substitute(node.body, {node.variable: plain}), plain, node.value)
    return replace_parts(at, _with_plain_variable)


def _is_foreign(node: Node) -> bool:
    if isinstance(node, tree.Ranged) and node.lower is None:
        return True
    kinds = tree.Probability | tree.Moment | tree.SimplexIntegral | tree.Named | tree.Marked
    if shape_of(node) != SCALAR or isinstance(node, tree.Statement):
        return False
    return isinstance(node, kinds) or any(shape_of(part) != SCALAR for part in children(node))


def _in_weights(node: Node, change: Callable[[Node], Node], habits: Habits) -> Node:
    """Change the scalar in front of each product of matrices."""
    weights: dict[Node, list[Node]] = {}
    for term in terms_of(node):
        size = term.operand if isinstance(term, tree.Neg) else term
        groups, chain = split_product(size.factors if isinstance(size, tree.Mul) else [size])
        weight = multiplied(list(map(multiplied, groups)))
        weights.setdefault(multiplied(chain), []).append(
            weight if size is term else tree.Neg(weight)
        )
    changed = [(change(added(parts)), matrix) for matrix, parts in weights.items()]
    terms = [tidy(tree.Mul(pair), habits) for pair in changed if pair[0] != tree.number(0)]
    return added(terms) if terms else tree.Zeros(*map(from_sympy, shape_of(node)))


def through_sympy(
    node: Node,
    change: Callable[[sympy.Expr], sympy.Expr],
    habits: Habits,
    opening: tuple[Node, ...] = (),
) -> Node:
    parts = list(descendants(node))
    is_explicit = not any(
        isinstance(each.symbol, sympy.MatrixSymbol) for each in free_variables(node)
    )
    if is_explicit and any(isinstance(each, tree.Matrix) for each in parts):
        value = to_sympy(node).doit()
        value = value.as_explicit().applyfunc(change) if is_matrix(value) else change(value)
        return arrange(value, habits)
    if isinstance(node, tree.Add | tree.Neg | tree.Mul) and shape_of(node) != SCALAR:
        return _in_weights(
            node, lambda weight: through_sympy(weight, change, habits, opening), habits
        )
    bridge = Bridge(habits, opening)
    return bridge.take_back(change(bridge.lend(node)))
