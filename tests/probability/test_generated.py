from random import Random

import pytest

from tests.probability.generated import as_paths, graph, is_true, law, mutant
from tests.probability.models import by_rules_alone, verdict


@pytest.mark.parametrize("seed", range(20))
def test_a_law_is_proved_on_any_graph(seed):
    random = Random(seed)
    parents, text = graph(random), law(random)
    assert is_true(text, parents)
    assert verdict(text, as_paths(parents)).status == "proved"


@pytest.mark.parametrize("seed", range(60))
def test_a_mutant_is_judged_as_the_whole_table_says(seed):
    random = Random(seed)
    parents, text = graph(random), mutant(law(random), random)
    if is_true(text, parents):
        assert verdict(text, as_paths(parents)).status.passes
    else:
        assert by_rules_alone(text, as_paths(parents)) is None
        assert verdict(text, as_paths(parents)).status == "refuted"
