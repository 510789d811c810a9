"""The known functions at any scalar: a real, a jet or an expansion."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from flint import arb, ctx, fmpq, fmpz

from proofnotes.checker.numeric.arithmetic.expansions import LINEAR, UNIT, Expansion
from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.jets import (
    Jet,
    level_of,
    standard_part,
    taylor_terms,
    term_of,
)
from proofnotes.checker.numeric.arithmetic.scalars import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Formal,
    Real,
    Scalar,
    divide,
    exact_if_possible,
    is_whole,
    is_zero,
    real_power,
    sign,
    whole,
    whole_power,
    widened,
)
from proofnotes.checker.numeric.arithmetic.special import MOST_EXACT_FACTORIAL, REAL_FUNCTIONS


def call(name: str, *args: Scalar) -> Scalar:
    if name in COMPOSED:
        return COMPOSED[name](*args)
    for arg in args:
        if isinstance(arg, Formal):
            return _at_jets(name, args) if Jet in map(type, args) else _at_expansion(name, args)
    return exact_if_possible(REAL_FUNCTIONS[name](*args))


def exp(x: Scalar) -> Scalar:
    return x.exp() if type(x) is arb else call("exp", x)


def log(x: Scalar) -> Scalar:
    return x.log() if type(x) is arb and x > 0 else call("log", x)


def log_to_base(x: Scalar, base: fmpq) -> Scalar:
    """Exact at each whole power of the base, so that floor(log(8)/log(2)) has a value."""
    value = divide(log(x), log(base))
    if type(x) is fmpq and type(value) is arb:
        count = value.unique_fmpz()
        if count is not None and whole_power(base, int(count)) == x:
            return fmpq(count)
    return value


gamma = partial(call, "gamma")


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if type(base) is arb and type(exponent) is fmpq and exponent.q != 1 and base > 0:
        return base**exponent  # the usual case in a quadrature
    if not isinstance(base, Formal) and not isinstance(exponent, Formal):
        return real_power(base, exponent)
    # Multiplying out a high power would let exact terms grow without bound.
    if is_whole(exponent) and (abs(exponent) <= 8 or not sign(standard_part(base))):
        return whole_power(base, int(exponent.p))
    if is_zero(base) and sign(standard_part(exponent)) > 0:
        return ZERO
    side = sign(standard_part(base))
    if side == 0:
        raise Unknown("the derivative of a fractional power at zero")
    if side < 0 and type(exponent) is Expansion:
        return _alternating_sign(exponent) * power(-base, exponent)
    if isinstance(exponent, Formal):
        return exp(exponent * log(base))
    if type(base) is Expansion:
        return base.power(exponent)
    slope = exponent * power(base.shortened(), exponent - 1)
    return base.change(slope) + power(base.terms[0], exponent)


def _alternating_sign(exponent: Expansion) -> Real:
    """(-1)^(a w + b), where we know whether w is even."""
    large, constant, small = exponent.parts()
    parity = exponent.regime.parity
    if parity is None or small.size or any(scale.compare(LINEAR) for scale, _ in large):
        raise Unknown("a varying power of a negative number")
    total = whole(constant, "a power") + sum(whole(each, "a power") for _, each in large) * parity
    return -ONE if total % 2 else ONE


# Functions that are written in terms of others


def _rising(x: Scalar, count: Scalar) -> Scalar:
    if is_whole(count) and abs(count) <= (30 if isinstance(x, Formal) else 300):
        steps = int(count.p)
        if steps < 0:
            return divide(ONE, _rising(x + count, -count))
        return reduce(lambda total, k: total * (x + k), range(steps), ONE)
    if is_whole(x) and x <= 0 and is_whole(count) and count > 0:
        return ZERO if x + count > 0 else power(-ONE, count) * _rising(1 - x - count, count)
    return gamma(x + count) * _over_gamma(x)


def _over_gamma(x: Scalar) -> Scalar:
    return ZERO if is_whole(x) and x <= 0 else divide(ONE, gamma(x))


def _binomial(n: Scalar, k: Scalar) -> Scalar:
    if is_whole(k):
        if is_whole(n) and 0 <= k <= n <= MOST_EXACT_FACTORIAL:
            return fmpq(fmpz.bin_uiui(int(n.p), int(k.p)))
        return ZERO if k < 0 else divide(_rising(n - k + 1, k), gamma(k + 1))
    rest = n - k
    if type(rest) is Expansion and not rest.error and not rest.terms[1:] and rest.is_below(LINEAR):
        large, constant, small = rest.parts()
        rest = rest if large or small.size else constant
    return gamma(n + 1) * _over_gamma(k + 1) * _over_gamma(rest + 1)


def _harmonic(n: Scalar, order: Scalar = ONE) -> Scalar:
    if is_whole(n) and 0 <= n <= 300:
        return sum((power(fmpq(k + 1), -order) for k in range(int(n.p))), ZERO)
    if order == 1:
        return call("polygamma", ZERO, n + 1) + arb.const_euler()
    return call("zeta", order) - call("zeta", order, n + 1)


def _larger(first: Scalar, second: Scalar) -> Scalar:
    try:
        return first if sign(first - second) >= 0 else second
    except Imprecise:
        if isinstance(first - second, Formal):
            raise
        return arb(first).max(arb(second))


def _step(x: Scalar, at_zero: Scalar = HALF) -> Scalar:
    return (at_zero, ONE, ZERO)[sign(x)]


def _floor(x: Scalar) -> Scalar:
    if not isinstance(x, Formal):
        return REAL_FUNCTIONS["floor"](x)
    near = standard_part(x)
    if type(near) is Expansion:
        if near.size and near.size.compare(UNIT) > 0:
            return near + Expansion(near.regime, (), [UNIT])
        near = near.parts()[1]
    below = _floor(near)
    return below - 1 if sign(x - below) < 0 else below


def _beta(a: Scalar, b: Scalar) -> Scalar:
    return gamma(a) * gamma(b) * _over_gamma(a + b)


def _betainc(a: Scalar, b: Scalar, start: Scalar, end: Scalar) -> Scalar:
    return call("lowerbeta", a, b, end) - call("lowerbeta", a, b, start)


def _ratio(top: str | None, bottom: str) -> Callable[[Scalar], Scalar]:
    return lambda x: divide(call(top, x) if top else ONE, call(bottom, x))


COMPOSED: dict[str, Callable[..., Scalar]] = {
    "sqrt": lambda x: power(x, HALF),
    "tan": _ratio("sin", "cos"),
    "cot": _ratio("cos", "sin"),
    "sec": _ratio(None, "cos"),
    "csc": _ratio(None, "sin"),
    "coth": _ratio(None, "tanh"),
    "acot": lambda x: arb.pi() / 2 if is_zero(x) else call("atan", divide(ONE, x)),
    "Abs": lambda x: x * sign(x) if isinstance(x, Formal) else abs(x),
    "sign": lambda x: fmpq(sign(x)),
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
    "Mod": lambda x, m: x - m * _floor(divide(x, m)),
    "Max": lambda *args: reduce(_larger, args),
    "Min": lambda *args: -reduce(_larger, [-arg for arg in args]),
    "Heaviside": _step,
    "KroneckerDelta": lambda i, j: ZERO if sign(i - j) else ONE,
    "factorial": lambda n: gamma(n + 1),
    "binomial": _binomial,
    "RisingFactorial": _rising,
    "FallingFactorial": lambda x, k: _rising(x - k + 1, k),
    "harmonic": _harmonic,
    "beta": lambda a, b=None: _beta(a, a if b is None else b),
    "betainc": _betainc,
    "betainc_regularized": lambda a, b, *ends: divide(_betainc(a, b, *ends), _beta(a, b)),
}


# Derivatives


def _bell(x: Scalar) -> Scalar:
    return exp(-x * x) * (2 / arb.const_sqrt_pi())


def _neighbours(name: str, below: Real, above: Real) -> Callable[[Scalar, Scalar], Scalar]:
    return lambda n, x: call(name, n - 1, x) * below + call(name, n + 1, x) * above


# By the function's name and the argument's position.
_SLOPES: dict[tuple[str, int], Callable[..., Scalar]] = {
    ("exp", 0): exp,
    ("log", 0): lambda x: divide(ONE, x),
    ("sin", 0): lambda x: call("cos", x),
    ("cos", 0): lambda x: -call("sin", x),
    ("asin", 0): lambda x: power(1 - x * x, -HALF),
    ("acos", 0): lambda x: -power(1 - x * x, -HALF),
    ("atan", 0): lambda x: divide(ONE, 1 + x * x),
    ("atan2", 0): lambda y, x: divide(x, x * x + y * y),
    ("atan2", 1): lambda y, x: divide(-y, x * x + y * y),
    ("sinh", 0): lambda x: call("cosh", x),
    ("cosh", 0): lambda x: call("sinh", x),
    ("tanh", 0): lambda x: power(call("cosh", x), -TWO),
    ("asinh", 0): lambda x: power(x * x + 1, -HALF),
    ("acosh", 0): lambda x: power(x * x - 1, -HALF),
    ("atanh", 0): lambda x: divide(ONE, 1 - x * x),
    ("erf", 0): _bell,
    ("erfc", 0): lambda x: -_bell(x),
    ("erfi", 0): lambda x: exp(x * x) * _bell(ZERO),
    ("erfinv", 0): lambda x: divide(ONE, _bell(call("erfinv", x))),
    ("erfcinv", 0): lambda x: divide(-ONE, _bell(call("erfcinv", x))),
    ("gamma", 0): lambda x: gamma(x) * call("polygamma", ZERO, x),
    ("loggamma", 0): lambda x: call("polygamma", ZERO, x),
    ("polygamma", 1): lambda n, x: call("polygamma", n + 1, x),
    ("lowergamma", 1): lambda s, x: power(x, s - 1) * exp(-x),
    ("uppergamma", 1): lambda s, x: -power(x, s - 1) * exp(-x),
    ("lowerbeta", 2): lambda a, b, x: power(x, a - 1) * power(1 - x, b - 1),
    ("zeta", 1): lambda s, a: -s * call("zeta", s + 1, a),
    ("polylog", 1): lambda s, x: divide(call("polylog", s - 1, x), x),
    ("LambertW", 0): lambda x, *branch: divide(ONE, x + exp(call("LambertW", x, *branch))),
    ("Ei", 0): lambda x: divide(exp(x), x),
    ("expint", 1): lambda n, x: -call("expint", n - 1, x),
    ("besseli", 1): _neighbours("besseli", HALF, HALF),
    ("besselj", 1): _neighbours("besselj", HALF, -HALF),
    ("besselk", 1): _neighbours("besselk", -HALF, -HALF),
}


def _at_jets(name: str, args: Sequence[Scalar]) -> Scalar:
    level = max(map(level_of, args))
    total = call(name, *(term_of(arg, level, 0) for arg in args))
    shorter = [arg.shortened() if level_of(arg) == level else arg for arg in args]
    for position, arg in enumerate(args):
        if level_of(arg) == level:
            slope = _SLOPES.get((name, position)) or partial(_difference_quotient, name, position)
            try:
                total = arg.change(slope(*shorter)) + total
            except Undefined as error:  # what surrounds the call may yet be smooth
                raise Unknown(f"the derivative of {name} at the edge of its domain") from error
    return total


def _difference_quotient(name: str, position: int, *args: Scalar) -> Real:
    """The slope by a parameter for which there is no formula, from steps far below one bit."""
    if any(isinstance(arg, Formal) for arg in args):
        raise Unknown(f"a higher derivative of {name} by its parameter")

    def quotient(step: Real) -> Real:
        before, x, after = args[:position], args[position], args[position + 1 :]
        rise = call(name, *before, x + step, *after) - call(name, *before, x - step, *after)
        return rise / (2 * step)

    step = TWO ** (-ctx.prec)
    with ctx.workprec(3 * ctx.prec):
        fine = quotient(step)
        return widened(fine, quotient(step * 2**16) - fine)


# Expansions


def _stirling(x: Expansion) -> Scalar:
    count = x.regime.depth
    tail = [fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, count + 1)]
    small = x.reciprocal()
    return (x - HALF) * log(x) - x + (2 * arb.pi()).log() / 2 + small * (small * small).into(tail)


def _polygamma_far(order: Real, x: Expansion) -> Scalar:
    n = whole(order, "the order of polygamma")
    small = x.reciprocal()
    tail = [
        fmpq.bernoulli(2 * k) * gamma(fmpq(2 * k + n)) / gamma(fmpq(2 * k + 1))
        for k in range(1, x.regime.depth + 1)
    ]
    lead = gamma(order) * whole_power(small, n) if n else -log(x)
    rest = gamma(order + 1) / 2 + small * (small * small).into(tail)
    return (lead + whole_power(small, n + 1) * rest) * (-1) ** (n + 1)


def _uppergamma_far(s: Real, x: Expansion) -> Scalar:
    falling = [_rising(s - k, fmpq(k)) for k in range(x.regime.depth)]
    return power(x, s - 1) * exp(-x) * x.reciprocal().into(falling)


def _erfc_far(x: Expansion) -> Scalar:
    tail = _uppergamma_far(HALF, x * x) * (1 / arb.const_sqrt_pi())
    return tail if sign(x) > 0 else 2 - tail


def _wave(name: str, x: Expansion) -> Scalar:
    regime = x.regime
    if regime.phase is None:
        return Expansion(regime, (), [UNIT])
    large, constant, small = x.parts()
    regime.waves.append(Expansion(regime, large))
    if (regime.waves[0] - regime.waves[-1]).size:
        raise Unknown("waves of different frequencies")
    return call(name, small + constant + regime.phase)


# For a last argument that grows without bound: of either sign, and then positive only.
_FAR: dict[str, Callable[..., Scalar]] = {
    "sin": partial(_wave, "sin"),
    "cos": partial(_wave, "cos"),
    "sinh": lambda x: (exp(x) - exp(-x)) * HALF,
    "cosh": lambda x: (exp(x) + exp(-x)) * HALF,
    "tanh": lambda x: 1 - divide(TWO, exp(2 * x) + 1),
    "atan": lambda x: arb.pi() * sign(x) / 2 - call("atan", x.reciprocal()),
    "asinh": lambda x: log(x * sign(x) + power(x * x + 1, HALF)) * sign(x),
    "erf": lambda x: 1 - _erfc_far(x),
    "erfc": _erfc_far,
}
_FAR_ABOVE: dict[str, Callable[..., Scalar]] = {
    "acosh": lambda x: log(x + power(x * x - 1, HALF)),
    "loggamma": _stirling,
    "gamma": lambda x: exp(_stirling(x)),
    "polygamma": _polygamma_far,
    "uppergamma": _uppergamma_far,
    "lowergamma": lambda s, x: gamma(s) - _uppergamma_far(s, x),
    "expint": lambda n, x: power(x, n - 1) * _uppergamma_far(1 - n, x),
}
# For a last argument that tends to zero, where the function has no Taylor series.
_NEAR_ZERO: dict[str, Callable[..., Scalar]] = {
    "gamma": lambda x: divide(gamma(x + 1), x),
    "loggamma": lambda x: call("loggamma", x + 1) - log(x),
    "polygamma": lambda n, x: call("polygamma", n, x + 1) + gamma(n + 1) * power(-x, -n - 1),
    "lowergamma": lambda s, x: (
        power(x, s)
        * exp(-x)
        * x.into([divide(ONE, _rising(s, fmpq(k + 1))) for k in range(x.regime.depth)])
    ),
}


def _at_expansion(name: str, args: Sequence[Scalar]) -> Scalar:
    *parameters, x = args
    if any(isinstance(each, Formal) for each in parameters):
        raise Unknown(f"an expansion of {name} in its parameter")
    if name in ("exp", "log"):
        return getattr(x, name)()
    large, constant, small = x.parts()
    if large:
        rule = _FAR.get(name) or (_FAR_ABOVE.get(name) if sign(x) > 0 else None)
        if rule is None:
            raise Unknown(f"an expansion of {name} at infinity")
        return rule(*args)
    if is_zero(constant) and name in _NEAR_ZERO:
        return _NEAR_ZERO[name](*args)
    terms = taylor_terms(partial(call, name, *parameters), constant, x.regime.depth + 1)
    # A narrow ball about zero, as for cos at π/2, is a zero.
    return small.into([ZERO if _is_noise(term) else term for term in terms])


def _is_noise(value: Real) -> bool:
    return type(value) is arb and value.contains(0) and value.rad() < TWO**-100
