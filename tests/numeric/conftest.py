import pytest

from proofnotes.checker.numeric.search import search
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Setting


class Searcher:
    """Runs the search alone, on claims and conditions given as trees or as SymPy objects."""

    def __call__(self, claim, *given, where_defined=False):
        setting = Setting(tuple(map(from_sympy, given)), where_defined=where_defined)
        return search(from_sympy(claim), setting)

    def holds(self, claim, *given, **options):
        evidence = self(claim, *given, **options)
        assert (evidence.refutation, evidence.obstacle) == (None, None)
        assert evidence.points > 0
        return evidence

    def refutes(self, claim, *given, **options):
        evidence = self(claim, *given, **options)
        assert evidence.refutation, evidence
        return evidence.refutation

    def gives_up(self, claim, *given, **options):
        evidence = self(claim, *given, **options)
        assert evidence.refutation is None
        assert evidence.obstacle
        return evidence.obstacle


@pytest.fixture(scope="session")
def searcher():
    return Searcher()
