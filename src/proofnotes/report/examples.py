"""A result at the inputs of a worked example, in exact arithmetic."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, overload

import numpy as np
import sympy
from sympy.matrices.exceptions import NonInvertibleMatrixError

from proofnotes.deriving.distribution import Distribution
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, arrange, multiplied
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.to_sympy import is_matrix, to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import is_family, map_children, substitute, unfold
from proofnotes.report.domain import require_within
from proofnotes.report.inputs import completed, formula_of


@overload
def at(result: Distribution, inputs: Mapping[Any, Any]) -> Distribution: ...
@overload
def at(result: object, inputs: Mapping[Any, Any]) -> sympy.Expr: ...
def at(result: object, inputs: Mapping[Any, Any]) -> object:
    """`at(mle(), {N: 10, m: 7})` is 7/10. Symbols without an input stay.

    A list gives a family's members, counted from 1. A family or a matrix gives its sizes too. A
    float means the decimal that it prints as. Inputs outside the result's conditions are refused.
    """
    if isinstance(result, Distribution):
        inputs = completed(tree.And(result.parameters), inputs, whole=True)
        require_within(result, inputs)
        return result.with_parameters(tuple(arrange(_at(p, inputs)) for p in result.parameters))
    formula = formula_of(result)
    inputs = completed(formula, inputs, whole=True)
    require_within(arrange(result), inputs)
    return _at(formula, inputs)


def _at(formula: Node, inputs: Mapping[Any, Any]) -> sympy.Expr:
    value = to_sympy(_Inputs.of(inputs).put_into(_with_plain_integrals(unfold(formula))))
    value = value.replace(sympy.beta, lambda a, b: _exact_beta(a, b))
    if value.has(sympy.nan, sympy.zoo, sympy.I):
        raise FormulaError(f"the result is undefined at {dict(inputs)}")
    return value


def _with_plain_integrals(node: Node) -> Node:
    """SymPy would take a positive symbol to be positive under an integral from -1, too."""
    node = map_children(node, _with_plain_integrals)
    if not (isinstance(node, tree.Integral) and isinstance(node.variable.symbol, sympy.Symbol)):
        return node
    plain = Variable(sympy.Symbol(node.variable.symbol.name, real=True))
    return replace(node, body=substitute(node.body, {node.variable: plain}), variable=plain)


def _exact_beta(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    if a.is_Rational and b.is_Rational and (2 * a).is_Integer and (2 * b).is_Integer:
        return sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)
    return sympy.beta(a, b)


def _exact(value: Any, symbol: sympy.Basic) -> Node:
    if isinstance(value, Node | sympy.Expr):
        return from_sympy(value)
    if isinstance(value, bool | np.bool_):
        return tree.number(int(value))
    if not (isinstance(value, numbers.Real | Decimal) and math.isfinite(value)):
        advice = " For arrays, use evaluate." if np.ndim(value) else ""
        raise FormulaError(f"{symbol} needs a number, and not {value!r}.{advice}")
    return tree.number(Fraction(str(value)))


def _exact_array(value: Any, symbol: sympy.Basic) -> Any:
    entries = np.array(value, dtype=object)
    if not entries.ndim:
        raise FormulaError(f"{symbol} needs a list of numbers, and not {value!r}.")
    return np.frompyfunc(lambda each: _exact(each, symbol), 1, 1)(entries)


@dataclass(frozen=True)
class _Inputs:
    scalars: dict[Variable, Node]
    matrices: dict[Node, Node]
    families: dict[Node, Any]

    @classmethod
    def of(cls, inputs: Mapping[Any, Any]) -> "_Inputs":
        found = cls({}, {}, {})
        for symbol, value in inputs.items():
            variable = Variable(symbol)
            if is_family(variable):
                found.families[variable] = _exact_array(value, symbol)
            elif isinstance(symbol, sympy.MatrixSymbol):
                matrix = sympy.ImmutableMatrix(_exact_array(value, symbol).tolist())
                found.matrices[variable] = from_sympy(matrix)
                for size, count in zip(symbol.shape, matrix.shape, strict=True):
                    if size.is_Symbol:
                        found.scalars[Variable(size)] = tree.number(count)
            else:
                found.scalars[variable] = _exact(value, symbol)
        return found

    def put_into(self, node: Node) -> Node:
        return self._worked_out(substitute(self._with_matrices(node), self.scalars))

    def _with_matrices(self, node: Node) -> Node:
        return self.matrices.get(node) or map_children(node, self._with_matrices)

    def _worked_out(self, node: Node) -> Node:
        """Write out finite sums and products, and multiply out matrices."""
        if isinstance(node, tree.Sum | tree.Product) and node.lower and node.upper:
            first, last = (to_sympy(self._worked_out(end)) for end in (node.lower, node.upper))
            if first.is_Integer and last.is_Integer:
                values = map(tree.number, range(int(first), int(last) + 1))
                parts = [
                    self._worked_out(substitute(node.body, {node.variable: v})) for v in values
                ]
                return (added if isinstance(node, tree.Sum) else multiplied)(parts)
        if isinstance(node, tree.Indexed) and node.base in self.families:
            member = self.families[node.base]
            for index in (to_sympy(self._worked_out(each)) for each in node.indices):
                count = 0 if isinstance(member, Node) else len(member)
                if not (index.is_Integer and 1 <= index <= count):
                    raise FormulaError(f"{node.base} has members 1 to {count}, not {index}")
                member = member[int(index) - 1]
            if not isinstance(member, Node):
                raise FormulaError(f"{node.base} needs a list with one level for each index.")
            return member
        if node in self.families:
            return tree.Matrix((tuple(self.families[node]),))
        node = map_children(node, self._worked_out)
        return _multiplied_out(node) if self.matrices else node


def _multiplied_out(node: Node) -> Node:
    if not isinstance(
        node, tree.Mul | tree.Add | tree.Call | tree.Pow | tree.Identity | tree.Zeros
    ):
        return node
    value = to_sympy(node)
    if value.has(sympy.MatrixSymbol) or value.has(sympy.Integral, sympy.Sum, sympy.Limit):
        return node
    try:
        value = value.doit()
    except NonInvertibleMatrixError:
        raise FormulaError("A matrix in this formula has no inverse at these inputs.") from None
    return from_sympy(value.as_explicit() if is_matrix(value) else value)
