"""What goes wrong in a course, or to a build, is explained and does no harm."""

import errno
import shutil
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from proofnotes.building.build import build, verify
from proofnotes.building.request import Request
from proofnotes.errors import ProofnotesError, SetupError
from tests.building.courses import SQUARE, contents, edit, proofnotes, started, until, write

WRONG_BLOCK = "# Sums\n\n```{.derivation}\n% check: x > 0\n(x + 1)^2 = x^2 + 1\n```\n"
# Whether this holds is beyond the checker, though nothing refutes it.
UNDECIDED = SQUARE.replace("(x + 1)**2", "Integral(sin(x**x), (x, 1, oo))").replace(
    "x**2 + 2*x + 1", "Integral(sin((x + 1)**(x + 1)), (x, 0, oo))"
)


def test_all_wrong_steps_are_reported_in_one_run_and_the_site_stays(small, without_quarto):
    build(small)
    good = contents(small / "_site")
    wrong = SQUARE.replace("2*x", "3*x")
    twice = wrong.replace("    return", '    d.equals("x**2", "a slip")\n    return')
    files = {"derivations/sums.py": wrong, "derivations/deep/twice.py": twice}
    write(small, files | {"derivations/broken.py": "\n1 / 0", "templates/index.qmd": WRONG_BLOCK})
    with pytest.raises(ProofnotesError) as caught:
        build(small)
    places = [part.partition(": ")[0] for part in str(caught.value).split("\n\n")]
    assert places == [
        "derivations/broken.py:2",
        "derivations/deep/twice.py:9",
        "derivations/deep/twice.py:10",
        "derivations/sums.py:9",
        "templates/index.qmd:5",
        "Found 5 problems.",
    ]
    assert contents(small / "_site") == good


FIGURE = """\
from proofnotes.report import figure

@figure(caption="A line.", alt="It rises.")
def line(ax):
    ax.plot([1, 2], color={colour!r})
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = (", r"1: SyntaxError: '\(' was never closed"),
        ("\nimport nothing_here", "2: ModuleNotFoundError: No module named 'nothing_here'"),
        ("import numpy\nnumpy.loadtxt('no.csv')", "2: FileNotFoundError: no.csv not found"),
        ("import sys\nsys.exit(0)", "2: SystemExit"),
        ("assert 1 > 2, 'the prior barely moves'", "1: This assertion fails: the prior barely"),
        ("\nsquare = 3", "2: The name sums.square is already taken, at derivations/sums.py:6"),
        (FIGURE.format(colour="prior"), "5: ValueError: 'prior' is not a valid value for color"),
        (FIGURE.format(colour="blue"), "4: The x axis has no label"),
        (SQUARE, "6: Move this derivation into derivations/"),
    ],
)
def test_an_error_in_a_module_points_at_the_authors_line(small, toolchain, text, message):
    with pytest.raises(ProofnotesError, match=f"^report/sums.py:{message}") as caught:
        build(write(small, {"report/sums.py": text}))
    assert "Traceback" not in str(caught.value)


def test_a_derivation_that_no_module_names_is_checked_where_it_is_used(small):
    write(small, {"lemmas.py": SQUARE.replace("2*x", "3*x")})
    edit(
        small / "derivations/sums.py",
        "    d.start",
        "    from lemmas import square as s; s()\n    d.start",
    )
    with pytest.raises(ProofnotesError, match=r"^lemmas\.py:9: this step is wrong"):
        verify(small)


def test_a_draft_goes_past_an_undecided_line_but_not_a_wrong_one(small, without_quarto):
    write(small, {"derivations/sums.py": UNDECIDED})
    with pytest.raises(ProofnotesError, match=r"(?s)undecided.*--draft"):
        build(small)
    assert "1 undecided" in build(small, Request(draft=True)).summary
    with pytest.raises(ProofnotesError, match="undecided"):
        build(small)
    write(small, {"derivations/sums.py": SQUARE.replace("2*x", "3*x")})
    with pytest.raises(ProofnotesError, match="is wrong"):
        build(small, Request(draft=True))


def test_a_worker_that_dies_is_an_error_and_no_hang(small):
    with pytest.raises(ProofnotesError, match=r"worker process died.*derivations\.crash"):
        verify(write(small, {"derivations/crash.py": "import os\nos._exit(3)"}))


def test_a_full_disk_leaves_the_site_and_the_next_build_works(small, without_quarto, monkeypatch):
    build(small)
    good = contents(small / "_site")
    edit(small / "templates/index.qmd", "Sums", "Squares")

    def write_half(path, data, write_bytes=Path.write_bytes):
        write_bytes(path, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch, pytest.raises(SetupError, match="No space left"):
        patch.setattr(Path, "write_bytes", write_half)
        build(small)
    assert contents(small / "_site") == good
    build(small)
    assert b"Squares" in (small / "_site/index.html").read_bytes()


@pytest.mark.parametrize(
    ("stop", "method"),
    [(signal.SIGKILL, "fork"), (signal.SIGKILL, "spawn"), (signal.SIGINT, "fork")],
)
def test_a_build_stopped_inside_quarto_leaves_the_site_and_no_process(
    small, without_quarto, stop, method, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    build(small)
    good = contents(small / "_site")
    with started("build", small, "--draft", PROOFNOTES_START_METHOD=method) as process:
        until(lambda: any("quarto.js" in each for each in process.commands()))
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[0]
        until(lambda: not process.family(), seconds=2)
    assert contents(small / "_site") == good
    edit(small / "templates/index.qmd", "Sums", "Squares")
    assert build(small).news.startswith("Wrote")
    assert not list(tmp_path.glob("proofnotes-*"))


def test_two_builds_at_once_take_turns(small, toolchain):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: proofnotes("build", small), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted("Rendering" in run.stderr for run in runs) == [False, True]
    assert b"multiply out" in (small / "_site/index.html").read_bytes()


def test_spawned_workers_give_the_same_results(small, monkeypatch):
    forked = verify(small)
    monkeypatch.setenv("PROOFNOTES_START_METHOD", "spawn")
    assert verify(write(small, {"derivations/sums.py": f"{SQUARE}\n"})) == forked


def test_a_module_named_like_a_test_is_checked_unless_it_is_one(small):
    write(small, {"derivations/test_sums.py": "import pytest\n1 / 0"})
    verify(small)
    with pytest.raises(ProofnotesError, match=r"test_statistic\.py:9: this step is wrong"):
        verify(write(small, {"derivations/test_statistic.py": SQUARE.replace("2*x", "3*x")}))


def test_nothing_rendered_on_a_full_disk_is_trusted(small, without_quarto, monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(SetupError, match=r"(?s)No space.*TMPDIR"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
        build(small)
    capsys.readouterr()
    build(small)
    assert "Rendering (1 to do)" in capsys.readouterr().err
