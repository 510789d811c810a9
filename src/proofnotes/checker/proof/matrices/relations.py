"""What follows from M M⁻¹ = I and from given equations, by Buchberger's completion.

Each rule replaces a word by lesser words and is a true equation, so stopping early is safe.
Push-through and Woodbury's identity are among the rules that this finds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING

from proofnotes.checker.proof.matrices import algebra, letters, traces
from proofnotes.checker.proof.matrices.knowledge import known, learn
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import NIL, NONZERO, ONE, Atom, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word

Rules = dict["Word", "Poly"]

MOST_CONSEQUENCES = 150
MOST_RULES = 40
LONGEST_OVERLAP = 12
MOST_TRACES = 80


def simplified(poly: Poly, ctx: Context) -> Poly:
    return _reduced(poly, _system(poly.letters, ctx), ctx)


def _place(part: Word, word: Word) -> int | None:
    return next((k for k in range(len(word)) if word[k : k + len(part)] == part), None)


def _reduced(poly: Poly, rules: Rules, ctx: Context) -> Poly:
    rest = dict(poly.terms)
    done: dict[Word, Value] = {}
    while rest and rules:
        word = max(rest, key=algebra.rank)
        ctx.spend()
        if not (factor := ctx.cancel(rest.pop(word))):
            continue
        found = ((part, place) for part in rules if (place := _place(part, word)) is not None)
        if match := next(found, None):
            ctx.use(
                "relations between inverses" if not known(ctx).relations else "matrix equations"
            )
            image = algebra.within(word, match[1], match[1] + len(match[0]), rules[match[0]], ctx)
            rest = algebra.collected(
                [*rest.items(), *(image * factor).terms.items()], poly.shape
            ).terms
        else:
            done[word] = done[word] + factor if word in done else factor
    return algebra.collected([*done.items(), *rest.items()], poly.shape)


def _inverses_in(present: Iterable[letters.Letter]) -> list[letters.Inverse]:
    """At every depth, but not inside scalars, where they may exist only under a condition."""
    found = {each.plain for each in present if isinstance(each.plain, letters.Inverse)}
    deeper = (inner for each in found for inner in _inverses_in(each.inner.letters))
    return sorted(found.union(deeper), key=lambda letter: letter.serial)


def _system(present: Iterable[letters.Letter], ctx: Context) -> Rules:
    given = known(ctx).relations
    inverses = _inverses_in([*present, *(letter for each in given for letter in each.letters)])
    if not given and all(each.undone(ctx) for each in inverses):
        return {}
    key = (tuple(inverses), len(given), len(known(ctx).symmetric))
    if key not in known(ctx).systems:
        learn(ctx, systems={key: _Completion(inverses, given, ctx).run()})
    return known(ctx).systems[key]


class _Completion:
    def __init__(
        self, inverses: list[letters.Inverse], given: Iterable[Poly], ctx: Context
    ) -> None:
        self.ctx = ctx
        self.rules: Rules = {}
        self.pending: list[tuple[int, int, Poly]] = []
        self.tickets = count()
        zeros = list(given)
        for letter in inverses:
            own, one = algebra.Poly.of(letter), algebra.identity(letter.shape[0])
            if other := letter.undone(ctx):  # multiplication applies these, but they have overlaps
                for word in ((letter, other), (other, letter)):
                    self.rules |= {word: one, algebra.flipped(word, ctx): one}
            else:
                zeros += [
                    algebra.times(ctx, *pair) - one
                    for pair in ((own, letter.inner), (letter.inner, own))
                ]
        for zero in zeros:
            self._queue(zero, 0)
            self._queue(algebra.transposed(zero, ctx), 0)

    def run(self) -> Rules:
        for _ in range(MOST_CONSEQUENCES):
            if not self.pending or len(self.rules) >= MOST_RULES:
                break
            self._add(_reduced(heappop(self.pending)[2], self.rules, self.ctx))
        return self.rules

    def _queue(self, zero: Poly, length: int) -> None:
        if zero:
            heappush(self.pending, (length, next(self.tickets), zero))

    def _add(self, zero: Poly) -> None:
        if not zero or not (word := zero.leading):
            return
        if not self.ctx.is_nonzero(zero.terms[word]):
            self.ctx.suggest(zero.terms[word], NONZERO, NIL)
            return
        lesser = algebra.Poly({w: c for w, c in zero.terms.items() if w != word}, zero.shape)
        for longer in [each for each in self.rules if _place(word, each) is not None]:
            self._queue(algebra.Poly.of(*longer) - self.rules.pop(longer), 0)
        self.rules[word] = algebra.cancelled(
            lesser * self.ctx.divide(-ONE, zero.terms[word]), self.ctx
        )
        for other in list(self.rules):
            for first, second in dict.fromkeys([(word, other), (other, word)]):
                for length, gap in self._overlaps(first, second):
                    self._queue(gap, length)

    def _overlaps(self, first: Word, second: Word) -> Iterator[tuple[int, Poly]]:
        """Where one word ends as the other begins, their union can be rewritten in two ways."""
        for shared in range(1, min(len(first), len(second))):
            union = first + second[shared:]
            if first[-shared:] == second[:shared] and len(union) <= LONGEST_OVERLAP:
                early = algebra.within(union, 0, len(first), self.rules[first], self.ctx)
                late = algebra.within(
                    union, len(first) - shared, len(union), self.rules[second], self.ctx
                )
                yield len(union), early - late


def related_traces(value: Value, ctx: Context) -> Value:
    """Rewrite every spelling of each trace, and solve the equations for the greatest traces."""
    atoms = value.atoms_of(traces.Trace)
    rules = _system((letter for atom in atoms for letter in atom.word), ctx)
    solved: dict[Atom, Value] = {}
    for atom in atoms if rules else ():
        for word in dict.fromkeys(traces.spellings(atom.word, ctx)):
            if any(_place(part, word) is not None for part in rules):
                equal = traces.trace(_reduced(algebra.Poly.of(*word), rules, ctx), ctx)
                atoms += [each for each in equal.atoms_of(traces.Trace) if each not in atoms][
                    : max(0, MOST_TRACES - len(atoms))
                ]
                _solve(ctx.cancel(_replaced(atom.value - equal, solved, ctx)), solved, ctx)
    return _replaced(value, solved, ctx)


def _replaced(value: Value, solved: dict[Atom, Value], ctx: Context) -> Value:
    return replace(value, {atom: solved[atom] for atom in value.atoms if atom in solved}, ctx)


def _solve(zero: Value, solved: dict[Atom, Value], ctx: Context) -> None:
    if atoms := zero.atoms_of(traces.Trace):
        greatest = max(atoms, key=lambda atom: algebra.rank(atom.word))
        line = zero.coefficients(greatest)
        if line and len(line) == 2 and ctx.is_nonzero(line[1]):
            solution: dict[Atom, Value] = {greatest: ctx.divide(-line[0], line[1])}
            solved.update({atom: _replaced(old, solution, ctx) for atom, old in solved.items()})
            solved.update(solution)
