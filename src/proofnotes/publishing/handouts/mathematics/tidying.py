"""Changes to a row of nodes after which Typst spaces it as TeX would."""

import unicodedata

from proofnotes.publishing.handouts.mathematics.nodes import Node, ems, family, letters

NOT = "\N{COMBINING LONG SOLIDUS OVERLAY}"


def tidied(nodes: list[Node]) -> list[Node]:
    tidy: list[Node] = []
    before: Node | None = None
    for node in nodes:
        if node["type"] in ("kern", "spacing"):
            tidy.append(node)
            continue
        last: Node = tidy[-1] if tidy else {"type": ""}
        if node["type"] == "atom" and node["family"] == "bin" and not _is_operand(before):
            # Typst decides, since a part of a broken formula starts with its operator.
            node = node | {"family": "sign"}
        if last["type"] == "htmlmathml" and letters(last) == NOT and "glyph" in node:
            tidy.pop()
            node = _negated(node)
        elif node["type"] == "leftright" and last["type"] == "kern" and ems(last["dimension"]) < 0:
            tidy.pop()  # `\!` undoes a space before `\left`, which Typst does not add
        elif before and last is not before:
            # Typst drops its own space next to an explicit one, where TeX adds the two.
            tidy.append(kern(_space_between(family(before), family(node))))
        elif last["type"] == node["type"] == "genfrac":
            tidy.append(kern(2))  # or the two bars would read as one
        tidy.append(node)
        before = node
    return tidy


def kern(mu: float) -> Node:
    """A space, in eighteenths of an em."""
    return {"type": "kern", "dimension": {"number": mu, "unit": "mu"}}


def _is_operand(node: Node | None) -> bool:
    return node is not None and family(node) in ("ord", "close", "inner")


def _space_between(left: str, right: str) -> int:
    if left in ("open", "sign") or right in ("close", "punct") or left == right == "rel":
        return 0
    if left == "punct":
        return 3
    return 5 if "rel" in (left, right) else 4 if "bin" in (left, right) else 0


def _negated(node: Node) -> Node:
    glyph = unicodedata.normalize("NFC", node["glyph"] + NOT)
    struck = {"type": "enclose", "label": "\\not", "body": node}
    inner = node | {"glyph": glyph} if len(glyph) == 1 else struck
    return {"type": "mclass", "mclass": "mrel", "body": [inner]}
