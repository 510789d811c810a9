"""Priors that try to say nothing: the uniform, Haldane's and Jeffreys'."""

from sympy import Symbol

from derivations.predicting import next_head
from derivations.symbols import N, lam, m, phi
from proofnotes import (
    Derivation,
    Distribution,
    Node,
    derivation,
    differentiate,
    integrate,
    round_to,
    simplify,
    solve_for,
)

outcome = Symbol("y", integer=True, nonnegative=True)

A_BIAS = ["0 < lam < 1"]
TINY = 0.01
TINY_TOTAL = f"Integral(lam**({TINY} - 1) * (1 - lam)**({TINY} - 1), (lam, 0, 1))"
HALDANE_POSTERIOR = "Integral(lam**(m - 1) * (1 - lam)**(N - m - 1), (lam, 0, 1))"


def information(law: str, parameter: str, last: str = "1") -> str:
    """The mean, over the outcomes 0 to `last`, of the squared slope of the log-likelihood."""
    chance = f"{law}.density(outcome)"
    return f"Sum({chance} * Derivative(log({chance}), {parameter})**2, (outcome, 0, {last}))"


@derivation("The bias, from its log-odds", given=A_BIAS)
def logistic(d: Derivation) -> Node:
    expit = d.define("expit", "exp(phi) / (1 + exp(phi))", "the logistic function", of=phi)
    d.start("phi = log(lam / (1 - lam))")
    d.equivalent("exp(phi) = lam / (1 - lam)", "undo the logarithm")
    d.apply(solve_for(lam), "solve for λ")
    d.equivalent("lam = expit(phi)", "by its name", label="eq-logistic")
    return expit


@derivation("A Beta prior, as a density of the log-odds")
def in_log_odds(d: Derivation) -> Node:
    d.use(logistic)
    d.start("Derivative(Integral(Beta(a, b).density(lam), (lam, 0, expit(phi))), phi)")
    d.equals(
        "Beta(a, b).density(expit(phi)) * Derivative(expit(phi), phi)",
        "chain rule",
        label="eq-change-of-variable",
    )
    d.equals("Beta(a, b).density(expit(phi)) * exp(phi) / (1 + exp(phi))**2", "quotient rule")
    return d.equals(
        "exp(a*phi) / (beta(a, b) * (1 + exp(phi))**(a + b))",
        "write out the Beta; collect powers",
        label="eq-beta-log-odds",
    )


@derivation("The uniform prior, as a density of the log-odds", given=["a = 1", "b = 1"])
def uniform_in_log_odds(d: Derivation) -> Node:
    d.start(in_log_odds())
    return d.equals("exp(phi) / (1 + exp(phi))**2", "since B(1, 1) = 1", label="eq-not-flat")


@derivation("Haldane's prior has no finite total", given=A_BIAS)
def haldane(d: Derivation) -> Node:
    d.start("lam**(0 - 1) * (1 - lam)**(0 - 1)")
    shape = d.apply(simplify, "a Beta's shape, with no pseudo-counts")
    d.claim("diverges(Integral(shape, (lam, 0, 1)))", "it grows like 1/λ near 0")
    return shape


@derivation("Haldane's prior is flat in the log-odds")
def haldane_in_log_odds(d: Derivation) -> Node:
    d.use(logistic)
    d.start("replace(haldane(), lam, expit(phi)) * Derivative(expit(phi), phi)")
    return d.equals("1", "the slope of expit is the very denominator")


@derivation("Haldane's posterior after a head and a tail", given=["0 < m < N", *A_BIAS])
def haldane_posterior(d: Derivation) -> Distribution:
    d.claim(f"finite({HALDANE_POSTERIOR})", "both exponents exceed −1")
    d.start("lam**m * (1 - lam)**(N - m) / (lam * (1 - lam))")
    return d.match_kernel(lam, "a proper Beta", label="eq-haldane")


@derivation("The mean of Haldane's posterior", given=["0 < m < N"])
def haldane_mean(d: Derivation) -> Node:
    d.start("Integral(lam * haldane_posterior().density(lam), (lam, 0, 1))")
    d.apply(integrate, "a Beta integral")
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)")


@derivation("Haldane's posterior after only one kind of toss", given=["m = 0 or m = N"])
def haldane_fails(d: Derivation) -> Node:
    return d.claim(f"diverges({HALDANE_POSTERIOR})", "one exponent is still −1")


@derivation("Tiny pseudo-counts are not improper")
def tiny_is_not_improper(d: Derivation) -> None:
    d.pitfall(f"diverges({TINY_TOTAL})", "an infinite spike can have a finite area")


@derivation("The total of a prior with tiny pseudo-counts")
def tiny_total(d: Derivation) -> Node:
    d.start(TINY_TOTAL)
    d.apply(integrate, "a Beta integral")
    return d.apply(round_to(9), "large, but finite")


@derivation("The Fisher information of one toss", given=A_BIAS)
def fisher(d: Derivation) -> Node:
    d.define("F", information("Bernoulli(lam)", "lam"), "the mean squared slope", of=lam)
    d.equals(
        "(1 - lam) * Derivative(log(1 - lam), lam)**2 + lam * Derivative(log(lam), lam)**2",
        "a tail, and a head",
    )
    d.apply(differentiate, "the slope of each logarithm")
    return d.apply(simplify, "common denominator", label="eq-fisher")


@derivation("Jeffreys' prior for a coin", given=A_BIAS)
def jeffreys(d: Derivation) -> Distribution:
    d.use(fisher)
    d.start("sqrt(F(lam))")
    d.equals("lam**(-1/2) * (1 - lam)**(-1/2)", "the root of each factor")
    return d.match_kernel(lam, "the shape of a Beta", label="eq-jeffreys")


@derivation("Jeffreys' rule on any other scale", given=["0 < f(phi) < 1"])
def invariance(d: Derivation) -> Node:
    d.use(fisher)
    d.start(f"sqrt({information('Bernoulli(f(phi))', 'phi')})")
    d.equals(
        "sqrt(Derivative(f(phi), phi)**2 / (1 - f(phi)) + Derivative(f(phi), phi)**2 / f(phi))",
        "a tail and a head, by the chain rule",
    )
    return d.equals(
        "sqrt(F(f(phi))) * abs(Derivative(f(phi), phi))",
        "take the slope out of the root",
        label="eq-invariance",
    )


@derivation("Predicting with Jeffreys' prior", given=[m <= N, "a = 1/2", "b = 1/2"])
def jeffreys_prediction(d: Derivation) -> Node:
    d.start(next_head())
    return d.equals("(m + 1/2) / (N + 1)", "half a head and half a tail")


@derivation("A scale on which Jeffreys' prior is flat", given=["0 < phi < pi/2"])
def arcsine(d: Derivation) -> Node:
    d.start("jeffreys().density(sin(phi)**2) * Derivative(sin(phi)**2, phi)")
    d.equals("2*sin(phi)*cos(phi) / (pi * sqrt(sin(phi)**2 * (1 - sin(phi)**2)))", "B(½, ½) is π")
    return d.equals("2 / pi", "since 1 − sin² = cos²")


@derivation("Jeffreys' prior for a Poisson rate", given=["theta > 0"])
def poisson_jeffreys(d: Derivation) -> Node:
    d.start(information("Poisson(theta)", "theta", last="oo"))
    d.equals(
        "Sum(Poisson(theta).density(outcome) * (outcome - theta)**2, (outcome, 0, oo)) / theta**2",
        "the slope is (y − θ)/θ",
    )
    found = d.equals("1 / theta", "a Poisson's variance is θ")
    d.claim("diverges(Integral(1 / sqrt(theta), (theta, 0, oo)))", "its tail falls too slowly")
    return found
