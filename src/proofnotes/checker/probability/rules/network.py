"""A marginal probability, as a sum of products of a graph's conditionals."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import networkx
import sympy
from sympy import Expr

from proofnotes.checker.probability.rules.sums import Sums
from proofnotes.checker.probability.rules.terms import Kernel, Member, Unproved, Whole, label


@dataclass(frozen=True)
class Site:
    """A variable, or a plate's member. With no index, a plate stands for all its members."""

    name: str
    index: Expr | None = None


Values = Mapping[Site, Expr]


@dataclass(frozen=True)
class Network:
    """A graph that the joint is known to factorise by."""

    parents: Mapping[str, tuple[str, ...]]
    plates: frozenset[str] = frozenset()

    def parents_of(self, site: Site) -> list[Site]:
        return [
            Site(name, site.index if name in self.plates else None)
            for name in self.parents[site.name]
        ]

    def ancestry(self, sites: Iterable[Site]) -> list[Site]:
        found = list(dict.fromkeys(sites))
        for site in found:
            found += [parent for parent in self.parents_of(site) if parent not in found]
        return found

    def separates(
        self, first: Iterable[Site], second: Iterable[Site], given: Iterable[Site]
    ) -> bool:
        """d-separation. Sites with different indices must be different members."""
        sets = [set(first), set(second), set(given)]
        sites = self.ancestry(site for each in sets for site in each)
        graph = networkx.DiGraph((p, site) for site in sites for p in self.parents_of(site))
        graph.add_nodes_from(sites)
        return networkx.is_d_separator(graph, *sets)


class Joint:
    """Marginals by a network. `size` gives a whole plate's number of members."""

    def __init__(self, network: Network, sums: Sums, size: Callable[[str], Expr]) -> None:
        self.network, self.sums, self.size = network, sums, size
        self.facts = sums.facts

    def is_whole(self, site: Site) -> bool:
        return site.index is None and site.name in self.network.plates

    def domain(self, site: Site) -> Expr:
        name = label(site.name)
        return Whole(name, self.size(site.name)) if self.is_whole(site) else name

    def conditional(self, outcomes: Values, given: Values) -> Expr:
        """p(outcomes | given), where members with different indices are different members."""
        if outcomes.keys() & given.keys():
            raise Unproved  # p(x | x) is 1 for a discrete x, and has no meaning for a density
        self.require_apart([*outcomes, *given])
        kept = dict(given)
        for site in given:
            others = [each for each in kept if each != site]
            if self.network.separates(outcomes, [site], others):
                self.facts.use("d-separation")
                del kept[site]
        if not kept:
            return self._marginal(outcomes)
        self.facts.use("product rule")
        return self._marginal({**outcomes, **kept}) / self._marginal(kept)

    def require_apart(self, sites: list[Site]) -> None:
        """A member may not also be present, unseen, as a part of a whole plate."""
        ancestry = self.network.ancestry(sites)
        for site in ancestry:
            overlaps = site.index is not None and Site(site.name) in ancestry
            if overlaps and not self.facts.compares(site.index, ">", self.size(site.name)):
                raise Unproved

    def undecided_pairs(self, sites: Iterable[Site]) -> list[tuple[Expr, Expr]]:
        """The pairs of indices that may or may not be equal."""
        indices = dict.fromkeys(site.index for site in sites if site.index is not None)
        pairs = combinations(indices, 2)
        return [pair for pair in pairs if not self.facts.compares(pair[0], "!=", pair[1])]

    def _marginal(self, named: Values) -> Expr:
        sites = self.network.ancestry(named)
        hidden = {site: self.facts.fresh(self.domain(site)) for site in sites if site not in named}
        values = {**named, **{site: mark.args[0] for site, mark in hidden.items()}}
        if len(sites) > 1:
            self.facts.use("factorisation by the graph")
        if any(site.name in self.network.plates for site in sites):
            self.facts.use("identically distributed members")
        kernels = [self._kernel(site, values) for site in sites]
        return self.sums.total(sympy.Mul(*kernels, *hidden.values()))

    def _kernel(self, site: Site, values: Values) -> Expr:
        family = [site, *self.network.parents_of(site)]
        if not self.is_whole(site):
            return self.sums.known(Kernel(label(site.name), *(values[each] for each in family)))
        mark = self.facts.fresh(sympy.S.One, self.size(site.name))
        members = (
            Member(values[each], mark.args[0]) if self.is_whole(each) else values[each]
            for each in family
        )
        return self.sums.each(self.sums.known(Kernel(label(site.name), *members)), mark)
