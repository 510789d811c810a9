"""Named densities, such as N(x | μ, σ²) or dgamma(x, a, b), written out."""

import re
from functools import cache

import sympy

from proofnotes.deriving import distributions
from proofnotes.deriving.distribution import Distribution
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.sketch import Use, name_of, named, names_in
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, replace_parts, unfold

_FAMILIES: dict[str, type[Distribution]] = {
    spelling: family
    for family, spellings in {
        distributions.Normal: "N norm normal gaussian gauss",
        distributions.Beta: "beta be",
        distributions.Gamma: "gamma gam ga",
        distributions.InverseGamma: "invgamma inversegamma ig",
        distributions.Bernoulli: "bern bernoulli ber",
        distributions.Binomial: "bin binom binomial",
        distributions.BetaBinomial: "betabin betabinom betabinomial",
        distributions.Poisson: "poisson pois poi",
        distributions.Exponential: "exp expon exponential",
        distributions.Uniform: "uniform unif U",
    }.items()
    for spelling in spellings.split()
}
_ONE, _TWO = tree.number(1), tree.number(2)
_MATRIX_NAME = re.compile(r"mathbf|boldsymbol|\\Sigma|\\Lambda|^I$")


def family_named(use: Use) -> type[Distribution] | None:
    name = name_of(use.head) or ""
    if letter := re.fullmatch(r"\\mathcal\{([NU])\}|(N)", name):
        return _FAMILIES[letter[1] or letter[2]]
    if word := re.fullmatch(r"\\text\{(.*)\}", name):
        spelling = re.sub(r"[^a-z]", "", word[1].lower())
        return _FAMILIES.get(spelling) or _FAMILIES.get(spelling.removeprefix("d"))
    return None


def density(use: Use, variable: Node | None, choices: Choices, integrated: bool) -> Node | None:
    """`variable` is the outcome of a density that is written without one.

    A uniform density's formula has a value everywhere, so in a chain that is `integrated` its
    support is written out too.
    """
    family = family_named(use)
    if family is None or use.primes:
        return None
    count = len(family.parameter_names.split())
    values = [*use.args, *use.given]
    if len(values) == count and not use.given and variable is not None:
        choices.doubt("a density does not name its variable")
        values.insert(0, variable)
    if len(values) != count + 1 or len(use.given) not in (0, count):
        return None
    if family is distributions.Normal and any(map(_MATRIX_NAME.search, names_in(values[-1]))):
        family = distributions.MultivariateNormal
    else:
        values[-1] = _as_ours(family, values[-1], name_of(use.head) or "", choices)
    slots = {f"slot{place}": value for place, value in enumerate(values)}
    formula = replace_parts(_formulas()[family], lambda part: slots.get(name_of(part) or ""))
    if family is not distributions.Uniform or not integrated:
        return formula
    point, lower, upper = values
    inside = tree.And((tree.Relation(lower, point, "<="), tree.Relation(point, upper, "<=")))
    return tree.Piecewise((formula, tree.number(0)), (inside, tree.Truth(True)))


def _as_ours(family: type[Distribution], last: Node, name: str, choices: Choices) -> Node:
    """Authors differ on the last parameter: variance or deviation, rate or scale."""
    meanings = {
        distributions.Normal: {
            "variance": last,
            "deviation": tree.Pow(last, _TWO),
            "precision": tree.Div(_ONE, last),
        },
        distributions.Gamma: {"rate": last, "scale": tree.Div(_ONE, last)},
        distributions.Exponential: {"rate": last, "mean": tree.Div(_ONE, last)},
        distributions.InverseGamma: {"scale": last, "rate": tree.Div(_ONE, last)},
    }.get(family)
    if meanings is None:
        return last
    order = list(meanings)
    squared = any(isinstance(each, tree.Pow) for each in descendants(last))
    if name == r"\text{dnorm}" and not squared:
        order[:2] = order[1::-1]
    meaning = order[choices.pick(f"the last parameter of {family.__name__}", len(order))]
    choices.assume(f"{family.__name__} takes its {meaning}")
    return meanings[meaning]


def definition_of_density(use: Use) -> tree.Definition | None:
    """The density under our own parametrisation, where it is written as f(x | a, b)."""
    family = family_named(use)
    return _named(family).definition if family and use.given else None


@cache
def _formulas() -> dict[type[Distribution], Node]:
    families = {*_FAMILIES.values(), distributions.MultivariateNormal}
    return {family: unfold(_named(family)) for family in families}


def _named(family: type[Distribution]) -> tree.Named:
    if family is distributions.MultivariateNormal:
        size = sympy.Symbol("d", integer=True, positive=True)
        widths = (1, 1, size)
        slots = [
            Variable(sympy.MatrixSymbol(f"slot{n}", size, width)) for n, width in enumerate(widths)
        ]
    else:
        slots = [named(f"slot{n}") for n in range(len(family.parameter_names.split()) + 1)]
    return family(*slots[1:]).density(slots[0])
