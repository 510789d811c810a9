"""The time, processor time and memory that a command takes, with all the processes it starts."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak of the memory of all its processes together."""

    seconds: float
    processor: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        rest = f" ({_shown(self.processor)} CPU, {self.megabytes:,.0f} MB)"
        return _shown(self.seconds) + (rest if self.processor else "")


def measure(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as said:
        before, start = _processor_time(), time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=said, stderr=said)
        sizes, ended = [0], threading.Event()
        threading.Thread(target=_sample, args=(process.pid, sizes, ended)).start()
        try:
            status = process.wait()
        finally:
            ended.set()
        cost = Cost(time.perf_counter() - start, _processor_time() - before, max(sizes) / 1e6)
        if status:
            said.seek(0)
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{said.read()[-3000:]}")
    return cost


def median(run: Callable[[], Cost], times: int = 3) -> Cost:
    costs = [run() for _ in range(times)]
    return Cost(
        statistics.median(each.seconds for each in costs),
        statistics.median(each.processor for each in costs),
        max(each.megabytes for each in costs),
    )


def _sample(pid: int, sizes: list[int], ended: threading.Event) -> None:
    while not ended.wait(0.03 if len(sizes) < 10 else 0.2):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            family = (process, *process.children(recursive=True))
            sizes.append(sum(map(_resident_bytes, family)))


def _resident_bytes(process: psutil.Process) -> int:
    """On Linux, a page that several processes share is split between them."""
    return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss


def _processor_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _shown(seconds: float) -> str:
    return f"{seconds:.{0 if seconds >= 100 else 1 if seconds >= 3 else 2}f} s"
