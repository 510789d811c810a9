"""Equality, and the looser links between two sides."""

from collections.abc import Iterator

import sympy
from sympy import Expr

from proofnotes.checker.probability.rules import bits
from proofnotes.checker.probability.rules.inequalities import is_at_most
from proofnotes.checker.probability.rules.reading import Reader
from proofnotes.checker.probability.rules.terms import expanded, is_positive, is_zero, split, terms
from proofnotes.formulas import tree


def link_holds(claim: tree.Link, reader: Reader) -> bool:
    left, right = reader.read(claim.left), reader.read(claim.right)
    if sympy.Tuple(left, right).has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I):
        return False
    match claim:
        case tree.Relation(sign="="):
            return _are_equal(left, right, reader)
        case tree.Relation(sign=">="):
            return is_at_most(claim.right, claim.left, reader)
        case tree.Relation(sign="<="):
            return is_at_most(claim.left, claim.right, reader)
        case tree.Proportional(variables=variables):
            reader.facts.use("a positive factor")
            return _are_proportional(left, right, [reader.free(each) for each in variables])
        case tree.UpToConstant(variables=variables):
            reader.facts.use("an added constant")
            return is_zero(_varying(left - right, [reader.free(each) for each in variables]))
        case tree.SameOptimiser(variable=variable):
            reader.facts.use("an increasing function keeps the optimiser")
            symbols = [reader.free(variable)]
            return any(
                _are_proportional(_varying(first, symbols), _varying(second, symbols), symbols)
                for first in _same_order(left, claim.left_sense, reader)
                for second in _same_order(right, claim.right_sense, reader)
            )
    return False


def _are_equal(left: Expr, right: Expr, reader: Reader) -> bool:
    if is_zero(left - right):
        return True
    if not (names := bits.bits(reader)):
        return False
    reader.facts.use("a variable with two values")
    return is_zero(bits.written_out(left - right, names, reader))


def _varying(expr: Expr, symbols: list[Expr]) -> Expr:
    return sympy.Add(*(term for term in terms(expr) if term.has(*symbols)))


def _are_proportional(left: Expr, right: Expr, symbols: list[Expr]) -> bool:
    first, second = terms(left), terms(right)
    if not first or not second:
        return not first and not second
    for term in second:
        varying, factor = split(first[0] / term, symbols)
        if varying == 1 and is_positive(factor) and is_zero(left - factor * right):
            return True
    return False


def _same_order(side: Expr, sense: tree.Sense, reader: Reader) -> Iterator[Expr]:
    """Expressions that are largest exactly where the side is optimal."""
    sign = 1 if sense == "max" else -1
    yield sign * side
    for flip in (1, -1):
        if is_positive(expanded(flip * side)):
            yield sign * flip * reader.sums.log(flip * side)
