"""What a claim may take for granted."""

from dataclasses import dataclass

from proofnotes.formulas.tree import Binder, Indexed, Node, Variable


@dataclass(frozen=True)
class Graph:
    """A directed graphical model. A claim must hold for every joint that factorises by it.

    A variable whose symbol is an `IndexedBase` is a plate: given their parents, its members are
    independent and identically distributed. An edge between two plates joins members of equal
    index. A family listed in `vectors` is no plate but one variable, such as a point of a simplex.
    """

    variables: tuple[Variable, ...]
    edges: tuple[tuple[Variable, Variable], ...] = ()
    vectors: tuple[Variable, ...] = ()


@dataclass(frozen=True)
class Density:
    """The formula for p(variable | given). A plate's member is `variable` too, as in x[i].

    `support` sums or integrates over the variable's values; its body is of no account.
    """

    variable: Variable | Indexed
    given: frozenset[Variable]
    value: Node
    support: Binder | None = None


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
