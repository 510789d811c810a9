"""Looks for a point at which a claim fails, and otherwise counts the points at which it holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from flint import ctx

from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.claims.families import Offset, Proportion
from proofnotes.checker.numeric.claims.inequalities import hunt
from proofnotes.checker.numeric.claims.optimisers import Optimum, SharedOptimum
from proofnotes.checker.numeric.claims.orders import Order
from proofnotes.checker.numeric.claims.scrutiny import scrutinise
from proofnotes.checker.numeric.claims.shrinking import simplest, weight
from proofnotes.checker.numeric.claims.slips import TOUCHING, slip_behind
from proofnotes.checker.numeric.claims.survey import Survey
from proofnotes.checker.numeric.claims.trial import (
    Assertion,
    Comparison,
    Failed,
    Failure,
    Trial,
    outcome,
)
from proofnotes.checker.numeric.claims.wording import both_worded, exported_point, worded
from proofnotes.checker.numeric.evaluation.program import BASE_BITS, WORK_PER_POINT, new_scope
from proofnotes.checker.numeric.evaluation.structure import has_stack, infinity_sign
from proofnotes.checker.numeric.sampling.conditions import conjuncts, is_equation, names_in
from proofnotes.checker.numeric.sampling.contradictions import contradict
from proofnotes.checker.numeric.sampling.moods import Mood
from proofnotes.checker.numeric.sampling.points import is_exact
from proofnotes.checker.numeric.sampling.sampler import Sampler
from proofnotes.checker.numeric.sampling.space import Space
from proofnotes.checker.verdict import Evidence, Refutation
from proofnotes.errors import ContradictionError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, fresh_variable, substitute

_MOST_TIES = 2
_TRIALS: dict[type[Node], type[Trial]] = {
    tree.Relation: Comparison,
    tree.Rounded: Comparison,
    tree.Proportional: Proportion,
    tree.UpToConstant: Offset,
    tree.Optimiser: Optimum,
    tree.SameOptimiser: SharedOptimum,
    tree.Expansion: Order,
}


@dataclass(frozen=True)
class _Obligation:
    """A statement to try wherever the conditions and some premises hold.

    `sides` is the truth of the left and the right of an implication that this would refute.
    """

    claim: Node
    premises: tuple[Node, ...] = ()
    sides: tuple[str, str] | None = None


class Search:
    """Raises `ContradictionError` where the conditions plainly cannot hold."""

    def __init__(self, claim: Node, setting: Setting) -> None:
        self._surveys: list[tuple[_Obligation, Survey]] = []
        whole = _Obligation(claim)
        with ctx.workprec(BASE_BITS):
            for obligation in list(_obligations(whole, setting)) or [whole]:
                survey = _surveyed(obligation, setting)
                self._surveys.append((obligation, survey))
                if survey.failure:
                    break
            self.evidence = self._summed_up()

    def scrutinise(self) -> Evidence:
        """Look much harder, wherever the claim was seen to hold."""
        if not self.evidence.refutation:
            with ctx.workprec(BASE_BITS):
                for _, survey in self._surveys:
                    if survey.agreeing:
                        scrutinise(survey)
                self.evidence = self._summed_up()
        return self.evidence

    def ties(self) -> list[Refutation]:
        """The simplest points that refute a strict claim, if its sides are exactly equal there."""
        found = []
        for _, survey in self._surveys:
            trial = survey.trial
            if not isinstance(trial, Comparison):
                continue
            for point in sorted(filter(is_exact, survey.ties), key=weight)[:_MOST_TIES]:
                with ctx.workprec(BASE_BITS), suppress(NoValue, Failed):
                    trial.meter.restart(WORK_PER_POINT)
                    value = worded(trial.sides(point)[1])
                    values = exported_point(point, trial.space)
                    found.append(Refutation(values, value, value, TOUCHING))
        return found

    def _summed_up(self) -> Evidence:
        for obligation, survey in self._surveys:
            if survey.failure:
                failure = simplest(survey.trial, survey.failure)
                refutation = _explained(failure, survey.trial, obligation)
                return Evidence(len(survey.agreeing), survey.digits, survey.estimated, refutation)
        surveys = [survey for _, survey in self._surveys]
        return Evidence(
            points=sum(len(each.agreeing) for each in surveys),
            digits=min((each.digits for each in surveys if each.digits), default=None),
            estimated=any(each.estimated for each in surveys),
            obstacle=next((each.obstacle for each in surveys if each.obstacle), None),
        )


def search(claim: Node, setting: Setting) -> Evidence:
    """All that the search can find out with no help from the proof rules."""
    return Search(claim, setting).scrutinise()


def _obligations(whole: _Obligation, setting: Setting) -> Iterator[_Obligation]:
    """Each implication is tried on the solutions of its premise, which chance would never hit."""
    for claim in conjuncts([whole.claim]):
        if isinstance(claim, tree.Implies | tree.Equivalent) and free_variables(claim):
            ways = [(claim.left, claim.right, ("true", "false"))]
            if isinstance(claim, tree.Equivalent):
                ways.append((claim.right, claim.left, ("false", "true")))
            for premise, conclusion, sides in ways:
                part = _Obligation(conclusion, (*whole.premises, premise), whole.sides or sides)
                yield from _obligations(part, setting)
        elif isinstance(claim, tree.ForAll):
            body, bounds = _freed(claim, (*setting.given, *whole.premises))
            yield from _obligations(
                replace(whole, claim=body, premises=whole.premises + bounds), setting
            )
        else:
            yield replace(whole, claim=claim)


def _freed(claim: tree.ForAll, others: tuple[Node, ...]) -> tuple[Node, tuple[Node, ...]]:
    """The body, about a free variable that no condition mentions, and that variable's range."""
    variable, ends = claim.variable, [end for end in (claim.lower, claim.upper) if end]
    if ends:
        variable = Variable(sympy.Symbol(variable.symbol.name, integer=True))
    if any(
        str(variable.symbol) == str(each.symbol)
        for node in (claim, *others)
        for each in free_variables(node)
    ):
        variable = fresh_variable(variable, claim, *others)
    signs: tuple[tree.Comparison, ...] = (">=", "<=")
    pairs = zip((claim.lower, claim.upper), signs, strict=True)
    bounds = [
        tree.Relation(variable, end, sign) for end, sign in pairs if end and not infinity_sign(end)
    ]
    return substitute(claim.body, {claim.variable: variable}), tuple(bounds)


def _surveyed(obligation: _Obligation, setting: Setting) -> Survey:
    claim = obligation.claim
    relevant, unrelated = _split(claim, (*setting.given, *obligation.premises))
    if unrelated and not _is_satisfiable(unrelated):
        relevant = [*relevant, *unrelated]
    space = Space(claim, relevant, new_scope())
    trial = _TRIALS.get(type(claim), Assertion)(claim, Sampler(space, claim), setting.where_defined)
    survey = Survey(trial)
    survey.run()
    if not survey.drawn:
        _require_consistent(claim, setting)
    is_inequality = isinstance(claim, tree.Relation) and claim.sign != "="
    if is_inequality and survey.agreeing and not survey.failure:
        assert isinstance(trial, Comparison) and isinstance(claim, tree.Relation)
        hunt(survey, trial, claim)
    return survey


def _split(claim: Node, given: tuple[Node, ...]) -> tuple[list[Node], list[Node]]:
    """The conditions that share a variable with the claim, even through others, and the rest."""
    names = {condition: set(names_in(condition)) for condition in conjuncts(given)}
    reached = set(names_in(claim))
    while more := [each for each in names.values() if each & reached and each - reached]:
        reached = reached.union(*more)
    relevant = [condition for condition in names if names[condition] & reached]
    return relevant, [condition for condition in names if not names[condition] & reached]


def _is_satisfiable(given: list[Node]) -> bool:
    nothing = tree.Truth(True)
    return Sampler(Space(nothing, given, new_scope()), nothing).draw(Mood.PLAIN, 30) is not None


def _require_consistent(claim: Node, setting: Setting) -> None:
    space = Space(claim, setting.given, new_scope())
    closed = [each for each in space.conditions if not each.names]
    if contradict(space.given, space.roles) or any(outcome(each.holds) is False for each in closed):
        listed = ", ".join(printed(each).text for each in setting.given if not has_stack(each))
        raise ContradictionError(
            f"no value meets the conditions ({listed}) and the symbols' own assumptions, "
            "so any claim would follow from them: correct one"
        )


def _explained(failure: Failure, trial: Trial, obligation: _Obligation) -> Refutation:
    values = exported_point(failure.point, trial.space)
    other = None if failure.other is None else exported_point(failure.other, trial.space)
    left, right = both_worded(failure.left, failure.right)
    slip = failure.slip or (str(failure.undefined) if failure.undefined else None)
    if obligation.sides:
        slip = _broken_implication(obligation, slip, left, right, isinstance(trial, Comparison))
        left, right = obligation.sides
    elif isinstance(trial, Comparison):
        slip = slip_behind(trial, failure)
    return Refutation(values, left, right, slip, other)


def _broken_implication(
    obligation: _Obligation, reason: str | None, left: str, right: str, has_sides: bool
) -> str:
    forward = obligation.sides == ("true", "false")
    failing = "second" if forward else "first"
    detail = f"the {failing} statement " + (
        f"fails: {reason}"
        if reason
        else f"has sides {left} and {right}"
        if has_sides
        else "is false"
    )
    if is_equation(obligation.premises[-1]) or is_equation(obligation.claim):
        return f"a solution is {'lost' if forward else 'gained'}: {detail}"
    return detail
