"""Shows that conditions cannot all hold, by eliminating the unknowns of linear inequalities.

Any part that is not linear counts as an unknown of its own, so a contradiction found is real.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.evaluation.structure import (
    difference,
    has_matrices,
    infinity_sign,
    least_sign,
    literal,
)
from proofnotes.checker.numeric.sampling.conditions import conjuncts
from proofnotes.checker.numeric.sampling.roles import Role
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable

_CONSTANT = tree.number(1)
_MOST_ROWS = 400
_MOST_CASES = 64
Form = dict[Node, Fraction]


@dataclass(frozen=True)
class _Row:
    """form > 0 where `strict`, and otherwise form >= 0."""

    form: Form
    strict: bool


def _combined(*parts: tuple[Fraction | int, Form]) -> Form:
    total: Form = {}
    for factor, form in parts:
        for unknown, weight in form.items():
            total[unknown] = total.get(unknown, Fraction(0)) + factor * weight
    return {unknown: weight for unknown, weight in total.items() if weight}


def _linear(node: Node) -> Form:
    if (value := literal(node)) is not None:
        return _combined((1, {_CONSTANT: value}))
    match node:
        case tree.Neg(operand):
            return _combined((-1, _linear(operand)))
        case tree.Add(terms):
            return _combined(*((1, _linear(term)) for term in terms))
        case tree.Div(top, bottom) if divisor := literal(bottom):
            return _combined((1 / divisor, _linear(top)))
        case tree.Mul((first, *rest)) if (factor := literal(first)) is not None and rest:
            return _combined((factor, _linear(tree.Mul(tuple(rest)) if rest[1:] else rest[0])))
    return {node: Fraction(1)}


def _cases(node: Node) -> list[list[_Row]]:
    """Alternatives, one of which holds wherever the condition does."""
    match node:
        case tree.Truth(False):
            return []
        case tree.Or(parts):
            return [case for part in parts for case in _all_cases(list(conjuncts([part])))]
        case tree.Relation(left, right, sign) if not has_matrices(node):
            if infinity_sign(left) or infinity_sign(right):
                return [[]]
            above = _linear(difference(left, right))
            below = _combined((-1, above))
            if sign == "!=":
                return [[_Row(above, True)], [_Row(below, True)]]
            if sign == "=":
                return [[_Row(above, False), _Row(below, False)]]
            return [[_Row(above if ">" in sign else below, "=" not in sign)]]
    return [[]]


def _all_cases(nodes: Sequence[Node]) -> list[list[_Row]]:
    cases: list[list[_Row]] = [[]]
    for node in nodes:
        if len(options := _cases(node)) * len(cases) <= _MOST_CASES:
            cases = [case + option for case in cases for option in options]
    return cases


def _known_signs(rows: list[_Row], roles: Mapping[Name, Role]) -> Iterator[_Row]:
    for unknown in dict.fromkeys(each for row in rows for each in row.form if each != _CONSTANT):
        if isinstance(unknown, Variable) and unknown.symbol in roles:
            domain = roles[unknown.symbol].domain
            if domain.sign:
                yield _Row({unknown: Fraction(domain.sign)}, not domain.zero)
        elif (least := least_sign(unknown)) >= 0:
            yield _Row({unknown: Fraction(1)}, least > 0)


def _tightened(row: _Row, roles: Mapping[Name, Role]) -> _Row:
    """Among whole numbers, n > 1/2 means n >= 1."""
    varying = {unknown: weight for unknown, weight in row.form.items() if unknown != _CONSTANT}
    if not varying or not all(
        isinstance(each, Variable) and each.symbol in roles and roles[each.symbol].domain.integer
        for each in varying
    ):
        return row
    weights = varying.values()
    unit = Fraction(
        math.gcd(*(w.numerator for w in weights)), math.lcm(*(w.denominator for w in weights))
    )
    constant = row.form.get(_CONSTANT, 0) / unit
    slack = math.ceil(constant) - 1 if row.strict else math.floor(constant)
    return _Row(_combined((1 / unit, varying), (slack, {_CONSTANT: Fraction(1)})), False)


def _is_infeasible(rows: list[_Row], roles: Mapping[Name, Role]) -> bool:
    rows = [*rows, *_known_signs(rows, roles)]
    while len(rows) <= _MOST_ROWS:
        rows = [_tightened(row, roles) for row in rows]
        unknown = next((each for row in rows for each in row.form if each != _CONSTANT), None)
        if unknown is None:
            constants = ((row.form.get(_CONSTANT, 0), row.strict) for row in rows)
            return any(value < 0 or (strict and value == 0) for value, strict in constants)
        rows = [row for row in rows if unknown not in row.form] + [
            _Row(
                _combined((-high.form[unknown], low.form), (low.form[unknown], high.form)),
                low.strict or high.strict,
            )
            for low in rows
            if low.form.get(unknown, 0) > 0
            for high in rows
            if high.form.get(unknown, 0) < 0
        ]
    return False


def contradict(given: Sequence[Node], roles: Mapping[Name, Role]) -> bool:
    # With no range, a condition on every member holds of any one of them.
    bodies = [
        node.body
        if isinstance(node, tree.ForAll) and not node.lower and _is_on_members(node)
        else node
        for node in given
    ]
    return all(_is_infeasible(rows, roles) for rows in _all_cases(bodies))


def _is_on_members(node: tree.ForAll) -> bool:
    return isinstance(node.body, tree.Relation) and node.variable not in _linear(
        difference(node.body.left, node.body.right)
    )
