"""Examines one reading of a link: as it stands, with the document's definitions, and rounded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from proofnotes.checker.judge import check
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.deriving.checking import counterexample_record
from proofnotes.errors import ContradictionError, FormulaError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node
from proofnotes.proofreading.cases import Case
from proofnotes.proofreading.claims import rounding
from proofnotes.proofreading.claims.posing import Posed, Poser
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.definitions import Definition, rewritings, unfolded
from proofnotes.proofreading.findings import Outcome, undecided

MOST_CHECKS_BY_DEFINITIONS = 4


@dataclass(frozen=True)
class Trial:
    posed: Posed
    verdict: Verdict
    used: tuple[Definition, ...] = ()

    def outcome(self, choices: Choices) -> Outcome:
        verdict = self.verdict
        status = Status.TESTED if self.posed.sampled and verdict.status.passes else verdict.status
        cited = [
            f"{show(each.head)} = {show(each.body)}"
            + (f" (line {each.source.line})" if each.source else "")
            for each in self.used
        ]
        refutation = verdict.evidence.refutation
        return Outcome(
            status,
            verdict.evidence.obstacle or "" if status is Status.UNDECIDED else "",
            (*self.posed.conditions, *dict.fromkeys(cited), *choices.conventions),
            verdict.rules if status is Status.PROVED else (),
            counterexample_record(refutation) if refutation else None,
        )


@dataclass(frozen=True)
class Examination:
    """`as_written` is the trial without definitions, and `in_full` the one with all of them."""

    outcome: Outcome
    as_written: Trial | None = None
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
        self.choices, self.approximate = choices, approximate

    def examine(self, link: tree.Link, *, only_by_definitions: bool = False) -> Examination:
        for mean in self.poser.completer.means(link):
            self.definitions[mean.key] = (mean, *self.definitions.get(mean.key, ()))
        fixed = self.poser.fixed_names(link)
        obstacle = "nothing in it varies"
        written: list[Trial] = []
        try:
            written = [] if only_by_definitions else self._trials(link, ())
        except FormulaError as error:
            obstacle = error.message
        if passed := _passing(written):
            return Examination(passed.outcome(self.choices))
        for trials in self._by_definitions(link, fixed):
            if passed := _passing(trials):
                return Examination(passed.outcome(self.choices))
        full_link, used = unfolded(link, self.definitions, fixed, values=False)
        full = written
        if used and not only_by_definitions:
            try:
                full = self._trials(full_link, used)
            except FormulaError:
                full = []
        if passed := _passing(full):
            return Examination(passed.outcome(self.choices))
        as_written, in_full = _most_telling(written), _most_telling(full)
        shown = as_written or in_full
        return Examination(
            shown.outcome(self.choices) if shown else undecided(obstacle), as_written, in_full
        )

    def holds_for_the_example(self, link: tree.Link) -> bool:
        """Whether the numbers that this section gives to its names make the link true."""
        full_link, used = unfolded(
            link, self.definitions, self.poser.fixed_names(link), values=True
        )
        try:
            return (
                any(each.is_value for each in used)
                and _passing(self._trials(full_link, used)) is not None
            )
        except FormulaError:
            return False

    def _by_definitions(self, link: tree.Link, fixed: set[str]) -> Iterator[list[Trial]]:
        """Only rewritings after which both sides have the same symbols are worth a check."""
        checks = 0
        for rewritten, used in rewritings(link, self.definitions, fixed):
            try:
                trials = self._trials(rewritten, used, balanced_only=True)
            except FormulaError:
                continue
            yield trials
            checks += bool(trials)
            if checks == MOST_CHECKS_BY_DEFINITIONS:
                return

    def _trials(
        self, link: tree.Link, used: tuple[Definition, ...], *, balanced_only: bool = False
    ) -> list[Trial]:
        """Up to the first that passes."""
        trials: list[Trial] = []
        try:
            for posed in self.poser.pose(link):
                if not (balanced_only and posed.lone_symbols and posed.setting.graph is None):
                    trials.append(self._trial(posed, used))
                    if trials[-1].verdict.status.passes:
                        break
        except FormulaError:
            if not trials:
                raise
        return trials

    def _trial(self, posed: Posed, used: tuple[Definition, ...]) -> Trial:
        claim = posed.claim
        verdict = verdict_on(claim, posed.setting)
        if (
            verdict.status is Status.REFUTED
            and isinstance(claim, tree.Relation)
            and claim.sign == "="
        ):
            rounded = rounding.to_printed_precision(claim, approximate=self.approximate)
            if rounded and (loosely := verdict_on(rounded, posed.setting)).status.passes:
                conditions = (*posed.conditions, "to the printed precision")
                return Trial(replace(posed, conditions=conditions), loosely, used)
        return Trial(posed, verdict, used)


def _passing(trials: list[Trial]) -> Trial | None:
    return trials[-1] if trials and trials[-1].verdict.status.passes else None


def _most_telling(trials: list[Trial]) -> Trial | None:
    """The first of the most exact trials: a claim in full says more than one with stand-ins."""
    return min(
        trials,
        key=lambda each: (each.posed.setting.graph is None, bool(each.posed.inexact)),
        default=None,
    )
