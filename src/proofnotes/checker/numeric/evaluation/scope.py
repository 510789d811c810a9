"""Where compiled formulas find their variables, and where their work is counted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

from flint import arb, ctx

from proofnotes.checker.numeric.arithmetic.failures import Exhausted, Imprecise, Unknown
from proofnotes.checker.numeric.arithmetic.matrices import Value
from proofnotes.checker.numeric.calculus.quadrature import Estimate
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables

Code: TypeAlias = Callable[[], Any]
Rule: TypeAlias = Callable[[Any, "Scope"], Code]
Name: TypeAlias = Any  # the SymPy symbol of a variable, or an arbitrary function


_CALL_WEIGHT = 10


@dataclass(slots=True)
class Cell:
    value: Value = None


@dataclass(slots=True)
class Meter:
    """Work counts roughly one for each operation. The rest describes the latest evaluation."""

    work: int = 0
    limit: int = 0
    estimated: bool = False
    size: arb = field(default_factory=arb)  # of the largest integral or series
    digits: int | None = None  # the fewest to which two balls agreed
    integrating: int = 0
    slowness: int = 1  # how many times the usual work one operation now takes
    bulk: int = 1  # the same, for large matrices
    thorough: bool = False  # whether integrals and series are to be taken to many more digits

    def charge(self, work: int) -> None:
        bits = ctx.prec
        self.work += work * self.slowness * self.bulk * (1 + (bits >> 9) + 15 * (bits >> 11))
        if self.work > self.limit:
            raise Exhausted

    def foresee(self, work: int) -> None:
        """Give up now on what could not be finished."""
        if self.work + work > self.limit:
            raise Exhausted

    @contextmanager
    def slowed(self, factor: int) -> Iterator[None]:
        before, self.slowness = self.slowness, self.slowness * factor
        try:
            yield
        finally:
            self.slowness = before

    def restart(self, allowance: int) -> None:
        self.limit = self.work + allowance
        self.estimated, self.size, self.digits, self.integrating = False, arb(0), None, 0

    def noted(self, estimate: Estimate) -> Value:
        self.estimated = True
        self.size = self.size.max(arb(estimate.size).abs_upper())
        return estimate.value


class Scope:
    """The free variables, or one bound variable within another scope."""

    def __init__(self, rules: Mapping[type[Node], Rule], meter: Meter) -> None:
        self.rules, self.meter = rules, meter
        self.parent: Scope | None = None
        self.cells: dict[Name, Cell] = {}
        self.depth = 0
        self.weight = 1  # the work of one pass through what is compiled here
        self._invariants: list[dict[int, Value]] = []

    def inner(self, variable: Variable) -> tuple[Scope, Cell]:
        scope, cell = Scope(self.rules, self.meter), Cell()
        scope.parent, scope.depth, scope.cells = self, self.depth + 1, {variable.symbol: cell}
        return scope, cell

    def cell(self, name: Name) -> Cell:
        if self.parent and name not in self.cells:
            return self.parent.cell(name)
        return self.cells.setdefault(name, Cell())

    def enter(self) -> None:
        """Call before each run of a binder: the variables outside it may have changed."""
        for known in self._invariants:
            known.clear()

    def compile(self, node: Node) -> Code:
        if (
            self.parent
            and not isinstance(node, Variable | tree.Number)
            and not any(each.symbol in self.cells for each in free_variables(node))
        ):
            return self._computed_once(self.parent.compile(node), is_estimated(node))
        self.weight += 1
        return self.rules.get(type(node), _unsupported)(node, self)

    def metered(self, build: Callable[[Node, Scope], Code], node: Node) -> Code:
        """A whole formula's code, which counts its own work."""
        before = self.weight
        code, charge = build(node, self), self.meter.charge
        weight = self.weight - before + _CALL_WEIGHT

        def run() -> Value:
            charge(weight)
            return code()

        return run

    def compile_case(self, condition: Node) -> Code:
        """Balls that merely agree can satisfy a statement, but cannot choose between cases."""
        code, meter = self.compile(condition), self.meter

        def run() -> bool:
            before, meter.digits = meter.digits, None
            try:
                holds = code()
                if meter.digits is not None:
                    raise Imprecise
                return holds
            finally:
                meter.digits = before

        return run

    def _computed_once(self, code: Code, estimated: bool) -> Code:
        known: dict[int, Value] = {}
        self._invariants.append(known)

        def run() -> Value:
            # More bits would not improve an estimate.
            key = 0 if estimated else ctx.prec
            if key not in known:
                known[key] = code()
            return known[key]

        return run

    def function(self, code: Code, cell: Cell) -> Callable[[Value], Value]:
        """The code as a function of this scope's variable."""
        charge = self.meter.charge

        def at(value: Value) -> Value:
            charge(self.weight)
            cell.value = value
            return code()

        return at


def plain_code(node: Node, scope: Scope) -> Code:
    return scope.compile(node)


def refusing(reason: str) -> Code:
    def run() -> NoReturn:
        raise Unknown(reason)

    return run


def _unsupported(node: Node, _scope: Scope) -> Code:
    return refusing(f"{type(node).__name__} is not supported inside another formula")


def is_estimated(node: Node) -> bool:
    """Whether the value may rest on a quadrature, an infinite sum or a limit."""
    return any(
        isinstance(part, tree.Integral | tree.SimplexIntegral | tree.Limit) or part == tree.INFINITY
        for part in descendants(node)
    )
