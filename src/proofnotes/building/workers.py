"""Worker processes that never outlive their parent, and take their own children with them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module
from typing import Any, Self

from proofnotes.errors import ProofnotesError, SetupError


def start_method() -> str:
    method = os.environ.get(
        "PROOFNOTES_START_METHOD", "fork" if sys.platform == "linux" else "spawn"
    )
    if method not in (known := multiprocessing.get_all_start_methods()):
        raise SetupError(f"PROOFNOTES_START_METHOD is {method}. Choose from {', '.join(known)}.")
    return method


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """They start with the first task. Leaving the `with` block stops them, busy or not."""

    def __init__(self, count: int | None = None, method: str | None = None) -> None:
        self.count = count or usable_cores()
        self._method = method or start_method()
        self._pool: ProcessPoolExecutor | None = None
        self._others: list[multiprocessing.process.BaseProcess] = []
        # Each worker has one core, so a numeric library's own threads would only compete. It reads
        # these when it is imported.
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ.setdefault(name, "1")

    def preload(self, modules: Iterable[str]) -> None:
        """Import once what each forked worker would otherwise import for itself."""
        if self._method == "fork" and self._pool is None:
            for name in modules:
                import_module(name)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        if self._pool is None:
            self._others = multiprocessing.active_children()
            context = multiprocessing.get_context(self._method)
            self._pool = ProcessPoolExecutor(self.count, context, _begin)
        try:
            return self._pool.submit(function, *arguments)
        except BrokenProcessPool as error:
            broken: Future[Any] = Future()
            broken.set_exception(error)
            return broken

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is None:
            return
        for process in multiprocessing.active_children():
            if process not in self._others and process.pid:
                _kill_group(process.pid)
                process.kill()
        self._pool.shutdown(cancel_futures=True)


def finishing(running: dict[Future[Any], str]) -> Iterator[tuple[Future[Any], str]]:
    """Takes each task out as it ends, with its name. More may be added meanwhile."""
    while running:
        done = wait(running, return_when=FIRST_COMPLETED).done
        for future in [each for each in running if each in done]:
            if isinstance(future.exception(), BrokenProcessPool):
                raise ProofnotesError(
                    "A worker process died: it crashed, or ran out of memory. The unfinished "
                    f"work begins with {', '.join(list(running.values())[:4])}."
                )
            yield future, running.pop(future)


def _begin() -> None:
    # In a group of its own, a worker can be stopped together with Quarto and whatever that starts.
    if sys.platform != "win32":
        os.setsid()
    # SymPy makes many small objects that live long, and looking them over again is wasted time.
    gc.freeze()
    gc.set_threshold(50_000)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _kill_group(os.getpid())


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.system(f"taskkill /f /t /pid {leader} >nul 2>&1")
        else:
            os.killpg(leader, signal.SIGKILL)
