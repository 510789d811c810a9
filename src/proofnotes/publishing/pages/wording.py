"""The words in which every format reports verdicts, so that they promise the same everywhere."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import CounterexampleRecord, Kind, LineRecord
from proofnotes.publishing.materials import CrosscheckRecord
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.publishing.pages.pieces import Derivation

MEANINGS = {
    "proved": "Established by proof rules wherever the conditions hold; a search found no "
    "counterexample.",
    "tested": "Both sides agreed numerically at every point tried. This is evidence, not a proof.",
    "definition": "Gives something a name, and so claims nothing.",
    "assumed": "Taken on the author's word. Not checked.",
    "pitfall": "Tempting, but false. A counterexample is shown.",
    "undecided": "Could be neither confirmed nor refuted.",
    "refuted": "False: there is a counterexample.",
}
DRAFT_STAMP = "Draft: lines marked undecided have not been confirmed."
MOST_CROSSCHECK_DIGITS = 6


def mark_of(line: LineRecord) -> str:
    """The key in `MEANINGS` for a line."""
    if line.kind in (Kind.DEFINITION, Kind.ASSUMED) and line.status is not Status.REFUTED:
        return line.kind.value
    if line.kind is Kind.PITFALL:
        return "pitfall" if line.passes else "undecided"
    return (line.status or Status.UNDECIDED).value


def overall_mark(derivation: Derivation) -> str:
    """The key in `MEANINGS` for a whole derivation: its weakest line, or that of one it uses."""
    marks = {mark_of(line) for line in derivation.record.lines}
    if not derivation.status.passes:
        return derivation.status.value
    if "undecided" in marks:
        return "undecided"
    if derivation.assumes:
        return "assumed"
    if "pitfall" in marks:  # a tick above a false line would read as a verdict on that line
        return "pitfall"
    if marks <= {"definition"}:
        return "definition"
    return derivation.status.value


def overall_words(derivation: Derivation) -> str:
    mark = overall_mark(derivation)
    return "rests on an assumption" if mark == "assumed" else mark


def tally(lines: Iterable[LineRecord]) -> dict[str, int]:
    counts = Counter(map(mark_of, lines))
    return {mark: counts[mark] for mark in MEANINGS if counts[mark]}


def sides_words(example: CounterexampleRecord, line: LineRecord) -> str:
    """What the two sides come to at a counterexample, and the slip behind it."""
    slip = f" {_opening(example.slip)}." if example.slip else ""
    match example.left, example.right:
        case "false", "true":
            return f"The statement is then false.{slip}"
        case "diverges", "finite":
            return f"It diverges.{slip}"
        case value, "diverges" if line.relation is None:
            return f"It is finite{'' if value == 'finite' else f', and comes to {value}'}.{slip}"
    left, right = (
        value if value == "diverges" else f"is {value}" for value in (example.left, example.right)
    )
    opening = "At the first, the" if len(example.points) > 1 else "The"
    return f"{opening} left side {left}, and the right side {right}.{slip}"


def crosscheck_words(record: CrosscheckRecord) -> str:
    quantity, method = _opening(record.quantity), record.method.rstrip(".")
    if record.count > 1:
        bound = format_number(float(record.tolerance)).text.removeprefix("1 × ")
        closely = f"to within {bound}" if record.tolerance else "exactly"
        every = "both" if record.count == 2 else f"all {format_number(record.count).text}"
        return f"{quantity}: {every} values are confirmed {closely} ({method})."
    derived, independent = (
        format_number(float(value), digits=_digits_supported(record)).text
        for value in (record.derived, record.independent)
    )
    return f"{quantity}: {derived} from the derivation, and {independent} independently ({method})."


def _digits_supported(record: CrosscheckRecord) -> int:
    """Digits beyond the tolerance would only show a simulation's noise."""
    if not (record.derived and record.tolerance):
        return MOST_CROSSCHECK_DIGITS
    size, noise = (math.floor(math.log10(abs(e))) for e in (record.derived, record.tolerance))
    return max(2, min(MOST_CROSSCHECK_DIGITS, size - noise + 1))


def _opening(words: str) -> str:
    """With a capital, unless it starts with a symbol: m and M are different things."""
    is_word = re.match(r"[a-z]{2,} |a (?!appears)[a-z]{3}", words)
    return (words[0].upper() + words[1:] if is_word else words).rstrip(".")


def as_markdown(text: str) -> str:
    """Plain text, with its signs escaped."""
    return re.sub(r'[\\<>$*_`\[\]&"@^~#]', r"\\\g<0>", text)


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """The nearest names, as a sentence that follows a complaint."""
    known = sorted(names)
    near = get_close_matches(wrong, known, n=3, cutoff=0.6)
    if near:
        return f" Did you mean {' or '.join(near)}?"
    nearest = get_close_matches(wrong, known, n=5, cutoff=0)
    return f" The nearest names are {', '.join(nearest)}." if nearest else ""
