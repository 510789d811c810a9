"""An expectation, as a sum against the conditional probability of what is random in it."""

from collections.abc import Callable, Mapping

import sympy
from sympy import Add, Expr, Mul

from proofnotes.checker.probability.rules.independence import Independences
from proofnotes.checker.probability.rules.network import Joint, Site, Values
from proofnotes.checker.probability.rules.terms import (
    Member,
    Over,
    Unproved,
    is_bound,
    markers,
    replaced,
    same,
    split,
    terms,
)


class Moments:
    """`symbols` holds the symbol that stands for each variable's value inside a moment."""

    def __init__(
        self,
        joint: Joint,
        symbols: Mapping[str, Expr],
        site: Callable[[str, Expr | None], Site],
        independences: Independences,
    ) -> None:
        self.joint, self.symbols, self.site = joint, symbols, site
        self.independences = independences
        self.sums, self.facts = joint.sums, joint.facts

    def expectation(self, operand: Expr, given: Values) -> Expr:
        self.facts.use("expectation as a sum")
        if len(parts := terms(operand)) > 1:
            self.facts.use("linearity")
        return Add(*(self._term(part, given) for part in parts))

    def covariance(self, first: Expr, second: Expr, given: Values) -> Expr:
        self.facts.use("covariance from expectations")
        means = self.expectation(first, given) * self.expectation(second, given)
        return self.expectation(first * second, given) - means

    def _term(self, term: Expr, given: Values) -> Expr:
        symbols = list(self.symbols.values())
        term = self.sums.opened(term, symbols)
        marks = Mul(*markers(term))
        random, constant = split(term / marks, symbols)
        return self.sums.total(marks * constant * self._by_cases(random, given, frozenset()))

    def _random_atoms(self, term: Expr, given: Values) -> dict[Site, Expr]:
        """What stands for each random variable in a term: a symbol, a member or a whole family."""
        atoms = {}
        for name, symbol in self.symbols.items():
            members = [each for each in sympy.ordered(term.atoms(Member)) if each.args[0] == symbol]
            visible = [each for each in members if not any(map(is_bound, each.free_symbols))]
            apart_from_members = term.xreplace({each: Member(each.args[1]) for each in visible})
            if apart_from_members.has(symbol) or (members and Site(name) in given):
                atoms[self.site(name, None)] = symbol
                members = [each for each in members if not self._in_plate(each, name, term)]
            for member in members:
                if member not in visible:
                    raise Unproved
                atoms[self.site(name, member.args[1])] = member
        return atoms

    def _in_plate(self, member: Member, name: str, term: Expr) -> bool:
        index, limits = member.args[1], (sympy.S.One, self.joint.size(name))
        if not is_bound(index):
            return not any(map(is_bound, index.free_symbols)) and self.facts.within(index, *limits)
        return all(mark.args[1:] == limits for mark in term.atoms(Over) if mark.args[0] == index)

    def _by_cases(self, term: Expr, given: Values, apart: frozenset[frozenset[Expr]]) -> Expr:
        """Two indices are either different or equal. Linearity leaves that open in a double sum."""
        self.facts.spend()
        atoms = self._random_atoms(term, given)
        pairs = self.joint.undecided_pairs([*given, *atoms])
        pair = next((each for each in pairs if frozenset(each) not in apart), None)
        if pair is None:
            return self._against_probability(term, atoms, given)
        kept, dropped = pair
        if any(site.index == dropped for site in given):
            raise Unproved
        members = [atom for site, atom in atoms.items() if site.index == dropped]
        merged = replaced(term, {member: Member(member.args[0], kept) for member in members})
        renamed = frozenset(frozenset(kept if i == dropped else i for i in each) for each in apart)
        different = self._by_cases(term, given, apart | {frozenset(pair)})
        return different + same(*pair) * (self._by_cases(merged, given, renamed) - different)

    def _against_probability(self, term: Expr, atoms: Values, given: Values) -> Expr:
        free = {site: atom for site, atom in atoms.items() if site not in given}
        for site, atom in free.items():
            own, others = split(term, [atom])
            rest = [each for each in free if each != site]
            is_alone = rest and not own.has(*(free[each] for each in rest))
            if is_alone and self.independences.supposed([site], rest, given):
                self.facts.use("independent factors")
                return self._term(own, given) * self._term(others, given)
        marks = {site: self.facts.fresh(self.joint.domain(site)) for site in free}
        outcomes = {site: mark.args[0] for site, mark in marks.items()}
        values = {**given, **outcomes}
        body = replaced(term, {atom: values[site] for site, atom in atoms.items()})
        if not free:
            return body
        weight = self.joint.conditional(outcomes, given)
        return self.sums.total(body * weight * Mul(*marks.values()))
