"""Model-labelled claims from textbook statistics, most of them with a false twin."""

import pytest

from benchmarks.checking import OWN_CLAIMS, claim_of, read_rows


@pytest.mark.parametrize("row", read_rows(OWN_CLAIMS), ids=lambda row: row["id"])
def test_claim_is_judged_as_labelled(row, searcher):
    claim, given = claim_of(row)
    (searcher.holds if row["holds"] else searcher.refutes)(claim, *given)
