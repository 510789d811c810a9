"""A side must be defined before it can equal anything.

By convention a claim speaks only of joints on which its probabilities and moments exist, and
are not 0 where they divide or stand in a log. All else has to be proved.
"""

from dataclasses import replace

import sympy

from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.terms import Unproved
from proofnotes.checker.probability.variables import Variables, name_of, needs_joint
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, map_children, substitute

ZERO = tree.number(0)
EVERYWHERE_DEFINED = frozenset({"exp", "sin", "cos", "tanh", "atan", "erf", "Abs", "Max", "Min"})

Binders = tuple[tree.Ranged, ...]


class Definedness:
    def __init__(self, variables: Variables, facts: Facts) -> None:
        self.variables, self.facts = variables, facts

    def checked(self, node: Node, binders: Binders = ()) -> Node:
        """The node, shown to be defined, with each log split as far as signs allow."""
        if not self._is_defined(node, binders):
            raise Unproved
        match node:
            case tree.Ranged(body):
                return replace(node, body=self.checked(body, (*binders, node)))
            case tree.Call("log", (operand,)):
                return self._split_log(self.checked(operand, binders), binders)
        return map_children(node, lambda child: self.checked(child, binders))

    def _split_log(self, operand: Node, binders: Binders) -> Node:
        if isinstance(operand, tree.Mul | tree.Div) and all(
            self.is_nonnegative(part, binders) for part in children(operand)
        ):
            first, *others = (self._split_log(part, binders) for part in children(operand))
            self.facts.use("log of a product")
            return tree.Add(
                (first, *(others if isinstance(operand, tree.Mul) else map(tree.Neg, others)))
            )
        if (
            isinstance(operand, tree.Pow)
            and not needs_joint(operand)
            and self._holds(tree.Relation(operand.base, ZERO, ">"), binders)
        ):
            return tree.Mul((operand.exponent, self._split_log(operand.base, binders)))
        return tree.Call("log", (operand,))

    def _is_defined(self, node: Node, binders: Binders) -> bool:
        match node:
            case tree.Div(_, divisor):
                return self._is_nonzero(divisor, binders)
            case tree.Pow(divisor, tree.Neg(exponent)) if _is_whole(exponent):
                return self._is_nonzero(divisor, binders)
            case tree.Pow(_, exponent) if _is_whole(exponent):
                return True
            case tree.Pow(_, Variable(symbol) as count) if (
                symbol.is_integer
                and symbol.is_nonnegative
                and all(each.variable != count for each in binders)
            ):
                return True
            case tree.Call(name) if name in EVERYWHERE_DEFINED:
                return True
            case tree.Pow() | tree.Call() if not needs_joint(node):
                return self._holds(tree.Relation(node, node), binders)
            case tree.Pow(base) | tree.Call("log" | "sqrt", (base,)):
                return self.is_nonnegative(base, binders) and self._is_nonzero(base, binders)
        return not isinstance(node, tree.Call)

    def _is_nonzero(self, node: Node, binders: Binders) -> bool:
        if isinstance(node, tree.Mul):
            return all(self._is_nonzero(factor, binders) for factor in node.factors)
        if isinstance(node, tree.Number):
            return node.value != 0
        return needs_joint(node) or self._holds(tree.Relation(node, ZERO, "!="), binders)

    def is_nonnegative(self, node: Node, binders: Binders = ()) -> bool:
        match node:
            case tree.Probability() | tree.Moment("Var") | tree.Call("exp" | "Abs" | "sqrt"):
                return True
            case tree.Pow(_, tree.Number(value)) if value % 2 == 0:
                return True
            case _ if not needs_joint(node):
                return self._holds(tree.Relation(node, ZERO, ">="), binders)
            case tree.Ranged(body):
                return self.is_nonnegative(body, (*binders, node))
            case tree.Pow(base) | tree.Moment("E", (base,)):
                return self.is_nonnegative(base, binders)
            case tree.Add() | tree.Mul() | tree.Div():
                return all(self.is_nonnegative(child, binders) for child in children(node))
        return False

    def _holds(self, statement: Node, binders: Binders) -> bool:
        for binder in reversed(binders):
            variable = binder.variable
            if isinstance(binder, tree.Product) or not self.variables.ranged_over(binder):
                statement = tree.ForAll(statement, variable, binder.lower, binder.upper)
            elif variable != self.variables.random.get(name_of(variable)):
                # Conditions on a free symbol of this name say nothing of the bound one.
                if not isinstance(variable.symbol, sympy.Symbol):
                    return False
                anything = Variable(sympy.Symbol(f"any {name_of(variable)}", real=True))
                statement = substitute(statement, {variable: anything})
        return self.facts.holds(statement)


def _is_whole(node: Node) -> bool:
    return isinstance(node, tree.Number) and node.value.denominator == 1
