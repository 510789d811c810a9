"""The Quarto project in which pages are rendered.

It is always a website, whose navigation needs no other page, so that any page renders on its own.
"""

import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from proofnotes.publishing.contents import PAGE_SUFFIXES
from proofnotes.publishing.jobs import Files
from proofnotes.publishing.pages.front_matter import html_options
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.resources import gather, strings_in
from proofnotes.publishing.pages.wording import as_markdown
from proofnotes.publishing.settings import Settings, as_list
from proofnotes.publishing.site.assets import theme_files

# What a book says of itself. The first page shows these, and a website takes the other keys.
TITLE_BLOCK = ("author", "date", "date-format", "abstract", "doi")
WEBSITE_KEYS = frozenset(
    """
    title description favicon site-url site-path repo-url repo-link-target repo-link-rel issue-url
    reader-mode google-analytics plausible-analytics announcement cookie-consent search navbar
    sidebar body-header body-footer margin-header margin-footer page-navigation bread-crumbs
    back-to-top-navigation page-footer image image-alt comments open-graph twitter-card
    other-links code-links
    """.split()  # noqa: SIM905
)
DEFAULTS = {"toc": True, "toc-depth": 3, "respect-user-color-scheme": True}
# We number things and set formulas ourselves. Embedded source would hold our placeholders.
OVERRIDES = {
    "number-sections": False,
    "html-math-method": {"method": "katex", "url": "pn-katex/"},
    "crossrefs-hover": False,
    "code-tools": False,
}


def project_files(notes: Notes, settings: Settings) -> Files:
    """What every page's job stages."""
    quarto = settings.quarto
    options = with_fixed_date(DEFAULTS | html_options(quarto) | OVERRIDES)
    for key in ("project", "book", "website", "crossref"):
        options.pop(key, None)
    files: dict[str, bytes] = {}
    if not ({"theme", "brand"} & options.keys() or (settings.root / "_brand.yml").exists()):
        files |= theme_files()
        options["theme"] = {mode: [f"pn-{mode}.scss"] for mode in ("light", "dark")}
    if str(options.get("lang", "en")).startswith("en"):
        options.setdefault("language", {"search-text-placeholder": "Search"})
    website = _book_as_website(settings) if settings.kind == "book" else quarto.get("website") or {}
    kept = {
        k: v for k, v in quarto["project"].items() if k not in ("render", "resources", "lib-dir")
    }
    config = {
        "project": kept | {"type": "website", "output-dir": "_site"},
        "website": _with_addresses(website, {page.name: page for page in notes.pages}),
        **options,
        "format": {"html": {}},
    }
    mentions = [*strings_in(config), "_variables.yml", "_brand.yml", *_extensions(settings.root)]
    return gather(settings.root, "", mentions) | files | {"_quarto.yml": as_yaml(config).encode()}


def needs_other_pages(settings: Settings) -> bool:
    """Whether Quarto must make the sidebar from folders or patterns."""

    def automatic(value: Any, key: str = "") -> bool:
        if isinstance(value, dict):
            return "auto" in value or any(automatic(each, k) for k, each in value.items())
        if isinstance(value, list):
            return any(automatic(each, "item") for each in value)
        return isinstance(value, str) and (key == "contents" or (key == "item" and "*" in value))

    return automatic((settings.quarto.get("website") or {}).get("sidebar"))


def copied_files(settings: Settings) -> Files:
    """The files that Quarto publishes though no page names them."""
    patterns = [*map(str, as_list(settings.quarto["project"].get("resources")))]
    patterns += ["CNAME", ".nojekyll", "robots.txt", "_redirects"]

    def matching(pattern: str) -> set[Path]:
        found = settings.root.glob(pattern.strip("/").removeprefix("./") or "*")
        return {file for path in found for file in (path, *path.glob("**/*"))}

    paths = {path for each in patterns if not each.startswith("!") for path in matching(each)}
    paths -= {path for each in patterns if each.startswith("!") for path in matching(each[1:])}
    ours = (settings.output_dir, settings.instructor_dir)
    wanted = (path for path in sorted(paths) if not any(map(path.is_relative_to, ours)))
    return gather(
        settings.root, "", (path.relative_to(settings.root).as_posix() for path in wanted)
    )


def with_fixed_date(metadata: dict[str, Any]) -> dict[str, Any]:
    """A date that Quarto read off the clock would go stale in the cache, and ignore the epoch."""
    moment = datetime.fromtimestamp(float(os.environ.get("SOURCE_DATE_EPOCH") or time.time()), UTC)
    moving = ("today", "now", "last-modified")
    return {
        key: moment.date().isoformat() if key.startswith("date") and value in moving else value
        for key, value in metadata.items()
    }


def plain_titles(settings: Settings) -> dict[str, str]:
    """A book's title and subtitle are plain text, as in its PDFs, and Quarto reads Markdown."""
    subtitle = (settings.quarto.get("book") or {}).get("subtitle")
    titles = {"title": settings.title, "subtitle": subtitle}
    return {key: as_markdown(str(text)) for key, text in titles.items() if text}


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10_000)


def _extensions(root: Path) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in root.glob("_extensions/**/*"))


def _book_as_website(settings: Settings) -> dict[str, Any]:
    book = settings.quarto.get("book") or {}
    said = {"search": True} | book | plain_titles(settings)
    website = {key: value for key, value in said.items() if key in WEBSITE_KEYS}
    sidebar = {"style": "floating", "search": bool(website["search"])} | (book.get("sidebar") or {})
    stand_in = {"contents": [{"text": "Contents"}]}
    return website | {"sidebar": sidebar | stand_in, "page-navigation": False, "bread-crumbs": True}


def _with_addresses(value: Any, pages: dict[str, Page]) -> Any:
    """The navigation, with each page's address and title in place of its file."""

    def page_of(item: Any) -> Page | None:
        is_file = isinstance(item, str) and item.endswith(PAGE_SUFFIXES)
        return pages.get(item.lstrip("/").rpartition(".")[0]) if is_file else None

    if isinstance(value, list):
        return [_with_addresses({"href": e} if page_of(e) else e, pages) for e in value]
    if not isinstance(value, dict):
        return value
    item = {key: _with_addresses(each, pages) for key, each in value.items()}
    if page := page_of(item.get("section")):
        return item | {"section": page.title, "href": f"{page.name}.html"}
    if page := page_of(item.get("href") or item.get("file")):
        item.pop("file", None)
        text = {} if {"section", "icon"} & item.keys() else {"text": page.title}
        return text | item | {"href": f"{page.name}.html"}
    return item
