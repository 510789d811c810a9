"""What the tool places on a page, as calls to the functions in assets/notes.typ."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofnotes.deriving.records import DerivationRecord, Printed
from proofnotes.publishing.handouts.markup import Code, call, literal
from proofnotes.publishing.handouts.mathematics.formulas import Shape, marker
from proofnotes.publishing.manuscript import wording
from proofnotes.publishing.manuscript.writing import staged_path
from proofnotes.publishing.materials import Cell, FigureRecord
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import (
    Chapter,
    Crosscheck,
    Derivation,
    Explorer,
    Figure,
    Formula,
    FormulaSheet,
    Ledger,
    Piece,
    Reference,
    Table,
    Target,
)
from proofnotes.publishing.pages.wording import (
    MEANINGS,
    crosscheck_words,
    mark_of,
    overall_mark,
    overall_words,
    tally,
)

PICTURES = "pictures"


@dataclass
class Placer:
    """Collects in `files` the figures that the calls name."""

    page: Page
    notes: Notes
    files: dict[str, bytes] = field(default_factory=dict)

    def __call__(self, piece: Piece) -> str:
        return "".join(f"#{each};" for each in self._calls(piece))

    def _calls(self, piece: Piece) -> list[Code]:
        match piece:
            case Formula(printed, display=False):
                return [_content([printed])]
            case Formula(printed, target=target):
                number = target.number if target else None
                return [
                    call("displayed", _formula(printed, "display"), number=number, id=_id(target))
                ]
            case Reference(text=text, target=target):
                return [call("reference", _id(target), text, elsewhere=self._elsewhere(target))]
            case Derivation():
                return [self._derivation(piece)]
            case Table(record, target):
                drawn = _table(record.header, record.rows)
                return [_captioned(target, record.caption, drawn, above=True)]
            case Figure(_, record, target):
                return [self._figure(record, target)]
            case Explorer(_, record, target):
                return [self._figure(record.still, target)]
            case Crosscheck(record):
                return [call("remark", "Cross-check.", crosscheck_words(record))]
            case Ledger():
                return self._ledger(piece)
            case FormulaSheet(chapters):
                return [each for chapter in chapters for each in self._sheet_part(chapter)]
        raise TypeError(f"{piece!r} is Markdown")

    def _elsewhere(self, target: Target) -> str | None:
        """Where to look, for a target whose name does not say which chapter it is in."""
        if target.page == self.page.name or (target.number and self._home(target).number):
            return None
        home = self._home(target)
        return f" ({home.name})" if home.number else Code(f"[ (#{_title(home)})]")

    def _home(self, target: Target) -> Target:
        return next(page.target for page in self.notes.pages if page.name == target.page)

    def _figure(self, record: FigureRecord, target: Target) -> Code:
        path = staged_path(PICTURES, record.light_svg, ".svg")
        self.files[path] = record.light_svg
        return _captioned(
            target, record.caption, call("plotted", call("image", f"/{path}", alt=record.alt))
        )

    def _derivation(self, derivation: Derivation) -> Code:
        record = derivation.record
        return call(
            "derivation",
            _worded(record.title, record),
            [self._line(derivation, index) for index in range(len(record.lines))],
            id=_id(derivation.target),
            given=_optional(wording.given(record, with_domains=True)),
            footer=wording.rests_on(derivation) or None,
            tint="red" if overall_mark(derivation) == "pitfall" else None,
        )

    def _line(self, derivation: Derivation, index: int) -> dict[str, object]:
        line, target = derivation.record.lines[index], derivation.numbers.get(index)
        note = None
        if found := line.counterexample:
            drawn = (
                _table(wording.joint_header(found), found.table_rows) if found.table_rows else None
            )
            note = call("counterexample", _content(wording.counterexample(found, line)), drawn)
        return {
            "left": _formula(line.left, "line") if line.left and not line.continues else None,
            "right": _formula(wording.right_side(line), "line"),
            "related": line.relation is not None,
            "continues": line.continues,
            "flag": wording.flag(line),
            "reason": _worded(line.reason, derivation.record),
            "mark": mark_of(line),
            "number": target.number if target else None,
            "id": _id(target),
            "note": note,
        }

    def _sheet_part(self, chapter: Chapter) -> list[Code]:
        entries = [
            call(
                "sheet-entry",
                _worded(each.record.title, each.record),
                _formula(each.record.statement, "line"),
                where=_optional(wording.where(each.record)),
                given=_optional(wording.given(each.record)),
                verdict=overall_mark(each),
                id=_id(each.target),
            )
            for each in chapter.derivations
            if each.record.statement
        ]
        return [_chapter_heading(chapter), *entries] if entries else []

    def _ledger(self, ledger: Ledger) -> list[Code]:
        """A row for each derivation, since its lines are printed where it stands."""
        lines = [
            line
            for chapter in ledger.chapters
            for derivation in chapter.derivations
            for line in derivation.record.lines
        ]
        counts = [(mark, count, MEANINGS[mark]) for mark, count in tally(lines).items()]
        calls = [call("ledger-totals", counts)] if counts else []
        for chapter in ledger.chapters:
            rows = [
                {
                    "title": each.record.title,
                    "id": _id(each.target),
                    "marks": list(map(mark_of, each.record.lines)),
                    "overall": overall_words(each),
                }
                for each in chapter.derivations
            ]
            calls += [_chapter_heading(chapter), call("ledger-rows", rows)]
        if ledger.crosschecks:
            checks = map(crosscheck_words, ledger.crosschecks)
            calls += [call("run-in", "Cross-checks"), call("list", *checks)]
        return calls


def _chapter_heading(chapter: Chapter) -> Code:
    if chapter.target is None:
        return call("run-in", "Other derivations")
    number = f"{chapter.target.number}\N{EN SPACE}".lstrip()
    return call("run-in", Code(f"{literal(number)} + {_title(chapter.target)}"))


def _title(page: Target) -> str:
    """A page's title, for assets/typst.lua to convert from Markdown."""
    return f"\x04{page.title}\x05"


def _id(target: Target | None) -> str | None:
    return f"{target.page}#{target.label}" if target else None


def _formula(printed: Printed, shape: Shape) -> Code:
    return marker(printed.latex, shape, printed.spoken)


def _content(phrase: Sequence[Cell], maths: str = "maths") -> Code:
    parts = [
        literal(part) if isinstance(part, str) else call(maths, _formula(part, "inline"))
        for part in phrase
    ]
    return Code("[" + "".join(f"#{part};" for part in parts) + "]")


def _worded(text: str, record: DerivationRecord) -> Code:
    parts = enumerate(wording.with_symbols(text, record))
    return _content([Printed(each, each, each) if n % 2 else each for n, each in parts])


def _optional(phrase: Sequence[Cell]) -> Code | None:
    return _content(phrase) if phrase else None


def _captioned(target: Target, caption: str, body: Code, above: bool = False) -> Code:
    return call("captioned", target.name, caption, body, id=_id(target), above=above)


def _table(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Code:
    maths = "cell-maths" if wording.is_roomy(rows) else "maths"

    def cells(row: Sequence[Cell]) -> list[dict[str, Code]]:
        return [{"body": _content([cell], maths)} for cell in row]

    aligns = list(map(Code, wording.alignments(header, rows)))
    return call("tabular", aligns, [cells(header)], list(map(cells, rows)))
