"""One unevaluated tree for everything that a line can say.

A tree keeps the author's form: nothing is reordered, cancelled or distributed. Its LaTeX, its
definedness conditions and its value are all read from it.

Everything is real. The log of a negative number, a division by zero and a fractional power of a
negative number are undefined; 0^0 = 1; an empty sum is 0; a 1x1 matrix is a scalar.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import sympy

Colour = Literal["blue", "orange", "green", "red", "purple", "grey"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
Sense = Literal["max", "min"]


@dataclass(frozen=True)
class Node:
    """An expression or a statement."""

    def _sympy_(self) -> sympy.Basic:
        """SymPy's hook, which lets an author use a result in SymPy's own functions."""
        from proofnotes.formulas.to_sympy import to_sympy

        return to_sympy(self)

    def __str__(self) -> str:
        from proofnotes.formulas.printing import printed

        return printed(self).text

    def _repr_latex_(self) -> str:
        """Jupyter's hook."""
        from proofnotes.formulas.printing import printed

        return rf"$\displaystyle {printed(self).latex}$"

    # Arithmetic on results keeps their written form.

    def __add__(self, other: object) -> Node:
        return Add((self, _operand(other)))

    def __radd__(self, other: object) -> Node:
        return Add((_operand(other), self))

    def __sub__(self, other: object) -> Node:
        return Add((self, Neg(_operand(other))))

    def __rsub__(self, other: object) -> Node:
        return Add((_operand(other), Neg(self)))

    def __mul__(self, other: object) -> Node:
        return Mul((self, _operand(other)))

    def __rmul__(self, other: object) -> Node:
        return Mul((_operand(other), self))

    def __truediv__(self, other: object) -> Node:
        return Div(self, _operand(other))

    def __rtruediv__(self, other: object) -> Node:
        return Div(_operand(other), self)

    def __pow__(self, other: object) -> Node:
        return Pow(self, _operand(other))

    def __neg__(self) -> Node:
        return Neg(self)


def _operand(value: object) -> Node:
    from proofnotes.formulas.arrange import arrange

    return arrange(value)


# Leaves


@dataclass(frozen=True)
class Number(Node):
    """An exact number. `typed` keeps a decimal's digits, as in 0.50."""

    value: Fraction
    typed: str | None = None


@dataclass(frozen=True)
class Constant(Node):
    name: Literal["pi", "e", "euler_gamma", "oo"]


@dataclass(frozen=True)
class Variable(Node):
    """A scalar, a matrix, or a whole indexed family. SymPy's assumptions give its domain."""

    symbol: sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase


@dataclass(frozen=True)
class Indexed(Node):
    """A member of a family, or an entry of a matrix. Rows and columns count from 1."""

    base: Node
    indices: tuple[Node, ...]


# Arithmetic, for scalars and matrices alike


@dataclass(frozen=True)
class Add(Node):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Neg(Node):
    operand: Node


@dataclass(frozen=True)
class Mul(Node):
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Div(Node):
    numerator: Node
    denominator: Node


@dataclass(frozen=True)
class Pow(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Call(Node):
    """A known function: one of `functions.SCALAR_FUNCTIONS` or `functions.MATRIX_FUNCTIONS`."""

    name: str
    args: tuple[Node, ...]


@dataclass(frozen=True)
class Apply(Node):
    """An arbitrary smooth function, such as g(x). The claim must hold for every such function."""

    function: sympy.core.function.UndefinedFunction
    args: tuple[Node, ...]


@dataclass(frozen=True)
class Piecewise(Node):
    """The first value whose condition holds; undefined where none does."""

    values: tuple[Node, ...]
    conditions: tuple[Node, ...]


@dataclass(frozen=True)
class Matrix(Node):
    """A matrix written out. Its entries are scalars or blocks."""

    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Identity(Node):
    size: Node


@dataclass(frozen=True)
class Zeros(Node):
    rows: Node
    columns: Node


# Calculus


@dataclass(frozen=True)
class Binder(Node):
    """Binds `variable` in `body` alone. Conditions on a free symbol of that name do not apply."""

    body: Node
    variable: Variable


@dataclass(frozen=True)
class Ranged(Binder):
    """Without limits, the variable runs over all its values: a random variable's, or R^d."""

    lower: Node | None = None
    upper: Node | None = None


@dataclass(frozen=True)
class Sum(Ranged):
    pass


@dataclass(frozen=True)
class Product(Ranged):
    pass


@dataclass(frozen=True)
class Integral(Ranged):
    pass


@dataclass(frozen=True)
class Stack(Ranged):
    """The matrix whose rows are the values of the body."""


@dataclass(frozen=True)
class SimplexIntegral(Binder):
    """Over the family's members 1..size, positive with sum 1, by the first size - 1 of them."""

    size: Node


@dataclass(frozen=True)
class Limit(Binder):
    """`side` is "+" from above, "-" from below, "+-" from both. It is ignored at infinity."""

    point: Node
    side: Literal["+", "-", "+-"] = "+-"


@dataclass(frozen=True)
class At(Binder):
    """The body, differentiated first where it says so, at `variable = value`."""

    value: Node


@dataclass(frozen=True)
class Derivative(Node):
    """By a matrix, this is the gradient, shaped like the matrix."""

    body: Node
    by: Variable | Indexed
    order: int = 1


# Presentation: these print in their own way and mean what `walk.unfold` gives


@dataclass(frozen=True)
class Definition:
    """A name for a formula. The last `conditioned` parameters print after a bar."""

    latex: str
    parameters: tuple[Variable, ...]
    body: Node
    conditioned: int = 0


@dataclass(frozen=True)
class Named(Node):
    """A use of a definition, such as L(1/2) or Beta(x | a, b)."""

    definition: Definition
    args: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Marked(Node):
    """A subterm with a colour, or with a plain-text label under a brace."""

    body: Node
    colour: Colour | None = None
    label: str | None = None


# Probability, about the variables of a `Graph`


@dataclass(frozen=True)
class Probability(Node):
    """p(outcomes | given). Each item is a variable, a member of a plate, or `variable = value`."""

    outcomes: tuple[Node, ...]
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Moment(Node):
    """E or Var of one operand, or Cov of two, over each random variable that is not given."""

    name: Literal["E", "Var", "Cov"]
    operands: tuple[Node, ...]
    given: tuple[Node, ...] = ()


# Statements, which serve as claims and as conditions


@dataclass(frozen=True)
class Statement(Node):
    pass


@dataclass(frozen=True)
class Truth(Statement):
    value: bool


@dataclass(frozen=True)
class Link(Statement):
    """A statement that joins two sides, as a line of a derivation does."""

    left: Node
    right: Node


@dataclass(frozen=True)
class Relation(Link):
    sign: Comparison = "="


@dataclass(frozen=True)
class Proportional(Link):
    """The sides differ by a positive factor that is free of `variables`."""

    variables: tuple[Variable, ...]


@dataclass(frozen=True)
class UpToConstant(Link):
    """The sides differ by a term that is free of `variables`."""

    variables: tuple[Variable, ...]


@dataclass(frozen=True)
class SameOptimiser(Link):
    """Over the values that the conditions allow, both sides are optimal at the same points."""

    variable: Variable
    left_sense: Sense = "max"
    right_sense: Sense = "max"


@dataclass(frozen=True)
class Optimiser(Link):
    """`right` is the only global optimiser of `left` among the values that the conditions allow.

    For a family, `right` is its member at `index`.
    """

    variable: Variable
    sense: Sense = "max"
    index: Variable | None = None


@dataclass(frozen=True)
class Rounded(Link):
    """`left` is within half a unit of the last of `digits` significant digits of `right`."""

    digits: int


@dataclass(frozen=True)
class Expansion(Link):
    """left = right + O((variable - point)^order), or O(variable^-order) at infinity."""

    variable: Variable
    point: Node
    order: int


@dataclass(frozen=True)
class Implies(Link):
    pass


@dataclass(frozen=True)
class Equivalent(Link):
    pass


@dataclass(frozen=True)
class Convergence(Statement):
    """An integral or an infinite sum is finite, or it diverges."""

    operand: Node
    finite: bool


@dataclass(frozen=True)
class And(Statement):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Or(Statement):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Not(Statement):
    operand: Node


@dataclass(frozen=True)
class ForAll(Ranged, Statement):
    """The body holds at every index in the range, or at every index where there is no range."""


@dataclass(frozen=True)
class Property(Statement):
    """A positive-definite matrix is symmetric too."""

    name: Literal["symmetric", "positive_definite", "invertible", "full_rank"]
    matrix: Node


@dataclass(frozen=True)
class Independent(Statement):
    first: tuple[Node, ...]
    second: tuple[Node, ...]
    given: tuple[Node, ...] = ()


def number(value: int | Fraction) -> Node:
    """The tree of an exact number, as one would write it."""
    exact = Fraction(value)
    if exact < 0:
        return Neg(number(-exact))
    if exact.denominator == 1:
        return Number(exact)
    return Div(number(exact.numerator), number(exact.denominator))


INFINITY = Constant("oo")
