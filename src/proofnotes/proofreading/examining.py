"""Examines one reading of a link: as it stands, with the document's definitions, and rounded."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, filterfalse, islice

from proofnotes.checker.judge import check
from proofnotes.checker.verdict import Evidence, Refutation, Status, Verdict
from proofnotes.deriving.checking import counterexample_record
from proofnotes.errors import ContradictionError, FormulaError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.sketch import name_of, names_in
from proofnotes.formulas.latex.statements import significant_digits
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.cases import Case
from proofnotes.proofreading.changes import describe_change
from proofnotes.proofreading.claims import rounding
from proofnotes.proofreading.claims.balance import may_balance
from proofnotes.proofreading.claims.opaque import UNCERTAIN
from proofnotes.proofreading.claims.posing import Posed, Poser, is_made_up_size
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.claims.thinness import ordinary_point
from proofnotes.proofreading.definitions import Definition, rewritings, unfolded
from proofnotes.proofreading.findings import Outcome, undecided

MOST_REWRITINGS = 24
MOST_CHECKS_BY_DEFINITIONS = 4


@dataclass(frozen=True)
class Trial:
    posed: Posed
    verdict: Verdict
    used: tuple[Definition, ...] = ()

    def outcome(self, choices: Choices) -> Outcome:
        verdict = self.verdict
        status = Status.TESTED if self.posed.sampled and verdict.status.passes else verdict.status
        cited = map(_cited, self.used)
        refutation = verdict.evidence.refutation
        return Outcome(
            status,
            verdict.evidence.obstacle or "" if status is Status.UNDECIDED else "",
            (*self.posed.conditions, *dict.fromkeys(cited), *choices.conventions),
            verdict.rules if status is Status.PROVED else (),
            counterexample_record(self._tidied(refutation)) if refutation else None,
        )

    def explained(self, link: tree.Link, choices: Choices) -> Outcome:
        """An alarm with what changed in the step, which says more than that it is proportional."""
        outcome = self.outcome(choices)
        claim, setting, example = self.posed.claim, self.posed.setting, outcome.counterexample

        def same(old: Node, new: Node) -> bool:
            return verdict_on(tree.Relation(old, new), setting).status.passes

        # With definitions put in, the claim no longer looks like what the author typed.
        change = describe_change(link, operator.eq) if self.used else describe_change(claim, same)
        if change and example and (example.slip or "").startswith("proportional"):
            example = replace(example, slip=None)
        return replace(outcome, counterexample=example, change=change)

    def _tidied(self, refutation: Refutation) -> Refutation:
        """Without the sizes that we made up, and in decimals where the author wrote decimals."""
        left, right = refutation.left, refutation.right
        if any(getattr(part, "typed", None) for part in descendants(self.posed.claim)):
            left, right = (
                f"{float(Fraction(each)):.6g}" if re.fullmatch(r"-?\d{1,99}/\d+", each) else each
                for each in (left, right)
            )
        values, others = (
            point and {name: value for name, value in point.items() if not is_made_up_size(name)}
            for point in (refutation.values, refutation.other_values)
        )
        return replace(refutation, values=values or {}, other_values=others, left=left, right=right)


@dataclass(frozen=True)
class Examination:
    """Where it fails, `witness` is the trial that best shows why, and `in_full` the one with every
    definition written out."""

    outcome: Outcome
    witness: Trial | None = None
    in_full: Trial | None = None


@lru_cache(maxsize=512)
def verdict_on(claim: Node, setting: Setting) -> Verdict:
    try:
        return check(claim, setting)
    except (ContradictionError, UnsupportedError, FormulaError) as error:
        return Verdict(Status.UNDECIDED, Evidence(obstacle=error.message))


class Examiner:
    def __init__(self, case: Case, choices: Choices, approximate: bool) -> None:
        self.poser = Poser(case.sketches, case.context, choices)
        self.definitions = dict(case.context.definitions)
        self.section = case.context.section
        self.choices, self.approximate = choices, approximate
        self._obstacle = "it has no variable to be proportional in"

    def examine(self, link: tree.Link, *, only_by_definitions: bool = False) -> Examination:
        for mean in self.poser.completer.means(link):
            self.definitions[mean.key] = (mean, *self.definitions.get(mean.key, ()))
        fixed = self.poser.fixed_names(link)
        failed: list[Trial] = []
        most = MOST_REWRITINGS // 4 if only_by_definitions else MOST_REWRITINGS
        as_written = None if only_by_definitions else self._best(link, ())
        if as_written and as_written.verdict.status.passes and self._hides_dependence(link):
            as_written = self._best(*unfolded(link, self.definitions, fixed, values=False))
        for trial in chain([as_written], self._by_definitions(link, fixed, most)):
            if trial and trial.verdict.status.passes:
                return Examination(trial.outcome(self.choices))
            failed += filter(None, [trial])
        if only_by_definitions:
            return Examination(undecided(self._obstacle))
        full_link, used = unfolded(link, self.definitions, fixed, values=False)
        in_full = self._best(full_link, used) if used else as_written
        if in_full and in_full.verdict.status.passes:
            if special := next(filterfalse(self._is_general, used), None):
                return Examination(undecided(f"it holds given {_cited(special)}, but not without"))
            return Examination(in_full.outcome(self.choices))
        trials = [*failed, *filter(None, [in_full])]
        trusted = [each for each in trials if all(map(self._is_trusted, each.used))]
        balanced = (each for each in trusted if not each.posed.lone_symbols)
        witness = next(chain(balanced, trusted), None)
        outcome = witness.outcome(self.choices) if witness else undecided(self._obstacle)
        return Examination(outcome, witness, in_full)

    def holds_for_the_example(self, link: tree.Link) -> bool:
        """Whether the numbers that this section gives to its names make the link true."""
        full_link, used = unfolded(
            link, self.definitions, self.poser.fixed_names(link), values=True
        )
        trial = self._best(full_link, used) if any(each.is_value for each in used) else None
        return trial is not None and trial.verdict.status.passes

    def _hides_dependence(self, link: tree.Link) -> bool:
        """After y = x², the derivative of x y by x may not hold y fixed."""
        for part in descendants(link):
            if isinstance(part, tree.Derivative | tree.Limit | tree.Integral):
                varied = name_of(part.by if isinstance(part, tree.Derivative) else part.variable)
                for key in set(names_in(part.body)) - {varied}:
                    latest = self.definitions.get(key, ())[:1]
                    if any(varied in unbound_names(each.body) for each in latest):
                        return True
        return False

    @staticmethod
    def _is_general(definition: Definition) -> bool:
        """A passing remark such as "if a = b" is a special case, in which a slip may vanish."""
        return definition.declared or not definition.is_alias

    def _is_trusted(self, definition: Definition) -> bool:
        """Whether a failure with this definition put in is the step's fault, and not our choice."""
        if definition.declared or definition.source is None:
            return True
        rivals = {
            each.source
            for each in self.definitions[definition.key]
            if each.section == self.section and type(each.head) is type(definition.head)
        }
        general = not definition.is_value and not isinstance(definition.head, UNCERTAIN)
        return general and not definition.later and rivals == {definition.source}

    def _by_definitions(self, link: tree.Link, fixed: set[str], most: int) -> Iterator[Trial]:
        """Only rewritings after which both sides have the same symbols are worth a check."""
        trials = (
            self._best(rewritten, used, balanced_only=True)
            for rewritten, used in islice(rewritings(link, self.definitions, fixed), most)
            if may_balance(rewritten)
        )
        return islice(filter(None, trials), MOST_CHECKS_BY_DEFINITIONS)

    def _best(
        self, link: tree.Link, used: tuple[Definition, ...], *, balanced_only: bool = False
    ) -> Trial | None:
        """The first trial that passes, or else the one whose failure says the most."""
        trials: list[Trial] = []
        try:
            for posed in self.poser.pose(link):
                unbalanced = balanced_only and posed.lone_symbols and not posed.is_all_probability
                if unbalanced or (trials and posed.is_beyond_probability):
                    continue
                trials.append(self._trial(posed, used))
                if trials[-1].verdict.status.passes:
                    return trials[-1]
        except FormulaError as error:
            self._obstacle = self._obstacle if used else error.message
        return max(trials, key=_weight, default=None)

    def _trial(self, posed: Posed, used: tuple[Definition, ...]) -> Trial:
        claim = posed.claim
        verdict = verdict_on(claim, posed.setting)
        probe = ordinary_point(posed) if verdict.status.passes else None
        if probe and verdict_on(*probe).status is not Status.REFUTED:
            thin = "both sides are defined only at special values, such as two being equal"
            return Trial(posed, Verdict(Status.UNDECIDED, Evidence(obstacle=thin)), used)
        if (
            verdict.status is Status.REFUTED
            and isinstance(claim, tree.Relation)
            and claim.sign == "="
        ):
            # A bare number must follow from the digits on the left, as they are printed.
            rounded = rounding.to_printed_precision(
                claim, approximate=self.approximate, inputs=not significant_digits(claim.right)
            )
            if rounded and (loosely := verdict_on(rounded, posed.setting)).status.passes:
                conditions = (*posed.conditions, "to the printed precision")
                return Trial(replace(posed, conditions=conditions), loosely, used)
        return Trial(posed, verdict, used)


def _cited(definition: Definition) -> str:
    where = f" (line {definition.source.line})" if definition.source else ""
    return f"{show(definition.head)} = {show(definition.body)}{where}"


def _weight(trial: Trial) -> tuple[bool, ...]:
    posed = trial.posed
    is_model = posed.setting.graph is not None
    is_plain_algebra = not (is_model or posed.inexact or posed.lone_symbols)
    has_table = posed.is_all_probability and trial.verdict.status is Status.REFUTED
    return is_plain_algebra, has_table, not is_model, not posed.inexact
