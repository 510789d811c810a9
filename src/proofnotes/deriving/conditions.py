"""The conditions of a line, as a reader should see them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing import printed, printed_sides
from proofnotes.formulas.printing.names import name_latex, name_spoken, name_text, text_latex
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, unfold

_NAMES = Variable | tree.Indexed | tree.Apply | tree.Sum
_TURNED: dict[str, tree.Comparison] = {">": "<", ">=": "<="}
_SIGNS: dict[str, tree.Comparison] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
# From the narrowest to the widest.
_NUMBER_SETS = (
    "zero",
    "prime",
    "composite",
    "even",
    "odd",
    "integer",
    "irrational",
    "noninteger",
    "rational",
)
_WHOLE = Printed(r"\in \mathbb{Z}", "among the whole numbers", "∈ ℤ")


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
    return tuple(map(printed, _chained(single_conditions(conditions))))


def _chained(conditions: Sequence[Node]) -> list[Node]:
    strict = [each for each in map(ascending, conditions) if each and each.sign == "<"]
    implied = {replace(each, sign="<=") for each in strict}
    groups: list[list[Node]] = []
    for condition in (each for each in conditions if ascending(each) not in implied):
        if not any(_extend(group, condition) for group in groups):
            groups.append([condition])
    return [formula for group in groups for formula in _written(group)]


def _written(group: list[Node]) -> list[Node]:
    first = group[0]
    if isinstance(first, tree.ForAll):
        bodies = single_conditions(each.body for each in group if isinstance(each, tree.ForAll))
        return [replace(first, body=body) for body in _chained(bodies)]
    return [_symbol_first(first) if len(group) == 1 else tree.And(tuple(group))]


def _symbol_first(condition: Node) -> Node:
    """0 < x becomes x > 0."""
    match condition:
        case tree.Relation(tree.Number() as number, right, "<" | "<=" as sign):
            return tree.Relation(right, number, ">" if sign == "<" else ">=")
    return condition


def _extend(group: list[Node], condition: Node) -> bool:
    if isinstance(condition, tree.ForAll) and isinstance(group[0], tree.ForAll):
        if has_same_range := replace(condition, body=group[0].body) == group[0]:
            group.append(condition)
        return has_same_range
    new, first, last = ascending(condition), ascending(group[0]), ascending(group[-1])
    if not (new and first and last) or len(group) > 1:
        return False
    if last.right == new.left and isinstance(new.left, _NAMES):
        group[:] = [last, new]
    elif new.right == first.left and isinstance(new.right, _NAMES):
        group[:] = [new, first]
    return len(group) > 1


def declared_signs(variables: Iterable[Variable]) -> list[tree.Relation]:
    """What the symbols' own assumptions say, such as a > 0."""
    found = []
    for variable in variables:
        known = _assumptions(variable)
        if sign := next((sign for name, sign in _SIGNS.items() if known.get(name)), None):
            found.append(tree.Relation(variable, tree.number(0), sign))
    return found


def declared_domains(claims: Node, given: Sequence[Node]) -> tuple[Printed, ...]:
    """What all the symbols were declared to be, each said once: a, b > 0; m, N whole."""
    variables = free_variables(tree.And((claims, *given)))
    said = {ascending(each) or each for each in single_conditions(given)}
    groups: dict[tree.Comparison, list[Printed]] = {}
    for each in declared_signs(variables):
        strict = ascending(replace(each, sign="<" if each.sign[0] == "<" else ">"))
        if said.isdisjoint({ascending(each) or each, strict}):
            groups.setdefault(each.sign, []).append(printed(each.left))
    signs = [listed(names, _compared_with_zero(sign)) for sign, names in groups.items()]
    return (*signs, *_number_sets(variables), *declared_functions(claims))


def _compared_with_zero(sign: tree.Comparison) -> Printed:
    _, relation, _ = printed_sides(tree.Relation(tree.number(0), tree.number(0), sign))
    return Printed(f"{relation.latex} 0", f"{relation.spoken} 0", f"{relation.text} 0")


def listed(names: Sequence[Printed], predicate: Printed) -> Printed:
    return Printed(
        f"{', '.join(each.latex for each in names)} {predicate.latex}",
        f"{', '.join(each.spoken for each in names)} {predicate.spoken}",
        f"{', '.join(each.text for each in names)} {predicate.text}",
    )


def in_words(words: str) -> Printed:
    return Printed(text_latex(f" {words}"), words, words)


def _number_sets(variables: Sequence[Variable]) -> list[Printed]:
    groups: dict[str, list[Printed]] = {}
    for variable in variables:
        known = _assumptions(variable)
        if kind := next((each for each in _NUMBER_SETS if known.get(each)), None):
            groups.setdefault(kind, []).append(printed(variable))
    return [
        listed(names, _WHOLE if kind == "integer" else in_words(kind))
        for kind, names in groups.items()
    ]


def declared_functions(claim: Node) -> list[Printed]:
    """What an arbitrary function was declared to be, such as positive."""
    functions = (
        each.function for each in descendants(unfold(claim)) if isinstance(each, tree.Apply)
    )
    found = []
    for function in dict.fromkeys(functions):
        name, known = name_latex(function.__name__), function.default_assumptions
        for kinds in (_SIGNS, _NUMBER_SETS):
            if kind := next((each for each in kinds if known.get(each)), None):
                head = Printed(name, name_spoken(name), name_text(name))
                found.append(listed([head], in_words(kind)))
    return found


def declared_kinds(variables: Sequence[Variable]) -> list[Printed]:
    """Which symbols are whole numbers and the like, and the sizes of the matrices."""
    found = _number_sets(variables)
    for variable in variables:
        if isinstance(variable.symbol, sympy.MatrixSymbol):
            name = printed(variable)
            rows, columns = variable.symbol.shape
            size = rf"{sympy.latex(rows)} \times {sympy.latex(columns)}"
            words = f"is {rows} by {columns}"
            latex = rf"{name.latex} \in \mathbb{{R}}^{{{size}}}"
            found.append(Printed(latex, f"{name.spoken} {words}", f"{name.text} {words}"))
    return found


def is_whole(variable: Variable) -> bool:
    return bool(_assumptions(variable).get("integer"))


def _assumptions(variable: Variable) -> dict[str, bool]:
    symbol = variable.symbol.label if is_family(variable) else variable.symbol
    return {**symbol.assumptions0, **variable.symbol.assumptions0}
