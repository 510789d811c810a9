"""From a sketch to a tree, once it is known what each name stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.functions import SCALAR_FUNCTIONS
from proofnotes.formulas.latex import sketch
from proofnotes.formulas.latex.sizes import fit_sizes, resized
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, map_children

CONSTANTS = {
    "e": tree.Constant("e"),
    r"\pi": tree.Constant("pi"),
    r"\gamma_{E}": tree.Constant("euler_gamma"),
}
IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}")
ZEROS = r"\mathbf{0}"
_UNSETTLED = {
    sketch.Span: "a list with dots",
    sketch.Phrase: "an argument that is not a formula",
    sketch.OverRegion: "a sum or an integral over a set",
    sketch.MomentUnder: "an expectation with a subscript",
    sketch.Optimum: "a maximum or a minimum within a formula",
    sketch.Between: "an evaluation that names no variable",
}


@dataclass(frozen=True)
class Notation:
    """What names stand for, by their spelling in a sketch.

    A family or a matrix in `families` takes subscripts. `terms` gives whole sketches a meaning.
    The definitions `of_vectors` come first where the first argument is one, as in N(w | m, S).
    `open_sizes` are sizes of matrices that the formula itself is to decide.
    """

    symbols: Mapping[str, Node] = field(default_factory=dict)
    families: Mapping[str, Node] = field(default_factory=dict)
    functions: Mapping[str, sympy.FunctionClass] = field(default_factory=dict)
    definitions: Mapping[tuple[str, int], tree.Definition] = field(default_factory=dict)
    of_vectors: Mapping[tuple[str, int], tree.Definition] = field(default_factory=dict)
    terms: Mapping[Node, Node] = field(default_factory=dict)
    open_sizes: tuple[sympy.Symbol, ...] = ()


def settle(node: Node, notation: Notation) -> Node:
    """Raises `FormulaError` for a name that the notation lacks."""
    settler = _Settler(notation)
    settled = settler.visit(node, {})
    if not settler.open_sizes and not any(map(_is_matrix, descendants(settled))):
        return settled
    settled = _with_matrix_meanings(resized(settled, fit_sizes(settled, settler.open_sizes)))
    for part in descendants(settled):
        _refuse_misplaced_matrix(part)
    return settled


def _refuse_misplaced_matrix(node: Node) -> None:
    match node:
        case tree.Relation(left, right, "<" | "<=" | ">" | ">="):
            numbers = [left, right]
        case tree.At(_, variable, point) | tree.Limit(_, variable, point):
            numbers = [] if shape_of(variable) == shape_of(point) else [variable, point]
        case tree.Ranged(_, _, Node() as lower, Node() as upper):
            numbers = [lower, upper]
        case _:
            numbers = []
    if any(shape_of(each) != SCALAR for each in numbers):
        raise FormulaError("a vector or a matrix stands in an inequality, a limit or a bound")


def _is_matrix(node: Node) -> bool:
    if isinstance(node, Variable):
        return isinstance(node.symbol, sympy.MatrixSymbol)
    return isinstance(node, tree.Matrix | tree.Named)


class _Settler:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.open_sizes = list(notation.open_sizes)

    def visit(self, node: Node, bound: Mapping[str, Variable]) -> Node:
        if self.notation.terms and node in self.notation.terms:
            return self.notation.terms[node]
        if type(node) in _UNSETTLED:
            return self._simplex(node, bound)
        match node:
            case Variable():
                return self._name(node.symbol.name, bound)
            case Subscripted():
                return self._subscripted(node, bound)
            case Use():
                return self._use(node, bound)
            case tree.Pow(Variable(symbol), exponent) if symbol.name == "e":
                if self._name("e", bound) == CONSTANTS["e"]:
                    return tree.Call("exp", (self.visit(exponent, bound),))
            case tree.Binder():
                return self._binder(node, bound)
            case tree.Indexed(base):
                parts = descendants(self.visit(base, bound))
                if not any(_is_matrix(part) or is_family(part) for part in parts):
                    raise FormulaError("a bracket with a subscript, as in (x)_k, holds no vector")
        return map_children(node, lambda child: self.visit(child, bound))

    def _name(self, name: str, bound: Mapping[str, Variable]) -> Node:
        for table in (bound, self.notation.symbols, self.notation.families, CONSTANTS):
            if name in table:
                return table[name]
        if name in IDENTITIES:
            return tree.Identity(self._open_size())
        if name == ZEROS:
            return tree.Zeros(self._open_size(), self._open_size())
        raise FormulaError(f"{name} is not declared")

    def _open_size(self) -> Variable:
        size = sympy.Symbol(f"size_{len(self.open_sizes)}", integer=True, positive=True)
        self.open_sizes.append(size)
        return Variable(size)

    def _subscripted(self, node: Subscripted, bound: Mapping[str, Variable]) -> Node:
        varies = not bound.keys().isdisjoint(sketch.names_in(*node.indices))
        if node.name in bound or (node.name in self.notation.symbols and not varies):
            return self._name(node.name, bound)
        # A family's own name may have a subscript, as n_0 has in n_{0,k}.
        longer = node.name.partition(",")[0] + "}"
        for family, indices in ((longer, node.indices[1:]), (node.base, node.indices)):
            if indices and family in self.notation.families:
                members = tuple(self.visit(index, bound) for index in indices)
                return tree.Indexed(self.notation.families[family], members)
        if node.base in IDENTITIES and len(node.indices) == 1:
            return self._name(node.base, bound)
        return self._name(node.name, bound)

    def _use(self, use: Use, bound: Mapping[str, Variable]) -> Node:
        name = name_of(use.head) or ""
        args = tuple(self.visit(each, bound) for each in (*use.args, *use.given))
        if (name + "'" * use.primes, len(args)) in self.notation.definitions or not use.primes:
            return self._applied(name + "'" * use.primes, args)
        if len(args) != 1:
            raise FormulaError(f"the prime on {name} does not say which argument varies")
        slot = Variable(sympy.Symbol(r"\xi", real=True))
        general = self._applied(name, (slot,))
        # With f(x) = a x, f'(a) is not the derivative of f(a) by a.
        if isinstance(args[0], Variable) and args[0] not in free_variables(general):
            return tree.Derivative(self._applied(name, args), args[0], use.primes)
        derivative = tree.Derivative(general, slot, use.primes)
        return tree.At(derivative, slot, args[0])

    def _applied(self, name: str, args: tuple[Node, ...]) -> Node:
        key = name, len(args)
        if key in self.notation.of_vectors and shape_of(args[0]) != SCALAR:
            return tree.Named(self.notation.of_vectors[key], args)
        if key in self.notation.definitions:
            return tree.Named(self.notation.definitions[key], args)
        word = name.removeprefix(r"\text{").removesuffix("}")
        if word in SCALAR_FUNCTIONS and len(args) in getattr(SCALAR_FUNCTIONS[word], "nargs", (1,)):
            return tree.Call(word, args)
        if name not in self.notation.functions:
            raise FormulaError(f"{name} is not declared as a function")
        return tree.Apply(self.notation.functions[name], args)

    def _binder(self, node: tree.Binder, bound: Mapping[str, Variable]) -> Node:
        name = node.variable.symbol.name
        variable = self.notation.symbols.get(name) or self.notation.families.get(name)
        if not isinstance(variable, Variable):
            counts = isinstance(node, tree.Sum | tree.Product | tree.ForAll)
            variable = Variable(sympy.Symbol(name, **{"integer" if counts else "real": True}))
        outer = map_children(
            replace(node, body=tree.Truth(True), variable=tree.Truth(True)),  # type: ignore[arg-type]
            lambda part: self.visit(part, bound),
        )
        return replace(
            outer, body=self.visit(node.body, {**bound, name: variable}), variable=variable
        )

    def _simplex(self, node: Node, bound: Mapping[str, Variable]) -> Node:
        """The one set that can be integrated over. Every other loose node is refused."""
        if isinstance(node, sketch.OverRegion) and node.operator is tree.Integral:
            size = node.region.removeprefix(r"\Delta_{").removesuffix("}")
            if node.region.startswith(r"\Delta_{"):
                count = tree.number(int(size)) if size in set("23456789") else sketch.named(size)
                return self.visit(tree.SimplexIntegral(node.body, node.variable, count), bound)
        raise FormulaError(f"cannot check {_UNSETTLED[type(node)]}")


def _with_matrix_meanings(node: Node) -> Node:
    """Of a matrix, |A| is the determinant and A^{-1} the inverse; and 0 may be a matrix."""
    node = map_children(node, _with_matrix_meanings)
    match node:
        case tree.Call("Abs", (operand,)) if shape_of(operand) != SCALAR:
            return tree.Call("norm" if 1 in shape_of(operand) else "det", (operand,))
        case tree.Pow(base, exponent) if exponent == tree.number(-1) and shape_of(base) != SCALAR:
            return tree.Call("inverse", (base,))
        case tree.Relation(left, right, "=") if (
            right == tree.number(0) and shape_of(left) != SCALAR
        ):
            return tree.Relation(left, tree.Zeros(*map(from_sympy, shape_of(left))))
    return node
