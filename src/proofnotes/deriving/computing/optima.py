"""Finds the point at which a formula is greatest or least."""

import sympy

from proofnotes.deriving.computing.algebra import (
    log_of,
    logs_expanded,
)
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.computing.kernels import log_terms, simplex_exponent
from proofnotes.deriving.computing.quadratics import stationary_point
from proofnotes.deriving.computing.solving import roots
from proofnotes.deriving.conditions import ascending
from proofnotes.deriving.desk import Desk
from proofnotes.deriving.distributions import INDEX
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Sense, Variable
from proofnotes.formulas.walk import descendants, is_family, unfold


def optimiser_of(formula: Node, sense: Sense, variable: Variable, desk: Desk) -> tree.Optimiser:
    """Of the stationary points and the range's closed ends, the one that the checker accepts."""
    if isinstance(variable.symbol, sympy.MatrixSymbol):
        return tree.Optimiser(formula, _in_vector(formula, variable, desk), variable, sense)
    if is_family(variable):
        return tree.Optimiser(formula, _on_simplex(formula, variable, desk), variable, sense, INDEX)
    points = [*_stationary_points(formula, variable, desk), *_closed_ends(variable, desk)]
    claims = [tree.Optimiser(formula, point, variable, sense) for point in dict.fromkeys(points)]
    if not claims:
        raise UnsupportedError(
            f"{printed(formula).text} has no stationary point or end point in closed form"
        )
    accepted = (claim for claim in claims if len(claims) > 1 and desk.holds(claim))
    return next(accepted, claims[0])


def _in_vector(formula: Node, variable: Variable, desk: Desk) -> Node:
    calls = {part.name for part in descendants(unfold(formula)) if isinstance(part, tree.Call)}
    quadratic = added(log_terms(formula, variable)) if "exp" in calls else formula
    return stationary_point(quadratic, variable, desk)


def _on_simplex(formula: Node, family: Variable, desk: Desk) -> Node:
    bridge = Bridge(desk.habits, opening=(family,))
    lent = bridge.lend(formula)
    exponent, size = simplex_exponent(
        logs_expanded(lent) if lent.has(sympy.log) else log_of(lent), family
    )
    other = sympy.Symbol("j", integer=True)
    constant, varying = exponent.as_independent(INDEX.symbol, as_Add=True)
    total = sympy.Sum(varying.xreplace({INDEX.symbol: other}), (other, 1, size))
    return bridge.take_back(exponent / (total + size * constant))


def _stationary_points(formula: Node, variable: Variable, desk: Desk) -> list[Node]:
    bridge, x = Bridge(desk.habits, opening=(variable,)), variable.symbol
    lent = logs_expanded(bridge.lend(formula))
    is_plain = isinstance(lent, sympy.Add | sympy.Sum) or lent.is_polynomial(x)
    slope = sympy.diff(lent if is_plain else log_of(lent), x)
    return [bridge.take_back(root) for (root,) in roots([slope], [x])]


def _closed_ends(variable: Variable, desk: Desk) -> list[Node]:
    bounds = [each for each in map(ascending, desk.setting.given) if each and each.sign == "<="]
    ends = [
        each.right if each.left == variable else each.left
        for each in bounds
        if variable in (each.left, each.right)
    ]
    closed_at_zero = variable.symbol.is_nonnegative and not variable.symbol.is_positive
    return [*ends, *([tree.number(0)] if closed_at_zero else [])]
