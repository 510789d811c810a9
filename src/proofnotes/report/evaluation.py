"""A derived formula on NumPy arrays, with no overflow on the way to its value."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy

from proofnotes.deriving.derivation import Derived
from proofnotes.deriving.distribution import Distribution
from proofnotes.errors import ProofnotesError, ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, unfold
from proofnotes.report.array_values import Point
from proofnotes.report.wide import Array, Wide

Inputs = Mapping[Any, Any]
NO_INPUTS: Inputs = MappingProxyType({})


def evaluate(formula: object, inputs: Inputs = NO_INPUTS) -> Any:
    """The value at `inputs`, which map symbols to numbers or arrays. It is NaN where undefined.

    Arrays broadcast. A family or a column takes an array's last axis, and a matrix its last two.
    Matrices give their own sizes.
    """
    return _evaluated(_formula(formula), inputs, lambda value: value.floats)


def evaluate_log(formula: object, inputs: Inputs = NO_INPUTS) -> Any:
    """The natural logarithm of the value, which may itself be too small or large for a float."""
    return _evaluated(_formula(formula), inputs, Wide.log)


def density(distribution: Distribution, x: Any, inputs: Inputs = NO_INPUTS) -> Any:
    """The density or probability of a one-dimensional distribution at x; 0 outside its support."""
    if not isinstance(distribution, Distribution):
        raise ProofnotesError(
            f"density needs a distribution, such as posterior(), not {distribution}."
        )
    outcome = Variable(sympy.Dummy("x"))
    return evaluate(density_formula(distribution, outcome), {**inputs, outcome.symbol: x})


def density_formula(distribution: Distribution, outcome: Variable) -> Node:
    inside: list[Node] = [
        # At the ends of the support, the formula gives the limit that a plot wants.
        tree.Relation(each.left, each.right, "<=") if isinstance(each, tree.Relation) else each
        for each in distribution.support(outcome)
    ]
    if distribution.discrete:
        inside.append(tree.Relation(tree.Call("floor", (outcome,)), outcome))
    values = (distribution.density(outcome), tree.number(0))
    conditions = (tree.And((tree.Truth(True), *inside)), tree.Truth(True))
    return tree.Piecewise(values, conditions)


def floats(value: Any) -> Array:
    """Numbers, arrays and formulas without symbols, alike as an array of floats."""
    if isinstance(value, Node | sympy.Basic | sympy.MatrixBase):
        value = evaluate(value)
    return np.asarray(value, dtype=float)


def _formula(formula: object) -> Node:
    if isinstance(formula, Derived):
        raise ProofnotesError(f"Call the derivation for its result, as in {formula.name}().")
    if isinstance(formula, Distribution):
        raise ProofnotesError("A distribution has no value. Use density(distribution, x, inputs).")
    return unfold(arrange(formula))


def _evaluated(node: Node, inputs: Inputs, finish: Callable[[Wide], Array]) -> Any:
    point, shape = _point(node, inputs), shape_of(node)
    try:
        with np.errstate(all="ignore"):
            if shape == SCALAR:
                return finish(point.scalar(node))[()]
            matrix = finish(Wide.of(point.matrix(node)))
    except np.linalg.LinAlgError:
        raise ProofnotesError("A matrix in this formula has no inverse at these inputs.") from None
    return matrix[..., 0] if shape[1] == 1 else matrix


def _point(node: Node, inputs: Inputs) -> Point:
    needed = free_variables(node)
    values = {
        Variable(key): _array(key, value)
        for key, value in inputs.items()
        if Variable(key) in needed
    }
    for variable, array in list(values.items()):
        if isinstance(variable.symbol, sympy.MatrixSymbol):
            for size, count in zip(variable.symbol.shape, array.shape[-2:], strict=True):
                if size.is_Symbol:
                    size = values.setdefault(Variable(size), np.asarray(float(count)))
                elif not size.is_Integer:
                    continue
                if np.any(size != count):
                    rows, columns = array.shape[-2:]
                    raise ShapeError(
                        f"{variable.symbol} has shape {variable.symbol.shape}, and {rows} by "
                        f"{columns} does not fit that and the other inputs."
                    )
    if missing := [str(each.symbol) for each in needed if each not in values]:
        hint = "Give each as {symbol: value}."
        if namesakes := [name for name in missing if name in map(str, inputs)]:
            hint = f"The key for {namesakes[0]} must be the very symbol that the formula uses."
        raise ProofnotesError(f"There is no value for {', '.join(missing)}. {hint}")
    return Point(values)


def _array(symbol: sympy.Basic, value: Any) -> Array:
    is_matrix = isinstance(symbol, sympy.MatrixSymbol)
    array = floats(value)
    if is_matrix and symbol.shape[1] == 1:
        is_column = array.ndim == 2 and array.shape[1] == 1 and symbol.shape[0] != 1
        return array if is_column else np.atleast_1d(array)[..., None]
    if is_matrix and array.ndim < 2:
        raise ShapeError(f"{symbol} is a matrix, so it needs an array of two dimensions or more.")
    return array
