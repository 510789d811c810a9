"""The names of a derivation block, each of which is declared or defined there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from proofnotes.deriving.grounds import Grounds
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.settling import settle
from proofnotes.formulas.latex.sketch import CONSTANT_TERM, Use, name_of, names_in
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Graph, Setting
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables
from proofnotes.proofreading.claims import varying
from proofnotes.proofreading.claims.conditions import for_all_members, refuse_tied_variables
from proofnotes.proofreading.claims.densities import definition_of_density
from proofnotes.proofreading.claims.matrices import declared_forms
from proofnotes.proofreading.claims.symbols import Symbols
from proofnotes.proofreading.declarations import Declarations, family_of
from proofnotes.proofreading.definitions import definition_of


class DeclaredNames:
    def __init__(self, declarations: Declarations, sketches: Sequence[Node]) -> None:
        self.declarations = declarations
        modelled = [each for edge in declarations.edges for each in edge]
        self.random = list(
            dict.fromkeys([*map(family_of, modelled), *sorted(declarations.with_role("random"))])
        )
        plates = {family_of(each) for each in modelled if family_of(each) != name_of(each)}
        conditions = for_all_members(declarations.conditions, sketches)
        whole = tree.And((*sketches, *conditions, *modelled))
        self.symbols = Symbols(declarations, declared_forms(whole, declarations), self.random)
        told_apart, notation = self.symbols.notation(whole, plates)
        if told_apart != whole:
            raise FormulaError("one letter names two families, with different numbers of indices")
        uses = [part for part in descendants(whole) if isinstance(part, Use)]
        self.notation = replace(
            notation,
            functions={
                name: notation.functions[name]
                for name in declarations.with_role("function") & notation.functions.keys()
            },
            definitions={
                (name_of(use.head) or "", len(found.parameters)): found
                for use in uses
                if (found := definition_of_density(use))
            },
        )
        self.setting = Setting(tuple(map(self._settled, conditions)), self._graph(plates))

    def _graph(self, plates: set[str]) -> Graph | None:
        """Variables declared random, with no model, may depend on each other in any way."""
        tables = {
            name: self.notation.families if name in plates else self.notation.symbols
            for name in self.random
        }
        variables = {
            name: found
            for name, table in tables.items()
            if isinstance(found := table.get(name), Variable)
        }
        edges = [(family_of(tail), family_of(head)) for tail, head in self.declarations.edges]
        modelled = {name for edge in edges for name in edge}
        edges += [pair for pair in combinations(variables, 2) if pair[1] not in modelled]
        arrows = tuple((variables[tail], variables[head]) for tail, head in edges if tail != head)
        return Graph(tuple(variables.values()), arrows) if variables else None

    def define(self, head: Node, body: Node) -> tree.Relation | None:
        """The line that gives a new name its formula; None if the head is no new name."""
        name = name_of(head.head if isinstance(head, Use) else head)
        arguments = (*head.args, *head.given) if isinstance(head, Use) else ()
        if name is None or not all(map(name_of, arguments)) or not definition_of(head, body, None):
            return None
        known = self.notation.symbols.get(name)
        is_new = known in self.symbols.implicit.values() or (arguments and known is None)
        if (
            not is_new
            or name in self.notation.functions
            or (name, len(arguments)) in self.notation.definitions
        ):
            return None
        parameters = tuple(
            each for each in map(self._settled, arguments) if isinstance(each, Variable)
        )
        if len(set(parameters)) != len(arguments) or (isinstance(head, Use) and head.primes):
            return None
        definition = tree.Definition(
            name, parameters, self._settled(body), len(getattr(head, "given", ()))
        )
        named = tree.Named(definition, parameters)
        self.notation = replace(
            self.notation,
            symbols={name: named}
            | {key: value for key, value in self.notation.symbols.items() if key != name},
            definitions={**self.notation.definitions, (name, len(parameters)): definition},
        )
        return tree.Relation(named, definition.body)

    def link(self, sketch: tree.Link, head: Node) -> tree.Link:
        link = self._settled(sketch)
        assert isinstance(link, tree.Link)
        shape_of(link.left), shape_of(link.right)
        if isinstance(link, tree.Proportional | tree.UpToConstant):
            link = self._with_variables(link, head)
        refuse_tied_variables(link, self.setting.given)
        grounds = Grounds(self.setting.given, None)
        declared = grounds.given
        grounds.adopt_supports(link, None)
        if needed := [printed(each).text for each in grounds.given if each not in declared]:
            raise FormulaError(f'a density here needs {needed[0]}; say so in a "% check:" line')
        return link

    def _with_variables(self, link: tree.Proportional | tree.UpToConstant, head: Node) -> tree.Link:
        free = {
            varying.plain(self.symbols.names.get(each, "")): each for each in free_variables(link)
        }
        meant, is_stated = varying.candidates(head, self.declarations.varying, free)
        if not is_stated or len(meant) > 1:
            raise FormulaError(r'say which variable this holds in, as in "% check: in \theta"')
        return replace(
            link, variables=tuple(each for name, each in free.items() if name in meant[0])
        )

    def _settled(self, sketch: Node) -> Node:
        if CONSTANT_TERM.symbol.name in names_in(sketch):
            raise FormulaError('"const" can only be added to a whole side')
        node = settle(sketch, self.notation)
        for variable in free_variables(node):
            if variable.symbol.name in self.symbols.implicit:
                name = self.symbols.names.get(variable, variable.symbol.name)
                kind = "integer" if variable.symbol.is_integer else "real"
                kind = kind if shape_of(variable) == SCALAR else r"\in \R^{n \times d}"
                raise FormulaError(
                    f'{name} is not declared; add a line such as "% check: {name} {kind}"'
                )
        for part in descendants(node):
            if (
                isinstance(part, tree.Sum | tree.Product | tree.Integral)
                and part.upper is None
                and (part.lower or self.symbols.names.get(part.variable) not in self.random)
            ):
                raise FormulaError("a sum, a product or an integral needs both of its limits here")
        return node
