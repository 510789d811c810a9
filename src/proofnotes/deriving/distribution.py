"""What every distribution carries: a density, a support and conditions on its parameters."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import substitute, written_out


@dataclass(frozen=True, init=False)
class Distribution:
    """Subclass this for a family of your own. Its class attributes are stated formulas in `x`.

    Means, variances and posteriors are not attributes: they are derived from the density.
    """

    latex: ClassVar[str]
    parameter_names: ClassVar[str]
    formula: ClassVar[str]
    limits: ClassVar[tuple[str, str]] = ("-oo", "oo")
    discrete: ClassVar[bool] = False
    requires: ClassVar[tuple[str, ...]] = ()

    parameters: tuple[Node, ...]

    def __init__(self, *parameters: object) -> None:
        if len(parameters) != len(self.parameter_names.split()):
            raise TypeError(
                f"{type(self).__name__} takes {self.parameter_names.replace(' ', ', ')}"
            )
        object.__setattr__(self, "parameters", tuple(map(arrange, parameters)))

    def with_parameters(self, parameters: tuple[Node, ...]) -> Self:
        return type(self)(*parameters)

    def density(self, x: object) -> tree.Named:
        """The density or the probability at x. It prints by name, as in Beta(x | a, b)."""
        return tree.Named(self._definition(), (arrange(x), *self._shown_parameters()))

    def written_out(self, x: object) -> Node:
        """The density's formula at x."""
        return written_out(self.density(x))

    def name(self) -> tree.Named:
        """The distribution with no variable, as in Beta(a, b). It serves only for print."""
        parameters = self._definition().parameters[1:]
        definition = tree.Definition(self.latex, parameters, self._definition().body)
        return tree.Named(definition, self._shown_parameters())

    def total(self, body: Node, x: Variable) -> tree.Binder:
        """The sum or the integral of `body` over the support."""
        lower, upper = map(self._read, self.limits)
        return (tree.Sum if self.discrete else tree.Integral)(body, x, lower, upper)

    def support(self, x: Node) -> tuple[Node, ...]:
        """The conditions for x to be a possible value."""
        lower, upper = map(self._read, self.limits)
        sign: tree.Comparison = "<=" if self.discrete else "<"
        ends = [] if lower == tree.Neg(tree.INFINITY) else [tree.Relation(lower, x, sign)]
        return (*ends, *([] if upper == tree.INFINITY else [tree.Relation(x, upper, sign)]))

    def requirements(self) -> tuple[Node, ...]:
        return tuple(map(self._read, self.requires))

    def _shown_parameters(self) -> tuple[Node, ...]:
        return self.parameters

    def _slots(self) -> dict[str, Variable]:
        return {name: Variable(sympy.Symbol(name)) for name in ("x", *self.parameter_names.split())}

    def _definition(self) -> tree.Definition:
        slots = self._slots()
        body = _read_once(self.formula, tuple(slots.items()))
        return tree.Definition(self.latex, tuple(slots.values()), body, len(slots) - 1)

    def _read(self, text: str) -> Node:
        slots = self._slots()
        values = dict(zip(list(slots.values())[1:], self.parameters, strict=True))
        return substitute(_read_once(text, tuple(slots.items())), values)


@cache
def _read_once(text: str, names: tuple[tuple[str, Node], ...]) -> Node:
    return read_python(text, dict(names))
