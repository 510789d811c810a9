"""The shape of an expression's value."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import sympy

from proofnotes.errors import ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import written_out

Shape = tuple[sympy.Expr, sympy.Expr]
SCALAR: Shape = (sympy.S.One, sympy.S.One)


def describe(shape: Shape) -> str:
    return "a scalar" if shape == SCALAR else f"{shape[0]} by {shape[1]}"


@lru_cache(maxsize=1 << 14)  # some cases ask twice, which would double the work at each level
def shape_of(node: Node) -> Shape:
    """Rows and columns; `SCALAR` for a number or a 1x1 matrix. Raises where shapes do not fit."""
    match node:
        case tree.Variable(symbol) if isinstance(symbol, sympy.MatrixSymbol):
            return symbol.shape
        case tree.Add(terms) | tree.Piecewise(terms):
            return _common(map(shape_of, terms), "add")
        case tree.Mul(factors):
            chain = split_product(factors)[1]
            return (shape_of(chain[0])[0], shape_of(chain[-1])[1]) if chain else SCALAR
        case tree.Div(numerator, denominator):
            _require_scalar(denominator, "a denominator")
            return shape_of(numerator)
        case tree.Pow(base, exponent):
            _require_scalar(exponent, "an exponent")
            return _square(shape_of(base), "a power")
        case tree.Call():
            return _call_shape(node)
        case tree.Matrix(rows):
            return _block_shape([[shape_of(entry) for entry in row] for row in rows])
        case tree.Identity(size):
            return _size(size), _size(size)
        case tree.Zeros(rows, columns):
            return _size(rows), _size(columns)
        case tree.Derivative(body, by, order):
            return _derivative_shape(shape_of(body), shape_of(by), order)
        case tree.Named():
            return shape_of(written_out(node))
        case tree.Stack(row, _, Node() as lower, Node() as upper):
            return _size(upper) - _size(lower) + 1, shape_of(row)[1]
        case tree.Neg(inner) | tree.Marked(inner) | tree.Binder(inner):
            return shape_of(inner)
        case tree.Moment(name, operands):
            first, last = shape_of(operands[0]), shape_of(operands[-1])
            return first if name == "E" else (first[0], last[0])
    return SCALAR


def split_product(factors: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
    """A product's scalar groups, such as [x', A, x], and the chain of matrices that is left."""
    scalars: list[list[Node]] = []
    chains: list[tuple[list[Node], Shape]] = []
    for factor in factors:
        group, shape = [factor], shape_of(factor)
        if shape != SCALAR and chains and chains[-1][1][1] == shape[0]:
            earlier, (rows, _) = chains.pop()
            group, shape = [*earlier, factor], (rows, shape[1])
        if shape == SCALAR:
            scalars.append(group)
        else:
            chains.append((group, shape))
    if len(chains) > 1:
        first, second = (describe(shape) for _, shape in chains[:2])
        raise ShapeError(f"the shapes do not fit: cannot multiply {first} and {second}")
    return scalars, chains[0][0] if chains else []


def _size(node: Node) -> sympy.Expr:
    from proofnotes.formulas.to_sympy import to_sympy  # which needs shapes in turn

    return to_sympy(node)


def _common(shapes: Iterable[Shape], verb: str) -> Shape:
    first, *others = dict.fromkeys(shapes)
    if others:
        raise ShapeError(
            f"the shapes do not fit: cannot {verb} {describe(first)} and {describe(others[0])}"
        )
    return first


def _square(shape: Shape, use: str) -> Shape:
    if shape[0] != shape[1]:
        raise ShapeError(
            f"the shapes do not fit: {use} needs a square matrix, not {describe(shape)}"
        )
    return shape


def _require_scalar(node: Node, use: str) -> None:
    if (shape := shape_of(node)) != SCALAR:
        raise ShapeError(f"the shapes do not fit: {use} must be a scalar, not {describe(shape)}")


def _call_shape(call: tree.Call) -> Shape:
    rows, columns = shape = shape_of(call.args[0])
    match call.name:
        case "transpose":
            return columns, rows
        case "inverse":
            return _square(shape, "an inverse")
        case "trace" | "det":
            _square(shape, call.name)
        case "diag":
            if columns != 1:
                raise ShapeError(
                    f"the shapes do not fit: diag needs a column, not {describe(shape)}"
                )
            return rows, rows
        case "norm":
            pass
        case _:
            for argument in call.args:
                _require_scalar(argument, f"an argument of {call.name}")
    return SCALAR


def _block_shape(blocks: list[list[Shape]]) -> Shape:
    if len({len(row) for row in blocks}) > 1:
        raise ShapeError("the shapes do not fit: the rows of a matrix differ in length")
    heights, widths = [row[0][0] for row in blocks], [block[1] for block in blocks[0]]
    for row, height in zip(blocks, heights, strict=True):
        for block, width in zip(row, widths, strict=True):
            _common([block, (height, width)], "line up")
    return sympy.Add(*heights), sympy.Add(*widths)


def _derivative_shape(body: Shape, by: Shape, order: int) -> Shape:
    """A gradient is shaped like its matrix. The second derivative by a column is the Hessian."""
    if by == SCALAR:
        return body
    if body != SCALAR:
        raise ShapeError("a derivative by a matrix needs a scalar to differentiate")
    if order > (2 if by[1] == 1 else 1):
        raise ShapeError(f"a derivative of order {order} by {describe(by)} is not a matrix")
    return by if order == 1 else (by[0], by[0])
