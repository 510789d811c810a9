import json
from dataclasses import replace

import pytest

from proofnotes.checker.verdict import Status
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.ledger import ledger_json
from proofnotes.publishing.pages.pieces import Figure, Solution, walk
from tests.site.sample import MARKER, derivation, line

SECRET = f'<%= derivation("coin.{MARKER}") %>\n\n<%= figure("coin.secret_picture") %>'


def solution(text=SECRET):
    return f"::: {{.solution}}\n{text}\n:::\n"


def entries(notes):
    return {each["name"]: each for each in json.loads(ledger_json(notes))["derivations"]}


def test_steps_have_their_kind_status_evidence_and_source(notes_of):
    steps = json.loads(ledger_json(notes_of('<%= derivation("coin.mle") %>')))["steps"]
    assert [(each["kind"], each.get("status")) for each in steps[:3]] == [
        ("definition", None),
        ("step", "proved"),
        ("step", "proved"),
    ]
    assert (steps[2]["source"], steps[2]["number"]) == ("derivations/coin.py:12", "1.1")
    assert "40 points" in steps[2]["evidence"]
    assert sum("counterexample" in each for each in steps) == 3


def test_a_derivation_is_as_weak_as_what_it_uses(notes_of):
    top = derivation("coin.top", "Top", line("a", "a"), uses=("coin.built",))
    lost = derivation("coin.lost", "Lost", line("a", "a"), uses=("coin.unknown",))
    found = entries(notes_of("", materials={"coin.top": top, "coin.lost": lost}))
    assert (found["coin.top"]["status"], found["coin.top"]["mark"]) == ("tested", "assumed")
    assert found["coin.lost"]["status"] == "undecided"
    assert found["coin.mle"]["mark"] == "proved"
    assert found["coin.slips"]["mark"] == "pitfall"


def test_no_absolute_path_is_recorded(notes_of, tmp_path):
    source = Source(str(tmp_path / "derivations" / "a.py"), 3)
    record = replace(derivation("a.b", "B", line("a", "a", source=source)), source=source)
    ledger = ledger_json(notes_of("", materials={"a.b": record})).decode()
    assert '"derivations/a.py:3"' in ledger
    assert str(tmp_path) not in ledger


@pytest.mark.parametrize(
    "page",
    [
        solution(),
        f"::: Solutions\n{SECRET}\n:::",
        f":::: {{#sol-a}}\n::: callout-tip\n{SECRET}\n:::\n{MARKER}\n::::",
        f"::: {{.callout-tip .solution title='{MARKER}'}}\n{MARKER}\n:::",
        f"::: {{#exr-a}}\nDo.\n\n{solution()}:::",
        f"1. Do.\n\n    ::: {{.solution}}\n    {MARKER}\n    :::",
        solution(f"```\n:::\n```\n{MARKER}"),
        solution('<%= number("coin.mean") %>'),
    ],
)
def test_a_hidden_solution_leaves_no_trace(notes_of, page):
    notes = notes_of(page)
    assert MARKER not in repr([each.body for each in notes.pages])
    assert MARKER.encode() not in ledger_json(notes)
    assert not notes.sheet.chapters


def test_a_hidden_derivation_still_weakens_one_that_uses_it(notes_of):
    weak = derivation("coin.weak", MARKER, line("a", "a", status=Status.TESTED))
    user = derivation("coin.user", "User", line("a", "a"), uses=("coin.weak",))
    page = '<%= derivation("coin.user") %>\n' + solution('<%= derivation("coin.weak") %>')
    found = entries(notes_of(page, materials={"coin.weak": weak, "coin.user": user}))
    assert list(found) == ["coin.user"]
    assert (found["coin.user"]["status"], found["coin.user"]["uses"]) == ("tested", [])


def test_a_page_overrides_the_course_and_the_instructor_sees_all(notes_of):
    pages = (solution("a"), f"---\nsolutions: hidden\n---\n{solution('b')}")

    def folds(**changes):
        notes = notes_of(*pages, settings="proofnotes: {solutions: folded}", **changes)
        return [e.folded for page in notes.pages for e in page.body if isinstance(e, Solution)]

    assert folds() == [True]
    assert folds(instructor=True) == [False, False]
    with pytest.raises(ProofnotesError, match=r"one.qmd:2: .*Did you mean hidden"):
        notes_of("---\nsolutions: hiden\n---\n")


def test_both_editions_number_alike(notes_of):
    def numbers(**changes):
        notes = notes_of(solution() + '<%= figure("coin.peak") %>', **changes)
        assert not notes.sheet.chapters
        return [
            each.target.number for each in walk(notes.pages[1].body) if isinstance(each, Figure)
        ]

    assert numbers() == ["1.1"]
    assert numbers(instructor=True) == ["1.S1", "1.1"]
