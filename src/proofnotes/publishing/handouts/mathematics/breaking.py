"""Where a formula may be broken over lines. Typst measures the parts and chooses among them."""

from dataclasses import dataclass

from proofnotes.publishing.handouts.markup import Code, literal
from proofnotes.publishing.handouts.mathematics.nodes import Node, ems, family, ungrouped
from proofnotes.publishing.handouts.mathematics.typeset import JOIN, colour, sign, typeset

# The cost of a break before each kind of thing; each enclosing bracket adds to it.
PHRASE, RELATION, TERM, LIST, FACTOR, BRACKET = 0, 1, 2, 3, 5, 4
# Brackets that hold fewer nodes than this stay whole.
LONG_GROUP = 7
GROUPS = ("color", "ordgroup", "leftright")


@dataclass
class _Part:
    cost: int
    markup: str


def parts(nodes: list[Node]) -> Code:
    """A Typst function that gives the formula's parts, each with the cost of a break before it.

    Being a function, it is only worked out for a formula that turns out to be too wide.
    """
    found = _parts(ungrouped(nodes), depth=0)
    return Code(f"() => {literal([(part.cost, Code(f'${part.markup}$')) for part in found])}")


def _parts(nodes: list[Node], depth: int) -> list[_Part]:
    found: list[_Part] = []
    for cost, run in _runs(nodes, depth):
        inner = _inner_parts(run, depth)
        inner[0].cost = cost
        found += inner
    return found


def _runs(nodes: list[Node], depth: int) -> list[tuple[int, list[Node]]]:
    runs: list[tuple[int, list[Node]]] = []
    before: Node | None = None
    for node in nodes:
        cost = _cost(before, node) if before else 0
        if cost is None:
            runs[-1][1].append(node)
        else:
            runs.append((cost + BRACKET * depth, [node]))
        depth = max(0, depth + (family(node) == "open") - (family(node) == "close"))
        if node["type"] != "kern" or not before or ems(node["dimension"]) >= 1:
            before = node
    return runs


def _cost(before: Node, node: Node) -> int | None:
    if node["type"] in ("kern", "spacing") or family(before) in ("open", "rel", "bin", "op"):
        return None
    if before["type"] == "kern":
        return PHRASE
    if family(node) in ("rel", "bin"):
        return RELATION if family(node) == "rel" else TERM
    if family(before) == "punct":
        return LIST
    core = before.get("base") or before if before["type"] == "supsub" else before
    ends_factor = family(core) == "close" or core["type"] in ("leftright", "genfrac", "color")
    is_differential = node["type"] == "font" or node.get("glyph") == "d"
    starts_factor = family(node) not in ("close", "punct") and not is_differential
    return FACTOR if ends_factor and starts_factor else None


def _inner_parts(run: list[Node], depth: int) -> list[_Part]:
    """A run with no break of its own, broken inside its first long coloured or bracketed node."""
    for index, node in enumerate(run):
        inner = _opened(node, depth)
        if len(inner) > 1:
            rest = _inner_parts(run[index + 1 :], depth)
            inner[0].markup = typeset(run[:index]) + JOIN + inner[0].markup
            inner[-1].markup += JOIN + rest[0].markup
            return inner + rest[1:]
    return [_Part(0, typeset(run))]


def _opened(node: Node, depth: int) -> list[_Part]:
    body = ungrouped(node["body"]) if node["type"] in GROUPS else []
    if _length(body) < LONG_GROUP:
        return []
    if node["type"] == "leftright":
        if any(each["type"] == "middle" for each in body):
            return []
        inner = _parts(body, depth + 1)
        whole = typeset(body)
        if node["left"]:
            opening = f'tall("opening", {sign(node["left"])}, {whole})'
            inner[0].markup = opening + JOIN + inner[0].markup
        if node["right"]:
            inner[-1].markup += f'{JOIN}tall("closing", {sign(node["right"])}, {whole})'
        return inner
    inner = _parts(body, depth)
    if node["type"] == "color":
        for part in inner:
            part.markup = f"tinted({colour(node['color'])}, {part.markup})"
    return inner


def _length(nodes: list[Node]) -> int:
    return sum(_length(node["body"]) if node["type"] in GROUPS else 1 for node in nodes)
