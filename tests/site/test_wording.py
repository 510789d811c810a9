from dataclasses import replace

import pytest

from proofnotes.deriving.records import CounterexampleRecord, Printed
from proofnotes.publishing.manuscript.wording import counterexample, given, with_symbols
from proofnotes.publishing.materials import CrosscheckRecord
from proofnotes.publishing.pages.pieces import Formula, walk
from proofnotes.publishing.pages.wording import crosscheck_words
from tests.site.sample import HERE, derivation, line, tex


def read(phrase):
    text = "".join(part.text if isinstance(part, Printed) else part for part in phrase)
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("reason", "symbols"),
    [
        ("m counts the heads", "m"),
        ("a head has chance λ, a tail 1 − λ", "λλ"),
        ("a and b are swamped", "ab"),
        ("multiply by −2σ²", "σ"),
        ("since Γ(m + 1) = m Γ(m)", "mmm"),
        ("the coin's bias, e.g. in part (b) or plan C", ""),
    ],
)
def test_symbols_are_found_in_a_reason_and_no_text_is_lost(reason, symbols):
    parts = with_symbols(reason, derivation("c.d", "D", line("a + b", "m + s + e + g")))
    assert "".join(parts) == reason
    assert "".join(parts[1::2]) == symbols


def test_a_heading_gives_the_model_and_the_conditions_and_print_adds_the_domains():
    more = {"model": (tex("m ~ Bin"),), "domains": (tex("a > 0"),)}
    record = derivation("c.d", "D", line("a", "b"), conditions=["m < N"], **more)
    assert read(given(record)) == "Model: m ~ Bin. When m < N."
    assert read(given(record, with_domains=True)) == "Model: m ~ Bin. When m < N, a > 0."


def test_two_points_give_what_they_share_once():
    points = tuple((tex("n = 2"), tex(f"w = {w}")) for w in (0, 1))
    words = read(counterexample(CounterexampleRecord(points, "1", "2"), line("a", "b")))
    assert words.startswith("Take n = 2, and compare w = 0 with w = 1.")


def test_a_claim_of_divergence_has_no_sides():
    found = CounterexampleRecord((), "200", "diverges")
    assert read(counterexample(found, line(None, "I", relation=None))).startswith("It is finite")
    assert "the right side diverges" in read(counterexample(found, line("a", "b")))


def test_a_crosscheck_shows_only_the_digits_that_it_supports():
    record = CrosscheckRecord("c.d", "the mean", "sampling", 0.236256, 0.237912, 0.003, HERE)
    assert "0.236 from the derivation, and 0.238 independently" in crosscheck_words(record)
    assert "all 11 values are confirmed to within 0.003" in crosscheck_words(
        replace(record, count=11)
    )


def test_an_equation_says_what_its_names_stand_for(notes_of):
    more = {"statement": tex("y = k"), "definitions": (tex("k = 2"),)}
    record = derivation("c.d", "D", line("y", "k"), **more)
    notes = notes_of('<%= equation("c.d") %>', materials={"c.d": record})
    [shown] = [each for each in walk(notes.pages[1].body) if isinstance(each, Formula)]
    assert shown.printed.text == "y = k, where k = 2"


@pytest.mark.parametrize(("call", "count"), [("", 2), ("numbered=True", 1)])
def test_the_sheet_can_keep_to_numbered_results(notes_of, call, count):
    notes = notes_of(
        '<%= derivation("coin.mle") %>\n\n<%= derivation("c.d") %>',
        f"<%= formula_sheet({call}) %>",
        materials={"c.d": derivation("c.d", "D", line("a", "b"), statement=tex("a = b"))},
    )
    assert len(notes.sheet.chapters[0].derivations) == count
