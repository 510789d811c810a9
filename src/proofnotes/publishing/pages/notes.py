"""A whole course, filled and numbered: all that a format needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from proofnotes.errors import Source
from proofnotes.publishing.pages.pieces import (
    Derivation,
    Explorer,
    Figure,
    Float,
    FormulaSheet,
    Ledger,
    Math,
    Piece,
    Table,
    Target,
    walk,
)


@dataclass
class Page:
    """`name` is its path in the site without a suffix, such as "coin"; `file` is its source.

    `title` is Markdown. `target.number` is the chapter's number, or empty. `metadata` is the rest
    of the front matter. `resources` has the images and other files that the page names, by the
    paths at which a page staged as `name + ".qmd"` finds them. `locate` says where a piece of the
    page's text was typed.
    """

    name: str
    file: str
    title: str
    target: Target
    body: list[Piece]
    metadata: dict[str, Any] = field(default_factory=dict)
    resources: dict[str, bytes] = field(default_factory=dict)
    locate: Callable[[str], Source] = field(kw_only=True)

    @cached_property
    def printed_pages(self) -> float:
        """Roughly how long it is on paper."""
        return 0.5 + sum(map(_printed_pages, walk(self.body)))


def _printed_pages(piece: Piece) -> float:
    match piece:
        case str():
            return len(piece) / 2800
        case Derivation(record):
            return (len(record.lines) + 2) / 25
        case Figure() | Explorer() | Table() | Float():
            return 0.35
        case Ledger(chapters) | FormulaSheet(chapters):
            return sum(len(each.derivations) for each in chapters) / 25
    return 0.01


@dataclass
class Notes:
    r"""`macros` maps a name such as \RR to its LaTeX, in which #1 is an argument."""

    pages: list[Page]
    ledger: Ledger
    sheet: FormulaSheet
    macros: Mapping[str, str] = field(default_factory=dict)
    draft: bool = False

    @property
    def typed_displays(self) -> int:
        """How many displays were typed straight into pages, and so carry no mark."""
        pieces = (piece for page in self.pages for piece in walk(page.body))
        return sum(isinstance(piece, Math) and piece.display for piece in pieces)

    @property
    def macro_definitions(self) -> str:
        """Put at the top of a Markdown file, these make Pandoc expand the macros."""
        return macro_definitions(self.macros)


def macro_definitions(macros: Mapping[str, str]) -> str:
    return "".join(
        f"\\newcommand{{{name}}}{_arguments(latex)}{{{latex}}}\n" for name, latex in macros.items()
    )


def _arguments(latex: str) -> str:
    count = max((n for n in range(1, 10) if f"#{n}" in latex), default=0)
    return f"[{count}]" if count else ""
