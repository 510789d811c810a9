"""Proving a statement: relations, logic, convergence and approximations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import fmpq

from proofnotes.checker.proof import (
    asymptotics,
    calculus,
    conditions,
    convergence,
    inequalities,
    invariance,
    optimisers,
    reading,
)
from proofnotes.checker.proof.binders import Range
from proofnotes.checker.proof.cases import by_cases
from proofnotes.checker.proof.matrices import rules as matrices
from proofnotes.checker.proof.sign_arithmetic import OF_RELATION, of_number
from proofnotes.checker.proof.values import NIL, Impossible, Unproved, Value
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def holds(statement: Node, ctx: Context) -> bool:
    """Is the statement defined and true on the whole context?"""
    fixed = {ctx.symbol(variable) for variable in _quantified(statement)}
    if any(variable in ctx.bindings for variable in _quantified(statement)):
        return False
    return by_cases(lambda case: _holds(statement, case), ctx, fixed)


def _quantified(statement: Node) -> tuple[tree.Variable, ...]:
    """The variables whose values the statement compares with each other."""
    if isinstance(statement, tree.Proportional | tree.UpToConstant):
        return statement.variables
    if isinstance(statement, tree.SameOptimiser | tree.Optimiser | tree.Expansion):
        return (statement.variable,)
    if isinstance(statement, tree.And | tree.Implies | tree.ForAll):
        return tuple(v for part in children(statement) for v in _quantified(part))
    return ()


def _holds(statement: Node, ctx: Context) -> bool:
    if isinstance(statement, tree.Optimiser) and ctx.bindings:
        return False  # `given` lacks the conditions that speak of a bound variable
    by_matrix = isinstance(statement, tree.Optimiser | tree.Expansion) and reading.is_matrix_leaf(
        statement.variable
    )
    if by_matrix or conditions.is_about_matrices(statement, ctx):
        return matrices.holds(statement, ctx)
    match statement:
        case tree.Truth(value):
            return value
        case tree.Relation():
            return _relation(statement, ctx)
        case tree.And(parts):
            return all(holds(part, ctx) for part in parts)
        case tree.Not(operand):
            return (opposite := conditions.negation(operand)) is not None and _holds(opposite, ctx)
        case tree.Or(parts):
            return _one_of(parts, ctx)
        case tree.Implies(left, right):
            return _implies(left, right, ctx)
        case tree.Equivalent(left, right):
            return _implies(left, right, ctx) and _implies(right, left, ctx)
        case tree.ForAll():
            return holds(statement.body, _at_any_index(statement, ctx))
        case tree.Convergence(operand, finite):
            return convergence.holds(operand, finite, ctx)
        case tree.Rounded():
            return _rounded(statement, ctx)
        case tree.Expansion():
            return _expansion(statement, ctx)
    rule = _COMPARISONS.get(type(statement))
    return rule is not None and rule(statement, ctx)


def _relation(claim: tree.Relation, ctx: Context) -> bool:
    allowed = OF_RELATION[claim.sign]
    if calculus.infinity(claim.left) or calculus.infinity(claim.right):
        sides = [convergence.extended(side, ctx) for side in (claim.left, claim.right)]
        left, right = (0 if isinstance(side, Value) else side for side in sides)
        return of_number(left - right) <= allowed
    difference = ctx.scalar(tree.Add((claim.left, tree.Neg(claim.right))))
    if allowed == NIL:
        ctx.use("algebra")
        return ctx.is_zero(difference)
    ctx.use("signs")
    return inequalities.has_sign(difference, allowed, ctx)


def _one_of(parts: tuple[Node, ...], ctx: Context) -> bool:
    for part in parts:
        check_defined(part, ctx)
    if any(holds(part, ctx) for part in parts[:-1]):
        return True
    return bool(parts) and _implies(tree.Not(tree.Or(parts[:-1])), parts[-1], ctx)


def _implies(premise: Node, conclusion: Node, ctx: Context) -> bool:
    check_defined(premise, ctx)
    inner = ctx.child()
    try:
        conditions.suppose([premise], inner)
    except Impossible:
        return True
    ctx.use("implication")
    return holds(conclusion, inner)


def check_defined(statement: Node, ctx: Context) -> None:
    match statement:
        case tree.Truth():
            pass
        case tree.Relation(left, right) | tree.Property(_, left as right):
            for side in (left, right):
                if shape_of(side) == SCALAR:
                    ctx.scalar(side)
                elif not matrices.holds(tree.Relation(side, side), ctx):
                    raise Unproved("a matrix may be undefined")
        case tree.And() | tree.Or() | tree.Not() | tree.Implies():
            for part in children(statement):
                check_defined(part, ctx)
        case tree.ForAll(body):
            check_defined(body, _at_any_index(statement, ctx))
        case _:
            raise Unproved("a statement that no rule reads")


def _at_any_index(statement: tree.ForAll, ctx: Context) -> Context:
    if statement.lower is None and statement.upper is None:
        span = Range(None, None, _is_index(statement.variable, statement.body))
    else:
        span = calculus.index_range(statement, ctx)
    scope = span.scope(ctx)
    return scope.inner.binding(statement.variable, scope.variable.value)


def _is_index(variable: tree.Variable, body: Node) -> bool:
    members = (each for each in descendants(body) if isinstance(each, tree.Indexed))
    return bool(variable.symbol.is_integer) or any(variable in each.indices for each in members)


def _rounded(claim: tree.Rounded, ctx: Context) -> bool:
    shown = ctx.scalar(claim.right).rational
    if not shown or not 0 < claim.digits <= 100 or shown.height_bits() > 4000:
        return False
    magnitude = len(str(abs(shown.p))) - len(str(shown.q))
    magnitude -= abs(shown) < fmpq(10) ** magnitude
    half_unit = fmpq(10) ** (magnitude - claim.digits + 1) / 2
    error = ctx.scalar(claim.left) - shown
    ctx.use("rounding")
    return all(ctx.is_nonnegative(side * error + half_unit) for side in (1, -1))


def _expansion(claim: tree.Expansion, ctx: Context) -> bool:
    error = calculus.function_of(tree.Add((claim.left, tree.Neg(claim.right))), claim.variable)
    if not 0 <= claim.order <= calculus.MOST_ORDER:
        return False
    if direction := calculus.infinity(claim.point):
        return asymptotics.is_of_order(error, None, -direction, claim.order, ctx)
    point = ctx.scalar(claim.point)
    if ctx.symbol(claim.variable) in point.symbols:
        return False
    sides = ctx.signs(ctx.symbol(claim.variable).value - point) - NIL or {1, -1}
    return all(asymptotics.is_of_order(error, point, s, claim.order, ctx) for s in sorted(sides))


_COMPARISONS: dict[type, Callable[..., bool]] = {
    tree.Proportional: invariance.proportional,
    tree.UpToConstant: invariance.up_to_constant,
    tree.SameOptimiser: invariance.same_optimiser,
    tree.Optimiser: optimisers.optimiser,
}
