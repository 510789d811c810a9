"""Decides which derivations are published, how strong each is, and lists their lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import DerivationRecord, Kind, LineRecord
from proofnotes.publishing.materials import CrosscheckRecord, Materials
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import (
    Chapter,
    Derivation,
    FormulaSheet,
    Ledger,
    Solution,
    Target,
    walk,
)
from proofnotes.publishing.pages.placing import label_for
from proofnotes.publishing.pages.wording import overall_mark, tally


@dataclass
class Publication:
    """`shown` has the names that visible text places, and `hidden` those in hidden solutions."""

    materials: Materials
    shown: set[str] = field(default_factory=set)
    hidden: set[str] = field(default_factory=set)
    hides_solutions: bool = False

    def ledger(self, pages: list[Page]) -> Ledger:
        """Also gives each derivation on the pages its strength."""
        first: dict[str, Derivation] = {}
        placed = [each for page in pages for each in _derivations(page)]
        for derivation in placed:
            first.setdefault(derivation.record.name, derivation)
        published = self._published()
        unplaced = [
            Derivation(record, Target(label_for("der", name), "Derivation", title=record.title))
            for name, record in sorted(published.items())
            if name not in first
        ]
        for derivation in (*placed, *unplaced):
            self._weigh(derivation, first)
        chapters = [
            Chapter(page.target, [d for d in _derivations(page) if first[d.record.name] is d])
            for page in pages
        ]
        return Ledger(
            [each for each in (*chapters, Chapter(None, unplaced)) if each.derivations],
            [
                record
                for name, record in sorted(self.materials.items())
                if isinstance(record, CrosscheckRecord)
                and (name in self.shown or (record.of in published and name not in self.hidden))
            ],
        )

    def _published(self) -> dict[str, DerivationRecord]:
        # A derivation that no page names may be the working behind a hidden solution's numbers.
        names = self.shown if self.hides_solutions else self.materials
        return self._with_those_used(names, leaving=self.hidden - self.shown)

    def _with_those_used(
        self, names: Iterable[str], leaving: Iterable[str] = ()
    ) -> dict[str, DerivationRecord]:
        found: dict[str, DerivationRecord] = {}
        waiting, left = list(names), set(leaving)
        for name in waiting:
            record = self.materials.get(name)
            if isinstance(record, DerivationRecord) and name not in found and name not in left:
                found[name] = record
                waiting += record.uses
        return found

    def _weigh(self, derivation: Derivation, placed: dict[str, Derivation]) -> None:
        record = derivation.record
        records = [record, *self._with_those_used(record.uses).values()]
        statuses = [each.own_status for each in records]
        if any(name not in self.materials for each in records for name in each.uses):
            statuses.append(Status.UNDECIDED)  # it rests on something of which we have no record
        derivation.status = min(statuses, key=list(Status).index)
        derivation.assumes = any(
            line.kind is Kind.ASSUMED for each in records for line in each.lines
        )
        derivation.uses = tuple(placed[name].target for name in record.uses if name in placed)


def _derivations(page: Page) -> Iterator[Derivation]:
    return (piece for piece in walk(page.body) if isinstance(piece, Derivation))


def formula_sheet(ledger: Ledger, pages: list[Page], numbered: bool = False) -> FormulaSheet:
    solutions = [each for page in pages for each in walk(page.body) if isinstance(each, Solution)]
    answers = {id(piece) for solution in solutions for piece in walk(solution.body)}

    def belongs(derivation: Derivation) -> bool:
        is_wanted = bool(derivation.numbers) or not numbered
        return is_wanted and bool(derivation.record.statement) and id(derivation) not in answers

    chapters = [
        Chapter(chapter.target, list(filter(belongs, chapter.derivations)))
        for chapter in ledger.chapters
        if chapter.target
    ]
    return FormulaSheet([chapter for chapter in chapters if chapter.derivations], numbered)


def ledger_json(notes: Notes, **about: Any) -> bytes:
    """`about` adds entries at the top, such as the tools' versions."""
    derivations = [each for chapter in notes.ledger.chapters for each in chapter.derivations]
    names = {each.record.name for each in derivations}
    ledger = {
        **about,
        "draft": notes.draft,
        "counts": tally(line for each in derivations for line in each.record.lines),
        "typed_displays": notes.typed_displays,
        "derivations": [
            {
                "name": each.record.name,
                "title": each.record.title,
                "status": each.status,
                "mark": overall_mark(each),
                "rests_on_assumption": each.assumes,
                "uses": [name for name in each.record.uses if name in names],
                "page": each.target.page or None,
                "source": str(each.record.source),
            }
            for each in derivations
        ],
        "steps": [
            _step(each, index, line)
            for each in derivations
            for index, line in enumerate(each.record.lines)
        ],
        "crosschecks": [
            vars(each) | {"source": str(each.source), "of": each.of if each.of in names else None}
            for each in notes.ledger.crosschecks
        ],
    }
    return json.dumps(ledger, indent=1, ensure_ascii=False).encode() + b"\n"


def _step(derivation: Derivation, index: int, line: LineRecord) -> dict[str, Any]:
    sides = [each for each in (line.left, line.relation, line.right) if each]
    entry: dict[str, Any] = {
        "derivation": derivation.record.name,
        "kind": line.kind,
        "status": line.status,
        "statement": " ".join(each.text for each in sides),
        "latex": " ".join(each.latex for each in sides),
        "reason": line.reason,
        "conditions": [each.text for each in line.conditions or derivation.record.conditions],
        "evidence": line.evidence,
        "rules": line.rules,
        "points": line.points,
        "source": str(line.source),
        "file": line.source.file,
        "line": line.source.line,
        "label": line.label,
        "number": derivation.numbers[index].number if index in derivation.numbers else None,
    }
    if example := line.counterexample:
        entry["counterexample"] = {
            "points": [[each.text for each in point] for point in example.points],
            "left": example.left,
            "right": example.right,
            "slip": example.slip,
            "table_header": [each.text for each in example.table_header],
            "table_rows": example.table_rows,
        }
    return {key: value for key, value in entry.items() if value is not None}
