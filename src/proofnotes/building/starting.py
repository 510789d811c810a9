"""`proofnotes new`: copies a course that comes with the package."""

import shlex
from pathlib import Path

from proofnotes.building.inputs import TOOL
from proofnotes.errors import SetupError
from proofnotes.publishing.contents import TEMPLATES, course_files
from proofnotes.publishing.settings import GUARD_ADVICE, SETTINGS_FILE

# Where each course is in a checkout. A wheel has its copy under `courses/`.
COURSES = {"starter": "starter", "bayes": "."}
FOLDERS = ("derivations", "report", TEMPLATES)
IGNORED = "__pycache__/\n.pytest_cache/\n/.proofnotes/\n/.quarto/\n/_site/\n/_instructor/\n"


def start_course(folder: Path, example: str | None = None) -> str:
    """Writes nothing unless there is room for everything. Says what to do next."""
    files = _course(example or "starter")
    if (folder / SETTINGS_FILE).exists():
        raise SetupError(
            f"{folder} already has a {SETTINGS_FILE}, so nothing was written. A Quarto book or "
            f"website is a course as it stands: run `proofnotes build` there.\nMove a page into "
            f"{TEMPLATES}/ when it is to place a derivation. {GUARD_ADVICE}"
        )
    paths = {folder / name: content for name, content in files.items()}
    parents = {parent for path in paths for parent in path.parents if not parent.is_dir()}
    if taken := sorted(
        str(each) for each in (*paths, *parents) if each.exists() or each.is_symlink()
    ):
        raise SetupError(f"Nothing was written, since {taken[0]} exists. Choose another folder.")
    if not (folder / ".gitignore").exists():
        paths[folder / ".gitignore"] = IGNORED.encode()
    for path, content in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    name = shlex.quote(str(folder))
    return (
        f"Started a course in {folder}. Next:\n"
        f"  proofnotes build {name}      writes the site, handouts and slides\n"
        f"  proofnotes preview {name}    rebuilds as you edit"
    )


def _course(name: str) -> dict[str, bytes]:
    if name not in COURSES:
        raise SetupError(
            f"There is no example {name}. The one that comes with proofnotes is bayes."
        )
    root = TOOL / "courses" / name
    if not root.is_dir():
        root = TOOL.parents[1] / COURSES[name]
    names = [f"{folder}/{each}" for folder in FOLDERS for each in course_files(root / folder)]
    return {each: (root / each).read_bytes() for each in (SETTINGS_FILE, *names)}
