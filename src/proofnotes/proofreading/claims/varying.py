"""In which variables a proportionality, or an equality up to a constant, is meant."""

import re
from collections.abc import Collection, Sequence
from itertools import islice, product

from proofnotes.formulas import tree
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.sketch import Subscripted, Use, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants

MOST_PARTS = 64
_USUAL_VARIABLES = (
    r"\theta",
    r"\lambda",
    r"\phi",
    r"\mu",
    r"\beta",
    "w",
    "x",
    "p",
    "q",
    r"\sigma",
    r"\tau",
)
_PARAMETER = re.compile(r"(\\(boldsymbol|mathbf)\{)?(\\(?!math|text|tilde|bar)[A-Za-z]+|w)\b")


def plain(name: str) -> str:
    """Authors slip between bold and plain, and between σ and σ², for one variable."""
    return re.sub(r"\\(?:boldsymbol|mathbf)\{(.*?)\}|\^\{2\}$", r"\1", name)


def candidates(
    head: Node | None, declared: Sequence[Node], present: Collection[str]
) -> tuple[list[frozenset[str]], bool]:
    """The sets of names that the author may mean, and whether the text says so or we guess."""
    if stated := _names(declared) & set(present):
        return [stated], True
    term = (
        next((part for part in descendants(head) if isinstance(part, tree.Probability | Use)), None)
        if head
        else None
    )
    if term is not None:
        first = _names(term.outcomes if isinstance(term, tree.Probability) else term.args)
        given = _names(term.given)
        parameters = frozenset(filter(_PARAMETER.match, given)) or given
        # A posterior varies in its outcome. A likelihood is more often read in its parameters.
        likelihood = [_names(term.given[:1]) & parameters, parameters, first]
        meant = [first] if any(map(_PARAMETER.match, first)) else likelihood
        if found := [each & set(present) for each in meant if each & set(present)]:
            return list(dict.fromkeys(found)), True
    guess = next((name for name in _USUAL_VARIABLES if name in present), None)
    return [frozenset(present), *([frozenset({guess})] if guess else [])], False


def kernel_parts(node: Node, *, factors: bool) -> list[Node]:
    """The factors, or else the terms, that an author could have dropped one by one."""
    match node:
        case tree.Neg() | tree.Mul() | tree.Div() if factors:
            return [each for part in children(node) for each in kernel_parts(part, factors=True)]
        case tree.Product(body) if factors:
            return kernel_parts(body, factors=True)
        case tree.Call("exp", (exponent,)) if factors:
            return kernel_parts(exponent, factors=False)
        case tree.Pow(base, exponent) if factors:
            powers = product(
                kernel_parts(base, factors=True), kernel_parts(exponent, factors=False)
            )
            return [tree.Pow(*pair) for pair in islice(powers, MOST_PARTS)]
        case tree.Neg() | tree.Add() if not factors:
            return [each for part in children(node) for each in kernel_parts(part, factors=False)]
        case tree.Sum(body) if not factors:
            return kernel_parts(body, factors=False)
        case tree.Mul() if not factors:
            terms = product(*(kernel_parts(part, factors=False) for part in node.factors))
            return list(map(tree.Mul, islice(terms, MOST_PARTS)))
    return [node]


def _names(items: Sequence[Node]) -> frozenset[str]:
    found: set[str] = set()
    for item in items:
        item = item.left if isinstance(item, tree.Relation) and not names_in(item.right) else item
        for part in descendants(item):
            if isinstance(part, Subscripted) and (
                isinstance(item, sketch.Span) or "i" in names_in(*part.indices)
            ):
                found.add(part.base)
        subscripts = {
            name
            for part in descendants(item)
            if isinstance(part, Subscripted)
            for name in names_in(*part.indices)
        }
        found |= set(names_in(item)) - subscripts
    return frozenset(map(plain, found))
