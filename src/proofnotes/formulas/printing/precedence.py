"""How tightly a node binds, which decides where every printer puts brackets."""

from enum import IntEnum
from itertools import pairwise

from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node


class Binding(IntEnum):
    CONNECTIVE = 0
    RELATION = 1
    SUM = 2
    SIGNED = 3
    OPERATOR = 4  # reaches to the end of its product, as a sum sign does
    PRODUCT = 5
    FRACTION = 6
    POWER = 7
    ATOM = 8


_POSTFIX = ("transpose", "inverse", "factorial", "factorial2")


def binding(node: Node) -> Binding:
    match node:
        case tree.Marked(body):
            return binding(body)
        case tree.Implies() | tree.Equivalent() | tree.Or() | tree.ForAll():
            return Binding.CONNECTIVE
        case tree.And():
            return Binding.RELATION if chained(node) else Binding.CONNECTIVE
        case tree.Statement():
            return Binding.RELATION
        case tree.Add():
            return Binding.SUM
        case tree.Neg():
            return Binding.SIGNED
        case tree.Number(value, typed):
            if value < 0:
                return Binding.SIGNED
            plain = "e" not in typed.lower() if typed else value.denominator == 1
            return Binding.ATOM if plain else Binding.FRACTION
        case tree.Binder() | tree.Derivative() | tree.Piecewise():
            return Binding.OPERATOR
        case tree.Mul(factors):
            return min(Binding.PRODUCT, max(binding(factors[-1]), Binding.OPERATOR))
        case tree.Div():
            return Binding.FRACTION
        case tree.Pow():
            return Binding.POWER
        case tree.Call(name) if name in _POSTFIX:
            return Binding.POWER
    return Binding.ATOM


def chained(conjunction: tree.And) -> list[tree.Relation]:
    """The relations of a chain such as 0 < x < 1, or none if the conjunction is not one."""
    relations = [part for part in conjunction.parts if isinstance(part, tree.Relation)]
    joined = all(first.right == second.left for first, second in pairwise(relations))
    return relations if joined and len(relations) == len(conjunction.parts) else []


def signed(term: Node) -> tuple[bool, Node]:
    """Whether a term of a sum is subtracted, and what then stands after the sign."""
    if isinstance(term, tree.Neg):
        return True, term.operand
    if isinstance(term, tree.Marked) and isinstance(term.body, tree.Neg) and not term.label:
        return True, tree.Marked(term.body.operand, term.colour)
    return False, term


def unmarked(node: Node) -> Node:
    return unmarked(node.body) if isinstance(node, tree.Marked) else node
