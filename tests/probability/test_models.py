"""Claims about a model whose variables have formulas."""

import pytest
from sympy import IndexedBase, Symbol, symbols

from proofnotes import Bernoulli, Exponential, Model, Normal, Poisson
from proofnotes.checker.judge import check
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Setting

n = Symbol("n", integer=True, positive=True)
i, j, z = symbols("i j z", integer=True)
mu, phi, x, e, u = symbols("mu phi x e u", real=True)
sigma, v, lam, s, t = symbols("sigma v lam s t", positive=True)
X = IndexedBase("X", real=True, shape=(n,))
C = IndexedBase("C", integer=True)
MEAN = "(Sum(X[j], (j, 1, n))/n)"

SAMPLE = Model({X: Normal(mu, sigma**2)})
ANY_SAMPLE = Model({X: []})
MOMENTS = "forall(E[X[i]] = mu, i)", "forall(Var[X[i]] = sigma**2, i)"
NOISE = Model({x: Normal(0, v), e: Normal(0, s)})
WAIT = Model({u: Exponential(lam)})
COUNTS = Model({C: Poisson(lam)})
MIXTURE = Model({z: Bernoulli(1 / (1 + s)), X: Normal(mu * z, v)})


def status(claim, model, *given):
    statement, *conditions = (read_python(each, globals()) for each in (claim, *given))
    setting = Setting((*conditions, *model.conditions(())), model.graph, model.densities)
    return check(statement, setting).status


@pytest.mark.parametrize(
    ("left", "right", "wrong", "model"),
    [
        ("E[X[i]**2]", "mu**2 + sigma**2", "mu**2", SAMPLE),
        ("Var[C[1]]", "lam", "lam**2", COUNTS),
        (f"Var[{MEAN}]", "sigma**2/n", "sigma**2", SAMPLE),
        (f"E[Sum((X[i] - {MEAN})**2, (i, 1, n))]", "(n - 1)*sigma**2", "n*sigma**2", SAMPLE),
        ("Cov[X[i], X[j]]", "KroneckerDelta(i, j)*sigma**2", "0", SAMPLE),
        ("Cov[X[1], X[2]]", "mu**2*s/(1 + s)**2", "0", MIXTURE),
        ("Cov[phi*x + e, x]", "phi*v", "phi*v + s", NOISE),
        ("p(u > t)", "exp(-lam*t)", "1 - exp(-lam*t)", WAIT),
        ("p(u > s + t | u > s)", "p(u > t)", "p(u > s + t)", WAIT),
    ],
)
def test_a_moment_or_an_event_is_worked_out_from_the_formulas(left, right, wrong, model):
    assert status(f"{left} = {right}", model) == "proved"
    assert status(f"{left} = {wrong}", model) == "refuted"


def test_moments_may_be_given_for_every_member():
    assert status(f"Var[{MEAN}] = sigma**2/n", ANY_SAMPLE, *MOMENTS) == "proved"
