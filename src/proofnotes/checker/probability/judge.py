"""Gives a claim about probabilities its verdict."""

from dataclasses import replace

from proofnotes.checker.probability.rules.prover import prove
from proofnotes.checker.probability.search.search import search
from proofnotes.checker.probability.variables import Variables
from proofnotes.checker.proof.prover import prove as prove_scalar
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.errors import UnsupportedError
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node, Truth


def check_probability(claim: Node, setting: Setting) -> Verdict:
    """Judge a claim for every joint that factorises by the graph and meets the hypotheses."""
    try:
        variables = Variables(claim, setting)
        evidence = search(claim, variables)
    except UnsupportedError as error:
        return Verdict(Status.UNDECIDED, Evidence(obstacle=error.message))
    if evidence.refutation:
        return Verdict(Status.REFUTED, evidence)
    if not evidence.points:
        prove_scalar(Truth(True), Setting(tuple(variables.conditions)))  # raises on a contradiction
    if evidence.points and (rules := prove(claim, variables)) is not None:
        return Verdict(Status.PROVED, replace(evidence, obstacle=None), rules)
    return Verdict(Status.UNDECIDED if evidence.obstacle else Status.TESTED, evidence)
