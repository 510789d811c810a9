"""Side conditions on parameters and indices, which the scalar rules discharge."""

from itertools import count

import sympy
from sympy import Expr, Symbol

from proofnotes.checker.probability.rules.terms import Over, Unproved
from proofnotes.checker.proof.prover import prove
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import free_variables

MOST_STEPS = 6000


class Facts:
    """What one proof knows, the rules that it has used, and the work that it has left."""

    def __init__(self, conditions: list[Node]) -> None:
        self.conditions = conditions
        self.rules: dict[str, None] = {}
        self._ranges: dict[Symbol, tuple[Expr, Expr]] = {}
        self._answers: dict[Node, bool] = {}
        self._names = count()
        self._steps = count()

    def use(self, rule: str) -> None:
        self.rules[rule] = None

    def spend(self) -> None:
        if next(self._steps) > MOST_STEPS:
            raise Unproved

    def fresh(self, *domain: Expr) -> Over:
        """A new symbol for a variable's values, or for an index between two limits."""
        if len(domain) == 1:
            return Over(Symbol(f"%{next(self._names)}"), *domain)
        index = Symbol(f"%{next(self._names)}", integer=True)
        self._ranges[index] = (domain[0], domain[1])
        return Over(index, *domain)

    def holds(self, statement: Node) -> bool:
        if statement not in self._answers:
            given = list(self.conditions)
            for variable in free_variables(statement):
                if limits := self._ranges.get(variable.symbol):
                    lower, upper = map(from_sympy, limits)
                    given += [
                        tree.Relation(lower, variable, "<="),
                        tree.Relation(variable, upper, "<="),
                    ]
            try:
                self._answers[statement] = prove(statement, Setting(tuple(given))) is not None
            except ProofnotesError:
                self._answers[statement] = False
        return self._answers[statement]

    def compares(self, left: Expr, sign: tree.Comparison, right: Expr | int) -> bool:
        gap = sympy.expand(left - right)
        settled = sympy.Rel(gap, 0, "==" if sign == "=" else sign)
        if settled in (sympy.true, sympy.false):
            return bool(settled)
        try:
            return self.holds(tree.Relation(from_sympy(gap), tree.number(0), sign))
        except ProofnotesError:
            return False

    def within(self, index: Expr, lower: Expr, upper: Expr) -> bool:
        return self._ranges.get(index) == (lower, upper) or (
            bool(index.is_integer)
            and self.compares(index, ">=", lower)
            and self.compares(index, "<=", upper)
        )

    def length(self, lower: Expr, upper: Expr) -> Expr:
        if not self.compares(upper + 1, ">=", lower):
            raise Unproved
        return upper - lower + 1

    def is_index(self, symbol: Expr) -> bool:
        return symbol in self._ranges
