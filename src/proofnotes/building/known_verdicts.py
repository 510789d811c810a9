"""Keeps a module's verdicts between builds, so that an edit has only its own lines checked again.

A verdict depends on its claim and setting alone, and on the checker, which the cache's keys cover.
"""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from proofnotes.building.cache import Cache
from proofnotes.checker.judge import KNOWN_VERDICTS

MOST_KEPT = 600


@contextmanager
def known_verdicts(cache: Cache, module: str) -> Iterator[None]:
    key = cache.key("verdicts", module)
    stored: list[bytes] = cache.get(key) or []
    known = dict(map(pickle.loads, stored))
    count, token = len(known), KNOWN_VERDICTS.set(known)
    try:
        yield
    finally:
        KNOWN_VERDICTS.reset(token)
    for entry in list(known.items())[count:]:
        # SymPy rebuilds what it unpickles. An entry that came back changed would be another claim's.
        with suppress(pickle.PicklingError, AttributeError, TypeError, RecursionError):
            if pickle.loads(pickled := pickle.dumps(entry)) == entry:
                stored.append(pickled)
    if len(known) > count:
        cache.put(key, stored[-MOST_KEPT:])
