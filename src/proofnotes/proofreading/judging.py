"""The policy: what is said of a link, given what became of each of its readings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofnotes.checker.verdict import Status
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices, TooManyReadings, readings
from proofnotes.formulas.latex.sketch import Use, name_of, names_in
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading import guards
from proofnotes.proofreading.cases import Case, Place
from proofnotes.proofreading.claims.densities import family_named
from proofnotes.proofreading.claims.opaque import UNCERTAIN
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.definitions import definition_of, key_of
from proofnotes.proofreading.examining import Examination, Examiner
from proofnotes.proofreading.findings import Finding, Outcome, Unclaimed, undecided
from proofnotes.proofreading.gathering import Unreadable
from proofnotes.proofreading.links import loosened, read_link, sides_at

_SIGNS = {
    r"\propto": "∝",
    r"\approx": "≈",
    r"\leq": "≤",
    r"\geq": "≥",
    r"\neq": "≠",
    r"\equiv": "≡",
    r"\implies": "⇒",
    r"\iff": "⇔",
}


def judge_case(case: Case | Unreadable, strict: bool) -> list[Finding]:
    if isinstance(case, Unreadable):
        outcome = Outcome(Unclaimed.SKIPPED) if case.mark == "skip" else undecided(case.reason)
        return [
            Finding(
                case.source,
                case.source.line,
                "",
                "",
                "",
                outcome,
                False,
                strict or case.mark == "claim",
            )
        ]
    return [_finding(case, place, strict or place.mark == "claim") for place in case.places]


def _finding(case: Case, place: Place, strict: bool) -> Finding:
    number = place.number
    sign = case.sides[number].sign if number else case.connective
    left, right = sides_at(case, number)
    outcome = (
        Outcome(Unclaimed.SKIPPED)
        if place.mark == "skip"
        else _Judge(case, place, strict).outcome()
    )
    step = number == 0 or (number > 1 and case.sides[number].starts_row)
    return Finding(
        place.source, place.left_line, left, _SIGNS.get(sign, sign), right, outcome, step, strict
    )


class _Judge:
    def __init__(self, case: Case, place: Place, strict: bool) -> None:
        self.case, self.number, self.strict = case, place.number, strict
        self.claimed = place.mark == "claim"
        self.approximate = case.sides[place.number].sign == r"\approx"

    def outcome(self) -> Outcome:
        try:
            link = read_link(self.case, self.number, Choices())
        except FormulaError as error:
            return undecided(error.message)
        if self._defines(link):
            return self._definition(link)
        if self.number == 1 and self.case.in_implication and not self.claimed:
            outcome = self._confirmation(self._usual())
            return outcome if outcome.passes else Outcome(Unclaimed.DEFINITION, "it is a premise")
        if self._is_condition(link) and not self.strict:
            return undecided("it states a condition")
        usual = self._usual()
        (first, choices), *_ = usual
        if (
            any(each.outcome.passes for each, _ in usual)
            or first.as_written is None
            and first.in_full is None
        ):
            return self._confirmation(usual)
        return self._failure(link, first, choices)

    def _examine(self, choices: Choices) -> Examination:
        link = read_link(self.case, self.number, choices)
        return Examiner(self.case, choices, self.approximate).examine(link)

    def _usual(self) -> list[tuple[Examination, Choices]]:
        found = readings(self._examine, usual_only=True)
        return [
            (
                Examination(undecided(each.message)) if isinstance(each, FormulaError) else each,
                choices,
            )
            for each, choices in found
        ]

    @staticmethod
    def _confirmation(usual: list[tuple[Examination, Choices]]) -> Outcome:
        """A tick needs every reading that is as natural as any other."""
        outcomes = [each.outcome for each, _ in usual]
        if any(each.passes for each in outcomes) and not all(each.passes for each in outcomes):
            question = next(fork.question for _, choices in usual for fork in choices.answers)
            return undecided(f"it holds under one reading only: {question}; add brackets")
        return min(outcomes, key=lambda each: each.status is Status.PROVED)

    def _defines(self, link: tree.Link) -> bool:
        sign = self.case.sides[self.number].sign
        if sign == ":=":
            return True
        if (
            self.claimed
            or self.number == 0
            or not (
                isinstance(
                    link, tree.Relation | tree.Optimiser | tree.Proportional | tree.UpToConstant
                )
                and sign in ("=", r"\equiv", r"\propto")
            )
        ):
            return False
        left, right = self.case.sketches[self.number - 1 : self.number + 1]
        if left is None or right is None:
            return False
        if self.number > 1:
            earlier = names_in(*filter(None, self.case.sketches[: self.number]))
            is_fresh = name_of(right) not in (None, *earlier, *self.case.context.definitions)
            return is_fresh and sign == r"\equiv"
        if definition_of(left, right, None) is None or (
            isinstance(left, Use) and family_named(left)
        ):
            return False
        return not (
            isinstance(left, UNCERTAIN)
            and any(isinstance(part, UNCERTAIN) for part in descendants(right))
        )

    def _definition(self, link: tree.Link) -> Outcome:
        """A name that has been defined before is checked against that, where the two agree."""
        left = self.case.sketches[self.number - 1]
        derived = isinstance(left, tree.Derivative) and bool(
            self.case.context.definitions.get(key_of(left.body))
        )
        if not (self.case.context.defined or derived) or self.case.sides[self.number].sign == ":=":
            return Outcome(Unclaimed.DEFINITION)
        if not self.strict:
            choices = Choices()
            outcome = (
                Examiner(self.case, choices, False).examine(link, only_by_definitions=True).outcome
            )
            return outcome if outcome.passes else Outcome(Unclaimed.DEFINITION)
        usual = self._usual()
        first, choices = usual[0]
        return (
            self._confirmation(usual)
            if first.outcome.passes or first.in_full is None
            else self._failure(link, first, choices)
        )

    @staticmethod
    def _is_condition(link: tree.Link) -> bool:
        plain = [name_of(side) or not names_in(side) for side in (link.left, link.right)]
        return (
            isinstance(link, tree.Relation)
            and link.sign != "="
            and all(plain)
            and bool(names_in(link))
        )

    def _failure(self, link: tree.Link, examination: Examination, choices: Choices) -> Outcome:
        trial = (
            examination.in_full if self.strict else examination.as_written or examination.in_full
        )
        if trial is None:
            return undecided("it cannot be checked with its definitions written out")
        outcome = trial.outcome(choices)
        if outcome.status is not Status.REFUTED:
            return outcome
        doubt = next(self._doubts(link, examination, choices), None)
        if doubt is None:
            return outcome
        return replace(outcome, status=Status.UNDECIDED, reason=doubt, counterexample=None)

    def _doubts(self, link: tree.Link, examination: Examination, choices: Choices) -> Iterator[str]:
        """The cheap ones come first, and the first is enough."""
        trial = (
            examination.in_full if self.strict else examination.as_written or examination.in_full
        )
        assert trial
        posed = trial.posed
        if not self.strict:
            yield from guards.doubts_from_the_text(self.case, self.number, link, trial)
            yield from choices.doubts
            if (
                examination.in_full is None
                or examination.in_full.verdict.status is not Status.REFUTED
            ):
                yield "it could not be settled with the document's definitions written out"
        elif posed.uncertain and posed.setting.graph is None and posed.lone_symbols:
            yield f"it depends on {', '.join(posed.lone_symbols[:3])}, which should be defined"
        if posed.inexact:
            yield posed.inexact
        yield from guards.doubts_from_rounding(posed, self.approximate, self.strict)
        if Examiner(self.case, choices, self.approximate).holds_for_the_example(link):
            yield "it holds for the numbers of this section, but not in general"
        if not self.strict and (loose := loosened(self.case, self.number, link)):
            if Examiner(self.case, choices, False).examine(loose).outcome.passes:
                yield "it holds only up to a constant, which this chain drops elsewhere"
        yield from guards.doubts_from_other_claims(self.case, posed, domains=not self.strict)
        yield from self._other_readings()

    def _other_readings(self) -> Iterator[str]:
        for other, choices in islice(readings(self._examine), 1, None):
            questions = " and ".join(fork.question for fork in choices.answers)
            if isinstance(other, TooManyReadings):
                yield other.message
            elif not isinstance(other, FormulaError):
                trial = other.in_full or other.as_written
                if other.outcome.passes:
                    yield f"it holds under another reading ({questions}); add brackets or declare it"
                elif trial and trial.verdict.status is Status.UNDECIDED and not self.strict:
                    yield f"another reading of it could not be settled ({questions})"
