import numpy as np
import pytest
from scipy import integrate, stats
from sympy import Rational

from derivations import coin
from derivations.symbols import N, a, b, lam, m
from proofnotes import Beta, Binomial, Model, Uniform, at, derivation
from report import coin as worked


def test_the_mle_and_its_end_cases():
    assert at(coin.mle(), {}) == m / N
    assert (at(coin.mle_no_heads(), {}), at(coin.mle_all_heads(), {})) == (0, 1)


def test_likelihood_ratios():
    assert float(worked.few["rival_ratio"]) == pytest.approx(0.805728, abs=5e-7)
    assert float(worked.many["rival_ratio"]) == pytest.approx(0.115315, abs=5e-7)


@pytest.mark.parametrize(
    ("update", "posterior", "mean", "variance"),
    [
        (worked.weak, Beta(17, 43), Rational(17, 60), Rational(731, 219600)),
        (worked.strong, Beta(308, 702), Rational(154, 505), Rational(18018, 85943425)),
    ],
)
def test_reference_posteriors(update, posterior, mean, variance):
    assert (update["posterior"], update["mean"], update["variance"]) == (posterior, mean, variance)


def test_counting_from_the_flat_prior():
    assert Beta(302, 700) == worked.YESTERDAY_FROM_FLAT


@pytest.mark.parametrize("seed", range(5))
def test_results_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    heads, tails = (int(count) for count in random.integers(1, 30, 2))
    first, second = (round(float(each), 2) for each in random.uniform(0.2, 9, 2))
    inputs = {N: heads + tails, m: heads, a: first, b: second}
    oracle = stats.beta(first + heads, second + tails)
    assert float(at(coin.posterior().density(0.4), inputs)) == pytest.approx(oracle.pdf(0.4))
    assert float(at(coin.mean(), inputs)) == pytest.approx(oracle.mean())
    assert float(at(coin.variance(), inputs)) == pytest.approx(oracle.var())
    evidence = stats.betabinom.pmf(heads, heads + tails, first, second)
    assert float(at(coin.evidence(), inputs)) == pytest.approx(evidence)
    peak = float(at(coin.mode(), inputs))
    assert oracle.pdf(peak) > max(oracle.pdf(peak - 1e-4), oracle.pdf(peak + 1e-4))


@pytest.mark.parametrize(
    ("prior", "oracle"), [(Uniform(0, 1), stats.uniform()), (Beta(2 * a, 0.5), stats.beta(6, 0.5))]
)
def test_another_prior_gives_another_right_posterior(prior, oracle):
    model = Model({lam: prior, m: Binomial(N, lam)})
    posterior = derivation("Another", model=model)(lambda d: d.posterior(lam, given=m))
    posterior.require()

    def joint(bias):
        return stats.binom.pmf(7, 10, bias) * oracle.pdf(bias)

    expected = joint(0.6) / integrate.quad(joint, 0, 1)[0]
    assert posterior() != coin.posterior()
    assert float(at(posterior().density(0.6), {N: 10, m: 7, a: 3})) == pytest.approx(expected)


def test_the_planned_experiment_is_the_shortest_that_suffices():
    def widest(tosses):
        return max(stats.beta.std(1 + k, 1 + tosses - k) for k in range(tosses + 1))

    assert widest(worked.TOSSES_NEEDED) <= 0.05 < widest(worked.TOSSES_NEEDED - 1)
