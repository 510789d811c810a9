"""The tests that the pytest plugin finds in a course."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from proofnotes.building.cache import Cache
from proofnotes.building.course_imports import explained, importing_from, module_name
from proofnotes.building.known_verdicts import known_verdicts
from proofnotes.building.modules import derivations_of
from proofnotes.deriving.failures import describe_failure
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.latex_blocks import LatexBlock
from proofnotes.publishing.pages.templates import find_blocks
from proofnotes.publishing.settings import load_settings
from proofnotes.report.crosschecks import Crosscheck

# Each course's modules, so that a derivation that many others use is checked once.
MODULES = pytest.StashKey[dict[Path, dict[str, ModuleType]]]()
CACHES = pytest.StashKey[dict[Path, Cache]]()


class CourseFile(pytest.File):
    def __init__(self, *, root: Path, **options: Any) -> None:
        super().__init__(**options)
        self.root = root

    @contextmanager
    def running(self, failure: Callable[[str], BaseException], line: int = 1) -> Iterator[None]:
        kept = self.config.stash.setdefault(MODULES, {}).setdefault(self.root, {})
        with importing_from(self.root, kept), self._remembering():
            try:
                yield
            except Exception as error:  # whatever a module raises is its author's to fix
                raise failure(
                    str(explained(error, self.root, Source(str(self.path), line)))
                ) from None

    def _remembering(self) -> AbstractContextManager[None]:
        if self.config.getoption("cacheclear", default=True):
            return nullcontext()
        caches = self.config.stash.setdefault(CACHES, {})
        if self.root not in caches:
            caches[self.root] = Cache(self.root)
        return known_verdicts(caches[self.root])

    def item(self, name: str, source: Source, run: Callable[[], object]) -> pytest.Item:
        return CourseItem.from_parent(self, name=name, file=self, source=source, run=run)


class ModuleFile(CourseFile):
    def collect(self) -> Iterator[pytest.Item]:
        with self.running(self.CollectError):
            name = module_name(self.root, self.path)
            if name is None:
                return
            module = import_module(name)
            derivations = derivations_of(module)
        for each in derivations:
            yield self.item(each.name.rpartition(".")[2], each.source, each.require)
        for key, value in vars(module).items():
            if isinstance(value, Crosscheck) and value.source.file == module.__file__:
                yield self.item(key, value.source, value.record)


class PagesFile(CourseFile):
    def collect(self) -> Iterator[pytest.Item]:
        with self.running(self.CollectError):
            blocks = find_blocks(load_settings(self.root))
        for block in blocks:
            yield self.item(block.name, block.source, partial(_require, block))


class CourseItem(pytest.Item):
    def __init__(
        self, *, file: CourseFile, source: Source, run: Callable[[], object], **options: Any
    ) -> None:
        super().__init__(**options)
        self.file, self.source, self.run = file, source, run

    def runtest(self) -> None:
        with self.file.running(partial(pytest.fail.Exception, pytrace=False), self.source.line):
            self.run()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.file.root / self.source.file, self.source.line - 1, self.name


def _require(block: LatexBlock) -> None:
    if failures := [describe_failure(line) for line in block.record().lines if not line.passes]:
        raise ProofnotesError("\n\n".join(failures), block.source)
