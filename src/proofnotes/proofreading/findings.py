"""What is said of one link, as plain data."""

from dataclasses import dataclass
from enum import StrEnum

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import CounterexampleRecord
from proofnotes.errors import Source


class Unclaimed(StrEnum):
    """A link that has no verdict, since it claims nothing or the author asked for none."""

    DEFINITION = "definition"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Outcome:
    """`conditions` are all that the verdict rests on. `reason` says why there is none.

    `change` names the parts in which the sides of a wrong step differ.
    """

    status: Status | Unclaimed
    reason: str = ""
    conditions: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    counterexample: CounterexampleRecord | None = None
    change: str = ""

    @property
    def passes(self) -> bool:
        return isinstance(self.status, Status) and self.status.passes


def undecided(reason: str) -> Outcome:
    return Outcome(Status.UNDECIDED, reason)


@dataclass(frozen=True)
class Finding:
    """`source` is where the right side starts. A `step` leads from one row of a chain to the next.

    A `required` link is a failure if it is undecided.
    """

    source: Source
    left_line: int
    left: str
    relation: str
    right: str
    outcome: Outcome
    step: bool
    required: bool

    @property
    def fails(self) -> bool:
        status = self.outcome.status
        return status is Status.REFUTED or (self.required and status is Status.UNDECIDED)
