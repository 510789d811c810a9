"""What a derivation's lines may rely on: its conditions, its model and the densities derived."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import sympy

from proofnotes.checker.judge import MEMORY, check
from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.checker.proof.prover import prove
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.deriving.conditions import ascending, single_conditions
from proofnotes.deriving.dependence import variations
from proofnotes.deriving.model import Model
from proofnotes.deriving.results import Origin
from proofnotes.deriving.supports import Need, closed, support_needs
from proofnotes.errors import ContradictionError, FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Density, Graph, Setting
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Link, Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, replace_parts, unfold


class Grounds:
    """`given` grows: the conditions of the results and densities in a line join the author's own.

    A derived density holds only while the variables of its conditions stay as they are, so
    `derived` has those variables for each.
    """

    def __init__(self, given: Iterable[Node], model: Model | None) -> None:
        self.given = tuple(single_conditions(given))
        self.model = model
        self.of_model = model.conditions(model.laws) if model else ()
        self.derived: dict[Density, tuple[Variable, ...]] = {}
        if wrong := [each for each in self.given if not isinstance(each, tree.Statement)]:
            raise FormulaError(f"{printed(wrong[0]).text} is not a condition")
        if model:
            _refuse_invalid(model, self.given)

    def setting(self, claim: Node) -> Setting:
        """The author's conditions, and those of the model that bear on this claim."""
        if self.model is None:
            return Setting(self.given)
        unsettled = replace_parts(claim, _without_settled_variables)
        supports = self.model.conditions(free_variables(tree.And((unsettled, *self.given))))
        given = [*self.given, *(each for each in supports if not _is_evident(each))]
        moved = _moved(claim, self.model.graph) if any(self.derived.values()) else set()
        derived = (each for each, pinned in self.derived.items() if moved.isdisjoint(pinned))
        densities = (*self.model.densities, *derived)
        return Setting(tuple(single_conditions(given)), self.model.graph, densities)

    def learn(self, density: Density) -> None:
        narrowing = tree.And(tuple(each for each in self.given if each not in self.of_model))
        pinned = (each for each in free_variables(narrowing) if each != density.variable)
        self.derived[density] = tuple(pinned)

    def learn_from(self, other: "Grounds", name: str) -> None:
        if other.model is self.model and other.derived.keys() - self.derived.keys():
            for condition in other.given:
                self._adopt(condition, name)
            self.derived |= other.derived

    def adopt_from_result(self, origin: Origin, line: Node, optimised: Variable | None) -> None:
        """Those of a result's conditions that are about the line's own symbols."""
        variables = set(free_variables(line))
        for condition in origin.conditions:
            if not is_probabilistic(condition) and variables.issuperset(free_variables(condition)):
                self._adopt(condition, origin.derivation.name, optimised)

    def adopt_supports(self, line: Node, optimised: Variable | None) -> None:
        for found in dict.fromkeys(support_needs(line)):
            random = (each for each in found.averaged if not self.model or each in self.model.laws)
            need = replace(found, bound=(*found.bound, *random))
            if need.is_free:
                self._adopt(need.condition, printed(need.density).text, optimised)
            elif not (need.is_on_parameters or self._is_met(need)):
                raise FormulaError(
                    f"{printed(need.density).text} is its formula only where "
                    f"{printed(need.condition).text}: keep the range within that"
                )

    def _adopt(self, condition: Node, needer: str, optimised: Variable | None = None) -> None:
        if self._follows(condition):
            return
        needs = f"{needer} needs {printed(condition).text}"
        if self._follows(tree.Not(condition)):
            raise FormulaError(f"{needs}, which is false here")
        if optimised in free_variables(condition):  # it would move the optimum of the lines above
            raise FormulaError(f"{needs}: add it to `given`")
        self.given = tuple(single_conditions([*self.given, condition]))

    def _follows(self, condition: Node) -> bool:
        """By proof alone: a search would pass x != 1 at almost any point."""
        known = single_conditions([*self.given, *self.of_model])
        stated = [ascending(each) or each for each in known]
        if (ascending(condition) or condition) in (*stated, *map(closed, stated)):
            return True
        return not is_probabilistic(condition) and _is_provable(condition, _plain(known))

    def _is_met(self, need: Need) -> bool:
        outside = (each for each in self.given if set(need.bound).isdisjoint(free_variables(each)))
        try:
            return _passes(need.condition, _plain([*outside, *self.of_model, *need.context]))
        except ContradictionError:  # the range is empty
            return True


def _plain(conditions: Iterable[Node]) -> tuple[Node, ...]:
    return tuple(unfold(each) for each in conditions if not is_probabilistic(each))


def _passes(condition: Node, given: tuple[Node, ...]) -> bool:
    return _is_provable(condition, given) or check(condition, Setting(given)).status.passes


@cache
def _is_provable(condition: Node, given: tuple[Node, ...]) -> bool:
    asked, memory = (unfold(condition), Setting(given)), MEMORY.get()
    verdict = memory(*asked, _by_proof_alone) if memory else _by_proof_alone(*asked)
    return verdict.status is Status.PROVED


def _by_proof_alone(claim: Node, setting: Setting) -> Verdict:
    return Verdict(Status.UNDECIDED if prove(claim, setting) is None else Status.PROVED, Evidence())


@cache
def _is_evident(condition: Node) -> bool:
    """Whether the symbols' own assumptions already say so."""
    if isinstance(condition, tree.ForAll):
        return _is_evident(condition.body)
    if isinstance(condition, tree.Property):
        return _is_provable(condition, ())
    relation = to_sympy(condition)
    return relation.func(*relation.args) is sympy.true


@cache
def _refuse_invalid(model: Model, given: tuple[Node, ...]) -> None:
    for obligation in model.obligations():
        known = _plain(given) + model.conditions(free_variables(obligation))
        if obligation not in known and not _passes(obligation, known):
            raise FormulaError(f"the model needs {printed(obligation).text}, which can fail")


def _moved(claim: Node, graph: Graph) -> set[Variable]:
    """The variables that a claim takes at other values than their own, as in p(x | m = 1)."""
    moved = {variable for variable, _ in variations(claim)}
    for part in descendants(unfold(claim)):
        if isinstance(part, tree.Probability | tree.Moment):
            is_nested = isinstance(part, tree.Moment) and is_probabilistic(tree.And(part.operands))
            if is_nested or not set(graph.variables).issuperset(part.given):
                moved |= set(graph.variables)
    return moved


def _without_settled_variables(part: Node) -> Node | None:
    """E[x | y] is no function of x, and neither is p(x = 1 | y)."""
    if isinstance(part, tree.Moment):
        part = tree.Probability((), part.given)
    if not isinstance(part, tree.Probability):
        return None
    items = (*part.outcomes, *part.given)
    return tree.And(tuple(each.right if isinstance(each, Link) else each for each in items))
