import numpy as np
import pytest
from scipy import stats
from sympy import Rational

from derivations import dirichlet
from derivations.symbols import K, N, c, chances, counts, pseudo
from proofnotes.report import evaluate
from report import dirichlet as worked


def test_the_reference_predictions():
    assert list(worked.bayes.values()) == [Rational(1, 2), Rational(3, 10), Rational(1, 5)]
    assert list(worked.peak.values()) == [Rational(4, 7), Rational(2, 7), Rational(1, 7)]


@pytest.mark.parametrize("size", [2, 4, 7])
def test_any_number_of_categories_agrees_with_scipy(size):
    random = np.random.default_rng(size)
    seen, imagined = random.integers(0, 6, size), random.uniform(0.2, 3, size)
    inputs = {K: size, N: seen.sum(), counts: seen, pseudo: imagined}
    posterior, point = stats.dirichlet(seen + imagined), random.dirichlet(np.ones(size))

    derived = evaluate(dirichlet.posterior().density(chances), inputs | {chances: point})
    assert derived == pytest.approx(posterior.pdf(point))
    predicted = [evaluate(dirichlet.predictive(), inputs | {c: each + 1}) for each in range(size)]
    assert predicted == pytest.approx(posterior.mean())
    by_bayes_rule = np.prod(point**seen) * stats.dirichlet.pdf(point, imagined) / derived
    assert evaluate(dirichlet.evidence(), inputs) == pytest.approx(by_bayes_rule)
