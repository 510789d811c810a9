"""Derivations written in plain LaTeX on a course's page."""

import pytest

from proofnotes.deriving.records import Kind
from proofnotes.errors import ProofnotesError, Source
from proofnotes.proofreading.blocks import read_block

START = Source("page.qmd", 10)
ODDS = r"""% check: 0 < p < 1
\log \frac{p}{1 - p} + \log(1 - p)
  &= \log p - \log(1 - p) + \log(1 - p) && \text{log of a ratio, 100\%} \\
  &= \log p && \text{(cancel)} \label{eq-odds}
"""


def statuses(text, **options):
    return [line.status and line.status.passes for line in read_block(text, START, **options).lines]


def test_rows_become_lines_with_their_reasons_labels_and_places():
    record = read_block(ODDS, START, name="page.odds", title="Odds")
    assert [
        (line.reason, line.label, line.source.line, line.continues) for line in record.lines
    ] == [
        ("log of a ratio, 100%", None, 12, False),
        ("cancel", "eq-odds", 13, True),
    ]
    assert all(line.passes for line in record.lines)
    assert [each.text for each in record.conditions] == ["0 < p < 1"]
    assert record.result.latex == r"\log p"


def test_a_wrong_row_is_recorded_with_its_counterexample():
    line = read_block(ODDS.replace(r"&= \log p &&", r"&= 2 \log p &&"), START).lines[1]
    assert not line.passes
    assert line.counterexample.points


def test_a_side_must_be_defined_on_the_whole_declared_domain():
    row = "\n" + r"\frac{x^2}{x} = x"
    assert statuses("% check: x > 0" + row) == [True]
    assert statuses("% check: x real" + row) == [False]


def test_a_new_name_is_a_definition_that_later_rows_use():
    text = r"""% check: 0 < p < 1; n, m natural
    L(p) &= m \log p + (n - m) \log(1 - p) \\
    L'(p) &= \frac{m}{p} - \frac{n - m}{1 - p} \\
    \frac{d}{dp} L(p) &= \frac{m - np}{p (1 - p)} \\
    c &= n + m \\
    L(1/2) - m \log 2 &= -c \log 2"""
    record = read_block(text, START)
    assert [line.kind is Kind.DEFINITION for line in record.lines] == [
        True,
        False,
        False,
        True,
        False,
    ]
    assert all(line.passes for line in record.lines)


@pytest.mark.parametrize(
    "text",
    [
        r"""% check: n natural; x_i real; c real
        \sum_{i=1}^n (x_i - c) = \sum_{i=1}^n x_i - n c""",
        r"""% check: X \in \R^{n \times d}; w \in \R^d; y \in \R^n; n, d natural
        (y - Xw)^T (y - Xw) = y^T y - 2 w^T X^T y + w^T X^T X w""",
        r"""% check: 0 < \theta < 1; a, b > 0; in \theta
        \text{Beta}(\theta \mid a, b) \propto \theta^{a-1} (1-\theta)^{b-1}""",
        r"""% check: model a -> b -> c
        p(c \mid a) &= \sum_b p(c \mid a, b) p(b \mid a) \\ &= \sum_b p(c \mid b) p(b \mid a)""",
        r"""% check: X random; a real
        \text{Var}(aX) = a^2 \text{Var}(X)""",
        r"""% check: x real
        & 2x + 1 = 5 \\ \iff & 2x = 4 \\ \iff & x = 2""",
        r"""% check: x real; f function
        \frac{d}{dx} f(x)^2 = 2 f(x) f'(x)""",
        r"\frac{2}{3} \approx 0.667",
    ],
)
def test_what_a_block_can_say(text):
    assert set(statuses(text)) == {True}


def test_a_prime_differentiates_before_the_argument_goes_in():
    text = "% check: a, x real\nf(x) &= a x \\\\\nf'(a) &= "
    assert statuses(text + "a") == [None, True]
    assert statuses(text + "2 a") == [None, False]


def test_the_macros_of_the_course_apply():
    assert statuses(r"\half + \half = 1", macros=r"\newcommand{\half}{\frac{1}{2}}") == [True]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("% check: x > 0\nx + x = 2x \\\\\n= y + y", 12, '"% check: y real"'),
        ("% check: n > 0; c real\n" + r"\sum_{i=1}^n c = n c", 10, '"% check: n integer"'),
        ("% check: x_i real\n" + r"\sum_i x_i = \sum_i x_i", 11, "both of its limits"),
        ("% check: x > 0\n1/2x = x/2", 11, "ambiguous"),
        ("% check: x > 0\n2 x \\propto x", 11, "which variable"),
        ("% check: x real\n2 g(x) = g(x) + g(x)", 11, "not declared as a function"),
        ("% check: x real\n|x| = x, \\quad x > 0", 11, "a condition in a"),
        ("% check: m, r, N > 0; m = r N\n" + r"\lim_{N \to \infty} m/N = 0", 11, "ties them"),
        (r"\int_0^2 \mathcal{U}(x \mid 0, 1) dx = 2", 10, "needs 2 ≤ 1"),
        ("% check: x real\n" + r"2 \mathcal{U}(x \mid 0, 1) = 2", 11, "a density here needs"),
        ("% check: skip\n1 = 2", 10, "can only declare"),
        ("% check: define a = 2\na = 2", 10, "can only declare"),
        ("% check: x real", 10, "no lines"),
        ("1 + 1", 10, "one relation"),
        ("1 = \\foo", 10, r"\foo is not known"),
    ],
)
def test_nothing_is_taken_for_granted(text, line, words):
    with pytest.raises(ProofnotesError) as raised:
        read_block(text, START)
    assert raised.value.source == Source("page.qmd", line)
    assert words in raised.value.message
