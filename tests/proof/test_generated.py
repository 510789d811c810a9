from random import Random

import pytest

from tests.proof.evaluator import is_true
from tests.proof.generated import LAWS, identity, mutant
from tests.proof.notation import rules


@pytest.mark.parametrize("kind", LAWS)
def test_nearly_all_generated_identities_are_proved(kind):
    claims = [identity(kind, Random(seed)) for seed in range(30)]
    assert [line for line in claims if is_true(line) is False] == []
    assert sum(rules(line) is not None for line in claims) >= 27


@pytest.mark.parametrize("kind", LAWS)
def test_no_false_mutant_is_proved(kind):
    random = Random(0)
    mutants = [mutant(identity(kind, random), random) for _ in range(50)]
    false = [line for line in mutants if is_true(line) is False]
    assert len(false) >= 25
    assert [line for line in false if rules(line)] == []
