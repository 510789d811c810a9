"""The commands, as a lecturer meets them."""

import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from proofnotes.cli import app
from proofnotes.publishing.settings import GUARD
from tests.building.courses import REPOSITORY, contents, edit, proofnotes, write


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_starter_builds_every_format(starter):
    site = contents(starter / "_site")
    assert {"index.html", "handouts/coin.pdf", "slides/coin.html"} <= site.keys()
    ledger = json.loads(site["ledger.json"])
    assert {step["kind"] for step in ledger["steps"]} >= {"step", "definition", "pitfall"}
    assert {"proofnotes", "sympy", "quarto"} <= ledger["versions"].keys()
    assert not any(b"two tails" in data or bytes(starter.parent) in data for data in site.values())


def test_the_instructors_edition_has_the_solutions_and_its_own_folder(starter, tmp_path):
    course = shutil.copytree(starter, tmp_path / "course")
    assert run("build", course, "--instructor", "-f", "html", "-c", "coin").exit_code == 0
    assert b"two tails" in (course / "_instructor/coin.html").read_bytes()
    assert not list(course.glob("_instructor/**/*.pdf"))
    assert contents(course / "_site") == contents(starter / "_site")


@pytest.mark.parametrize("arguments", [["--help"], ["build"]])
def test_help_and_a_build_with_nothing_to_do_load_nothing_heavy(starter, arguments):
    proofnotes(*arguments, cwd=starter)
    done = proofnotes(*arguments, cwd=starter, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in loaded
    assert not loaded & {"sympy", "numpy", "matplotlib", "jinja2", "rich", "multiprocessing"}


def test_verify_needs_no_quarto_and_its_status_tells_whose_fault_it_is(
    small, tmp_path, monkeypatch
):
    monkeypatch.setenv("PROOFNOTES_TOOLS", str(tmp_path / "tools"))
    assert run("verify", small).output.endswith("Checked 1 step in 1 derivation: 1 proved.\n")
    edit(small / "derivations/sums.py", "2*x", "3*x")
    assert run("verify", small).exit_code == 1
    assert run("verify", tmp_path).exit_code == 2
    assert not (tmp_path / "tools").exists()


@pytest.mark.parametrize(
    ("option", "advice"), [("--chapter", "Choose from index"), ("--format", "Choose from html")]
)
def test_an_unknown_chapter_or_format_lists_the_known_ones(small, option, advice):
    done = run("build", small, option, "other")
    assert done.exit_code == 2 and advice in done.output


def test_check_reports_as_json(tmp_path):
    write(tmp_path, {"notes.md": "$$(x + 1)^2 = x^2 + 2x + 1 = x^2 + 3x + 1$$\n"})
    done = run("check", tmp_path, "--json", "--strict")
    assert done.exit_code == 1
    assert [link["status"] for link in json.loads(done.stdout)] == ["proved", "refuted"]


@pytest.mark.parametrize("name", ["_quarto.yml", "templates/coin.qmd", "report"])
def test_new_writes_nothing_where_a_file_is_in_the_way(tmp_path, name):
    write(tmp_path, {name: "mine"})
    assert run("new", tmp_path).exit_code == 2
    assert contents(tmp_path) == {name: b"mine"}


def test_an_output_that_has_no_accents_is_no_crash(tmp_path):
    done = proofnotes("new", "été", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and "Started a course" in done.stdout


def test_new_keeps_the_files_beside_it(tmp_path):
    write(tmp_path, {".gitignore": "mine"})
    assert run("new", tmp_path).exit_code == 0
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_a_bare_quarto_render_stops_and_names_the_command(starter, toolchain, tmp_path):
    course, quarto = shutil.copytree(starter, tmp_path / "course"), toolchain.quarto
    done = subprocess.run(
        [quarto.command, "render"], cwd=course, env=quarto.environment(), capture_output=True
    )
    assert done.returncode and b"proofnotes build" in done.stderr
    assert contents(course / "_site") == contents(starter / "_site")


def test_a_quarto_website_adopts_proofnotes_a_page_at_a_time(small, toolchain):
    config = (
        "project:\n  type: website\n  output-dir: docs\nwebsite:\n  title: Mine\n"
        "  navbar: {left: [index.qmd, about.qmd]}\nbibliography: refs.bib\n"
        "format: {html: {css: mine.css}}\nproofnotes: {formats: html}\n"
    )
    files = {
        "_quarto.yml": config,
        "about.qmd": "# About\n\nAs @euler says, `<%= this %>` stays.\n",
        "refs.bib": "@book{euler, author={Euler, Leonhard}, title={Algebra}, year={1770}}",
        "mine.css": "h1 { color: teal }",
        "docs/CNAME": "mine",
    }
    refused = run("build", write(small, files))
    assert refused.exit_code == 2 and GUARD in refused.output
    edit(small / "_quarto.yml", "  type:", f"{refused.output.splitlines()[-1][2:]}\n  type:")
    assert "in place of any `type:`" in run("build", small).output
    edit(small / "_quarto.yml", "  type: website\n", "")
    assert run("build", small).exit_code == 0
    site = contents(small / "docs")
    assert b"multiply out" in site["index.html"] and site["CNAME"] == b"mine"
    assert all(each in site["about.html"] for each in (b"1770", b"mine.css", b"this %&gt;"))


def test_pytest_finds_each_derivation_block_and_crosscheck(tmp_path):
    run("new", tmp_path)
    edit(tmp_path / "derivations/coin.py", "theta*(2 - theta)", "theta*(2 + theta)")
    command = [sys.executable, "-m", "pytest", "-rA"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    for passed in ("derivations/coin.py::mle", "report/coin.py::by_grid", "::coin.variance"):
        assert any(line.startswith("PASSED") and passed in line for line in said.splitlines())
    assert "FAILED derivations/coin.py::one_head" in said and "= 1 failed, " in said
    assert "this step is wrong" in said and str(REPOSITORY / "src") not in said


def test_installed_from_a_git_address_it_carries_both_courses_and_every_asset(tmp_path):
    """pip builds a wheel on the way, so this covers wheels too."""
    source, installed = tmp_path / "source", tmp_path / "site-packages"
    wanted = ["src", "starter", "derivations", "report", "templates"]
    for name in wanted:
        shutil.copytree(
            REPOSITORY / name, source / name, ignore=shutil.ignore_patterns("__py*", ".*")
        )
    for name in ("pyproject.toml", "README.md", "_quarto.yml", ".gitignore"):
        shutil.copy(REPOSITORY / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All", "--no-gpg-sign"]):
        subprocess.run([*git, *arguments], cwd=source, check=True)
    options = ["-q", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target"]
    pip = [sys.executable, "-m", "pip", "install", *options, installed, f"git+{source.as_uri()}"]
    subprocess.run(pip, check=True)
    assert contents(source / "src").items() <= contents(installed).items()
    edit(installed / "proofnotes/courses/bayes/_quarto.yml", "book:", "book: # installed")
    proofnotes("new", "c", "--example", "bayes", cwd=tmp_path, PYTHONPATH=str(installed))
    assert "# installed" in (tmp_path / "c/_quarto.yml").read_text()
    for name in wanted[2:]:
        assert contents(tmp_path / "c" / name) == contents(source / name)
    assert contents(installed / "proofnotes/courses/starter") == contents(source / "starter")
