"""What a filled page is made of. A `str` is Quarto Markdown; each format writes the rest.

A format joins what it writes for the pieces with nothing in between: the blank lines around
blocks are already in the Markdown. A block inside a list item follows that item's indentation,
which its further lines need too. Fields of type `str` inside other pieces are plain text.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import DerivationRecord, Printed
from proofnotes.errors import Source
from proofnotes.publishing.materials import (
    CrosscheckRecord,
    ExplorerRecord,
    FigureRecord,
    TableRecord,
)


@dataclass
class Target:
    """Something that can be cited, such as Figure 3.1. `label` is unique in the course.

    `page` is a `Page.name`. An unnumbered section has an empty `number`, and is cited by `title`.
    A heading that the author gave no label has an empty `label`.
    """

    label: str
    noun: str
    number: str = ""
    page: str = ""
    title: str = ""
    # The label was made from a name, so a second placement may take another.
    by_default: bool = False
    is_page: bool = False

    @property
    def name(self) -> str:
        return f"{self.noun}\N{NO-BREAK SPACE}{self.number}" if self.number else self.title


# Inside a paragraph


@dataclass
class Formula:
    """A computed formula. With `display` it stands on its own line, perhaps with a number."""

    printed: Printed
    display: bool = False
    target: Target | None = None


@dataclass
class Math:
    """Mathematics typed into the page, without its dollar signs."""

    latex: str
    source: Source
    display: bool = False
    target: Target | None = None


@dataclass
class Reference:
    """`text` is what to show, such as "Equation 3.2". `noun` is the author's word, if any."""

    label: str
    source: Source
    text: str = ""
    target: Target = field(default_factory=lambda: Target("", ""))
    noun: str | None = None


# Blocks of the author's Markdown. `attributes` is what is left of a {...}, without the label.


@dataclass
class Heading:
    """Level 2 is a section of a chapter. The chapter's own heading is `Page.title`."""

    level: int
    title: list[Piece]
    target: Target
    attributes: str = ""


@dataclass
class Div:
    """A fenced div that means nothing to us, such as a callout or a column."""

    attributes: str
    body: list[Piece]


@dataclass
class Float:
    """A figure, a table or a listing in Markdown, with a number and a caption."""

    target: Target
    body: list[Piece]
    caption: list[Piece]
    attributes: str = ""


@dataclass
class Theorem:
    """A numbered statement. `kind` is its label's prefix: "thm", "def", "exr" and so on."""

    kind: str
    target: Target
    title: list[Piece]
    body: list[Piece]


@dataclass
class Solution:
    """A hidden solution is never in a page."""

    body: list[Piece]
    folded: bool = False
    target: Target | None = None


# Blocks placed by name


@dataclass
class Derivation:
    """`numbers` has the numbered lines by their index in the record.

    `status` and `assumes` cover the derivations that it uses too, and `uses` has those of them
    that it uses directly and that are published. `target.title` is its title; it has no number.
    """

    record: DerivationRecord
    target: Target
    status: Status = Status.PROVED
    assumes: bool = False
    uses: tuple[Target, ...] = ()
    numbers: Mapping[int, Target] = field(default_factory=dict)


@dataclass
class Table:
    record: TableRecord
    target: Target


@dataclass
class Figure:
    """`name` is the name that placed it, such as "coin.posteriors"."""

    name: str
    record: FigureRecord
    target: Target


@dataclass
class Explorer:
    """Numbered as a figure."""

    name: str
    record: ExplorerRecord
    target: Target


@dataclass
class Crosscheck:
    record: CrosscheckRecord


@dataclass
class Chapter:
    """The published derivations of one page, or, with no `target`, those placed on none."""

    target: Target | None
    derivations: list[Derivation]


@dataclass
class Ledger:
    """Every published line with its verdict."""

    chapters: list[Chapter] = field(default_factory=list)
    crosschecks: list[CrosscheckRecord] = field(default_factory=list)


@dataclass
class FormulaSheet:
    """The derivations that have a `record.statement`, apart from those in solutions.

    With `numbered`, only those that have a numbered line.
    """

    chapters: list[Chapter] = field(default_factory=list)
    numbered: bool = False


Piece = (
    str
    | Formula
    | Math
    | Reference
    | Heading
    | Div
    | Float
    | Theorem
    | Solution
    | Derivation
    | Table
    | Figure
    | Explorer
    | Crosscheck
    | Ledger
    | FormulaSheet
)


def parts(piece: Piece) -> list[list[Piece]]:
    """The lists of pieces directly inside a piece, in reading order."""
    match piece:
        case Heading():
            return [piece.title]
        case Div() | Solution():
            return [piece.body]
        case Float():
            return [piece.body, piece.caption]
        case Theorem():
            return [piece.title, piece.body]
    return []


def walk(pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        yield piece
        for part in parts(piece):
            yield from walk(part)
