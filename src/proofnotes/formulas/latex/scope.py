"""How far each operator reaches: folds the flat pieces of a sum of products into one node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.dots import with_dots_filled
from proofnotes.formulas.latex.nesting import DEEPEST, TOO_DEEP
from proofnotes.formulas.latex.sketch import Subscripted, name_of, named, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children

_INDEX_LETTERS = "ijktlsrmcdnguv"
_COUNTING_LETTERS = frozenset("ijkmnr")


class Reach(Enum):
    SUM = auto()
    PRODUCT = auto()
    TERM = auto()  # a limit, a derivative or an optimum
    FUNCTION = auto()  # as in log 2x, with no brackets


class Joint(Enum):
    TIMES = auto()
    SLASH = auto()


@dataclass(frozen=True)
class Prefix:
    """An operator that waits for its operand. `build` is given that, and the index if any."""

    name: str
    reach: Reach
    build: Callable[[Node, tree.Variable], Node]
    index: str | None = None
    upper: Node | None = None


@dataclass(frozen=True)
class Factor:
    """`ends_argument` marks one, such as log(y), that is no part of the log x before it."""

    node: Node
    ends_argument: bool = False
    bracketed: bool = False
    spaced: bool = False


Piece = Factor | Prefix | Joint


def product(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else tree.Mul(tuple(factors))


def total(terms: Sequence[Node]) -> Node:
    return terms[0] if len(terms) == 1 else tree.Add(tuple(terms))


def unbound_names(node: Node, in_subscripts: bool = False) -> list[str]:
    """The names that no operator within the node binds; or only those that are subscripts."""
    if isinstance(node, Subscripted):
        return [*([] if in_subscripts else [node.name]), *names_in(*node.indices)]
    if isinstance(node, tree.Variable):
        return [] if in_subscripts else [node.symbol.name]
    names = [name for child in children(node) for name in unbound_names(child, in_subscripts)]
    bound = name_of(node.variable) if isinstance(node, tree.Binder) else None
    return [name for name in names if name != bound]


class Folder:
    """`place` tells apart the questions about one side of a link from those about the other."""

    def __init__(self, choices: Choices, place: str) -> None:
        self.choices = choices
        self.place = place

    def fold(self, terms: Sequence[tuple[bool, list[Piece]]]) -> Node:
        """Each term comes with whether it is subtracted."""
        later: list[Node] = []
        for negative, pieces in reversed(terms):
            if (
                sum(not isinstance(piece, Factor) and piece is not Joint.TIMES for piece in pieces)
                > DEEPEST
            ):
                raise FormulaError(TOO_DEEP)
            node = self._term(pieces, later)
            later.insert(0, tree.Neg(node) if negative else node)
        return total(with_dots_filled(later, tree.Sum, self.choices))

    def _term(self, pieces: Sequence[Piece], later: list[Node]) -> Node:
        """A sum at the end of the term may take terms away from `later`."""
        if not pieces or isinstance(pieces[0], Joint) or not isinstance(pieces[-1], Factor):
            raise FormulaError("an operator has nothing to act on")
        factors: list[Node] = []
        place = 0
        while place < len(pieces):
            if pieces[place] is Joint.SLASH:
                below, place = self._denominator(pieces, place + 1)
                factors = [tree.Div(product(factors), below)]
            else:
                place += pieces[place] is Joint.TIMES
                node, place = self._operand(pieces, place, later)
                factors.append(node)
        return product(with_dots_filled(factors, tree.Product, self.choices))

    def _denominator(self, pieces: Sequence[Piece], place: int) -> tuple[Node, int]:
        node, place = self._operand(pieces, place, [])
        factors = [node]
        while place < len(pieces) and not isinstance(pieces[place], Joint):
            apart = getattr(pieces[place], "spaced", False) and isinstance(node, tree.Number)
            question = f"a/bc on the {self.place} may be a/(bc) or (a/b)c"
            if apart != bool(self.choices.pick(question, even=not apart)):
                break
            node, place = self._operand(pieces, place, [])
            factors.append(node)
        return product(factors), place

    def _operand(self, pieces: Sequence[Piece], place: int, later: list[Node]) -> tuple[Node, int]:
        piece = pieces[place]
        if isinstance(piece, Joint):
            raise FormulaError("two operators stand side by side")
        if isinstance(piece, Factor):
            return piece.node, place + 1
        rest = pieces[place + 1 :]
        index = piece.index
        if piece.reach is Reach.FUNCTION:
            length = self._argument_length(piece, rest)
        elif piece.reach is Reach.TERM:
            length = self._operator_length(piece, rest)
        else:
            index = index or self._inferred_index(piece, rest)
            length = self._ranged_length(piece, index, rest)
        ends_term = length == len(rest)
        body = self._term(rest[:length], later if ends_term and piece.reach is Reach.SUM else [])
        if piece.reach is Reach.SUM and ends_term and index:
            body = total([body, *self._terms_taken(index, later, rest)])
        return piece.build(body, named(index or "i")), place + 1 + length

    def _inferred_index(self, operator: Prefix, pieces: Sequence[Piece]) -> str:
        """The index of a bare sum sign: the likeliest subscript, or the one letter that counts."""
        body = tree.Mul(tuple(piece.node for piece in pieces if isinstance(piece, Factor)))
        subscripts = unbound_names(body, in_subscripts=True)
        if letter := next((each for each in _INDEX_LETTERS if each in subscripts), None):
            return letter
        if operator.upper:
            counting = _COUNTING_LETTERS.intersection(unbound_names(body))
            if len(letters := list(counting.difference(names_in(operator.upper)))) == 1:
                self.choices.assume(f"a sum or product with no index runs over {letters[0]}")
                self.choices.doubt("a sum or product does not name its index")
                return letters[0]
        raise FormulaError(r"a sum or product does not say what it runs over; write \sum_{i=1}^n")

    def _argument_length(self, function: Prefix, rest: Sequence[Piece]) -> int:
        first = next(place for place, piece in enumerate(rest) if isinstance(piece, Factor)) + 1
        if any(
            isinstance(each, Prefix) and each.reach is not Reach.FUNCTION for each in rest[:first]
        ):
            return len(rest)
        usual = first
        while usual < len(rest) and _continues_argument(rest[usual]):
            usual += 1
        lengths = list(dict.fromkeys([usual, first, len(rest)]))
        question = f"where the argument of {function.name} ends on the {self.place}"
        return lengths[self.choices.pick(question, len(lengths))] if lengths[1:] else usual

    def _operator_length(self, operator: Prefix, rest: Sequence[Piece]) -> int:
        first = rest[0]
        if len(rest) == 1 or not isinstance(first, Factor):
            return len(rest)
        closed = first.bracketed and (operator.name == "a derivative" or rest[1] is Joint.TIMES)
        lengths = (1, len(rest)) if closed else (len(rest), 1)
        return lengths[self.choices.pick(f"how far {operator.name} reaches on the {self.place}")]

    def _ranged_length(self, operator: Prefix, index: str, rest: Sequence[Piece]) -> int:
        end = len(rest)
        for place, piece in enumerate(rest[1:], 1):
            if (
                isinstance(piece, Prefix)
                and piece.reach in (Reach.SUM, Reach.PRODUCT)
                and piece.index in (index, None)
                and any(isinstance(each, Factor) for each in rest[:place])
            ):
                end = place - isinstance(rest[place - 1], Joint)
                break
        if operator.reach is Reach.SUM:
            return end
        uses = [place for place in range(end) if _mentions(rest[place], index)]
        if not uses or uses[-1] == end - 1 or not isinstance(rest[uses[-1]], Factor):
            return end
        # Factors that are free of the index may be inside the product or after it.
        after = rest[uses[-1] + 1]
        apart = after is Joint.TIMES or (
            isinstance(after, Prefix) and after.reach is operator.reach
        )
        lengths = (uses[-1] + 1, end) if apart else (end, uses[-1] + 1)
        return lengths[self.choices.pick(f"how far a product reaches on the {self.place}")]

    def _terms_taken(self, index: str, later: list[Node], body: Sequence[Piece]) -> list[Node]:
        """A sum ends with its term, unless later terms need its index."""
        needing = [place for place, term in enumerate(later) if index in unbound_names(term)]
        count = needing[-1] + 1 if needing else 0
        question = f"how far a sum reaches on the {self.place}"
        closed = isinstance(body[-1], Factor) and body[-1].bracketed and len(body) == 1
        if needing:
            count = (len(later), count, 0)[self.choices.pick(question, 3)]
        elif later and not closed and self.choices.pick(question, remote=True):
            count = len(later)
        taken, later[:count] = later[:count], []
        return taken


def _continues_argument(piece: Piece) -> bool:
    return isinstance(piece, Factor) and not piece.ends_argument and not piece.spaced


def _mentions(piece: Piece, index: str) -> bool:
    return isinstance(piece, Factor) and index in unbound_names(piece.node)
