"""A failure as a student reads it: the table, the values, and the likely slip."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import sympy
from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.arithmetic.scalars import Real, fraction
from proofnotes.checker.probability.search.statements import (
    Chosen,
    Failure,
    Statements,
    product_form,
)
from proofnotes.checker.probability.search.tables import Plan, Site
from proofnotes.checker.probability.variables import name_of
from proofnotes.checker.verdict import JointTable, Refutation
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables

MOST_ROWS_WITH_ANCESTORS = 8
Worlds = Callable[[Plan], Statements | None]


def refutation(claim: Node, world: Statements, failure: Failure, worlds: Worlds) -> Refutation:
    drawn = {}
    sizes = map(world.variables.size, world.table.whole_plates)
    named = {each for node in (claim, *sizes) for each in free_variables(node)}
    for (kind, owner, *rest), value in world.table.numbers.items():
        if kind == "parameter" and (owner not in world.variables.indices or owner in named):
            drawn[_symbol(owner, rest[0])] = _exact(value)
        elif kind == "function":
            drawn[owner(*map(_exact, rest))] = _exact(value)
    other = failure.other_values
    slip = None
    with suppress(NoValue):
        slip = next(_slips(claim, world, worlds), None)
    left, right = _text(failure.left), _text(failure.right)
    if isinstance(claim, tree.Independent):  # which shows no sides of its own
        sides = product_form(claim)
        left, right = f"{_named(sides.left)} = {left}", f"{_named(sides.right)} = {right}"
    return Refutation(
        drawn | _values(failure.values),
        left,
        right,
        slip,
        None if other is None else drawn | _values(failure.values | other),
        _joint_table(world),
    )


def _named(side: Node) -> str:
    """This text stands on a page beside typeset formulas, so y[1] becomes y₁."""
    lowered = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return re.sub(r"\[(\d+)\]", lambda index: index[1].translate(lowered), printed(side).text)


def table_size(world: Statements) -> tuple[int, int]:
    table = _joint_table(world)
    return len(table.rows), max(chance.denominator for _, chance in table.rows)


def _joint_table(world: Statements) -> JointTable:
    """The rows of positive probability, with the variables' ancestors if that stays small."""
    table, order = world.table, list(world.variables.random)

    def of(sites: list[Site]) -> JointTable:
        sites = sorted(sites, key=lambda site: (order.index(site[0]), site[1]))
        rows = [
            (
                tuple(_plain(table.domains[s[0]][k]) for s, k in zip(sites, row, strict=True)),
                fraction(p),
            )
            for row, p in sorted(table.marginal(tuple(sites)).items())
            if p
        ]
        symbols = tuple(_symbol(world.variables.random[name], index) for name, index in sites)
        return JointTable(symbols, tuple(rows))

    seen = list(table.seen)
    for sites in (table.ancestry(seen), seen):
        with suppress(NoValue):
            if len((joint := of(sites)).rows) <= MOST_ROWS_WITH_ANCESTORS or sites is seen:
                return joint
    return of(seen[:8])


def _plain(value: fmpq) -> Real:
    return int(value.p) if value.q == 1 else fraction(value)


def _symbol(variable: Variable, index: int | None) -> sympy.Basic:
    return variable.symbol if index is None else variable.symbol[index]


def _exact(value: Real) -> sympy.Basic:
    if isinstance(value, fmpq):
        return sympy.Rational(int(value.p), int(value.q))
    return sympy.Float(value if isinstance(value, str) else value.str(15, radius=False), 15)


def _values(chosen: Chosen) -> dict[sympy.Basic, sympy.Basic]:
    return {_symbol(*key): _exact(value) for key, value in chosen.items()}


def _text(value: Real) -> str:
    if value is None or isinstance(value, bool):
        return "undefined" if value is None else str(value).lower()
    return str(value) if isinstance(value, fmpq) else value.str(6, radius=False)


def _slips(claim: Node, world: Statements, worlds: Worlds) -> Iterator[str]:
    """Each slip is named only after the mended claim is seen to hold on generic tables."""

    def holds(mended: Node, edge_share: float = 1) -> bool:
        plans = (Plan(seed, ("generic",), edge_share, spread=True) for seed in range(6))
        tried = list(filter(None, map(worlds, plans)))
        failures = (each.first_failure(mended, each.parameter, [], True) for each in tried)
        return not any(failures) and sum(each.points > 0 for each in tried) > 2

    if world.table.plan.densities and (steps := _steps(world)):
        yield (
            f"true of probabilities but not of densities ({steps}): "
            "declare a discrete variable as an integer"
            if holds(claim)
            else f"the values are densities ({steps})"
        )
    indices = [key[1] for key in world.table.numbers if key[0] == "parameter" and key[2] is None]
    indices = [each for each in indices if each in world.variables.indices]
    if len(indices) == 2 and holds(
        tree.Implies(tree.Relation(indices[0], indices[1], "!="), claim)
    ):
        yield f"true except at {name_of(indices[0])} = {name_of(indices[1])}"
    if isinstance(claim, tree.Relation) and claim.sign == "=":
        if holds(replace(claim, right=tree.Neg(claim.right))):
            yield "the sign is flipped"
        for factor in _likely_factors(claim):
            for side, mended in (
                ("right", replace(claim, right=tree.Mul((claim.right, factor)))),
                ("left", replace(claim, left=tree.Mul((claim.left, factor)))),
            ):
                if holds(mended):
                    yield f"the {side} side lacks a factor of {printed(factor).text}"
        match claim.left, claim.right:
            case tree.Probability(a, b), tree.Probability(c, d) if {*a} & {*d} and {*b} & {*c}:
                yield "the outcome and the condition are swapped: Bayes' rule relates the two"
    is_plain = not (world.variables.hypotheses or isinstance(claim, tree.Independent))
    if is_plain and holds(claim, edge_share=0):
        yield "this would hold if the variables were independent, which the model does not say"


def _steps(world: Statements) -> str:
    table = world.table
    return "; ".join(
        f"{name} has steps of width "
        + ", ".join(str(table.width(name, place)) for place in range(len(values)))
        for name, values in table.domains.items()
        if table.may_be_continuous(name)
    )


def _likely_factors(claim: Node) -> list[Node]:
    conditions = (
        part
        for node in descendants(claim)
        if isinstance(node, tree.Probability)
        for part in (node.given, node.outcomes)
        if part
    )
    return [tree.number(2), *map(tree.Probability, list(dict.fromkeys(conditions))[:4])]
