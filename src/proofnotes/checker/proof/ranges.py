"""Sums, or products, of one body over ranges that overlap."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import sums
from proofnotes.checker.proof.binders import Big, Range
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    ONE,
    ZERO,
    Atom,
    Unproved,
    Value,
    product,
    total,
)
from proofnotes.checker.proof.variables import Applied, Member

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


MOST_SPLIT_OFF = 6


MOST_COMPARED = 16


def aligned(value: Value, kind: type[Big], ctx: Context) -> Value:
    """Write sums, or products, of one body over overlapping ranges in terms of each other."""
    atoms = value.atoms_of(kind)
    if len({atom.span for atom in atoms}) == 1 and not any(map(_is_shifted, atoms)):
        return value
    images: dict[Atom, Value] = {}
    for atom in atoms[:MOST_COMPARED]:
        for other in atoms[:MOST_COMPARED]:
            if other is not atom and other not in images and atom not in images:
                with suppress(Unproved):
                    images[atom] = _in_terms_of(atom, other, atoms, ctx)
                    ctx.use("splitting a range")
    return replace(value, images, ctx)


def _is_shifted(atom: Big) -> bool:
    members = [each for each in atom.body.nested_atoms() if isinstance(each, Member | Applied)]
    indices = [i for each in members for i in each.parts if atom.bound in i.symbols]
    return not members or any(index != atom.bound.value for index in indices)


def _in_terms_of(atom: Big, other: Big, atoms: list[Big], ctx: Context) -> Value:
    """Split off the terms by which the atom's range exceeds the other's, after a shift."""
    if atom.symbols - _end_symbols(atom) - other.symbols:
        raise Unproved("different bodies")
    is_sum = isinstance(atom, sums.Sum)
    for direction, shift in _index_maps(atom, other):
        # The other's term at i is compared with this atom's term at direction * i + shift.
        ends = [None if e is None else direction * e + shift for e in other.span[:2]]
        first, last = ends[::direction]
        part = Range(first, last, True)
        if other.serial > atom.serial and not _is_shorter(part, atom.span):
            continue  # so that two atoms are not written in terms of each other in turn
        with suppress(Unproved):
            outside = _outside(atom, part, atoms, ctx)
            scope, body = other.opened(ctx)
            mine = atom.function()(direction * scope.variable.value + shift, scope.inner)
            scale = proportion(mine, body, {scope.variable}, scope.inner)
            if is_sum and ctx.is_defined(scale):
                return scale * other.value + total(outside)
            if scale == ONE:
                return other.value * product(outside)
    raise Unproved("unrelated")


def _is_shorter(part: Range, whole: Range) -> bool:
    """Is the part perhaps within the whole, and not all of it?"""
    gaps = [
        side * (mine - theirs).whole if (mine - theirs).whole is not None else 1
        for mine, theirs, side in zip(part[:2], whole[:2], (1, -1), strict=True)
        if mine is not None and theirs is not None
    ]
    return part != whole and min(gaps, default=0) >= 0


def _end_symbols(atom: Big) -> frozenset[Atom]:
    return frozenset().union(*(end.symbols for end in atom.span.ends))


def _index_maps(atom: Big, other: Big) -> Iterator[tuple[int, Value]]:
    pairs = zip(atom.span[:2], other.span[:2], strict=True)
    shifts = [mine - theirs for mine, theirs in pairs if mine is not None and theirs is not None]
    if atom.body == other.body:
        yield 1, ZERO
        return
    if not (_is_shifted(atom) or _is_shifted(other)):
        return
    for shift in dict.fromkeys([*shifts, ONE, -ONE]):
        yield 1, shift
    if atom.span.upper is not None and other.span.upper is not None:
        yield -1, atom.span.upper + other.span.ends[0]


def _outside(atom: Big, part: Range, atoms: list[Big], ctx: Context) -> list[Value]:
    """The atom's terms that lie outside a part of its range."""
    (lower, upper, _), size = atom.span, part.size
    if lower is None or part.lower is None or (upper is None) < (part.upper is None):
        raise Unproved("unrelated")
    stretches = [Range(lower, part.lower - 1, True)]
    if part.upper is not None:
        stretches.append(Range(part.upper + 1, upper, True))
    found, term = [], atom.function()
    for stretch in stretches:
        count = None if stretch.size is None else stretch.size.whole
        if count is not None and 0 <= count <= MOST_SPLIT_OFF:
            found += [term(stretch.ends[0] + step, ctx) for step in range(count)]
            continue
        if count is not None and -MOST_SPLIT_OFF <= count < 0 and _may_overhang(atom, ctx):
            found += [-term(stretch.ends[0] + step, ctx) for step in range(count, 0)]
            continue
        same = [each for each in atoms if each.span == stretch and each.body == atom.body]
        if not same or not (stretch.size is None or ctx.is_nonnegative(stretch.size)):
            raise Unproved("unrelated")
        found.append(same[0].value)
    if size is not None and not ctx.is_nonnegative(size):
        raise Unproved("a range that may be reversed")
    return found


def _may_overhang(atom: Big, ctx: Context) -> bool:
    """Terms beyond a sum's range can be taken away again, unless that range is reversed."""
    size = atom.span.size
    return isinstance(atom, sums.Sum) and (size is None or ctx.is_nonnegative(size))
