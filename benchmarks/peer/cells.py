"""What a Quarto user's cells would call: each function gives one computed thing as Markdown.

The peer derives, draws and evaluates exactly what proofnotes does, with the same code, and imports
only what its page uses. It checks nothing.
"""

import json
import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from proofnotes.building.course_imports import module_names
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.deriving.derivation import Derived
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.publishing.pages.placing import label_for
from proofnotes.report.style import ROLES
from proofnotes.report.values import value_record, values_in

UNCHECKED = Verdict(Status.TESTED, Evidence(points=1))


def derivation(name):
    return _lines(_record(_find(name)), labelled=True)


def formula(name, display=False, label=None):
    found = _find(name)
    latex = (
        _record(found).result if isinstance(found, Derived) else value_record(found).printed
    ).latex
    return _display(latex, label) if display or label else f"${_plain(latex)}$"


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
            _escaped(cell) if isinstance(cell, str) else f"${_plain(cell.latex)}$" for cell in row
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
    return "".join(_lines(record, labelled=False) for record in _all_records())


def formula_sheet():
    stated = (record for record in _all_records() if record.statement)
    return "".join(_escaped(each.title) + _display(each.statement.latex) for each in stated)


def _all_records():
    for module in map(import_module, module_names(Path.cwd(), "derivations")):
        for value in list(vars(module).values()):
            if isinstance(value, Derived) and value.source.file == module.__file__:
                yield _record(value)


def _find(name):
    prefix, key, *_ = name.split(".")
    for package in ("derivations", "report"):
        with suppress(KeyError):
            if Path(package, f"{prefix}.py").exists():
                value = vars(import_module(f"{package}.{prefix}"))[key]
                if isinstance(value, Derived) and name != value.name:
                    value = value()
                return dict(values_in(f"{prefix}.{key}", value))[name]
    raise LookupError(name)


def _record(derived):
    with patch("proofnotes.deriving.checking.check", return_value=UNCHECKED):
        return derived.record()


def _lines(record, labelled):
    """One aligned display, cut wherever a line needs a number of its own."""
    text, rows = f"\n**{_escaped(record.title)}**\n", []
    for line in record.lines:
        left = "" if line.continues or not line.left else line.left.latex
        relation = line.relation.latex if line.relation else ""
        reason = re.sub(r"[\\{}$&#%_^~]", " ", line.reason)
        rows.append(rf"{left} &{relation} {line.right.latex} && \text{{{reason}}}")
        if (labelled and line.label) or line is record.lines[-1]:
            aligned = r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
            text, rows = text + _display(aligned, line.label if labelled else None), []
    return text


def _display(latex, label=None):
    return f"\n\n$$\n{_plain(latex)}\n$${f' {{#{label}}}' if label else ''}\n\n"


def _plain(latex):
    """Pandoc cannot carry colours into Typst."""
    return re.sub(r"\\textcolor\{\w+\}", "", latex).strip()


def _escaped(text):
    return re.sub(r"([\\*_$<>\[\]|@#`])", r"\\\1", text)
