"""Tossing a coin: the likelihood, its maximum, and the Beta posterior."""

from derivations.symbols import M, N, a, b, h, lam, m, next_toss
from proofnotes import (
    Bernoulli,
    Beta,
    Binomial,
    Derivation,
    Distribution,
    Model,
    Node,
    collect_powers,
    derivation,
    differentiate,
    drop_factors,
    expand_logs,
    integrate,
    simplify,
    solve_for,
    substitute,
    take_limit,
    use_model,
    write_out,
)

COIN = Model({lam: Beta(a, b), m: Binomial(N, lam), next_toss: Bernoulli(lam), h: Binomial(M, lam)})

A_BIAS = ["0 < lam < 1"]
A_SEQUENCE = [*A_BIAS, "forall(0 <= tosses[i] <= 1, (i, 1, N))", "m = Sum(tosses[i], (i, 1, N))"]


@derivation("The probability of one sequence of tosses", given=A_SEQUENCE)
def sequence(d: Derivation) -> Node:
    d.start("Product(Bernoulli(lam).density(tosses[i]), (i, 1, N))")
    d.apply(write_out, "a head has chance λ, a tail 1 − λ")
    d.equals(
        "lam**Sum(tosses[i], (i, 1, N)) * (1 - lam)**(N - Sum(tosses[i], (i, 1, N)))",
        "add the exponents",
    )
    return d.equals("lam**m * (1 - lam)**(N - m)", "m counts the heads", label="eq-sequence")


@derivation("A sequence is not a count", given=A_SEQUENCE)
def sequence_is_not_count(d: Derivation) -> None:
    d.pitfall(
        "Product(Bernoulli(lam).density(tosses[i]), (i, 1, N)) = Binomial(N, lam).density(m)",
        "the right side counts every order of the same tosses",
    )


@derivation("The likelihood of m heads in N tosses", given=["0 <= lam <= 1", m <= N])
def likelihood(d: Derivation) -> Node:
    L = d.define("L", Binomial(N, lam).density(m), "the likelihood", of=lam)
    d.apply(write_out, "orders, times the chance of each", label="eq-coin-likelihood")
    return L


@derivation("Maximum likelihood for a coin", given=["0 < m < N", *A_BIAS])
def mle(d: Derivation) -> Node:
    ell = d.define("ell", "log(Binomial(N, lam).density(m))", "the log-likelihood", of=lam)
    d.apply(write_out, "the binomial formula")
    d.apply(expand_logs, "the log of a product is a sum")
    d.start("Derivative(ell, lam)")
    d.apply(differentiate, "term by term")
    d.equals("(m - N*lam) / (lam*(1 - lam))", "common denominator", label="eq-coin-slope")
    return d.maximiser(ell, lam, "the slope turns from + to − there", label="eq-coin-mle")


@derivation("Maximum likelihood with no heads", given=["m = 0", "0 <= lam <= 1"])
def mle_no_heads(d: Derivation) -> Node:
    d.maximise(likelihood(), over=lam)
    d.equals("(1 - lam)**N", "every toss was a tail")
    return d.optimum("it falls all the way")


@derivation("Maximum likelihood with only heads", given=["m = N", "0 <= lam <= 1"])
def mle_all_heads(d: Derivation) -> Node:
    d.maximise(likelihood(), over=lam)
    d.equals("lam**N", "every toss was a head")
    return d.optimum("it rises all the way")


@derivation("The Beta prior", model=COIN)
def prior(d: Derivation) -> Node:
    d.start("p(lam)")
    d.apply(use_model, "our choice")
    return d.apply(write_out, "its density", label="eq-beta")


@derivation("The Beta integral")
def beta_integral(d: Derivation) -> Node:
    d.start("Integral(lam**(a - 1) * (1 - lam)**(b - 1), (lam, 0, 1))")
    d.apply(integrate, "this defines the beta function")
    return d.equals(
        "gamma(a) * gamma(b) / gamma(a + b)", "Euler's formula for it", label="eq-beta-integral"
    )


@derivation("The mean of a Beta prior", model=COIN)
def prior_mean(d: Derivation) -> Node:
    d.start("E[lam]")
    d.apply(use_model, "average λ over the prior")
    d.apply(integrate, "a Beta integral with one more λ")
    d.equals(
        "gamma(a + 1) / gamma(a) * (gamma(a + b) / gamma(a + b + 1))",
        "write out both; Γ(b) cancels",
    )
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)", label="eq-prior-mean")


@derivation("The posterior of a coin's bias", model=COIN)
def posterior(d: Derivation) -> Distribution:
    d.start("p(lam | m)")
    d.proportional("p(m | lam) * p(lam)", lam, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(drop_factors(lam), "drop the factors without λ")
    d.apply(collect_powers, "add the exponents")
    law = d.match_kernel(lam, "this is the shape of a Beta", label="eq-coin-posterior")
    d.highlight("p(lam)", "blue")
    d.highlight("p(m | lam)", "orange")
    d.highlight("p(lam | m)", "green")
    return law


@derivation("The evidence for a coin", model=COIN)
def evidence(d: Derivation) -> Node:
    d.start("p(m)")
    d.equals("Integral(p(m | lam) * p(lam), lam)", "marginalise over λ")
    d.apply(use_model, "our likelihood and our prior")
    return d.apply(integrate, "a Beta integral", label="eq-coin-evidence")


@derivation("The posterior mean of a coin's bias", model=COIN)
def mean(d: Derivation) -> Node:
    d.use(posterior)
    d.start("E[lam | m]")
    d.apply(use_model, "average λ over the posterior")
    d.apply(integrate, "a Beta integral with one more λ")
    return d.apply(simplify, "since Γ(z + 1) = z Γ(z)", label="eq-coin-mean")


@derivation("The posterior variance of a coin's bias", model=COIN)
def variance(d: Derivation) -> Node:
    d.use(posterior)
    d.start("E[lam**2 | m]")
    d.apply(use_model, "average λ² over the posterior")
    d.apply(integrate, "a Beta integral with two more")
    mean_square = d.apply(simplify, "since Γ(z + 1) = z Γ(z), twice")
    d.start("Var[lam | m]")
    d.equals("E[lam**2 | m] - E[lam | m]**2", "mean square minus squared mean")
    d.apply(substitute({"E[lam**2 | m]": mean_square, "E[lam | m]": mean()}), "both moments")
    return d.apply(simplify, "common denominator", label="eq-coin-variance")


@derivation("The posterior mode of a coin's bias", given=["m + a > 1", "N - m + b > 1"], model=COIN)
def mode(d: Derivation) -> Node:
    d.use(posterior)
    d.maximise("p(lam | m)", over=lam)
    d.apply(use_model, "the posterior")
    d.apply(drop_factors(lam), "its constant does not move the peak")
    return d.optimum("as for the likelihood, with new exponents", label="eq-coin-mode")


@derivation("The posterior mean is a blend", given=[m <= N])
def blend(d: Derivation) -> Node:
    d.define("kappa", "(a + b) / (N + a + b)", "the prior's share of all the counts")
    d.start(mean())
    d.equals("a / (N + a + b) + m / (N + a + b)", "split the numerator")
    return d.equals(
        "kappa * labelled(a / (a + b), 'prior mean') + (1 - kappa) * labelled(m / N, 'MLE')",
        "take κ and 1 − κ out",
        label="eq-coin-blend",
    )


@derivation("The limit cannot contain N", given=[m <= N])
def limit_with_free_n(d: Derivation) -> None:
    d.pitfall("Limit(mean(), N, oo) = m / N", "N is gone once the limit is taken")


@derivation("The posterior after very many tosses", given=["0 <= r <= 1"])
def limits(d: Derivation) -> Node:
    d.start("Limit(replace(variance(), m, r*N), N, oo)")
    d.apply(take_limit, "N² above, N³ below")
    d.start("Limit(replace(mean(), m, r*N), N, oo)")
    return d.apply(take_limit, "a and b are swamped", label="eq-coin-limit")


@derivation("Where the slope of the log-likelihood vanishes", given=["0 < m < N", *A_BIAS])
def stationary_point(d: Derivation) -> Node:
    d.start("m/lam - (N - m)/(1 - lam) = 0")
    return d.apply(solve_for(lam), "clear the denominators")


@derivation("Updating twice is updating once", given=[*A_BIAS, m <= N, h <= M])
def two_batches(d: Derivation) -> Distribution:
    d.start("Binomial(M, lam).density(h) * posterior().density(lam)")
    d.apply(drop_factors(lam), "drop the factors without λ")
    d.apply(collect_powers, "add the exponents")
    return d.match_kernel(lam, "a Beta with both batches counted")


@derivation("How uncertain the posterior can be", given=[m <= N])
def variance_bound(d: Derivation) -> Node:
    d.start(variance())
    d.equals(
        "(1/4 - ((m + a)/(N + a + b) - 1/2)**2) / (N + a + b + 1)",
        "complete the square in the mean",
    )
    return d.at_most("1 / (4*(N + a + b + 1))", "a square is never negative")
