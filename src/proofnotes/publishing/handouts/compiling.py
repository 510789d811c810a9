"""Runs the handouts' jobs: Markdown to Typst, and Typst to PDF/UA-1."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from proofnotes.publishing.handouts.mathematics.formulas import typeset_formulas
from proofnotes.publishing.jobs import Files, Job
from proofnotes.publishing.manuscript.converting import Conversion, ProgramError
from proofnotes.publishing.manuscript.faults import FAULTS, PageFault, each_job
from proofnotes.publishing.manuscript.writing import FACTS
from proofnotes.publishing.toolchain import Toolchain

SETUP, FRONT = "setup.json", "front.json"

_COMPLAINT = re.compile(r"^(?:(?P<file>.+?):(?P<line>\d+):\d+: )?error: (?P<what>.*)", re.MULTILINE)


def convert_pages(jobs: Sequence[Job], folder: Path, toolchain: Toolchain) -> list[Files]:
    """Gives a page's PDF, if it has one, and what the whole course's PDF is made from."""
    return each_job(_convert_page, jobs, folder, toolchain)


def bind_course(jobs: Sequence[Job], folder: Path, toolchain: Toolchain) -> list[Files]:
    if (folder / FAULTS).exists():
        return [{} for _ in jobs]
    return each_job(_compile, jobs, folder, toolchain)


def _convert_page(job: Job, folder: Path, toolchain: Toolchain) -> Files:
    conversion = Conversion(folder, toolchain)
    body = typeset_formulas(conversion.pandoc("typst.lua", "--to=typst-smart"), conversion)
    text = f'#import "/notes.typ": *\n{body}'
    name = f"pages/{conversion.facts['name']}.typ"
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode())
    pictures = {path: job.files[path] for path in job.files if f'"/{path}"' in body}
    pdf = _compile(job, folder, toolchain) if job.options["output"] else {}
    return {**pdf, **pictures, name: text.encode()}


def _compile(job: Job, folder: Path, toolchain: Toolchain) -> Files:
    arguments = ["compile", "main.typ", "out.pdf", "--pdf-standard=ua-1", "--ignore-system-fonts"]
    arguments += [f"--creation-timestamp={job.options['epoch']}", "--diagnostic-format=short"]
    arguments += ["--font-path=fonts"] if (folder / "fonts").exists() else []
    try:
        Conversion(folder, toolchain).run("typst", arguments)
    except ProgramError as error:
        raise _explained(error, folder, toolchain) from None
    return {job.options["output"]: (folder / "out.pdf").read_bytes()}


def _explained(error: ProgramError, folder: Path, toolchain: Toolchain) -> Exception:
    """A fault of the page where the page is to blame; a full disk, say, is not one to remember."""
    complaint = _COMPLAINT.search(error.message)
    if complaint is None or "os error" in error.message:
        return ProgramError(f"Typst could not write a PDF: {error.message}")
    what = complaint["what"].removeprefix("PDF/UA-1 error: ")
    if missing := re.search(r"""the text ['"`]+(.+?)['"`]+ could not be displayed""", what):
        return PageFault(
            f"The PDF's fonts have no {missing[1]}. Put a font that has it in a folder of the "
            "course, and name that folder under `font-paths:` in _quarto.yml.",
            missing[1],
        )
    snippets = []
    if complaint["file"] and complaint["file"].startswith("pages"):
        lines = (folder / complaint["file"]).read_text(encoding="utf-8").split("\n")
        line = lines[int(complaint["line"]) - 1]
        images = (
            Conversion(folder, toolchain).facts["resources"] if (folder / FACTS).exists() else {}
        )
        snippets = [PurePosixPath(name).name for name in images if images[name] in line]
        snippets.append(line.strip())
    return PageFault(f"The PDF cannot be made: {what}.", *snippets)
