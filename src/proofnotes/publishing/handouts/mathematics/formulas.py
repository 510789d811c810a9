"""Formulas in a Typst text: each is first a marker, and all are then typeset in one go."""

import json
import re
from typing import Literal

from proofnotes.errors import UnsupportedError
from proofnotes.publishing.handouts.markup import Code, literal
from proofnotes.publishing.handouts.mathematics.breaking import parts
from proofnotes.publishing.handouts.mathematics.nodes import Node, cell_nodes, ungrouped
from proofnotes.publishing.handouts.mathematics.speech import spoken
from proofnotes.publishing.handouts.mathematics.tidying import kern
from proofnotes.publishing.handouts.mathematics.typeset import typeset
from proofnotes.publishing.manuscript.converting import Conversion
from proofnotes.publishing.manuscript.katex import Latex, parse_formulas, untypesettable

# In a sentence; one breakable line of a derivation; or a display, which may have several rows.
Shape = Literal["inline", "line", "display"]

# assets/typst.lua writes the same markers. JSON holds no control characters of its own.
MARKER = re.compile("\x02(.*?)\x03")
# No formula with less LaTeX than this comes near the width of a page.
LONG_INLINE = 100


def marker(latex: str, shape: Shape, alt: str | None = None) -> Code:
    """Stands for a Typst dictionary that the functions in assets/mathematics.typ take."""
    return Code(f"\x02{json.dumps([latex, shape, alt])}\x03")


def typeset_formulas(text: str, conversion: Conversion) -> str:
    wanted = {key: json.loads(key) for key in MARKER.findall(text)}
    formulas = [Latex(latex, shape != "inline", not alt) for latex, shape, alt in wanted.values()]
    trees = parse_formulas(formulas, conversion)
    written = {}
    for (key, (latex, shape, alt)), tree in zip(wanted.items(), trees, strict=True):
        try:
            is_long = len(latex) > LONG_INLINE
            written[key] = literal({"alt": alt or spoken(tree), **_shaped(tree, shape, is_long)})
        except UnsupportedError as error:
            raise untypesettable(latex, error.message) from None
        except RecursionError:
            raise untypesettable(latex, "it is nested too deeply") from None
    return MARKER.sub(lambda found: written[found[1]], text)


def _shaped(tree: list[Node], shape: Shape, is_long: bool) -> dict[str, object]:
    if shape == "inline":
        return _line(tree) if is_long else {"body": _equation(tree)}
    if shape == "line":
        return _line(tree)
    tag = None
    if len(tree) == 1 and tree[0]["type"] == "tag":
        tree, tag = tree[0]["body"], tree[0]["tag"]
    nodes = ungrouped(tree)
    rows: list[dict[str, object]] = []
    # A full stop after an environment belongs to its last row.
    if nodes and _is_stack(nodes[0]) and all("glyph" in each for each in nodes[1:]):
        rows = _rows(nodes[0], ending=nodes[1:])

    return {
        "body": _equation(nodes),
        "rows": rows or [_line(each) for each in _split_at_newlines(nodes)],
        "tag": _equation(tag) if tag else None,
        "by-row": any(row["tag"] for row in rows) or (bool(rows) and len(nodes) > 1),
    }


def _is_stack(node: Node) -> bool:
    """Whether it is an environment such as aligned or gather, whose rows stand by themselves."""
    return node["type"] == "array" and (
        node.get("colSeparationType") in ("align", "alignat", "gather") or "tags" in node
    )


def _rows(array: Node, ending: list[Node]) -> list[dict[str, object]]:
    rows = []
    tags = array.get("tags") or []
    for index, row in enumerate(array["body"]):
        cells = [cell_nodes(cell) for cell in row]
        is_aligned = array.get("colSeparationType") in ("align", "alignat")
        left = cells.pop(0) if is_aligned else None
        right = [node for i, cell in enumerate(cells) for node in [kern(36)] * (i % 2) + cell]
        right += ending if index == len(array["body"]) - 1 else []
        tag = tags[index] if index < len(tags) and isinstance(tags[index], list) else None
        rows.append(
            _line(right)
            | {
                "left": None if left is None else _line(left),
                "tag": _equation(tag) if tag else None,
            }
        )
    return rows


def _split_at_newlines(nodes: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = [[]]
    for node in nodes:
        if node["type"] == "cr":
            lines.append([])
        else:
            lines[-1].append(node)
    return lines


def _line(nodes: list[Node]) -> dict[str, object]:
    return {"body": _equation(nodes), "parts": parts(nodes)}


def _equation(nodes: Node | list[Node]) -> Code:
    return Code(f"${typeset(nodes)}$")
