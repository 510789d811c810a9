import shutil
from io import BytesIO
from pathlib import Path

import matplotlib
import pytest
from pypdf import PdfReader

from proofnotes.errors import ProofnotesError, SetupError
from proofnotes.publishing.handouts import names
from proofnotes.publishing.handouts import planning as handouts
from proofnotes.publishing.pages.filling import fill
from proofnotes.publishing.palette import LIGHT
from proofnotes.publishing.settings import load_settings
from proofnotes.publishing.toolchain import find_toolchain
from tests.printing.awkward import COURSE, SIGNS, materials, publish
from tests.printing.reading import RAW_TEX, characters, has, is_ua_1, outside_margins, tags, text_of

WHOLE, SHEET = "handouts/course.pdf", "handouts/formula-sheet.pdf"
DERIVATIONS, SYNTAX = "handouts/derivations.pdf", "handouts/part/syntax.pdf"
FORMULAS, ONLY = "handouts/formulas.pdf", "handouts/index.pdf"


def test_there_is_a_pdf_for_each_chapter_the_course_and_the_sheet(pdfs):
    assert set(pdfs) == {WHOLE, SHEET, DERIVATIONS, SYNTAX, FORMULAS}
    first, second = (page.extract_text() for page in PdfReader(BytesIO(pdfs[WHOLE])).pages[:2])
    assert "The Department" in first
    assert "Contents" in second
    assert "Typed formulas" in second
    assert has(pdfs[SHEET], "Maximum likelihood")


def test_a_very_long_course_is_bound_in_volumes(one_page, monkeypatch):
    course = one_page("See @sec-two.")
    (course / "templates/two.qmd").write_text("# Second {#sec-two}\n\nThe end.\n")
    (course / "_quarto.yml").write_text("book: {title: Long, chapters: [index.qmd, two.qmd]}")
    monkeypatch.setattr(names, "MOST_PAGES", 1)
    pdfs = publish(handouts, course)
    first, second = pdfs[WHOLE], pdfs["handouts/course-2.pdf"]
    assert has(first, "Volume 1 of 2") and has(first, "See Chapter 2") and not has(first, "The end")
    assert has(second, "Volume 2 of 2") and has(second, "The end")


def test_no_pdf_has_raw_tex(pdfs):
    assert RAW_TEX.search(r"so $\frac{a}{b}$")
    for pdf in pdfs.values():
        assert not RAW_TEX.findall(text_of(pdf))


@pytest.mark.parametrize("name", [WHOLE, SHEET])
def test_no_text_is_outside_the_margins(pdfs, name):
    assert not outside_margins(pdfs[name])


@pytest.mark.parametrize("shift", ["dx: 420pt", "dy: 660pt"])
def test_the_margin_check_sees_text_that_sticks_out(one_page, shift):
    course = one_page(f"```{{=typst}}\n#move({shift})[sticks out]\n```")
    assert outside_margins(publish(handouts, course)[ONLY])


def test_long_lines_are_broken_with_nothing_lost(pdfs):
    assert has(pdfs[FORMULAS], "+".join(f"a{i}x{i}" for i in range(40)) + "+ω")
    assert has(pdfs[DERIVATIONS], "+".join(f"s{i}2" for i in range(30)))
    [omega] = [c for _, _, found in characters(pdfs[FORMULAS]) for c in found if c["text"] == "𝜔"]
    assert omega["size"] > 10


def test_a_display_taller_than_a_page_goes_on_to_the_next(one_page):
    rows = r" \\ ".join(rf"x &= \frac{{{i}}}{{7}}" for i in range(60))
    pdf = publish(handouts, one_page(rf"$$\begin{{aligned}}{rows}\end{{aligned}}$$"))[ONLY]
    assert has(pdf, "x = 59 7")
    assert not outside_margins(pdf)


def test_relations_line_up(pdfs):
    _, _, found = characters(pdfs[DERIVATIONS])[0]
    signs = [c["x0"] for c in found if c["text"] == "=" and c["size"] > 10]
    assert len(signs) == 3
    assert max(signs) - min(signs) < 0.1


def test_numbers_agree_and_references_across_chapters_read_right(pdfs):
    for name in (WHOLE, DERIVATIONS):
        assert has(pdfs[name], "common denominator (1.1)")
        assert has(pdfs[name], "Figure 1.1 Caption")
    cited = "See Equation 1.1, Figure 1.1, Section 1.1, Maximum likelihood"
    assert has(pdfs[WHOLE], f"{cited} and the first chapter")
    assert has(pdfs[SYNTAX], f"{cited} (Chapter 1) and the first chapter")


@pytest.mark.parametrize("place", ["Title", "Reason", "Caption", "Cell"])
def test_signs_come_out_as_typed(pdfs, place):
    assert has(pdfs[DERIVATIONS], f"{place} {SIGNS}")


def test_unchecked_and_false_lines_say_so(pdfs):
    assert has(pdfs[DERIVATIONS], "Assumed: Reason")
    assert has(pdfs[DERIVATIONS], "False: tempting")
    assert has(pdfs[DERIVATIONS], "Counterexample. Take N = 2, m = 1.")
    assert text_of(pdfs[DERIVATIONS]).count("When") == 5  # once for each derivation
    marks = [alt for kind, alt in tags(pdfs[DERIVATIONS]) if kind == "/Figure"]
    assert marks[:3] == ["definition", "proved", "tested numerically"]


@pytest.mark.parametrize(
    "words",
    [
        "the third week of the Winter term, after MacKay (2003, 3)",
        "A footnote with x2",
        "Signs stay: < & # $ _ % \\ // * @ = + - / a_b [x] 1. λ σ² “quoted” it’s – done.",
        "Mind the ϵ A warning.",
        "Theorem 2.1 Large numbers Averages settle, in ℝ.",
        "First tab One. Second tab Two. Only in print. A skipped level",
        "a2 + b2 = c2 (2.1) and more. 2. An item with a box. Tip Inside a list. 3. The last",
        "Figure 2.2 (a) Left",
        "Table 2.1 A typed table.",
        "Grid Cell Equation 2.1 x1",
        "Raw HTML left cell right cell",
        "References MacKay, David J. C. 2003.",
    ],
)
def test_ordinary_quarto_syntax(pdfs, words):
    assert has(pdfs[SYNTAX], words)


def test_colours_are_kept_and_figures_are_vectors(pdfs):
    def colours(name):
        found = (c for _, _, page in characters(pdfs[name]) for c in page)
        return {bytes(round(255 * part) for part in c["non_stroking_color"]).hex() for c in found}

    blue, orange, green = (LIGHT.colours[name][1:] for name in ("blue", "orange", "green"))
    assert {blue, orange, "008080"} <= colours(FORMULAS)
    assert green in colours(DERIVATIONS)
    assert not any(page.images for page in PdfReader(BytesIO(pdfs[WHOLE])).pages)


def test_pdfs_are_ua_1_with_words_for_each_formula_and_figure(pdfs):
    for pdf in pdfs.values():
        root = PdfReader(BytesIO(pdf)).root_object
        assert is_ua_1(pdf)
        assert root["/Lang"] == "en"
        formulas = [alt for kind, alt in tags(pdf) if kind == "/Formula"]
        assert formulas
        assert all(alt and "\\" not in alt for alt in formulas)
    found = tags(pdfs[WHOLE])
    assert ("/Formula", "equals the score") in found
    assert ("/Formula", "m over N") in found
    assert ("/Formula", "a squared plus b squared equals c squared") in found
    assert ("/Figure", "An arch") in found
    assert ("/Figure", "A wide blue rectangle") in found
    assert {"/H1", "/H2", "/H3", "/TH", "/TOC", "/Caption"} <= {kind for kind, _ in found}


def test_the_bytes_are_the_same_in_another_folder_with_other_fonts(pdfs, tmp_path, monkeypatch):
    copy = shutil.copytree(COURSE, tmp_path / "été 2")
    for path in [*copy.rglob("*.qmd"), copy / "works.bib"]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("TYPST_FONT_PATHS", str(find_toolchain().katex / "fonts"))
    monkeypatch.setenv("TYPST_IGNORE_EMBEDDED_FONTS", "true")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert publish(handouts, copy) == pdfs


def test_the_date_is_source_date_epoch_or_nothing(one_page, monkeypatch):
    def date():
        return PdfReader(BytesIO(publish(handouts, one_page("Hi."))[ONLY])).metadata.creation_date

    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    assert date() is None
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    assert date().timestamp() == 1700000000
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(SetupError, match="SOURCE_DATE_EPOCH"):
        date()


def test_letter_paper_and_a_draft_stamp_on_every_page(one_page):
    pdf = publish(
        handouts, one_page("One.\n\n{{< pagebreak >}}\n\nTwo."), paper="letter", draft=True
    )
    pages = PdfReader(BytesIO(pdf[ONLY])).pages
    assert [(page.mediabox.width, page.mediabox.height) for page in pages] == [(612, 792)] * 2
    assert all("Draft" in page.extract_text() for page in pages)


def test_a_hidden_solution_is_in_no_pdf(pdfs, one_page):
    assert has(
        pdfs[WHOLE], "Exercise 1.1 Two tosses Find the mean. Solution It is the planted marker"
    )
    hidden = publish(handouts, one_page("Asked.\n\n::: {.solution}\nThe planted marker.\n:::"))
    assert all(has(pdf, "Asked") and not has(pdf, "planted") for pdf in hidden.values())


def test_a_course_can_bring_its_own_font(one_page):
    course = one_page("In Tifinagh: ⵣ.", "font-paths: [fonts]\n")
    with pytest.raises(ProofnotesError, match=r"index.qmd:3: .*font-paths"):
        publish(handouts, course)
    (course / "fonts").mkdir()
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), course / "fonts")
    assert has(publish(handouts, course)[ONLY], "ⵣ")


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (r"So $\nosuch{x}$.", r"Undefined control sequence: \\nosuch"),
        (r"$$\frac{a}{$$", "cannot be typeset"),
        (r"It is \textbf{bold}.", r"Raw TeX .*\\textbf\{bold\}"),
        (r"$\underleftarrow{x}$", r"cannot show \\underleftarrow"),
        ("See @eq-missing.", "@eq-missing"),
        ("As @nobody says.", "@nobody is neither a label"),
        ("{{< fa star >}}", "cannot show {{< fa >}}"),
        ("{{< var nothing >}}", "nothing is not in _variables.yml"),
        ("It is `{python} 1 + 1`.", "Inline code is not run"),
        (r"`\hrule`{=latex}", "Raw TeX"),
        ("```{=typst}\n#nosuch()\n```", "unknown variable"),
        ("In 日本.", "fonts have no 日"),
    ],
)
def test_what_cannot_be_printed_fails_with_its_page_and_line(one_page, typed, complaint):
    with pytest.raises(ProofnotesError, match=complaint) as raised:
        publish(handouts, one_page(f"Fine.\n\n{typed}"))
    assert raised.value.exit_status == 1
    assert raised.value.source.file == "templates/index.qmd"
    assert raised.value.source.line == 5 + typed.startswith("```{=typst}")


def test_editing_a_page_changes_only_its_own_job(tmp_path):
    def jobs():
        settings = load_settings(copy)
        return handouts.plan(fill(settings, materials()), settings, find_toolchain()).jobs

    copy = shutil.copytree(COURSE, tmp_path / "course")
    before = jobs()
    page = copy / "templates" / "derivations.qmd"
    page.write_text(page.read_text().replace("The opening", "More words.\n\nThe opening"))
    changed = [old.name for old, new in zip(before, jobs(), strict=True) if old != new]
    assert changed == ["handout: derivations"]
