"""A graphical model, as an author declares it."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple

import networkx
import sympy

from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.deriving.conditions import in_words, listed
from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.distributions import Dirichlet
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import arrange, multiplied
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Density, Graph
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, unfold

_MEMBER_INDEX = Variable(sympy.Symbol("i", integer=True))

_EVERYWHERE = tree.Neg(tree.INFINITY), tree.INFINITY
_DRAWN = Printed(r"\sim", "is drawn from", "~")
_EACH_DRAWN = Printed(r"\overset{\text{iid}}{\sim}", "is drawn independently from", "~ iid")


class Model:
    """Random variables, each with its parents or with its distribution.

        Model({theta: [], x: [theta]})                      # any joint with this graph
        Model({theta: Beta(a, b), m: Binomial(N, theta)})   # the arrows follow from the formulas

    A formula in the parents, in place of a distribution, is the likelihood of a whole data set.
    An `IndexedBase` is a plate of independent, identically
    distributed members, unless it is Dirichlet or is listed in `vectors`.
    """

    def __init__(
        self, variables: Mapping[sympy.Basic, object], *, vectors: Iterable[sympy.Basic] = ()
    ) -> None:
        self.laws = {Variable(symbol): law for symbol, law in variables.items()}
        dirichlet = [each for each, law in self.laws.items() if isinstance(law, Dirichlet)]
        self._vectors = (*dirichlet, *map(Variable, vectors))
        edges = tuple((parent, each) for each in self.laws for parent in self._parents(each))
        if not networkx.is_directed_acyclic_graph(networkx.DiGraph(edges)):
            raise FormulaError("the model has a cycle: no variable may be its own ancestor")
        self.graph = Graph(tuple(self.laws), edges, self._vectors)
        with_formulas = (each for each, law in self.laws.items() if not isinstance(law, list))
        self.densities = tuple(map(self._density, with_formulas))
        self.densities += tuple(filter(None, map(_of_whole_plate, self.densities)))

    def conditions(self, variables: Iterable[Variable]) -> tuple[Node, ...]:
        """That the parameters are valid, and that each of these variables lies in its support."""
        found: list[Node] = []
        for variable, law in self.laws.items():
            if isinstance(law, Distribution):
                found += [each for each in law.requirements() if self._is_fixed(each)]
                if variable in variables and self._has_fixed_support(variable, law):
                    found += self._support(variable, law)
        return tuple(dict.fromkeys(found))

    def obligations(self) -> list[Node]:
        """What the parameters that are random must satisfy, for the model to make sense."""
        laws = [law for law in self.laws.values() if isinstance(law, Distribution)]
        return [each for law in laws for each in law.requirements() if not self._is_fixed(each)]

    def premises(self, claim: Node) -> tuple[Printed, ...]:
        """What the model says of a claim's random variables and their ancestors, for the reader."""
        return (
            (*self._laws_in(claim), *self._constants_in(claim)) if is_probabilistic(claim) else ()
        )

    def _constants_in(self, claim: Node) -> list[Printed]:
        """A symbol that the model leaves out has no variance, which its author may not mean."""
        parts = list(descendants(unfold(claim)))
        operands = tuple(
            o for each in parts if isinstance(each, tree.Moment) for o in each.operands
        )
        counters = {
            part
            for each in parts
            if isinstance(each, tree.Ranged)
            for part in (each.variable, each.upper)
        }
        names = [
            printed(each)
            for each in free_variables(tree.And(operands))
            if each not in self.laws and each not in counters
        ]
        return [listed(names, in_words("not random"))] if names else []

    def _laws_in(self, claim: Node) -> tuple[Printed, ...]:
        names = {
            each.symbol.name.rstrip("'")
            for each in descendants(unfold(claim))
            if isinstance(each, Variable)
        }
        graph = networkx.DiGraph(self.graph.edges)
        graph.add_nodes_from(self.laws)
        mentioned = [each for each in self.laws if each.symbol.name.rstrip("'") in names]
        needed = set(mentioned).union(*(networkx.ancestors(graph, each) for each in mentioned))
        variables = [each for each in self.laws if each in needed]
        stated = [self._stated(each) for each in variables if not isinstance(self.laws[each], list)]
        is_complete = 2 * graph.subgraph(needed).size() == len(needed) * (len(needed) - 1)
        if len(stated) == len(variables) or (is_complete and not any(map(self._is_plate, needed))):
            return tuple(stated)
        singles = (each for each in variables if not self._is_plate(each))
        factors: list[Node] = list(map(self._factor, singles))
        if members := [self._factor(each) for each in variables if self._is_plate(each)]:
            factors.append(tree.Product(multiplied(members), _MEMBER_INDEX))
        joint = tree.Relation(tree.Probability(tuple(variables)), multiplied(factors))
        return (printed(joint), *stated)

    def _factor(self, variable: Variable) -> tree.Probability:
        parents = self._parents(variable)
        given = map(self._outcome, parents) if self._is_plate(variable) else parents
        return tree.Probability((self._outcome(variable),), tuple(given))

    def _stated(self, variable: Variable) -> Printed:
        law = self.laws[variable]
        if not isinstance(law, Distribution):
            return printed(tree.Relation(self._factor(variable), arrange(law)))
        left, right = printed(self._outcome(variable)), printed(law.name())
        sign = _EACH_DRAWN if self._is_plate(variable) else _DRAWN
        return Printed(*map(" ".join, zip(*map(astuple, (left, sign, right)), strict=True)))

    def _has_fixed_support(self, variable: Variable, law: Distribution) -> bool:
        return self._is_fixed(law.total(tree.number(1), variable))

    def _is_fixed(self, node: Node) -> bool:
        return self.laws.keys().isdisjoint(free_variables(node))

    def _is_plate(self, variable: Variable) -> bool:
        return is_family(variable) and variable not in self._vectors

    def _outcome(self, variable: Variable) -> Variable | tree.Indexed:
        return tree.Indexed(variable, (_MEMBER_INDEX,)) if self._is_plate(variable) else variable

    def _support(self, variable: Variable, law: Distribution) -> tuple[Node, ...]:
        support = law.support(self._outcome(variable))
        if self._is_plate(variable):
            return tuple(tree.ForAll(condition, _MEMBER_INDEX) for condition in support)
        return support

    def _parents(self, variable: Variable) -> list[Variable]:
        law = self.laws[variable]
        if isinstance(law, list):
            parents = list(map(Variable, law))
            if missing := [str(each.symbol) for each in parents if each not in self.laws]:
                raise FormulaError(f"{missing[0]} is a parent, so the model must list it too")
            return parents
        parts = law.parameters if isinstance(law, Distribution) else (arrange(law),)
        used = {each for part in parts for each in free_variables(part)}
        return [each for each in self.laws if each in used and each != variable]

    def _density(self, variable: Variable) -> Density:
        law, parents = self.laws[variable], frozenset(self._parents(variable))
        if any(map(self._is_plate, parents)):
            raise FormulaError(f"{variable.symbol} has a plate as parent: list its parents instead")
        if not isinstance(law, Distribution):
            if variable in free_variables(arrange(law)):
                raise FormulaError(
                    f"nothing says where this density of {variable.symbol} has a total of 1: "
                    "write it as a subclass of Distribution, with its limits"
                )
            return Density(variable, parents, arrange(law))
        outcome = self._outcome(variable)
        if law.discrete and not variable.symbol.assumptions0.get("integer"):
            raise FormulaError(f"{variable.symbol} is discrete: declare it with integer=True")
        if any(_MEMBER_INDEX in free_variables(part) for part in law.parameters):
            raise FormulaError(f"the members of {variable.symbol} must have the same distribution")
        support = law.total(variable, variable)
        value: Node = law.density(outcome)
        if not self._has_fixed_support(variable, law):
            # Integrating over a parent leaves the support, so the formula must say where it ends.
            inside = tree.And(law.support(outcome))
            value = tree.Piecewise((value, tree.number(0)), (inside, tree.Truth(True)))
            support = type(support)(variable, variable, *_EVERYWHERE)  # type: ignore[call-arg]
        return Density(outcome, parents, value, support)


def _of_whole_plate(density: Density) -> Density | None:
    """p(x | parents) is the product over the members, where the plate has a size."""
    member = density.variable
    if not (isinstance(member, tree.Indexed) and isinstance(member.base, Variable)):
        return None
    if member.base.symbol.shape is None:
        return None
    size = arrange(member.base.symbol.shape[0])
    product = tree.Product(density.value, _MEMBER_INDEX, tree.number(1), size)
    return Density(member.base, density.given, product)
