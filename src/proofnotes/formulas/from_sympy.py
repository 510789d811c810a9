"""A SymPy expression as a tree with the same structure. `arrange` tidies it for print."""

from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.sympy_spellings import COLUMN, ROW, respelled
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
# Whether the entries above the diagonal, and those below it, are zero.
_ZERO_HALVES = {
    sympy.Q.lower_triangular: (True, False),
    sympy.Q.upper_triangular: (False, True),
    sympy.Q.diagonal: (True, True),
}


def from_sympy(value: object) -> Node:
    """A tree passes through unchanged. A float means the decimal that it prints as."""
    if isinstance(value, Node):
        return value
    expr = sympy.sympify(value, strict=True)
    node = _atom(expr) or _matrix(expr) or _operation(expr) or _calculus(expr) or _statement(expr)
    if node is not None:
        return node
    if (plainer := respelled(expr)) is not None:
        return from_sympy(plainer)
    if expr is sympy.I:
        raise UnsupportedError(
            "the imaginary unit is not supported: state the real and imaginary parts apart"
        )
    name = expr.function if isinstance(expr, sympy.AppliedPredicate) else type(expr).__name__
    raise UnsupportedError(f"{name} is not supported (in {expr})")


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
        return Variable(_real(expr))
    if isinstance(expr, sympy.Idx):
        return Variable(sympy.Symbol(str(expr.label), integer=True))
    if isinstance(expr, sympy.Indexed):
        return tree.Indexed(Variable(expr.base), _all(expr.indices))
    if expr is sympy.zoo or expr is sympy.nan:  # what SymPy makes of 1/0 and 0/0
        return tree.Div(tree.number(int(expr is sympy.zoo)), tree.number(0))
    if expr is sympy.S.NegativeInfinity:
        return tree.Neg(tree.INFINITY)
    if expr.is_Atom and expr in _CONSTANT_NAMES:
        return tree.Constant(_CONSTANT_NAMES[expr])  # type: ignore[arg-type]
    return None


def _real(symbol: sympy.Basic) -> sympy.Basic:
    """A symbol of no declared kind is taken to be real. One of another kind must not be."""
    known = {} if isinstance(symbol, sympy.MatrixSymbol) else symbol.assumptions0
    if known.get("commutative") is False:
        raise UnsupportedError(f"{symbol} does not commute: make it a MatrixSymbol")
    if known.get("real") is False or (known.get("complex") and not known.get("real")):
        raise UnsupportedError(f"{symbol} is not real, and only real numbers are supported")
    return symbol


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
    if isinstance(expr, sympy.FunctionMatrix):
        (i, j), first = map(_variable, expr.lamda.variables), tree.number(0)
        row = tree.Stack(from_sympy(expr.lamda.expr), j, first, from_sympy(expr.cols - 1))
        return tree.Stack(tree.Call("transpose", (row,)), i, first, from_sympy(expr.rows - 1))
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
                raise UnsupportedError(
                    f"an indefinite integral in {symbol} is not supported: "
                    "give both limits, or differentiate both sides"
                )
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
                raise UnsupportedError(
                    f"a derivative of order {order} by {symbol} is not supported"
                )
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
        if isinstance(left, tree.Statement) or isinstance(right, tree.Statement):
            raise UnsupportedError(f"{expr} compares statements: write Equivalent(a, b)")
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
        if expr.function in _PROPERTY_NAMES:
            return tree.Property(_PROPERTY_NAMES[expr.function], *_all(expr.arguments))  # type: ignore[arg-type]
        if expr.function in _ZERO_HALVES:
            return _zero_halves(expr.arguments[0], *_ZERO_HALVES[expr.function])
    return None


def _zero_halves(matrix: sympy.MatrixExpr, above: bool, below: bool) -> Node:
    i, j, one = Variable(ROW), Variable(COLUMN), tree.number(1)
    height, width = _all(matrix.shape)
    zero = tree.Relation(tree.Indexed(from_sympy(matrix), (i, j)), tree.number(0))
    halves = [
        *[tree.ForAll(tree.ForAll(zero, j, tree.Add((i, one)), width), i, one, height)] * above,
        *[tree.ForAll(tree.ForAll(zero, i, tree.Add((j, one)), height), j, one, width)] * below,
    ]
    return tree.And(tuple(halves))
