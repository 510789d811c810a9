"""Computes all that a course's pages can place, each module in a worker, unless it is cached."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from proofnotes.building.cache import Cache
from proofnotes.building.course_imports import DERIVATIONS, REPORT, module_names, shortened
from proofnotes.building.inputs import are_unchanged, traced
from proofnotes.building.outcomes import Outcome
from proofnotes.building.progress import progress
from proofnotes.building.workers import Workers, finishing
from proofnotes.checker.verdict import Status
from proofnotes.deriving.failures import describe_failure
from proofnotes.deriving.records import DerivationRecord, Kind, LineRecord
from proofnotes.errors import ProofnotesError, SetupError
from proofnotes.publishing.materials import Materials
from proofnotes.publishing.pages.latex_blocks import LatexBlock
from proofnotes.publishing.pages.templates import find_blocks
from proofnotes.publishing.settings import Settings


@dataclass(frozen=True)
class _Task:
    name: str
    function: Callable[..., Outcome]
    arguments: tuple[object, ...]
    checks: bool


def compute(settings: Settings, cache: Cache, workers: Workers, *, reports: bool) -> Outcome:
    """Raises one error with every wrong step, as soon as all steps have their verdicts."""
    total = Outcome()
    with traced() as total.inputs:
        tasks = {task.name: task for task in _tasks(settings, total, reports)}
    keys = {name: cache.key(settings.root, name, task.arguments) for name, task in tasks.items()}
    outcomes: dict[str, Outcome] = {}
    for name, key in keys.items():
        if (cached := cache.get(key)) and are_unchanged(cached.inputs):
            outcomes[name] = cached
    waiting = [name for name in tasks if name not in outcomes]
    if waiting:
        workers.preload(["proofnotes.building.modules"])
    running = {
        workers.submit(tasks[name].function, *tasks[name].arguments): name for name in waiting
    }
    finished = finishing(running)
    for checks in (True, False):
        names = [name for name, task in tasks.items() if task.checks == checks]
        doing = "Checking derivations" if checks else "Computing figures and numbers"
        with progress(doing, sum(name in waiting for name in names)) as advance:
            for name in filter(waiting.__contains__, names):
                while name not in outcomes:
                    future, done = next(finished)
                    outcomes[done] = future.result()
                    if not outcomes[done].faults:
                        cache.put(keys[done], outcomes[done])
                advance(name)
        for name in names:
            total.include(outcomes[name])
        _require_sound(total, settings)
    return total


def summary(materials: Materials) -> str:
    records = [each for each in materials.values() if isinstance(each, DerivationRecord)]
    lines = [line for record in records for line in record.lines]
    steps = Counter(line.status for line in lines if line.kind is Kind.STEP)
    kinds = Counter(line.kind for line in lines)
    verdicts = ", ".join(
        f"{steps[status]} {status}" for status in reversed(Status) if steps[status]
    )
    text = f"Checked {counted(steps.total(), 'step')} in {counted(len(records), 'derivation')}"
    text += f": {verdicts}." if verdicts else "."
    if kinds[Kind.PITFALL]:
        text += f" Showed {counted(kinds[Kind.PITFALL], 'pitfall')}."
    if kinds[Kind.ASSUMED]:
        text += f" Assumed {counted(kinds[Kind.ASSUMED], 'line')}, unchecked."
    return text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _tasks(settings: Settings, total: Outcome, reports: bool) -> Iterator[_Task]:
    root = settings.root
    for name in module_names(root, DERIVATIONS):
        yield _Task(name, _run_module, (root, name, dict(settings.colours)), checks=True)
    try:
        for block in find_blocks(settings):
            yield _Task(str(block.source), _check_block, (block,), checks=True)
    except ProofnotesError as error:
        total.faults.append(error)
    for name in module_names(root, REPORT) if reports else ():
        yield _Task(name, _run_module, (root, name, dict(settings.colours)), checks=False)


def _run_module(root: Path, name: str, roles: Mapping[str, str]) -> Outcome:
    from proofnotes.building.modules import run_module  # loads SymPy, which a cached build spares

    return run_module(root, name, roles)


def _check_block(block: LatexBlock) -> Outcome:
    outcome = Outcome()
    try:
        outcome.add(block.name, block.record(), block.source)
    except ProofnotesError as error:
        outcome.faults.append(type(error)(error.message, error.source or block.source))
    return outcome


def _require_sound(total: Outcome, settings: Settings) -> None:
    lines = [
        line
        for record in total.materials.values()
        if isinstance(record, DerivationRecord)
        for line in record.lines
        if not (line.passes or (settings.draft and _is_undecided(line)))
    ]
    reports = list(dict.fromkeys([*map(str, total.faults), *map(describe_failure, lines)]))
    if not reports:
        return
    closing = f"Found {counted(len(reports), 'problem')}."
    if not total.faults and all(map(_is_undecided, lines)):
        closing += " `proofnotes build --draft` goes on past undecided lines."
    is_setup = not lines and all(isinstance(each, SetupError) for each in total.faults)
    message = shortened("\n\n".join([*reports, closing]), settings.root)
    raise (SetupError if is_setup else ProofnotesError)(message)


def _is_undecided(line: LineRecord) -> bool:
    return line.status is Status.UNDECIDED
