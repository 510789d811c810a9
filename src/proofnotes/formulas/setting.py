"""What a claim may take for granted."""

from dataclasses import dataclass

from proofnotes.formulas.tree import Node, Probability, Variable


@dataclass(frozen=True)
class Graph:
    """A directed graphical model. A claim must hold for every joint that factorises by it.

    A variable whose symbol is an `IndexedBase` is a plate: given their parents, its members are
    independent and identically distributed. An edge between two plates joins members of equal
    index.
    """

    variables: tuple[Variable, ...]
    edges: tuple[tuple[Variable, Variable], ...] = ()


@dataclass(frozen=True)
class Density:
    """The formula for one of a model's probabilities, and its outcome's range if it has one."""

    probability: Probability
    value: Node
    lower: Node | None = None
    upper: Node | None = None
    discrete: bool = False


@dataclass(frozen=True)
class Setting:
    """The conditions on a claim's free symbols, and the model that its probabilities refer to.

    With `where_defined`, points at which a side is undefined are left out of the domain. Otherwise
    such a point refutes the claim.
    """

    given: tuple[Node, ...] = ()
    graph: Graph | None = None
    densities: tuple[Density, ...] = ()
    where_defined: bool = False
