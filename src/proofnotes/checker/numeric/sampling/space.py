"""The points that meet a claim's conditions."""

from collections.abc import Iterable, Sequence
from functools import partial

import sympy
from flint import ctx

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.failures import NoValue
from proofnotes.checker.numeric.arithmetic.scalars import TWO, Scalar, is_zero
from proofnotes.checker.numeric.evaluation.algebra import whole_code
from proofnotes.checker.numeric.evaluation.program import precisely
from proofnotes.checker.numeric.evaluation.scope import Name, Scope, is_estimated
from proofnotes.checker.numeric.sampling.conditions import Condition, conjuncts, names_in
from proofnotes.checker.numeric.sampling.points import (
    SCALE,
    SHIFT,
    Coordinate,
    Point,
    Smooth,
    Table,
    coordinates,
    is_exact,
    is_moderate,
    moved,
    value_at,
)
from proofnotes.checker.numeric.sampling.projection import projected
from proofnotes.checker.numeric.sampling.roles import roles_in
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables


def _throughout(condition: Node, others: Sequence[Node]) -> Node:
    """An inequality such as h'(x) > 0 is about the function: it holds at every allowed x."""
    uses = {part for part in descendants(condition) if isinstance(part, tree.Apply)}
    if len(uses) != 1 or not isinstance(condition, tree.Relation) or condition.sign == "=":
        return condition
    variable = uses.pop().args[0]
    if not isinstance(variable, Variable) or not isinstance(variable.symbol, sympy.Symbol):
        return condition
    if variable not in free_variables(condition):
        return condition
    bounds = [each for each in others if names_in(each) == [variable.symbol]]
    if variable.symbol.is_nonnegative:
        bounds.append(tree.Relation(variable, tree.number(0), ">"))
    everywhere = tree.ForAll(tree.Implies(tree.And(tuple(bounds)), condition), variable)
    return tree.And((condition, everywhere))


class Space:
    """`subject` is the claim; its variables and those of the conditions make up a point."""

    def __init__(self, subject: Node, given: Iterable[Node], scope: Scope) -> None:
        plain = list(conjuncts(given))
        self.given = list(dict.fromkeys(conjuncts(_throughout(each, plain) for each in plain)))
        self.scope, self.meter = scope, scope.meter
        self.gentle = any(map(is_estimated, (subject, *self.given)))
        self.roles = roles_in([subject, *self.given], self.gentle)
        self.conditions = [Condition(node, scope) for node in self.given]
        self.equations = [each for each in self.conditions if each.is_equation]
        self.cells = {name: scope.cell(name) for name in self.roles}
        self._shapes = {
            name: [whole_code(from_sympy(size), scope, "a size") for size in name.shape]
            for name in self.roles
            if isinstance(name, sympy.MatrixSymbol)
        }
        self.loaded: Point = {}

    @property
    def cheap_sizes(self) -> Point:
        """Where a size is the dimension of an integral, 2 costs a hundredth of what 3 does."""
        return {name: TWO for name, role in self.roles.items() if role.is_size and self.gentle}

    def shape(self, name: Name) -> tuple[int, int]:
        height, width = self._shapes[name]
        return height(), width()

    def put(self, name: Name, value: Scalar | Table) -> None:
        if name in self._shapes:
            shape = self.shape(name)
            self.meter.bulk = max(self.meter.bulk, min(max(shape), matrices.MOST_ROWS) ** 3 // 125)
            value = matrices.filled(*shape, value.entry)
        self.cells[name].value = value

    def load(self, point: Point) -> None:
        """Make this the point at which compiled formulas are evaluated."""
        self.loaded, self.meter.bulk = point, 1
        for name, value in point.items():
            self.cells[name].value = value
        for name in self._shapes:
            if name in point:
                self.put(name, point[name])

    def meets(self, conditions: Iterable[Condition]) -> bool:
        """Whether the conditions surely hold at the loaded point."""
        meter = self.meter
        for condition in conditions:
            before = meter.digits
            try:
                if not precisely(condition.holds, meter, (ctx.prec, 8 * ctx.prec)):
                    return False
                # Far out, 1 + exp(-x) = 1 would seem to hold.
                if meter.digits is not None and not self._may_round(condition):
                    return False
            except NoValue:
                return False
            finally:
                meter.digits = before
        return True

    def _may_round(self, condition: Condition) -> bool:
        point = {name: self.loaded[name] for name in condition.names if name in self.loaded}
        signs = {
            each.sign for each in descendants(condition.node) if isinstance(each, tree.Relation)
        }
        return "=" in signs and (is_moderate(point) or not is_exact(point))

    def allows(self, point: Point, extra: Sequence[Condition] = ()) -> bool:
        try:
            self.load(point)
        except NoValue:
            return False
        return self.meets([*self.conditions, *extra]) and all(
            self.roles[name].domain.allows(value_at(point, (name, index)))
            for name, index in coordinates(point, point)
            if type(point[name]) is not Smooth or index == SCALE or self._is_signed(point, name)
        )

    def _is_signed(self, point: Point, name: Name) -> bool:
        """Whether a function that is declared positive has been shifted, and so may not be."""
        return bool(self.roles[name].domain.sign) and not is_zero(point[name][SHIFT])

    def solved(
        self,
        point: Point,
        equations: Sequence[Condition],
        names: Iterable[Name],
        curved: bool = True,
        pinned: Coordinate | None = None,
    ) -> Point | None:
        """The point, with these real variables moved so that the equations hold."""
        try:
            self.load(point)
            for equation in equations:
                equation.residuals()  # brings in the members that it mentions
            used = [name for name in names if any(name in each.names for each in equations)]
            unknowns = [
                each
                for each in coordinates(point, used)
                if each != pinned and not self.roles[each[0]].domain.integer
            ]
            start = [value_at(point, each) for each in unknowns]
            values = projected(partial(self._residuals, point, equations, unknowns), start, curved)
        except NoValue:
            return None
        return None if values is None else moved(point, zip(unknowns, values, strict=True))

    def _residuals(
        self,
        point: Point,
        equations: Sequence[Condition],
        unknowns: list[Coordinate],
        values: Sequence[Scalar],
    ) -> list[Scalar]:
        self.load(moved(point, zip(unknowns, values, strict=True)))
        with self.meter.slowed(3):
            self.meter.charge(10 * len(unknowns))
            return [residual for equation in equations for residual in equation.residuals()]

    def adjusted(
        self, point: Point, names: Sequence[Name], pinned: Coordinate | None = None
    ) -> Point | None:
        """The point if it is allowed; or else a nearby one on the equations, moving these names."""
        if self.allows(point):
            return point
        if self.equations and not self.meets(self.equations):
            solved = self.solved(point, self.equations, names, pinned=pinned)
            if solved is not None and self.allows(solved):
                return solved
        return None
