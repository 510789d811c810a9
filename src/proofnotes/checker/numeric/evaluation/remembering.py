"""Remembers quadratures, since a side of one line is a side of the next, at the same points."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from flint import arb, ctx, fmpq

from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.calculus.quadrature import Estimate
from proofnotes.checker.numeric.evaluation.scope import Code, Scope
from proofnotes.formulas import tree
from proofnotes.formulas.walk import descendants, free_variables

_MOST_PER_INTEGRAL = 200


@dataclass(frozen=True)
class _Outcome:
    estimate: Estimate
    work: int


@lru_cache(maxsize=256)
def _outcomes(_integral: tree.Integral) -> dict[Hashable, _Outcome]:
    return {}


def remembering(node: tree.Integral, code: Code, scope: Scope) -> Code:
    """A remembered value is charged its work again, so no verdict depends on what came before."""
    inside = [part for part in descendants(node) if part is not node]
    if scope.parent or any(isinstance(part, tree.Binder | tree.Apply) for part in inside):
        return code
    cells = [scope.cell(each.symbol) for each in free_variables(node)]
    meter, known = scope.meter, _outcomes(node)

    def run() -> Value:
        if any(type(cell.value) is not fmpq for cell in cells):
            return code()
        values = tuple(str(cell.value) for cell in cells)
        key = values, ctx.prec, meter.thorough, meter.slowness, meter.bulk, meter.integrating
        if (outcome := known.get(key)) and meter.work + outcome.work <= meter.limit:
            meter.work += outcome.work
            return meter.noted(outcome.estimate)
        start, largest, meter.size = meter.work, meter.size, arb(0)
        try:
            value = code()
            if type(value) is arb and len(known) < _MOST_PER_INTEGRAL:
                known[key] = _Outcome(Estimate(value, meter.size), meter.work - start)
            return value
        finally:
            meter.size = meter.size.max(largest)

    return run
