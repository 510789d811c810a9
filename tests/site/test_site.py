import json
import shutil
from fractions import Fraction

import pytest
from selectolax.lexbor import LexborHTMLParser

from proofnotes.checker.verdict import Status
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.materials import ValueRecord
from proofnotes.publishing.pages.ledger import ledger_json
from tests.site import sample
from tests.site.sample import MARKER, derivation, line, tex


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(sample.COURSE, tmp_path / "copié course")


def rebuilt(built, root, toolchain, materials=(), **changes):
    """The site, and the names of the jobs that differ from those of the first build."""
    _, plan = sample.planned(root, sample.materials() | dict(materials), toolchain, **changes)
    outputs = {job.name: files for job, files in zip(built.jobs, built.outputs, strict=True)}
    stale = [job for job in plan.jobs if job not in built.jobs]
    names = [job.name for job in stale]
    outputs |= zip(names, sample.run(stale, root.parent / "work", toolchain), strict=True)
    return plan.assemble([outputs[job.name] for job in plan.jobs]), names


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_a_hidden_solution_is_nowhere(built, course, toolchain):
    files = {**built.files, "ledger.json": ledger_json(built.notes)}
    assert not [path for path, content in files.items() if MARKER.encode() in content]
    assert not [path for path in files if "secret" in path or path.endswith((".qmd", ".bib"))]
    edition, _ = rebuilt(built, course, toolchain, instructor=True)
    assert {path for path, content in edition.items() if MARKER.encode() in content} >= {
        *("coin.html", "ledger.html", "search.json", "secret.svg"),
        "figures/coin.secret_picture-light.svg",
    }


def test_a_page_rendered_alone_elsewhere_has_the_same_bytes(built, tmp_path, toolchain):
    for job, expected in zip(built.jobs, built.outputs, strict=True):
        if job.name in ("site: index", "site: part/live"):
            assert sample.run([job], tmp_path / job.page, toolchain) == [expected]


def test_the_site_holds_no_path_of_this_machine(built):
    for folder in (built.folder.parents[1], sample.COURSE):
        assert not [path for path, content in built.files.items() if bytes(folder) in content]


def test_a_changed_formula_needs_no_quarto(built, course, toolchain):
    changed = derivation("coin.built", "Built", line("a", "c + 17"))
    files, stale = rebuilt(built, course, toolchain, {"coin.built": changed})
    assert stale == ["formulas: coin"]
    assert b"c + 17" in files["coin.html"]
    assert b"c + 17" in files["ledger.html"]


def test_an_edit_renders_one_page_and_reaches_the_others(built, course, toolchain):
    page = course / "templates/coin.qmd"
    page.write_text(page.read_text().replace("## Max", "$$z$$ {#eq-new}\n\nWombats.\n\n## Max"))
    mean = ValueRecord(tex("1"), Fraction(1, 7))
    files, stale = rebuilt(built, course, toolchain, {"coin.mean": mean})
    assert stale == ["site: coin", "formulas: coin"]
    assert "Equation\xa01.2" in files["index.html"].decode()
    assert b"0.143" in files["search.json"]
    assert b"Wombats" in files["search.json"]


def test_a_reference_leaves_a_grid_table_whole(built, course, toolchain):
    rule = "+-----------+-----------+\n"
    append(course / "index.qmd", f"\n{rule}| @eq-score | @eq-score |\n{rule}")
    files, _ = rebuilt(built, course, toolchain)
    cells = LexborHTMLParser(files["index.html"].decode()).css("main td")
    assert [cell.text(strip=True) for cell in cells] == ["Equation\xa01.1"] * 2


def test_a_new_appendix_renders_alone_and_joins_every_sidebar(built, course, toolchain):
    settings = course / "_quarto.yml"
    settings.write_text(settings.read_text().replace("ledger.qmd", "ledger.qmd, more.qmd"))
    (course / "more.qmd").write_text("# Yet more")
    files, stale = rebuilt(built, course, toolchain)
    assert stale == ["site: more", "formulas: more"]
    assert b'href="../more.html"' in files["part/live.html"]
    assert b'href="more.html" class="pagination-link" rel="next"' in files["ledger.html"]
    assert b'href="ledger.html" class="pagination-link" rel="prev"' in files["more.html"]


def test_the_search_index_has_sections_and_reasons(built):
    entries = {each["href"]: each for each in json.loads(built.files["search.json"])}
    assert entries["coin.html"]["title"] == "1 Tossing a coin with bias λ"
    assert "common denominator" in entries["coin.html#sec-mle"]["text"]
    assert "&lt;/script&gt;" in entries["coin.html#sec-mle"]["text"]
    assert "cited theorem" not in entries["coin.html#sec-mle"]["text"]


def test_a_draft_is_stamped_and_its_undecided_lines_marked(built, course, toolchain):
    open_ = derivation("coin.built", "Open", line("a", "b", status=Status.UNDECIDED))
    files, _ = rebuilt(built, course, toolchain, {"coin.built": open_}, draft=True)
    assert all(b"Draft" in files[f"{page.name}.html"] for page in built.notes.pages)
    assert b"Undecided:" in files["coin.html"]
    assert b"Draft" not in built.files["coin.html"]


def test_bad_formulas_and_citations_stop_the_build(built, course, toolchain):
    append(course / "index.qmd", "\n$\\nosuch x$ and [@nobody]\n")
    broken = derivation("coin.built", "Broken", line("a", r"\frac{1}"))
    with pytest.raises(ProofnotesError) as caught:
        rebuilt(built, course, toolchain, {"coin.built": broken})
    assert "index.qmd:8: This formula cannot be set. Undefined control sequence" in str(
        caught.value
    )
    assert "derivations/coin.py:12: This formula cannot be set" in str(caught.value)
    assert "index.qmd:8: @nobody is neither" in str(caught.value)


def test_quartos_complaint_is_passed_on(built, course, toolchain):
    (course / "index.qmd").write_text("---\ntoc: sideways\n---\n# Preface {-}")
    with pytest.raises(ProofnotesError, match=r"(?s)could not render index.qmd.*sideways"):
        rebuilt(built, course, toolchain)


def test_a_skipped_page_is_left_out(built, toolchain):
    _, plan = sample.planned(sample.COURSE, sample.materials(), toolchain)
    pairs = zip(built.jobs, built.outputs, strict=True)
    files = plan.assemble([output if job.page == "coin" else {} for job, output in pairs])
    assert "coin.html" in files
    assert "ledger.html" not in files


def test_an_existing_website_keeps_what_it_had(tmp_path, toolchain):
    root = sample.write(
        tmp_path / "site",
        {
            "_quarto.yml": """
                project: {type: website, resources: [data]}
                website:
                  title: Mine
                  site-url: https://example.org/mine
                  navbar: {left: [index.qmd, {href: posts/new.qmd, text: Newest}]}
                format:
                  html: {theme: cosmo, css: look.css}
                  pdf: default
            """,
            "_variables.yml": "room: B12",
            "look.css": "h1 {background: url(paper.svg)}",
            "paper.svg": "<svg/>",
            "data/tosses.csv": "1,0",
            "private.txt": "marks",
            "index.qmd": "---\ntitle: Home\nlisting: {contents: posts}\n---\nIn {{< var room >}}.",
            "posts/_metadata.yml": "author: The department",
            "posts/old.qmd": "---\ntitle: Old post\n---\n\\def\\h{1/2}\n\n$\\h$ @eq-score",
            "templates/posts/new.qmd": '---\ntitle: New\n---\n<%= derivation("coin.mle") %>',
        },
    )  # fmt: skip
    _, plan = sample.planned(root, sample.records(), toolchain)
    files = plan.assemble(sample.run(plan.jobs, tmp_path / "work", toolchain))
    home, old = files["index.html"].decode(), files["posts/old.html"].decode()
    assert all(words in home for words in ("In B12", "Newest", "Old post", "posts/new.html"))
    assert all(words in old for words in ("The department", "../posts/new.html#eq-score"))
    assert {"look.css", "paper.svg", "data/tosses.csv"} <= files.keys()
    assert "private.txt" not in files
    assert b"https://example.org/mine/posts/old.html" in files["sitemap.xml"]
    themes = [content for path, content in files.items() if "/bootstrap-" in path]
    assert any(b"#2780e3" in theme for theme in themes)
    assert not any(b"googleapis" in theme for theme in themes)
