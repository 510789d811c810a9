"""Finds the random variables of a link, so that it can be checked by the rules of probability."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from proofnotes.formulas import tree
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.sketch import Subscripted, name_of, named, names_in, renamed
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants, map_children, replace_parts
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.declarations import Declarations, family_of

MOST_VARIABLES = 8
_CAPITAL = r"(\\[a-z]+\{)*[U-Z]"
_RANDOM_NAME = re.compile(rf"{_CAPITAL}|\\(var)?epsilon|\\hat")
_WHOLE_RANGES = {
    (tree.number(0), tree.number(1)),
    (tree.number(0), tree.INFINITY),
    (tree.Neg(tree.INFINITY), tree.INFINITY),
}


@dataclass(frozen=True)
class Model:
    """`names` has, for each random variable, the names in the item that it stands for."""

    claim: Node
    edges: tuple[tuple[str, str], ...]
    names: dict[str, frozenset[str]]
    terms: frozenset[Node]
    plates: frozenset[str]


def model_of(
    claim: Node, chain: Sequence[Node], declarations: Declarations, choices: Choices
) -> Model | None:
    """With no model declared, any variable may depend on any other."""
    laws = {part.law for part in descendants(claim) if isinstance(part, sketch.MomentUnder)}
    if len(laws) == 1:
        claim = _without_laws(claim)
    claim = _unprimed(claim)
    finder = _Finder(claim, declarations, choices)
    claim = finder.visit(claim, frozenset())
    for name in _random_in_moments(claim, chain, declarations):
        finder.names.setdefault(name, frozenset({name}))
        if name not in (*names_in(claim), *finder.plates):
            return None
    terms = frozenset(
        part
        for part in descendants(claim)
        if isinstance(part, tree.Moment | tree.Independent)
        or (isinstance(part, tree.Probability) and part not in finder.unusable)
    )
    if not terms or not finder.names:
        return None
    edges = [(finder.name_for(tail), finder.name_for(head)) for tail, head in declarations.edges]
    modelled = {name for edge in edges for name in edge}
    if modelled.isdisjoint(finder.mentioned):
        finder.names = {
            name: inside for name, inside in finder.names.items() if name not in modelled
        }
        edges, modelled = [], set()
    others = [name for name in finder.names if name not in modelled]
    if len(others) > MOST_VARIABLES:
        return None
    edges += [
        *((known, name) for known in sorted(modelled) for name in others),
        *combinations(others, 2),
    ]
    if any(isinstance(each, tree.Moment) for each in terms):
        choices.assume(f"only {', '.join(show(named(name)) for name in finder.names)} are random")
    return Model(
        claim,
        tuple(edge for edge in edges if edge[0] != edge[1]),
        finder.names,
        terms,
        frozenset(finder.plates),
    )


def _without_laws(node: Node) -> Node:
    node = map_children(node, _without_laws)
    return node.moment if isinstance(node, sketch.MomentUnder) else node


def _unprimed(node: Node) -> Node:
    """A sum over θ' is a sum over the values of θ."""
    node = map_children(node, _unprimed)
    if isinstance(node, tree.Binder):
        name = node.variable.symbol.name
        plain = name.replace("'", "")
        if plain != name and plain not in names_in(node.body):
            return replace(
                node, body=renamed(node.body, {name: named(plain)}), variable=named(plain)
            )
    return node


class _Finder:
    def __init__(self, claim: Node, declarations: Declarations, choices: Choices) -> None:
        self.choices = choices
        self.plates = {
            family_of(each)
            for edge in declarations.edges
            for each in edge
            if family_of(each) != name_of(each)
        }
        self.names: dict[str, frozenset[str]] = {}
        self.mentioned: set[str] = set()
        self.unusable: set[Node] = set()
        parts = list(descendants(claim))
        self.summed = {name_of(part.variable) for part in parts if isinstance(part, tree.Binder)}
        items = dict.fromkeys(
            each for part in parts if isinstance(part, tree.Probability) for each in children(part)
        )
        values = Counter(each.right for each in items if isinstance(each, tree.Relation))
        self.shared = {value for value, count in values.items() if count > 1}
        self.random = {
            name_of(each.right if isinstance(each, tree.Relation) else each) for each in items
        }
        self.modelled = [each for edge in declarations.edges for each in edge]

    def visit(self, node: Node, indices: frozenset[str]) -> Node:
        match node:
            case tree.Probability() | tree.Independent():
                items = [each for part in vars(node).values() for each in part]
                if any(self._is_unusable(each, indices) for each in items):
                    self.unusable.add(node)
                    return node
                return map_children(node, self._item)
            case tree.Moment(name, operands, given):
                inner = tuple(self.visit(each, indices) for each in operands)
                return tree.Moment(name, inner, tuple(map(self._item, given)))
            case sketch.OverRegion() | tree.Sum() | tree.Integral() if self._is_over_values(node):
                operator = node.operator if isinstance(node, sketch.OverRegion) else type(node)
                return operator(self.visit(node.body, indices), node.variable)
            case tree.Binder():
                indices |= {node.variable.symbol.name}
        return map_children(node, lambda part: self.visit(part, indices))

    def _is_over_values(self, node: tree.Binder) -> bool:
        name = node.variable.symbol.name
        if name not in self.random:
            return False
        if isinstance(node, sketch.OverRegion):
            whole = re.fullmatch(
                r"\\(Theta|Omega)|.*\\in ?(\\mathcal|\\text\{Val|\\Theta|\\Omega).*", node.region
            )
            whole = whole or re.fullmatch(
                rf"{re.escape(name)}(\\in ?[A-Z])?", node.region.replace("'", "")
            )
            is_whole = node.operator is not tree.Product and bool(whole)
        else:
            assert isinstance(node, tree.Ranged)
            if node.lower is None:
                return True
            from_first = isinstance(node, tree.Sum) and node.lower in (
                tree.number(0),
                tree.number(1),
            )
            is_whole = from_first or (node.lower, node.upper) in _WHOLE_RANGES
        if is_whole:
            self.choices.assume(f"{show(node.variable)} runs over all of its values")
        return is_whole

    def _is_unusable(self, item: Node, indices: frozenset[str]) -> bool:
        """An item that moves with a sum in some way that the rules cannot follow."""
        if isinstance(item, Subscripted) and item.base in self.plates:
            return False
        subject = item.right if isinstance(item, tree.Relation) and item.sign == "=" else item
        # In p(1, 0) the places tell the variables apart; in p(X = k) p(Y = k), k is not one.
        if isinstance(item, tree.Number) or (
            name_of(subject) in self.summed and subject in self.shared
        ):
            return True
        names = set(unbound_names(item))
        return bool(names & indices or (names & self.summed) - {name_of(subject)})

    def _item(self, item: Node) -> Node:
        if isinstance(item, Subscripted) and item.base in self.plates:
            self.mentioned.add(self.name_for(item))
            return item
        if isinstance(item, tree.Relation) and item.sign == "=" and name_of(item.left):
            if name_of(item.right) in self.summed:
                item = item.right
            elif isinstance(item.right, tree.Number) or any(
                item.left == each for each in self.modelled
            ):
                self.mentioned.add(self.name_for(item.left))
                return tree.Relation(named(self.name_for(item.left)), item.right)
        self.mentioned.add(self.name_for(item))
        return named(self.name_for(item))

    def name_for(self, item: Node) -> str:
        """Anything but a name, such as y_1, ..., y_n or an event, is one variable of its own."""
        name = name_of(item) or rf"\text{{{show(item)}}}"
        if isinstance(item, Subscripted) and item.base in self.plates:
            name = item.base
        inside = {
            *names_in(item),
            *(
                each.base
                for each in descendants(item)
                if isinstance(each, sketch.Subscripted) and isinstance(item, sketch.Span)
            ),
        }
        self.names.setdefault(name, frozenset(inside))
        return name


def _random_in_moments(claim: Node, chain: Sequence[Node], declarations: Declarations) -> list[str]:
    """Under E, capitals such as X are random. With none, so is any name not seen outside an E."""

    def hidden(part: Node) -> Node | None:
        return (
            tree.number(0)
            if isinstance(part, tree.Moment | sketch.MomentUnder | tree.Probability)
            else None
        )

    moments = [part for part in descendants(claim) if isinstance(part, tree.Moment)]
    outside = set(names_in(*(replace_parts(side, hidden) for side in (claim, *chain))))
    alone = {name_of(each) for moment in moments for each in moment.operands}
    declared, constant = declarations.with_role("random"), declarations.with_role("constant")
    has_capitals = any(re.match(_CAPITAL, name) for name in names_in(*moments))
    # A mean of nothing but constants would hardly be written, unless they stand outside it too.
    unseen = {
        name
        for moment in moments
        if not any(_RANDOM_NAME.match(each) for each in names_in(*moment.operands))
        for name in set(names_in(*moment.operands)) - outside
    }
    found = []
    for part in (
        each for moment in moments for operand in moment.operands for each in _leaves(operand)
    ):
        name, family = name_of(part) or "", family_of(part)
        bound = isinstance(part, Subscripted) and not set(names_in(*part.indices)) <= set(
            unbound_names(claim)
        )
        by_place = name in alone or name in unseen if has_capitals else name not in outside
        usual = _RANDOM_NAME.match(name) or by_place or (name in alone and len(outside & alone) > 1)
        if family in declared or (
            usual and not declared and family not in constant and name not in ("e", r"\pi")
        ):
            found.append(part.base if bound and isinstance(part, Subscripted) else name)
    bound_names = {
        name_of(part.variable) for part in descendants(claim) if isinstance(part, tree.Binder)
    }
    return [name for name in dict.fromkeys(found) if name not in bound_names]


def _leaves(node: Node) -> list[Node]:
    if name_of(node):
        return [node]
    parts = (*node.args, *node.given) if isinstance(node, sketch.Use) else children(node)
    return [leaf for part in parts for leaf in _leaves(part)]
