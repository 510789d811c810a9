"""Claims that are about more than one point, or about other statements."""

import pytest
import sympy as sp
from sympy import Derivative, Eq, Integral, Product, Q, Rational, Sum, Trace, exp, log, oo, sqrt

from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy as node

x, y, c = sp.symbols("x y c", real=True)
a, b, t, lam = sp.symbols("a b t lam", positive=True)
N, K, d = sp.symbols("N K d", integer=True, positive=True)
m = sp.Symbol("m", integer=True, nonnegative=True)
k = sp.Symbol("k", integer=True)
p, alpha = sp.IndexedBase("p", positive=True), sp.IndexedBase("alpha", positive=True)
data = sp.IndexedBase("z", real=True)
X, w, z = sp.MatrixSymbol("X", N, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("z", N, 1)
S = sp.MatrixSymbol("S", d, d)
h = sp.Function("h")

kernel = t**m * (1 - t) ** (N - m)
interior = [t < 1, m > 0, m < N]
squares = Trace((z - X * w).T * (z - X * w))
simplex = Eq(Sum(p[k], (k, 1, K)), 1)
total = Sum(alpha[k], (k, 1, K))
bell = exp(-Trace(w.T * S * w) / 2)


def proportional(left, right, *variables):
    return tree.Proportional(node(left), node(right), tuple(map(node, variables)))


def offset(left, right, *variables):
    return tree.UpToConstant(node(left), node(right), tuple(map(node, variables)))


def optimiser(left, right, variable, sense="max", index=None):
    return tree.Optimiser(node(left), node(right), node(variable), sense, index and node(index))


def same_optimiser(left, right, variable, *senses):
    return tree.SameOptimiser(node(left), node(right), node(variable), *senses)


def expansion(left, right, variable, point, order):
    return tree.Expansion(node(left), node(right), node(variable), node(point), order)


def implies(left, right):
    return tree.Implies(node(left), node(right))


def equivalent(left, right):
    return tree.Equivalent(node(left), node(right))


def equal(left, right):
    return tree.Relation(node(left), node(right))


def for_all(body, *limits):
    return tree.ForAll(node(body), node(k), *map(node, limits))


def on_simplex(body):
    return tree.SimplexIntegral(node(body), node(p), node(K))


def over_space(body):
    return tree.Integral(node(body), node(w))


def rounded(left, right, digits):
    return tree.Rounded(node(left), node(right), digits)


def finite(operand, is_finite=True):
    return tree.Convergence(node(operand), is_finite)


# A true claim, a false twin, and the conditions of both.
PAIRS = {
    "proportional": (
        proportional(sp.binomial(N, m) * kernel, kernel, t),
        proportional(kernel * t, kernel, t),
        [t < 1, m <= N],
    ),
    "proportional by a positive factor": (
        proportional(a * x, x, x),
        proportional(-a * x, x, x),
        [],
    ),
    "proportional in a vector": (
        proportional(exp(-squares), exp(2 * Trace(z.T * X * w) - Trace(w.T * X.T * X * w)), w),
        proportional(exp(-squares), exp(Trace(z.T * X * w) - Trace(w.T * X.T * X * w)), w),
        [],
    ),
    "proportional on a simplex": (
        proportional(a * Sum(p[k] ** 2 + p[k], (k, 1, K)), 1 + Sum(p[k] ** 2, (k, 1, K)), p),
        proportional(Product(p[k] ** alpha[k], (k, 1, K)), Product(p[k], (k, 1, K)), p),
        [simplex],
    ),
    "up to a constant": (
        offset((x - c) ** 2 / a, (x**2 - 2 * x * c) / a, x),
        offset((x - c) ** 2 / a, (x**2 - 2 * x * c) / a, x, c),
        [],
    ),
    "maximiser": (optimiser(kernel, m / N, t), optimiser(kernel, (m + 1) / (N + 2), t), interior),
    "a stationary point is no maximum": (
        optimiser(a * (x - c) ** 2, c, x, "min"),
        optimiser(a * (x - c) ** 2, c, x, "max"),
        [],
    ),
    "a local optimum is not global": (
        optimiser(x**4 - 4 * x**3 / 3 - 4 * x**2, 2, x, "min"),
        optimiser(x**4 - 4 * x**3 / 3 - 4 * x**2, -1, x, "min"),
        [],
    ),
    "the only optimiser": (
        optimiser((t**2 - 9) ** 2, 3, t, "min"),
        optimiser((x**2 - 9) ** 2, 3, x, "min"),
        [],
    ),
    "optimiser on the boundary": (optimiser(t**N, 1, t), optimiser(t**N, 2, t), [t <= 1]),
    "irrational optimiser": (
        optimiser(t / a + b / t, sqrt(a * b), t, "min"),
        optimiser(t / a + b / t, sqrt(a * b) * Rational(10001, 10000), t, "min"),
        [],
    ),
    "ridge": (
        optimiser(
            squares + lam * Trace(w.T * w), (X.T * X + lam * sp.Identity(d)).I * X.T * z, w, "min"
        ),
        optimiser(squares + lam * Trace(w.T * w), (X.T * X + sp.Identity(d)).I * X.T * z, w, "min"),
        [],
    ),
    "optimiser on a simplex": (
        optimiser(Sum(alpha[k] * log(p[k]), (k, 1, K)), alpha[k] / total, p, index=k),
        optimiser(Sum(alpha[k] * log(p[k]), (k, 1, K)), 1 / K, p, index=k),
        [simplex],
    ),
    "logs keep the maximiser": (
        same_optimiser(kernel, m * log(t) + (N - m) * log(1 - t), t),
        same_optimiser(kernel, m * log(t) + N * log(1 - t), t),
        interior,
    ),
    "senses": (
        same_optimiser(exp(-squares / a), squares, w, "max", "min"),
        same_optimiser(squares + Trace(w.T * w), squares + a * Trace(w.T * w), w, "min", "min"),
        [],
    ),
    "a flipped sign moves the optimiser": (
        same_optimiser(-((x - c) ** 2), (x - c) ** 2, x, "max", "min"),
        same_optimiser(-((x - c) ** 2), (x - c) ** 2, x, "max", "max"),
        [],
    ),
    "same optimiser, other order": (
        same_optimiser((x - c) ** 2, exp(x - c) - x, x, "min", "min"),
        same_optimiser((x - c) ** 2, exp(x - c) - 2 * x, x, "min", "min"),
        [],
    ),
    "Taylor": (
        expansion(log(1 + x), x - x**2 / 2, x, 0, 3),
        expansion(log(1 + x), x - x**2 / 2, x, 0, 4),
        [x > -1],
    ),
    "Taylor of any function": (
        expansion(h(x), h(c) + Derivative(h(c), c) * (x - c), x, c, 2),
        expansion(h(x), h(c) + Derivative(h(c), c) * (x - c), x, c, 3),
        [],
    ),
    "Stirling": (
        expansion(sp.loggamma(t), (t - sp.S.Half) * log(t) - t + log(2 * sp.pi) / 2, t, oo, 1),
        expansion(sp.loggamma(t), t * log(t) - t, t, oo, 0),
        [],
    ),
    "order of a long sum": (
        expansion(Sum(1 / k, (k, 1, N)), log(N) + sp.EulerGamma + 1 / (2 * N), N, oo, 2),
        expansion(Sum(1 / k, (k, 1, N)), log(N) + sp.EulerGamma, N, oo, 2),
        [],
    ),
    "rounding": (rounded(sp.pi, 3.142, 4), rounded(sp.pi, 3.141, 4), []),
    "rounding a small number": (rounded(exp(-20), 2.1e-9, 2), rounded(exp(-20), 2.1e-9, 3), []),
    "a lost root": (
        equivalent(Eq(x**2, a * x), Eq(x, 0) | Eq(x, a)),
        equivalent(Eq(x**2, a * x), Eq(x, a)),
        [],
    ),
    "a gained root": (
        implies(Eq(sqrt(x + 2), x), Eq(x + 2, x**2)),
        equivalent(Eq(sqrt(x + 2), x), Eq(x + 2, x**2)),
        [x > -2],
    ),
    "a repeated root": (
        implies(Eq((x - 1) * (7 * x - 19) ** 2 * exp(x), 0), x > 0),
        implies(Eq(sp.expand((x - 1) * (7 * x - 19) ** 2), 0), Eq(x, 1)),
        [],
    ),
    "an irrational root": (
        equivalent(Eq(exp(x), a), Eq(x, log(a))),
        equivalent(Eq(x**2, 2), Eq(x, sqrt(2))),
        [],
    ),
    "cancelling a factor": (
        equivalent(Eq(a * x, a * y), Eq(x, y)),
        equivalent(Eq(c * x, c * y), Eq(x, y)),
        [],
    ),
    "the score equation": (
        equivalent(equal(Derivative(log(kernel), t), 0), Eq(t, m / N)),
        equivalent(equal(Derivative(log(kernel), t), 0), Eq(t, m / (N + 1))),
        interior,
    ),
    "a system": (
        equivalent(Eq(x + y, a) & Eq(x - y, b), Eq(x, (a + b) / 2) & Eq(y, (a - b) / 2)),
        implies(Eq(x + y, a) & Eq(x * y, 1), Eq(x, y)),
        [],
    ),
    "normal equations": (
        equivalent(equal(X.T * X * w, X.T * z), equal(w, (X.T * X).I * X.T * z)),
        equivalent(equal(X.T * X * w, X.T * z), equal(X * w, z)),
        [Q.fullrank(X), d <= N],
    ),
    "dividing an inequality": (
        equivalent(a * x < b, x < b / a),
        equivalent(c * x < b, x < b / c),
        [sp.Ne(c, 0)],
    ),
    "a strict bound": (implies(x > 1000, x**2 > 10**6), implies(x >= 1000, x**2 > 10**6), []),
    "a finite integral": (
        finite(Integral(t ** (a - 1) / (1 - t) ** 0.99, (t, 0, 1))),
        finite(Integral(t ** (m - 1), (t, 0, 1))),
        [],
    ),
    "a divergent sum": (
        finite(Sum(k**-t, (k, 1, oo)), False),
        finite(Sum(k ** (-t - Rational(1, 1000)), (k, 1, oo)), False),
        [t <= 1],
    ),
    "every index": (for_all(p[k] <= 1, 1, K), for_all(p[k] < 1, 1, K), [simplex]),
    "either": ((x < 7) | (x >= 7), sp.Or(x**2 < 49, x**2 > 49), []),
    "not": (tree.Not(node(x**2 < 0)), tree.Not(node(x**2 <= 0)), []),
    "definite": (
        Q.positive_definite(X.T * X + lam * sp.Identity(d)),
        Q.positive_definite(X.T * X),
        [d <= N],
    ),
    "bounds on members": (
        Product(data[k], (k, 1, N)) <= Sum(data[k], (k, 1, N)) / N,
        Product(data[k], (k, 1, N)) < Sum(data[k], (k, 1, N)) / N + (N - 1),
        [for_all(data[k] >= 0), for_all(data[k] <= 1)],
    ),
    "related families": (
        Sum(log(alpha[k] - p[k]), (k, 1, K)) < Sum(log(alpha[k]), (k, 1, K)),
        Sum(log(alpha[k] - p[k]), (k, 1, K)) < Sum(log(p[k]), (k, 1, K)),
        [for_all(p[k] < alpha[k], 1, K)],
    ),
    "a simplex integral": (
        equal(on_simplex(p[1]), 1 / sp.factorial(K)),
        equal(on_simplex(p[1]), 1 / K),
        [],
    ),
    "a Gaussian integral": (
        equal(over_space(Trace(w.T * w) * bell), Trace(S.I) * sqrt((2 * sp.pi) ** d / sp.det(S))),
        equal(over_space(bell), sqrt(2 * sp.pi / sp.det(S))),
        [Q.positive_definite(S)],
    ),
    "a Gaussian that is no bell": (
        finite(over_space(exp(-Trace(w.T * (S.T * S + sp.Identity(d)) * w)))),
        finite(over_space(bell)),
        [Q.symmetric(S)],
    ),
    "a Hessian": (
        equal(
            tree.Derivative(node(squares + Trace(w.T * S * w)), node(w), 2), 2 * X.T * X + S + S.T
        ),
        equal(tree.Derivative(node(squares + Trace(w.T * S * w)), node(w), 2), 2 * X.T * X + 2 * S),
        [],
    ),
    "an increasing function": (
        h(x + a) > h(x),
        h(x + a) > h(x) + a,
        [Derivative(h(x), x) > 0],
    ),
    "a positive function": (
        equal(
            sqrt(sp.Function("g", positive=True)(x) * x**2) * sp.sign(x) ** 2,
            sp.Abs(x) * sqrt(sp.Function("g", positive=True)(x)),
        ),
        equal(sqrt(h(x) ** 2), h(x)),
        [],
    ),
    "a narrow dip in several variables": (
        (x - 3.3) ** 2 + 50 * (y - x * x) ** 2 + (c + x) ** 2 >= 0,
        (x - 3.3) ** 2 + 50 * (y - x - 1) ** 2 + (c + x) ** 2 >= 1e-4,
        [],
    ),
    "a narrow dip among matrices": (
        Trace(S) - log(sp.det(S)) >= d,
        Trace(S) - log(sp.det(S)) * 1.7 >= d * 0.8,
        [Q.positive_definite(S), d > 1],
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_true_statement_holds(name, searcher):
    true, _, given = PAIRS[name]
    searcher.holds(true, *given)


@pytest.mark.parametrize("name", PAIRS)
def test_false_twin_is_refuted(name, searcher):
    _, false, given = PAIRS[name]
    searcher.refutes(false, *given)


def test_a_proportion_fails_at_two_points_that_differ_in_its_variable_alone(searcher):
    found = searcher.refutes(proportional(t**a * b, t, t))
    assert found.values[t] != found.other_values[t]
    assert (found.values[a], found.values[b]) == (found.other_values[a], found.other_values[b])
    assert "ratio of the sides depends on t" in found.slip


def test_the_second_point_is_sought_where_the_sides_are_defined(searcher):
    claim = proportional((1 + t / (1 - t)) ** -a, (1 - t) ** a, t)
    searcher.holds(claim, where_defined=True)


def test_a_lost_root_is_shown(searcher):
    found = searcher.refutes(equivalent(Eq(x**2, 3 * x), Eq(x, 3)))
    assert (found.values, found.left, found.right) == ({x: 0}, "true", "false")
    assert found.slip.startswith("a solution is lost")


def test_a_gained_root_is_shown(searcher):
    found = searcher.refutes(equivalent(Eq(x, 2), Eq(x**2, 4)))
    assert (found.values, found.left, found.right) == ({x: -2}, "false", "true")
    assert found.slip.startswith("a solution is gained")


def test_a_premise_with_no_solution_tests_nothing(searcher):
    assert "too few points" in searcher.gives_up(implies(Eq(exp(x) + x**2, 0), Eq(x, 1)))
