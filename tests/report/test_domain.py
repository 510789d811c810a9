"""Numbers and curves come only from inputs at which the result was checked."""

import numpy as np
import pytest
import sympy

from proofnotes import Beta, Binomial, Model, ProofnotesError, at, derivation
from proofnotes.formulas.python_reader import read_python
from proofnotes.report import density, evaluate

N, K = sympy.symbols("N K", integer=True, positive=True)
m = sympy.Symbol("m", integer=True, nonnegative=True)
i = sympy.Symbol("i", integer=True)
a, b = sympy.symbols("a b", positive=True)
lam = sympy.Symbol("lambda", real=True)
q, data = sympy.IndexedBase("q", real=True), sympy.IndexedBase("x", shape=(N,))
S, v = sympy.MatrixSymbol("S", K, K), sympy.MatrixSymbol("v", K, 1)


@derivation("The mode", given=["a > 1", "b > 1", "0 < lam < 1"])
def mode(d):
    return d.maximiser(Beta(a, b).density(lam), lam)


@derivation("The odds", given=["0 < m < N", "0 < lam < 1"])
def odds(d):
    return d.claim("m/N * lam/lam = m/N * (1 - lam + lam)", "cancel")


@derivation("The posterior", model=Model({lam: Beta(a, b), m: Binomial(N, lam)}))
def posterior(d):
    return d.posterior(lam, given=m)


@derivation("A total", given=["forall(q[i] > 0, (i, 1, K))", "Sum(q[i], (i, 1, K)) = 1"])
def total(d):
    return d.claim("1 = Sum(q[i], (i, 1, K))", "given")


@derivation("A quadratic form", given=["positive_definite(S)"])
def form(d):
    return d.claim("abs(v.T*S*v) = v.T*S*v", "it is not negative")


@pytest.mark.parametrize("value_at", [at, evaluate])
@pytest.mark.parametrize(
    ("result", "inputs", "message"),
    [
        (mode, {a: 0.5, b: 0.5}, "mode needs a > 1, which fails at a = 0.5"),
        (lambda: 2 * mode() + 1, {a: 1, b: 3}, "needs a > 1"),
        (odds, {m: 0, N: 3, lam: 0.5}, "needs 0 < m"),
        (odds, {m: 1.5, N: 3, lam: 0.5}, "m = 1.5"),
        (lambda: posterior().a, {m: 4, N: 3, a: 1, b: 1}, "needs m ≤ N"),
        (total, {q: [0.5, 0.6]}, "= 1, which fails"),
        (total, {q: [1.5, -0.5]}, r"q\[i\] > 0"),
        (form, {S: [[1, 2], [2, 1]], v: [1, -1]}, "positive definite"),
        (lambda: Beta(2, 2).density(lam), {lam: 2}, "needs λ ≤ 1"),
        (lambda: a + 1, {a: -1}, "needs a > 0"),
        (lambda: a + 1, {sympy.Symbol("a"): 1}, "the very symbol"),
        (lambda: a + 1, {"a": 1}, "the very symbol"),
        (lambda: sympy.Sum(data[i], (i, 1, N)), {data: [1, 2, 3], N: 2}, "has 3 members"),
    ],
)
def test_inputs_outside_the_conditions_are_refused(value_at, result, inputs, message):
    with pytest.raises(ProofnotesError, match=message):
        value_at(result(), inputs)


def test_a_distribution_is_refused_outside_its_conditions():
    inputs = {m: 4, N: 3, a: 5, b: 5}
    for attempt in (lambda: at(posterior(), inputs), lambda: density(posterior(), 0.5, inputs)):
        with pytest.raises(ProofnotesError, match="m ≤ N"):
            attempt()


def test_an_equal_formula_that_is_no_result_has_no_conditions():
    assert at(sympy.sympify(mode()), {a: 0.5, b: 0.5}) == sympy.Rational(1, 2)


def test_a_grid_may_touch_open_ends_and_run_between_whole_numbers():
    grid = np.linspace(0, 1, 5)
    assert evaluate(odds(), {m: 1 + grid, N: 4, lam: grid}) == pytest.approx((1 + grid) / 4)
    for inputs in ({m: 1, lam: 2 * grid}, {m: np.arange(3), lam: 0.5}):
        with pytest.raises(ProofnotesError, match="which fails"):
            evaluate(odds(), inputs | {N: 4})


def test_a_family_gives_its_length_and_rounding_is_forgiven():
    assert float(at(total(), {q: [1 / 3] * 3})) == pytest.approx(1)


@pytest.mark.parametrize(
    ("formula", "inputs", "message"),
    [
        (sympy.Sum(q[i], (i, 1, K)), {q: [1, 2, 3], K: 2}, "has 3 members, and K is 2"),
        (q[1], {q: 3}, "a list of numbers"),
        (q[1], {q: [float("nan")]}, "needs a number"),
        (lam + 1, {lam: [1, 2]}, "use evaluate"),
        (S.inv() * v, {S: [[1, 2], [2, 4]], v: [1, 2]}, "no inverse"),
    ],
)
def test_bad_inputs_are_named(formula, inputs, message):
    with pytest.raises(ProofnotesError, match=message):
        at(formula, inputs)


def test_a_family_may_have_two_indices():
    assert at(q[2, 1], {q: np.array([[1, 2], [0.1, 4]])}) == sympy.Rational(1, 10)


def test_a_symbols_sign_does_not_reach_under_an_integral():
    area = read_python("Integral(abs(a), (a, -1, b))", {"a": a, "b": b})
    assert at(area, {b: 1}).doit() == 1


def test_inputs_may_not_change_once_numbers_rest_on_them():
    module = {"__name__": "report.example", "at": at, "a": a}
    exec("example = {a: 1}\nfirst = at(a + 1, example)\nexample[a] = 2", module)
    with pytest.raises(ProofnotesError, match=r"example\[a\] was changed"):
        exec("at(a + 2, example)", module)
