"""Finds the sizes that make a formula's matrices fit together, as for an I that shows none."""

from collections.abc import Collection

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, Shape
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, map_children, written_out


def fit_sizes(node: Node, unknown: Collection[sympy.Symbol]) -> dict[sympy.Expr, sympy.Expr]:
    """A value for each unknown size that the formula ties to another. Misfits are left alone."""
    fitter = _Fitter(unknown)
    fitter.shape(node)
    return {size: value for size in unknown if (value := fitter.value(size)) != size}


def resized(node: Node, sizes: dict[sympy.Expr, sympy.Expr]) -> Node:
    if not isinstance(node, tree.Variable):
        return map_children(node, lambda child: resized(child, sizes))
    if isinstance(symbol := node.symbol, sympy.MatrixSymbol):
        return tree.Variable(
            sympy.MatrixSymbol(symbol.name, *(sizes.get(n, n) for n in symbol.shape))
        )
    return from_sympy(sizes[symbol]) if symbol in sizes else node


class _Fitter:
    def __init__(self, unknown: Collection[sympy.Symbol]) -> None:
        self.unknown = unknown
        self.ties: dict[sympy.Expr, sympy.Expr] = {}

    def value(self, size: sympy.Expr) -> sympy.Expr:
        while size in self.ties:
            size = self.ties[size]
        return size

    def tie(self, first: sympy.Expr, second: sympy.Expr, *, to_one: bool = False) -> None:
        pair = self.value(first), self.value(second)
        if pair[0] != pair[1] and (to_one or 1 not in pair):
            for old, new in (pair[::-1], pair):
                if old in self.unknown and not new.has(old):
                    self.ties[old] = new
                    return

    def same(self, nodes: Collection[Node]) -> Shape:
        shapes = [self.shape(node) for node in nodes]
        terms = (node.operand if isinstance(node, tree.Neg) else node for node in nodes)
        zeros = any(isinstance(term, tree.Zeros) for term in terms)
        for shape in shapes[1:]:
            self.tie(shapes[0][0], shape[0], to_one=zeros)
            self.tie(shapes[0][1], shape[1], to_one=zeros)
        return self.value(shapes[0][0]), self.value(shapes[0][1])

    def square(self, node: Node) -> Shape:
        shape = self.shape(node)
        self.tie(*shape)
        return shape

    def shape(self, node: Node) -> Shape:
        match node:
            case tree.Variable(symbol) if isinstance(symbol, sympy.MatrixSymbol):
                return symbol.shape
            case tree.Identity(tree.Variable(size)):
                return size, size
            case tree.Zeros(tree.Variable(rows), tree.Variable(columns)):
                return rows, columns
            case tree.Add(parts) | tree.Piecewise(parts):
                return self.same(parts)
            case tree.Optimiser(left, right, variable):
                self.shape(left)
                self.same((variable, right))
                return SCALAR
            case tree.Link(left, right):
                self.same((left, right))
                return SCALAR
            case tree.Mul(factors):
                return self._product(factors)
            case tree.Call("transpose", (operand,)):
                return self.shape(operand)[::-1]
            case tree.Pow(operand, exponent):
                self.shape(exponent)
                return self.square(operand)
            case tree.Call("inverse", (operand,)):
                return self.square(operand)
            case tree.Call("diag", (operand,)):
                return (self.shape(operand)[0],) * 2
            case tree.Call("trace" | "det", (operand,)) | tree.Property(
                "symmetric" | "positive_definite" | "invertible", operand
            ):
                self.square(operand)
                return SCALAR
            case tree.Call("Abs", (operand,)):
                self.square(operand)
                return SCALAR
            case tree.Named():
                return self.shape(written_out(node))
            case tree.Matrix(rows):
                return self._blocks(rows)
        shapes = [self.shape(child) for child in children(node)]
        if isinstance(node, tree.Derivative) and shapes[1] != SCALAR:
            return shapes[1]
        if isinstance(node, tree.Moment) and node.name != "E":
            return shapes[0][0], shapes[len(node.operands) - 1][0]
        keeps = tree.Neg | tree.Div | tree.Binder | tree.Derivative | tree.Moment
        return shapes[0] if isinstance(node, keeps) else SCALAR

    def _product(self, factors: tuple[Node, ...]) -> Shape:
        chains: list[Shape] = []
        for factor in factors:
            shape = self.shape(factor)
            if shape != SCALAR and chains and (chains[-1][1] == 1) == (shape[0] == 1):
                rows, inner = chains.pop()
                self.tie(inner, shape[0])
                shape = rows, shape[1]
            if shape != SCALAR:
                chains.append(shape)
        return chains[0] if chains else SCALAR

    def _blocks(self, rows: tuple[tuple[Node, ...], ...]) -> Shape:
        shapes = [[self.shape(entry) for entry in row] for row in rows]
        for row in shapes:
            for shape, top in zip(row, shapes[0], strict=True):
                self.tie(shape[0], row[0][0])
                self.tie(shape[1], top[1])
        heights = (self.value(row[0][0]) for row in shapes)
        return sympy.Add(*heights), sympy.Add(*(self.value(top[1]) for top in shapes[0]))
