"""Moves, for `d.apply(move, reason)`. Each computes a line, which is checked like any other."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from proofnotes.checker.densities import with_densities
from proofnotes.checker.judge import check, is_proved
from proofnotes.checker.numeric.values import value_of
from proofnotes.deriving.computing import algebra
from proofnotes.deriving.computing.bridge import Bridge, through_sympy
from proofnotes.deriving.computing.integrals import integral_value
from proofnotes.deriving.computing.kernels import log_terms
from proofnotes.deriving.computing.optima import roots
from proofnotes.deriving.computing.quadratics import gathered, gradient, solve_linear
from proofnotes.deriving.desk import Desk, Move
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, multiplied, negated, terms_of, tidy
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


def _rewriting(rewrite: Callable[[Node, Desk], Node]) -> Move:
    """A move that keeps the value. On an equation, it works on each side."""

    def link(above: Node, desk: Desk) -> Link:
        if isinstance(above, tree.Relation):
            below: Node = map_children(above, lambda side: rewrite(side, desk))
        else:
            below = rewrite(above, desk)
        if below == above:
            raise FormulaError(f"this move changes nothing in {printed(above).text}")
        return (tree.Equivalent if isinstance(above, tree.Statement) else tree.Relation)(
            above, below
        )

    return Move(link)


def _each(kind: Any, value: Callable[[Any, Desk], Node]) -> Move:
    """A move that works out each part of one kind, from the inside out."""

    def rewrite(node: Node, desk: Desk) -> Node:
        inner = map_children(node, lambda part: rewrite(part, desk))
        if isinstance(inner, kind):
            return value(inner, desk)
        if inner == node:
            return node
        if isinstance(inner, tree.Neg) and isinstance(inner.operand, tree.Add):
            return added([negated(term) for term in inner.operand.terms])
        return _spliced(inner) if isinstance(inner, tree.Add) else tidy(inner, desk.habits)

    return _rewriting(rewrite)


def by_sympy(change: Callable[[sympy.Expr], sympy.Expr]) -> Move:
    return _rewriting(lambda node, desk: through_sympy(node, change, desk.habits))


simplify = by_sympy(algebra.simplified)
factor = by_sympy(algebra.factored)
expand = by_sympy(lambda expr: sympy.expand(expr, power_exp=False, power_base=False, log=False))
expand_logs = by_sympy(algebra.logs_expanded)
split_sums = by_sympy(algebra.sums_split)
collect_powers = by_sympy(algebra.powers_collected)


def _derivative(node: tree.Derivative, desk: Desk) -> Node:
    if isinstance(node.by, Variable) and shape_of(node.by) != SCALAR:
        return gradient(node.body, node.by, desk)
    bridge = Bridge(desk.habits, opening=free_variables(node.by))
    # Term by term, so that the terms stay in the author's order.
    bodies = [algebra.logs_expanded(bridge.lend(term)) for term in terms_of(node.body)]
    slopes = [sympy.diff(body, bridge.lend(node.by), node.order) for body in bodies]
    return added(
        [term for each in slopes if each != 0 for term in terms_of(bridge.take_back(each))]
    )


def _by_doit(node: tree.Binder, desk: Desk) -> Node:
    return through_sympy(
        node, lambda expr: algebra.factored(expr.doit()), desk.habits, (node.variable,)
    )


differentiate = _each(tree.Derivative, _derivative)
integrate = _each(tree.Integral | tree.SimplexIntegral, integral_value)
take_limit = _each(tree.Limit, _by_doit)
add_up = _each(tree.Sum | tree.Product, _by_doit)


def _spliced(node: Node) -> Node:
    """Drop the brackets that putting a sum into a sum would leave."""
    node = map_children(node, _spliced)
    return added(terms_of(node)) if isinstance(node, tree.Add) else node


def _written_out(node: Node, desk: Desk) -> Node:
    def opened(part: Node) -> Node | None:
        if isinstance(part, tree.At):
            return substitute_variables(part.body, {part.variable: part.value})
        return _spliced(written_out(part)) if isinstance(part, tree.Named) else None

    return replace_parts(node, opened)


write_out = _rewriting(_written_out)
use_model = _rewriting(lambda node, desk: with_densities(node, desk.setting, is_proved))


def substitute(replacements: Mapping[Any, Any]) -> Move:
    """Replace symbols or whole parts by what they equal, by a condition or an earlier result."""

    def rewrite(node: Node, desk: Desk) -> Node:
        pairs = {desk.read(old): desk.read(new) for old, new in replacements.items()}
        symbols = {old: new for old, new in pairs.items() if isinstance(old, Variable)}
        parts = {old: new for old, new in pairs.items() if old not in symbols}
        return substitute_variables(replace_parts(node, parts.get), symbols)

    return _rewriting(rewrite)


def _take_logs(above: Node, desk: Desk) -> Link:
    def log(node: Node) -> Node:
        is_exponential = isinstance(node, tree.Call) and node.name == "exp"
        return next(children(node)) if is_exponential else tree.Call("log", (node,))

    if isinstance(above, tree.Relation):
        return tree.Equivalent(above, map_children(above, log))
    sense, variable = desk.required_goal()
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
            return _factors_with(variable, _spliced(written_out(node)))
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


def solve_for(symbol: object) -> Move:
    """Solve an equation, keeping the roots that the conditions allow."""

    def link(above: Node, desk: Desk) -> Link:
        variable = desk.variable(symbol)
        if not (isinstance(above, tree.Relation) and above.sign == "="):
            raise FormulaError('solve_for needs an equation above it, as in d.start("a = b")')
        difference = tree.Add((above.left, negated(above.right)))
        if shape_of(variable) != SCALAR:
            return tree.Equivalent(
                above, tree.Relation(variable, solve_linear(difference, variable, desk))
            )
        bridge = Bridge(desk.habits, opening=(variable,))
        found = [
            tree.Relation(variable, bridge.take_back(root))
            for root in roots(bridge.lend(difference), variable.symbol)
        ]
        possible = [
            each
            for each in found
            if len(found) == 1 or not check(tree.Not(each), desk.setting).status.passes
        ]
        if not possible:
            raise FormulaError(f"no value of {printed(variable).text} solves {printed(above).text}")
        return tree.Equivalent(
            above, possible[0] if len(possible) == 1 else tree.Or(tuple(possible))
        )

    return Move(link)


def round_to(digits: int) -> Move:
    """The value of a line without symbols, to a number of significant digits."""

    def link(above: Node, desk: Desk) -> Link:
        value = float(value_of(unfold(with_densities(above, desk.setting, is_proved))))
        typed = f"{Decimal(f'{abs(value):.{digits - 1}e}'):g}"
        size = tree.Number(Fraction(typed), typed)
        return tree.Rounded(above, tree.Neg(size) if value < 0 else size, digits)

    return Move(link)
