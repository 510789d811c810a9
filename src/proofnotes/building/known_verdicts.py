"""Keeps verdicts between builds, so that an edit has only its own lines checked again.

A verdict depends on its claim, its setting and its judge, which make its key, and on the checker's
source and packages, which every key of the cache covers.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from proofnotes.building.cache import Cache
from proofnotes.building.structure import structure_digest
from proofnotes.checker.judge import MEMORY, Judge
from proofnotes.checker.verdict import Verdict
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node


@contextmanager
def known_verdicts(cache: Cache) -> Iterator[None]:
    def recall(claim: Node, setting: Setting, judge: Judge) -> Verdict:
        structure = structure_digest((claim, setting))
        if structure is None:
            return judge(claim, setting)
        key = cache.key("verdict", judge.__module__, judge.__qualname__, structure)
        if known := cache.get(key):
            return known
        verdict = judge(claim, setting)
        # A counterexample holds SymPy objects, which may come back from a pickle changed.
        if verdict.evidence.refutation is None:
            cache.put(key, verdict)
        return verdict

    token = MEMORY.set(recall)
    try:
        yield
    finally:
        MEMORY.reset(token)
