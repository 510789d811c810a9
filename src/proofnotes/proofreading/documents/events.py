"""What a document holds, in reading order."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    text: str
    line: int


@dataclass(frozen=True)
class Formula(Event):
    """`after_prose` says that words stand between it and the formula before."""

    display: bool
    after_prose: bool

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")


@dataclass(frozen=True)
class Annotation(Event):
    """What follows "check:" in a comment. It is `trailing` if its line holds more than that."""

    trailing: bool


class MacroDefinitions(Event):
    """LaTeX source that defines macros."""


class Heading(Event):
    pass


@dataclass(frozen=True)
class Include(Event):
    """A package is `optional`, since most are not the author's own."""

    suffix: str = ""
    optional: bool = False
