"""Inequalities that come from a variance's sign, or from Jensen's inequality for the log."""

from collections.abc import Iterator
from dataclasses import replace

from proofnotes.checker.probability.rules.reading import Reader
from proofnotes.checker.probability.rules.terms import expanded, is_positive, is_zero
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants


def is_at_most(small: Node, large: Node, reader: Reader) -> bool:
    gap = reader.read(large) - reader.read(small)
    if is_zero(gap) or is_positive(expanded(gap)):
        return True
    parts = [*descendants(small), *descendants(large)]
    for candidate in (small, large, *_variances(parts)):
        if is_zero(gap - reader.read(candidate)) and reader.definedness.is_nonnegative(candidate):
            reader.facts.use("an average of terms that are not negative")
            return True
    for side in (small, large):
        if any(is_zero(gap - reader.read(each)) for each in _jensen_gaps(side, reader)):
            reader.facts.use("Jensen's inequality")
            return True
    return False


def _variances(parts: list[Node]) -> Iterator[Node]:
    for moment in (each for each in parts if isinstance(each, tree.Moment)):
        spread = tree.Moment("Var", moment.operands[:1], moment.given)
        yield spread
        if moment.given:
            yield tree.Moment("E", (spread,))
            yield tree.Moment("Var", (replace(spread, name="E"),))


def _jensen_gaps(side: Node, reader: Reader) -> Iterator[Node]:
    """Where the side is the mean of log r: log mean(r) - side, and side + log mean(1/r)."""
    means: list[Node]
    match side:
        case tree.Moment("E", (tree.Call("log", (ratio,)),)):
            means = [replace(side, operands=(r,)) for r in (ratio, tree.Div(tree.number(1), ratio))]
        case tree.Sum() | tree.Integral() if isinstance(side.body, tree.Mul):
            *factors, last = side.body.factors
            weight = tree.Mul(tuple(factors))
            mass = replace(side, body=weight)
            if not (isinstance(last, tree.Call) and last.name == "log"):
                return
            if not reader.definedness.is_nonnegative(weight, (side,)):
                return
            if not is_zero(reader.read(mass) - 1):
                return
            bodies = tree.Mul((weight, last.args[0])), tree.Div(weight, last.args[0])
            means = [replace(side, body=body) for body in bodies]
        case _:
            return
    yield tree.Add((tree.Call("log", (means[0],)), tree.Neg(side)))
    yield tree.Add((tree.Call("log", (means[1],)), side))
