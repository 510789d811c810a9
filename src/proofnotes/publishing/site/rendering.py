"""Runs Quarto on a batch of staged pages, and shares its output among their jobs."""

import posixpath
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

import yaml

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.jobs import Files, Job
from proofnotes.publishing.site.project import as_yaml
from proofnotes.publishing.site.staging import SLOT
from proofnotes.publishing.site.theme_memo import remembered_themes
from proofnotes.publishing.toolchain import Toolchain

LIBRARIES = "site_libs/"
# Made from whichever pages were in the batch. The site's own are made from all of them.
PARTIAL = ("search.json", "sitemap.xml", "robots.txt", "index.html")


def render_pages(jobs: Sequence[Job], folder: Path, toolchain: Toolchain) -> list[Files]:
    files = [job.options["file"] for job in jobs]
    config_file = folder / "_quarto.yml"
    config = yaml.safe_load(config_file.read_bytes())
    if "among_others" not in jobs[0].options:
        config["project"]["render"] = [re.sub(r"[\[\]*?{}()!]", "?", file) for file in files]
    config_file.write_bytes(as_yaml(config).encode())
    only = files if "among_others" in jobs[0].options else []
    with remembered_themes(folder, toolchain):
        done = subprocess.run(
            [toolchain.quarto.command, "render", *only, "--to", "html"],
            cwd=folder,
            env=toolchain.quarto.environment() | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            raise _failure(done.stdout.replace(f"{folder}/", ""), jobs)
    site = folder / "_site"
    made = {p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()}
    return [_share_of(job, made) for job in jobs]


def _share_of(job: Job, made: Files) -> Files:
    """The same files whichever other pages were in the batch."""
    address = job.options["file"].removesuffix(".qmd") + ".html"
    if job.batch is None:
        wanted = [path for path in made if path not in PARTIAL or path == address]
        return {path: made[path] for path in sorted(wanted)}
    styles = [made[path] for path in job.files if path in made and path.endswith(".css")]
    named = unquote(b"".join([made[address], *styles]).decode(errors="replace"))

    def is_used(path: str) -> bool:
        folder, name = posixpath.split(path)
        if not path.startswith(LIBRARIES):
            return path == address or (path in job.files and name in named)
        if re.search(r"-[0-9a-f]{32}\.", name):  # a theme, compiled for some page
            return name in named
        return "/".join(folder.split("/")[:2]) + "/" in named

    return {path: made[path] for path in sorted(made) if is_used(path)}


def _failure(said: str, jobs: Sequence[Job]) -> ProofnotesError:
    started = re.findall(r"^\[ *\d+/\d+\] (.+)$", said, re.MULTILINE)
    job = next((each for each in jobs if [each.options["file"]] == started[-1:]), jobs[0])
    text = SLOT.sub("", re.sub(r"\x1b\[[0-9;]*m", "", said)).partition("Stack trace:")[0]
    lines = [line for line in text.strip().splitlines() if not re.match(r"\[ *\d+/\d+\]", line)]
    return ProofnotesError("\n".join([f"Quarto could not render {job.options['source']}:", *lines]))
