"""One set of colours for formulas, figures and sliders.

Every two stay apart under simulated protanopia, deuteranopia and tritanopia, and text in each has
a contrast of at least 4.5 to 1 on its page.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    """`colours` has a value for each name in `formulas.tree.Colour`, in the order for curves."""

    colours: Mapping[str, str]
    paper: str
    ink: str
    muted: str
    grid: str


LIGHT = Palette(
    colours={
        "blue": "#0c6dcc",
        "orange": "#b05a00",
        "green": "#116c42",
        "purple": "#9a4a9b",
        "red": "#a20026",
        "grey": "#646b75",
    },
    paper="#ffffff",
    ink="#1f2430",
    muted="#59616e",
    grid="#e3e6eb",
)

DARK = Palette(
    colours={
        "blue": "#85c4ff",
        "orange": "#f0ab3c",
        "green": "#55e9b4",
        "purple": "#bc83c4",
        "red": "#ff8478",
        "grey": "#a6a9b0",
    },
    paper="#15181e",
    ink="#e2e5ea",
    muted="#a4acb8",
    grid="#2e343f",
)
