import numpy as np
import pytest
from scipy import linalg
from sympy import Rational

from derivations import regression
from derivations.symbols import Sigma, X, sigma, tau, x_star, y
from proofnotes import at
from proofnotes.report import evaluate
from report.regression import line


def test_the_penalty_is_computed():
    assert at(regression.ridge_penalty(), {}) == sigma**2 / tau**2


def test_reference_line():
    assert list(line["fitted"].values()) == [Rational(11, 10), Rational(11, 10)]
    assert list(line["ridge"].values()) == [Rational(132, 131), Rational(440, 393)]
    assert line["mean"] == Rational(2156, 393)
    assert line["variance"] == Rational(941, 1572)
    assert line["weight_variance"] == Rational(137, 393)


@pytest.mark.parametrize(("rows", "columns"), [(7, 3), (3, 5)])
def test_ridge_is_least_squares_with_extra_rows(rows, columns):
    random = np.random.default_rng(0)
    design, targets = random.normal(size=(rows, columns)), random.normal(size=rows)
    padded = np.vstack([design, 0.25 * np.eye(columns)]), np.append(targets, np.zeros(columns))
    weights = evaluate(regression.ridge(), {X: design, y: targets, sigma: 0.5, tau: 2})
    assert weights == pytest.approx(linalg.lstsq(*padded)[0])


def test_the_predictive_agrees_with_conditioning_the_joint_gaussian():
    random = np.random.default_rng(1)
    features, root, targets = (
        random.normal(size=(6, 3)),
        random.normal(size=(3, 3)),
        random.normal(size=5),
    )
    prior = root @ root.T
    joint = features @ prior @ features.T + 0.25 * np.eye(6)
    gain = linalg.solve(joint[:5, :5], joint[:5, 5])
    inputs = {X: features[:5], x_star: features[5], y: targets, Sigma: prior, sigma: 0.5}
    mean, variance = (evaluate(each, inputs) for each in regression.predictive().parameters)
    assert (mean, variance) == pytest.approx((gain @ targets, joint[5, 5] - gain @ joint[:5, 5]))
