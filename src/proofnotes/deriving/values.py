"""Results as values to print and to compute with."""

import sympy

from proofnotes.deriving.distribution import Distribution
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node


def as_node(value: object) -> Node:
    """A result, a distribution, a SymPy value or a number as a tree, for print."""
    return value.name() if isinstance(value, Distribution) else arrange(value)


def as_sympy(value: object) -> sympy.Basic:
    if isinstance(value, Distribution):
        raise TypeError("a distribution has no value: use its .density(x) or its .parameters")
    return to_sympy(value) if isinstance(value, Node) else sympy.sympify(value, strict=True)
