"""Carries Quarto's notes on themes from one staged project to the next.

Quarto analyses a theme's variables, which takes longer than several pages, and remembers the answer
inside the project by the theme's digest. Our projects are new each time, so we keep it for them.
"""

import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from proofnotes.publishing.toolchain import Toolchain, tools_folder

MOST_BYTES = 2_000_000


@contextmanager
def remembered_themes(project: Path, toolchain: Toolchain) -> Iterator[None]:
    """The memo is one archive, whose checksums reveal damage. Losing it costs only time."""
    archive = tools_folder() / f"quarto-{toolchain.quarto.version}-themes.zip"
    memo = project / ".quarto" / "project-cache"
    try:
        with zipfile.ZipFile(archive) as kept:
            kept.extractall(memo)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile):
        shutil.rmtree(memo, ignore_errors=True)
    before = _contents(memo)
    yield
    if (after := _contents(memo)) == before:
        return
    with suppress(OSError):
        if sum(map(len, after.values())) > MOST_BYTES:
            archive.unlink()
            return
        new = archive.with_suffix(f".{os.getpid()}")
        with zipfile.ZipFile(new, "w") as kept:
            for name, content in after.items():
                kept.writestr(name, content)
        new.replace(archive)


def _contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*")}
