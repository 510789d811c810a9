"""Runs one of a course's modules, and records everything in it that a page can place."""

import ast
import os
import pickle
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from proofnotes.building.course_imports import DERIVATIONS, code_of, explained, importing_from
from proofnotes.building.inputs import note, traced, untraced
from proofnotes.building.offers import offer_of
from proofnotes.building.outcomes import Outcome
from proofnotes.deriving.derivation import Derived
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.contents import course_files
from proofnotes.report.placeable import Placeable
from proofnotes.report.style import ROLES
from proofnotes.report.values import value_record, values_in


def run_module(root: Path, name: str, roles: Mapping[str, str]) -> Outcome:
    ROLES.set(roles)
    with importing_from(root), traced() as inputs:
        run = _Run(root, name, Outcome(inputs=inputs))
        with run.explaining():
            run.record(import_module(name))
            run.note_offers()
        _note_unseen_reads(root, run.outcome)
    return run.outcome


def derivations_of(module: ModuleType) -> list[Derived[Any]]:
    """Those that it defines, and those that it holds and no module in `derivations/` names."""
    held = (each for name, value in vars(module).items() for _, each in _held(name, value))
    found = dict.fromkeys(each for each in held if isinstance(each, Derived))
    return [each for each in found if _home(each) in (module, None)]


@dataclass
class _Run:
    root: Path
    name: str
    outcome: Outcome

    @contextmanager
    def explaining(self, place: Source | None = None) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:  # whatever a module raises is its author's to fix
            place = place or Source(f"{self.name.replace('.', '/')}.py", 1)
            self.outcome.faults.append(explained(error, self.root, place))

    def record(self, module: ModuleType) -> None:
        derivations = derivations_of(module)
        for derived in derivations:
            with self.explaining(derived.source):
                self._record_derivation(derived)
                derivations += [
                    each for each in derived.uses if not _home(each) and each not in derivations
                ]
        prefix = self.name.partition(".")[2]
        for name, source in _assigned_names(module).items():
            if name in vars(module) and not name.startswith("_"):
                for full_name, value in values_in(
                    f"{prefix}.{name}".lstrip("."), vars(module)[name]
                ):
                    self._record_value(full_name, value, source)

    def note_offers(self) -> None:
        for name, module in list(sys.modules.items()):
            if _holds_derivations(name) and (code := code_of(module)):
                file = str(module.__file__)
                own = [each for each in derivations_of(module) if each.source.file == file]
                noted = self.outcome.offers if name == self.name else self.outcome.relies_on
                noted["code", file] = offer_of(ast.parse(code), own, only_taken=name != self.name)

    def _record_derivation(self, derived: Derived[Any]) -> None:
        if not _holds_derivations(self.name):
            raise ProofnotesError(
                f"Move this derivation into {DERIVATIONS}/, where all are checked."
            )
        if derived.name in self.outcome.materials:
            raise ProofnotesError(
                f"Two derivations are named {derived.name}. Give each function its own `__name__`."
            )
        self.outcome.add(derived.name, derived.record(), derived.source)
        for name, value in list(values_in(derived.name, derived()))[1:]:
            self._record_value(name, value, derived.source)

    def _record_value(self, name: str, value: object, source: Source) -> None:
        if isinstance(value, Placeable):
            with self.explaining(source):
                self.outcome.add(name, value.record(), source)
            return
        # A module may hold values that cannot be printed. That matters only to a page that asks.
        with suppress(ProofnotesError):
            if record := value_record(value):
                self.outcome.add(name, record, source)


def _holds_derivations(module: str) -> bool:
    return module.partition(".")[0] == DERIVATIONS


def _held(name: str, value: object) -> Iterator[tuple[str, object]]:
    return iter(()) if name.startswith("__") else values_in(name, value)


def _home(derived: Derived[Any]) -> ModuleType | None:
    prefix, _, name = derived.name.rpartition(".")
    module = sys.modules.get(DERIVATIONS if prefix == DERIVATIONS else f"{DERIVATIONS}.{prefix}")
    return module if getattr(module, name, None) is derived else None


def _assigned_names(module: ModuleType) -> dict[str, Source]:
    """The names that the module itself binds, as against those that it imports."""
    file = str(module.__file__)
    names = {}
    waiting: list[ast.AST] = [ast.parse(code_of(module))]
    for node in waiting:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = Source(file, node.lineno)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names[node.id] = Source(file, node.lineno)
        elif not isinstance(node, ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    return names


def _note_unseen_reads(root: Path, outcome: Outcome) -> None:
    """Follows the whole content of each file that may matter in a way that tracing misses."""
    with untraced():
        sources = [Path(name) for aspect, name in outcome.inputs if aspect == "code"]
        text = "".join(each.read_text("utf-8", "replace") for each in sources if each.is_file())
        # Compiled libraries and other programs open files without Python's knowledge.
        named = set(re.findall(r"""([^"'/\\\n]+\.\w+)["']""", text))
        paths = [root / each for each in course_files(root) if Path(each).name in named]
    for path in paths:
        note("content", path)
    # Another module's offer leaves out its derivations' lines, and where they stand in its file.
    shown, reads_lines = pickle.dumps(outcome.materials), re.search(r"\.(record|written)\b", text)
    for key in list(outcome.relies_on):
        if reads_lines or os.fsencode(key[1]) in shown:
            del outcome.relies_on[key]
