"""The document's own definitions: recognising one, and writing it out where it is used."""

import re
from collections import deque
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from proofnotes.errors import FormulaError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.latex.limits import require_tractable
from proofnotes.formulas.latex.sketch import (
    MomentUnder,
    Subscripted,
    Use,
    name_of,
    named,
    names_in,
    renamed,
)
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants, map_children

DEEPEST_UNFOLDING = 4
_TWO = tree.number(2)
_INDICES = frozenset("ijkt")


@dataclass(frozen=True)
class Definition:
    """`head` = `body`. It is `declared` in an annotation, or else found in a `section` of the text.

    A `later` one comes just after its use, as in "where c = ...". A `proportional` one holds only
    up to a factor. One with no source is a convention.
    """

    head: Node
    body: Node
    source: Source | None
    section: int = 0
    declared: bool = False
    later: bool = False
    proportional: bool = False

    @property
    def key(self) -> Hashable:
        return key_of(self.head.base if isinstance(self.head, tree.Pow) else self.head)

    @property
    def is_value(self) -> bool:
        """A number for one example, such as n = 10, which says little of formulas in n."""
        return not self.declared and not names_in(self.body)

    @property
    def is_alias(self) -> bool:
        return bool(name_of(self.head) and name_of(self.body))


Definitions = Mapping[Hashable, tuple[Definition, ...]]


def stem_of(node: Node) -> str:
    """A name without its subscripts, font or tilde: y for each of y, y_i and a bold y."""
    name = node.base if isinstance(node, Subscripted) else name_of(node) or ""
    return re.sub(r"\\(mathbf|boldsymbol|tilde)|[{}]", "", name)


def key_of(node: Node) -> Hashable:
    """What a term shares with every definition that may match it; None if it can have none."""
    match node:
        case Subscripted() if _INDICES.issuperset(names_in(*node.indices) or "-"):
            return "member", node.base
        case tree.Variable() | Subscripted():
            return name_of(node)
        case Use(head):
            return name_of(head)
        case tree.Probability(outcomes, given):
            return "p", tuple(map(stem_of, outcomes)), len(given)
        case tree.Moment() | MomentUnder():
            return node
        case tree.Derivative(inner) if isinstance(inner, tree.Variable | Subscripted | Use):
            return node
        case tree.Call("log", (inner,)) if isinstance(inner, Use | tree.Probability):
            return node
    return None


def is_head(node: Node) -> bool:
    """Whether a side is something that a formula could define, such as x, σ², f(x) or E[X]."""
    if isinstance(node, tree.Pow) and node.exponent == _TWO:
        return name_of(node.base) is not None
    if isinstance(node, Use):
        return not any(isinstance(each, tree.Add | tree.Mul | tree.Div) for each in node.args)
    return key_of(node) is not None


def definition_of(head: Node, body: Node, source: Source | None) -> Definition | None:
    """None where the equation defines nothing, as x = 2x - 1 does not."""
    defined = head.base if isinstance(head, tree.Pow) else head
    if not is_head(head) or defined in descendants(body):
        return None
    return Definition(head, body, source)


def keys_in(node: Node) -> list[Hashable]:
    return [key for key in dict.fromkeys(map(key_of, descendants(node))) if key is not None]


def written_out(node: Node, definition: Definition, fixed: Collection[str] = ()) -> Node:
    """The node with one definition put in. Names in `fixed`, and bound ones, stay as they are."""
    if isinstance(node, tree.Binder):
        fixed = {*fixed, node.variable.symbol.name}
    if isinstance(node, tree.Derivative):
        fixed = {*fixed, name_of(node.by) or ""}
    is_fixed = name_of(node.base if isinstance(node, tree.Pow) else node) in fixed
    if not is_fixed and (value := _value_of(node, definition)) is not None:
        return value
    if isinstance(node, tree.Probability | Subscripted | tree.Variable | tree.Number):
        return node
    changed = map_children(node, lambda part: written_out(part, definition, fixed))
    return replace(changed, head=node.head) if isinstance(node, Use) else changed  # type: ignore[call-arg]


def _value_of(node: Node, definition: Definition) -> Node | None:
    head, body = definition.head, definition.body
    if (values := _match(head, node)) is not None:
        # A formula that does not show its argument hides it in other names.
        shown = {*names_in(body), *map(stem_of, descendants(body))}
        hidden = names_in(body) and not definition.declared and not shown.issuperset(values)
        return None if hidden else renamed(body, values)
    if isinstance(head, tree.Pow) and (values := _match(head.base, node)) is not None:
        return tree.Call("sqrt", (renamed(body, values),))
    if not isinstance(head, Use) or head.primes or not all(map(name_of, head.args)):
        return None
    if isinstance(node, tree.Derivative) and node.body == head.head:
        return replace(node, body=body)
    if isinstance(node, Use) and node.primes and len(head.args) == 1:
        derivative = tree.Derivative(body, named(name_of(head.args[0]) or ""), node.primes)
        return _value_of(
            node, replace(definition, head=replace(head, primes=node.primes), body=derivative)
        )
    return None


def _match(head: Node, node: Node) -> dict[str, Node] | None:
    """What the head's parameters stand for in this node, if it is a use of the head."""
    if head == node:
        return {}
    if isinstance(head, tree.Pow) and isinstance(node, tree.Pow):
        return _match(head.base, node.base) if node.exponent == _TWO else None
    if type(head) is not type(node) or not isinstance(head, Subscripted | Use | tree.Probability):
        return None
    parameters, arguments = list(children(head)), list(children(node))
    if (key_of(head), len(parameters), getattr(head, "primes", 0)) != (
        key_of(node),
        len(arguments),
        getattr(node, "primes", 0),
    ):
        return None
    values: dict[str, Node] = {}
    for parameter, value in zip(parameters, arguments, strict=True):
        name = name_of(parameter)
        # p(y | θ) says what p(y_i | θ) is, but nothing of p(z | θ).
        related = not isinstance(head, tree.Probability) or stem_of(parameter) == stem_of(value)
        if parameter != value and not (
            name and related and values.setdefault(name, value) == value
        ):
            return None
    return values


def _put_in(link: tree.Link, definition: Definition, fixed: Collection[str]) -> tree.Link:
    def in_side(side: Node) -> Node:
        if not definition.proportional:
            return written_out(side, definition, fixed)
        if isinstance(side, tree.Mul):
            return map_children(side, in_side)
        return (isinstance(link, tree.Proportional) and _value_of(side, definition)) or side

    try:
        changed = replace(link, left=in_side(link.left), right=in_side(link.right))
        if changed != link:
            require_tractable(changed)
    except FormulaError:
        return link
    return changed


Rewriting = tuple[tree.Link, tuple[Definition, ...]]


def rewritings(
    link: tree.Link, definitions: Definitions, fixed: Collection[str]
) -> Iterator[Rewriting]:
    """The link with more and more of the terms written out that only one of its sides has."""
    waiting: deque[Rewriting] = deque([(link, ())])
    seen = {link}
    while waiting:
        current, used = waiting.popleft()
        left, right = keys_in(current.left), keys_in(current.right)
        lone = [key for key in (*right, *left) if (key in left) != (key in right)]
        usable = [
            [each for each in definitions.get(key, ()) if _may_use(each, current, used)]
            for key in lone
        ]
        together = [options[0] for options in usable if options]
        steps = [[each] for options in usable for each in options]
        for step in ([together] if len(together) > 2 else []) + steps:
            changed, applied = current, used
            for definition in step:
                changed, before = _put_in(changed, definition, fixed), changed
                applied += (definition,) * (changed != before)
            if changed not in seen:
                seen.add(changed)
                waiting.append((changed, applied))
                yield changed, applied


def _may_use(definition: Definition, link: tree.Link, used: tuple[Definition, ...]) -> bool:
    # Prose after a display often restates its result, which is no evidence for it.
    restates = definition.later and definition.head in (link.left, link.right)
    # Two names side by side are distinct, whatever special case has made them equal.
    merges = definition.is_alias and not definition.declared
    merges = merges and any(
        {definition.head, definition.body} <= set(descendants(side))
        for side in (link.left, link.right)
    )
    return not (restates or merges) and all(each.key != definition.key for each in used)


def unfolded(
    link: tree.Link, definitions: Definitions, fixed: Collection[str], *, values: bool
) -> Rewriting:
    """The link with each term written out by its latest definition; by numbers too if `values`."""
    used: tuple[Definition, ...] = ()
    for _ in range(DEEPEST_UNFOLDING):
        start = link
        for key in keys_in(link):
            for definition in definitions.get(key, ()):
                allowed = _may_use(definition, link, used) or (
                    definition.declared and not definition.later
                )
                if allowed and (values or not definition.is_value):
                    link, before = _put_in(link, definition, fixed), link
                    used += (definition,) * (link != before)
        if link == start:
            break
    return link, used
