"""Reading `_quarto.yml` and users' text files."""

import pytest

from proofnotes.errors import SetupError
from proofnotes.publishing.settings import load_settings
from proofnotes.text_files import read_text
from tests.building.courses import write

BOOK = "book:\n  title: Café\n  chapters:\n    - index.qmd\n"
PAGES = {"index.qmd": "", "templates/coin.qmd": ""}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["", "×", "Gödel’s “$x^2$”\nnaïve\n"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, newline):
    (tmp_path / "a é.txt").write_text(text, encoding, newline=newline)
    assert read_text(tmp_path / "a é.txt") == text


def test_a_book_mixes_templates_with_plain_pages(tmp_path):
    more = (
        "    - part: One\n      chapters: [templates/coin.qmd]\nlang: no\nmetadata-files: [_m.yml]"
    )
    extra = "proofnotes:\n  paper: Letter\n  macros: {R: '\\mathbb{R}'}"
    settings = load_settings(write(tmp_path, PAGES | {"_quarto.yml": BOOK + more, "_m.yml": extra}))
    assert [(each.name, each.is_template) for each in settings.pages] == [
        ("index.qmd", False),
        ("coin.qmd", True),
    ]
    assert (settings.paper, settings.solutions) == ("letter", "hidden")
    assert settings.macros == {"\\R": "\\mathbb{R}"}
    assert settings.quarto["lang"] == "no"
    assert settings.quarto["book"]["chapters"][1] == {"part": "One", "chapters": ["coin.qmd"]}


def test_a_website_has_the_pages_that_quarto_would_render_in_the_order_of_its_sidebar(tmp_path):
    config = "project: {render: ['*.qmd', '!drafts/']}\nwebsite: {sidebar: {contents: [z.qmd]}}"
    others = dict.fromkeys(["a.qmd", "z.qmd", "_part.qmd", "drafts/b.qmd", "README.md"], "")
    settings = load_settings(write(tmp_path, PAGES | others | {"_quarto.yml": config}))
    assert [page.stem for page in settings.pages] == ["index", "z", "a", "coin"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("    - con.qmd", r":5: There is no page con.qmd. Did you mean coin.qmd\?"),
        ("    - index.qmd", ":5: index.html would be made twice"),
        ("    - ../x.qmd", ":5: ../x.qmd is outside"),
        ("  title: Again", ":5: `title` is already set on line 2"),
        ("\xa0\xa0author: Me", ":5: YAML needs a plain space"),
        ("proofnotes:\n  paper:\xa0letter", ":5: YAML needs a plain space"),
        ("proofnotes:\n\tpaper: letter", ":6: .* spaces, not tabs"),
        ("a: [", ":5: This is not valid YAML"),
        ("a: &a [*a]", ":1: This is not YAML that we can read"),
        ("proofnotes: 3", ":5: `proofnotes` must hold"),
        ("proofnotes:\n  solution: shown", r":6: .* Did you mean `solutions`\?"),
        ("proofnotes:\n  solutions: yes", ":6: .* Choose from hidden, folded, shown"),
        ("proofnotes:\n  colours:\n    prior: mauve", ":7: `mauve` is not known"),
        ('proofnotes:\n  macros:\n    v: "\\beta"', ":7: Double quotes swallow"),
        ("profile:\n  default: online", ":5: Quarto's profiles are not supported"),
        ("project:\n  type: manuscript", ":6: .* Choose from book, website"),
        ("project:\n  output-dir: .", ":6: .* holds the course's sources"),
        ("project:\n  output-dir: ..", ":6: .* holds the course's sources"),
        ("project:\n  output-dir: templates/out", ":6: .* holds the course's sources"),
        ("project:\n  output-dir: index.qmd", ":6: .* is a file"),
        ("proofnotes:\n  instructor-dir: _site/answers", ":6: .* separate folders"),
    ],
)
def test_a_wrong_setting_names_its_line(tmp_path, more, message):
    with pytest.raises(SetupError, match=f"^_quarto.yml{message}"):
        load_settings(write(tmp_path, PAGES | {"_quarto.yml": BOOK + more}))
