"""Typed LaTeX reaches the page with every sign, in its place."""

from itertools import pairwise

import pytest

from proofnotes.publishing.handouts import planning as handouts
from tests.printing.awkward import publish
from tests.printing.reading import characters, squeezed, tags

# LaTeX, the signs that it shows in any order, and how it is read aloud.
CASES = [
    (r"p(a \mid b)", "p(a|b)", "p open bracket a given b close bracket"),
    (
        r"\frac{m}{N} \ne 0.25",
        "mN≠0.25",
        "the fraction m over N end fraction, is not equal to 0.25",
    ),
    (r"\sum_{i=1}^n x_i^2", "∑i=1nxi2", "the sum from i equals 1 to n of x sub i squared"),
    (r"\operatorname{Var}[\lambda]", "Var[λ]", "Var open bracket lambda close bracket"),
    (r"\mathbf{w}^\top f'", "w⊤f′", "w transpose f prime"),
    (r"\text{if \# \$ \_ \% \& <}", "if#$_%&<", "if # $ _% & <"),
    (r"a/b * c // d", "a/b∗c//d", "a over b star c over over d"),
    (r"{\rm d}x \mbox{ and } y", "dxandy", "d x and y"),
    (r"\begin{matrix}a&b,c\\d;&e\end{matrix}", "ab,cd;e", "a, b, c; d;, e"),
    (r"\text{Erd\H{o}s}", "Erdős", "Erdős"),
    (r"\half x", "12x", "the fraction 1 over 2 end fraction, x"),
]


def formulas_of(pdf):
    """The characters of each formula that stands after a § sign."""
    found = [[]]
    for _, _, page in characters(pdf):
        for each in page:
            if each["text"] == "§":
                found.append([])
            elif each["tag"] != "Artifact":
                found[-1].append(each)
    return found[1:]


@pytest.fixture
def printed(one_page):
    def make(*formulas):
        text = "\n\n".join(f"§ $${each}$$" for each in formulas)
        course = one_page(text, "proofnotes:\n  macros: {half: '\\frac{1}{2}'}\n")
        return publish(handouts, course)["handouts/index.pdf"]

    return make


def test_each_sign_is_printed_and_spoken(printed):
    pdf = printed(*(latex for latex, _, _ in CASES))
    shown = [sorted(squeezed("".join(c["text"] for c in each))) for each in formulas_of(pdf)]
    assert shown == [sorted(squeezed(signs)) for _, signs, _ in CASES]
    assert [alt for kind, alt in tags(pdf) if kind == "/Formula"] == [c[2] for c in CASES]


def test_scripts_and_fractions_hold_what_tex_gives_them(printed):
    power, quotient = (
        {squeezed(c["text"]): c["matrix"][5] for c in each}
        for each in formulas_of(printed("a^{b+c} d_e f", r"\frac{a+b}{c} d / e"))
    )
    assert power["b"] == power["c"] > power["a"] == power["d"] == power["f"] > power["e"]
    assert quotient["a"] == quotient["b"] > quotient["d"] == quotient["e"] > quotient["c"]


def test_spaces_are_those_of_tex(printed):
    formulas = ["a b", "a + b", "a = b", r"a \, + \, b", r"a \quad b", r"a \bmod b", "a {=} b"]
    eighteenths = []
    for found in formulas_of(printed(*formulas)):
        gaps = (right["x0"] - left["x1"] for left, right in pairwise(found))
        eighteenths.append(round(18 * sum(gaps) / found[0]["size"]))
    assert eighteenths == [0, 8, 10, 14, 18, 10, 0]
