"""A slip in any checked line of the course is caught."""

import importlib
import pkgutil
from dataclasses import replace

import numpy as np
import pytest

import derivations
from proofnotes import Status
from proofnotes.checker.judge import check
from proofnotes.checker.numeric import search
from proofnotes.deriving.derivation import Derived
from proofnotes.deriving.records import Kind
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.walk import unfold
from tests.course.evaluator import COMPARISONS, points, value
from tests.course.mutants import mutants

COURSE = {
    each.name: each
    for module in pkgutil.iter_modules(derivations.__path__)
    for each in vars(importlib.import_module(f"derivations.{module.name}")).values()
    if isinstance(each, Derived)
}


def is_still_true(mutant, original, given):
    """By the separate evaluator: it follows from the line that it came from, or holds outright."""
    if isinstance(mutant.right, tree.Link):
        return is_still_true(mutant.right, original.right, given)
    follows = replace(mutant, left=original.right)
    if isinstance(mutant, tree.Relation) and mutant.sign in "<>":
        follows = replace(follows, sign=mutant.sign + "=")
    return holds(follows, given) or (isinstance(mutant, tree.Relation) and holds(mutant, given))


def holds(link, given):
    varying = link.variables if hasattr(link, "variables") else ()
    varying = (link.variable,) if isinstance(link, tree.SameOptimiser) else varying
    for group in points(link, given, 12, varying):
        left, right = (
            np.array([value(side, at) for at in group]) for side in (link.left, link.right)
        )
        match link:
            case tree.Proportional():
                agrees = (left / right > 0).all() and np.allclose(
                    left / right, left[0] / right[0], atol=0
                )
            case tree.UpToConstant():
                agrees = np.allclose(left - right, left[0] - right[0])
            case tree.SameOptimiser():
                agrees = (np.argsort(left) == np.argsort(right)).all()
            case _:
                agrees = COMPARISONS[getattr(link, "sign", "=")](left[0], right[0])
        if not agrees:
            return False
    return True


@pytest.fixture
def unexplained(monkeypatch):
    """Simplifying a counterexample and naming its slip take most of the time, and come after the
    verdict."""
    monkeypatch.setattr(search, "simplest", lambda trial, failure: failure)
    monkeypatch.setattr(search, "slip_behind", lambda trial, failure: None)


@pytest.mark.parametrize("name", COURSE)
def test_each_mutant_is_refuted_or_still_true(name, unexplained):
    for line in COURSE[name].written.lines:
        if line.kind is not Kind.STEP:
            continue
        original, given = unfold(line.claim), tuple(map(unfold, line.setting.given))
        for slip, mutant in mutants(original).items():
            status = check(mutant, line.setting).status
            assert status is Status.REFUTED or is_still_true(mutant, original, given), (
                f"{line.source}: with a wrong {slip}, {printed(mutant).text} is {status}"
            )


def test_the_separate_evaluator_can_say_no():
    for name in ("coin.posterior", "regression.gaussian_mle", "coin.variance_bound"):
        for line in COURSE[name].written.lines:
            original = unfold(line.claim)
            negated = replace(original, right=tree.Neg(original.right))
            assert not is_still_true(negated, original, line.setting.given)
