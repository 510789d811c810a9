"""Which files to read, and the events of each in turn, with its includes in their places."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proofnotes.errors import ProofnotesError, SetupError, Source
from proofnotes.proofreading.documents.events import Event, Include
from proofnotes.proofreading.documents.notebooks import markdown_cells
from proofnotes.proofreading.documents.scanning import scan
from proofnotes.text_files import read_text

SUFFIXES = (".qmd", ".md", ".Rmd", ".tex", ".ipynb")
DEEPEST_INCLUDE = 30
_KNOWN = {suffix.lower() for suffix in SUFFIXES}
_BINARY = re.compile(r"[Bb]ernoulli|[Bb]inary|[Ii]ndicator|one-hot|\\\{\s*(0|-1)\s*,\s*\+?1\s*\\\}")
_GENERATED = {"_site", "_book", "_freeze", "_build", "_extensions", "node_modules", "site-packages"}


@dataclass(frozen=True)
class Passage:
    """A file or a notebook's cell. `lines` maps the lines of a cell to those of its file."""

    file: str
    events: Sequence[Event]
    lines: tuple[int, ...] = ()

    def source(self, line: int) -> Source:
        return Source(self.file, self.lines[min(line, len(self.lines)) - 1] if self.lines else line)


@dataclass
class Document:
    """`problems` name what could not be read; the rest is checked all the same."""

    path: Path
    passages: list[Passage] = field(default_factory=list)
    included: set[Path] = field(default_factory=set)
    problems: list[ProofnotesError] = field(default_factory=list)
    missing: list[ProofnotesError] = field(default_factory=list)
    speaks_of_binary_data: bool = False


def read_documents(paths: Iterable[Path]) -> list[Document]:
    """A file that another includes is read there only, where its macros are known."""
    files = {file.resolve(): file for path in paths for file in _files(path)}
    documents = {place: _Reader(file).document for place, file in files.items()}
    covered: set[Path] = set()
    # Those that include the most go first, so that one file of an include cycle is kept.
    for place in sorted(documents, key=lambda place: -len(documents[place].included)):
        if place not in covered:
            covered |= documents[place].included - {place}
    return [document for place, document in documents.items() if place not in covered]


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise SetupError(f"{path} does not exist.")
    if not path.is_dir():
        if path.suffix.lower() not in _KNOWN:
            raise SetupError(f"Cannot check {path}: give {', '.join(SUFFIXES)} files, or a folder.")
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED)
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in files if file.suffix.lower() in _KNOWN and file.is_file())


class _Reader:
    def __init__(self, path: Path) -> None:
        self.document = Document(path)
        self._read(path, 0)

    def _read(self, path: Path, depth: int) -> None:
        self.document.included.add(path.resolve())
        try:
            text = read_text(path)
            cells = (
                markdown_cells(text, str(path)) if path.suffix.lower() == ".ipynb" else [(text, [])]
            )
        except ProofnotesError as error:
            self.document.problems.append(error)
            return
        for cell, lines in cells:
            self.document.speaks_of_binary_data |= bool(_BINARY.search(cell))
            events: list[Event] = []
            for event in scan(cell, tex=path.suffix.lower() in (".tex", ".sty")):
                if not isinstance(event, Include):
                    events.append(event)
                    continue
                passage = Passage(str(path), events, tuple(lines))
                self.document.passages.append(passage)
                self._include(event, path, passage.source(event.line), depth)
                events = []
            self.document.passages.append(Passage(str(path), events, tuple(lines)))

    def _include(self, include: Include, parent: Path, source: Source, depth: int) -> None:
        found = next(filter(os.path.isfile, self._candidates(include, parent)), None)
        if found is None or depth >= DEEPEST_INCLUDE:
            if not include.optional:
                why = "was not found" if found is None else "is included too deeply"
                self.document.missing.append(
                    ProofnotesError(f"{include.text} {why}, so it was not read", source)
                )
        elif found.resolve() not in self.document.included:
            self._read(found, depth + 1)

    def _candidates(self, include: Include, parent: Path) -> Iterator[Path]:
        """TeX and Quarto look beside the main file. In Quarto, a leading / is the root."""
        main = self.document.path.parent
        name, folders = include.text, [main, parent.parent]
        if name.startswith("/") and not include.suffix:
            above = (main, *main.resolve().parents)
            name, folders = name[1:], [each for each in above if (each / "_quarto.yml").is_file()]
        for folder in folders:
            for suffix in dict.fromkeys((include.suffix, "")):
                path = Path(os.path.normpath(folder / (name + suffix)))
                if path.suffix.lower() in (*_KNOWN, ".sty"):
                    yield path
