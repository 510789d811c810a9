from functools import cache

import pytest

from proofnotes.errors import ContradictionError
from tests.proof.evaluator import is_true
from tests.proof.notation import refusals, rules, true_claims
from tests.proof.rule_names import rule_names

rules_once = cache(rules)


@pytest.mark.parametrize("line", true_claims())
def test_a_true_claim_is_proved(line):
    assert rules_once(line)


@pytest.mark.parametrize(("rule", "line"), refusals())
def test_a_rule_refuses_a_false_claim(rule, line):
    assert rules(line) is None


def test_each_rule_proves_a_claim_and_refuses_one():
    names = rule_names("proof")
    assert names - {rule for line in true_claims() for rule in rules_once(line) or ()} == set()
    assert names == {rule for rule, _ in refusals()}


def test_a_rule_that_was_tried_in_vain_is_not_named():
    claim = "Sum(X[i]*Y[i], (i, 1, n))**2 <= Sum(X[i]**2, (i, 1, n))*Sum(Y[i]**2, (i, 1, n))"
    assert set(rules(claim)) == {"linearity of sums", "signs", "Cauchy-Schwarz inequality"}


@pytest.mark.parametrize(
    "conditions", ["x > 1 ; x < 0", "0 < k < 1", "2*k = 1", "x**2 < 0", "a < 0 or a = 0"]
)
def test_contradictory_conditions_are_an_error(conditions):
    with pytest.raises(ContradictionError):
        rules(f"1 = 2 ; {conditions}")


@pytest.mark.parametrize(
    "line",
    [
        "9**(9**(9**9)) = 1",
        "factorial(10**9) = 1",
        "(x + y + z + t + u + r)**1000 = 1",
        "((x + y + z + t + u)**12 + 1)**12 = 1",
        "Product(x + y + k*z, (k, 1, 400)) = 1",
        "Product(k*2**300000, (k, 1, 400)) = 1",
        "Sum(Sum(Sum(X[i]*X[j]*X[k], (i, 1, 400)), (j, 1, 400)), (k, 1, 400)) = 1",
        "Derivative(exp(exp(x**2))/(1 + sin(x)**2), x, 100) = 1",
    ],
)
def test_a_huge_claim_is_given_up(line):
    assert rules(line) is None


@pytest.mark.parametrize(
    ("line", "truth"),
    [
        ("Integral(u*exp(-a*u), (u, 0, oo)) = 1/a**2", True),
        ("Integral(u*exp(-a*u), (u, 0, oo)) = 1/a", False),
        ("x/x = 1", False),
        ("x/x = 1 ; where defined", True),
        ("Derivative(abs(x), x) = sign(x)", False),
        ("Sum(r**k, (k, 0, oo)) = 1/(1 - r) ; -1 <= r < 1", False),
        ("Derivative(Max(x, 0)**2, x) = 2*Max(x, 0)", True),
        ("Limit(1/x, x, oo) = 0", None),
    ],
)
def test_the_evaluator_tells_true_from_false(line, truth):
    assert is_true(line) is truth
