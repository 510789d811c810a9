"""The value of a formula as written, with a proof that each of its parts is defined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

import sympy

from proofnotes.checker.proof import calculus, calls
from proofnotes.checker.proof.branches import indicator, where
from proofnotes.checker.proof.functions import Constant
from proofnotes.checker.proof.matrices import rules as matrices
from proofnotes.checker.proof.sign_arithmetic import OF_RELATION, of_power, plus, times
from proofnotes.checker.proof.values import ANY, ONE, Signs, Unproved, Value, product, total
from proofnotes.checker.proof.variables import Applied, Symbol, member
from proofnotes.formulas import tree
from proofnotes.formulas.functions import MATRIX_FUNCTIONS
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context

Branch = Callable[["Context"], Value]


def scalar(node: Node, ctx: Context) -> Value:
    ctx.spend()
    if has_matrices(node, ctx) and _has_matrix_operands(node):
        if shape_of(node) != SCALAR:
            raise Unproved("a matrix where a scalar is needed")
        return matrices.scalar(node, ctx)
    match node:
        case tree.Number(value):
            return Value.of(value)
        case tree.Constant(name) if name != "oo":
            return ctx.exp(ONE) if name == "e" else ctx.atom(Constant, name)
        case tree.Variable(symbol) if isinstance(symbol, sympy.Symbol):
            return ctx.bindings[node] if node in ctx.bindings else ctx.rewritten(ctx.symbol(node))
        case tree.Indexed(tree.Variable() as family, indices):
            return member_of(family, [index_value(each, ctx) for each in indices], ctx)
        case tree.Neg(operand):
            return -scalar(operand, ctx)
        case tree.Add(terms):
            parts = [scalar(term, ctx) for term in terms]
            return _noting(total(parts), parts, plus, ctx)
        case tree.Mul(factors):
            parts = [scalar(factor, ctx) for factor in factors]
            return _noting(product(parts), parts, times, ctx)
        case tree.Div(numerator, denominator):
            parts = [scalar(numerator, ctx), scalar(denominator, ctx)]
            return _noting(calls.quotient(ctx, *parts), parts, times, ctx)
        case tree.Pow(base, exponent):
            return _power(scalar(base, ctx), scalar(exponent, ctx), ctx)
        case tree.Call(name, args) if name in MATRIX_FUNCTIONS:
            return _matrix_function_of_scalar(name, scalar(args[0], ctx), ctx)
        case tree.Call(name, args):
            return calls.call(name, [scalar(each, ctx) for each in args], ctx)
        case tree.Apply(function, args):
            arguments = [ctx.cancel(scalar(each, ctx)) for each in args]
            return ctx.atom(Applied, function, (0,) * len(args), *arguments)
        case tree.Piecewise(values, conditions):
            return _piecewise(list(zip(values, conditions, strict=True)), ctx)
    return calculus.value_of(node, ctx)


def has_matrices(node: Node, ctx: Context) -> bool:
    memo = ctx.proof.with_matrices
    if id(node) not in memo:
        found = is_matrix_leaf(node) or any(has_matrices(each, ctx) for each in children(node))
        memo[id(node)] = node, found  # holding the node keeps its id from being used again
    return memo[id(node)][1]


def is_matrix_leaf(node: Node) -> bool:
    if isinstance(node, tree.Variable):
        return isinstance(node.symbol, sympy.MatrixSymbol)
    return isinstance(node, tree.Matrix | tree.Identity | tree.Zeros)


def _has_matrix_operands(node: Node) -> bool:
    if isinstance(node, tree.Binder) and is_matrix_leaf(node.variable):
        return True
    if isinstance(node, tree.Derivative):
        by = node.by.base if isinstance(node.by, tree.Indexed) else node.by
        return is_matrix_leaf(by) or shape_of(node) != SCALAR
    if isinstance(node, tree.Indexed) and is_matrix_leaf(node.base):
        return True
    return is_matrix_leaf(node) or any(shape_of(each) != SCALAR for each in children(node))


def index_value(node: Node, ctx: Context) -> Value:
    """A bare symbol that serves as an index is taken to be one."""
    value = scalar(node, ctx)
    if not (isinstance(value.atom, Symbol) and not value.atom.is_fresh):
        ctx.require_integer(value)
    return value


def member_of(family: tree.Variable, indices: Sequence[Value], ctx: Context) -> Value:
    if not isinstance(family.symbol, sympy.IndexedBase):
        raise Unproved("only a family has members")
    if family in ctx.bindings:
        return ctx.bindings[family](indices, ctx)
    return member(ctx.symbol(family), indices, ctx)


def _noting(
    value: Value, parts: list[Value], combine: Callable[[Signs, Signs], Signs], ctx: Context
) -> Value:
    if any(len(part.terms) > 1 for part in parts):
        ctx.note(value, lambda later: reduce(combine, map(later.signs, parts)))
    return value


def _power(base: Value, exponent: Value, ctx: Context) -> Value:
    value = calls.power(ctx, base, exponent)
    if count := exponent.whole:
        ctx.note(value, lambda later: of_power(later.signs(base), count))
    return value


def _matrix_function_of_scalar(name: str, value: Value, ctx: Context) -> Value:
    if name == "inverse":
        return calls.quotient(ctx, ONE, value)
    return calls.call("Abs", [value], ctx) if name == "norm" else value


def _piecewise(pieces: list[tuple[Node, Node]], ctx: Context) -> Value:
    if not pieces:
        raise Unproved("no piece applies")
    ctx.use("piecewise definition")
    (value, condition), *rest = pieces
    return _choose(condition, lambda c: scalar(value, c), lambda c: _piecewise(rest, c), ctx)


def _choose(condition: Node, then: Branch, otherwise: Branch, ctx: Context) -> Value:
    match condition:
        case tree.Truth(holds):
            return then(ctx) if holds else otherwise(ctx)
        case tree.Not(operand):
            return _choose(operand, otherwise, then, ctx)
        case tree.And((first, *rest)):
            others = tree.And(tuple(rest)) if rest else tree.Truth(True)
            return _choose(first, lambda c: _choose(others, then, otherwise, c), otherwise, ctx)
        case tree.Or(parts):
            return _choose(tree.And(tuple(map(tree.Not, parts))), otherwise, then, ctx)
        case tree.Relation(left, right, sign):
            test, allowed = scalar(left, ctx) - scalar(right, ctx), OF_RELATION[sign]
            if (weight := indicator(test, allowed, ctx)).rational is not None:
                return then(ctx) if weight else otherwise(ctx)
            return where(test, allowed, then, ctx) + where(test, ANY - allowed, otherwise, ctx)
    raise Unproved("a condition that no rule reads")
