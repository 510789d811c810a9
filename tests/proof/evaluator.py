"""Is a scalar claim true? Floats and SciPy say, at edges and at random, with no help from rules."""

import math
import operator
import warnings
from functools import cache
from random import Random

from scipy import integrate, special

from proofnotes.formulas import tree
from tests.proof.notation import read

POINTS, DRAWS = 24, 300
REALS = [0, 1, -1, 0.5, 2, -0.5, 0.25, -2, 0.75, 3]
INTEGERS = [0, 1, 2, 3, -1, 4, 5, -2]
FAR = 30  # beyond this, floats overflow in an integrand that is really tiny


class Undefined(Exception):
    pass


class Unsettled(Exception):
    """The evaluator cannot tell."""


def is_true(line):
    """False at a counterexample, True where points agree, and None where none could be judged."""
    claim, setting = read(line)
    judged = tried = 0
    for draw in range(DRAWS):
        point = _Point(draw)
        try:
            if not all(point.meets(each) for each in setting.given):
                continue
        except (Undefined, Unsettled):
            continue
        try:
            if not point.holds(claim):
                return False
            judged += 1
        except Undefined:
            if not setting.where_defined:
                return False
        except Unsettled:
            pass
        if (tried := tried + 1) == POINTS:
            break
    return True if judged else None


def _binomial(top, count):
    if count == int(count):
        return math.prod((top - k) / (k + 1) for k in range(int(count))) if count >= 0 else 0
    return math.gamma(top + 1) / math.gamma(count + 1) * special.rgamma(top - count + 1)


def _beta(a, b):
    return math.gamma(a) * math.gamma(b) / math.gamma(a + b)


_FUNCTIONS = {
    **{name: getattr(math, name) for name in dir(math)},
    "Abs": abs,
    "Max": max,
    "Min": min,
    "ceiling": math.ceil,
    "sign": lambda x: (x > 0) - (x < 0),
    "Heaviside": lambda x: 0.5 if x == 0 else x > 0,
    "KroneckerDelta": operator.eq,
    "factorial": lambda x: math.gamma(x + 1),
    "loggamma": lambda x: math.log(math.gamma(x)),
    "binomial": _binomial,
    "beta": _beta,
    "polygamma": special.polygamma,
    "harmonic": lambda x: special.digamma(x + 1) - special.digamma(1),
    "RisingFactorial": special.poch,
    "lowergamma": lambda s, x: special.gammainc(s, x) * math.gamma(s),
    "uppergamma": lambda s, x: special.gammaincc(s, x) * math.gamma(s),
    "erfinv": special.erfinv,
}
_CONSTANTS = {"pi": math.pi, "e": math.e, "euler_gamma": -float(special.digamma(1)), "oo": math.inf}
_SIGNS = {"=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}


@cache
def _is_allowed(symbol, sign):
    return [symbol.is_zero, symbol.is_positive, symbol.is_negative][sign] is not False


class _Point:
    """Values are drawn when they are first needed."""

    def __init__(self, draw):
        self.random, self.values = Random(draw), {}
        self.on_edges, self.turn = draw % 3 > 0, draw * 2 // 3

    def drawn(self, symbol, *indices):
        key = symbol.name, *indices
        while key not in self.values:
            pool = INTEGERS if symbol.is_integer else REALS
            value = pool[self.turn % len(pool)]  # the first symbol visits each edge in turn
            self.turn = self.random.choice([0, self.random.randrange(40), self.turn + 1])
            if not (symbol.is_integer or self.on_edges):
                value += self.random.uniform(-0.2, 0.2)
            if _is_allowed(symbol, (value > 0) - (value < 0)):
                self.values[key] = value
        return self.values[key]

    def meets(self, condition):
        match condition:
            case tree.Relation(tree.Sum(tree.Indexed(family)) as whole, tree.Number(1), "="):
                if total := self.value(whole, {}):
                    members = [key for key in self.values if key[0] == family.symbol.name]
                    self.values |= {key: self.values[key] / total for key in members}
                    if not _is_allowed(family.symbol, -1) and total < 0:
                        return False
        return self.holds(condition, slack=1e-12)

    def holds(self, claim, bound=None, slack=1e-6):
        def of(part, inner=bound or {}):
            return self.holds(part, inner, slack)

        match claim:
            case tree.Relation(left, right, sign):
                left, right = self.value(left, bound or {}), self.value(right, bound or {})
                gap = (left - right) / (1 + abs(left) + abs(right))
                if math.isnan(gap) or (1e-13 < abs(gap) <= slack and sign not in ("=", "<=", ">=")):
                    raise Unsettled
                return (gap > slack) - (gap < -slack) in _SIGNS[sign]
            case tree.Truth(value):
                return value
            case tree.And(parts):
                return all(map(of, parts))
            case tree.Or(parts):
                return any(list(map(of, parts)))
            case tree.Not(operand):
                return not of(operand)
            case tree.Implies(left, right):
                return not of(left) or of(right)
            case tree.Equivalent(left, right):
                return of(left) == of(right)
            case tree.ForAll(body, index):
                indices = self.indices(claim, bound or {}) if claim.lower else range(-1, 8)
                return all(of(body, (bound or {}) | {index.symbol.name: k}) for k in indices)
        raise Unsettled

    def indices(self, node, bound):
        lower, upper = self.value(node.lower, bound), self.value(node.upper, bound)
        if math.isinf(lower) or upper == -math.inf:
            raise Unsettled
        if lower % 1 or (upper != math.inf and upper % 1):
            raise Undefined
        return range(int(lower), int(min(upper, lower + 120)) + 1)

    def value(self, node, bound):
        try:
            value = self._value(node, bound)
        except (ZeroDivisionError, ValueError):
            raise Undefined from None
        except OverflowError:
            raise Unsettled from None
        if math.isnan(value):
            raise Unsettled
        return value

    def _value(self, node, bound):
        match node:
            case tree.Variable(symbol):
                return bound[symbol.name] if symbol.name in bound else self.drawn(symbol)
            case tree.Number(value):
                return value.numerator / value.denominator
            case tree.Mul(factors):
                return math.prod([self._value(each, bound) for each in factors])
            case tree.Add(terms):
                return math.fsum([self._value(each, bound) for each in terms])
            case tree.Neg(operand):
                return -self._value(operand, bound)
            case tree.Div(numerator, denominator):
                return self._value(numerator, bound) / self._value(denominator, bound)
            case tree.Pow(base, exponent):
                return math.pow(self._value(base, bound), self._value(exponent, bound))
            case tree.Call(name, args) if name in _FUNCTIONS:
                return float(_FUNCTIONS[name](*(self._value(each, bound) for each in args)))
            case tree.Constant(name):
                return _CONSTANTS[name]
            case tree.Indexed(tree.Variable(symbol), indices):
                return self.drawn(symbol, *(self._value(each, bound) for each in indices))
            case tree.Apply(function, args):
                x = sum(k * self._value(each, bound) for k, each in enumerate(args, start=1))
                return math.sin(x + ord(function.name)) + x * x / 5 + 0.3
            case tree.Piecewise(values, conditions):
                for value, condition in zip(values, conditions, strict=True):
                    if self.holds(condition, bound, slack=0):
                        return self._value(value, bound)
                raise Undefined
            case tree.Derivative(body, tree.Variable() as by, 1):
                return _slope(self._function(body, by, bound), self._value(by, bound))
            case tree.Sum() | tree.Product() | tree.Integral() | tree.At():
                return self._bound(node, self._function(node.body, node.variable, bound), bound)
        raise Unsettled

    def _function(self, body, variable, bound):
        return lambda x: self.value(body, bound | {variable.symbol.name: x})

    def _bound(self, node, function, bound):
        if isinstance(node, tree.At):
            return function(self._value(node.value, bound))
        if isinstance(node, tree.Integral):
            return _area(function, self._value(node.lower, bound), self._value(node.upper, bound))
        terms = list(map(function, self.indices(node, bound)))
        if node.upper == tree.INFINITY and max(map(abs, terms[-2:])) > 1e-11:
            is_growing = abs(terms[-1]) > 1e9 and terms[-1] * terms[-3] >= terms[-2] ** 2 * 0.9999
            raise Undefined if is_growing or terms[-1] == terms[-3] else Unsettled
        return math.fsum(terms) if isinstance(node, tree.Sum) else math.prod(terms)


def _slope(function, x, step=1e-4):
    heights = [function(x + k * step) for k in range(-2, 3)]
    below, above = (
        side * (4 * heights[2 + side] - 3 * heights[2] - heights[2 + 2 * side]) / (2 * step)
        for side in (-1, 1)
    )
    if (gap := abs(above - below) / (1 + abs(above))) > 1e-7:
        raise Undefined if gap > 0.1 else Unsettled
    central = (heights[0] - 8 * heights[1] + 8 * heights[3] - heights[4]) / (12 * step)
    if abs(central - above) > 5e-7 * (1 + abs(above)):  # as where the curvature jumps
        raise Unsettled
    return central


def _area(function, lower, upper):
    def integrand(x):
        try:
            return function(x)
        except (Undefined, Unsettled):
            if abs(x) < FAR:
                raise
            return 0

    with warnings.catch_warnings(action="error", category=integrate.IntegrationWarning):
        try:
            return integrate.quad(integrand, lower, upper, epsabs=1e-9, epsrel=1e-9, limit=25)[0]
        except integrate.IntegrationWarning:
            raise Unsettled from None
