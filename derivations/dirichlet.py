"""More than two outcomes: the categorical likelihood and its Dirichlet prior."""

from sympy import Product

from derivations.symbols import D, K, chances, counts, k, next_toss, pseudo
from proofnotes import (
    Categorical,
    Derivation,
    Dirichlet,
    Distribution,
    Model,
    Node,
    collect_powers,
    derivation,
    drop_factors,
    integrate,
    use_model,
    write_out,
)

SEQUENCE = Product(chances[k] ** counts[k], (k, 1, K))
DIE = Model({chances: Dirichlet(pseudo, K), D: SEQUENCE, next_toss: Categorical(chances, K)})

A_CATEGORY = ["1 <= c <= K"]
N_IN_ALL = ["N = Sum(counts[k], (k, 1, K))"]
HAS_A_PEAK = ["forall(counts[k] + pseudo[k] > 1, (k, 1, K))"]


@derivation("The Dirichlet prior", model=DIE)
def prior(d: Derivation) -> Node:
    d.start("p(chances)")
    d.apply(use_model, "our choice of prior")
    return d.apply(write_out, "a power of each chance", label="eq-dirichlet")


@derivation("The posterior of the categories' chances", model=DIE)
def posterior(d: Derivation) -> Distribution:
    d.start("p(chances | D)")
    d.proportional("p(D | chances) * p(chances)", chances, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(drop_factors(chances), "drop the factors without λ")
    d.apply(collect_powers, "add the exponents")
    law = d.match_kernel(chances, "the shape of a Dirichlet", label="eq-dirichlet-posterior")
    d.highlight("p(chances)", "blue")
    d.highlight("p(D | chances)", "orange")
    d.highlight("p(chances | D)", "green")
    return law


@derivation("The most probable chances", given=HAS_A_PEAK, model=DIE)
def mode(d: Derivation) -> Node:
    d.use(posterior)
    d.maximise("p(chances | D)", over=chances)
    d.apply(use_model, "the posterior")
    d.apply(drop_factors(chances), "its constant does not move the peak")
    return d.optimum("each chance in proportion to its exponent", label="eq-dirichlet-map")


@derivation("The chance of category c", given=[*A_CATEGORY, *N_IN_ALL], model=DIE)
def predictive(d: Derivation) -> Node:
    d.use(posterior)
    d.start("p(next_toss = c | D)")
    d.equals("Integral(p(next_toss = c, chances | D), chances)", "marginalise over λ")
    d.equals("Integral(p(next_toss = c | chances, D) * p(chances | D), chances)", "product rule")
    d.equals(
        "Integral(p(next_toss = c | chances) * p(chances | D), chances)", "conditional independence"
    )
    d.equals(
        "SimplexIntegral(chances[c] * posterior().density(chances), chances, K)",
        "the posterior mean of one chance",
    )
    d.apply(integrate, "a Dirichlet integral")
    return d.equals(
        "(counts[c] + pseudo[c]) / (N + Sum(pseudo[k], (k, 1, K)))",
        "since Γ(z + 1) = z Γ(z)",
        label="eq-dirichlet-predictive",
    )


@derivation("The predictions add up to 1", given=N_IN_ALL)
def total(d: Derivation) -> Node:
    d.start("Sum(predictive(), (c, 1, K))")
    d.equals(
        "(Sum(counts[c], (c, 1, K)) + Sum(pseudo[c], (c, 1, K))) / (N + Sum(pseudo[k], (k, 1, K)))",
        "the denominator is common",
    )
    return d.equals("1", "the counts add up to N")


@derivation(
    "A flat prior over many categories",
    given=[*A_CATEGORY, *N_IN_ALL, "forall(pseudo[k] = 1, (k, 1, K))"],
)
def flat_prior(d: Derivation) -> Node:
    d.define("kappa", "K / (N + K)", "the prior's share of all the counts")
    d.start(predictive())
    d.equals("(counts[c] + 1) / (N + K)", "one pseudo-count in each category")
    return d.equals(
        "kappa * labelled(1/K, 'prior mean') + (1 - kappa) * labelled(counts[c]/N, 'MLE')",
        "split the numerator",
    )


@derivation("The evidence for a sequence of outcomes", model=DIE)
def evidence(d: Derivation) -> Node:
    d.start("p(D)")
    d.equals("Integral(p(D | chances) * p(chances), chances)", "marginalise over λ")
    d.apply(use_model, "our likelihood and our prior")
    return d.apply(integrate, "a Dirichlet integral")
