"""Times proofnotes beside the same course as ordinary Quarto pages with Jupyter cells, and beside
bare Quarto on pages that are already filled. Run `make bench`, or choose rows:

    python -m benchmarks.building --course starter cold formula
"""

import argparse
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil

from benchmarks.peer.enlarging import enlarge
from benchmarks.peer.projects import write_quarto_book
from proofnotes.building.starting import start_course
from proofnotes.building.workers import usable_cores
from proofnotes.publishing.toolchain import find_toolchain

OURS = [sys.executable, "-m", "proofnotes"]
HTML_AND_PDF = ["-f", "html", "-f", "pdf"]
# The stated line of the coin's slope, in either course.
FORMULA = re.compile(r'(?<=")(?=(1\*)*\(m - N\*(lam|theta)\) /)')


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak of the resident memory of all its processes, added up."""

    seconds: float
    megabytes: float = 0

    def __str__(self) -> str:
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{self.seconds:.{1 if self.seconds >= 3 else 2}f} s{memory}"


def measure(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as said:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=said, stderr=said)
        while True:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.05 if time.perf_counter() < start + 1 else 0.2)
                break
        seconds = time.perf_counter() - start
        if status:
            said.seek(0)
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{said.read()[-3000:]}")
    return Cost(seconds, peak / 1e6)


def median(run: Callable[[], Cost], times: int = 3) -> Cost:
    costs = [run() for _ in range(times)]
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def edit(path: Path, pattern: re.Pattern[str] | str, new: str) -> None:
    text, count = re.subn(pattern, new, path.read_text(), count=1)
    assert count, f"nothing to edit in {path}"
    path.write_text(text)


@dataclass
class Bench:
    """Each public method gives table rows: work, ours, the peer, bare Quarto, and the ratios."""

    example: str
    folder: Path

    def cold(self) -> Iterator[tuple[object, ...]]:
        self._quarto(self._bare, "index.qmd", "--to", "html")  # fills Quarto's own cache of themes
        peer, bare = self._quarto(self._peer), self._quarto(self._bare)
        yield "Cold build, HTML and PDF", self._cold, peer, bare, _against(self._cold, peer, bare)

    def formula(self) -> Iterator[tuple[object, ...]]:
        def edited(root: Path) -> Path:
            edit(root / "derivations/coin.py", FORMULA, "1*")
            return root

        page = ["coin.qmd", "--to", "html"]
        ours = median(lambda: _ours(edited(self._built), "build", "-f", "html", "-c", "coin"))
        peer = median(lambda: self._quarto(edited(self._peer), *page))
        bare = median(lambda: self._quarto(self._bare, *page))
        yield "Edit one formula, that page's HTML", ours, peer, bare, _against(ours, peer, bare)

    def page(self) -> Iterator[tuple[object, ...]]:
        def run() -> Cost:
            edit(self._built / "templates/coin.qmd", r"\Z", "\nOne more sentence.\n")
            return _ours(self._built, "build")

        _ours(self._built, "build")
        cost = median(run)
        yield "Edit one page, every format", cost, "", "", self._of_cold(cost)

    def unchanged(self) -> Iterator[tuple[object, ...]]:
        _ours(self._built, "build")
        cost = median(lambda: _ours(self._built, "build"))
        yield "Nothing changed", cost, "", "", self._of_cold(cost)

    def tenfold(self) -> Iterator[tuple[object, ...]]:
        course = self._fresh()
        enlarge(course, 10)
        cost = _ours(course, "build", *HTML_AND_PDF)
        yield "Ten times the size, cold", cost, "", "", self._of_cold(cost)

    def commands(self) -> Iterator[tuple[object, ...]]:
        yield "Cold build, every format", _ours(self._fresh(), "build")
        yield "`--help`", median(lambda: _ours(self.folder, "--help"))
        yield "`verify`, cold", _ours(course := self._fresh(), "verify")
        yield "`verify`, nothing changed", median(lambda: _ours(course, "verify"))
        yield "`pytest`", measure([sys.executable, "-m", "pytest", "-q"], course)

    def verdict(self) -> Iterator[tuple[object, ...]]:
        module = self._built / "derivations/coin.py"
        right, command = module.read_text(), [*OURS, "preview", "--no-browser", "--port", "0"]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, cwd=self._built, **options) as process:

            def wait_for(words: str) -> None:
                assert any(words in line for line in process.stdout), "the preview stopped"

            def run() -> Cost:
                start = time.perf_counter()
                edit(module, r"\(m - N\*(?=(lam|theta)\) /|2\*)", "(m - N*2*")
                wait_for("Found ")
                return Cost(time.perf_counter() - start)

            wait_for("Checked ")
            cost = median(run)
            process.terminate()
        module.write_text(right)
        yield "Save to verdict, in `preview`", cost

    def _fresh(self) -> Path:
        course = Path(tempfile.mkdtemp(dir=self.folder))
        start_course(course, self.example)
        return course

    @cached_property
    def _course(self) -> Path:
        return self._fresh()

    @cached_property
    def _cold(self) -> Cost:
        return _ours(self._course, "build", *HTML_AND_PDF)

    @property
    def _built(self) -> Path:
        assert self._cold
        return self._course

    @cached_property
    def _peer(self) -> Path:
        return write_quarto_book(self._fresh(), self.folder / "peer", executed=True)

    @cached_property
    def _bare(self) -> Path:
        return write_quarto_book(self._fresh(), self.folder / "bare", executed=False)

    def _quarto(self, book: Path, *arguments: str) -> Cost:
        quarto = find_toolchain().quarto
        scripts = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = quarto.environment() | {"QUARTO_PYTHON": sys.executable, "PATH": scripts}
        return measure([str(quarto.command), "render", *arguments], book, environment)

    def _of_cold(self, cost: Cost) -> str:
        ratio = cost.seconds / self._cold.seconds
        return f"{f'1/{1 / ratio:.0f}' if ratio < 0.1 else f'{ratio:.2f}x'} of our cold build"


def _ours(course: Path, *arguments: str) -> Cost:
    return measure([*OURS, *arguments], course)


def _against(ours: Cost, peer: Cost, bare: Cost) -> str:
    faster, overhead = peer.seconds / ours.seconds, ours.seconds / bare.seconds
    return f"{faster:.1f}x as fast as the peer; {overhead:.2f}x bare Quarto's time"


def main() -> None:
    rows = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.partition(" Run ")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    parser.add_argument("--course", choices=["bayes", "starter"], default="bayes")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    versions = f"Python {platform.python_version()}, Quarto {find_toolchain().quarto.version}"
    print(
        f"The {options.course} course on {usable_cores()} cores, {platform.machine()}, {versions}\n"
    )
    print(
        "| Work | proofnotes | Quarto with Jupyter | Bare Quarto | Ratio |\n|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.course, Path(folder))
        for name in options.rows or rows:
            for row in getattr(bench, name)():
                print("|", " | ".join(map(str, (*row, "", "", "")[:5])), "|", flush=True)


if __name__ == "__main__":
    main()
