"""Predicting the next tosses, with the bias integrated out."""

from derivations.coin import COIN, mode, posterior
from derivations.symbols import N, a, b, m
from proofnotes import (
    Derivation,
    Node,
    derivation,
    integrate,
    simplify,
    substitute,
    take_limit,
    use_model,
)

HAS_A_PEAK = ["m + a > 1", "N - m + b > 1"]


@derivation("The chance that the next toss is a head", model=COIN)
def next_head(d: Derivation) -> Node:
    d.use(posterior)
    d.start("p(next_toss = 1 | m)")
    d.equals("Integral(p(next_toss = 1, lam | m), lam)", "marginalise over λ")
    d.equals("Integral(p(next_toss = 1 | lam, m) * p(lam | m), lam)", "product rule")
    d.equals(
        "Integral(coloured(p(next_toss = 1 | lam), 'orange') * coloured(p(lam | m), 'green'), lam)",
        "conditional independence",
        label="eq-model-average-coin",
    )
    d.equals("Integral(lam * posterior().density(lam), (lam, 0, 1))", "a head has chance λ")
    d.apply(integrate, "a Beta integral")
    return d.apply(simplify, "the posterior mean", label="eq-next-head")


@derivation("The prediction from the most probable bias", given=HAS_A_PEAK, model=COIN)
def plug_in(d: Derivation) -> Node:
    d.define("lambda_MAP", mode(), "the posterior's peak")
    d.start("p(next_toss = 1 | lam = lambda_MAP)")
    return d.equals(mode(), "a head has chance λ", label="eq-plug-in")


@derivation("How far MAP is from Bayes", given=[*HAS_A_PEAK, m <= N])
def gap(d: Derivation) -> Node:
    d.start("labelled(plug_in(), 'MAP') - labelled(next_head(), 'Bayes')")
    return d.equals(
        "((m + a) - (N - m + b)) / ((N + a + b) * (N + a + b - 2))",
        "common denominator",
        label="eq-map-gap",
    )


@derivation("Laplace smoothing is Bayes with a uniform prior", given=[m <= N, "a = 1", "b = 1"])
def laplace(d: Derivation) -> Node:
    d.start(next_head())
    d.apply(substitute({a: 1, b: 1}), "one imagined head, one imagined tail")
    return d.apply(simplify, "the rule of succession", label="eq-laplace")


@derivation("Laplace smoothing is MAP with a stronger prior", given=[m <= N, "a = 2", "b = 2"])
def laplace_as_map(d: Derivation) -> Node:
    d.start(plug_in())
    d.apply(substitute({a: 2, b: 2}), "two imagined heads, two imagined tails")
    return d.apply(simplify, "the same rule")


@derivation("The number of heads in the next M tosses", model=COIN)
def several_tosses(d: Derivation) -> Node:
    d.use(posterior)
    d.start("p(h | m)")
    d.equals("Integral(p(h | lam) * p(lam | m), lam)", "the same three moves")
    d.apply(use_model, "a binomial, averaged over the posterior")
    return d.apply(integrate, "a Beta integral", label="eq-beta-binomial")


@derivation("All three predictions meet", given=["0 <= r <= 1"])
def agreement(d: Derivation) -> Node:
    d.start("Limit(replace(plug_in(), m, r*N), N, oo)")
    d.apply(take_limit, "MAP tends to the share of heads")
    d.start("Limit(replace(next_head(), m, r*N), N, oo)")
    return d.apply(take_limit, "and so does Bayes")


@derivation("The chance of a tail", model=COIN)
def next_tail(d: Derivation) -> Node:
    d.use(posterior)
    d.start("p(next_toss = 0 | m)")
    d.equals("Integral(p(next_toss = 0 | lam) * p(lam | m), lam)", "average over λ")
    d.apply(use_model, "a tail has chance 1 − λ")
    d.apply(integrate, "a Beta integral")
    return d.apply(simplify, "tails seen and imagined, over all tosses")


@derivation("Two more heads in a row", given=["M = 2", "h = 2", m <= N])
def two_heads(d: Derivation) -> Node:
    d.start(several_tosses())
    d.equals("beta(m + a + 2, N - m + b) / beta(m + a, N - m + b)", "both of two tosses")
    both = d.apply(simplify, "since Γ(z + 1) = z Γ(z)")
    d.greater_than("next_head()**2", "the first head makes the second likelier")
    return both


@derivation("An unbroken run", given=["m = N", "h = M", "a = 1", "b = 1"])
def unbroken_run(d: Derivation) -> Node:
    d.start(several_tosses())
    d.equals("beta(N + M + 1, 1) / beta(N + 1, 1)", "no tails, past or future")
    return d.apply(simplify, "since B(z, 1) = 1/z")
