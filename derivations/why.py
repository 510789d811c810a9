"""Why be Bayesian: what the rules of probability say about any model."""

from sympy import Rational, Symbol

from derivations.symbols import D, next_target, theta
from proofnotes import Bernoulli, Derivation, Model, Node, derivation, simplify

ANY_MODEL = Model({theta: [], D: [theta], next_target: [theta]})

HIGH_DEGREE = 100  # of the flexible polynomial, to which later chapters return

PREVALENCE, DETECTION, FALSE_ALARM = Rational(1, 100), Rational(9, 10), Rational(1, 20)
ill, positive = Symbol("theta", integer=True), Symbol("y", integer=True)
SCREENING = Model(
    {
        ill: Bernoulli(PREVALENCE),
        positive: Bernoulli(FALSE_ALARM + (DETECTION - FALSE_ALARM) * ill),
    }
)


@derivation("Bayes' rule", model=ANY_MODEL)
def bayes_rule(d: Derivation) -> Node:
    d.start("coloured(p(theta | D), 'green')")
    d.equals("p(D, theta) / p(D)", "what conditioning means")
    return d.equals(
        "coloured(p(D | theta), 'orange') * coloured(p(theta), 'blue') / p(D)",
        "product rule",
        label="eq-bayes-rule",
    )


@derivation("The evidence", model=ANY_MODEL)
def evidence(d: Derivation) -> Node:
    d.start("p(D)")
    d.equals("Integral(p(D, theta), theta)", "marginalise over θ")
    return d.equals(
        "Integral(coloured(p(D | theta), 'orange') * coloured(p(theta), 'blue'), theta)",
        "product rule",
        label="eq-evidence",
    )


@derivation("The Bayesian model average", model=ANY_MODEL)
def model_average(d: Derivation) -> Node:
    d.start("coloured(p(next_target | D), 'purple')")
    d.equals("Integral(p(next_target, theta | D), theta)", "marginalise over θ")
    d.equals("Integral(p(next_target | theta, D) * p(theta | D), theta)", "product rule")
    return d.equals(
        "Integral(coloured(p(next_target | theta), 'orange') * coloured(p(theta | D), 'green'),"
        " theta)",
        "given θ, the old data add nothing",
        label="eq-model-average",
    )


@derivation("MAP is a fit with a penalty", given=["p(D, theta) > 0"], model=ANY_MODEL)
def map_estimate(d: Derivation) -> Node:
    d.maximise("p(theta | D)", over=theta)
    d.same_maximiser("p(D | theta) * p(theta)", "Bayes' rule; p(D) has no θ")
    d.same_maximiser("log(p(D | theta)) + log(p(theta))", "the logarithm keeps the order")
    return d.same_minimiser(
        "labelled(-log(p(D | theta)), 'misfit') + labelled(-log(p(theta)), 'penalty')",
        "change the sign",
        label="eq-map",
    )


@derivation("Two kinds of uncertainty", model=ANY_MODEL)
def two_uncertainties(d: Derivation) -> Node:
    d.start("Var[next_target | D]")
    d.equals(
        "E[Var[next_target | theta, D] | D] + Var[E[next_target | theta, D] | D]",
        "law of total variance",
    )
    return d.equals(
        "labelled(E[Var[next_target | theta] | D], 'noise')"
        " + labelled(Var[E[next_target | theta] | D], 'ignorance')",
        "given θ, the old data add nothing",
        label="eq-two-uncertainties",
    )


@derivation("A positive test", model=SCREENING)
def screening(d: Derivation) -> Node:
    d.start("p(ill = 1 | positive = 1)")
    d.equals(
        "p(positive = 1 | ill = 1) * p(ill = 1) / Sum(p(positive = 1 | ill) * p(ill), ill)",
        "Bayes' rule, with the evidence as a sum",
    )
    d.equals(
        "DETECTION * PREVALENCE / (DETECTION * PREVALENCE + FALSE_ALARM * (1 - PREVALENCE))",
        "true alarms, over all alarms",
    )
    return d.apply(simplify, "work it out")


@derivation("One observation at a time", model=ANY_MODEL)
def updating(d: Derivation) -> Node:
    d.start("p(theta | D, next_target)")
    d.proportional("p(next_target | theta, D) * p(theta | D)", theta, "Bayes' rule, given D")
    return d.equals("p(next_target | theta) * p(theta | D)", "given θ, the old data add nothing")


@derivation("On average, data reduce uncertainty", model=ANY_MODEL)
def data_help(d: Derivation) -> Node:
    d.start("Var[theta]")
    d.equals("E[Var[theta | D]] + Var[E[theta | D]]", "law of total variance")
    return d.at_least("E[Var[theta | D]]", "a variance is never negative")
