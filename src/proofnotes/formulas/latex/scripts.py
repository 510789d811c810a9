"""What follows a factor: powers, transposes, factorials, subscripts and limits of evaluation."""

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.items import Cursor, Item, Items, Kind, has, spell, split, unbraced
from proofnotes.formulas.latex.sketch import Between, name_of, named, names_in
from proofnotes.formulas.tree import Node

MOST_SCRIPTS = 6
_TRANSPOSES = (r"\top", "T", "'", r"\mathbf{T}")


def read_scripts(cursor: Cursor) -> tuple[Items | None, Items | None]:
    """A subscript and a superscript, in either order."""
    found: dict[str, Items] = {}
    while (sign := cursor.peek().sign) in ("_", "^") and sign not in found:
        cursor.next()
        found[sign] = unbraced(cursor.next())
    return found.get("_"), found.get("^")


def with_scripts(grammar: Grammar, cursor: Cursor, node: Node, first: Item) -> Node:
    """`first` is the item with which the factor began."""
    for _ in range(MOST_SCRIPTS):
        sign = cursor.peek().sign
        if sign == "!":
            cursor.next()
            node = tree.Call("factorial2" if cursor.take("!") else "factorial", (node,))
        elif cursor.take("'"):
            node = _primed(grammar, node)
        elif sign in ("_", "^"):
            start = cursor.place
            below, above = read_scripts(cursor)
            between = above is not None and first.bracket == "["
            if below is not None and first.bracket in known.ROUND and (between or has(below, "=")):
                cursor.place = start
                node = evaluated(grammar, cursor, node)
                continue
            if below is not None:
                node = _with_subscript(grammar, node, below, first)
            if above is not None:
                node = raised(grammar, node, above)
        else:
            return node
    raise FormulaError(f"a factor carries more than {MOST_SCRIPTS} scripts")


def _primed(grammar: Grammar, node: Node) -> Node:
    """A prime differentiates a formula in x or t alone, and transposes any other."""
    names = set(names_in(node)) - {"e", r"\pi"}
    if names in ({"x"}, {"t"}):
        return tree.Derivative(node, named(names.pop()))
    grammar.choices.doubt("a prime may be a transpose or a derivative")
    return tree.Call("transpose", (node,))


def raised(grammar: Grammar, base: Node, above: Items) -> Node:
    text = spell(above)
    if text in _TRANSPOSES and not (text == "T" and _is_exponent(grammar, base)):
        return tree.Call("transpose", (base,))
    if text in (r"-\top", "-T") and not _is_exponent(grammar, base):
        return tree.Call("inverse", (tree.Call("transpose", (base,)),))
    return tree.Pow(base, grammar.expression(above))


def _is_exponent(grammar: Grammar, base: Node) -> bool:
    """Whether the T of x^T is a number."""
    if name_of(base) == "e" or isinstance(base, tree.Number):
        return True
    bold = "mathbf" in (name := name_of(base) or "") or "boldsymbol" in name
    if bold or "T" not in grammar.usage.values:
        return False
    return not grammar.choices.pick("a raised T may be a power or a transpose", even=True)


def _with_subscript(grammar: Grammar, node: Node, below: Items, first: Item) -> Node:
    if first.bracket == r"\|" and spell(below) in ("2", "F"):
        return node
    if first.bracket in ("(", "[", "{") and all(each.kind is not Kind.TEXT for each in below):
        return tree.Indexed(node, read_indices(grammar, below))
    raise FormulaError(f"cannot read the subscript {spell(below)} here")


def read_indices(grammar: Grammar, below: Items) -> tuple[Node, ...]:
    """The letters of ij are two indices, and so are the parts of i,j."""
    if len(below) == 2 and below[0].kind is Kind.LETTER and below[1].kind is not Kind.GROUP:
        return tuple(grammar.expression([each]) for each in below)
    if all(each.kind is Kind.LETTER for each in below) and below:
        return tuple(named(each.text) for each in below)
    return tuple(map(grammar.expression, split(below, ",")))


def evaluated(grammar: Grammar, cursor: Cursor, body: Node) -> Node:
    """The body at the point, or between the limits, that its scripts give."""
    below, above = read_scripts(cursor)
    if below is None:
        raise FormulaError("an evaluation bar has no lower limit")
    *stated, point = split(below, "=")
    lower = grammar.expression(point)
    upper = None if above is None else grammar.expression(split(above, "=")[-1])
    if not stated:
        return Between(body, None, lower) if upper is None else Between(body, lower, upper)
    variable = variable_from(grammar, stated[0])
    at_lower = value_at(body, variable, lower)
    return (
        at_lower
        if upper is None
        else tree.Add((value_at(body, variable, upper), tree.Neg(at_lower)))
    )


def value_at(body: Node, variable: tree.Variable, point: Node) -> Node:
    endless = point in (tree.INFINITY, tree.Neg(tree.INFINITY))
    return tree.Limit(body, variable, point) if endless else tree.At(body, variable, point)


def variable_from(grammar: Grammar, items: Items) -> tree.Variable:
    """The variable that an operator binds. A square, as in dσ², counts as one name."""
    node = grammar.expression(items)
    if isinstance(node, tree.Pow) and node.exponent == tree.number(2) and name_of(node.base):
        return named(f"{name_of(node.base)}^{{2}}")
    if (name := name_of(node)) is None:
        raise FormulaError(f"{spell(items)} is not a single variable")
    return named(name)
