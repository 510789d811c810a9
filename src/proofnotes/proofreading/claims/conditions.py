"""The conditions on a link: those that the author declared, and those that go without saying."""

import re
from collections.abc import Iterator, Sequence

import sympy

from proofnotes.deriving.dependence import refuse_hidden_dependence
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.sketch import Subscripted, name_of, named, names_in
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.claims.opaque import UNCERTAIN
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.declarations import Declarations, family_of, subjects_of

_ZERO = tree.number(0)
_COVARIANCE = re.compile(r"(\\boldsymbol\{)?\\(Sigma|Lambda)")


def declared_on(link: tree.Link, declarations: Declarations) -> list[Node]:
    """The declared conditions on the link's free names, and on those that they bring in."""
    parts = list(descendants(link))
    relevant = {
        *unbound_names(link),
        *(each.base for each in parts if isinstance(each, Subscripted)),
    }
    uncertain = any(isinstance(part, UNCERTAIN) for part in parts)
    waiting = {
        condition: set(map(family_of, subjects_of(condition)))
        for condition in declarations.conditions
        if uncertain or not isinstance(condition, tree.Independent)
    }
    chosen: list[Node] = []
    while found := [each for each, names in waiting.items() if names & relevant]:
        relevant.update(*map(waiting.pop, found))
        chosen += found
    return for_all_members(chosen, [link])


def for_all_members(conditions: Sequence[Node], formulas: Sequence[Node]) -> list[Node]:
    """Where a formula sums over the x_i, the condition x_i > 0 is meant for every i."""
    families = {
        part.base
        for binder in descendants(tree.And((*formulas, *conditions)))
        if isinstance(binder, tree.Binder)
        for part in descendants(binder.body)
        if isinstance(part, Subscripted) and binder.variable in part.indices
    }
    quantified = []
    for condition in conditions:
        members = (each for each in descendants(condition) if isinstance(each, Subscripted))
        indices = names_in(
            *(index for each in members if each.base in families for index in each.indices)
        )
        for index in sorted(set(indices) & set("ijk") & set(unbound_names(condition))):
            condition = tree.ForAll(condition, named(index))
        quantified.append(condition)
    return quantified


def refuse_tied_variables(claim: Node, given: Sequence[Node]) -> None:
    """Given m = rN, nobody reads the limit of m/N in N as 0."""
    try:
        refuse_hidden_dependence(claim, given)
    except FormulaError as error:
        fault = error.message.partition(". ")[0]  # the advice that follows is for Python
        raise FormulaError(f"{fault}; make it a definition instead") from None


def usual_ranges(claim: Node, declarations: Declarations) -> Iterator[Node]:
    """What goes without saying of undeclared symbols: k ≤ n in n choose k, p < 1 in (1 - p)^n."""
    bound = {name_of(part.variable) for part in descendants(claim) if isinstance(part, tree.Binder)}
    condition: Node
    for part in descendants(claim):
        match part:
            case tree.Call("binomial", (top, bottom)):
                condition = tree.Relation(bottom, top, "<=")
            case tree.Pow(tree.Add() as base, exponent) if names_in(exponent) and isinstance(
                claim, tree.Proportional
            ):
                condition = tree.Relation(base, _ZERO, ">")
            case tree.Call("gamma" | "beta", args) if isinstance(claim, tree.Proportional):
                signed = [each for each in args if tree.Neg in map(type, descendants(each))]
                condition = tree.And(tuple(tree.Relation(each, _ZERO, ">") for each in signed))
            case tree.Sum(_, _, Node() as lower, Node() as upper) if (
                lower not in (_ZERO, tree.number(1)) and upper != tree.INFINITY
            ):
                condition = tree.Relation(lower, upper, "<=")
            case tree.Integral(_, _, Node() as lower, Node() as upper) if names_in(
                lower
            ) and names_in(upper):
                condition = tree.Relation(lower, upper, "!=")
            case _:
                continue
        names = set(names_in(condition))
        if names and names.isdisjoint(bound) and not names <= declarations.domains.keys():
            yield condition


def is_covariance(variable: Variable) -> bool:
    symbol = variable.symbol
    return (
        isinstance(symbol, sympy.MatrixSymbol)
        and symbol.is_square
        and bool(_COVARIANCE.match(symbol.name))
    )


def described(variables: Sequence[Variable]) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for variable in variables:
        symbol = variable.symbol
        name = show(named(symbol.name))
        if isinstance(symbol, sympy.MatrixSymbol):
            kind = (
                "is a vector"
                if symbol.shape[1] == 1
                else "is a square matrix"
                if symbol.is_square
                else "is a matrix"
            )
        else:
            name += "[·]" * isinstance(symbol, sympy.IndexedBase)
            kind = (
                "> 0"
                if not symbol.is_integer
                else "= 1, 2, …"
                if symbol.is_positive
                else "is whole"
            )
        kinds.setdefault(kind, []).append(name)
    return [
        f"{', '.join(names)} {kind}"
        if len(names) == 1 or kind[0] != "i"
        else f"each of {', '.join(names)} {kind}"
        for kind, names in kinds.items()
    ]
