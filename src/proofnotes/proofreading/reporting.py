"""The findings as a linter prints them, and as JSON."""

from collections import Counter
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

from proofnotes.checker.verdict import Status
from proofnotes.deriving.failures import describe_counterexample
from proofnotes.proofreading.findings import Finding, Unclaimed
from proofnotes.proofreading.proofreader import Proofreading

LONGEST_ROW = 400
_WHERE_DEFINED = "wherever both sides are defined"


def as_json(finding: Finding) -> dict[str, Any]:
    outcome, example = finding.outcome, finding.outcome.counterexample
    judged = outcome.passes or outcome.status is Status.REFUTED
    return {
        "file": finding.source.file,
        "line": finding.source.line,
        "status": outcome.status.value,
        "step": finding.step,
        "left_line": finding.left_line,
        "left": finding.left,
        "relation": finding.relation,
        "right": finding.right,
        "reason": outcome.reason or None,
        "conditions": [*outcome.conditions, _WHERE_DEFINED] if judged else [],
        "rules": list(outcome.rules),
        "counterexample": example
        and {
            "points": [[value.text for value in point] for point in example.points],
            "left": example.left,
            "right": example.right,
            "slip": example.slip,
            "change": outcome.change or None,
        },
    }


def report_lines(result: Proofreading, *, verbose: bool = False) -> Iterator[str]:
    """The failures or, if `verbose`, every link; and then the counts."""
    yield from (f"{problem}" for problem in (*result.problems, *result.warnings))
    for finding in result.findings:
        if verbose or finding.fails:
            yield from _described(finding)
            yield ""
    yield from _summary(result, verbose)


def _described(finding: Finding) -> Iterator[str]:
    outcome = finding.outcome
    if outcome.status is Status.REFUTED:
        unless = "" if finding.required else ", unless something is assumed"
        yield f"{finding.source}: wrong: this step fails for the values below{unless}"
    else:
        yield f"{finding.source}: {outcome.status}" + (
            f": {outcome.reason}" if outcome.reason else ""
        )
    if finding.relation:
        where = f"   (line {finding.left_line})" if finding.left_line != finding.source.line else ""
        yield f"    {'':{len(finding.relation)}} {finding.left}{where}"
        yield f"    {finding.relation} {finding.right}"
    if outcome.counterexample:
        for row in describe_counterexample(outcome.counterexample):
            yield f"  {row if len(row) < LONGEST_ROW else shorten(row, LONGEST_ROW)}"
    if outcome.change:
        yield f"  What changed: {outcome.change}"
    if outcome.conditions and outcome.status is not Status.UNDECIDED:
        yield f"  Taking: {'; '.join([*outcome.conditions, _WHERE_DEFINED])}"


def _summary(result: Proofreading, verbose: bool) -> Iterator[str]:
    counts = Counter(finding.outcome.status for finding in result.findings)
    proved, tested = counts[Status.PROVED], counts[Status.TESTED]
    unchecked = [
        f"{counts[status]} {word}"
        for status, word in (
            (Status.UNDECIDED, "undecided"),
            (Unclaimed.DEFINITION, "defining a name"),
            (Unclaimed.SKIPPED, "skipped"),
        )
        if counts[status]
    ]
    others = len(result.findings) - proved - tested - counts[Status.REFUTED]
    yield (
        f"{_counted(len(result.findings), 'link')} in {_counted(result.files, 'file')}: "
        f"{proved + tested} confirmed ({proved} proved, {tested} tested), "
        f"{counts[Status.REFUTED]} wrong, {others} not checked"
        + (f" ({', '.join(unchecked)})." if unchecked else ".")
    )
    if result.findings and not verbose:
        yield (
            f"Undeclared symbols are taken as positive, {_WHERE_DEFINED}. "
            "--verbose lists each link with its conditions, or why it was not checked."
        )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
