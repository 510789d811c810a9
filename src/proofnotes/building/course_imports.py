"""Imports a course's modules afresh, from their source, and explains what goes wrong in them."""

import linecache
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from proofnotes.building.inputs import is_installed, note, read_code, untraced
from proofnotes.errors import ProofnotesError, Source

DERIVATIONS, REPORT = "derivations", "report"
_USES_PYTEST = re.compile(rb"(?m)^(def test_|class Test|(import|from) (pytest|unittest))")


def module_names(root: Path, package: str) -> list[str]:
    """Such as "derivations.coin", for each Python file below the package's folder."""
    paths = sorted((root / package).rglob("*.py"))
    return [name for path in paths if (name := module_name(root, path))]


def module_name(root: Path, path: Path) -> str | None:
    """None for hidden files, such as an editor's, and for pytest's own."""
    parts = path.relative_to(root).with_suffix("").parts
    if any(part.startswith(".") for part in parts) or path.stem == "conftest":
        return None
    # In a course on statistics, test_statistic.py may well be mathematics.
    if path.stem.startswith("test_") and _USES_PYTEST.search(path.read_bytes()):
        return None
    if any("." in part for part in parts):
        raise ProofnotesError(
            "Python cannot import a name with a dot in it. Rename it.",
            Source(path.relative_to(root).as_posix(), 1),
        )
    return ".".join(parts).removesuffix(".__init__")


@contextmanager
def importing_from(root: Path, kept: dict[str, ModuleType] | None = None) -> Iterator[None]:
    """Work in the course's folder, with no module of an author's left over from earlier work.

    Starting clean costs some repeated algebra, and it is what shows us every file that is used.
    Where that does not matter, `kept` holds the course's modules from one call to the next.
    """
    earlier = _take_authors_modules()
    kept = {} if kept is None else kept
    sys.modules.update(kept)
    invalidate_caches()
    linecache.clearcache()
    sys.path.insert(0, str(root))
    finder = _Finder(root)
    sys.meta_path.insert(0, finder)
    try:
        with chdir(root):
            yield
    finally:
        sys.meta_path.remove(finder)
        sys.path.remove(str(root))
        kept.update(_take_authors_modules())
        sys.modules.update(earlier)


def _take_authors_modules() -> dict[str, ModuleType]:
    def is_authors(name: str, module: object) -> bool:
        loader = getattr(module, "__dict__", {}).get("__loader__")
        return name.partition(".")[0] in (DERIVATIONS, REPORT) or isinstance(loader, _Loader)

    names = [name for name, module in list(sys.modules.items()) if is_authors(name, module)]
    return {name: sys.modules.pop(name) for name in names}


def code_of(module: ModuleType) -> bytes:
    """The source that an author's module was run from, though its file may have changed since."""
    loader = module.__loader__
    return loader.code if isinstance(loader, _Loader) else b""


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Python's bytecode cache misses an edit that keeps the size and falls in one second."""
        self.code = read_code(self.path)
        return self.source_to_code(self.code, self.path)


@dataclass(frozen=True)
class _Finder:
    """Finds an author's modules, and leaves all others to Python."""

    root: Path

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        own = self.root / name
        if name in (DERIVATIONS, REPORT) and own.is_dir() and not (own / "__init__.py").exists():
            # Left to Python, such a folder would lose to any package of its name elsewhere.
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = [str(own)]
            return package
        if path is not None and all(map(is_installed, path)):
            return None
        last = name.rpartition(".")[2]
        for folder in [self.root] if path is None else path:
            # A module that is missing today matters too: tomorrow's file would change the result.
            note("kind", Path(folder, f"{last}.py"))
            note("kind", Path(folder, last, "__init__.py"))
        with untraced():
            # A package that is installed in place may come by a finder of its own.
            finders: list[Any] = [PathFinder, *sys.meta_path]
            specs = (f.find_spec(name, path, target) for f in finders if type(f) is not _Finder)
            spec = next(filter(None, specs), None)
        loader = spec and spec.loader
        if not spec or not isinstance(loader, SourceFileLoader) or is_installed(loader.path):
            return None
        spec.loader = _Loader(name, loader.path)
        return spec


def explained(error: BaseException, root: Path, place: Source) -> ProofnotesError:
    """The error at the author's line, without our traceback. `place` is the fallback."""
    frames = [
        Source(frame.filename, frame.lineno or 1)
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(root) and not is_installed(frame.filename)
    ]
    source = frames[-1] if frames else place
    message = f"{type(error).__name__}: {error}".removesuffix(": ").strip()
    if isinstance(error, ProofnotesError):
        source, message = error.source or source, error.message
    elif isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        source, message = Source(error.filename, error.lineno or 1), f"SyntaxError: {error.msg}"
    elif isinstance(error, AssertionError):
        message = f"This assertion fails: {error}".removesuffix(": ")
    kind = type(error) if isinstance(error, ProofnotesError) else ProofnotesError
    return kind(shortened(message, root), Source(shortened(source.file, root), source.line))


def shortened(text: str, root: Path) -> str:
    """With paths given from the course's folder."""
    return text.replace(str(root / "_")[:-1], "")
