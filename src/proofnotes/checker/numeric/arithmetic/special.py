"""The known functions at real arguments, each with its domain."""

from collections.abc import Callable

from flint import acb, arb, ctx, fmpq, fmpz

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined, Unknown
from proofnotes.checker.numeric.arithmetic.scalars import (
    ONE,
    ZERO,
    Real,
    divide,
    is_whole,
    midpoint,
    real_power,
    sign,
)

MOST_EXACT_FACTORIAL = 1000
_LARGEST_PARAMETER = 10**4
# With more bits, Arb can take minutes over these. With fewer, their balls are only wider.
_SLOW = ("uppergamma", "lowerbeta", "polylog", "expint", "besselk")
_MOST_SLOW_BITS = 384


def _require(holds: bool, name: str) -> None:
    if not holds:
        raise Undefined(f"{name} outside its domain")


def _moderate(name: str, *parameters: Real) -> None:
    """Arb's time for some functions grows with their parameters, and cannot be interrupted."""
    if not all(abs(each) < _LARGEST_PARAMETER for each in parameters):
        raise Unknown(f"{name} with a very large parameter")


def _on(name: str, method: str, inside: Callable[[Real], bool]) -> Callable[[Real], Real]:
    def function(x: Real) -> Real:
        _require(inside(x), name)
        return getattr(arb(x), method)()

    return function


def _off_poles(x: Real) -> bool:
    return not (is_whole(x) and x <= 0)


def _log(x: Real) -> Real:
    if (side := sign(x)) <= 0:
        raise Undefined("the log of a negative number" if side else "the log of zero")
    return arb(x).log()


def _gamma(x: Real) -> Real:
    if not _off_poles(x):
        raise Undefined("a pole of the gamma function, or the factorial of a negative integer")
    if is_whole(x) and x <= MOST_EXACT_FACTORIAL:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return arb(x).gamma()


def _polygamma(order: Real, x: Real) -> Real:
    if not (is_whole(order) and 0 <= order <= 200):
        raise Unknown("polygamma of an order that is not a small whole number")
    _require(_off_poles(x), "polygamma")
    if order == 0:
        return arb(x).digamma()
    _moderate("polygamma", min(x, ZERO))
    return acb(arb(x)).polygamma(acb(arb(order))).real


def _lowergamma(s: Real, x: Real) -> Real:
    _require(sign(x) >= 0 and _off_poles(s), "lowergamma")
    _moderate("lowergamma", s)
    return arb(x).gamma_lower(arb(s)) if sign(x) else real_power(x, s)


def _uppergamma(s: Real, x: Real) -> Real:
    _require(sign(x) > 0 or sign(s) > 0, "uppergamma")
    _require(sign(x) >= 0 or is_whole(s), "uppergamma")
    _moderate("uppergamma", s)
    return arb(x).gamma_upper(arb(s)) if sign(x) else _gamma(s)


def _lowerbeta(a: Real, b: Real, x: Real) -> Real:
    if sign(a) <= 0 or sign(x) < 0 or sign(1 - x) < 0:
        raise Unknown("an incomplete beta function outside a > 0 and 0 <= x <= 1")
    if x == 1:
        _require(sign(b) > 0, "betainc")
        return _gamma(a) * _gamma(b) / _gamma(a + b)
    _moderate("betainc", a, b)
    with ctx.workprec(ctx.prec if a + abs(b) < 100 else min(ctx.prec, _MOST_SLOW_BITS // 3)):
        return arb(x).beta_lower(arb(a), arb(b)) if sign(x) else ZERO


def _zeta(s: Real, shift: Real = ONE) -> Real:
    _require(sign(s - 1) != 0, "zeta")
    if sign(shift) <= 0:
        raise Unknown("the Hurwitz zeta function with a shift that is not positive")
    _moderate("zeta", s)
    return arb(s).zeta(arb(shift))


def _polylog(s: Real, x: Real) -> Real:
    _moderate("polylog", s)
    if not sign(x - 1):
        _require(sign(s - 1) > 0, "polylog")
        return _zeta(s)
    _require(sign(x - 1) < 0 or not _off_poles(s), "polylog")
    return acb(arb(x)).polylog(acb(arb(s))).real


def _lambert(x: Real, branch: Real = ZERO) -> Real:
    on_branch = branch == 0 or (branch == -1 and sign(x) < 0)
    _require(on_branch and sign(x + arb(-1).exp()) >= 0, "LambertW")
    return arb(x).lambertw(int(branch.p))


def _expint(order: Real, x: Real) -> Real:
    _moderate("expint", order)
    if not sign(x):
        _require(sign(order - 1) > 0, "expint")
        return divide(ONE, order - 1)
    _require(sign(x) > 0 or not _off_poles(order), "expint")
    return arb(x).expint(arb(order))


def _bessel(kind: str) -> Callable[[Real, Real], Real]:
    def function(order: Real, x: Real) -> Real:
        name = f"bessel{kind}"
        _moderate(name, order)
        if kind == "k" or not is_whole(order):
            _require(sign(x) > 0 or (kind != "k" and not sign(x) and sign(order) > 0), name)
        return getattr(arb(x), f"bessel_{kind}")(arb(order))

    return function


def _atan2(y: Real, x: Real) -> Real:
    _require(not (x == 0 and y == 0), "atan2")
    return arb.atan2(arb(y), arb(x))


def _floor(x: Real) -> Real:
    below = fmpq(midpoint(x).floor())
    if not (x >= below and x < below + 1):
        raise Imprecise
    return below


def _double_factorial(n: Real) -> Real:
    _require(is_whole(n) and (n >= 0 or n.p % 2 == 1), "factorial2")
    _moderate("factorial2", n)
    total = ONE
    for factor in range(int(n.p), 0, -2):
        total *= factor
    for factor in range(int(n.p) + 2, 0, 2):
        total /= factor
    return total


def _with_few_bits(function: Callable[..., Real]) -> Callable[..., Real]:
    def limited(*args: Real) -> Real:
        with ctx.workprec(min(ctx.prec, _MOST_SLOW_BITS)):
            return function(*args)

    return limited


_EVERYWHERE = "exp sin cos atan sinh cosh tanh asinh erf erfc erfi"

REAL_FUNCTIONS: dict[str, Callable[..., Real]] = {
    **{name: _on(name, name, lambda x: True) for name in _EVERYWHERE.split()},
    "log": _log,
    "asin": _on("asin", "asin", lambda x: sign(1 - abs(x)) >= 0),
    "acos": _on("acos", "acos", lambda x: sign(1 - abs(x)) >= 0),
    "acosh": _on("acosh", "acosh", lambda x: sign(x - 1) >= 0),
    "atanh": _on("atanh", "atanh", lambda x: sign(1 - abs(x)) > 0),
    "erfinv": _on("erfinv", "erfinv", lambda x: sign(1 - abs(x)) > 0),
    "erfcinv": _on("erfcinv", "erfcinv", lambda x: sign(x) > 0 and sign(2 - x) > 0),
    "loggamma": _on("loggamma", "lgamma", lambda x: sign(x) > 0),
    "Ei": _on("Ei", "ei", lambda x: sign(x) != 0),
    "atan2": _atan2,
    "floor": _floor,
    "factorial2": _double_factorial,
    "gamma": _gamma,
    "polygamma": _polygamma,
    "lowergamma": _lowergamma,
    "uppergamma": _uppergamma,
    "lowerbeta": _lowerbeta,
    "zeta": _zeta,
    "polylog": _polylog,
    "LambertW": _lambert,
    "expint": _expint,
    **{f"bessel{kind}": _bessel(kind) for kind in "ijk"},
}
REAL_FUNCTIONS.update({name: _with_few_bits(REAL_FUNCTIONS[name]) for name in _SLOW})
