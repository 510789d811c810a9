"""What follows from hypotheses of independence, by the semigraphoid axioms.

These hold for every distribution. The intersection axiom needs positive probabilities, and is
not used.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, islice, permutations

from proofnotes.checker.probability.rules.network import Network, Site

Statement = tuple[Collection[Site], Collection[Site], Collection[Site]]
Triple = tuple[Site, Site, frozenset[Site]]

MOST_SITES = 7
MOST_ORDERS = 720


def _subsets(sites: Iterable[Site]) -> Iterator[frozenset[Site]]:
    sites = list(sites)
    for size in range(len(sites) + 1):
        yield from map(frozenset, combinations(sites, size))


def _triples(statement: Statement) -> Iterator[Triple]:
    """The statements about single variables that together amount to this one."""
    first, second, given = statement
    for a in first:
        for b in second:
            for others in _subsets({*first, *second} - {a, b}):
                yield a, b, others | frozenset(given)


class Independences:
    def __init__(self, statements: list[Statement], graph: Network | None) -> None:
        self._known: set[Triple] = set()
        statements = [each for each in statements if sum(map(len, each)) <= MOST_SITES]
        if statements and graph and not graph.plates and len(graph.parents) <= MOST_SITES:
            statements += _local_markov(graph)
        pending = [triple for statement in statements for triple in _triples(statement)]
        sites = {site for statement in statements for part in statement for site in part}
        while pending:
            a, b, given = triple = pending.pop()
            if triple not in self._known:
                self._known.add(triple)
                pending.append((b, a, given))
                for c in sites - {a, b}:
                    pending += self._exchanged(a, b, c, given) if c in given else []
                    pending += self._exchanged(a, c, b, given | {b}) if c not in given else []

    def __bool__(self) -> bool:
        return bool(self._known)

    def _exchanged(self, a: Site, b: Site, c: Site, given: frozenset[Site]) -> list[Triple]:
        """a ⊥ b | K, c and a ⊥ c | K give a ⊥ b | K and a ⊥ c | K, b."""
        rest = given - {c}
        if {(a, b, given), (a, c, rest)} <= self._known:
            return [(a, b, rest), (a, c, rest | {b})]
        return []

    def supposed(
        self, first: Collection[Site], second: Collection[Site], given: Collection[Site]
    ) -> bool:
        return bool(self) and all(each in self._known for each in _triples((first, second, given)))

    def pruned(self, network: Network) -> Network:
        """The network without the edges that the hypotheses make idle."""
        parents = {}
        for name, before in network.parents.items():
            kept = list(before)
            for parent in before:
                others = [Site(each) for each in kept if each != parent]
                if not network.plates & {name, *before} and self.supposed(
                    [Site(name)], [Site(parent)], others
                ):
                    kept.remove(parent)
            parents[name] = tuple(kept)
        return Network(parents, network.plates)

    def chain_rules(self, names: list[str]) -> list[Network]:
        """Any joint factorises by the chain rule in any order. The sparsest networks come first."""
        orders = islice(permutations(names), MOST_ORDERS if self else 1)
        networks = {}
        for order in orders:
            network = self.pruned(Network({n: order[:place] for place, n in enumerate(order)}))
            edges = frozenset((p, n) for n, parents in network.parents.items() for p in parents)
            networks[edges] = network
        return [networks[edges] for edges in sorted(networks, key=len)]


def _local_markov(graph: Network) -> Iterator[Statement]:
    sites = [Site(name) for name in graph.parents]
    for site in sites:
        parents = graph.parents_of(site)
        others = [each for each in sites if site not in graph.ancestry([each])]
        yield [site], [each for each in others if each not in parents], parents
