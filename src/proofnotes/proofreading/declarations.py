"""What the author's annotations say about symbols, functions and the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.arguments import read_arguments
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.grammar import Grammar, Usage
from proofnotes.formulas.latex.items import (
    Cursor,
    Item,
    Items,
    Kind,
    has,
    is_thousands_comma,
    spell,
    split,
)
from proofnotes.formulas.latex.limits import require_tractable
from proofnotes.formulas.latex.macros import Macro
from proofnotes.formulas.latex.reader import read_items
from proofnotes.formulas.latex.scripts import read_scripts
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, names_in
from proofnotes.formulas.latex.statements import PROPERTIES, read_statement
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children

_DOMAINS = {
    "real": {"real"},
    "positive": {"positive"},
    "negative": {"negative"},
    "nonnegative": {"nonnegative"},
    "nonzero": {"real", "nonzero"},
    "integer": {"integer"},
    "natural": {"integer", "positive"},
}
_SETS = {r"\mathbb{R}": "real", r"\mathbb{Z}": "integer", r"\mathbb{N}": "natural"}
_ROLES = ("function", "random", "constant", "indexed", "vector", "matrix", "scalar")
_WORD = "|".join([*_DOMAINS, *_ROLES, *PROPERTIES]).replace(" ", "[ -]")
_DESCRIPTION = re.compile(
    rf"(.*?\S)\s+(?:(?:is|are|has)\s+)?(?:an?\s+)?((?:(?:{_WORD})s?\b[\s,]*(?:and\s+)?)+)",
    re.DOTALL,
)
_WORDS = re.compile(rf"(?:{'|'.join(sorted(_WORD.split('|'), key=len, reverse=True))})")
_BARE_GREEK = re.compile(
    rf"(?<![\\A-Za-z{{])({'|'.join(name[1:] for name in known.GREEK)})(?![A-Za-z])"
)


@dataclass(frozen=True)
class Declarations:
    """Names are spelled as in a sketch. Declaring x_i declares the whole family x."""

    domains: Mapping[str, frozenset[str]] = field(default_factory=dict)
    shapes: Mapping[str, tuple[Node, Node]] = field(default_factory=dict)
    roles: Mapping[str, frozenset[str]] = field(default_factory=dict)
    conditions: tuple[Node, ...] = ()
    edges: tuple[tuple[Node, Node], ...] = ()
    varying: tuple[Node, ...] = ()

    def with_role(self, role: str) -> frozenset[str]:
        return frozenset(name for name, roles in self.roles.items() if role in roles)

    def usage(self) -> Usage:
        functions = self.with_role("function")
        values = {*self.domains, *self.shapes, *self.roles} - functions
        return Usage(functions, frozenset(values), self.with_role("indexed"))

    def updated(self, newer: "Declarations") -> "Declarations":
        """A condition gives way to newer ones on the same symbols, or on one declared anew."""
        renewed = {*newer.domains, *newer.shapes}
        subjects = [set(names_in(each)) for each in newer.conditions]
        kept = [
            condition
            for condition in self.conditions
            if (names := set(map(family_of, subjects_of(condition)))).isdisjoint(renewed)
            and set(names_in(condition)) not in subjects
            and names
        ]
        return Declarations(
            {**self.domains, **newer.domains},
            {
                **{name: shape for name, shape in self.shapes.items() if name not in renewed},
                **newer.shapes,
            },
            {**self.roles, **newer.roles},
            (*kept, *newer.conditions),
            newer.edges or self.edges,
            newer.varying or self.varying,
        )


def subjects_of(condition: Node) -> list[Node]:
    """The names that a condition is about, without their indices."""
    if name_of(condition):
        return [condition]
    return [each for child in children(condition) for each in subjects_of(child)]


def family_of(node: Node) -> str:
    """The name under which a symbol is declared: x for x_i, but x_0 for x_0."""
    if isinstance(node, Subscripted) and set(names_in(*node.indices)) & set("ijk"):
        return node.base
    return name_of(node) or ""


def annotation_items(text: str, macros: Mapping[str, Macro]) -> list[Item]:
    """Annotations may leave out the dollar signs and the backslashes of Greek letters."""
    text = (
        _BARE_GREEK.sub(r"\\\1", text)
        .replace("$", "")
        .replace("->", r"\to ")
        .replace("!=", r"\neq ")
    )
    text = re.sub(r"\sand\s", ", ", text)
    return read_items(re.sub(r"(?<=\s)in(?=\s)", r"\\in", text), macros)


def clauses_of(text: str) -> list[str]:
    """The clauses of an annotation, which semicolons outside brackets or line ends divide."""
    clauses, depth = [""], 0
    for part in re.findall(r"\\.|.", text, re.DOTALL):
        depth += (part in "([{") - (part in ")]}")
        if part == "\n" or (part == ";" and depth <= 0):
            clauses.append("")
        else:
            clauses[-1] += part
    return [clause.strip() for clause in clauses if clause.strip()]


class Declarer:
    """Gathers the clauses of one annotation."""

    def __init__(self, earlier: Declarations, macros: Mapping[str, Macro]) -> None:
        self.earlier, self.macros = earlier, macros
        self.domains: dict[str, frozenset[str]] = {}
        self.shapes: dict[str, tuple[Node, Node]] = {}
        self.roles: dict[str, frozenset[str]] = {}
        self.conditions: list[Node] = []
        self.edges: list[tuple[Node, Node]] = []
        self.varying: tuple[Node, ...] = ()

    def result(self) -> Declarations:
        newer = Declarations(
            self.domains,
            self.shapes,
            self.roles,
            tuple(self.conditions),
            tuple(self.edges),
            self.varying,
        )
        return self.earlier.updated(newer)

    def add(self, clause: str) -> None:
        keyword, _, rest = clause.partition(" ")
        if keyword == "model":
            for path in _listed(self._items(rest)):
                stops = [self._nodes(stop) for stop in split(path, (r"\to",))]
                pairs = pairwise(stops) if stops[1:] else [(stops[0], stops[0])]
                self.edges += [
                    (tail, head) for tails, heads in pairs for tail in tails for head in heads
                ]
        elif keyword == "in":
            self.varying = self._nodes(self._items(rest))
        elif described := _DESCRIPTION.match(clause):
            self._describe(described[1], _WORDS.findall(described[2]))
            if rest := clause[described.end() :].strip():
                self.add(rest)
        else:
            self._state(self._items(rest if keyword in ("assume", "given") else clause))

    def _items(self, text: str) -> list[Item]:
        return annotation_items(text, self.macros)

    def _grammar(self) -> Grammar:
        return Grammar(self.result().usage(), Choices())

    def _nodes(self, items: Items) -> tuple[Node, ...]:
        items = items[0].inside if len(items) == 1 and items[0].bracket == "(" else items
        return tuple(map(require_tractable, read_arguments(self._grammar(), items)[0]))

    def _describe(self, subject: str, words: list[str]) -> None:
        parts = _listed(self._items(subject))
        stated = [place for place, part in enumerate(parts, 1) if has(part, known.RELATIONS)]
        comma = Item(Kind.SIGN, ",", 1)
        if stated:
            self._state([each for part in parts[: stated[-1]] for each in (comma, *part)][1:])
        named_parts = parts[stated[-1] :] if stated else parts
        if not named_parts:
            named_parts = [split(parts[-1], known.RELATIONS)[0]]
        for node in (each for part in named_parts for each in self._nodes(part)):
            for word in words:
                self.give(node.head if isinstance(node, Use) else node, word.replace("-", " "))

    def give(self, node: Node, word: str) -> None:
        name = "p" if isinstance(node, tree.Probability) else family_of(node)
        if word in PROPERTIES:
            self.conditions.append(tree.Property(PROPERTIES[word], node))  # type: ignore[arg-type]
            word = "matrix"
        elif not name:
            raise FormulaError(f'only a name can be "{word}"')
        if word in _DOMAINS:
            self.domains[name] = self.domains.get(name, frozenset()) | _DOMAINS[word]
        elif name:
            self.roles[name] = self.roles.get(name, frozenset()) | {word}

    def _state(self, items: Items) -> None:
        """Conditions divided by commas. In "a, b > 0" the relation holds for both."""
        if has(items, (r"\perp", r"\dots")):
            self.conditions.append(require_tractable(read_statement(self._grammar(), items)))
            return
        waiting: list[Items] = []
        for part in _listed(items):
            if not has(part, known.RELATIONS):
                waiting.append(part)
                continue
            subject = split(part, known.RELATIONS)[0]
            for each in (*waiting, subject):
                self._condition([*each, *part[len(subject) :]])
            waiting = []
        if waiting:
            raise FormulaError(
                "expected a condition such as 0 < p < 1, a description such as n integer, "
                "or one of skip, claim, define, read, model, in and forget"
            )

    def _condition(self, items: Items) -> None:
        if len(parts := split(items, (r"\in",))) == 2 and parts[1]:
            self._membership(self._grammar().expression(parts[0]), parts[1])
            return
        condition = require_tractable(read_statement(self._grammar(), items))
        self.conditions.append(condition)
        for part in condition.parts if isinstance(condition, tree.And) else (condition,):
            # A symbol that is compared with a number is no longer taken to be positive.
            if isinstance(part, tree.Relation):
                for one, other in ((part.left, part.right), (part.right, part.left)):
                    if name_of(one) and not names_in(other):
                        self._bounded(one)

    def _bounded(self, node: Node) -> None:
        earlier = self.earlier.domains.get(family_of(node), frozenset()) & {"integer"}
        self.domains.setdefault(family_of(node), earlier | {"bounded"})

    def _membership(self, node: Node, region: Items) -> None:
        if not name_of(node):
            raise FormulaError(r"only a name can stand before \in")
        first = region[0]
        if first.text in _SETS:
            self._in_number_set(node, _SETS[first.text], *read_scripts(Cursor(region[1:])))
            return
        parts = split(first.inside, ",")
        if len(region) != 1 or len(parts) < 2:
            raise FormulaError(f"cannot read the set {spell(region)}")
        lower, upper = (self._grammar().expression(part) for part in (parts[0], parts[-1]))
        self._bounded(node)
        if (
            first.text == r"\{"
            and not has(first.inside, (r"\dots",))
            and spell(first.inside) != "0,1"
        ):
            values = (self._grammar().expression(part) for part in parts)
            self.conditions.append(tree.Or(tuple(tree.Relation(node, value) for value in values)))
            return
        if first.text == r"\{":
            self.give(node, "integer")
        ends = ((lower, node, first.text in ("(", "(]")), (node, upper, first.text in ("(", "[)")))
        self.conditions += [
            require_tractable(tree.Relation(small, large, "<" if is_open else "<="))
            for small, large, is_open in ends
            if not {small, large} & {tree.INFINITY, tree.Neg(tree.INFINITY)}
        ]

    def _in_number_set(
        self, node: Node, word: str, below: Items | None, above: Items | None
    ) -> None:
        marks = {spell(each) for each in (below, above) if each}
        if marks & {"0", r"\geq0"}:
            words = ["nonnegative", *(["integer"] if word != "real" else [])]
        else:
            words = [word, *(["positive"] if marks & {"+", "++", ">0"} else [])]
        if above and spell(above) not in ("+", "++"):
            sizes = [self._grammar().expression(size) for size in split(above, (r"\times",))]
            if len(sizes) > 2 or any(not isinstance(n, tree.Number | tree.Variable) for n in sizes):
                raise FormulaError("a shape is one or two sizes, each a name or a number")
            self.shapes[family_of(node)] = sizes[0], sizes[1] if sizes[1:] else tree.number(1)
            return
        for each in words:
            self.give(node, each)


def _listed(items: Items) -> list[Items]:
    parts: list[list[Item]] = [[]]
    for place, item in enumerate(items):
        if item.sign == "," and not is_thousands_comma(items, place):
            parts.append([])
        else:
            parts[-1].append(item)
    return list(parts)
