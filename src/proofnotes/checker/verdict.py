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
    all arithmetic was exact). `estimated` says that an error bound was an estimate on which two
    methods agreed. `obstacle` says why the points do not amount to a test, and what would help.
    """

    points: int = 0
    digits: int | None = None
    estimated: bool = False
    refutation: Refutation | None = None
    obstacle: str | None = None


@dataclass(frozen=True)
class Verdict:
    """`rules` names the proof rules used."""

    status: Status
    evidence: Evidence
    rules: tuple[str, ...] = ()

    @property
    def counterexample(self) -> Mapping[sympy.Basic, sympy.Basic] | None:
        refutation = self.evidence.refutation
        return None if refutation is None else refutation.values
