"""Two integrals with no closed form, of which one is the other in a new variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import asymptotics, integrals
from proofnotes.checker.proof.binders import Big, Range, Scope
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    NONNEGATIVE,
    ONE,
    ZERO,
    Unproved,
    Value,
)

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def by_change_of_variable(value: Value, ctx: Context) -> bool:
    atoms = value.atoms_of(integrals.Integral)[:6]
    for atom in atoms:
        for other in atoms:
            if other is atom:
                continue
            with suppress(Unproved):
                image = _transformed(atom, other, ctx)
                ctx.use("change of variable")
                return ctx.is_zero(replace(value, {atom: image}, ctx))
    return False


def _transformed(atom: Big, other: Big, ctx: Context) -> Value:
    """The first integral as a multiple of the second, whose variable is u in x = φ(u)."""
    scope, body = other.opened(ctx)
    inner, u = scope.inner, scope.variable
    if not atom.body.is_continuous(atom.bound):
        raise Unproved("an integrand that may jump")
    for phi in _maps(atom, body, scope):
        with suppress(Unproved):
            ends = [
                asymptotics.one_sided(scope.function(phi), end, side, ctx)
                for end, side in ((other.span.lower, 1), (other.span.upper, -1))
            ]
            sign = _orientation(ends, atom.span, ctx)
            slope = inner.derivative(phi, u)
            if slope.is_continuous(u) and inner.has_sign(sign * slope, NONNEGATIVE):
                mine = sign * atom.function()(phi, inner) * slope
                scale = proportion(mine, body, {u}, inner)
                if ctx.is_defined(scale):
                    return scale * other.value
    raise Unproved("unrelated")


def _orientation(ends: list[Value | int], span: Range, ctx: Context) -> int:
    wanted = [-1 if span.lower is None else span.lower, 1 if span.upper is None else span.upper]
    for sign in (1, -1):
        if all(
            asymptotics.same_limit(a, b, ctx) for a, b in zip(ends[::sign], wanted, strict=True)
        ):
            return sign
    raise Unproved("the map misses the range")


def _maps(atom: Big, body: Value, scope: Scope) -> Iterator[Value]:
    """Guesses: an argument in the new body, solved against one in the old, or an affine map."""
    u, inner = scope.variable, scope.inner
    arguments = [p for a in body.nested_atoms() for p in a.parts if u in p.symbols]
    arguments = [each for each in dict.fromkeys(arguments) if each.symbols <= body.symbols]
    lines = [p.linear(atom.bound) for a in atom.body.nested_atoms() for p in a.parts]
    for line in dict.fromkeys([(ZERO, ONE), *filter(None, lines)][:4]):
        for argument in arguments[:6]:
            if all(part.symbols <= atom.symbols for part in line) and inner.is_nonzero(line[1]):
                yield inner.divide(argument - line[0], line[1])
    yield from (-u.value, inner.exp(u.value))
    if atom.span.size is not None and scope.span.size and inner.is_nonzero(scope.span.size):
        stretch = inner.divide(atom.span.size * (u.value - scope.span.ends[0]), scope.span.size)
        yield from (atom.span.ends[0] + stretch, atom.span.ends[1] - stretch)
