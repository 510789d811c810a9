"""What a Quarto user's cells would call: each function gives one computed thing as Markdown.

The peer derives, draws and evaluates exactly what proofnotes does, with the same code, and imports
only what its page uses. It checks nothing: where a move asks the checker, the answer is looked up.
"""

import json
import re
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from proofnotes.building.course_imports import module_names
from proofnotes.building.structure import structure_digest
from proofnotes.checker.judge import MEMORY
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.deriving.derivation import Derived
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.publishing.pages.placing import label_for
from proofnotes.report.placeable import Placeable
from proofnotes.report.style import ROLES
from proofnotes.report.values import value_record, values_in

ANSWERS = Path("answers.json")


@cache
def answers():
    return json.loads(ANSWERS.read_text()) if ANSWERS.exists() else {}


def _look_up(claim, setting, judge):
    """Only the run that writes the book ever calls the judge."""
    key = structure_digest((claim, setting, judge.__name__))
    if key not in answers():
        assert not ANSWERS.exists(), "the peer would have to check something"
        answers()[key] = judge(claim, setting).status
    return Verdict(Status(answers()[key]), Evidence(points=1))


def derivation(name):
    return _lines(_record(_find(name)))


def formula(name, display=False, label=None):
    found = _find(name)
    latex = (
        _record(found).result if isinstance(found, Derived) else value_record(found).printed
    ).latex
    return _display(latex, label) if display or label else f"${without_colours(latex)}$"


def equation(name, label=None):
    found = _find(name)
    printed = (
        _record(found).statement if isinstance(found, Derived) else value_record(found).printed
    )
    return _display(printed.latex, label)


def number(name, digits=None, **options):
    return format_number(value_record(_find(name)).number, digits, **options).text


def figure(name, label=None):
    ROLES.set(json.loads(Path("colours.json").read_text()))
    record = _find(name).record()
    record = getattr(record, "still", record)
    Path(f"{name}.svg").write_bytes(record.light_svg)
    return f"\n![{_escaped(record.caption)}](/{name}.svg){{#{label or label_for('fig', name)}}}\n"


explorer = figure


def table(name, label=None):
    record = _find(name).record()
    rows = [
        " | ".join(
            _escaped(cell) if isinstance(cell, str) else f"${without_colours(cell.latex)}$"
            for cell in row
        )
        for row in (record.header, *record.rows)
    ]
    rows.insert(1, "|".join("-" for _ in record.header))
    caption = f": {_escaped(record.caption)} {{#{label or label_for('tbl', name)}}}"
    return "\n" + "".join(f"| {row} |\n" for row in rows) + f"\n{caption}\n"


def crosscheck(name):
    record = _find(name).record()
    return _escaped(
        f"{record.quantity}: {record.derived:g}; {record.method}: {record.independent:g}."
    )


def ledger():
    """With no verdicts to show, it is a list of titles."""
    return "".join(f"\n- {_escaped(each.title)}" for each in _derivations()) + "\n"


def formula_sheet(numbered=False):
    stated = [record for record in map(_record, _derivations()) if record.statement]
    stated = [each for each in stated if not numbered or any(line.label for line in each.lines)]
    return "".join(_escaped(each.title) + _display(each.statement.latex) for each in stated)


def _derivations():
    MEMORY.set(_look_up)
    for module in map(import_module, module_names(Path.cwd(), "derivations")):
        for value in list(vars(module).values()):
            if isinstance(value, Derived) and value.source.file == module.__file__:
                yield value


def _find(name):
    MEMORY.set(_look_up)
    prefix, key, *_ = name.split(".")
    for package in ("derivations", "report"):
        with suppress(KeyError):
            if Path(package, f"{prefix}.py").exists():
                value = vars(import_module(f"{package}.{prefix}"))[key]
                if isinstance(value, Derived) and name != value.name:
                    value = value()
                found = dict(values_in(f"{prefix}.{key}", value))[name]
                if isinstance(found, Derived | Placeable) or value_record(found):
                    return found
    raise LookupError(name)


def _record(derived):
    derived()
    token = MEMORY.set(lambda *_: Verdict(Status.TESTED, Evidence(points=1)))
    try:
        return derived.record()
    finally:
        MEMORY.reset(token)


def _lines(record):
    """One aligned display, cut wherever a line needs a number of its own."""
    text, rows = f"\n**{_escaped(record.title)}**\n", []
    for line in record.lines:
        left = "" if line.continues or not line.left else line.left.latex
        relation = line.relation.latex if line.relation else ""
        reason = re.sub(r"[\\{}$&#%_^~]", " ", line.reason)
        rows.append(rf"{left} &{relation} {line.right.latex} && \text{{{reason}}}")
        if line.label or line is record.lines[-1]:
            aligned = r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
            text, rows = text + _display(aligned, line.label), []
    return text


def _display(latex, label=None):
    return f"\n\n$$\n{without_colours(latex)}\n$${f' {{#{label}}}' if label else ''}\n\n"


def without_colours(latex):
    """Pandoc cannot carry colours into Typst."""
    return re.sub(r"\\textcolor\{\w+\}", "", latex).strip()


def _escaped(text):
    return re.sub(r"([\\*_$<>\[\]|@#`])", r"\\\1", text)
