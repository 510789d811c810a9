"""What `proofnotes build` publishes of a small course: the same bytes, its text, and no secret."""

import json

import pytest

from tests.building.courses import SETTINGS, contents, proofnotes, write
from tests.printing.reading import SURVEY, has, open_deck, tags, text_of
from tests.site.visiting import Visit, moved

SIGNS = '< & # $ _ % \\ " <b>x</b> $y$ \\alpha'
MARKER = "zebrafish"
DERIVATIONS = f"""
from sympy import Symbol
from proofnotes import derivation

x = Symbol("x", real=True)
SIGNS = {SIGNS!r}

@derivation("Title " + SIGNS)
def square(d):
    d.start("(x + 1)**2")
    return d.equals("x**2 + 2*x + 1", "Reason " + SIGNS, label="eq-square")

@derivation("A {MARKER} lemma")
def {MARKER}_lemma(d):
    d.start("2*(x + 4)")
    return d.equals("2*x + 8", "{MARKER}")

@derivation("The {MARKER} answer")
def {MARKER}(d):
    d.use({MARKER}_lemma)
    d.start("(x + 2)**2")
    return d.equals("x**2 + 4*x + 4", "{MARKER}", label="eq-{MARKER}")
"""
REPORT = f"""
from sympy import Symbol
from derivations import sums
from derivations.sums import SIGNS, x
from proofnotes.report import crosscheck, evaluate, explorer, figure, table

def placeables(words):
    @figure(caption="Figure " + words, alt="Alt " + words)
    def picture(axes):
        axes.plot([0, 1], [0, 1])
        axes.set(xlabel=words.partition(" ")[0], ylabel="y")

    @table(caption="Table " + words)
    def numbers():
        return [["Head " + words], ["Cell " + words]]

    @explorer(caption="Explorer " + words, alt=words)
    def live(plot):
        plot.x(x, 0, 1, label="x")
        plot.y(label="y")
        plot.slider(Symbol("c"), 0, 1, start=0.5, label="Slider " + words)
        plot.curve(Symbol("c") * sums.square(), "Curve " + words)

    return picture, numbers, live

picture, numbers, live = placeables(SIGNS)
{MARKER}_picture, {MARKER}_numbers, {MARKER}_live = placeables("{MARKER}")

@crosscheck(of=sums.{MARKER}, quantity="{MARKER}", method="{MARKER}")
def {MARKER}_check():
    return evaluate(sums.{MARKER}(), {{x: 1}}), 9
"""
PAGE = f"""# Sums

<%= derivation("sums.square") %>

<%= figure("sums.picture") %>

<%= table("sums.numbers") %>

<%= explorer("sums.live") %>

::: {{#exr-square}}
Square it.
:::

::: {{.solution}}
## A {MARKER} heading

The {MARKER} is in @eq-{MARKER}, with a note[^note] and [a file]({MARKER}.txt).

<%= derivation("sums.{MARKER}") %>

<%= figure("sums.{MARKER}_picture") %>

<%= table("sums.{MARKER}_numbers") %>

<%= explorer("sums.{MARKER}_live") %>

<%= crosscheck("sums.{MARKER}_check") %>

```{{.derivation #typed title="{MARKER}"}}
% check: p real
2 (p + 1) &= 2 p + 2 && \\text{{{MARKER}}}
```
:::

[^note]: A {MARKER} footnote.

<!-- {MARKER} -->
"""
BOOK = f"  title: {json.dumps('Book ' + SIGNS)}\n  chapters: [index.qmd, lists.qmd]\n"
COURSE = {
    "_quarto.yml": SETTINGS.partition("  title:")[0] + BOOK,
    "derivations/sums.py": DERIVATIONS,
    "report/sums.py": REPORT,
    "templates/index.qmd": PAGE,
    "templates/lists.qmd": "# Lists\n\n<%= formula_sheet() %>\n\n<%= ledger() %>\n",
    f"templates/{MARKER}.txt": MARKER,
}


def built(root, *options, **variables):
    done = proofnotes("build", root, *options, SOURCE_DATE_EPOCH="1700000000", **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return root


@pytest.fixture(scope="module")
def root(toolchain, tmp_path_factory):
    return built(write(tmp_path_factory.mktemp("course"), COURSE), PYTHONHASHSEED="1")


def with_marker(folder):
    """The files that hold the marker in their name, their bytes, or a PDF's text or tags."""

    def readable(path, content):
        if path.endswith(".pdf"):
            return f"{text_of(content)} {tags(content)}".encode() + content
        return path.encode() + content

    files = contents(folder).items()
    return {path for path, content in files if MARKER.encode() in readable(path, content).lower()}


def test_two_clean_builds_in_different_folders_have_the_same_bytes(root, tmp_path):
    elsewhere = write(tmp_path / "un autre été" / "notes 2", COURSE)
    built(elsewhere, "--jobs", "1", PYTHONHASHSEED="2", TZ="Asia/Tokyo")
    first, second = contents(root / "_site"), contents(elsewhere / "_site")
    assert {"index.html", "handouts/course.pdf", "slides/index.html"} <= first.keys()
    assert [path for path in first | second if first.get(path) != second.get(path)] == []
    ledger = json.loads(first["ledger.json"])
    assert {"proofnotes", "sympy", "quarto"} <= ledger["versions"].keys()
    assert len(ledger["source_hash"]) == 64


def test_a_hidden_solution_is_only_in_the_instructors_edition(root):
    built(root, "--instructor")
    assert with_marker(root / "_site") == set()
    assert not [path for path in contents(root / "_site") if path.endswith((".map", ".qmd", ".py"))]
    assert with_marker(root / "_instructor") >= {
        *("index.html", "lists.html", "search.json", "ledger.json", f"{MARKER}.txt"),
        *("handouts/index.pdf", "handouts/course.pdf", "slides/index.html"),
        f"figures/sums.{MARKER}_picture-dark.svg",
    }


PLACES = ["Book", "Title", "Reason", "Figure", "Table", "Head", "Cell", "Explorer"]
LIVE_PLACES = [*PLACES, "Slider", "Curve"]


def test_signs_come_out_as_typed_on_the_site(browser, root):
    visit = Visit(browser, (root / "_site").as_uri() + "/")
    text = visit.open("index.html").inner_text("body")
    assert [place for place in LIVE_PLACES if f"{place} {SIGNS}" not in text] == []
    assert visit.page.title().endswith(f"Book {SIGNS}")
    assert not visit.faults
    visit.page.close()


def test_signs_come_out_as_typed_on_slides(browser, root):
    page, faults = open_deck(browser, root / "_site/slides/index.html")
    text = " ".join(slide["text"] for slide in page.evaluate(SURVEY))
    assert [place for place in LIVE_PLACES if f"{place} {SIGNS}" not in text] == []
    assert not faults
    page.close()


def test_an_explorer_is_live_on_its_slide(browser, root):
    page, _ = open_deck(browser, root / "_site/slides/index.html")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex((s) => s.querySelector('input')))")
    sliders, [curve] = moved(page.locator(".present figure"), "Slider", "End")
    assert sliders == [1]
    assert curve["ys"] == pytest.approx([(x + 1) ** 2 for x in curve["xs"]])
    page.close()


def test_signs_come_out_as_typed_in_print(root):
    pdf = (root / "_site/handouts/index.pdf").read_bytes()
    assert [place for place in PLACES if not has(pdf, f"{place} {SIGNS}")] == []
    assert ("/Figure", f"Alt {SIGNS}") in tags(pdf)
