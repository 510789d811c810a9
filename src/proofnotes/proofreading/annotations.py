"""Carries out the author's annotations."""

import re
from collections.abc import Mapping
from dataclasses import replace

from proofnotes.errors import FormulaError, Source
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.items import Item, Items, spell, split
from proofnotes.formulas.latex.macros import Macro
from proofnotes.formulas.latex.sketch import Use
from proofnotes.proofreading.cases import read_chain, read_side
from proofnotes.proofreading.chains import Side
from proofnotes.proofreading.declarations import Declarer, annotation_items, clauses_of
from proofnotes.proofreading.definitions import Definition, definition_of
from proofnotes.proofreading.memory import Memory

MARKS = ("skip", "claim")
MOST_RESPELLINGS = 200


class Annotations:
    """`respellings` are what "read A as B" has said."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.respellings: dict[str, tuple[Items, Items]] = {}

    def carry_out(self, text: str, macros: Mapping[str, Macro], source: Source) -> str:
        """Gives the mark, such as "skip", that the annotation puts on a line, if any."""
        mark = ""
        declarer = Declarer(self.memory.declarations, macros)
        clauses = clauses_of(text)
        if not clauses:
            raise FormulaError("it is empty")
        for clause in clauses:
            keyword, rest = (*re.split(r"[\s:,]+", clause, maxsplit=1), "")[:2]
            if keyword in MARKS:
                mark = keyword
            elif clause == "forget":
                self.memory.forget()
                self.respellings.clear()
                declarer = Declarer(self.memory.declarations, macros)
            elif keyword == "read":
                self._respell(rest, macros)
            elif keyword in ("define", "let") or ":=" in clause:
                self.memory.declarations = declarer.result()
                items = annotation_items(rest if keyword in ("define", "let") else clause, macros)
                self.memory.define([definition := self._definition(items, source)])
                if isinstance(definition.head, Use):
                    declarer.give(definition.head.head, "function")
            else:
                declarer.add(clause)
        self.memory.declarations = declarer.result()
        return mark

    def _definition(self, items: Items, source: Source) -> Definition:
        parts = split(items, ("=", ":="))
        if len(parts) != 2:
            raise FormulaError("a definition is a name, one =, and a formula")
        sides = [Side("=", source.line, list(part)) for part in parts]
        case = read_chain(sides, self.memory.declarations.usage(), self.memory.functions)
        head, body = (read_side(side, case.usage, Choices(), "line") for side in sides)
        if (definition := definition_of(head, body, source)) is None:
            raise FormulaError(f"{spell(parts[0])} is not a name, or is defined by itself")
        return replace(definition, declared=True)

    def _respell(self, text: str, macros: Mapping[str, Macro]) -> None:
        parts = [annotation_items(part, macros) for part in re.split(r"\sas\s", text)]
        if len(parts) != 2 or not parts[0]:
            raise FormulaError('write it as "read A as B"')
        if len(self.respellings) >= MOST_RESPELLINGS:
            raise FormulaError(f"there are more than {MOST_RESPELLINGS} of its kind; use macros")
        self.respellings[spell(parts[0])] = parts[0], parts[1]

    def respelled(self, items: Items) -> list[Item]:
        """The items as the author asked for them to be read."""
        if not self.respellings:
            return list(items)
        longest_first = sorted(self.respellings.items(), key=lambda each: -len(each[1][0]))
        done: list[Item] = []
        place = 0
        while place < len(items):
            item = items[place]
            for text, (old, new) in longest_first:
                if old[0].text == item.text and spell(items[place : place + len(old)]) == text:
                    done += [_on_line(each, item.line) for each in new]
                    place += len(old)
                    break
            else:
                done.append(item._replace(inside=tuple(self.respelled(item.inside))))
                place += 1
        return done


def _on_line(item: Item, line: int) -> Item:
    return item._replace(line=line, inside=tuple(_on_line(each, line) for each in item.inside))
