"""Independence, conditional independence, and the graphs that say which of them hold."""

from sympy import Rational, Symbol, symbols

from derivations.symbols import A, B, C, G, eta, examples, inputs, lam, theta, tosses
from proofnotes import Bernoulli, Derivation, Model, Node, derivation, simplify

label = Symbol("y")
FEATURES = x_1, x_2, x_3 = symbols("x_1:4")

NAIVE_BAYES = Model({label: [], x_1: [label], x_2: [label], x_3: [label]})

ONE_PROCESS = Model({G: [], examples: [G]})
ONE_PARAMETER = Model({theta: [], examples: [theta]})
DISCRIMINATIVE = Model({theta: [], inputs: [], examples: [theta, inputs]})
HYPERPARAMETERS = Model({eta: [], theta: [eta], examples: [theta]})

FORK = Model({C: [], A: [C], B: [C]})
CHAIN = Model({A: [], C: [A], B: [C]})
COLLIDER = Model({A: [], B: [], C: [A, B]})

LOW, HIGH = Rational(1, 10), Rational(9, 10)
which, first, second = symbols("theta y_1 y_2", integer=True)
A_TOSS = Bernoulli(LOW + (HIGH - LOW) * which)
BAG = Model({which: Bernoulli(Rational(1, 2)), first: A_TOSS, second: A_TOSS})

ANY_COIN = Model({lam: [], tosses: [lam]})
TWO_EXAMPLES = ["1 <= i <= N", "1 <= j <= N", "i != j"]
A_TOSS_HAS_MEAN_LAMBDA = ["E[tosses[1] | lam] = lam", "E[tosses[2] | lam] = lam"]


@derivation("If the joint factorises, B tells us nothing", given=["p(A, B) = p(A) * p(B)"])
def no_news(d: Derivation) -> Node:
    d.start("p(A | B)")
    d.equals("p(A, B) / p(B)", "what conditioning means")
    d.equals("p(A) * p(B) / p(B)", "the joint factorises")
    return d.equals("p(A)", "cancel", label="eq-no-news")


@derivation("A second head from the same coin", model=BAG)
def second_head(d: Derivation) -> Node:
    d.start("p(second = 1 | first = 1)")
    d.equals("p(first = 1, second = 1) / p(first = 1)", "what conditioning means")
    d.equals(
        "Sum(p(first = 1 | which) * p(second = 1 | which) * p(which), which)"
        " / Sum(p(first = 1 | which) * p(which), which)",
        "given the coin, the tosses are independent",
    )
    d.equals("(LOW**2 + HIGH**2) / (LOW + HIGH)", "the coins' equal chances cancel")
    return d.apply(simplify, "work it out")


@derivation("If B tells us nothing, the joint factorises", given=["p(A | B) = p(A)"])
def factorises(d: Derivation) -> Node:
    d.start("p(A, B)")
    d.equals("p(A | B) * p(B)", "product rule")
    return d.equals("p(A) * p(B)", "B tells us nothing", label="eq-independence")


@derivation("The factorisation test", given=["p(A, B) = f(A) * g(B)"])
def factorisation_test(d: Derivation) -> Node:
    d.start("p(A) * p(B)")
    d.equals("Sum(p(A, B), B) * Sum(p(A, B), A)", "each marginal is a sum of the joint")
    d.equals("f(A) * Sum(g(B), B) * g(B) * Sum(f(A), A)", "put in the two factors")
    d.equals("f(A) * g(B) * Sum(Sum(p(A, B), B), A)", "the two sums make the joint's total")
    return d.equals("p(A, B)", "and that total is 1", label="eq-factorisation-test")


@derivation(
    "Independent in pairs is not independent together",
    given=["independent(A, B)", "independent(A, C)", "independent(B, C)"],
)
def pairwise(d: Derivation) -> None:
    d.pitfall("p(A, B, C) = p(A) * p(B) * p(C)", "two of them together may reveal the third")


@derivation("Given C, B tells us nothing more", given=["p(A, B | C) = p(A | C) * p(B | C)"])
def conditional(d: Derivation) -> Node:
    d.start("p(A | B, C)")
    d.equals("p(A, B | C) / p(B | C)", "what conditioning means, given C")
    d.equals("p(A | C) * p(B | C) / p(B | C)", "the joint factorises, given C")
    return d.equals("p(A | C)", "cancel", label="eq-conditional-independence")


@derivation("Naive Bayes", model=NAIVE_BAYES)
def naive_bayes(d: Derivation) -> Node:
    d.start("p(label | x_1, x_2, x_3)")
    d.proportional("p(label) * p(x_1, x_2, x_3 | label)", label, "Bayes' rule")
    d.equals(
        "p(label) * p(x_1 | label) * p(x_2 | x_1, label) * p(x_3 | x_1, x_2, label)",
        "product rule, twice",
    )
    return d.equals(
        "p(label) * p(x_1 | label) * p(x_2 | label) * p(x_3 | label)",
        "given the class, drop the other features",
        label="eq-naive-bayes",
    )


@derivation("Examples are independent given the process", given=TWO_EXAMPLES, model=ONE_PROCESS)
def given_process(d: Derivation) -> Node:
    return d.claim("independent(examples[i], examples[j] | G)", "G blocks the only path")


@derivation("Examples are independent given the parameter", given=TWO_EXAMPLES, model=ONE_PARAMETER)
def given_parameter(d: Derivation) -> Node:
    return d.claim(
        "independent(examples[i], examples[j] | theta)",
        "θ blocks the only path",
        label="eq-iid",
    )


@derivation("The inputs alone say nothing of the parameter", model=DISCRIMINATIVE)
def inputs_alone(d: Derivation) -> Node:
    return d.claim("independent(theta, inputs)", "the arrows meet at an unobserved y")


@derivation("The parameter screens off the hyperparameters", model=HYPERPARAMETERS)
def screened_off(d: Derivation) -> Node:
    return d.claim("independent(examples, eta | theta)", "θ blocks the only path")


@derivation("Examples are not simply independent", given=["N = 2"], model=ONE_PARAMETER)
def only_given_theta(d: Derivation) -> None:
    d.pitfall("independent(examples[1], examples[2])", "each is evidence about the θ they share")


@derivation("The covariance of two tosses", given=A_TOSS_HAS_MEAN_LAMBDA, model=ANY_COIN)
def covariance(d: Derivation) -> Node:
    d.start("Cov[tosses[1], tosses[2]]")
    d.equals("E[tosses[1] * tosses[2]] - E[tosses[1]] * E[tosses[2]]", "what covariance means")
    d.equals(
        "E[E[tosses[1] * tosses[2] | lam]] - E[E[tosses[1] | lam]] * E[E[tosses[2] | lam]]",
        "average given λ, then over λ",
    )
    d.equals(
        "E[E[tosses[1] | lam] * E[tosses[2] | lam]]"
        " - E[E[tosses[1] | lam]] * E[E[tosses[2] | lam]]",
        "independent given λ",
    )
    d.equals("E[lam**2] - E[lam]**2", "given λ, a toss has mean λ")
    return d.equals("Var[lam]", "what variance means", label="eq-given-theta")


@derivation("Independence works both ways", given=["p(A | B) = p(A)"])
def symmetry(d: Derivation) -> Node:
    d.start("p(B | A)")
    d.equals("p(A | B) * p(B) / p(A)", "Bayes' rule")
    return d.equals("p(B)", "B tells us nothing about A")


@derivation("A chain is blocked at its middle", model=CHAIN)
def chain(d: Derivation) -> Node:
    d.start("p(A, B | C)")
    d.equals("p(A) * p(C | A) * p(B | C) / p(C)", "one factor for each variable")
    return d.equals("p(A | C) * p(B | C)", "Bayes' rule, backwards")


@derivation("Two causes are independent", model=COLLIDER)
def two_causes(d: Derivation) -> Node:
    d.start("p(A, B)")
    d.equals("Sum(p(A) * p(B) * p(C | A, B), C)", "marginalise over the effect")
    return d.equals("p(A) * p(B)", "its probabilities add up to 1")


@derivation("Seeing their effect links them", model=COLLIDER)
def explaining_away(d: Derivation) -> None:
    d.pitfall("independent(A, B | C)", "one cause explains the other away")
