"""Single steps as people type them: right ones are confirmed, and wrong ones never are."""

from pathlib import Path

import pytest


def rows(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and line[0] != "#"]


@pytest.mark.parametrize("row", rows("identities.txt"))
def test_strict_checking_decides_an_identity(row, verdicts):
    label, step = row.split(" ", 1)
    expected = {"true": "confirmed", "false": "refuted"}[label]
    assert verdicts(f"$${step}$$", strict=True) == [expected]


@pytest.mark.parametrize("step", rows("never_confirmed.txt"))
def test_a_wrong_step_gets_no_tick(step, verdicts):
    assert verdicts(f"$${step}$$")[-1] in ("undecided", "refuted")


@pytest.mark.parametrize("step", rows("never_flagged.txt"))
def test_what_an_author_may_well_mean_raises_no_alarm(step, verdicts):
    found = verdicts(f"$${step}$$")
    assert found
    assert "refuted" not in found


@pytest.mark.parametrize(
    "chain",
    [
        r"z = \int x e^x dx = x e^x - \int e^x dx = x e^x - e^x + C",
        r"z = \int 2 \sin x \cos x \, dx = \sin^2 x + C = -\frac{1}{2} \cos 2x + C",
        r"z = (x^2 \sin x)' = 2x \sin x + x^2 \cos x",
        r"z = \frac{dg}{dx}(x) h(x) + g(x) \frac{dh}{dx}(x) = \frac{d}{dx} (g(x) h(x))",
        r"z = \bm{A}'(\bm{I} + \bm{A}\bm{A}') = (\bm{I} + \bm{A}'\bm{A})\bm{A}'",
        r"z = E(X - c)^2 = E[X^2] - 2c E[X] + c^2",
        r"z = \sum_0^n r \binom{n}{r} p^r (1-p)^{n-r} = np",
        r"z = \arg\max_w p(w | X) = \arg\max_w p(X | w) p(w) = \arg\max_w \log(p(X | w) p(w))",
        r"p(y | \theta) = \binom{n}{y} \theta^y (1-\theta)^{n-y} \propto \theta^y (1-\theta)^{n-y}",
        r"z = \sum_b p(a, b) = \sum_b p(a | b) p(b) = p(a)",
        r"z = \log \mathcal{N}(x | \mu, 1) = -\frac{(x - \mu)^2}{2} + \text{const}",
        r"z = \int_0^2 \mathcal{U}(x | 0, 1) dx = 1",
        r"z = 1.96 \times 0.153 = 0.300",
    ],
)
def test_a_right_chain_is_confirmed_with_no_annotation(chain, verdicts):
    assert set(verdicts(f"$${chain}$$")[1:]) == {"confirmed"}
