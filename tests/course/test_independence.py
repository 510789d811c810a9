from fractions import Fraction

import pytest

from derivations import independence
from proofnotes import Status
from report import independence as worked


def test_the_bag_of_two_coins():
    assert worked.bag["second"] == Fraction(41, 50)
    assert worked.bag["both"] - worked.bag["if_independent"] == worked.bag["variance"]


def test_the_counterexample_to_mutual_independence_is_the_one_that_the_text_describes():
    (line,) = independence.pairwise.record().lines
    rows = {(str(a), str(b), str(a ^ b), "1/4") for a in (0, 1) for b in (0, 1)}
    assert set(line.counterexample.table_rows) == rows


@pytest.mark.parametrize(
    "pitfall", [independence.pairwise, independence.only_given_theta, independence.explaining_away]
)
def test_each_pitfall_comes_with_a_joint_table(pitfall):
    (line,) = pitfall.record().lines
    assert line.status is Status.REFUTED
    assert sum(Fraction(row[-1]) for row in line.counterexample.table_rows) == 1
