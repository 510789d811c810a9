"""A tree as a SymPy expression, for computing with.

SymPy simplifies as it builds: x/x becomes 1. So the result equals the tree only where the tree is
defined, and only while each bound variable stays within its symbol's assumptions.
"""

import sympy

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import written_out

CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "euler_gamma": sympy.EulerGamma, "oo": sympy.oo}
RANGED = {tree.Sum: sympy.Sum, tree.Product: sympy.Product, tree.Integral: sympy.Integral}
RELATIONS = {
    "=": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
}
PROPERTIES = {
    "symmetric": sympy.Q.symmetric,
    "positive_definite": sympy.Q.positive_definite,
    "invertible": sympy.Q.invertible,
    "full_rank": sympy.Q.fullrank,
}


def to_sympy(node: Node) -> sympy.Basic:
    """A 1x1 matrix comes back as its trace, so that scalars are always scalars."""
    value = _convert(node)
    if is_matrix(value) and value.shape == SCALAR:
        return sympy.Trace(value)
    return value


def is_matrix(value: sympy.Basic) -> bool:
    return isinstance(value, sympy.MatrixExpr | sympy.MatrixBase)


def _convert(node: Node) -> sympy.Basic:
    match node:
        case tree.Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case tree.Constant(name):
            return CONSTANTS[name]
        case tree.Variable(symbol):
            return symbol
        case tree.Indexed():
            return _member(node)
        case tree.Add(terms):
            add = sympy.Add if shape_of(node) == SCALAR else sympy.MatAdd
            return add(*map(to_sympy, terms))
        case tree.Neg(operand):
            return _scaled(sympy.S.NegativeOne, to_sympy(operand))
        case tree.Mul(factors):
            return _product(factors)
        case tree.Div(numerator, denominator):
            return _scaled(1 / to_sympy(denominator), to_sympy(numerator))
        case tree.Pow(base, exponent):
            power = sympy.Pow if shape_of(base) == SCALAR else sympy.MatPow
            return power(to_sympy(base), to_sympy(exponent))
        case tree.Call(name, args) if name in SCALAR_FUNCTIONS:
            return SCALAR_FUNCTIONS[name](*map(to_sympy, args))
        case tree.Call(name, (operand,)):
            return _matrix_function(name, to_sympy(operand))
        case tree.Apply(function, args):
            return function(*map(to_sympy, args))
        case tree.Piecewise(values, conditions):
            pairs = zip(map(to_sympy, values), map(to_sympy, conditions), strict=True)
            return sympy.Piecewise(*pairs)
        case tree.Matrix(rows):
            return _written_matrix([[to_sympy(entry) for entry in row] for row in rows])
        case tree.Identity(size):
            return sympy.Identity(to_sympy(size))
        case tree.Zeros(rows, columns):
            return sympy.ZeroMatrix(to_sympy(rows), to_sympy(columns))
        case tree.Ranged(body, variable, Node() as lower, Node() as upper) if type(node) in RANGED:
            limits = (variable.symbol, to_sympy(lower), to_sympy(upper))
            return RANGED[type(node)](to_sympy(body), limits)
        case tree.Limit(body, variable, point, side):
            return sympy.Limit(to_sympy(body), variable.symbol, to_sympy(point), side)
        case tree.At(body, variable, value):
            return sympy.Subs(to_sympy(body), variable.symbol, to_sympy(value))
        case tree.Derivative(body, by, order):
            return sympy.Derivative(to_sympy(body), (_convert(by), order), evaluate=False)
        case tree.Named():
            return to_sympy(written_out(node))
        case tree.Marked(body):
            return to_sympy(body)
    return _statement(node)


def _statement(node: Node) -> sympy.Basic:
    match node:
        case tree.Truth(value):
            return sympy.true if value else sympy.false
        case tree.Relation(left, right, sign):
            return RELATIONS[sign](to_sympy(left), to_sympy(right), evaluate=False)
        case tree.And(parts):
            return sympy.And(*map(to_sympy, parts))
        case tree.Or(parts):
            return sympy.Or(*map(to_sympy, parts))
        case tree.Not(operand):
            return sympy.Not(to_sympy(operand))
        case tree.Property(name, matrix):
            return PROPERTIES[name](to_sympy(matrix))
    raise UnsupportedError(f"SymPy has no form for this {type(node).__name__}")


def _member(node: tree.Indexed) -> sympy.Expr:
    base, indices = _convert(node.base), [to_sympy(index) for index in node.indices]
    if not is_matrix(base):
        return base[tuple(indices)]
    if len(indices) == 1:
        indices.insert(0 if base.shape[0] == 1 else 1, sympy.S.One)
    return sympy.matrices.expressions.matexpr.MatrixElement(base, indices[0] - 1, indices[1] - 1)


def _scaled(scale: sympy.Expr, value: sympy.Expr) -> sympy.Expr:
    return sympy.MatMul(scale, value) if is_matrix(value) else scale * value


def _product(factors: tuple[Node, ...]) -> sympy.Expr:
    groups, chain = split_product(factors)
    scalars = [
        to_sympy(group[0]) if len(group) == 1 else sympy.Trace(sympy.MatMul(*map(to_sympy, group)))
        for group in groups
    ]
    return sympy.MatMul(*scalars, *map(to_sympy, chain)) if chain else sympy.Mul(*scalars)


def _matrix_function(name: str, value: sympy.Expr) -> sympy.Expr:
    if not is_matrix(value):
        return {"inverse": 1 / value, "norm": sympy.Abs(value)}.get(name, value)
    if name == "norm":
        return sympy.sqrt(sympy.Trace(sympy.MatMul(sympy.Transpose(value), value)))
    return {
        "transpose": sympy.Transpose,
        "inverse": sympy.Inverse,
        "trace": sympy.Trace,
        "det": sympy.Determinant,
        "diag": sympy.DiagMatrix,
    }[name](value)


def _written_matrix(rows: list[list[sympy.Expr]]) -> sympy.Expr:
    if not any(is_matrix(entry) for row in rows for entry in row):
        return sympy.ImmutableMatrix(rows)
    return sympy.BlockMatrix(
        [
            [each if is_matrix(each) else sympy.ImmutableMatrix([each]) for each in row]
            for row in rows
        ]
    )
