"""Urns: a model average with few enough terms to see them all."""

from sympy import Symbol

from derivations.symbols import N, m, n, next_toss, u
from proofnotes import (
    Bernoulli,
    Binomial,
    Derivation,
    DiscreteUniform,
    Model,
    Node,
    add_up,
    derivation,
    integrate,
    simplify,
    use_model,
)

other = Symbol("u'", integer=True, nonnegative=True)  # runs through the urns while u stays fixed
u_star = Symbol("u_star", integer=True, nonnegative=True)  # a newly chosen urn

EVERY_URN = DiscreteUniform(0, n)
ONE_URN = Model({u: EVERY_URN, m: Binomial(N, u / n), next_toss: Bernoulli(u / n)})
NEW_URN = Model(
    {u: EVERY_URN, m: Binomial(N, u / n), u_star: EVERY_URN, next_toss: Bernoulli(u_star / n)}
)

# With one ball in each urn, a mixture of colours could never be drawn.
A_MIXED_URN = ["n >= 2"]


@derivation("The posterior over the urns", given=A_MIXED_URN, model=ONE_URN)
def posterior(d: Derivation) -> Node:
    d.start("p(u | m)")
    d.equals("p(m | u) * p(u) / Sum(p(m | other) * p(other), other)", "Bayes' rule")
    d.apply(use_model, "a binomial, and equal chances")
    return d.equals(
        "(u/n)**m * (1 - u/n)**(N - m) / Sum((other/n)**m * (1 - other/n)**(N - m), (other, 0, n))",
        "the factors without u cancel",
        label="eq-urn-posterior",
    )


@derivation("The chance that the next ball is black", given=A_MIXED_URN, model=ONE_URN)
def next_black(d: Derivation) -> Node:
    d.start("p(next_toss = 1 | m)")
    d.equals("Sum(p(next_toss = 1, u | m), u)", "marginalise over the urn")
    d.equals(
        "Sum(coloured(p(next_toss = 1 | u), 'orange') * coloured(p(u | m), 'green'), u)",
        "product rule; given u, m adds nothing",
        label="eq-urn-average",
    )
    d.equals(
        "Sum(p(next_toss = 1 | u) * p(m | u) * p(u), u) / Sum(p(m | u) * p(u), u)", "Bayes' rule"
    )
    return d.equals(
        "Sum((u/n)**(m + 1) * (1 - u/n)**(N - m), (u, 0, n))"
        " / Sum((u/n)**m * (1 - u/n)**(N - m), (u, 0, n))",
        "black has chance u/n; constants cancel",
        label="eq-next-black",
    )


@derivation("Very many urns", given=[m <= N])
def many_urns(d: Derivation) -> Node:
    d.start("Limit(next_black(), n, oo)")
    d.equals(
        "Integral(lam**(m + 1) * (1 - lam)**(N - m), (lam, 0, 1))"
        " / Integral(lam**m * (1 - lam)**(N - m), (lam, 0, 1))",
        "each sum becomes an area",
    )
    d.apply(integrate, "two Beta integrals")
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)", label="eq-many-urns")


@derivation("A new urn for the next draw", given=A_MIXED_URN, model=NEW_URN)
def new_urn(d: Derivation) -> Node:
    d.start("p(next_toss = 1 | m)")
    d.equals("p(next_toss = 1)", "no path joins it to the old draws")
    d.equals("Sum(p(next_toss = 1 | u_star) * p(u_star), u_star)", "marginalise over the new urn")
    d.equals(
        "1/(n + 1) * Sum(u_star/n, (u_star, 0, n))", "equally likely urns, each with its chance"
    )
    return d.equals("1/2", "the numbers up to n add to n(n + 1)/2", label="eq-new-urn")


@derivation("The odds between neighbouring urns", given=["0 < u < n - 1", m <= N])
def odds(d: Derivation) -> Node:
    d.start("Binomial(N, (u + 1)/n).density(m) / Binomial(N, u/n).density(m)")
    return d.equals(
        "((u + 1)/u)**m * ((n - u - 1)/(n - u))**(N - m)", "the coefficient and each n cancel"
    )


@derivation("After one black ball", given=[*A_MIXED_URN, "N = 1", "m = 1"])
def one_black(d: Derivation) -> Node:
    d.start(next_black())
    d.equals("Sum(u**2, (u, 0, n)) / (n * Sum(u, (u, 0, n)))", "one draw, and it was black")
    d.apply(add_up, "the sums of squares and of numbers")
    return d.apply(simplify, "cancel")


@derivation("An unbroken run of black", given=[*A_MIXED_URN, "m = N"])
def all_black(d: Derivation) -> Node:
    d.start("1 / Sum((u/n)**N, (u, 0, n))")
    d.equals("1 / (1 + Sum((u/n)**N, (u, 0, n - 1)))", "set the last urn apart")
    return d.at_least("1 / (1 + n * ((n - 1)/n)**N)", "none of n terms exceeds the last")
