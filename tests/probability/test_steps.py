from functools import cache

import pytest

from tests.probability.models import by_rules_alone, verdict
from tests.proof.rule_names import rule_names

verdict_once = cache(verdict)

COIN = "alpha>theta>x theta>new"
MEAN = "Sum(g(x[i]), (i, 1, t))/t"
PAIRWISE = "independent(a, b)", "independent(a, c)", "independent(b, c)"
UNBIASED = "E[x[i] | theta] = theta"
FACTORS = "p(a, b) = f(a)*g(b)"
DENSITY = "g(a) > 0", "Integral(g(a), a) = 1"
BOUND = "Integral(g(a)*log(p(y, a)/g(a)), a)"
HMM = "a>b>c a>y b>r c>s"
BIT = "0 <= k <= 1"

TRUE = [
    # The sum and product rules
    ("p(a) = Sum(p(a, b), b)",),
    ("Integral(p(a | b), a) = 1",),
    ("p(a, b, c) = p(c | a, b)*p(a | b)*p(b)",),
    ("p(a | b) = p(b | a)*p(a)/p(b)",),
    ("p(theta | y) = p(y | theta)*p(theta)/Integral(p(y | theta_)*p(theta_), theta_)",),
    ("p(a | c) = Sum(p(a | b, c)*p(b | c), b)",),
    ("Sum(Sum(p(a | b)*p(b), b), a) = 1",),
    ("p(a = 1 | b)/p(a = 0 | b) = p(b | a = 1)/p(b | a = 0) * p(a = 1)/p(a = 0)",),
    ("p(a) = Sum(p(a, b = r), r)",),
    ("p(y) = Integral(p(y, theta), (theta, 0, 1))", "theta>y", "0 < theta < 1"),
    ("log(p(a, b)) = log(p(a | b)) + log(p(b))",),
    # Graphs
    ("p(a, b, c) = p(a)*p(b | a)*p(c | b)", "a>b>c"),
    ("p(c | a) = Sum(p(c | b)*p(b | a), b)", "a>b>c"),
    ("p(a | c) = Sum(p(a | b)*p(b | c), b)", "a>b>c"),
    ("p(a | b, c) = p(a | b)", "a>b>c"),
    ("p(a, b) = p(a)*p(b)", "a>c b>c"),
    ("independent(a, b)", "a>c b>c"),
    ("independent(x[1], x[2] | theta)", COIN),
    ("independent(x[i], x[j] | theta)", COIN, "i != j"),
    ("independent(x, alpha | theta)", COIN),
    ("independent(w, z)", "z>u w>u"),
    ("p(new = 1 | x, alpha) = Integral(p(new = 1 | theta)*p(theta | x, alpha), theta)", COIN),
    ("p(u[N + 1] | u) = Integral(p(u[N + 1] | theta)*p(theta | u), theta)", "theta>u"),
    ("p(x[1] = 1, x[2] = 0) = p(x[1] = 0, x[2] = 1)", COIN),
    ("p(b, y, r) = p(r | b)*Sum(p(b | a)*p(a, y), a)", HMM),
    ("proportional(p(b | y, r, s), p(b, y, r)*p(s | b), b)", HMM),
    ("p(a) = Integral(p(a | theta)*p(theta), (theta, -oo, oo))", "theta>a", "theta > 0"),
    # Plates
    ("p(x | y) = Product(p(x[j] | y), (j, 1, N))", "y>x"),
    ("p(u) = Sum(p(y)*Product(p(u[j] | y), (j, 1, N)), y)", "y>u"),
    ("log(p(u | theta)) = Sum(log(p(u[i] | theta)), (i, 1, N))", "theta>u"),
    ("p(u | theta) = Product(p(u[i] | theta), (i, 1, N))", "theta>z>u"),
    ("p(u | z, w) = Product(p(u[i] | z[i], w), (i, 1, N))", "z>u w>u"),
    ("Sum(p(u, z | theta), z) = p(u | theta)", "theta>z>u"),
    # Looser links
    ("proportional(p(theta | x), p(x | theta)*p(theta), theta)", COIN),
    ("proportional(p(y | u), p(y)*Product(p(u[j] | y), (j, 1, N)), y)", "y>u"),
    ("proportional(p(w | u, z), p(u | z, w)*p(w), w)", "z>u w>u"),
    ("up_to_constant(log(p(a | b)), log(p(b | a)) + log(p(a)), a)",),
    ("same_maximiser(p(a | b), p(b | a)*p(a), a)",),
    # Independence as a hypothesis
    ("iff(independent(a, b), p(a, b) = p(a)*p(b))",),
    ("iff(p(a | b) = p(a), p(a, b) = p(a)*p(b))",),
    ("iff(p(a | b, c) = p(a | c), p(a, b | c) = p(a | c)*p(b | c))",),
    ("iff(p(a | b, c) = p(a | c), p(b | a, c) = p(b | c))",),
    ("p(a, b)/p(b) = p(a)*p(b)/p(b)", "", "independent(a, b)"),
    ("p(a | b, c) = p(a | c)", "a>b>c a>c", "independent(a, b | c)"),
    ("independent(a, (b, c))", "", "independent(a, b)", "independent(a, c | b)"),
    ("independent(a, b | c)", "", "independent(a, (b, c))"),
    ("independent(a, b)", "", FACTORS),
    ("p(a) = f(a)*Sum(g(b), b)", "", FACTORS),
    ("Sum(f(a), a)*Sum(g(b), b) = 1", "", FACTORS),
    ("p(a)*p(b) = f(a)*g(b)*Sum(f(a), a)*Sum(g(b), b)", "", FACTORS),
    ("p(a)*p(b) = f(a)*g(b)", "", FACTORS),
    ("p(a)*p(b) = f(a)*Sum(g(b), b)*g(b)*Sum(f(a), a)", "a>b", FACTORS),
    ("independent(a, b | c)", "", "p(a, b, c) = f(a, c)*g(b, c)"),
    # Moments
    ("E[r*a + s*b + 1] = r*E[a] + s*E[b] + 1", "a>b"),
    ("Var[r*a + s] = r**2*Var[a]", "a"),
    ("Var[a] = E[(a - E[a])**2]",),
    ("Var[a + b] = Var[a] + Var[b] + 2*Cov[a, b]",),
    ("Var[a + b + c] = Var[a] + Var[b] + Var[c]", "", *PAIRWISE),
    ("E[(a - r)**2] = Var[a] + (E[a] - r)**2", "a"),
    ("E[g(theta) | x] = Integral(g(theta)*p(theta | x), theta)", COIN),
    ("E[E[a | b]] = E[a]",),
    ("E[E[a | b, c] | b] = E[a | b]",),
    ("E[a*b | b] = b*E[a | b]",),
    ("Var[a] = E[Var[a | b]] + Var[E[a | b]]",),
    ("Cov[a, b] = E[Cov[a, b | c]] + Cov[E[a | c], E[b | c]]",),
    ("p(new = 1 | x) = E[p(new = 1 | theta) | x]", COIN),
    ("E[log(p(a, b))] = E[log(p(a))] + E[log(p(b | a))]",),
    ("Cov[x[1], x[2] | theta] = 0", COIN),
    ("Cov[x[1], x[2]] = Var[E[x[1] | theta]]", COIN),
    ("Cov[x[1], x[2]] = Var[theta]", COIN, UNBIASED),
    ("E[x[1]] = E[theta]", "theta>x", f"forall({UNBIASED}, i)"),
    ("p(new = 1 | x) = E[theta | x]", COIN, "p(new = 1 | theta) = theta"),
    ("E[a**2] = sigma**2 + mu**2", "a", "E[a] = mu", "Var[a] = sigma**2"),
    ("Var[a] >= 0",),
    ("Cov[a, b]**2 <= Var[a]*Var[b]",),
    ("E[(a - r)**2] >= Var[a]", "a"),
    ("E[(a - E[a | b])**2] <= E[(a - g(b))**2]",),
    ("-E[log(p(a | b))] <= -E[log(p(a))]",),
    ("Sum(Sum(p(a, b)*log(p(a, b)/(p(a)*p(b))), a), b) >= 0",),
    ("E[a**2] >= E[a]**2",),
    ("Var[a] >= E[Var[a | b]]",),
    ("Integral(p(a)*log(p(a)/p(a | b)), a) >= 0",),
    (f"log(p(y)) = {BOUND} + Integral(g(a)*log(g(a)/p(a | y)), a)", "a>y", *DENSITY),
    (f"log(p(y)) >= {BOUND}", "a>y", *DENSITY),
    ("E[exp(r*Sum(x[i], (i, 1, t)))] = E[exp(r*x[1])]**t", "x"),
    # Two values
    ("Var[k] = p(k = 1)*(1 - p(k = 1))", "k", BIT),
    ("p(a) = p(a | k = 0)*p(k = 0) + p(a | k = 1)*p(k = 1)", "k>a", BIT),
    ("E[k] = E[theta]", "theta>k", BIT, "p(k = 1 | theta) = theta"),
    # Monte Carlo
    (f"E[{MEAN}] = Sum(E[g(x[i])], (i, 1, t))/t", "x"),
    (f"E[{MEAN}] = E[g(x[1])]", "x"),
    (f"Var[{MEAN}] = Var[g(x[1])]/t", "x"),
    (f"Var[{MEAN} | y] = Sum(Var[g(x[i]) | y], (i, 1, t))/t**2", "y>x"),
    (f"Var[{MEAN}] = Sum(Sum(Cov[g(x[i]), g(x[j])], (i, 1, t)), (j, 1, t))/t**2", "y>x"),
    (f"E[({MEAN} - E[g(x[1])])**2] = Var[g(x[1])]/t", "x"),
    (f"sqrt(Var[{MEAN}]) = sqrt(Var[g(x[1])]/t)", "x"),
    (f"sqrt(Var[{MEAN}]) = sqrt(Var[g(x[1])])/sqrt(t)", "x"),
    (f"Var[{MEAN}] = sigma**2/t", "x", "Var[g(x[1])] = sigma**2"),
    ("Var[Sum(weight[i]*x[i], (i, 1, t))] = Var[x[1]]*Sum(weight[i]**2, (i, 1, t))", "x"),
    ("E[Sum((x[i] - Sum(x[j], (j, 1, t))/t)**2, (i, 1, t))] = (t - 1)*Var[x[1]]", "x"),
]

# Each rule, with claims that are false or undefined somewhere and that it must refuse
REFUSALS = {
    "product rule": [
        ("p(a | b) = p(b | a)",),
        ("p(a | b) = p(b | a)*p(a)",),
    ],
    "marginalisation": [
        ("Sum(p(a | b), b) = 1",),
        ("p(a | c) = Sum(p(a | b)*p(b | c), b)",),
    ],
    "factorisation by the graph": [
        ("p(a, b) = p(a)*p(b)", "c>a c>b"),
    ],
    "d-separation": [
        ("independent(a, b | c)", "a>c b>c"),
        ("independent(a, b | d)", "a>c>d b>c"),
        ("independent(x[1], x[2])", COIN),
        ("independent(x[i], x[j] | theta)", COIN),
        ("independent(u[1], u[2] | y)", "u>y", "N >= 2"),
    ],
    "identically distributed members": [
        ("p(x[i], x[j] | theta) = p(x[i] | theta)*p(x[j] | theta)", COIN),
        ("p(u[1] = 1 | y) = p(u[2] = 1 | y)", "u>y", "N >= 2"),
        ("p(u) = Product(p(u[j]), (j, 1, N))", "y>u"),
        ("p(u | y) = Product(p(u[j] | y), (j, 2, N))", "y>u"),
        ("p(u[1] | u, theta) = p(u[1] | theta)", "theta>u"),
    ],
    "diagonal of a double sum": [
        ("Cov[x[i], x[j]] = 0", "x"),
        (f"Var[{MEAN}] = Var[g(x[1])]/t", "y>x"),
        (f"Var[{MEAN}] = Var[g(x[1])]/t**2", "x"),
    ],
    "semigraphoid axioms": [
        ("p(a, b, c) = p(a)*p(b)*p(c)", "", *PAIRWISE),
        ("independent(a, (b, c))", "", "independent(a, b | c)", "independent(a, c | b)"),
    ],
    "factorisation test": [
        ("independent(a, b)", "", "independent(a, b | c)"),
        ("independent(a, b)", "", "p(a, b) = f(a)*g(a, b)"),
        ("independent(a, b)", "", "Cov[a, b] = 0"),
        ("independent(a, b)", "", "p(a = 1, b = 1) = p(a = 1)*p(b = 1)"),
        ("independent(a, b)", "", "independent(a, b | c = 1)"),
    ],
    "hypothesis": [
        ("p(a) = f(a)", "", FACTORS),
        ("Cov[x[1], x[2]] = 0", COIN, UNBIASED),
        ("p(b = 1 | c) = 0", "c>a c>b", "p(a = 1, b = 1 | c) = 0"),
    ],
    "a positive factor": [
        ("proportional(p(a | b), p(b | a), a)",),
        ("proportional(p(a | b), -p(a, b), a)",),
    ],
    "an added constant": [
        ("up_to_constant(log(p(a | b)), log(p(a, b)), b)",),
    ],
    "independent factors": [
        ("E[a*b] = E[a]*E[b]",),
    ],
    "linearity": [
        ("E[g(a)] = g(E[a])",),
        ("E[r*a]/r = E[a]", "a"),
    ],
    "covariance from expectations": [
        ("Var[a] = E[Var[a | b]]",),
        ("Var[a - b] = Var[a] - Var[b]", "a b"),
        ("Cov[x[1], x[2]] = Var[theta]", COIN),
    ],
    "expectation as a sum": [
        ("E[E[a | b] | c] = E[a | c]",),
        ("E[a/a] = 1", "a"),
    ],
    "an average of terms that are not negative": [
        ("E[a**2] <= E[a]**2",),
        ("p(a) <= 1",),
        ("Integral(p(a)**2, a) <= 1",),
        ("E[(a - E[a | b])**2] <= E[(a - E[a | c])**2]",),
    ],
    "equal terms": [
        ("E[Sum(x[i], (i, 1, n))] = n*E[x[1]]", "x"),
    ],
    "Jensen's inequality": [
        (f"log(p(y)) >= {BOUND}", "a>y", "g(a) > 0"),
        ("Integral(p(a)*log(p(a)/p(a | b)), a) <= 0",),
        ("E[log(p(a | b))] <= E[log(p(a))]",),
    ],
    "a variable with two values": [
        ("E[k] = p(k = 1)", "k", "0 <= k <= 2"),
        ("E[a] = p(a = 1)", "a", "0 <= a <= 1"),
        ("Sum(f(k), k)*p(a) = (f(0) + f(1))*p(a)", "k a", "1 <= k <= 1"),
    ],
    "log of a product": [
        ("E[log(a*b)] = E[log(a)] + E[log(b)]", "a b", "a < 0", "b < 0"),
    ],
    "Cauchy-Schwarz inequality": [
        ("Cov[a, b]**2 <= Var[a | c]*Var[b | c]",),
    ],
    "an increasing function keeps the optimiser": [
        ("same_maximiser(p(a | b), p(b | a), a)",),
    ],
}
FALSE = [case for cases in REFUSALS.values() for case in cases]


@pytest.mark.parametrize("case", TRUE, ids=str)
def test_a_true_step_is_proved(case):
    assert verdict_once(*case).status == "proved"


@pytest.mark.parametrize("case", FALSE, ids=str)
def test_a_false_step_is_refuted_and_the_rules_refuse_it(case):
    assert verdict(*case).status == "refuted"
    assert by_rules_alone(*case) is None


def test_each_rule_proves_a_step_and_refuses_one():
    names = rule_names("probability/rules") | {"factorisation test", "semigraphoid axioms"}
    assert names - {rule for case in TRUE for rule in verdict_once(*case).rules} == set()
    assert names == REFUSALS.keys()
