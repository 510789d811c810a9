"""The standard families. A normal takes its variance, and a gamma its rate."""

import sympy

from proofnotes.deriving.distribution import Distribution
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.shapes import shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import member


class Bernoulli(Distribution):
    latex = r"\operatorname{Bern}"
    parameter_names = "q"
    formula = "q**x * (1 - q)**(1 - x)"
    limits = ("0", "1")
    discrete = True
    requires = ("0 <= q", "q <= 1")


class Binomial(Distribution):
    latex = r"\operatorname{Bin}"
    parameter_names = "n q"
    formula = "binomial(n, x) * q**x * (1 - q)**(n - x)"
    limits = ("0", "n")
    discrete = True
    requires = ("0 <= n", "0 <= q", "q <= 1")


class BetaBinomial(Distribution):
    latex = r"\operatorname{BetaBin}"
    parameter_names = "n a b"
    formula = "binomial(n, x) * (beta(x + a, n - x + b) / beta(a, b))"
    limits = ("0", "n")
    discrete = True
    requires = ("0 <= n", "a > 0", "b > 0")


class Geometric(Distribution):
    """The number of failures before the first success."""

    latex = r"\operatorname{Geom}"
    parameter_names = "q"
    formula = "q * (1 - q)**x"
    limits = ("0", "oo")
    discrete = True
    requires = ("0 < q", "q <= 1")


class NegativeBinomial(Distribution):
    """The number of failures before success number r."""

    latex = r"\operatorname{NegBin}"
    parameter_names = "r q"
    formula = "gamma(x + r) / (factorial(x) * gamma(r)) * q**r * (1 - q)**x"
    limits = ("0", "oo")
    discrete = True
    requires = ("r > 0", "0 < q", "q <= 1")


class Poisson(Distribution):
    latex = r"\operatorname{Poisson}"
    parameter_names = "rate"
    formula = "rate**x * exp(-rate) / factorial(x)"
    limits = ("0", "oo")
    discrete = True
    requires = ("rate > 0",)


class DiscreteUniform(Distribution):
    latex = r"\operatorname{Unif}"
    parameter_names = "first last"
    formula = "1 / (last - first + 1)"
    limits = ("first", "last")
    discrete = True
    requires = ("first <= last",)


class Uniform(Distribution):
    latex = r"\operatorname{U}"
    parameter_names = "lower upper"
    formula = "1 / (upper - lower)"
    limits = ("lower", "upper")
    requires = ("lower < upper",)


class Beta(Distribution):
    latex = r"\operatorname{Beta}"
    parameter_names = "a b"
    formula = "x**(a - 1) * (1 - x)**(b - 1) / beta(a, b)"
    limits = ("0", "1")
    requires = ("a > 0", "b > 0")


class Exponential(Distribution):
    latex = r"\operatorname{Exp}"
    parameter_names = "rate"
    formula = "rate * exp(-rate * x)"
    limits = ("0", "oo")
    requires = ("rate > 0",)


class Gamma(Distribution):
    latex = r"\operatorname{Gamma}"
    parameter_names = "shape rate"
    formula = "rate**shape / gamma(shape) * x**(shape - 1) * exp(-rate * x)"
    limits = ("0", "oo")
    requires = ("shape > 0", "rate > 0")


class InverseGamma(Distribution):
    latex = r"\operatorname{InvGamma}"
    parameter_names = "shape scale"
    formula = "scale**shape / gamma(shape) * x**(-shape - 1) * exp(-scale / x)"
    limits = ("0", "oo")
    requires = ("shape > 0", "scale > 0")


class Normal(Distribution):
    latex = r"\mathcal{N}"
    parameter_names = "mean variance"
    formula = "1 / sqrt(2 * pi * variance) * exp(-(x - mean)**2 / (2 * variance))"
    requires = ("variance > 0",)


class StudentT(Distribution):
    """`spread` is the square of the scale."""

    latex = r"\operatorname{St}"
    parameter_names = "nu centre spread"
    formula = (
        "gamma((nu + 1) / 2) / (gamma(nu / 2) * sqrt(nu * pi * spread))"
        " * (1 + (x - centre)**2 / (nu * spread))**(-(nu + 1) / 2)"
    )
    requires = ("nu > 0", "spread > 0")


class MultivariateNormal(Distribution):
    latex = r"\mathcal{N}"
    parameter_names = "mean covariance"
    formula = (
        "1 / sqrt(det(2 * pi * covariance))"
        " * exp(-1/2 * (x - mean).T * covariance.inv() * (x - mean))"
    )
    requires = ("positive_definite(covariance)",)

    def total(self, body: Node, x: Variable) -> tree.Binder:
        return tree.Integral(body, x)

    def _slots(self) -> dict[str, Variable]:
        size = shape_of(self.parameters[0])[0]
        widths = {"x": 1, "mean": 1, "covariance": size}
        return {name: Variable(sympy.MatrixSymbol(name, size, n)) for name, n in widths.items()}


INDEX = Variable(sympy.Symbol("k", integer=True))


class _OverCategories(Distribution):
    """A family of parameters, one for each of the categories 1..size. The size is not printed."""

    families: tuple[str, ...]

    def _shown_parameters(self) -> tuple[Node, ...]:
        return self.parameters[:-1]

    def _slots(self) -> dict[str, Variable]:
        return {
            name: Variable(sympy.IndexedBase(name)) if name in self.families else slot
            for name, slot in super()._slots().items()
        }

    def _definition(self) -> tree.Definition:
        *shown, _ = self._slots().items()
        body = read_python(self.formula, {**dict(shown), "k": INDEX, "size": self.parameters[-1]})
        return tree.Definition(self.latex, tuple(slot for _, slot in shown), body, len(shown) - 1)

    def _for_each_category(self, family: Node, sign: tree.Comparison) -> Node:
        condition = tree.Relation(member(family, (INDEX,)), tree.number(0), sign)
        return tree.ForAll(condition, INDEX, tree.number(1), self.parameters[-1])

    def _adds_up(self, family: Node, total: Node) -> Node:
        members = member(family, (INDEX,))
        return tree.Relation(tree.Sum(members, INDEX, tree.number(1), self.parameters[-1]), total)


class Categorical(_OverCategories):
    latex = r"\operatorname{Cat}"
    parameter_names = "q size"
    families = ("q",)
    formula = "q[x]"
    limits = ("1", "size")
    discrete = True

    def requirements(self) -> tuple[Node, ...]:
        chances = self.parameters[0]
        return self._for_each_category(chances, ">="), self._adds_up(chances, tree.number(1))


class Dirichlet(_OverCategories):
    latex = r"\operatorname{Dir}"
    parameter_names = "a size"
    families = ("x", "a")
    formula = (
        "gamma(Sum(a[k], (k, 1, size))) / Product(gamma(a[k]), (k, 1, size))"
        " * Product(x[k]**(a[k] - 1), (k, 1, size))"
    )

    def __init__(self, *parameters: object) -> None:
        """Takes a family, or a list of families and numbers to add up, and then the size."""
        first, *others = parameters
        if isinstance(first, list):
            first = tree.Add(tuple(map(arrange, first)))
        super().__init__(first, *others)

    def total(self, body: Node, x: Variable) -> tree.Binder:
        return tree.SimplexIntegral(body, x, self.parameters[-1])

    def support(self, x: Node) -> tuple[Node, ...]:
        return self._for_each_category(x, ">"), self._adds_up(x, tree.number(1))

    def requirements(self) -> tuple[Node, ...]:
        return (self._for_each_category(self.parameters[0], ">"),)


FAMILIES = {
    name: family
    for name, family in list(globals().items())
    if isinstance(family, type) and issubclass(family, Distribution) and hasattr(family, "formula")
}
