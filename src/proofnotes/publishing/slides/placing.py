"""What the tool places on a page, as HTML for a slide."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from proofnotes.deriving.records import Printed
from proofnotes.publishing.manuscript import wording
from proofnotes.publishing.manuscript.writing import staged_path
from proofnotes.publishing.materials import Cell, ExplorerRecord, FigureRecord
from proofnotes.publishing.pages.pieces import (
    Crosscheck,
    Derivation,
    Explorer,
    Figure,
    Formula,
    Piece,
    Reference,
    Table,
    Target,
)
from proofnotes.publishing.pages.wording import MEANINGS, crosscheck_words, mark_of, overall_mark
from proofnotes.publishing.site.slots import worded

PICTURES = "slides/pictures"


@dataclass
class Placer:
    """`root` leads from the deck to the top of the site. `files` collects the figures."""

    root: str
    files: dict[str, bytes] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)

    def __call__(self, piece: Piece) -> str:
        match piece:
            case Formula(printed, display=False):
                return _formula(printed)
            case Formula(printed, target=target):
                return _element("span", "numbered", _formula(printed, "display") + _number(target))
            case Reference(text=text):
                return escape(text)
            case Derivation():
                return self._derivation(piece)
            case Table(record, target):
                table = _table(record.header, record.rows)
                return _element("div", "float", _caption(target, record.caption) + table)
            case Figure(_, record, target):
                return self._figure(record, target)
            case Explorer(_, record, target):
                return self._explorer(record, target)
            case Crosscheck(record):
                words = f"<b>Cross-check.</b> {escape(crosscheck_words(record))}"
                return _element("aside", "notes", words)
        return ""  # The ledger and the formula sheet are for looking things up.

    def _figure(self, record: FigureRecord, target: Target) -> str:
        return _element("div", "float", self._image(record) + _caption(target, record.caption))

    def _explorer(self, record: ExplorerRecord, target: Target) -> str:
        return (
            f'<figure class="pn-explorer" data-alt="{escape(record.still.alt)}">'
            f"{_element('div', 'pn-still', self._image(record.still))}"
            f"<script>document.currentScript.parentNode.describe = {record.script};</script>"
            f"{_caption(target, record.still.caption)}</figure>"
        )

    def _image(self, record: FigureRecord) -> str:
        path = staged_path(PICTURES, record.light_svg, ".svg")
        self.files[path] = record.light_svg
        return f'<img src="{self.root}{path}" alt="{escape(record.alt)}">'

    def _derivation(self, derivation: Derivation) -> str:
        record = derivation.record
        remarks = _phrase([*wording.given(record), " ", wording.rests_on(derivation)])
        head = _element("span", "name", str(worded(record.title, record))) + _element(
            "span", "given", remarks
        )
        lines = "".join(self._line(derivation, index) for index in range(len(record.lines)))
        kind = "derivation pitfall" if overall_mark(derivation) == "pitfall" else "derivation"
        return _element("div", kind, _element("div", "head", head) + lines)

    def _line(self, derivation: Derivation, index: int) -> str:
        line = derivation.record.lines[index]
        self.marks.add(mark_of(line))
        shown_left = _formula(line.left, "line") if line.left and not line.continues else ""
        said = f"<b>{wording.flag(line)}</b> " if wording.flag(line) else ""
        said += str(worded(line.reason, derivation.record))
        parts = [
            _element("div", "left", shown_left),
            _element("div", "right", _formula(wording.right_side(line), "line")),
            _element("div", "reason", said),
            _element("div", "end", _number(derivation.numbers.get(index)) + mark(mark_of(line))),
        ]
        if found := line.counterexample:
            words = f"<p><b>Counterexample.</b> {_phrase(wording.counterexample(found, line))}</p>"
            joint = (
                _table(wording.joint_header(found), found.table_rows) if found.table_rows else ""
            )
            parts.append(_element("div", "counterexample fragment", words + joint))
        kind = "line fragment continues" if line.continues else "line fragment"
        return _element("div", kind, "".join(parts))


def mark(name: str) -> str:
    sign, colour = wording.MARKS[name]
    return (
        f'<span class="verdict" role="img" aria-label="{wording.mark_words(name)}" '
        f'title="{escape(MEANINGS[name])}" style="color: var(--pn-{colour})">{sign}</span>'
    )


def _element(tag: str, classes: str, html: str) -> str:
    return f'<{tag} class="{classes}">{html}</{tag}>'


def _formula(printed: Printed, shape: str = "inline") -> str:
    return _element("span", f"math checked {shape}-math", escape(printed.latex))


def _phrase(phrase: Sequence[Cell], shape: str = "inline") -> str:
    parts = (escape(part) if isinstance(part, str) else _formula(part, shape) for part in phrase)
    return "".join(parts).strip()


def _number(target: Target | None) -> str:
    return _element("span", "number", f"({target.number})") if target else ""


def _caption(target: Target, words: str) -> str:
    name = _element("span", "name", escape(target.name))
    return _element("div", "caption", f"{name} {escape(words)}")


def _table(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> str:
    aligns = wording.alignments(header, rows)
    shape = "line" if wording.is_roomy(rows) else "inline"

    def row(tag: str, cells: Sequence[Cell]) -> str:
        written = (
            f'<{tag} style="text-align: {align}">{_phrase([cell], shape)}</{tag}>'
            for cell, align in zip(cells, aligns, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
