"""Results kept between builds. An entry that is damaged or cannot be written is simply absent."""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from proofnotes.building.inputs import TOOL, package_folders, signature, untraced

STATE_FOLDER = ".proofnotes"
MOST_BYTES = 200_000_000
# Each entry counts as at least this much, which bounds their number too.
LEAST_BYTES = 10_000
CHECKSUM_BYTES = 32


class Cache:
    """Every key also covers the versions of Python and of all packages, and our own source."""

    def __init__(self, root: Path) -> None:
        self.folder = root / STATE_FOLDER / "cache"
        self._environment = digest(sys.version, *_packages(), *_tool_files())
        self._used: set[str] = set()

    def key(self, *parts: object) -> str:
        return digest(self._environment, *parts)

    def get(self, key: str) -> Any:
        self._used.add(key)
        with untraced(), suppress(OSError):
            stored = (self.folder / key).read_bytes()
            checksum, content = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
            if checksum == _checksum(key, content):
                return pickle.loads(content)
        return None

    def put(self, key: str, value: object) -> None:
        """A reader that meets a half-written entry sees a wrong checksum, so this needs no lock."""
        self._used.add(key)
        content = pickle.dumps(value)
        with untraced(), suppress(OSError):
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder.parent / ".gitignore").write_text("*\n")
            (self.folder / key).write_bytes(_checksum(key, content) + content)

    def trim(self) -> None:
        """Past the size limit, drop the oldest entries that this build did not use."""
        with suppress(OSError):
            entries = {path: path.stat() for path in self.folder.iterdir()}
            sizes = {path: max(status.st_size, LEAST_BYTES) for path, status in entries.items()}
            size = sum(sizes.values())
            for path in sorted(entries, key=lambda each: entries[each].st_mtime):
                if size > MOST_BYTES and path.name not in self._used:
                    path.unlink()
                    size -= sizes[path]


def digest(*parts: object) -> str:
    """A hash of bytes, and of values whose `repr` says all that there is to them."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        total.update(b"%d:" % len(content))
        total.update(content)
    return total.hexdigest()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def _packages() -> Iterator[object]:
    """The names of packages' metadata folders carry their versions."""
    for folder in package_folders():
        with suppress(OSError):
            for entry in sorted(os.scandir(folder), key=lambda each: each.name):
                if entry.name.endswith((".dist-info", ".egg-info", ".pth")):
                    yield entry.name, entry.stat().st_mtime_ns


def _tool_files() -> Iterator[object]:
    for folder, folders, files in os.walk(TOOL):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            with suppress(OSError):
                yield name, signature(Path(folder, name).stat())
