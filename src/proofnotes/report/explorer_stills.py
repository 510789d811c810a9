"""An explorer as print shows it: at the sliders' starting values, computed in Python."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from proofnotes.errors import ProofnotesError
from proofnotes.report.evaluation import evaluate, evaluate_log
from proofnotes.report.explorer_plot import Layer, Plot, Range

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Still:
    plot: Plot
    across: Range
    families: dict[Any, Any]

    def draw(self, axes: "Axes") -> None:
        assert self.plot.up is not None
        xs = np.array(self.across.samples())
        for layer in self.plot.layers:
            self._layer(axes, layer, xs)
        axes.set(xlabel=_literal(self.across.label), ylabel=_literal(self.plot.up["label"]))
        axes.set_xscale("log" if self.across.log else "linear")
        axes.set_yscale("log" if self.plot.up["log"] else "linear")
        if self.across.bars:
            axes.locator_params(axis="x", integer=True)
        else:
            axes.set_xlim(self.across.low, self.across.high)
        if self.plot.up["limits"]:
            axes.set_ylim(self.plot.up["limits"])
        axes.set_title(_literal(self._settings()), loc="left", fontsize=9, wrap=True)
        if axes.get_legend_handles_labels()[0]:
            axes.legend()

    def _settings(self) -> str:
        sliders = [f"{each.range.label} = {each.start:g}" for each in self.plot.sliders]
        readouts = [
            f"{layer.label} = {self._single(layer, 'at'):.{layer.options['digits']}g}"
            for layer in self.plot.layers
            if layer.kind == "readout"
        ]
        return "\n".join(filter(None, [",  ".join(sliders), ",  ".join(readouts)]))

    def _layer(self, axes: "Axes", layer: Layer, xs: Any) -> None:
        look: dict[str, Any] = {"color": layer.colour, "label": _literal(layer.label)}
        if layer.kind == "curve":
            shown = xs <= self._single(layer, "until", np.inf)
            xs, ys = xs[shown], self.heights(layer, "value", xs)[shown]
            axes.plot(xs, ys, linestyle="--" if layer.options["dashed"] else "-", **look)
            if layer.options["fill"]:
                axes.fill_between(xs, ys, color=layer.colour, alpha=0.15, linewidth=0)
        elif layer.kind == "bars":
            group = [each for each in self.plot.layers if each.kind == "bars"]
            width, place = 0.8 / len(group), [each is layer for each in group].index(True)
            lefts = xs - 0.4 + width * place
            axes.bar(lefts, self.heights(layer, "value", xs), width, align="edge", **look)
        elif layer.kind == "band":
            ends = (self.heights(layer, key, xs) for key in ("lower", "upper"))
            axes.fill_between(xs, *ends, alpha=0.2, linewidth=0, **look)
        elif layer.kind == "points":
            count = max(0, int(self._single(layer, "count", len(layer.options["xs"]))))
            axes.plot(layer.options["xs"][:count], layer.options["ys"][:count], "o", **look)
        elif layer.kind == "vertical":
            axes.axvline(self._single(layer, "at"), linestyle=":", linewidth=1.5, **look)

    @property
    def _inputs(self) -> dict[Any, Any]:
        return {each.range.symbol: each.start for each in self.plot.sliders} | self.families

    def _single(self, layer: Layer, key: str, default: float = np.nan) -> float:
        return float(evaluate(layer.values[key], self._inputs)) if key in layer.values else default

    def heights(self, layer: Layer, key: str, xs: Any) -> Any:
        inputs = self._inputs | {self.across.symbol: xs}
        with np.errstate(all="ignore"):
            if layer.options.get("normalise"):
                logs = np.broadcast_to(evaluate_log(layer.values[key], inputs), xs.shape)
                ys = np.exp(logs - logs[np.isfinite(logs)].max(initial=-np.inf))
                finite = np.where(np.isfinite(ys), ys, 0)
                ys = ys / (finite.sum() if layer.kind == "bars" else np.trapezoid(finite, xs))
            else:
                ys = np.broadcast_to(evaluate(layer.values[key], inputs), xs.shape)
        if not np.isfinite(ys).any():
            raise ProofnotesError(
                f"The {layer.kind} {layer.label!r} has no value anywhere at the sliders' starts."
            )
        return np.where(np.isfinite(ys), ys, np.nan)


def _literal(text: str) -> str:
    """Labels are plain text, as on the site, so Matplotlib must not read dollars as mathematics."""
    return text.replace("$", r"\$")
