"""Figures and drawings of models."""

import contextvars

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch
from sympy import IndexedBase, symbols

from proofnotes import Model, ProofnotesError
from proofnotes.publishing.palette import DARK, LIGHT
from proofnotes.report import draw_graph, figure, shades
from proofnotes.report.style import ROLES, house_style


def drawn(function, **options):
    context = contextvars.copy_context()
    context.run(ROLES.set, {"prior": "purple"})
    return context.run(figure(caption="A caption.", alt="Some words.", **options)(function).record)


def curve(ax):
    ax.plot([0, 1], [1, 2], color="prior")
    ax.contourf(np.eye(3), cmap=shades("prior"))
    ax.set(xlabel="x", ylabel="y")


def test_one_drawing_serves_both_themes_with_the_same_bytes_each_time():
    record = drawn(curve)
    light, dark = record.light_svg.decode(), record.dark_svg.decode()
    assert LIGHT.colours["purple"] in light and DARK.colours["purple"] in dark
    assert not any(colour in dark for colour in (*LIGHT.colours.values(), LIGHT.ink, LIGHT.muted))
    with matplotlib.rc_context({"lines.linewidth": 9, "font.family": "serif"}):
        assert drawn(curve) == record


def test_the_style_does_not_leak_into_other_plots():
    with house_style():
        assert matplotlib.colors.to_hex("blue") == LIGHT.colours["blue"]
    assert matplotlib.colors.to_hex("blue") == "#0000ff"
    assert not matplotlib.colors.is_color_like("ink")


def test_an_axis_with_numbers_needs_a_label_of_its_own_or_a_shared_one():
    def panels(axes):
        for ax in axes:
            ax.plot([0, 1])
            ax.set(xlabel="x")
        axes[0].set(ylabel="y")

    with pytest.raises(ProofnotesError, match="y axis of panel 2 has no label"):
        drawn(panels, panels=(1, 2))
    assert drawn(panels, panels=(1, 2), sharey=True).light_svg.startswith(b"<svg")


def test_a_figure_needs_alt_text_and_something_in_it():
    with pytest.raises(ProofnotesError, match="`alt` must be some words"):
        figure(caption="A caption.", alt=" ")
    with pytest.raises(ProofnotesError, match="is empty"):
        drawn(lambda ax: ax.set(xlabel="x", ylabel="y"))


def test_a_drawn_model_has_the_declared_arrows_plates_and_shading():
    weights, size = symbols("w N")
    inputs, targets = IndexedBase("x"), IndexedBase("y")
    model = Model({weights: [], inputs: [], targets: [weights, inputs]})
    ax = Figure().subplots()
    with house_style():
        draw_graph(ax, model, observed=[targets], plates={inputs: size, targets: size})
    w, x, y = (each for each in ax.patches if isinstance(each, Circle))
    arrows = {
        (each.patchA, each.patchB) for each in ax.patches if isinstance(each, FancyArrowPatch)
    }
    (plate,) = (each.get_bbox() for each in ax.patches if isinstance(each, FancyBboxPatch))
    assert arrows == {(w, y), (x, y)}
    assert [each.get_facecolor()[3] > 0 for each in (w, x, y)] == [False, False, True]
    assert [plate.contains(*each.center) for each in (w, x, y)] == [False, True, True]
    with pytest.raises(ProofnotesError, match="N is not a variable"):
        draw_graph(ax, model, observed=[size])
