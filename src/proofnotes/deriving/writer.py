"""`Derivation`: the object with which an author writes lines."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar

from proofnotes.deriving import bayes, moves
from proofnotes.deriving.advice import ON_A_COMPUTED_LINE
from proofnotes.deriving.computing.kernels import distribution_of
from proofnotes.deriving.computing.optima import optimiser_of
from proofnotes.deriving.desk import Desk, Move
from proofnotes.deriving.distribution import Distribution, law_of
from proofnotes.deriving.lines import Chain, is_equality
from proofnotes.deriving.records import Kind
from proofnotes.deriving.sheet import Sheet
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.marks import coloured, with_mark
from proofnotes.formulas.printing import printed
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.tree import Link, Node, Sense

if TYPE_CHECKING:
    from proofnotes.deriving.derivation import Derived

Result = TypeVar("Result")


class Derivation:
    """Each method that adds a line takes its reason, and returns the line's right side.

    A formula is a string in Python's syntax, which prints as written, or a SymPy expression or an
    earlier result. A `label` such as "eq-mle" numbers the line, so that any page can cite it.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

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
        with self._sheet.writing() as desk:
            parameters = desk.variables(of)
            body = desk.read(formula)
            if isinstance(body, tree.Statement):
                raise FormulaError("a definition names an expression; a condition goes in `given`")
            if len(set(parameters)) < len(parameters):
                raise FormulaError("`of` names a symbol twice")
            named = tree.Named(tree.Definition(name_latex(name), parameters, body), parameters)
            self._sheet.name(name, named)
            self._sheet.chain = None
            self._sheet.add(Kind.DEFINITION, tree.Relation(named, body), reason, label)
            self._sheet.chain = Chain(body, tree.Relation(named, body), length=1)
            self._sheet.conclude(named)
            return named

    def start(self, formula: object) -> Node:
        """Begin a chain at an expression, or at an equation to transform."""
        with self._sheet.writing() as desk:
            return self._sheet.begin(desk.read(formula))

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
        return self._sheet.step(moves.as_move(move), reason, label, advice=ON_A_COMPUTED_LINE)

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

    def approximately(self, decimal: object, reason: str, *, label: str | None = None) -> Node:
        """Equal once rounded to the digits that are written, as in "0.693"."""

        def link(above: Node, desk: Desk) -> Link:
            rounded = desk.read(decimal)
            size = rounded.operand if isinstance(rounded, tree.Neg) else rounded
            if not isinstance(size, tree.Number):
                raise FormulaError(f'd.approximately takes a number such as "0.693", not {decimal}')
            digits = Decimal(size.typed or str(size.value)).as_tuple().digits
            return tree.Rounded(above, rounded, len(digits))

        return self._linked(link, reason, label)

    def proportional(
        self, formula: object, variable: object, reason: str, *, label: str | None = None
    ) -> Node:
        """Equal but for a positive factor that is free of the variable."""
        return self._linked(
            lambda above, desk: tree.Proportional(
                above, desk.read(formula), desk.variables(variable)
            ),
            reason,
            label,
        )

    def up_to_constant(
        self, formula: object, variable: object, reason: str, *, label: str | None = None
    ) -> Node:
        return self._linked(
            lambda above, desk: tree.UpToConstant(
                above, desk.read(formula), desk.variables(variable)
            ),
            reason,
            label,
        )

    def same_maximiser(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._same_optimiser("max", formula, reason, label)

    def same_minimiser(self, formula: object, reason: str, *, label: str | None = None) -> Node:
        return self._same_optimiser("min", formula, reason, label)

    def equivalent(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        return self._linked(
            lambda above, desk: tree.Equivalent(above, desk.read(statement)), reason, label
        )

    def implies(self, statement: object, reason: str, *, label: str | None = None) -> Node:
        return self._linked(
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

        return self._linked(link, reason, label)

    def optimum(self, reason: str, *, label: str | None = None) -> Node:
        """End a chain of optimisers by computing the point."""

        def link(above: Node, desk: Desk) -> Link:
            return optimiser_of(above, *desk.required_goal(), desk)

        return self._linked(link, reason, label)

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
        with self._sheet.writing() as desk:
            sheet, outcome = self._sheet, desk.variable(variable)
            law = distribution_of(sheet.current().latest, outcome, desk)
            bayes.require_whole_range(law, outcome, sheet)
            named = bayes.named_parameters(law, names)
            law = law.with_parameters((*named, *law.parameters[len(named) :]))
            concludes = bayes.began_at_density_of(outcome, sheet)
            self.proportional(
                law.density(outcome), outcome, reason, label=None if concludes else label
            )
            if concludes:
                bayes.normalise(law, outcome, sheet, label)
            sheet.conclude(law)
            for name, parameter, role in zip(
                names, named, law.parameter_names.split(), strict=False
            ):
                self.define(name, parameter.definition.body, f"its {role}")
            return law

    def posterior(
        self, variable: object, given: object, *, label: str | None = None
    ) -> Distribution:
        """Bayes' rule for the model's variable given its only observed child, in five lines."""
        with self._sheet.writing() as desk:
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

    # Helpers that add no line

    def use(self, other: "Derived[Result]") -> Result:
        """Another's result. Its definitions apply here too, as does a posterior in this model."""
        result = other()
        with self._sheet.writing():
            self._sheet.learn_from(other.written, other.name)
        return result

    def coefficient(self, formula: object, part: object) -> Node:
        """The factor in front of `part` in a sum, to define a name for."""
        with self._sheet.writing() as desk:
            return moves.coefficient(desk.read(formula), desk.read(part), desk)

    def distribution(self) -> Distribution:
        """The distribution whose density the line above ends in."""
        with self._sheet.writing():
            chain = self._sheet.current()
            law = law_of(chain.latest)
            if law is None:
                raise FormulaError(f"{printed(chain.latest).text} is no density by name")
            if not (isinstance(chain.whole, tree.Proportional) or is_equality(chain.whole)):
                raise FormulaError("only a chain of = or ∝ establishes a distribution")
            self._sheet.conclude(law)
            return law

    def highlight(self, part: object, colour: tree.Colour) -> None:
        """Colour a subterm wherever it stands in the lines so far."""
        with self._sheet.writing() as desk:
            marked = coloured(desk.read(part), colour)
            if not self._sheet.reshow(lambda shown: with_mark(shown, marked)):
                raise FormulaError(f"no line so far has {printed(marked).text} in just that form")

    # The common parts

    def _linked(self, link: Callable[[Node, Desk], Link], reason: str, label: str | None) -> Node:
        return self._sheet.step(Move(link), reason, label)

    def _compare(
        self, sign: tree.Comparison, formula: object, reason: str, label: str | None
    ) -> Node:
        return self._linked(
            lambda above, desk: tree.Relation(above, desk.read(formula), sign), reason, label
        )

    def _optimise(self, formula: object, sense: Sense, over: object) -> Node:
        with self._sheet.writing() as desk:
            return self._sheet.begin(desk.read(formula), (sense, desk.variable(over)))

    def _same_optimiser(
        self, sense: Sense, formula: object, reason: str, label: str | None
    ) -> Node:
        def link(above: Node, desk: Desk) -> Link:
            above_sense, variable = desk.required_goal()
            return tree.SameOptimiser(above, desk.read(formula), variable, above_sense, sense)

        return self._linked(link, reason, label)

    def _stand_alone(self, kind: Kind, statement: object, reason: str, label: str | None) -> Node:
        with self._sheet.writing() as desk:
            claim = desk.read(statement)
            if not isinstance(claim, tree.Statement) or isinstance(claim, tree.Truth):
                raise FormulaError(f'{statement} is not a statement: write it as in "a = b"')
            self._sheet.chain = None
            self._sheet.add(kind, claim, reason, label)
            value = claim.right if isinstance(claim, Link) and is_equality(claim) else claim
            if kind is Kind.PITFALL:
                return value
            if isinstance(claim, Link):
                self._sheet.chain = Chain(claim.left).extended(claim)
                self._sheet.conclude(value)
            else:
                self._sheet.conclusions.append((value, claim))
            return value
