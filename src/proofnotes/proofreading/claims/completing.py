"""Fills in what a formula leaves to its reader: ranges, densities, and who depends on what."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.scripts import value_at
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, named, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, map_children, replace_parts
from proofnotes.proofreading.claims.densities import density
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.definitions import Definition

_ONE, _TWO = tree.number(1), tree.number(2)


class Completer:
    """Takes its hints from all the sides of the chain."""

    def __init__(self, chain: Sequence[Node], choices: Choices) -> None:
        self.chain, self.choices = chain, choices
        parts = [part for side in chain for part in descendants(side)]
        self.names = names_in(*chain)
        self.ranges = {
            name_of(part.variable): (part.lower, part.upper)
            for part in reversed(parts)
            if isinstance(part, tree.Sum | tree.Product) and part.lower and part.upper
        }
        lasts = [part.last for part in parts if isinstance(part, sketch.Span)]
        self.spans = [last.indices[0] for last in lasts if isinstance(last, Subscripted)]
        self.integrated = [part.variable for part in parts if isinstance(part, tree.Integral)]
        outcomes = chain[0].outcomes if chain and isinstance(chain[0], tree.Probability) else ()
        self.outcome = outcomes[0] if len(outcomes) == 1 else None

    def complete(self, node: Node) -> Node:
        return _with_dependence(_with_squares_as_names(self._visit(node, self.outcome)))

    def means(self, link: tree.Link) -> list[Definition]:
        """A bar over the name of a family is the mean of its members."""
        found = []
        for part in descendants(link):
            barred = re.fullmatch(r"\\bar\{(.*)\}(_\{[nN]\})?", name_of(part) or "")
            if barred and (member := self._member_of(barred[1], link)):
                index = member.indices[0]
                assert isinstance(index, tree.Variable)
                total = self._with_range(tree.Sum(member, index))
                if total.lower == _ONE and total.upper:
                    found.append(Definition(part, tree.Div(total, total.upper), None))
        return list(dict.fromkeys(found))

    @staticmethod
    def _member_of(family: str, link: tree.Link) -> Subscripted | None:
        bound = [
            part.variable for part in descendants(link) if isinstance(part, tree.Sum | tree.Product)
        ]
        members = (part for part in descendants(link) if isinstance(part, Subscripted))
        return next(
            (
                each
                for each in members
                if each.base == family and len(each.indices) == 1 and each.indices[0] in bound
            ),
            None,
        )

    def _visit(self, node: Node, outcome: Node | None) -> Node:
        if isinstance(node, tree.Probability | Subscripted):
            return node
        if isinstance(node, tree.Binder) and _integrates(node):
            outcome = node.variable
        node = map_children(node, lambda part: self._visit(part, outcome))
        match node:
            case Use():
                return density(node, outcome, self.choices, bool(self.integrated)) or node
            case tree.Sum(upper=None) | tree.Product(upper=None):
                return self._with_range(node)
            case sketch.Between():
                return self._between(node)
            case sketch.MomentUnder(
                tree.Moment("E", (body,), ()), law, (tree.Variable() as variable,)
            ):
                if drawn := re.fullmatch(
                    r".*\\sim ?([pq])(\([^|,]*\))?", law.replace(r"\mid", "|")
                ):
                    weight = (
                        tree.Probability((variable,))
                        if drawn[1] == "p"
                        else Use(named("q"), (variable,))
                    )
                    return tree.Sum(tree.Mul((weight, body)), variable)
        return node

    def _with_range(self, node: tree.Ranged) -> tree.Ranged:
        index = node.variable.symbol.name
        if index in self.ranges:
            lower, upper = self.ranges[index]
        elif index in "ijkt" and (
            node.lower or index in unbound_names(node.body, in_subscripts=True)
        ):
            lower, upper = _ONE, self._count(index)
        elif node.lower:
            raise FormulaError(f"the sum or product over {show(node.variable)} has no upper limit")
        else:
            return node
        lower = node.lower or lower
        self.choices.assume(f"{index} runs from {show(lower)} to {show(upper)}")
        return replace(node, lower=lower, upper=upper)

    def _count(self, index: str) -> Node:
        if index == "i" and self.spans:
            return self.spans[0]
        usual = {"k": "K", "t": "T"}.get(index, "nN")
        return named(next((name for name in usual if name in self.names), usual[0]))

    def _between(self, node: sketch.Between) -> Node:
        names = [name for name in unbound_names(node.body) if name not in ("e", r"\pi")]
        known = [each for each in self.integrated if each.symbol.name in names]
        # The variable is gone from the limits, and from what the evaluation is worked out to be.
        others = [side for side in self.chain if sketch.Between not in map(type, descendants(side))]
        elsewhere = names_in(node.upper, *filter(None, [node.lower]), *others)
        names = [name for name in names if name not in elsewhere] or names
        if not known and len(set(names)) != 1:
            raise FormulaError("an evaluation does not name its variable; write x = a below it")
        variable = known[0] if known else named(names[0])
        upper = value_at(node.body, variable, node.upper)
        if node.lower is None:
            return upper
        return tree.Add((upper, tree.Neg(value_at(node.body, variable, node.lower))))


def _integrates(node: tree.Binder) -> bool:
    return tree.Integral in (type(node), getattr(node, "operator", None))


def _with_squares_as_names(node: Node) -> Node:
    """Where σ² is differentiated by or integrated over, it is the variable, and σ is its root."""
    for name in names_in(node):
        if name.endswith("^{2}"):
            root, square = name.removesuffix("^{2}"), named(name)

            def as_name(part: Node, root: str = root, square: Node = square) -> Node | None:
                if isinstance(part, tree.Pow) and name_of(part.base) == root:
                    halved = tree.Pow(square, tree.Div(part.exponent, _TWO))
                    return square if part.exponent == _TWO else halved
                by = [part.by] if isinstance(part, tree.Derivative) else _variables_of(part)
                if root in map(name_of, by):
                    raise FormulaError(f"both {root} and its square are variables")
                return tree.Call("sqrt", (square,)) if name_of(part) == root else None

            node = replace_parts(node, as_name)
    return node


def _with_dependence(node: Node) -> Node:
    """In dy/dx, y is a function of x; so it is one wherever else it stands."""
    arguments: dict[str, dict[Node, None]] = {}
    for part in descendants(node):
        if isinstance(part, tree.Derivative):
            inner = part.body
            while isinstance(inner, tree.Derivative):
                inner = inner.body
            name = name_of(inner)
            if name and name != name_of(part.by) and _family(inner) != _family(part.by):
                arguments.setdefault(name, {})[part.by] = None
    if any(name_of(by) in arguments for found in arguments.values() for by in found):
        raise FormulaError("cannot tell which variable depends on which; write the functions out")

    def applied(part: Node) -> Node | None:
        name = name_of(part)
        if isinstance(part, Use):
            return replace(
                map_children(part, lambda each: replace_parts(each, applied)), head=part.head
            )
        if any(name_of(each) in arguments for each in _variables_of(part)):
            raise FormulaError("one name is both a function and a variable")
        return Use(named(name), tuple(arguments[name])) if name and name in arguments else None

    node = replace_parts(node, applied) if arguments else node
    for part in descendants(node):
        if isinstance(part, tree.Derivative):
            inside = {_family(each) for each in descendants(part.body) if name_of(each)}
            if inside and _family(part.by) not in inside:
                raise FormulaError(
                    f"it does not say how {show(part.body)} depends on {show(part.by)}"
                )
    return node


def _variables_of(node: Node) -> list[Node]:
    """Those that a sum, an optimiser, a proportionality or the like is taken in."""
    named_ones = [getattr(node, field, None) for field in ("variable", "index")]
    return [*filter(None, named_ones), *getattr(node, "variables", ())]


def _family(node: Node) -> str | None:
    return node.base if isinstance(node, Subscripted) else name_of(node)
