"""Writes a sum out for a few terms, where its members are of a kind that no family can hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeGuard

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import product, total
from proofnotes.formulas.latex.sketch import Subscripted, name_of, renamed
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants, map_children

TERMS = 3


@dataclass
class Unrolled:
    """`counts` were fixed at `TERMS`. `origins` has the member that each new name came from."""

    node: Node
    counts: list[Node]
    origins: dict[Node, Node] = field(default_factory=dict)


def unrolled(node: Node, is_awkward: Callable[[Subscripted], bool]) -> Unrolled:
    counts = [
        part.upper
        for part in descendants(node)
        if _counts_from_one(part)
        for member in descendants(part.body)
        if isinstance(member, Subscripted)
        and part.variable in member.indices
        and is_awkward(member)
    ]
    result = Unrolled(node, list(dict.fromkeys(filter(None, counts))))
    if counts and _nesting(node) > 2:
        raise FormulaError("sums over vectors or random variables are nested more than two deep")
    for part in descendants(node) if counts else ():
        if getattr(part, "variable", None) in counts or getattr(part, "by", None) in counts:
            raise FormulaError("the length of a sum over vectors or random variables must be fixed")

    def written(part: Node) -> Node:
        if part in counts:
            return tree.number(TERMS)
        if not (_counts_from_one(part) and part.upper in counts):
            return part if name_of(part) else map_children(part, written)
        index = part.variable.symbol.name
        terms = [renamed(part.body, {index: tree.number(n + 1)}) for n in range(TERMS)]
        for term in terms:
            for old, new in zip(descendants(part.body), descendants(term), strict=False):
                if isinstance(old, Subscripted):
                    result.origins[new] = result.origins.get(old, old)
        return (total if isinstance(part, tree.Sum) else product)([written(term) for term in terms])

    result.node = written(node) if counts else node
    return result


def _counts_from_one(node: Node) -> TypeGuard[tree.Ranged]:
    is_ranged = isinstance(node, tree.Sum | tree.Product)
    return is_ranged and node.lower == tree.number(1) and isinstance(node.upper, tree.Variable)  # type: ignore[attr-defined]


def _nesting(node: Node) -> int:
    return isinstance(node, tree.Sum | tree.Product) + max(map(_nesting, children(node)), default=0)
