"""Writes a page for Quarto, with a numbered slot for each thing that we set ourselves.

Slots are filled after Quarto has run. So a change to a derivation, a figure or a number that is
cited from elsewhere needs no new render.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from proofnotes.publishing.pages.front_matter import html_options
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import (
    Div,
    Float,
    Formula,
    Heading,
    Math,
    Piece,
    Reference,
    Solution,
    Target,
    Theorem,
    walk,
)
from proofnotes.publishing.settings import Settings
from proofnotes.publishing.site.project import (
    OVERRIDES,
    TITLE_BLOCK,
    as_yaml,
    plain_titles,
    with_fixed_date,
)

SLOT = re.compile("(?:<!--pn:|\ue000)([0-9]+)(?:-->|\ue001\ue002*)")
# Quarto would number whatever had one of our labels as its id.
ID_PREFIX = "pn-id-"
OUR_KEYS = ("handout", "slides", "output-file")

# A slot holds a piece, the number or name of a target, or the page's own links.
Slot = Piece | Target | Page


@dataclass
class Staged:
    page: Page
    header: dict[str, Any]
    body: str = ""
    slots: list[Slot] = field(default_factory=list)

    @property
    def file(self) -> str:
        return f"{self.page.name}.qmd"

    @property
    def address(self) -> str:
        return f"{self.page.name}.html"

    @property
    def front_matter(self) -> str:
        return f"---\n{as_yaml(self.header)}---\n"

    def write(self, pieces: list[Piece]) -> str:
        written, line = [], ""
        for piece in pieces:
            if isinstance(piece, Reference) and line.lstrip().startswith("|"):
                text = self._narrow_slot(piece)
            else:
                text = self._piece(piece)
            if line.isspace() and not isinstance(piece, str | Math):
                text = text.replace("\n", f"\n{line}")
            written.append(text)
            line = (line + text).rpartition("\n")[2]
        return "".join(written)

    def block_slot(self, content: Slot) -> str:
        return _raw_block(self._slot(content))

    def _inline_slot(self, content: Slot) -> str:
        return f"`{self._slot(content)}`{{=html}}"

    def _narrow_slot(self, reference: Reference) -> str:
        """As wide as what the author typed, so that the columns of a grid table still line up."""
        self.slots.append(reference)
        return f"\ue000{len(self.slots) - 1}\ue001".ljust(len(reference.label) + 1, "\ue002")

    def _slot(self, content: Slot) -> str:
        self.slots.append(content)
        return f"<!--pn:{len(self.slots) - 1}-->"

    def _piece(self, piece: Piece) -> str:
        match piece:
            case str():
                return piece
            case Math(latex, _, False):
                return f"${latex}$"
            case Math(latex, _, True, None):
                return f"$${latex}$$"
            case Math(latex, _, True, Target() as target):
                return f"[$${latex}$${self._inline_slot(target)}]{{{_id(target)} .pn-equation}}"
            case Formula() | Reference():
                return self._inline_slot(piece)
            case Heading(level, title, target, attributes):
                options = f"#{target.label} {attributes}" if target.label else attributes
                number = self._inline_slot(target) if target.number else ""
                return f"{'#' * level} {number}{self.write(title)} {{{options}}}\n"
            case Div(attributes, body):
                return _div(attributes, self.write(body))
            case Float():
                return self._float(piece)
            case Theorem(kind, target, title, body):
                name = f"{self._inline_slot(target)} [{self.write(title)}]{{.pn-title}}"
                content = f"{_div('.pn-head', name)}\n{self.write(body)}"
                return _div(f"{_id(target)} .pn-theorem .pn-{kind}", content)
            case Solution(body, folded, target):
                start = f'<details class="pn-solution"{"" if folded else " open"}>'
                content = _div(f"{_id(target)} .pn-solution-body", self.write(body))
                summary = f"<summary>{self._slot(piece)}</summary>"
                return f"{_raw_block(start + summary)}{content}{_raw_block('</details>')}"
        return self.block_slot(piece)

    def _float(self, piece: Float) -> str:
        kind = piece.target.label.partition("-")[0]
        body = _div(f"{piece.attributes} .pn-float-body", self.write(piece.body))
        words = f"{self._inline_slot(piece.target)} {self.write(piece.caption)}"
        caption = _div(".pn-caption", words)
        return _div(
            f"{_id(piece.target)} .pn-float .pn-{kind}",
            f"{body}\n{caption}" if kind == "fig" else f"{caption}\n{body}",
        )


def stage(page: Page, notes: Notes, settings: Settings) -> Staged:
    own = {k: v for k, v in html_options(page.metadata).items() if k not in (*OVERRIDES, *OUR_KEYS)}
    number = f"[{page.target.number}]{{.pn-chapter-number}} " if page.target.number else ""
    header: dict[str, Any] = {"title": number + page.title}
    opening = ""
    if settings.kind == "book" and page.name == "index" and not page.target.number:
        book = settings.quarto.get("book") or {}
        header = {key: book[key] for key in TITLE_BLOCK if key in book} | plain_titles(settings)
        opening = "" if page.title == header["title"] else f"## {page.title}\n\n"
    if any(isinstance(p, Div) and "#refs" in p.attributes.split() for p in walk(page.body)):
        header["nocite"] = _citations(notes)
    staged = Staged(page, with_fixed_date(header | own))
    staged.body = f"\n{staged.block_slot(page)}\n{opening}{staged.write(page.body)}"
    return staged


def _citations(notes: Notes) -> str:
    """What looks like a citation anywhere. Pandoc passes over keys that are in no bibliography."""
    texts = (each for page in notes.pages for each in walk(page.body) if isinstance(each, str))
    keys = {key for text in texts for key in re.findall(r"(?<!\w)@\w+(?:[:./-]\w+)*", text)}
    return ", ".join(sorted(keys))


def _id(target: Target | None) -> str:
    return f"#{ID_PREFIX}{target.label}" if target and target.label else ""


def _div(attributes: str, content: str) -> str:
    return f"\n::: {{{attributes.strip()}}}\n{content}\n:::\n"


def _raw_block(html: str) -> str:
    return f"\n```{{=html}}\n{html}\n```\n"
