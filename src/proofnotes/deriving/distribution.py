"""What every distribution carries: a density, a support and conditions on its parameters."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

import sympy

from proofnotes.checker.judge import check
from proofnotes.checker.verdict import Status
from proofnotes.errors import FormulaError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.printing import printed
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import substitute, written_out

_EXAMPLES: dict[tree.Definition, "Distribution"] = {}


@dataclass(frozen=True, init=False)
class Distribution:
    """Subclass this for a family of your own. Its class attributes are stated formulas in `x`.

    Each parameter is an attribute. Moments and posteriors are not: they are derived.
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
        if not type(self).__module__.startswith("proofnotes."):
            family: type = type(self)
            _refuse_improper(family, tuple(map(_is_whole, self.parameters)))

    def __getattr__(self, name: str) -> Node:
        names = type(self).parameter_names.split()
        if name not in names:
            raise AttributeError(
                f"{type(self).__name__} has .density(x) and the parameters {', '.join(names)}, "
                f"but no {name}"
            )
        return self.parameters[names.index(name)]

    def __str__(self) -> str:
        return str(self.name())

    def _repr_latex_(self) -> str:
        return self.name()._repr_latex_()

    def with_parameters(self, parameters: tuple[Node, ...]) -> Self:
        return type(self)(*parameters)

    def density(self, x: object) -> tree.Named:
        """The density or the probability at x. It prints by name, as in Beta(x | a, b)."""
        definition = self._definition()
        _EXAMPLES.setdefault(definition, self)
        return tree.Named(definition, (arrange(x), *self._shown_parameters()))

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


def law_of(density: Node) -> Distribution | None:
    """The distribution, where this is a density by name."""
    if not isinstance(density, tree.Named) or density.definition not in _EXAMPLES:
        return None
    example, shown = _EXAMPLES[density.definition], density.args[1:]
    return example.with_parameters((*shown, *example.parameters[len(shown) :]))


def _is_whole(parameter: Node) -> bool:
    try:
        return shape_of(parameter) == SCALAR and bool(to_sympy(parameter).is_integer)
    except UnsupportedError:
        return False


@cache
def _refuse_improper(family: type[Distribution], whole: tuple[bool, ...]) -> None:
    """An author's own formula must be a density for all parameters that `requires` allows."""

    def symbol(name: str, is_whole: bool) -> Variable:
        return Variable(sympy.Symbol(name, real=True, **({"integer": True} if is_whole else {})))

    law = object.__new__(family)
    object.__setattr__(law, "parameters", tuple(map(symbol, family.parameter_names.split(), whole)))
    x = symbol("x", family.discrete)
    formula, required = law.written_out(x), law.requirements()
    for claim, given in (
        (tree.Relation(law.total(formula, x), tree.number(1)), required),
        (tree.Relation(formula, tree.number(0), ">="), (*required, *law.support(x))),
    ):
        if not (status := check(claim, Setting(given)).status).passes:
            raise FormulaError(
                f"{family.__name__} {'is' if status is Status.REFUTED else 'may be'} no "
                f"distribution: {printed(claim).text} is {status}. Check its `formula`, `limits` "
                "and `requires`"
            )


@cache
def _read_once(text: str, names: tuple[tuple[str, Node], ...]) -> Node:
    return read_python(text, dict(names))
