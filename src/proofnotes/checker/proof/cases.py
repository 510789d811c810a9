"""Proof by cases, on a disjunction among the conditions or on a sign that a rule asked about."""

from __future__ import annotations

from collections.abc import Callable, Set
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from proofnotes.checker.proof.branches import Branching
from proofnotes.checker.proof.powers import Power
from proofnotes.checker.proof.values import Atom, Impossible, Unproved, Value
from proofnotes.checker.proof.variables import Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_DEPTH = 6

Narrow = Callable[["Context"], None]


class Disjunction(NamedTuple):
    """Ways to narrow a context that cover it between them, and the symbols that they test."""

    options: list[Narrow]
    symbols: Set[Atom]


def by_cases(
    attempt: Callable[[Context], bool],
    ctx: Context,
    fixed: Set[Atom] = frozenset(),
    depth: int = MOST_DEPTH,
) -> bool:
    """Does the attempt succeed on each of some cases? They do not test the `fixed` symbols."""
    proof, trial = ctx.proof, ctx.child()
    first_split, first_atom = len(proof.splits), len(proof.atoms)
    rules = dict(proof.rules)
    try:
        if attempt(trial):
            return True
    except Impossible as error:
        if error.context is trial:
            return depth < MOST_DEPTH  # a case may be empty, but the whole domain may not
    except Unproved:
        pass
    proof.rules = rules
    rest = ctx.child()
    options = _options(rest, fixed, first_split, first_atom) if depth else None
    if not options:
        return False
    for narrow in options:
        case = rest.child()
        try:
            narrow(case)
        except Impossible:
            continue
        except Unproved:
            pass  # what cannot be read is not assumed
        if not by_cases(attempt, case, fixed, depth - 1):
            return False
    ctx.use("cases")
    return True


def _options(ctx: Context, fixed: Set[Atom], first_split: int, first_atom: int) -> list[Narrow]:
    for place, disjunction in enumerate(ctx.pending):
        if disjunction.symbols.isdisjoint(fixed):
            del ctx.pending[place]
            return disjunction.options
    for value, cases in dict.fromkeys(ctx.proof.splits[first_split:]):
        inner = (s for s in value.symbols if isinstance(s, Symbol) and s.serial >= first_atom)
        if not value.symbols.isdisjoint(fixed) or any(symbol.is_fresh for symbol in inner):
            continue
        if any(isinstance(s, Symbol) and s.is_bound for s in value.symbols):
            continue
        possible = ctx.signs(value) if ctx.is_defined(value) else frozenset()
        if len(live := [case for case in cases if case & possible]) > 1:
            return [partial(_assume, value, case) for case in live]
    return []


def _assume(value: Value, allowed: frozenset[int], ctx: Context) -> None:
    ctx.assume(value, allowed)


def has_branches(value: Value) -> bool:
    return any(isinstance(atom, Branching | Power) for atom in value.nested_atoms())


def refreshed(value: Value, ctx: Context) -> Value:
    """The value with its branches decided, as far as this context decides them."""
    if has_branches(value):
        with suppress(Unproved):
            return ctx.substitute(value, {})
    return value
