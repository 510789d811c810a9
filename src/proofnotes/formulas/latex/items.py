"""A formula as nested items: what a reader sees, with the typesetting gone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from proofnotes.formulas.latex.tokens import join_latex
from proofnotes.formulas.latex.vocabulary import BRACKETS, OPERATIONS


class Kind(Enum):
    SIGN = auto()  # an operator, a digit, punctuation or a command
    LETTER = auto()  # with its font and accents, as in \hat{\mathbf{w}}
    TEXT = auto()  # a word that may be a name, or prose
    REMARK = auto()  # a tag or a reference
    LABEL = auto()
    GROUP = auto()  # `text` is the opening bracket, or the environment's name


class Item(NamedTuple):
    """`spaced` says that the author put a thin space before it."""

    kind: Kind
    text: str
    line: int
    inside: tuple[Item, ...] = ()
    spaced: bool = False

    @property
    def sign(self) -> str:
        return self.text if self.kind is Kind.SIGN else ""

    @property
    def bracket(self) -> str:
        return self.text if self.kind is Kind.GROUP else ""


Items = Sequence[Item]
END = Item(Kind.SIGN, "", 0)


def spell(items: Items) -> str:
    """The items as LaTeX, in one spelling, so that it can serve as a name."""
    return join_latex(map(_spell_one, items))


def _spell_one(item: Item) -> str:
    if item.kind is Kind.GROUP:
        if item.text.isalpha():
            return rf"\begin{{{item.text}}}{spell(item.inside)}\end{{{item.text}}}"
        opening, closing = tuple(item.text) if item.text in ("(]", "[)") else (item.text, "")
        return join_latex([opening, spell(item.inside), closing or BRACKETS.get(opening, opening)])
    return item.text if item.kind in (Kind.SIGN, Kind.LETTER) else rf"\text{{{item.text}}}"


def split(items: Items, signs: Collection[str]) -> list[Items]:
    """The parts between the given signs, outside any bracket."""
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.sign and item.sign in signs:
            parts.append([])
        else:
            parts[-1].append(item)
    return list(parts)


def has(items: Items, signs: Collection[str]) -> bool:
    return any(item.sign and item.sign in signs for item in items)


def is_single(items: Items) -> bool:
    """Whether brackets round these items would be needless in a product."""
    return not has(items, {*OPERATIONS, r"\frac"})


def flattened(items: Items) -> Iterator[Item]:
    for item in items:
        yield item
        yield from flattened(item.inside)


def unbraced(item: Item) -> Items:
    """What an argument holds."""
    while item.bracket == "{" and len(item.inside) == 1:
        item = item.inside[0]
    return item.inside if item.bracket == "{" else (item,)


def is_thousands_comma(items: Items, place: int) -> bool:
    """Whether the comma at `place` is the one in 10,000."""
    digits = "".join("d" if item.sign.isdigit() else "." for item in items[place + 1 : place + 5])
    return place > 0 and items[place - 1].sign.isdigit() and digits in ("ddd", "ddd.")


class Cursor:
    """A place in a list of items."""

    def __init__(self, items: Items) -> None:
        self.items = items
        self.place = 0

    def __bool__(self) -> bool:
        return self.place < len(self.items)

    def peek(self, ahead: int = 0) -> Item:
        place = self.place + ahead
        return self.items[place] if place < len(self.items) else END

    def next(self) -> Item:
        item = self.peek()
        self.place += 1
        return item

    def take(self, sign: str) -> bool:
        found = self.peek().sign == sign
        self.place += found
        return found

    def rest(self) -> Items:
        return self.items[self.place :]
