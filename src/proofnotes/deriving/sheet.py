"""The state of a derivation while it is written: its lines, its chain and what it may rely on."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import sympy

from proofnotes.checker.densities import is_probabilistic
from proofnotes.checker.judge import check, is_proved
from proofnotes.deriving.conditions import ascending, single_conditions
from proofnotes.deriving.desk import Desk, authors_frame, visible_names
from proofnotes.deriving.lines import Chain, Line
from proofnotes.deriving.model import Model
from proofnotes.deriving.records import Kind
from proofnotes.errors import FormulaError, ProofnotesError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import Habits
from proofnotes.formulas.printing import printed
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Link, Node
from proofnotes.formulas.walk import free_variables, replace_parts

_SYMBOLS = sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase


class Sheet:
    """`conclusions` pairs each value that a line gave with the statement that establishes it."""

    def __init__(
        self, given: Iterable[object], model: Model | None, names: Mapping[str, Any], source: Source
    ) -> None:
        self.lines: list[Line] = []
        self.model = model
        self.densities = model.densities if model else ()
        self.defined: dict[str, tree.Named] = {}
        self.chain: Chain | None = None
        self.conclusions: list[tuple[object, Node]] = []
        self._names = names
        order = tuple(each for each in names.values() if isinstance(each, _SYMBOLS))
        with _located(source):
            self.given = tuple(single_conditions(map(Desk(names, Habits(order)).read, given)))
            if wrong := [each for each in self.given if not isinstance(each, tree.Statement)]:
                raise FormulaError(f"{printed(wrong[0]).text} is not a condition")
            if model:
                _refuse_invalid(model, self.given)
        known = [*self.given, *(model.conditions(model.laws) if model else ())]
        pairs = [(each.left, each.right) for each in map(ascending, known) if each]
        self._habits = Habits(order, tuple(pairs))

    @contextmanager
    def writing(self) -> Iterator[Desk]:
        """The author's names. An error raised inside is given the author's line."""
        frame = authors_frame()
        with _located(Source(frame.f_code.co_filename, frame.f_lineno)):
            names = {**self._names, **visible_names(frame.f_globals), **self.defined}
            everything = tree.And(self.model.graph.variables if self.model else ())
            goal = self.chain.goal if self.chain else None
            yield Desk({**names, **frame.f_locals}, self._habits, self.setting(everything), goal)

    def setting(self, claim: Node) -> Setting:
        """The author's conditions, and those of the model that bear on this claim."""
        if self.model is None:
            return Setting(self.given)
        unsettled = replace_parts(claim, _without_settled_variables)
        supports = self.model.conditions(free_variables(tree.And((unsettled, *self.given))))
        given = [*self.given, *(each for each in supports if not _is_evident(each))]
        return Setting(tuple(single_conditions(given)), self.model.graph, self.densities)

    def conditions(self) -> list[Node]:
        return [*self.given, *(each for line in self.lines for each in line.setting.given)]

    def current(self) -> Chain:
        if self.chain is None:
            raise FormulaError("there is no line above this one: begin with d.start(...)")
        return self.chain

    def add(self, kind: Kind, claim: Node, reason: str, label: str | None, **more: Any) -> None:
        if not isinstance(reason, str) or not (reason or kind is Kind.DEFINITION):
            raise FormulaError(f"a line needs its reason in words, not {reason!r}")
        if label is not None and not re.fullmatch(r"eq-[\w-]+", label):
            raise FormulaError(f'a label looks like "eq-bayes-rule", not {label!r}')
        frame = authors_frame()
        source = Source(frame.f_code.co_filename, frame.f_lineno)
        setting = self.setting(tree.And((claim, more.get("shown") or claim)))
        self.lines.append(Line(kind, claim, setting, reason, source, label=label, **more))

    def step(self, linked: Callable[[Node, Desk], Link], reason: str, label: str | None) -> Node:
        """Continue the chain by the link that `linked` makes from the line above."""
        with self.writing() as desk:
            above = self.current()
            claim = linked(above.latest, desk)
            _require_sides(claim)
            # One entry of an optimiser does not equal the whole optimiser on the line above.
            is_entry = isinstance(claim, tree.Optimiser) and claim.index is not None
            shown, continues = above.shown(claim), above.whole is not None and not is_entry
            self.chain = above.extended(claim)
            self.add(Kind.STEP, claim, reason, label, continues=continues, shown=shown)
            self.conclude(claim.right)
            return claim.right

    def conclude(self, value: object) -> None:
        self.conclusions.append((value, self.current().whole or self.current().latest))

    def statement_of(self, result: object) -> Node | None:
        """The statement that establishes a result. For no result, the last one made."""
        found = (
            each for value, each in self.conclusions[::-1] if result is None or value == result
        )
        return next(found, None)

    def reshow(self, change: Callable[[Node], Node]) -> bool:
        """Change how the lines so far look, and say whether any did."""
        before = [line.shown or line.claim for line in self.lines]
        after = list(map(change, before))
        self.lines = [replace(line, shown=new) for line, new in zip(self.lines, after, strict=True)]
        return after != before

    def learn_from(self, other: "Sheet", name: str) -> None:
        self.defined |= other.defined
        learned = [each for each in other.densities if each not in self.densities]
        if not learned or other.model is not self.model:
            return
        for condition in other.given:
            if condition not in self.given and not is_proved(condition, self.setting(condition)):
                raise FormulaError(f"{name} needs {printed(condition).text}: add it to `given`")
        self.densities += tuple(learned)


@contextmanager
def _located(source: Source) -> Iterator[None]:
    try:
        yield
    except ProofnotesError as error:
        if error.source:
            raise
        raise type(error)(error.message, source) from error
    except sympy.SympifyError as error:
        raise FormulaError(f"{error.expr!r} is not a formula", source) from error


def _without_settled_variables(part: Node) -> Node | None:
    """E[x | y] is no function of x, and neither is p(x = 1 | y)."""
    if isinstance(part, tree.Moment):
        part = tree.Probability((), part.given)
    if not isinstance(part, tree.Probability):
        return None
    items = (*part.outcomes, *part.given)
    return tree.And(tuple(each.right if isinstance(each, Link) else each for each in items))


def _require_sides(link: Link) -> None:
    joins_statements = isinstance(link, tree.Implies | tree.Equivalent)
    for side in (link.left, link.right):
        if isinstance(side, tree.Statement) != joins_statements:
            wanted = "statements" if joins_statements else "expressions"
            raise FormulaError(f"this relation joins two {wanted}; {printed(side).text} is not one")


@cache
def _refuse_invalid(model: Model, given: tuple[Node, ...]) -> None:
    plain = tuple(each for each in given if not is_probabilistic(each))
    for obligation in model.obligations():
        setting = Setting(plain + model.conditions(free_variables(obligation)))
        if obligation not in setting.given and not check(obligation, setting).status.passes:
            raise FormulaError(f"the model needs {printed(obligation).text}, which can fail")


@cache
def _is_evident(condition: Node) -> bool:
    """Whether the symbols' own assumptions already say so."""
    if isinstance(condition, tree.ForAll):
        return _is_evident(condition.body)
    if isinstance(condition, tree.Property):
        return is_proved(condition, Setting())
    relation = to_sympy(condition)
    return relation.func(*relation.args) is sympy.true
