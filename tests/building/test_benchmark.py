"""The benchmark's peer says what we say, and its large course is as large as it claims."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from benchmarks.building import MODULE, SLOPE
from benchmarks.peer.enlarging import enlarge
from proofnotes.building.build import verify
from tests.building.courses import REPOSITORY


def test_the_peer_has_each_line_of_our_page(starter, tmp_path):
    script = (
        "import sys; from pathlib import Path; from benchmarks.peer.projects import "
        "write_quarto_books as write; write(*map(Path, sys.argv[1:]))"
    )
    peer, bare = tmp_path / "peer", tmp_path / "bare"
    subprocess.run([sys.executable, "-c", script, starter, peer, bare], cwd=REPOSITORY, check=True)
    filled, steps = (bare / "coin.qmd").read_text("utf-8"), _steps(starter)
    assert all(each["reason"] in filled for each in steps if each["derivation"] == "coin.mle")
    assert "{python}" not in filled
    assert "cells.derivation('coin.mle')" in (peer / "coin.qmd").read_text("utf-8")


def test_no_copy_in_the_large_course_uses_the_verdicts_of_another(starter, tmp_path):
    counts = []
    for times in (1, 2):
        course = tmp_path / str(times)
        shutil.copytree(starter, course, ignore=shutil.ignore_patterns(".proofnotes", "_site"))
        enlarge(course, times)
        steps = int(re.search(r"\d+", verify(course, jobs=1))[0])
        counts.append((steps, len(list(course.glob(".proofnotes/cache/*")))))
    (steps, entries), (more_steps, more_entries) = counts
    assert more_steps == 2 * steps
    assert more_entries > 1.7 * entries


@pytest.mark.parametrize("course", [REPOSITORY, REPOSITORY / "starter"], ids=["bayes", "starter"])
def test_each_course_has_the_line_that_the_benchmark_edits(course):
    assert re.search(SLOPE, (course / MODULE).read_text("utf-8"))


def _steps(course):
    return json.loads((course / "_site/ledger.json").read_bytes())["steps"]
