"""KaTeX's parse tree, and what several readers of it need to know."""

import unicodedata

from proofnotes.publishing.handouts.mathematics.accents import accent_mark
from proofnotes.publishing.manuscript.katex import Node

_EMS = {"em": 1, "mu": 1 / 18, "ex": 0.431, "pt": 0.1, "bp": 0.1, "px": 0.1, "pc": 1.2}
_EMS |= {"mm": 0.2845, "cm": 2.845, "in": 7.227, "dd": 0.107, "cc": 1.284}


def listed(value: Node | list[Node] | None) -> list[Node]:
    return [] if value is None else value if isinstance(value, list) else [value]


def ungrouped(value: Node | list[Node] | None) -> list[Node]:
    """The nodes inside any braces that enclose the whole."""
    nodes = listed(value)
    while len(nodes) == 1 and nodes[0]["type"] == "ordgroup":
        nodes = nodes[0]["body"]
    return nodes


def cell_nodes(cell: Node) -> list[Node]:
    return ungrouped(cell["body"] if cell["type"] == "styling" else cell)


def ems(size: Node) -> float:
    return round(size["number"] * _EMS.get(size["unit"], 0), 3)


def family(node: Node) -> str:
    """TeX's class of a node, such as "rel", "bin", "open" or "ord"."""
    if node["type"] == "atom":
        return node["family"]
    if node["type"] in ("mclass", "delimsizing"):
        return node["mclass"].removeprefix("m")
    if node["type"] in ("op", "operatorname"):
        return "op"
    if node["type"] == "xArrow":
        return "rel"
    if node["type"] == "supsub" and node["base"]:
        return family(node["base"])
    if node["type"] == "htmlmathml" and len(node["mathml"]) == 1:
        return family(node["mathml"][0])
    return "ord"


def letters(value: Node | list[Node] | None) -> str | None:
    """The characters of nodes that are only characters and spaces, such as an operator's name."""
    text = ""
    for node in listed(value):
        if node["type"] in ("atom", "mathord", "textord"):
            part: str | None = node["glyph"]
        elif node["type"] in ("spacing", "kern"):
            part = " " if node["type"] == "spacing" else "\N{THIN SPACE}"
        elif node["type"] == "ordgroup" or node.get("font") in ("mathrm", "\\text", "\\textrm"):
            part = letters(node["body"])
        elif node["type"] == "accent" and node["mode"] == "text":
            base, mark = letters(node["base"]), accent_mark(node)
            part = base and mark and unicodedata.normalize("NFC", base.replace("ı", "i") + mark)
        else:
            part = letters(node["mathml"]) if node["type"] == "htmlmathml" else None
        if part is None:
            return None
        text += part
    return text
