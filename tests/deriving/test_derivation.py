import inspect

import pytest
import sympy

from proofnotes import (
    Beta,
    Binomial,
    Gamma,
    Model,
    Normal,
    ProofnotesError,
    Status,
    Uniform,
    differentiate,
    drop_terms,
    integrate,
    use_model,
)
from proofnotes.errors import ContradictionError
from tests.deriving.writing import derived, failure

N = sympy.Symbol("N", integer=True, positive=True)
m = sympy.Symbol("m", integer=True, nonnegative=True)
a, b = sympy.symbols("a b", positive=True)
x, lam = sympy.symbols("x lambda", real=True)
COIN = Model({lam: Beta(a, b), m: Binomial(N, lam)})


def rows(write, **options):
    record = derived(write, **options).record()
    assert all(line.passes for line in record.lines)
    return [f"{line.relation.text} {line.right.text}" for line in record.lines]


def test_a_wrong_line_is_reported_with_its_place_sides_and_counterexample():
    def write(d):
        d.start("(x + 1)**2")
        d.equals("x**2 + 1", "multiply out")

    first, left, right, where, *values = failure(write).splitlines()
    line = inspect.getsourcelines(write)[1] + 2
    assert first == f"{__file__}:{line}: this step is wrong (multiply out)"
    assert (left.strip(), right.strip()) == ("(x + 1)²", "= x² + 1")
    assert where == "  At x = 1:"
    assert [value.split()[-1] for value in values[:2]] == ["4", "2"]


def test_every_wrong_line_is_reported():
    def write(d):
        d.start("x")
        d.equals("x + 1", "first")
        d.equals("x + 2", "second")

    assert failure(write).count("this step is wrong") == 2


def test_a_computed_line_is_checked_too():
    def write(d):
        d.start("x + 1")
        d.apply(lambda expr: 2 * expr, "a faulty move")

    assert "this step is wrong" in failure(write)


def test_a_stated_line_must_be_defined_as_written():
    assert "undefined" in failure(lambda d: d.claim("m/m = 1", "cancel"))


def test_an_assumption_is_unchecked_but_cannot_hide_a_refutation():
    (line,) = derived(lambda d: d.assume("x**2 >= 0", "a theorem")).record().lines
    assert line.status is None
    assert "this assumption is wrong" in failure(lambda d: d.assume("x**2 > 0", "a theorem"))


def test_a_pitfall_must_be_refuted():
    (line,) = derived(lambda d: d.pitfall("sqrt(x**2) = x", "tempting")).record().lines
    assert line.passes
    assert [value.text for value in line.counterexample.points[0]] == ["x = -1"]
    assert "this pitfall is true" in failure(lambda d: d.pitfall("x + x = 2*x", "tempting"))


def test_contradictory_conditions_are_an_error_at_the_line():
    with pytest.raises(ContradictionError, match=r"test_derivation\.py:\d+"):
        derived(lambda d: d.claim("x = 5", "anything"), given=["x > 1", "x < 0"]).record()


def test_a_result_must_come_from_a_line():
    def write(d):
        d.claim("x + x = 2*x", "add")
        return 3 * x

    assert "only that was checked" in failure(write)


def test_two_things_may_not_print_alike():
    def write(d):
        d.claim(sympy.Eq(x, sympy.Symbol("x", positive=True), evaluate=False), "the same?")

    assert "both written x" in failure(write)


def test_a_definition_needs_a_fresh_name():
    assert "both written a" in failure(lambda d: d.define("a", "a + 1"))


def test_a_dropped_constant_stays_on_the_page():
    def write(d):
        d.start("2*x + 2*x + a")
        d.apply(drop_terms(x), "drop a")
        d.equals("4*x", "add")

    assert rows(write) == ["= 2·x + 2·x + const", "= 4·x + const"]


def test_the_statement_joins_the_ends_of_the_chain():
    def write(d):
        d.start("a*b")
        d.at_most("(a**2 + b**2)/2", "a square is not negative")
        return d.less_than("a**2 + b**2", "double it")

    assert derived(write).record().statement.text == "a·b < a² + b²"


def test_inequalities_may_not_change_direction():
    def write(d):
        d.start("a")
        d.at_most("a + 2", "add")
        d.at_least("a + 1", "take away")

    assert "start a new chain" in failure(write)


def test_a_stationary_point_is_not_yet_a_maximum():
    assert "this step is wrong" in failure(lambda d: d.maximiser("x**3", x))


def test_a_derivation_fails_with_one_that_it_uses():
    wrong = derived(lambda d: d.claim("x + x = 3*x", "add"))

    def write(d):
        d.start(sympy.Derivative(wrong(), x))
        d.apply(differentiate, "a line")

    assert derived(write).record().own_status is Status.PROVED
    assert "this step is wrong" in failure(write)


def test_derivations_may_not_use_each_other():
    first = derived(lambda d: d.start(second()))
    second = derived(lambda d: d.start(first()))
    with pytest.raises(ProofnotesError, match="use each other"):
        first()


def test_a_posterior_is_only_used_where_its_conditions_hold():
    posterior = derived(lambda d: d.posterior(lam, given=m), given=["m > 0"], model=COIN)

    def write(d):
        d.use(posterior)
        d.claim("E[lam | m] > 0", "a bias")

    assert derived(write, model=COIN).record().conditions[0].text == "0 < m ≤ N"
    assert "needs m > 0, which is false here" in failure(write, given=["m = 0"], model=COIN)


def test_a_posterior_needs_the_whole_range():
    message = failure(lambda d: d.posterior(lam, given=m), given=["lam < 1/2"], model=COIN)
    assert "leaves out part of the range" in message


def test_a_density_is_not_used_outside_its_support():
    def write(d):
        d.start("Integral(p(lam), (lam, 0, 2))")
        d.apply(use_model, "the prior")
        d.apply(integrate, "its area")

    assert "changes nothing" in failure(write, model=COIN)
    assert "undecided" in failure(
        lambda d: d.claim("p(lam = 2) = 1", "flat"), model=Model({lam: Beta(1, 1)})
    )


def test_a_model_may_not_have_a_cycle():
    with pytest.raises(ProofnotesError, match="cycle"):
        Model({a: [b], b: [a]})


def test_a_notebook_shows_lines_and_verdicts():
    shown = derived(lambda d: d.claim("x + x = 2*x", "a | b <i>"))._repr_markdown_()
    assert shown.splitlines()[-1] == (
        r"| $\displaystyle x + x$ | $\displaystyle =$ | $\displaystyle 2 x$ "
        "| a &#124; b &#60;i&#62; | proved |"
    )


def test_a_model_whose_parameters_can_be_invalid_is_refused():
    model = Model({x: Normal(0, 1), m: Binomial(N, x)})
    assert "needs 0 ≤ x" in failure(lambda d: d.claim("p(m) = p(m)", "trivially"), model=model)


def test_a_support_that_depends_on_a_parent_is_respected():
    model = Model({a: Gamma(2, 1), b: Uniform(0, a)})
    derived(lambda d: d.claim("p(b) = exp(-b)", "only a > b counts"), model=model).require()
    assert "is wrong" in failure(lambda d: d.claim("p(b) = 1", "every a counts"), model=model)


def test_a_wrong_step_about_a_model_is_refuted_in_that_model():
    assert "is wrong" in failure(lambda d: d.claim("p(lam | m) = p(lam)", "no news"), model=COIN)
