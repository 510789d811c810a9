"""The value of an expression on a table, straight from the definitions."""

import math
from collections.abc import Callable, Iterable, Iterator

import sympy
from flint import arb, fmpq

from proofnotes.checker.numeric.arithmetic.failures import Undefined
from proofnotes.checker.numeric.arithmetic.functions import call, power
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real, divide, rational, whole
from proofnotes.checker.probability.search import pools
from proofnotes.checker.probability.search.tables import Null, Row, Site, Table
from proofnotes.checker.probability.variables import Item, name_of, needs_joint
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.tree import Node, Variable

Scope = Callable[[Variable, int | None], Real]
"""Gives the value of a variable, or of its member at an index."""

_CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "euler_gamma": arb.const_euler}
MOST_INDICES = 40


def bind(scope: Scope, name: str, values: dict[int | None, Real]) -> Scope:
    def inner(variable: Variable, index: int | None) -> Real:
        if name_of(variable) == name and index in values:
            return values[index]
        return scope(variable, index)

    return inner


class _Unlisted(Exception):
    """A moment's operand has asked for a random variable that is not yet among its sites."""


class Evaluator:
    def __init__(self, table: Table) -> None:
        self.table, self.variables = table, table.variables
        # By identity, as hashing a tree is slow. Holding the node keeps its identity unique.
        self._items: dict[int, tuple[Node, Item]] = {}
        self._ranges: dict[int, tuple[Node, str | None]] = {}

    def value(self, node: Node, scope: Scope) -> Real:
        self.table.work.spend()
        match node:
            case tree.Probability(outcomes, given):
                return self._probability(outcomes, given, scope)
            case tree.Mul(factors):
                return math.prod((self.value(each, scope) for each in factors), start=ONE)
            case Variable(sympy.Symbol()):
                return scope(node, None)
            case tree.Number(value):
                return rational(value)
            case tree.Indexed(Variable(sympy.IndexedBase()) as family, (index,)):
                return scope(family, self.index(index, scope))
            case tree.Add(terms):
                return sum((self.value(each, scope) for each in terms), ZERO)
            case tree.Neg(operand):
                return -self.value(operand, scope)
            case tree.Div(_, critical):
                return self._function(divide, (node.numerator, critical), critical, scope)
            case tree.Pow(critical, exponent):
                return self._function(power, (critical, exponent), critical, scope)
            case tree.Call(name, args) if name in SCALAR_FUNCTIONS:
                return self._function(lambda *each: call(name, *each), args, args[0], scope)
            case tree.Constant(name) if name in _CONSTANTS:
                return _CONSTANTS[name]()
            case tree.Apply():
                return self._arbitrary(node, scope)
            case tree.Product(body):
                return math.prod(
                    (self.value(body, each) for each in self.steps(node, scope)), start=ONE
                )
            case tree.Sum() | tree.Integral():
                return self._total(node, scope)
            case tree.Moment():
                return self._moment(node, scope)
        kind = "a matrix" if isinstance(node, Variable | tree.Call) else type(node).__name__
        raise UnsupportedError(f"{kind} is not supported among probabilities and moments")

    def index(self, node: Node, scope: Scope) -> int:
        return whole(self.value(node, scope), "an index")

    def steps(self, node: tree.Ranged, scope: Scope) -> Iterator[Scope]:
        """The scope at each index of a range. With no range, a few indices stand for all."""
        lower, upper = 1, 3
        if node.lower and node.upper:
            lower, upper = self.index(node.lower, scope), self.index(node.upper, scope)
        elif not isinstance(node, tree.ForAll):
            raise UnsupportedError(f"a product over {node.variable.symbol} needs limits")
        if upper - lower > MOST_INDICES:
            raise UnsupportedError(f"a range of more than {MOST_INDICES} indices: name its length")
        for index in range(lower, upper + 1):
            yield bind(scope, name_of(node.variable), {None: fmpq(index)})

    def places(self, nodes: Iterable[Node], scope: Scope) -> Iterator[tuple[Site, int]]:
        """Each site that the items name, and the place of its value in its domain."""
        for node in nodes:
            if id(node) not in self._items:
                self._items[id(node)] = node, self.variables.item(node)
            item = self._items[id(node)][1]
            sites = self.table.sites(item.name) if item.index is None else []
            for site in sites or [(item.name, self.index(i, scope)) for i in [item.index] if i]:
                if isinstance(item.value, Variable):
                    value = scope(item.value, site[1] if item.index is None else None)
                else:
                    value = self.value(item.value, scope)
                if value not in (domain := self.table.domains[item.name]):
                    raise Null
                yield site, domain.index(value)

    def _condition(self, given: Iterable[Node], scope: Scope) -> tuple[dict[Site, int], Real]:
        pairs = list(self.places(given, scope))
        places = dict(pairs)
        if len(places) != len(set(pairs)) or not (mass := self.table.mass(places)):
            raise Null
        return places, mass

    def _probability(self, outcomes: Iterable[Node], given: Iterable[Node], scope: Scope) -> Real:
        known, evidence = self._condition(given, scope)
        places = dict(known)
        for site, place in self.places(outcomes, scope):
            if site in places and site[0] in self.variables.integrated:
                raise Undefined(f"{site[0]} stands twice in one density")
            if places.setdefault(site, place) != place:
                return ZERO
        chance = self.table.mass(places) / evidence
        if not self.table.plan.densities:
            return chance
        return chance / self.table.volume({s: p for s, p in places.items() if s not in known})

    def _function(
        self, function: Callable[..., Real], args: Iterable[Node], critical: Node, scope: Scope
    ) -> Real:
        values = [self.value(each, scope) for each in args]
        try:
            return function(*values)
        except Undefined:
            if needs_joint(critical) and self.value(critical, scope) == 0:
                raise Null from None
            raise

    def _arbitrary(self, node: tree.Apply, scope: Scope) -> Real:
        """An arbitrary function has a value drawn for each point at which it is needed."""
        arguments = []
        for each in node.args:
            if not isinstance(each, Variable):
                arguments.append(self.value(each, scope))
            elif name := self.variables.copied(each):
                arguments += [scope(each, index) for _, index in self.table.sites(name)]
            else:
                arguments.append(scope(each, None))
        exact = (
            each if isinstance(each, fmpq) else each.str(30, radius=False) for each in arguments
        )
        key = ("function", node.function, *exact)
        if key not in self.table.numbers:
            self.table.numbers[key] = self._first_guess(node, scope)
        return self.table.numbers[key]

    def _first_guess(self, node: tree.Apply, scope: Scope) -> Real:
        """A hypothesis that factorises a probability needs factors shaped like its marginals."""
        bases = [each.base if isinstance(each, tree.Indexed) else each for each in node.args]
        is_ready = len(self.table.domains) == len(self.variables.random)
        is_tried = self.table.plan.seed % 4 and self.table.plan.edge_share < 1
        are_random = all(isinstance(x, Variable) and self.variables.copied(x) for x in bases)
        if (
            is_ready
            and is_tried
            and are_random
            and (chance := self._probability(node.args, (), scope))
        ):
            return next(iter(pools.allowed(node.function, [2 * chance])), ONE)
        pool = pools.SMALL + pools.WIDE * self.table.plan.spread
        return self.table.random.choice(pools.allowed(node.function, pool))

    def _total(self, node: tree.Ranged, scope: Scope) -> Real:
        if id(node) not in self._ranges:
            self._ranges[id(node)] = node, self.variables.ranged_over(node)
        name = self._ranges[id(node)][1]
        if name is None:
            if isinstance(node, tree.Integral):
                raise UnsupportedError(
                    f"an integral over {node.variable.symbol}, which is not random"
                )
            return sum((self.value(node.body, each) for each in self.steps(node, scope)), ZERO)
        sites, domain, total = self.table.sites(name), self.table.domains[name], ZERO
        for row in self.table.rows(sites):
            values = {index: domain[place] for (_, index), place in zip(sites, row, strict=True)}
            term = self.value(node.body, bind(scope, name_of(node.variable), values))
            total += term * self.table.volume(dict(zip(sites, row, strict=True)))
        return total

    def _moment(self, node: tree.Moment, scope: Scope) -> Real:
        known, evidence = self._condition(node.given, scope)
        sites: list[Site] = []
        while True:
            try:
                samples = [
                    self._sample(node, known, sites, row, scope) for row in self.table.rows(sites)
                ]
                break
            except _Unlisted as missing:
                sites.append(missing.args[0])
        means = [sum((w * v[k] for w, v in samples), ZERO) / evidence for k in (0, -1)]
        if node.name == "E":
            return means[0]
        return (
            sum((w * (v[0] - means[0]) * (v[-1] - means[1]) for w, v in samples), ZERO) / evidence
        )

    def _sample(
        self, node: tree.Moment, known: dict[Site, int], sites: list[Site], row: Row, scope: Scope
    ) -> tuple[Real, list[Real]]:
        """One outcome's probability, and the operands' values there."""
        places = known | dict(zip(sites, row, strict=True))

        def inner(variable: Variable, index: int | None) -> Real:
            if (name := name_of(variable)) not in self.variables.random:
                return scope(variable, index)
            if (name, index) not in places:
                raise _Unlisted((name, index))
            return self.table.domains[name][places[name, index]]

        values = [self.value(operand, inner) for operand in node.operands]
        return self.table.mass(places), values
