"""Faults that only a conversion finds.

A job knows nothing of line numbers, which would make its cache key change with every edit above
them. It hands back the words around a fault, and the line is looked up when the jobs are assembled.
"""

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
            outputs.append({FAULTS + (job.page or ""): json.dumps(fault.args).encode()})
    return outputs


def raise_faults(files: Files, notes: Notes) -> None:
    pages = {FAULTS + page.name: page for page in notes.pages}
    errors = []
    for path in filter(lambda path: path.startswith(FAULTS), files):
        message, *snippets = json.loads(files[path])
        source = None
        if path in pages:
            sources = [pages[path].locate(each) for each in snippets if each.strip()]
            top = Source(pages[path].file, 1)
            source = next((each for each in sources if each != top), top)
        errors.append(ProofnotesError(message, source))
    raise_all(errors)
