"""From a course to the files of its site: compute, fill, plan, render, assemble."""

import codecs
import platform
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from proofnotes.building.cache import Cache, digest
from proofnotes.building.computing import compute, counted, summary
from proofnotes.building.inputs import Inputs, files_read, join, traced
from proofnotes.building.output_folder import our_files
from proofnotes.building.rendering import Renderer
from proofnotes.building.request import Request
from proofnotes.building.workers import Workers
from proofnotes.publishing.contents import MANIFEST
from proofnotes.publishing.handouts import planning as handouts
from proofnotes.publishing.jobs import Files, Job, Plan
from proofnotes.publishing.pages.filling import fill
from proofnotes.publishing.pages.ledger import ledger_json
from proofnotes.publishing.pages.notes import Notes
from proofnotes.publishing.settings import SETTINGS_FILE, Settings
from proofnotes.publishing.site import planning as site
from proofnotes.publishing.slides import planning as slides
from proofnotes.publishing.toolchain import Toolchain

PLANNERS = {"html": site.plan, "pdf": handouts.plan, "slides": slides.plan}
RECORDED_PACKAGES = ("proofnotes", "sympy", "python-flint", "numpy", "scipy", "matplotlib")


@dataclass(frozen=True)
class Site:
    """`inputs` are the files that it was made from."""

    files: Files
    inputs: Inputs
    summary: str


def make_site(
    settings: Settings, request: Request, toolchain: Toolchain, cache: Cache, jobs: int | None
) -> Site:
    """A part that was not asked for is kept if it is up to date, and otherwise left out."""
    with Workers(jobs) as workers:
        computed = compute(settings, cache, workers, reports=True)
    with traced() as inputs:
        notes = fill(settings, computed.materials)
        plans = {name: PLANNERS[name](notes, settings, toolchain) for name in settings.formats}
    # New workers, so that the memory which the algebra took is free for Quarto and Typst.
    with _scratch(settings.root) as scratch, Workers(jobs) as workers:
        renderer = Renderer(cache, workers, toolchain, scratch)
        every_job = [job for plan in plans.values() for job in plan.jobs]
        renderer.render(every_job, _wanted(plans, settings, request))
    files: dict[str, bytes] = {}
    with traced() as late_inputs:
        for plan in plans.values():
            if all(job.name in renderer.outputs for job in plan.jobs if job.page is None):
                files |= plan.assemble([renderer.outputs.get(job.name, {}) for job in plan.jobs])
    for more in (computed.inputs, late_inputs):
        join(inputs, more)
    files["ledger.json"] = ledger_json(
        notes, versions=_versions(toolchain), source_hash=_source_hash(settings.root, inputs)
    )
    said = [summary(computed.materials), *_remarks(notes)]
    skipped = len(renderer.outputs) < len(every_job)
    if skipped and our_files(settings.destination) - {MANIFEST, *files}:
        said.append(
            "Parts that were out of date have left the site. A full build brings them back."
        )
    return Site(files, inputs, "\n".join(said))


def _wanted(plans: dict[str, Plan], settings: Settings, request: Request) -> list[Job]:
    pages = request.pages(settings)
    return [
        job
        for name in request.formats or plans
        for job in plans[name].jobs
        if not pages or job.page is None or job.page in pages
    ]


def _remarks(notes: Notes) -> Iterator[str]:
    if notes.typed_displays:
        yield f"Left unchecked: {counted(notes.typed_displays, 'display')} typed into pages."
    if notes.draft:
        yield "Every page is stamped as a draft."


def _versions(toolchain: Toolchain) -> dict[str, str]:
    packages = {name: version(name) for name in RECORDED_PACKAGES}
    return {**packages, "python": platform.python_version(), **toolchain.versions}


def _source_hash(root: Path, inputs: Inputs) -> str:
    """Of the course's own files that were read, whatever their line endings."""
    paths = {root / SETTINGS_FILE, *files_read(inputs)}
    return digest(
        *(
            _named_content(root, path)
            for path in sorted(paths)
            if path.is_relative_to(root) and path.is_file()
        )
    )


def _named_content(root: Path, path: Path) -> str:
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return digest(path.relative_to(root).as_posix(), content)


@contextmanager
def _scratch(root: Path) -> Iterator[Path]:
    """A folder outside the course, where Quarto cannot mistake the course for its project."""
    prefix = f"proofnotes-{digest(root)[:12]}-"
    for left_by_a_killed_build in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_killed_build, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()
