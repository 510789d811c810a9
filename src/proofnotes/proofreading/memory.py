"""What a document has established so far, and the part of it that bears on one chain."""

import re
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from proofnotes.errors import FormulaError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.latex.arguments import read_arguments
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.grammar import Grammar
from proofnotes.formulas.latex.limits import require_tractable
from proofnotes.formulas.latex.sketch import Span, Use, name_of, named, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.cases import Case, Context
from proofnotes.proofreading.claims.densities import family_named
from proofnotes.proofreading.declarations import Declarations
from proofnotes.proofreading.definitions import (
    DEEPEST_UNFOLDING,
    Definition,
    Definitions,
    definition_of,
    is_head,
    keys_in,
    stem_of,
)

MOST_MEANINGS = 4
MOST_CONSTRAINTS = 20
_IID = re.compile(r"i\.?i\.?d\.?")
EQUALITIES = ("=", ":=", r"\equiv")


class Memory:
    def __init__(self, binary: bool = False) -> None:
        self.binary = binary
        self.section = 0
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
        self.section += 1
        self._with_values.clear()
        self.constraints.clear()

    def define(self, definitions: Iterable[Definition]) -> None:
        """The latest come first, but an annotation outranks the text."""
        for new in definitions:
            older = [
                each
                for each in self.definitions.get(new.key, ())
                if (each.head, each.body) != (new.head, new.body) or each.declared > new.declared
            ]
            if new.declared:
                older = [
                    each
                    for each in older
                    if each.declared and each.head != new.head and not isinstance(each.head, Use)
                ]
            ranked = sorted([new, *older], key=lambda each: not each.declared)
            self.definitions[new.key] = tuple(ranked[:MOST_MEANINGS])
            if new.is_value:
                self._with_values.add(new.key)
            if isinstance(new.head, Use):
                self.functions.add(name_of(new.head.head) or "")

    def learn(self, case: Case, source: Source) -> list[Definition]:
        """Take in a chain, and give the definitions that it makes."""
        for part in (part for side in filter(None, case.sketches) for part in descendants(side)):
            match part:
                case tree.Call("transpose" | "det" | "trace", (operand,)):
                    self.matrices.add(name_of(operand) or "")
        if case.sketches[0] and any(isinstance(side, tree.Matrix) for side in case.sketches):
            self.matrices.add(name_of(case.sketches[0]) or "")
        signs = [side.sign for side in case.sides[1:]]
        equal = len(list(takewhile(EQUALITIES.__contains__, signs)))
        sides = [each for each in case.sketches[: equal + 1] if each is not None]
        if len(sides) == 2 and not is_head(sides[0]) and not names_in(sides[1]):
            self.constraints.append((frozenset(names_in(sides[0])), source))
        made = [*_kernel(case, source), *_law(case, source), *_equal_sides(sides, source)]
        found = [replace(each, section=self.section) for each in made if each]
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
            self.section,
        )

    def bearing_on(self, nodes: list[Node]) -> Definitions:
        found: dict[Hashable, tuple[Definition, ...]] = {}
        for _ in range(DEEPEST_UNFOLDING):
            keys = [key for node in nodes for key in keys_in(node) if key not in found]
            found |= {key: self.definitions[key] for key in keys if self.definitions.get(key)}
            nodes = [each.body for key in dict.fromkeys(keys) for each in found.get(key, ())]
        return found


def _equal_sides(sides: list[Node], source: Source) -> Iterator[Definition | None]:
    """In "a = b = 1" both names are defined, and in "formula = c" the last side is."""
    if len(sides) < 2:
        return
    for body in dict.fromkeys((sides[1], sides[-1])):
        yield definition_of(sides[0], body, source)
    for name in filter(name_of, sides[1 : 1 + MOST_MEANINGS]):
        if not names_in(sides[-1]):
            yield definition_of(name, sides[-1], source)
        elif not is_head(sides[0]):
            yield definition_of(name, sides[0], source)


def _kernel(case: Case, source: Source) -> Iterator[Definition | None]:
    """A chain from p(θ) to its kernel gives p(θ) up to a factor."""
    head, last = case.sketches[0], case.sketches[-1]
    signs = {side.sign for side in case.sides[1:]}
    if isinstance(head, tree.Probability | Use) and last and signs - {"="} == {r"\propto"}:
        definition = definition_of(head, last, source)
        yield definition and replace(definition, proportional=True)


def _law(case: Case, source: Source) -> Iterator[Definition | None]:
    """θ | y ~ Beta(a, b) says what p(θ | y) is."""
    if len(case.sides) < 2 or case.sides[1].sign != r"\sim":
        return
    grammar = Grammar(case.usage, Choices())
    items = case.sides[0].items
    drawn = [item for item in case.sides[1].items if not _IID.fullmatch(item.text.strip())]
    try:
        outcomes, given = read_arguments(
            grammar, items[0].inside if len(items) == 1 and items[0].inside else items
        )
        law = require_tractable(tree.And((grammar.expression(drawn), *outcomes, *given))).parts[0]  # type: ignore[attr-defined]
    except FormulaError:
        return
    if len(outcomes) == 1 and isinstance(law, Use) and family_named(law) and not law.given:
        outcome = outcomes[0]
        if isinstance(outcome, Span) or re.fullmatch("[XYZ]", stem_of(outcome)):
            outcome = named(
                stem_of(outcome.first if isinstance(outcome, Span) else outcome).lower()
            )
        density = replace(law, args=(outcome,), given=law.args)
        for known in dict.fromkeys((given or law.args, given)):
            yield Definition(tree.Probability((outcome,), known), density, source)


def with_later(case: Case, later: Iterable[Definition]) -> Case:
    """The case with the definitions that follow it in the text."""
    definitions = dict(case.context.definitions)
    for each in later:
        earlier = definitions.get(each.key, ())
        if all(known.body != each.body and not known.declared for known in earlier):
            definitions[each.key] = (replace(each, later=True), *earlier[:MOST_MEANINGS])
    return replace(case, context=replace(case.context, definitions=definitions))
