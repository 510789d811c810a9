"""A KaTeX parse tree as Typst mathematics: one small function for each kind of node.

Every sign is escaped and given TeX's class, so Typst neither pairs brackets nor spaces signs in
ways of its own. The functions that Typst lacks are in assets/mathematics.typ.
"""

from collections.abc import Callable
from itertools import groupby

from proofnotes.errors import UnsupportedError
from proofnotes.publishing.handouts.markup import literal
from proofnotes.publishing.handouts.mathematics.accents import accent_mark
from proofnotes.publishing.handouts.mathematics.nodes import (
    Node,
    ems,
    letters,
    listed,
    ungrouped,
)
from proofnotes.publishing.handouts.mathematics.tidying import tidied
from proofnotes.publishing.palette import LIGHT

# A space between items would be typeset next to text; an empty comment only separates them.
JOIN = "/**/"
NOTHING = "nothing"

CLASSES = {"rel": "relation", "bin": "binary", "open": "opening", "close": "closing"}
CLASSES |= {"sign": "vary", "punct": "punctuation", "op": "large"}
STYLES = {"display": "display", "text": "inline", "script": "script", "scriptscript": "sscript"}
# Typst stretches and spaces these bars, where KaTeX has the relations "divides" and "parallel".
BARS = str.maketrans("∣∥", "|‖")
FONTS = {
    "mathrm": "upright({})",
    "mathbf": "bold(upright({}))",
    "boldsymbol": "bold({})",
    "mathit": "italic({})",
    "mathnormal": "italic({})",
    "mathbb": "bb({})",
    "mathcal": "cal({})",
    "mathscr": "scr({})",
    "mathfrak": "frak({})",
    "mathsf": "sans(upright({}))",
    "mathtt": "mono({})",
    "\\textbf": "bold({})",
    "\\textit": "italic({})",
    "\\emph": "italic({})",
    "\\textsf": "sans({})",
    "\\texttt": "mono({})",
}
ENCLOSURES = {
    "\\cancel": "cancel({})",
    "\\bcancel": "cancel({}, inverted: #true)",
    "\\xcancel": "cancel({}, cross: #true)",
    "\\sout": "cancel({}, angle: #90deg)",
    "\\not": "cancel({}, length: #1em, angle: #25deg)",
    "\\fbox": "boxed({})",
}
SIZES = (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.44, 1.728, 2.074, 2.488)


def typeset(value: Node | list[Node] | None) -> str:
    items: list[str] = []
    for node in tidied(ungrouped(value)):
        if node["type"] not in _WRITERS:
            raise UnsupportedError(f"a PDF cannot show {node.get('label', node['type'])}")
        items.append(_WRITERS[node["type"]](node))
    return JOIN.join(filter(None, items)) or NOTHING


def sign(glyph: str) -> str:
    """Characters, escaped."""
    return JOIN.join(each if each.isalnum() else f"\\{each}" for each in glyph.translate(BARS))


def colour(name: str) -> str:
    """A name and its value in CSS. The course's palette takes precedence over that value."""
    value: object = name if name.startswith("#") else None
    if value is None and name not in LIGHT.colours:
        from matplotlib.colors import CSS4_COLORS  # slow to import, and seldom needed

        value = CSS4_COLORS.get(name.lower())
    return f"#{literal((name, value))}"


def _classed(family: str, body: str) -> str:
    return f'class("{CLASSES.get(family, "normal")}", {body})'


def _symbol(node: Node) -> str:
    glyph = node["glyph"]
    if node["mode"] == "text":
        return literal(glyph)
    if node["type"] == "atom":
        return _classed(node["family"], sign(glyph))
    return sign(glyph) if glyph.isalnum() else _classed("ord", sign(glyph))


def _group(node: Node) -> str:
    body = ungrouped(node)
    if len(body) == 1 and body[0]["type"] == "atom":
        return _classed("ord", sign(body[0]["glyph"]))
    return typeset(body)


def _text(node: Node) -> str:
    runs = groupby(node["body"], key=lambda each: letters(each) is not None)
    parts = [
        literal(_ligatures(letters(list(run)) or "")) if plain else typeset(list(run))
        for plain, run in runs
    ]
    return FONTS.get(node.get("font", ""), "{}").format(JOIN.join(parts) or NOTHING)


def _ligatures(text: str) -> str:
    for typed, meant in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")):
        text = text.replace(typed, meant)
    return text


def _operator(node: Node) -> str:
    forced = node.get("alwaysHandleSupSub")
    if node.get("symbol"):
        glyph = sign(node["glyph"])
        return f"{'limits' if node['limits'] else 'scripts'}({glyph})" if forced else glyph
    body = node.get("body")
    is_named = node["type"] == "operatorname" or all("font" in each for each in ungrouped(body))
    name = node.get("glyph") or (letters(body) if is_named else None)
    inner = literal(name) if name else typeset(body)
    if node["type"] == "op" and forced and node["limits"]:
        return f"limits({inner})"
    has_limits = forced if node["type"] == "operatorname" else node["limits"]
    return f"op({inner}, limits: #{literal(bool(has_limits))})"


def _scripts(node: Node) -> str:
    base, above, below = node["base"], node.get("sup"), node.get("sub")
    if base and base["type"] == "horizBrace":
        label, other = (above, below) if base["isOver"] else (below, above)
        if label and not other:
            return _brace(base, label)
    scripts = []
    raised = ungrouped(above)
    primes = next((i for i, each in enumerate(raised) if each.get("glyph") != "′"), len(raised))
    if primes and primes == len(raised):
        scripts.append(f"tr: primes(#{primes})")
    elif above:
        scripts.append(f"t: {typeset(above)}")
    if below:
        scripts.append(f"b: {typeset(below)}")
    body = typeset(base)
    if base and base["type"] == "atom":
        body = f"scripts({body})"
    return f"attach({body}, {', '.join(scripts)})"


def _brace(node: Node, label: Node | None = None) -> str:
    annotation = f", {typeset(label)}" if label else ""
    return f"{'overbrace' if node['isOver'] else 'underbrace'}({typeset(node['base'])}{annotation})"


def _fraction(node: Node) -> str:
    upper, lower = typeset(node["numer"]), typeset(node["denom"])
    if node["hasBarLine"]:
        body = _fenced(node["left"], f"frac({upper}, {lower})", node["right"])
    elif (node["left"], node["right"]) == ("(", ")"):
        body = f"binom({upper}, {lower})"
    else:
        body = _fenced(node["left"], f"vec(delim: #none, {upper}, {lower})", node["right"])
    return f"{STYLES[node['size']]}({body})" if node["size"] in STYLES else body


def _fenced(left: str, body: str, right: str) -> str:
    if not left and not right:
        return body
    opening = _classed("open", sign(left)) if left else NOTHING
    closing = _classed("close", sign(right)) if right else NOTHING
    return f"lr({opening}{JOIN}{body}{JOIN}{closing})"


def _sized_delimiter(node: Node) -> str:
    if not node["glyph"]:
        return ""
    size = 0.6 * node["size"] + 0.6
    return _classed(node["mclass"][1:], f"lr({sign(node['glyph'])}, size: #{size:.1f}em)")


def _accent(node: Node) -> str:
    mark = accent_mark(node)
    if mark is None:
        raise UnsupportedError(f"a PDF cannot show the accent {node['label']}")
    size = "(100% + 0.4em)" if node["isStretchy"] else "0.4em"
    return f'accent({typeset(node["base"])}, "{mark}", size: #{size})'


def _arrow(node: Node) -> str:
    below = f", b: {typeset(node['below'])}" if node.get("below") else ""
    arrow = f"limits(stretch({sign(node['glyph'])}, size: #(100% + 0.8em)))"
    return _classed("rel", f"attach({arrow}, t: {typeset(node['body'])}{below})")


def _enclosure(node: Node) -> str:
    body = typeset(node["body"])
    if "backgroundColor" in node:
        edge = colour(node["borderColor"]) if node.get("borderColor") else "#none"
        return f"shaded({colour(node['backgroundColor'])}, {edge}, {body})"
    if node["label"] not in ENCLOSURES:
        raise UnsupportedError(f"a PDF cannot show {node['label']}")
    return ENCLOSURES[node["label"]].format(body)


def _array(node: Node) -> str:
    if node.get("colSeparationType") == "CD":
        raise UnsupportedError("a PDF cannot show a CD diagram")
    columns = node.get("cols") or []
    aligns = [each["align"] for each in columns if each["type"] == "align"]
    width = max(map(len, node["body"]), default=0)
    aligns += ["c"] * width
    rows = [
        [typeset(cell) for cell in row] + [NOTHING] * (width - len(row)) for row in node["body"]
    ]
    options = ["delim: #none", f"row-gap: #{_row_gap(node)}em"]
    if node.get("colSeparationType") in ("align", "alignat"):
        gap = "wide" if node["colSeparationType"] == "align" else NOTHING
        pairs = [["&".join(row[i : i + 2]) for i in range(0, width, 2)] for row in rows]
        lines = [f"&{gap}{JOIN}".join(row) for row in pairs]
    else:
        places = {"l": "&{}", "r": "{}&", "c": "{}"}
        lines = [", ".join(places[aligns[i]].format(c) for i, c in enumerate(row)) for row in rows]
        options += [f"column-gap: #{0.3 if node.get('colSeparationType') == 'small' else 1}em"]
        options += _rules(node, columns, width)
    return f"mat({', '.join(options)}, {'; '.join(lines)};)"


def _row_gap(node: Node) -> float:
    if node.get("addJot"):
        return 0.7
    return 0.05 if node["arraystretch"] < 1 else round(0.25 + node["arraystretch"] - 1, 2)


def _rules(node: Node, columns: list[Node], width: int) -> list[str]:
    across = [i for i, rules in enumerate(node["hLinesBeforeRow"]) if rules]
    down = [
        sum(each["type"] == "align" for each in columns[:i])
        for i, column in enumerate(columns)
        if column["type"] == "separator"
    ]
    lines = {
        "hline": [i for i in across if i <= len(node["body"])],
        "vline": [i for i in down if i <= width],
    }
    return [f"augment: #{literal(lines)}"] if across or down else []


def _root(node: Node) -> str:
    body = typeset(node["body"])
    return f"root({typeset(node['index'])}, {body})" if node["index"] else f"sqrt({body})"


def _gap(node: Node) -> str:
    width = ems(node["dimension"])
    return f"gap(#({width}em))" if width else ""


def _wrapper(function: str) -> Callable[[Node], str]:
    return lambda node: f"{function}({typeset(node['body'])})"


def _contents(node: Node) -> str:
    return typeset(listed(node["body"]))


_WRITERS: dict[str, Callable[[Node], str]] = {
    "atom": _symbol,
    "mathord": _symbol,
    "textord": _symbol,
    "ordgroup": _group,
    "text": _text,
    "verb": lambda node: f"mono({literal(node['body'])})",
    "op": _operator,
    "operatorname": _operator,
    "supsub": _scripts,
    "horizBrace": _brace,
    "genfrac": _fraction,
    "sqrt": _root,
    "leftright": lambda node: _fenced(node["left"], typeset(node["body"]), node["right"]),
    "middle": lambda node: _classed("ord", f"mid({sign(node['glyph'])})"),
    "delimsizing": _sized_delimiter,
    "accent": _accent,
    "xArrow": _arrow,
    "enclose": _enclosure,
    "array": _array,
    "color": lambda node: f"tinted({colour(node['color'])}, {typeset(node['body'])})",
    "font": lambda node: FONTS[node["font"]].format(typeset(node["body"])),
    "styling": lambda node: f"{STYLES[node['style']]}({typeset(node['body'])})",
    "sizing": lambda node: f"resized(#{SIZES[node['size'] - 1]}, {typeset(node['body'])})",
    "mclass": lambda node: _classed(node["mclass"][1:], typeset(node["body"])),
    "kern": _gap,
    "spacing": lambda node: "" if node["text"].endswith("break") else "gap(#0.33em)",
    "cr": lambda node: " \\ ",
    "htmlmathml": lambda node: typeset(node["mathml"]),
    "mathchoice": lambda node: typeset(node["text"]),
    "rule": lambda node: f"ruled(#({ems(node['width'])}em), #({ems(node['height'])}em))",
    "overline": _wrapper("overline"),
    "underline": _wrapper("underline"),
    "pmb": _wrapper("bold"),
    "phantom": _wrapper("unseen"),
    "hphantom": _wrapper("unseen"),
    "vphantom": _wrapper("strut"),
    "internal": lambda node: "",
    **dict.fromkeys(("smash", "lap", "raisebox", "vcenter", "hbox", "href", "html"), _contents),
}
