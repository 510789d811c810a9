"""Cuts a formula into chains: sides joined by relations, however its rows are laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.items import (
    END,
    Item,
    Items,
    Kind,
    flattened,
    has,
    is_thousands_comma,
    spell,
    split,
)

_TABLES = {*known.MATRICES, "cases", "dcases"}
_PUNCTUATION = (",", ".", ";", "&", r"\quad", "\\", r"\square", r"\blacksquare", r"\qed", r"\Box")
_ROW_END = Item(Kind.SIGN, r"\\", 0)
_PROSE = re.compile(
    r"""[(\["“,.;]|(and|or|for|if|where|with|since|by|as|when|so|then|is|are|because|iff|s\.t|
    using|from|at|in|to|otherwise|whenever|while|thus|hence|but|i\.e)\b""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Side:
    """`sign` joins it to the side before, and is empty for the first.

    `remarks` are what the author wrote beside it. It is `pieced` if it was put together from rows
    that no operator joins.
    """

    sign: str
    line: int
    items: list[Item] = field(default_factory=list)
    starts_row: bool = False
    remarks: list[Item] = field(default_factory=list)
    label: str | None = None
    pieced: bool = False

    @property
    def first_line(self) -> int:
        return self.items[0].line if self.items else self.line

    @property
    def last_line(self) -> int:
        return max(
            item.line
            for item in (END._replace(line=self.line), *flattened(self.items), *self.remarks)
        )


@dataclass
class Chain:
    """`follows` is the connective, such as \\implies, that joins it to the chain before.

    An `aside` shares its row with an earlier chain, as in a = b, where c = d.
    """

    sides: list[Side]
    follows: str = ""
    aside: bool = False


def find_chains(items: Items) -> list[Chain]:
    """The first chain has an empty first side if it carries on from an earlier display."""
    return [chain for chain in all_chains(items) if len(chain.sides) > 1 or chain.follows]


def all_chains(items: Items) -> list[Chain]:
    """With the formulas that have no relation too."""
    rows = [_trimmed(row) for row in split(list(_spliced(items)), (r"\\",))]
    rows = [row for row in rows if row]
    builder = _Builder()
    for row, following in zip(rows, [*rows[1:], [END]], strict=False):
        builder.add_row(row, next_continues=_opening(following).sign in known.RELATIONS)
    return builder.chains


def _spliced(items: Items) -> Iterator[Item]:
    """Opens the environments and braces that only lay out rows."""
    for item in items:
        is_environment = item.bracket.isalpha() and (
            item.text not in _TABLES or (item.text == "array" and has(item.inside, known.RELATIONS))
        )
        if is_environment:
            yield from (*_spliced(item.inside), _ROW_END)
        elif (
            item.bracket == "{"
            and has(item.inside, known.RELATIONS)
            and len(item.inside) in (1, len(items) * len(item.inside))
        ):
            yield from _spliced(item.inside)
        elif item.bracket != "{" or item.inside:
            yield item


def _trimmed(items: Items) -> Items:
    """Without the punctuation that ends a sentence."""
    end = len(items)
    while end and items[end - 1].sign in _PUNCTUATION:
        end -= 1
    return items[:end]


def _is_content(item: Item) -> bool:
    return item.sign not in ("&", r"\quad") and item.kind not in (Kind.LABEL, Kind.REMARK)


def _opening(row: Items) -> Item:
    """The first item of a row, past any caption in quotation marks."""
    return next((each for each in row if _is_content(each) and not _is_caption(each)), END)


def _is_caption(item: Item) -> bool:
    return item.kind is Kind.TEXT and item.text.strip()[0] in '"“`'


def _is_prose(item: Item) -> bool:
    if item.bracket in ("(", "["):
        words = [each for each in item.inside if each.kind in (Kind.TEXT, Kind.REMARK)]
        return (
            bool(words) and (item.inside[0] is words[0]) and not has(item.inside, known.OPERATIONS)
        )
    return item.kind is Kind.TEXT and bool(
        _PROSE.match(item.text.strip()) or len(item.text.split()) > 2
    )


def _segments(row: Items) -> list[Items]:
    """The row's own formula first, and then whatever stands beside it."""
    segments: list[list[Item]] = [[]]
    for place, item in enumerate(row):
        current = segments[-1]
        if item.sign in ("&", r"\quad", ",", ";"):
            if _separates(row, place, current):
                segments.append([])
            elif item.sign in (",", ";"):
                current.append(item)
        elif item.sign in (r"\forall", r"\because") or (
            _is_prose(item) and not _is_operand(row, place)
        ):
            segments += [[item], []]
        elif item.sign in known.CONNECTIVES and current:
            segments.append([item])
        else:
            current.append(item)
    return [_trimmed(segment) for segment in segments if _trimmed(segment)]


def _is_operand(row: Items, place: int) -> bool:
    """Whether words stand where a value must, as in = \\text{total}, or are an argument."""
    before = row[place - 1] if place else END
    if (
        row[place].kind is Kind.GROUP
        and not row[place].spaced
        and before.kind in (Kind.LETTER, Kind.TEXT)
    ):
        return True
    signs = {*known.OPERATIONS, *known.RELATIONS, *known.MOMENTS, r"\Pr", "_", "^"}
    return before.sign in signs or (place > 1 and r"\frac" in (before.sign, row[place - 2].sign))


def _separates(row: Items, place: int, current: Items) -> bool:
    started = has(current, known.RELATIONS) or bool(
        current and current[0].sign in ("+", "-", *known.TIMES)
    )
    if row[place].sign in (",", ";"):
        started |= [each.sign for each in row[place + 1 : place + 2]] in ([r"\quad"], ["&"])
        return started and not is_thousands_comma(row, place)
    following = next((each for each in row[place + 1 : place + 9] if _is_content(each)), END)
    joins = known.OPERATIONS | known.RELATIONS
    if not started and following.kind is not Kind.TEXT:
        return False
    if not current or current[-1].sign in joins or following.sign in known.RELATIONS:
        return False
    return following.sign not in joins or (
        row[place].sign == "&" and has(row[place:], known.RELATIONS)
    )


class _Builder:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.open: Chain | None = None
        self.follows = ""

    def add_row(self, row: Items, next_continues: bool) -> None:
        notes = [
            each for each in row if each.kind in (Kind.LABEL, Kind.REMARK) or _is_caption(each)
        ]
        segments = _segments([each for each in row if each not in notes])
        while segments and len(segments[0]) == 1 and _is_prose(segments[0][0]):
            notes += segments.pop(0)
        touched = (
            self._add_main(segments[0], row[0].sign in ("&", r"\quad"), next_continues)
            if segments
            else []
        )
        main = self.open
        for segment in segments[1:]:
            if segment[0].sign in known.CONNECTIVES:
                self._add_main(segment, indented=False, next_continues=True)
                main = self.open
                continue
            notes += segment
            if has(segment, ("=", ":=")) and segment[0].sign not in known.RELATIONS:
                self._start(segment[0].line, aside=True)
                self._extend(segment)
        self.open = main
        for side in touched or (main.sides[-1:] if main else []):
            side.remarks += [each for each in notes if each.kind is not Kind.LABEL]
        if main and (labels := [each.text for each in notes if each.kind is Kind.LABEL]):
            main.sides[-1].label = labels[-1]

    def _add_main(self, items: Items, indented: bool, next_continues: bool) -> list[Side]:
        if items[0].sign in known.CONNECTIVES:
            self.follows, items = items[0].sign, items[1:]
            if not items:
                return []
        last = self.open.sides[-1] if self.open and not self.follows else None
        relates = has(items, known.RELATIONS)
        if last is None:
            self._start(items[0].line)
        elif not last.items:
            last.starts_row = True
        elif (
            items[0].sign in known.RELATIONS
            or last.items[-1].sign in known.OPERATIONS
            or (
                items[0].sign in known.OPERATIONS
                and (indented or not relates or items[0].sign != "-")
            )
        ):
            pass
        elif not relates and last.sign and (indented or not next_continues):
            last.pieced = True
        else:
            self._start(items[0].line)
        return self._extend(items)

    def _start(self, line: int, aside: bool = False) -> None:
        self.open = Chain([Side("", line)], "" if aside else self.follows, aside)
        self.follows = ""
        self.chains.append(self.open)

    def _extend(self, items: Items) -> list[Side]:
        assert self.open
        sides = self.open.sides
        start = len(sides) - (items[0].sign not in known.RELATIONS)
        for place, item in enumerate(items):
            if item.sign not in known.RELATIONS:
                sides[-1].items.append(item)
            elif sides[-1].items or not sides[-1].sign:
                sides.append(Side(item.sign, item.line, starts_row=place == 0))
            elif spell([item]) != sides[-1].sign:
                sides[-1].sign += item.sign
        return sides[start:]
