"""The mathematics of tossing a coin. Every line here is checked."""

from sympy import Symbol, symbols

from proofnotes import (
    Beta,
    Binomial,
    Model,
    derivation,
    differentiate,
    integrate,
    simplify,
    use_model,
)

N = Symbol("N", integer=True, positive=True)  # tosses
m = Symbol("m", integer=True, nonnegative=True)  # heads
a, b = symbols("a b", positive=True)  # the prior's parameters
theta = Symbol("theta", real=True)  # the chance of heads

COIN = Model({theta: Beta(a, b), m: Binomial(N, theta)})


@derivation("The most likely bias", given=["0 < m < N", "0 < theta < 1"])
def mle(d):
    ell = d.define("ell", "m*log(theta) + (N - m)*log(1 - theta)", "the log-likelihood", of=theta)
    d.start("Derivative(ell, theta)")
    d.apply(differentiate, "term by term")  # SymPy computes this line
    d.equals("(m - N*theta) / (theta*(1 - theta))", "common denominator")  # you choose this one
    return d.maximiser(ell, theta, "the slope turns from + to − there", label="eq-mle")


@derivation("The posterior of the bias", model=COIN)
def posterior(d):
    return d.posterior(theta, given=m)


@derivation("The posterior mean", model=COIN)
def mean(d):
    d.use(posterior)
    d.start("E[theta | m]")
    d.apply(use_model, "average over the posterior")
    d.apply(integrate, "a Beta integral")
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)")


@derivation("Fractions do not add like counts", given=[m <= N])
def not_a_sum(d):
    d.pitfall("(m + a) / (N + a + b) = m/N + a/(a + b)", "splitting the fraction")


@derivation("The chance of a tie in 2N fair tosses")
def tie(d):
    d.start("Limit(sqrt(N) * Binomial(2*N, 1/2).density(N), N, oo)")
    d.equals("Limit(sqrt(N) * binomial(2*N, N) / 4**N, N, oo)", "each order is as likely")
    d.assume("Limit(sqrt(N) * binomial(2*N, N) / 4**N, N, oo) = 1/sqrt(pi)", "Stirling's formula")


@derivation("The chance of at least one head in two tosses", given=["0 <= theta <= 1"])
def one_head(d):
    d.start("1 - (1 - theta)**2")
    return d.equals("theta*(2 - theta)", "multiply out")
