"""A checked derivation as Markdown, which is how Jupyter shows it."""

import re

from proofnotes.deriving.failures import describe_counterexample
from proofnotes.deriving.records import DerivationRecord, Kind, LineRecord
from proofnotes.formulas.printed import Printed


def as_markdown(record: DerivationRecord) -> str:
    conditions = ", ".join(map(_formula, record.conditions))
    title = f"**{_text(record.title)}**" + (f", for {conditions}" if conditions else "")
    header = "| | | | Reason | Verdict |\n|--:|:-:|:--|:--|:--|"
    return "\n".join([title, "", header, *map(_row, record.lines)])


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
    return ". ".join([", ".join(words), *([" ".join(map(str.strip, example))] if example else [])])


def _formula(formula: Printed | None) -> str:
    # A bar would end the table's cell.
    return rf"$\displaystyle {formula.latex.replace('|', chr(92) + 'vert ')}$" if formula else ""


def _text(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>&#$|~]", lambda sign: f"&#{ord(sign[0])};", text)
