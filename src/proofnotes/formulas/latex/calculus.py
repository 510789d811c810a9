"""Sums, products, integrals, limits, optima and derivatives."""

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import (
    Cursor,
    Item,
    Items,
    Kind,
    has,
    is_single,
    spell,
    split,
    unbraced,
)
from proofnotes.formulas.latex.nesting import DEEPEST, TOO_DEEP
from proofnotes.formulas.latex.scope import Prefix, Reach
from proofnotes.formulas.latex.scripts import read_scripts, variable_from
from proofnotes.formulas.latex.sketch import Optimum, OverRegion, Subscripted, Use, name_of, named
from proofnotes.formulas.tree import Node, Variable

_ONE = tree.number(1)
_DIFFERENTIALS = ("d", r"\partial")
HIGHEST_ORDER = 9


def read_operator(grammar: Grammar, cursor: Cursor, sign: str) -> Node | Prefix | None:
    if sign == r"\arg" and cursor.peek().sign in (r"\max", r"\min"):
        sign += cursor.next().sign[1:]
    if sign in (r"\sum", r"\prod"):
        return _ranged(grammar, cursor, tree.Sum if sign == r"\sum" else tree.Product)
    if sign == r"\int":
        return _integral(grammar, cursor)
    if sign == r"\lim":
        return _limit(grammar, cursor)
    if sign in known.OPTIMA:
        return _optimum(grammar, cursor, sign)
    if sign in (r"\nabla", r"\partial"):
        below, above = read_scripts(cursor)
        if below is None:
            raise FormulaError(f"{sign} needs its variable as a subscript")
        if above is not None and sign == r"\nabla":
            grammar.choices.doubt("a power of nabla may be a Hessian or a Laplacian")
        return _derivative([(_by(grammar, below), 1 if above is None else _order(above))])
    return None


def _ranged(grammar: Grammar, cursor: Cursor, operator: type[tree.Ranged]) -> Prefix:
    below, above = read_scripts(cursor)
    upper = None if above is None else grammar.expression(above)
    lower: Node | None = None
    indices: list[Items] = []
    region = ""
    signs = [each.sign for each in below or () if each.sign in known.RELATIONS]
    parts = split(below or (), known.RELATIONS)
    if not signs and below and below[0].sign.isdigit():
        lower = grammar.expression(below)
    elif not signs:
        indices = split(below, ",") if below else []
    elif (signs == ["="] and not has(parts[1], ",")) or (
        signs == [r"\geq"] and not has(below or (), (",", "_"))
    ):
        indices, lower = split(parts[0], ","), grammar.expression(parts[1])
        upper = upper or (tree.INFINITY if signs != ["="] else None)
    elif signs == [r"\leq"] * 2 and upper is None and not has(parts[1], ","):
        indices, lower, upper = [parts[1]], *map(grammar.expression, parts[::2])
    else:
        indices, region = split(parts[0], ","), spell(below or ())
    if len(indices) > 4:
        raise FormulaError("a sum or product has more than four indices")
    variables = [variable_from(grammar, index) for index in indices]
    lower = lower or (upper and _ONE)

    def build(body: Node, inferred: Variable) -> Node:
        for variable in reversed(variables or [inferred]):
            if region:
                body = OverRegion(body, variable, operator, region)
            else:
                body = operator(body, variable, lower, upper)
        return body

    reach = Reach.SUM if operator is tree.Sum else Reach.PRODUCT
    index = name_of(variables[0]) if variables else None
    return Prefix(operator.__name__, reach, build, index, upper)


def _integral(grammar: Grammar, cursor: Cursor) -> Node | Prefix:
    below, above = read_scripts(cursor)
    if above is not None and below is None:
        raise FormulaError("an integral has an upper limit and no lower one")
    limits = [grammar.expression(split(each, "=")[-1]) for each in (below, above) if above and each]
    if below is not None and not limits and spell(below) == r"\mathbb{R}":
        limits = [tree.Neg(tree.INFINITY), tree.INFINITY]
    rest = _with_differential_outside(cursor.rest())
    start, end = _own_differential(rest)
    variable = variable_from(grammar, rest[start + 1 : end])
    cursor.items, cursor.place = rest, end

    def build(body: Node, _: object = None) -> Node:
        if below is not None and len(limits) != 2:
            return OverRegion(body, variable, tree.Integral, spell(below))
        return tree.Integral(body, variable, *limits)

    following = cursor.peek()
    if start > 0:
        body = rest[: start - 1] if rest[start - 1].sign in known.TIMES else rest[:start]
        return build(grammar.expression(body))
    if cursor and following.sign not in known.OPERATIONS and following.text != "d":
        return Prefix("an integral", Reach.TERM, build)
    return build(_ONE)


def _with_differential_outside(items: Items) -> Items:
    """Writes dx/x as (1/x) dx."""
    if len(items) < 3 or items[0].sign != r"\frac":
        return items
    top = unbraced(items[1])
    if len(top) < 2 or top[-2].text != "d" or unbraced(items[2])[:1] == top[-2:-1]:
        return items
    numerator = tuple(top[:-2]) or (Item(Kind.SIGN, "1", items[0].line),)
    return [
        items[0],
        Item(Kind.GROUP, "{", items[0].line, numerator),
        items[2],
        *top[-2:],
        *items[3:],
    ]


def _own_differential(items: Items) -> tuple[int, int]:
    """Where the dx of this integral starts and ends, past those of the integrals within it."""
    inner = 0
    for place, item in enumerate(items[:-1]):
        inner += item.sign == r"\int"
        if inner > DEEPEST:
            raise FormulaError(TOO_DEEP)
        scripted = place > 0 and items[place - 1].sign in ("_", "^")
        following = unbraced(items[place + 1])
        if item.text != "d" or item.kind is not Kind.LETTER or scripted:
            continue
        if not following or following[0].kind is not Kind.LETTER or following[0].text == "d":
            continue
        if inner == 0:
            end = _name_end(items, place + 1)
            if end < len(items) and items[end].bracket == "(" and place > 0:
                raise FormulaError("cannot read an integral against a measure, as in dF(x)")
            return place, end
        inner -= 1
    raise FormulaError("an integral has no differential; end it with dx")


def _name_end(items: Items, place: int) -> int:
    place += 1
    while place < len(items) and items[place].sign in ("_", "^", "'"):
        place += 1 if items[place].sign == "'" else 2
    return place


def _limit(grammar: Grammar, cursor: Cursor) -> Prefix:
    below, above = read_scripts(cursor)
    arrows = {
        r"\to": "+-",
        r"\downarrow": "+",
        r"\searrow": "+",
        r"\uparrow": "-",
        r"\nearrow": "-",
    }
    parts = split(below or (), arrows)
    if len(parts) != 2 or above is not None:
        raise FormulaError(r"a limit needs a subscript such as n \to \infty")
    variable, target = variable_from(grammar, parts[0]), parts[1]
    side = next(arrows[each.sign] for each in below or () if each.sign in arrows)
    if len(target) > 1 and (last := spell(unbraced(target[-1]))) in ("+", "-"):
        side, target = last, target[: -2 if target[-2].sign == "^" else -1]
    point = grammar.expression(target)
    return Prefix("a limit", Reach.TERM, lambda body, _: tree.Limit(body, variable, point, side))  # type: ignore[arg-type]


def _optimum(grammar: Grammar, cursor: Cursor, sign: str) -> Node | Prefix:
    below, _ = read_scripts(cursor)
    sense: tree.Sense = "max" if sign.endswith("max") else "min"
    place = sign.startswith(r"\arg")
    if below is None:
        if place or cursor.peek().bracket not in known.ROUND or not has(cursor.peek().inside, ","):
            raise FormulaError(f"{sign} needs its variable as a subscript, or a list of values")
        values = map(grammar.expression, split(cursor.next().inside, ","))
        return tree.Call(sense.title(), tuple(values))
    variable = variable_from(grammar, below)
    return Prefix(sign[1:], Reach.TERM, lambda body, _: Optimum(body, variable, sense, place))


def leibniz(grammar: Grammar, top: Items, bottom: Items, after: Cursor) -> Node | Prefix | None:
    """The derivative that a fraction stands for, if any; in dg/dx (a), at the point `after` it."""
    if not top or len(bottom) < 2 or top[0].text not in _DIFFERENTIALS:
        return None
    if bottom[0].text != top[0].text or bottom[1].kind not in (Kind.LETTER, Kind.GROUP):
        return None
    if has(bottom, ("+", "-")):
        return None
    cursor = Cursor(top)
    cursor.next()
    order = _order(unbraced(cursor.next())) if cursor.take("^") else 1
    parts: list[list[Item]] = []
    for before, item in zip((top[0], *bottom), bottom, strict=False):
        if item.text == top[0].text and before.sign not in ("_", "^"):
            parts.append([])
        else:
            parts[-1].append(item)
    steps = []
    for part in parts:
        # With a first derivative, the square in dσ² belongs to the variable.
        repeated = order > len(parts) and len(part) > 2 and part[-2].sign == "^"
        times = _order(unbraced(part[-1])) if repeated else 1
        steps.append((_by(grammar, part[:-2] if repeated else part), times))
    if sum(times for _, times in steps) != order:
        raise FormulaError("the orders above and below the line of a derivative differ")
    operator = _derivative(steps)
    if not cursor:
        return operator
    # In dh/dx, h may well be a function.
    values = set(grammar.values)
    body = grammar.expression(cursor.rest())
    grammar.values = values if name_of(body) else grammar.values
    point = after.peek()
    if not (name_of(body) and point.bracket == "(" and is_single(point.inside)):
        return operator.build(body, named("d"))
    if top[0].text != "d" or len(steps) > 1:
        raise FormulaError("cannot read a partial derivative at a point; use an evaluation bar")
    return Use(named(name_of(body) or ""), (grammar.expression(after.next().inside),), (), order)


def _order(items: Items) -> int:
    if (text := spell(items)) not in set("123456789"):
        raise FormulaError(f"the order of a derivative must be a number from 1 to {HIGHEST_ORDER}")
    return int(text)


def _by(grammar: Grammar, items: Items) -> Node:
    node = grammar.expression(items)
    return node if isinstance(node, Subscripted) else variable_from(grammar, items)


def _derivative(steps: list[tuple[Node, int]]) -> Prefix:
    def build(body: Node, _: object) -> Node:
        for by, order in reversed(steps):
            body = tree.Derivative(body, by, order)  # type: ignore[arg-type]
        return body

    return Prefix("a derivative", Reach.TERM, build)
