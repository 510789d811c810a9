"""Conjugate pairs. The same three derivations serve each model, and compute its own answers."""

from sympy import IndexedBase

from derivations.symbols import (
    N,
    a,
    alpha,
    b,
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
    Beta,
    Derivation,
    Distribution,
    Exponential,
    Gamma,
    Geometric,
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
    write_out,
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
ATTEMPTS = Model({theta: Beta(a, b), tallies: Geometric(theta)})

GAMMA_NAMES, NORMAL_NAMES = ["alpha_N", "beta_N"], ["mu_N", "v_N"]


class Lomax(Distribution):
    """A waiting time whose tail falls as a power."""

    latex = r"\operatorname{Lomax}"
    parameter_names = "shape scale"
    formula = "shape * scale**shape / (x + scale)**(shape + 1)"
    limits = ("0", "oo")
    requires = ("shape > 0", "scale > 0")


def spell_out(d: Derivation, new: object) -> None:
    d.start("p(new | theta)")
    d.apply(use_model, "one observation")
    d.apply(write_out, "look at how θ appears")
    d.start("p(theta)")
    d.apply(use_model, "our choice of prior")
    d.apply(write_out, "θ appears in the same way")


def update(d: Derivation, data: object, names: list[str], label: str | None = None) -> Distribution:
    d.start("p(theta | data)")
    d.proportional("p(data | theta) * p(theta)", theta, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(keep_kernel(theta), "collect what depends on θ")
    return d.match_kernel(theta, "the prior's shape again", names=names, label=label)


def average(d: Derivation, data: object) -> Node:
    d.start("E[theta | data]")
    d.apply(use_model, "average θ over the posterior")
    return d.apply(integrate, "a known shape, times θ")


def predict(d: Derivation, data: object, new: object, label: str | None = None) -> None:
    d.start("p(new | data)")
    d.equals("Integral(p(new | theta) * p(theta | data), theta)", "the model average")
    d.apply(use_model, "our likelihood and the posterior")
    d.apply(integrate, "the same shape once more", label=label)


@derivation("A Poisson likelihood and a Gamma prior", model=COUNTS)
def poisson_model(d: Derivation) -> None:
    spell_out(d, next_toss)


@derivation("The posterior of a Poisson rate", model=COUNTS)
def poisson_posterior(d: Derivation) -> Distribution:
    return update(d, tallies, GAMMA_NAMES, "eq-gamma-poisson")


@derivation("The posterior mean of a Poisson rate", model=COUNTS)
def poisson_mean(d: Derivation) -> Node:
    d.use(poisson_posterior)
    average(d, tallies)
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)")


@derivation("The next count", model=COUNTS)
def poisson_predictive(d: Derivation) -> Distribution:
    d.use(poisson_posterior)
    predict(d, tallies, next_toss)
    d.equals(
        "NegativeBinomial(alpha_N, beta_N / (beta_N + 1)).density(next_toss)",
        "a negative binomial",
        label="eq-negative-binomial",
    )
    return d.distribution()


@derivation("An exponential likelihood", model=WAITS)
def exponential_model(d: Derivation) -> None:
    d.start("p(next_target | theta)")
    d.apply(use_model, "one wait")
    d.apply(write_out, "its mean is 1/θ")


@derivation("The posterior of an exponential rate", model=WAITS)
def exponential_posterior(d: Derivation) -> Distribution:
    return update(d, examples, GAMMA_NAMES, "eq-gamma-exponential")


@derivation("The posterior mean of an exponential rate", model=WAITS)
def exponential_mean(d: Derivation) -> Node:
    d.use(exponential_posterior)
    average(d, examples)
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)")


@derivation("The next wait", model=WAITS)
def exponential_predictive(d: Derivation) -> Distribution:
    d.use(exponential_posterior)
    predict(d, examples, next_target)
    d.equals(
        "Lomax(alpha_N, beta_N).density(next_target)", "a Lomax distribution", label="eq-lomax"
    )
    return d.distribution()


@derivation("The posterior of a normal mean", model=READINGS)
def normal_posterior(d: Derivation) -> Distribution:
    return update(d, examples, NORMAL_NAMES, "eq-normal-normal")


@derivation("The posterior mean of a normal mean", model=READINGS)
def normal_mean(d: Derivation) -> Node:
    d.use(normal_posterior)
    return average(d, examples)


@derivation("The next reading", model=READINGS)
def normal_predictive(d: Derivation) -> Distribution:
    d.use(normal_posterior)
    predict(d, examples, next_target, "eq-next-reading")
    return d.distribution()


@derivation("A normal likelihood and an inverse-Gamma prior", model=ERRORS)
def variance_model(d: Derivation) -> None:
    spell_out(d, next_target)


@derivation("The posterior of a normal variance", model=ERRORS)
def variance_posterior(d: Derivation) -> Distribution:
    return update(d, examples, GAMMA_NAMES, "eq-inverse-gamma-normal")


@derivation("The posterior mean of a normal variance", given=["alpha + N/2 > 1"], model=ERRORS)
def variance_mean(d: Derivation) -> Node:
    d.use(variance_posterior)
    average(d, examples)
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)")


@derivation("The next error", model=ERRORS)
def variance_predictive(d: Derivation) -> Distribution:
    d.use(variance_posterior)
    predict(d, examples, next_target)
    d.equals(
        "StudentT(2*alpha_N, 0, beta_N / alpha_N).density(next_target)",
        "Student's t",
        label="eq-student",
    )
    return d.distribution()


@derivation("The Poisson mean is a blend", model=COUNTS)
def poisson_blend(d: Derivation) -> Node:
    d.use(poisson_posterior)
    d.define("kappa", "beta_ / (N + beta_)", "the prior's share of all the weeks")
    d.start(poisson_mean())
    d.apply(write_out, "the posterior's parameters")
    return d.equals(
        "kappa * labelled(alpha / beta_, 'prior mean')"
        " + (1 - kappa) * labelled(Sum(tallies[i], (i, 1, N)) / N, 'average count')",
        "split the numerator",
    )


@derivation("Precisions add", model=READINGS)
def precisions(d: Derivation) -> Node:
    d.use(normal_posterior)
    d.start("1 / v_N")
    return d.equals("1 / tau**2 + N / sigma**2", "turn the fraction over, and split it")


@derivation("The posterior from runs of failures", model=ATTEMPTS)
def geometric_posterior(d: Derivation) -> Distribution:
    return update(d, tallies, [])
