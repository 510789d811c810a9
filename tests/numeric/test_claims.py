"""Model-labelled claims. `benchmarks/checking.py` runs those that are too slow for here."""

import pytest

from benchmarks.checking import CLAIMS, DEFAULT_FILES, Result, claim_of, main, ours, read_rows

QUICK = [row for row in read_rows(CLAIMS / "textbook.jsonl") if row.get("quick")]


@pytest.mark.parametrize("row", QUICK, ids=lambda row: row["id"])
def test_the_search_alone_judges_a_claim_as_labelled(row, searcher):
    claim, given = claim_of(row)
    (searcher.holds if row["holds"] else searcher.refutes)(claim, *given)


def test_published_slips_and_traps_are_all_judged_rightly_and_mostly_proved():
    rows = [row for path in DEFAULT_FILES for row in read_rows(path)]
    results = [Result(row, ours(*claim_of(row)), 0) for row in rows]
    assert [each.row["id"] for each in results if not each.is_right] == []
    proved = sum(each.status == "proved" for each in results)
    assert proved >= 0.9 * sum(row["holds"] for row in rows)


def test_the_benchmark_reports_a_misjudged_claim(tmp_path, capsys):
    path = tmp_path / "claims.jsonl"
    path.write_text(
        '{"id": "mislabelled", "holds": false, "setup": "x = Symbol(\'x\')", '
        '"lhs": "x*(x + 1)", "rel": "==", "rhs": "x**2 + x", "given": []}\n'
    )
    assert main([str(path), "--no-peer"]) == 1
    assert "| proofnotes | 0 of 1 | 1 of 1 | 0 of 0 |" in capsys.readouterr().out
