"""A checked derivation as Markdown, which is how Jupyter shows it."""

import re
from collections.abc import Sequence

from proofnotes.deriving.failures import describe_counterexample
from proofnotes.deriving.records import DerivationRecord, Kind, LineRecord
from proofnotes.formulas.printed import Printed


def as_markdown(record: DerivationRecord, used: Sequence[DerivationRecord] = ()) -> str:
    """`used` are all the derivations that this one rests on."""
    conditions = ", ".join(map(_formula, (*record.model, *record.conditions, *record.domains)))
    title = f"**{_text(record.title)}**" + (f", for {conditions}" if conditions else "")
    header = "| | | | Reason | Verdict |\n|--:|:-:|:--|:--|:--|"
    notes = [f"\nUses {_text(each.title)}: {_weakest(each)}." for each in used]
    return "\n".join([title, "", header, *map(_row, record.lines), *notes])


def as_text(record: DerivationRecord) -> str:
    """For a console, which shows no Markdown."""
    rows = [
        " ".join(each.text for each in (line.left, line.relation, line.right) if each)
        + f"    [{_verdict(line)}]"
        for line in record.lines
    ]
    return "\n  ".join([record.title, *rows])


def _weakest(record: DerivationRecord) -> str:
    is_assumed = any(line.kind is Kind.ASSUMED for line in record.lines)
    return "assumed" if is_assumed and record.own_status.passes else record.own_status


def _row(line: LineRecord) -> str:
    left = None if line.continues else line.left
    cells = [
        *map(_formula, (left, line.relation, line.right)),
        _text(line.reason),
        _text(_verdict(line)),
    ]
    return f"| {' | '.join(cells)} |"


def _verdict(line: LineRecord) -> str:
    words = [str(each) for each in (line.kind, line.status) if each and each is not Kind.STEP]
    example = describe_counterexample(line.counterexample) if line.counterexample else []
    details = " ".join(map(str.strip, example)) or ("" if line.passes else line.evidence)
    return ". ".join(filter(None, (", ".join(words), details, line.advice * (not line.passes))))


def _formula(formula: Printed | None) -> str:
    # A bar would end the table's cell.
    return rf"$\displaystyle {formula.latex.replace('|', chr(92) + 'vert ')}$" if formula else ""


def _text(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>&#$|~]", lambda sign: f"&#{ord(sign[0])};", text)
