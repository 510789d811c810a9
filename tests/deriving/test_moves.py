import numpy as np
import pytest
import sympy
from scipy import integrate as quadrature
from scipy import stats

import proofnotes as pn
from proofnotes import at
from proofnotes.deriving import distributions
from tests.deriving.writing import checked

N, J, K = sympy.symbols("N J K", integer=True, positive=True)
i, k = sympy.symbols("i k", integer=True)
a, b, v, rate = sympy.symbols("a b v r", positive=True)
x, mu = sympy.symbols("x mu", real=True)
g = sympy.Function("g")
X, w, y = (
    sympy.MatrixSymbol("X", N, J),
    sympy.MatrixSymbol("w", J, 1),
    sympy.MatrixSymbol("y", N, 1),
)
theta, alpha = sympy.IndexedBase("theta", positive=True), sympy.IndexedBase("alpha", positive=True)
n = sympy.IndexedBase("n", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    ("start", "move", "expected"),
    [
        ("Derivative(a*log(b) - b**2, b)", pn.differentiate, "a/b - 2·b"),
        (
            "Derivative((y - X*w).T*(y - X*w) + a*w.T*w, w)",
            pn.differentiate,
            "2·a·w + 2·Xᵀ·X·w - 2·Xᵀ·y",
        ),
        (
            "log(a**3 * Product(theta[i], (i, 1, N)))",
            pn.expand_logs,
            "3·log(a) + Σ[i=1..N] log(θ[i])",
        ),
        ("Sum(2*n[i] + a, (i, 1, N))", pn.split_sums, "N·a + 2·Σ[i=1..N] n[i]"),
        ("Integral(x**(1/3) * (1 - x)**(1/2), (x, 0, 1))", pn.integrate, "beta(4/3, 3/2)"),
        ("Integral(x**a * exp(-b*x), (x, 0, oo))", pn.integrate, "gamma(a + 1)/b^(a + 1)"),
        ("Integral(x**2 * Normal(mu, v).density(x), (x, -oo, oo))", pn.integrate, "v + μ²"),
        ("Integral(x, (x, 0, a))", pn.integrate, "a²/2"),
        ("Limit((a*N + 1)/N, N, oo)", pn.take_limit, "a"),
        ("Sum(i, (i, 1, 4))", pn.add_up, "10"),
        ("gamma(a + 2)/gamma(a)", pn.simplify, "a·(a + 1)"),
        ("1/a - 1/(a + 1)", pn.factor, "1/(a·(a + 1))"),
        ("x**2 = a", pn.solve_for(x), "x = -sqrt(a) or x = sqrt(a)"),
        ("b**2 = a", pn.solve_for(b), "b = sqrt(a)"),
        ("exp(x) = a", pn.take_logs, "x = log(a)"),
        ("sqrt(x + 2) = x", pn.solve_for(x), "x = 2"),
        ("x + mu = a and x - mu = b", pn.solve_for(x, mu), "x = (a + b)/2 and μ = (a - b)/2"),
        ("a/sqrt(v) <= b", pn.solve_for(v), "v ≥ a²/b²"),
        ("Derivative(a*log(b) - b, b) = 0", pn.solve_for(b), "b = a"),
        ("sin(x)**2 + cos(x)**2", pn.simplify, "1"),
        ("det(Matrix([[a, b], [v, x]]))", pn.simplify, "a·x - b·v"),
        ("X.T*(y - X*w)", pn.expand, "Xᵀ·y - Xᵀ·X·w"),
        ("log(Poisson(a).density(N))", pn.expand_logs, "N·log(a) - log(N!) - a"),
        ("E[2*x + 3]", pn.split_means, "2·E[x] + 3"),
        ("sin(x)", pn.taylor(x, 0, 4), "x - x^3/6"),
        ("log(a)", pn.taylor(a, 1, 3), "(a - 1) - (1/2)·(a - 1)²"),
        ("Derivative(y.T*X*w, X)", pn.differentiate, "y·wᵀ"),
        ("Derivative(g(x**2), x)", pn.differentiate, "2·x·(d/du g(u)) at u=x²"),
        ("Sum(k*Binomial(N, 1/3).density(k), (k, 0, N))", pn.add_up, "N/3"),
        ("Sum(k**2*Poisson(a).density(k), (k, 0, oo))", pn.add_up, "a·(a + 1)"),
        ("Sum((a/(a + 1))**(2*k), (k, 0, oo))", pn.add_up, "(a + 1)²/(2·a + 1)"),
        (
            "Integral(log(x)*Gamma(a, b).density(x), (x, 0, oo))",
            pn.integrate,
            "polygamma(0, a) - log(b)",
        ),
        ("pi/100", pn.round_to(3), "0.0314"),
    ],
)
def test_a_move_computes_a_line_that_passes(start, move, expected):
    def write(d):
        d.start(start)
        return d.apply(move, "the move")

    assert checked(write).record().result.text == expected


@pytest.mark.parametrize(
    ("law", "oracle", "point"),
    [
        (pn.Bernoulli(0.3), stats.bernoulli(0.3).pmf, 1),
        (pn.Binomial(9, 0.3), stats.binom(9, 0.3).pmf, 4),
        (pn.BetaBinomial(9, 2, 3.5), stats.betabinom(9, 2, 3.5).pmf, 4),
        (pn.Geometric(0.3), stats.geom(0.3, loc=-1).pmf, 4),
        (pn.NegativeBinomial(2.5, 0.3), stats.nbinom(2.5, 0.3).pmf, 4),
        (pn.Poisson(2.5), stats.poisson(2.5).pmf, 4),
        (pn.DiscreteUniform(2, 8), stats.randint(2, 9).pmf, 4),
        (pn.Uniform(2, 8), stats.uniform(2, 6).pdf, 4.5),
        (pn.Beta(2, 3.5), stats.beta(2, 3.5).pdf, 0.4),
        (pn.Exponential(2.5), stats.expon(scale=0.4).pdf, 0.7),
        (pn.Gamma(3.5, 2), stats.gamma(3.5, scale=0.5).pdf, 0.7),
        (pn.InverseGamma(3.5, 2), stats.invgamma(3.5, scale=2).pdf, 0.7),
        (pn.Normal(1, 4), stats.norm(1, 2).pdf, 0.7),
        (pn.StudentT(3, 1, 4), stats.t(3, 1, 2).pdf, 0.7),
    ],
)
def test_densities_agree_with_scipy(law, oracle, point):
    assert float(at(law.density(point), {})) == pytest.approx(oracle(point), rel=1e-12)


def test_vector_densities_agree_with_scipy():
    covariance, point = sympy.MatrixSymbol("S", J, J), [0.5, -1.0]
    normal = distributions.MultivariateNormal(sympy.ZeroMatrix(J, 1), covariance).density(w)
    value = at(normal, {w: point, covariance: [[2, 1], [1, 3]]})
    assert float(value) == pytest.approx(
        stats.multivariate_normal([0, 0], [[2, 1], [1, 3]]).pdf(point)
    )
    dirichlet = at(
        pn.Dirichlet(alpha, K).density(theta), {K: 3, alpha: [2, 3, 4], theta: [0.2, 0.3, 0.5]}
    )
    assert float(dirichlet) == pytest.approx(stats.dirichlet([2, 3, 4]).pdf([0.2, 0.3, 0.5]))


COUNTS = sympy.IndexedBase("c", integer=True, nonnegative=True, shape=(N,))
WAITS = sympy.IndexedBase("t", positive=True, shape=(N,))
READINGS = sympy.IndexedBase("z", real=True, shape=(N,))
INPUTS = {N: 3, a: 2, b: 3, v: 0.5, COUNTS: [1, 4, 2], WAITS: [0.5, 2, 1], READINGS: [-1, 2, 0.5]}


@pytest.mark.parametrize(
    ("laws", "joint", "lower"),
    [
        (
            {rate: pn.Gamma(a, b), COUNTS: pn.Poisson(rate)},
            lambda t: (
                stats.gamma.pdf(t, 2, scale=1 / 3) * stats.poisson.pmf(INPUTS[COUNTS], t).prod()
            ),
            0,
        ),
        (
            {rate: pn.Exponential(b), WAITS: pn.Exponential(rate)},
            lambda t: (
                stats.expon.pdf(t, scale=1 / 3) * stats.expon.pdf(INPUTS[WAITS], scale=1 / t).prod()
            ),
            0,
        ),
        (
            {mu: pn.Normal(a, b), READINGS: pn.Normal(mu, v)},
            lambda t: (
                stats.norm.pdf(t, 2, 3**0.5) * stats.norm.pdf(INPUTS[READINGS], t, 0.5**0.5).prod()
            ),
            -np.inf,
        ),
        (
            {rate: pn.InverseGamma(a, b), READINGS: pn.Normal(v, rate)},
            lambda t: (
                stats.invgamma.pdf(t, 2, scale=3)
                * stats.norm.pdf(INPUTS[READINGS], 0.5, t**0.5).prod()
            ),
            0,
        ),
    ],
)
def test_a_posterior_is_computed_from_the_model(laws, joint, lower):
    unknown, data = laws
    posterior = checked(lambda d: d.posterior(unknown, given=data), model=pn.Model(laws))()
    expected = joint(1.25) / quadrature.quad(joint, lower, np.inf, epsabs=0)[0]
    assert float(at(posterior.density(1.25), INPUTS)) == pytest.approx(expected, rel=1e-7)


def test_a_kernel_of_no_known_family_is_refused():
    def write(d):
        d.start("x**a * (1 - x)**b * exp(-x**2)")
        d.match_kernel(x, "hopeful")

    with pytest.raises(pn.ProofnotesError, match="normalise it with an integral"):
        checked(write, given=["0 < x < 1"])


def test_a_result_that_is_undefined_at_the_inputs_is_an_error():
    with pytest.raises(pn.ProofnotesError, match="undefined"):
        at(a / (b - 1), {a: 1, b: 1})
