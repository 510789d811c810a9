"""What `proofnotes.verify` promises: its verdicts, its explanations and its refusals."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp
from sympy import Eq, Integral, Limit, Q, Rational, Sum, Trace, exp, log, oo, sqrt

from proofnotes import Status, verify
from proofnotes.checker.limits import MAX_DEPTH
from proofnotes.errors import ContradictionError

x, y = sp.symbols("x y", real=True)
a, b, t = sp.symbols("a b t", positive=True)
N, d = sp.symbols("N d", integer=True, positive=True)
m = sp.Symbol("m", integer=True, nonnegative=True)
k = sp.Symbol("k", integer=True)
p = sp.IndexedBase("p", positive=True)
A, X = sp.MatrixSymbol("A", N, N), sp.MatrixSymbol("X", N, d)


def equal(left, right):
    return Eq(left, right, evaluate=False)


def nested(wrap, depth):
    formula = x
    for _ in range(depth):
        formula = wrap(formula)
    return formula


def test_a_proof_names_its_rules_and_is_searched_too():
    verdict = verify(equal((x + y) ** 2, x**2 + 2 * x * y + y**2))
    assert (verdict.status, verdict.counterexample) == (Status.PROVED, None)
    assert verdict.rules[0] in verdict.summary
    assert verdict.evidence.points >= 8


def test_a_test_is_never_worded_as_a_proof():
    rice = t * exp(-(t**2 + a**2) / 2) * sp.besseli(0, a * t)
    verdict = verify(equal(Integral(rice, (t, 0, oo)), 1))
    assert (verdict.status, verdict.rules) == (Status.TESTED, ())
    assert verdict.summary.startswith("Not proved")
    assert f"{verdict.evidence.digits} digits (estimated" in verdict.summary


@pytest.mark.parametrize(
    ("claim", "estimated"),
    [
        (equal(sp.gamma(a + 1), sp.gamma(a)), False),
        (equal(Integral(exp(-(t**3)), (t, 0, 1)), 1), True),
        (equal(Sum(1 / k**3, (k, 1, oo)), 1), True),
    ],
)
def test_a_refutation_says_whether_its_bounds_are_estimates(claim, estimated):
    verdict = verify(claim)
    assert (verdict.status, verdict.evidence.estimated) == (Status.REFUTED, estimated)
    assert ("two numerical methods" in verdict.summary) == estimated


def test_divergence_is_shown_by_an_exponent():
    found = verify(equal(Integral(1 / t, (t, 0, 1)) - Integral(1 / t, (t, 1, oo)), 0))
    assert found.evidence.refutation.left == "diverges"
    barely = Integral(t ** Rational(-999, 1000), (t, 0, 1))
    assert verify(equal(barely, 1000)).status.passes


def test_a_failed_quadrature_shows_nothing():
    for value in (oo, -log(2)):
        claim = equal(Integral(1 / (x + y) ** 2, (x, 0, 1), (y, 0, 1)), value)
        assert verify(claim).status is Status.UNDECIDED


def test_the_simplest_counterexample_is_printed_with_both_values():
    verdict = verify(equal(sp.binomial(N, m), N / m), [m > 0, m < N])
    assert verdict.counterexample == {N: 3, m: 2}
    assert str(verdict).splitlines()[1:4] == [
        "At N = 3, m = 2:",
        "  left side:  3",
        "  right side: 3/2",
    ]


SLIPS = {
    "off by a factor of 2": equal(sp.Derivative(x**2, x), x),
    "a flipped sign": equal(x - y, y - x),
    "proportional in x, but not equal": equal(exp(-(x**2) / a), exp(-(x**2) / a) / sqrt(a)),
    "true except at m = 0": equal(Limit((m * t + a) / (m * t + a + b), t, oo), 1),
    "y appears on the right side only": equal(x**2, x * y),
    "the shapes do not fit: the left side is d by d, the right N by N": equal(X.T * X, X * X.T),
    "the term x·y is off by a factor of 2": equal((x + y) ** 2, x**2 + x * y + y**2),
    "true for positive x, but not for negative": equal(sqrt(x**2), x),
    "the inequality points the wrong way": sp.Le(exp(x), 1 + x),
    "one side is the transpose of the other": equal(sp.Derivative(Trace(A * A), A), 2 * A),
    "two different symbols are both called x": equal(sp.Symbol("x", positive=True), x),
    "close, but not equal: the sides differ by 3.6e-33": equal(sp.erf(12 / sqrt(2)), 1),
    "the sides are equal here, and the relation does not allow that": sp.Lt(
        -t * log(t) - (1 - t) * log(1 - t), log(2)
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_the_slip_is_named(slip):
    given = [t < 1] if t in SLIPS[slip].free_symbols else []
    assert verify(SLIPS[slip], given).evidence.refutation.slip == slip


def test_a_strict_inequality_is_refuted_where_irrational_sides_are_equal():
    entropy = -Sum(p[k] * log(p[k]), (k, 1, N))
    verdict = verify(sp.Lt(entropy, log(N)), [Eq(Sum(p[k], (k, 1, N)), 1), N >= 2])
    size = verdict.counterexample[N]
    assert [verdict.counterexample[p[i + 1]] for i in range(size)] == [1 / size] * size


def test_a_tie_that_algebra_cannot_settle_does_not_pass():
    verdict = verify(sp.Lt(log(t), t / sp.E))
    assert verdict.status is Status.UNDECIDED
    assert "allow them to be equal" in verdict.evidence.obstacle


@pytest.mark.parametrize(
    "given",
    [
        [x > 1, x < 0],
        [N > 1, N < 2],
        [x * y > 1, x > 0, y < 0],
        [equal(Sum(p[k], (k, 1, N)), -1)],
        [y > 1, y < 0],
    ],
    ids=str,
)
def test_contradictory_conditions_are_an_error(given):
    with pytest.raises(ContradictionError, match="no value meets"):
        verify(equal(x, x), given)


UNSUPPORTED = {
    "bell": equal(sp.bell(N), 1),
    "imaginary unit": equal(exp(sp.I * x), 1),
    "indefinite integral": equal(Integral(x, x), x**2 / 2),
    "Q.prime": sp.Implies(Q.prime(N), N > 1),
    "does not commute": equal(sp.Symbol("P", commutative=False) * x, x),
    "not real": equal(sp.Abs(sp.Symbol("z", complex=True)) ** 2, sp.Symbol("z", complex=True) ** 2),
    "compares statements": equal(x > 0, y > 0),
    "nests more than": equal(nested(sp.Function("f"), 3000), x),
    "parts": equal(nested(lambda part: sp.Add(part, part, evaluate=False), 60), x),
    "too much work": equal(Sum(sp.sin(k), (k, 1, 10**12)), 0),
}


@pytest.mark.parametrize("reason", UNSUPPORTED)
def test_what_is_out_of_reach_is_undecided_by_name(reason):
    verdict = verify(UNSUPPORTED[reason])
    assert verdict.status is Status.UNDECIDED
    assert reason in verdict.summary


def test_a_formula_just_within_the_limit_is_judged():
    deep = nested(lambda part: sp.sin(part, evaluate=False), MAX_DEPTH - 2)
    assert verify(equal(deep, x)).status is Status.REFUTED


@pytest.mark.parametrize(("claim", "given"), [(x == 1, []), (x + 1, []), (equal(x, 1), [x != 0])])
def test_what_is_no_relation_is_a_type_error(claim, given):
    with pytest.raises(TypeError, match="SymPy relation"):
        verify(claim, given)


def test_a_free_index_keeps_its_declared_range():
    index = sp.Idx("i", (1, N))
    picked = Sum(sp.KroneckerDelta(index, k) * p[k], (k, 1, N))
    assert verify(equal(picked, p[index])).status.passes


def test_verdicts_do_not_depend_on_the_hash_seed_or_on_what_came_before():
    script = """if True:
        import sys, proofnotes
        from benchmarks.checking import CLAIMS, claim_of, read_rows
        rows = read_rows(CLAIMS / "errata.jsonl")[::7][:: int(sys.argv[1])]
        print(sorted(repr(proofnotes.verify(*claim_of(row))) for row in rows))
    """
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, way],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed, way in (("1", "1"), ("2", "-1"))
    )
    assert first == second
    assert b"refuted" in first and b"proved" in first


def test_a_remembered_quadrature_changes_no_evidence(searcher):
    claim = equal(Integral(t**a * exp(-b * t) / 7, (t, 0, oo)), sp.gamma(a + 1) / b ** (a + 1) / 7)
    assert searcher.holds(claim) == searcher.holds(claim)


def test_a_huge_factor_is_named():
    assert "off by a factor of 1.414e+12" in str(verify(equal(10**12 * sqrt(2) * a, a)))


def test_an_inequality_of_columns_fails_where_they_are_numbers():
    u, v = sp.MatrixSymbol("u", N, 1), sp.MatrixSymbol("v", N, 1)
    assert not verify(sp.Le(u, v, evaluate=False)).status.passes
