"""A computed expression in the form that a lecturer would write.

Symbols come in their declared order, a positive term leads, fractions have one bar, and constants
stand in front of sums and integrals.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, map_children

ONE = tree.number(1)


@dataclass(frozen=True)
class Habits:
    """The order of symbols, and pairs (small, large) whose difference is written large - small."""

    order: tuple[sympy.Basic, ...] = ()
    increasing: tuple[tuple[Node, Node], ...] = ()


NO_HABITS = Habits()


def arrange(value: object, habits: Habits = NO_HABITS) -> Node:
    """A tree is the author's own form, and passes through unchanged."""
    return value if isinstance(value, Node) else tidy(from_sympy(value), habits)


def tidy(node: Node, habits: Habits = NO_HABITS) -> Node:
    match node:
        case tree.Add():
            return added(_ordered_terms([tidy(term, habits) for term in node.terms], habits))
        case tree.Call("trace", (operand,)) if shape_of(operand) == SCALAR:
            return tidy(operand, habits)
        case tree.Mul() | tree.Div() | tree.Neg() | tree.Pow():
            return _Quotient(habits).of(node).written()
        case tree.Sum() | tree.Integral():
            return _constants_in_front(map_children(node, lambda part: tidy(part, habits)), habits)
    return map_children(node, lambda part: tidy(part, habits))


def added(terms: Sequence[Node]) -> Node:
    if not terms:
        return tree.number(0)
    return terms[0] if len(terms) == 1 else tree.Add(tuple(terms))


def multiplied(factors: Sequence[Node]) -> Node:
    if not factors:
        return ONE
    return factors[0] if len(factors) == 1 else tree.Mul(tuple(factors))


def negated(node: Node) -> Node:
    return node.operand if isinstance(node, tree.Neg) else tree.Neg(node)


def terms_of(node: Node) -> list[Node]:
    if isinstance(node, tree.Add):
        return [term for inner in node.terms for term in terms_of(inner)]
    return [node]


def _ranks(node: Node, habits: Habits) -> list[tuple[int, str]]:
    symbols = [each.symbol for each in descendants(node) if isinstance(each, Variable)]
    late = len(habits.order)
    return [(habits.order.index(s) if s in habits.order else late, str(s).lower()) for s in symbols]


def _lateness(term: Node) -> int:
    """Sums and integrals follow plain terms. Numbers and multiples of the identity come last."""
    last = term.factors[-1] if isinstance(term, tree.Mul) else term
    if isinstance(last, tree.Identity) or not free_variables(term):
        return 2
    return any(isinstance(part, tree.Binder) for part in descendants(term))


def _is_all_negative(node: Node) -> bool:
    return all(isinstance(term, tree.Neg) for term in terms_of(node))


def _bulk(node: Node) -> int:
    """The number of terms in its brackets: simple parts come before long ones."""
    return sum(len(part.terms) for part in descendants(node) if isinstance(part, tree.Add))


def _ordered_terms(terms: Iterable[Node], habits: Habits) -> list[Node]:
    flat = [term for each in terms for term in terms_of(each)]
    ordered = sorted(flat, key=lambda term: (_lateness(term), _bulk(term), _ranks(term, habits)))
    *others, last = ordered
    if last == ONE and len(others) == 1 and isinstance(others[0], tree.Call | tree.Div):
        return [last, *others]
    lead = next((term for term in ordered if not isinstance(term, tree.Neg)), ordered[0])
    ordered.remove(lead)
    return [lead, *ordered]


def _constants_in_front(node: tree.Sum | tree.Integral, habits: Habits) -> Node:
    if isinstance(node.body, tree.Add):
        return node
    parts = _Quotient(habits).of(node.body)
    inside = _Quotient(habits, matrices=parts.matrices)
    for outer, inner in ((parts.above, inside.above), (parts.below, inside.below)):
        inner += [each for each in outer if node.variable in free_variables(each)]
        outer[:] = [each for each in outer if each not in inner]
    if not (inside.above or inside.below) or parts.matrices:
        return node
    parts.above.append(replace(node, body=inside.written()))
    return parts.written()


class _Quotient:
    """A product, taken apart into a number, scalars above and below the bar, and matrices."""

    def __init__(self, habits: Habits, matrices: Sequence[Node] = ()) -> None:
        self.habits = habits
        self.number = Fraction(1)
        self.above: list[Node] = []
        self.below: list[Node] = []
        self.matrices = list(matrices)
        self.kernel: set[Node] = set()  # these keep a negative power, as in x^(-a - 1) exp(-b/x)

    def of(self, node: Node, inverted: bool = False) -> "_Quotient":
        match node:
            case tree.Number(value, None) if value:
                self.number *= 1 / value if inverted else value
            case tree.Neg(operand):
                self.number *= -1
                self.of(operand, inverted)
            case tree.Div(top, bottom):
                self.of(top, inverted).of(bottom, not inverted)
            case tree.Mul(factors) if shape_of(node) == SCALAR and _has_matrix(factors):
                self._take_inner_product(factors, inverted)
            case tree.Mul(factors):
                exponentials = [f for f in factors if isinstance(f, tree.Call) and f.name == "exp"]
                self.kernel.update(*map(free_variables, exponentials))
                for factor in factors:
                    self.of(factor, inverted)
            case tree.Pow(base, exponent):
                self._take_power(base, tidy(exponent, self.habits), inverted)
            case _:
                tidied = tidy(node, self.habits)
                if tidied != node and isinstance(tidied, tree.Mul | tree.Div | tree.Neg):
                    return self.of(tidied, inverted)
                self._place(tidied, inverted)
        return self

    def _place(self, node: Node, inverted: bool) -> None:
        scalars = self.below if inverted else self.above
        (scalars if shape_of(node) == SCALAR else self.matrices).append(node)

    def _take_inner_product(self, factors: Sequence[Node], inverted: bool) -> None:
        earlier, self.matrices = self.matrices, []
        for factor in factors:
            self.of(factor, inverted)
        group, self.matrices = self.matrices, earlier
        self._place(multiplied(group), inverted)

    def _take_power(self, base: Node, exponent: Node, inverted: bool) -> None:
        if shape_of(base) != SCALAR:
            matrix = tidy(base, self.habits)
            inverse = exponent == tree.number(-1)
            self._place(
                tree.Call("inverse", (matrix,)) if inverse else tree.Pow(matrix, exponent), inverted
            )
        elif _is_all_negative(exponent) and not (free_variables(exponent) and base in self.kernel):
            self._take_power(base, self._turned(exponent), not inverted)
        elif exponent == ONE:
            self.of(base, inverted)
        elif exponent == tree.number(Fraction(1, 2)):
            self._place(tree.Call("sqrt", (tidy(base, self.habits),)), inverted)
        else:
            base = tidy(base, self.habits)
            if exponent == tree.number(2):
                self._take_square(base, inverted)
            else:
                self._place(tree.Pow(base, exponent), inverted)

    def _take_square(self, base: Node, inverted: bool) -> None:
        match base:
            case tree.Neg(size):
                self._take_square(size, inverted)
            case tree.Div(top, bottom) if top == ONE:
                self._take_square(bottom, not inverted)
            case _:
                upright = self._turned(base) if self._is_backwards(base) else base
                self._place(tree.Pow(upright, tree.number(2)), inverted)

    def _is_backwards(self, node: Node) -> bool:
        match node:
            case tree.Add((first, tree.Neg(second))):
                is_complement = isinstance(first, tree.Named) and first.args and second == ONE
                if is_complement or (first, second) in self.habits.increasing:
                    return True
        return isinstance(node, tree.Add) and _is_all_negative(node)

    def _turned(self, difference: Node) -> Node:
        return added(_ordered_terms(map(negated, terms_of(difference)), self.habits))

    def _turn_differences(self) -> None:
        """Write 1 - x where x < 1, and prefer b - a to -(a - b)."""
        places = [(side, at) for side in (self.above, self.below) for at in range(len(side))]
        backwards = [(side, at) for side, at in places if self._is_backwards(side[at])]
        for side, at in backwards:
            side[at], self.number = self._turned(side[at]), -self.number
        for side, at in places:
            terms = terms_of(side[at])
            mixed = len(terms) > 1 and any(isinstance(term, tree.Neg) for term in terms)
            if self.number < 0 and mixed and not self._is_backwards(self._turned(side[at])):
                side[at], self.number = self._turned(side[at]), -self.number

    def _match_conjugates(self) -> None:
        """Beside 1 - x, write 1 + x."""
        for side in (self.above, self.below):
            for at, factor in enumerate(side):
                match factor:
                    case tree.Add((first, second)) if tree.Add((second, tree.Neg(first))) in side:
                        side[at] = tree.Add((second, first))

    def _ordered(self, factors: list[Node], number: int) -> list[Node]:
        counts = Counter(factors).items()
        powers = [each if n == 1 else tree.Pow(each, tree.number(n)) for each, n in counts]
        ordered = sorted(
            powers, key=lambda each: (_kind(each), _bulk(each), _ranks(each, self.habits))
        )
        return ordered if number == 1 else [tree.number(number), *ordered]

    def _gather_roots(self) -> None:
        """Write 1/sqrt(2 pi v) for SymPy's sqrt(2)/(2 sqrt(pi) sqrt(v))."""
        for root in list(self.above):
            match root:
                case tree.Call("sqrt", (tree.Number(value),)) if (
                    self.number.denominator % value == 0
                ):
                    self.above.remove(root)
                    self.below.append(root)
                    self.number *= value
        for side in (self.above, self.below):
            roots = [each for each in side if isinstance(each, tree.Call) and each.name == "sqrt"]
            if len(roots) > 1:
                under = tidy(multiplied([root.args[0] for root in roots]), self.habits)
                side[:] = [
                    *(each for each in side if each not in roots),
                    tree.Call("sqrt", (under,)),
                ]

    def written(self) -> Node:
        self._turn_differences()
        self._match_conjugates()
        self._gather_roots()
        size = abs(self.number)
        above = self._ordered(self.above, size.numerator)
        below = self._ordered(self.below, size.denominator)
        behind = [each for each in above if _kind(each) >= _STANDS_BEHIND] + self.matrices
        if any(isinstance(each, tree.Binder) for each in below) or _recurs(behind, below):
            behind = self.matrices
        if not below:
            product = multiplied(above + self.matrices)
        else:
            top = [each for each in above if each not in behind]
            product = multiplied([tree.Div(multiplied(top), multiplied(below)), *behind])
        return tree.Neg(product) if self.number < 0 else product


def _recurs(factors: list[Node], below: list[Node]) -> bool:
    """Whether one of them stands inside the denominator too, as in e^x / (1 + e^x)."""
    return any(part in factors for each in below for part in descendants(each))


def _has_matrix(factors: Iterable[Node]) -> bool:
    return any(shape_of(factor) != SCALAR for factor in factors)


_STANDS_BEHIND = 5


def _kind(factor: Node) -> int:
    """A factor's place in a product. From `_STANDS_BEHIND` on, it follows the fraction."""
    match factor:
        case tree.Binder() | tree.Derivative():
            return 7
        case tree.Call("exp", (exponent,)) if len(list(descendants(exponent))) <= 4:
            return 4
        case tree.Call("exp" | "log"):
            return 6
        case tree.Mul():
            return 5
        case tree.Call("binomial"):
            return 1
        case _ if not free_variables(factor):
            return 0
        case tree.Variable() | tree.Indexed() | tree.Pow(tree.Variable() | tree.Indexed()):
            return 2
        case tree.Named(definition, (_, *_)) if not definition.conditioned:
            return 3
        case tree.Add() | tree.Pow(tree.Add()):
            return 3
    return 4
