import numpy as np
import pytest
from scipy import stats

from derivations import conjugate
from derivations.symbols import N, alpha, beta_, examples, mu_0, sigma, tau
from proofnotes.report import density, evaluate

DATA = np.array([2, 1, 5, 3])
INPUTS = {N: 4, examples: DATA, conjugate.tallies: DATA}
INPUTS |= {alpha: 1.5, beta_: 0.5, mu_0: -1, tau: 2, sigma: 3}
VALUES = np.arange(1, 6)

PRECISION = 1 / 2**2 + 4 / 3**2
CENTRE = (-1 / 2**2 + 11 / 3**2) / PRECISION
TEXTBOOK = {
    "poisson": (stats.gamma(12.5, scale=1 / 4.5), stats.nbinom(12.5, 4.5 / 5.5).pmf),
    "exponential": (stats.gamma(5.5, scale=1 / 11.5), stats.lomax(5.5, scale=11.5).pdf),
    "normal": (
        stats.norm(CENTRE, PRECISION**-0.5),
        stats.norm(CENTRE, np.sqrt(3**2 + 1 / PRECISION)).pdf,
    ),
    "variance": (stats.invgamma(3.5, scale=20), stats.t(7, scale=np.sqrt(20 / 3.5)).pdf),
}


@pytest.mark.parametrize("model", TEXTBOOK)
def test_each_pair_agrees_with_scipy(model):
    expected, predicted = TEXTBOOK[model]
    posterior, mean, predictive = (
        getattr(conjugate, f"{model}_{part}")() for part in ("posterior", "mean", "predictive")
    )
    assert density(posterior, VALUES, INPUTS) == pytest.approx(expected.pdf(VALUES))
    assert evaluate(mean, INPUTS) == pytest.approx(expected.mean())
    assert density(predictive, VALUES, INPUTS) == pytest.approx(predicted(VALUES))
