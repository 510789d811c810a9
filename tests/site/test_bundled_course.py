"""Every page, handout and deck of the bundled course, from one real build."""

import importlib
import json
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

from proofnotes.publishing.pages.placing import label_for
from proofnotes.publishing.settings import load_settings
from proofnotes.report.explorers import Explorer
from proofnotes.report.style import ROLES
from tests.building.courses import REPOSITORY, contents, proofnotes
from tests.printing.reading import (
    RAW_TEX,
    SURVEY,
    has,
    is_ua_1,
    open_deck,
    outside_margins,
    squeezed,
    tags,
    text_of,
)
from tests.site.visiting import Visit, broken_links, moved, served

SETTINGS = load_settings(REPOSITORY)
PAGES = [page.stem for page in SETTINGS.pages]
CHAPTERS = [page.stem for page in SETTINGS.pages[1:] if not page.is_appendix]
HANDOUTS = [*CHAPTERS, "notation", "formula-sheet", "course"]
# Below this many pixels, a formula on a slide cannot be read from the back of a room.
SMALLEST_ON_A_SLIDE = 20


@pytest.fixture(scope="module")
def site(toolchain, tmp_path_factory):
    """A copy of what `make site` builds, which shares its cache."""
    done = proofnotes("build", REPOSITORY)
    assert done.returncode == 0, done.stdout + done.stderr
    return shutil.copytree(SETTINGS.output_dir, tmp_path_factory.mktemp("served") / "notes")


@pytest.fixture(scope="module")
def online(browser, site):
    with served(site) as address:
        visit = Visit(browser, address)
        yield visit
        visit.page.close()


def handout(site, name):
    return (site / "handouts" / f"{name}.pdf").read_bytes()


def numbered(path, captions, lines):
    """Each caption with its number, and each numbered line's reason with its number."""
    page = LexborHTMLParser(path.read_text("utf-8"))
    found = [each.text() for each in page.css(captions)]
    for line in page.css(lines):
        if number := line.css_first(".pn-number, .number"):
            found.append(line.css_first(".pn-reason, .reason").text() + number.text())
    return set(map(squeezed, found))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_no_fault(online, name):
    online.faults.clear()
    assert online.inspect(f"{name}.html") == []


def test_the_ledger_is_nearly_all_proved(site):
    lines = json.loads((site / "ledger.json").read_text("utf-8"))["steps"]
    kinds = Counter(line["kind"] for line in lines)
    steps = Counter(line["status"] for line in lines if line["kind"] == "step")
    assert set(steps) <= {"proved", "tested"}
    assert steps["proved"] >= 0.9 * kinds["step"] and kinds["step"] >= 120
    assert kinds["assumed"] <= 5 and kinds["pitfall"] >= 6


def test_no_link_is_broken(site):
    assert list(broken_links(site)) == []


def test_no_file_holds_a_path_of_this_machine(site):
    assert not [path for path, content in contents(site).items() if bytes(REPOSITORY) in content]


@pytest.fixture
def roles():
    token = ROLES.set(SETTINGS.colours)
    yield
    ROLES.reset(token)


@pytest.mark.parametrize("name", ["coin", "urns", "regression", "integrals"])
def test_sliders_give_the_values_that_python_gives(online, roles, name):
    things = vars(importlib.import_module(f"report.{name}")).items()
    [(key, explorer)] = [(key, each) for key, each in things if isinstance(each, Explorer)]
    figure = online.open(f"{name}.html").locator("#" + label_for("fig", f"{name}.{key}"))
    _, still = explorer.described()
    for index, slider in enumerate(list(still.plot.sliders)):
        arrow = "ArrowLeft" if slider.start == slider.range.high else "ArrowRight"
        values, layers = moved(figure, slider.range.label, arrow, times=3)
        assert values[index] != slider.start
        still.plot.sliders[index] = replace(slider, start=values[index])
    compared = 0
    for layer, drawn in zip(still.plot.layers, layers, strict=True):
        for ours, theirs in (("value", "ys"), ("upper", "ys"), ("lower", "lows")):
            if ours in layer.values:
                wanted = still.heights(layer, ours, np.array(drawn["xs"]))[: len(drawn[theirs])]
                np.testing.assert_allclose(drawn[theirs], wanted, rtol=1e-7, atol=1e-12)
                compared += len(wanted)
    assert compared > 10


@pytest.mark.parametrize("name", CHAPTERS)
def test_nothing_runs_off_a_slide(browser, site, name):
    page, faults = open_deck(browser, site / "slides" / f"{name}.html")
    slides = page.evaluate(SURVEY)
    page.close()
    assert not faults
    assert len(slides) > 5
    assert not [each for slide in slides for each in slide["off"]]
    assert min(slide["smallest"] for slide in slides) >= SMALLEST_ON_A_SLIDE


@pytest.mark.parametrize("name", HANDOUTS)
def test_a_handout_is_accessible_with_no_raw_tex_and_nothing_in_its_margins(site, name):
    pdf = handout(site, name)
    assert not RAW_TEX.findall(text_of(pdf))
    assert not outside_margins(pdf)
    assert is_ua_1(pdf)
    if name != "course":  # which is made of the same pieces
        spoken = [alt for kind, alt in tags(pdf) if kind in ("/Formula", "/Figure")]
        assert spoken
        assert not [alt for alt in spoken if not alt or RAW_TEX.search(alt)]


@pytest.mark.parametrize("name", CHAPTERS)
def test_numbers_agree_in_every_format(site, name):
    on_site = numbered(site / f"{name}.html", "main figcaption.pn-caption", "main .pn-line")
    assert len(on_site) > 3
    for pdf in (handout(site, name), handout(site, "course")):
        assert not [each for each in on_site if not has(pdf, each)]
    assert on_site <= numbered(site / "slides" / f"{name}.html", ".caption", ".line")
