"""Checks a line and writes down all that the reader will see of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import sympy

from proofnotes.checker.judge import check
from proofnotes.checker.verdict import Refutation, Status, Verdict
from proofnotes.deriving.conditions import (
    declared_functions,
    declared_kinds,
    declared_signs,
    printed_conditions,
)
from proofnotes.deriving.lines import Line
from proofnotes.deriving.records import CounterexampleRecord, Kind, LineRecord
from proofnotes.errors import ContradictionError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing import printed, printed_sides
from proofnotes.formulas.walk import free_variables

_IS_DEFINED_AS = Printed(":=", "is defined as", ":=")


def record_lines(lines: Sequence[Line]) -> tuple[LineRecord, ...]:
    records: list[LineRecord] = []
    for line in lines:
        records.append(_no_stronger(record_line(line), records[len(records) - line.rests_on :]))
    return tuple(records)


def _no_stronger(record: LineRecord, grounds: Sequence[LineRecord]) -> LineRecord:
    """A line that concludes from those above it is as weak as they are."""
    statuses = {each.status for each in grounds}
    if not record.passes:
        return record
    if not all(each.passes for each in grounds):
        status, kind, words = Status.UNDECIDED, record.kind, "does not pass"
    elif any(each.kind is Kind.ASSUMED for each in grounds):
        status, kind, words = None, Kind.ASSUMED, "is assumed"
    elif Status.TESTED in statuses:
        status, kind, words = Status.TESTED, record.kind, "is tested, and not proved"
    else:
        return record
    evidence = f"It follows from the lines above, one of which {words}."
    return replace(record, kind=kind, status=status, evidence=evidence, rules=())


def record_line(line: Line) -> LineRecord:
    shown = line.shown or line.claim
    left, relation, right = (
        printed_sides(shown) if isinstance(shown, tree.Link) else (None, None, printed(shown))
    )
    if line.kind is Kind.DEFINITION:
        evidence = "A definition: it introduces a name, and claims nothing."
        return LineRecord(
            line.kind,
            left,
            _IS_DEFINED_AS,
            right,
            False,
            line.reason,
            line.source,
            line.label,
            evidence=evidence,
        )
    verdict = _verdict(line)
    refutation = verdict.evidence.refutation
    taken_on_trust = line.kind is Kind.ASSUMED and refutation is None
    return LineRecord(
        line.kind,
        left,
        relation,
        right,
        line.continues,
        line.reason,
        line.source,
        line.label,
        conditions=_conditions(line),
        status=None if taken_on_trust else verdict.status,
        evidence="Assumed: the author's word, not checked."
        if taken_on_trust
        else _evidence(line, verdict),
        rules=() if taken_on_trust else verdict.rules,
        points=0 if taken_on_trust else verdict.evidence.points,
        counterexample=counterexample_record(refutation) if refutation else None,
        advice="" if verdict.status.passes else line.advice,
    )


def _verdict(line: Line) -> Verdict:
    try:
        return check(line.claim, line.setting)
    except ContradictionError as error:
        raise ContradictionError(error.message, line.source) from error


def _conditions(line: Line) -> tuple[Printed, ...]:
    variables = free_variables(tree.And((line.claim, *line.setting.given)))
    signs = printed_conditions([*line.setting.given, *declared_signs(variables)])
    return (*line.premises, *signs, *declared_kinds(variables), *declared_functions(line.claim))


def _evidence(line: Line, verdict: Verdict) -> str:
    return " ".join(filter(None, (_meaning(line.claim), verdict.summary, line.grounds)))


def _meaning(claim: tree.Node) -> str:
    """What a relation's sign leaves unsaid."""
    match claim:
        case tree.Proportional(variables=variables) | tree.UpToConstant(variables=variables):
            hidden = "positive factor" if isinstance(claim, tree.Proportional) else "constant"
            names = " or ".join(printed(each).text for each in variables)
            return f"The {hidden} left out does not depend on {names}."
        case tree.Rounded(digits=digits):
            return f"Rounded to {digits} significant digits."
    return ""


def counterexample_record(refutation: Refutation) -> CounterexampleRecord:
    points = [each for each in (refutation.values, refutation.other_values) if each is not None]
    table = refutation.table
    return CounterexampleRecord(
        tuple(map(_equations, points)),
        refutation.left,
        refutation.right,
        refutation.slip,
        tuple(printed(arrange(each)) for each in table.variables) if table else (),
        tuple((*map(str, row), str(chance)) for row, chance in table.rows) if table else (),
    )


def _equations(values: Mapping[sympy.Basic, sympy.Basic]) -> tuple[Printed, ...]:
    return tuple(printed(_equation(name, value)) for name, value in values.items())


def _equation(name: sympy.Basic, value: sympy.Basic) -> tree.Node:
    if isinstance(value, sympy.Lambda):
        name, value = name(*value.variables), value.expr
    return tree.Relation(arrange(name), arrange(value))
