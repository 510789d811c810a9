"""What a document has established so far, and the part of it that bears on one chain."""

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import replace

from proofnotes.errors import Source
from proofnotes.formulas import tree
from proofnotes.formulas.latex.sketch import Use, name_of, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.cases import Case, Context
from proofnotes.proofreading.declarations import Declarations
from proofnotes.proofreading.definitions import (
    DEEPEST_UNFOLDING,
    Definition,
    Definitions,
    definition_of,
    is_head,
    keys_in,
)

MOST_MEANINGS = 4
MOST_CONSTRAINTS = 20
EQUALITIES = ("=", ":=", r"\equiv")


class Memory:
    def __init__(self, binary: bool = False) -> None:
        self.binary = binary
        self.forget()

    def forget(self) -> None:
        self.declarations = Declarations()
        self.definitions: dict[Hashable, tuple[Definition, ...]] = {}
        self.functions: set[str] = set()
        self.matrices: set[str] = set()
        self.constraints: deque[tuple[frozenset[str], Source]] = deque(maxlen=MOST_CONSTRAINTS)
        self._with_values: set[Hashable] = set()

    def start_section(self) -> None:
        """The numbers of one example say nothing of the next."""
        for key in self._with_values:
            kept = (each for each in self.definitions.get(key, ()) if not each.is_value)
            self.definitions[key] = tuple(kept)
        self._with_values.clear()
        self.constraints.clear()

    def define(self, definitions: Iterable[Definition]) -> None:
        """The latest come first, but an annotation outranks the text."""
        for new in definitions:
            older = [
                each
                for each in self.definitions.get(new.key, ())
                if each.body != new.body or each.declared > new.declared
            ]
            if new.declared:
                older = [
                    each
                    for each in older
                    if each.head != new.head and not isinstance(each.head, Use)
                ]
            ranked = sorted([new, *older], key=lambda each: not each.declared)
            self.definitions[new.key] = tuple(ranked[:MOST_MEANINGS])
            if new.is_value:
                self._with_values.add(new.key)
            if isinstance(new.head, Use):
                self.functions.add(name_of(new.head.head) or "")

    def learn(self, case: Case, source: Source) -> list[Definition]:
        """Take in a chain, and give the definitions that it makes."""
        sketches = [each for each in case.sketches if each is not None]
        for part in (part for sketch in sketches for part in descendants(sketch)):
            match part:
                case tree.Call("transpose" | "det", (operand,)) if name := name_of(operand):
                    self.matrices.add(name)
        equal = 1 + next(
            (place for place, side in enumerate(case.sides[1:]) if side.sign not in EQUALITIES),
            len(case.sides) - 1,
        )
        sides = [each for each in case.sketches[:equal] if each is not None]
        if len(sides) < 2:
            return []
        if not is_head(sides[0]) and len(sides) == 2 and not names_in(sides[1]):
            self.constraints.append((frozenset(names_in(sides[0])), source))
        # In "a = b = 1" both names are defined, and in "formula = c" the last side is.
        heads = [each for each in sides if name_of(each) or (each is sides[0] and is_head(each))]
        found = [
            definition
            for head in heads[:MOST_MEANINGS]
            for body in dict.fromkeys(
                (sides[1], sides[-1]) if head is sides[0] else (sides[-1], sides[0])
            )
            if (definition := definition_of(head, body, source))
            and (head is sides[0] or not name_of(sides[0]) or not names_in(body))
        ]
        self.define(found)
        return found

    def context(self, nodes: Iterable[Node | None]) -> Context:
        first, *_ = sketches = list(nodes)
        read = [each for each in sketches if each is not None]
        definitions = self.bearing_on([*read, *self.declarations.conditions])
        names = set(names_in(*read))
        earlier = (each for found in definitions.values() for each in found)
        return Context(
            self.declarations,
            definitions,
            tuple(each for each in self.constraints if each[0] and each[0] <= names),
            frozenset(self.matrices & names),
            self.binary,
            any(each.head == first for each in earlier),
        )

    def bearing_on(self, nodes: list[Node]) -> Definitions:
        found: dict[Hashable, tuple[Definition, ...]] = {}
        for _ in range(DEEPEST_UNFOLDING):
            keys = [key for node in nodes for key in keys_in(node) if key not in found]
            found |= {key: self.definitions[key] for key in keys if self.definitions.get(key)}
            nodes = [each.body for key in dict.fromkeys(keys) for each in found.get(key, ())]
        return found


def with_later(case: Case, later: Iterable[Definition]) -> Case:
    """The case with the definitions that follow it in the text."""
    definitions = dict(case.context.definitions)
    for each in later:
        earlier = definitions.get(each.key, ())
        if all(known.body != each.body and not known.declared for known in earlier):
            definitions[each.key] = (replace(each, later=True), *earlier[:MOST_MEANINGS])
    return replace(case, context=replace(case.context, definitions=definitions))
