"""A derived formula on NumPy arrays, with no overflow on the way to its value."""

from collections.abc import Callable
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy

from proofnotes.deriving.distribution import Distribution
from proofnotes.errors import ProofnotesError, ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import unfold
from proofnotes.report.domain import require_within
from proofnotes.report.inputs import Inputs, completed, formula_of, point_at, require_values
from proofnotes.report.wide import Array, Wide

NO_INPUTS: Inputs = MappingProxyType({})


def evaluate(formula: object, inputs: Inputs = NO_INPUTS) -> Any:
    """The value at `inputs`, which map symbols to numbers or arrays. It is NaN where undefined.

    Arrays broadcast. A family or a column takes an array's last axis, and a matrix its last two.
    Matrices and families give their own sizes. Inputs outside a result's conditions are refused.
    """
    return _evaluated(*_formula(formula, inputs), lambda value: value.floats)


def evaluate_log(formula: object, inputs: Inputs = NO_INPUTS) -> Any:
    """The natural logarithm of the value, which may itself be too small or large for a float."""
    return _evaluated(*_formula(formula, inputs), Wide.log)


def density(distribution: Distribution, x: Any, inputs: Inputs = NO_INPUTS) -> Any:
    """The density or probability of a one-dimensional distribution at x; 0 outside its support."""
    if not isinstance(distribution, Distribution):
        raise ProofnotesError(
            f"density needs a distribution, such as posterior(), not {distribution}."
        )
    outcome = Variable(sympy.Dummy("x"))
    require_within(distribution, completed(tree.And(distribution.parameters), inputs))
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


def _formula(formula: object, inputs: Inputs) -> tuple[Node, Inputs]:
    if isinstance(formula, Distribution):
        raise ProofnotesError("A distribution has no value. Use density(distribution, x, inputs).")
    node = formula_of(formula)
    inputs = completed(node, inputs)
    require_within(arrange(formula), inputs)
    return unfold(node), inputs


def _evaluated(node: Node, inputs: Inputs, finish: Callable[[Wide], Array]) -> Any:
    point, shape = point_at(node, inputs), shape_of(node)
    require_values(node, point)
    try:
        with np.errstate(all="ignore"):
            if shape == SCALAR:
                return finish(point.scalar(node))[()]
            matrix = finish(Wide.of(point.matrix(node)))
    except np.linalg.LinAlgError:
        raise ProofnotesError("A matrix in this formula has no inverse at these inputs.") from None
    except ValueError as error:
        shapes = ", ".join(f"{each}: {array.shape}" for each, array in point.values.items())
        raise ShapeError(f"The inputs' shapes do not broadcast ({shapes}).") from error
    return matrix[..., 0] if shape[1] == 1 else matrix
