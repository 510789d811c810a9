"""When the posterior has no familiar form: grids, sampling, and simpler stand-ins."""

from sympy import Rational

from derivations.symbols import D, N, draws, lam, m, mu_0, tau, theta, theta_hat
from derivations.why import ANY_MODEL
from proofnotes import (
    Derivation,
    Distribution,
    Model,
    Node,
    derivation,
    differentiate,
    drop_factors,
    expand_logs,
    round_to,
)

SAMPLER = Model({D: [], draws: [D]})

EXAMPLE = {N: 10, m: 7, mu_0: Rational(3, 10), tau: Rational(1, 10)}
A_BIAS = ["0 < lam < 1", m <= N]
A_STAND_IN = ["q(theta) > 0", "Integral(q(theta), theta) = 1", "p(D, theta) > 0"]
AVERAGE = "1/t * Sum(g(draws[i]), (i, 1, t))"


@derivation("A normal prior on a coin's bias", given=A_BIAS)
def kernel(d: Derivation) -> Node:
    d.start("Binomial(N, lam).density(m) * Normal(mu_0, tau**2).density(lam)")
    return d.apply(drop_factors(lam), "drop the factors without λ", label="eq-awkward-kernel")


@derivation(
    "The posterior mean in our example",
    given=[f"{name} = {value}" for name, value in EXAMPLE.items()],
)
def exact_mean(d: Derivation) -> Node:
    d.start("Integral(lam * kernel(), (lam, 0, 1)) / Integral(kernel(), (lam, 0, 1))")
    d.apply(lambda ratio: ratio.subs(EXAMPLE), "our tosses and our prior")
    return d.apply(round_to(6), "by numerical integration")


@derivation("Monte Carlo is right on average", model=SAMPLER)
def unbiased(d: Derivation) -> Node:
    d.start(f"E[{AVERAGE} | D]")
    d.equals("1/t * Sum(E[g(draws[i]) | D], (i, 1, t))", "the mean of a sum is the sum of means")
    return d.equals("E[g(draws[1]) | D]", "all t terms are alike", label="eq-unbiased")


@derivation("The variance of Monte Carlo", model=SAMPLER)
def variance(d: Derivation) -> Node:
    d.start(f"Var[{AVERAGE} | D]")
    d.equals("1/t**2 * Var[Sum(g(draws[i]), (i, 1, t)) | D]", "a constant comes out squared")
    d.equals("1/t**2 * Sum(Var[g(draws[i]) | D], (i, 1, t))", "the draws are independent")
    return d.equals("Var[g(draws[1]) | D] / t", "all t terms are alike", label="eq-mc-variance")


@derivation("The standard error", given=["Var[g(draws[1]) | D] = s**2"], model=SAMPLER)
def standard_error(d: Derivation) -> Node:
    d.start("sqrt(variance())")
    return d.equals("s / sqrt(t)", "s is the standard deviation of one term", label="eq-mc-error")


@derivation(
    "The log posterior near its peak",
    given=[
        "Subs(Derivative(f(theta), theta), theta, theta_hat) = 0",
        "H = -Subs(Derivative(f(theta), theta, 2), theta, theta_hat)",
    ],
)
def taylor(d: Derivation) -> Node:
    d.start("f(theta)")
    return d.expands_to(
        "f(theta_hat) - H/2 * (theta - theta_hat)**2",
        theta,
        theta_hat,
        3,
        "Taylor's theorem; the slope is zero",
    )


@derivation("The Laplace approximation")
def laplace(d: Derivation) -> Distribution:
    d.start("exp(taylor())")
    return d.match_kernel(theta, "the shape of a normal", label="eq-laplace-approximation")


@derivation("The curvature with a normal prior on the bias", given=A_BIAS)
def curvature(d: Derivation) -> Node:
    d.start("-Derivative(log(kernel()), lam, 2)")
    d.apply(expand_logs, "the log of a product is a sum")
    return d.apply(differentiate, "twice, term by term", label="eq-curvature")


@derivation("The evidence in two parts", given=A_STAND_IN, model=ANY_MODEL)
def variational(d: Derivation) -> Node:
    d.start("log(p(D))")
    d.equals("Integral(q(theta) * log(p(D)), theta)", "q has a total of 1")
    d.equals("Integral(q(theta) * log(p(D, theta) / p(theta | D)), theta)", "product rule")
    return d.equals(
        "labelled(Integral(q(theta) * log(p(D, theta) / q(theta)), theta), 'lower bound')"
        " + labelled(Integral(q(theta) * log(q(theta) / p(theta | D)), theta), 'divergence')",
        "multiply and divide by q",
        label="eq-variational",
    )


@derivation("The divergence is never negative", given=A_STAND_IN, model=ANY_MODEL)
def gibbs(d: Derivation) -> Node:
    d.start("Integral(q(theta) * log(q(theta) / p(theta | D)), theta)")
    d.at_least("Integral(q(theta) * (1 - p(theta | D) / q(theta)), theta)", "since log z ≥ 1 − 1/z")
    return d.equals("0", "both densities have a total of 1")


@derivation("Estimating a probability by counting", given=["0 < r < 1"])
def relative_error(d: Derivation) -> Node:
    d.start("sqrt(r * (1 - r) / t) / r")
    return d.equals("sqrt((1 - r) / (r * t))", "take r inside the root")


@derivation("A posterior mean from the prior's draws", model=ANY_MODEL)
def importance(d: Derivation) -> Node:
    d.start("E[g(theta) | D]")
    d.equals("Integral(g(theta) * p(theta | D), theta)", "what a posterior mean is")
    return d.equals(
        "Integral(g(theta) * p(D | theta) * p(theta), theta)"
        " / Integral(p(D | theta) * p(theta), theta)",
        "Bayes' rule",
    )


@derivation("Laplace's approximation with a uniform prior", given=["0 < m < N"])
def laplace_for_beta(d: Derivation) -> Node:
    d.start("Subs(-Derivative(m*log(lam) + (N - m)*log(1 - lam), lam, 2), lam, m/N)")
    d.equals("m / (m/N)**2 + (N - m) / (1 - m/N)**2", "differentiate twice, at the peak")
    return d.equals("N**3 / (m * (N - m))", "common denominator")
