"""`proofnotes preview`: builds on each save, in a process that a newer save can stop."""

import multiprocessing
import sys
import webbrowser
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import watchfiles

from proofnotes.building.build import Built, build, settings_for
from proofnotes.building.cache import Cache
from proofnotes.building.inputs import Inputs, changed, fingerprint
from proofnotes.building.preview_server import PreviewServer
from proofnotes.building.request import Request
from proofnotes.building.workers import Workers
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.contents import PAGE_SUFFIXES
from proofnotes.publishing.settings import Settings
from proofnotes.publishing.toolchain import find_toolchain

# Imported once, so that no build waits for them.
WARM = [
    "proofnotes.cli",
    "proofnotes.building.assembly",
    "proofnotes.building.modules",
    "proofnotes.building.preview",
    "proofnotes.report.explorers",
    "proofnotes.report.graphs",
    "matplotlib.backends.backend_svg",
    "matplotlib.figure",
    "scipy.stats",
]
# Other files may be written by the build itself, so a change to one waits for it to end.
TYPED_SUFFIXES = (*PAGE_SUFFIXES, ".py", ".yml")
PAUSE_MS = 40


def preview(
    root: Path, request: Request, port: int | None, browser: bool, jobs: int | None
) -> None:
    request = replace(request, preview=True)
    settings = settings_for(root, request)
    find_toolchain()
    with PreviewServer(settings.destination, port) as server, suppress(KeyboardInterrupt):
        print(f"Serving {server.address} until you press Ctrl-C.", flush=True)
        if browser:
            webbrowser.open(server.address)
        _Session(settings, request, jobs, server, Cache(settings.root)).run()


@dataclass
class _Session:
    """`stages` are the builds still to start: the pages first, for speed, and then the rest.

    `elsewhere` has the inputs that lie outside the watched folder.
    """

    settings: Settings
    request: Request
    jobs: int | None
    server: PreviewServer
    cache: Cache
    stages: list[Request] = field(default_factory=list)
    running: Future[Built] | None = None
    builder: ExitStack = field(default_factory=ExitStack)
    elsewhere: Inputs = field(default_factory=dict)

    def run(self) -> None:
        with self.builder:
            outdated = True
            for changes in watchfiles.watch(
                self.settings.root,
                watch_filter=self._matters,
                step=PAUSE_MS,
                rust_timeout=PAUSE_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                if self.running and self.running.done():
                    self._report(self.running)
                if any(path.endswith(TYPED_SUFFIXES) for _, path in changes):
                    self._stop()
                outdated = outdated or bool(changes or changed(self.elsewhere))
                if outdated and not self.running:
                    outdated = False
                    self._plan()
                if self.stages and not self.running:
                    self._start(self.stages.pop(0))

    def _plan(self) -> None:
        with suppress(ProofnotesError):  # the build will report it
            self.settings = settings_for(self.settings.root, self.request)
        self.stages = [self.request]
        self.elsewhere = {key: fingerprint(*key) for key in self.elsewhere}
        if not self.request.formats and "html" in self.settings.formats[:-1]:
            self.stages.insert(0, replace(self.request, formats=("html",)))

    def _start(self, request: Request) -> None:
        method = "spawn"
        if "forkserver" in multiprocessing.get_all_start_methods():
            method = "forkserver"
            multiprocessing.set_forkserver_preload(WARM)
        worker = self.builder.enter_context(Workers(1, method))
        self.running = worker.submit(build, self.settings.root, request, self.jobs, self.cache)

    def _stop(self) -> None:
        self.builder.close()
        self.running = None

    def _report(self, finished: Future[Built]) -> None:
        self._stop()
        if error := finished.exception():
            message = str(error) if isinstance(error, ProofnotesError) else repr(error)
            self.server.problem = message
            print(message, file=sys.stderr, flush=True)
            self.stages = []
            return
        built = finished.result()
        # By size and time alone: a file that stays is linked anew, which changes the rest.
        self.server.published = {path: seen[:2] for path, seen in built.published.items()}
        self.server.problem = ""
        self.elsewhere = {
            key: seen
            for key, seen in built.inputs.items()
            if key[0] in ("code", "content") and not self._is_watched(Path(key[1]).resolve())
        }
        print("The pages are up to date." if self.stages else built.summary, flush=True)

    def _matters(self, change: watchfiles.Change, path: str) -> bool:
        return self._is_watched(Path(path)) and watchfiles.DefaultFilter()(change, Path(path).name)

    def _is_watched(self, path: Path) -> bool:
        root = self.settings.root
        return (
            path.is_relative_to(root)
            and not any(
                part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts
            )
            and not path.is_relative_to(self.settings.output_dir)
            and not path.is_relative_to(self.settings.instructor_dir)
        )
