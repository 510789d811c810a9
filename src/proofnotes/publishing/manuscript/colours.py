"""The colours of handouts and slides, which are always on white."""

from proofnotes.publishing.palette import LIGHT
from proofnotes.publishing.settings import Settings

OWN_COLOURS = {"accent": "#1b4470", "ink": LIGHT.ink, "muted": "#474e5a", "grid": "#c9ced6"}


def formula_colours(settings: Settings) -> dict[str, str]:
    """What `\\textcolor` means by the palette's names, and by the course's roles for them."""
    roles = {role: LIGHT.colours[name] for role, name in settings.colours.items()}
    return roles | dict(LIGHT.colours)
