"""The named functions of a formula, on arrays."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import special

from proofnotes.errors import UnsupportedError
from proofnotes.report.wide import Array, Wide

ON_FLOATS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "floor"]},
    **{
        name: getattr(np, name)
        for name in ["asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh"]
    },
    **{
        name: getattr(special, name)
        for name in ["erf", "erfi", "erfinv", "erfcinv", "zeta", "loggamma"]
    },
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "coth": lambda x: 1 / np.tanh(x),
    "acot": lambda x: np.atan(1 / x),
    "ceiling": np.ceil,
    "Mod": np.mod,
    "Max": lambda *xs: reduce(np.maximum, xs),
    "Min": lambda *xs: reduce(np.minimum, xs),
    "Heaviside": lambda x, at_zero=0.5: np.heaviside(x, at_zero),
    "KroneckerDelta": np.equal,
    "harmonic": lambda n: special.digamma(n + 1) + np.euler_gamma,
    "polygamma": special.polygamma,
    "betainc_regularized": lambda a, b, x, y: special.betainc(a, b, y) - special.betainc(a, b, x),
    "LambertW": lambda x: np.where(x >= -1 / np.e, special.lambertw(x).real, np.nan),
    "Ei": special.expi,
    "besselj": special.jv,
}


def _gamma(x: Array) -> Wide:
    return Wide.either(special.gamma(x), special.gammaln(x), special.gammasgn(x))


def _beta(a: Array, b: Array) -> Wide:
    return Wide.either(special.beta(a, b), special.betaln(a, b))


def _binomial(n: Array, k: Array) -> Wide:
    log = -np.log1p(n) - special.betaln(n - k + 1, k + 1)
    return Wide.either(special.binom(n, k), np.where((k >= 0) & (k <= n), log, np.nan))


def _rising(x: Array, n: Array) -> Wide:
    log = special.gammaln(x + n) - special.gammaln(x)
    return Wide.either(special.poch(x, n), np.where(x > 0, log, np.nan))


def _exp(x: Array) -> Wide:
    return Wide.either(np.exp(x), x)


# These take floats, and their values may leave the range of floats.
GROWING: dict[str, Callable[..., Wide]] = {
    "exp": _exp,
    "gamma": _gamma,
    "factorial": lambda n: _gamma(n + 1),
    "beta": _beta,
    "binomial": _binomial,
    "RisingFactorial": _rising,
    "FallingFactorial": lambda x, n: _rising(x - n + 1, n),
    "erfc": lambda x: Wide.either(special.erfc(x), np.log(special.erfcx(x)) - x**2),
    "lowergamma": lambda a, x: _gamma(a) * Wide.of(special.gammainc(a, x)),
    "uppergamma": lambda a, x: _gamma(a) * Wide.of(special.gammaincc(a, x)),
    "betainc": lambda a, b, x, y: (
        _beta(a, b) * Wide.of(ON_FLOATS["betainc_regularized"](a, b, x, y))
    ),
    "besseli": lambda order, x: _exp(np.abs(x)) * Wide.of(special.ive(order, x)),
    "besselk": lambda order, x: _exp(-x) * Wide.of(special.kve(order, x)),
}

ON_WIDE: dict[str, Callable[..., Wide]] = {
    "log": lambda x, base=None: Wide.of(x.log() if base is None else x.log() / base.log()),
    "sqrt": lambda x: x ** Wide.of(0.5),
    "Abs": abs,
    "sign": lambda x: Wide.of(np.sign(x.mantissa)),
    # A 1x1 matrix is a scalar.
    "norm": abs,
    "inverse": lambda x: Wide.of(1) / x,
    **dict.fromkeys(("transpose", "trace", "det", "diag"), lambda x: x),
}


def call(name: str, arguments: list[Wide]) -> Wide:
    if name in ON_WIDE:
        return ON_WIDE[name](*arguments)
    floats = [each.floats for each in arguments]
    if name in GROWING:
        return GROWING[name](*floats)
    if name in ON_FLOATS:
        return Wide.of(ON_FLOATS[name](*floats))
    raise UnsupportedError(f"Cannot evaluate {name} on arrays.")
