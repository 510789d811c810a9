"""Reads a page with its includes, and fills it if it is a template."""

import re
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import jinja2

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.contents import TEMPLATES, Page
from proofnotes.publishing.pages.latex_blocks import LatexBlock, blocks_in
from proofnotes.publishing.pages.notebooks import notebook_markdown
from proofnotes.publishing.pages.notes import macro_definitions
from proofnotes.publishing.pages.placing import Placer
from proofnotes.publishing.pages.resources import find_file
from proofnotes.publishing.pages.stash import CLOSE, OPEN
from proofnotes.publishing.pages.wording import suggestion
from proofnotes.publishing.settings import Settings
from proofnotes.text_files import read_text

INCLUDE = re.compile(
    r"""<!--(?s:.*?)(?:-->|\Z)|^[ \t]*\{\{<\s*include\s+["']?(?P<file>.+?)["']?\s*>\}\}[ \t]*$""",
    re.MULTILINE,
)
JINJA_INCLUDE = re.compile(r"""<%-?\s*(?:include|import|from|extends)\s+["'](?P<file>.+?)["']""")


def find_blocks(settings: Settings) -> list[LatexBlock]:
    """The LaTeX derivations of all pages, hidden ones too. Their records go into the materials."""
    blocks: dict[str, LatexBlock] = {}
    for path in dict.fromkeys(_files_of_pages(settings)):
        for block, _ in blocks_in(_read(path), _name(settings, path)):
            if block.name in blocks:
                first = blocks[block.name].source
                raise ProofnotesError(f"The block at {first} has this name too.", block.source)
            blocks[block.name] = replace(block, macros=macro_definitions(settings.macros))
    return list(blocks.values())


def _files_of_pages(settings: Settings) -> Iterator[Path]:
    for page in settings.pages:
        paths = [page.source]
        for path in paths:
            text = _read(path)
            for match in (*INCLUDE.finditer(text), *JINJA_INCLUDE.finditer(text)):
                name = match["file"] if match.re is INCLUDE else f"/{match['file']}"
                found = name and find_file(settings.root, page.name, name)
                if found and found not in paths:
                    paths.append(found)
        yield from paths


def _read(path: Path) -> str:
    text = notebook_markdown(path) if path.suffix == ".ipynb" else read_text(path)
    return text.replace(OPEN, "").replace(CLOSE, "")


def _name(settings: Settings, path: Path) -> str:
    inside = path.is_relative_to(settings.root)
    return path.relative_to(settings.root).as_posix() if inside else path.name


@dataclass
class PageReader:
    settings: Settings
    page: Page
    placer: Placer

    def text(self, path: Path | None = None, including: tuple[Path, ...] = ()) -> str:
        path = path or self.page.source
        text = self._typed(path)
        if self.page.is_template:
            text = self._filled(text, _name(self.settings, path))
        return INCLUDE.sub(lambda match: self._included(match, (*including, path)), text)

    def _typed(self, path: Path) -> str:
        """The file, with each LaTeX derivation placed, and its lines where they were."""
        name, text = _name(self.settings, path), _read(path)
        self.placer.stash.texts[name] = text
        for block, (start, end) in reversed(list(blocks_in(text, name))):
            padding = "\n" * text.count("\n", start, end)
            text = text[:start] + self.placer.derivation(block.name) + padding + text[end:]
        return text

    def _included(self, match: re.Match[str], including: tuple[Path, ...]) -> str:
        if not match["file"]:
            return match[0]
        path = find_file(self.settings.root, self.page.name, match["file"])
        if path is None or path in including:
            problem = "includes itself" if path else "cannot be included: there is no such file"
            raise ProofnotesError(f"{match['file']} {problem}.", self.placer.stash.locate(match[0]))
        return self.text(path, including)

    def _load(self, name: str) -> tuple[str, str, Callable[[], bool]] | None:
        path = find_file(self.settings.root, self.page.name, f"/{name}")
        return (self._typed(path), _name(self.settings, path), lambda: True) if path else None

    def _filled(self, text: str, file: str) -> str:
        environment = jinja2.Environment(
            # Jinja's own delimiters collide with {#sec-a}, {{< shortcodes >}} and LaTeX's braces.
            "<%", "%>", "<%=", "%>", "<%#", "%>",
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            keep_trailing_newline=True,
            finalize=_refuse_functions,
        )  # fmt: skip
        environment.globals.update(self.placer.functions())
        try:
            code = environment.compile(text, file, file)
            return jinja2.Template.from_code(environment, code, environment.globals).render()
        except Exception as error:  # whatever a template raises is its author's to fix
            raise self._explained(error, file) from None

    def _explained(self, error: Exception, file: str) -> ProofnotesError:
        if isinstance(error, jinja2.TemplateSyntaxError):
            return ProofnotesError(
                f"The template cannot be read: {str(error.message).rstrip('.')}. To show <% as "
                "text, put it between <% raw %> and <% endraw %>.",
                Source(error.filename or file, error.lineno),
            )
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if frame.filename in self.placer.stash.texts]
        source = Source(ours[-1].filename, ours[-1].lineno or 1) if ours else Source(file, 1)
        message = str(error).replace("Placer.", "")
        if isinstance(error, ProofnotesError):
            return error if error.source else ProofnotesError(message, source)
        if isinstance(error, jinja2.TemplateNotFound):
            message = f"There is no file {TEMPLATES}/{error.name}"
        elif isinstance(error, RecursionError):
            message = "The template includes or calls itself without end"
        elif name := re.fullmatch("'(.+)' is undefined", message):
            hint = suggestion(name[1], self.placer.functions())
            return ProofnotesError(f"`{name[1]}` is not known here.{hint}", source)
        return ProofnotesError(f"{message}.", source)


def _refuse_functions(value: object) -> object:
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise ProofnotesError('Call the function, as in ledger() or figure("coin.posteriors").')
    return value
