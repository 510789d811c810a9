from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from proofnotes.formulas.tree import Colour
from proofnotes.publishing.palette import DARK, LIGHT

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    values = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    xyz = TO_XYZ @ np.clip(VISION[vision] @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_each_colour_is_legible_as_text(palette):
    assert set(palette.colours) == set(get_args(Colour))
    for colour in (*palette.colours.values(), palette.ink, palette.muted):
        dim, bright = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (colour, palette.paper))
        assert bright / dim >= 4.5, colour


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("vision", VISION)
def test_colours_stay_apart_for_colour_blind_readers(palette, vision):
    for first, second in combinations(palette.colours.values(), 2):
        assert np.linalg.norm(lab(first, vision) - lab(second, vision)) > 15, (first, second)
