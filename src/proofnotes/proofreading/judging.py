"""The policy: what is said of a link, given what became of each of its readings."""

from collections.abc import Iterator
from itertools import islice

from proofnotes.checker.verdict import Status
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices, TooManyReadings, readings
from proofnotes.formulas.latex.sketch import Use, name_of, names_in
from proofnotes.proofreading import guards
from proofnotes.proofreading.cases import Case, Place
from proofnotes.proofreading.examining import Examination, Examiner, Trial
from proofnotes.proofreading.findings import Finding, Outcome, Unclaimed, undecided
from proofnotes.proofreading.gathering import Unreadable
from proofnotes.proofreading.links import has_form_of_definition, loosened, read_link, sides_at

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
        if self.case.sides[self.number].sign == ":=":
            return Outcome(Unclaimed.DEFINITION)
        if not self.claimed and has_form_of_definition(self.case, self.number):
            if not self.case.context.defined:
                return Outcome(Unclaimed.DEFINITION)
            if not self.strict:
                # It either restates what was said before, or defines the name anew.
                examiner = Examiner(self.case, Choices(), approximate=False)
                outcome = examiner.examine(link, only_by_definitions=True).outcome
                return outcome if outcome.passes else Outcome(Unclaimed.DEFINITION)
        if _is_condition(link) and not self.strict:
            return undecided("it states a condition")
        usual = self._usual()
        if any(each.outcome.passes for each, _ in usual):
            return _confirmation(usual)
        if self.number == 1 and self.case.in_implication and not self.claimed:
            return Outcome(Unclaimed.DEFINITION, "it is the premise of an implication")
        return self._failure(link, *usual[0])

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

    def _failure(self, link: tree.Link, examination: Examination, choices: Choices) -> Outcome:
        trial = examination.in_full if self.strict else examination.witness
        if trial is None:
            unsettled = examination.outcome.reason or "its definitions cannot be written out"
            return undecided(unsettled)
        outcome = trial.outcome(choices)
        if outcome.status is not Status.REFUTED:
            return outcome
        doubt = next(self._doubts(link, trial, examination.in_full, choices), None)
        if doubt is not None:
            return undecided(doubt)
        full = examination.in_full
        if full and full.verdict.status is Status.REFUTED and not any(x.source for x in full.used):
            trial = full  # so that in the counterexample a mean is the mean of the data
        return trial.explained(link, choices)

    def _doubts(
        self, link: tree.Link, trial: Trial, in_full: Trial | None, choices: Choices
    ) -> Iterator[str]:
        """The cheap ones come first, and the first is enough."""
        posed = trial.posed
        if posed.inexact:
            yield posed.inexact
        if not self.strict:
            yield from guards.doubts_from_the_text(self.case, self.number, link, trial)
            yield from choices.doubts
            if in_full and in_full.verdict.status is Status.UNDECIDED:
                yield "it could not be settled with the document's definitions written out"
        elif posed.uncertain and posed.setting.graph is None and posed.lone_symbols:
            yield f"it depends on {', '.join(posed.lone_symbols[:3])}, which should be defined"
        yield from guards.doubts_from_rounding(posed, self.approximate, self.strict)
        examiner = Examiner(self.case, choices, self.approximate)
        if examiner.holds_for_the_example(link):
            yield "it holds for the numbers of this section, but not in general"
        loose = None if self.strict else loosened(self.case, self.number, link)
        if loose and examiner.examine(loose).outcome.status is not Status.REFUTED:
            yield "its sides differ by a constant, of the kind that this chain drops"
        yield from guards.doubts_from_other_claims(self.case, posed, domains=not self.strict)
        yield from self._other_readings()

    def _other_readings(self) -> Iterator[str]:
        for other, choices in islice(readings(self._examine), 1, None):
            questions = " and ".join(fork.question for fork in choices.answers)
            if self.strict and any(fork.remote for fork in choices.answers):
                continue
            if isinstance(other, TooManyReadings):
                yield other.message
            elif not isinstance(other, FormulaError):
                trial = other.witness
                if other.outcome.passes:
                    yield f"it holds under another reading ({questions}); add brackets"
                elif trial and trial.verdict.status is Status.UNDECIDED and not self.strict:
                    yield f"another reading of it could not be settled ({questions})"


def _confirmation(usual: list[tuple[Examination, Choices]]) -> Outcome:
    """A tick needs every reading that is as natural as any other."""
    outcomes = [each.outcome for each, _ in usual]
    if not all(each.passes for each in outcomes):
        question = next(fork.question for _, choices in usual for fork in choices.answers)
        return undecided(f"it holds under one reading only: {question}; add brackets")
    return min(outcomes, key=lambda each: each.status is Status.PROVED)


def _is_condition(link: tree.Link) -> bool:
    """Such as 0 < p, 0 ≤ f(x) or a b ≠ 0, which taking names as positive would merely assume."""
    if not isinstance(link, tree.Relation) or link.sign == "=" or not names_in(link):
        return False
    return link.sign == "!=" or all(
        name_of(side) or isinstance(side, Use) or not names_in(side)
        for side in (link.left, link.right)
    )
