import numpy as np
import pytest
from scipy import stats

from derivations import urns
from derivations.symbols import N, m, n, u
from proofnotes import at
from proofnotes.report import evaluate
from report import urns as worked


def test_the_reference_posterior():
    expected = [0, 0.0631, 0.2212, 0.2932, 0.2363, 0.1288, 0.0467, 0.0099, 0.0009, 0, 0]
    assert list(map(float, worked.few["chances"])) == pytest.approx(expected, abs=5e-5)
    assert sum(worked.few["chances"]) == 1


@pytest.mark.parametrize(
    ("example", "expected"),
    [(worked.few, 0.333038), (worked.mostly_black, 0.748840), (worked.many, 0.329598)],
)
def test_the_reference_predictions(example, expected):
    assert float(example["next"]) == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize(("balls", "draws", "black"), [(2, 1, 0), (3, 5, 5), (7, 20, 6)])
def test_other_urns_agree_with_scipy(balls, draws, black):
    inputs, every_urn = {n: balls, N: draws, m: black}, np.arange(balls + 1)
    weights = stats.binom.pmf(black, draws, every_urn / balls)
    weights /= weights.sum()
    assert evaluate(urns.posterior(), inputs | {u: every_urn}) == pytest.approx(weights)
    assert evaluate(urns.next_black(), inputs) == pytest.approx(weights @ every_urn / balls)


def test_many_urns_give_the_rule_of_succession():
    assert at(urns.many_urns(), {}) == (m + 1) / (N + 2)
    assert evaluate(urns.next_black(), {n: 2000, N: 4, m: 4}) == pytest.approx(5 / 6, abs=1e-3)
