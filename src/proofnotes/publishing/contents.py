"""Finds a course's pages and their order.

A page named `coin.qmd` or `templates/coin.qmd` is published as `coin.html` either way, so a page
keeps its address when it moves into `templates/`.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

from proofnotes.publishing.yaml_files import Keys, YamlFile

TEMPLATES = "templates"
PAGE_SUFFIXES = (".qmd", ".md", ".ipynb", ".Rmd", ".rmd")
# Lists the files that a build made. It lives in the site, so that it outlasts the cache.
MANIFEST = ".proofnotes-files.json"
# What Quarto itself leaves out of a website.
NOT_PAGES = ("README.*", "CLAUDE.md", "AGENTS.md", "*.llms.md")


@dataclass(frozen=True)
class Page:
    """`name` is the path that Quarto sees, such as "coin.qmd". Only templates go through Jinja."""

    name: str
    source: Path
    is_template: bool
    is_appendix: bool = False

    @property
    def stem(self) -> str:
        return str(PurePosixPath(self.name).with_suffix(""))


def page_name(listed: str) -> str:
    return listed.removeprefix("./").removeprefix(f"{TEMPLATES}/")


def with_page_names(value: Any) -> Any:
    """The settings with each mention of a template replaced by its page's name."""
    if isinstance(value, dict):
        return {key: with_page_names(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_page_names(each) for each in value]
    return page_name(value) if isinstance(value, str) and value.endswith(PAGE_SUFFIXES) else value


def book_pages(root: Path, file: YamlFile) -> tuple[Page, ...]:
    pages: dict[str, Page] = {}
    for section in ("chapters", "references", "appendices"):
        for keys, listed in _mentions(file.get(("book", section)), ("book", section)):
            page = _find(root, file, keys, listed, is_appendix=section == "appendices")
            if pages.setdefault(page.stem, page) is not page:
                raise file.error(keys, f"{page.stem}.html would be made twice. List it once.")
    if "index" not in pages:
        raise file.error(("book", "chapters"), "A book's chapters must include index.qmd.")
    return tuple(pages.values())


def website_pages(root: Path, file: YamlFile, outputs: tuple[Path, ...]) -> tuple[Page, ...]:
    """The pages in the navigation, in its order, and then the others that Quarto would render."""
    patterns = file.get(("project", "render"), ["*"])
    patterns = [patterns] if isinstance(patterns, str) else list(map(str, patterns))
    found = [
        path
        for path in _page_files(root, outputs)
        if _is_rendered(page_name(path), patterns) or path.startswith(f"{TEMPLATES}/")
    ]
    order = [page_name(listed) for _, listed in _mentions(file.get(("website",)), ())]
    names = dict.fromkeys(["index.qmd", *order, *map(page_name, found)])
    present = set(map(page_name, found))
    if not present:
        raise file.error(("website",), f"There are no pages. Write {TEMPLATES}/index.qmd.")
    return tuple(_find(root, file, ("website",), name) for name in names if name in present)


def _mentions(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, str):
        if value.endswith(PAGE_SUFFIXES) and "://" not in value:
            yield keys, value
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _mentions(each, (*keys, key))


def _find(root: Path, file: YamlFile, keys: Keys, listed: str, is_appendix: bool = False) -> Page:
    name = page_name(listed)
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise file.error(keys, f"{listed} is outside the course. Move it inside.")
    template, plain = root / TEMPLATES / name, root / name
    if template.is_file() and plain.is_file():
        raise file.error(keys, f"Both {name} and {TEMPLATES}/{name} exist. Keep one of them.")
    if template.is_file():
        return Page(name, template, True, is_appendix)
    if plain.is_file():
        return Page(name, plain, False, is_appendix)
    near = get_close_matches(name, list(map(page_name, _page_files(root, ()))), n=1)
    hint = f"Did you mean {near[0]}?" if near else f"Write {TEMPLATES}/{name}, or remove this line."
    raise file.error(keys, f"There is no page {listed}. {hint}")


def course_files(root: Path, outputs: tuple[Path, ...] = ()) -> Iterator[str]:
    """The paths below the root, outside hidden folders, built sites and installed packages."""
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name not in ("node_modules", "renv", "__pycache__")
            and Path(folder, name) not in outputs
            and not any(Path(folder, name, sign).exists() for sign in ("pyvenv.cfg", MANIFEST))
        )
        prefix = f"{Path(folder).relative_to(root).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in sorted(files))


def _page_files(root: Path, outputs: tuple[Path, ...]) -> Iterator[str]:
    for name in course_files(root, outputs):
        parts = name.split("/")
        hidden = any(part.startswith((".", "_")) for part in parts)
        if (
            name.endswith(PAGE_SUFFIXES)
            and not hidden
            and not any(fnmatch(parts[-1], each) for each in NOT_PAGES)
        ):
            yield name


def _is_rendered(name: str, patterns: list[str]) -> bool:
    def matches(pattern: str) -> bool:
        pattern = page_name(pattern).replace("**/", "*").strip("/")
        return fnmatch(name, pattern) or fnmatch(name, f"{pattern}/*")

    wanted = [each for each in patterns if not each.startswith("!")] or ["*"]
    refused = [each[1:] for each in patterns if each.startswith("!")]
    return any(map(matches, wanted)) and not any(map(matches, refused))
