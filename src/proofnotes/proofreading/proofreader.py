"""Proofreads documents, on every core."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from proofnotes.errors import ProofnotesError
from proofnotes.formulas.latex.macros import USUAL_MACROS
from proofnotes.proofreading.cases import Case
from proofnotes.proofreading.documents.files import read_documents
from proofnotes.proofreading.findings import Finding
from proofnotes.proofreading.gathering import Unreadable, gather, shared_macros
from proofnotes.proofreading.judging import judge_case

# Below this many chains, starting the workers takes longer than they save.
FEWEST_TO_SHARE = 24
CHAINS_A_TASK = 4


@dataclass
class Proofreading:
    """`problems` are files and annotations that cannot be read; `warnings`, lost includes."""

    files: int = 0
    findings: list[Finding] = field(default_factory=list)
    problems: list[ProofnotesError] = field(default_factory=list)
    warnings: list[ProofnotesError] = field(default_factory=list)

    @property
    def fails(self) -> bool:
        return bool(self.problems) or any(each.fails for each in self.findings)


def proofread(
    paths: Iterable[Path], *, strict: bool = False, workers: int | None = None
) -> Proofreading:
    result = Proofreading()
    cases: list[Case | Unreadable] = []
    files: set[str] = set()
    documents = read_documents(paths)
    macros = USUAL_MACROS | shared_macros(documents)
    for document in documents:
        gathered = gather(document, macros)
        # A file that several documents include is judged in the first of them.
        cases += [case for case in gathered.cases if _file_of(case) not in files]
        files |= {passage.file for passage in document.passages}
        result.problems += [*document.problems, *gathered.problems]
        (result.problems if strict else result.warnings).extend(document.missing)
    result.files = len(files)
    for findings in _judged(cases, strict, workers or _cores()):
        result.findings += findings
    return result


def _file_of(case: Case | Unreadable) -> str:
    return (case if isinstance(case, Unreadable) else case.places[0]).source.file


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _judge_or_give_up(case: Case | Unreadable, strict: bool) -> list[Finding]:
    """A fault of ours in one chain must not cost the author the report on all the others."""
    try:
        return judge_case(case, strict)
    except Exception as error:
        if isinstance(case, Unreadable):
            raise
        reason = f"proofnotes failed on this chain ({type(error).__name__}); please report it"
        links = (Unreadable(place.source, reason, place.mark) for place in case.places)
        return [finding for link in links for finding in judge_case(link, strict)]


def _judged(
    cases: Sequence[Case | Unreadable], strict: bool, workers: int
) -> Iterator[list[Finding]]:
    judge = partial(_judge_or_give_up, strict=strict)
    workers = min(workers, 1 + len(cases) // FEWEST_TO_SHARE)
    if workers == 1:
        yield from map(judge, cases)
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield from pool.map(judge, cases, chunksize=CHAINS_A_TASK)
    finally:
        pool.shutdown(cancel_futures=True)
