"""A tree in normal form, with its definedness established on the way."""

from collections.abc import Iterable, Mapping
from itertools import count

import sympy
from sympy import Add, Expr, Mul, Symbol

from proofnotes.checker.probability.rules.definedness import Definedness
from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.hypotheses import Equations
from proofnotes.checker.probability.rules.independence import Independences
from proofnotes.checker.probability.rules.moments import Moments
from proofnotes.checker.probability.rules.network import Joint, Network, Site
from proofnotes.checker.probability.rules.terms import Member, Over, Unproved, expanded, is_positive
from proofnotes.checker.probability.variables import Variables, name_of
from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable

Scope = Mapping[str, Expr]


def site_of(variables: Variables, name: str, index: Expr | None) -> Site:
    """With no graph, members need not be alike, so each is a variable of its own."""
    if index is None or variables.parents is not None:
        return Site(name, index)
    return Site(f"{name}[{index}]")


class Reader:
    """A scope holds the values of the bound variables, by name."""

    def __init__(
        self, variables: Variables, network: Network, facts: Facts, independences: Independences
    ) -> None:
        self.variables, self.facts = variables, facts
        self.definedness = Definedness(variables, facts)
        self.equations = Equations(facts, network.parents)
        self.sums = self.equations.sums
        self.joint = Joint(network, self.sums, self._size)
        self._independences = independences
        self._moments = count()

    def read(self, node: Node) -> Expr:
        return self.value(self.definedness.checked(node), {})

    def free(self, variable: Variable) -> Symbol:
        """The symbol for a free variable's value."""
        symbol = variable.symbol
        is_plain = isinstance(symbol, Symbol) and not self.variables.copied(variable)
        return symbol if is_plain else Symbol(f"={name_of(variable)}")

    def sites(self, nodes: Iterable[Node], scope: Scope) -> dict[Site, Expr]:
        values: dict[Site, Expr] = {}
        for item in map(self.variables.item, nodes):
            site = self._site(item.name, item.index and self.value(item.index, scope))
            if site in values:
                raise Unproved
            values[site] = self._argument(item.value, scope)
        return values

    def value(self, node: Node, scope: Scope) -> Expr:
        self.facts.spend()
        return expanded(self._value(node, scope))

    def _value(self, node: Node, scope: Scope) -> Expr:
        def read(child: Node) -> Expr:
            return self.value(child, scope)

        match node:
            case tree.Number() | tree.Constant() if node != tree.INFINITY:
                return to_sympy(node)
            case Variable(Symbol()):
                return self._argument(node, scope)
            case tree.Indexed(Variable(sympy.IndexedBase()) as family, (index,)):
                return Member(self._argument(family, scope), read(index))
            case tree.Add(terms):
                return Add(*map(read, terms))
            case tree.Neg(operand):
                return -read(operand)
            case tree.Mul(factors):
                return Mul(*map(read, factors))
            case tree.Div(numerator, denominator):
                return read(numerator) * _power(read(denominator), sympy.S.NegativeOne)
            case tree.Pow(base, exponent):
                return _power(read(base), read(exponent))
            case tree.Call("log", (operand,)):
                return self.sums.log(read(operand))
            case tree.Call("exp", (operand,)):
                return self.sums.exp(read(operand))
            case tree.Call(name, args) if name in SCALAR_FUNCTIONS:
                return SCALAR_FUNCTIONS[name](*map(read, args))
            case tree.Apply(function, args):
                return function(*(self._argument(each, scope) for each in args))
            case tree.Sum() | tree.Integral() | tree.Product():
                return self._ranged(node, scope)
            case tree.Probability(outcomes, given):
                first, second = self.sites(outcomes, scope), self.sites(given, scope)
                if self.joint.undecided_pairs([*first, *second]):
                    raise Unproved
                return self.joint.conditional(first, second)
            case tree.Moment():
                return self._moment(node, scope)
        raise Unproved

    def _argument(self, node: Node, scope: Scope) -> Expr:
        """A value that is passed on unopened, and so may be a vector or a whole family."""
        if isinstance(node, Variable):
            return scope.get(name_of(node), self.free(node))
        return self.value(node, scope)

    def _size(self, plate: str) -> Expr:
        size = self.value(self.variables.size(plate), {})
        if not size.is_integer or plate not in self.joint.network.plates:
            raise Unproved
        return size

    def _site(self, name: str, index: Expr | None) -> Site:
        site = site_of(self.variables, name, index)
        if site.name not in self.joint.network.parents:
            raise Unproved
        return site

    def _ranged(self, node: tree.Ranged, scope: Scope) -> Expr:
        mark = self._marker(node, scope)
        body = self.value(node.body, {**scope, name_of(node.variable): mark.args[0]})
        if isinstance(node, tree.Product):
            return self.sums.each(body, mark)
        return self.sums.total(body * mark)

    def _marker(self, node: tree.Ranged, scope: Scope) -> Over:
        if not isinstance(node, tree.Product) and (name := self.variables.ranged_over(node)):
            is_family = isinstance(node.variable.symbol, sympy.IndexedBase)
            if is_family != (name in self.variables.plates):
                raise Unproved
            return self.facts.fresh(self.joint.domain(self._site(name, None)))
        if isinstance(node, tree.Integral) or node.lower is None or node.upper is None:
            raise Unproved
        limits = [self.value(limit, scope) for limit in (node.lower, node.upper)]
        # Sums are swapped freely, which limits that depend on another index would not allow.
        if not all(each.is_integer for each in limits) or any(
            self.facts.is_index(symbol) for each in limits for symbol in each.free_symbols
        ):
            raise Unproved
        return self.facts.fresh(*limits)

    def _moment(self, node: tree.Moment, scope: Scope) -> Expr:
        given = self.sites(node.given, scope)
        serial = next(self._moments)
        symbols = {name: Symbol(f"~{name}~{serial}") for name in self.variables.random}
        operands = [self.value(each, {**scope, **symbols}) for each in node.operands]
        moments = Moments(self.joint, symbols, self._site, self._independences)
        if self.joint.undecided_pairs(given):
            raise Unproved
        if node.name == "E":
            return moments.expectation(operands[0], given)
        return moments.covariance(operands[0], operands[-1], given)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Rational and abs(exponent) > 64:
        raise Unproved
    if base == 0 and not exponent.is_nonnegative:
        raise Unproved
    if exponent.is_Integer or not is_positive(base):
        return base**exponent
    return Mul(*(each**term for each in Mul.make_args(base) for term in Add.make_args(exponent)))
