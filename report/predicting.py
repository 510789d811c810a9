"""Worked examples and pictures for the chapter on predicting."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from derivations import coin, predicting
from derivations.symbols import M, N, a, b, h, lam, m, next_toss
from proofnotes import Beta, Binomial, at
from proofnotes.report import crosscheck, density, draw_graph, evaluate, figure, table

PUZZLE = {N: 2, m: 2, a: 1, b: 1}
RUN = 3
PRIORS = [(1, 1), (3, 3), (100, 1), (0.01, 0.01)]
AHEAD = {N: 10, m: 7, a: 1, b: 1, M: 50}
TRUE_BIAS, SIMULATED_PRIOR = 0.7, {a: 3, b: 3}

# With no tails the posterior has no peak inside the interval, and the MLE's end case applies.
puzzle = {
    "tosses": PUZZLE[N],
    "plug_in": at(coin.mle_all_heads(), PUZZLE),
    "bayes": at(predicting.next_head(), PUZZLE),
}
after_run = [
    at(predicting.next_head(), {N: RUN, m: RUN, a: heads, b: tails}) for heads, tails in PRIORS
]

_FUTURE_HEADS = np.arange(AHEAD[M] + 1)
_BAYES = evaluate(predicting.several_tosses(), AHEAD | {h: _FUTURE_HEADS})
_PLUG_IN = density(Binomial(M, predicting.plug_in()), _FUTURE_HEADS, AHEAD)


def _sd(chances: Any) -> float:
    return float(np.sqrt(chances @ (_FUTURE_HEADS - chances @ _FUTURE_HEADS) ** 2))


ahead = {"bayes_sd": _sd(_BAYES), "plug_in_sd": _sd(_PLUG_IN)}

assert PUZZLE[m] == PUZZLE[N] and PUZZLE[a] == PUZZLE[b] == 1, "the puzzle's MAP must be its MLE"
assert after_run[1] < after_run[0] < after_run[2] < after_run[3], "the text ranks the four priors"
assert ahead["bayes_sd"] > 1.5 * ahead["plug_in_sd"], "the predictive must be clearly wider"


@figure(
    caption="The coin's model. The past heads m are observed, and so shaded. The next toss and the "
    "number of future heads h depend on them only through the bias λ.",
    alt="Arrows lead from the bias to the past heads, to the next toss and to the future heads.",
    size=(3.2, 1.6),
)
def graph(ax: Axes) -> None:
    positions = {lam: (1, 0), m: (0, -1), next_toss: (1, -1), h: (2, -1)}
    draw_graph(ax, coin.COIN, observed=[m], positions=positions, colours={lam: "posterior"})


@figure(
    caption=f"The posterior after {PUZZLE[m]} heads in {PUZZLE[N]} tosses, from the flat prior. "
    "MAP predicts with its peak, and Bayes with its balance point.",
    alt="A density that rises to its peak at a bias of 1. Its mean lies well to the left.",
)
def mode_and_mean(ax: Axes) -> None:
    biases = np.linspace(0.001, 0.999, 200)
    heights = density(coin.posterior(), biases, PUZZLE)
    ax.plot(biases, heights, color="posterior", label="posterior")
    ax.fill_between(biases, heights, color="posterior", alpha=0.15, linewidth=0)
    ax.axvline(float(puzzle["bayes"]), color="predictive", label="Bayes: the mean")
    ax.axvline(float(puzzle["plug_in"]), linestyle="--", color="estimate", label="MAP: the peak")
    ax.set(xlabel=r"bias $\lambda$", ylabel="density", xlim=(0, 1.02))
    ax.legend(loc="upper left")


@table(caption=f"The chance of another head after {RUN} heads in {RUN} tosses.", places=3)
def pseudo_counts() -> Iterator[list[object]]:
    yield ["Prior", "Imagined heads", "Imagined tails", "Next head", "As a decimal"]
    for (heads, tails), chance in zip(PRIORS, after_run, strict=True):
        yield [Beta(heads, tails), f"{heads:g}", f"{tails:g}", chance, float(chance)]


def _mle(tosses: int, heads: int) -> Any:
    case = {0: coin.mle_no_heads, tosses: coin.mle_all_heads}.get(heads, coin.mle)
    return evaluate(case(), {N: tosses, m: heads})


@figure(
    caption=f"Three predictions of the next head, along one simulated run of a coin with bias "
    f"{TRUE_BIAS}. The prior is Beta({SIMULATED_PRIOR[a]}, {SIMULATED_PRIOR[b]}).",
    alt="The MLE swings widely at first, MAP less and Bayes least. After about a hundred tosses "
    "the three lines cannot be told apart.",
)
def converging(ax: Axes) -> None:
    tosses = np.unique(np.geomspace(1, 1000, 150).round().astype(int))
    heads = np.cumsum(np.random.default_rng(2).random(tosses[-1]) < TRUE_BIAS)[tosses - 1]
    inputs = SIMULATED_PRIOR | {N: tosses, m: heads}
    ax.axhline(TRUE_BIAS, color="truth", linewidth=1, label="true bias")
    ax.plot(tosses, list(map(_mle, tosses, heads)), ":", color="estimate", label="MLE")
    ax.plot(tosses, evaluate(predicting.plug_in(), inputs), "--", color="estimate", label="MAP")
    ax.plot(tosses, evaluate(predicting.next_head(), inputs), color="predictive", label="Bayes")
    ax.set(xscale="log", xlabel="tosses $N$", ylabel="chance of a head", xlim=(1, tosses[-1]))
    ax.legend()


@figure(
    caption=f"Heads in the next {AHEAD[M]} tosses, after {AHEAD[m]} heads in {AHEAD[N]} from the "
    "flat prior.",
    alt="The plug-in binomial is a narrow peak. The beta-binomial is about twice as wide, with a "
    "long tail towards few heads.",
)
def spread(ax: Axes) -> None:
    ax.bar(_FUTURE_HEADS, _BAYES, color="predictive", alpha=0.6, label="Bayes: beta-binomial")
    ax.plot(_FUTURE_HEADS, _PLUG_IN, "o--", ms=3, lw=1, color="estimate", label="MAP: binomial")
    ax.set(xlabel="future heads $h$", ylabel="probability")
    ax.legend(loc="upper left")


@crosscheck(
    of=predicting.next_head,
    quantity=f"the chance of a head after {PUZZLE[m]} heads in {PUZZLE[N]}",
    method="simulating many coins, and tossing again those that began as ours did",
    tolerance=0.003,
)
def next_head_by_simulation() -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    biases = random.beta(PUZZLE[a], PUZZLE[b], 1_000_000)
    alike = biases[random.binomial(PUZZLE[N], biases) == PUZZLE[m]]
    return puzzle["bayes"], np.mean(random.random(len(alike)) < alike)


@crosscheck(
    of=predicting.several_tosses,
    quantity=f"the chance of each number of heads in {AHEAD[M]} more tosses",
    method="averaging binomials over a grid of biases",
)
def several_tosses_by_grid() -> tuple[Any, Any]:
    biases = np.linspace(0, 1, 2001)
    prior = stats.beta.pdf(biases, AHEAD[a], AHEAD[b])
    weights = prior * stats.binom.pmf(AHEAD[m], AHEAD[N], biases)
    binomials = stats.binom.pmf(_FUTURE_HEADS[:, None], AHEAD[M], biases)
    return _BAYES, np.average(binomials, axis=1, weights=weights)
