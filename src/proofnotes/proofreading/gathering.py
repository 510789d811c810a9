"""Goes through a document in order, and gathers its chains as cases to judge."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from proofnotes.errors import FormulaError, ProofnotesError, Source
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.items import Item, Kind
from proofnotes.formulas.latex.macros import USUAL_MACROS, Macro, read_definitions
from proofnotes.formulas.latex.reader import read_items
from proofnotes.proofreading.annotations import Annotations
from proofnotes.proofreading.cases import Case, Place, read_chain
from proofnotes.proofreading.chains import Chain, Side, find_chains
from proofnotes.proofreading.definitions import Definition
from proofnotes.proofreading.documents.events import Annotation, Formula, Heading, MacroDefinitions
from proofnotes.proofreading.documents.files import Document, Passage
from proofnotes.proofreading.memory import EQUALITIES, Memory, with_later

MOST_LATER_DEFINITIONS = 12
_CLAIMING = {*known.COMPARISONS, *EQUALITIES, r"\propto", r"\approx"}


@dataclass(frozen=True)
class Unreadable:
    """A display that could not even be cut into links."""

    source: Source
    reason: str
    mark: str


@dataclass
class Gathered:
    cases: list[Case | Unreadable] = field(default_factory=list)
    problems: list[ProofnotesError] = field(default_factory=list)


def shared_macros(documents: Iterable[Document]) -> dict[str, Macro]:
    """A book's chapters often rely on one file's macros: the new ones that no two files dispute."""
    meanings: dict[str, set[Macro]] = defaultdict(set)
    for passage in (passage for document in documents for passage in document.passages):
        for event in passage.events:
            if isinstance(event, MacroDefinitions):
                for name, macro in read_definitions(event.text).items():
                    meanings[name].add(macro)
    return {
        name: found.pop()
        for name, found in meanings.items()
        if len(found) == 1 and name not in known.COMMANDS
    }


def gather(document: Document, macros: Mapping[str, Macro] = USUAL_MACROS) -> Gathered:
    gatherer = Gatherer(Memory(document.speaks_of_binary_data), macros)
    for passage in document.passages:
        gatherer.read(passage)
    gatherer.close_display()
    return gatherer.gathered


class Gatherer:
    def __init__(self, memory: Memory, macros: Mapping[str, Macro]) -> None:
        self.gathered = Gathered()
        self.memory = memory
        self.annotations = Annotations(memory)
        self.macros = dict(macros)
        self._waiting: list[Case | Unreadable] = []
        self._later: list[Definition] = []
        self._last_chain: Chain | None = None
        self._marks: list[tuple[Annotation, str]] = []

    def read(self, passage: Passage) -> None:
        self._marks = [
            (replace(each, line=0), mark) for each, mark in self._marks if not each.trailing
        ]
        events = list(passage.events)
        for place in range(1, len(events)):
            # A comment at the end of a formula's last line speaks of that formula.
            before, event = events[place - 1 : place + 1]
            last_line = before.last_line if isinstance(before, Formula) else None
            if isinstance(event, Annotation) and event.trailing and event.line == last_line:
                events[place - 1 : place + 1] = replace(event, line=0, trailing=False), before
        for event in events:
            match event:
                case MacroDefinitions(text):
                    self.macros |= read_definitions(text, self.macros)
                case Heading():
                    self.close_display()
                    self.memory.start_section()
                case Annotation():
                    self.close_display()
                    self._annotate(event, passage.source(event.line or 1))
                case Formula():
                    self._formula(event, passage)

    def close_display(self) -> None:
        """The prose after a display may still define its names, so its cases wait until now."""
        later = self._later[:MOST_LATER_DEFINITIONS]
        self.gathered.cases += [
            with_later(each, later) if isinstance(each, Case) else each for each in self._waiting
        ]
        self._waiting, self._later = [], []

    def _annotate(self, annotation: Annotation, source: Source) -> None:
        try:
            if mark := self.annotations.carry_out(annotation.text, self.macros, source):
                self._marks.append((annotation, mark))
        except FormulaError as error:
            problem = ProofnotesError(f"cannot read this annotation: {error.message}", source)
            self.gathered.problems.append(problem)

    def _formula(self, formula: Formula, passage: Passage) -> None:
        if formula.display:
            self.close_display()
        try:
            items = read_items(formula.text, self.macros, formula.line)
        except FormulaError as error:
            if formula.display:
                line = formula.line + len(re.match(r"\s*", formula.text)[0].split("\n")) - 1  # type: ignore[index]
                mark = next((mark for _, mark in self._marks), "")
                self._waiting.append(Unreadable(passage.source(line), error.message, mark))
                self._marks = []
            return
        chains = find_chains(self.annotations.respelled(items))
        listed = len(self._waiting)
        for chain, following in zip(chains, [*chains[1:], None], strict=False):
            self._chain(chain, formula, passage, bool(following and following.follows))
        if formula.display or len(self._waiting) > listed:
            self._marks = []

    def _chain(self, chain: Chain, formula: Formula, passage: Passage, is_premise: bool) -> None:
        earlier = self._last_chain
        first = 1
        if not chain.sides[0].items and earlier and formula.display and len(chain.sides) > 1:
            chain, first = _continued(earlier, chain, formula.after_prose)
        premise = tuple(earlier.sides) if earlier and chain.follows and formula.display else ()
        case = read_chain(
            [*chain.sides, *premise], self.memory.declarations.usage(), self.memory.functions
        )
        case = replace(case, sides=tuple(chain.sides), sketches=case.sketches[: len(chain.sides)])
        source = passage.source(chain.sides[0].line)
        numbers = [n for n in range(first, len(chain.sides)) if chain.sides[n].sign in _CLAIMING]
        numbers = numbers if chain.sides[0].items else numbers[1:]
        marks = {n: self._mark_of(chain.sides[n], formula) for n in (0, *numbers)}
        equalities = sum(
            chain.sides[n].sign in (*EQUALITIES, r"\propto", r"\approx") for n in numbers
        )
        if formula.display or equalities > 1 or "claim" in marks.values():
            if premise and len(chain.sides) > 1:
                numbers = [0, *numbers[1:]]
            places = tuple(
                Place(
                    n,
                    passage.source(chain.sides[n].first_line),
                    passage.source((premise[0] if n == 0 else chain.sides[n - 1]).first_line).line,
                    marks[n],
                )
                for n in numbers
            )
            self._learn_from_remarks(chain, source)
            if places:
                self._waiting.append(
                    replace(
                        case,
                        places=places,
                        context=self.memory.context(case.sketches),
                        premise=premise,
                        connective=chain.follows,
                        in_implication=is_premise or bool(chain.follows),
                    )
                )
        if "skip" not in marks.values():
            learnt = self.memory.learn(case, source)
            if chain.aside or not formula.display:
                self._later += learnt
        if formula.display and not chain.aside:
            self._last_chain = chain

    def _learn_from_remarks(self, chain: Chain, source: Source) -> None:
        """A reason such as "let $k = a + b$" may define a name."""
        remarks = [
            each.text for side in chain.sides for each in side.remarks if each.kind is Kind.TEXT
        ]
        for latex in (found for text in remarks for found in re.findall(r"\$(.+?)\$", text)):
            try:
                chains = find_chains(read_items(latex, self.macros))
            except FormulaError:
                continue
            for each in chains:
                self.memory.learn(read_chain(each.sides, self.memory.declarations.usage()), source)

    def _mark_of(self, side: Side, formula: Formula) -> str:
        """A comment marks its own row or the next; or, from outside, the whole formula."""
        for annotation, mark in self._marks:
            line = annotation.line + (0 if annotation.trailing else 1 + annotation.text.count("\n"))
            opening = (
                annotation.line == formula.line
                and formula.last_line > formula.line
                and not re.search(r"[=<>&]", formula.text.partition("\n")[0].partition("%")[0])
            )
            if annotation.line < formula.line or opening or side.line <= line <= side.last_line:
                return mark
        return ""


def _continued(earlier: Chain, chain: Chain, after_prose: bool) -> tuple[Chain, int]:
    """A display that starts with a relation carries on from the last one."""
    kept = earlier.sides if len(earlier.sides) <= 4 else [*earlier.sides[:2], *earlier.sides[-2:]]
    opening = chain.sides[1]
    prose = [Item(Kind.REMARK, "the text before it", opening.line)] * after_prose
    opening = replace(opening, starts_row=True, remarks=[*opening.remarks, *prose])
    return Chain([*kept, opening, *chain.sides[2:]]), len(kept)
