"""Short chapters on other subjects, written in the way that comes first to mind."""

import numpy as np
import pytest
import sympy
from scipy import optimize, special

import proofnotes as pn
from proofnotes.report import evaluate
from tests.deriving.writing import checked, derived, failure

N, D = sympy.symbols("N D", integer=True, positive=True)
i, j = sympy.symbols("i j", integer=True)
w, z, state, reading, m = sympy.symbols("w z s y m", real=True)
P, R, d, lam = sympy.symbols("P R d lambda", positive=True)
x, t = sympy.IndexedBase("x", real=True), sympy.IndexedBase("t", real=True)
weights, X = sympy.MatrixSymbol("w", D, 1), sympy.MatrixSymbol("X", N, D)
features = sympy.MatrixSymbol("x", D, 1)


@pn.derivation("The slope of the logistic function")
def slope(d):
    d.define("sigma", "1/(1 + e^(-z))", of=z)
    d.start("diff(sigma(z), z)")
    d.apply(pn.differentiate, "chain rule")
    return d.equals("sigma(z)*(1 - sigma(z))", "recognise σ")


def test_the_logistic_gradient_keeps_its_names():
    def write(d):
        d.use(slope)
        likelihood = "t[i]*log(sigma(w*x[i])) + (1 - t[i])*log(1 - sigma(w*x[i]))"
        d.define("ell", f"Sum({likelihood}, (i, 1, N))", of=w)
        d.start("Derivative(ell, w)")
        d.apply(pn.differentiate, "chain rule")
        gradient = d.apply(pn.simplify, "collect")
        d.start("Derivative(ell, w, 2)")
        return gradient, d.apply(pn.differentiate, "again")

    found = checked(write)
    assert not any("exp" in line.right.text for line in found.record().lines)
    xs, ts = np.array([-2, 0.5, 1]), np.array([0, 1, 0])
    chances = special.expit(0.7 * xs)
    values = [evaluate(each, {x: xs, t: ts, w: 0.7}) for each in found()]
    assert values == pytest.approx([(ts - chances) @ xs, -(chances * (1 - chances)) @ xs**2])


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("Derivative(log(sigma(weights.T*features)), weights)", "(1 - σ(wᵀ·x))·x"),
        (
            "Derivative(Sum(log(sigma((X*weights)[i])), (i, 1, N)), weights[j])",
            "Σ[i=1..N] X[i, j]·(1 - σ((X·w)[i]))",
        ),
    ],
)
def test_the_chain_rule_reaches_vectors(start, expected):
    def write(d):
        d.use(slope)
        d.start(start)
        return d.apply(pn.differentiate, "chain rule")

    assert checked(write, given=["1 <= j <= D"]).record().result.text == expected


def test_the_kalman_gain_is_the_posteriors_and_the_best():
    def update(d):
        belief = d.posterior(state, given=reading)
        d.define("K", "P/(P + R)")
        d.start(belief.mean)
        mean = d.equals("m + K*(reading - m)", "rearrange")
        d.start(belief.variance)
        return mean, d.equals("(1 - K)*P", "rearrange")

    model = pn.Model({state: pn.Normal(m, P), reading: pn.Normal(state, R)})
    mean, variance = checked(update, model=model)()
    inputs = {m: 20, P: 4, R: 1.5, reading: 22.3}
    best = optimize.minimize_scalar(lambda gain: (1 - gain) ** 2 * 4 + gain**2 * 1.5)
    assert float(pn.at(mean, inputs)) == pytest.approx(20 + best.x * 2.3)
    assert float(pn.at(variance, inputs)) == pytest.approx(best.fun)


def test_a_solved_equation_evaluates_to_its_root():
    def write(d):
        d.start("P = (P + 1)*R/(P + 1 + R)")
        return d.apply(pn.solve_for(P), "the positive root")

    assert pn.at(checked(write)(), {R: 2}) == 1


def test_a_move_with_nothing_to_tidy_adds_no_line():
    def write(d):
        d.claim("z + z = 2*z", "add")
        return d.apply(pn.simplify, "tidy")

    assert len(checked(write).record().lines) == 1


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Eq(d^2, d*d)", "d² = d·d"),
        ("lambda/λ = lam^0", "λ/λ = λ^0"),
        ("ln(P).diff(P) = (1/z).subs(z, P)", "d/dP log(P) = 1/P"),
        ("P/R * d/lam = P*d/(R*lam)", "(P/R)·(d/λ) = P·d/(R·λ)"),
    ],
)
def test_other_spellings_are_read(typed, shown):
    assert checked(lambda d: d.claim(typed, "a reason")).record().statement.text == shown


@pytest.mark.parametrize(
    ("write", "advice"),
    [
        (lambda d: d.claim("log(2) = 0.693", "r"), "use d.approximately"),
        (lambda d: d.claim("Integral(z, z) = z**2/2", "r"), "antiderivative"),
        (lambda d: (d.start("z = 1"), d.equals("z + 1 = 2", "r")), "d.equivalent"),
        (lambda d: (d.start("z = 1"), d.apply(pn.solve_for, "r")), "solve_for(...)"),
        (lambda d: (d.start("z = cos(z)"), d.apply(pn.solve_for(z), "r")), "state"),
        (lambda d: d.start("Normal(0, 1).pdf(z)"), "has .density(x)"),
        (lambda d: d.start("p(1 - z)"), "p*(...)"),
    ],
)
def test_a_common_mistake_gets_advice(write, advice):
    assert advice in failure(write)


def test_a_rounded_value_must_be_right_to_its_last_digit():
    def rounding(decimal):
        return lambda d: (d.start("log(2)"), d.approximately(decimal, "a calculator"))[1]

    checked(rounding("0.693"))
    assert "is wrong" in failure(rounding("0.6930"))


def test_a_notebook_shows_results_and_what_they_rest_on():
    user = derived(lambda d: d.claim("slope() > 0", "both factors are"))
    assert user._repr_markdown_().endswith("Uses The slope of the logistic function: proved.")
    assert pn.Normal(m, P)._repr_latex_() == r"$\displaystyle \mathcal{N}(m, P)$"
