import re

import numpy as np
import pytest
import sympy
from playwright.sync_api import expect
from scipy import stats

from proofnotes import Beta
from proofnotes.errors import ProofnotesError
from proofnotes.report import explorer
from tests.site.sample import AWKWARD, DESIGN, DRAWS, TARGETS
from tests.site.visiting import DESKTOP, PHONE, Visit, broken_links, moved, served


@pytest.fixture
def on_disk(browser, built):
    visit = Visit(browser, built.folder.as_uri() + "/")
    yield visit
    visit.page.close()
    assert not visit.faults


@pytest.fixture
def online(browser, built):
    with served(built.folder) as address:
        visit = Visit(browser, address)
        yield visit
        visit.page.close()
    assert not visit.faults


@pytest.mark.parametrize("address", ["index.html", "coin.html", "part/live.html", "ledger.html"])
def test_a_page_has_no_fault(online, address):
    assert online.inspect(address) == []


def test_the_inspection_can_fail(online):
    online.page.add_init_script("""addEventListener("DOMContentLoaded", () => {
        console.error("planted");
        new Image().src = "missing.png";
        document.querySelector("main").innerHTML += '<p style="width: 60em; color: #eee">Faint</p>';
    })""")
    faults = " ".join(online.inspect("index.html"))
    assert all(
        fault in faults for fault in ("planted", "missing.png", "sideways at 375", "color-contrast")
    )
    online.faults.clear()


def test_no_link_is_broken(built):
    assert list(broken_links(built.folder)) == []


def test_plain_text_comes_out_as_typed(on_disk):
    page = on_disk.open("coin.html")
    for selector in ("#der-coin-mle .pn-reason", ".pn-derivation .pn-title", "#tbl-coin-counts th"):
        assert AWKWARD in page.locator(selector).all_inner_texts()
    assert page.inner_text("#fig-coin-peak figcaption").endswith(AWKWARD)
    assert page.get_attribute("#fig-coin-peak img", "alt") == AWKWARD
    assert AWKWARD in on_disk.open("part/live.html").inner_text("#fig-live-updating .pn-legend")


def test_a_mark_opens_its_evidence(on_disk):
    line = on_disk.open("coin.html").locator("#eq-score")
    expect(line.get_by_text("derivations/coin.py:12")).to_be_hidden()
    line.get_by_role("button", name="Proved").press("Enter")
    expect(line.get_by_text("derivations/coin.py:12")).to_be_visible()
    expect(line.get_by_text("40 points")).to_be_visible()
    expect(line.locator(".pn-evidence .katex")).to_have_count(2)


def test_a_reference_to_another_page_has_a_preview(on_disk):
    page = on_disk.open("index.html")
    page.get_by_role("link", name="Equation 1.1").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("common denominator")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)
    page.get_by_role("link", name="Figure 2.1").focus()
    expect(page.locator(".pn-preview img")).to_have_js_property("naturalWidth", 80)


def test_the_theme_changes_figures_and_formulas_and_is_remembered(on_disk):
    page = on_disk.open("coin.html")
    blue = page.locator('.katex-html [style*="blue"]').first
    expect(blue).to_have_css("color", "rgb(12, 109, 204)")
    page.get_by_title("Toggle dark mode").click()
    on_disk.open("coin.html")
    expect(blue).to_have_css("color", "rgb(133, 196, 255)")
    assert "-dark.svg" in page.get_attribute("#fig-coin-peak img:visible", "src")


@pytest.mark.parametrize("where", ["on_disk", "online"])
def test_search_finds_a_word_on_another_page(request, where):
    page = request.getfixturevalue(where).open("part/live.html")
    page.locator(".aa-Input").press_sequentially("kumquats")
    expect(page.locator(".search-result-link").last).to_have_attribute(
        "href", re.compile(r"coin\.html.*#sec-mle")
    )


def test_sliders_give_the_values_that_python_gives(on_disk):
    page = on_disk.open("part/live.html")

    def figure(name):
        return page.locator(f"#fig-live-{name}")

    sliders, (prior, likelihood, posterior, *_) = moved(figure("updating"), "tosses", "End")
    assert sliders == [301, 1000]
    for layer, shape in ((prior, (301, 699)), (likelihood, (701, 301)), (posterior, (1001, 999))):
        wanted = stats.beta(*shape).pdf(layer["xs"])
        np.testing.assert_allclose(layer["ys"], wanted, rtol=1e-9, atol=1e-200)
    assert page.inner_text("#fig-live-updating .pn-readouts b") in ("0.5", "0.501")

    sliders, layers = moved(figure("urns"), "black balls", "ArrowRight", times=5)
    chances = stats.binom.pmf(8, 10, np.arange(11) / 10)
    for layer in layers:
        np.testing.assert_allclose(layer["ys"], chances / chances.sum(), rtol=1e-12)

    (penalty,), (band, mean, _) = moved(figure("ridge"), "penalty", "End")
    features = np.vander(mean["xs"], 2, increasing=True)
    inverse = np.linalg.inv(DESIGN.T @ DESIGN + 100 * np.eye(2))
    centre = features @ inverse @ DESIGN.T @ TARGETS
    assert penalty == 100
    np.testing.assert_allclose(mean["ys"], centre)
    np.testing.assert_allclose(
        band["lows"], centre - np.diag(features @ inverse @ features.T) ** 0.5
    )

    _, (error,) = moved(figure("sampling"), "samples so far", "End")
    wanted = [abs(DRAWS[: int(count)].mean() - 2 / 3) for count in error["xs"]]
    np.testing.assert_allclose(error["ys"], wanted)


def test_a_slider_may_not_leave_the_conditions_of_its_result():
    N, m = sympy.symbols("N m", integer=True)
    x = sympy.Symbol("x")

    def likelihood(most_heads):
        @explorer(caption="A likelihood.", alt="An arch.")
        def described(plot):
            plot.x(x, 0, 1, label="bias")
            plot.y(label="likelihood")
            plot.slider(m, 0, most_heads, start=3, label="heads")
            plot.let({N: 10})
            plot.curve(Beta(m + 1, N - m + 1))

        return described.described()

    likelihood(10)
    with pytest.raises(ProofnotesError, match=r"fails at .*m = 12"):
        likelihood(12)


def test_a_long_line_is_broken_before_its_signs_on_a_phone(on_disk):
    on_disk.page.set_viewport_size(PHONE)
    left = on_disk.open("coin.html").locator("#der-coin-long .pn-left").first
    starts = left.locator(".pn-break + .pn-break + *").all_text_contents()
    assert starts
    assert set(starts) == {"+"}
    assert left.evaluate("(box) => box.scrollWidth <= box.clientWidth + 1")
    on_disk.page.set_viewport_size(DESKTOP)
    expect(left.locator(".pn-break")).to_have_count(0)


def test_a_tap_enlarges_a_figure_and_the_page_keeps_its_width(on_disk):
    on_disk.page.set_viewport_size(PHONE)
    picture = on_disk.open("coin.html").locator("#fig-coin-peak img:visible")
    picture.click()
    assert picture.bounding_box()["width"] == 600
    assert on_disk.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_macro_changes_typed_formulas_and_no_checked_one(on_disk):
    page = on_disk.open("coin.html")
    typed, checked = page.evaluate(
        r"""["", "pn-checked"].map((kind) => {
            const box = document.createElement("p");
            box.innerHTML = `<span class="math ${kind}">\\gdef\\mu{7}</span>`.repeat(!kind)
                + `<span class="math ${kind}">\\mu</span>`;
            proofnotes.typeset(box);
            return box.lastChild.querySelector(".katex-html").textContent;
        })"""
    )
    assert (typed, checked) == ("7", "μ")


def test_a_row_of_the_ledger_opens_to_its_lines(on_disk):
    row = on_disk.open("ledger.html").locator(".pn-row").first
    expect(row.locator("summary .pn-mark")).to_have_count(3)
    row.locator("summary").press("Enter")
    expect(row.locator(".pn-right .katex")).to_have_count(3)


def test_play_sweeps_its_slider_and_the_cursor_reads_the_plot(on_disk):
    figure = on_disk.open("part/live.html").locator("#fig-live-urns")
    slider = figure.get_by_role("slider")
    figure.get_by_role("button", name="Play").press("Space")
    expect(slider).not_to_have_value("3")
    figure.get_by_role("button", name="Reset").press("Enter")
    expect(slider).to_have_value("3")
    expect(figure.get_by_role("button", name="Play")).to_be_visible()
    figure.locator(".pn-plot").press("ArrowLeft")
    expect(figure.locator(".pn-cursor")).to_contain_text("urn 4 · posterior 0.236")
