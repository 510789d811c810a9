"""After any edits, an incremental build equals a clean one.

`PROOFNOTES_EDIT_ROUNDS=30 pytest tests/building/test_never_stale.py` is a longer run.
"""

import os
import py_compile
import random
import re
import shutil
import sys
from importlib.util import spec_from_file_location
from types import SimpleNamespace

import pytest

from proofnotes.building.build import build, verify
from proofnotes.building.request import Request
from proofnotes.errors import ProofnotesError
from tests.building.courses import SETTINGS, SQUARE, contents, edit, write

ROUNDS = int(os.environ.get("PROOFNOTES_EDIT_ROUNDS", "1"))

COURSE = {
    "_quarto.yml": SETTINGS.replace("[index.qmd]", "[index.qmd, plain.qmd]").replace(
        "Sums", "Sums 100"
    )
    + "  macros: {k: 'k_{100}'}\n  solutions: shown\n",
    "derivations/sums.py": SQUARE.replace("multiply out", "reason 100"),
    "derivations/scaled.py": """\
from derivations.sums import square, x
from helpers.sizes import SCALE
from proofnotes import derivation, expand

@derivation("Scaled")
def scaled(d):
    d.start("SCALE * square()")
    return d.apply(expand, "distribute")
""",
    "helpers/sizes.py": "SCALE = 100\n",
    "report/sums.py": """\
import subprocess
from pathlib import Path

import numpy as np

from derivations.scaled import scaled, x
from proofnotes import at

value = at(scaled(), {x: 100})
heights = np.loadtxt("data/heights" + ".csv").sum()
batches = sum(int(path.read_text()) for path in Path("data").glob("*.batch"))
optional = int(Path("data/option" + "al").exists())
unseen = int(subprocess.check_output(["cat", "data/unseen.txt"]))
outside = int(Path("../outside" + ".txt").read_text())
""",
    "data/heights.csv": "100\n2\n",
    "data/unseen.txt": "100",
    "../outside.txt": "100",
    "templates/index.qmd": """\
# Sums

Prose 100, $\\k$. <% include "_jinja.qmd" %> ![A dot](dot.svg)

{{< include _quarto_part.qmd >}}

<%= derivation("sums.square") %>

<%= derivation("scaled.scaled") %>

<% for name in ["value", "heights", "batches", "optional", "unseen", "outside"] %>
<%= number("sums." + name) %>
<% endfor %>

::: {.solution}
An answer.
:::
""",
    "templates/_jinja.qmd": "Jinja 100",
    "templates/_quarto_part.qmd": "Included 100",
    "templates/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" height="9" width="100"/>',
    "plain.qmd": "# Plain 100\n\nSee @sec-index.\n",
}


def renumber(name, before=""):
    """An edit that keeps the file's size and its time, which is the hardest kind to notice."""

    def change(root, chance):
        path, status = root / name, (root / name).stat()
        old = re.search(rf"{before}(\d\d\d)\b", path.read_text())
        new = chance.choice([each for each in range(100, 1000) if each != int(old[1])])
        edit(path, old[0], old[0].replace(old[1], str(new)))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    return change


def toggle(name, first, second):
    def change(root, chance):
        old, new = (first, second) if first in (root / name).read_text() else (second, first)
        edit(root / name, old, new)

    return change


def add_or_remove(name, text):
    def change(root, chance):
        (root / name).unlink() if (root / name).exists() else write(root, {name: text})

    return change


def add_or_remove_page(root, chance):
    add_or_remove("templates/extra.qmd", "# Extra\n")(root, chance)
    toggle("_quarto.yml", "[index.qmd, p", "[index.qmd, extra.qmd, p")(root, chance)


EDITS = {
    "prose": renumber("templates/index.qmd"),
    "plain page": renumber("plain.qmd"),
    "Jinja include": renumber("templates/_jinja.qmd"),
    "Quarto include": renumber("templates/_quarto_part.qmd"),
    "image": renumber("templates/dot.svg", 'width="'),
    "reason": renumber("derivations/sums.py"),
    "middle line": toggle("derivations/sums.py", '"(x + 1)**2")', '"(1 + x)**2")'),
    "used result": toggle("derivations/sums.py", "x**2 + 2*x + 1", "1 + x*(x + 2)"),
    "imported module": renumber("helpers/sizes.py"),
    "report": renumber("report/sums.py"),
    "data": renumber("data/heights.csv"),
    "data read by another program": renumber("data/unseen.txt"),
    "data outside the course": renumber("../outside.txt"),
    "data found by a pattern": add_or_remove("data/new.batch", "5"),
    "data that may be missing": add_or_remove("data/optional", ""),
    "new module": add_or_remove("derivations/more.py", SQUARE.replace("square", "more")),
    "title": renumber("_quarto.yml", "Sums "),
    "macro": renumber("_quarto.yml", r"k_\{"),
    "solutions": toggle("_quarto.yml", "shown", "hidden"),
    "page": add_or_remove_page,
}


def clean_site(root):
    copy = root.with_name("clean")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".proofnotes", "_site"))
    build(copy)
    return contents(copy / "_site")


@pytest.fixture
def course(tmp_path):
    return write(tmp_path / "course", COURSE)


def test_each_kind_of_edit_reaches_the_site(course, without_quarto):
    chance = random.Random(1)
    build(course)
    for kind in chance.sample(list(EDITS) * ROUNDS, len(EDITS) * ROUNDS):
        before = contents(course / "_site")
        EDITS[kind](course, chance)
        build(course)
        assert before != contents(course / "_site") == clean_site(course), kind


def test_with_the_real_tools_in_every_format(course, toolchain):
    chance = random.Random(2)
    edit(course / "_quarto.yml", "[html]", "[html, pdf, slides]")
    build(course)
    for round_number in range(ROUNDS):
        # The first round leaves the second page alone, so that cached and new outputs must mix.
        kinds = chance.sample(list(EDITS), 2) if round_number else ["prose", "used result", "data"]
        for kind in kinds:
            EDITS[kind](course, chance)
        build(course)
        assert contents(course / "_site") == clean_site(course), kinds


def test_only_what_an_edit_affects_is_done_again(course, without_quarto, capsys):
    def work_after(kind):
        EDITS[kind](course, random.Random(0))
        capsys.readouterr()
        build(course)
        return re.findall(r"(\w+).* \((\d+) to do\)", capsys.readouterr().err)

    build(course)
    assert work_after("prose") == [("Rendering", "1")]
    assert work_after("reason") == [("Checking", "1"), ("Rendering", "1")]
    assert work_after("data") == [("Computing", "1"), ("Rendering", "1")]
    assert work_after("imported module") == [
        ("Checking", "1"),
        ("Computing", "1"),
        ("Rendering", "1"),
    ]
    assert build(course).news.startswith("Nothing changed")


def test_another_version_of_a_package_builds_again(small, without_quarto, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    package = write(tmp_path / "site-packages/thing-1.dist-info", {"METADATA": "Name: thing"})
    build(small)
    package.rename(package.with_name("thing-2.dist-info"))
    assert build(small).news.startswith("Wrote")


def test_a_package_that_is_installed_in_place_is_followed(small, tmp_path, monkeypatch):
    file = write(tmp_path, {"elsewhere/mine.py": "TERM = '2*x'"}) / "elsewhere/mine.py"
    py_compile.compile(file)
    finder = SimpleNamespace(
        find_spec=lambda name, *_: spec_from_file_location(name, file) if name == "mine" else None
    )
    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, finder])
    edit(small / "derivations/sums.py", '"x**2 + 2*x', "f\"x**2 + {__import__('mine').TERM}")
    verify(small)
    edit(file, "2*x", "20*x")
    with pytest.raises(ProofnotesError, match="is wrong"):
        verify(small)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data.replace(b"multiply", b"mULtiply")],
    ids=["cut short", "altered"],
)
@pytest.mark.parametrize("folder", [".proofnotes", "_site"])
def test_a_damaged_cache_or_site_is_rebuilt(small, without_quarto, folder, damage):
    build(small)
    good = contents(small / "_site")
    for name, data in contents(small / folder).items():
        if not name.startswith("."):
            (small / folder / name).write_bytes(damage(data))
    build(small)
    assert contents(small / "_site") == good


def test_a_limited_build_keeps_what_is_current_and_drops_what_is_not(course, without_quarto):
    only_index = Request(chapters=("index",))
    build(course)
    EDITS["prose"](course, random.Random(0))
    build(course, only_index)
    assert contents(course / "_site") == clean_site(course)
    edit(course / "plain.qmd", "See", "Look at")
    assert "out of date" in build(course, only_index).summary
    assert not (course / "_site/plain.html").exists()
