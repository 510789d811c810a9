import pytest
from scipy import stats
from sympy import Rational

from derivations import predicting
from derivations.symbols import M, N, a, b, h, m
from proofnotes import at
from report import predicting as worked


def test_two_heads_in_two_tosses():
    assert (worked.puzzle["bayes"], worked.puzzle["plug_in"]) == (Rational(3, 4), 1)


def test_pseudo_counts():
    expected = [Rational(4, 5), Rational(2, 3), Rational(103, 104), Rational(301, 302)]
    assert worked.after_run == expected


@pytest.mark.parametrize("heads", [0, 3, 8])
def test_several_tosses_agree_with_scipy(heads):
    chance = at(predicting.several_tosses(), {N: 10, m: 7, a: 2, b: 0.5, M: 8, h: heads})
    assert float(chance) == pytest.approx(stats.betabinom.pmf(heads, 8, 9, 3.5))


def test_bayes_is_map_with_one_more_of_each():
    assert at(predicting.plug_in(), {}).subs({a: a + 1, b: b + 1}) == at(predicting.next_head(), {})


def test_a_head_and_a_tail_add_up():
    assert (at(predicting.next_head() + predicting.next_tail(), {}) - 1).cancel() == 0
