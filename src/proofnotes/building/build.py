"""`proofnotes build` and `proofnotes verify`. A build with nothing to do ends in this file."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from proofnotes.building.cache import STATE_FOLDER, Cache
from proofnotes.building.inputs import Inputs, changed, signature
from proofnotes.building.request import EVERYTHING, Request
from proofnotes.errors import SetupError, Source
from proofnotes.publishing.settings import GUARD_ADVICE, SETTINGS_FILE, Settings, load_settings
from proofnotes.publishing.toolchain import find_toolchain


@dataclass(frozen=True)
class Built:
    """What a build read, the files that it left in the output folder, and what it has to say."""

    inputs: Inputs
    published: dict[str, tuple[int, ...]]
    summary: str
    news: str


def verify(root: Path, jobs: int | None = None) -> str:
    """Checks every derivation, and says what was found."""
    from proofnotes.building.computing import compute, summary
    from proofnotes.building.workers import Workers

    settings = load_settings(root)
    with Workers(jobs) as workers:
        return summary(compute(settings, Cache(settings.root), workers, reports=False).materials)


def build(
    root: Path, request: Request = EVERYTHING, jobs: int | None = None, cache: Cache | None = None
) -> Built:
    settings = settings_for(root, request)
    folder, toolchain, cache = settings.destination, find_toolchain(), cache or Cache(settings.root)
    # A page may show today's date.
    day = os.environ.get("SOURCE_DATE_EPOCH") or time.gmtime()[:3]
    key = cache.key(settings, toolchain, request, day)
    last = cache.get(key)
    if last and not changed(last.inputs) and _signatures(folder) == last.published:
        return replace(last, news=f"Nothing changed: {folder} is up to date.")

    from proofnotes.building.assembly import make_site
    from proofnotes.building.output_folder import publish

    with _one_at_a_time(settings):
        if settings_for(root, request) == settings:
            site = make_site(settings, request, toolchain, cache, jobs)
            publish(site.files, folder)
            built = Built(site.inputs, _signatures(folder), site.summary, f"Wrote {folder}.")
            cache.put(key, built)
            cache.trim()
            return built
    return build(root, request, jobs, cache)  # the settings changed while we waited


def settings_for(root: Path, request: Request) -> Settings:
    settings = replace(load_settings(root), draft=request.draft, instructor=request.instructor)
    request.validate(settings)
    if not settings.is_guarded and any(page.is_template for page in settings.pages):
        raise SetupError(GUARD_ADVICE, Source(SETTINGS_FILE, 1))
    if request.preview:
        edition = "preview-instructor" if request.instructor else "preview"
        return replace(settings, preview_dir=settings.root / STATE_FOLDER / edition)
    return settings


def _signatures(folder: Path) -> dict[str, tuple[int, ...]]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    try:
        return {str(path): signature(path.lstat()) for path in paths}
    except OSError:  # another build is replacing the site
        return {}


@contextmanager
def _one_at_a_time(settings: Settings) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(settings.root / STATE_FOLDER / "lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another build of this course to end.", file=sys.stderr, flush=True)
            lock.acquire()
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        message = f"The build stopped: {error.strerror or error}{place}. The site is as it was."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            message += "\nA build needs room in the course, in its output folder and in TMPDIR."
        raise SetupError(message) from error
    finally:
        lock.release()
