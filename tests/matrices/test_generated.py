from random import Random

import pytest

from tests.matrices.generated import GIVEN, identity, mutant, seems_true
from tests.matrices.notation import proof


def test_nearly_all_generated_identities_are_proved():
    claims = [identity(Random(seed)) for seed in range(40)]
    assert all(map(seems_true, claims))
    assert sum(proof(claim, *GIVEN) is not None for claim in claims) >= 36


@pytest.mark.parametrize("batch", range(3))
def test_no_false_mutant_is_proved(batch):
    random = Random(batch)
    false = [text for _ in range(30) if not seems_true(text := mutant(identity(random), random))]
    assert len(false) >= 20
    assert [text for text in false if proof(text, *GIVEN)] == []
