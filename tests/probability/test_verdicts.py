import os
import subprocess
import sys
from fractions import Fraction

import pytest

from proofnotes.checker.probability.judge import check_probability
from proofnotes.errors import ContradictionError
from proofnotes.formulas import tree
from tests.probability.models import by_rules_alone, read, setting, verdict


def refutation(*case):
    return verdict(*case).evidence.refutation


def test_pairwise_independence_is_refuted_by_two_fair_bits_and_their_xor():
    pairs = "independent(a, b) and independent(a, c) and independent(b, c)"
    found = refutation(f"implies({pairs}, p(a, b, c) = p(a)*p(b)*p(c))")
    rows = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    assert found.table.rows == tuple((row, Fraction(1, 4)) for row in rows)
    assert (found.left, found.right) == ("1/4", "1/8")


def test_both_values_can_be_worked_out_from_the_table():
    found = refutation("p(a | b) = p(b | a)")
    a, b = (found.values[symbol] for symbol in found.table.variables)
    rows = dict(found.table.rows)
    assert sum(rows.values()) == 1
    assert Fraction(found.left) == rows[a, b] / sum(p for row, p in rows.items() if row[1] == b)
    assert Fraction(found.right) == rows[a, b] / sum(p for row, p in rows.items() if row[0] == a)


@pytest.mark.parametrize(
    ("case", "slip"),
    [
        (("p(a | b) = p(b | a)",), "the outcome and the condition are swapped"),
        (("p(a | b) = p(b | a)*p(a)",), "the left side lacks a factor of p(b)"),
        (("Var[-a] = -Var[a]",), "the sign is flipped"),
        (("Var[2*a] = 2*Var[a]",), "the right side lacks a factor of 2"),
        (("E[a*b] = E[a]*E[b]",), "this would hold if the variables were independent"),
        (("independent(x[i], x[j])", "x"), "true except at i = j"),
        (("p(a) <= 1",), "true of probabilities but not of densities"),
    ],
)
def test_the_slip_is_named(case, slip):
    assert refutation(*case).slip.startswith(slip)


def test_the_sides_of_an_independence_are_named():
    found = refutation("independent(a, b)")
    assert (found.left, found.right) == ("p(a, b) = 1/2", "p(a)·p(b) = 1/4")
    assert found.slip is None


def test_a_discrete_probability_is_at_most_one():
    assert verdict("p(k) <= 1").status.passes


def test_a_dropped_condition_is_proved_by_d_separation():
    assert "d-separation" in verdict("p(c | a, b) = p(c | b)", "a>b>c").rules


@pytest.mark.parametrize(
    ("right", "sense", "status"),
    [
        ("p(y | theta)*p(theta)", "max", "proved"),
        ("log(p(y | theta)) + log(p(theta))", "max", "proved"),
        ("-2*log(p(y | theta)*p(theta))", "min", "proved"),
        ("-log(p(y | theta)*p(theta))", "max", "refuted"),
        ("p(y | theta)", "max", "refuted"),
    ],
)
def test_the_posterior_has_the_optimiser_of_likelihood_times_prior(right, sense, status):
    claim = tree.SameOptimiser(read("p(theta | y)"), read(right), read("theta"), "max", sense)
    assert check_probability(claim, setting("theta>y")).status == status


@pytest.mark.parametrize(
    ("case", "advice"),
    [
        (("p(a | r) = p(a)", "a"), "r is not a variable of the graph"),
        (("E[r*a] = r*E[a]",), "declare a graph"),
        (("Sum(p(a), a) = Integral(p(a), a)",), "both summed and integrated"),
        (("Integral(p(a), (a, 0, 1)) = 1",), "the limits may not cover"),
        (("Integral(f(a)*p(y), (a, -oo, oo)) = p(y)", "a>y", "a > 0"), "the limits go beyond"),
        (("p(x | y) = Product(p(x[j] | y), (j, 1, N - 1))", "y>x"), "give it a shape"),
        (("proportional(p(a), p(a)*p(b), r)", "a b"), "not a variable of the model"),
        (("p(a | a + b) = p(a | b + a)",), "must be a variable"),
        (("E[w] = E[w]", "w"), "a matrix is not supported"),
        (("E[a] = 5", "a", "E[a] = 1", "E[a] = 2"), "may contradict each other"),
    ],
)
def test_what_cannot_be_judged_is_undecided_with_advice(case, advice):
    found = verdict(*case)
    assert found.status == "undecided"
    assert advice in found.evidence.obstacle


def test_tables_that_are_too_large_leave_a_step_undecided(monkeypatch):
    monkeypatch.setattr("proofnotes.checker.probability.search.tables.MOST_WORK", 50)
    assert "too large" in verdict("E[a*b*c] <= E[a**2*b**2] + E[c**2]").evidence.obstacle


def test_the_rules_do_not_take_a_density_given_itself_for_one():
    assert by_rules_alone("Integral(p(a | a)*p(a), a) = 1") is None


def test_jensen_needs_every_weight_to_be_positive():
    claim = "Sum(weight[i]*log(p(x[i])), (i, 1, t)) <= log(Sum(weight[i]*p(x[i]), (i, 1, t)))"
    assert by_rules_alone(claim, "x", "Sum(weight[i], (i, 1, t)) = 1") is None


def test_contradictory_conditions_are_an_error():
    with pytest.raises(ContradictionError):
        verdict("E[a] = r", "a", "r > 1", "r < 0")


def test_verdicts_do_not_depend_on_the_hash_seed():
    script = (
        "from tests.probability.test_steps import *\n"
        "print([verdict(*case) for case in TRUE[::12] + FALSE[::6]])"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(runs) == 1
