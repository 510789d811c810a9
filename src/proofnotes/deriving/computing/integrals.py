"""Integrals, by reading off a kernel where there is one. SymPy's own `integrate` comes last."""

import sympy
from sympy import Expr

from proofnotes.deriving.advice import ON_ANTIDERIVATIVES
from proofnotes.deriving.computing.algebra import (
    constant_logs_joined,
    expanded_in,
    log_of,
    logs_expanded,
    powers_collected,
    simplified,
)
from proofnotes.deriving.computing.bridge import Bridge, through_sympy
from proofnotes.deriving.computing.kernels import scalar_families, simplex_exponent
from proofnotes.deriving.computing.quadratics import gradient
from proofnotes.deriving.desk import Desk
from proofnotes.deriving.distributions import (
    INDEX,
    Beta,
    Gamma,
    InverseGamma,
    MultivariateNormal,
    Normal,
)
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import tidy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, substitute

_LOG, _LOG_REST = sympy.Dummy(), sympy.Dummy()
_UNEVALUATED = sympy.Function("unevaluated_beta")
_RANGES = {
    Beta: (0, 1),
    Gamma: (0, sympy.oo),
    InverseGamma: (0, sympy.oo),
    Normal: (-sympy.oo, sympy.oo),
}


def integral_value(integral: tree.Integral | tree.SimplexIntegral, desk: Desk) -> Node:
    if marginal := _gaussian_marginal(integral, desk):
        return marginal
    bridge = Bridge(desk.habits, opening=(integral.variable,))
    body, x = bridge.lend(integral.body), integral.variable.symbol
    if isinstance(integral, tree.SimplexIntegral):
        constant, varying = body.as_independent(x, as_Add=False)
        exponent, size = simplex_exponent(log_of(varying), integral.variable)
        over = (INDEX.symbol, 1, size)
        top = sympy.Product(sympy.gamma(exponent + 1), over)
        return bridge.take_back(constant * top / sympy.gamma(sympy.Sum(exponent + 1, over)))
    cannot = f"cannot compute {printed(integral).text}: state its value instead"
    if shape_of(integral.variable) != SCALAR:
        raise UnsupportedError(cannot)
    ends = (-sympy.oo, sympy.oo)
    if integral.lower and integral.upper:
        ends = bridge.lend(integral.lower), bridge.lend(integral.upper)
    value = _by_kernels(logs_expanded(body), x, ends)
    if value is None:
        value = sympy.integrate(body, (x, *ends), conds="none")
    if integral.lower is None and not (value.is_finite or value.free_symbols):
        raise UnsupportedError(f"{cannot}. {ON_ANTIDERIVATIVES}")
    if value.has(sympy.Integral, sympy.meijerg, sympy.nan, sympy.AccumBounds):
        raise UnsupportedError(cannot)
    return bridge.take_back(value)


def _gaussian_marginal(integral: tree.Binder, desk: Desk) -> Node | None:
    """A normal whose mean is linear in a normal variable is normal again."""
    w, factors = integral.variable, list(children(integral.body))
    named = [each for each in factors if isinstance(each, tree.Named) and len(each.args) == 3]
    if not (isinstance(integral.body, tree.Mul) and len(factors) == len(named) == 2):
        return None
    (y, mean, noise), (_, centre, spread) = named[0].args, named[1].args
    prior = (Normal if shape_of(w) == SCALAR else MultivariateNormal)(centre, spread)
    if integral != prior.total(tree.Mul((Normal(mean, noise).density(y), prior.density(w))), w):
        return None
    if mean == w:
        return Normal(centre, tree.Add((noise, spread))).density(y)
    if shape_of(w) == SCALAR:
        slope = through_sympy(mean, lambda expr: expr.diff(w.symbol), desk.habits, (w,))
        added_variance = tidy(tree.Mul((slope, slope, spread)), desk.habits)
    else:
        slope = gradient(mean, w, desk)
        added_variance = tree.Mul((tree.Call("transpose", (slope,)), spread, slope))
    return Normal(substitute(mean, {w: centre}), tree.Add((noise, added_variance))).density(y)


def _by_kernels(body: Expr, x: sympy.Symbol, ends: tuple[Expr, Expr]) -> Expr | None:
    if isinstance(body, sympy.Add):
        parts = [_by_kernels(term, x, ends) for term in body.args]
        return None if None in parts else sympy.Add(*parts)
    if (value := _of_kernel(body, x, ends, sympy.S.One)) is not None:
        return value
    weights = sympy.Mul(*(each for each in sympy.Mul.make_args(body) if _is_weight(each, x)))
    return _of_kernel(body / weights, x, ends, weights)


def _in_statistics(expr: Expr, x: sympy.Symbol) -> Expr:
    return expr.xreplace({sympy.log(x): _LOG, sympy.log(1 - x): _LOG_REST})


def _is_weight(factor: Expr, x: sympy.Symbol) -> bool:
    """A polynomial in x, log x and log(1 - x), whose mean the normaliser gives."""
    return factor.has(x) and bool(_in_statistics(factor, x).is_polynomial(x, _LOG, _LOG_REST))


def _of_kernel(kernel: Expr, x: sympy.Symbol, ends: tuple[Expr, Expr], weight: Expr) -> Expr | None:
    terms = sympy.Poly(_in_statistics(weight, x), x, _LOG, _LOG_REST, domain="EX").terms()
    has_logs = [any(powers[at] for powers, _ in terms) for at in (1, 2)]
    for family, parameters in scalar_families(kernel, x):
        is_known = family is Beta or not (has_logs[1] or (has_logs[0] and family is Normal))
        if _RANGES[family] != ends or not is_known:
            continue
        constant = _constant_of(kernel, x)
        value = sympy.Add(
            *(scale * _moment(family, powers, *parameters) for powers, scale in terms)
        )
        if family is Normal:  # first the normaliser, which most often cancels
            centre, spread = parameters
            area = sympy.sqrt(2 * sympy.pi * spread) * sympy.exp(centre**2 / (2 * spread))
            return simplified(constant * area) * _by_logs(value)
        if weight == 1:
            return powers_collected(constant * value)
        if value.has(sympy.log, sympy.polygamma):
            terms = sympy.Add.make_args(sympy.expand_mul(value))
            return _by_logs(sympy.Add(*(simplified(constant * each) for each in terms)))
        return simplified(constant * value)
    return None


def _by_logs(value: Expr) -> Expr:
    """Simplified, with the logarithms as terms of their own."""
    terms = sympy.Add.make_args(sympy.expand_mul(sympy.expand_multinomial(value)))
    logs = [each for each in terms if each.has(sympy.log, sympy.polygamma)]
    return constant_logs_joined(sympy.Add(*logs)) + (
        simplified(sympy.Add(*(each for each in terms if each not in logs)))
    )


def _constant_of(kernel: Expr, x: sympy.Symbol) -> Expr:
    constant, varying = kernel.as_independent(x, as_Add=False)
    left_over = expanded_in(log_of(varying), x).get(sympy.S.One, sympy.S.Zero)
    return constant * sympy.exp(left_over)


def _moment(family: type, powers: tuple[int, int, int], first: Expr, second: Expr) -> Expr:
    """The integral of the family's kernel times these powers of x, log x and log(1 - x).

    For a normal, it is that of the density.
    """
    power, logs, other_logs = powers
    s, t = sympy.Dummy(), sympy.Dummy()
    if family is Normal:
        return sympy.exp(first * t + second * t**2 / 2).diff(t, power).subs(t, 0)
    if family is Beta:
        total = sympy.beta(first + power + s, second + t, evaluate=False)
    else:
        shape = first + power + s if family is Gamma else first - power - s
        total = sympy.gamma(shape) / second**shape
    value = total.diff((s, logs), (t, other_logs))
    return (
        value.replace(sympy.beta, lambda *ab: _UNEVALUATED(*ab))
        .subs({s: 0, t: 0})
        .replace(_UNEVALUATED, lambda *ab: sympy.beta(*ab, evaluate=False))
    )
