"""A tree as a JavaScript expression, for live plots.

The code calls `M`, the site's arithmetic on numbers with an unbounded exponent, and `L`, its linear
algebra. It reads each free variable from the object `v`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR, shape_of, split_product
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import unfold

FUNCTIONS = frozenset(
    """
    exp log sqrt sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
    Abs sign floor ceiling Mod Max Min Heaviside KroneckerDelta
    factorial binomial RisingFactorial FallingFactorial gamma loggamma polygamma beta
    lowergamma uppergamma betainc betainc_regularized erf erfc
    """.split()  # noqa: SIM905
)
CONSTANTS = {"pi": "Math.PI", "e": "Math.E", "euler_gamma": "0.5772156649015329", "oo": "Infinity"}
COMPARISONS = {"=": "===", "!=": "!==", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


def javascript(node: Node, names: Mapping[Variable, str]) -> str:
    """A scalar's value. `names` gives each free variable's key in `v`; a family is an array."""
    meaning = unfold(node)
    if shape_of(meaning) != SCALAR:
        raise UnsupportedError("Only a scalar can be plotted, and this is a matrix.")
    return _Writer({each: f"v.{key}" for each, key in names.items()}).scalar(meaning)


@dataclass(frozen=True)
class _Writer:
    """`names` has the code for each variable's plain value."""

    names: Mapping[Variable, str]
    depth: int = 0

    def scalar(self, node: Node) -> str:
        match node:
            case tree.Number(value):
                shift = value.numerator.bit_length() - value.denominator.bit_length()
                if abs(shift) < 500:
                    return f"M.of({float(value)!r})"
                return f"M.of({float(value / type(value)(2) ** shift)!r}, {shift})"
            case tree.Constant(name):
                return f"M.of({CONSTANTS[name]})"
            case tree.Variable():
                return f"M.of({self.names[node]})"
            case tree.Indexed(base, indices):
                is_family = isinstance(base, Variable) and base in self.names
                whole = self.names[base] if is_family else self.matrix(base)  # type: ignore[index]
                return f"M.of(L.member({whole}, {self._plain(*indices)}))"
            case tree.Add(terms):
                return _call("M.add", map(self.scalar, terms))
            case tree.Neg(operand):
                return f"M.neg({self.scalar(operand)})"
            case tree.Mul(factors):
                return self._scale(split_product(factors)[0])
            case tree.Div(numerator, denominator):
                return f"M.div({self.scalar(numerator)}, {self.scalar(denominator)})"
            case tree.Pow(base, exponent):
                return f"M.pow({self.scalar(base)}, {self.scalar(exponent)})"
            case tree.Call(name, args) if name in FUNCTIONS:
                return _call(f"M.{name}", map(self.scalar, args))
            case tree.Call("trace" | "det" | "norm" as name, (operand,)):
                return f"L.{name}({self.matrix(operand)})"
            case tree.Call("transpose" | "diag", (only,)) | tree.Matrix(((only,),)):
                return self.scalar(only)
            case tree.Call("inverse", (operand,)):
                return f"M.div(M.of(1), {self.scalar(operand)})"
            case tree.Identity() | tree.Zeros():
                return f"M.of({int(isinstance(node, tree.Identity))})"
            case tree.Piecewise(values, conditions):
                cases = zip(map(self.holds, conditions), map(self.scalar, values), strict=True)
                return f"({''.join(f'{test} ? {value} : ' for test, value in cases)}M.of(NaN))"
            case tree.Sum(_, _, Node() as lower, Node() as upper) | tree.Product(
                _, _, Node() as lower, Node() as upper
            ) if tree.INFINITY not in (upper, getattr(lower, "operand", None)):
                name = type(node).__name__.lower()
                return f"M.{name}({self._plain(lower, upper)}, {self._function(node)})"
            case tree.At(_, _, value):
                return f"({self._function(node)})({self._plain(value)})"
        raise _unsupported(node)

    def matrix(self, node: Node) -> str:
        if shape_of(node) == SCALAR:
            return f"[[{self._plain(node)}]]"
        match node:
            case tree.Add(terms):
                return _call("L.add", map(self.matrix, terms))
            case tree.Neg(operand):
                return f"L.scale(M.of(-1), {self.matrix(operand)})"
            case tree.Mul(factors):
                scalars, chain = split_product(factors)
                return f"L.scale({self._scale(scalars)}, {self._chain(chain)})"
            case tree.Div(numerator, denominator):
                reciprocal = self.scalar(tree.Div(tree.number(1), denominator))
                return f"L.scale({reciprocal}, {self.matrix(numerator)})"
            case tree.Pow(base, exponent):
                return f"L.power({self.matrix(base)}, {self._plain(exponent)})"
            case tree.Call("transpose" | "inverse" | "diag" as name, (operand,)):
                return f"L.{name}({self.matrix(operand)})"
            case tree.Identity(size):
                return f"L.identity({self._plain(size)})"
            case tree.Zeros(rows, columns):
                return f"L.zeros({self._plain(rows, columns)})"
            case tree.Matrix(rows) if all(shape_of(e) == SCALAR for row in rows for e in row):
                return _array(f"[{self._plain(*row)}]" for row in rows)
            case tree.Matrix(rows):
                return f"L.join({_array(_array(map(self.matrix, row)) for row in rows)})"
        raise _unsupported(node)

    def holds(self, node: Node) -> str:
        match node:
            case tree.Truth(value):
                return str(value).lower()
            case tree.Relation(left, right, sign):
                return f"({self._plain(left)} {COMPARISONS[sign]} {self._plain(right)})"
            case tree.And(parts) | tree.Or(parts):
                joint = " && " if isinstance(node, tree.And) else " || "
                return f"({joint.join(map(self.holds, parts))})"
            case tree.Not(operand):
                return f"!{self.holds(operand)}"
        raise _unsupported(node)

    def _plain(self, *nodes: Node) -> str:
        """Ordinary JavaScript numbers, with commas between."""
        return ", ".join(_unwrapped(self.scalar(node)) for node in nodes)

    def _function(self, binder: tree.Binder) -> str:
        name = f"k{self.depth}"
        inner = _Writer({**self.names, binder.variable: name}, self.depth + 1)
        return f"{name} => {inner.scalar(binder.body)}"

    def _scale(self, groups: list[list[Node]]) -> str:
        factors = (
            self.scalar(group[0]) if len(group) == 1 else f"M.of({self._chain(group)}[0][0])"
            for group in groups
        )
        return _call("M.mul", factors)

    def _chain(self, factors: list[Node]) -> str:
        """From the right, solving where there is an inverse: that keeps more digits."""
        *others, last = factors
        code = self.matrix(last)
        for factor in reversed(others):
            match factor:
                case tree.Call("inverse", (operand,)):
                    code = f"L.solve({self.matrix(operand)}, {code})"
                case _:
                    code = f"L.times({self.matrix(factor)}, {code})"
        return code


def _unwrapped(code: str) -> str:
    simple = re.fullmatch(r"M\.of\(([^(),]*)\)", code)
    return simple[1] if simple else f"M.float({code})"


def _call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _unsupported(node: Node) -> UnsupportedError:
    what = node.name if isinstance(node, tree.Call) else type(node).__name__
    return UnsupportedError(f"A live plot cannot compute this {what}. Derive a closed form first.")
