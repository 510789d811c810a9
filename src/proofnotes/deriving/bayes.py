"""From a kernel to a distribution, and from there to a posterior that later lines may use."""

from collections.abc import Sequence

import sympy

from proofnotes.checker.judge import is_proved
from proofnotes.deriving.conditions import declared_signs
from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.lines import Chain
from proofnotes.deriving.records import Kind
from proofnotes.deriving.sheet import Sheet
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.setting import Density, Setting
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, replace_parts, substitute

_GROUNDS = (
    "Checked here: the right side integrates to 1. The lines above make the sides proportional."
)


def named_parameters(law: Distribution, names: Sequence[str]) -> list[tree.Named]:
    """A later parameter's name is used inside an earlier one, as a covariance is in a mean."""
    if len(names) > len(law.parameters):
        raise FormulaError(f"{len(names)} names are too many for {printed(law.name()).text}")
    named: dict[Node, Node] = {}
    found = []
    for name, value in reversed(list(zip(names, law.parameters, strict=False))):
        body = replace_parts(value, named.get)
        found.append(tree.Named(tree.Definition(name_latex(name), (), body)))
        named[value] = found[-1]
    return found[::-1]


def began_at_density_of(outcome: Variable, sheet: Sheet) -> bool:
    whole = sheet.current().whole
    head = whole.left if whole else sheet.current().latest
    return bool(sheet.model) and isinstance(head, tree.Probability) and head.outcomes == (outcome,)


def require_whole_range(law: Distribution, outcome: Variable, sheet: Sheet) -> None:
    """A kernel on part of a family's range is a truncated distribution, and not that family's."""
    conditions = [each for each in sheet.grounds.given if outcome in free_variables(each)]
    anywhere = outcome
    if isinstance(outcome.symbol, sympy.Symbol):
        conditions += declared_signs([outcome])
        anywhere = Variable(sympy.Symbol(outcome.symbol.name, real=True))
    support = law.support(anywhere)
    others = tuple(each for each in sheet.grounds.given if each not in conditions)
    for condition in conditions:
        stated = substitute(condition, {outcome: anywhere})
        if stated not in support and not is_proved(stated, Setting(support + others)):
            raise FormulaError(
                f"{printed(condition).text} leaves out part of the range of "
                f"{printed(law.name()).text}"
            )


def normalise(law: Distribution, outcome: Variable, sheet: Sheet, label: str | None) -> None:
    """Two densities that are proportional on all of their support, each of total 1, are equal."""
    whole = sheet.current().whole
    assert isinstance(whole, tree.Proportional) and isinstance(whole.left, tree.Probability)
    assert sheet.model
    support, known = law.total(outcome, outcome), sheet.model.densities
    if not any(each.variable == outcome and each.support == support for each in known):
        raise FormulaError(f"the model must give {outcome.symbol} a prior on the same range")
    density = law.density(outcome)
    has_total_one = tree.Relation(law.total(density, outcome), tree.number(1))
    conclusion = tree.Relation(whole.left, density)
    reason = "both sides integrate to 1"
    sheet.add(
        Kind.STEP,
        has_total_one,
        reason,
        label,
        shown=conclusion,
        grounds=_GROUNDS,
        rests_on=sheet.current().length,
    )
    sheet.chain = Chain(density, conclusion, length=1)
    sheet.conclude(density)
    observed = frozenset(each for each in whole.left.given if isinstance(each, Variable))
    if len(observed) == len(whole.left.given):
        sheet.grounds.learn(Density(outcome, observed, density, support))
