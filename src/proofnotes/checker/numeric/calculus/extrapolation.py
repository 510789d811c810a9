"""The limit of a sequence from its early terms. One method alone is never believed."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise

from flint import arb

from proofnotes.checker.numeric.arithmetic.failures import Exhausted, NoValue
from proofnotes.checker.numeric.arithmetic.scalars import Real, widened


def agreed(methods: Iterable[Callable[[], Real]], size: Real, share: float) -> arb | None:
    """The value on which two methods agree, to within a share of `size` or of itself."""
    found: list[arb] = []
    for method in methods:
        try:
            value = arb(method())
        except Exhausted:
            raise
        except (NoValue, ZeroDivisionError):
            continue
        for other in found:
            gap = abs(value - other)
            if gap <= (size + abs(value)) * share:
                return widened(value, 4 * gap + abs(value) * share**2)
        found.append(value)
    return None


def richardson(nodes: Sequence[Real], values: Sequence[Real]) -> Real:
    """For an error that is a power series in 1/n."""
    table = list(values)
    for span in range(1, len(nodes)):
        table = [
            (nodes[k + span] * later - nodes[k] * earlier) / (nodes[k + span] - nodes[k])
            for k, (earlier, later) in enumerate(pairwise(table))
        ]
    return table[0]


def shanks(values: Sequence[Real]) -> arb:
    """Wynn's epsilon algorithm, for an error that is a sum of geometric sequences."""
    before, column = [arb(0)] * len(values), [arb(value) for value in values]
    best = column[-1]
    for order in range(1, len(values)):
        steps = [later - earlier for earlier, later in pairwise(column)]
        while steps and steps[0].contains(0):
            steps, column, before = steps[1:], column[1:], before[1:]
        if not steps or any(step.rel_accuracy_bits() < 4 for step in steps):
            break
        before, column = column[1:], [b + 1 / step for b, step in zip(before, steps, strict=False)]
        if order % 2 == 0:
            best = column[-1]
    return best


def levin(terms: Sequence[Real], order: int = 20) -> arb:
    """Levin's u-transform of a series, from its last few partial sums."""
    sums = list(accumulate(map(arb, terms)))
    first = len(terms) - order - 1
    top = bottom = arb(0)
    for j in range(order + 1):
        n = first + j + 1
        weight = (-1) ** j * math.comb(order, j) * n ** (order - 2) / arb(terms[n - 1])
        top, bottom = top + weight * sums[n - 1], bottom + weight
    return top / bottom


def euler(terms: Sequence[Real], order: int = 30) -> arb:
    """Repeated averages of the partial sums of an alternating series."""
    sums = list(accumulate(map(arb, terms)))[-order - 1 :]
    return sum(math.comb(order, j) * each for j, each in enumerate(sums)) / 2**order
