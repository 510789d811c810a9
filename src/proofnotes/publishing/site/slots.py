"""The HTML of derivations, figures, references and the rest of what we set ourselves."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from proofnotes.deriving.records import DerivationRecord, Printed
from proofnotes.publishing.handouts import names
from proofnotes.publishing.manuscript import wording as phrases
from proofnotes.publishing.materials import FigureRecord
from proofnotes.publishing.pages import wording
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import Ledger, Target
from proofnotes.publishing.settings import Settings
from proofnotes.publishing.site.assets import asset
from proofnotes.publishing.site.staging import Slot

POINTS_TO_PIXELS = 1.5


@cache
def macros(file: str) -> Any:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(
        {"wording": wording, "phrases": phrases, "math": _math, "cell": _cell},
        title_of=_title_of,
        inline=_inline,
        worded=worded,
    )
    return environment.from_string(asset(file).decode()).module


@dataclass
class SlotWriter:
    """For one page. It collects the page's `figures`, and the targets that it cites."""

    page: Page
    notes: Notes
    settings: Settings
    figures: dict[str, bytes] = field(default_factory=dict)
    cited: dict[str, Target] = field(default_factory=dict)
    _serial: "count[int]" = field(default_factory=count)

    @property
    def root(self) -> str:
        return names.way_up(self.page.name)

    def html(self, slot: Slot) -> str:
        return str(getattr(macros("slots.html"), type(slot).__name__)(slot, self)).strip()

    def address(self, target: Target) -> str:
        if target.is_page:
            return self.file_of(target.page)
        return (
            f"{'' if target.page == self.page.name else self.file_of(target.page)}#{target.label}"
        )

    def file_of(self, page: str) -> str:
        return f"{self.root}{quote(page)}.html"

    def cite(self, target: Target) -> str:
        self.cited[target.label] = target
        return target.label

    def fresh_id(self) -> str:
        return f"pn-{next(self._serial)}"

    def pictures(self, name: str, record: FigureRecord) -> list[dict[str, Any]]:
        size = re.search(rb'width="([\d.]+)\w*" height="([\d.]+)', record.light_svg)
        width, height = (
            (round(float(e) * POINTS_TO_PIXELS) for e in size.groups()) if size else ("", "")
        )
        found = []
        for mode, svg in (("light", record.light_svg), ("dark", record.dark_svg)):
            # The digest keeps a browser from showing an old picture beside new text.
            path = f"figures/{name}-{mode}.svg"
            self.figures[path] = svg
            address = f"{self.root}{quote(path)}?{hashlib.sha256(svg).hexdigest()[:8]}"
            found.append({"mode": mode, "address": address, "width": width, "height": height})
        return found

    def downloads(self) -> list[tuple[str, str, str]]:
        """Each link's icon, words and address."""
        pdf, slides = ("pdf" in self.settings.formats), ("slides" in self.settings.formats)
        is_front = self.page is self.notes.pages[0] or self.page.name == "index"
        sheet = is_front and names.has_sheet(self.notes) and names.SHEET_PDF
        volumes = list(names.volumes(self.notes)) if pdf else []
        links = [
            ("file-earmark-pdf", "Handout", pdf and names.handout_path(self.page, self.notes)),
            ("easel", "Slides", slides and names.deck_path(self.page, self.notes)),
            *(
                ("book", f"Volume {number}" if len(volumes) > 1 else "Whole course", path)
                for number, path in enumerate(volumes, start=1)
            ),
            ("list-columns-reverse", "Formula sheet", pdf and sheet),
        ]
        return [(icon, words, self.root + quote(path)) for icon, words, path in links if path]

    @staticmethod
    def tally(ledger: Ledger) -> dict[str, int]:
        derivations = (each for chapter in ledger.chapters for each in chapter.derivations)
        return wording.tally(line for each in derivations for line in each.record.lines)


def _math(*parts: Printed | None, large: bool = False) -> Markup:
    latex = " ".join(each.latex for each in parts if each)
    return Markup('<span class="math inline pn-checked{}">{}</span>').format(
        " pn-large" * large, latex
    )


def worded(text: str, record: DerivationRecord) -> Markup:
    """A reason or a title, with its symbols set as they are in the formulas."""
    parts = enumerate(phrases.with_symbols(text, record))
    return Markup().join(Markup("<var>{}</var>").format(e) if n % 2 else e for n, e in parts)


def _cell(cell: str | Printed, large: bool = False) -> Markup:
    return _math(cell, large=large) if isinstance(cell, Printed) else escape(cell)


def _title_of(target: Target, text: str | None = None) -> Markup:
    """A derivation's title is plain text, and a heading's is Markdown."""
    text = target.title if text is None else text
    return escape(text) if target.label.startswith("der-") else _inline(text)


def _inline(text: str) -> Markup:
    """A title's Markdown, of which we keep the words, formulas and code."""
    html = Markup()
    for index, part in enumerate(re.split(r"((?<!\\)\$\S(?:[^$]*\S)?\$|`[^`]+`)", text)):
        if index % 2 == 0:
            words = re.sub(r"\[([^\]]*)\](?:\{[^}]*\}|\([^)]*\))", r"\1", part)
            words = words.replace("---", "—").replace("--", "–").replace("'", "’")
            html += re.sub(r"\\(\W)|\*+(?=\S)|(?<=\S)\*+", r"\1", words)
        elif part[0] == "$":
            html += Markup('<span class="math inline">{}</span>').format(part[1:-1])
        else:
            html += Markup("<code>{}</code>").format(part[1:-1])
    return html
