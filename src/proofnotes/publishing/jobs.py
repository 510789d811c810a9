"""A piece of rendering as plain data, so that a build can hash it, cache it and run it anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofnotes.publishing.toolchain import Toolchain

# Contents by relative POSIX path.
Files = Mapping[str, bytes]

# Given a batch of jobs and a folder that holds all their files, gives each job's outputs by their
# paths under the site, or raises ProofnotesError. It is a module-level function.
Runner = Callable[[Sequence["Job"], Path, "Toolchain"], list[Files]]


@dataclass(frozen=True)
class Job:
    """Its outputs depend on `files`, `run`, `options` and the tools' versions, and nothing else.

    `name` is unique, such as "site: coin". Jobs with the same `batch` may share one folder and one
    call of `run`, which saves a start of Quarto; files that they both stage are equal. `seconds`
    is a rough cost, for sharing out the work. The outputs of the jobs named in `needs`, which are
    in the same plan, are added to `files` before this job is hashed and run. `page` is the
    name of the page that it renders, "*" for the whole course, or None for what all pages share.
    """

    name: str
    files: Files
    run: Runner
    options: Mapping[str, str] = field(default_factory=dict)
    batch: str | None = None
    seconds: float = 1.0
    needs: tuple[str, ...] = ()
    page: str | None = None


def merged(outputs: Sequence[Files]) -> Files:
    return {path: content for files in outputs for path, content in files.items()}


@dataclass(frozen=True)
class Plan:
    """A format's jobs, and a quick step that makes its published files from all their outputs.

    A job that was skipped has no outputs.
    """

    jobs: Sequence[Job]
    assemble: Callable[[Sequence[Files]], Files] = merged
