"""Inequalities: a square is not negative, Cauchy-Schwarz, and Jensen's inequality for the log."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from proofnotes.checker.probability.rules.reading import Reader
from proofnotes.checker.probability.rules.terms import Unproved, expanded, is_positive, is_zero
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants

TWO = tree.number(2)
MOST_MOMENTS = 6


def is_at_most(small: Node, large: Node, reader: Reader) -> bool:
    gap = reader.read(large) - reader.read(small)
    if is_zero(gap) or is_positive(expanded(gap)):
        return True

    def is_gap(candidate: Node) -> bool:
        with suppress(Unproved):
            return is_zero(gap - reader.read(candidate))
        return False

    parts = (*descendants(small), *descendants(large))
    moments = list(dict.fromkeys(x for x in parts if isinstance(x, tree.Moment)))[:MOST_MOMENTS]
    for candidate in (small, large, *_squares(moments)):
        if is_gap(candidate) and reader.definedness.is_nonnegative(candidate):
            reader.facts.use("an average of terms that are not negative")
            return True
    if any(map(is_gap, _cauchy_schwarz_gaps(moments))):
        reader.facts.use("Cauchy-Schwarz inequality")
        return True
    for side in (small, large, *_mean_log_ratios(moments)):
        if any(map(is_gap, _jensen_gaps(side, reader))):
            reader.facts.use("Jensen's inequality")
            return True
    return False


def _squares(moments: list[tree.Moment]) -> Iterator[Node]:
    """Variances and mean squares that may be the gap between two sides."""
    errors = []
    for moment in moments:
        spread = tree.Moment("Var", moment.operands[:1], moment.given)
        yield spread
        if moment.given:
            yield tree.Moment("E", (spread,))
            yield tree.Moment("Var", (replace(spread, name="E"),))
        match moment:
            case tree.Moment("E", (tree.Pow(error, power),)) if power == TWO:
                errors.append((error, moment))
                yield tree.Pow(replace(moment, operands=(error,)), TWO)
    for (first, moment), (second, _) in permutations(errors, 2):
        yield replace(moment, operands=(tree.Pow(first - second, TWO),))


def _cauchy_schwarz_gaps(moments: list[tree.Moment]) -> Iterator[Node]:
    for moment in moments:
        match moment:
            case tree.Moment("Cov", (first, second)):
                sizes = [replace(moment, name="Var", operands=(x,)) for x in (first, second)]
            case tree.Moment("E", (tree.Mul((first, second)),)):
                sizes = [replace(moment, operands=(tree.Pow(x, TWO),)) for x in (first, second)]
            case _:
                continue
        yield tree.Mul(tuple(sizes)) - tree.Pow(moment, TWO)


def _mean_log_ratios(moments: list[tree.Moment]) -> Iterator[Node]:
    """A difference of two mean logs, such as two entropies, is the mean log of a ratio."""
    for pair in permutations(moments, 2):
        match [moment.operands for moment in pair]:
            case [(tree.Call("log", (top,)),), (tree.Call("log", (bottom,)),)]:
                yield replace(pair[0], operands=(tree.Call("log", (tree.Div(top, bottom),)),))


def _jensen_gaps(side: Node, reader: Reader) -> Iterator[Node]:
    """Where the side is the mean of log r: log mean(r) - side, and side + log mean(1/r)."""
    binders: list[tree.Ranged] = []
    body = side
    while isinstance(body, tree.Sum | tree.Integral):
        binders.append(body)
        body = body.body

    def total(term: Node) -> Node:
        for binder in reversed(binders):
            term = replace(binder, body=term)
        return term

    means: list[Node]
    match body:
        case tree.Moment("E", (tree.Call("log", (ratio,)),)) if not binders:
            means = [replace(body, operands=(r,)) for r in (ratio, tree.Div(tree.number(1), ratio))]
        case tree.Mul((*factors, tree.Call("log", (ratio,)))) if binders:
            weight = tree.Mul(tuple(factors))
            if not reader.definedness.is_nonnegative(weight, tuple(binders)):
                return
            if not is_zero(reader.read(total(weight)) - 1):
                return
            means = [total(tree.Mul((weight, ratio))), total(tree.Div(weight, ratio))]
        case _:
            return
    yield tree.Add((tree.Call("log", (means[0],)), tree.Neg(side)))
    yield tree.Add((tree.Call("log", (means[1],)), side))
