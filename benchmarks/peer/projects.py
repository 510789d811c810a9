"""Rewrites a course as an ordinary Quarto book: with Jupyter cells, or already filled in."""

import compileall
import json
import re
import shutil
from functools import partial
from pathlib import Path

import jinja2
import yaml

from benchmarks.peer import cells
from proofnotes.building.course_imports import importing_from
from proofnotes.publishing.pages.notes import macro_definitions
from proofnotes.publishing.settings import load_settings

INLINE = ("formula", "number")
BLOCKS = (
    *("derivation", "equation", "figure", "explorer", "table", "crosscheck"),
    *("ledger", "formula_sheet"),
)
IMPORTS = "\n\n```{python}\nfrom IPython.display import Markdown\nimport cells\n```\n"


def write_quarto_books(course: Path, peer: Path, bare: Path) -> None:
    _write_book(course, bare, executed=False)
    _write_book(course, peer, executed=True)
    (peer / cells.ANSWERS).write_text(json.dumps(cells.answers()))


def _write_book(course: Path, book: Path, *, executed: bool) -> None:
    settings = load_settings(course)
    for name in ("derivations", "report"):
        shutil.copytree(course / name, book / name)
    shutil.copy(cells.__file__, book)
    (book / "colours.json").write_text(json.dumps(settings.colours))
    config = settings.quarto | {"format": {"html": {}, "typst": {}}, "execute": {"echo": False}}
    config["book"] = {"author": "Anonymous"} | config["book"]  # the PDF fails without one
    (book / "_quarto.yml").write_text(yaml.safe_dump(config))
    templates = jinja2.Environment(
        *("<%", "%>", "<%=", "%>", "<%#", "%>"),
        loader=jinja2.FileSystemLoader([course / "templates", course]),
    )
    for name in (*INLINE, *BLOCKS):
        templates.globals[name] = partial(_cell, name) if executed else getattr(cells, name)
    with importing_from(book):
        for page in settings.pages:
            text = _ordinary(templates.get_template(page.name).render())
            heading, body = re.match(r"(?s)((?:---\n.*?\n---\s*)?[^\n]*)(.*)", text).groups()
            imports = IMPORTS if "{python}" in body else ""
            macros = macro_definitions(settings.macros)
            (book / page.name).write_text(f"{heading}{imports}\n\n{macros}\n{body}\n", "utf-8")
    compileall.compile_dir(book, quiet=1)


def _cell(name: str, *arguments: object, **options: object) -> str:
    call = ", ".join(
        [*map(repr, arguments), *(f"{key}={value!r}" for key, value in options.items())]
    )
    if name in INLINE and not {"display", "label"} & options.keys():
        return f"`{{python}} Markdown(cells.{name}({call}))`"
    return f"\n```{{python}}\n#| output: asis\nprint(cells.{name}({call}))\n```\n"


def _ordinary(text: str) -> str:
    """Without the things that Quarto has no form for."""
    text = re.sub(r"@der-[\w-]*\w", "the derivation", cells.without_colours(text))
    return re.sub(
        r"(?ms)^```\{\.derivation.*?\n(.*?)^```",
        lambda block: "$$\\begin{aligned}\n" + re.sub("%.*\n", "", block[1]) + "\\end{aligned}$$",
        text,
    )
