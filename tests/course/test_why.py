import numpy as np
import pytest
from sympy import Rational

from report import why as worked


def test_a_positive_test_by_counting_people():
    ill_and_caught, well_and_alarmed = 20 * 9 // 10, 1980 // 20
    assert worked.test["ill"] == Rational(ill_and_caught, ill_and_caught + well_and_alarmed)


@pytest.mark.parametrize("degree", worked.DEGREES.values())
def test_the_averaged_polynomial_agrees_with_conditioning_in_function_space(degree):
    new = np.linspace(-1, 1, 9)
    inputs, targets = worked._measure(worked.POINTS)

    def covariance(first, second):
        ratios = worked.DECAY**2 * np.outer(first, second)
        return worked.PRIOR_SD**2 * (1 - ratios ** (degree + 1)) / (1 - ratios)

    noisy = covariance(inputs, inputs) + worked.NOISE_SD**2 * np.eye(len(inputs))
    gain = np.linalg.solve(noisy, covariance(inputs, new)).T
    variance = np.diag(covariance(new, new) - gain @ covariance(inputs, new)) + worked.NOISE_SD**2

    mean, sd = worked._averaged(degree, new)
    assert mean == pytest.approx(gain @ targets, abs=1e-6)
    assert sd**2 == pytest.approx(variance, rel=1e-6)
