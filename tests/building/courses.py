"""Small courses, and ways to run and inspect them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from proofnotes.publishing.settings import GUARD

REPOSITORY = Path(__file__).parents[2]

SETTINGS = f"""\
project:
  pre-render: '"{GUARD}"'
book:
  title: Sums
  chapters: [index.qmd]
proofnotes:
  formats: [html]
"""
SQUARE = """\
from sympy import Symbol
from proofnotes import derivation

x = Symbol("x", real=True)

@derivation("A square")
def square(d):
    d.start("(x + 1)**2")
    return d.equals("x**2 + 2*x + 1", "multiply out")
"""
SMALL = {
    "_quarto.yml": SETTINGS,
    "derivations/sums.py": SQUARE,
    "templates/index.qmd": '# Sums\n\n<%= derivation("sums.square") %>\n',
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def proofnotes(*arguments, cwd=None, **variables):
    command = [sys.executable, "-m", "proofnotes", *map(str, arguments)]
    environment = os.environ | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600
    )


@contextmanager
def started(*arguments, **variables):
    """The running command. Its `family()` is every live process that came from it."""
    process = subprocess.Popen(
        [sys.executable, "-m", "proofnotes", *map(str, arguments)],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    seen = set()

    def family():
        with suppress(psutil.Error):
            seen.update(psutil.Process(process.pid).children(recursive=True))
        return [each for each in seen if _is_alive(each)]

    def commands():
        for each in family():
            with suppress(psutil.Error):
                yield " ".join(each.cmdline())

    process.family, process.commands = family, commands
    with process:
        try:
            yield process
        finally:
            for each in (*family(), process):
                with suppress(psutil.Error):
                    each.kill()


def _is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def until(condition, seconds=120):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found
