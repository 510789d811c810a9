from fractions import Fraction

import pytest

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.pages.number_formats import format_number

MEAN = Fraction(154, 505)


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        (MEAN, {}, "0.305"),
        (MEAN, {"digits": 2}, "0.30"),
        (MEAN, {"places": 4}, "0.3050"),
        (MEAN, {"percent": True}, "30.5%"),
        (MEAN, {"exact": True}, "154/505"),
        (-MEAN, {"exact": True}, "−154/505"),
        (0.115315, {"percent": True, "places": 0}, "12%"),
        (Fraction(1010), {}, "1010"),
        (Fraction(1010), {"digits": 2}, "1000"),
        (Fraction(7, 10), {}, "0.7"),
        (Fraction(99900), {}, "99,900"),
        (0.9996, {}, "1.00"),
        (0.9996, {"digits": 3}, "1.00"),
        (Fraction(1, 8), {"places": 2}, "0.13"),
        (2.675, {"places": 2}, "2.68"),
        (-0.0001, {"places": 2}, "0.00"),
        (0, {"digits": 3}, "0"),
        (Fraction(731, 21960000), {}, "3.33 × 10⁻⁵"),
        (Fraction(1, 10**400), {"digits": 2}, "1.0 × 10⁻⁴⁰⁰"),
        (Fraction(1, 3), {"digits": 40}, "0." + "3" * 40),
    ],
)
def test_formats(value, options, text):
    assert format_number(value, **options).text == text


def test_latex_escapes_a_percent_sign():
    assert format_number(Fraction(1, 4), percent=True).latex == r"25\%"


@pytest.mark.parametrize(
    ("value", "options"),
    [
        (0.3, {"exact": True}),
        (MEAN, {"digits": 0}),
        (MEAN, {"digits": 2, "places": 2}),
        (MEAN, {"places": "2"}),
        (float("nan"), {}),
    ],
)
def test_refusals(value, options):
    with pytest.raises(ProofnotesError):
        format_number(value, **options)
