"""The values that an example gives to symbols."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from proofnotes.deriving.derivation import Derived
from proofnotes.errors import ProofnotesError, ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, unfold
from proofnotes.report.array_values import Point
from proofnotes.report.named_inputs import SYMBOLS, watch_named_inputs
from proofnotes.report.wide import Array

Inputs = Mapping[Any, Any]


def formula_of(value: object) -> Node:
    """The formula to evaluate. Of a solved equation, x = ..., that is its right side."""
    if isinstance(value, Derived):
        raise ProofnotesError(f"Call the derivation for its result, as in {value.name}().")
    if isinstance(value, tuple):
        raise ProofnotesError("These are several results. Take one, as in update()[0].")
    if isinstance(value, str):
        raise ProofnotesError("Give a result or a SymPy formula. Strings belong in derivations.")
    node = arrange(value)
    if isinstance(node, tree.Relation) and node.sign == "=" and isinstance(node.left, Variable):
        return node.right
    return node


def completed(node: Node, inputs: Inputs, *, whole: bool = False) -> dict[Any, Any]:
    """The inputs, and the N of a family whose members run from 1 to N.

    With `whole`, an N that is given may not leave members out.
    """
    watch_named_inputs()
    variables = free_variables(node)
    for key in inputs:
        namesakes = [each for each in variables if each.symbol.name == str(key)]
        is_stray = namesakes and not any(each.symbol in inputs for each in namesakes)
        if not isinstance(key, SYMBOLS) or (is_stray and type(key) is type(namesakes[0].symbol)):
            raise ProofnotesError(
                f"The key for {key} must be the very symbol that the formula uses: import it."
            )
    found = dict(inputs)
    for family, size, is_declared in _lengths(node):
        if family in inputs and size.is_Symbol and np.ndim(inputs[family]):
            count = np.shape(inputs[family])[-1]
            known = found.setdefault(size, count)
            must_fit = size not in inputs or (
                (whole or is_declared) and is_numeric(known) and not np.ndim(known)
            )
            if must_fit and known != count:
                raise ShapeError(f"{family} has {count} members, and {size} is {known}.")
    return found


def _lengths(node: Node) -> list[tuple[sympy.IndexedBase, sympy.Expr, bool]]:
    families = [each.symbol for each in free_variables(node) if is_family(each)]
    found = [(each, each.shape[0], True) for each in families if len(each.shape or ()) == 1]
    for total in descendants(unfold(node)):
        is_total = isinstance(total, tree.Sum | tree.Product) and total.lower == tree.number(1)
        if is_total and isinstance(total, tree.Ranged) and isinstance(total.upper, Variable):
            found += [
                (each, total.upper.symbol, False)
                for each in families
                if tree.Indexed(Variable(each), (total.variable,)) in descendants(total.body)
                and total.upper in free_variables(node)
            ]
    return found


def is_numeric(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(is_numeric, value))
    if isinstance(value, Node):
        return not free_variables(value)
    return not getattr(value, "free_symbols", None)


def floats(value: Any) -> Array:
    """Numbers, arrays and formulas without symbols, alike as an array of floats."""
    if not isinstance(value, Node | sympy.Basic | sympy.MatrixBase):
        return np.asarray(value, dtype=float)
    node = unfold(formula_of(value))
    point = point_at(node, {})
    require_values(node, point)
    with np.errstate(all="ignore"):
        if shape_of(node) == SCALAR:
            return np.asarray(point.scalar(node).floats)
        matrix = point.matrix(node)
    return matrix[..., 0] if shape_of(node)[1] == 1 else matrix


def require_values(node: Node, point: Point) -> None:
    if missing := [str(each.symbol) for each in free_variables(node) if each not in point.values]:
        raise ProofnotesError(
            f"There is no value for {', '.join(missing)}. Give each as {{symbol: value}}."
        )


def point_at(node: Node, inputs: Inputs) -> Point:
    """Those of the inputs that a formula has, and the sizes of its matrices."""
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
    return Point(values)


def _array(symbol: sympy.Basic, value: Any) -> Array:
    is_matrix = isinstance(symbol, sympy.MatrixSymbol)
    try:
        array = floats(value)
    except (TypeError, ValueError):
        raise ProofnotesError(f"{symbol} needs numbers, and not {value!r}.") from None
    if is_matrix and symbol.shape[1] == 1:
        is_column = array.ndim == 2 and array.shape[1] == 1 and symbol.shape[0] != 1
        return array if is_column else np.atleast_1d(array)[..., None]
    if is_matrix and array.ndim < 2:
        raise ShapeError(f"{symbol} is a matrix, so it needs an array of two dimensions or more.")
    return array
