"""The lines of a derivation, and the chains that they form."""

from dataclasses import dataclass, replace

from proofnotes.deriving.records import Kind
from proofnotes.errors import FormulaError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Link, Node, Sense, Variable


@dataclass(frozen=True)
class Line:
    """`claim` is what is checked; a definition's is `Relation(name, body)`.

    `shown` is set where the page shows a consequence of the claim and the lines before it, as when
    an equality continues a chain that holds up to a constant. `grounds` then says why it follows,
    and `rests_on` counts the lines above whose verdicts it needs. `premises` state the model, and
    `advice` is for the author, should the line fail.
    """

    kind: Kind
    claim: Node
    setting: Setting
    reason: str
    source: Source
    continues: bool = False
    label: str | None = None
    shown: Node | None = None
    grounds: str = ""
    rests_on: int = 0
    premises: tuple[Printed, ...] = ()
    advice: str = ""


@dataclass(frozen=True)
class Chain:
    """`whole` joins the first expression to the latest, in `length` lines.

    `goal` is set in a chain of optimisers.
    """

    latest: Node
    whole: Link | None = None
    goal: tuple[Sense, Variable] | None = None
    length: int = 0

    def shown(self, link: Link) -> Link:
        """The link as the reader must see it, given the lines above."""
        if self.goal:
            return self._as_optimisers(link, *self.goal)
        if is_equality(link) and isinstance(self.whole, tree.UpToConstant | tree.Expansion):
            return replace(self.whole, left=link.left, right=link.right)
        return link

    def extended(self, link: Link) -> "Chain":
        link = self.shown(link)
        whole = link if self.whole is None else _joined(self.whole, link)
        goal = (link.right_sense, link.variable) if isinstance(link, tree.SameOptimiser) else None
        return Chain(link.right, whole, goal, self.length + 1)

    @staticmethod
    def _as_optimisers(link: Link, sense: Sense, variable: Variable) -> Link:
        if isinstance(link, tree.SameOptimiser | tree.Optimiser):
            return link
        keeps = (
            isinstance(link, tree.Proportional | tree.UpToConstant) and variable in link.variables
        )
        if not (keeps or is_equality(link)):
            raise FormulaError("this relation does not keep the optimiser: start a new chain")
        return tree.SameOptimiser(link.left, link.right, variable, sense, sense)


def is_equality(link: Node | None) -> bool:
    return isinstance(link, tree.Relation) and link.sign == "="


def _joined(whole: Link, link: Link) -> Link:
    if is_equality(link):
        return replace(whole, right=link.right)
    if is_equality(whole):
        return replace(link, left=whole.left)
    ends = whole.left, link.right
    match whole, link:
        case tree.Relation(sign=first), tree.Relation(sign=second) if first[0] == second[0] != "!":
            return tree.Relation(*ends, min(first, second, key=len))
        case tree.SameOptimiser(left_sense=sense), tree.SameOptimiser():
            return replace(link, left=whole.left, left_sense=sense)
        case tree.SameOptimiser(left_sense=sense), tree.Optimiser():
            return replace(link, left=whole.left, sense=sense)
        case tree.Implies() | tree.Equivalent(), tree.Implies() | tree.Equivalent():
            return (type(link) if type(link) is type(whole) else tree.Implies)(*ends)
        case tree.Proportional() | tree.UpToConstant() | tree.Expansion(), _:
            if replace(whole, left=link.left, right=link.right) == link:
                return replace(link, left=whole.left)
    raise FormulaError("this relation cannot follow the one above it: start a new chain")
