"""Puts a model's formulas in place of its probabilities."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.setting import Density, Setting
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    descendants,
    free_variables,
    map_children,
    replace_parts,
    substitute,
    unfold,
    written_out,
)

Judge = Callable[[Node, Setting], bool]


def is_probabilistic(node: Node) -> bool:
    kinds = tree.Probability | tree.Moment | tree.Independent
    return any(isinstance(part, kinds) for part in descendants(unfold(node)))


def with_densities(node: Node, setting: Setting, holds: Judge) -> Node:
    """Replace each probability and moment that the setting has a formula for.

    A formula is right only on its support, so a probability stays as it is unless `holds` confirms
    that its values lie there.
    """
    return _Replacer(setting, holds).visit(node)


@dataclass(frozen=True)
class _Replacer:
    setting: Setting
    holds: Judge
    off_support: frozenset[Node] = frozenset()

    def visit(self, node: Node) -> Node:
        if not is_probabilistic(node):
            return self._with_limits(node)
        match node:
            case tree.Probability((outcome,), given):
                return self._probability(outcome, given) or node
            case tree.Moment(name, operands, given):
                return self._moment(name, tuple(map(self.visit, operands)), given) or node
            case tree.Named():
                return self.visit(written_out(node))
            case tree.Binder():
                inner = map_children(node, self._inside(node).visit)
                return inner if is_probabilistic(inner) else self._with_limits(inner)
        return map_children(node, self.visit)

    def _support(self, variable: Node) -> tree.Binder | None:
        family = variable.base if isinstance(variable, tree.Indexed) else variable
        known = (each for each in self.setting.densities if _whole(each.variable) == family)
        return next((each.support for each in known), None)

    def _with_limits(self, node: Node) -> Node:
        """A sum or an integral over all of a random variable's values gets its limits."""
        node = map_children(node, self._with_limits)
        if isinstance(node, tree.Ranged) and node.lower is None:
            support = self._support(node.variable)
            if support and isinstance(support, tree.Sum) == isinstance(node, tree.Sum):
                return replace(support, body=node.body, variable=node.variable)
        return node

    def _inside(self, binder: tree.Binder) -> "_Replacer":
        variable, support = binder.variable, self._support(binder.variable)
        given = [each for each in self.setting.given if variable not in free_variables(each)]
        if isinstance(binder, tree.Ranged) and binder.lower and binder.upper:
            given += _between(binder.lower, variable, binder.upper).parts
        limited = self._with_limits(replace(binder, body=variable))
        on_support = support is not None and limited == replace(support, body=variable)
        off_support = self.off_support - {variable} if on_support else self.off_support | {variable}
        return _Replacer(replace(self.setting, given=tuple(given)), self.holds, off_support)

    def _density(self, outcome: Node, given: tuple[Node, ...]) -> Density | None:
        variables = [_split(item)[0] for item in given]
        for density in self.setting.densities:
            same_kind = isinstance(density.variable, type(outcome))
            same = same_kind and _whole(density.variable) == _whole(outcome)
            if (
                same
                and density.given == frozenset(variables)
                and len(variables) == len(density.given)
            ):
                return density
        return None

    def _probability(self, outcome: Node, given: tuple[Node, ...]) -> Node | None:
        variable, value = _split(outcome)
        density = self._density(variable, given)
        if density is None or not all(map(self._on_support, (outcome, *given))):
            return None
        values = {old: new for old, new in map(_split, given) if isinstance(old, Variable)}
        if isinstance(density.variable, Variable):
            return substitute(density.value, {**values, density.variable: value})
        slot = Variable(sympy.Dummy())
        formula = replace_parts(
            density.value, lambda part: slot if part == density.variable else None
        )
        return substitute(formula, {**values, slot: value})

    def _on_support(self, item: Node) -> bool:
        variable, value = _split(item)
        if value == variable:
            return _whole(variable) not in self.off_support
        support = self._support(variable)
        if not (isinstance(support, tree.Ranged) and support.lower and support.upper):
            return False
        if isinstance(support, tree.Sum) and not to_sympy(value).is_integer:
            return False
        within = _between(support.lower, value, support.upper)
        return self.holds(within, Setting(self.setting.given))

    def _moment(
        self, name: str, operands: tuple[Node, ...], given: tuple[Node, ...]
    ) -> Node | None:
        if name != "E":
            first, last = operands[0], operands[-1]
            product = tree.Pow(first, tree.number(2)) if first == last else tree.Mul(operands)
            means = [self._moment("E", (each,), given) for each in (product, first, last)]
            if means[0] and means[1] and means[2] and not _has_matrix(product):
                both = (
                    tree.Pow(means[1], tree.number(2))
                    if first == last
                    else tree.Mul((means[1], means[2]))
                )
                return tree.Add((means[0], tree.Neg(both)))
            return None
        (operand,) = operands
        random = self.setting.graph.variables if self.setting.graph else ()
        unknown = [each for each in free_variables(operand) if each in random and each not in given]
        if len(unknown) != 1 or is_probabilistic(operand):
            return None
        density = replace(self, off_support=self.off_support - {unknown[0]})._probability(
            unknown[0], given
        )
        support = self._support(unknown[0])
        return support and density and replace(support, body=tree.Mul((operand, density)))


def _has_matrix(node: Node) -> bool:
    return any(isinstance(each.symbol, sympy.MatrixSymbol) for each in free_variables(node))


def _split(item: Node) -> tuple[Node, Node]:
    """The random variable of an item, and its value."""
    is_event = isinstance(item, tree.Relation) and item.sign == "="
    return (item.left, item.right) if isinstance(item, tree.Relation) and is_event else (item, item)


def _whole(variable: Node) -> Node:
    return variable.base if isinstance(variable, tree.Indexed) else variable


def _between(lower: Node, value: Node, upper: Node) -> tree.And:
    pairs = ((lower, value), (value, upper))
    finite = [pair for pair in pairs if not {tree.INFINITY, tree.Neg(tree.INFINITY)} & set(pair)]
    return tree.And(tuple(tree.Relation(small, large, "<=") for small, large in finite))
