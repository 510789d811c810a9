"""A sketch as text for the terminal, so that the author sees how it was read."""

import re
from dataclasses import replace

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.sketch import name_of, named
from proofnotes.formulas.latex.vocabulary import SYNONYMS
from proofnotes.formulas.printing.linear import LinearPrinter
from proofnotes.formulas.printing.names import name_text
from proofnotes.formulas.printing.vocabulary import TEXT
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import map_children

_WRITER = LinearPrinter(replace(TEXT, spell=lambda name: _spelled(name)))
_SIGNS = {usual: sign for sign, usual in SYNONYMS.items() if not sign.isascii()} | {
    r"\mid": "|",
    r"\sim": "~",
    r"\cup": "∪",
    r"\cap": "∩",
}
_VERBATIM = "\\verbatim "


def _spelled(name: str) -> str:
    if name.startswith(_VERBATIM):
        return name.removeprefix(_VERBATIM)
    unfonted = re.sub(r"\\(?:mathbf|boldsymbol)\{([^{}]*)\}", r"\1", name)
    return (
        name_text(re.sub(r"\\[a-z]+", lambda found: _SIGNS.get(found[0], found[0]), unfonted))
        or "{}"
    )


def show(node: Node) -> str:
    return _WRITER.show(_printable(node))


def _verbatim(text: str) -> Node:
    return named(_VERBATIM + text)


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(show, nodes))


def _printable(node: Node) -> Node:
    match node:
        case tree.Variable(symbol) if isinstance(symbol, sympy.Symbol):
            return _verbatim(_spelled(symbol.name))
        case sketch.Subscripted(_, indices, name):
            plain = all(name_of(each) or isinstance(each, tree.Number) for each in indices)
            return _verbatim(_spelled(name if plain else name.replace("_{", "_(")[:-1] + ")"))
        case sketch.Use(head, args, given, primes):
            inside = _listed(args) + (f" | {_listed(given)}" if given else "")
            return _verbatim(show(head) + "'" * primes + f"({inside})")
        case sketch.Span(first, last):
            return _verbatim(f"{show(first)}, …, {show(last)}")
        case sketch.Phrase(latex):
            return _verbatim(_spelled(latex))
        case sketch.OverRegion(body, _, operator, region):
            return operator(_printable(body), _verbatim(_spelled(region)))  # type: ignore[arg-type]
        case sketch.MomentUnder(moment, law):
            return _verbatim(show(moment).replace("[", f"_({_spelled(law)})[", 1))
        case sketch.Optimum(body, variable, sense, place):
            return _verbatim(f"{'arg' * place}{sense}[{show(variable)}] ({show(body)})")
        case sketch.Between(body, lower, upper):
            start = "" if lower is None else f"{show(lower)}.."
            return _verbatim(f"[{show(body)}] at {start}{show(upper)}")
        case tree.Ranged(_, _, Node() as lower, None):
            return map_children(replace(node, upper=named("…"), lower=lower), _printable)
    return map_children(node, _printable)
