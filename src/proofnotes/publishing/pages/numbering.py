"""Numbers a course's chapters and all that is in them, and resolves references."""

from collections import Counter
from dataclasses import dataclass, field, replace
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.attributes import Attributes
from proofnotes.publishing.pages.notes import Page
from proofnotes.publishing.pages.nouns import NOUNS
from proofnotes.publishing.pages.pieces import (
    Derivation,
    Float,
    Heading,
    Piece,
    Reference,
    Solution,
    Target,
    Theorem,
    parts,
)
from proofnotes.publishing.pages.stash import Stash
from proofnotes.publishing.pages.wording import suggestion


def letter(count: int, alphabet: str = ascii_uppercase) -> str:
    """A, B, ..., Z, AA, AB, ..."""
    more, last = divmod(count - 1, len(alphabet))
    return (letter(more, alphabet) if more else "") + alphabet[last]


@dataclass
class Labels:
    """The whole course's. `crossref` is Quarto's setting, in which authors rename "Figure"."""

    crossref: dict[str, Any]
    targets: dict[str, Target] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)

    def noun(self, kind: str) -> str:
        renamed = self.crossref.get(f"{kind}-title") or self.crossref.get(f"{kind}-prefix")
        return str(renamed or NOUNS[kind])

    def add(self, target: Target, stash: Stash) -> None:
        if not target.label:
            return
        if target.label in self.targets and not target.by_default:
            raise ProofnotesError(
                f"The label {target.label} is already used, on the page "
                f"{self.targets[target.label].page}. Give each label to one thing.",
                stash.locate(target.label),
            )
        wanted, count = target.label, 1
        while target.label in self.targets:
            count += 1
            target.label = f"{wanted}-{count}"
        self.targets[target.label] = target

    def resolve(self, reference: Reference, hidden: bool) -> None:
        target = self.targets.get(reference.label)
        if target is None:
            hint = suggestion(f"@{reference.label}", (f"@{label}" for label in self.targets))
            raise ProofnotesError(
                f"Nothing has the label @{reference.label}.{hint}"
                + (" Labels inside hidden solutions cannot be cited." if hidden else ""),
                reference.source,
            )
        noun = target.noun if reference.noun is None else reference.noun
        reference.target = target
        reference.text = replace(target, noun=noun).name.strip()


@dataclass
class PageNumbering:
    """Sections deeper than `depth` get no number."""

    labels: Labels
    page: Page
    stash: Stash
    depth: int
    counts: Counter[str] = field(default_factory=Counter)
    sections: list[int] = field(default_factory=list)
    exercise: Target | None = None

    def number(self, pieces: list[Piece], series: str = "", inside: Target | None = None) -> None:
        """What is in solutions has a series of its own, so hiding them changes no other number."""
        for piece in pieces:
            match piece:
                case Heading():
                    self._section(piece, numbered=not series)
                case Derivation():
                    self._derivation(piece, series)
                case Solution(target=Target() as target):
                    self._register(target, "sol", self.exercise.number if self.exercise else "")
                    target.title = target.noun
                case Theorem(kind, target):
                    self._count(target, kind, series)
                    self.exercise = target if kind == "exr" else self.exercise
                case _ if found := getattr(piece, "target", None):
                    if not isinstance(piece, Reference):
                        self._count(found, found.label.partition("-")[0], series, inside)
            for part in parts(piece):
                self.number(
                    part,
                    "S" if isinstance(piece, Solution) else series,
                    piece.target if isinstance(piece, Float) else inside,
                )

    def _count(self, target: Target, kind: str, series: str, inside: Target | None = None) -> None:
        if inside and inside.label.startswith(f"{kind}-"):
            self.counts[inside.label] += 1
            number = f"{inside.number} ({letter(self.counts[inside.label], ascii_lowercase)})"
        else:
            self.counts[series + kind] += 1
            number = self._in_chapter(f"{series}{self.counts[series + kind]}")
        self._register(target, kind, number)

    def _in_chapter(self, number: str) -> str:
        return f"{self.page.target.number}.{number}" if self.page.target.number else number

    def _register(self, target: Target, kind: str, number: str) -> None:
        target.noun, target.number, target.page = self.labels.noun(kind), number, self.page.name
        self.labels.add(target, self.stash)

    def _section(self, heading: Heading, numbered: bool) -> None:
        number = ""
        unnumbered = "unnumbered" in Attributes.read(heading.attributes).classes
        if numbered and not unnumbered and heading.level <= self.depth:
            self.sections = [*self.sections, *[0] * heading.level][: heading.level - 1]
            self.sections[-1] += 1
            number = self._in_chapter(".".join(map(str, self.sections)))
        self._register(heading.target, "sec", number)

    def _derivation(self, derivation: Derivation, series: str) -> None:
        self._register(derivation.target, "der", "")
        record, numbers = derivation.record, {}
        for index, line in enumerate(record.lines):
            if not line.label:
                continue
            owner = f"{record.name}, line {index + 1}"
            first = self.labels.targets.get(line.label)
            if first and self.labels.owners.get(line.label) == owner:
                # Shown again, a line keeps its number.
                numbers[index] = replace(first, page=self.page.name, by_default=True)
                self.labels.add(numbers[index], self.stash)
            else:
                self._check_line_label(line.label, line.source)
                self.labels.owners[line.label] = owner
                numbers[index] = Target(line.label, "")
                self._count(numbers[index], "eq", series)
        derivation.numbers = numbers

    def _check_line_label(self, label: str, source: Source) -> None:
        if not label.startswith("eq-"):
            raise ProofnotesError(f'A line\'s label must start with "eq-": "eq-{label}".', source)
        if label in self.labels.targets:
            where = self.labels.owners.get(label) or f"the page {self.labels.targets[label].page}"
            raise ProofnotesError(f"The label {label} is already used, in {where}.", source)
