"""Which symbols of a claim are random, and what each item of a p(...) names."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import sympy

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, descendants, free_variables, unfold

ONE = tree.number(1)
MOST_VARIABLES = 16


@dataclass(frozen=True)
class Item:
    """A random variable at a value. With no index, a plate stands for all its members."""

    name: str
    index: Node | None
    value: Node


def is_probabilistic(node: Node) -> bool:
    """Does it hold a probability, a moment or an independence?"""
    kinds = tree.Probability | tree.Moment | tree.Independent
    return any(isinstance(part, kinds) for part in descendants(unfold(node)))


@lru_cache(maxsize=1 << 12)
def needs_joint(node: Node) -> bool:
    """A sum over all of a variable's values needs the joint too, to say what those are."""
    return is_probabilistic(node) or any(
        isinstance(each, tree.Sum | tree.Integral) and each.lower is None
        for each in descendants(node)
    )


def is_about_probabilities_alone(node: Node) -> bool:
    """A formula in probabilities at free values, as each definition of independence is."""
    if isinstance(node, tree.Link | tree.Mul | tree.Div):
        return all(map(is_about_probabilities_alone, children(node)))
    items = written_items(node)
    return isinstance(node, tree.Probability) and not any(
        isinstance(x, tree.Relation) for x in items
    )


def conjuncts(statements: Iterable[Node]) -> Iterator[Node]:
    for statement in statements:
        if isinstance(statement, tree.And):
            yield from conjuncts(statement.parts)
        else:
            yield statement


def name_of(variable: Variable) -> str:
    return str(variable.symbol.name)


def written_items(node: Node) -> tuple[Node, ...]:
    match node:
        case tree.Probability(outcomes, given):
            return outcomes + given
        case tree.Moment(given=given):
            return given
        case tree.Independent(first, second, given):
            return first + second + given
    return ()


def targets(
    link: tree.Proportional | tree.UpToConstant | tree.SameOptimiser,
) -> tuple[Variable, ...]:
    return (link.variable,) if isinstance(link, tree.SameOptimiser) else link.variables


def _subject(item: Node) -> tuple[Variable, Node | None]:
    """The variable and the index that an item is about."""
    match item.left if isinstance(item, tree.Relation) and item.sign == "=" else item:
        case Variable() as variable:
            return variable, None
        case tree.Indexed(Variable(sympy.IndexedBase()) as plate, (index,)):
            return plate, index
    raise UnsupportedError(
        "an outcome or a condition must be a variable, a member such as x[i], or `x = value`"
    )


def _orderings(small: Node, large: Node, closed: bool = False) -> list[Node]:
    """The ways to write that one is below the other, or only those that let them be equal."""
    forms: list[Node] = [tree.Relation(small, large, "<="), tree.Relation(large, small, ">=")]
    return forms + [tree.Relation(small, large, "<"), tree.Relation(large, small, ">")] * (
        not closed
    )


def _outside_moments(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, tree.Moment):
        for child in children(node):
            yield from _outside_moments(child)


class Variables:
    """The random variables of a claim and its conditions.

    `parents` is None where there is no graph. A condition without probabilities that speaks of one
    random variable gives its support.
    """

    def __init__(self, claim: Node, setting: Setting) -> None:
        given = list(conjuncts(setting.given))
        self.hypotheses = [each for each in given if needs_joint(each)]
        self.conditions = [each for each in given if not needs_joint(each)]
        self._statements = [claim, *self.hypotheses]
        self.nodes = [node for each in self._statements for node in descendants(each)]
        self.indices = set(self._indices())
        self.parents: dict[str, tuple[str, ...]] | None = None
        if graph := setting.graph:
            if graph.vectors:
                raise UnsupportedError("a family that is one variable needs a model with formulas")
            self.random = {name_of(each): each for each in graph.variables}
            self.parents = {
                name: tuple(dict.fromkeys(name_of(a) for a, b in graph.edges if name_of(b) == name))
                for name in self.random
            }
        else:
            self.random = self._named()
        if len(self.random) > MOST_VARIABLES:
            raise UnsupportedError(f"a model of more than {MOST_VARIABLES} variables")
        self.plates = frozenset(
            name for name, each in self.random.items() if isinstance(each.symbol, sympy.IndexedBase)
        )
        if chosen := sorted(name_of(each) for each in self.indices if self.copied(each)):
            raise UnsupportedError(f"an index or a limit that is random, as {chosen[0]} is")
        self.where_defined = setting.where_defined
        self._require_random_targets()
        self.items = [self.item(each) for node in self.nodes for each in written_items(node)]
        self.summed, self.integrated = self._ranged(tree.Sum), self._ranged(tree.Integral)
        if both := sorted(self.summed & self.integrated):
            raise UnsupportedError(f"{both[0]} is both summed and integrated: choose one")

    def copied(self, variable: Variable) -> str | None:
        """The random variable of which this is a value: itself, or one with fewer primes."""
        name = name_of(variable)
        while name not in self.random and name.endswith("'"):
            name = name[:-1]
        return name if name in self.random else None

    def item(self, node: Node) -> Item:
        variable, index = _subject(node)
        name = self.copied(variable)
        if name is None:
            raise UnsupportedError(f"{variable.symbol} is not a variable of the graph: add it")
        if type(variable.symbol) is not type(self.random[name].symbol):
            raise UnsupportedError(f"{variable.symbol} is not declared as it is in the graph")
        value = node.right if isinstance(node, tree.Relation) else node
        if any(isinstance(each, tree.Binder) for each in descendants(node)) or needs_joint(node):
            raise UnsupportedError(f"the value of {name} must be a plain formula")
        is_family = isinstance(value, Variable) and isinstance(value.symbol, sympy.IndexedBase)
        if is_family != (name in self.plates and index is None):
            raise UnsupportedError(f"{name} is set to a value of another kind")
        return Item(name, index, value)

    def ranged_over(self, binder: tree.Ranged) -> str | None:
        """The random variable through all of whose values a sum or an integral runs, if any."""
        variable = binder.variable
        name = self.copied(variable) or next(
            (
                self.item(each).name
                for node in descendants(binder.body)
                for each in written_items(node)
                if isinstance(each, tree.Relation) and each.right == variable
            ),
            None,
        )
        if binder.lower is None or binder.upper is None:
            if name is None:
                raise UnsupportedError(f"{variable.symbol} is not random, so it needs limits")
            return name
        if name is None:
            return None
        is_whole = isinstance(binder, tree.Integral) or self.random[name].symbol.is_integer
        if (
            is_whole
            and self._bounds(name, binder.lower, 1)
            and self._bounds(name, binder.upper, -1)
        ):
            if self._is_support(name, binder) or self._vanishes_outside(binder.body, variable):
                return name
            raise UnsupportedError(f"the limits go beyond the values of {name}: leave them out")
        raise UnsupportedError(
            f"the limits may not cover all values of {name}: "
            "leave them out, or give them as conditions"
        )

    def size(self, plate: str) -> Node:
        """A whole plate is its members 1..size.

        The size is the declared shape, or else the n of the claim's own sums over members 1..n.
        """
        linked = [plate]
        for name in linked:
            for child, parents in (self.parents or {}).items():
                if child in self.plates and name in (child, *parents):
                    linked += sorted(self.plates & {child, *parents} - set(linked))
        shapes = [self.random[name].symbol.shape for name in linked]
        ranges = {(ONE, from_sympy(shape[0])) for shape in shapes if shape}
        declared = bool(ranges)
        if not declared:
            ranges = set(self._member_ranges(linked))
        if not ranges:
            size = Variable(sympy.Symbol(f"size of {min(linked)}", integer=True, positive=True))
            self.indices.add(size)
            return size
        (lower, upper), *others = ranges
        if others or lower != ONE or not (declared or isinstance(upper, Variable | tree.Number)):
            raise UnsupportedError(f"the size of the plate {plate} is unclear: give it a shape")
        return upper

    def support(self, name: str) -> list[Node]:
        return [each for each in self.conditions if self.mentioned(each) == [name]]

    def mentioned(self, node: Node) -> list[str]:
        """The names of the free variables that are random, or copies of random ones."""
        return [name_of(each) for each in free_variables(node) if self.copied(each)]

    def _require_random_targets(self) -> None:
        """Any probability may depend on a fixed parameter, unseen, so none is free of it."""
        for node in self.nodes:
            if isinstance(node, tree.Proportional | tree.UpToConstant | tree.SameOptimiser):
                for variable in targets(node):
                    if not self.copied(variable):
                        raise UnsupportedError(
                            f"{variable.symbol} varies, but is not a variable of the model: add it"
                        )

    def _member_ranges(self, plates: list[str]) -> Iterator[tuple[Node, Node]]:
        for node in self.nodes:
            if isinstance(node, tree.Sum | tree.Product) and node.lower and node.upper:
                members = [
                    each for each in descendants(node.body) if isinstance(each, tree.Indexed)
                ]
                if any(
                    isinstance(each.base, Variable)
                    and self.copied(each.base) in plates
                    and node.variable in free_variables(each.indices[0])
                    for each in members
                ):
                    yield node.lower, node.upper

    def _bounds(self, name: str, limit: Node, side: int) -> bool:
        """Whether the limit is known to lie below (side 1) or above (side -1) every value."""
        variable = self.random[name]
        if limit == (tree.Neg(tree.INFINITY) if side == 1 else tree.INFINITY):
            return True
        if side == 1 and limit == tree.number(0) and variable.symbol.is_nonnegative:
            return True
        small, large = (limit, variable)[::side]
        return any(form in self.support(name) for form in _orderings(small, large))

    def _is_support(self, name: str, binder: tree.Ranged) -> bool:
        """Whether the variable may take every value between the limits."""
        variable, is_sum = self.random[name], isinstance(binder, tree.Sum)
        assert binder.lower
        assert binder.upper
        edges = _orderings(binder.lower, variable, is_sum) + _orderings(
            variable, binder.upper, is_sum
        )
        symbol, at_zero = variable.symbol, binder.lower == tree.number(0)
        fits = at_zero and not (is_sum and symbol.is_positive) if symbol.is_nonnegative else True
        return fits and not symbol.is_nonpositive and set(self.support(name)) <= set(edges)

    def _vanishes_outside(self, body: Node, variable: Variable) -> bool:
        """A factor that is the probability of the variable's value is 0 beyond the support."""
        match body:
            case tree.Probability(outcomes):
                return any(self.item(each).value == variable for each in outcomes)
            case tree.Mul(factors):
                return any(self._vanishes_outside(each, variable) for each in factors)
            case tree.Div(inner, _) | tree.Neg(inner) | tree.Sum(inner) | tree.Integral(inner):
                return self._vanishes_outside(inner, variable)
        return False

    def _ranged(self, kind: type[tree.Ranged]) -> set[str]:
        names = (self.ranged_over(node) for node in self.nodes if isinstance(node, kind))
        return {name for name in names if name}

    def _indices(self) -> Iterator[Variable]:
        for node in self.nodes:
            if isinstance(node, Variable) and isinstance(node.symbol, sympy.IndexedBase):
                yield from (
                    v for size in node.symbol.shape or () for v in free_variables(from_sympy(size))
                )
            if isinstance(node, tree.Indexed):
                yield from (each for index in node.indices for each in free_variables(index))
            elif isinstance(node, tree.Sum | tree.Product) and node.lower and node.upper:
                yield from free_variables(node.lower) + free_variables(node.upper)

    def _named(self) -> dict[str, Variable]:
        """With no graph, whatever is an item of a p(...) or stands inside a moment is random."""
        groups = [[_subject(each)[0] for each in written_items(node)] for node in self.nodes]
        named = {name_of(each): each for group in groups for each in group}
        together = [set(map(name_of, group)) for group in groups]
        for name in list(named):
            root = name.rstrip("'")
            if root != name and root in named and not any({root, name} <= g for g in together):
                del named[name]
        outside = {node for each in self._statements for node in _outside_moments(each)}
        moments = [node for node in self.nodes if isinstance(node, tree.Moment)]
        for operand in (each for moment in moments for each in moment.operands):
            for variable in free_variables(operand):
                if name_of(variable).rstrip("'") in named or variable in self.indices:
                    continue
                if variable in outside:
                    raise UnsupportedError(
                        f"{variable.symbol} stands both inside and outside a moment: "
                        "declare a graph, to say which variables are random"
                    )
                named[name_of(variable)] = variable
        return named
