"""The factorisation test: p(a, b, c) = f(a, c) g(b, c) makes a and b independent given c.

Each usual definition of independence is such an equation, so this one rule reads them all.
"""

from collections.abc import Iterator
from itertools import combinations

from proofnotes.checker.probability.variables import Variables, name_of, needs_joint
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables


def _factors(node: Node, power: int) -> Iterator[tuple[Node, int]]:
    match node:
        case tree.Mul(factors):
            for factor in factors:
                yield from _factors(factor, power)
        case tree.Div(numerator, denominator):
            yield from _factors(numerator, power)
            yield from _factors(denominator, -power)
        case _:
            yield node, power


def independences(equation: tree.Link, variables: Variables) -> Iterator[tree.Independent]:
    """The independences in an equation, or a proportionality, that holds at all values."""
    for side, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if not isinstance(side, tree.Probability):
            continue
        items = side.outcomes + side.given
        if not _are_own_values(items, variables):
            continue
        factors = list(_factors(other, 1))
        # At a zero divisor or condition the equation is silent, so the joint must be 0 there.
        divisors = [each for each, power in factors if power < 0 and variables.mentioned(each)]
        divisors += [each for each, _ in factors if needs_joint(each)]
        if not all(_is_marginal(each, items) for each in divisors):
            continue
        scopes = [set(side.given), *(_scope(each, items) for each, _ in factors)]
        if isinstance(equation, tree.Proportional):
            scopes.append({each for each in items if _base(each) not in equation.variables})
        named = {_base(each) for each in items}
        if any(variables.copied(each) and each not in named for each in free_variables(equation)):
            continue
        for a, b in combinations(items, 2):
            yield from _separations(a, b, items, scopes)


def _separations(
    a: Node, b: Node, items: tuple[Node, ...], scopes: list[set[Node]]
) -> Iterator[tree.Independent]:
    """Every way to put a and b on different sides that no factor straddles."""
    others = [each for each in items if each not in (a, b)]
    for size in range(len(others) + 1):
        for given in combinations(others, size):
            side = {a}
            for _ in items:
                side = side.union(*(scope for scope in scopes if scope & side)) - set(given)
            if b not in side:
                rest = tuple(each for each in items if each not in side and each not in given)
                yield tree.Independent(tuple(each for each in items if each in side), rest, given)


def _base(item: Node) -> Node:
    return item.base if isinstance(item, tree.Indexed) else item


def _are_own_values(items: tuple[Node, ...], variables: Variables) -> bool:
    bases = map(_base, items)
    are_plain = all(
        isinstance(each, Variable) and name_of(each) in variables.random for each in bases
    )
    return are_plain and len(items) == len(set(items)) <= 6


def _is_marginal(factor: Node, items: tuple[Node, ...]) -> bool:
    return isinstance(factor, tree.Probability) and {*factor.outcomes, *factor.given} <= set(items)


def _scope(factor: Node, items: tuple[Node, ...]) -> set[Node]:
    """The items that a factor may depend on."""
    parts = list(descendants(factor))
    members = [each for each in parts if isinstance(each, tree.Indexed)]
    is_plain = all(each in items for each in members) and all(
        parts.count(each.base) == [m.base for m in members].count(each.base) for each in members
    )
    is_plain = is_plain and not any(isinstance(each, tree.Binder) for each in parts)
    return {each for each in items if (each if is_plain else _base(each)) in parts}
