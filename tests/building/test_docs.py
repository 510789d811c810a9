"""The manual's examples work as they are printed.

A block that opens with a file's name in a comment is saved there, a `diff` is applied, and a
`console` block is run and must print what it shows. Any other Python block is run as a script.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from proofnotes.building.build import build
from proofnotes.building.starting import start_course
from proofnotes.cli import app
from tests.building.courses import REPOSITORY, edit, write

DOCS = REPOSITORY / "docs"
BLOCK = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
FILE = re.compile(r"(?:#|<!--) ([\w/]+\.(?:py|qmd|yml|tex|md))(, continued)?( -->)?\n")
# These pages' examples add to the starter course.
IN_THE_STARTER = ("report.md", "explorers.md")
PAGES = sorted(path for path in (REPOSITORY / "README.md", *DOCS.glob("*.md")))


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, without_quarto):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", BLOCK.sub("", text)):
        assert (page.parent / link).exists()
    if page.name in IN_THE_STARTER:
        start_course(tmp_path)
    for _, language, code in BLOCK.findall(text):
        if named := FILE.match(code):
            save(Path(named[1]), code[named.end() :] if named[3] else code, language, named[2])
        elif language == "python":
            exec(compile(code, page.name, "exec"), {"__name__": "example"})
        elif language == "console" and page.parent == DOCS:
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.MULTILINE):
                said = run(shlex.split(command), monkeypatch)
                assert all(line.strip() in said for line in shown.splitlines()), said
    if page.name in IN_THE_STARTER:
        assert len(list(tmp_path.glob("report/*.py"))) > 1, "no example was saved"
        edit(tmp_path / "_quarto.yml", "  paper:", "  formats: [html]\n  paper:")
        build(tmp_path)


def save(path, code, language, continued):
    if language == "diff":
        lines = code.splitlines(keepends=True)[1:]
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        edit(path, old, new)
    else:
        write(Path(), {path: (path.read_text("utf-8") if continued else "") + code})


def run(command, monkeypatch):
    if command[0] == "cd":
        return monkeypatch.chdir(command[1])
    if command[0] == "proofnotes":
        return CliRunner().invoke(app, command[1:]).output
    assert command[0] == "pytest"
    return subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True).stdout


def test_the_reference_names_every_command_and_option():
    text = (DOCS / "cli.md").read_text("utf-8")
    for name, command in get_command(app).commands.items():
        assert f"## `proofnotes {name}" in text
        for option in (each for each in command.params if each.param_type_name == "option"):
            assert (option.secondary_opts or option.opts)[0] in text
