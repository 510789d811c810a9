"""The grammar of expressions, from nested items to a sketch. It refuses what it does not know."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.dots import UNCLEAR_DOTS
from proofnotes.formulas.latex.items import Cursor, Item, Items, Kind, has, spell, split, unbraced
from proofnotes.formulas.latex.nesting import DEEPEST, TOO_DEEP
from proofnotes.formulas.latex.scope import Factor, Folder, Joint, Piece
from proofnotes.formulas.latex.sketch import DOTS
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants

MOST_PIECES = 400
_LAYOUT = ("&", r"\\", r"\quad")


@dataclass(frozen=True)
class Usage:
    """What is known of names: which are functions, which values, and which take upper indices.

    `applied` names seem to be functions somewhere in the chain. With `declared`, the author has
    listed them, so a value is never a function as well.
    """

    functions: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    upper_indexed: frozenset[str] = frozenset()
    applied: frozenset[str] = frozenset()
    declared: bool = False


class Grammar:
    """Reads one side of a link. `values` collects the names that can only be values."""

    def __init__(self, usage: Usage, choices: Choices, place: str = "line") -> None:
        self.usage = usage
        self.choices = choices
        self.place = place
        self.values: set[str] = set()
        self._depth = 0

    def expression(self, items: Items) -> Node:
        items = [
            item
            for item in items
            if item.sign not in _LAYOUT and item.kind not in (Kind.LABEL, Kind.REMARK)
        ]
        if not items:
            raise FormulaError("a part of the formula is empty")
        with self._deeper():
            if has(items, (r"\over", r"\choose")):
                return self._stacked(items)
            node = Folder(self.choices, self.place).fold(self._terms(Cursor(items)))
        if has(items, (r"\dots",)) and DOTS in descendants(node):
            raise FormulaError(UNCLEAR_DOTS)
        return node

    def argument(self, cursor: Cursor) -> Node:
        """What TeX takes as a command's argument or a script: a group or a single token."""
        return self.expression(unbraced(cursor.next()))

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > DEEPEST:
                raise FormulaError(TOO_DEEP)
            yield
        finally:
            self._depth -= 1

    def _stacked(self, items: Items) -> Node:
        parts = [self.expression(part) for part in split(items, (r"\over", r"\choose"))]
        if len(parts) != 2:
            raise FormulaError(r"a group has more than one \over or \choose")
        return tree.Div(*parts) if has(items, (r"\over",)) else tree.Call("binomial", tuple(parts))

    def _terms(self, cursor: Cursor) -> list[tuple[bool, list[Piece]]]:
        from proofnotes.formulas.latex.factors import read_piece  # factors hold expressions in turn
        from proofnotes.formulas.latex.scripts import evaluated

        terms: list[tuple[bool, list[Piece]]] = []
        negative, flipped = False, False
        pieces: list[Piece] = []
        for _ in range(MOST_PIECES):
            if not cursor:
                return [*terms, (negative, pieces)]
            sign = cursor.peek().sign
            if sign in ("+", "-"):
                cursor.next()
                if not pieces:
                    # A sign is often typed both at the end of a row and at the start of the next.
                    if negative and sign == "-":
                        self.choices.doubt("two minus signs stand side by side")
                    negative ^= sign == "-"
                elif isinstance(pieces[-1], Factor):
                    terms.append((negative, pieces))
                    negative, pieces = sign == "-", []
                else:
                    flipped ^= sign == "-"
            elif sign == r"\mid" and cursor.peek(1).sign in ("_", "^"):
                cursor.next()
                folder = Folder(self.choices, self.place)
                if terms and not self.choices.pick(
                    "how far back an evaluation bar reaches", even=True
                ):
                    body, terms, negative = folder.fold([*terms, (negative, pieces)]), [], False
                else:
                    body = folder.fold([(False, pieces)])
                pieces = [Factor(evaluated(self, cursor, body))]
            elif sign in known.TIMES or sign == "/":
                cursor.next()
                if not (pieces and pieces[-1] is Joint.TIMES and sign != "/"):
                    pieces.append(Joint.SLASH if sign == "/" else Joint.TIMES)
            else:
                piece = read_piece(self, cursor)
                if flipped and isinstance(piece, Factor):
                    piece, flipped = Factor(tree.Neg(piece.node)), False
                elif flipped:
                    pieces.append(Factor(tree.number(-1)))
                    flipped = False
                pieces.append(piece)
        raise FormulaError(f"the formula has more than {MOST_PIECES} terms and factors in a row")


def refuse(item: Item) -> FormulaError:
    """The error for an item that has no place where it stands."""
    text = item.text
    if item.kind is Kind.TEXT:
        return FormulaError(f'the words "{text.strip()[:40]}" stand inside the formula')
    if item.kind is Kind.GROUP:
        return FormulaError(f"cannot read {spell([item])[:60]} as a number or a matrix")
    if text in known.BRACKETS or text in known.BRACKETS.values() or text.startswith(r"\begin{"):
        return FormulaError(f"the bracket {text} has no partner")
    if text in known.RELATIONS or text in (",", r"\mid", r"\pm", r"\mp") or text[:1] != "\\":
        return FormulaError(f"cannot read {text or 'the end of the formula'} here")
    return FormulaError(f"{text} is not known; if it is a macro, define it in the document")
