"""Moves, for `d.apply(move, reason)`. Each computes a line, which is checked like any other."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from proofnotes.checker.densities import with_densities
from proofnotes.checker.judge import is_proved
from proofnotes.checker.numeric.values import value_of
from proofnotes.deriving.computing import algebra
from proofnotes.deriving.computing.bridge import Bridge, through_sympy
from proofnotes.deriving.computing.derivatives import derivative
from proofnotes.deriving.computing.integrals import integral_value
from proofnotes.deriving.computing.kernels import log_terms
from proofnotes.deriving.computing.limits import limit_value, taylor_polynomial
from proofnotes.deriving.computing.means import means_split
from proofnotes.deriving.computing.quadratics import distributed, gathered
from proofnotes.deriving.computing.solving import solved
from proofnotes.deriving.computing.sums import sum_value
from proofnotes.deriving.desk import Desk, Move
from proofnotes.deriving.rewriting import by_sympy, each_part, opened_once, rewriting, spliced
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, multiplied, terms_of, tidy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Link, Node, Variable
from proofnotes.formulas.walk import (
    children,
    free_variables,
    map_children,
    replace_parts,
    unfold,
    written_out,
)
from proofnotes.formulas.walk import substitute as substitute_variables


def _logs_expanded(node: Node, desk: Desk) -> Node:
    """The log of a name is taken apart too, where it names a product."""

    def opened(part: Node) -> Node | None:
        match part:
            case tree.Call("log", (inner,)):
                return tree.Call("log", (_factors_opened(inner),))
        return None

    def expanded(expr: sympy.Expr) -> sympy.Expr:
        return algebra.constant_logs_joined(algebra.logs_expanded(expr))

    return through_sympy(replace_parts(node, opened), expanded, desk.habits)


def _factors_opened(node: Node) -> Node:
    if isinstance(node, tree.Mul | tree.Div | tree.Product):
        return map_children(node, _factors_opened)
    if isinstance(node, tree.Named):
        body = written_out(node)
        if node.definition.conditioned or isinstance(body, tree.Mul | tree.Product | tree.Named):
            return _factors_opened(body)
    return node


simplify = by_sympy(algebra.simplified)
factor = by_sympy(algebra.factored)
expand = by_sympy(
    lambda expr: sympy.expand(expr, power_exp=False, power_base=False, log=False), distributed
)
expand_logs = rewriting(_logs_expanded, tidies=True)
split_sums = by_sympy(algebra.sums_split)
collect_powers = by_sympy(algebra.powers_collected)

split_means = rewriting(means_split, tidies=True)

differentiate = each_part(tree.Derivative, derivative)
integrate = each_part(tree.Integral | tree.SimplexIntegral, integral_value)
take_limit = each_part(tree.Limit, limit_value)
add_up = each_part(tree.Sum | tree.Product, sum_value)


write_out = rewriting(opened_once)
use_model = rewriting(lambda node, desk: with_densities(node, desk.setting, is_proved))


def substitute(replacements: Mapping[Any, Any]) -> Move:
    """Replace symbols or whole parts by what they equal, by a condition or an earlier result."""

    def rewrite(node: Node, desk: Desk) -> Node:
        pairs = {desk.read(old): desk.read(new) for old, new in replacements.items()}
        symbols = {old: new for old, new in pairs.items() if isinstance(old, Variable)}
        parts = {old: new for old, new in pairs.items() if old not in symbols}
        return substitute_variables(replace_parts(node, parts.get), symbols)

    return rewriting(rewrite)


def _take_logs(above: Node, desk: Desk) -> Link:
    def log(node: Node) -> Node:
        is_exponential = isinstance(node, tree.Call) and node.name == "exp"
        return next(children(node)) if is_exponential else tree.Call("log", (node,))

    if isinstance(above, tree.Relation):
        return tree.Equivalent(above, map_children(above, log))
    if desk.goal is None:
        raise FormulaError('take_logs needs an equation, or d.maximise; else start at "log(...)"')
    sense, variable = desk.goal
    return tree.SameOptimiser(above, log(above), variable, sense, sense)


take_logs = Move(_take_logs)


def drop_factors(symbol: object) -> Move:
    """Leave out the factors that are free of a symbol."""

    def link(above: Node, desk: Desk) -> Link:
        variable = desk.variable(symbol)
        return tree.Proportional(above, _factors_with(variable, above), (variable,))

    return Move(link)


def _factors_with(variable: Variable, node: Node) -> Node:
    one = tree.number(1)
    if variable not in free_variables(node):
        return one
    match node:
        case tree.Named(definition) if definition.conditioned:
            return _factors_with(variable, spliced(written_out(node)))
        case tree.Mul(factors):
            groups = split_product(factors)[0]
            kept = [_factors_with(variable, g[0]) if len(g) == 1 else multiplied(g) for g in groups]
            return multiplied([each for each in kept if variable in free_variables(each)])
        case tree.Div(top, bottom):
            top, bottom = _factors_with(variable, top), _factors_with(variable, bottom)
            return top if bottom == one else tree.Div(top, bottom)
        case tree.Product(body, index, lower, upper):
            return tree.Product(_factors_with(variable, body), index, lower, upper)
    return node


def keep_kernel(symbol: object) -> Move:
    """Leave out the factors that are free of a symbol, and collect the powers of the rest."""

    def link(above: Node, desk: Desk) -> Link:
        variable = desk.variable(symbol)
        if shape_of(variable) != SCALAR:
            exponent = added([tidy(term, desk.habits) for term in log_terms(above, variable)])
            kernel: Node = tree.Call("exp", (exponent,))
        else:
            kernel = through_sympy(
                above,
                lambda expr: algebra.kernel_in(expr, variable.symbol),
                desk.habits,
                (variable,),
            )
        return tree.Proportional(above, kernel, (variable,))

    return Move(link)


def gather(symbol: object) -> Move:
    """Write a Gaussian kernel in a vector w as exp(-w'Aw/2 + w'b)."""

    def link(above: Node, desk: Desk) -> Link:
        variable = desk.variable(symbol)
        exponent = gathered(added(log_terms(above, variable)), variable, desk)
        return tree.Proportional(above, tree.Call("exp", (exponent,)), (variable,))

    return Move(link)


def drop_terms(symbol: object) -> Move:
    """Leave out the terms that are free of a symbol."""

    def link(above: Node, desk: Desk) -> Link:
        variable = desk.variable(symbol)
        kept = [term for term in terms_of(above) if variable in free_variables(term)]
        return tree.UpToConstant(above, added(kept), (variable,))

    return Move(link)


def rescale(part: object) -> Move:
    """In a chain of optimisers, divide by the factor in front of `part`.

    A negative factor turns a maximiser into a minimiser.
    """

    def link(above: Node, desk: Desk) -> Link:
        sense, variable = desk.required_goal()
        bridge = Bridge(desk.habits)
        scale = bridge.lend(coefficient(above, desk.read(part), desk))
        below = added([bridge.take_back(bridge.lend(term) / scale) for term in terms_of(above)])
        flips = scale.could_extract_minus_sign()
        return tree.SameOptimiser(
            above, below, variable, sense, _OPPOSITE[sense] if flips else sense
        )

    return Move(link)


def coefficient(formula: Node, part: Node, desk: Desk) -> Node:
    """The factor in front of a part that stands in just one term of a sum."""
    bridge = Bridge(desk.habits)
    wanted = bridge.lend(part)
    ratios = [bridge.lend(term).coeff(wanted) for term in terms_of(formula)]
    found = [ratio for ratio in ratios if ratio != 0]
    if len(found) != 1:
        raise FormulaError(
            f"{printed(part).text} must be a factor of just one term of {printed(formula).text}"
        )
    return bridge.take_back(found[0])


_OPPOSITE: dict[tree.Sense, tree.Sense] = {"max": "min", "min": "max"}


def solve_for(first: object, *others: object) -> Move:
    """Solve an equation, a system or an inequality, keeping the roots that the conditions allow."""

    def link(above: Node, desk: Desk) -> Link:
        unknowns = [each for group in (first, *others) for each in desk.variables(group)]
        return tree.Equivalent(above, solved(above, unknowns, desk))

    return Move(link)


def taylor(symbol: object, point: object, order: int) -> Move:
    """The Taylor polynomial about a point, with an error of this order."""

    def link(above: Node, desk: Desk) -> Link:
        variable, centre = desk.variable(symbol), desk.read(point)
        polynomial = taylor_polynomial(above, variable, centre, order, desk)
        return tree.Expansion(above, polynomial, variable, centre, order)

    return Move(link)


def as_move(given: Move | Callable[..., Any]) -> Move:
    if isinstance(given, Move):
        return given
    if getattr(given, "__module__", None) == __name__:
        raise FormulaError(f"this move takes arguments: write {given.__name__}(...)")
    if not callable(given):
        raise FormulaError(f"{given!r} is not a move. To state a line, use d.equals")
    return by_sympy(given)


def round_to(digits: int) -> Move:
    """The value of a line without symbols, to a number of significant digits."""

    def link(above: Node, desk: Desk) -> Link:
        value = float(value_of(unfold(with_densities(above, desk.setting, is_proved))))
        typed = f"{Decimal(f'{abs(value):.{digits - 1}e}'):g}"
        size = tree.Number(Fraction(typed), typed)
        return tree.Rounded(above, tree.Neg(size) if value < 0 else size, digits)

    return Move(link)
