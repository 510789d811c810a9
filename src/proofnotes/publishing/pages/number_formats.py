"""Writes a computed number as a lecturer would, rounding exactly and half away from zero."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from proofnotes.deriving.records import Printed
from proofnotes.errors import ProofnotesError

DEFAULT_DIGITS = 3
MOST_DIGITS = 50
# Outside these powers of ten, a number is written as 1.2 × 10^k.
PLAIN_EXPONENTS = range(-4, 7)
GROUPED_FROM = 10_000


def format_number(
    value: Fraction | float,
    digits: int | None = None,
    places: int | None = None,
    percent: bool = False,
    exact: bool = False,
) -> Printed:
    """With no format, a whole number or a short decimal is written in full."""
    _check_format(digits, places, percent, exact)
    if isinstance(value, float) and not math.isfinite(value):
        raise ProofnotesError(f"The number is {value}, and cannot be shown.")
    if exact:
        return _fraction(value)
    # A float means the decimal that it prints as, so 0.125 and 2.675 both round up.
    number = Fraction(str(value)) * (100 if percent else 1)
    if places is not None:
        units = math.floor(abs(number) * 10**places + Fraction(1, 2))
        printed = _plain(Decimal(f"{units if number > 0 else -units}e-{places}"))
    elif digits is None and number.denominator == 1 and abs(number) < 10**15:
        printed = _plain(Decimal(number.numerator))
    else:
        printed = _significant(number, digits)
    if percent:
        return Printed(printed.latex + r"\%", f"{printed.spoken} percent", f"{printed.text}%")
    return printed


def _check_format(digits: int | None, places: int | None, percent: bool, exact: bool) -> None:
    if (digits is not None) + (places is not None) + bool(exact) > 1 or (exact and percent):
        raise ProofnotesError("Choose one of digits, places and exact; exact has no percent form.")
    for name, count, least in (("digits", digits, 1), ("places", places, 0)):
        if count is not None and (type(count) is not int or not least <= count <= MOST_DIGITS):
            raise ProofnotesError(
                f"{name} must be a whole number from {least} to {MOST_DIGITS}, and is {count!r}."
            )


def _fraction(value: Fraction | float) -> Printed:
    if isinstance(value, float):
        raise ProofnotesError(
            f"{value} is not an exact fraction. Give digits or places, or place it with formula()."
        )
    if value.denominator == 1:
        return _plain(Decimal(value.numerator))
    top, bottom = _plain(Decimal(value.numerator)), _plain(Decimal(value.denominator))
    return Printed(
        f"{top.latex}/{bottom.latex}",
        f"{top.spoken} over {bottom.spoken}",
        f"{top.text}/{bottom.text}",
    )


def _significant(number: Fraction, digits: int | None) -> Printed:
    count = digits or DEFAULT_DIGITS
    context = Context(prec=count, rounding=ROUND_HALF_UP)
    rounded = context.divide(number.numerator, number.denominator)
    exponent = rounded.adjusted()
    if digits is not None and rounded:
        rounded = rounded.quantize(Decimal(f"1e{exponent - count + 1}"), context=context)
    if exponent in PLAIN_EXPONENTS:
        return _plain(rounded)
    head, power = _plain(rounded.scaleb(-exponent, context)), _plain(Decimal(exponent))
    return Printed(
        rf"{head.latex} \times 10^{{{exponent}}}",
        f"{head.spoken} times 10 to the {power.spoken}",
        f"{head.text} × 10{str(exponent).translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'))}",
    )


def _plain(number: Decimal) -> Printed:
    written = f"{number:,f}" if abs(number) >= GROUPED_FROM else f"{number:f}"
    return Printed(
        written.replace(",", "{,}"), written.replace("-", "minus "), written.replace("-", "−")
    )
