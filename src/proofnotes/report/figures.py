"""Figures: drawn once with Matplotlib, and kept as SVG for light and for dark pages."""

import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.materials import FigureRecord
from proofnotes.publishing.palette import DARK, LIGHT
from proofnotes.report.placeable import Placeable, require_text
from proofnotes.report.style import house_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing = Callable[[Any], object]

WIDTH = 6.4
FIRST_ROW_HEIGHT = {1: 3.3, 2: 2.9}
ROW_HEIGHT = 2.4

TO_DARK = {
    **{colour: DARK.colours[name] for name, colour in LIGHT.colours.items()},
    LIGHT.paper: DARK.paper,
    LIGHT.ink: DARK.ink,
    LIGHT.muted: DARK.muted,
    LIGHT.grid: DARK.grid,
    "#000000": DARK.ink,
}


class Figure(Placeable):
    def __init__(self, function: Drawing, options: dict[str, Any]) -> None:
        super().__init__(function)
        self.options = options

    def record(self) -> FigureRecord:
        return draw(self.function, **self.options)

    def _repr_svg_(self) -> str:
        return self.record().light_svg.decode()


def figure(
    *,
    caption: str,
    alt: str,
    panels: tuple[int, int] = (1, 1),
    size: tuple[float, float] | None = None,
    **subplots: Any,
) -> Callable[[Drawing], Figure]:
    """Mark a function that draws on the axes it is given: one, or an array of them for `panels`.

    `size` is in inches. Other options, such as `sharey=True`, go to Matplotlib's `subplots`.
    """
    require_text(caption=caption, alt=alt)
    options = {"caption": caption, "alt": alt, "panels": panels, "size": size, **subplots}
    return lambda function: Figure(function, options)


def draw(
    function: Drawing,
    *,
    caption: str,
    alt: str,
    panels: tuple[int, int] = (1, 1),
    size: tuple[float, float] | None = None,
    **subplots: Any,
) -> FigureRecord:
    import matplotlib.figure
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    rows, columns = panels
    height = FIRST_ROW_HEIGHT.get(columns, ROW_HEIGHT) if rows == 1 else rows * ROW_HEIGHT
    with house_style():
        picture = matplotlib.figure.Figure(size or (WIDTH, height), dpi=72, layout="constrained")
        FigureCanvasSVG(picture)
        function(picture.subplots(rows, columns, **subplots))
        if not any(axes.has_data() or axes.texts for axes in picture.axes):
            raise ProofnotesError(
                "The figure is empty. Draw on the axes that the function is given."
            )
        for number, axes in enumerate(picture.axes, start=1):
            _require_labels(axes, f" of panel {number}" if len(picture.axes) > 1 else "")
        # Left to savefig, the layout would cost a whole extra drawing.
        if layout := picture.get_layout_engine():
            layout.execute(picture)
            picture.set_layout_engine(None)
        file = io.StringIO()
        picture.savefig(
            file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    svg = file.getvalue()
    light = svg[svg.index("<svg") :]
    return FigureRecord(caption, alt, light.encode(), _darkened(light).encode())


def _require_labels(axes: "Axes", which: str) -> None:
    """An axis with numbers on it needs a label: its own, the figure's, or a shared axis's."""
    picture = axes.get_figure(root=True)
    assert picture is not None
    for name, axis, shared, common in (
        ("x", axes.xaxis, axes.get_shared_x_axes(), picture.get_supxlabel()),
        ("y", axes.yaxis, axes.get_shared_y_axes(), picture.get_supylabel()),
    ):
        if not (axes.axison and axis.get_visible() and len(axis.get_majorticklocs())):
            continue
        labels = [getattr(each, f"get_{name}label")() for each in shared.get_siblings(axes)]
        if not (common or any(labels)):
            raise ProofnotesError(
                f'The {name} axis{which} has no label. Add ax.set({name}label="...").'
            )


def _darkened(svg: str) -> str:
    recoloured = re.sub(r"(?<=: )#[0-9a-f]{6}\b", lambda hit: TO_DARK.get(hit[0], hit[0]), svg)
    # Matplotlib leaves out a black fill, which is SVG's default.
    return recoloured.replace("<svg ", f'<svg fill="{DARK.ink}" ', 1)
