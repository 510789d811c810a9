"""The value of a tree on arrays. A matrix takes the last two axes, and the rest broadcast."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from proofnotes.errors import ProofnotesError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node, Variable
from proofnotes.report.array_functions import call
from proofnotes.report.wide import Array, Wide

MOST_TERMS = 1_000_000
CONSTANTS = {"pi": np.pi, "e": np.e, "euler_gamma": np.euler_gamma, "oo": np.inf}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Point:
    """A value for each free variable."""

    values: Mapping[Variable, Array]

    def scalar(self, node: Node) -> Wide:
        match node:
            case tree.Number(value):
                shift = value.numerator.bit_length() - value.denominator.bit_length()
                return Wide.of(float(value / type(value)(2) ** shift), shift)
            case tree.Constant(name):
                return Wide.of(CONSTANTS[name])
            case tree.Variable(symbol):
                given = self.values[node]
                return Wide.of(given[..., 0, 0] if symbol.is_Matrix else given)
            case tree.Indexed():
                return Wide.of(self._member(node))
            case tree.Add(terms):
                return reduce(operator.add, map(self.scalar, terms))
            case tree.Neg(operand):
                return -self.scalar(operand)
            case tree.Mul(factors):
                return self._scale(split_product(factors)[0])
            case tree.Div(numerator, denominator):
                return self.scalar(numerator) / self.scalar(denominator)
            case tree.Pow(base, exponent):
                return self.scalar(base) ** self.scalar(exponent)
            case tree.Call(name, (operand,)) if shape_of(operand) != SCALAR:
                return _measure(name, self.matrix(operand))
            case tree.Call(name, args):
                return call(name, [self.scalar(each) for each in args])
            case tree.Piecewise(values, conditions):
                result = Wide.of(np.nan)
                for value, condition in reversed(list(zip(values, conditions, strict=True))):
                    result = self.scalar(value).where(self.holds(condition), result)
                return result
            case tree.Sum():
                return self._accumulate(node, Wide.of(0), operator.add)
            case tree.Product():
                return self._accumulate(node, Wide.of(1), operator.mul)
            case tree.At(body, variable, value):
                return self._with(variable, self._whole(value, variable)).scalar(body)
            case tree.Matrix(((only,),)):
                return self.scalar(only)
            case tree.Identity() | tree.Zeros():
                return Wide.of(isinstance(node, tree.Identity))
        raise _unsupported(node)

    def matrix(self, node: Node) -> Array:
        if shape_of(node) == SCALAR:
            return self.scalar(node).floats[..., None, None]
        match node:
            case tree.Variable():
                return self.values[node]
            case tree.Add(terms):
                return reduce(operator.add, map(self.matrix, terms))
            case tree.Neg(operand):
                return -self.matrix(operand)
            case tree.Mul(factors):
                scalars, chain = split_product(factors)
                return self._scale(scalars).floats[..., None, None] * self._chain(chain)
            case tree.Div(numerator, denominator):
                return self.matrix(numerator) / self.matrix(denominator)
            case tree.Pow(base, exponent):
                return np.linalg.matrix_power(self.matrix(base), self._integer(exponent))
            case tree.Call("transpose", (operand,)):
                return self.matrix(operand).mT
            case tree.Call("inverse", (operand,)):
                return np.linalg.inv(self.matrix(operand))
            case tree.Call("diag", (operand,)):
                column = self.matrix(operand)
                return column * np.eye(column.shape[-2])
            case tree.Identity(size):
                return np.eye(self._integer(size))
            case tree.Zeros(rows, columns):
                return np.zeros((self._integer(rows), self._integer(columns)))
            case tree.Matrix(rows):
                return _joined([[self.matrix(entry) for entry in row] for row in rows])
            case tree.Sum(body, variable, Node() as lower, Node() as upper):
                indices = _range(self._integer(lower), self._integer(upper))
                zeros = np.zeros([self._integer(from_sympy(size)) for size in shape_of(node)])
                return sum((self._with(variable, index).matrix(body) for index in indices), zeros)
            case tree.At(body, variable, value):
                return self._with(variable, self._whole(value, variable)).matrix(body)
        raise _unsupported(node)

    def holds(self, node: Node) -> Array:
        match node:
            case tree.Truth(value):
                return np.asarray(value)
            case tree.Relation(left, right, sign):
                return COMPARISONS[sign](self.scalar(left).floats, self.scalar(right).floats)
            case tree.And(parts):
                return reduce(operator.and_, map(self.holds, parts))
            case tree.Or(parts):
                return reduce(operator.or_, map(self.holds, parts))
            case tree.Not(operand):
                return ~self.holds(operand)
        raise _unsupported(node)

    def _with(self, variable: Variable, value: Array | int) -> Point:
        return Point({**self.values, variable: np.asarray(value, dtype=float)})

    def _whole(self, value: Node, like: Variable) -> Array:
        return self.matrix(value) if like.symbol.is_Matrix else self.scalar(value).floats

    def _chain(self, factors: list[Node]) -> Array:
        """From the right, solving where there is an inverse: that keeps more digits."""
        product = self.matrix(factors[-1])
        for factor in reversed(factors[:-1]):
            if isinstance(factor, tree.Call) and factor.name == "inverse":
                product = np.linalg.solve(self.matrix(factor.args[0]), product)
            else:
                product = self.matrix(factor) @ product
        return product

    def _scale(self, groups: list[list[Node]]) -> Wide:
        factors = (
            self.scalar(group[0]) if len(group) == 1 else Wide.of(self._chain(group)[..., 0, 0])
            for group in groups
        )
        return reduce(operator.mul, factors, Wide.of(1))

    def _integer(self, node: Node) -> int:
        value = self.scalar(node).floats
        if value.size != 1 or not float(value.item()).is_integer():
            raise ProofnotesError(
                f"A size, index or matrix power must be one integer, not {value}."
            )
        return int(value.item())

    def _member(self, node: tree.Indexed) -> Array:
        family = isinstance(node.base, Variable) and not node.base.symbol.is_Matrix
        whole = self.values[node.base] if family else self.matrix(node.base)  # type: ignore[index]
        if not family and len(node.indices) == 1:
            whole = whole.reshape(*whole.shape[:-2], -1)
        indices = [self.scalar(index).floats for index in node.indices]
        if whole.ndim < len(indices):
            raise ProofnotesError("An indexed symbol needs an array, with an axis for each index.")
        for index, size in zip(indices, whole.shape[-len(indices) :], strict=True):
            if not np.all((index >= 1) & (index <= size) & (index % 1 == 0)):
                raise ProofnotesError(f"The index {index} is outside 1 to {size}.")
        return whole[..., *(index.astype(int) - 1 for index in indices)]

    def _accumulate(
        self, node: tree.Ranged, total: Wide, combine: Callable[[Wide, Wide], Wide]
    ) -> Wide:
        if node.lower is None or node.upper is None:
            raise _unsupported(node)
        lower, upper = self.scalar(node.lower).floats, self.scalar(node.upper).floats
        for index in _range(lower.min(), upper.max()):
            term = self._with(node.variable, index).scalar(node.body)
            total = combine(total, term).where((lower <= index) & (index <= upper), total)
        return total


def _range(lower: float, upper: float) -> range:
    if not upper - lower < MOST_TERMS:
        raise UnsupportedError(f"Cannot evaluate more than {MOST_TERMS:,} terms one by one.")
    return range(int(np.ceil(lower)), int(np.floor(upper)) + 1)


def _measure(name: str, matrix: Array) -> Wide:
    if name == "det":
        sign, log = np.linalg.slogdet(matrix)
        return Wide.from_log(log, sign)
    return Wide.of(np.linalg.trace(matrix) if name == "trace" else np.linalg.matrix_norm(matrix))


def _joined(blocks: list[list[Array]]) -> Array:
    batch = np.broadcast_shapes(*(block.shape[:-2] for row in blocks for block in row))
    return np.block(
        [[np.broadcast_to(block, batch + block.shape[-2:]) for block in row] for row in blocks]
    )


def _unsupported(node: Node) -> UnsupportedError:
    return UnsupportedError(
        f"Cannot evaluate this {type(node).__name__} on arrays. Derive a closed form for it first."
    )
