"""A book's contents. We write its sidebar, breadcrumbs and page turns after Quarto has run.

Quarto would parse every chapter's title again for every page, and a new chapter would make all
pages stale.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.settings import Settings, as_list


@dataclass(frozen=True)
class Entry:
    """A page, a part, or a link to somewhere else. `title` is Markdown."""

    title: str
    page: Page | None = None
    link: str | None = None
    entries: tuple["Entry", ...] = ()

    def trail(self, page: Page) -> list["Entry"]:
        """The entries from this one down to the page, if it is here."""
        if self.page is page:
            return [self]
        below = next(filter(None, (each.trail(page) for each in self.entries)), None)
        return [self, *below] if below else []

    def pages(self) -> Iterator["Entry"]:
        for each in self.entries:
            if each.page:
                yield each
            yield from each.pages()


def contents(notes: Notes, settings: Settings) -> Entry:
    book = settings.quarto.get("book") or {}
    pages = {page.name: page for page in notes.pages}

    def entry(item: Any) -> Entry:
        fields = item if isinstance(item, dict) else {"file": item}
        named = str(fields.get("part") or fields.get("file") or fields.get("href") or "")
        page = pages.get(named.rpartition(".")[0])
        title = str(fields.get("text") or (page.title if page else named))
        below = tuple(map(entry, as_list(fields.get("chapters"))))
        return Entry(title, page, None if page else fields.get("href"), below)

    items = [*as_list(book.get("chapters")), *as_list(book.get("references"))]
    if appendices := book.get("appendices"):
        title = (settings.quarto.get("crossref") or {}).get("appendix-title", "Appendices")
        items.append({"part": title, "chapters": appendices})
    return Entry(settings.title, entries=tuple(map(entry, items)))
