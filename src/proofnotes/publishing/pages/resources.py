"""Finds the images and other files that a page or a setting names."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from proofnotes.publishing.contents import PAGE_SUFFIXES, TEMPLATES

# Anything that may be a path: in brackets, in quotes, after a link's name, or in a shortcode.
_MENTION = re.compile(
    r"""\(<?([^()<>"\n]+?)>?(?:\s+"[^"\n]*")?\)|"([^"\n]+)"|'([^'\n]+)'"""
    r"""|^ *\[[^\]\n]+\]: *(\S+)|\{\{< *\w+ +([^\s"]+)""",
    re.MULTILINE,
)
# Files of these kinds name further files.
_STYLES = (".css", ".scss", ".html", ".lua", ".yml", ".yaml")


def site_path(page: str, mention: str) -> str:
    """The path from the top of the site of something that a page names."""
    path = unquote(re.split("[#?]", mention)[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path)).lstrip("/")


def find_file(root: Path, page: str, mention: str) -> Path | None:
    """A template finds files beside it, and those that it found before it was a template."""
    path = site_path(page, mention)
    for folder in (root / TEMPLATES, root):
        # Unlike Path.is_file, this says no to text that is too long to be a path.
        if os.path.isfile(folder / path):  # noqa: PTH113
            return Path(os.path.normpath(folder / path))
    return None


def mentions_in(text: str) -> Iterator[str]:
    for match in _MENTION.finditer(text):
        mention = match[match.lastindex or 0]
        yield mention
        yield from mentions_in(mention)


def strings_in(value: Any) -> Iterator[str]:
    """Each string in some YAML, and whatever it mentions."""
    if isinstance(value, str):
        yield value
        yield from mentions_in(value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def gather(root: Path, page: str, mentions: Iterable[str]) -> dict[str, bytes]:
    """The mentioned files that are in the course, by their paths from the top of the site.

    The sources of pages are left out, since they may hold hidden solutions.
    """
    files: dict[str, bytes] = {}
    waiting = [(page, mention) for mention in dict.fromkeys(mentions)]
    for beside, mention in waiting:
        path = site_path(beside, mention)
        if path in files or path.startswith("..") or path.endswith(PAGE_SUFFIXES):
            continue
        if found := find_file(root, beside, mention):
            files[path] = found.read_bytes()
            if path.endswith(_STYLES):
                waiting += [(path, each) for each in _named_by_style(files[path])]
    return files


def _named_by_style(content: bytes) -> Iterator[str]:
    for mention in mentions_in(content.decode(errors="replace")):
        folder, name = posixpath.split(mention)
        yield mention
        yield from (posixpath.join(folder, each) for each in (f"{name}.scss", f"_{name}.scss"))
