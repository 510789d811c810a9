"""A plain floating-point evaluator of trees, which shares nothing with the checker."""

import operator
import random
import zlib
from functools import reduce

import numpy as np
import sympy
from scipy import integrate, special

from proofnotes.formulas import tree
from proofnotes.formulas.walk import descendants, free_variables, is_family

FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "Abs": np.abs,
    "gamma": special.gamma,
    "beta": special.beta,
    "binomial": special.binom,
    "factorial": special.factorial,
    "KroneckerDelta": lambda first, second: float(first == second),
    "transpose": np.transpose,
    "inverse": lambda matrix: np.linalg.inv(np.atleast_2d(matrix)),
    "det": lambda matrix: np.linalg.det(np.atleast_2d(matrix)),
    "diag": lambda column: np.diag(np.ravel(column)),
}
CONSTANTS = {"pi": np.pi, "e": np.e, "oo": np.inf}
ROUNDING = 1e-12
COMPARISONS = {
    "=": lambda left, right: np.allclose(left, right, rtol=1e-7, atol=ROUNDING),
    "!=": operator.ne,
    "<": operator.lt,
    "<=": lambda left, right: left <= right + ROUNDING,
    ">": operator.gt,
    ">=": lambda left, right: left >= right - ROUNDING,
}
LARGEST_SIZE = 5
VALUES = range(1, LARGEST_SIZE + 1)  # of a variable whose range is not given


def value(node, point):
    result = _value(node, point)
    return result.item() if isinstance(result, np.ndarray) and result.shape == (1, 1) else result


def _value(node, point):
    def of(part):
        return value(part, point)

    def along(binder):
        return lambda x: value(binder.body, point | {binder.variable: x})

    def indices(binder):
        return range(int(of(binder.lower)), int(of(binder.upper)) + 1) if binder.lower else VALUES

    match node:
        case tree.Number(number):
            return np.float64(number)
        case tree.Constant(name):
            return CONSTANTS[name]
        case tree.Variable():
            return point[node]
        case tree.Indexed(base, (index,)):
            return np.ravel(of(base))[int(of(index)) - 1]
        case tree.Add(terms):
            return sum(map(of, terms))
        case tree.Neg(operand):
            return -of(operand)
        case tree.Mul(factors):
            return reduce(
                lambda a, b: np.dot(a, b).item() if np.dot(a, b).size == 1 else np.dot(a, b),
                map(of, factors),
            )
        case tree.Div(top, bottom):
            return of(top) / of(bottom)
        case tree.Pow(base, exponent):
            return np.float64(of(base)) ** of(exponent)
        case tree.Call(name, args):
            return FUNCTIONS[name](*map(of, args))
        case tree.Identity(size):
            return np.eye(int(of(size)))
        case tree.Zeros(rows, columns):
            return np.zeros((int(of(rows)), int(of(columns))))
        case tree.Sum() | tree.Integral(lower=None):
            return sum(map(along(node), indices(node)))
        case tree.Product():
            return np.prod(list(map(along(node), indices(node))))
        case tree.Integral(_, _, lower, upper):
            return integrate.quad(along(node), of(lower), of(upper))[0]
        case tree.At(_, _, place):
            return along(node)(of(place))
        case tree.Derivative(body, by, order):
            inner = tree.Derivative(body, by, order - 1) if order > 1 else body
            above, below = (value(inner, point | {by: point[by] + h}) for h in (1e-4, -1e-4))
            return (above - below) / 2e-4
        case tree.Apply() | tree.Probability() | tree.Moment():
            return _some_positive_function(node, point)
        case tree.Relation(left, right, sign):
            return COMPARISONS[sign](of(left), of(right))
        case tree.And(parts):
            return all(map(of, parts))
        case tree.Or(parts):
            return any(map(of, parts))
        case tree.ForAll():
            return all(map(along(node), indices(node)))
        case tree.Property("positive_definite", matrix):
            return np.linalg.eigvalsh(np.atleast_2d(of(matrix))).min() > 0
        case tree.Property("full_rank", matrix):
            return np.linalg.matrix_rank(of(matrix)) == min(np.shape(np.atleast_2d(of(matrix))))
    raise NotImplementedError(node)


def _some_positive_function(node, point):
    """An arbitrary function in place of each p(...), with a total of 1 in its first variable."""
    applied = isinstance(node, tree.Apply)
    seed = zlib.crc32(repr(node.function if applied else node).encode())
    first, *others = (
        np.sum(value(each, point)) for each in (node.args if applied else free_variables(node))
    )
    weights = 0.5 + 0.4 * np.sin(seed + sum(others) + np.append(first, VALUES))
    return weights[0] / weights[1:].sum()


def points(claim, given, count, varying=()):
    """Groups of four points that meet the conditions, and differ only in `varying`."""
    draw = random.Random(0)
    plain = [each for each in given if not _is_about_probability(each)]
    variables = free_variables(tree.And((claim, *plain)))
    for _ in range(count):
        first = _meeting(plain, {}, variables, draw)
        others = [_meeting(plain, first, varying, draw) for _ in range(3 if varying else 0)]
        yield [first, *others]


def _is_about_probability(condition):
    kinds = tree.Probability | tree.Moment | tree.Independent | tree.At
    return any(isinstance(part, kinds) for part in descendants(condition))


def _meeting(conditions, fixed, variables, draw):
    for _ in range(20_000):
        point = dict(fixed)
        for variable in sorted(
            variables, key=lambda each: not each.symbol.is_Symbol or each.symbol.is_Matrix
        ):
            point[variable] = _drawn(variable, point, draw)
        for condition in conditions:
            _impose(condition, point, variables)
        if all(value(condition, point) for condition in conditions):
            return point
    raise AssertionError("no point meets the conditions")


def _drawn(variable, point, draw):
    symbol = variable.symbol
    if isinstance(symbol, sympy.MatrixSymbol):
        rows, columns = (int(point.get(tree.Variable(size), size)) for size in symbol.shape)
        matrix = np.array([[draw.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)])
        return matrix @ matrix.T + np.eye(rows) if symbol.rows == symbol.cols else matrix
    if is_family(variable):
        return np.array([_number(symbol.assumptions0, draw) for _ in range(LARGEST_SIZE)])
    return _number(symbol.assumptions0, draw)


def _number(assumptions, draw):
    if assumptions.get("integer"):
        return float(
            draw.randint(int(bool(assumptions.get("positive"))), draw.choice([1, LARGEST_SIZE]))
        )
    size = draw.uniform(0.05, draw.choice([1, 3]))
    return size if assumptions.get("nonnegative") or draw.random() < 0.8 else -size


def _impose(condition, point, variables):
    """An equation would never hold by chance."""
    match condition:
        case tree.Relation(tree.Variable() as left, right, "=") if left in variables:
            point[left] = value(right, point)
        case tree.Relation(tree.Sum(tree.Indexed(family)) as total, right, "=") if (
            family in variables
        ):
            point[family] = point[family] * value(right, point) / value(total, point)
