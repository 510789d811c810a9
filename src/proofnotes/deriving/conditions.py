"""The conditions of a line, as a reader should see them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import is_family

_NAMES = Variable | tree.Indexed | tree.Apply
_TURNED: dict[str, tree.Comparison] = {">": "<", ">=": "<="}
_SIGNS: dict[str, tree.Comparison] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def single_conditions(conditions: Iterable[Node]) -> list[Node]:
    """Conjunctions taken apart, without repeats and without what is plainly true."""
    parts = [
        part
        for condition in conditions
        for part in (
            single_conditions(condition.parts) if isinstance(condition, tree.And) else [condition]
        )
    ]
    distinct = {ascending(part) or part: part for part in parts if part != tree.Truth(True)}
    return list(distinct.values())


def ascending(condition: Node) -> tree.Relation | None:
    """An inequality with its smaller side first."""
    if not isinstance(condition, tree.Relation) or condition.sign in ("=", "!="):
        return None
    if condition.sign in _TURNED:
        return tree.Relation(condition.right, condition.left, _TURNED[condition.sign])
    return condition


def printed_conditions(conditions: Iterable[Node]) -> tuple[Printed, ...]:
    """0 < m and m < N become 0 < m < N."""
    groups: list[list[Node]] = []
    for condition in single_conditions(conditions):
        if not any(_extend(group, condition) for group in groups):
            groups.append([condition])
    return tuple(
        printed(_symbol_first(group[0]) if len(group) == 1 else tree.And(tuple(group)))
        for group in groups
    )


def _symbol_first(condition: Node) -> Node:
    """0 < x becomes x > 0."""
    match condition:
        case tree.ForAll(body):
            return replace(condition, body=_symbol_first(body))
        case tree.Relation(tree.Number() as number, right, "<" | "<=" as sign):
            return tree.Relation(right, number, ">" if sign == "<" else ">=")
    return condition


def _extend(group: list[Node], condition: Node) -> bool:
    new, first, last = ascending(condition), ascending(group[0]), ascending(group[-1])
    if not (new and first and last) or len(group) > 1:
        return False
    if last.right == new.left and isinstance(new.left, _NAMES):
        group[:] = [last, new]
    elif new.right == first.left and isinstance(new.right, _NAMES):
        group[:] = [new, first]
    return len(group) > 1


def declared_signs(variables: Iterable[Variable]) -> list[Node]:
    """What the symbols' own assumptions say, such as a > 0."""
    found: list[Node] = []
    for variable in variables:
        known = _assumptions(variable)
        if sign := next((sign for name, sign in _SIGNS.items() if known.get(name)), None):
            found.append(tree.Relation(variable, tree.number(0), sign))
    return found


def declared_kinds(variables: Sequence[Variable]) -> list[Printed]:
    """Which symbols are whole numbers, and the sizes of the matrices."""
    found = []
    if whole := [printed(each) for each in variables if _assumptions(each).get("integer")]:
        found.append(
            Printed(
                ", ".join(each.latex for each in whole) + r" \in \mathbb{Z}",
                "whole numbers " + ", ".join(each.spoken for each in whole),
                ", ".join(each.text for each in whole) + " ∈ ℤ",
            )
        )
    for variable in variables:
        if isinstance(variable.symbol, sympy.MatrixSymbol):
            name = printed(variable)
            rows, columns = variable.symbol.shape
            size = rf"{sympy.latex(rows)} \times {sympy.latex(columns)}"
            words = f"is {rows} by {columns}"
            latex = rf"{name.latex} \in \mathbb{{R}}^{{{size}}}"
            found.append(Printed(latex, f"{name.spoken} {words}", f"{name.text} {words}"))
    return found


def _assumptions(variable: Variable) -> dict[str, bool]:
    symbol = variable.symbol.label if is_family(variable) else variable.symbol
    return {**symbol.assumptions0, **variable.symbol.assumptions0}
