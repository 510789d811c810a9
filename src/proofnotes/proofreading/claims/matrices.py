"""Tells vectors and matrices from numbers, by their type face and by what is done to them."""

import re
from collections.abc import Container, Sequence
from typing import Literal

from proofnotes.formulas import tree
from proofnotes.formulas.latex.settling import IDENTITIES, ZEROS
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants
from proofnotes.proofreading.declarations import Declarations

Form = Literal["scalar", "column", "row", "matrix"]
_BOLD = re.compile(r"^(\\[a-z]+\{)*\\(mathbf|boldsymbol)")
_CAPITAL = re.compile(r"(\\[a-z]+\{)*\\?[A-Z]")
_USUALLY_NUMBERS = {"N", "n", "Z", "e", r"\pi", r"\lambda", r"\sigma", r"\tau"}
_TRANSPOSED: dict[Form, Form] = {"column": "row", "row": "column"}


def subject(node: Node) -> str:
    """One name for all the members of a family, and for a symbol its own."""
    if isinstance(node, Subscripted) and set(names_in(*node.indices)) & set("ijkn"):
        return node.base + "_" * len(node.indices)
    return name_of(node) or ""


def declared_forms(node: Node, declarations: Declarations) -> dict[str, Form]:
    """The subjects that are declared to be vectors or matrices."""
    forms: dict[str, Form] = {}
    for part in descendants(node):
        name = name_of(part) or ""
        roles = declarations.roles.get(name, frozenset())
        if name in declarations.shapes:
            is_column = declarations.shapes[name][1] == tree.number(1)
            forms[subject(part)] = "column" if is_column else "matrix"
        elif roles & {"vector", "matrix"}:
            forms[subject(part)] = "column" if "vector" in roles else "matrix"
    return forms


def forms_of(
    nodes: Sequence[Node], declarations: Declarations, earlier: Container[str]
) -> dict[str, Form]:
    """The subjects that are not numbers. `earlier` ones were matrices further up the document."""
    parts = [part for node in nodes for part in _evaluated(node)]
    names = {subject(part): name for part in parts if (name := name_of(part))}
    numbers = {*declarations.domains, *declarations.with_role("scalar")}
    forms: dict[str, Form] = {
        key: "scalar" for key, name in names.items() if name in numbers or name.startswith(r"\text")
    }
    forms |= declared_forms(tree.And(tuple(nodes)), declarations)
    fixed = set(forms)
    for part in parts:
        for number in _numbers_in(part):
            if (
                name_of(number)
                and not _BOLD.match(subject(number))
                and subject(number) not in forms
            ):
                forms[subject(number)] = "scalar"
                fixed.add(subject(number))
    signs = any(map(_needs_matrices, parts)) or set(forms.values()) - {"scalar"}
    if signs or any(_BOLD.match(key) or (key in earlier and _CAPITAL.match(key)) for key in names):
        for key in names.keys() - fixed:
            is_entry = key.endswith("__") or (
                key.endswith("_") and key[:-1] in names and not _BOLD.match(key)
            )
            if _CAPITAL.match(key) and key not in _USUALLY_NUMBERS and not is_entry:
                forms[key] = "matrix"
            elif _BOLD.match(key) and not is_entry:
                forms[key] = "column"
        inference = _Inference(forms, fixed)
        for node in [*nodes] * 3:
            inference.form(node)
    return {
        key: form
        for key, form in forms.items()
        if form != "scalar" and (key in fixed or key not in (*IDENTITIES, ZEROS))
    }


def _evaluated(node: Node) -> list[Node]:
    """The parts that have a value: not subscripts, nor the items of a probability."""
    if isinstance(node, Subscripted | tree.Probability):
        return [node]
    parts = (*node.args, *node.given) if isinstance(node, Use) else children(node)
    return [node, *(each for part in parts for each in _evaluated(part))]


def _numbers_in(node: Node) -> list[Node]:
    match node:
        case tree.Div(_, below) | tree.Pow(_, below) | tree.Call("log" | "exp" | "gamma", (below,)):
            plain = all(name_of(each) or isinstance(each, tree.Number) for each in children(below))
            return [below, *(children(below) if plain and isinstance(below, tree.Pow) else ())]
        case tree.Ranged(_, variable, _, Node() as upper):
            return [variable, upper]
    return []


def _needs_matrices(node: Node) -> bool:
    match node:
        case tree.Call("transpose" | "trace" | "det" | "diag" | "norm" | "inverse"):
            return True
        case tree.Call("Abs", (operand,)):
            return (name_of(operand) or "").startswith((r"\Sigma", r"\Lambda"))
        case tree.Pow(base, exponent) if exponent == tree.number(-1):
            return any(
                _CAPITAL.match(name) and name not in _USUALLY_NUMBERS for name in names_in(base)
            )
    return False


class _Inference:
    def __init__(self, forms: dict[str, Form], fixed: set[str]) -> None:
        self.forms, self.fixed = forms, fixed

    def make_column(self, node: Node, *, even_a_capital: bool = False) -> None:
        key = subject(node)
        if key and key not in self.fixed and (even_a_capital or key not in self.forms):
            self.forms[key] = "column"
        elif isinstance(node, tree.Add | tree.Neg):
            for term in children(node):
                self.make_column(term, even_a_capital=even_a_capital)

    def form(self, node: Node) -> Form:
        if name_of(node):
            return self.forms.get(subject(node), "scalar")
        match node:
            case tree.Probability():
                return "scalar"
            case tree.Call("transpose" | "norm" | "diag" as name, (operand,)):
                if self.form(operand) == "scalar":
                    self.make_column(operand)
                inner = self.form(operand)
                if name == "transpose":
                    return _TRANSPOSED.get(inner, inner)
                return "scalar" if name == "norm" else "matrix"
            case tree.Mul(factors):
                return self._product(factors)
        found = [self.form(part) for part in children(node)]
        if isinstance(node, tree.Add | tree.Relation):
            if "column" in found:
                for part in children(node):
                    self.make_column(part, even_a_capital=True)
            return next((each for each in ("column", "row", "matrix") if each in found), "scalar")
        if isinstance(node, tree.Derivative) and found[1] != "scalar":
            return found[1]
        keeps = tree.Neg | tree.Div | tree.Pow | tree.Binder | tree.Derivative | tree.Moment
        return (
            found[0]
            if isinstance(node, keeps) or getattr(node, "name", "") == "inverse"
            else "scalar"
        )

    def _product(self, factors: tuple[Node, ...]) -> Form:
        rows = columns = False
        for factor in factors:
            if (
                columns
                and self.form(factor) == "scalar"
                and subject(factor) not in _USUALLY_NUMBERS
            ):
                self.make_column(factor)
            if (form := self.form(factor)) != "scalar":
                rows = rows if rows or columns else form != "row"
                columns = form != "column"
        return ("matrix" if columns else "column") if rows else "row" if columns else "scalar"
