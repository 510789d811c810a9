"""Sums and integrals that have no closed form, taken together over one range."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, TypeGuard

from proofnotes.checker.proof import (
    antiderivatives,
    cases,
    change_of_variable,
    induction,
    integrals,
    sums,
)
from proofnotes.checker.proof.binders import Big, Range, Scope
from proofnotes.checker.proof.values import (
    NIL,
    POSITIVE,
    ZERO,
    Atom,
    Value,
    total,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def collected(value: Value, span: Range, ctx: Context) -> tuple[Scope, Value, Value]:
    """The terms that are linear in a sum or integral over the span, as one body; and the rest."""
    scope, bodies, rest = span.scope(ctx), [], []
    for term in value.summands():
        ((monomial, number),) = term.terms.items()
        found = [a for a, power in monomial if _is_additive(a) and a.span == span and power >= 1]
        if not found:
            rest.append(term)
            continue
        atom = max(found, key=lambda each: (len(each.body.nested_atoms()), each.serial))
        others = Value.product([(a, power - (a is atom)) for a, power in monomial], number)
        bodies.append(others * atom.body_in(scope))
    return scope, total(bodies), total(rest)


def _is_additive(atom: Atom) -> TypeGuard[Big]:
    return isinstance(atom, sums.Sum | integrals.Integral)


def spans_in(value: Value, ctx: Context) -> list[Range]:
    atoms = [atom for atom in value.atoms if _is_additive(atom)]
    spans = dict.fromkeys(atom.span for atom in atoms)
    return [s for s in spans if s.integer or s.size is None or ctx.is_nonnegative(s.size)]


def vanishes(value: Value, ctx: Context) -> bool:
    """Is a value that holds sums or integrals zero?"""
    rules = (
        _term_by_term,
        induction.by_telescoping,
        induction.by_induction,
        _by_parts,
        change_of_variable.by_change_of_variable,
    )
    return bool(value.level) and any(ctx.succeeds(rule, value, ctx) for rule in rules)


def _term_by_term(value: Value, ctx: Context) -> bool:
    spans = spans_in(value, ctx)
    for span in spans:
        scope, body, rest = collected(value, span, ctx)
        if rest and len(spans) == 1 and span.size is not None and ctx.is_positive(span.size):
            body, rest = body + ctx.divide(rest, span.size), ZERO
        if rest != value and cases.by_cases(partial(_is_zero, body), scope.inner):
            ctx.use("equal terms")
            return ctx.is_zero(rest)
    return False


def _is_zero(value: Value, ctx: Context) -> bool:
    return ctx.is_zero(cases.refreshed(value, ctx))


def _by_parts(value: Value, ctx: Context) -> bool:
    """Integrals over one range may have an antiderivative together, though none has alone."""
    for span in spans_in(value, ctx)[:1]:
        scope, body, rest = collected(value, span, ctx)
        if not span.integer and len(body.by_symbol(scope.variable)) > 1:
            if span.size is not None and not ctx.is_positive(span.size):
                ctx.suggest(span.size, POSITIVE, NIL)
                return False
            whole = antiderivatives.integrate(body, scope)
            ctx.use("integration by parts")
            return ctx.is_zero(whole + rest)
    return False
