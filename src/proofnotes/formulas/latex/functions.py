"""Known functions, probabilities and moments."""

from typing import Literal, cast

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.arguments import comparison, is_list, phrase, read_arguments
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import Cursor, Items, Kind, has, spell, split, unbraced
from proofnotes.formulas.latex.scope import Prefix, Reach
from proofnotes.formulas.latex.scripts import raised, read_indices, read_scripts
from proofnotes.formulas.latex.sketch import MomentUnder, Use, named
from proofnotes.formulas.tree import Node

_ONE = tree.number(1)
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "tanh": "atanh", "logit": "expit"}
# By letter and number of arguments.
_CERTAIN = {(r"\Gamma", 1): "gamma", (r"\Gamma", 2): "uppergamma", ("B", 2): "beta"}
_LIKELY = {
    (r"\gamma", 2): "lowergamma",
    (r"\zeta", 1): "zeta",
    (r"\psi", 1): "polygamma",
    (r"\Phi", 1): "Φ",
}
SMOOTH = frozenset(letter for letter, count in (*_CERTAIN, *_LIKELY) if count == 1)


def read_function(grammar: Grammar, cursor: Cursor, sign: str) -> Node | Prefix | None:
    if sign in known.FUNCTIONS:
        return _elementary(grammar, cursor, sign)
    if sign not in (*known.MOMENTS, r"\Pr"):
        return None
    below, above = read_scripts(cursor)
    if sign == r"\Pr":
        if cursor.peek().bracket not in known.ROUND or above is not None:
            raise FormulaError("a probability needs brackets round its event")
        return _probability(grammar, cursor.next().inside, below)
    name = known.MOMENTS[sign]
    if cursor.peek().bracket in (*known.ROUND, "{"):
        inside = cursor.next().inside
        if len(inside) == 1 and inside[0].bracket in known.ROUND:
            inside = inside[0].inside
        moment = _bracketed_moment(grammar, cursor, name, inside, below)
        return moment if above is None else tree.Pow(moment, grammar.expression(above))
    if above is not None:
        raise FormulaError(f"{name} with a power needs brackets round its operand")
    return Prefix(name, Reach.FUNCTION, lambda body, _: _moment(name, (body,), (), below))


def _elementary(grammar: Grammar, cursor: Cursor, sign: str) -> Node | Prefix:
    name, may_have_other_base = known.FUNCTIONS[sign], sign == r"\log"
    below, above = read_scripts(cursor)
    if below is not None and name != "log":
        raise FormulaError(f"cannot read a subscript on {name}")
    if above is not None and spell(above) == "-1":
        if name not in _INVERSES:
            raise FormulaError(f"cannot tell the inverse of {name} from its reciprocal")
        name, above = _INVERSES[name], None
    base = None if below is None else grammar.expression(below)
    power = None if above is None else grammar.expression(above)
    if name == "log" and base is None and may_have_other_base:
        base = (None, tree.number(2), tree.number(10))[
            grammar.choices.pick("the base of log", 3, remote=True)
        ]

    def build(argument: Node, _: object = None) -> Node:
        if (
            name in ("sin", "cos", "tan")
            and isinstance(argument, tree.Number)
            and argument.value > 7
        ):
            grammar.choices.doubt("an angle may be in degrees")
        value = _call(name, argument)
        value = value if base is None else tree.Div(value, tree.Call("log", (base,)))
        return value if power is None else tree.Pow(value, power)

    bracket = cursor.peek().bracket
    if bracket not in (*known.ROUND, "{") or (
        has(cursor.peek().inside, (r"\choose",)) and cursor.peek(1).sign == "^"
    ):
        return Prefix(name, Reach.FUNCTION, build)
    if cursor.peek(1).sign in ("^", "!") and _script_is_inside(grammar, cursor, name):
        return Prefix(name, Reach.FUNCTION, build)
    if name == "log" and cursor.peek(1).bracket == "(" and grammar.choices.pick("log (a)(b)"):
        return Prefix(name, Reach.FUNCTION, build)
    return build(grammar.expression(cursor.next().inside))


def _script_is_inside(grammar: Grammar, cursor: Cursor, name: str) -> bool:
    """log(x)^2 is typed both for the square of a log and for the log of a square."""
    question = f"the power after {name}(…) may be inside it or outside"
    if name in ("exp", "diag"):
        return bool(grammar.choices.pick(question))
    numeric = spell([cursor.peek(2)]).strip("{}").isdigit()
    return not grammar.choices.pick(question, even=numeric or name != "log")


def _call(name: str, argument: Node) -> Node:
    if name == "logit":
        return tree.Call("log", (tree.Div(argument, tree.Add((_ONE, tree.Neg(argument)))),))
    if name == "expit":
        return tree.Div(_ONE, tree.Add((_ONE, tree.Call("exp", (tree.Neg(argument),)))))
    if name == "Φ":
        scaled = tree.Div(argument, tree.Call("sqrt", (tree.number(2),)))
        return tree.Div(tree.Add((_ONE, tree.Call("erf", (scaled,)))), tree.number(2))
    return tree.Call(name, (argument,))


def _probability(grammar: Grammar, inside: Items, below: Items | None) -> Node:
    outcomes, given = read_arguments(grammar, inside)
    if below is not None:
        return Use(named(f"P_{{{spell(below)}}}"), outcomes, given)
    return tree.Probability(outcomes, given)


def _bracketed_moment(
    grammar: Grammar, cursor: Cursor, name: str, inside: Items, below: Items | None
) -> Node:
    """E(X - c)^2 is the mean of a square, but E[X]^2 the square of a mean."""
    operands, given = read_arguments(grammar, inside)
    if name == "E" and cursor.peek().sign == "^" and len(operands) == 1 and not given:
        usual = isinstance(operands[0], tree.Add)
        if usual != bool(grammar.choices.pick("the power after E(…) may be inside it or outside")):
            cursor.next()
            operands = (raised(grammar, operands[0], unbraced(cursor.next())),)
    return _moment(name, operands, given, below)


def _moment(
    name: str, operands: tuple[Node, ...], given: tuple[Node, ...], below: Items | None
) -> Node:
    if name == "Cov" and len(operands) == 1:
        name = "Var"
    if len(operands) != (2 if name == "Cov" else 1):
        raise FormulaError(f"{name} has {len(operands)} operands")
    moment = tree.Moment(cast(Literal["E", "Var", "Cov"], name), operands, given)
    if below is None:
        return moment
    return MomentUnder(moment, spell(below), phrase(split(below, (r"\sim", r"\mid"))[0]).names)


def lettered(
    grammar: Grammar,
    cursor: Cursor,
    letter: str,
    below: Items | None,
    upper: Items | None,
    primes: int,
) -> Node | None:
    """A function written as a letter, such as p, E, Γ or B. Only the `SMOOTH` take primes."""
    usage, bracket = grammar.usage, cursor.peek()
    if letter == r"\delta" and below and bracket.bracket != "(" and letter not in usage.values:
        pair = len(split(below, ",")) == 2 or [each.kind for each in below] == [Kind.LETTER] * 2
        if pair and len(indices := read_indices(grammar, below)) == 2:
            grammar.choices.doubt(r"\delta may not be Kronecker's")
            return tree.Call("KroneckerDelta", indices)
    if bracket.bracket not in known.ROUND or letter in usage.functions:
        return None
    listed = is_list(bracket.inside)
    is_value = letter in usage.values or any(each.text == letter for each in bracket.inside)
    is_moment = letter in ("E", "V") if bracket.bracket == "[" else letter == "E"
    if is_moment and upper is None and (listed or bracket.bracket == "[" or not is_value):
        moment = "E" if letter == "E" else "Var"
        return _bracketed_moment(grammar, cursor, moment, cursor.next().inside, below)
    is_value &= not (letter == "p" and spell(bracket.inside) == "p")
    if below is not None or (is_value and not listed):
        return None
    is_event = listed or not has(bracket.inside, known.OPERATIONS)
    if letter in ("p", "P") and upper is None and is_event:
        return _probability(grammar, cursor.next().inside, None)
    key = (letter, len(split(bracket.inside, ",")))
    name = _CERTAIN.get(key) or _LIKELY.get(key)
    if name is None or bracket.bracket != "(" or has(bracket.inside, (r"\mid", ";")):
        return None
    if (upper is not None and name != "polygamma") or (primes and key[1] > 1):
        return None
    if key in _LIKELY:
        grammar.choices.doubt(f"{letter} may not be the special function of that name")
    args = tuple(map(grammar.expression, split(cursor.next().inside, ",")))
    if len(args) > 1:
        return tree.Call(name, args)
    slot = named(r"\xi")
    point = slot if primes else args[0]
    order = grammar.expression(upper) if upper else tree.number(0)
    value = tree.Call(name, (order, point)) if name == "polygamma" else _call(name, point)
    return tree.At(tree.Derivative(value, slot, primes), slot, args[0]) if primes else value


def indicator(grammar: Grammar, cursor: Cursor) -> Node | None:
    """1{x > 0}, in its several spellings."""
    if cursor.peek().text not in known.INDICATORS or cursor.peek().kind is Kind.TEXT:
        return None
    length = 3 if cursor.peek(1).sign == "_" else 2
    group = cursor.peek(length - 1)
    while len(group.inside) == 1 and group.inside[0].kind is Kind.GROUP:
        group = group.inside[0]
    if group.kind is not Kind.GROUP or not has(group.inside, known.COMPARISONS):
        return None
    cursor.place += length
    condition = comparison(grammar, group.inside)
    return tree.Piecewise((_ONE, tree.number(0)), (condition, tree.Truth(True)))
