import re
import shutil

import pytest

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.slides import planning as slides
from tests.printing.awkward import COURSE, SIGNS, publish, write
from tests.printing.reading import SURVEY, open_deck

DECKS = ("slides/derivations.html", "slides/part/syntax.html", "slides/formulas.html")


@pytest.fixture(scope="module")
def files():
    return publish(slides, COURSE)


@pytest.fixture(scope="module")
def site(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    write(files, folder)
    return folder


@pytest.fixture(scope="module")
def surveys(site, browser):
    found = {}
    for deck in DECKS:
        page, faults = open_deck(browser, site / deck)
        found[deck] = page.evaluate(SURVEY), faults
        page.close()
    return found


def words(surveys, part="text"):
    return " ".join(" ".join(slide[part] for slide in surveys[DECKS[0]][0]).split())


def test_there_is_a_deck_for_each_chapter_and_one_copy_of_what_they_share(files):
    assert {path for path in files if path.endswith(".html")} == set(DECKS)
    assert len(set(files.values())) == len(files)


@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_loads_from_disk_and_nothing_runs_off_a_slide(surveys, deck):
    found, faults = surveys[deck]
    assert not faults
    assert len(found) > 3
    assert not [each for slide in found for each in slide["off"]]


def test_the_survey_sees_what_runs_off(site, browser):
    page, _ = open_deck(browser, site / DECKS[0])
    page.add_style_tag(content=".line { font-size: 90px }")
    assert any(slide["off"] for slide in page.evaluate(SURVEY))
    page.close()


def test_a_long_derivation_goes_on_over_slides_at_full_size(surveys):
    parts = [slide for slide in surveys[DECKS[0]][0] if "Many lines" in slide["text"]]
    assert len(parts) >= 4
    assert all(slide["smallest"] > 24 for slide in parts)
    assert re.findall(r"move (\d+)", words(surveys)) == [str(i) for i in range(28)]
    assert re.findall(r"row (\d+)", words(surveys)) == [f"{i}{i}" for i in range(45)]


def test_lines_come_one_at_a_time_and_what_follows_waits(site, browser):
    page, _ = open_deck(browser, site / DECKS[0])
    page.evaluate("Reveal.slide(2)")
    for count in range(4):
        assert page.locator(".present .line.visible").count() == count
        assert not page.locator(".present strong").is_visible()
        page.keyboard.press("ArrowRight")
    assert page.locator(".present strong").is_visible()
    page.close()


def test_what_is_shown_and_what_is_left_to_the_speaker(surveys):
    for shown in ("The opening puzzle", "take-away", "was asked for", "shown in full", "Exercise"):
        assert shown in words(surveys)
    for spoken in ("only spoken", "was kept off"):
        assert spoken not in words(surveys)
        assert spoken in words(surveys, "notes")


@pytest.mark.parametrize("place", ["Title", "Reason", "Caption", "Cell"])
def test_signs_come_out_as_typed(surveys, place):
    assert f"{place} {SIGNS}" in words(surveys)


def test_colours_and_numbers_are_those_of_the_course(site, browser):
    page, _ = open_deck(browser, site / DECKS[2])
    assert page.locator('.katex [style*="color:#b05a00"]').count()
    assert page.locator(".number").all_text_contents().count("(3.2)") == 1
    page.close()


def test_the_bytes_are_the_same_in_another_folder(files, tmp_path):
    assert publish(slides, shutil.copytree(COURSE, tmp_path / "été 2")) == files


def test_a_page_chooses_its_prose_its_sections_and_whether_to_have_a_deck(one_page):
    def deck(header):
        text = "Opening.\n\n## Kept\n\n- Point\n\nPlain.\n\n## Skipped {.off-slides}\n\n- Gone"
        page = one_page(text) / "templates" / "index.qmd"
        page.write_text(f"---\nslides: {header}\n---\n{page.read_text()}")
        html = publish(slides, page.parents[1]).get("slides/index.html", b"").decode()
        return re.sub("<aside.*?</aside>", "", html, flags=re.DOTALL)

    usual = deck("true")
    assert "Point" in usual
    assert not re.search("Plain|Skipped|Gone", usual)
    assert "Plain" in deck("prose")
    assert not deck("false")
    with pytest.raises(ProofnotesError, match=r"index\.qmd:2: `slides:` is true, false or prose"):
        deck("many")


def test_a_bold_statement_stands_alone_and_its_paragraph_is_spoken(one_page):
    text = "Opening.\n\n## Topic\n\nAside. **The width says what we know**, i.e. little. More."
    html = publish(slides, one_page(text))["slides/index.html"].decode()
    shown, _, spoken = html.partition("<aside")
    assert "what we know</strong>, i.e." in shown
    assert not re.search("Aside|More", shown)
    assert re.search("Aside.*More", spoken)


def test_a_draft_is_stamped_and_hides_solutions_and_raw_html(one_page):
    text = '<script src="https://example.org/a.js"></script>\n\n::: {.solution}\nplanted\n:::'
    deck = publish(slides, one_page(text), draft=True)["slides/index.html"].decode()
    assert "Draft" in deck
    assert not re.search(r"planted|example\.org", deck)


def test_a_bad_formula_fails_with_its_line(one_page):
    with pytest.raises(ProofnotesError, match=r"index\.qmd:3: .*\\nosuch"):
        publish(slides, one_page(r"So $a < \nosuch$."))
