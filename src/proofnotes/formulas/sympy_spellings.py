"""SymPy objects that have no node of their own, written in terms of those that do."""

from collections.abc import Callable

import sympy
from sympy import Q
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

# No author's symbol has a space in its name.
ROW, COLUMN, _TERM = (
    sympy.Symbol(f"{name} index", integer=True) for name in ("row", "column", "k")
)


def _itself(x: sympy.Expr) -> sympy.Expr:
    return x


def _over(x: sympy.Expr) -> sympy.Expr:
    return sympy.Pow(x, -1, evaluate=False)


_BY_ARGUMENTS: dict[type, Callable[..., sympy.Basic]] = {
    sympy.UnevaluatedExpr: _itself,
    sympy.re: _itself,
    sympy.conjugate: _itself,
    sympy.sech: lambda x: _over(sympy.cosh(x)),
    sympy.csch: lambda x: _over(sympy.sinh(x)),
    sympy.acoth: lambda x: sympy.atanh(_over(x)),
    sympy.asec: lambda x: sympy.acos(_over(x)),
    sympy.acsc: lambda x: sympy.asin(_over(x)),
    sympy.sinc: lambda x: sympy.Piecewise((1, sympy.Eq(x, 0)), (sympy.sin(x) / x, True)),
    sympy.frac: lambda x: sympy.Mod(x, 1, evaluate=False),
    sympy.erf2: lambda x, y: sympy.erf(y) - sympy.erf(x),
    sympy.li: lambda x: sympy.Ei(sympy.log(x)),
    sympy.catalan: lambda n: sympy.binomial(2 * n, n) / (n + 1),
    sympy.subfactorial: lambda n: sympy.uppergamma(n + 1, -1) / sympy.E,
    sympy.DotProduct: lambda u, v: sympy.Trace(_column(u).T * _column(v)),
    sympy.Xor: lambda *parts: sympy.Xor(*parts).to_nnf(simplify=False),
    sympy.ITE: lambda test, yes, no: (test & yes) | (~test & no),
}

_PREDICATES: dict[sympy.Predicate, Callable[[sympy.Expr], sympy.Basic]] = {
    Q.positive: lambda x: sympy.Gt(x, 0, evaluate=False),
    Q.nonnegative: lambda x: sympy.Ge(x, 0, evaluate=False),
    Q.negative: lambda x: sympy.Lt(x, 0, evaluate=False),
    Q.nonpositive: lambda x: sympy.Le(x, 0, evaluate=False),
    Q.nonzero: lambda x: sympy.Ne(x, 0, evaluate=False),
    Q.zero: lambda x: sympy.Eq(x, 0, evaluate=False),
    Q.real: lambda _: sympy.true,
    Q.real_elements: lambda _: sympy.true,
    Q.is_true: _itself,
    Q.integer: lambda x: sympy.Eq(sympy.floor(x), x),
    Q.even: lambda x: sympy.Eq(sympy.Mod(x, 2), 0),
    Q.odd: lambda x: sympy.Eq(sympy.Mod(x, 2), 1),
    Q.square: lambda a: sympy.Eq(*a.shape),
    Q.singular: lambda a: sympy.Eq(sympy.Determinant(a), 0, evaluate=False),
    Q.orthogonal: lambda a: (
        sympy.Eq(a.T * a, sympy.Identity(a.cols), evaluate=False) & sympy.Eq(*a.shape)
    ),
}


def respelled(expr: sympy.Basic) -> sympy.Basic | None:
    """The same value or statement in plainer terms; None if we know of none."""
    if type(expr) in _BY_ARGUMENTS:
        return _BY_ARGUMENTS[type(expr)](*expr.args)
    if isinstance(expr, sympy.AppliedPredicate) and expr.function in _PREDICATES:
        return _PREDICATES[expr.function](*expr.arguments)
    if isinstance(expr, sympy.Contains) and hasattr(expr.args[1], "as_relational"):
        return expr.args[1].as_relational(expr.args[0])
    if isinstance(expr, sympy.hyper) and len(expr.ap) <= len(expr.bq):  # the series converges
        top, bottom = (sympy.Mul(*(sympy.rf(a, _TERM) for a in row)) for row in (expr.ap, expr.bq))
        term = top / bottom * expr.argument**_TERM / sympy.factorial(_TERM)
        return sympy.Sum(term, (_TERM, 0, sympy.oo))
    if isinstance(expr, sympy.MatrixExpr) and (entry := _entry(expr)) is not None:
        return sympy.FunctionMatrix(*expr.shape, sympy.Lambda((ROW, COLUMN), entry))
    return None


def _column(vector: sympy.MatrixExpr) -> sympy.MatrixExpr:
    return vector if vector.cols == 1 else vector.T


def _entry(matrix: sympy.MatrixExpr) -> sympy.Expr | None:
    """At `ROW` and `COLUMN`, which count from 0. SymPy's own indexing would multiply things out."""

    def own(operand: sympy.MatrixExpr) -> sympy.Expr:
        return MatrixElement(operand, ROW, COLUMN)

    match matrix:
        case sympy.OneMatrix():
            return sympy.S.One
        case sympy.HadamardProduct():
            return sympy.Mul(*map(own, matrix.args))
        case sympy.HadamardPower():
            return sympy.Pow(*(own(part) if part.is_Matrix else part for part in matrix.args))
        case ElementwiseApplyFunction():
            return matrix.function(own(matrix.expr))
        case sympy.DiagonalMatrix():
            return own(matrix.arg) * sympy.KroneckerDelta(ROW, COLUMN)
        case sympy.DiagonalOf():
            return MatrixElement(matrix.arg, ROW, ROW)
        case sympy.MatrixSlice():
            (top, _, down), (left, _, across) = matrix.rowslice, matrix.colslice
            return MatrixElement(matrix.parent, top + ROW * down, left + COLUMN * across)
        case sympy.KroneckerProduct():
            entry, height, width = sympy.S.One, sympy.S.One, sympy.S.One
            for factor in reversed(matrix.args):
                row = sympy.Mod(sympy.floor(ROW / height), factor.rows, evaluate=False)
                column = sympy.Mod(sympy.floor(COLUMN / width), factor.cols, evaluate=False)
                entry *= MatrixElement(factor, row, column)
                height, width = height * factor.rows, width * factor.cols
            return entry
    return None
