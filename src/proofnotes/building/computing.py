"""Computes all that a course's pages can place, each module in a worker, unless it is cached."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from proofnotes.building.cache import Cache
from proofnotes.building.course_imports import DERIVATIONS, REPORT, module_names, shortened
from proofnotes.building.inputs import traced
from proofnotes.building.outcomes import Outcome
from proofnotes.building.tasks import Schedule, Task
from proofnotes.building.workers import Workers
from proofnotes.checker.verdict import Status
from proofnotes.deriving.failures import describe_failure
from proofnotes.deriving.records import DerivationRecord, Kind, LineRecord
from proofnotes.errors import ProofnotesError, SetupError
from proofnotes.publishing.materials import Materials
from proofnotes.publishing.pages.latex_blocks import LatexBlock
from proofnotes.publishing.pages.templates import find_blocks
from proofnotes.publishing.settings import Settings

CHECKING = "Checking derivations"


def compute(settings: Settings, cache: Cache, workers: Workers, *, reports: bool) -> Outcome:
    """Raises one error with every wrong step, as soon as all steps have their verdicts."""
    total = Outcome()
    with traced() as total.inputs:
        checks = [*_modules(settings, DERIVATIONS), *_blocks(settings, total)]
        figures = _modules(settings, REPORT) if reports else []
    schedule = Schedule(cache, workers)
    schedule.start([*checks, *figures])
    schedule.wait(CHECKING, checks)
    for doing, tasks in ((CHECKING, checks), ("Computing figures and numbers", figures)):
        schedule.settle_doubts(tasks)
        schedule.wait(doing, tasks)
        for task in tasks:
            total.include(schedule.outcomes[task.name])
        _require_sound(total, settings)
    return total


def summary(materials: Materials) -> str:
    records = [each for each in materials.values() if isinstance(each, DerivationRecord)]
    if not records:
        return f"There is nothing to check yet: {DERIVATIONS}/ and the pages hold no derivation."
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


def _modules(settings: Settings, package: str) -> list[Task]:
    root, roles = settings.root, dict(settings.colours)
    return [Task(name, _run_module, (root, name, roles)) for name in module_names(root, package)]


def _blocks(settings: Settings, total: Outcome) -> list[Task]:
    try:
        return [Task(str(each.source), _check_block, (each,)) for each in find_blocks(settings)]
    except ProofnotesError as error:
        total.faults.append(error)
        return []


def _run_module(cache: Cache, root: Path, name: str, roles: Mapping[str, str]) -> Outcome:
    # These load SymPy, which a cached build spares.
    from proofnotes.building.known_verdicts import known_verdicts
    from proofnotes.building.modules import run_module

    with known_verdicts(cache):
        return run_module(root, name, roles)


def _check_block(cache: Cache, block: LatexBlock) -> Outcome:
    from proofnotes.building.known_verdicts import known_verdicts

    outcome = Outcome()
    try:
        with known_verdicts(cache):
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
