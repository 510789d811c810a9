"""Notes the files that a piece of work reads, so that we can tell when it is out of date."""

import hashlib
import os
import stat
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal

# "code" is the content of a module that was imported, as against read.
Aspect = Literal["code", "content", "kind", "listing"]
Input = tuple[Aspect, str]

# What was seen of each path, by its aspect and its absolute name.
Inputs = dict[Input, object]

TOOL = Path(__file__).parents[1]
# A larger file is known by its size and times, since hashing it would slow every build.
MOST_HASHED_BYTES = 20_000_000

_plain_stat = os.stat
_traces: list[Inputs | None] = [None]


def changed(inputs: Inputs) -> set[Input]:
    with untraced():
        return {key for key, seen in inputs.items() if fingerprint(*key) != seen}


def join(inputs: Inputs, more: Inputs) -> None:
    """A file that was seen in two states was saved during the build, and matches no later look."""
    for key, seen in more.items():
        inputs[key] = seen if inputs.get(key, seen) == seen else "changing"


def files_read(inputs: Inputs) -> set[Path]:
    return {Path(name) for aspect, name in inputs if aspect in ("code", "content")}


def fingerprint(aspect: Aspect, path: str) -> object:
    try:
        if aspect == "listing":
            return sorted(set(os.listdir(path)) - {"__pycache__"})  # noqa: PTH208
        status = _plain_stat(path)
        if aspect == "kind" or not stat.S_ISREG(status.st_mode):
            return stat.S_IFMT(status.st_mode)
        if status.st_size > MOST_HASHED_BYTES:
            return signature(status)
        return hashlib.sha256(Path(path).read_bytes()).digest()
    except (OSError, ValueError):
        return None


def signature(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


@contextmanager
def traced() -> Iterator[Inputs]:
    """Collects each file that is opened, looked for or listed, as it was just before that."""
    _listen()
    inputs: Inputs = {}
    before, os.stat = os.stat, _noting_stat
    _traces.append(inputs)
    try:
        yield inputs
    finally:
        _traces.pop()
        os.stat = before


@contextmanager
def untraced() -> Iterator[None]:
    _traces.append(None)
    try:
        yield
    finally:
        _traces.pop()


def note(aspect: Aspect, path: Any) -> None:
    inputs = _traces[-1]
    if inputs is None or not isinstance(path, str | bytes | os.PathLike):
        return
    name = os.fsdecode(path)
    name = name if os.path.isabs(name) else str(Path.cwd() / name)  # noqa: PTH117
    if (aspect, name) not in inputs and not is_installed(name):
        with untraced():
            inputs[aspect, name] = fingerprint(aspect, name)


def read_code(path: str) -> bytes:
    with untraced():
        code = Path(path).read_bytes()
    if (inputs := _traces[-1]) is not None:
        join(inputs, {("code", path): hashlib.sha256(code).digest()})
    return code


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python, a package or the system, rather than to an author."""
    return f"{path}{os.sep}".startswith(_INSTALLED)


def package_folders() -> list[str]:
    named = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    return list(dict.fromkeys([sysconfig.get_path("purelib"), *named]))


# Worked out now: sysconfig imports a module on first use, and tracing that would come back here.
_INSTALLED = tuple(
    f"{folder}{os.sep}"
    for folder in (
        *package_folders(),
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "scripts")),
        *(TOOL, "/proc", "/sys"),
    )
)


def _noting_stat(path: Any, **options: Any) -> os.stat_result:
    """Python reports no audit event for `exists()` and its like."""
    note("kind", path)
    return _plain_stat(path, **options)


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & os.O_WRONLY:
                note("content", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            # The import system lists the course's folder too, which says nothing of the course.
            if not sys._getframe(1).f_globals.get("__name__", "").startswith("importlib"):
                note("listing", "." if arguments[0] is None else arguments[0])
        elif event == "sqlite3.connect":
            note("content", arguments[0])

    sys.addaudithook(hear)
