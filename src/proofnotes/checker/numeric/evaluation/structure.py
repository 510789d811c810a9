"""What can be told from a formula's form: its degree, and where it may bend or break."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import sympy

from proofnotes.checker.numeric.arithmetic.matrices import MATRIX_FUNCTIONS
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, descendants, free_variables

_ONE = tree.number(1)
_STEPS = {"Abs", "sign", "Heaviside", "floor", "ceiling", "Mod", "Max", "Min", "KroneckerDelta"}


def literal(node: Node) -> Fraction | None:
    """The value of a plain number, such as -3/4."""
    match node:
        case tree.Number(value):
            return value
        case tree.Neg(operand) if (size := literal(operand)) is not None:
            return -size
        case tree.Div(tree.Number(top), tree.Number(bottom)) if bottom:
            return top / bottom
    return None


def infinity_sign(node: Node | None) -> int:
    if isinstance(node, tree.Neg):
        return -infinity_sign(node.operand)
    return int(node == tree.INFINITY)


def difference(left: Node, right: Node) -> Node:
    return left if literal(right) == 0 else tree.Add((left, tree.Neg(right)))


def has_matrices(node: Node) -> bool:
    """Whether the value may be a matrix."""
    match node:
        case Variable(symbol):
            return isinstance(symbol, sympy.MatrixSymbol)
        case tree.Matrix() | tree.Identity() | tree.Zeros() | tree.Stack():
            return True
        case tree.Call(name, args):
            return name in ("transpose", "inverse", "diag") and has_matrices(args[0])
        case tree.Indexed() | tree.Apply():
            return False
        case tree.Binder(body):
            return has_matrices(body)
    return any(map(has_matrices, children(node)))


def has_stack(node: Node) -> bool:
    """Whether a matrix is given by its entries, which neither the rules nor the printers read."""
    return any(isinstance(part, tree.Stack) for part in descendants(node))


def has_kinks(node: Node) -> bool:
    return any(
        isinstance(part, tree.Piecewise) or (isinstance(part, tree.Call) and part.name in _STEPS)
        for part in descendants(node)
    )


def changes_slowly(node: Node, variable: Variable) -> bool:
    """Whether the variable meets only arithmetic, fixed powers and logs: no waves, no data."""
    if has_matrices(node):
        return False
    if node == variable or variable not in free_variables(node):
        return True
    match node:
        case tree.Pow(_, exponent) if variable in free_variables(exponent):
            return False
        case tree.Add() | tree.Neg() | tree.Mul() | tree.Div() | tree.Pow():
            pass
        case tree.Call("log" | "sqrt"):
            pass
        case _:
            return False
    return all(changes_slowly(part, variable) for part in children(node))


@lru_cache(maxsize=1 << 12)
def degree(node: Node, variable: Variable) -> int | None:
    """A bound on the degree as a polynomial in the variable; None if it is not plainly one."""
    if variable not in free_variables(node):
        return 0
    match node:
        case Variable():
            return 1 if node == variable else None
        case tree.Neg(inner) | tree.Call("transpose" | "trace", (inner,)):
            return degree(inner, variable)
        case tree.Indexed(base, indices) if not any(variable in free_variables(i) for i in indices):
            return degree(base, variable)
        case tree.Add(parts) | tree.Mul(parts):
            degrees = [each for part in parts if (each := degree(part, variable)) is not None]
            combine = max if isinstance(node, tree.Add) else sum
            return combine(degrees) if len(degrees) == len(parts) else None
        case tree.Pow(tree.Call("norm", (inner,)), tree.Number(power)) if power == 2:
            return degree(tree.Mul((inner, inner)), variable)
        case tree.Div(top, bottom) if degree(bottom, variable) == 0:
            return degree(top, variable)
        case tree.Pow(base, tree.Number(power)) if power.denominator == 1:
            inner_degree = degree(base, variable)
            return None if inner_degree is None else inner_degree * power.numerator
        case tree.Derivative(body, by, order) if (
            inner_degree := degree(body, variable)
        ) is not None:
            return max(inner_degree - order * (by == variable), 0)
        case tree.Integral(body, bound, Node() as lower, Node() as upper):
            return _integral_degree(body, bound, (lower, upper), variable)
        case tree.Sum(body, _, Node() as lower, Node() as upper):
            ends = (lower, upper)
            if not any(variable in free_variables(end) or infinity_sign(end) for end in ends):
                return degree(body, variable)
    return None


def _integral_degree(
    body: Node, bound: Variable, ends: tuple[Node, Node], variable: Variable
) -> int | None:
    if any(map(infinity_sign, ends)):
        return None
    own = 0 if bound == variable else degree(body, variable)
    inner, lower, upper = degree(body, bound), *(degree(end, variable) for end in ends)
    if own is None or inner is None or lower is None or upper is None:
        return None
    return own + (inner + 1) * max(lower, upper)


def low_degree(node: Node, variable: Variable) -> int | None:
    found = degree(node, variable)
    return found if found is not None and found <= 2 else None


def least_sign(node: Node, bound: frozenset[Variable] = frozenset()) -> int:
    """1 if the value is plainly positive, 0 if plainly not negative, and otherwise -1."""
    match node:
        case tree.Number(value):
            return int(value > 0)
        case tree.Constant() | tree.Call("exp" | "cosh" | "erfc"):
            return 1
        case Variable(symbol) | tree.Indexed(Variable(symbol)) if Variable(symbol) not in bound:
            known = symbol.assumptions0
            return 1 if known.get("positive") else 0 if known.get("nonnegative") else -1
        case tree.Add(terms):
            signs = [least_sign(term, bound) for term in terms]
            return -1 if -1 in signs else max(signs)
        case tree.Mul() | tree.Div() | tree.Call("sqrt" | "gamma" | "beta" | "factorial"):
            return min(least_sign(part, bound) for part in children(node))
        case tree.Pow(base, exponent):
            power = literal(exponent)
            return max(least_sign(base, bound), 0 if power and power % 2 == 0 else -1)
        case tree.Call("Abs" | "norm"):
            return 0
        case tree.Product(body, index):
            return least_sign(body, bound | {index})
        case tree.Sum(body, index, Node() as lower, Node() as upper):
            has_terms = literal(lower) in (0, 1) and least_sign(upper, bound) > 0
            return min(least_sign(body, bound | {index}), int(has_terms))
    return -1


class Kind(Enum):
    POLE = auto()  # the formula is undefined at the zeros
    EDGE = auto()  # it may be undefined, or not smooth
    KINK = auto()
    CENTRE = auto()  # a line or a parabola, whose zero or vertex may hold a peak
    BUMP = auto()  # a term of a mixture
    STAIRS = auto()  # the argument of a floor, which jumps at each whole number
    WAVE = auto()  # the argument of a sine or a cosine


@dataclass(frozen=True)
class Feature:
    """A part of a formula, the binders around it, and whether it is always evaluated."""

    kind: Kind
    node: Node
    binders: tuple[tree.Binder, ...] = ()
    certain: bool = True

    @property
    def binders_in_use(self) -> tuple[tree.Binder, ...]:
        needed, used = set(free_variables(self.node)), list[tree.Binder]()
        for binder in reversed(self.binders):
            if binder.variable in needed:
                used.insert(0, binder)
                needed |= set(free_variables(binder))
        return tuple(used)


def in_context(
    node: Node, binders: tuple[tree.Binder, ...] = (), certain: bool = True
) -> Iterator[tuple[Node, tuple[tree.Binder, ...], bool]]:
    yield node, binders, certain
    certain = certain and not isinstance(node, tree.Piecewise | tree.Or | tree.Implies)
    for child in children(node):
        if isinstance(node, tree.Binder) and child is node.body:
            yield from in_context(child, (*binders, node), False)
        else:
            yield from in_context(child, binders, certain)


def guards(formula: Node, bound: frozenset[Variable] = frozenset()) -> list[Feature]:
    """The factors at whose zeros the formula may be undefined, or bend."""
    found: dict[Feature, None] = {}
    for node, binders, certain in in_context(formula):
        for kind, part in _own_guards(node, inner=node is not formula):
            untrusted = bound.union(binder.variable for binder in binders)
            for factor in _factors(part):
                if least_sign(factor, untrusted) < 1 and free_variables(factor):
                    found[Feature(kind, factor, binders, certain)] = None
    return list(found)


def _own_guards(node: Node, inner: bool) -> Iterator[tuple[Kind, Node]]:
    match node:
        case tree.Div(_, part) | tree.Call("log", (part,)):
            yield Kind.POLE, part
        case tree.Call("inverse", (part,)):
            yield Kind.POLE, tree.Call("det", (part,))
        case tree.Pow(base, exponent):
            power = literal(exponent)
            if power is None or power < 0 or power.denominator > 1:
                guard = tree.Call("det", (base,)) if has_matrices(base) else base
                yield Kind.POLE if power and power < 0 else Kind.EDGE, guard
        case tree.Call("tan" | "sec" | "cot" | "csc" as name, args):
            yield Kind.POLE, tree.Call("cos" if name in ("tan", "sec") else "sin", args)
        case tree.Call("asin" | "acos" | "atanh" | "acosh" | "erfinv" | "zeta", (part,)):
            yield from ((Kind.EDGE, difference(part, end)) for end in (_ONE, tree.Neg(_ONE)))
        case tree.Call("Max" | "Min" | "KroneckerDelta", args):
            yield from ((Kind.KINK, difference(*pair)) for pair in combinations(args, 2))
        case tree.Call("Abs" | "sign" | "Heaviside", (part, *_)):
            yield Kind.KINK, part
        case tree.Call("sqrt" | "gamma" | "loggamma" | "beta" | "polygamma" | "Ei" | "coth", args):
            yield from ((Kind.EDGE, part) for part in args)
        case tree.Call("factorial", (part,)):
            yield Kind.EDGE, tree.Add((part, _ONE))
        case tree.Relation(left, right) if inner and not has_matrices(node):
            if not (infinity_sign(left) or infinity_sign(right)):
                yield Kind.KINK, difference(left, right)


def _factors(node: Node) -> Iterator[Node]:
    """Parts such that the whole is zero only where one of them is."""
    match node:
        case tree.Mul(factors) if not has_matrices(node):
            for factor in factors:
                yield from _factors(factor)
        case tree.Neg(inner) | tree.Div(inner) | tree.Call("sqrt" | "Abs", (inner,)):
            yield from _factors(inner)
        case tree.Pow(base, exponent) if not has_matrices(base):
            if (power := literal(exponent)) is not None and power > 0:
                yield from _factors(base)
        case tree.Call("log", (inner,)):
            yield difference(inner, _ONE)
        case tree.Call("gamma" | "factorial"):
            pass
        case tree.Call(name) if name in MATRIX_FUNCTIONS and has_matrices(node):
            pass
        case _:
            yield node


def outlines(formula: Node, variable: Variable) -> list[Feature]:
    """The parts that say where an integrand's mass lies, and how fast it waves."""
    found: dict[Feature, None] = {}
    for node, binders, _ in in_context(formula):
        if _is_tame(node, variable):
            continue
        if isinstance(node, tree.Binder) and variable == node.variable:
            continue
        inner = (*binders, node) if isinstance(node, tree.Binder) else binders
        for part in children(node):
            order = degree(part, variable)
            if order in (1, 2) and part != variable and not has_matrices(part):
                found[Feature(Kind.CENTRE, part, inner)] = None
            if order == 1 and isinstance(node, tree.Call) and node.name in ("sin", "cos"):
                found[Feature(Kind.WAVE, part, inner)] = None
            if order == 1 and isinstance(node, tree.Call) and node.name in ("floor", "ceiling"):
                found[Feature(Kind.STAIRS, part, inner)] = None
            if isinstance(node, tree.Add | tree.Sum) and _may_be_bump(part, variable):
                found[Feature(Kind.BUMP, part, inner)] = None
    return list(found)


def _is_tame(node: Node, variable: Variable) -> bool:
    """A polynomial of low degree has no narrow peak."""
    order = degree(node, variable)
    return order is not None and order <= 12


def _may_be_bump(term: Node, variable: Variable) -> bool:
    if isinstance(term, tree.Neg):
        return _may_be_bump(term.operand, variable)
    if _is_tame(term, variable):
        return False
    is_product = isinstance(term, tree.Mul | tree.Div | tree.Pow)
    is_exp = isinstance(term, tree.Call) and term.name == "exp"
    plain = not any(isinstance(part, tree.Integral | tree.Limit) for part in descendants(term))
    return (is_product or is_exp) and plain and not has_matrices(term)
