from fractions import Fraction

import pytest

from derivations import independence
from proofnotes import Status
from report import independence as worked


def test_the_bag_of_two_coins():
    assert worked.bag["second"] == Fraction(41, 50)
    assert worked.bag["both"] - worked.bag["if_independent"] == worked.bag["variance"]


@pytest.mark.parametrize(
    "pitfall", [independence.pairwise, independence.only_given_theta, independence.explaining_away]
)
def test_each_pitfall_comes_with_a_joint_table(pitfall):
    (line,) = pitfall.record().lines
    assert line.status is Status.REFUTED
    assert sum(Fraction(row[-1]) for row in line.counterexample.table_rows) == 1
