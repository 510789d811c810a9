"""One chain with all that the document has said before it: what a worker needs to judge it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from proofnotes.errors import FormulaError, Source
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.grammar import Grammar, Usage
from proofnotes.formulas.latex.limits import require_tractable
from proofnotes.formulas.latex.sketch import Use, name_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.chains import Side
from proofnotes.proofreading.declarations import Declarations
from proofnotes.proofreading.definitions import Definitions


@dataclass(frozen=True)
class Context:
    """`constraints` are equations, stated nearby, that define nothing, as a + b = 1 does not.

    `matrices` have been transposed before. `binary` says that the document speaks of 0/1 data.
    `defined` says that the chain's first side has been defined before.
    """

    declarations: Declarations = field(default_factory=Declarations)
    definitions: Definitions = field(default_factory=dict)
    constraints: tuple[tuple[frozenset[str], Source], ...] = ()
    matrices: frozenset[str] = frozenset()
    binary: bool = False
    defined: bool = False
    section: int = 0


@dataclass(frozen=True)
class Place:
    """A link to judge, which ends at the side of this number. `mark` is "skip", "claim" or empty.

    Number 0 is the implication from the premise to this chain.
    """

    number: int
    source: Source
    left_line: int
    mark: str = ""


@dataclass(frozen=True)
class Case:
    """`sketches` has each side as it is usually read, or None where it cannot be."""

    sides: tuple[Side, ...]
    sketches: tuple[Node | None, ...]
    usage: Usage
    places: tuple[Place, ...] = ()
    context: Context = field(default_factory=Context)
    premise: tuple[Side, ...] = ()
    connective: str = ""
    in_implication: bool = False


def read_side(side: Side, usage: Usage, choices: Choices, place: str) -> Node:
    return require_tractable(Grammar(usage, choices, place).expression(side.items))


def read_chain(sides: Sequence[Side], usage: Usage, functions: Container[str] = ()) -> Case:
    """A first reading shows which names stand alone as values, and that settles many brackets.

    `functions` have been defined as such, and stay so unless this chain uses them as values.
    """
    grammar = Grammar(usage, Choices())
    applied: set[str] = set()
    for side in sides:
        try:
            uses = descendants(require_tractable(grammar.expression(side.items)))
            applied |= {name_of(each.head) or "" for each in uses if isinstance(each, Use)}
        except FormulaError:
            continue
    values = usage.values | (grammar.values - usage.functions)
    known = {name for name in applied - values if name in functions}
    usage = replace(
        usage, values=values, functions=usage.functions | known, applied=frozenset(applied)
    )
    return Case(tuple(sides), tuple(_usual_reading(side, usage) for side in sides), usage)


def _usual_reading(side: Side, usage: Usage) -> Node | None:
    try:
        return read_side(side, usage, Choices(), "line")
    except FormulaError:
        return None
