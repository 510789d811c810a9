"""Placeable values, tables and crosschecks."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
import sympy

from proofnotes import Beta, ProofnotesError, derivation
from proofnotes.report import crosscheck, table
from proofnotes.report.values import value_record, values_in

x = sympy.Symbol("x", real=True)


@derivation("Doubling")
def doubling(d):
    d.start("x + x")
    return d.equals("2*x", "add")


@pytest.mark.parametrize(
    ("value", "number"),
    [
        (np.int64(7), 7),
        (Fraction(17, 60), Fraction(17, 60)),
        (sympy.Rational(-3, 4), Fraction(-3, 4)),
        (np.float32(0.5), 0.5),
        (sympy.sqrt(2), pytest.approx(math.sqrt(2))),
        (sympy.beta(sympy.Rational(1, 100), sympy.Rational(1, 100)), pytest.approx(199.967577)),
        (sympy.Sum(x, (x, 1, 4)), 10),
        (x + 1, None),
        (Beta(1, 2), None),
        (sympy.Matrix([1, 2]), None),
    ],
)
def test_a_value_has_its_number(value, number):
    assert value_record(value).number == number


def test_fields_and_members_have_dotted_names():
    class Pair(NamedTuple):
        low: int
        high: object

    @dataclass
    class Fit:
        weights: object
        law: object

    found = dict(values_in("m", {"fit": Fit(np.array([3, 4]), Beta(17, 43)), x: Pair(1, [[5]])}))
    numbers = {name: record.number for name in found if (record := value_record(found[name]))}
    assert numbers == {
        "m.fit.weights.1": 3,
        "m.fit.weights.2": 4,
        "m.fit.law": None,
        "m.fit.law.a": 17,
        "m.fit.law.b": 43,
        "m.x.low": 1,
        "m.x.high.1.1": 5,
    }


def test_a_table_rounds_floats_and_keeps_exact_values():
    rows = [["a", "b", "c"], [2 / 3, sympy.Rational(2, 3), 12345]]
    (row,) = table(caption="A table.", places=2)(lambda: rows).record().rows
    assert [cell.latex for cell in row] == ["0.67", r"\frac{2}{3}", "12345"]
    with pytest.raises(ProofnotesError, match="Row 2 has 1 cells"):
        table(caption="A table.")(lambda: [*rows, [1]]).record()


def checked(derived, independent, **options):
    mark = crosscheck(of=doubling, quantity="twice", method="adding", **options)
    return mark(lambda: (derived, independent)).record()


def test_a_crosscheck_records_its_worst_pair():
    record = checked(sympy.Matrix([1, sympy.pi]), [1.0, 3.14], tolerance=0.01)
    assert (record.of, record.derived, record.independent) == (doubling.name, math.pi, 3.14)


@pytest.mark.parametrize(
    ("derived", "independent", "message"),
    [
        ([1, 2], [1, 2.001], "differ by 0.001"),
        ([1, 2], [np.nan, 2], "differ by nan"),
        (np.inf, np.inf, "differ by nan"),
        ([1, 1], 1, "Cannot compare"),
        (1e-20, 5e-9, "shows nothing"),
    ],
)
def test_a_crosscheck_can_fail(derived, independent, message):
    with pytest.raises(ProofnotesError, match=message):
        checked(derived, independent)
