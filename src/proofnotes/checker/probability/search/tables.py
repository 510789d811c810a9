"""One small joint distribution that factorises by the graph, in exact fractions.

Its numbers are drawn when they are first needed, so a plate has as many members as a claim uses.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import NoValue, Unknown
from proofnotes.checker.numeric.arithmetic.scalars import ONE, ZERO, Real
from proofnotes.checker.probability.variables import Variables

Site = tuple[str, int | None]
Row = tuple[int, ...]
Style = Literal["uniform", "copy", "parity", "quarters", "generic", "extreme", "sparse"]

MOST_WORK = 600_000
MOST_ROWS = 2048
_WEIGHTS: dict[Style, Sequence[int]] = {
    "generic": range(1, 12),
    "extreme": (1, 1, 2, 30, 200),
    "sparse": (0, 0, 1, 2),
}


class Null(NoValue):
    """A condition or a divisor has probability zero, so the claim says nothing here."""


class Work:
    def __init__(self) -> None:
        self._left = MOST_WORK

    def spend(self, amount: int = 1) -> None:
        self._left -= amount
        if self._left < 0:
            raise Unknown("the tables are too large to search: use fewer variables")


@dataclass(frozen=True)
class Plan:
    """The kind of table to try. `styles` is dealt out to the variables in turn."""

    seed: int
    styles: tuple[Style, ...]
    edge_share: float = 1.0
    spread: bool = False
    densities: bool = False

    @property
    def is_generic(self) -> bool:
        return self.styles == ("generic",)


class Table:
    """`numbers` holds all that was drawn: probabilities, parameters and functions' values."""

    def __init__(self, variables: Variables, plan: Plan, work: Work) -> None:
        self.variables, self.plan, self.work = variables, plan, work
        self.random = Random(plan.seed)
        self.numbers: dict[tuple, Real] = {}
        self.domains: dict[str, list[Real]] = {}
        self.size: Callable[[str], int] = lambda _: 1
        self.whole_plates: set[str] = set()
        self.seen: dict[Site, None] = {}
        self._order: dict[Site, list[Site]] = {}
        self._styles: dict[object, Style] = {}
        self._edges: dict[tuple, bool] = {}
        self._marginals: dict[tuple[Site, ...], dict[Row, Real]] = {}

    def change(self, numbers: dict[tuple, Real]) -> None:
        self.numbers.update(numbers)
        self._marginals.clear()

    def sites(self, name: str) -> list[Site]:
        if name not in self.variables.plates:
            return [(name, None)]
        self.whole_plates.add(name)
        return [(name, index) for index in range(1, self.size(name) + 1)]

    def rows(self, sites: Iterable[Site]) -> list[Row]:
        rows: list[Row] = [()]
        for name, _ in sites:
            rows = [(*row, place) for row in rows for place in range(len(self.domains[name]))]
            if len(rows) > MOST_ROWS:
                raise Null
        return rows

    def width(self, name: str, place: int) -> Real:
        """A density is a step function, and this is the width of one step."""
        if not self.plan.densities or not self.may_be_continuous(name):
            return ONE
        return (fmpq(1, 8), fmpq(3), fmpq(1, 3))[(place + self.plan.seed) % 3]

    def may_be_continuous(self, name: str) -> bool:
        variables = self.variables
        return name in variables.integrated or not (
            name in variables.summed or variables.random[name].symbol.is_integer
        )

    def mass(self, places: dict[Site, int]) -> Real:
        sites = tuple(sorted(places))
        return self.marginal(sites)[tuple(places[site] for site in sites)]

    def marginal(self, sites: tuple[Site, ...]) -> dict[Row, Real]:
        if sites not in self._marginals:
            self.seen.update(dict.fromkeys(sites))
            self._marginals[sites] = self._eliminate(sites)
        return self._marginals[sites]

    def ancestry(self, sites: Iterable[Site]) -> list[Site]:
        """The sites and their ancestors, parents first."""
        found: dict[Site, None] = {}

        def visit(site: Site) -> None:
            if site not in found:
                for parent in self._parents(site):
                    visit(parent)
                found[site] = None

        for site in sites:
            visit(site)
        return list(found)

    def _eliminate(self, sites: tuple[Site, ...]) -> dict[Row, Real]:
        """Multiply the conditionals in, and sum a variable out once nothing more needs it."""
        order = self.ancestry(sites)
        live: list[Site] = []
        masses: dict[Row, Real] = {(): ONE}
        for step, site in enumerate(order):
            needed = {*sites, *(p for later in order[step + 1 :] for p in self._parents(later))}
            parents = [live.index(parent) for parent in self._parents(site)]
            live.append(site)
            kept = sites if step == len(order) - 1 else [each for each in live if each in needed]
            columns = [live.index(each) for each in kept]
            if len(masses) > MOST_ROWS:
                raise Null
            self.work.spend(len(masses))
            longer: dict[Row, Real] = defaultdict(lambda: ZERO)
            for row, mass in masses.items():
                chances = self._conditional(site, tuple(row[parent] for parent in parents))
                for place, chance in enumerate(chances):
                    full = (*row, place)
                    longer[tuple(full[column] for column in columns)] += mass * chance
            live, masses = list(kept), longer
        return masses

    def _parents(self, site: Site) -> list[Site]:
        if site not in self._order:
            name, index = site
            if (graph := self.variables.parents) is None:
                # Any joint follows the chain rule, in the order in which its variables turn up.
                parents = [each for each in self._order if self._has_edge(each, site)]
            else:
                parents = []
                for parent in (each for each in graph[name] if self._has_edge(each, name)):
                    is_paired = index is not None and parent in self.variables.plates
                    parents += [(parent, index)] if is_paired else self.sites(parent)
            self._order[site] = parents
        return self._order[site]

    def _has_edge(self, *ends: object) -> bool:
        return self._edges.setdefault(ends, self.random.random() < self.plan.edge_share)

    def _conditional(self, site: Site, parents: Row) -> list[Real]:
        owner = site if self.variables.parents is None else site[0]
        keys = [("chance", owner, parents, k) for k in range(1, len(self.domains[site[0]]))]
        if keys and keys[0] not in self.numbers:
            styles = self.plan.styles
            style = self._styles.setdefault(owner, styles[len(self._styles) % len(styles)])
            weights = self._weights(style, len(keys) + 1, parents)
            self.numbers.update(
                zip(keys, (fmpq(w, sum(weights)) for w in weights[1:]), strict=True)
            )
        chances = [self.numbers[key] for key in keys]
        return [ONE - sum(chances, ZERO), *chances]

    def _weights(self, style: Style, count: int, parents: Row) -> list[int]:
        if style in ("copy", "parity") and parents:
            total = parents[-1] if style == "copy" else sum(parents)
            return [int(place == total % count) for place in range(count)]
        if style == "quarters":
            first = self.random.randint(1, 3)
            return [first, 4 - first, *[1] * count][:count]
        weights = [self.random.choice(_WEIGHTS.get(style, (1,))) for _ in range(count)]
        return weights if any(weights) else [1] * count

    def volume(self, places: dict[Site, int]) -> Real:
        return math.prod(
            (self.width(name, place) for (name, _), place in places.items()), start=ONE
        )
