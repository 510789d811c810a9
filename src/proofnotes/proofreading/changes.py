"""Narrows a wrong step down to the parts in which its sides differ."""

import operator
from collections.abc import Callable

from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import product, total
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants, map_children
from proofnotes.proofreading.claims.showing import show

MOST_PAIRS = 36
Same = Callable[[Node, Node], bool]


def describe_change(link: tree.Link, same: Same) -> str:
    """Empty where the sides have too little in common for that to help."""
    old, new = _narrowed(link.left, link.right, same)
    if old == new or 3 * _size(old, new) > 2 * _size(link.left, link.right):
        return ""
    return f"{show(old)}  became  {show(new)}"


def _size(*nodes: Node) -> int:
    return sum(1 for node in nodes for _ in descendants(node))


def _narrowed(left: Node, right: Node, same: Same) -> tuple[Node, Node]:
    for kind, joined in ((tree.Mul, product), (tree.Add, total)):
        if isinstance(left, kind) and isinstance(right, kind):
            olds, news = _unmatched(list(children(left)), list(children(right)), same)
            if len(olds) == len(news) == 1:
                return _narrowed(olds[0], news[0], same)
            return (joined(olds), joined(news)) if olds and news else (left, right)
    if _shell(left) == _shell(right):
        pairs = zip(children(left), children(right), strict=True)
        if len(differing := [pair for pair in pairs if pair[0] != pair[1]]) == 1:
            inner = _narrowed(*differing[0], same)
            return inner if _size(*inner) > 2 else (left, right)
    return left, right


def _shell(node: Node) -> Node:
    return map_children(node, lambda _: tree.Truth(True))


def _unmatched(olds: list[Node], news: list[Node], same: Same) -> tuple[list[Node], list[Node]]:
    for matches in (operator.eq, same):
        if matches is same and not 1 < len(olds) * len(news) <= MOST_PAIRS:
            break
        for old in list(olds):
            twin = next((new for new in news if matches(old, new)), None)
            if twin is not None:
                olds.remove(old)
                news.remove(twin)
    return olds, news
