"""Sums and products. Where SymPy gives cases, the conditions choose among them."""

import sympy
from sympy import Expr

from proofnotes.deriving.computing.algebra import (
    deltas_summed,
    expanded_in,
    polynomial_part,
    shortest,
    simplified,
)
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.desk import Desk
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, multiplied, terms_of
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, substitute

MOST_WRITTEN_TERMS = 12


def sum_value(node: tree.Sum | tree.Product, desk: Desk) -> Node:
    if terms := _term_by_term(node):
        return terms
    bridge = Bridge(desk.habits, opening=(node.variable,))
    total = deltas_summed(bridge.lend(node))
    is_single = isinstance(total, sympy.Sum) and len(total.limits) == 1
    value = _by_generating_function(total.function, *total.limits[0]) if is_single else None
    if value is None:
        value = shortest(_chosen_cases(total.doit(), bridge, desk))
    if any(node.variable.symbol in each.variables for each in value.atoms(sympy.Sum)) and (
        value.has(sympy.Piecewise)
    ):
        raise UnsupportedError(f"cannot compute {printed(node).text}: state its value instead")
    return bridge.take_back(value)


def _term_by_term(node: tree.Sum | tree.Product) -> Node | None:
    """A few terms with names or probabilities in them are best left as they are written."""
    if not (isinstance(node.lower, tree.Number) and isinstance(node.upper, tree.Number)):
        return None
    indices = range(int(node.lower.value), int(node.upper.value) + 1)
    has_names = any(isinstance(each, tree.Named | tree.Probability) for each in descendants(node))
    if not has_names or len(indices) > MOST_WRITTEN_TERMS:
        return None
    parts = [substitute(node.body, {node.variable: tree.number(each)}) for each in indices]
    return added(terms_of(added(parts))) if isinstance(node, tree.Sum) else multiplied(parts)


def _by_generating_function(body: Expr, k: sympy.Symbol, lower: Expr, upper: Expr) -> Expr | None:
    """The sum of a polynomial, times t^k, times a binomial, Poisson or negative binomial weight."""
    polynomial = polynomial_part(body, k)
    factors = sympy.Mul.make_args(body / polynomial)
    powers = [each for each in factors if not each.as_base_exp()[0].has(k)]
    weight = sympy.Mul(*(each for each in factors if each not in powers))
    pairs = [(base, sympy.diff(power, k)) for base, power in (p.as_base_exp() for p in powers)]
    if lower != 0 or any(slope.has(k) for _, slope in pairs):
        return None
    ratio, constant = sympy.Mul(*(b**s for b, s in pairs)), sympy.Mul(*powers).subs(k, 0)
    t = sympy.Dummy()
    shifts = [each.args[0] - k for each in weight.atoms(sympy.gamma)]
    if weight == 1 / (sympy.factorial(k) * sympy.factorial(upper - k)):
        weight, constant = sympy.binomial(upper, k), constant / sympy.factorial(upper)
    if weight == sympy.binomial(upper, k):
        # Kept as (t + other)^n, so that nothing is divided by 1 - q.
        other = sympy.Mul(*(base for base, slope in pairs if slope == -1))
        generating, ratio, constant = (t + other) ** upper, ratio * other, constant / other**upper
    elif upper != sympy.oo:
        return None
    elif weight == 1 / sympy.factorial(k):
        generating = sympy.exp(t)
    elif weight == 1:
        generating = 1 / (1 - t)
    elif len(shifts) == 1 and weight == sympy.gamma(k + shifts[0]) / sympy.factorial(k):
        generating = sympy.gamma(shifts[0]) * (1 - t) ** -shifts[0]
    else:
        return None
    total = sympy.S.Zero
    for power, coefficient in expanded_in(polynomial, k).items():
        moment = generating
        for _ in range(sympy.degree(power, k)):
            moment = t * moment.diff(t)
        total += coefficient * sympy.powsimp(moment, force=True).subs(t, ratio)
    return simplified((constant * total).replace(sympy.Pow, _in_whole_bases))


def _in_whole_bases(base: Expr, exponent: Expr) -> Expr:
    """So that (2/3)^n cancels against 3^n."""
    is_fraction = base.is_Rational and base > 0
    return base.p**exponent * base.q**-exponent if is_fraction else base**exponent


def _chosen_cases(value: Expr, bridge: Bridge, desk: Desk) -> Expr:
    def chosen(*cases: sympy.Tuple) -> Expr:
        for at, (formula, condition) in enumerate(cases):
            statement = bridge.take_back(condition)
            if condition == sympy.true or desk.holds(statement):
                return formula
            if not desk.holds(tree.Not(statement)):
                return sympy.Piecewise(*cases[at:])
        return sympy.nan

    return value.replace(sympy.Piecewise, chosen)
