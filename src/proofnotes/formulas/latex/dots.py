"""Reads x_1 + x_2 + ... + x_n, or such a product, as a sum or product over an index."""

from collections.abc import Sequence
from dataclasses import replace

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.sketch import DOTS, Subscripted, named, names_in, renamed, respelled
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, map_children

UNCLEAR_DOTS = "the dots leave terms unsaid; write a sum or a product"


def with_dots_filled(
    parts: Sequence[Node], operator: type[tree.Ranged], choices: Choices
) -> list[Node]:
    """The parts on either side of the dots must differ in one thing, which counts up by one."""
    if DOTS not in parts or len(parts) == 1:
        return list(parts)
    place = parts.index(DOTS)
    before, after = list(parts[:place]), parts[place + 1 :]
    letter = next((each for each in "ijkl" if each not in names_in(*parts)), None)
    if not before or not after or DOTS in after or letter is None:
        raise FormulaError(UNCLEAR_DOTS)
    ends: set[tuple[Node, Node]] = set()
    pattern = _pattern(before.pop(), after[0], named(letter), ends)
    first, last = ends.pop() if len(ends) == 1 else (None, None)
    if not isinstance(first, tree.Number) or first.typed:
        raise FormulaError(UNCLEAR_DOTS)
    start = int(first.value)
    while start and before and before[-1] == renamed(pattern, {letter: tree.number(start - 1)}):
        start -= 1
        before.pop()
    # In 1 + x + x² + ..., the first terms look different; in 1 + 3 + ..., they are different.
    if start > (1 if pattern == named(letter) else 2):
        raise FormulaError(UNCLEAR_DOTS)
    if before and start > 1:
        choices.doubt("the dots may stand for other terms")
    return [*before, operator(pattern, named(letter), tree.number(start), last), *after[1:]]


def _pattern(first: Node, last: Node, index: Node, ends: set[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if isinstance(first, tree.Number):
        ends.add((first, last))
        return index
    others = iter(children(last))
    if _shell(first) != _shell(last):
        raise FormulaError(UNCLEAR_DOTS)
    common = map_children(first, lambda part: _pattern(part, next(others), index, ends))
    return respelled(common) if isinstance(common, Subscripted) else common


def _shell(node: Node) -> Node:
    """What a node is, apart from its parts."""
    shell = map_children(node, lambda _: DOTS)
    return replace(shell, name="") if isinstance(shell, Subscripted) else shell
