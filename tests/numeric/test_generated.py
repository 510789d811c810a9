"""Seeded identities and their mutants, with mpmath as the outside judge of the mutants."""

from random import Random

import mpmath
import pytest
import sympy as sp

x, y = sp.symbols("x y", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
k = sp.Symbol("k", integer=True)


def positive_formula(random, depth):
    """Positive and smooth wherever x and y are positive."""
    if not depth:
        return random.choice((x, x, y, sp.Rational(random.randint(1, 5), random.randint(1, 3))))
    u, v = (positive_formula(random, depth - 1) for _ in range(2))
    forms = (u + v, u * v, u / v, sp.sqrt(u), sp.exp(-u), sp.log(1 + u), sp.atan(u), sp.erf(u))
    return random.choice(forms)


def identities(random):
    f = x * positive_formula(random, 2) + sp.log(1 + x)
    yield sp.Derivative(f, x), f.diff(x)
    yield sp.Integral(f.diff(x), (x, 1, 2)), f.subs(x, 2) - f.subs(x, 1)
    yield sp.Sum(f.subs(x, k + 1) - f.subs(x, k), (k, 1, n)), f.subs(x, n + 1) - f.subs(x, 1)


def mutated(random, formula):
    part = random.choice(list(sp.preorder_traversal(formula)))
    return formula.xreplace({part: random.choice((2 * part, part + 1, part**2))})


def differ(first, second):
    with mpmath.workdps(40):
        point = mpmath.mpf(7) / 9, mpmath.mpf(13) / 11, mpmath.mpf(3)
        return abs(sp.lambdify((x, y, n), first - second, "mpmath")(*point)) > 1e-25


@pytest.mark.parametrize("seed", range(10))
def test_identities_hold_and_their_mutants_are_refuted(seed, searcher):
    random = Random(seed)
    for left, right in identities(random):
        searcher.holds(sp.Eq(left, right, evaluate=False))
        mutants = (mutated(random, right) for _ in range(20))
        wrong = next(each for each in mutants if each.is_real is not False and differ(right, each))
        searcher.refutes(sp.Eq(left, wrong, evaluate=False))
