import numpy as np
import pytest
from scipy import integrate, stats

from derivations import integrals
from derivations.symbols import H, N, lam, m, mu_0, tau, theta_hat
from proofnotes.report import density, evaluate
from report import integrals as worked


def test_the_reference_mean_under_a_normal_prior():
    assert worked.answer == pytest.approx(0.420435, abs=5e-7)


def test_the_kernel_is_proportional_to_scipys_truncated_normal_times_binomial():
    biases = np.linspace(0.1, 0.9, 9)
    prior = stats.truncnorm(-0.6 / 0.2, 0.4 / 0.2, loc=0.6, scale=0.2)
    derived = evaluate(integrals.kernel(), {N: 9, m: 2, mu_0: 0.6, tau: 0.2, lam: biases})
    ratios = derived / (prior.pdf(biases) * stats.binom.pmf(2, 9, biases))
    assert ratios == pytest.approx(ratios[0])


def test_laplaces_approximation_approaches_the_beta_posterior():
    def distance(tosses):
        heads, biases = 0.7 * tosses, np.linspace(0, 1, 4001)
        fit = {theta_hat: 0.7, H: evaluate(integrals.laplace_for_beta(), {N: tosses, m: heads})}
        exact = stats.beta.pdf(biases, heads + 1, tosses - heads + 1)
        return integrate.trapezoid(abs(density(integrals.laplace(), biases, fit) - exact), biases)

    assert distance(10_000) < 0.01 < 0.1 < distance(10)
