"""Worked examples and pictures for the chapter on independence."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from derivations import independence
from derivations.symbols import A, B, C, G, N, examples, inputs, theta
from proofnotes import at
from proofnotes.report import crosscheck, draw_graph, figure

BIASES = {"low": independence.LOW, "high": independence.HIGH}
WORDS = 30

_HEAD = sum(BIASES.values()) / 2
_VARIANCE = sum((bias - _HEAD) ** 2 for bias in BIASES.values()) / 2
_BOTH = sum(bias**2 for bias in BIASES.values()) / 2

bag = {
    "head": _HEAD,
    "both": _BOTH,
    "if_independent": _HEAD**2,
    "second": at(independence.second_head(), {}),
    "variance": _VARIANCE,
}
numbers_needed = {"joint": 2**WORDS - 1, "naive": WORDS}

assert bag["second"] > 1.5 * bag["head"], "the first head must make the second much likelier"


@figure(
    caption="Three ways for a path from A to B to pass through C. Observing C blocks the fork and "
    "the chain, and opens the collider.",
    alt="In the fork, arrows leave C for A and B. In the chain, they run from A to C to B. In the "
    "collider, arrows from A and from B meet at C.",
    panels=(1, 3),
    size=(6.4, 1.6),
)
def paths(axes: Any) -> None:
    shapes = {
        "fork": (independence.FORK, (0, 0.8, 0)),
        "chain": (independence.CHAIN, (0.8, 0.4, 0)),
        "collider": (independence.COLLIDER, (0.8, 0, 0.8)),
    }
    for ax, (name, (model, heights)) in zip(axes, shapes.items(), strict=True):
        places = dict(zip((A, C, B), zip((-0.9, 0, 0.9), heights, strict=True), strict=True))
        draw_graph(ax, model, observed=[C], positions=places)
        ax.set_title(name)


@figure(
    caption="Naive Bayes with three features. Every path between two of them passes through the "
    "class.",
    alt="One arrow runs from the class y to each of three shaded features.",
    size=(3.2, 1.6),
)
def naive_graph(ax: Axes) -> None:
    draw_graph(ax, independence.NAIVE_BAYES, observed=independence.FEATURES)


@figure(
    caption="The graphs behind the four standard assumptions. A box stands for N copies of what is "
    "inside it, and the data are shaded.",
    alt="First, G points to each example. Second, theta does. Third, theta and each input point to "
    "that input's output. Fourth, eta points to theta, which points to each example.",
    panels=(1, 4),
    size=(6.4, 2.6),
    width_ratios=(1, 1, 1.75, 1),
)
def four_graphs(axes: Any) -> None:
    plate = {examples: N}
    beside = {theta: (1, -1), inputs: (0, -2), examples: (1, -2)}
    drawings = [
        (independence.ONE_PROCESS, plate, {G: (0, -1), examples: (0, -2)}),
        (independence.ONE_PARAMETER, plate, {theta: (0, -1), examples: (0, -2)}),
        (independence.DISCRIMINATIVE, plate | {inputs: N}, beside),
        (independence.HYPERPARAMETERS, plate, {}),
    ]
    for number, (ax, (model, plates, places)) in enumerate(zip(axes, drawings, strict=True), 1):
        draw_graph(ax, model, observed=plates, plates=plates, positions=places)
        ax.set(title=f"({number})", ylim=(-2.6, 0.4))


@crosscheck(
    of=independence.covariance,
    quantity="the covariance of two tosses of a coin from the bag",
    method="simulating a million draws from the bag",
    tolerance=1e-3,
)
def covariance_by_simulation() -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    biases = random.choice(np.array(list(BIASES.values()), dtype=float), 1_000_000)
    return bag["variance"], np.cov(random.random((2, len(biases))) < biases)[0, 1]
