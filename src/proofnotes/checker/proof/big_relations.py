"""Relations between sums, products and integrals that have no closed form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from proofnotes.checker.proof import antiderivatives, asymptotics, cases, integrals, linear, sums
from proofnotes.checker.proof.binders import Big, Range, Scope
from proofnotes.checker.proof.proportion import proportion
from proofnotes.checker.proof.rewriting import replace
from proofnotes.checker.proof.values import (
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Unproved,
    Value,
    product,
    total,
)
from proofnotes.checker.proof.variables import Applied, Member, Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

MOST_SPLIT_OFF = 6
MOST_COMPARED = 16
MOST_INDUCTIONS = 2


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
        part = Range(*ends[::direction], True)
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


def _is_additive(atom: Atom) -> bool:
    return isinstance(atom, sums.Sum | integrals.Integral)


def spans_in(value: Value, ctx: Context) -> list[Range]:
    atoms = [atom for atom in value.atoms if isinstance(atom, Big) and _is_additive(atom)]
    spans = dict.fromkeys(atom.span for atom in atoms)
    return [s for s in spans if s.integer or s.size is None or ctx.is_nonnegative(s.size)]


def vanishes(value: Value, ctx: Context) -> bool:
    """Is a value that holds sums or integrals zero?"""
    rules = _term_by_term, _by_telescoping, _by_induction, _by_parts, _by_change_of_variable
    return bool(value.level) and any(ctx.succeeds(rule, value, ctx) for rule in rules)


def _term_by_term(value: Value, ctx: Context) -> bool:
    spans = spans_in(value, ctx)
    for span in spans:
        scope, body, rest = collected(value, span, ctx)
        if rest and len(spans) == 1 and span.size is not None and ctx.is_positive(span.size):
            body, rest = body + ctx.divide(rest, span.size), ZERO
        if rest != value and cases.by_cases(lambda at, b=body: _is_zero(b, at), scope.inner):
            ctx.use("equal terms")
            return ctx.is_zero(rest)
    return False


def _is_zero(value: Value, ctx: Context) -> bool:
    return ctx.is_zero(cases.refreshed(value, ctx))


def _by_telescoping(value: Value, ctx: Context) -> bool:
    """One sum up to n equals G(n), if G starts right and its differences are the terms."""
    found = value.atoms_of(sums.Sum)
    if len(found) != 1 or (line := value.coefficients(found[0])) is None or len(line) != 2:
        return False
    (atom,), (lower, upper, _) = found, found[0].span
    if lower is None or upper is None or not ctx.is_positive(upper - lower + 1):
        ctx.suggest(atom.span.size or ZERO, POSITIVE, NONPOSITIVE)
        return False
    size = (upper - upper.constant).atom
    if not isinstance(size, Symbol):
        return False
    goal = ctx.divide(-line[0], line[1])

    def up_to(end: Value, at: Context) -> Value:
        return at.substitute(at.substitute(goal, {size: end - upper.constant}), {})

    scope = Range(lower + 1, upper, True).scope(ctx)
    k, inner = scope.variable.value, scope.inner
    step = up_to(k, inner) - up_to(k - 1, inner) - atom.body_in(scope)
    if inner.is_zero(step) and ctx.is_zero(up_to(lower, ctx) - atom.function()(lower, ctx)):
        ctx.use("induction")
        return True
    return False


def _by_induction(value: Value, ctx: Context) -> bool:
    """The value is zero at the least n, and the same at each k as at k - 1."""
    ranged = [atom for atom in value.atoms if isinstance(atom, Big) and atom.integer]
    ends = (atom.span.upper for atom in ranged if atom.span.upper is not None)
    count = next((n for end in ends if isinstance(n := (end - end.constant).atom, Symbol)), None)
    if len(ranged) < 2 or count is None or ctx.inductions == MOST_INDUCTIONS:
        return False
    if (least := linear.interval(count.value, ctx)[0]) is None:
        return False
    start = Value.of(least.at)
    if not ctx.is_zero(ctx.substitute(value, {count: start})):
        return False
    scope = Range(start + 1, count.value, True).scope(ctx)
    k, inner = scope.variable.value, scope.inner
    inner.inductions += 1
    now, before = (inner.substitute(value, {count: each}) for each in (k, k - 1))
    ctx.use("induction")
    return inner.is_zero(now - before)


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


def _by_change_of_variable(value: Value, ctx: Context) -> bool:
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
