"""Faults that only a conversion finds.

A job knows nothing of line numbers, which would make its cache key change with every edit above
them. It hands back the words around a fault, and the line is looked up when the jobs are assembled.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.jobs import Files, Job
from proofnotes.publishing.pages.filling import raise_all
from proofnotes.publishing.pages.notes import Notes
from proofnotes.publishing.toolchain import Toolchain

FAULTS = "faults/"


class PageFault(Exception):
    """`snippets` are pieces of the page's text near the fault, the most telling first."""

    def __init__(self, message: str, *snippets: str) -> None:
        super().__init__(message, *snippets)


def each_job(
    convert: Callable[[Job, Path, Toolchain], Files],
    jobs: Sequence[Job],
    folder: Path,
    toolchain: Toolchain,
) -> list[Files]:
    outputs = []
    for job in jobs:
        try:
            outputs.append(convert(job, folder, toolchain))
        except PageFault as fault:
            report = json.dumps([job.page, *fault.args]).encode()
            outputs.append({FAULTS + hashlib.sha256(report).hexdigest(): report})
    return outputs


def raise_faults(files: Files, notes: Notes) -> None:
    errors = []
    for path in filter(lambda path: path.startswith(FAULTS), files):
        name, message, *snippets = json.loads(files[path])
        pages = [page for page in notes.pages if name in (page.name, "*")]
        found = (page.locate(each) for each in snippets if each.strip() for page in pages)
        # A page that does not find some text gives its own first line.
        top = None if name == "*" else Source(pages[0].file, 1)
        errors.append(ProofnotesError(message, next((at for at in found if at.line > 1), top)))
    raise_all(errors)
