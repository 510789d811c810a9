"""Nodes for what a formula says before its symbols are known. `settling` removes them all.

In a sketch every name is a plain `Variable`, whatever it will turn out to be.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, map_children


@dataclass(frozen=True)
class Subscripted(Node):
    """A member of the family `base`, or else the symbol whose whole `name` is, say, \\mu_{0}."""

    base: str
    indices: tuple[Node, ...]
    name: str


@dataclass(frozen=True)
class Use(Node):
    """A function that the grammar does not know, with `primes` marks of differentiation."""

    head: Variable | Subscripted
    args: tuple[Node, ...]
    given: tuple[Node, ...] = ()
    primes: int = 0


@dataclass(frozen=True)
class Span(Node):
    """The arguments y_1, ..., y_n."""

    first: Node
    last: Node


@dataclass(frozen=True)
class Phrase(Node):
    """An argument that is no formula, such as a set. All that we know is which names it has."""

    latex: str
    names: tuple[Node, ...]


@dataclass(frozen=True)
class OverRegion(tree.Binder):
    """A sum, product or integral over a set, which `region` spells."""

    operator: type[tree.Ranged]
    region: str


@dataclass(frozen=True)
class MomentUnder(Node):
    """A moment whose subscript, spelled by `law`, names the distribution."""

    moment: tree.Moment
    law: str
    variables: tuple[Node, ...]


@dataclass(frozen=True)
class Optimum(tree.Binder):
    """The largest or least value of the body or, if `place` is set, where it is reached."""

    sense: tree.Sense
    place: bool


@dataclass(frozen=True)
class Between(Node):
    """[F]_a^b, in a variable that the formula does not name."""

    body: Node
    lower: Node | None
    upper: Node


def named(name: str) -> Variable:
    return Variable(sympy.Symbol(name))


def name_of(node: Node) -> str | None:
    if isinstance(node, Subscripted):
        return node.name
    return node.symbol.name if isinstance(node, Variable) else None


def names_in(*nodes: Node) -> list[str]:
    """Every name that is written, bound or free, in order of appearance."""
    names = (name_of(each) for node in nodes for each in descendants(node))
    return [name for name in dict.fromkeys(names) if name is not None]


def renamed(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace names all at once, in subscripts too."""
    if not values:
        return node
    if (name := name_of(node)) is not None and name in values:
        return values[name]
    if isinstance(node, tree.Binder):
        bound = node.variable.symbol.name
        values = {old: new for old, new in values.items() if old != bound}
        if bound in names_in(*(values[each] for each in names_in(node) if each in values)):
            raise FormulaError(f"writing out a definition would confuse two uses of {bound}")
    if isinstance(node, Subscripted) and node.base in values:
        raise FormulaError(f"a definition takes the members of {node.base} one by one")
    by = name_of(node.by) if isinstance(node, tree.Derivative) else None
    if by and by in values and name_of(values[by]) is None:
        others = {old: new for old, new in values.items() if old != by}
        return tree.At(renamed(node, others), named(by), values[by])
    changed = map_children(node, lambda part: renamed(part, values))
    if isinstance(changed, Use) and name_of(changed.head) is None:
        raise FormulaError("a definition puts a formula in the place of a function")
    return respelled(changed) if isinstance(changed, Subscripted) and changed != node else changed


def respelled(member: Subscripted) -> Subscripted:
    """The member with a name that fits its indices."""
    labels = (
        str(each.value) if isinstance(each, tree.Number) else name_of(each) or _text_of(each)
        for each in member.indices
    )
    return replace(member, name=f"{member.base}_{{{','.join(labels)}}}")


def _text_of(index: Node) -> str:
    """Enough of a compound index, such as i + 1, to tell it from the others."""
    parts = (
        name_of(each) or str(getattr(each, "value", type(each).__name__))
        for each in descendants(index)
    )
    return " ".join(parts)


DOTS = named(r"\dots")
CONSTANT_TERM = named(r"\text{const}")
