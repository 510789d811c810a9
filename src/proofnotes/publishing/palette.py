"""One set of colours for formulas, figures and sliders.

The hues follow Okabe and Ito's, which stay apart for colour-blind readers. Each is darkened or
lightened until text in it has a contrast of at least 4.5 to 1 on its page.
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
        "blue": "#0068b0",
        "orange": "#b05a00",
        "green": "#00785a",
        "purple": "#9c4a9e",
        "red": "#b3182b",
        "grey": "#646b75",
    },
    paper="#ffffff",
    ink="#1f2430",
    muted="#59616e",
    grid="#e3e6eb",
)

DARK = Palette(
    colours={
        "blue": "#62b8f0",
        "orange": "#f0ab3c",
        "green": "#3ecfa0",
        "purple": "#dc9ede",
        "red": "#ff8478",
        "grey": "#a4acb8",
    },
    paper="#15181e",
    ink="#e2e5ea",
    muted="#a4acb8",
    grid="#2e343f",
)
