"""Writes a filled page back as Markdown, with a short token for each thing that the tool places.

The tokens are as wide as what the author typed, so that the columns of a grid table still line up.
Everything numbered becomes a div or a span that carries its number; assets/quarto.lua reads them.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from proofnotes.publishing.manuscript.citations import citation_settings
from proofnotes.publishing.manuscript.colours import formula_colours
from proofnotes.publishing.manuscript.shortcodes import Shortcodes
from proofnotes.publishing.pages.attributes import Attributes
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
)
from proofnotes.publishing.pages.protecting import FENCED_CODE
from proofnotes.publishing.settings import Settings

ASSETS = Path(__file__).parent / "assets"
MARKDOWN, FACTS, METADATA = "page.md", "page.json", "metadata.json"

# The names by which conditional content may ask for each of Pandoc's writers.
FORMATS = {"typst": ["pdf", "typst"], "html": ["revealjs", "slides", "html", "html:js"]}
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
CALLOUTS = {"nte": "note", "tip": "tip", "wrn": "warning", "imp": "important", "cau": "caution"}

_FENCED = re.compile(FENCED_CODE, re.MULTILINE)
_CELL = re.compile(r" *\{([a-zA-Z]+)(?:[ ,][^}]*)?\} *")


@dataclass
class Manuscript:
    """`place` writes, in the language of Pandoc's `writer`, a piece that is not Markdown."""

    page: Page
    notes: Notes
    settings: Settings
    writer: Literal["typst", "html"]
    place: Callable[[Piece], str]
    inserts: list[dict[str, str]] = field(default_factory=list)

    def files(self, resources: dict[str, str], **facts: Any) -> dict[str, bytes]:
        """What `converting.Conversion` reads. `resources` says where each image is to be found."""
        shortcodes = Shortcodes(self.page, self.settings)
        text = f"# {self.page.title} {{}}\n\n{self._markdown(self.page.body)}"
        text = _FENCED.sub(_with_engine, shortcodes.expanded(text))
        metadata, files = citation_settings(self.page, self.notes, self.settings)
        target = self.page.target
        facts |= {
            "name": self.page.name,
            "label": target.label,
            "noun": target.noun,
            "number": target.number,
            "writer": self.writer,
            "formats": FORMATS[self.writer],
            "flags": shortcodes.flags(text),
            "macros": dict(self.notes.macros),
            "colours": formula_colours(self.settings),
            "resources": resources,
            "inserts": self.inserts,
        }
        return files | {
            MARKDOWN: text.encode(),
            FACTS: json.dumps(facts).encode(),
            METADATA: json.dumps(metadata, default=str).encode(),
            "quarto.lua": (ASSETS / "quarto.lua").read_bytes(),
        }

    def _markdown(self, pieces: list[Piece]) -> str:
        text = ""
        for piece in pieces:
            written = self._piece(piece)
            if not isinstance(piece, str) and "\n" in written:
                line = text[text.rfind("\n") + 1 :]
                margin = line[: len(line) - len(line.lstrip(" \t>"))]
                written = written.replace("\n", f"\n{margin}")
            text += written
        return text

    def _piece(self, piece: Piece) -> str:
        match piece:
            case str():
                return piece
            case Math(latex, _, display, target):
                latex = re.sub(r"\n\s*\n", "\n", latex) + ("{}" if latex.endswith("\\") else "")
                written = f"$${latex}$$" if display else f"${latex}$"
                return f"[{written}]{_options(target, '.numbered')}" if target else written
            case Reference(label, _, text, target) if (
                label.startswith("sec-") and not target.number
            ):
                return f"[{text}](</{target.page}.html#{target.label}>)"
            case Heading(level, title, target, attributes):
                return f"{'#' * level} {self._markdown(title)} {_options(target, attributes)}"
            case Div(attributes, body):
                return _div(f"{{{attributes}}}", self._markdown(body))
            case Float(target, body, caption, attributes):
                above = str(not target.label.startswith("fig-")).lower()
                options = _options(target, f".float {attributes}", above=above)
                return self._titled(options, caption, body)
            case Theorem(kind, target, title, body):
                options = _options(target, ".box", kind=CALLOUTS.get(kind, kind))
                return self._titled(options, title, body)
            case Solution(body, _, target):
                named = target or Target("", "", title="Solution")
                return self._titled(_options(named, ".box", kind="solution"), [], body)
            case Reference(label, _, text):
                return self._token(piece, "inline", text, width=len(label) + 1)
            case Formula(printed, display):
                return self._token(piece, "display" if display else "inline", printed.spoken)
        return self._token(piece, "block", "")

    def _titled(self, options: str, title: list[Piece], body: list[Piece]) -> str:
        # The empty span keeps a title such as "1. Start" from being read as a list.
        words = self._markdown(title).strip()
        first = _div("{}", f"[]{{}}{words}" if words else "")
        return _div(options, f"{first}\n{self._markdown(body)}")

    def _token(self, piece: Piece, role: str, plain: str, width: int = 0) -> str:
        self.inserts.append({"role": role, "text": self.place(piece), "plain": plain})
        return f"\ue000{len(self.inserts)}\ue001".ljust(width, "\ue002")


def staged_path(folder: str, content: bytes, suffix: str) -> str:
    """A plain name whatever the file was called, and the same wherever the picture is used."""
    return f"{folder}/{hashlib.sha256(content).hexdigest()[:16]}{suffix.lower()}"


def staged_images(page: Page, folder: str) -> tuple[dict[str, str], dict[str, bytes]]:
    """The staged path of each of the author's images, and the contents by those paths."""
    paths = {
        name: staged_path(folder, content, suffix)
        for name, content in page.resources.items()
        if (suffix := Path(name).suffix).lower() in IMAGES
    }
    return paths, {path: page.resources[name] for name, path in paths.items()}


def _with_engine(code: re.Match[str]) -> str:
    """A cell's opening, such as {python}, as attributes that Pandoc can read."""
    cell = _CELL.fullmatch(code["info"])
    return code[0].replace(cell[0], f"{{engine={cell[1]}}}", 1) if cell else code[0]


def _div(options: str, body: str) -> str:
    return f"\n::: {options}\n{body.strip(chr(10))}\n\n:::\n"


def _options(target: Target, written: str, **values: str) -> str:
    attributes = Attributes.read(written)
    attributes.label = target.label or attributes.label
    attributes.values |= values
    if ".box" in written or ".float" in written:
        attributes.values["name"] = target.name
    elif target.number:
        attributes.values["number"] = target.number
    return f"{{{attributes}}}"
