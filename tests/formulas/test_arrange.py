import random

import pytest
import sympy
from sympy import Identity, Rational, Sum, Trace, exp, log, pi, sqrt

from proofnotes.formulas import tree
from proofnotes.formulas.arrange import Habits, arrange
from proofnotes.formulas.printing import printed
from proofnotes.formulas.to_sympy import to_sympy

N, m, i = sympy.symbols("N m i", integer=True)
a, b, lam = sympy.symbols("a b lambda", positive=True)
x, X, w = sympy.IndexedBase("x"), sympy.MatrixSymbol("X", N, m), sympy.MatrixSymbol("w", m, 1)
HABITS = Habits((N, m, a, b, lam), ((tree.Variable(lam), tree.number(1)),))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (m - N * lam, "m - N·λ"),
        (b - m + N, "N - m + b"),
        ((N * lam - m) / (lam * (lam - 1)), "(m - N·λ)/(λ·(1 - λ))"),
        (-(a - b) / N, "(b - a)/N"),
        (exp(-a) / sqrt(2 * pi * b), "exp(-a)/sqrt(2·π·b)"),
        (1 + exp(a), "1 + exp(a)"),
        (a * exp(-a * b) / (1 + exp(-a * b)) ** 2, "a·exp(-a·b)/(1 + exp(-a·b))²"),
        (a / ((lam + 1) * (1 - lam)), "a/((1 + λ)·(1 - λ))"),
        (Sum(-(x[i] ** 2) / (2 * a), (i, 1, N)), "-(1/(2·a))·Σ[i=1..N] x[i]²"),
        (a * Identity(m) + X.T * X, "Xᵀ·X + a·I"),
        (Trace(w.T * w) / 2, "(1/2)·wᵀ·w"),
    ],
)
def test_a_computed_value_reads_as_a_lecturer_would_write_it(value, text):
    assert printed(arrange(value, HABITS)).text == text


def random_expression(draw, depth):
    if depth == 0:
        return draw.choice(
            [a, b, lam, lam - 1, a - b, pi, Rational(draw.randint(-5, 5) or 1, draw.randint(1, 4))]
        )
    left, right = random_expression(draw, depth - 1), random_expression(draw, depth - 1)
    positive = left**2 + 1
    return draw.choice(
        [
            left + right,
            left - right,
            left * right,
            right / positive,
            sqrt(2 * positive) * right / 2,
            right / sqrt(positive),
            log(positive),
            left**2,
            positive**-a,
        ]
    )


def test_arranging_keeps_the_value():
    draw = random.Random(0)
    point = {a: Rational(3, 7), b: Rational(5, 3), lam: Rational(2, 9)}
    for _ in range(150):
        value = random_expression(draw, 3)
        arranged = to_sympy(arrange(value, HABITS))
        assert float(arranged.subs(point)) == pytest.approx(float(value.subs(point)), rel=1e-9)
