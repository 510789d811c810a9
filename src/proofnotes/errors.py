"""The errors that users see, each with a place and what to do."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Source:
    """A place in a user's file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class ProofnotesError(Exception):
    """The mathematics or the document is wrong."""

    exit_status = 1

    def __init__(self, message: str, source: Source | None = None) -> None:
        super().__init__(message, source)
        self.message = message
        self.source = source

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


class SetupError(ProofnotesError):
    """The call or the set-up is wrong."""

    exit_status = 2


class FormulaError(ProofnotesError):
    """A formula cannot be read."""


class ShapeError(FormulaError):
    """The shapes of matrices do not fit."""


class UnsupportedError(ProofnotesError):
    """A construct that we do not handle. The message names it."""


class ContradictionError(ProofnotesError):
    """No value meets the conditions, so any claim would follow from them."""
