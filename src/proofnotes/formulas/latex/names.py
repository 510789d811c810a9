"""A name with its decorations, and whether the bracket after it holds arguments or a factor."""

import re
from dataclasses import replace

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import functions
from proofnotes.formulas.latex.arguments import is_list, read_arguments
from proofnotes.formulas.latex.grammar import Grammar, refuse
from proofnotes.formulas.latex.items import (
    Cursor,
    Item,
    Items,
    Kind,
    flattened,
    is_single,
    spell,
    unbraced,
)
from proofnotes.formulas.latex.scripts import raised, read_indices
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, named
from proofnotes.formulas.tree import Node

_MARKS = ("*", "+", "-", r"\dagger")
_WORD = re.compile(r"[^\W\d][\w.-]*( [\w-]+)?")
_OFTEN_FUNCTIONS = re.compile(r"[fghuFGL]|\\(phi|varphi|psi|Phi|sigma|delta|ell|mathcal)\b")
_USUAL_FUNCTIONS = frozenset("fgh")


def read_name(grammar: Grammar, cursor: Cursor) -> Node:
    before = spell(cursor.items[max(0, cursor.place - 2) : cursor.place])
    after_transpose = before.endswith(("^T", "^{T}", r"\top", r"\top}", "'"))
    first = cursor.next()
    if first.kind is Kind.TEXT and not _WORD.fullmatch(first.text.strip()):
        raise refuse(first)
    stem = first.text if first.kind is Kind.LETTER else rf"\text{{{first.text.strip()}}}"
    if stem == r"\Delta" and cursor.peek().kind is Kind.LETTER and not cursor.peek().spaced:
        stem += " " + cursor.next().text
    below: Items | None = None
    upper: Items | None = None
    power: Items | None = None
    primes = 0
    while True:
        if cursor.take("'"):
            primes += 1
        elif below is None and cursor.take("_"):
            below = unbraced(cursor.next())
        elif power is None and cursor.take("^"):
            above = unbraced(cursor.next())
            if above and all(each.sign == "'" for each in above):
                primes += len(above)
            elif spell(above) in _MARKS or [each.kind for each in above] == [Kind.TEXT]:
                stem += f"^{{{spell(above)}}}"
            elif upper is None and _is_upper_index(grammar, stem, above):
                upper = above[0].inside if above[0].bracket in ("(", "[") else above
            else:
                power = above
        else:
            break
    plain = _name_node(grammar, stem, below, upper)
    bracket = cursor.peek()
    # In a quadratic form, what follows the matrix is a factor.
    is_factor = after_transpose and not is_list(bracket.inside) and not is_single(bracket.inside)
    is_inverse = power is not None and spell(power) == "-1"
    may_be_known = not (is_factor or is_inverse or (primes and stem not in functions.SMOOTH))
    if special := may_be_known and functions.lettered(grammar, cursor, stem, below, upper, primes):
        return special if power is None else raised(grammar, special, power)
    if not is_factor and _is_applied(grammar, plain, bracket, first, power):
        use = Use(plain, *read_arguments(grammar, cursor.next().inside), primes)
        if is_inverse:
            return replace(use, head=named(f"{name_of(plain)}^{{-1}}"))
        return use if power is None else raised(grammar, use, power)
    node: Node = _name_node(grammar, stem + "'" * primes, below, upper) if primes else plain
    if primes == 1 and _is_transposed(grammar, stem, cursor):
        node = tree.Call("transpose", (plain,))
    grammar.values.add(name_of(node) or stem)
    return node if power is None else raised(grammar, node, power)


def _is_upper_index(grammar: Grammar, stem: str, above: Items) -> bool:
    if len(above) != 1 or stem == "e":
        return False
    if stem in grammar.usage.upper_indexed:
        return True
    if above[0].bracket in ("(", "["):
        # x^{(i)} and x^{(t+1)} are members, but x^{(n-m)} is a power.
        inside = spell(above[0].inside)
        if re.fullmatch(r"\\?[a-zA-Z]+|\d+", inside) and len(above[0].inside) <= 2:
            return True
        return bool(re.fullmatch(r"[ijklLst][+-]1", inside)) and not grammar.choices.pick(
            f"the superscript of {stem} may be an index or a power"
        )
    return above[0].text in ("i", "t") and bool(
        grammar.choices.pick("a raised letter may be an index", remote=True)
    )


def _name_node(
    grammar: Grammar, stem: str, below: Items | None, upper: Items | None
) -> tree.Variable | Subscripted:
    name = stem if below is None else f"{stem}_{{{spell(below)}}}"
    indices = () if below is None else _indices(grammar, below)
    family = stem if indices else name
    if upper is not None:
        name += f"^{{({spell(upper)})}}"
        indices = (*_indices(grammar, upper), *indices)
    return Subscripted(family, indices, name) if indices else named(name)


def _indices(grammar: Grammar, script: Items) -> tuple[Node, ...]:
    """None at all where the script is a label, as in θ_MAP."""
    # Asked apart, since a label's letters are neither values nor ambiguous.
    aside = Grammar(grammar.usage, type(grammar.choices)())
    if len(script) > 3 and all(each.kind is Kind.LETTER for each in script):
        return ()
    try:
        return read_indices(aside, script)
    except FormulaError:
        letters = [each.text for each in flattened(script) if each.kind is Kind.LETTER]
        return (Use(named(spell(script)), tuple(map(named, letters))),) if letters else ()


def _is_applied(
    grammar: Grammar, head: Node, bracket: Item, first: Item, power: Items | None
) -> bool:
    name = name_of(head) or ""
    if bracket.bracket not in ("(", "["):
        return False
    if is_list(bracket.inside) or (name in grammar.usage.functions and not bracket.spaced):
        return True
    inside = [each for each in bracket.inside if each.kind is Kind.LETTER]
    single = is_single(bracket.inside)
    if name in grammar.usage.values and not (single and inside and power is None):
        return False
    if any(each.text == name for each in inside) or (bracket.spaced and not single):
        return False
    if first.kind is Kind.TEXT or name in _USUAL_FUNCTIONS:
        return power is None or single
    if not single and (power is not None or bracket.bracket == "["):
        return False
    if power is not None and not spell(power).lstrip("-").isdigit():
        return False
    if name in grammar.usage.values and grammar.usage.declared:
        return False
    usual = single or name in grammar.usage.applied or bool(_OFTEN_FUNCTIONS.match(name))
    if not usual:
        grammar.choices.doubt(f"{name} may be a function")
    return usual != bool(grammar.choices.pick(f"{name}(…) may be a function or a product"))


def _is_transposed(grammar: Grammar, stem: str, cursor: Cursor) -> bool:
    """X'X has a transpose, but p(θ') has another value of θ."""
    if stem + "'" in grammar.usage.values and grammar.usage.declared:
        return False
    matrix = "mathbf" in stem or "boldsymbol" in stem or stem.isupper()
    following = cursor.peek()
    followed = following.kind is Kind.LETTER and following.text != "d"
    if not (matrix or followed):
        grammar.choices.doubt(f"the prime on {stem} may be a derivative")
        return False
    capital = bool(re.search(r"(^|[{\\])[A-Z]", stem))
    usual = (matrix and (followed or capital)) or following.text.isupper() or following.text == stem
    return usual != bool(grammar.choices.pick(f"the prime on {stem} may be a transpose"))
