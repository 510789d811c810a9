"""Runs the render jobs that are not cached, on every core."""

import errno
import math
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from proofnotes.building.cache import Cache
from proofnotes.building.output_folder import path_below
from proofnotes.building.progress import progress
from proofnotes.building.workers import Workers, finishing
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.jobs import Files, Job, merged
from proofnotes.publishing.manuscript.faults import FAULTS
from proofnotes.publishing.pages.filling import raise_all
from proofnotes.publishing.toolchain import Toolchain

LEAST_FREE_BYTES = 20_000_000


@dataclass
class Renderer:
    """`scratch` is a folder for the jobs to work in. `outputs` has the finished jobs, by name."""

    cache: Cache
    workers: Workers
    toolchain: Toolchain
    scratch: Path
    outputs: dict[str, Files] = field(default_factory=dict)

    def render(self, jobs: Sequence[Job], wanted: Iterable[Job]) -> None:
        """Runs the wanted jobs and those that they need. The others finish only if cached."""
        waiting = {job.name: job for job in jobs}
        names = [job.name for job in wanted]
        for name in names:
            names += [each for each in waiting[name].needs if each not in names]
        running: dict[Future[Any], str] = {}
        batches: dict[Future[Any], list[tuple[Job, str]]] = {}

        def start_ready() -> None:
            ready = {job.name: (job, key) for job, key in self._ready(waiting) if job.name in names}
            for batch in share_out([job for job, _ in ready.values()], self.workers.count):
                future = self.workers.submit(_run_batch, batch, self.scratch, self.toolchain)
                running[future], batches[future] = batch[0].name, [ready[job.name] for job in batch]

        start_ready()
        faults = []
        with progress("Rendering", len(set(names) - self.outputs.keys())) as advance:
            for future, _ in finishing(running):
                if isinstance(error := future.exception(), ProofnotesError):
                    faults.append(error)
                    continue
                for (job, key), files in zip(batches.pop(future), future.result(), strict=True):
                    self.outputs[job.name] = files
                    # A fault may have come from the machine, so it is never remembered.
                    if not any(name.startswith(FAULTS) for name in files):
                        self.cache.put(key, files)
                    advance(job.name)
                start_ready()
        raise_all(faults)

    def _ready(self, waiting: dict[str, Job]) -> Iterator[tuple[Job, str]]:
        """Takes out the jobs whose needs are met, and gives those that the cache does not have."""
        while ready := [job for job in waiting.values() if self.outputs.keys() >= set(job.needs)]:
            for job in ready:
                del waiting[job.name]
                needed = [self.outputs[name] for name in job.needs]
                whole = replace(job, files=merged([job.files, *needed]))
                key = self._key(whole)
                if (files := self.cache.get(key)) is None:
                    yield whole, key
                else:
                    self.outputs[job.name] = files

    def _key(self, job: Job) -> str:
        files = (part for entry in sorted(job.files.items()) for part in entry)
        runner = (job.run.__module__, job.run.__qualname__)
        return self.cache.key(self.toolchain, job.name, runner, sorted(job.options.items()), *files)


def share_out(jobs: Sequence[Job], cores: int) -> list[list[Job]]:
    """Batches, the longest first, cut no finer than it takes to keep every core busy."""
    groups: dict[tuple[str | None, str], list[Job]] = {}
    for job in jobs:
        groups.setdefault((job.batch, "" if job.batch else job.name), []).append(job)
    batches = []
    for group in groups.values():
        share = cores * _seconds(group) / _seconds(jobs)
        parts: list[list[Job]] = [[] for _ in range(min(len(group), math.ceil(share)))]
        for job in sorted(group, key=lambda each: -each.seconds):
            min(parts, key=_seconds).append(job)
        batches += [[job for job in group if job in part] for part in parts]
    return sorted(batches, key=_seconds, reverse=True)


def _seconds(jobs: Sequence[Job]) -> float:
    return sum(max(job.seconds, 0.001) for job in jobs)


def _run_batch(jobs: list[Job], scratch: Path, toolchain: Toolchain) -> list[Files]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, content in merged([job.files for job in jobs]).items():
        path = path_below(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    try:
        return [dict(files) for files in jobs[0].run(jobs, folder, toolchain)]
    finally:
        # On a full disk the programs fail in odd ways, and what they did write may be cut short.
        if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(scratch.parent))
        shutil.rmtree(folder, ignore_errors=True)
