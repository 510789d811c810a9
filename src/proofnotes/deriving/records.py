"""A checked derivation as plain data: all that a page, a ledger or a terminal shows of it."""

from dataclasses import dataclass
from enum import StrEnum

from proofnotes.checker.verdict import Status
from proofnotes.errors import Source
from proofnotes.formulas.printed import Printed


class Kind(StrEnum):
    STEP = "step"
    DEFINITION = "definition"
    ASSUMED = "assumed"
    PITFALL = "pitfall"


@dataclass(frozen=True)
class CounterexampleRecord:
    """`points` has one tuple of equations such as N = 2, or two where the claim needs two."""

    points: tuple[tuple[Printed, ...], ...]
    left: str
    right: str
    slip: str | None = None
    table_header: tuple[Printed, ...] = ()
    table_rows: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class LineRecord:
    """One row: `left relation right`. Its reason and evidence are plain text.

    Where `continues` is set, the left side is the row above's right side and is not shown. A row
    that is one whole statement has no left side and no relation. `status` is None for definitions
    and assumed lines. A `label` such as "eq-mle" numbers the row, so that pages can cite it.
    """

    kind: Kind
    left: Printed | None
    relation: Printed | None
    right: Printed
    continues: bool
    reason: str
    source: Source
    label: str | None = None
    conditions: tuple[Printed, ...] = ()
    status: Status | None = None
    evidence: str = ""
    rules: tuple[str, ...] = ()
    points: int = 0
    counterexample: CounterexampleRecord | None = None
    advice: str = ""

    @property
    def passes(self) -> bool:
        if self.kind is Kind.PITFALL:
            return self.status is Status.REFUTED
        return self.status is None or self.status.passes


@dataclass(frozen=True)
class DerivationRecord:
    """`result` is the value alone; `statement` is the whole equation, for a formula sheet.

    `name` and each of `uses` read "module.function". `own_status` covers these lines only: the
    derivation is no stronger than those that it uses. `definitions` are the equations for the
    names in `statement`. Beside the `conditions`, the lines rest on `model`, and on `domains`: what
    their symbols were declared to be.
    """

    name: str
    title: str
    source: Source
    conditions: tuple[Printed, ...]
    lines: tuple[LineRecord, ...]
    result: Printed | None = None
    statement: Printed | None = None
    uses: tuple[str, ...] = ()
    definitions: tuple[Printed, ...] = ()
    domains: tuple[Printed, ...] = ()
    model: tuple[Printed, ...] = ()

    @property
    def own_status(self) -> Status:
        steps = [line.status for line in self.lines if line.kind is Kind.STEP and line.status]
        return min(steps, key=list(Status).index, default=Status.PROVED)
