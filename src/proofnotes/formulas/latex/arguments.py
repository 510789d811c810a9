"""Lists of arguments, with a bar for what is given, and the statements that they may hold."""

from itertools import pairwise
from typing import cast

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import Items, Kind, flattened, has, spell, split
from proofnotes.formulas.latex.sketch import Phrase, Span, named
from proofnotes.formulas.tree import Node

_BARS = (r"\mid", ";", r"\|")
_SEPARATORS = (",", r"\cap", r"\wedge", r"\land")


def is_list(items: Items) -> bool:
    """Whether a bracket with these items could not be a factor."""
    return has(items, {*_BARS, *_SEPARATORS, *known.RELATIONS, r"\cup"})


def read_arguments(grammar: Grammar, items: Items) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The arguments before the first bar or semicolon, and those after it."""
    before, *after = split(items, _BARS)
    given = tuple(node for part in after if part for node in _listed(grammar, part))
    stray_comma = after and before and before[-1].sign == ","
    return _listed(grammar, before[:-1] if stray_comma else before), given


def _listed(grammar: Grammar, items: Items) -> tuple[Node, ...]:
    if has(items, (r"\cup",)):
        return (phrase(items),)
    parts: list[Items] = []
    for part in split(items, _SEPARATORS):
        # The commas round the dots are often left out.
        pieces = [piece for piece in split(part, (r"\dots",)) if piece]
        if not has(part, (r"\dots",)) or has(part, known.OPERATIONS):
            parts.append(part)
        elif part[0].sign == r"\dots":
            parts += [part[:1], *pieces]
        else:
            parts += [
                pieces[0],
                [next(each for each in part if each.sign == r"\dots")],
                *pieces[1:],
            ]
    nodes: list[Node] = []
    spanning = False
    for part in parts:
        if spell(part) == r"\dots" and nodes:
            spanning = True
        elif spanning:
            nodes[-1], spanning = Span(nodes[-1], _argument(grammar, part)), False
        else:
            nodes.append(_argument(grammar, part))
    return (phrase(items),) if spanning else tuple(nodes)


def _argument(grammar: Grammar, items: Items) -> Node:
    if not items:
        raise FormulaError("an argument is empty")
    try:
        return (
            comparison(grammar, items) if has(items, known.RELATIONS) else grammar.expression(items)
        )
    except FormulaError:
        return phrase(items)


def phrase(items: Items) -> Phrase:
    letters = dict.fromkeys(each.text for each in flattened(items) if each.kind is Kind.LETTER)
    return Phrase(spell(items), tuple(map(named, letters)))


def comparison(grammar: Grammar, items: Items) -> Node:
    """A statement such as x = 1 or 0 < p < 1."""
    signs = [each.sign for each in items if each.sign in known.RELATIONS]
    if not signs or not known.COMPARISONS.keys() >= set(signs):
        raise FormulaError(f"{spell(items)[:60]} is not an equation or an inequality")
    sides = [grammar.expression(side) for side in split(items, known.RELATIONS)]
    links = tuple(
        tree.Relation(left, right, cast(tree.Comparison, known.COMPARISONS[sign]))
        for (left, right), sign in zip(pairwise(sides), signs, strict=True)
    )
    return links[0] if len(links) == 1 else tree.And(links)
