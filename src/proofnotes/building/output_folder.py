"""Replaces a published site in one step, and keeps every file in its folder that is not ours.

The new site is written beside the old one, with links to the other files, and the two folders then
change places. So whatever stops a build, the folder holds one whole site.
"""

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from proofnotes.errors import ProofnotesError, SetupError
from proofnotes.publishing.contents import MANIFEST
from proofnotes.publishing.jobs import Files


def publish(files: Files, folder: Path) -> None:
    fresh, retired = (
        folder.with_name(f".{folder.name}.proofnotes-{age}") for age in ("new", "old")
    )
    if retired.is_dir() and not folder.exists():
        retired.rename(folder)
    for leftover in (fresh, retired):
        shutil.rmtree(leftover, ignore_errors=True)
    files = {**files, MANIFEST: json.dumps(sorted(files), indent=0).encode()}
    ours = our_files(folder)
    same = {name for name, content in files.items() if _holds(folder / name, content)}
    if same == files.keys() and ours <= same:
        return
    others = [name for name in _entries(folder) if name not in ours and name not in same]
    _require_room(files, others, folder)
    if folder.is_dir() and (os.path.ismount(folder) or not os.access(folder.parent, os.W_OK)):
        raise SetupError(
            f"A build replaces the output folder whole, and {folder} cannot be moved. Set "
            "`project: output-dir:` in _quarto.yml to a folder inside it."
        )
    try:
        fresh.mkdir(parents=True)
        for name in (*others, *same):
            _link(folder, fresh, name)
        for name in files.keys() - same:
            path = path_below(fresh, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(files[name])
        if folder.exists():
            shutil.copymode(folder, fresh)
        _swap(fresh, folder, retired)
    except Exception:
        shutil.rmtree(fresh, ignore_errors=True)
        raise
    for old in (fresh, retired):
        _retire(old, folder, ours | same)


def our_files(folder: Path) -> set[str]:
    """The files that earlier builds made, and that are still there."""
    try:
        names = [*map(str, json.loads((folder / MANIFEST).read_bytes())), MANIFEST]
    except (OSError, ValueError, TypeError):
        names = [MANIFEST]
    return {name for name in names if _is_plain_file(folder / name)}


def path_below(folder: Path, name: str) -> Path:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ProofnotesError(f"{name} lies outside the course. Move it inside.")
    return folder / name


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _holds(path: Path, content: bytes) -> bool:
    if not _is_plain_file(path) or path.stat().st_size != len(content):
        return False
    return path.parent.resolve() == path.parent and path.read_bytes() == content


def _entries(folder: Path, prefix: str = "") -> Iterator[str]:
    """Files, links and empty folders."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.is_dir() and not path.is_symlink() and any(path.iterdir()):
            yield from _entries(path, f"{prefix}{path.name}/")
        else:
            yield prefix + path.name


def _require_room(files: Files, others: list[str], folder: Path) -> None:
    folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    in_the_way = [
        name
        for name in others
        if any(str(each) in files for each in (name, *PurePosixPath(name).parents))
        or (name in folders and ((folder / name).is_symlink() or not (folder / name).is_dir()))
    ]
    if in_the_way:
        more = f" and {len(in_the_way) - 3} more" if len(in_the_way) > 3 else ""
        raise SetupError(
            f"The site would overwrite files in {folder} that proofnotes did not make: "
            f"{', '.join(in_the_way[:3])}{more}.\nIf they are an earlier render's, delete them. "
            "Otherwise move them, or set `project: output-dir:` in _quarto.yml."
        )


def _link(old: Path, new: Path, name: str) -> None:
    for parent in reversed(PurePosixPath(name).parents):
        if not (new / parent).exists():
            (new / parent).mkdir()
            shutil.copymode(old / parent, new / parent)
    source, target = old / name, new / name
    if source.is_dir() and not source.is_symlink():
        target.mkdir(exist_ok=True)
        return
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):  # some file systems have no hard links
        shutil.copy2(source, target, follow_symlinks=False)


def _swap(fresh: Path, folder: Path, retired: Path) -> None:
    if folder.exists() and _exchange(fresh, folder):
        return
    if folder.exists():
        folder.rename(retired)
    try:
        fresh.rename(folder)
    finally:
        if retired.exists() and not folder.exists():
            retired.rename(folder)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one system call, where there is one. Python's own library has none."""
    if sys.platform == "win32":
        return False
    system, swap, here = ctypes.CDLL(None), 2, -100
    if hasattr(system, "renameat2"):
        return not system.renameat2(here, bytes(first), here, bytes(second), swap)
    return hasattr(system, "renamex_np") and not system.renamex_np(
        bytes(first), bytes(second), swap
    )


def _retire(old: Path, folder: Path, ours: set[str]) -> None:
    """Delete the old site, but bring over whatever somebody saved into it in the meantime."""
    for name in set(_entries(old)) - ours:
        with suppress(OSError):
            kept = folder / name
            if not os.path.lexists(kept) or _is_newer_file(old / name, kept):
                kept.parent.mkdir(parents=True, exist_ok=True)
                (old / name).replace(kept)
    shutil.rmtree(old, ignore_errors=True)


def _is_newer_file(path: Path, other: Path) -> bool:
    return _is_plain_file(path) and path.stat().st_mtime_ns > other.stat().st_mtime_ns
