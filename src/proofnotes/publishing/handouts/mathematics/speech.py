"""Words for a formula that was typed into a page. A checked formula brings better ones."""

import re
import unicodedata

from proofnotes.publishing.handouts.mathematics.nodes import Node, letters, listed, ungrouped

SIGNS = {
    "=": "equals",
    "≠": "is not equal to",
    "<": "is less than",
    ">": "is greater than",
    "≤": "is at most",
    "≥": "is at least",
    "≈": "is approximately",
    "∝": "is proportional to",
    "∼": "is distributed as",
    "∈": "in",
    "→": "tends to",
    "⟹": "implies",
    "⟺": "if and only if",
    "+": "plus",
    "−": "minus",
    "±": "plus or minus",
    "×": "times",
    "⋅": "times",
    "/": "over",
    "!": "factorial",
    "′": "prime",
    "⊤": "transpose",
    "∗": "star",
    "⋆": "star",
    "∑": "the sum",
    "∏": "the product",
    "∫": "the integral",
    "∂": "partial",
    "∇": "gradient",
    "…": "and so on",
    "⋯": "and so on",
    "∣": "bar",
    "|": "bar",
    "∥": "double bar",
    "(": "open bracket",
    "[": "open bracket",
    "{": "open brace",
    ")": "close bracket",
    "]": "close bracket",
    "}": "close brace",
    **{each: each for each in ",.;:%"},
}
POWERS = {"2": "squared", "3": "cubed", "prime": "prime", "transpose": "transpose"}
SILENT = ("kern", "spacing", "phantom", "hphantom", "vphantom", "rule")


def spoken(nodes: list[Node]) -> str:
    words = " ".join(_words(nodes).split())
    return re.sub(r"(?<=[\d.]) (?=\d)| (?=[,.;%])", "", words) or "blank"


def _words(value: Node | list[Node] | None) -> str:
    return " ".join(map(_node, listed(value)))


def _node(node: Node) -> str:
    match node["type"]:
        case "atom" if node["text"] == "\\mid":
            return "given"
        case "text" | "operatorname" if name := letters(node["body"]):
            return name
        case "supsub":
            return _scripts(node)
        case "genfrac" if node["hasBarLine"]:
            return (
                f"the fraction {_words(node['numer'])} over {_words(node['denom'])} end fraction,"
            )
        case "genfrac":
            return f"{_words(node['numer'])} choose {_words(node['denom'])},"
        case "sqrt":
            root = f"root {_words(node['index'])}" if node["index"] else "square root"
            return f"the {root} of {_words(node['body'])} end root,"
        case "leftright":
            return f"{_glyph(node['left'])} {_words(node['body'])} {_glyph(node['right'])}"
        case "accent":
            return f"{_words(node['base'])} {node['label'][1:].removeprefix('wide')}"
        case "overline":
            return f"{_words(node['body'])} bar"
        case "array":
            between = " " if node.get("addJot") else ", "
            return "; ".join(between.join(map(_words, row)) for row in node["body"])
        case "verb":
            return node["body"]
        case kind if kind in SILENT:
            return ""
    if "glyph" in node:
        return _glyph(node["glyph"])
    return _words(node.get("body") or node.get("base") or node.get("mathml") or node.get("display"))


def _scripts(node: Node) -> str:
    base, above, below = (_words(node.get(key)) for key in ("base", "sup", "sub"))
    kind = node["base"]["type"] if node["base"] else ""
    if kind == "horizBrace":
        return f"{base}, labelled {above}{below},"
    if kind == "op" and node["base"]["symbol"]:
        return f"{base} from {below} to {above} of" if above else f"{base} over {below} of"
    if below:
        base += f" sub {below}" + ("," if len(ungrouped(node["sub"])) > 1 else "")
    return f"{base} {POWERS.get(above, f'to the power {above},')}" if above else base


def _glyph(glyph: str) -> str:
    if glyph in SIGNS or len(glyph) != 1 or glyph.isascii():
        return SIGNS.get(glyph, glyph)
    name = unicodedata.name(glyph, glyph).lower().replace("lamda", "lambda")
    return re.sub(r"greek |small |letter |lunate | symbol| sign", "", name)
