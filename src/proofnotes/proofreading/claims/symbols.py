"""Gives each name of a link its symbol: as declared, or else positive."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex.scope import unbound_names
from proofnotes.formulas.latex.settling import CONSTANTS, IDENTITIES, ZEROS, Notation
from proofnotes.formulas.latex.sketch import Subscripted, Use, name_of, names_in
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, descendants, map_children
from proofnotes.proofreading.claims.matrices import Form, subject
from proofnotes.proofreading.declarations import Declarations, family_of

_INDICES = frozenset("ijklmntKMNT")
_COUNTING = ("factorial", "factorial2", "binomial", "KroneckerDelta")


@dataclass
class Symbols:
    """`real` names take any sign. `implicit` collects those whose domain nobody declared."""

    declarations: Declarations
    forms: dict[str, Form]
    real: Collection[str] = ()
    implicit: dict[str, Variable] = field(default_factory=dict)
    names: dict[Variable, str] = field(default_factory=dict)

    def notation(self, node: Node, plates: Collection[str] = ()) -> tuple[Node, Notation]:
        """The node, with families of one letter told apart, and what its names stand for."""
        parts = list(descendants(node))
        self._bound = {part.variable.symbol.name for part in parts if isinstance(part, tree.Binder)}
        subscripted = [part for part in parts if isinstance(part, Subscripted)]
        self._families = {
            (part.base, len(part.indices))
            for part in subscripted
            if part.name not in self._bound
            and subject(part) not in self.forms
            and (
                self._bound & set(names_in(*part.indices))
                or part.base in plates
                or self._matrix_for(part)
            )
        }
        self._sizes: dict[str, sympy.Symbol] = {}
        self._open: list[sympy.Symbol] = []
        self._notation = Notation({}, {}, {})
        node = self._told_apart(node)
        self._whole = self._whole_numbers(node)
        self._plain = {name_of(part) for part in _valued(node) if not self._is_member(part)}
        self._fixed_pi = not _has_variable_pi(node)
        self._lengths = {
            (each.base, place): part.upper
            for part in descendants(node)
            if isinstance(part, tree.Sum | tree.Product) and isinstance(part.upper, Variable)
            for each in descendants(part.body)
            if isinstance(each, Subscripted)
            for place, index in enumerate(each.indices)
            if index == part.variable
        }
        for part in _valued(node):
            self._declare(part)
        heads = (name_of(part.head) or "" for part in descendants(node) if isinstance(part, Use))
        roles = self.declarations.roles
        functions = {
            name: sympy.Function(name, **{"real" if name in roles else "positive": True})
            for name in heads
        }
        return node, replace(self._notation, functions=functions, open_sizes=tuple(self._open))

    def index_ranges(self, node: Node) -> list[Node]:
        """A free index, as in the derivative by θ_j, lies in the range of the sums over θ."""
        free = set(unbound_names(node))
        return [
            tree.Relation(index, self._lengths[part.base, place], "<=")
            for part in descendants(node)
            if isinstance(part, Subscripted) and self._is_member(part)
            for place, index in enumerate(part.indices)
            if name_of(index) in free & set("ijkl") and (part.base, place) in self._lengths
        ]

    def _matrix_for(self, part: Subscripted) -> str | None:
        """The vector or matrix of which this is an entry."""
        spellings = (part.base, rf"\mathbf{{{part.base}}}", rf"\boldsymbol{{{part.base}}}")
        form = {1: "column", 2: "matrix"}.get(len(part.indices))
        if form and set(names_in(*part.indices)) <= _INDICES and names_in(*part.indices):
            return next((name for name in spellings if self.forms.get(name) == form), None)
        return None

    def _is_member(self, node: Node) -> bool:
        return (
            isinstance(node, Subscripted)
            and (node.base.rstrip("~"), len(node.indices)) in self._families
            and node.name not in self._bound
            and subject(node) not in self.forms
            and set(names_in(*node.indices)) <= _INDICES | self._bound
        )

    def _told_apart(self, node: Node) -> Node:
        """x_i and x_{ij} belong to two families."""
        if isinstance(node, Subscripted) and self._is_member(node):
            lower = sum((node.base, count) in self._families for count in range(len(node.indices)))
            return replace(node, base=node.base + "~" * lower)
        if name_of(node):
            return node
        return map_children(node, self._told_apart)

    def _whole_numbers(self, node: Node) -> set[str]:
        found: list[Node] = []
        for part in descendants(node):
            if isinstance(part, tree.Sum | tree.Product | tree.ForAll):
                found += [each for each in (part.variable, part.lower, part.upper) if each]
            elif isinstance(part, tree.Call) and part.name in _COUNTING:
                found += part.args
            elif isinstance(part, Subscripted) and self._is_member(part):
                found += part.indices
            elif isinstance(part, tree.Pow) and isinstance(part.base, tree.Neg):
                found.append(part.exponent)
        sizes = [size for shape in self.declarations.shapes.values() for size in shape]
        return {self._key(part) for each in (*found, *sizes) for part in _valued(each)}

    def _key(self, part: Node) -> str:
        return (
            f"{part.base}_"
            if isinstance(part, Subscripted) and self._is_member(part)
            else name_of(part) or ""
        )

    def _declare(self, part: Node) -> None:
        name = name_of(part)
        if name is None:
            return
        symbols, families = self._notation.symbols, self._notation.families
        assert isinstance(symbols, dict) and isinstance(families, dict)
        if isinstance(part, Subscripted) and self._is_member(part):
            if part.base not in families:
                families[part.base] = self._family(part)
        elif name not in symbols and not self._is_constant(part):
            symbols[name] = (
                self._matrix(subject(part), name)
                if subject(part) in self.forms
                else self._scalar(part)
            )

    def _is_constant(self, part: Node) -> bool:
        name = name_of(part) or ""
        if any(
            name in each for each in (self._bound, self.real, self.declarations.domains, self.forms)
        ):
            return False
        if name == ZEROS or (
            isinstance(part, Subscripted) and part.base in IDENTITIES and self.forms
        ):
            return True
        return (name in IDENTITIES and bool(self.forms)) or (
            name in CONSTANTS and (name != r"\pi" or self._fixed_pi)
        )

    def _assumptions(self, part: Node, declared_as: str) -> tuple[dict[str, bool], bool]:
        """SymPy's assumptions, and whether they are ours rather than the author's."""
        domains = self.declarations.domains
        declared = domains.get(declared_as) or domains.get(family_of(part))
        whole = self._key(part) in self._whole
        if declared is None and declared_as not in self.real:
            return {"positive": True, **({"integer": True} if whole else {})}, True
        words = {*(declared or ()), "real"} - {"bounded"}
        guessed = whole and "integer" not in words and "real" not in (declared or ())
        return dict.fromkeys(words | ({"integer"} if guessed else set()), True), guessed

    def _scalar(self, part: Node) -> Variable:
        name = name_of(part) or ""
        assumptions, implicit = self._assumptions(part, name)
        return self._noted(sympy.Symbol(name, **assumptions), name, implicit)

    def _family(self, part: Subscripted) -> Node:
        base = part.base.rstrip("~")
        if matrix := self._matrix_for(replace(part, base=base)):
            self._notation.symbols.setdefault(matrix, self._matrix(matrix, matrix))  # type: ignore[attr-defined]
            return self._notation.symbols[matrix]
        assumptions, implicit = self._assumptions(part, base)
        braces = part.base.count("~") + (base in self._plain)
        label = sympy.Symbol("{" * braces + base + "}" * braces, **assumptions)
        return self._noted(sympy.IndexedBase(label, **assumptions), base, implicit)

    def _matrix(self, key: str, name: str) -> Variable:
        if name in self._notation.symbols:
            return self._notation.symbols[name]  # type: ignore[return-value]
        if declared := self.declarations.shapes.get(name):
            shape = [self._size(each) for each in declared]
        else:
            plain = re.sub(r"\\(mathbf|boldsymbol)\{(.*)\}", r"\2", name)
            lengths = [
                self._lengths.get((plain, place))
                for place in range(1 + (self.forms[key] == "matrix"))
            ]
            shape = [
                *(self._size(each) if each else self._open_size() for each in lengths),
                sympy.S.One,
            ][:2]
        return self._noted(sympy.MatrixSymbol(name, *shape), name, not declared)

    def _size(self, size: Node) -> sympy.Expr:
        if isinstance(size, tree.Number):
            return sympy.Integer(size.value)
        if name_of(size) in self.forms or self._is_constant(size):
            raise FormulaError(f"{name_of(size)} cannot be the size of a matrix")
        self._declare(size)
        return self._notation.symbols[name_of(size) or ""].symbol  # type: ignore[attr-defined]

    def _open_size(self) -> sympy.Symbol:
        self._open.append(sympy.Symbol(f"dim_{len(self._open) + 1}", integer=True, positive=True))
        return self._open[-1]

    def _noted(self, symbol: sympy.Basic, name: str, implicit: bool) -> Variable:
        variable = Variable(symbol)
        self.names[variable] = name
        if implicit:
            self.implicit[symbol.name] = variable
        return variable


def _valued(node: Node) -> list[Node]:
    """The names that have a value, with the indices of members but not the names of functions."""
    parts = node.args if isinstance(node, Use) else children(node)
    return [*([node] if name_of(node) else []), *(each for part in parts for each in _valued(part))]


def _has_variable_pi(node: Node) -> bool:
    """π is a probability in 1 - π, and a variable wherever it is differentiated by or has a hat."""
    for part in descendants(node):
        match part:
            case tree.Add((tree.Number(value), tree.Neg(pi), *_)) if (
                value == 1 and name_of(pi) == r"\pi"
            ):
                return True
            case tree.Derivative(by=pi) | tree.Pow(pi, Variable()) if name_of(pi) == r"\pi":
                return True
    return r"\hat{\pi}" in names_in(node)
