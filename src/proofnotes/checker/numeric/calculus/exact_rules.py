"""Integrals of a polynomial, alone or times a Gaussian, by rules that are exact for them."""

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


def _rule(nodes: Sequence[fmpq], moments: Sequence[fmpq | int]) -> list[tuple[fmpq, fmpq]]:
    """The nodes, with the weights that reproduce the moments."""
    powers = fmpq_mat([[x**k for x in nodes] for k in range(len(nodes))])
    weights = powers.solve(fmpq_mat([[moment] for moment in moments]))
    return list(zip(nodes, weights.entries(), strict=True))


@cache
def _uniform_rule(degree: int) -> list[tuple[fmpq, fmpq]]:
    counts = range(1, degree + 2)
    return _rule([fmpq(k, degree + 2) for k in counts], [fmpq(1, k) for k in counts])


@cache
def _normal_rule(degree: int) -> list[tuple[fmpq, fmpq]]:
    nodes = [fmpq(k) for k in range(-(degree // 2), degree // 2 + 1)]
    return _rule(nodes, [0 if k % 2 else math.prod(range(1, k, 2)) for k in range(len(nodes))])


def polynomial_integral(
    function: Callable[[Scalar], Value], lower: Scalar, upper: Scalar, degree: int
) -> Value:
    length = upper - lower
    terms = (
        matrices.scaled(length * weight, function(lower + length * share))
        for share, weight in _uniform_rule(degree)
    )
    return reduce(matrices.add, terms)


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
    for node in product(_normal_rule(degree), repeat=size):
        shifted = [z + middle for (z, _), middle in zip(node, centre, strict=True)]
        x = [sum((spread[k][j] * shifted[k] for k in range(size)), ZERO) for j in range(size)]
        weight = math.prod(w for _, w in node) * exp(sum(z * z for z, _ in node) * HALF)
        terms.append(matrices.scaled(weight * volume, function(x)))
    return reduce(matrices.add, terms)
