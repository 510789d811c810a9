"""Reads a formula in Python's syntax into a tree, keeping the form in which it was typed."""

import ast
import difflib
import io
import tokenize
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise

import sympy

from proofnotes.errors import FormulaError, UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import NO_HABITS, Habits, arrange, multiplied
from proofnotes.formulas.printing.names import name_latex, name_text
from proofnotes.formulas.python_names import BAR, CONSTANTS, CONSTRUCTS, METHODS
from proofnotes.formulas.shapes import shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants

MAX_LENGTH = 5000
MAX_DEPTH = 60
_BAR_NAME = "__given__"
_SYMBOLS = sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase
_SIGNS: dict[type, tree.Comparison] = {
    ast.Eq: "=",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def read_python(text: str, names: Mapping[str, object], habits: Habits = NO_HABITS) -> Node:
    """`names` are the author's own. A SymPy expression among them is arranged by `habits`."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            f"a formula may have {MAX_LENGTH} characters: define names for its parts"
        )
    try:
        source = _as_python(text)
        syntax = ast.parse(source, mode="eval").body
    except (SyntaxError, tokenize.TokenError, RecursionError, MemoryError) as error:
        raise FormulaError(
            f"cannot read {text!r}: write it as Python, with * for each product and ** for a power"
        ) from error
    try:
        node = _Reader(source, names, habits).node(syntax)
        for part in descendants(node):
            shape_of(part)
    except FormulaError as error:
        if error.source:  # it comes from a derivation that this formula calls
            raise
        raise type(error)(f"in {text!r}: {error.message}") from error
    return node


def _as_python(text: str) -> str:
    """Let `=` be an equation, `^` a power, and `|` divide arguments, as in p(x = 1 | a, b)."""
    spelling = {"=": "==", "^": "**", "|": f", {_BAR_NAME},", "lambda": "λ"}
    tokens = tokenize.generate_tokens(io.StringIO(f"({text})").readline)
    return " ".join(spelling.get(token.string, token.string.strip()) for token in tokens).strip()


class _Reader:
    def __init__(self, source: str, names: Mapping[str, object], habits: Habits) -> None:
        self.source = source
        self.names = names
        self.habits = habits
        self.depth = 0

    def node(self, syntax: ast.expr) -> Node:
        return self._as_node(self._value(syntax), syntax)

    def _as_node(self, value: object, syntax: ast.expr) -> Node:
        try:
            return arrange(value, self.habits)
        except (sympy.SympifyError, UnsupportedError) as error:
            hint = " (call it, to get its result)" if callable(value) else ""
            raise FormulaError(f"{ast.unparse(syntax)} is not a formula{hint}") from error

    def _value(self, syntax: ast.expr) -> object:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(f"it nests more than {MAX_DEPTH} deep: define names for its parts")
        value = self._evaluate(syntax)
        self.depth -= 1
        return value

    def _evaluate(self, syntax: ast.expr) -> object:
        match syntax:
            case ast.Constant(bool() | str() as value):
                return value
            case ast.Constant(int() as value):
                return tree.number(value)
            case ast.Constant(float()):
                typed = self.source.encode()[syntax.col_offset : syntax.end_col_offset].decode()
                return tree.Number(Fraction(typed), typed)
            case ast.Name(name):
                return self._look_up(name)
            case ast.Tuple(items) | ast.List(items):
                return tuple(map(self._argument, items))
            case ast.BinOp():
                return self._binary(syntax)
            case ast.UnaryOp(ast.USub(), operand):
                return tree.Neg(self.node(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.node(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return tree.Not(self.node(operand))
            case ast.BoolOp(operator, parts):
                joined = tree.And if isinstance(operator, ast.And) else tree.Or
                return joined(tuple(map(self.node, parts)))
            case ast.Compare(first, signs, others) if all(type(sign) in _SIGNS for sign in signs):
                sides = pairwise(map(self.node, (first, *others)))
                links = [
                    tree.Relation(*pair, _SIGNS[type(s)])
                    for pair, s in zip(sides, signs, strict=True)
                ]
                return links[0] if len(links) == 1 else tree.And(tuple(links))
            case ast.IfExp(condition, value, otherwise):
                values = (self.node(value), self.node(otherwise))
                return tree.Piecewise(values, (self.node(condition), tree.Truth(True)))
            case ast.Attribute(owner, "T"):
                return tree.Call("transpose", (self.node(owner),))
            case ast.Attribute(owner, name):
                try:
                    return getattr(self._value(owner), name)
                except AttributeError as error:
                    raise FormulaError(str(error)) from error
            case ast.Subscript():
                return self._subscript(syntax)
            case ast.Call():
                return self._call(syntax.func, syntax.args)
        raise FormulaError(f"{ast.unparse(syntax)} is not part of the formula language")

    def _look_up(self, name: str) -> object:
        if name == _BAR_NAME:
            return BAR
        if name in self.names:
            if isinstance(found := self.names[name], FormulaError):  # a name with two meanings
                raise found
            return found
        # A symbol also answers to the name that it prints by: lam to lambda and to λ.
        symbols = (each for each in self.names.values() if isinstance(each, _SYMBOLS))
        alike = {each for each in symbols if name in (each.name, name_text(name_latex(each.name)))}
        if len(alike) == 1:
            return alike.pop()
        if name in CONSTANTS and not alike:
            return CONSTANTS[name]
        if alike:
            raise FormulaError(f"several symbols print as {name}: use the Python name of one")
        own = [key for key, each in self.names.items() if isinstance(each, _SYMBOLS | Node)]
        near = difflib.get_close_matches(name, [*own, *CONSTANTS, *CONSTRUCTS], n=3, cutoff=0.7)
        advice = "declare it as a symbol"
        advice += f", or did you mean {' or '.join(near)}?" if near else ""
        raise FormulaError(f"the name {name} is unknown; {advice}")

    def _argument(self, syntax: ast.expr) -> object:
        value = self._value(syntax)
        is_mathematics = isinstance(value, sympy.Basic | sympy.MatrixBase | int | float | Fraction)
        return self._as_node(value, syntax) if is_mathematics else value

    def _binary(self, syntax: ast.BinOp) -> Node:
        if isinstance(syntax.op, ast.Add | ast.Sub):
            return self._sum(syntax)
        left, right = self.node(syntax.left), self.node(syntax.right)
        if isinstance(syntax.op, ast.Pow):
            return tree.Pow(left, right)
        if not isinstance(syntax.op, ast.Mult | ast.MatMult | ast.Div):
            raise FormulaError(f"{ast.unparse(syntax)} is not part of the formula language")
        sign = isinstance(left, tree.Neg) and not self._bracketed(syntax.left, syntax)
        if sign and isinstance(left, tree.Neg):
            left = left.operand
        earlier = left.factors if isinstance(left, tree.Mul) else (left,)
        product: Node = tree.Mul((*earlier, right))
        if isinstance(syntax.op, ast.Div):
            product = tree.Div(left, right)
            # a/b * c/d is two fractions side by side.
            fractions = [
                at for at, each in enumerate(earlier[:-1], 1) if isinstance(each, tree.Div)
            ]
            is_whole = isinstance(earlier[-1], tree.Div) or self._bracketed(syntax.left, syntax)
            if fractions and not is_whole:
                before, top = earlier[: fractions[-1]], multiplied(earlier[fractions[-1] :])
                product = tree.Mul((*before, tree.Div(top, right)))
        return tree.Neg(product) if sign else product

    def _sum(self, syntax: ast.BinOp) -> Node:
        terms: list[Node] = []
        while True:
            term = self.node(syntax.right)
            terms.append(tree.Neg(term) if isinstance(syntax.op, ast.Sub) else term)
            first = syntax.left
            goes_on = isinstance(first, ast.BinOp) and isinstance(first.op, ast.Add | ast.Sub)
            if not goes_on or self._bracketed(first, syntax):
                return tree.Add((self.node(first), *reversed(terms)))
            assert isinstance(first, ast.BinOp)
            syntax = first

    @staticmethod
    def _bracketed(first: ast.expr, whole: ast.expr) -> bool:
        return first.col_offset > whole.col_offset

    def _subscript(self, syntax: ast.Subscript) -> object:
        inside = syntax.slice.elts if isinstance(syntax.slice, ast.Tuple) else [syntax.slice]
        if isinstance(syntax.value, ast.Name) and syntax.value.id in ("E", "Var", "Cov"):
            return self._call(syntax.value, inside)
        base = self.node(syntax.value)
        is_family = isinstance(base, tree.Variable) and not isinstance(base.symbol, sympy.Symbol)
        if not is_family and shape_of(base) == (1, 1):
            raise FormulaError(
                f"{ast.unparse(syntax.value)} has no members: declare an IndexedBase"
            )
        return tree.Indexed(base, tuple(map(self.node, inside)))

    def _call(self, callee: ast.expr, arguments: list[ast.expr]) -> object:
        if isinstance(callee, ast.Attribute) and callee.attr in METHODS:
            function: object = partial(METHODS[callee.attr], self.node(callee.value))
        else:
            function = self._function(callee)
        values = tuple(map(self._argument, arguments))
        name = ast.unparse(callee)
        if isinstance(function, tree.Named):
            if len(values) != len(function.args):
                raise FormulaError(
                    f"{name} takes {len(function.args)} arguments, not {len(values)}"
                )
            return tree.Named(function.definition, tuple(map(self.node, arguments)))
        if isinstance(function, sympy.core.function.UndefinedFunction):
            return tree.Apply(function, tuple(map(self.node, arguments)))
        if isinstance(function, sympy.Basic) or not callable(function):
            raise FormulaError(f"{name} is not a function; for a product write {name}*(...)")
        try:
            return function(*values)
        except TypeError as error:
            raise FormulaError(f"the arguments of {name} do not fit it ({error})") from error

    def _function(self, callee: ast.expr) -> object:
        """Our own constructs stand in for SymPy's of the same name, which would evaluate."""
        if isinstance(callee, ast.Name) and callee.id in CONSTRUCTS:
            own = self.names.get(callee.id)
            if not isinstance(own, tree.Named | sympy.core.function.UndefinedFunction):
                return CONSTRUCTS[callee.id]
        return self._value(callee)
