import json

import pytest

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.pages.pieces import Float, Formula, Heading, Math, Reference, walk


def found(notes, kind):
    return [piece for page in notes.pages for piece in walk(page.body) if isinstance(piece, kind)]


def markdown(notes):
    return "".join(found(notes, str))


@pytest.mark.parametrize(
    "text",
    [
        "{{< pagebreak >}} and {{< meta title >}} and {% raw %} and {#a} and {{ b }}",
        "It costs $5 and $6, or \\$x\\$. Write to a@fig-b.org or see https://a.org/@fig-c.",
        "`@fig-a $x$` and ``a ` @eq-b``",
        "````\n::: {.solution}\n# @fig-a\n```\n$$x$$\n````",
        "[a span]{.smallcaps} [@mackay, p. 3] ^[a note] *a* 5% & <b>b</b>",
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n: No label",
    ],
)
def test_ordinary_markdown_passes_through(notes_of, text):
    assert markdown(notes_of(text)).strip() == text


def test_latex_passes_through(notes_of):
    notes = notes_of("$x^{{2}}$ $$\\frac{{a}+b}{c} \\text{ if $d$}$$\n\\begin{align}a\\end{align}")
    assert [each.latex for each in found(notes, Math)] == [
        "x^{{2}}",
        "\\frac{{a}+b}{c} \\text{ if $d$}",
        "\\begin{align}a\\end{align}",
    ]
    assert notes.typed_displays == 2


def test_a_number_suits_its_place(notes_of):
    number = '<%= number("coin.mean", percent=True) %>'
    notes = notes_of(f"---\ntitle: At {number}\n---\n{number}, `{number}`, $p = {number}$")
    assert notes.pages[1].title == "At 30.5%"
    assert markdown(notes).strip() == "30.5%, `30.5%`,"
    assert found(notes, Math)[0].latex == r"p = {30.5\%}"


def test_placed_displays_are_not_counted_as_typed(notes_of):
    notes = notes_of('<%= equation("coin.mle") %> <%= formula("coin.mle", display=True) %>')
    assert [each.printed.latex for each in found(notes, Formula)] == [
        r"\hat\lambda = \frac{m}{N}",
        r"\frac{m}{N}",
    ]
    assert notes.typed_displays == 0


def test_typed_and_placed_things_share_their_numbers(notes_of):
    notes = notes_of(
        "# One\n@eq-score @Eq-a [-@eq-b] [line @eq-b] [@fig-a; @fig-coin-peak] @fig-left\n"
        "@sec-deep. @sec-two @sec-aside @tbl-a @exr-a @der-coin-mle @lst-a",
        '# Two\n## A\n## Aside {#sec-aside -}\n## B\n### C {#sec-deep}\n$$a$$ {#eq-a}\n\n'
        '<%= derivation("coin.mle") %>\n<%= derivation("coin.mle") %>\n$$b$$\n{#eq-b}\n\n'
        "::: {#fig-a}\n![Left](a.png){#fig-left}\n\nBoth\n:::\n\n"
        '<%= figure("coin.peak") %>\n\n|a|\n|-|\n|1|\n\n: Caption {#tbl-a}\n\n'
        '::: {#exr-a}\nDo.\n:::\n\n```{#lst-a .python lst-cap="Code"}\nx\n```\n',
        files={"a.png": b"picture"},
    )  # fmt: skip
    assert [each.text.replace("\xa0", " ") for each in found(notes, Reference)] == [
        *("Equation 2.2", "Equation 2.1", "2.3", "line 2.3", "Figure 2.1", "Figure 2.2"),
        *("Figure 2.1 (a)", "Section 2.2.1", "Chapter 2", "Aside", "Table 2.1", "Exercise 2.1"),
        *("Maximum likelihood for a coin", "Listing 2.1"),
    ]
    assert notes.pages[2].resources == {"a.png": b"picture"}


def test_a_callouts_heading_is_no_section(notes_of):
    notes = notes_of("# One\n::: callout-tip\n## Title\n:::\n\nUnderlined\n---\n\n## [a]{.b}")
    assert [(each.target.number, each.target.title) for each in found(notes, Heading)] == [
        ("1.1", "Underlined"),
        ("1.2", "[a]{.b}"),
    ]


def test_a_multiline_table_stays_whole(notes_of):
    table = "-------\n a   b\n--- ---\n 1   2\n\n 3   4\n-------"
    (float_,) = found(notes_of(f"Before.\n\n{table}\n\n: Caption {{#tbl-a}}\n\nAfter."), Float)
    assert "".join(float_.body).strip() == table


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<%= derivation("coin.mel") %>', "Did you mean coin.mle"),
        ('<%= figure("nothing") %>', "The nearest names are coin."),
        ('<%= figure("coin.mle") %>', 'Place it with derivation("coin.mle")'),
        ('<%= derivaton("coin.mle") %>', "Did you mean derivation?"),
        ("<%= derivation(coin.mle) %>", "`coin` is not known"),
        ('<%= number("coin.mean", digit=2) %>', "'digit'"),
        ("<%= ledger %>", "Call the function"),
        ("<%= 1 / 0 %>", "division by zero"),
        ("<% if %>", "cannot be read"),
        ('<% include "missing.qmd" %>', "no file templates/missing.qmd"),
        ('<% include "one.qmd" %>', "without end"),
        ("{{< include missing.qmd >}}", "no such file"),
        ("{{< include one.qmd >}}", "includes itself"),
        ("See @sec-on.", "Did you mean @sec-one"),
        ("[a](tow.qmd)", "leads to no page"),
        ("![a](missing.png)", "was not found"),
        ("::: {.solution}\nNever closed.", "never closed"),
        ("> ::: {.solution}\n> Quoted.\n> :::", "could not be hidden"),
        ("## Answer {.solution}", "could not be hidden"),
        ("An [answer]{.solution}.", "could not be hidden"),
        ('$<%= table("coin.counts") %>$', "line of its own"),
        ("$$a$$ {#eq-a} $$b$$ {#eq-a}", "already used"),
        ("::: a\n" * 100, "nested more than"),
    ],
)
def test_a_fault_names_its_line(notes_of, text, words):
    with pytest.raises(ProofnotesError) as caught:
        notes_of(f"# One\n\n{text}\n")
    assert str(caught.value).startswith("templates/one.qmd:3: ")
    assert words in str(caught.value)


def test_the_faults_of_all_pages_come_together(notes_of):
    with pytest.raises(ProofnotesError, match=r"(?s)one.qmd:1.*_part.qmd:2"):
        notes_of(
            "<%= a %>", "{{< include _part.qmd >}}", files={"templates/_part.qmd": "\n<%= b %>"}
        )


def test_windows_files_read_the_same(notes_of):
    text = "---\ntitle: Café\n---\n## A {#sec-a}\n\n$$\na\n$$ {#eq-a}\n\n::: {.solution}\nx\n:::\n"
    clean = notes_of(text).pages[1]
    saved = notes_of(text.replace("\n", "\r\n").encode("utf-8-sig")).pages[1]
    assert (saved.title, saved.body) == (clean.title, clean.body)


def test_a_notebook_shows_its_saved_outputs(notes_of):
    cells = [
        {"cell_type": "markdown", "source": ["# Saved\n", "$$a$$ {#eq-saved}"]},
        {"cell_type": "code", "source": ["6 * 7"], "outputs": [{"data": {"text/plain": ["42"]}}]},
    ]
    files = {
        "_quarto.yml": "book:\n  chapters: [index.qmd, one.qmd, saved.ipynb]",
        "saved.ipynb": json.dumps({"cells": cells}),
    }
    notes = notes_of("@eq-saved", files=files)
    assert found(notes, Reference)[0].target.number == "2.1"
    assert "```python\n6 * 7\n```\n\n```\n42\n```" in markdown(notes)
