"""What handouts and slides say around a derivation, as text and formulas in reading order."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from proofnotes.deriving.records import CounterexampleRecord, DerivationRecord, LineRecord, Printed
from proofnotes.publishing.materials import Cell
from proofnotes.publishing.pages.notes import Page
from proofnotes.publishing.pages.pieces import Derivation
from proofnotes.publishing.pages.wording import DRAFT_STAMP, mark_of, overall_mark, sides_words
from proofnotes.publishing.settings import Settings

Phrase = list[Cell]

# A sign, which differs by shape, and a colour for each key in `pages.wording.MEANINGS`.
MARKS = {
    "proved": ("✓", "green"),
    "tested": ("≈", "blue"),
    "definition": ("≔", "grey"),
    "assumed": ("△", "orange"),
    "pitfall": ("✗", "red"),
    "undecided": ("?", "purple"),
    "refuted": ("✗", "red"),
}
MARK_WORDS = {
    "tested": "tested numerically",
    "assumed": "assumed, not checked",
    "pitfall": "false",
}
FLAGS = {"assumed": "Assumed:", "undecided": "Undecided:", "pitfall": "False:", "refuted": "False:"}

# A letter that stands alone. "a" and "A" are words, unless what follows shows that they are not.
_LETTER = re.compile(
    r"(?:(?<![^\s(\[−+/=|ᵀ])|(?<=\d)(?=[α-ω]))"
    r"([b-zB-HJ-Zα-ω](?![A-Za-z'’)]|\.\w)|(?<=\w\()[A-Za-zα-ω](?=\))|(?<=\s)[A-Za-zα-ω](?=\))"
    r"|[aA](?=$|[,.]| [-+−=<>≤≥]| (?:and|or|is)\b))"
)


def with_symbols(text: str, record: DerivationRecord) -> list[str]:
    """A reason or a title in pieces, of which every second is a symbol of the derivation."""
    sides = (side.text for line in record.lines for side in (line.left, line.right) if side)
    used = set(re.findall("[A-Za-z]+", " ".join(sides)))
    found = [
        match for match in _LETTER.finditer(text) if match[0] in used or not match[0].isascii()
    ]
    cuts = [0, *(at for match in found for at in match.span()), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def mark_words(mark: str) -> str:
    return MARK_WORDS.get(mark, mark)


def right_side(line: LineRecord) -> Printed:
    """The part of a line from its relation on."""
    if line.relation is None:
        return line.right
    relation, right = line.relation, line.right
    return Printed(
        f"{relation.latex} {right.latex}",
        f"{relation.spoken} {right.spoken}",
        f"{relation.text} {right.text}",
    )


def given(record: DerivationRecord, with_domains: bool = False) -> Phrase:
    """What a derivation's lines rest on. On paper no click can show the symbols' domains."""
    conditions = (*record.conditions, *(record.domains if with_domains else ()))
    model: Phrase = ["Model: ", *listed(record.model), ". "] if record.model else []
    return model + (["When ", *listed(conditions), "."] if conditions else [])


def where(record: DerivationRecord) -> Phrase:
    """What the names in a derivation's concluding equation stand for."""
    return ["where ", *listed(record.definitions), "."] if record.definitions else []


def rests_on(derivation: Derivation) -> str:
    """A warning where the whole is weaker than its own lines look, through what it uses."""
    marks = set(map(mark_of, derivation.record.lines))
    mark = overall_mark(derivation)
    if mark in marks or mark not in ("tested", "assumed", "undecided"):
        return ""
    return f"It uses a result that is {mark_words(mark)}."


def flag(line: LineRecord) -> str:
    """A word before the reason, for a line that a reader must not take as checked and true."""
    return FLAGS.get(mark_of(line), "")


def counterexample(record: CounterexampleRecord, line: LineRecord) -> Phrase:
    sides = sides_words(record, line)
    if len(record.points) > 1:
        shared = [each for each in record.points[0] if each in record.points[1]]
        first, second = (listed(e for e in point if e not in shared) for point in record.points)
        opening = ["Take ", *listed(shared), ", and compare "] if shared else ["Compare "]
        return [*opening, *first, " with ", *second, f". {sides}"]
    points = [listed(point) for point in record.points if point]
    joint = "the joint distribution below" if record.table_rows else ""
    taken = [*points[0], joint and f" in {joint}"] if points else [joint]
    return ["Take ", *taken, f". {sides}"] if any(taken) else [sides]


def joint_header(record: CounterexampleRecord) -> Phrase:
    header: Phrase = [*record.table_header, "Probability"]
    return header[: len(record.table_rows[0])]


def listed(items: Iterable[Printed]) -> Phrase:
    return [part for item in items for part in (",\N{EN SPACE}", item)][1:]


def alignments(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> list[str]:
    """For each column of a table: words go to the left, decimals to the right, formulas between."""

    def alignment(cells: list[Cell]) -> str:
        texts = [cell if isinstance(cell, str) else cell.text for cell in cells]
        if all(re.fullmatch(r"[-−+]?[\d.,]*%?", text) for text in texts):
            return "right"
        return "left" if all(isinstance(cell, str) for cell in cells) else "center"

    return [alignment([row[index] for row in rows]) for index in range(len(header))]


def is_roomy(rows: Sequence[Sequence[Cell]]) -> bool:
    """Full-size fractions suit a table of formulas, and only make a table of numbers tall."""
    formulas = (cell.latex for row in rows for cell in row if isinstance(cell, Printed))
    return any(re.search(r"\\frac\{(?![\d.]+\}\{[\d.]+\})", each) for each in formulas)


def stamp(settings: Settings) -> str | None:
    """What every page of a special edition says at its top."""
    stamps = [DRAFT_STAMP] * settings.draft + ["Instructor's edition."] * settings.instructor
    return " ".join(stamps) or None


def document_title(page: Page, settings: Settings) -> str:
    """For a window's title bar, which takes neither Markdown nor mathematics."""
    words = re.sub(
        r"(?<!\\)\$(\S(?:[^$]*\S)?)\$", lambda math: math[1].replace("\\", ""), page.title
    )
    plain = re.sub(r"\\(\W|_)|[*`]", lambda found: found[1] or "", words)
    return plain if plain == settings.title else f"{plain} · {settings.title}"
