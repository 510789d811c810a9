"""Stands a symbol, a family or an arbitrary function in for each term that has no formula.

What holds whatever p(y | θ), E[X] or h(y) may be, holds for the ones that the author means.
"""

import re
from dataclasses import dataclass, field, replace

from proofnotes.formulas import tree
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, named, names_in, renamed
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, map_children
from proofnotes.proofreading.claims.showing import show

UNCERTAIN = tree.Probability | tree.Moment | sketch.MomentUnder
_NO_VALUE = sketch.Span | sketch.Phrase | tree.Statement


@dataclass
class StandIns:
    """`names` has, for each stand-in, the names in the term that it stands for.

    With `as_sums`, an integral of unknown terms becomes a sum with arbitrary weights, as one over
    an unknown set always does. A failure then shows nothing, and `loose` says so.
    """

    as_sums: bool
    keep: frozenset[Node] = frozenset()
    names: dict[str, frozenset[str]] = field(default_factory=dict)
    signed: set[str] = field(default_factory=set)
    counts: set[str] = field(default_factory=set)
    loose: bool = False
    uncertain: bool = False
    _by_pattern: dict[Node, str] = field(default_factory=dict)
    _uses: dict[str | None, set[Use]] = field(default_factory=dict)

    def put_in(self, node: Node) -> Node:
        for part in descendants(node):
            if isinstance(part, Use):
                self._uses.setdefault(name_of(part.head), set()).add(part)
        derivatives = (part for part in descendants(node) if isinstance(part, tree.Derivative))
        return self._visit(node, {name_of(each.by) or "": "continuous" for each in derivatives})

    def _visit(self, node: Node, active: dict[str, str]) -> Node:
        """`active` says of each variable that varies here whether it is an "index", a "point" of a
        weighted sum, or "continuous"."""
        if node in self.keep:
            return node
        if isinstance(node, Use) and self._is_function(node, active):
            return self._function(node, active)
        if self._is_opaque(node):
            self.uncertain |= not isinstance(node, Use | Subscripted) or bool(
                getattr(node, "given", ())
            )
            return self._stand_in(node, active)
        if isinstance(node, tree.Binder):
            return self._binder(node, active)
        if isinstance(node, tree.SameOptimiser | tree.Optimiser | tree.Expansion):
            active = {**active, node.variable.symbol.name: "continuous"}
        if isinstance(node, tree.Derivative):
            by = node.by.base if isinstance(node.by, Subscripted) else name_of(node.by)
            varying = {**active, by or "": "continuous", name_of(node.by) or "": "continuous"}
            return replace(node, body=self._visit(node.body, varying))
        if (name := name_of(node)) and active.get(name) == "point":
            self.signed.add(f"{{{name}}}")
            return _member(f"{{{name}}}", [name])
        return node if name else map_children(node, lambda part: self._visit(part, active))

    @staticmethod
    def _is_opaque(node: Node) -> bool:
        if isinstance(node, Subscripted):
            return any(isinstance(each, Use) for each in node.indices)
        return isinstance(node, UNCERTAIN | Use | sketch.Optimum)

    def _is_function(self, use: Use, active: dict[str, str]) -> bool:
        """A symbol serves, and is quicker, where the function is only ever taken at one point."""
        arguments = (*use.args, *use.given)
        if any(isinstance(part, _NO_VALUE) for each in arguments for part in descendants(each)):
            return False
        kinds = {active.get(name) for name in names_in(use)} - {None}
        if "point" in kinds or any(
            "mathbf" in name or "boldsymbol" in name for name in names_in(use)
        ):
            return False
        word = (name_of(use.head) or "").removeprefix(r"\text{").removesuffix("}")
        elsewhere = len(self._uses[name_of(use.head)]) > 1
        return bool(kinds) or elsewhere or word in SCALAR_FUNCTIONS

    def _function(self, use: Use, active: dict[str, str]) -> Node:
        varying = [named(name) for name in names_in(use.head)[1:] if name in active]
        head = (
            named(use.head.base + "_{•}")
            if varying and isinstance(use.head, Subscripted)
            else named(name_of(use.head) or "")
        )
        arguments = (*varying, *use.args, *use.given)
        return Use(head, tuple(self._visit(each, active) for each in arguments), (), use.primes)

    def _stand_in(self, term: Node, active: dict[str, str]) -> Node:
        inside = {
            *unbound_names(term),
            *(each.base for each in descendants(term) if isinstance(each, Subscripted)),
        }
        varying = [
            name
            for name in dict.fromkeys([*names_in(term), *sorted(inside)])
            if name in active and name in inside
        ]
        slots = {name: named(f"#{place}") for place, name in enumerate(varying)}
        pattern = (
            renamed(term, slots)
            if not isinstance(term, tree.Binder) and all(name in names_in(term) for name in varying)
            else term
        )
        if pattern not in self._by_pattern:
            label = rf"\text{{{show(term)}}}"
            while label in self.names:
                label += "'"
            self._by_pattern[pattern] = label
            self.names[label] = frozenset(inside - set(varying))
            if getattr(getattr(term, "moment", term), "name", "") in ("E", "Cov"):
                self.signed.add(label)
        label = self._by_pattern[pattern]
        if "continuous" in map(active.get, varying):
            return Use(named(label), tuple(map(named, varying)))
        return _member(label, varying) if varying else named(label)

    def _binder(self, node: tree.Binder, active: dict[str, str]) -> Node:
        name = node.variable.symbol.name
        operator = getattr(node, "operator", type(node))
        limits = (node.lower, node.upper) if isinstance(node, tree.Ranged) else ()
        unknown_set = isinstance(node, sketch.OverRegion) or limits == (None, None)
        has_unknown = any(
            self._is_opaque(part) and name in names_in(part) for part in descendants(node.body)
        )
        if name in names_in(*self.keep) and (unknown_set or operator is tree.Integral):
            return replace(node, body=self._visit(node.body, {**active, name: "continuous"}))
        if operator is tree.ForAll or not (
            unknown_set or (self.as_sums and operator is tree.Integral and has_unknown)
        ):
            kind = "index" if operator in (tree.Sum, tree.Product, tree.ForAll) else "continuous"
            outer = map_children(
                replace(node, body=tree.number(0)),
                lambda part: part if part is node.variable else self._visit(part, active),
            )
            return replace(outer, body=self._visit(node.body, {**active, name: kind}))
        self.loose = True
        region = getattr(node, "region", "") or "..".join(show(each) for each in limits if each)
        moving = [
            each
            for each in active
            if (
                each != name
                and re.search(
                    rf"(?<![A-Za-z\\]){re.escape(each)}(?![A-Za-z])", getattr(node, "region", "")
                )
            )
            or each in names_in(*filter(None, limits))
        ]
        stem = name.rstrip("'")
        body = self._visit(node.body, {**active, name: "point"})
        # Weights that vary with the outer variables make room for a region that does.
        weight = _member(rf"\text{{weight of {stem} in {region or 'all'}}}", [name, *moving])
        if operator is tree.Integral or region:
            body = tree.Pow(body, weight) if operator is tree.Product else tree.Mul((weight, body))
        self.counts.add(count := rf"\text{{values of {stem}}}")
        return (tree.Product if operator is tree.Product else tree.Sum)(
            body, node.variable, tree.number(1), named(count)
        )


def _member(family: str, indices: list[str]) -> Subscripted:
    return Subscripted(family, tuple(map(named, indices)), f"{family}_{{{','.join(indices)}}}")
