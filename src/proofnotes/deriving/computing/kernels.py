"""Recognises a family from the way in which a function depends on one variable."""

from collections.abc import Iterator

import sympy
from sympy import Expr, log

from proofnotes.deriving.computing.algebra import expanded_in, factored, log_of
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.computing.quadratics import MatrixAlgebra, without_identities
from proofnotes.deriving.desk import Desk
from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.distributions import (
    INDEX,
    Beta,
    Dirichlet,
    Gamma,
    InverseGamma,
    MultivariateNormal,
    Normal,
)
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, terms_of, tidy
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables, is_family, replace_parts, written_out


def distribution_of(kernel: Node, variable: Variable, desk: Desk) -> Distribution:
    if isinstance(variable.symbol, sympy.MatrixSymbol):
        return _multivariate_normal(kernel, variable, desk)
    bridge = Bridge(desk.habits, opening=(variable,))
    if is_family(variable):
        exponent, size = simplex_exponent(log_of(bridge.lend(kernel)), variable)
        whole = replace_parts(bridge.take_back(exponent + 1), _whole_family)
        return Dirichlet(whole, from_sympy(size))
    for family, parameters in scalar_families(bridge.lend(kernel), variable.symbol):
        law = family(*map(bridge.take_back, parameters))
        supports = [each.support for each in desk.setting.densities if each.variable == variable]
        if not supports or law.total(variable, variable) in supports:
            return law
    raise UnsupportedError(
        f"{printed(kernel).text} is not a beta, gamma, inverse-gamma or normal kernel in "
        f"{printed(variable).text}: normalise it with an integral instead"
    )


def _whole_family(part: Node) -> Node | None:
    return part.base if isinstance(part, tree.Indexed) and part.indices == (INDEX,) else None


def scalar_families(
    kernel: Expr, x: sympy.Symbol
) -> Iterator[tuple[type[Distribution], tuple[Expr, ...]]]:
    """Each family whose sufficient statistics span the log of the kernel."""
    terms = expanded_in(log_of(kernel), x)
    terms.pop(sympy.S.One, None)

    def weights(*statistics: Expr) -> list[Expr]:
        spans = terms.keys() <= set(statistics)
        return [terms.get(each, sympy.S.Zero) for each in statistics] if spans else []

    if (found := weights(log(x), x)) and found[1] != 0:
        yield Gamma, (found[0] + 1, -found[1])
    if (found := weights(log(x), 1 / x)) and found[1] != 0:
        yield InverseGamma, (-found[0] - 1, -found[1])
    if found := weights(log(x), log(1 - x)):
        yield Beta, (found[0] + 1, found[1] + 1)
    if (found := weights(x, x**2)) and found[1] != 0:
        yield Normal, (factored(-found[0] / (2 * found[1])), factored(-1 / (2 * found[1])))


def simplex_exponent(log_kernel: Expr, family: Variable) -> tuple[Expr, Expr]:
    """c[k] and K, where the log of the kernel is the sum of c[k] log(x[k]) over 1..K."""
    x, k = family.symbol, INDEX.symbol
    exponent, sizes = sympy.S.Zero, set()
    for term, weight in expanded_in(log_kernel, x).items():
        if isinstance(term, sympy.Sum) and len(term.limits) == 1 and term.limits[0][1] == 1:
            index, _, size = term.limits[0]
            inner = expanded_in(term.function.xreplace({index: k}), x)
            exponent += weight * inner.pop(log(x[k]), 0)
            sizes.add(size)
            known = inner.keys() <= {1}
        elif known := isinstance(term, log) and isinstance(term.args[0], sympy.Indexed):
            exponent += weight * sympy.KroneckerDelta(k, *term.args[0].indices)
        if not (known or term == 1):
            raise UnsupportedError(f"this is not a Dirichlet kernel in {x}: state the line instead")
    if len(sizes) != 1:
        raise UnsupportedError(f"a Dirichlet kernel is a product of powers of {x}[k] over 1..K")
    return exponent, sizes.pop()


def log_terms(node: Node, variable: Variable) -> list[Node]:
    """The terms of the log of a product of exponentials that depend on the variable."""
    if variable not in free_variables(node):
        return []
    match node:
        case tree.Named():
            return log_terms(written_out(node), variable)
        case tree.Marked(body):
            return log_terms(body, variable)
        case tree.Mul(factors):
            return [term for factor in factors for term in log_terms(factor, variable)]
        case tree.Div(top, bottom):
            return [*log_terms(top, variable), *map(tree.Neg, log_terms(bottom, variable))]
        case tree.Call("exp", (exponent,)):
            return terms_of(without_identities(exponent))
    return [tree.Call("log", (node,))]


def _multivariate_normal(kernel: Node, variable: Variable, desk: Desk) -> Distribution:
    algebra = MatrixAlgebra(variable, desk)
    quadratic = algebra.quadratic(added(log_terms(kernel, variable)))
    covariance = tree.Call("inverse", (algebra.written(quadratic.matrix, sympy.S(-2)),))
    if not quadratic.vector:
        return MultivariateNormal(tree.Zeros(*map(from_sympy, variable.symbol.shape)), covariance)
    mean = tidy(tree.Mul((covariance, algebra.written(quadratic.vector))), desk.habits)
    return MultivariateNormal(mean, covariance)
