"""Nodes for what a formula says before its symbols are known. `settling` removes them all.

In a sketch every name is a plain `Variable`, whatever it will turn out to be.
"""

from dataclasses import dataclass

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants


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


CONSTANT_TERM = named(r"\text{const}")
