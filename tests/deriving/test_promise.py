"""Ways in which a careless author could publish something false under a passing mark."""

import pytest
import sympy

from proofnotes import (
    Beta,
    Binomial,
    Distribution,
    Model,
    Normal,
    ProofnotesError,
    Status,
    solve_for,
)
from proofnotes.deriving.records import Kind
from tests.deriving.writing import checked, derived, failure

N = sympy.Symbol("N", integer=True, positive=True)
m = sympy.Symbol("m", integer=True, nonnegative=True)
i, other_i = sympy.Symbol("i", integer=True), sympy.Symbol("i", positive=True, integer=True)
a, b, r, sigma, sigma2 = sympy.symbols("a b r sigma sigma^2", positive=True)
x, y, lam, x_i, theta, unicode_theta = sympy.symbols("x y lambda x_i theta θ", real=True)
total, even = sympy.Symbol("a+b"), sympy.Symbol("n", even=True)
g = sympy.Function("g", positive=True)
counts = sympy.IndexedBase("c", integer=True)
COIN = Model({lam: Beta(a, b), m: Binomial(N, lam)})


def claiming(statement):
    return lambda d: d.claim(statement, "a reason")


def texts(formulas):
    return [each.text for each in formulas]


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("Derivative(y, x) = 0", ["y = x**2"], "y = x² ties them"),
        ("Derivative(y, x) = 0", ["x**2 + y**2 = 1"], "ties them"),
        ("Limit(m/N, N, oo) = 0", ["m = r*N"], "ties them"),
        ("Integral(y, (x, 0, 1)) = y", ["y = x**2"], "ties them"),
        ("proportional(a*r, r, r)", ["a = r**2"], "ties them"),
        ("Sum(x_i, (i, 1, N)) = N*x_i", [], "declare an IndexedBase"),
        ("Derivative(sigma2, sigma) = 0", [], "both written σ"),
        ("Derivative(theta, unicode_theta) = 0", [], "both written θ"),
        ("2*total = total + total", [], "reads as a formula"),
        ("Integral(Uniform(0, 1).density(x), (x, 0, 2)) = 2", [], "needs 2 ≤ 1"),
        ("Integral(Exponential(1).density(x), (x, 1, -1)) < 0", [], "needs 0 ≤ -1"),
        ("Sum(Geometric(1/2).density(i), (i, -1, oo)) = 2", [], "only where 0 ≤ i"),
        ("Limit(Uniform(0, 1).density(x), x, oo) = 1", [], "only where x ≤ 1"),
        ("Binomial(2, 3).density(1) = -12", [], "needs 3 ≤ 1"),
        ("Derivative(y, x) = 0", ["y = lam", "lam = x"], "ties them"),
        ("Derivative(y, x) = 0", ["y = x or y = -x"], "ties them"),
        ("Integral(Exponential(1).density(r), (r, -1, 0)) = e - 1", [], "needs 0 ≤ -1"),
        ("Exponential(1).density(-1) = e", [], "false here"),
        ("Integral(exp(-x**2), x) = sqrt(pi)", ["x > 0"], "give its limits"),
        ("Sum(other_i, (i, 1, N)) = N*other_i", [], "both written i"),
        ("m/m = 1", [m != 0], "write it as a string"),
    ],
)
def test_a_line_that_would_be_misread_is_refused(statement, given, message):
    assert message in failure(claiming(statement), given=given)


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ("Exponential(r).density(x) > 0", ["x ≥ 0", "r > 0"]),
        ("sqrt(a**2) = a", ["a > 0"]),
        ("(-1)**even = 1", ["n even"]),
        ("abs(g(x)) = g(x)", ["g positive"]),
        (
            "Sum(log(Bernoulli(1/2).density(counts[i])), (i, 1, 3)) = -3*log(2)",
            ["0 ≤ c[i] ≤ 1 for every i=1..3", "c ∈ ℤ"],
        ),
    ],
)
def test_each_condition_that_was_used_is_shown(statement, shown):
    record = checked(claiming(statement)).record()
    assert texts((*record.conditions, *record.domains)) == shown
    assert texts(record.lines[0].conditions) == shown


def test_two_sums_may_have_indices_that_print_alike():
    checked(claiming("Sum(counts[i], (i, 1, N)) = Sum(counts[other_i], (other_i, 1, N))"))


def test_a_mean_runs_over_all_values_of_what_the_model_calls_random():
    model = Model({x: Normal(0, 1)})
    assert "only where" in failure(claiming("E[Exponential(1).density(x)] = sqrt(e)"), model=model)
    assert "ties them" in failure(claiming("E[y] = y"), given=["y = x"], model=model)
    forgotten = checked(claiming("Var[x + y] = 1"), model=model).record()
    assert texts(forgotten.model) == ["x ~ N(0, 1)", "y not random"]


def test_the_model_is_shown():
    record = checked(claiming("E[lam] = a/(a + b)"), model=COIN).record()
    assert texts(record.model) == ["λ ~ Beta(a, b)"]
    chain = Model({theta: [], x: [theta], y: [x]})
    (line,) = checked(claiming("p(y | x, theta) = p(y | x)"), model=chain).record().lines
    assert texts(line.conditions) == ["p(θ, x, y) = p(θ)·p(x | θ)·p(y | x)"]


@pytest.mark.parametrize(
    ("name", "formula", "message"),
    [
        ("E[x]", "5", "reads as a formula"),
        ("2", "3", "reads as a formula"),
        ("m", "3", "both written m"),
        ("f", "x = 1", "names an expression"),
        ("f", "f + 1", "f is unknown"),
    ],
)
def test_a_definition_claims_nothing(name, formula, message):
    assert message in failure(lambda d: d.define(name, formula), model=COIN)


def test_a_name_that_two_used_derivations_define_is_not_guessed():
    first, second = (derived(lambda d, f=f: d.define("u", f)) for f in ("x", "2*x"))
    assert "two definitions" in failure(
        lambda d: [d.use(first), d.use(second), d.claim("u = x", "which?")][-1]
    )


def test_a_result_brings_its_conditions_and_its_verdict():
    root = derived(lambda d: d.assume("sqrt(x**2) = x", "a theorem"), given=["x > 1"])
    kept = root()  # outside any derivation
    user = checked(lambda d: d.define("size", 2 * kept))
    assert texts(user.record().conditions) == ["x > 1"]
    assert user.uses == [root]
    assert "x > 1, which is false here" in failure(lambda d: d.define("u", kept), given=["x < 0"])


@pytest.mark.parametrize(
    "statement",
    ["E[lam | m = 1] = a/(a + b + N)", "Sum(p(lam | m)*p(m), m) = Beta(a, N + b).density(lam)"],
)
def test_a_posterior_for_one_outcome_says_nothing_of_another(statement):
    def no_heads(d):
        d.start("p(lam | m)")
        d.proportional("lam**(a - 1) * (1 - lam)**(N + b - 1)", lam, "no heads")
        return d.match_kernel(lam, "a Beta")

    posterior = derived(no_heads, given=["m = 0"], model=COIN)
    user = derived(lambda d: (d.use(posterior), d.claim(statement, "r"))[1], model=COIN)
    assert user.record().lines[0].status is Status.REFUTED


def test_a_posterior_is_no_stronger_than_the_lines_above_it():
    def write(d):
        d.assume("proportional(p(lam | m), lam**(m + a - 1)*(1 - lam)**(N - m + b - 1), lam)", "r")
        return d.match_kernel(lam, "a Beta")

    conclusion = derived(write, model=COIN).record().lines[-1]
    assert (conclusion.kind, conclusion.status) == (Kind.ASSUMED, None)


def test_half_a_normal_is_not_a_normal():
    def write(d):
        d.start("exp(-r**2)")
        return d.match_kernel(r, "a normal?")

    assert "r > 0 leaves out part of the range" in failure(write)


def test_a_bound_is_not_a_distribution():
    def write(d):
        d.start(0)
        d.less_than(Normal(0, 1).density(x), "it is positive")
        return d.distribution()

    assert "only a chain of" in failure(write)


@pytest.mark.parametrize(
    ("density", "ends"), [("exp(-k*x)", ("0", "oo")), ("1/2 + k*x", ("-1", "1"))]
)
def test_a_family_must_be_a_distribution(density, ends):
    class Careless(Distribution):
        latex, parameter_names, formula, limits, requires = "C", "k", density, ends, ("k > 0",)

    with pytest.raises(ProofnotesError, match="is no distribution"):
        Careless(r)
    with pytest.raises(ProofnotesError, match="subclass of Distribution"):
        Model({r: [], a: sympy.exp(-r * a)})


@pytest.mark.parametrize("equation", ["sin(x) = 0", "y*x = y"])
def test_solving_may_not_lose_a_root(equation):
    message = failure(lambda d: (d.start(equation), d.apply(solve_for(x), "solve"))[1])
    assert "this step is wrong" in message


@pytest.mark.parametrize("objective", ["x**3/1000 - x**2", "-(x**2 - 1)**2", "-y*x**2"])
def test_a_maximiser_is_global_and_alone(objective):
    assert "this step is wrong" in failure(lambda d: d.maximiser(objective, x))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("Poisson(a).density(1/2) > 0", "needs a whole number"),
        ("Integral(Geometric(1/2).density(x), (x, 0, 1)) > 0", "use a sum over x"),
    ],
)
def test_a_discrete_distribution_has_nothing_between_whole_numbers(statement, message):
    assert message in failure(claiming(statement))
