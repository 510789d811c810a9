"""The state of a derivation while it is written: its lines, its chain and what it may rely on."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sympy

from proofnotes.deriving.advice import advice_on
from proofnotes.deriving.conditions import ascending, single_conditions
from proofnotes.deriving.dependence import refuse_hidden_dependence
from proofnotes.deriving.desk import Desk, Move, authors_frame, visible_names
from proofnotes.deriving.grounds import Grounds
from proofnotes.deriving.lines import Chain, Line
from proofnotes.deriving.model import Model
from proofnotes.deriving.records import Kind
from proofnotes.deriving.results import Origin, origins
from proofnotes.errors import (
    FormulaError,
    ProofnotesError,
    Source,
    UnsupportedError,
)
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import ONE, Habits, negated
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Link, Node, Sense, Variable
from proofnotes.formulas.walk import descendants, unfold

_SYMBOLS = sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase


class Sheet:
    """`conclusions` pairs each value that a line gave with the statement that establishes it."""

    def __init__(
        self, given: Iterable[object], model: Model | None, names: Mapping[str, Any], source: Source
    ) -> None:
        self.lines: list[Line] = []
        self.model = model
        self.defined: dict[str, tree.Named] = {}
        self.slopes: dict[tuple[tree.Definition, Node], Node] = {}
        self.has_taught = False
        self.chain: Chain | None = None
        self.conclusions: list[tuple[object, Node]] = []
        self.origins: list[Origin] = []
        self._disputed: dict[str, FormulaError] = {}
        self._names = names
        order = tuple(each for each in names.values() if isinstance(each, _SYMBOLS))
        with _located(source):
            self.grounds = Grounds(map(Desk(names, Habits(order)).read, given), model)
        known = map(ascending, [*self.grounds.given, *self.grounds.of_model])
        self._habits = Habits(order, tuple((each.left, each.right) for each in known if each))

    @contextmanager
    def writing(self) -> Iterator[Desk]:
        """The author's names. An error raised inside is given the author's line."""
        frame = authors_frame()
        with _located(Source(frame.f_code.co_filename, frame.f_lineno)):
            # The argument `d` must not hide a symbol of that name.
            own = {
                k: v for k, v in frame.f_locals.items() if getattr(v, "_sheet", None) is not self
            }
            module = {**self._names, **visible_names(frame.f_globals)}
            names = {**module, **self.defined, **self._disputed, **own}
            variables = self.model.graph.variables if self.model else ()
            setting = self.grounds.setting(
                tree.And((*variables, *([self.chain.latest] if self.chain else [])))
            )
            goal = self.chain.goal if self.chain else None
            yield Desk(names, self._with_differences(), setting, goal, self.slopes)

    def _with_differences(self) -> Habits:
        """The next line writes 1 - y the way round that the line above has it."""
        parts = descendants(unfold(self.chain.latest)) if self.chain else ()
        complements = [
            (negated(each.terms[1]), ONE)
            for each in parts
            if isinstance(each, tree.Add) and len(each.terms) == 2 and each.terms[0] == ONE
            if isinstance(each.terms[1], tree.Neg)
        ]
        return replace(self._habits, increasing=(*self._habits.increasing, *complements))

    def conditions(self) -> list[Node]:
        return single_conditions(
            [*self.grounds.given, *(each for line in self.lines for each in line.setting.given)]
        )

    def current(self) -> Chain:
        if self.chain is None:
            raise FormulaError("there is no line above this one: begin with d.start(...)")
        return self.chain

    def begin(self, first: Node, goal: tuple[Sense, Variable] | None = None) -> Node:
        self.chain = None
        self._adopt_conditions(first, Kind.STEP)
        self.chain = Chain(first, goal=goal)
        return first

    def add(self, kind: Kind, claim: Node, reason: str, label: str | None, **more: Any) -> None:
        if not isinstance(reason, str) or not (reason or kind is Kind.DEFINITION):
            raise FormulaError(f"a line needs its reason in words, not {reason!r}")
        if label is not None and not re.fullmatch(r"eq-[\w-]+", label):
            raise FormulaError(f'a label looks like "eq-bayes-rule", not {label!r}')
        frame = authors_frame()
        source = Source(frame.f_code.co_filename, frame.f_lineno)
        everything = tree.And((claim, more.get("shown") or claim))
        self._adopt_conditions(everything, kind)
        random = self.model.graph.variables if self.model else ()
        refuse_hidden_dependence(everything, self.grounds.given, random)
        more = {"advice": advice_on(claim), **more}
        premises = self.model.premises(everything) if self.model else ()
        setting = self.grounds.setting(everything)
        self.lines.append(
            Line(kind, claim, setting, reason, source, label=label, premises=premises, **more)
        )

    def step(self, move: Move, reason: str, label: str | None, **more: Any) -> Node:
        """Continue the chain by the link that a move makes from the line above."""
        with self.writing() as desk:
            above = self.current()
            claim = move.link(above.latest, desk)
            if move.tidies and claim.left == claim.right:
                # With another model it may have work to do, so this is no error.
                if above.whole and not label:
                    return claim.right
                raise FormulaError(f"this move changes nothing in {printed(claim.left).text}")
            _require_sides(claim)
            # One entry of an optimiser does not equal the whole optimiser on the line above.
            is_entry = isinstance(claim, tree.Optimiser) and claim.index is not None
            shown, continues = above.shown(claim), above.whole is not None and not is_entry
            below = above.extended(claim)
            self.add(Kind.STEP, claim, reason, label, continues=continues, shown=shown, **more)
            self.chain = below
            self.conclude(claim.right)
            return claim.right

    def conclude(self, value: object) -> None:
        statement = self.current().whole or self.current().latest
        self.conclusions.append((value, statement))
        match statement:
            case tree.Relation(tree.Derivative(tree.Named(definition, args), by, 1), slope, "="):
                is_done = not any(isinstance(each, tree.Derivative) for each in descendants(slope))
                if is_done and args == definition.parameters:
                    self.slopes[definition, by] = slope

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
        for key, named in other.defined.items():
            if self.defined.setdefault(key, named) != named:
                self._disputed[key] = FormulaError(
                    f"{key} has two definitions here, one from {name}: give them different names"
                )
        self.slopes |= other.slopes
        other.has_taught = True
        self.grounds.learn_from(other.grounds, name)

    def name(self, key: str, named: tree.Named) -> None:
        self.defined[key] = named
        self._disputed.pop(key, None)

    def _adopt_conditions(self, node: Node, kind: Kind) -> None:
        optimised = self.chain.goal[1] if self.chain and self.chain.goal else None
        for origin in origins(node):
            self.origins.append(origin)
            # A pitfall may be just that a result is used where it does not hold.
            if kind is not Kind.PITFALL:
                self.grounds.adopt_from_result(origin, node, optimised)
        self.grounds.adopt_supports(node, optimised)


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
    except (NotImplementedError, sympy.PolynomialError) as error:
        raise UnsupportedError(
            "SymPy cannot compute this line: state it instead", source
        ) from error


def _require_sides(link: Link) -> None:
    joins_statements = isinstance(link, tree.Implies | tree.Equivalent)
    for side in (link.left, link.right):
        if isinstance(side, tree.Statement) != joins_statements:
            raise FormulaError(
                f"{printed(side).text} is no statement: an expression goes on with d.equals"
                if joins_statements
                else f"{printed(side).text} is a statement: an equation goes on with d.equivalent"
            )
