"""Solves equations and inequalities. The checker then looks for roots that were lost or gained."""

from collections.abc import Sequence

import sympy

from proofnotes.deriving.computing.algebra import expanded_in, factored
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.computing.derivatives import derivative
from proofnotes.deriving.computing.quadratics import solve_linear
from proofnotes.deriving.desk import Desk
from proofnotes.errors import FormulaError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import negated
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import replace_parts, substitute


def solved(statement: Node, unknowns: Sequence[Variable], desk: Desk) -> Node:
    parts = statement.parts if isinstance(statement, tree.And) else (statement,)
    relations = [each for each in parts if isinstance(each, tree.Relation)]
    if len(relations) < len(parts):
        raise FormulaError('solve_for needs an equation above it, as in d.start("a = b")')
    if len(relations) != len(unknowns):
        raise FormulaError(
            'solve_for needs as many unknowns as equations, as in solve_for(a, b) after "... = 0 '
            'and ... = 0"'
        )
    differences = [
        replace_parts(
            tree.Add((each.left, negated(each.right))),
            lambda part: derivative(part, desk) if isinstance(part, tree.Derivative) else None,
        )
        for each in relations
    ]
    unknown, sign = unknowns[0], relations[0].sign
    if shape_of(unknown) != SCALAR:
        return tree.Relation(unknown, solve_linear(differences[0], unknown, desk))
    bridge = Bridge(desk.habits, opening=tuple(unknowns))
    found = [
        dict(zip(unknowns, map(bridge.take_back, values), strict=True))
        for values in roots(list(map(bridge.lend, differences)), [u.symbol for u in unknowns])
    ]
    if len(found) > 1:
        found = [each for each in found if not _is_spurious(each, differences[0], desk)]
    answers = [_joined(tree.And, [tree.Relation(*pair) for pair in each.items()]) for each in found]
    if answers and all(each.sign == "=" for each in relations):
        return _joined(tree.Or, answers)
    if len(unknowns) == 1 and len(found) in (1, 2):
        for answer in _intervals(unknown, [each[unknown] for each in found], sign):
            if desk.holds(tree.Equivalent(statement, answer)):
                return answer
    raise UnsupportedError(
        f"cannot solve {printed(statement).text}: state the answer with d.equivalent"
    )


def _joined(kind: type[tree.And | tree.Or], parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


def _is_spurious(root: dict[Variable, Node], difference: Node, desk: Desk) -> bool:
    """The conditions rule it out, or it came from squaring."""
    if any(desk.proves(tree.Not(tree.Relation(*pair))) for pair in root.items()):
        return True
    return desk.proves(tree.Relation(substitute(difference, root), tree.number(0), "!="))


def _intervals(x: Variable, ends: list[Node], sign: tree.Comparison) -> list[Node]:
    below: tree.Comparison = "<=" if sign.endswith("=") else "<"
    above: tree.Comparison = ">=" if sign.endswith("=") else ">"
    found: list[Node] = [tree.Relation(x, end, each) for end in ends for each in (below, above)]
    for low, high in (ends, ends[::-1]) if len(ends) == 2 else ():
        found.append(tree.And((tree.Relation(low, x, below), tree.Relation(x, high, below))))
        found.append(tree.Or((tree.Relation(x, low, below), tree.Relation(x, high, above))))
    return found


def roots(exprs: Sequence[sympy.Expr], xs: Sequence[sympy.Symbol]) -> list[list[sympy.Expr]]:
    """The real points at which all the expressions are zero, as far as SymPy finds them."""
    # Unrestricted unknowns, or SymPy would drop the roots that it cannot place.
    stand_ins: dict[sympy.Basic, sympy.Dummy] = {x: sympy.Dummy() for x in xs}
    opened = [_outside_sums(each, xs) for each in exprs]
    sums = sorted(sympy.Tuple(*opened).atoms(sympy.Sum), key=sympy.default_sort_key)
    stand_ins |= {each: sympy.Dummy() for each in sums if not each.has(*xs)}
    numerators = [sympy.numer(sympy.together(each.xreplace(stand_ins))) for each in opened]
    unknowns = [stand_ins[x] for x in xs]
    found = sympy.solve(numerators, unknowns, dict=True, simplify=False, check=False)
    back = {dummy: each for each, dummy in stand_ins.items()}
    return [
        [factored(root[each]).xreplace(back) for each in unknowns]
        for root in found
        if len(root) == len(xs) and not any(each.has(sympy.I) for each in root.values())
    ]


def _outside_sums(expr: sympy.Expr, xs: Sequence[sympy.Symbol]) -> sympy.Expr:
    def expanded(part: sympy.Expr, symbols: Sequence[sympy.Symbol]) -> sympy.Expr:
        if not symbols:
            return part
        pairs = expanded_in(part, symbols[0]).items()
        return sympy.Add(*(expanded(weight, symbols[1:]) * term for term, weight in pairs))

    return expanded(expr, xs)
