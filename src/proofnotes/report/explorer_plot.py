"""What an author says of a live plot: its axes, its sliders and its layers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.palette import LIGHT
from proofnotes.report.placeable import require_text
from proofnotes.report.style import colour_name

SAMPLES = 401
MOST_BARS = 1000


@dataclass(frozen=True)
class Range:
    """An axis or a slider. With a `step`, only its multiples above `low` are values."""

    symbol: sympy.Symbol
    low: float
    high: float
    label: str
    log: bool
    step: float | None
    bars: bool = False

    def samples(self) -> list[float]:
        if self.bars:
            return list(map(float, range(math.ceil(self.low), math.floor(self.high) + 1)))
        shares = (index / (SAMPLES - 1) for index in range(SAMPLES))
        if self.log:
            values = [self.low * (self.high / self.low) ** share for share in shares]
        else:
            values = [self.low + (self.high - self.low) * share for share in shares]
        return sorted({float(round(each) if self.step else f"{each:.8g}") for each in values})


@dataclass(frozen=True)
class Slider:
    range: Range
    start: float
    colour: str | None
    play: bool


@dataclass(frozen=True)
class Layer:
    """`values` are its expressions by name, and `options` its plain settings."""

    kind: str
    label: str
    colour: str
    values: Mapping[str, Any]
    options: Mapping[str, Any] = field(default_factory=dict)


class Plot:
    def __init__(self) -> None:
        self.across: Range | None = None
        self.up: dict[str, Any] | None = None
        self.sliders: list[Slider] = []
        self.inputs: dict[Any, Any] = {}
        self.layers: list[Layer] = []

    def x(
        self, symbol: sympy.Symbol, low: float, high: float, *, label: str, log: bool = False
    ) -> None:
        self.across = _range(symbol, low, high, label, log, None)

    def y(
        self, *, label: str, limits: tuple[float, float] | None = None, log: bool = False
    ) -> None:
        """Without `limits`, the axis follows the curves."""
        require_text(label=label)
        self.up = {"label": label, "limits": limits and _ends(*limits, log), "log": log}

    def slider(
        self,
        symbol: sympy.Symbol,
        low: float,
        high: float,
        *,
        start: float,
        label: str,
        step: float | None = None,
        log: bool = False,
        colour: str | None = None,
        play: bool = False,
    ) -> None:
        span = _range(symbol, low, high, label, log, step)
        if not span.low <= float(start) <= span.high:
            raise ProofnotesError(f"{symbol} starts at {start}, which is outside {low} to {high}.")
        self.sliders.append(Slider(span, float(start), colour and colour_name(colour), play))

    def let(self, inputs: Mapping[Any, Any]) -> None:
        """Fix symbols: to numbers, lists, matrices, or expressions in the sliders and x."""
        self.inputs.update(inputs)

    def curve(
        self,
        value: object,
        label: str = "",
        *,
        colour: str | None = None,
        dashed: bool = False,
        fill: bool = False,
        normalise: bool = False,
        until: object = None,
    ) -> None:
        options = {"dashed": dashed, "fill": fill, "normalise": normalise}
        self._add("curve", label, colour, {"value": value, "until": until}, options)

    def bars(
        self, value: object, label: str = "", *, colour: str | None = None, normalise: bool = False
    ) -> None:
        self._add("bars", label, colour, {"value": value}, {"normalise": normalise})

    def band(
        self, lower: object, upper: object, label: str = "", *, colour: str | None = None
    ) -> None:
        self._add("band", label, colour, {"lower": lower, "upper": upper})

    def points(
        self,
        xs: Sequence[float],
        ys: Sequence[float],
        label: str = "",
        *,
        colour: str | None = None,
        count: object = None,
    ) -> None:
        if len(xs) != len(ys):
            raise ProofnotesError(f"The points have {len(xs)} values of x and {len(ys)} of y.")
        data = {"xs": list(map(float, xs)), "ys": list(map(float, ys))}
        self._add("points", label, colour or "grey", {"count": count}, data)

    def vertical(self, value: object, label: str = "", *, colour: str | None = None) -> None:
        self._add("vertical", label, colour or "grey", {"at": value})

    def readout(self, value: object, label: str, *, digits: int = 3) -> None:
        require_text(label=label)
        self._add("readout", label, "grey", {"at": value}, {"digits": min(max(digits, 1), 12)})

    def _add(
        self,
        kind: str,
        label: str,
        colour: str | None,
        values: dict[str, Any],
        options: dict[str, Any] | None = None,
    ) -> None:
        taken = [layer.colour for layer in self.layers]
        name = colour_name(colour) if colour else min(LIGHT.colours, key=taken.count)
        given = {key: value for key, value in values.items() if value is not None}
        self.layers.append(Layer(kind, str(label), name, given, options or {}))


def _range(
    symbol: sympy.Symbol, low: float, high: float, label: str, log: bool, step: float | None
) -> Range:
    require_text(label=label)
    if not isinstance(symbol, sympy.Symbol):
        raise ProofnotesError(f"An axis or a slider needs a plain symbol, and {symbol} is not one.")
    if step is not None and not float(step) > 0:
        raise ProofnotesError(f"The step of {symbol} must be positive, and is {step}.")
    step = float(step) if step else 1.0 if symbol.is_integer else None
    return Range(symbol, *_ends(low, high, log), label, log, step)


def _ends(low: float, high: float, log: bool) -> tuple[float, float]:
    if not (0 if log else -math.inf) < float(low) < float(high) < math.inf:
        rule = "0 < low < high on a log scale" if log else "finite ends, with low < high"
        raise ProofnotesError(f"The range {low} to {high} needs {rule}.")
    return float(low), float(high)
