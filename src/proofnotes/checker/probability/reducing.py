"""Reduces a moment, by the graph's rules, to sums against the conditionals of single variables."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr

from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.independence import Independences
from proofnotes.checker.probability.rules.network import Network
from proofnotes.checker.probability.rules.reading import Reader
from proofnotes.checker.probability.rules.terms import (
    Atom,
    Kernel,
    Member,
    Same,
    Total,
    Unproved,
    label,
    markers,
)
from proofnotes.checker.probability.variables import Variables, name_of, needs_joint
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Density, Setting
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, replace_parts, substitute


def density_at(density: Density, value: Node, given: Mapping[Variable, Node]) -> Node:
    """The formula at a value of the variable, and at values of its parents."""
    if isinstance(density.variable, Variable):
        return substitute(density.value, {**given, density.variable: value})
    slot = Variable(sympy.Dummy())
    formula = replace_parts(density.value, lambda part: slot if part == density.variable else None)
    return substitute(formula, {**given, slot: value})


def reduced(moment: tree.Moment, setting: Setting) -> Node | None:
    """The moment in the model's formulas. The caller vouches that what is given can happen."""
    assert setting.graph
    random = set(setting.graph.variables)
    fixed = [
        x for x in setting.given if not needs_joint(x) and random.isdisjoint(free_variables(x))
    ]
    with suppress(Unproved, UnsupportedError):
        variables = Variables(moment, Setting(tuple(fixed), setting.graph))
        network = Network(variables.parents or {}, variables.plates)
        reader = Reader(variables, network, Facts(fixed), Independences([], None))
        names = {reader.free(each): each for each in free_variables(moment)}
        return _Writer(variables, setting.densities).written(reader.read(moment), names)
    return None


class _Writer:
    """Turns the normal form back into a tree. `names` says what its symbols stand for."""

    def __init__(self, variables: Variables, densities: tuple[Density, ...]) -> None:
        self.variables = variables
        self.densities = {label(name): law for name, law in _of_single_values(densities)}

    def written(self, expr: Expr, names: Mapping[Expr, Node]) -> Node:
        slots: dict[Expr, Expr] = {}
        parts = sympy.preorder_traversal(expr)
        for part in parts:
            if isinstance(part, Atom) or part in names:
                slots.setdefault(part, sympy.Symbol(f"slot {len(slots)}", real=True))
                parts.skip()
        values = {Variable(slot): self._atom(part, names) for part, slot in slots.items()}
        return substitute(from_sympy(expr.xreplace(slots)), values)

    def _atom(self, atom: Expr, names: Mapping[Expr, Node]) -> Node:
        if atom in names:
            return names[atom]
        if isinstance(atom, Total):
            return self._total(atom.args[0], names)
        if isinstance(atom, Kernel):
            return self._kernel(atom.args[0], [self.written(x, names) for x in atom.args[1:]])
        if not isinstance(atom, Member | Same):
            raise Unproved
        first, second = (self.written(each, names) for each in atom.args)
        if isinstance(atom, Member):
            return tree.Indexed(first, (second,))
        return tree.Call("KroneckerDelta", (first, second))

    def _density(self, name: Expr) -> Density:
        if name not in self.densities:
            raise Unproved
        return self.densities[name]

    def _kernel(self, name: Expr, values: list[Node]) -> Node:
        density = self._density(name)
        parents = (self.variables.parents or {})[name.name.removeprefix("@")]
        random = [self.variables.random[each] for each in parents]
        return density_at(density, values[0], dict(zip(random, values[1:], strict=True)))

    def _total(self, term: Expr, names: Mapping[Expr, Node]) -> Node:
        marks, bound = markers(term), {}
        for symbol, *domain in (mark.args for mark in marks):
            whole = len(domain) == 2 or isinstance(self._density(domain[0]).support, tree.Sum)
            kind = {"integer": True} if whole else {"real": True}
            bound[symbol] = Variable(sympy.Symbol(f"value {symbol.name}", **kind))
        body = self.written(term / sympy.Mul(*marks), {**names, **bound})
        for symbol, *domain in (mark.args for mark in marks):
            if len(domain) == 2:
                body = tree.Sum(body, bound[symbol], *(self.written(x, names) for x in domain))
            elif support := self._density(domain[0]).support:
                body = replace(support, body=body, variable=bound[symbol])
        return body


def _of_single_values(densities: tuple[Density, ...]) -> Iterator[tuple[str, Density]]:
    """The laws of the scalars and of the plates' members, where they have a range."""
    for density in densities:
        variable = density.variable
        whole = variable.base if isinstance(variable, tree.Indexed) else variable
        if isinstance(density.support, tree.Ranged) and density.support.lower:
            assert isinstance(whole, Variable)
            yield name_of(whole), density
