"""Whether "wherever both sides are defined" leaves enough for agreement to mean something.

With (k - n)! typed for (n - k)!, both sides are defined only at k = n, and there they agree.
"""

from dataclasses import replace
from itertools import combinations

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, free_variables
from proofnotes.proofreading.claims.posing import Posed

_ONE = tree.number(1)
_ALWAYS_BOUNDED = ("asin", "acos", "acosh", "binomial")


def ordinary_point(posed: Posed) -> tuple[Node, Setting] | None:
    """A claim that fails wherever the link has a value with no ties and no ones; None if plain."""
    symbols = [each for each in posed.implicit if isinstance(each.symbol, sympy.Symbol)]
    parts = [
        part
        for part in dict.fromkeys(descendants(posed.claim))
        if _has_closed_domain(part)
        and set(free_variables(part)) <= set(symbols)
        and shape_of(part) == SCALAR
    ]
    ranges = [each for each in posed.setting.given if set(free_variables(each)) <= set(symbols)]
    closed = [each for each in ranges if getattr(each, "sign", "") == "<="]
    used = free_variables(tree.And((*parts, *closed)))
    if not used:
        return None
    apart = [tree.Relation(*pair, "!=") for pair in combinations((*used, _ONE), 2)]
    value = tree.Add((*parts, *used, _ONE))
    never = tree.Relation(tree.Mul((tree.number(0), value)), _ONE)
    return never, replace(posed.setting, given=(*ranges, *apart), graph=None)


def _has_closed_domain(node: Node) -> bool:
    match node:
        case tree.Call(name) if name in _ALWAYS_BOUNDED:
            return True
        case tree.Piecewise(_, conditions):
            return conditions[-1] != tree.Truth(True)
        case tree.Call("sqrt" | "factorial" | "factorial2", (inner,)) | tree.Pow(inner, tree.Div()):
            return tree.Neg in map(type, descendants(inner))
    return False
