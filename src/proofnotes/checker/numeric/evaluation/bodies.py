"""The body of an integral, a series or a limit, as a real function of its variable."""

from collections.abc import Callable

from flint import arb

from proofnotes.checker.numeric.arithmetic import matrices
from proofnotes.checker.numeric.arithmetic.expansions import Expansion
from proofnotes.checker.numeric.arithmetic.failures import Diverges, Unknown
from proofnotes.checker.numeric.arithmetic.jets import Jet, standard_part, term_of
from proofnotes.checker.numeric.arithmetic.matrices import Matrix, Value
from proofnotes.checker.numeric.arithmetic.scalars import Real, Scalar
from proofnotes.checker.numeric.calculus.roots import Function
from proofnotes.checker.numeric.evaluation.exact_integrals import (
    is_exact,
)
from proofnotes.checker.numeric.evaluation.scope import Scope
from proofnotes.checker.numeric.evaluation.structure import (
    infinity_sign,
)
from proofnotes.formulas import tree
from proofnotes.formulas.walk import descendants, free_variables

Pick = Callable[[Value], Value]


class _Compound(Exception):
    """A function that was taken to be real gave a jet or a matrix."""

    def __init__(self, example: Value) -> None:
        self.example = example


def part_of(function: Function, pick: Pick) -> Function:
    def real(x: Scalar) -> Scalar:
        value = pick(function(x))
        if type(value) is Jet or type(value) is Matrix:
            raise _Compound(value)
        return value

    return real


def by_parts(compute: Callable[[Pick], Real], pick: Pick = lambda value: value) -> Value:
    """Apply a linear operation to each entry of a matrix, and to each term of a jet."""
    try:
        return compute(pick)
    except _Compound as compound:
        example = compound.example

    def entry(i: int, j: int) -> Value:
        return by_parts(compute, lambda value: matrices.rows_of(pick(value))[i - 1][j - 1])

    def term(order: int) -> Value:
        try:
            return by_parts(compute, lambda value: term_of(pick(value), example.level, order))
        except Diverges as error:
            if order:
                raise Unknown("a derivative cannot be taken inside an integral or sum") from error
            raise

    if type(example) is Matrix:
        return matrices.filled(*matrices.shape(example), entry)
    return Jet(example.level, [term(order) for order in range(len(example.terms))])


class Body:
    """A binder's body as a function of its variable."""

    def __init__(self, node: tree.Binder, scope: Scope) -> None:
        self.inner, cell = scope.inner(node.variable)
        self._at = self.inner.function(self.inner.compile(node.body), cell)
        self._outside = [scope.cell(each.symbol) for each in free_variables(node)]
        varying = [
            part
            for part in descendants(node.body)
            if isinstance(part, tree.Binder) and node.variable in free_variables(part)
        ]
        self.is_nested = any(map(_needs_estimate, varying))
        # Whether the work grows with the variable, as that of a sum up to it does.
        self.dear = any(
            node.variable in free_variables(end)
            for part in varying
            if isinstance(part, tree.Sum | tree.Product)
            for end in (part.lower, part.upper)
            if end
        )

    def function(self, x: Scalar) -> Value:
        if type(x) is arb or type(near := standard_part(x)) is not Expansion:
            return self._at(x)
        with self.inner.meter.slowed(20 * near.regime.depth**2):
            return self._at(x)

    def enter(self) -> None:
        if any(type(standard_part(cell.value)) is Expansion for cell in self._outside):
            raise Unknown("an expansion of an integral, a series or a limit")
        self.inner.enter()


def _needs_estimate(node: tree.Binder) -> bool:
    if isinstance(node, tree.Integral):
        return not is_exact(node)
    return isinstance(node, tree.Sum) and bool(infinity_sign(node.upper))
