"""Where a formula can be read in more ways than one, and how to go through those readings."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from proofnotes.errors import FormulaError

T = TypeVar("T")
MOST_READINGS = 24


@dataclass(frozen=True)
class Fork:
    """A question about a formula. Its first answer is the usual one, unless it is `even`.

    The other answers to a `remote` one are slips of the pen, more than they are readings.
    """

    question: str
    answers: int = 2
    even: bool = False
    remote: bool = False


@dataclass
class Choices:
    """The answers that make one reading, and a record of what that reading had to ask.

    `doubts` say why a failure would not show that the author is wrong. `conventions` say what was
    taken for granted, for the verdict to print.
    """

    answers: Mapping[Fork, int] = field(default_factory=dict)
    forks: dict[Fork, None] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)
    conventions: dict[str, None] = field(default_factory=dict)

    def pick(
        self, question: str, answers: int = 2, *, even: bool = False, remote: bool = False
    ) -> int:
        fork = Fork(question, answers, even, remote)
        self.forks[fork] = None
        return self.answers.get(fork, 0)

    def doubt(self, reason: str) -> None:
        self.doubts[reason] = None

    def assume(self, convention: str) -> None:
        self.conventions[convention] = None


def readings(
    read: Callable[[Choices], T], *, usual_only: bool = False
) -> Iterator[tuple[T | FormulaError, Choices]]:
    """Each reading or the reason that it fails, those nearest the usual one first."""
    waiting: deque[dict[Fork, int]] = deque([{}])
    seen = set()
    for _ in range(MOST_READINGS):
        if not waiting:
            return
        choices = Choices(waiting.popleft())
        try:
            yield read(choices), choices
        except FormulaError as error:
            yield error, choices
        for fork in choices.forks:
            if fork in choices.answers or (usual_only and not fork.even):
                continue
            for answer in range(1, fork.answers):
                answers = {**choices.answers, fork: answer}
                if (key := frozenset(answers.items())) not in seen:
                    seen.add(key)
                    waiting.append(answers)
    if waiting:
        yield TooManyReadings(f"it can be read in more than {MOST_READINGS} ways"), Choices()


class TooManyReadings(FormulaError):
    """Some readings were not tried."""
