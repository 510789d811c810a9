"""A scope that can compile every kind of node, and evaluation at rising precision."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from flint import ctx

from proofnotes.checker.numeric.arithmetic.failures import Imprecise
from proofnotes.checker.numeric.evaluation import (
    algebra,
    derivatives,
    integrals,
    limits,
    statements,
    sums,
)
from proofnotes.checker.numeric.evaluation.comparing import CANCELLING_BITS
from proofnotes.checker.numeric.evaluation.scope import Meter, Scope

T = TypeVar("T")

BASE_BITS = 128
LADDER = (BASE_BITS, 320, CANCELLING_BITS, 8192)
WORK_PER_POINT = 4_000_000

_RULES = {
    kind: rule
    for subject in (algebra, derivatives, integrals, limits, statements, sums)
    for kind, rule in subject.RULES.items()
}


def new_scope() -> Scope:
    return Scope(_RULES, Meter(limit=WORK_PER_POINT))


def precisely(compute: Callable[[], T], meter: Meter, ladder: Sequence[int] = LADDER) -> T:
    """Compute with more and more bits, until the error bounds are narrow enough."""
    before = ctx.prec
    try:
        for bits in ladder:
            ctx.prec, meter.digits = bits, None
            try:
                return compute()
            except Imprecise:
                if bits == ladder[-1] or (meter.estimated and bits > BASE_BITS):
                    raise
        raise Imprecise
    finally:
        ctx.prec = before
