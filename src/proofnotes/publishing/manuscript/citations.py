"""What Pandoc needs to write a page's citations."""

import re
from pathlib import Path
from typing import Any

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.attributes import Attributes
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.pieces import Div, walk
from proofnotes.publishing.pages.resources import find_file
from proofnotes.publishing.settings import SETTINGS_FILE, Settings, as_list
from proofnotes.text_files import read_text

_KEY = re.compile(r"(?<![\w\\])@\w+(?:[:./-]\w+)*")


def citation_settings(
    page: Page, notes: Notes, settings: Settings
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Pandoc's metadata, and the files that it names. A page that cites nothing depends on none."""
    options = settings.quarto | page.metadata
    lists_all = any(
        isinstance(piece, Div) and Attributes.read(piece.attributes).label == "refs"
        for piece in walk(page.body)
    )
    wanted = [str(page.metadata.get("nocite", ""))]
    if lists_all:
        wanted += [str(settings.quarto.get("nocite", ""))]
        wanted += [key for each in notes.pages if settings.kind == "book" for key in _keys(each)]
    nocite = " ".join(dict.fromkeys(filter(None, wanted)))
    if not nocite and not _keys(page):
        return {}, {}
    metadata: dict[str, Any] = {
        key: options[key] for key in ("lang", "references") if key in options
    }
    files: dict[str, bytes] = {}
    for key in ("bibliography", "csl"):
        paths = _paths(key, page, settings)
        names = [f"{key}-{index}{path.suffix}" for index, path in enumerate(paths)]
        files |= {name: read_text(path).encode() for name, path in zip(names, paths, strict=True)}
        if names:
            metadata[key] = names[-1] if key == "csl" else names
    return metadata | ({"nocite": nocite} if nocite else {}), files


def _keys(page: Page) -> list[str]:
    return [
        key for piece in walk(page.body) if isinstance(piece, str) for key in _KEY.findall(piece)
    ]


def _paths(key: str, page: Page, settings: Settings) -> list[Path]:
    paths = []
    owners = [(settings.quarto, "", SETTINGS_FILE), (page.metadata, page.name, page.file)]
    for options, beside, file in owners:
        for name in map(str, as_list(options.get(key))):
            path = find_file(settings.root, beside, name)
            if path is None:
                message = f"The {key} file {name} was not found. Put it in the course's folder."
                raise ProofnotesError(message, page.locate(name) if beside else Source(file, 1))
            paths.append(path)
    return paths
