"""Which pages get a handout or a deck, and where under the site those are."""

import math
import re
from pathlib import PurePosixPath

from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import Derivation, FormulaSheet, Ledger, walk

COURSE_PDF = "handouts/course.pdf"
SHEET_PDF = "handouts/formula-sheet.pdf"
# Typst needs 3 MB of memory a page. So a course longer than this is bound in volumes half as long.
MOST_PAGES = 320


def volumes(notes: Notes) -> dict[str, list[Page]]:
    """The pages in each of the whole course's PDFs, of which most courses have one."""
    printed = [page for page in notes.pages if page.metadata.get("handout") is not False]
    total = sum(page.printed_pages for page in printed)
    count = 1 if total <= MOST_PAGES else math.ceil(2 * total / MOST_PAGES)
    shares: dict[int, list[Page]] = {}
    before = 0.0
    for page in printed:
        shares.setdefault(int(count * (before + page.printed_pages / 2) / total), []).append(page)
        before += page.printed_pages
    return {
        f"handouts/course-{number}.pdf" if number > 1 else COURSE_PDF: pages
        for number, pages in enumerate(shares.values(), start=1)
    }


def has_sheet(notes: Notes) -> bool:
    return any(chapter.derivations for chapter in notes.sheet.chapters)


def handout_path(page: Page, notes: Notes) -> str | None:
    """A preface and the ledger are only in the whole course's PDF."""
    if not _stands_alone(page, notes):
        return SHEET_PDF if _places(page, FormulaSheet) and has_sheet(notes) else None
    if page.metadata.get("handout") is False:
        return None
    path = f"handouts/{page.name}.pdf"
    is_taken = path == SHEET_PDF or re.fullmatch(r"course(-\d+)?", page.name)
    return f"handouts/{page.name}.page.pdf" if is_taken else path


def deck_path(page: Page, notes: Notes) -> str | None:
    """Appendices and unnumbered pages among numbered ones get a deck only if they derive or ask."""
    wanted = page.metadata.get("slides")
    if wanted is None:
        numbered = any(each.target.number for each in notes.pages)
        is_lecture = page.target.number.isdigit() or not numbered or _places(page, Derivation)
        wanted = is_lecture and _stands_alone(page, notes)
    return f"slides/{page.name}.html" if wanted else None


def way_up(path: str) -> str:
    """The relative address of the site's root, seen from a file in it."""
    return "../" * (len(PurePosixPath(path).parts) - 1)


def _stands_alone(page: Page, notes: Notes) -> bool:
    if _places(page, Derivation):
        return True
    is_preface = page.name == "index" and not page.target.number and len(notes.pages) > 1
    return not (is_preface or _places(page, Ledger) or _places(page, FormulaSheet))


def _places(page: Page, kind: type) -> bool:
    return any(isinstance(piece, kind) for piece in walk(page.body))
