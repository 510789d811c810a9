"""A link between indefinite integrals holds if its sides have the same derivative."""

from collections.abc import Sequence
from typing import TypeGuard

from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.sketch import named
from proofnotes.formulas.latex.statements import without_constant
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, map_children
from proofnotes.proofreading.claims.opaque import UNCERTAIN

CONSTANTS = tuple(map(named, ("c", "C", "K")))


def by_derivatives(link: tree.Link, chain: Sequence[Node | None]) -> tree.Link | None:
    """None unless the variable stands outside the integrals too; they may be over all values."""
    integrals = [part for part in descendants(link) if _is_indefinite(part)]
    if not integrals:
        return _with_both_constants(link, chain)
    variable = integrals[0].variable
    if (
        variable.symbol.name not in unbound_names(link)
        or any(each.variable != variable for each in integrals)
        or any(isinstance(part, UNCERTAIN) for part in descendants(link))
    ):
        return None
    left, right = link.left, link.right
    for constant in set(CONSTANTS).difference(*map(descendants, integrals)):
        left, right = without_constant(left, constant), without_constant(right, constant)
    try:
        return tree.Relation(_derivative(left, variable), _derivative(right, variable))
    except _NotLinear:
        return None


class _NotLinear(Exception):
    pass


def _is_indefinite(node: Node) -> TypeGuard[tree.Integral]:
    return isinstance(node, tree.Integral) and node.lower is None


def _has_integral(node: Node) -> bool:
    return any(map(_is_indefinite, descendants(node)))


def _derivative(node: Node, variable: Variable) -> Node:
    def varies(part: Node) -> bool:
        return _has_integral(part) or variable.symbol.name in unbound_names(part)

    if not _has_integral(node):
        return tree.Derivative(node, variable) if varies(node) else tree.number(0)
    match node:
        case tree.Integral(body, _, None) if not _has_integral(body):
            return body
        case tree.Add() | tree.Neg():
            return map_children(node, lambda part: _derivative(part, variable))
        case tree.Mul(factors) if sum(map(varies, factors)) == 1:
            return tree.Mul(
                tuple(_derivative(each, variable) if varies(each) else each for each in factors)
            )
    raise _NotLinear


def _with_both_constants(link: tree.Link, chain: Sequence[Node | None]) -> tree.Link | None:
    """After an indefinite integral, the C of one line need not be the C of the next."""
    parts = (part for side in filter(None, chain) for part in descendants(side))
    variables = {part.variable for part in parts if _is_indefinite(part)}
    variables &= set(descendants(link))
    for constant in CONSTANTS if len(variables) == 1 else ():
        left, right = (without_constant(side, constant) for side in (link.left, link.right))
        if left != link.left and right != link.right:
            return tree.UpToConstant(left, right, tuple(variables))
    return None
