"""Sets every formula once with KaTeX, so that one it cannot read stops the build."""

import json
import re
import subprocess
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofnotes.deriving.records import Printed
from proofnotes.errors import ProofnotesError, SetupError, Source
from proofnotes.publishing.jobs import Files, Job
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import Derivation, Formula, Math, Table, walk
from proofnotes.publishing.site.assets import asset
from proofnotes.publishing.toolchain import Toolchain

FAULTS = "faults.json"
# Pandoc applies a definition that is typed among the Markdown to the page's formulas.
_DEFINITION = re.compile(
    r"^\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b.*(?:\n[ \t}].*)*",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Listed:
    latex: str
    display: bool
    source: Source
    is_typed: bool = False


def formulas_of(page: Page) -> Iterator[Listed]:
    top = Source(page.file, 1)
    for piece in walk(page.body):
        match piece:
            case str():
                for definition in _DEFINITION.findall(piece):
                    yield Listed(definition, False, page.locate(definition), is_typed=True)
            case Math(latex, source, display):
                yield Listed(latex, display, source, is_typed=True)
            case Formula(printed, display):
                yield Listed(printed.latex, display, top)
            case Table(record):
                cells = (cell for row in (record.header, *record.rows) for cell in row)
                yield from (Listed(e.latex, False, top) for e in cells if isinstance(e, Printed))
            case Derivation(record):
                for line in record.lines:
                    shown = (line.left, line.relation, line.right, *line.conditions)
                    yield from (Listed(each.latex, False, line.source) for each in shown if each)
                shown = (record.statement, *record.conditions, *record.definitions, *record.model)
                yield from (Listed(each.latex, False, record.source) for each in shown if each)


def check_job(page: Page, listed: list[Listed], notes: Notes) -> Job:
    formulas = [[each.latex, each.display, each.is_typed] for each in listed]
    file = f"{page.name}.json"
    files = {file: json.dumps({"macros": dict(notes.macros), "formulas": formulas}).encode()}
    files["check.js"] = asset("tex.js") + asset("check.js")
    name = f"formulas: {page.name}"
    return Job(name, files, check_formulas, {"file": file}, "formulas", 0.03, page=page.name)


def check_formulas(jobs: Sequence[Job], folder: Path, toolchain: Toolchain) -> list[Files]:
    """Runs on the JavaScript engine that comes with Quarto."""
    script = folder / "all.js"
    katex = (toolchain.katex / "katex.min.js").read_bytes()
    script.write_bytes(b"(0, eval)(%s);\n" % json.dumps(katex.decode()).encode())
    with script.open("ab") as file:
        file.write((folder / "check.js").read_bytes())
    files = [job.options["file"] for job in jobs]
    done = subprocess.run(
        [toolchain.quarto.program("deno"), "run", "--no-config", "--no-code-cache", script.name],
        cwd=folder,
        env=toolchain.quarto.environment() | {"DENO_NO_UPDATE_CHECK": "1"},
        input=b"[%s]" % b",".join((folder / file).read_bytes() for file in files),
        capture_output=True,
    )
    if done.returncode:
        raise SetupError(f"Could not run KaTeX: {done.stderr.decode(errors='replace').strip()}")
    return [{FAULTS: json.dumps(faults).encode()} for faults in json.loads(done.stdout)]


def faults_in(outputs: Sequence[Files], formulas: list[list[Listed]]) -> Iterator[ProofnotesError]:
    """An unknown command is reported once, where it first appears."""
    unknown = set()
    for output, listed in zip(outputs, formulas, strict=True):
        for index, message in json.loads(output.get(FAULTS, b"[]")):
            if message in unknown:
                continue
            advice = ""
            if message.startswith("Undefined control sequence"):
                unknown.add(message)
                advice = " Correct it, or define it under `proofnotes: macros:` in _quarto.yml."
            formula = textwrap.shorten(listed[index].latex, 200, placeholder=" ...")
            yield ProofnotesError(
                f"This formula cannot be set. {message}.{advice}\n    {formula}",
                listed[index].source,
            )
