"""Which part of a course, and which edition, a build is asked for."""

from dataclasses import dataclass
from pathlib import Path

from proofnotes.errors import SetupError
from proofnotes.publishing.contents import Page, page_name
from proofnotes.publishing.settings import Settings


@dataclass(frozen=True)
class Request:
    """With no `formats` or no `chapters`, all are meant. A preview leaves the site alone."""

    formats: tuple[str, ...] = ()
    chapters: tuple[str, ...] = ()
    draft: bool = False
    instructor: bool = False
    preview: bool = False

    def validate(self, settings: Settings) -> None:
        self.pages(settings)
        if unknown := [each for each in self.formats if each not in settings.formats]:
            raise SetupError(
                f"There is no format {unknown[0]}. Choose from {', '.join(settings.formats)}."
            )

    def pages(self, settings: Settings) -> set[str]:
        return {_page(settings, chapter).stem for chapter in self.chapters}


EVERYTHING = Request()


def _page(settings: Settings, chapter: str) -> Page:
    for page in settings.pages:
        if page_name(chapter) in (page.stem, page.name) or Path(chapter).resolve() == page.source:
            return page
    known = ", ".join(page.stem for page in settings.pages)
    raise SetupError(f"This course has no chapter {chapter}. Choose from {known}.")
