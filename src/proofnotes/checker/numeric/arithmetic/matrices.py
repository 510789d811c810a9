"""Small dense matrices of any scalars. A 1x1 matrix is always held as its scalar."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Misfit, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.functions import power
from proofnotes.checker.numeric.arithmetic.jets import standard_part
from proofnotes.checker.numeric.arithmetic.scalars import (
    HALF,
    ONE,
    ZERO,
    Scalar,
    divide,
    is_zero,
    sign,
    whole,
    widened,
)

Value: TypeAlias = Any  # Scalar | Matrix
Rows = Sequence[Sequence[Scalar]]
MOST_ROWS = 40
_MOST_ROOT_BITS = 512


@dataclass(slots=True)
class Matrix:
    rows: Rows


def matrix(rows: Rows) -> Value:
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Matrix(rows)


def require_size(size: int) -> None:
    if not 0 < size <= MOST_ROWS:
        raise Unknown(f"only matrices with 1 to {MOST_ROWS} rows and columns are tried")


def filled(height: int, width: int, entry: Callable[[int, int], Scalar]) -> Value:
    """Rows and columns count from 1."""
    require_size(height)
    require_size(width)
    return matrix([[entry(i, j) for j in range(1, width + 1)] for i in range(1, height + 1)])


def identity(size: int) -> Value:
    return filled(size, size, lambda i, j: ONE if i == j else ZERO)


def rows_of(value: Value) -> Rows:
    return value.rows if type(value) is Matrix else [[value]]


def shape(value: Value) -> tuple[int, int]:
    return (len(value.rows), len(value.rows[0])) if type(value) is Matrix else (1, 1)


def entries(value: Value) -> list[Scalar]:
    return [entry for row in rows_of(value) for entry in row]


def mapped(change: Callable[[Scalar], Scalar], value: Value) -> Value:
    return matrix([[change(entry) for entry in row] for row in rows_of(value)])


def misfit(verb: str, *values: Value) -> Misfit:
    sizes = ["{} by {}".format(*shape(v)) if type(v) is Matrix else "a scalar" for v in values]
    return Misfit(f"the shapes do not fit: cannot {verb} {' and '.join(sizes)}")


def scalar(value: Value) -> Scalar:
    if type(value) is Matrix:
        raise misfit("use as a number a matrix that is", value)
    return value


def position(value: Value, indices: Sequence[int]) -> tuple[int, int]:
    """The row and column that one or two indices name."""
    height, width = shape(value)
    if len(indices) == 1 and 1 in (height, width):
        indices = (1, *indices) if height == 1 else (*indices, 1)
    if len(indices) != 2:
        raise misfit(f"use {len(indices)} indices on", value)
    if not (1 <= indices[0] <= height and 1 <= indices[1] <= width):
        raise Undefined("an entry outside its matrix")
    return indices[0], indices[1]


def add(first: Value, second: Value) -> Value:
    if shape(first) != shape(second):
        raise misfit("add", first, second)
    if type(first) is not Matrix:
        return first + second
    pairs = zip(first.rows, second.rows, strict=True)
    return Matrix([[a + b for a, b in zip(*pair, strict=True)] for pair in pairs])


def scaled(factor: Scalar, value: Value) -> Value:
    return mapped(lambda entry: factor * entry, value)


def _exact(rows: Rows) -> fmpq_mat | None:
    """FLINT's own matrix, which is many times quicker, where all entries are rational."""
    flat = [entry for row in rows for entry in row]
    return fmpq_mat(len(rows), len(rows[0]), flat) if set(map(type, flat)) == {fmpq} else None


def _times(first: Rows, second: Rows) -> Value:
    is_large = len(first) > 1 < len(second[0])
    if is_large and (a := _exact(first)) is not None and (b := _exact(second)) is not None:
        return matrix((a * b).tolist())
    columns = list(zip(*second, strict=True))
    return matrix([[sum(map(mul, row, column), ZERO) for column in columns] for row in first])


def product(factors: Iterable[Value]) -> Value:
    """A run of factors that makes a scalar, such as x'Ax, may stand anywhere."""
    factor: Scalar = ONE
    chain: list[Matrix] = []
    for value in factors:
        while type(value) is Matrix and chain and shape(chain[-1])[1] == len(value.rows):
            value = _times(chain.pop().rows, value.rows)
        if type(value) is Matrix:
            chain.append(value)
        else:
            factor = factor * value
    if len(chain) > 1:
        raise misfit("multiply", *chain[:2])
    if not chain:
        return factor
    return chain[0] if factor is ONE else scaled(factor, chain[0])


def transpose(value: Value) -> Value:
    return matrix(list(zip(*rows_of(value), strict=True)))


def blocks(grid: Sequence[Sequence[Value]]) -> Value:
    rows: list[list[Scalar]] = []
    for band in grid:
        if len({shape(block)[0] for block in band}) > 1:
            raise misfit("line up", *band)
        for parts in zip(*map(rows_of, band), strict=True):
            rows.append([entry for part in parts for entry in part])
    if len(set(map(len, rows))) > 1:
        raise misfit("stack", *(block for band in grid for block in band))
    return matrix(rows)


def _square(value: Value, use: str) -> Rows:
    height, width = shape(value)
    if height != width:
        raise misfit(f"take the {use} of", value)
    return rows_of(value)


def _pivot(rows: Rows, start: int, column: int) -> int | None:
    """A row whose entry is surely not zero; None where all of them surely are."""
    unsure = False
    for index in range(start, len(rows)):
        try:
            if sign(standard_part(rows[index][column])):
                return index
        except Imprecise:
            unsure = True
    if unsure:
        raise Imprecise
    return None


def reduced(given: Rows, width: int) -> tuple[list[list[Scalar]], list[int], Scalar]:
    """Gauss-Jordan on the first columns: the rows, the pivots' columns and their signed product."""
    rows, pivots, volume = [list(row) for row in given], list[int](), ONE
    for column in range(width):
        top = len(pivots)
        if (found := _pivot(rows, top, column)) is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        volume = volume * (rows[top][column] if found == top else -rows[top][column])
        inverted = divide(ONE, rows[top][column])
        rows[top] = [entry * inverted for entry in rows[top]]
        for index, row in enumerate(rows):
            if index != top and not is_zero(factor := row[column]):
                rows[index] = [a - factor * b for a, b in zip(row, rows[top], strict=True)]
        pivots.append(column)
    return rows, pivots, volume


def rank(value: Value) -> int:
    return len(reduced(rows_of(value), shape(value)[1])[1])


def inverse(value: Value) -> Value:
    rows = _square(value, "inverse")
    size = len(rows)
    if (exact := _exact(rows)) is not None and exact.det() != 0:
        return matrix(exact.inv().tolist())
    solved, pivots, _ = reduced(rows_of(blocks([[value, identity(size)]])), size)
    if len(pivots) < size:
        raise Undefined("the inverse of a singular matrix")
    return matrix([row[size:] for row in solved])


def determinant(value: Value) -> Scalar:
    rows = _square(value, "determinant")
    if len(rows) == 1:
        return value
    if (exact := _exact(rows)) is not None:
        return exact.det()
    if len(rows) > 2:
        _, pivots, volume = reduced(rows, len(rows))
        if len(pivots) == len(rows):
            return volume
        if len(rows) > 5:
            raise Unknown("the derivative of a large singular determinant")
    # By cofactors, since a singular matrix's determinant still has a slope.
    minors = ([[*row[:k], *row[k + 1 :]] for row in rows[1:]] for k in range(len(rows)))
    terms = (rows[0][k] * determinant(matrix(minor)) * (-1) ** k for k, minor in enumerate(minors))
    return sum(terms, ZERO)


def raised(value: Value, exponent: Value) -> Value:
    if type(value) is not Matrix:
        return power(value, scalar(exponent))
    if type(exponent) is fmpq and exponent.q == 2:
        value, exponent = _square_root(value), 2 * exponent
    size, count = len(_square(value, "power")), whole(exponent, "the power of a matrix")
    if abs(count) > 200:
        raise Unknown("a very high power of a matrix")
    base, total = inverse(value) if count < 0 else value, identity(size)
    for place, bit in enumerate(f"{abs(count):b}"):
        total = product([total, total, *[base] * int(bit)]) if place else (total, base)[int(bit)]
    return total


def has_positive_corners(value: Value) -> bool:
    """Sylvester's test: a symmetric matrix that passes it is positive definite."""
    rows = rows_of(value)
    corners = (matrix([row[:k] for row in rows[:k]]) for k in range(1, len(rows) + 1))
    return all(sign(determinant(corner)) > 0 for corner in corners)


def _square_root(value: Matrix) -> Value:
    """Of a symmetric positive-definite matrix, by the iteration of Denman and Beavers."""
    exact, size = _exact(_square(value, "root")), len(value.rows)
    if exact is None or exact != exact.transpose() or not has_positive_corners(value):
        raise Unknown("the square root of a matrix that is not plainly positive definite")
    with ctx.workprec(min(2 * ctx.prec, _MOST_ROOT_BITS)):
        target = arb_mat(exact)
        root, inverted = target.mid(), arb_mat(rows_of(identity(size)))
        for _ in range(48):
            before, root = root, ((root + inverted.inv()) / 2).mid()
            inverted = ((inverted + before.inv()) / 2).mid()
            if sum(map(abs, (root - before).entries())) < root.trace() * 2.0 ** (20 - ctx.prec):
                break
        root = ((root + root.transpose()) / 2).mid()
        # The error is at most the residual over the root of the least eigenvalue.
        error = (
            sum(map(abs, (root * root - target).entries()))
            * arb(sum(map(abs, exact.inv().entries()))).sqrt()
        )
    return mapped(lambda entry: widened(entry, error), matrix(root.tolist()))


def _diagonal(value: Value) -> Value:
    if 1 not in shape(value):
        raise misfit("make a diagonal matrix of", value)
    column = entries(value)
    return filled(len(column), len(column), lambda i, j: column[i - 1] if i == j else ZERO)


MATRIX_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "transpose": transpose,
    "inverse": inverse,
    "det": determinant,
    "trace": lambda a: sum((row[k] for k, row in enumerate(_square(a, "trace"))), ZERO),
    "diag": _diagonal,
    "norm": lambda a: power(sum((entry * entry for entry in entries(a)), ZERO), HALF),
}
