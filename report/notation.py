"""The table of distributions, written out from the definitions that the derivations use."""

from collections.abc import Iterator

from sympy import Symbol

from derivations.conjugate import Lomax
from derivations.symbols import M, N, a, alpha, b, beta_, h, lam, m, mu_0, tau, theta
from proofnotes import (
    Bernoulli,
    Beta,
    BetaBinomial,
    Binomial,
    Exponential,
    Gamma,
    Geometric,
    InverseGamma,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
)
from proofnotes.report import table

_Y = Symbol("y")


@table(caption="The distributions of one variable that these notes use most.")
def distributions() -> Iterator[list[object]]:
    yield ["Name", "Written", "Probability or density"]
    for name, law, value in (
        ("Bernoulli", Bernoulli(lam), _Y),
        ("Binomial", Binomial(N, lam), m),
        ("Beta", Beta(a, b), lam),
        ("Beta-binomial", BetaBinomial(M, a, b), h),
        ("Geometric", Geometric(theta), _Y),
        ("Poisson", Poisson(theta), _Y),
        ("Negative binomial", NegativeBinomial(alpha, lam), _Y),
        ("Exponential", Exponential(theta), _Y),
        ("Lomax", Lomax(alpha, beta_), _Y),
        ("Gamma", Gamma(alpha, beta_), theta),
        ("Inverse-Gamma", InverseGamma(alpha, beta_), theta),
        ("Normal", Normal(mu_0, tau**2), theta),
        ("Student's t", StudentT(Symbol("nu"), mu_0, tau**2), _Y),
    ):
        yield [name, law.density(value), law.written_out(value)]
