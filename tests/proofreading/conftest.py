"""Proofreading a text, as a file of its own."""

import pytest

from proofnotes.proofreading.proofreader import proofread


@pytest.fixture
def findings(tmp_path):
    def read(text, name="notes.md", **options):
        path = tmp_path / name
        path.write_text(text, "utf-8")
        result = proofread([path], workers=1, **options)
        assert not result.problems
        return result.findings

    return read


@pytest.fixture
def verdicts(findings):
    """Each link's status, with "confirmed" for both proved and tested."""

    def read(text, name="notes.md", **options):
        outcomes = (each.outcome for each in findings(text, name, **options))
        return ["confirmed" if each.passes else each.status.value for each in outcomes]

    return read
