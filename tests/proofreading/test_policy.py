"""What is said of a link, given the document round it and the author's annotations."""

import pytest

from proofnotes.checker.judge import check
from proofnotes.formulas.tree import number
from proofnotes.proofreading import examining
from proofnotes.proofreading.proofreader import proofread


def chain(*sides, sign="="):
    rows = rf" \\ &{sign} ".join(sides[1:])
    return f"$$\\begin{{aligned}} {sides[0]} &{sign} {rows} \\end{{aligned}}$$\n"


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (chain("L", "3 a b^2 e^{-a b}", "3 b^2 a e^{a - b}"), "-a·b  became  a - b"),
        (chain("s", "(0.2 + 6 (0.125)) / 5", "(0.2 + 0.075) / 5"), "6·0.125  became  0.075"),
        (
            chain("L", r"\exp(-2 c \sum_i (x_i - m)^2)", r"\exp(-2 c \sum_i (x_i - m))"),
            "(x[i] - m)²  became  x[i] - m",
        ),
        (
            chain(
                r"\ell",
                r"\log (\lambda e^{-\lambda \sum_{i=1}^n x_i})",
                r"n \log \lambda - \lambda \sum_{i=1}^n x_i",
            ),
            "",
        ),
        (
            chain(
                r"p(\tau | y)",
                r"\tau^n \tau^a e^{-\tau}",
                r"\tau^{a - n} e^{-\tau}",
                sign=r"\propto",
            ),
            "τ^n·τ^a  became  τ^(a - n)",
        ),
    ],
)
def test_a_slip_in_a_chain_is_flagged_with_what_changed(text, change, findings):
    outcome = findings(text)[-1].outcome
    assert outcome.status == "refuted"
    assert outcome.counterexample
    assert outcome.change == change


def test_a_likelihood_is_faulted_in_its_parameter(findings):
    text = chain(r"p(y | \theta)", r"e^{-(y - \theta)^2}", r"e^{-(y + \theta)^2}", sign=r"\propto")
    outcome = findings(text)[-1].outcome
    assert (outcome.status, outcome.conditions[0]) == ("refuted", "as a function of θ")


def test_a_verdict_names_its_implicit_conditions(findings):
    outcome = findings(chain("z", r"\sqrt{x^2} f(1)", "x f(2 - 1)"))[-1].outcome
    assert outcome.passes
    assert {"x > 0", "f(·) > 0"} <= set(outcome.conditions)


def test_an_earlier_definition_confirms_and_refutes(verdicts):
    text = "Let $w = a + b$.\n"
    assert verdicts(text + chain("z", "w^2 - a^2", "2ab + b^2"))[-1] == "confirmed"
    assert verdicts(text + chain("z", "w^2 - a^2", "ab + b^2"))[-1] == "refuted"
    assert verdicts(chain("z", "w^2 - a^2", "ab + b^2"))[-1] == "undecided"


def test_a_special_case_in_passing_earns_no_tick(verdicts):
    text = "If $a = b$ all is well.\n" + chain("z", "c + (a - b)(a - b)", "c - (a - b)^2")
    assert verdicts(text)[-1] != "confirmed"


def test_a_definition_of_another_thing_earns_no_tick(verdicts):
    cases = r"$$q(x) = \begin{cases} p & x = 1 \\ 1 - p & x = 0 \end{cases}$$"
    assert verdicts(cases + r"$$q(x) = p (2 - p)^{x - 1}$$")[-1] == "definition"
    assert verdicts("$$f(y) = e^{-r}$$" + chain("z", "f(y) + e^{-r}", "2 f(u)"))[-1] != "confirmed"


def test_a_miscopied_polynomial_is_no_equation_to_solve(verdicts):
    assert verdicts("$$(x + 1)^2 = x^2 + 2x + 1 = x^2 + 3x + 1$$") == ["confirmed", "refuted"]


def test_a_counterexample_respects_the_mean(findings):
    text = chain("z", r"\sum_i (x_i - \bar{x})^2", r"\sum_i x_i^2 + \bar{x}^2")
    (point,) = findings(text)[-1].outcome.counterexample.points
    assert not any("x̄" in value.text for value in point)


def test_a_defined_name_is_not_held_fixed_in_a_derivative(verdicts):
    text = "Let $y = x^2$.\n"
    assert verdicts(text + chain("z", r"\frac{d}{dx} (x y)", "y"))[-1] != "confirmed"
    assert verdicts(text + chain("z", r"\frac{d}{dx} (x y)", "3 y"))[-1] == "confirmed"


def test_capitals_that_were_matrices_stay_so(verdicts):
    text = r"Take $A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}$." + "\n"
    assert verdicts(text + chain("z", "B A", "A B"))[-1] != "confirmed"


def test_strict_takes_all_but_a_fresh_name_as_a_claim(findings, verdicts):
    text = r"$$u = x + 1$$ $$(x + 1)^2 = x^2 + 1$$ $$x = \oops$$"
    assert verdicts(text) == ["definition", "undecided", "undecided"]
    assert verdicts(text, strict=True) == ["definition", "refuted", "undecided"]
    assert [each.fails for each in findings(text)] == [False, False, False]
    assert [each.fails for each in findings(text, strict=True)] == [False, True, True]


@pytest.mark.parametrize(
    ("annotation", "step", "before", "after"),
    [
        ("x real", r"\sqrt{x^2} = x", "confirmed", "refuted"),
        ("0 < p < 1", "|1 - p| = 1 - p", "refuted", "confirmed"),
        ("p + q = 1", "p^2 + p q = p", "refuted", "confirmed"),
        ("n integer", r"\sin(n \pi) = 0", "refuted", "confirmed"),
        (r"y \in \{0, 1\}", "y^2 + y = 2 y", "refuted", "confirmed"),
        (r"A, B \in \R^{n \times n}", "A B = B A", "confirmed", "refuted"),
        ("A symmetric", "A^T x = A x", "refuted", "confirmed"),
        ("T function", "T(x + y) = T(x) + T(y)", "undecided", "refuted"),
        ("define s(x) = 1/(1 + e^{-x})", "s(x) + s(-x) = 1", "refuted", "confirmed"),
        ("model a -> b -> c", "p(c | a, b) = p(c | b)", "refuted", "confirmed"),
        (r"X \perp Y", "E[X Y] = E[X] E[Y]", "refuted", "confirmed"),
        ("in y", r"x^2 y \propto x y", "undecided", "confirmed"),
        (r"read \oops as 2", r"\oops x = x + x", "undecided", "confirmed"),
        ("skip", "1 + 1 = 3", "refuted", "skipped"),
        ("m = r N", r"\lim_{N \to \infty} \frac{m}{N} = 0", "confirmed", "undecided"),
    ],
)
def test_an_annotation_changes_the_verdict(annotation, step, before, after, verdicts):
    assert verdicts(f"$${step}$$", strict=True) == [before]
    assert verdicts(f"<!-- check: {annotation} -->\n$${step}$$", strict=True) == [after]
    assert verdicts(f"% check: {annotation}\n\\[{step}\\]", "notes.tex", strict=True) == [after]


def test_skip_claim_and_forget_reach_no_further_than_they_should(verdicts):
    rows = "\\begin{align}\nz &= 1 + 1 \\\\\n&= 3 + 0 \\\\ % check: skip\n&= 4\n\\end{align}"
    assert verdicts(rows, "notes.tex") == ["definition", "skipped", "refuted"]
    step = "$$(x + 1)^2 = x^2 + 1$$\n"
    assert verdicts("<!-- check: claim -->\n" + step * 2) == ["refuted", "undecided"]
    root = r"$$\sqrt{x^2} = x$$"
    text = f"<!-- check: x real -->\n{root}\n<!-- check: forget -->\n{root}"
    assert verdicts(text, strict=True) == ["refuted", "confirmed"]


@pytest.mark.parametrize(
    "step",
    [
        r"\mathbf{a} + \mathbf{b} \leq 2 \mathbf{b}",
        r"\left. x^2 \right|_{x = \mathbf{A}} = 1",
        r"\int_0^{\mathbf{w}} x \, dx = 1",
        r"\lim_{n \to 2} \sum_{i=1}^n \mathbf{x}_i = \mathbf{x}_1",
    ],
)
def test_a_matrix_out_of_place_is_refused(step, findings):
    (finding,) = findings(f"$${step}$$", strict=True)
    assert "vector" in finding.outcome.reason


def test_a_fault_in_one_chain_leaves_the_others_checked(findings, monkeypatch):
    def failing(claim, setting):
        return 1 / 0 if claim.right == number(7) else check(claim, setting)

    monkeypatch.setattr(examining, "verdict_on", failing)
    first, second = findings("$$3 + 4 = 7$$ $$3 + 5 = 8$$")
    assert "ZeroDivisionError" in first.outcome.reason
    assert second.outcome.passes


def test_an_annotation_that_cannot_be_read_fails_at_its_line(tmp_path):
    (tmp_path / "notes.md").write_text("Text.\n\n<!-- check: x is blue -->\n")
    result = proofread([tmp_path])
    assert result.fails
    assert [problem.source.line for problem in result.problems] == [3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\def\a{\a\a} $$x = \a$$", "never finishes expanding"),
        (
            r"\newcommand{\a}[1]{\b{#1#1}} \newcommand{\b}[1]{\a{#1}} $$x = \a{x}$$",
            "never finishes",
        ),
        ("$$x = " + "(" * 5000 + "1" + ")" * 5000 + "$$", "nested more than"),
        ("$$x = " + r"\sqrt " * 500 + "1$$", ""),
        ("$$x = " + r"\log " * 200 + "1$$", "nested more than"),
        ("$$9^{9^{9^9}} = 1$$", "digits"),
        ("$$(10^9)! = 1$$", "digits"),
        ("$$x = " + "1 + " * 9000 + "1$$", "split it"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_too_large_is_refused_with_a_reason(text, words, findings):
    (finding,) = findings(text)
    assert finding.outcome.status == "undecided"
    assert finding.outcome.reason
    assert words in finding.outcome.reason
