"""The numbers and pictures of the coin chapter, computed from its derivations."""

import numpy as np

from derivations import coin
from derivations.coin import N, a, b, m, theta
from proofnotes import Beta, at
from proofnotes.report import crosscheck, density, draw_graph, evaluate, explorer, figure, table

# Change these, and every number, figure and table follows.
example = {N: 10, m: 7, a: 4, b: 4}

estimate = at(coin.mle(), example)
average = at(coin.mean(), example)


@figure(
    caption=f"Belief about the bias, before and after {example[m]} heads in {example[N]} tosses.",
    alt="A wide prior curve, and a narrower posterior curve that has moved towards the data.",
)
def beliefs(ax):
    grid = np.linspace(0, 1, 300)
    ax.plot(grid, density(Beta(a, b), grid, example), "--", color="prior", label="prior")
    ax.plot(grid, density(coin.posterior(), grid, example), color="posterior", label="posterior")
    ax.set(xlabel="bias θ", ylabel="density")
    ax.legend()


@figure(caption="The model.", alt="An arrow from the bias to the number of heads.", size=(2, 1.6))
def model(ax):
    draw_graph(ax, coin.COIN, observed=[m], colours={theta: "prior"})


@table(caption="With more tosses, the posterior mean nears the share of heads.")
def more_data():
    yield ["Tosses", "Heads", "Posterior mean"]
    for times in (1, 10, 100):
        inputs = example | {N: times * example[N], m: times * example[m]}
        yield [inputs[N], inputs[m], evaluate(coin.mean(), inputs)]


@explorer(caption="Move the number of heads.", alt="The posterior follows the number of heads.")
def updating(plot):
    plot.x(theta, 0, 1, label="bias θ")
    plot.y(label="density")
    plot.slider(m, 0, example[N], start=example[m], label="heads")
    plot.let({N: example[N], a: example[a], b: example[b]})
    plot.curve(Beta(a, b), "prior", colour="prior", dashed=True)
    plot.curve(coin.posterior(), "posterior", colour="posterior", fill=True)


@crosscheck(of=coin.mean, quantity="the posterior mean", method="a fine grid", tolerance=1e-4)
def by_grid():
    grid = (np.arange(10_000) + 0.5) / 10_000
    heads, tails = example[m], example[N] - example[m]
    weights = grid ** (heads + example[a] - 1) * (1 - grid) ** (tails + example[b] - 1)
    return average, np.average(grid, weights=weights)
