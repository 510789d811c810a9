"""Decimals at their printed precision."""

from fractions import Fraction

from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import total
from proofnotes.formulas.latex.statements import significant_digits
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, replace_parts

MOST_DECIMALS = 16


def to_printed_precision(link: tree.Link, *, approximate: bool, inputs: bool) -> Node | None:
    """The sides agree, given that results, and perhaps long `inputs`, were rounded."""
    rounded = [each for each in _decimals(link.left) if inputs and significant_digits(each) > 2]
    rounded += [each for each in _decimals(link.right) if significant_digits(each) > 1]
    if significant_digits(link.right):
        rounded += _decimals(link.right) or (_last_number(link.right) if approximate else [])
    return _within(link, rounded, Fraction(1, 2))


def within_any_rounding(link: tree.Link) -> Node | None:
    """The sides could agree, if any number that may have been rounded was cut off instead."""
    rounded = [
        each for each in _decimals(link.left) if significant_digits(each) > 1 or each.value < 0.1
    ]
    rounded += _decimals(link.right)
    exact_arithmetic = not any(
        isinstance(part, tree.Div | tree.Call | tree.Constant) for part in descendants(link.left)
    )
    if significant_digits(link.right) > 1 and (_decimals(link.left) or not exact_arithmetic):
        rounded += _last_number(link.right)
    return _within(link, rounded, Fraction(1), open_ended=True)


def within_a_tenth(link: tree.Link) -> Node:
    bound = tree.Div(tree.Call("Abs", (link.right,)), tree.number(10))
    return tree.Relation(_distance(link.left, link.right), bound, "<=")


def _decimals(node: Node) -> list[tree.Number]:
    return [part for part in descendants(node) if isinstance(part, tree.Number) and part.typed]


def _last_number(node: Node) -> list[tree.Number]:
    return [part for part in descendants(node) if isinstance(part, tree.Number)][:1]


def _within(
    link: tree.Link, rounded: list[tree.Number], units: Fraction, open_ended: bool = False
) -> Node | None:
    """The gap is at most what moving each number by some units of its last digit would change."""
    numbers = list(dict.fromkeys(rounded))
    if not numbers or len(numbers) > MOST_DECIMALS:
        return None
    gap = tree.Add((link.left, tree.Neg(link.right)))
    changes = []
    for number in numbers:
        places = len((number.typed or "").partition(".")[2])
        moved = tree.number(number.value + units / 10**places)
        left, right = (_moved(side, number, moved) for side in (link.left, link.right))
        # A result is rounded on its own, even where the left side has the same digits.
        is_result = significant_digits(link.right) and right != link.right
        changes.append(
            _distance(tree.Add((link.left if is_result else left, tree.Neg(right))), gap)
        )
    return tree.Relation(
        _distance(link.left, link.right), total(changes), "<" if open_ended else "<="
    )


def _distance(first: Node, second: Node) -> Node:
    return tree.Call("Abs", (tree.Add((first, tree.Neg(second))),))


def _moved(side: Node, old: Node, new: Node) -> Node:
    return replace_parts(side, lambda part: new if part == old else None)
