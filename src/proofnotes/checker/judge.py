"""Gives a claim its verdict, from the counterexample search and the proof rules."""

from collections.abc import Iterable

import sympy

from proofnotes.checker.numeric.search import search
from proofnotes.checker.proof.prover import prove
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.errors import UnsupportedError
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import unfold


def verify(claim: sympy.Basic, given: Iterable[sympy.Basic] = ()) -> Verdict:
    """Judge an unevaluated SymPy relation, such as `Eq(a, b, evaluate=False)`."""
    try:
        statement, conditions = from_sympy(claim), tuple(map(from_sympy, given))
    except UnsupportedError as error:
        return Verdict(Status.UNDECIDED, Evidence(obstacle=error.message))
    return check(statement, Setting(conditions))


def check(claim: Node, setting: Setting) -> Verdict:
    """Judge a statement. Raises `ContradictionError` where no value meets the conditions."""
    claim = unfold(claim)
    evidence = search(claim, setting)
    if evidence.refutation:
        return Verdict(Status.REFUTED, evidence)
    if evidence.points and (rules := prove(claim, setting)) is not None:
        return Verdict(Status.PROVED, evidence, rules)
    return Verdict(Status.UNDECIDED if evidence.obstacle else Status.TESTED, evidence)
