"""What sums, products and integrals share: a range, and a bound variable with a standard name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from proofnotes.checker.proof.branches import where
from proofnotes.checker.proof.rewriting import rename
from proofnotes.checker.proof.values import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Atom,
    Impossible,
    Substitution,
    Unproved,
    Value,
)
from proofnotes.checker.proof.variables import Symbol

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

# A body: its value at a given value of the bound variable.
Make = Callable[[Value, "Context"], Value]


class Range(NamedTuple):
    """Integers from lower to upper, or the reals strictly between them. None is infinite."""

    lower: Value | None
    upper: Value | None
    integer: bool = False

    @property
    def ends(self) -> list[Value]:
        return [end for end in (self.lower, self.upper) if end is not None]

    @property
    def size(self) -> Value | None:
        if self.lower is None or self.upper is None:
            return None
        return self.upper - self.lower + int(self.integer)

    def holds(self, index: Value, ctx: Context) -> bool:
        """Is the index in the range?"""
        above = self.lower is None or ctx.is_nonnegative(index - self.lower)
        below = self.upper is None or ctx.is_nonnegative(self.upper - index)
        return above and below and ctx.is_integer(index)

    def substituted(self, values: Substitution, ctx: Context) -> Range:
        lower, upper = (None if end is None else ctx.substitute(end, values) for end in self[:2])
        span = Range(lower, upper, self.integer)
        if self.integer and not all(map(ctx.is_integer, span.ends)):
            raise Unproved("a limit that may not be an integer")
        return span

    def _roams(self, ctx: Context) -> bool:
        return any(end.symbols & ctx.roaming for end in self.ends)

    def scope(self, ctx: Context, closed: bool = False) -> Scope:
        inner, variable = ctx.child(), ctx.fresh(self.integer)
        if not self.integer or self.size is None or self._roams(ctx):
            inner.roaming |= {variable}
        gap = NONNEGATIVE if self.integer or closed else POSITIVE
        if self.lower is not None:
            inner.introduce(variable.value - self.lower, gap)
        if self.upper is not None:
            inner.introduce(self.upper - variable.value, gap)
        return Scope(variable, self, inner, ctx)


class Scope(NamedTuple):
    """A fresh variable, the context in which it is in its range, and the context outside."""

    variable: Symbol
    span: Range
    inner: Context
    outer: Context

    def read(self, make: Make) -> Value:
        return make(self.variable.value, self.inner)

    def at(self, body: Value, point: Value) -> Value:
        return self.outer.substitute(body, {self.variable: point})

    def function(self, body: Value) -> Make:
        return lambda point, ctx: ctx.substitute(body, {self.variable: point})

    def close(self, kind: type[Big], body: Value) -> Value:
        """The atom for this body. Its variable is named by depth, so equal bodies are one atom."""
        level = 1 + max(part.level for part in (body, *self.span.ends))
        bound = self.outer.intern(Symbol, (f"#{level}", self.span.integer, ANY))
        closed = rename(body, self.variable, bound, self.outer)
        return self.outer.atom(kind, bound.value, self.span.lower, self.span.upper, closed)


class Big(Atom):
    """A sum, a product or an integral that has no closed form."""

    integer: ClassVar[bool] = True

    def __init__(self, args: tuple[Any, ...], serial: int) -> None:
        super().__init__(args, serial)
        self.bound: Symbol = args[0].atoms[0]
        self.span = Range(args[1], args[2], self.integer)
        self.body: Value = args[3]
        self.symbols -= {self.bound}
        self.level += 1

    def function(self, values: Substitution | None = None) -> Make:
        """The body after a substitution. With an empty one, all of it is shown to be defined."""

        def make(point: Value, ctx: Context) -> Value:
            if values is None or values:
                return ctx.substitute(self.body, {**(values or {}), self.bound: point})
            if isinstance(symbol := point.atom, Symbol) and symbol not in self.symbols:
                return ctx.substitute(rename(self.body, self.bound, symbol, ctx), {})
            return ctx.substitute(ctx.substitute(self.body, {self.bound: point}), {})

        return make

    def confirm(self, ctx: Context) -> None:
        """Over an empty range, nothing is asked of the body."""
        size, full = self.span.substituted({}, ctx).size, ctx.child()
        if size is not None and (self.integer or ctx.is_nonnegative(size)):
            try:
                full.assume(size, POSITIVE)
            except Impossible:
                return
        self.rebuilt(full, {})

    def body_in(self, scope: Scope) -> Value:
        """The body in the variable of a scope that lies within this atom's own range."""
        body = rename(self.body, self.bound, scope.variable, scope.inner)
        scope.inner.trust(body)
        return body

    def opened(self, ctx: Context) -> tuple[Scope, Value]:
        if not self.integer and (size := self.span.size) and not ctx.is_nonnegative(size):
            raise Unproved("limits that may be in either order")
        scope = self.span.scope(ctx)
        return scope, self.body_in(scope)

    def estimate(self, large: Symbol, ctx: Context) -> tuple[Value, Value]:
        """For large values of the symbol: a main term, and the order of its error."""
        raise Unproved(f"no expansion of {type(self).__name__}")

    def has_fixed_range(self, symbol: Atom) -> bool:
        return all(symbol not in end.symbols for end in self.span.ends)


def unless_empty(size: Value | None, compute: Callable[[Context], Value], ctx: Context) -> Value:
    """What `compute` gives where the size is positive, and zero elsewhere."""
    if size is None or ctx.is_positive(size):
        return compute(ctx)
    value = where(size, POSITIVE, compute, ctx)
    full, empty = ctx.child(), ctx.child()
    try:
        full.assume(size, POSITIVE)
        empty.assume(size, NONPOSITIVE)
        formula = full.substitute(value, {})
        if ctx.is_defined(formula) and empty.is_zero(empty.substitute(formula, {})):
            return formula
    except Unproved:
        pass
    return value
