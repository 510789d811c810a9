"""Arrays of floats whose exponent cannot overflow.

Arithmetic rounds exactly as ordinary floats do. A power, exponential or gamma function whose value
lies outside their range is taken through its logarithm, so 0.3^5000 / B(5001, 11667) keeps about
eleven digits where floats would give 0/0.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

LOG_TWO = np.log(2.0)
SMALLEST = np.finfo(float).tiny


@dataclass(frozen=True)
class Wide:
    """mantissa * 2^exponent. Use it with NumPy's floating-point warnings turned off."""

    mantissa: Array
    exponent: Array

    @staticmethod
    def of(value: ArrayLike, exponent: ArrayLike = 0.0) -> Wide:
        mantissa, extra = np.frexp(np.asarray(value, dtype=float))
        return Wide(mantissa, np.where(mantissa == 0, -np.inf, np.add(exponent, extra)))

    @staticmethod
    def from_log(log: ArrayLike, sign: ArrayLike = 1.0) -> Wide:
        whole = np.where(np.isfinite(log), np.floor(np.divide(log, LOG_TWO)), 0.0)
        return Wide.of(np.multiply(sign, np.exp(log - whole * LOG_TWO)), whole)

    @staticmethod
    def either(direct: Array, log: ArrayLike, sign: ArrayLike = 1.0) -> Wide:
        """The directly computed value where it is in range, and otherwise the one from its log."""
        lost = (np.isinf(direct) | (np.abs(direct) < SMALLEST)) & np.isfinite(log)
        return Wide.from_log(log, sign).where(lost, Wide.of(direct))

    def where(self, condition: ArrayLike, otherwise: Wide) -> Wide:
        return Wide(
            np.where(condition, self.mantissa, otherwise.mantissa),
            np.where(condition, self.exponent, otherwise.exponent),
        )

    @property
    def floats(self) -> Array:
        return self._over(0.0)

    @property
    def in_range(self) -> Array:
        return np.abs(self.exponent) < 1000

    def log(self) -> Array:
        wide = np.log(self.mantissa) + self.exponent * LOG_TWO
        return np.where(self.in_range, np.log(self.floats), wide)

    def _over(self, exponent: ArrayLike) -> Array:
        shift = np.nan_to_num(self.exponent - exponent).clip(-4000, 4000)
        return np.ldexp(self.mantissa, shift.astype(np.int32))

    def __abs__(self) -> Wide:
        return Wide(np.abs(self.mantissa), self.exponent)

    def __neg__(self) -> Wide:
        return Wide(-self.mantissa, self.exponent)

    def __add__(self, other: Wide) -> Wide:
        top = np.maximum(self.exponent, other.exponent)
        return Wide.of(self._over(top) + other._over(top), top)

    def __mul__(self, other: Wide) -> Wide:
        return Wide.of(self.mantissa * other.mantissa, _finite(self.exponent + other.exponent))

    def __truediv__(self, other: Wide) -> Wide:
        return Wide.of(self.mantissa / other.mantissa, _finite(self.exponent - other.exponent))

    def __pow__(self, other: Wide) -> Wide:
        power = other.floats
        sign = np.sign(self.mantissa) ** power
        log = power * abs(self).log()
        ordinary = self.in_range | (self.mantissa == 0)
        return Wide.either(self.floats**power, log, sign).where(ordinary, Wide.from_log(log, sign))


def _finite(exponent: Array) -> Array:
    """Zero's exponent is minus infinity, and says nothing of the result."""
    return np.where(np.isfinite(exponent), exponent, 0.0)
