"""Puts a model's formulas in place of its probabilities."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import networkx
import sympy

from proofnotes.checker.probability.reducing import density_at, reduced
from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.formulas import tree
from proofnotes.formulas.setting import Density, Setting
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    descendants,
    free_variables,
    fresh_variable,
    is_family,
    map_children,
    replace_parts,
    substitute,
    unfold,
    written_out,
)

Judge = Callable[[Node, Setting], bool]


def with_densities(node: Node, setting: Setting, holds: Judge, *, by_joint: bool = False) -> Node:
    """Replace each probability and moment that the setting has a formula for.

    A formula is right only on its support, so a probability stays as it is unless `holds` confirms
    that its values lie there. With `by_joint`, any other probability is worked out from the joint.
    """
    return _Replacer(setting, holds, by_joint).visit(node)


@dataclass(frozen=True)
class _Replacer:
    setting: Setting
    holds: Judge
    by_joint: bool
    off_support: frozenset[Node] = frozenset()

    def visit(self, node: Node) -> Node:
        if not is_probabilistic(node):
            return self._with_limits(node)
        match node:
            case tree.Probability(outcomes, given) if all(map(_is_event, outcomes)):
                return self._of_events(outcomes, given) or node
            case tree.Probability(outcomes, given):
                return self._probability(outcomes, given) or node
            case tree.Moment(name, operands, given):
                found = self._moment(name, tuple(map(self.visit, operands)), given)
                if not found and self.by_joint and all(map(self._on_support, given)):
                    found = reduced(node, self.setting)
                return found or node
            case tree.Named():
                return self.visit(written_out(node))
            case tree.Binder():
                inner = map_children(node, self._inside(node).visit)
                return inner if is_probabilistic(inner) else self._with_limits(inner)
        return map_children(node, self.visit)

    def _split(self, item: Node) -> tuple[Node, Node]:
        """An item's random variable and its value. A primed copy is a value of the original."""
        if isinstance(item, tree.Relation) and item.sign == "=":
            return item.left, item.right
        if (
            isinstance(item, Variable)
            and self.setting.graph
            and item not in self.setting.graph.variables
        ):
            stem = item.symbol.name.rstrip("'")
            originals = (each for each in self.setting.graph.variables if each.symbol.name == stem)
            return next(originals, item) if stem != item.symbol.name else item, item
        return item, item

    def _support(self, variable: Node) -> tree.Binder | None:
        known = (each for each in self.setting.densities if _is_about(each, variable))
        return next((each.support for each in known), None)

    def _with_limits(self, node: Node) -> Node:
        """A sum or an integral over all of a random variable's values gets its limits."""
        node = map_children(node, self._with_limits)
        if isinstance(node, tree.Sum | tree.Integral) and node.lower is None:
            support = self._support(self._split(node.variable)[0])
            if support and isinstance(support, tree.Sum) == isinstance(node, tree.Sum):
                return replace(support, body=node.body, variable=node.variable)
        return node

    def _inside(self, binder: tree.Binder) -> "_Replacer":
        variable, support = binder.variable, self._support(binder.variable)
        given = [each for each in self.setting.given if variable not in free_variables(each)]
        limited = self._with_limits(replace(binder, body=variable))
        if isinstance(limited, tree.Ranged) and limited.lower and limited.upper:
            given += _between(limited.lower, variable, limited.upper).parts
        on_support = support is not None and limited == replace(support, body=variable)
        off_support = self.off_support - {variable} if on_support else self.off_support | {variable}
        return replace(
            self, setting=replace(self.setting, given=tuple(given)), off_support=off_support
        )

    def _density(self, outcome: Node, given: tuple[Node, ...]) -> Density | None:
        variables = [self._split(item)[0] for item in given]
        for density in self.setting.densities:
            if _is_about(density, outcome) and Counter(density.given) == Counter(variables):
                return density
        return None

    def _probability(self, outcomes: tuple[Node, ...], given: tuple[Node, ...]) -> Node | None:
        if not all(map(self._on_support, (*outcomes, *given))):
            return None
        if len(outcomes) == 1 and (known := self._looked_up(outcomes[0], given)):
            return known
        if not self.by_joint:
            return None
        joint, evidence = self._marginal((*outcomes, *given)), self._marginal(given)
        return joint and evidence and tree.Div(joint, evidence)

    def _of_events(self, events: tuple[Node, ...], given: tuple[Node, ...]) -> Node | None:
        """The chance of an event, such as x > 1, is the mean of its indicator."""
        known = tuple(filter(_is_event, given))
        values = tuple(each for each in given if each not in known)

        def chance(parts: tuple[Node, ...]) -> Node:
            test = parts[0] if len(parts) == 1 else tree.And(parts)
            indicator = tree.Piecewise((tree.number(1), tree.number(0)), (test, tree.Truth(True)))
            return self.visit(tree.Moment("E", (indicator,), values))

        found = tree.Div(chance(events + known), chance(known)) if known else chance(events)
        return None if is_probabilistic(found) else found

    def _marginal(self, items: tuple[Node, ...]) -> Node | None:
        """The product of the densities of the items and their ancestors, with those summed out."""
        assert self.setting.graph
        values = dict(map(self._split, items))
        graph = networkx.DiGraph(self.setting.graph.edges)
        graph.add_nodes_from(self.setting.graph.variables)
        if len(values) < len(items) or not all(each in graph for each in values):
            return None
        needed = set(values).union(*(networkx.ancestors(graph, each) for each in values))
        order = [each for each in networkx.topological_sort(graph) if each in needed]
        total = tree.number(1)
        for variable in reversed(order):
            density = self._density(variable, tuple(graph.predecessors(variable)))
            if density is None:
                return None
            total = tree.Mul((density.value, total))
            if variable not in values:
                if density.support is None:
                    return None
                total = replace(density.support, body=total)
        return substitute(total, {each: values[each] for each in order if each in values})

    def _looked_up(self, outcome: Node, given: tuple[Node, ...]) -> Node | None:
        variable, value = self._split(outcome)
        density = self._density(variable, given)
        if density is None:
            return None
        values = {old: new for old, new in map(self._split, given) if isinstance(old, Variable)}
        return density_at(density, value, values)

    def _on_support(self, item: Node) -> bool:
        variable, value = self._split(item)
        if value == variable and _whole(variable) not in self.off_support:
            return True
        support = self._support(variable)
        if not (isinstance(support, tree.Ranged) and support.lower and support.upper):
            return False
        if isinstance(support, tree.Sum) and not to_sympy(value).is_integer:
            return False
        within = _between(support.lower, value, support.upper)
        plain = tuple(each for each in self.setting.given if not is_probabilistic(each))
        return self.holds(within, Setting(plain))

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
        outcome = _sole_member(operand, unknown[0]) if self._is_plate(unknown[0]) else unknown[0]
        if outcome is None:
            return None
        inside = replace(self, off_support=self.off_support - {unknown[0]})
        density, support = inside._probability((outcome,), given), self._support(outcome)
        if not (support and density):
            return None
        body: Node = tree.Mul((operand, density))
        if outcome == unknown[0]:
            return replace(support, body=body)
        value = _plain_symbol(unknown[0], body)
        body = replace_parts(unfold(body), lambda part: value if part == outcome else None)
        return replace(support, body=body, variable=value)

    def _is_plate(self, variable: Variable) -> bool:
        return is_family(variable) and not (
            self.setting.graph and variable in self.setting.graph.vectors
        )


def _is_event(item: Node) -> bool:
    is_value = isinstance(item, tree.Relation) and item.sign == "="
    return isinstance(item, tree.Statement) and not is_value


def _sole_member(operand: Node, plate: Variable) -> Node | None:
    """The one member of the plate that the operand depends on, if it holds no sum or the like."""
    parts = list(descendants(unfold(operand)))
    members = [each for each in parts if isinstance(each, tree.Indexed) and each.base == plate]
    is_plain = not any(isinstance(each, tree.Binder | tree.Derivative) for each in parts)
    is_sole = len(set(members)) == 1 and len(members) == parts.count(plate)
    return members[0] if is_plain and is_sole else None


def _plain_symbol(plate: Variable, body: Node) -> Variable:
    """A scalar to stand for a member's value, named after the plate."""
    symbol = Variable(sympy.Symbol(plate.symbol.name.lower(), **plate.symbol.assumptions0))
    is_taken = any(str(each.symbol) == str(symbol.symbol) for each in free_variables(body))
    return fresh_variable(symbol, body) if is_taken else symbol


def _has_matrix(node: Node) -> bool:
    return any(isinstance(each.symbol, sympy.MatrixSymbol) for each in free_variables(node))


def _is_about(density: Density, outcome: Node) -> bool:
    same_kind = isinstance(density.variable, type(outcome))
    return same_kind and _whole(density.variable) == _whole(outcome)


def _whole(variable: Node) -> Node:
    return variable.base if isinstance(variable, tree.Indexed) else variable


def _between(lower: Node, value: Node, upper: Node) -> tree.And:
    pairs = ((lower, value), (value, upper))
    finite = [pair for pair in pairs if not {tree.INFINITY, tree.Neg(tree.INFINITY)} & set(pair)]
    return tree.And(tuple(tree.Relation(small, large, "<=") for small, large in finite))
