"""The integral of a polynomial times a Gaussian, by a rule that is exact for it."""

import math
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import product

from flint import arb, fmpq, fmpq_mat

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.functions import exp, power
from proofnotes.checker.numeric.arithmetic.jets import standard_part
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.arithmetic.scalars import HALF, ONE, ZERO, Scalar, divide, sign

Field = Callable[[Sequence[Scalar]], Value]


@cache
def _rule(degree: int) -> list[tuple[fmpq, fmpq]]:
    """Whole-number nodes, with weights that give a standard normal's moments up to the degree."""
    nodes = range(-(degree // 2), degree // 2 + 1)
    orders = range(len(nodes))
    moments = [[0 if k % 2 else math.prod(range(1, k, 2))] for k in orders]
    weights = fmpq_mat([[x**k for x in nodes] for k in orders]).solve(fmpq_mat(moments))
    return list(zip(map(fmpq, nodes), weights.entries(), strict=True))


def _cholesky(square: list[list[Scalar]]) -> list[list[Scalar]] | None:
    lower = [[ZERO] * len(square) for _ in square]
    for i, row in enumerate(square):
        for j in range(i + 1):
            rest = row[j] - sum((lower[i][k] * lower[j][k] for k in range(j)), ZERO)
            if i == j and sign(standard_part(rest)) <= 0:
                return None
            lower[i][j] = power(rest, HALF) if i == j else divide(rest, lower[j][j])
    return lower


def gaussian_integral(function: Field, exponent: Field, size: int, degree: int) -> Value | None:
    """The function is exp(exponent) times a polynomial, and the exponent is at most quadratic.

    None where the exponent does not fall in every direction.
    """

    def at(*axes: int) -> Scalar:
        return exponent([ONE * axes.count(k) for k in range(size)])

    origin, units = at(), [at(k) for k in range(size)]
    precision = [
        [units[i] + units[j] - origin - at(i, j) for j in range(i + 1)] for i in range(size)
    ]
    lower = _cholesky(precision)
    if lower is None:
        return None
    spread = matrices.rows_of(matrices.inverse(matrices.matrix(lower)))
    slopes = [units[k] - origin + precision[k][k] * HALF for k in range(size)]
    centre = [sum((a * b for a, b in zip(row, slopes, strict=True)), ZERO) for row in spread]
    volume = math.prod(spread[k][k] for k in range(size)) * (2 * arb.pi()).sqrt() ** size
    terms = []
    for node in product(_rule(degree), repeat=size):
        shifted = [z + middle for (z, _), middle in zip(node, centre, strict=True)]
        x = [sum((spread[k][j] * shifted[k] for k in range(size)), ZERO) for j in range(size)]
        weight = math.prod(w for _, w in node) * exp(sum(z * z for z, _ in node) * HALF)
        terms.append(matrices.scaled(weight * volume, function(x)))
    return reduce(matrices.add, terms)
