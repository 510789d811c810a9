"""The one look of every figure, and colours by role."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.palette import LIGHT

if TYPE_CHECKING:
    from matplotlib.colors import Colormap

# The `colours` of the course being built, such as {"prior": "blue"}.
ROLES: ContextVar[Mapping[str, str]] = ContextVar("roles", default=MappingProxyType({}))

NEUTRALS = {"paper": LIGHT.paper, "ink": LIGHT.ink, "muted": LIGHT.muted, "grid": LIGHT.grid}

PARAMETERS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": LIGHT.muted,
    "axes.facecolor": "none",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": LIGHT.ink,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.xmargin": 0.02,
    "figure.facecolor": "none",
    "font.size": 10,
    "grid.color": LIGHT.grid,
    "hatch.color": LIGHT.ink,
    "image.cmap": "cividis",
    "legend.edgecolor": "none",
    "legend.facecolor": LIGHT.paper,
    "legend.fontsize": 9,
    "legend.framealpha": 0.7,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "mathtext.fontset": "stix",
    "patch.edgecolor": LIGHT.ink,
    "savefig.dpi": 200,
    "svg.hashsalt": "proofnotes",
    "text.color": LIGHT.ink,
    "xtick.color": LIGHT.muted,
    "xtick.labelsize": 9,
    "ytick.color": LIGHT.muted,
    "ytick.labelsize": 9,
}


def colour_name(role: str) -> str:
    """The palette's name for a role such as "prior", or for one of its own colours."""
    name = ROLES.get().get(role, role)
    if name not in LIGHT.colours:
        raise ProofnotesError(
            f"There is no colour {role!r}. Use one of {', '.join([*ROLES.get(), *LIGHT.colours])}, "
            "or add it under `proofnotes: colours:` in _quarto.yml."
        )
    return name


def shades(role: str) -> "Colormap":
    """A colour map from clear to the role's colour, which suits light and dark pages alike."""
    from matplotlib.colors import LinearSegmentedColormap

    colour = LIGHT.colours[colour_name(role)]
    return LinearSegmentedColormap.from_list(role, [(colour, 0.0), (colour, 0.9)])


@contextmanager
def house_style() -> Iterator[None]:
    """Our style in place of the user's matplotlibrc, with roles as Matplotlib colour names."""
    import matplotlib
    from cycler import cycler

    named = matplotlib.colors.get_named_colors_mapping()
    before = dict(named)
    roles = {role: LIGHT.colours[name] for role, name in ROLES.get().items()}
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(PARAMETERS)
        matplotlib.rcParams["axes.prop_cycle"] = cycler(color=list(LIGHT.colours.values()))
        # One item at a time: that is what clears Matplotlib's cache of colours.
        for name, colour in {**LIGHT.colours, **NEUTRALS, **roles}.items():
            named[name] = colour
        try:
            yield
        finally:
            for name in named.keys() - before.keys():
                del named[name]
            named.update(before)
