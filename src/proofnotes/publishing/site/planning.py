"""The site's jobs, and how their outputs become the site."""

import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from proofnotes.publishing.jobs import Files, Job, Plan, merged
from proofnotes.publishing.pages.filling import raise_all
from proofnotes.publishing.pages.notes import Notes
from proofnotes.publishing.pages.resources import gather
from proofnotes.publishing.settings import Settings
from proofnotes.publishing.site.assets import made_local, site_files
from proofnotes.publishing.site.finishing import finished, unresolved, with_navigation
from proofnotes.publishing.site.formula_check import Listed, check_job, faults_in, formulas_of
from proofnotes.publishing.site.navigation import contents
from proofnotes.publishing.site.previews import Previews
from proofnotes.publishing.site.project import copied_files, needs_other_pages, project_files
from proofnotes.publishing.site.rendering import render_pages
from proofnotes.publishing.site.search import search_entries, search_files
from proofnotes.publishing.site.slots import SlotWriter
from proofnotes.publishing.site.staging import Staged, stage
from proofnotes.publishing.toolchain import Toolchain

# A page with one of these makes files that cannot be told from another page's, so it renders alone.
_CELL = re.compile(r"^\s*```+\s*\{[a-z]", re.MULTILINE)
_MAKES_FILES = frozenset({"aliases", "resources", "listing", "filters"})
_IMPORT = re.compile(r"^\s*(?:from|import) +(\w+)", re.MULTILINE)
LISTINGS = "listings.json"


def plan(notes: Notes, settings: Settings, toolchain: Toolchain) -> Plan:
    staged = [stage(page, notes, settings) for page in notes.pages]
    formulas = [list(formulas_of(page)) for page in notes.pages]
    shared = project_files(notes, settings)
    jobs = [
        *(_page_job(each, staged, shared, settings) for each in staged),
        *(check_job(page, found, notes) for page, found in zip(notes.pages, formulas, strict=True)),
    ]
    return Plan(jobs, _Site(notes, settings, toolchain, staged, formulas).assemble)


def _page_job(staged: Staged, everyone: list[Staged], shared: Files, settings: Settings) -> Job:
    page = staged.page
    folders = page.name.split("/")[:-1]
    inherited = [posixpath.join(*folders[:n], "_metadata.yml") for n in range(len(folders) + 1)]
    files = {**gather(settings.root, "", inherited), **page.resources, **shared}
    options = {"file": staged.file, "source": page.file}
    among_others = "listing" in staged.header or needs_other_pages(settings)
    if among_others:
        options["among_others"] = "their headers are staged too"
        for other in everyone:
            files |= gather(settings.root, other.file, [str(other.header.get("image", ""))])
            files[other.file] = other.front_matter.encode()
    files[staged.file] = (staged.front_matter + staged.body).encode()
    if has_cells := _CELL.search(staged.body):
        files |= _modules_for(staged, settings)
    alone = among_others or has_cells or _MAKES_FILES & staged.header.keys()
    return Job(
        f"site: {page.name}",
        files,
        render_pages,
        options,
        batch=None if alone else "site",
        seconds=0.5 + len(staged.body) / 30_000,
        page=page.name,
    )


def _modules_for(staged: Staged, settings: Settings) -> Files:
    """The course's own modules that a page's cells import, and those that these import."""
    files: dict[str, bytes] = {}
    texts = [staged.body]
    for text in texts:
        for name in dict.fromkeys(_IMPORT.findall(text)):
            folder = staged.page.file.rpartition("/")[0]
            beside = settings.root / folder
            modules: list[str | Path] = [
                f"{name}.py",
                *(p.relative_to(beside) for p in beside.glob(f"{name}/**/*.py")),
            ]
            found = gather(settings.root, staged.file, sorted(Path(e).as_posix() for e in modules))
            texts += [found[path].decode(errors="replace") for path in found.keys() - files.keys()]
            files |= found
    return files


def _listings(rendered: Sequence[Files]) -> Files:
    """Each listing page's job knows only its own listing."""
    parts = [json.loads(files[LISTINGS]) for files in rendered if LISTINGS in files]
    return {LISTINGS: json.dumps([e for part in parts for e in part]).encode()} if parts else {}


@dataclass
class _Site:
    notes: Notes
    settings: Settings
    toolchain: Toolchain
    staged: list[Staged]
    formulas: list[list[Listed]]

    def assemble(self, outputs: Sequence[Files]) -> Files:
        rendered, checked = outputs[: len(self.staged)], outputs[len(self.staged) :]
        files = {**copied_files(self.settings), **made_local(merged(rendered))}
        pages = [
            (each, files[each.address].decode()) for each in self.staged if each.address in files
        ]
        faults = list(faults_in(checked, self.formulas))
        raise_all(faults + [fault for staged, html in pages for fault in unresolved(html, staged)])
        return {
            **site_files(self.toolchain, self.notes.macros, self.settings.colours),
            **self._signposts(),
            **files,
            **_listings(rendered),
            **self._finished(pages),
        }

    def _finished(self, pages: list[tuple[Staged, str]]) -> Files:
        writers = {s.page.name: SlotWriter(s.page, self.notes, self.settings) for s, _ in pages}
        texts = {s.page.name: finished(html, s, writers[s.page.name]) for s, html in pages}
        if self.settings.kind == "book":
            book = contents(self.notes, self.settings)
            texts = {name: with_navigation(texts[name], book, writers[name]) for name in texts}
        documents = {name: LexborHTMLParser(html) for name, html in texts.items()}
        previews = Previews(documents)
        files: dict[str, bytes] = {}
        for name, writer in writers.items():
            before, end, after = texts[name].rpartition("</body>")
            html = before + previews.templates(writer.cited, writer.root) + end + after
            files |= {f"{name}.html": html.encode(), **writer.figures}
        searched = [s for s, _ in pages if s.header.get("search") is not False]
        entries = [e for s in searched for e in search_entries(s.address, documents[s.page.name])]
        return {**files, **search_files(entries)}

    def _signposts(self) -> Files:
        """A front page if there is none, and a sitemap if the site's address is known."""
        first = escape(quote(self.staged[0].address))
        files = {
            "index.html": f'<!DOCTYPE html><html lang="en"><title>Start</title><meta '
            f'http-equiv="refresh" content="0; url={first}"><a href="{first}">Start</a></html>'
        }
        if url := (self.settings.quarto.get(self.settings.kind) or {}).get("site-url"):
            addresses = (f"{url.rstrip('/')}/{quote(each.address)}" for each in self.staged)
            files["sitemap.xml"] = (
                '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
                f"{''.join(f'<url><loc>{escape(each)}</loc></url>' for each in addresses)}</urlset>"
            )
        return {path: text.encode() for path, text in files.items()}
