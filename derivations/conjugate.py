"""Conjugate pairs. The same three derivations serve each model, and compute its own answers."""

from sympy import IndexedBase

from derivations.symbols import (
    N,
    alpha,
    beta_,
    examples,
    mu_0,
    next_target,
    next_toss,
    sigma,
    tau,
    theta,
)
from proofnotes import (
    Derivation,
    Distribution,
    Exponential,
    Gamma,
    InverseGamma,
    Model,
    Node,
    Normal,
    Poisson,
    derivation,
    integrate,
    keep_kernel,
    simplify,
    use_model,
)

tallies = IndexedBase("y", shape=(N,), integer=True)

COUNTS = Model({theta: Gamma(alpha, beta_), tallies: Poisson(theta), next_toss: Poisson(theta)})
WAITS = Model(
    {theta: Gamma(alpha, beta_), examples: Exponential(theta), next_target: Exponential(theta)}
)
READINGS = Model(
    {
        theta: Normal(mu_0, tau**2),
        examples: Normal(theta, sigma**2),
        next_target: Normal(theta, sigma**2),
    }
)
ERRORS = Model(
    {theta: InverseGamma(alpha, beta_), examples: Normal(0, theta), next_target: Normal(0, theta)}
)


def update(d: Derivation, data: object, label: str) -> Distribution:
    d.start("p(theta | data)")
    d.proportional("p(data | theta) * p(theta)", theta, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(keep_kernel(theta), "keep and collect what depends on θ")
    return d.match_kernel(theta, "the prior's shape again", label=label)


def average(d: Derivation, data: object) -> Node:
    d.start("E[theta | data]")
    d.apply(use_model, "average θ over the posterior")
    return d.apply(integrate, "the same shape, with one more θ")


def predict(d: Derivation, data: object, new: object) -> Node:
    d.start("p(new | data)")
    d.equals("Integral(p(new | theta) * p(theta | data), theta)", "the model average")
    d.apply(use_model, "our likelihood and the posterior")
    return d.apply(integrate, "the same shape, with one more observation")


@derivation("The posterior of a Poisson rate", model=COUNTS)
def poisson_posterior(d: Derivation) -> Distribution:
    return update(d, tallies, "eq-gamma-poisson")


@derivation("The posterior mean of a Poisson rate", model=COUNTS)
def poisson_mean(d: Derivation) -> Node:
    d.use(poisson_posterior)
    return average(d, tallies)


@derivation("The next count", model=COUNTS)
def poisson_predictive(d: Derivation) -> Node:
    d.use(poisson_posterior)
    return predict(d, tallies, next_toss)


@derivation("The posterior of an exponential rate", model=WAITS)
def exponential_posterior(d: Derivation) -> Distribution:
    return update(d, examples, "eq-gamma-exponential")


@derivation("The posterior mean of an exponential rate", model=WAITS)
def exponential_mean(d: Derivation) -> Node:
    d.use(exponential_posterior)
    return average(d, examples)


@derivation("The next wait", model=WAITS)
def exponential_predictive(d: Derivation) -> Node:
    d.use(exponential_posterior)
    return predict(d, examples, next_target)


@derivation("The posterior of a normal mean", model=READINGS)
def normal_posterior(d: Derivation) -> Distribution:
    return update(d, examples, "eq-normal-normal")


@derivation("The posterior mean of a normal mean", model=READINGS)
def normal_mean(d: Derivation) -> Node:
    d.use(normal_posterior)
    return average(d, examples)


@derivation("The next reading", model=READINGS)
def normal_predictive(d: Derivation) -> Node:
    d.use(normal_posterior)
    return predict(d, examples, next_target)


@derivation("The posterior of a normal variance", model=ERRORS)
def variance_posterior(d: Derivation) -> Distribution:
    return update(d, examples, "eq-inverse-gamma-normal")


@derivation("The posterior mean of a normal variance", given=["alpha + N/2 > 1"], model=ERRORS)
def variance_mean(d: Derivation) -> Node:
    d.use(variance_posterior)
    return average(d, examples)


@derivation("The next error", model=ERRORS)
def variance_predictive(d: Derivation) -> Node:
    d.use(variance_posterior)
    return predict(d, examples, next_target)
