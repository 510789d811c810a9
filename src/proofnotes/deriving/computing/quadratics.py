"""Reads the matrix and the vector off a quadratic in a vector."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import sympy

from proofnotes.deriving.computing.bridge import Bridge
from proofnotes.deriving.desk import Desk
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, multiplied, negated, terms_of, tidy
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.printing import printed
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, free_variables, map_children, written_out

Word = tuple[Node, ...]
Polynomial = dict[Word, sympy.Expr]


@dataclass(frozen=True)
class Quadratic:
    """w'Aw + b'w + a constant, with A symmetric. Both are sums of products of matrices."""

    matrix: Polynomial
    vector: Polynomial


class MatrixAlgebra:
    """Multiplies out products of matrices, in the way of letters that do not commute."""

    def __init__(self, variable: Variable, desk: Desk) -> None:
        self._variable = variable
        self._habits = desk.habits
        self._bridge = Bridge(desk.habits)
        self._symmetric = {
            condition.matrix
            for condition in desk.setting.given
            if isinstance(condition, tree.Property)
            and condition.name in ("symmetric", "positive_definite")
        }

    def quadratic(self, scalar: Node) -> Quadratic:
        column, row = self._variable, tree.Call("transpose", (self._variable,))
        matrix: Polynomial = defaultdict(int)
        vector: Polynomial = defaultdict(int)
        for word, weight in self.expand(scalar).items():
            places = [at for at, letter in enumerate(word) if column in free_variables(letter)]
            if len(places) == 2 and (word[0], word[-1]) == (row, column):
                matrix[word[1:-1]] += weight / 2
                matrix[self._transposed(word[1:-1])] += weight / 2
            elif len(places) == 1 and row == word[0]:
                vector[word[1:]] += weight
            elif len(places) == 1 and column == word[-1]:
                vector[self._transposed(word[:-1])] += weight
            elif places:
                raise UnsupportedError(
                    f"{printed(multiplied(word)).text} is not quadratic in {column.symbol}: "
                    "state this line instead"
                )
        return Quadratic(_without_zeros(matrix), _without_zeros(vector))

    def written(self, polynomial: Polynomial, scale: sympy.Expr = sympy.S.One) -> Node:
        identity = tree.Identity(from_sympy(self._variable.symbol.rows))
        terms = [
            tree.Mul((self._bridge.take_back(sympy.factor(weight * scale)), *(word or [identity])))
            for word, weight in polynomial.items()
        ]
        return tidy(added(terms), self._habits)

    def expand(self, node: Node) -> Polynomial:
        moves = self._variable in free_variables(node)
        if shape_of(node) == SCALAR and not moves:
            return {(): self._bridge.lend(node)}
        match node:
            case tree.Named() if moves:
                return self.expand(written_out(node))
            case tree.Marked(body):
                return self.expand(body)
            case tree.Add(terms):
                total: Polynomial = defaultdict(int)
                for word, weight in (pair for term in terms for pair in self.expand(term).items()):
                    total[word] += weight
                return _without_zeros(total)
            case tree.Neg(operand):
                return _times({(): sympy.S.NegativeOne}, self.expand(operand))
            case tree.Div(top, bottom) if self._variable not in free_variables(bottom):
                return _times({(): 1 / self._bridge.lend(bottom)}, self.expand(top))
            case tree.Mul(factors):
                return self._product(factors)
            case tree.Pow(tree.Call("norm", (inner,)), exponent) if exponent == tree.number(2):
                return self._product((tree.Call("transpose", (inner,)), inner))
            case tree.Pow(base, exponent) if exponent == tree.number(2) and moves:
                return self._product((tree.Call("transpose", (base,)), base))
            case tree.Call("transpose", (inner,)):
                return {
                    self._transposed(word): weight for word, weight in self.expand(inner).items()
                }
            case tree.Call("trace", (inner,)) if shape_of(inner) == SCALAR:
                return self.expand(inner)
            case tree.Call("inverse", (inner,)):
                return self._inverse(inner)
            case tree.Pow(inner, exponent) if exponent == tree.number(-1):
                return self._inverse(inner)
            case tree.Identity():
                return {(): sympy.S.One}
            case tree.Zeros():
                return {}
        return {(node,): sympy.S.One}

    def _product(self, factors: tuple[Node, ...]) -> Polynomial:
        groups, chain = split_product(factors)
        product: Polynomial = {(): sympy.S.One}
        for factor in [*(each for group in groups for each in group), *chain]:
            product = _times(product, self.expand(factor))
        return product

    def _inverse(self, matrix: Node) -> Polynomial:
        terms = list(self.expand(matrix).items())
        if len(terms) == 1 and len(terms[0][0]) <= 1:
            word, weight = terms[0]
            return {tuple(map(_inverted, word)): 1 / weight}
        return {(tree.Call("inverse", (matrix,)),): sympy.S.One}

    def _transposed(self, word: Word) -> Word:
        return tuple(map(self._transposed_letter, reversed(word)))

    def _transposed_letter(self, letter: Node) -> Node:
        if isinstance(letter, tree.Call) and letter.name == "transpose":
            return next(children(letter))
        return letter if self._is_symmetric(letter) else tree.Call("transpose", (letter,))

    def _is_symmetric(self, letter: Node) -> bool:
        match letter:
            case tree.Call("diag"):
                return True
            case tree.Call("inverse", (inner,)):
                return self._is_symmetric(inner)
            case tree.Named():
                return letter in self._symmetric or self._is_symmetric(written_out(letter))
            case tree.Add() | tree.Mul() | tree.Div():
                terms = self.expand(letter)
                return terms == {self._transposed(word): weight for word, weight in terms.items()}
        return letter in self._symmetric


def _inverted(letter: Node) -> Node:
    is_inverse = isinstance(letter, tree.Call) and letter.name == "inverse"
    return next(children(letter)) if is_inverse else tree.Call("inverse", (letter,))


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    product: Polynomial = defaultdict(int)
    for left, left_weight in first.items():
        for right, right_weight in second.items():
            product[left + right] += left_weight * right_weight
    return product


def _without_zeros(polynomial: Polynomial) -> Polynomial:
    return {word: weight for word, weight in polynomial.items() if weight != 0}


def without_identities(node: Node) -> Node:
    """Write x'x / v for (x - 0)' (v I)^-1 (x - 0)."""
    node = map_children(node, without_identities)
    match node:
        case tree.Add((first, tree.Neg(tree.Zeros()))):
            return first
        case tree.Call("inverse", (tree.Mul((*scale, tree.Identity() as identity)),)) if (
            shape_of(multiplied(scale)) == SCALAR
        ):
            return tree.Mul((tree.Div(tree.number(1), multiplied(scale)), identity))
        case tree.Mul(factors):
            flat = [part for each in factors for part in _factors_beside_identity(each)]
            kept = [each for each in flat if not isinstance(each, tree.Identity)]
            return multiplied(kept) if any(shape_of(each) != SCALAR for each in kept) else node
    return node


def _factors_beside_identity(node: Node) -> tuple[Node, ...]:
    scaled = isinstance(node, tree.Mul) and isinstance(node.factors[-1], tree.Identity)
    return tuple(children(node)) if scaled else (node,)


def distributed(node: Node) -> Node:
    """Products and transposes of sums of matrices, multiplied out in the order written."""
    node = map_children(node, distributed)
    match node:
        case tree.Neg(inner) if _has_matrix(inner):
            return added([negated(each) for each in terms_of(inner)])
        case tree.Call("transpose", (inner,)):
            return added([_turned_over(each) for each in terms_of(inner)])
        case tree.Mul(factors) if _has_matrix(node):
            return added([_signed_product(each) for each in product(*map(terms_of, factors))])
    return added(terms_of(node)) if isinstance(node, tree.Add) and _has_matrix(node) else node


def matrix_gradient(scalar: Node, matrix: Variable) -> Node | None:
    """Of a trace or an inner product in the matrix and its inverse."""
    inverse = tree.Call("inverse", (matrix,))
    is_trace = isinstance(scalar, tree.Call) and scalar.name == "trace"
    inner = next(children(scalar)) if is_trace else scalar
    letters = list(children(inner)) if isinstance(inner, tree.Mul) else [inner]
    identity, terms = tree.Identity(from_sympy(matrix.symbol.rows)), []
    for at, letter in enumerate(letters):
        rest = [*letters[at + 1 :], *letters[:at]]
        if letter == matrix:
            terms.append(_turned_over(multiplied(rest)) if rest else identity)
        elif letter == _turned_over(matrix):
            terms.append(multiplied(rest or [identity]))
        elif letter == inverse:
            terms.append(tree.Neg(_turned_over(tree.Mul((inverse, *rest, inverse)))))
        elif matrix in free_variables(letter):
            return None
    return added(terms)


def _has_matrix(node: Node) -> bool:
    return any(isinstance(each.symbol, sympy.MatrixSymbol) for each in free_variables(node))


def _turned_over(node: Node) -> Node:
    match node:
        case tree.Neg(inner):
            return tree.Neg(_turned_over(inner))
        case tree.Call("transpose", (inner,)):
            return inner
        case tree.Mul(factors):
            return tree.Mul(tuple(map(_turned_over, reversed(factors))))
    return node if shape_of(node) == SCALAR else tree.Call("transpose", (node,))


def _signed_product(factors: tuple[Node, ...]) -> Node:
    sizes = [each.operand if isinstance(each, tree.Neg) else each for each in factors]
    flat = [
        part
        for each in sizes
        for part in (children(each) if isinstance(each, tree.Mul) else [each])
    ]
    is_negative = sum(isinstance(each, tree.Neg) for each in factors) % 2
    return tree.Neg(multiplied(flat)) if is_negative else multiplied(flat)


def gathered(scalar: Node, variable: Variable, desk: Desk) -> Node:
    """A quadratic as -w'Aw/2 + w'b, without its constant."""
    algebra = MatrixAlgebra(variable, desk)
    quadratic, row = algebra.quadratic(scalar), tree.Call("transpose", (variable,))
    half = tree.Div(tree.number(1), tree.number(2))
    square = tree.Mul((half, row, algebra.written(quadratic.matrix, sympy.S(-2)), variable))
    linear = [tree.Mul((row, algebra.written(quadratic.vector)))] if quadratic.vector else []
    return added([tree.Neg(square), *(tidy(each, desk.habits) for each in linear)])


def gradient(scalar: Node, variable: Variable, desk: Desk) -> Node:
    algebra = MatrixAlgebra(variable, desk)
    quadratic = algebra.quadratic(scalar)
    terms = {(*word, variable): 2 * weight for word, weight in quadratic.matrix.items()}
    if not terms and not quadratic.vector:
        return tree.Zeros(*map(from_sympy, variable.symbol.shape))
    return algebra.written({**terms, **quadratic.vector})


def stationary_point(scalar: Node, variable: Variable, desk: Desk) -> Node:
    algebra = MatrixAlgebra(variable, desk)
    quadratic = algebra.quadratic(scalar)
    return solution(
        algebra,
        quadratic.matrix,
        {word: -weight / 2 for word, weight in quadratic.vector.items()},
        variable,
    )


def solution(
    algebra: MatrixAlgebra, matrix: Polynomial, target: Polynomial, variable: Variable
) -> Node:
    """The w for which matrix * w = target, scaled so that the longest product has no factor."""
    if not matrix:
        raise UnsupportedError(f"this does not determine {variable.symbol}")
    if not target:
        return tree.Zeros(*map(from_sympy, variable.symbol.shape))
    scale = 1 / matrix[max(matrix, key=len)]
    return tree.Mul(
        (tree.Call("inverse", (algebra.written(matrix, scale),)), algebra.written(target, scale))
    )


def solve_linear(difference: Node, variable: Variable, desk: Desk) -> Node:
    algebra = MatrixAlgebra(variable, desk)
    terms = algebra.expand(difference)
    matrix = {word[:-1]: weight for word, weight in terms.items() if word[-1:] == (variable,)}
    target = {word: -weight for word, weight in terms.items() if word[-1:] != (variable,)}
    return solution(algebra, matrix, target, variable)
