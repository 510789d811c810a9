"""Looks for a small table on which a claim fails: the plainest kinds first."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import flint

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.probability.search.explaining import refutation, table_size
from proofnotes.checker.probability.search.fitting import fit
from proofnotes.checker.probability.search.statements import (
    DIGITS,
    Failure,
    Statements,
    product_form,
)
from proofnotes.checker.probability.search.tables import Null, Plan, Style, Table, Work
from proofnotes.checker.probability.variables import Variables, conjuncts, needs_joint
from proofnotes.checker.verdict import Evidence
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node

BITS = 256
ENOUGH_TABLES = 9
ENOUGH_TABLES_FOR_AN_INEQUALITY = 40
FEWEST_TABLES = 4
MOST_TABLES = 240


def search(claim: Node, variables: Variables) -> Evidence:
    given = [*variables.conditions, *variables.hypotheses]
    searches = [_Search(each, given + more, variables) for more, each in _cases(claim)]
    with flint.ctx.workprec(BITS):
        found = []
        for each in searches:
            found.append(each.run())
            if found[-1].refutation:
                return found[-1]
    return Evidence(
        sum(each.points for each in found) * all(each.points for each in found),
        None if all(each.digits is None for each in found) else DIGITS,
        obstacle=next((each.obstacle for each in found if each.obstacle), None),
    )


def _cases(claim: Node) -> Iterator[tuple[list[Node], Node]]:
    """What the claim supposes and what it then asserts, so that tables can be made to fit."""
    match claim:
        case tree.And(parts):
            for part in parts:
                yield from _cases(part)
        case tree.Equivalent(left, right):
            yield from _cases(tree.Implies(left, right))
            yield from _cases(tree.Implies(right, left))
        case tree.Implies(left, right):
            for more, consequence in _cases(right):
                yield [*conjuncts([left]), *more], consequence
        case _:
            yield [], claim


def _plain_plans(has_hypotheses: bool) -> Iterator[Plan]:
    """Fair bits, their copies and their parities; then chances in quarters."""
    yield Plan(0, ("copy",))
    styles: tuple[Style, Style] = ("uniform", "parity")
    for seed, pattern in enumerate(product(styles, repeat=3)):
        yield Plan(seed, (pattern[-1], *pattern))
    for seed in range(6):
        yield Plan(seed, ("quarters",), 0.6 if has_hypotheses and seed > 1 else 1)


def _varied_plans(has_hypotheses: bool) -> Iterator[Plan]:
    styles: list[Style] = [
        "generic",
        "generic",
        "generic",
        "extreme",
        "generic",
        "generic",
        "sparse",
    ]
    for seed in range(MOST_TABLES):
        style = styles[seed % len(styles)]
        if seed == 2:
            yield Plan(0, ("uniform",), densities=True)
        share = (1, 0.7, 0.5, 1, 0.25)[seed % 5] if has_hypotheses else 1
        yield Plan(100 + seed, (style,), share, spread=True, densities=seed % 3 == 2)


class _Search:
    def __init__(self, claim: Node, given: list[Node], variables: Variables) -> None:
        self.written = claim
        self.claim = product_form(claim) if isinstance(claim, tree.Independent) else claim
        self.given, self.variables = given, variables
        self.has_hypotheses = any(map(needs_joint, given))
        # Other conditions on random variables say at which of their values the claim is made.
        self.filters = [
            each
            for each in given
            if variables.mentioned(each)
            and not needs_joint(each)
            and not any(each in variables.support(name) for name in variables.random)
        ]
        self.work = Work()
        self.points, self.generic_tables, self.is_exact = 0, 0, True

    def run(self) -> Evidence:
        obstacle = (
            "too few tables meet the conditions: they may contradict each other, "
            "or else state them as a graph"
        )
        try:
            if found := self._counterexample():
                return Evidence(
                    self.points, refutation=refutation(self.written, *found, self.world)
                )
        except Unknown as error:
            obstacle = str(error)
        is_tested = self.generic_tables >= FEWEST_TABLES
        digits = None if self.is_exact else DIGITS
        return Evidence(self.points, digits, obstacle=None if is_tested else obstacle)

    def _counterexample(self) -> tuple[Statements, Failure] | None:
        if found := list(filter(None, map(self._try, _plain_plans(self.has_hypotheses)))):
            return min(found, key=lambda each: table_size(each[0]))
        is_inequality = isinstance(self.claim, tree.Relation) and self.claim.sign != "="
        enough = ENOUGH_TABLES_FOR_AN_INEQUALITY if is_inequality else ENOUGH_TABLES
        for plan in _varied_plans(self.has_hypotheses):
            if failure := self._try(plan):
                return failure
            if self.generic_tables >= enough + 3 * self.has_hypotheses:
                break
        return None

    def world(self, plan: Plan) -> Statements | None:
        world = Statements(Table(self.variables, plan, self.work))
        with suppress(Null, Undefined, Imprecise):
            if fit(world, self.given):
                world.points = 0
                return world
        return None

    def _try(self, plan: Plan) -> tuple[Statements, Failure] | None:
        if (world := self.world(plan)) is None:
            return None
        with suppress(Imprecise):
            if failure := world.first_failure(self.claim, world.parameter, self.filters, True):
                return world, failure
        self.points += world.points
        self.generic_tables += plan.is_generic and world.points > 0
        self.is_exact = self.is_exact and world.is_exact
        return None
