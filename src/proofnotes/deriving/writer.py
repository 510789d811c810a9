"""`Derivation`: the object with which an author writes lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import sympy

from proofnotes.checker.judge import is_proved
from proofnotes.deriving import moves
from proofnotes.deriving.computing.kernels import distribution_of
from proofnotes.deriving.computing.optima import optimiser_of
from proofnotes.deriving.conditions import ascending, single_conditions
from proofnotes.deriving.desk import Desk, Move, authors_frame, visible_names
from proofnotes.deriving.distribution import Distribution
from proofnotes.deriving.lines import Chain, Line, is_equality
from proofnotes.deriving.model import Model
from proofnotes.deriving.records import Kind
from proofnotes.errors import FormulaError, ProofnotesError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import Habits
from proofnotes.formulas.marks import coloured, with_mark
from proofnotes.formulas.printing import printed
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.setting import Density, Setting
from proofnotes.formulas.to_sympy import to_sympy
from proofnotes.formulas.tree import Link, Node, Sense, Variable
from proofnotes.formulas.walk import free_variables, replace_parts

if TYPE_CHECKING:
    from proofnotes.deriving.derivation import Derived

_SYMBOLS = sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase


class Derivation:
    """Each method that adds a line takes its reason, and returns the line's right side.

    A formula is a string in Python's syntax, which prints as written, or a SymPy expression or an
    earlier result. A `label` such as "eq-mle" numbers the line, so that any page can cite it.
    """

    def __init__(
        self, given: Iterable[object], model: Model | None, names: Mapping[str, Any], source: Source
    ) -> None:
        self.lines: list[Line] = []
        self._model = model
        self._densities = model.densities if model else ()
        self._defined: dict[str, Node] = {}
        self._chain: Chain | None = None
        self._conclusions: list[tuple[object, Node]] = []
        self._names = names
        order = tuple(each for each in names.values() if isinstance(each, _SYMBOLS))
        with _located(source):
            desk = Desk(names, Habits(order), Setting())
            self._given = tuple(single_conditions(map(desk.read, given)))
            if wrong := [each for each in self._given if not isinstance(each, tree.Statement)]:
                raise FormulaError(f"{printed(wrong[0]).text} is not a condition")
        known = [*self._given, *(model.conditions(model.laws) if model else ())]
        pairs = [(each.left, each.right) for each in map(ascending, known) if each]
        self._habits = Habits(order, tuple(pairs))

    # Beginning a chain

    def define(
        self,
        name: str,
        formula: object,
        reason: str = "",
        *,
        of: object = (),
        label: str | None = None,
    ) -> tree.Named:
        """Name a formula. With `of=x`, the name is a function that later lines may call."""
        with self._writing() as desk:
            parameters = tuple(map(desk.variable, of if isinstance(of, tuple | list) else [of]))
            definition = tree.Definition(name_latex(name), parameters, desk.read(formula))
            named = self._defined[name] = tree.Named(definition, parameters)
            self._add(Kind.DEFINITION, tree.Relation(named, definition.body), reason, label)
            self._conclusions.append((named, tree.Relation(named, definition.body)))
            self._chain = Chain(definition.body, tree.Relation(named, definition.body))
            return named

    def start(self, formula: object) -> Node:
        """Begin a chain at an expression, or at an equation to transform."""
        with self._writing() as desk:
            self._chain = Chain(desk.read(formula))
            return self._chain.latest

    def maximise(self, formula: object, over: object) -> Node:
        """Begin a chain of expressions that have the same optimiser."""
        return self._optimise(formula, "max", over)

    def minimise(self, formula: object, over: object) -> Node:
        return self._optimise(formula, "min", over)

    # Continuing it

    def apply(
        self, move: Move | Callable[..., Any], reason: str, *, label: str | None = None
    ) -> Node:
        """Compute the next line by a move, or by any function of a SymPy expression."""
        chosen = move if isinstance(move, Move) else moves.by_sympy(move)
        return self._step(chosen.link, reason, label)

    def equals(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._compare("=", formula, reason, label)

    def at_most(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._compare("<=", formula, reason, label)

    def at_least(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._compare(">=", formula, reason, label)

    def less_than(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._compare("<", formula, reason, label)

    def greater_than(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._compare(">", formula, reason, label)

    def proportional(
        self, formula: object, variable: object, reason: str, *, label: str | None = None
    ) -> Node:
        """Equal but for a positive factor that is free of the variable."""
        return self._in_variables(tree.Proportional, formula, variable, reason, label)

    def up_to_constant(
        self, formula: object, variable: object, reason: str, *, label: str | None = None
    ) -> Node:
        return self._in_variables(tree.UpToConstant, formula, variable, reason, label)

    def same_maximiser(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._same_optimiser("max", formula, reason, label)

    def same_minimiser(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._same_optimiser("min", formula, reason, label)

    def equivalent(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        return self._step(
            lambda above, desk: tree.Equivalent(above, desk.read(statement)), reason, label
        )

    def implies(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        return self._step(
            lambda above, desk: tree.Implies(above, desk.read(statement)), reason, label
        )

    def expands_to(
        self,
        formula: object,
        variable: object,
        point: object,
        order: int,
        reason: str,
        *,
        label: str | None = None,
    ) -> Node:
        """Equal but for terms of this order in (variable - point)."""

        def link(above: Node, desk: Desk) -> Link:
            return tree.Expansion(
                above, desk.read(formula), desk.variable(variable), desk.read(point), order
            )

        return self._step(link, reason, label)

    def optimum(self, reason: str, *, label: str | None = None) -> Node:
        """End a chain of optimisers by computing the point."""

        def link(above: Node, desk: Desk) -> Link:
            return optimiser_of(above, *_goal(desk), desk)

        return self._step(link, reason, label)

    def maximiser(
        self,
        formula: object,
        over: object,
        reason: str = "the only maximum",
        *,
        label: str | None = None,
    ) -> Node:
        """Compute the point at which a formula is greatest, as a line of its own."""
        self.maximise(formula, over)
        return self.optimum(reason, label=label)

    def minimiser(
        self,
        formula: object,
        over: object,
        reason: str = "the only minimum",
        *,
        label: str | None = None,
    ) -> Node:
        self.minimise(formula, over)
        return self.optimum(reason, label=label)

    def match_kernel(
        self, variable: object, reason: str, *, names: Sequence[str] = (), label: str | None = None
    ) -> Distribution:
        """Compute the distribution whose density is proportional to the line above.

        Where the chain began at p(variable | ...), a further line concludes that they are equal.
        `names` stand for the parameters, and are defined below.
        """
        with self._writing() as desk:
            outcome, chain = desk.variable(variable), self._current()
            law = distribution_of(chain.latest, outcome, desk)
            named = _named_parameters(law, names)
            law = law.with_parameters((*named, *law.parameters[len(named) :]))
            concludes = chain.whole is not None and self._is_density_of(chain.whole.left, outcome)
            self.proportional(
                law.density(outcome), outcome, reason, label=None if concludes else label
            )
            if concludes:
                self._normalise(law, outcome, label)
            statement = self._conclusions[-1][1]
            for name, parameter in reversed(list(zip(names, named, strict=True))):
                self.define(name, parameter.definition.body)
            self._conclusions.append((law, statement))
            return law

    def posterior(
        self, variable: object, given: object, *, label: str | None = None
    ) -> Distribution:
        """Bayes' rule for the model's variable given its only observed child, in five lines."""
        with self._writing() as desk:
            unknown, data = desk.variable(variable), desk.read(given)
            self.start(tree.Probability((unknown,), (data,)))
            joint = tree.Mul((tree.Probability((data,), (unknown,)), tree.Probability((unknown,))))
            self.proportional(joint, unknown, "Bayes' rule")
            self.apply(moves.use_model, "likelihood times prior")
            self.apply(moves.keep_kernel(unknown), f"keep what depends on {printed(unknown).text}")
            return self.match_kernel(unknown, "match the kernel", label=label)

    # Lines that stand alone

    def claim(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        """A whole statement, such as "independent(a, b | c)" or "diverges(Integral(...))"."""
        return self._stand_alone(Kind.STEP, statement, reason, label)

    def assume(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        """A cited theorem. It is marked as unchecked, and still fails if the search refutes it."""
        return self._stand_alone(Kind.ASSUMED, statement, reason, label)

    def pitfall(self, statement: object, reason: str, *, label: str | None = None) -> None:
        """A tempting claim, shown with its counterexample. It fails unless it is refuted."""
        self._stand_alone(Kind.PITFALL, statement, reason, label)

    def use(self, other: "Derived[Any]") -> Any:
        """Another's result. Its definitions apply here too, as does a posterior in this model."""
        result = other()
        with self._writing():
            theirs = other.written
            self._defined |= theirs._defined
            learned = [each for each in theirs._densities if each not in self._densities]
            if learned and theirs._model is self._model:
                for condition in theirs._given:
                    if condition not in self._given and not is_proved(
                        condition, self._setting(condition)
                    ):
                        needed = printed(condition).text
                        raise FormulaError(f"{other.name} needs {needed}: add it to `given`")
                self._densities += tuple(learned)
        return result

    # Helpers that add no line

    def coefficient(self, formula: object, part: object) -> Node:
        """The factor in front of `part` in a sum, to define a name for."""
        with self._writing() as desk:
            return moves.coefficient(desk.read(formula), desk.read(part), desk)

    def highlight(self, part: object, colour: tree.Colour) -> None:
        """Colour a subterm wherever it stands in the lines so far."""
        with self._writing() as desk:
            marked = coloured(desk.read(part), colour)
            shown = [with_mark(line.shown or line.claim, marked) for line in self.lines]
            if shown == [line.shown or line.claim for line in self.lines]:
                raise FormulaError(f"no line so far has {printed(marked).text} in just that form")
            self.lines = [
                replace(line, shown=new) for line, new in zip(self.lines, shown, strict=True)
            ]

    # For `Derived`

    def conditions(self) -> list[Node]:
        """Those that the author gave, and those of the model that some line needed."""
        used = [condition for line in self.lines for condition in line.setting.given]
        return [*self._given, *used]

    def statement_of(self, result: object, source: Source) -> Node | None:
        """The statement that establishes a result, or the last one made."""
        if result is None:
            return self._conclusions[-1][1] if self._conclusions else None
        for value, statement in reversed(self._conclusions):
            if value == result:
                return statement
        raise ProofnotesError(
            "a derivation returns what one of its own lines gave, so that its result is a checked one",
            source,
        )

    # The common parts

    @contextmanager
    def _writing(self) -> Iterator[Desk]:
        frame = authors_frame()
        with _located(Source(frame.f_code.co_filename, frame.f_lineno)):
            everything = tree.And(self._model.graph.variables if self._model else ())
            goal = self._chain.goal if self._chain else None
            names = {**self._names, **visible_names(frame.f_globals), **self._defined}
            names |= frame.f_locals
            yield Desk(names, self._habits, self._setting(everything), goal)

    def _setting(self, claim: Node) -> Setting:
        if self._model is None:
            return Setting(self._given)
        averaged = replace_parts(claim, _without_settled_variables)
        supports = self._model.conditions(free_variables(tree.And((averaged, *self._given))))
        given = single_conditions(
            [*self._given, *(each for each in supports if not _is_evident(each))]
        )
        return Setting(tuple(given), self._model.graph, self._densities)

    def _current(self) -> Chain:
        if self._chain is None:
            raise FormulaError("there is no line above this one: begin with d.start(...)")
        return self._chain

    def _add(self, kind: Kind, claim: Node, reason: str, label: str | None, **more: Any) -> None:
        if not isinstance(reason, str) or not (reason or kind is Kind.DEFINITION):
            raise FormulaError(f"a line needs its reason in words, not {reason!r}")
        if label is not None and not re.fullmatch(r"eq-[\w-]+", label):
            raise FormulaError(f'a label looks like "eq-bayes-rule", not {label!r}')
        frame = authors_frame()
        source = Source(frame.f_code.co_filename, frame.f_lineno)
        setting = self._setting(tree.And((claim, more.get("shown") or claim)))
        self.lines.append(Line(kind, claim, setting, reason, source, label=label, **more))

    def _step(self, linked: Callable[[Node, Desk], Link], reason: str, label: str | None) -> Node:
        with self._writing() as desk:
            chain = self._current()
            claim = linked(chain.latest, desk)
            _require_sides(claim)
            shown = chain.shown(claim)
            self._chain = chain.extended(claim)
            self._add(
                Kind.STEP,
                claim,
                reason,
                label,
                continues=chain.whole is not None,
                shown=None if shown == claim else shown,
            )
            assert self._chain.whole
            self._conclusions.append((claim.right, self._chain.whole))
            return claim.right

    def _compare(
        self, sign: tree.Comparison, formula: object, reason: str, label: str | None
    ) -> Node:
        return self._step(
            lambda above, desk: tree.Relation(above, desk.read(formula), sign), reason, label
        )

    def _in_variables(
        self,
        kind: type[tree.Proportional | tree.UpToConstant],
        formula: object,
        variable: object,
        reason: str,
        label: str | None,
    ) -> Node:
        def link(above: Node, desk: Desk) -> Link:
            symbols = variable if isinstance(variable, tuple | list) else [variable]
            return kind(above, desk.read(formula), tuple(map(desk.variable, symbols)))

        return self._step(link, reason, label)

    def _optimise(self, formula: object, sense: Sense, over: object) -> Node:
        with self._writing() as desk:
            self._chain = Chain(desk.read(formula), goal=(sense, desk.variable(over)))
            return self._chain.latest

    def _same_optimiser(
        self, sense: Sense, formula: object, reason: str, label: str | None
    ) -> Node:
        def link(above: Node, desk: Desk) -> Link:
            above_sense, variable = _goal(desk)
            return tree.SameOptimiser(above, desk.read(formula), variable, above_sense, sense)

        return self._step(link, reason, label)

    def _stand_alone(self, kind: Kind, statement: object, reason: str, label: str | None) -> Node:
        with self._writing() as desk:
            claim = desk.read(statement)
            if not isinstance(claim, tree.Statement) or isinstance(claim, tree.Truth):
                raise FormulaError(
                    f'{statement} is not a statement: write it as a string, as in "a = b"'
                )
            self._add(kind, claim, reason, label)
            self._chain = None
            if kind is Kind.PITFALL:
                return claim
            if isinstance(claim, Link):
                self._chain = Chain(claim.left).extended(claim)
            value = claim.right if isinstance(claim, Link) and is_equality(claim) else claim
            self._conclusions.append((value, claim))
            return value

    def _is_density_of(self, node: Node, outcome: Variable) -> bool:
        return (
            bool(self._model) and isinstance(node, tree.Probability) and node.outcomes == (outcome,)
        )

    def _normalise(self, law: Distribution, outcome: Variable, label: str | None) -> None:
        """Two densities that are proportional on a whole support, and both have total 1, are equal."""
        whole = self._current().whole
        assert isinstance(whole, tree.Proportional) and isinstance(whole.left, tree.Probability)
        support = law.total(outcome, outcome)
        prior = next((each for each in self._densities if each.variable == outcome), None)
        if prior is None or prior.support != support:
            raise FormulaError(f"the model must give {outcome.symbol} a prior on the same range")
        on_support = Setting(law.support(outcome))
        for condition in self._given:
            if outcome in free_variables(condition) and not is_proved(condition, on_support):
                raise FormulaError(f"{printed(condition).text} leaves out part of the range")
        density = law.density(outcome)
        conclusion = tree.Relation(whole.left, density)
        self._add(
            Kind.STEP,
            tree.Relation(law.total(density, outcome), tree.number(1)),
            "both sides integrate to 1",
            label,
            shown=conclusion,
            grounds="Checked here: the right side integrates to 1. The lines above make the sides proportional.",
        )
        self._chain = Chain(density, conclusion)
        self._conclusions.append((density, conclusion))
        observed = whole.left.given
        if all(isinstance(each, Variable) for each in observed):
            given = frozenset(each for each in observed if isinstance(each, Variable))
            self._densities += (Density(outcome, given, density, support),)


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


def _named_parameters(law: Distribution, names: Sequence[str]) -> list[tree.Named]:
    """A later parameter's name is used inside an earlier one, as the covariance is in the mean."""
    named: dict[Node, Node] = {}
    found = []
    for name, value in reversed(list(zip(names, law.parameters, strict=False))):
        found.append(
            tree.Named(tree.Definition(name_latex(name), (), replace_parts(value, named.get)))
        )
        named[value] = found[-1]
    return found[::-1]


def _without_settled_variables(part: Node) -> Node | None:
    """E[x | y] is no function of x, and neither is p(x = 1 | y)."""
    if isinstance(part, tree.Moment):
        part = tree.Probability((), part.given)
    if not isinstance(part, tree.Probability):
        return None
    items = (*part.outcomes, *part.given)
    return tree.And(
        tuple(each.right if isinstance(each, tree.Relation) else each for each in items)
    )


def _goal(desk: Desk) -> tuple[Sense, Variable]:
    if desk.goal is None:
        raise FormulaError("begin this chain with d.maximise(..., over=...) or d.minimise")
    return desk.goal


def _require_sides(link: Link) -> None:
    joins_statements = isinstance(link, tree.Implies | tree.Equivalent)
    for side in (link.left, link.right):
        if isinstance(side, tree.Statement) != joins_statements:
            wanted = "statements" if joins_statements else "expressions"
            raise FormulaError(
                f"this relation joins two {wanted}, and {printed(side).text} is not one"
            )


@cache
def _is_evident(condition: Node) -> bool:
    """Whether the symbols' own assumptions already say so."""
    if isinstance(condition, tree.ForAll):
        return _is_evident(condition.body)
    if isinstance(condition, tree.Property):
        return is_proved(condition, Setting())
    relation = to_sympy(condition)
    return relation.func(*relation.args) is sympy.true
