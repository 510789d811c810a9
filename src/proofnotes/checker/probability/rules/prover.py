"""Proves a statement about probabilities from the graph and the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import sympy

from proofnotes.checker.probability.rules import factorisation
from proofnotes.checker.probability.rules.facts import Facts
from proofnotes.checker.probability.rules.independence import Independences, Statement
from proofnotes.checker.probability.rules.links import link_holds
from proofnotes.checker.probability.rules.network import Network, Site
from proofnotes.checker.probability.rules.reading import Reader, site_of
from proofnotes.checker.probability.rules.terms import Member, Unproved
from proofnotes.checker.probability.variables import (
    Variables,
    conjuncts,
    is_about_probabilities_alone,
    needs_joint,
    written_items,
)
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, substitute

MOST_NETWORKS = 6


def prove(claim: Node, variables: Variables) -> tuple[str, ...] | None:
    """The names of the rules that establish the claim, or None."""
    try:
        rules = _prove(claim, [*variables.conditions, *variables.hypotheses], variables)
    except (Unproved, ProofnotesError):
        return None
    return tuple(dict.fromkeys(rules)) or ("algebra",)


def _prove(claim: Node, given: list[Node], variables: Variables) -> list[str]:
    match claim:
        case tree.And(parts):
            return [rule for part in parts for rule in _prove(part, given, variables)]
        case tree.Implies(left, right):
            return _prove(right, [*given, *conjuncts([left])], variables)
        case tree.Equivalent(left, right):
            both = tree.And((tree.Implies(left, right), tree.Implies(right, left)))
            return _prove(both, given, variables)
        case tree.ForAll(body, variable, lower, upper) if not variables.copied(variable):
            index = Variable(sympy.Symbol(f"each {len(given)}", integer=True))
            limits: list[Node] = [tree.Truth(True)]  # so that an inner index gets another name
            if lower and upper:
                limits = [tree.Relation(lower, index, "<="), tree.Relation(index, upper, "<=")]
            return _prove(substitute(body, {variable: index}), given + limits, variables)
    return _Proof(given, variables).of(claim)


class _Proof:
    """Tries each network that the joint is known to factorise by."""

    def __init__(self, given: list[Node], variables: Variables) -> None:
        self.variables = variables
        # A condition on several random variables restricts their values here, not their supports.
        self.facts = Facts(
            [each for each in given if not needs_joint(each) and self._is_usable(each)]
        )
        self.graph = None
        if variables.parents is not None:
            self.graph = Network(variables.parents, variables.plates)
        given = [self._instance(each) for each in given if needs_joint(each)]
        statements = [each for each in given if isinstance(each, tree.Independent)]
        self.equations: list[tree.Relation] = []
        self.rules = []
        for link in given:
            is_equation = isinstance(link, tree.Relation) and link.sign == "="
            if isinstance(link, tree.Link) and (is_equation or isinstance(link, tree.Proportional)):
                found = list(factorisation.independences(link, variables))
                statements += found
                self.rules += ["factorisation test"] * bool(found)
                is_spent = found and is_about_probabilities_alone(link)
                if isinstance(link, tree.Relation) and not is_spent and not self._ties_values(link):
                    self.equations.append(link)
        supposed = [each for each in map(self._statement, statements) if each]
        self.independences = Independences(supposed, self.graph)
        self.rules += ["assumed independence"] * bool(supposed)

    def of(self, claim: Node) -> list[str]:
        if isinstance(claim, tree.Independent):
            statement = self._statement(claim)
            if statement and self.independences.supposed(*statement):
                return [*self.rules, "semigraphoid axioms"]
        for network in self._networks():
            for equations in [[], self.equations][: 1 + bool(self.equations)]:
                self.facts.rules.clear()
                with suppress(Unproved):
                    if self._holds(claim, self._reader(network, equations)):
                        return self.rules + [self._worded(rule) for rule in self.facts.rules]
        raise Unproved

    def _instance(self, hypothesis: Node) -> Node:
        """A plate's members are alike, so one instance of a hypothesis on all of them will do."""
        match hypothesis:
            case tree.ForAll(body, index, None, None):
                return substitute(body, {index: tree.number(1)})
            case tree.ForAll(body, index, Node() as lower, Node() as upper):
                if self.facts.holds(tree.Relation(lower, upper, "<=")):
                    return substitute(body, {index: lower})
        return hypothesis

    def _ties_values(self, link: Node) -> bool:
        """p(a = b) = ... speaks only of those values of a that b can take."""
        items = (each for node in descendants(link) for each in written_items(node))
        return any(
            isinstance(x, tree.Relation) and self.variables.mentioned(x.right) for x in items
        )

    def _worded(self, rule: str) -> str:
        return "chain rule" if rule == "factorisation by the graph" and not self.graph else rule

    def _is_usable(self, condition: Node) -> bool:
        names = self.variables.mentioned(condition)
        return not names or (len(names) == 1 and condition in self.variables.conditions)

    def _holds(self, claim: Node, reader: Reader) -> bool:
        if not isinstance(claim, tree.Independent):
            return isinstance(claim, tree.Link) and link_holds(claim, reader)
        parts = [reader.sites(part, {}) for part in (claim.first, claim.second, claim.given)]
        sites = [site for part in parts for site in part]
        if len(set(sites)) < len(sites) or reader.joint.undecided_pairs(sites):
            return False
        reader.joint.require_apart(sites)
        self.facts.use("d-separation")
        return reader.joint.network.separates(*parts)

    def _reader(self, network: Network, equations: list[tree.Relation]) -> Reader:
        reader = Reader(self.variables, network, self.facts, self.independences)
        for equation in equations:
            with suppress(Unproved):
                zero = reader.read(equation.left) - reader.read(equation.right)
                free = [v for v in free_variables(equation) if self.variables.copied(v)]
                symbols = list(map(reader.free, free))
                members = [m for m in sympy.ordered(zero.atoms(Member)) if m.args[0] in symbols]
                families = {member.args[0] for member in members}
                values = members + [each for each in symbols if each not in families]
                reader.equations.suppose(zero, values)
        self.facts.rules.clear()
        return reader

    def _statement(self, claim: tree.Independent) -> Statement | None:
        """Independence of whole variables. Of single values, as in x = 1, it says less."""
        parts = (claim.first, claim.second, claim.given)
        if any(isinstance(node, tree.Relation) for part in parts for node in part):
            return None
        first, second, given = ([self._site(node) for node in part] for part in parts)
        sites = first + second + given
        return (first, second, given) if len(set(sites)) == len(sites) else None

    def _site(self, node: Node) -> Site:
        item = self.variables.item(node)
        return site_of(self.variables, item.name, item.index and to_sympy(item.index))

    def _networks(self) -> Iterator[Network]:
        if self.graph:
            yield self.independences.pruned(self.graph)
        if not self.graph or (self.independences and not self.graph.plates):
            yield from self.independences.chain_rules(self._separate_variables())[:MOST_NETWORKS]
        if self.independences and self.equations:  # a formula may need an edge that was pruned
            yield self.graph or Independences([], None).chain_rules(self._separate_variables())[0]

    def _separate_variables(self) -> list[str]:
        """With no plates to go by, the members that are named must be known to differ."""
        names = []
        for name in self.variables.random:
            members = (
                node
                for node in self.variables.nodes
                if isinstance(node, tree.Indexed)
                and isinstance(node.base, Variable)
                and self.variables.copied(node.base) == name
            )
            indices = list(dict.fromkeys(to_sympy(node.indices[0]) for node in members))
            if not all(self.facts.compares(i, "!=", j) for i, j in combinations(indices, 2)):
                raise Unproved
            names += [site_of(self.variables, name, index).name for index in indices or [None]]
        return names
