"""Formulas on arrays, against SciPy, mpmath and exact arithmetic."""

import mpmath
import numpy as np
import pytest
import sympy
from scipy import stats
from sympy import Identity, IndexedBase, MatrixSymbol, Product, Rational, Sum, symbols

import proofnotes as pn
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.tree import Call, Variable
from proofnotes.report import density, evaluate, evaluate_log
from proofnotes.report.array_functions import GROWING, ON_FLOATS

x, a, b = symbols("x a b", real=True)
N, J, i = symbols("N J i", integer=True)
X, y, w = MatrixSymbol("X", N, J), MatrixSymbol("y", N, 1), MatrixSymbol("w", J, 1)
data = IndexedBase("d")

UNIT, WHOLE = np.linspace(-0.25, 1.25, 61), np.arange(-2, 3000, 0.5)


def stated(text):
    return read_python(text, {str(each): Variable(each) for each in (x, a, b, N, J, i, X, y, w)})


@pytest.mark.parametrize(
    ("ours", "theirs", "points"),
    [
        (pn.Beta(301, 699), stats.beta(301, 699).pdf, UNIT),
        (pn.Beta(5001, 11667), stats.beta(5001, 11667).pdf, UNIT),
        (pn.Beta(1, 3), stats.beta(1, 3).pdf, UNIT),
        (pn.Beta(0.01, 0.01), stats.beta(0.01, 0.01).pdf, UNIT[11:-11]),
        (pn.Binomial(2500, 0.3), stats.binom(2500, 0.3).pmf, WHOLE),
        (pn.Poisson(900), stats.poisson(900).pmf, WHOLE),
        (pn.BetaBinomial(2000, 301, 699), stats.betabinom(2000, 301, 699).pmf, WHOLE),
        (pn.Gamma(400, 2), stats.gamma(400, scale=0.5).pdf, WHOLE),
        (pn.Exponential(3), stats.expon(scale=1 / 3).pdf, UNIT),
        (pn.Normal(1, 4), stats.norm(1, 2).pdf, UNIT),
    ],
)
def test_densities_agree_with_scipy(ours, theirs, points):
    np.testing.assert_allclose(density(ours, points), theirs(points), rtol=1e-10, atol=1e-290)


def test_a_logarithm_survives_where_the_value_underflows():
    found = evaluate_log(x**a * (1 - x) ** b + x ** (a + b), {x: 0.5, a: 30_000, b: 70_000})
    assert found == pytest.approx(-99_999 * np.log(2), rel=1e-14)


def test_arithmetic_in_range_rounds_as_floats_do():
    first, second, third = np.random.default_rng(0).normal(size=(3, 500)) * 1e3
    found = evaluate(stated("(a*b - x)/(a + x)"), {a: first, b: second, x: third})
    assert np.array_equal(found, (first * second - third) / (first + third))


ARGUMENTS = {
    **dict.fromkeys(["acosh", "zeta"], (2.5,)),
    **dict.fromkeys(
        ["atan2", "Mod", "Max", "Min", "beta", "lowergamma", "uppergamma"], (2.5, 0.75)
    ),
    **dict.fromkeys(["binomial", "RisingFactorial", "FallingFactorial"], (6.5, 3)),
    **dict.fromkeys(["polygamma", "besseli", "besselj", "besselk", "KroneckerDelta"], (2, 1.5)),
    **dict.fromkeys(["betainc", "betainc_regularized"], (2, 3, 0.25, 0.5)),
}


@pytest.mark.parametrize("name", [*ON_FLOATS, *GROWING])
def test_each_function_agrees_with_sympy(name):
    numbers = ARGUMENTS.get(name, (0.375,))
    slots = symbols(f"x:{len(numbers)}")
    found = evaluate(
        Call(name, tuple(map(Variable, slots))), dict(zip(slots, numbers, strict=True))
    )
    exact = SCALAR_FUNCTIONS[name](*map(Rational, numbers))
    expected = sympy.N(exact.rewrite(sympy.erfinv) if name == "erfcinv" else exact, 20)
    assert found == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    ("text", "at", "expected"),
    [
        ("log(x)", -1, np.nan),
        ("x**(1/2)", -4, np.nan),
        ("x**3", -2, -8),
        ("x**x", 0, 1),
        ("x**2001 / x**2000", -10, -10),
        ("Sum(i, (i, 5, x))", 2, 0),
        ("Sum(i, (i, 1, x))", [1, 3, 4], [1, 6, 10]),
        ("Piecewise((1, x < 0), (2, x < 1))", [-1, 0, 1], [1, 2, np.nan]),
        ("log(1 + exp(x))", 5000, 5000),
        ("erfc(x) * exp(x**2)", 40, float(mpmath.erfc(40) * mpmath.exp(1600))),
    ],
)
def test_the_checkers_conventions_hold(text, at, expected):
    np.testing.assert_allclose(evaluate(stated(text), {x: at}), expected, rtol=1e-11)


def test_members_count_from_one_and_a_long_product_does_not_underflow():
    sample = np.random.default_rng(1).normal(size=800)
    likelihood = Product(sympy.exp(-((data[i] - x) ** 2) / 2) / 3, (i, 1, N))
    found = evaluate_log(likelihood, {data: sample, N: 800, x: UNIT})
    expected = -((sample[:, None] - UNIT) ** 2).sum(axis=0) / 2 - 800 * np.log(3)
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    assert evaluate(Sum(i * data[i], (i, 1, 2)), {data: [1, 10, 100]}) == 21


def test_a_ridge_path_broadcasts_over_its_penalty():
    inputs = {X: np.vander([0, 1, 2, 3], 2, increasing=True), y: [1, 3, 2, 5], a: [0, 0.25]}
    found = evaluate((X.T * X + a * Identity(J)).inv() * X.T * y, inputs)
    np.testing.assert_allclose(found, [[11 / 10, 11 / 10], [132 / 131, 440 / 393]])


def test_a_multivariate_density_takes_a_batch_of_columns():
    mean, covariance = MatrixSymbol("m", J, 1), MatrixSymbol("S", J, J)
    points, matrix = np.random.default_rng(2).normal(size=(5, 4, 2)), [[2, 0.5], [0.5, 1]]
    formula = pn.MultivariateNormal(mean, covariance).density(w)
    found = evaluate(formula, {w: points, mean: [1, -1], covariance: matrix})
    np.testing.assert_allclose(found, stats.multivariate_normal([1, -1], matrix).pdf(points))


@pytest.mark.parametrize(
    ("formula", "inputs", "message"),
    [
        (a * x, {x: 1}, "no value for a"),
        (a * x, {x: 1, sympy.Symbol("a"): 2}, "the very symbol"),
        (a * x, {x: 1, "a": 2}, "the very symbol"),
        (X.T * y, {X: np.eye(3), y: [1, 2]}, "does not fit"),
        ((X.T * X).inv(), {X: np.ones((3, 2))}, "no inverse"),
        (data[i], {data: [1, 2], i: 0}, "outside 1 to 2"),
        (sympy.Integral(x, (x, 0, a)), {a: 1}, "Derive a closed form"),
        (Sum(1 / i**2, (i, 1, sympy.oo)), {}, "terms one by one"),
        (pn.Beta(1, 2), {}, "Use density"),
    ],
)
def test_bad_inputs_are_explained(formula, inputs, message):
    with pytest.raises(pn.ProofnotesError, match=message):
        evaluate(formula, inputs)
