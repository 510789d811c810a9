"""Derivatives by the chain rule. A defined name stays whole once its own slope is derived."""

from collections import defaultdict

import sympy

from proofnotes.deriving.computing.algebra import (
    deltas_summed,
    logs_expanded,
    numbers_in_front,
    shortest,
)
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.computing.quadratics import gradient, matrix_gradient
from proofnotes.deriving.desk import Desk
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import ONE, added, multiplied, negated, terms_of, tidy
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    descendants,
    free_variables,
    map_children,
    replace_parts,
    substitute,
    written_out,
)

# Scalar weights, each with its direction: a column in a gradient, and otherwise 1.
Slope = list[tuple[Node, Node]]


def derivative(node: tree.Derivative, desk: Desk) -> Node:
    rules, value = _ChainRule(node.by, desk), node.body
    for _ in range(node.order):
        is_hessian = shape_of(node.by) != SCALAR and shape_of(value) != SCALAR
        value = rules.jacobian(value) if is_hessian else rules.written(rules.slope(value))
    return value


class _ChainRule:
    def __init__(self, by: Variable | tree.Indexed, desk: Desk) -> None:
        self._by, self._desk = by, desk
        self._variable = free_variables(by)[0]
        self._is_matrix = isinstance(self._variable.symbol, sympy.MatrixSymbol)

    def written(self, slope: Slope) -> Node:
        weights: dict[Node, list[Node]] = defaultdict(list)
        for weight, direction in slope:
            weights[direction] += terms_of(weight)
        terms = [
            term
            for direction, parts in weights.items()
            for term in (parts if direction == ONE else _along(added(parts), direction, self._desk))
        ]
        if terms or shape_of(self._by) == SCALAR:
            return added(terms)
        return tree.Zeros(*map(from_sympy, shape_of(self._by)))

    def slope(self, node: Node) -> Slope:
        if not self._moves(node):
            return []
        if known := self._known(node):
            return known
        match node:
            case tree.Named():
                return self.slope(written_out(node))
            case tree.Marked(body):
                return self.slope(body)
        node = self._opened(node)
        is_column = shape_of(self._by) != SCALAR and shape_of(self._by)[1] == 1
        if is_column and (quadratic := self._of_quadratic(node)):
            return [(ONE, quadratic)]
        match node:
            case tree.Add(terms):  # one by one, so that the terms stay in the author's order
                return [pair for term in terms for pair in self.slope(term)]
            case _ if not (self._is_matrix or any(map(self._known, descendants(node)))):
                return self._by_sympy(node)
            case tree.Sum():
                return self._of_sum(node)
            case tree.Indexed(base, (index,)) if isinstance(self._by, tree.Indexed):
                return [(self._of_entry(node, base, index), ONE)]
            case _ if self._is_link(node):
                return self._of_inner_product(node)
        return self._chained(node)

    def jacobian(self, column: Node) -> Node:
        match column:
            case _ if not self._moves(column):
                return tree.Zeros(*map(from_sympy, (shape_of(column)[0], shape_of(self._by)[0])))
            case tree.Add(terms):
                return added([self.jacobian(each) for each in terms if self._moves(each)])
            case tree.Neg(operand):
                return negated(self.jacobian(operand))
        groups, chain = split_product(column.factors if isinstance(column, tree.Mul) else [column])
        weight, vector = multiplied(list(map(multiplied, groups))), multiplied(chain)
        parts = [
            tree.Mul((scale, vector, tree.Call("transpose", (direction,))))
            for scale, direction in self._gathered(self.slope(weight))
        ]
        if chain[-1] == self._by and not any(map(self._moves, chain[:-1])):
            identity = tree.Identity(from_sympy(shape_of(self._by)[0]))
            parts.append(tree.Mul((weight, *(chain[:-1] or [identity]))))
        elif self._moves(vector):
            raise self._cannot(column)
        return added([tidy(each, self._desk.habits) for each in parts])

    def _gathered(self, slope: Slope) -> Slope:
        directions = dict.fromkeys(direction for _, direction in slope)
        return [(added([w for w, each in slope if each == d]), d) for d in directions]

    def _moves(self, node: Node) -> bool:
        return self._variable in free_variables(node)

    def _known(self, node: Node) -> Slope:
        """The slope of a defined name, from the line that derived it."""
        if not (isinstance(node, tree.Named) and self._moves(node)):
            return []
        definition, slopes = node.definition, self._desk.slopes
        if node.args == definition.parameters and (definition, self._by) in slopes:
            found = slopes[definition, self._by]
            return [(found, ONE) if shape_of(found) == SCALAR else (ONE, found)]
        if len(node.args) != 1 or shape_of(node.args[0]) != SCALAR:
            return []
        (parameter,), (inner,) = definition.parameters, node.args
        hides = parameter != self._variable and self._moves(definition.body)
        if hides or (definition, parameter) not in slopes:
            return []
        return self._scaled(
            substitute(slopes[definition, parameter], {parameter: inner}), self.slope(inner)
        )

    def _opened(self, node: Node) -> Node:
        def opened(part: Node) -> Node | None:
            if isinstance(part, tree.Marked) and self._moves(part):
                return self._opened(part.body)
            if not (isinstance(part, tree.Named) and self._moves(part)):
                return None
            return part if self._known(part) else self._opened(written_out(part))

        return replace_parts(node, opened)

    def _of_quadratic(self, node: Node) -> Node | None:
        assert isinstance(self._by, Variable)
        try:
            return gradient(node, self._by, self._desk)
        except UnsupportedError:
            return None

    def _by_sympy(self, node: Node) -> Slope:
        bridge = Bridge(self._desk.habits)
        value = deltas_summed(logs_expanded(bridge.lend(node)).diff(bridge.lend(self._by)))
        return [] if value == 0 else [(bridge.take_back(numbers_in_front(value)), ONE)]

    def _of_sum(self, node: tree.Sum) -> Slope:
        total = tree.Sum(self.written(self.slope(node.body)), node.variable, node.lower, node.upper)
        if shape_of(total) != SCALAR:
            return [(ONE, total)]
        bridge = Bridge(self._desk.habits)
        return [(bridge.take_back(deltas_summed(bridge.lend(total))), ONE)]

    def _of_entry(self, node: Node, column: Node, row: Node) -> Node:
        assert isinstance(self._by, tree.Indexed)
        place = (row, *self._by.indices)
        if column == self._variable:
            return tree.Call("KroneckerDelta", place)
        *others, last = children(column) if isinstance(column, tree.Mul) else [column]
        if last == self._variable and not any(map(self._moves, others)):
            return tree.Indexed(multiplied(others), place)
        raise self._cannot(node)

    def _of_inner_product(self, node: Node) -> Slope:
        if node == tree.Call("det", (self._by,)):
            return [(node, tree.Call("transpose", (tree.Call("inverse", (self._by,)),)))]
        if shape_of(self._by)[1] != 1 and (found := matrix_gradient(node, self._variable)):
            return [(ONE, found)]
        if not (isinstance(self._by, tree.Indexed) and self._is_matrix):
            raise self._cannot(node)
        return [(tree.Indexed(gradient(node, self._variable, self._desk), self._by.indices), ONE)]

    def _is_link(self, node: Node) -> bool:
        """Whether SymPy must see this part as one symbol, whose slope is found apart."""
        if isinstance(node, tree.Mul):
            return len(split_product(node.factors)[0]) == 1
        has_matrix = any(shape_of(each) != SCALAR for each in children(node))
        return has_matrix or isinstance(node, tree.Named | tree.Binder) or node == self._by

    def _chained(self, node: Node) -> Slope:
        links: dict[Node, Variable] = {}

        def linked(part: Node) -> Node:
            if not self._moves(part):
                return part
            if self._is_link(part) or isinstance(part, tree.Indexed):
                stand_in = Variable(sympy.Symbol(f"link{len(links)}", real=True))
                return links.setdefault(part, stand_in)
            if isinstance(part, tree.Mul):
                return tree.Mul(
                    tuple(linked(multiplied(g)) for g in split_product(part.factors)[0])
                )
            return map_children(part, linked)

        if shape_of(node) != SCALAR or isinstance(node, tree.Indexed):
            raise self._cannot(node)
        bridge = Bridge(self._desk.habits)
        outer = logs_expanded(bridge.lend(linked(node)))
        back = {stand_in: part for part, stand_in in links.items()}
        return [
            pair
            for part, stand_in in links.items()
            for pair in self._scaled(
                substitute(bridge.take_back(outer.diff(stand_in.symbol)), back), self.slope(part)
            )
        ]

    def _scaled(self, factor: Node, slope: Slope) -> Slope:
        bridge = Bridge(self._desk.habits)
        return [
            (bridge.take_back(shortest(bridge.lend(factor) * bridge.lend(weight))), direction)
            for weight, direction in slope
        ]

    def _cannot(self, node: Node) -> UnsupportedError:
        return UnsupportedError(
            f"cannot differentiate {printed(node).text} by {printed(self._by).text}: "
            "state this line instead"
        )


def _along(weight: Node, direction: Node, desk: Desk) -> list[Node]:
    if weight == ONE:
        return terms_of(direction)
    parts = [direction] if free_variables(weight) else terms_of(direction)
    return [tidy(tree.Mul((weight, each)), desk.habits) for each in parts]
