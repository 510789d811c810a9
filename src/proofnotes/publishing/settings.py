"""A course's `_quarto.yml`, checked: an ordinary book or website, plus the `proofnotes:` key."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from proofnotes.errors import SetupError
from proofnotes.publishing.contents import Page, book_pages, website_pages, with_page_names
from proofnotes.publishing.yaml_files import Keys, YamlFile, read_yaml

Solutions = Literal["hidden", "folded", "shown"]

SETTINGS_FILE = "_quarto.yml"
FORMATS = ("html", "pdf", "slides")
SOLUTIONS = ("hidden", "folded", "shown")
COLOURS = ("blue", "orange", "green", "red", "purple", "grey")
OPTIONS = ("colours", "formats", "instructor-dir", "macros", "paper", "solutions")
SOURCES = ("derivations", "report", "templates", ".proofnotes", ".git")
# No such program exists. Quarto stops on it and prints its name, whatever is on the PATH.
GUARD = "Run proofnotes build, not quarto render"
GUARD_ADVICE = (
    "A bare `quarto render` would publish unfilled templates. To stop it, put this line in "
    f"{SETTINGS_FILE}, in place of any `type:` under `project:`.\n"
    f"  project:\n    pre-render: '\"{GUARD}\"'"
)


@dataclass(frozen=True)
class Settings:
    """What a build is told.

    `quarto` is the author's file as Quarto should see it: with its metadata files merged in, page
    names in place of templates' paths, and without our key, output folder and pre-render guard.
    `macros` maps a name such as `\\R` to its LaTeX, with #1, #2 for arguments. `colours` maps a
    role such as "prior" to one of `COLOURS`. The last three fields come from the command line.
    """

    root: Path
    kind: Literal["book", "website"]
    title: str
    pages: tuple[Page, ...]
    quarto: dict[str, Any]
    output_dir: Path
    instructor_dir: Path
    authors: tuple[str, ...] = ()
    formats: tuple[str, ...] = FORMATS
    paper: Literal["a4", "letter"] = "a4"
    solutions: Solutions = "hidden"
    macros: Mapping[str, str] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    is_guarded: bool = False
    draft: bool = False
    instructor: bool = False
    preview_dir: Path | None = None

    @property
    def destination(self) -> Path:
        return self.preview_dir or (self.instructor_dir if self.instructor else self.output_dir)


def load_settings(root: Path) -> Settings:
    root = root.resolve()
    file = _read_with_metadata(root)
    kind = _kind(file)
    for key in file.mapping(("proofnotes",)):
        file.choice(("proofnotes", key), key, OPTIONS)
    output_dir = _output_folder(root, file, ("project", "output-dir"), "_site")
    instructor_keys = ("proofnotes", "instructor-dir")
    instructor_dir = _output_folder(root, file, instructor_keys, "_instructor")
    if instructor_dir.is_relative_to(output_dir) or output_dir.is_relative_to(instructor_dir):
        raise file.error(
            instructor_keys if file.get(instructor_keys) else ("project", "output-dir"),
            "The site and the instructor's edition need separate folders, neither in the other.",
        )
    outputs = (output_dir, instructor_dir)
    return Settings(
        root=root,
        kind=kind,
        title=str(file.get((kind, "title")) or file.get(("title",), "Lecture notes")),
        pages=book_pages(root, file) if kind == "book" else website_pages(root, file, outputs),
        quarto=_for_quarto(file, kind),
        output_dir=output_dir,
        instructor_dir=instructor_dir,
        authors=_authors(file.get((kind, "author")) or file.get(("author",))),
        is_guarded=_is_guarded(file),
        formats=_formats(file),
        paper=_option(file, ("proofnotes", "paper"), ("a4", "letter")),
        solutions=_option(file, ("proofnotes", "solutions"), SOLUTIONS),
        macros=_macros(file),
        colours={
            role: _option(file, ("proofnotes", "colours", role), COLOURS)
            for role in file.mapping(("proofnotes", "colours"))
        },
    )


def as_list(value: Any) -> list[Any]:
    """Quarto accepts one item wherever it accepts a list."""
    return [] if value is None else value if isinstance(value, list) else [value]


def merged(base: Any, extra: Any) -> Any:
    """Quarto's merge: mappings key by key, lists joined, and otherwise the later value."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: merged(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, list) and isinstance(extra, list):
        return base + [item for item in extra if item not in base]
    return extra


def _read_with_metadata(root: Path) -> YamlFile:
    if not (root / SETTINGS_FILE).is_file():
        raise SetupError(f"{root} is not a course: it has no {SETTINGS_FILE}. {_way_in(root)}")
    file = read_yaml(root / SETTINGS_FILE, SETTINGS_FILE)
    if "profile" in file.data or os.environ.get("QUARTO_PROFILE"):
        raise file.error(
            ("profile",),
            "Quarto's profiles are not supported. Remove `profile:` and unset QUARTO_PROFILE. To "
            "keep a profile's settings, list its file under `metadata-files:`.",
        )
    data = dict(file.data)
    for name in map(str, as_list(data.pop("metadata-files", None))):
        if not (root / name).is_file():
            raise file.error(("metadata-files",), f"There is no file {name}.")
        data = merged(data, read_yaml(root / name, name).data)
    return YamlFile(file.name, data, file.lines)


def _way_in(folder: Path) -> str:
    if (folder / "_quarto.yaml").is_file():
        return "Rename _quarto.yaml to that."
    if course := next((each for each in folder.parents if (each / SETTINGS_FILE).is_file()), None):
        return f"Did you mean {course}?"
    return "Start one with `proofnotes new`."


def _kind(file: YamlFile) -> Literal["book", "website"]:
    implied = "book" if "book" in file.data else "website"
    keys = ("project", "type")
    return file.choice(keys, file.get(keys, implied), ("book", "website"))


def _is_guarded(file: YamlFile) -> bool:
    """Given a type, Quarto misses a book's templates, or empties the site, before it stops."""
    return GUARD in str(file.get(("project", "pre-render"))) and not file.get(("project", "type"))


def _output_folder(root: Path, file: YamlFile, keys: Keys, default: str) -> Path:
    folder = (root / file.text(keys, default)).resolve()
    if root.is_relative_to(folder) or any(folder.is_relative_to(root / each) for each in SOURCES):
        raise file.error(
            keys, f"{folder} holds the course's sources. Choose a folder like {default}."
        )
    if folder.exists() and not folder.is_dir():
        raise file.error(keys, f"{folder} is a file. Move it, or choose another output folder.")
    return folder


def _option(file: YamlFile, keys: Keys, choices: tuple[str, ...]) -> Any:
    return file.choice(keys, file.get(keys, choices[0]), choices)


def _formats(file: YamlFile) -> tuple[str, ...]:
    keys = ("proofnotes", "formats")
    chosen = {file.choice(keys, each, FORMATS) for each in as_list(file.get(keys, list(FORMATS)))}
    if not chosen:
        raise file.error(keys, f"Name at least one of {', '.join(FORMATS)}.")
    return tuple(each for each in FORMATS if each in chosen)


def _macros(file: YamlFile) -> dict[str, str]:
    macros = {}
    for name in file.mapping(("proofnotes", "macros")):
        keys = ("proofnotes", "macros", name)
        if not re.fullmatch(r"\\?[A-Za-z]+", name):
            raise file.error(keys, f"A macro's name is made of letters, as in \\R, and not {name}.")
        body = file.text(keys, "")
        if re.search(r"[\a\b\f\r\v\x1b]|\t\w", body):
            raise file.error(keys, "Double quotes swallow a backslash. Use 'single quotes'.")
        macros["\\" + name.removeprefix("\\")] = body
    return macros


def _authors(value: Any) -> tuple[str, ...]:
    names = [each.get("name", "") if isinstance(each, dict) else each for each in as_list(value)]
    return tuple(
        " ".join(map(str, name.values())) if isinstance(name, dict) else str(name) for name in names
    )


def _for_quarto(file: YamlFile, kind: str) -> dict[str, Any]:
    project = file.mapping(("project",)) | {"type": kind}
    project.pop("output-dir", None)
    scripts = [each for each in as_list(project.pop("pre-render", None)) if GUARD not in str(each)]
    if scripts:
        project["pre-render"] = scripts
    rest = {key: value for key, value in file.data.items() if key != "proofnotes"}
    return with_page_names(rest | {"project": project})
