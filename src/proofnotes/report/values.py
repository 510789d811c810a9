"""Numbers and formulas that a page can place, found in whatever a course's module names."""

import math
import numbers
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.values import as_node
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.walk import descendants, free_variables, unfold
from proofnotes.publishing.materials import ValueRecord
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.report.named_inputs import refuse_changed_inputs

# Longer lists and arrays are data to plot, and nobody places their members one by one.
MOST_MEMBERS = 100
DEEPEST = 6

FORMULAS = (tree.Node, Distribution, sympy.Basic, sympy.MatrixBase)


def values_in(name: str, value: object) -> Iterator[tuple[str, object]]:
    """The value and its fields, by names such as "coin.weak.mean" and "fit.weights.1"."""
    if isinstance(value, dict):
        refuse_changed_inputs()
    yield name, value
    if name.count(".") <= DEEPEST:
        for key, member in _members(value):
            yield from values_in(f"{name}.{key}", member)


def value_record(value: object) -> ValueRecord | None:
    """None for anything that is neither a number nor a formula."""
    if isinstance(value, FORMULAS):
        node = as_node(value)
        return ValueRecord(
            printed(node), None if isinstance(value, Distribution) else _number(node)
        )
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        return None
    if isinstance(value, numbers.Rational | Decimal):
        exact = Fraction(str(value))
        return ValueRecord(printed(tree.number(exact)), exact)
    return ValueRecord(_printed_float(float(value)), float(value))


def _printed_float(value: float) -> Printed:
    if math.isinf(value):
        return printed(tree.INFINITY if value > 0 else tree.Neg(tree.INFINITY))
    return format_number(value)


def _members(value: Any) -> list[tuple[object, object]]:
    if isinstance(value, Distribution):
        return list(zip(value.parameter_names.split(), value.parameters, strict=False))
    if isinstance(value, sympy.MatrixBase):
        value = list(value) if 1 in value.shape else value.tolist()
    elif isinstance(value, FORMULAS):
        return []
    if is_dataclass(value) and not isinstance(value, type):
        return [(each.name, getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return list(value._asdict().items())
    if isinstance(value, Mapping) and len(value) <= MOST_MEMBERS:
        return list(value.items())
    if hasattr(value, "tolist") and getattr(value, "size", math.inf) <= MOST_MEMBERS:
        value = value.tolist()
    if isinstance(value, list | tuple) and len(value) <= MOST_MEMBERS:
        return list(enumerate(value, start=1))
    return []


def _number(node: tree.Node) -> Fraction | float | None:
    node = unfold(node)
    if isinstance(node, tree.Statement) or free_variables(node) or shape_of(node) != SCALAR:
        return None
    if not any(isinstance(part, tree.Binder) for part in descendants(node)):
        exact = to_sympy(node)
        if exact.is_Rational:
            return Fraction(exact.p, exact.q)
    from proofnotes.checker.numeric.values import value_of

    try:
        return value_of(node)
    except ProofnotesError:
        return None
