"""A named density is its formula only on its support, so a line must stay there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import sympy

from proofnotes.deriving.conditions import ascending
from proofnotes.deriving.distribution import law_of
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    descendants,
    free_variables,
    replace_parts,
    substitute,
    written_out,
)


@dataclass(frozen=True)
class Need:
    """`density` needs `condition`, at all values of the `bound` variables that `context` allows."""

    density: tree.Named
    condition: Node
    context: tuple[Node, ...] = ()
    bound: tuple[Variable, ...] = ()
    averaged: tuple[Variable, ...] = ()  # those of them that are random are bound too
    is_on_parameters: bool = False

    @property
    def is_free(self) -> bool:
        """Whether the condition could be one of the derivation's own."""
        return not (self.context or self.bound)


def support_needs(node: Node) -> Iterator[Need]:
    _refuse_gaps(node)
    match node:
        case tree.Named():
            if law := law_of(node):
                yield from (Need(node, closed(each)) for each in law.support(node.args[0]))
                yield from (
                    Need(node, each, is_on_parameters=True)
                    for each in law.requirements()
                    if isinstance(each, tree.Relation)
                )
            yield from support_needs(written_out(node))
        case tree.At(body, variable, value) | tree.Limit(body, variable, value):
            for need in support_needs(body):
                if variable not in free_variables(need.condition):
                    yield need
                elif tree.INFINITY not in descendants(value):
                    yield _at(need, variable, value)
                elif _fails_far_out(need.condition, variable, value):
                    yield replace(need, bound=(*need.bound, variable))
        case tree.Binder(body):
            for need in support_needs(body):
                yield from _at_ends(node, need)
                yield from filter(None, [_under(node, need)])
        case tree.Moment(_, operands, given):
            for need in support_needs(tree.And(operands)):
                averaged = (each for each in free_variables(need.condition) if each not in given)
                yield replace(need, averaged=tuple(averaged))
        case tree.Piecewise(values, conditions):
            for at, value in enumerate(values):
                guards = (conditions[at], *map(tree.Not, conditions[:at]))
                for need in support_needs(value):
                    yield replace(need, context=(*need.context, *guards))
        case _:
            for child in children(node):
                yield from support_needs(child)


def _refuse_gaps(node: Node) -> None:
    """Between whole numbers a discrete distribution is 0, and its formula is not."""
    match node:
        case tree.Named(_, (value, *_)) if _is_discrete(node):
            if not free_variables(value) and not to_sympy(value).doit().is_integer:
                raise FormulaError(f"{printed(node).text} needs a whole number before the bar")
        case tree.Integral(body, variable) | tree.Derivative(body, variable):
            for part in filter(_is_discrete, descendants(body)):
                if variable in free_variables(next(children(part))):
                    raise FormulaError(
                        f"{printed(part).text} is discrete: use a sum over {variable.symbol}"
                    )


def _is_discrete(node: Node) -> bool:
    law = law_of(node)
    return bool(law and law.discrete)


def closed(condition: Node) -> Node:
    """At the ends of a support, the formula gives the density's limit."""
    match condition:
        case tree.Relation(sign="<" | ">" as sign):
            return replace(condition, sign="<=" if sign == "<" else ">=")
        case tree.ForAll(body):
            return replace(condition, body=closed(body))
    return condition


def _at(need: Need, variable: Variable, value: Node) -> Need:
    return replace(need, condition=substitute(need.condition, {variable: value}))


def _fails_far_out(condition: Node, variable: Variable, infinity: Node) -> bool:
    ordered = ascending(condition)
    side = ordered and (ordered.left if infinity == tree.INFINITY else ordered.right)
    return side == variable


def _at_ends(binder: tree.Binder, need: Need) -> Iterator[Need]:
    """An integral's limits may come in either order, so each must lie in the support."""
    moves = binder.variable in free_variables(need.condition)
    if isinstance(binder, tree.Integral) and moves and need.is_free and not need.is_on_parameters:
        for end in filter(None, (binder.lower, binder.upper)):
            if tree.INFINITY not in descendants(end) and end not in children(need.condition):
                yield _at(need, binder.variable, end)


def _under(binder: tree.Binder, need: Need) -> Need | None:
    variable = binder.variable
    if variable not in free_variables(need.condition):
        return need
    if not isinstance(binder, tree.Ranged):
        return None  # a simplex is the support
    bases = replace_parts(need.condition, lambda p: p.base if isinstance(p, tree.Indexed) else None)
    if need.is_free and variable not in free_variables(bases):
        everywhere = tree.ForAll(need.condition, variable, binder.lower, binder.upper)
        return replace(need, condition=everywhere)
    ends = [
        tree.Relation(small, large, "<=")
        for small, large in ((binder.lower, variable), (variable, binder.upper))
        if small and large and tree.INFINITY not in descendants(tree.And((small, large)))
    ]
    if need.condition in ends:
        return None
    if binder.lower is None:
        return replace(need, bound=(*need.bound, variable))
    # A new symbol, since the old one's assumptions and conditions do not hold under the binder.
    inner = Variable(sympy.Dummy(variable.symbol.name, real=True, integer=_whole(binder) or None))
    condition, *context = (
        substitute(each, {variable: inner}) for each in (need.condition, *need.context, *ends)
    )
    return replace(need, condition=condition, context=tuple(context), bound=(*need.bound, inner))


def _whole(binder: tree.Binder) -> bool:
    return not isinstance(binder, tree.Integral)
