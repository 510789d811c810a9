"""A SymPy expression as a tree with the same structure. `arrange` tidies it for print."""

from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.to_sympy import CONSTANTS, PROPERTIES, RANGED, RELATIONS
from proofnotes.formulas.tree import Node, Variable

_CONSTANT_NAMES = {value: name for name, value in CONSTANTS.items()}
_PROPERTY_NAMES = {value: name for name, value in PROPERTIES.items()}
_SIGNS = {value: sign for sign, value in RELATIONS.items()}
_RANGED_NODES = {value: node for node, value in RANGED.items()}
_MATRIX_CALLS = {
    sympy.Transpose: "transpose",
    sympy.Adjoint: "transpose",
    sympy.Inverse: "inverse",
    sympy.Trace: "trace",
    sympy.Determinant: "det",
    sympy.DiagMatrix: "diag",
}
_SIGN_PREDICATES = {
    sympy.Q.positive: ">",
    sympy.Q.nonnegative: ">=",
    sympy.Q.negative: "<",
    sympy.Q.nonpositive: "<=",
    sympy.Q.nonzero: "!=",
    sympy.Q.zero: "=",
}


def from_sympy(value: object) -> Node:
    """A tree passes through unchanged. A float means the decimal that it prints as."""
    if isinstance(value, Node):
        return value
    expr = sympy.sympify(value, strict=True)
    node = _atom(expr) or _matrix(expr) or _operation(expr) or _calculus(expr) or _statement(expr)
    if node is None:
        raise UnsupportedError(f"{type(expr).__name__} is not supported (in {expr})")
    return node


def _all(values: tuple[sympy.Basic, ...]) -> tuple[Node, ...]:
    return tuple(map(from_sympy, values))


def _atom(expr: sympy.Basic) -> Node | None:
    if isinstance(expr, sympy.Rational):
        return tree.number(Fraction(expr.p, expr.q))
    if isinstance(expr, sympy.Float):
        typed = sympy.sstr(abs(expr), full_prec=False)
        size = tree.Number(Fraction(typed), typed)
        return tree.Neg(size) if expr < 0 else size
    if isinstance(expr, sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase):
        return Variable(expr)
    if isinstance(expr, sympy.Idx):
        return Variable(sympy.Symbol(str(expr.label), integer=True))
    if isinstance(expr, sympy.Indexed):
        return tree.Indexed(Variable(expr.base), _all(expr.indices))
    if expr is sympy.S.NegativeInfinity:
        return tree.Neg(tree.INFINITY)
    if expr.is_Atom and expr in _CONSTANT_NAMES:
        return tree.Constant(_CONSTANT_NAMES[expr])  # type: ignore[arg-type]
    return None


def _matrix(expr: sympy.Basic) -> Node | None:
    if isinstance(expr, sympy.BlockMatrix):
        return tree.Matrix(tuple(map(_all, expr.blocks.tolist())))
    if isinstance(expr, sympy.MatrixBase):
        return tree.Matrix(tuple(map(_all, expr.tolist())))
    if isinstance(expr, sympy.Identity):
        return tree.Identity(from_sympy(expr.rows))
    if isinstance(expr, sympy.ZeroMatrix):
        return tree.Zeros(*_all(expr.shape))
    if isinstance(expr, MatrixElement):
        return tree.Indexed(from_sympy(expr.parent), _all((expr.i + 1, expr.j + 1)))
    if type(expr) in _MATRIX_CALLS:
        return tree.Call(_MATRIX_CALLS[type(expr)], _all(expr.args[:1]))
    return None


def _operation(expr: sympy.Basic) -> Node | None:
    name = type(expr).__name__
    if isinstance(expr, sympy.Add):
        return tree.Add(_all(expr.args))
    if isinstance(expr, sympy.Mul):
        return tree.Mul(_all(expr.args))
    if isinstance(expr, sympy.Pow | sympy.MatPow):
        return tree.Pow(*_all(expr.args))
    if isinstance(expr, sympy.Piecewise):
        values, conditions = zip(*(pair.args for pair in expr.args), strict=True)
        return tree.Piecewise(_all(values), _all(conditions))
    if isinstance(expr, AppliedUndef):
        return tree.Apply(expr.func, _all(expr.args))
    if isinstance(expr, sympy.KroneckerDelta) and len(expr.args) == 3:
        return tree.Call(name, _all(expr.args[:2]))  # SymPy's third argument changes no value
    if isinstance(expr, sympy.UnevaluatedExpr):
        return from_sympy(expr.args[0])
    if isinstance(expr, sympy.digamma | sympy.trigamma):
        return tree.Call("polygamma", _all((int(name == "trigamma"), *expr.args)))
    if isinstance(expr, sympy.log) and len(expr.args) == 2:
        return tree.Div(*(tree.Call("log", (part,)) for part in _all(expr.args)))
    if SCALAR_FUNCTIONS.get(name) is type(expr):
        return tree.Call(name, _all(expr.args))
    return None


def _variable(symbol: sympy.Basic) -> Variable:
    node = from_sympy(symbol)
    if not isinstance(node, Variable):
        raise UnsupportedError(f"{symbol} cannot be bound: use a plain symbol")
    return node


def _calculus(expr: sympy.Basic) -> Node | None:
    if type(expr) in _RANGED_NODES:
        body = from_sympy(expr.function)
        for symbol, *limits in expr.limits:
            if len(limits) != 2:
                raise UnsupportedError(f"an indefinite integral in {symbol}: give both limits")
            body = _RANGED_NODES[type(expr)](body, _variable(symbol), *_all(tuple(limits)))
        return body
    if isinstance(expr, sympy.Limit):
        inner, symbol, point, side = expr.args
        return tree.Limit(from_sympy(inner), _variable(symbol), from_sympy(point), side.name)
    if isinstance(expr, sympy.Derivative):
        body = from_sympy(expr.expr)
        for symbol, order in expr.variable_count:
            by = from_sympy(symbol)
            if not (isinstance(by, Variable | tree.Indexed) and sympy.S(order).is_Integer):
                raise UnsupportedError(f"a derivative of order {order} by {symbol}")
            body = tree.Derivative(body, by, int(order))
        return body
    if isinstance(expr, sympy.Subs):
        body = from_sympy(expr.expr)
        for symbol, value in zip(expr.variables, expr.point, strict=True):
            body = tree.At(body, _variable(symbol), from_sympy(value))
        return body
    return None


def _statement(expr: sympy.Basic) -> Node | None:
    if expr in (sympy.true, sympy.false):
        return tree.Truth(bool(expr))
    if type(expr) in _SIGNS:
        left, right = _all(expr.args)
        return tree.Relation(left, right, _SIGNS[type(expr)])  # type: ignore[arg-type]
    if isinstance(expr, sympy.And):
        return tree.And(_all(expr.args))
    if isinstance(expr, sympy.Or):
        return tree.Or(_all(expr.args))
    if isinstance(expr, sympy.Not):
        return tree.Not(*_all(expr.args))
    if isinstance(expr, sympy.Implies):
        return tree.Implies(*_all(expr.args))
    if isinstance(expr, sympy.Equivalent) and len(expr.args) == 2:
        return tree.Equivalent(*_all(expr.args))
    if isinstance(expr, sympy.AppliedPredicate):
        return _predicate(expr.function, from_sympy(expr.arguments[0]))
    return None


def _predicate(predicate: sympy.Predicate, operand: Node) -> Node | None:
    if predicate in _PROPERTY_NAMES:
        return tree.Property(_PROPERTY_NAMES[predicate], operand)  # type: ignore[arg-type]
    if predicate in _SIGN_PREDICATES:
        return tree.Relation(operand, tree.number(0), _SIGN_PREDICATES[predicate])  # type: ignore[arg-type]
    if predicate in (sympy.Q.real, sympy.Q.real_elements):
        return tree.Truth(True)
    return None
