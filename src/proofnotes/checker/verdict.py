"""What the checker says of a claim, and the evidence for it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # cached records import this file, and must not wait for SymPy
    import sympy


class Status(StrEnum):
    """From the weakest to the strongest."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    TESTED = "tested"
    PROVED = "proved"

    @property
    def passes(self) -> bool:
        return self in (Status.TESTED, Status.PROVED)


@dataclass(frozen=True)
class JointTable:
    """A small joint distribution: the variables' values in each row, and that row's probability."""

    variables: tuple[sympy.Basic, ...]
    rows: tuple[tuple[tuple[int | Fraction, ...], Fraction], ...]


@dataclass(frozen=True)
class Refutation:
    """Where a claim fails. All text is plain, for a student to read.

    `values` maps symbols, members such as x[1], matrices and arbitrary functions to exact values.
    A claim that needs two points, such as a proportionality, has the second in `other_values`.
    `left` and `right` are the sides' values there: "3/4", "0.6931", "undefined" or "diverges".
    """

    values: Mapping[sympy.Basic, sympy.Basic]
    left: str
    right: str
    slip: str | None = None
    other_values: Mapping[sympy.Basic, sympy.Basic] | None = None
    table: JointTable | None = None


@dataclass(frozen=True)
class Evidence:
    """What a counterexample search found.

    `points` counts the points at which the claim was seen to hold, to `digits` digits (None where
    exact arithmetic or disjoint error bounds decided each). `estimated` says that an error bound
    was an estimate on which two methods agreed. `obstacle` says why the points do not amount to a
    test, and what would help.
    """

    points: int = 0
    digits: int | None = None
    estimated: bool = False
    refutation: Refutation | None = None
    obstacle: str | None = None


@dataclass(frozen=True)
class Verdict:
    """`rules` names the proof rules used. `str` gives the verdict in plain words."""

    status: Status
    evidence: Evidence
    rules: tuple[str, ...] = ()

    @property
    def counterexample(self) -> Mapping[sympy.Basic, sympy.Basic] | None:
        refutation = self.evidence.refutation
        return None if refutation is None else refutation.values

    @property
    def summary(self) -> str:
        """What the verdict rests on, in a sentence or two."""
        searched = f"found no counterexample {_searched(self.evidence)}."
        match self.status:
            case Status.PROVED:
                rules = ", ".join(self.rules) or "both sides being the same"
                return f"Proved by: {rules}. A search {searched}"
            case Status.TESTED:
                return f"Not proved, but a search {searched}"
            case Status.REFUTED if self.evidence.estimated:
                return "Refuted by two numerical methods that agree."
            case Status.REFUTED:
                return "Refuted by a counterexample."
        return f"Undecided: {self.evidence.obstacle}"

    def __str__(self) -> str:
        found = self.evidence.refutation
        if found is None:
            return self.summary
        points = [
            ", ".join(f"{name} = {' '.join(str(value).split())}" for name, value in point.items())
            for point in (found.values, found.other_values)
            if point
        ]
        rows = [self.summary, *[f"At {'; and at '.join(points)}:"] * bool(points)]
        rows += [f"  left side:  {found.left}", f"  right side: {found.right}"]
        return "\n".join(rows + [f"Likely slip: {found.slip}"] * bool(found.slip))


def _searched(evidence: Evidence) -> str:
    text = f"at {evidence.points} point{'s' * (evidence.points != 1)}"
    if evidence.digits is not None:
        text += f", to {evidence.digits} digits"
    if evidence.estimated:
        return f"{text} (estimated by two methods that agree)"
    return text if evidence.digits else f"{text}, each decided exactly"
