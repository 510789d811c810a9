import numpy as np
import pytest
from scipy import special, stats

from derivations import priors
from derivations.symbols import N, a, b, lam, m, phi
from proofnotes import Beta, at
from proofnotes.report import density, evaluate

BIASES = np.linspace(0.05, 0.95, 7)


def test_the_reference_total_of_tiny_pseudo_counts():
    assert float(at(priors.tiny_total(), {})) == pytest.approx(199.967577, abs=5e-7)


def test_jeffreys_prior_is_the_arcsine_law():
    assert density(priors.jeffreys(), BIASES) == pytest.approx(stats.arcsine.pdf(BIASES))


def test_the_information_is_one_over_the_variance_of_a_toss():
    derived = evaluate(priors.fisher(), {lam: BIASES})
    assert derived == pytest.approx(1 / stats.bernoulli.var(BIASES))


def test_a_uniform_bias_has_logistic_log_odds():
    log_odds = special.logit(BIASES)
    derived = evaluate(priors.uniform_in_log_odds(), {phi: log_odds})
    assert derived == pytest.approx(stats.logistic.pdf(log_odds))


def test_any_beta_gives_odds_with_a_beta_prime_law():
    odds = BIASES / (1 - BIASES)
    derived = evaluate(priors.in_log_odds(), {phi: np.log(odds), a: 2.5, b: 0.7})
    assert derived == pytest.approx(odds * stats.betaprime.pdf(odds, 2.5, 0.7))


def test_haldanes_posterior_counts_from_zero():
    assert at(priors.haldane_posterior(), {N: 1000, m: 301}) == Beta(301, 699)
