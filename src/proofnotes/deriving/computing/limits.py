"""Limits and Taylor polynomials."""

import sympy
from sympy import Expr

from proofnotes.deriving.computing.algebra import expanded_in, factored
from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.desk import Desk
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, negated, terms_of
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node


def limit_value(node: tree.Limit, desk: Desk) -> Node:
    bridge = Bridge(desk.habits, opening=(node.variable,))
    body, x, point, side = bridge.lend(node).args

    def dies_away(part: Expr) -> bool:
        """SymPy does not know the conditions, and so not that |r| < 1 in r^n."""
        if not (point == sympy.oo and part.is_Pow) or part.base.has(x):
            return False
        shrinks = tree.Relation(bridge.take_back(abs(part.base)), tree.number(1), "<")
        return bool(part.exp.diff(x).is_positive) and desk.holds(shrinks)

    value = sympy.limit(body.replace(dies_away, lambda _: sympy.S.Zero), x, point, str(side))
    is_plain = value.is_infinite or not value.has(sympy.oo, -sympy.oo)
    if not is_plain or value.has(sympy.Limit, sympy.AccumBounds, sympy.zoo, sympy.nan):
        raise UnsupportedError(f"cannot compute {printed(node).text}: state its value instead")
    return bridge.take_back(factored(value))


def taylor_polynomial(node: Node, x: tree.Variable, point: Node, order: int, desk: Desk) -> Node:
    """In rising powers, up to but not including `order`."""
    bridge, t = Bridge(desk.habits, opening=(x,)), sympy.Dummy(positive=True)
    centre = bridge.lend(point)
    step, moved = (1 / x.symbol, 1 / t) if centre == sympy.oo else (x.symbol - centre, centre + t)
    series = bridge.lend(node).subs(x.symbol, moved).series(t, 0, order).removeO()
    terms = []
    for power, weight in sorted(expanded_in(series, t).items(), key=lambda p: _exponent(p[0], t)):
        scale = bridge.take_back(factored(weight))
        count = _exponent(power, t)
        if count == 0 or centre in (0, sympy.oo):
            terms += terms_of(bridge.take_back(factored(weight) * power.subs(t, step)))
            continue
        # Built by hand, since SymPy would multiply x - a out.
        difference = tree.Add((x, negated(point)))
        factor = difference if count == 1 else tree.Pow(difference, bridge.take_back(count))
        size = scale.operand if isinstance(scale, tree.Neg) else scale
        term = factor if size == tree.number(1) else tree.Mul((size, factor))
        terms.append(term if size is scale else tree.Neg(term))
    return added(terms)


def _exponent(power: Expr, t: sympy.Symbol) -> Expr:
    return power.as_coeff_exponent(t)[1]
