"""The jobs that make the handouts: one for each page, one for the sheet and one for the course."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from proofnotes.errors import SetupError
from proofnotes.publishing.handouts.compiling import FRONT, SETUP, bind_course, convert_pages
from proofnotes.publishing.handouts.names import SHEET_PDF, handout_path, has_sheet, volumes
from proofnotes.publishing.handouts.placing import PICTURES, Placer
from proofnotes.publishing.jobs import Files, Job, Plan, merged
from proofnotes.publishing.manuscript.colours import OWN_COLOURS, formula_colours
from proofnotes.publishing.manuscript.faults import raise_faults
from proofnotes.publishing.manuscript.wording import MARKS, document_title, mark_words, stamp
from proofnotes.publishing.manuscript.writing import Manuscript, staged_images
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import Target
from proofnotes.publishing.settings import Settings, as_list
from proofnotes.publishing.toolchain import Toolchain

ASSETS = Path(__file__).parent / "assets"
# Typst's name for the paper, and its width and height in points.
PAPERS = {"a4": ("a4", 595.28, 841.89), "letter": ("us-letter", 612, 792)}
TEXT_WIDTH = 440
MARGIN = 72


def plan(notes: Notes, settings: Settings, toolchain: Toolchain) -> Plan:
    shared = _shared_files(settings)
    jobs = []
    bound = volumes(notes)
    for number, (file, pages) in enumerate(bound.items(), start=1):
        parts = []
        for page in pages:
            path = handout_path(page, notes)
            parts.append(
                _page_job(page, None if path == SHEET_PDF else path, notes, settings, shared)
            )
        front = _front(settings, "course", settings.title)
        front["pages"] = [page.name for page in pages]
        if len(bound) > 1:
            volume = f"Volume {number} of {len(bound)}"
            front["title"] = f"{settings.title}: {volume}"
            front["subtitle"] = " · ".join(filter(None, (front["subtitle"], volume)))
        whole = Job(
            f"handout: whole course, volume {number}",
            shared | {FRONT: _json(front)},
            bind_course,
            _options(file),
            seconds=0.25 * len(pages),
            needs=tuple(job.name for job in parts),
            page="*",
        )
        jobs += [*parts, whole]
    if has_sheet(notes):
        jobs.append(_sheet_job(notes, settings, shared))

    def assemble(outputs: Sequence[Files]) -> Files:
        files = merged(outputs)
        raise_faults(files, notes)
        return {path: content for path, content in files.items() if path.startswith("handouts/")}

    return Plan(jobs, assemble)


def _page_job(
    page: Page, path: str | None, notes: Notes, settings: Settings, shared: dict[str, bytes]
) -> Job:
    placer = Placer(page, notes)
    resources, pictures = staged_images(page, PICTURES)
    files = Manuscript(page, notes, settings, "typst", placer).files(resources)
    front = _front(settings, "handout", document_title(page, settings)) | {"pages": [page.name]}
    files |= shared | pictures | placer.files | {FRONT: _json(front)}
    return Job(f"handout: {page.name}", files, convert_pages, _options(path), page=page.name)


def _sheet_job(notes: Notes, settings: Settings, shared: dict[str, bytes]) -> Job:
    title, name = "Formula sheet", "formula-sheet"
    target = Target("", "", page=name, title=title)
    page = Page(name, "", title, target, [notes.sheet], locate=notes.pages[0].locate)
    job = _page_job(page, SHEET_PDF, notes, settings, shared)
    return Job("handout: formula sheet", job.files, job.run, job.options, seconds=0.6, page="*")


def _shared_files(settings: Settings) -> dict[str, bytes]:
    paper, width, height = PAPERS[settings.paper]
    setup = {
        "paper": paper,
        "margin": {"x": (width - TEXT_WIDTH) / 2, "y": MARGIN},
        "text-width": TEXT_WIDTH,
        "text-height": height - 2 * MARGIN,
        "colours": formula_colours(settings) | OWN_COLOURS,
        "marks": {
            name: {"sign": sign, "words": mark_words(name), "tint": tint}
            for name, (sign, tint) in MARKS.items()
        },
    }
    assets = {path.name: path.read_bytes() for path in sorted(ASSETS.iterdir())}
    return assets | _fonts(settings) | {SETUP: _json(setup)}


def _fonts(settings: Settings) -> dict[str, bytes]:
    """The course's own fonts, for scripts that Typst's do not cover."""
    files: dict[str, bytes] = {}
    for folder in as_list(settings.quarto.get("font-paths")):
        for path in sorted((settings.root / str(folder)).rglob("*.[ot]t[fc]")):
            files[f"fonts/{len(files)}{path.suffix}"] = path.read_bytes()
    return files


def _front(settings: Settings, kind: str, title: str) -> dict[str, Any]:
    book = settings.quarto.get(settings.kind) or {}
    language, _, region = str(settings.quarto.get("lang", "en")).partition("-")
    date = str(book.get("date") or "")
    return {
        "kind": kind,
        "title": title,
        "course": settings.title,
        "subtitle": str(book["subtitle"]) if book.get("subtitle") else None,
        "authors": settings.authors,
        # A date that Quarto works out from the clock would differ from build to build.
        "date": None if date in ("", "today", "now", "last-modified") else date,
        "dated": "SOURCE_DATE_EPOCH" in os.environ,
        "language": language.lower(),
        "region": region.upper() if len(region) == 2 else None,
        "stamp": stamp(settings),
    }


def _options(path: str | None) -> dict[str, str]:
    epoch = os.environ.get("SOURCE_DATE_EPOCH") or "0"
    if not (epoch.isascii() and epoch.isdigit()):
        raise SetupError(f"SOURCE_DATE_EPOCH must be a number of seconds since 1970, not {epoch}.")
    return {"output": path or "", "epoch": epoch}


def _json(value: object) -> bytes:
    return json.dumps(value).encode()
