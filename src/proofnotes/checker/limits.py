"""The largest formula that the checker takes on."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from proofnotes.errors import UnsupportedError

T = TypeVar("T")

MAX_DEPTH = 100
MAX_PARTS = 10_000


def require_moderate(formulas: Iterable[T], parts_of: Callable[[T], Iterable[T]]) -> None:
    """Stops at the limit, and never recurses, so that the refusal itself is quick."""
    waiting, count = [(formula, 1) for formula in formulas], 0
    while waiting:
        formula, depth = waiting.pop()
        count += 1
        if depth > MAX_DEPTH:
            raise UnsupportedError(
                f"the formula nests more than {MAX_DEPTH} deep: split it into steps"
            )
        if count > MAX_PARTS:
            raise UnsupportedError(
                f"the formula has more than {MAX_PARTS:,} parts: split it into steps"
            )
        waiting += [(part, depth + 1) for part in parts_of(formula)]
