"""Assuming a statement. A condition that is undefined at a point does not hold there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from proofnotes.checker.proof import calculus, comparisons, reading
from proofnotes.checker.proof.cases import Disjunction
from proofnotes.checker.proof.matrices import rules as matrices
from proofnotes.checker.proof.sign_arithmetic import OF_RELATION
from proofnotes.checker.proof.values import ANY, Impossible, Signs, Unproved, Value
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.variables import Member

_SIGN_OF = {signs: sign for sign, signs in OF_RELATION.items()}


class Universal(NamedTuple):
    statement: tree.ForAll
    bindings: dict[Variable, Any]


def suppose(statements: Iterable[Node], ctx: Context) -> None:
    """What no rule can read is left out, which only widens the context."""
    parts = [part for statement in statements for part in conjuncts(statement)]
    for part in sorted(parts, key=lambda each: _turn(each, ctx)):
        if not any(variable in ctx.bindings for variable in free_variables(part)):
            ctx.given += (part,)
        try:
            with ctx.reading(ctx.bindings, lenient=True):
                _suppose(part, ctx)
        except Unproved as error:
            if isinstance(error, Impossible) and error.context is ctx:
                raise


def conjuncts(statement: Node) -> Iterator[Node]:
    match statement:
        case tree.And(parts):
            for part in parts:
                yield from conjuncts(part)
        case tree.Not(operand) if (opposite := negation(operand)) is not None:
            yield from conjuncts(opposite)
        case _:
            yield statement


def negation(statement: Node) -> Node | None:
    match statement:
        case tree.Truth(value):
            return tree.Truth(not value)
        case tree.Not(operand):
            return operand
        case tree.Relation(left, right, sign) if shape_of(left) == shape_of(right) == SCALAR:
            return replace(statement, sign=_SIGN_OF[ANY - OF_RELATION[sign]])  # type: ignore[arg-type]
        case tree.And(parts):
            return tree.Or(tuple(map(tree.Not, parts)))
        case tree.Or(parts):
            return tree.And(tuple(map(tree.Not, parts)))
        case tree.Implies(left, right):
            return tree.And((left, tree.Not(right)))
    return None


def is_about_matrices(statement: Node, ctx: Context) -> bool:
    if isinstance(statement, tree.Relation) and reading.has_matrices(statement, ctx):
        return any(shape_of(side) != SCALAR for side in (statement.left, statement.right))
    return isinstance(statement, tree.Property)


def _turn(statement: Node, ctx: Context) -> int:
    """Conditions that others may need for their meaning come first, and equations last."""
    if isinstance(statement, tree.ForAll) or is_about_matrices(statement, ctx):
        return 0
    return 2 if isinstance(statement, tree.Relation) and statement.sign == "=" else 1


def _suppose(statement: Node, ctx: Context) -> None:
    if is_about_matrices(statement, ctx):
        matrices.suppose(statement, ctx)
        return
    match statement:
        case tree.Truth(False):
            raise Impossible(ctx)
        case tree.Relation(left, right, sign):
            _suppose_sign(ctx.scalar(left) - ctx.scalar(right), OF_RELATION[sign], ctx)
        case tree.ForAll():
            ctx.universals.append(Universal(statement, dict(ctx.bindings)))
        case tree.Implies(left, right):
            _suppose(tree.Or((tree.Not(left), right)), ctx)
        case tree.Or(parts):
            options = [partial(_suppose_with, part, dict(ctx.bindings)) for part in parts]
            symbols = {ctx.symbol(variable) for variable in free_variables(statement)}
            bound = (v.symbols for v in ctx.bindings.values() if isinstance(v, Value))
            ctx.pending.append(Disjunction(list(options), symbols.union(*bound)))


def _suppose_sign(value: Value, allowed: Signs, ctx: Context) -> None:
    if ctx.facts:
        ctx.signs(value, allowed)  # a thorough look may find that the conditions contradict
    others = list(comparisons.of_same_sign(value, ctx))
    for each in (*others[:1], value):
        ctx.assume(ctx.simplify(each) if ctx.rewrites else each, allowed)


def _suppose_with(statement: Node, bindings: dict[Variable, Any], ctx: Context) -> None:
    with ctx.reading(bindings, ctx.lenient):
        suppose([statement], ctx)


def instantiate(member: Member, ctx: Context) -> None:
    """Assume each condition on all members of the family at this member's indices."""
    if ctx.instantiating or not ctx.universals:
        return
    ctx.instantiating = True
    try:
        for universal in ctx.universals:  # an instance may add to the list
            names = (variable.symbol for variable in free_variables(universal.statement))
            if member.family.name in names:
                for index in member.parts[1:]:
                    _instance(universal, index, ctx)
    finally:
        ctx.instantiating = False


def _instance(universal: Universal, index: Value, ctx: Context) -> None:
    statement, bindings = universal
    key = statement, tuple(bindings.items()), index
    if key in ctx.instances:
        return
    inside = statement.lower is None and statement.upper is None
    with suppress(Unproved), ctx.reading(bindings, lenient=False):
        inside = inside or calculus.index_range(statement, ctx).holds(index, ctx)
    if inside:
        ctx.instances.add(key)
        _suppose_with(statement.body, {**bindings, statement.variable: index}, ctx)
