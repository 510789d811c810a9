"""Finding the chains in each kind of file, and the command that reports on them."""

import json
import re
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from proofnotes.cli import app
from proofnotes.proofreading.documents.files import SUFFIXES
from proofnotes.proofreading.proofreader import FEWEST_TO_SHARE, proofread

ROWS = "z &= (a + b)^2 \\\\\n&= a^2 + 2ab + b^2 \\\\\n&= a (a + b) + b^2\n"
EXPECTED = ["definition", "confirmed", "refuted"]
PAGE = f"Text.\n$$\\begin{{aligned}}\n{ROWS}\\end{{aligned}}$$\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def places(result):
    return [
        (Path(each.source.file).name, each.source.line, each.outcome.status.value)
        for each in result.findings
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((f"notes{suffix}", PAGE) for suffix in (".md", ".qmd", ".Rmd", ".tex")),
        ("notes.tex", f"\\begin{{align*}}{ROWS}\\end{{align*}}"),
        ("notes.tex", f"\\begin{{equation}}\\begin{{split}}{ROWS}\\end{{split}}\\end{{equation}}"),
        ("notes.tex", f"\\begin{{eqnarray}}{ROWS.replace('&=', '&=&')}\\end{{eqnarray}}"),
        ("notes.tex", f"\\begin{{gather}}{ROWS.replace('&', '')}\\end{{gather}}"),
        ("notes.md", r"$$z = (a + b)^2$$ $$= a^2 + 2ab + b^2$$ $$= a (a + b) + b^2$$"),
        ("notes.md", r"$$z = (a + b)^2 \\ = a^2 + 2ab \\ \quad + b^2 \\ = a (a + b) + b^2.$$"),
        ("notes.md", r"\\[z = (a + b)^2 = a^2 + 2ab + b^2 = a (a + b) + b^2\\]"),
        ("notes.md", f"```math\n{ROWS}```\n"),
        ("notes.md", "".join(f"> {line}\n" for line in PAGE.splitlines())),
    ],
)
def test_each_layout_gives_the_same_links(name, text, verdicts):
    assert verdicts(text, name) == EXPECTED


@pytest.mark.parametrize("version", [3, 4])
def test_a_notebook_is_reported_by_the_lines_of_its_file(version, findings):
    cells = [
        {"cell_type": "code", "source": ["print('$$1 + 1 = 3$$')"]},
        {"cell_type": "markdown", "source": PAGE.splitlines(keepends=True)},
    ]
    text = json.dumps(
        {"cells": cells} if version == 4 else {"worksheets": [{"cells": cells}]}, indent=1
    )
    *_, last = found = findings(text, "notes.ipynb")
    assert len(found) == 3
    assert "a (a + b)" in text.splitlines()[last.source.line - 1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.qmd", "```{python}\nopen('ran', 'w')\n'$$1 + 1 = 3$$'\n```\n`$$1 + 1 = 3$$`"),
        ("notes.md", "<!-- $$1 + 1 = 3$$ -->\nIt costs $5 = $6 = $7."),
        ("notes.tex", "% $$1 + 1 = 3$$\n\\begin{verbatim}$$1 + 1 = 3$$\\end{verbatim}"),
        ("notes.tex", "\\write18{touch ran}\\iffalse $$1 + 1 = 3$$ \\fi"),
    ],
)
def test_code_and_comments_are_neither_read_nor_run(name, text, findings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert findings(text, name) == []
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


def test_macros_and_includes_are_followed_once(tmp_path):
    files = {
        "main.tex": "\\usepackage{mine}\n\\input{parts/one}\n\\include{lost}",
        "mine.sty": r"\newcommand{\pow}[2][2]{(#2)^{#1}} \DeclareMathOperator{\var}{Var}",
        "parts/one.tex": "\\input{main}\n" + r"\[ z = \pow{2x} = 4 x^2 = \pow[3]{2x} \]",
    }
    write(tmp_path, files)
    result = proofread([tmp_path])
    assert places(result) == [("one.tex", 2, each) for each in ("definition", "proved", "refuted")]
    assert [each.message for each in result.warnings] == ["lost was not found, so it was not read"]


def test_a_quarto_include_brings_its_macros(tmp_path):
    page = "{{< include _macros.qmd >}}\n" + r"$$\half + \half = 1$$"
    write(tmp_path, {"page.qmd": page, "_macros.qmd": r"$$\def\half{\frac12}$$"})
    assert places(proofread([tmp_path / "page.qmd"])) == [("page.qmd", 2, "proved")]


def test_chapters_share_the_macros_that_nobody_disputes(tmp_path):
    write(tmp_path, {"a.Rmd": r"\def\two{2} \def\pi{3}", "b.Rmd": r"$$\two + 1 = 3 = 2 \pi - 3$$"})
    assert [status for *_, status in places(proofread([tmp_path]))] == ["proved", "refuted"]
    write(tmp_path, {"c.Rmd": r"\def\two{4}"})
    assert places(proofread([tmp_path]))[0] == ("b.Rmd", 1, "undecided")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding, tmp_path):
    (tmp_path / "my notés.md").write_text(PAGE, encoding, newline="\r\n")
    assert places(proofread([tmp_path]))[-1] == ("my notés.md", 5, "refuted")


def test_workers_give_the_findings_of_one_process(tmp_path):
    steps = (f"$$z = {n} (x + 1) = {n} x + 7$$\n" for n in range(1, FEWEST_TO_SHARE + 2))
    write(tmp_path, {"notes.md": "".join(steps)})
    assert proofread([tmp_path], workers=2) == proofread([tmp_path], workers=1)


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)])


def test_the_report_reads_like_a_linter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"notes.md": PAGE})
    result = check("notes.md")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:6] == [
        "notes.md:5: wrong: this step fails for the values below, unless something is assumed",
        "      a² + 2·a·b + b²   (line 4)",
        "    = a·(a + b) + b²",
        "  At a = 1, b = 1:",
        "    left side:  4",
        "    right side: 3",
    ]
    assert "1 confirmed (1 proved, 0 tested), 1 wrong, 1 not checked" in result.stdout
    links = json.loads(check("--json", "notes.md").stdout)
    assert [(each["file"], each["line"], each["status"]) for each in links] == [
        ("notes.md", 3, "definition"),
        ("notes.md", 4, "proved"),
        ("notes.md", 5, "refuted"),
    ]


def test_the_exit_status_tells_the_mathematics_from_the_call(tmp_path):
    write(tmp_path, {"doubt.md": r"$$x = \oops$$", "data.csv": "", "torn.ipynb": "{"})
    assert check(tmp_path / "doubt.md").exit_code == 0
    assert check("--strict", tmp_path / "doubt.md").exit_code == 1
    assert check(tmp_path / "torn.ipynb").exit_code == 1
    assert check(tmp_path / "data.csv").exit_code == 2
    assert check(tmp_path / "absent.md").exit_code == 2


def test_the_pre_commit_hook_checks_every_kind_of_file(tmp_path):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert all(re.search(hook["files"], f"notes{suffix}") for suffix in SUFFIXES)
    assert not re.search(hook["files"], "notes.py")
    write(tmp_path, {"notes.md": PAGE})
    program, *arguments = hook["entry"].split()
    assert program == "proofnotes"
    assert "notes.md:5: wrong" in CliRunner().invoke(app, [*arguments, str(tmp_path)]).stdout
