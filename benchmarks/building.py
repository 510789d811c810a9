"""Times proofnotes beside the same course as ordinary Quarto pages with Jupyter cells, and beside
bare Quarto on pages that are already filled. Run `make bench`, or choose rows:

    python -m benchmarks.building --course starter cold formula
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.measuring import Cost, measure, median
from benchmarks.peer.enlarging import enlarge
from benchmarks.peer.projects import write_quarto_books
from proofnotes.building.starting import start_course
from proofnotes.building.workers import usable_cores
from proofnotes.publishing.toolchain import find_toolchain

OURS = [sys.executable, "-m", "proofnotes"]
HTML_AND_PDF = ["-f", "html", "-f", "pdf"]
MODULE = "derivations/coin.py"
# Just inside the quotes of the stated line of the coin's slope, in either course.
SLOPE = r'(?<=")(?=(\d\*)*\(m - N ?\* ?(lam|theta)\) ?/)'

Row = tuple[object, ...]


@dataclass
class Bench:
    """Each public method gives table rows: work, ours, the peer, bare Quarto, and the ratios."""

    example: str
    times: int
    folder: Path

    def cold(self) -> Iterator[Row]:
        bare, peer = (self._quarto(book) for book in reversed(self._books))
        yield "Cold build, HTML and PDF", *_compared(self._cold, peer, bare)

    def formula(self) -> Iterator[Row]:
        """Each edit is new, so that its line has to be checked."""
        page, course = ["coin.qmd", "--to", "html"], self._built

        def ours(pattern: str, new: str) -> Cost:
            _edit(course / MODULE, pattern, new)
            return _ours(course, "build", "-f", "html", "-c", "coin")

        def peer() -> Cost:
            _edit(self._books[0] / MODULE, SLOPE, "1*")
            return self._quarto(self._books[0], *page)

        others = median(peer), median(lambda: self._quarto(self._books[1], *page))
        cost = median(lambda: ours(SLOPE, "1*"))
        yield "Edit one formula, that page's HTML", *_compared(cost, *others)
        cost = median(lambda: ours(r"\Z", "pass\n"))
        yield "The same, where the edit reaches every importer", *_compared(cost, *others)

    def page(self) -> Iterator[Row]:
        def run() -> Cost:
            _edit(self._built / "templates/coin.qmd", r"\Z", "\nOne more sentence.\n")
            return _ours(self._built, "build")

        _ours(self._built, "build")
        yield "Edit one page, every format", *self._beside_cold(median(run))

    def unchanged(self) -> Iterator[Row]:
        _ours(self._built, "build")
        yield "Nothing changed", *self._beside_cold(median(lambda: _ours(self._built, "build")))

    def commands(self) -> Iterator[Row]:
        pytest, course = [sys.executable, "-m", "pytest", "-q"], self._fresh()
        yield "`--help`", median(lambda: _ours(self.folder, "--help"))
        yield "`verify`, cold", _ours(course, "verify")
        yield "`verify`, nothing changed", median(lambda: _ours(course, "verify"))
        yield "`pytest`, cold", measure(pytest, self._fresh())
        yield "`pytest`, after `verify`", measure(pytest, course)

    def verdict(self) -> Iterator[Row]:
        module = self._built / MODULE
        right, command = module.read_bytes(), [*OURS, "preview", "--no-browser", "--port", "0"]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, cwd=self._built, **options) as process:

            def wait_for(words: str) -> None:
                assert any(words in line for line in process.stdout), "the preview stopped"

            def run() -> Cost:
                start = time.perf_counter()
                _edit(module, SLOPE, "2*")
                wait_for("Found ")
                return Cost(time.perf_counter() - start)

            try:
                wait_for("Checked ")
                cost = median(run)
            finally:
                process.terminate()
        module.write_bytes(right)
        yield "Save to verdict, in `preview`", cost

    def large(self) -> Iterator[Row]:
        enlarge(course := self._fresh(), self.times)
        cost = _ours(course, "build", *HTML_AND_PDF)
        yield f"A course {self.times} times the size, cold", *self._beside_cold(cost)

    def _fresh(self) -> Path:
        course = Path(tempfile.mkdtemp(dir=self.folder))
        start_course(course, self.example)
        return course

    @cached_property
    def _first_build(self) -> tuple[Path, Cost]:
        """The starter goes first, so that what a machine does only once is not counted."""
        start_course(self.folder / "warm-up")
        _ours(self.folder / "warm-up", "build")
        course = self._fresh()
        return course, _ours(course, "build", *HTML_AND_PDF)

    @property
    def _built(self) -> Path:
        return self._first_build[0]

    @property
    def _cold(self) -> Cost:
        return self._first_build[1]

    @cached_property
    def _books(self) -> tuple[Path, Path]:
        """The peer, and the same book filled in. Each has compiled its theme, as ours has."""
        books = self.folder / "peer", self.folder / "bare"
        write_quarto_books(self._fresh(), *books)
        for book in books:
            self._quarto(book, "index.qmd", "--to", "html")
        return books

    def _quarto(self, book: Path, *arguments: str) -> Cost:
        """With no kernel kept alive, since Quarto restarts it when an imported module changes."""
        quarto = find_toolchain().quarto
        scripts = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = quarto.environment() | {"QUARTO_PYTHON": sys.executable, "PATH": scripts}
        command = [str(quarto.command), "render", *arguments, "--no-execute-daemon"]
        return measure(command, book, environment)

    def _beside_cold(self, cost: Cost) -> Row:
        ratio = cost.seconds / self._cold.seconds
        share = f"1/{1 / ratio:.0f}" if ratio < 0.1 else f"{ratio:.2f}x"
        return cost, "", "", f"{share} of our cold build"


def _ours(course: Path, *arguments: str) -> Cost:
    return measure([*OURS, *arguments], course)


def _edit(path: Path, pattern: str, new: str) -> None:
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1)
    assert count, f"nothing to edit in {path}"
    path.write_text(text, "utf-8")


def _compared(ours: Cost, peer: Cost, bare: Cost) -> Row:
    faster, overhead = peer.seconds / ours.seconds, ours.seconds / bare.seconds
    return ours, peer, bare, f"{faster:.1f}x as fast as the peer; {overhead:.2f}x bare Quarto"


def main() -> None:
    rows = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.partition(" Run ")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    parser.add_argument("--course", choices=["bayes", "starter"], default="bayes")
    parser.add_argument("--times", type=int, default=10, help="the size of the large course")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    versions = f"Python {platform.python_version()}, Quarto {find_toolchain().quarto.version}"
    machine = f"{usable_cores()} cores, {platform.machine()}"
    print(f"The {options.course} course on {machine}, {versions}\n")
    print("| Work | proofnotes | Quarto with Jupyter | Bare Quarto | Ratio |")
    print("|---" * 5 + "|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch) / "bench").resolve()
        folder.mkdir()
        bench = Bench(options.course, options.times, folder)
        for name in options.rows or rows:
            for row in getattr(bench, name)():
                print("|", " | ".join(map(str, (*row, "", "", "")[:5])), "|", flush=True)


if __name__ == "__main__":
    main()
