"""Poses a link as claims: first as plain algebra, and then by the rules of probability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.settling import settle
from proofnotes.formulas.latex.sketch import Subscripted, Use, named, names_in
from proofnotes.formulas.setting import Graph, Setting
from proofnotes.formulas.shapes import shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, descendants, free_variables
from proofnotes.proofreading.cases import Context
from proofnotes.proofreading.claims import varying
from proofnotes.proofreading.claims.completing import Completer
from proofnotes.proofreading.claims.conditions import (
    declared_on,
    described,
    is_covariance,
    refuse_tied_variables,
    usual_ranges,
)
from proofnotes.proofreading.claims.matrices import forms_of, subject
from proofnotes.proofreading.claims.opaque import UNCERTAIN, StandIns
from proofnotes.proofreading.claims.probabilities import Model, model_of
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.claims.symbols import Symbols
from proofnotes.proofreading.claims.unrolling import TERMS, unrolled
from proofnotes.proofreading.declarations import family_of


@dataclass(frozen=True)
class Posed:
    """`implicit` symbols have a domain that we chose. `inexact` says why a failure shows nothing.

    A `sampled` claim covers only some sizes, so it is never a proof of the link. `other_variables`
    are those in which a proportionality may have been meant instead.
    """

    claim: tree.Link
    setting: Setting
    implicit: tuple[Variable, ...]
    conditions: tuple[str, ...]
    inexact: str = ""
    uncertain: bool = False
    sampled: bool = False
    other_variables: tuple[Variable, ...] = ()

    @property
    def lone_symbols(self) -> list[str]:
        """The symbols and functions that only one side has, constants that may be dropped aside."""
        left, right = (_symbols(side, self.claim) for side in (self.claim.left, self.claim.right))
        # Differentiating drops constants, and a limit drops whatever vanishes.
        drops = isinstance(self.claim.left, tree.Derivative | tree.Limit) and bool(right)
        return [show(named(name)) for name in sorted(right - left if drops else left ^ right)]

    @property
    def is_all_probability(self) -> bool:
        """Whether the rules of probability have all that they need to decide it."""
        if self.setting.graph is None or self.inexact:
            return False
        if all(
            any(isinstance(part, UNCERTAIN) for part in descendants(side))
            for side in (self.claim.left, self.claim.right)
        ):
            return True
        sides = (self.claim.left, self.claim.right)
        constants = [
            set(free_variables(side)) - set(self.setting.graph.variables) for side in sides
        ]
        return constants[0] == constants[1]

    @property
    def is_beyond_probability(self) -> bool:
        """Whether it sets probabilities equal to a formula in constants that they never mention."""
        if (
            self.setting.graph is None
            or self.setting.given
            or type(self.claim) is not tree.Relation
        ):
            return False
        return any(
            not any(isinstance(part, UNCERTAIN) for part in descendants(plain))
            and not set(free_variables(plain)) <= set(free_variables(other))
            for plain, other in permutations((self.claim.left, self.claim.right))
        )


def is_made_up_size(symbol: object) -> bool:
    return str(symbol).startswith(("dim_", "size_"))


def _symbols(side: Node, claim: tree.Link) -> set[str]:
    parts: Sequence[Node] = (side,)
    if isinstance(claim, tree.Proportional | tree.UpToConstant):
        parts = [
            each
            for each in _separable(side, claim)
            if not set(claim.variables).isdisjoint(free_variables(each))
        ]
    functions = (
        each.function.__name__
        for part in parts
        for each in descendants(part)
        if isinstance(each, tree.Apply)
    )
    names = {each.symbol.name for part in parts for each in free_variables(part)}
    return {name for name in names if not is_made_up_size(name)} | set(functions)


def _separable(node: Node, claim: tree.Link) -> list[Node]:
    kinds = tree.Mul | tree.Div if isinstance(claim, tree.Proportional) else tree.Add | tree.Neg
    if not isinstance(node, kinds):
        return [node]
    return [each for part in children(node) for each in _separable(part, claim)]


class Poser:
    def __init__(self, chain: Sequence[Node | None], context: Context, choices: Choices) -> None:
        self.chain = [side for side in chain if side is not None]
        self.head = chain[0]
        self.context, self.choices = context, choices
        self.completer = Completer(self.chain, choices)

    def pose(self, link: tree.Link) -> Iterator[Posed]:
        """Claims of which each is enough for the link to hold."""
        if isinstance(link, tree.SameOptimiser) and not _is_formula_in(link, link.variable):
            yield from self._pose_by_objectives(link)
            return
        whole = self.completer.complete(
            tree.And((link, *declared_on(link, self.context.declarations)))
        )
        assert isinstance(whole, tree.And)
        summed, plain = StandIns(as_sums=True), StandIns(as_sums=False)
        as_sums, as_written = summed.put_in(whole), plain.put_in(whole)
        if as_sums != as_written:
            yield from self._posed(as_sums, summed, None)
        if not (plain.uncertain and as_sums != as_written):
            yield from self._posed(as_written, plain, None)
        if any(isinstance(part, UNCERTAIN) for part in descendants(whole.parts[0])):
            # Members that no model declares to be a plate may depend on each other in any way.
            plates = {family_of(each) for edge in self.context.declarations.edges for each in edge}
            averaged = {
                each
                for part in descendants(whole)
                if isinstance(part, tree.Moment)
                for each in descendants(part)
            }
            written = unrolled(
                whole, lambda member: member in averaged and member.base not in plates
            )
            model = model_of(written.node, self.chain, self.context.declarations, self.choices)
            if model is not None:
                stand_ins = StandIns(as_sums=False, keep=model.terms)
                yield from self._posed(
                    stand_ins.put_in(model.claim), stand_ins, model, written.counts
                )

    def _pose_by_objectives(self, link: tree.SameOptimiser) -> Iterator[Posed]:
        """Unknown objectives have the same optimisers if they differ by a factor or a constant."""
        left, right = link.left, link.right
        match left, right:
            case tree.Call("log", (first,)), tree.Call("log", (second,)):
                left, right = first, second
            case tree.Call("log"), _:
                pass
            case _, tree.Call("log", (second,)):
                right = second
        if not all(link.variable in descendants(side) for side in (left, right)):
            raise FormulaError(f"it does not say how its sides depend on {show(link.variable)}")
        right = right if link.left_sense == link.right_sense else tree.Neg(right)
        for kind in (tree.Proportional, tree.UpToConstant):
            for posed in self.pose(kind(left, right, (link.variable,))):
                yield replace(posed, inexact="it depends on an objective that has no formula here")

    def fixed_names(self, link: tree.Link) -> set[str]:
        """The variables of a proportionality or an optimum, which no definition may replace."""
        if isinstance(link, tree.SameOptimiser | tree.Optimiser | tree.Expansion):
            return {link.variable.symbol.name}
        if not isinstance(link, tree.Proportional | tree.UpToConstant):
            return set()
        found, stated = varying.candidates(
            self.head,
            self.context.declarations.varying,
            {varying.plain(name) for name in names_in(link)},
        )
        return {name for name in names_in(link) if stated and varying.plain(name) in found[0]}

    def _posed(
        self, whole: Node, stand_ins: StandIns, model: Model | None, counts: Sequence[Node] = ()
    ) -> Iterator[Posed]:
        declarations = self.context.declarations
        assert isinstance(whole, tree.And)
        if model is None:
            whole = tree.And(
                tuple(each for each in whole.parts if not isinstance(each, tree.Independent))
            )
        forms = forms_of([whole, *self.chain], declarations, self.context.matrices)
        if model is not None and not any(isinstance(each, tree.Moment) for each in model.terms):
            forms = {key: form for key, form in forms.items() if key not in model.names}
        written = unrolled(whole, lambda member: subject(member) in forms)
        forms |= {
            subject(new): forms[subject(old)]
            for new, old in written.origins.items()
            if subject(old) in forms
        }
        whole, counts = written.node, [*counts, *written.counts]
        symbols = Symbols(declarations, forms, {*stand_ins.signed, *(model.names if model else ())})
        extra = tree.And(tuple(_random_variables(model)))
        told_apart, notation = symbols.notation(
            tree.And((whole, extra)), model.plates if model else ()
        )
        whole = next(children(told_apart))
        assert isinstance(whole, tree.And)
        ranges = dict.fromkeys(
            [*symbols.index_ranges(whole.parts[0]), *usual_ranges(whole.parts[0], declarations)]
        )
        settled = settle(tree.And((*whole.parts, *ranges)), notation)
        assert isinstance(settled, tree.And)
        claim, *given = settled.parts
        assert isinstance(claim, tree.Link)
        shape_of(claim.left), shape_of(claim.right)
        if isinstance(claim, tree.Relation) and shape_of(claim.left) != shape_of(claim.right):
            raise FormulaError(
                "the shapes of its sides differ; declare them, as in X \\in R^{n \\times d}"
            )
        if any(getattr(each, "sign", "") == "=" for each in given):
            refuse_tied_variables(claim, given)
        free = free_variables(settled)
        implicit = tuple(each for each in free if each.symbol.name in symbols.implicit)
        given += [
            tree.Property("positive_definite", each) for each in implicit if is_covariance(each)
        ]
        graph = None
        if model is not None:
            by_name = {
                **notation.symbols,
                **{
                    name: notation.families[name]
                    for name in model.plates & notation.families.keys()
                },
                **{
                    each.symbol.name: each
                    for each in free
                    if isinstance(each.symbol, sympy.MatrixSymbol)
                },
            }
            graph = Graph(
                tuple(by_name[name] for name in model.names),  # type: ignore[misc]
                tuple((by_name[tail], by_name[head]) for tail, head in model.edges),  # type: ignore[misc]
            )
        conditions = (
            *described([each for each in implicit if each.symbol.name not in stand_ins.counts]),
            *(f"{show(named(name))}(·) > 0" for name in _positive_functions(claim)),
            *map(show, given),
            *(f"{show(count)} = {TERMS} only" for count in counts),
        )
        posed = Posed(
            claim,
            Setting(tuple(given), graph, where_defined=True),
            implicit,
            conditions,
            inexact=_inexact(stand_ins, model),
            uncertain=stand_ins.uncertain or model is not None,
            sampled=bool(counts),
        )
        names = {
            each: stand_ins.names.get(name) or (model.names.get(name) if model else None) or {name}
            for each in free_variables(claim)
            for name in [symbols.names.get(each, each.symbol.name)]
        }
        yield from self._with_variables(
            posed, {each: set(map(varying.plain, found)) for each, found in names.items()}
        )

    def _with_variables(self, posed: Posed, names: dict[Variable, set[str]]) -> Iterator[Posed]:
        claim = posed.claim
        if not isinstance(claim, tree.Proportional | tree.UpToConstant):
            yield posed
            return
        own = [named(each.symbol.name) for each in claim.variables]
        stated = own or self.context.declarations.varying
        real = {
            each: found
            for each, found in names.items()
            if not each.symbol.is_integer or isinstance(each.symbol, sympy.IndexedBase)
        }
        present = {name for found in names.values() for name in found}
        meant, is_stated = varying.candidates(self.head, stated, present)
        if claim.variables and not all(
            varying.plain(name) in present for name in names_in(*stated)
        ):
            return
        if not is_stated:
            shared = set(free_variables(claim.right)) & set(real)
            meant[0] = frozenset(name for each in shared for name in names[each])
        is_certain = is_stated and len(meant) == 1
        for each in meant if is_certain else _kept_by(claim, meant, names):
            variables = tuple(variable for variable, found in names.items() if found & each)
            if variables:
                listed = ", ".join(show(named(name)) for name in sorted(each))
                others = () if is_certain else tuple(real)
                yield replace(
                    posed,
                    claim=replace(claim, variables=variables),
                    conditions=(f"as a function of {listed}", *posed.conditions),
                    other_variables=others,
                )


def _is_formula_in(link: tree.Link, variable: Variable) -> bool:
    """Whether the link shows how each of its sides depends on the variable."""
    unknown = any(isinstance(part, UNCERTAIN | Use) for part in descendants(link))
    return not unknown and all(variable in descendants(side) for side in (link.left, link.right))


def _kept_by(
    claim: tree.Link, meant: list[frozenset[str]], names: dict[Variable, set[str]]
) -> list[frozenset[str]]:
    """Whoever works in θ alone drops what is free of θ, so a part that stays rules θ out.

    Otherwise a slip in that part would pass for a constant.
    """
    doubtful = frozenset().union(*meant)
    parts = varying.kernel_parts(claim.right, factors=isinstance(claim, tree.Proportional))
    kept = [
        doubtful & {name for each in free_variables(part) for name in names.get(each, ())}
        for part in parts
    ]
    return [each for each in meant if all(each & found for found in kept if found)] or [doubtful]


def _random_variables(model: Model | None) -> list[Node]:
    """Each random variable once, so that it gets a symbol even where the claim lacks it."""
    if model is None:
        return []
    return [
        Subscripted(name, (tree.number(1),), f"{name}_{{1}}")
        if name in model.plates
        else named(name)
        for name in model.names
    ]


def _positive_functions(claim: Node) -> list[str]:
    functions = (part.function for part in descendants(claim) if isinstance(part, tree.Apply))
    return sorted({each.__name__ for each in functions if each.is_positive})


def _inexact(stand_ins: StandIns, model: Model | None) -> str:
    if stand_ins.loose:
        return "it depends on the range of a sum or an integral, or on the terms within it"
    if model is not None and stand_ins.names:
        return "it depends on terms that have no formula here"
    return ""
