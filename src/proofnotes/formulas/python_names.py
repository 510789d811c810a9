"""The names that a stated formula may use without importing them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.functions import MATRIX_FUNCTIONS, SCALAR_FUNCTIONS
from proofnotes.formulas.marks import coloured
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import substitute

BAR = object()  # the | of p(a | b), among the arguments

CONSTANTS = {
    "pi": tree.Constant("pi"),
    "oo": tree.INFINITY,
    "e": tree.Constant("e"),
    "EulerGamma": tree.Constant("euler_gamma"),
}

_ALIASES = {
    "abs": "Abs",
    "ln": "log",
    "ceil": "ceiling",
    "tr": "trace",
    "inv": "inverse",
    "max": "Max",
    "min": "Min",
    "Trace": "trace",
    "Determinant": "det",
    "Inverse": "inverse",
    "Transpose": "transpose",
}

_RELATIONS: dict[str, tree.Comparison] = {
    "Eq": "=",
    "Ne": "!=",
    "Lt": "<",
    "Le": "<=",
    "Gt": ">",
    "Ge": ">=",
}


def _formulas(values: Any) -> tuple[Node, ...]:
    values = values if isinstance(values, tuple) else (values,)
    for value in values:
        if not isinstance(value, Node):
            found = "a bar" if value is BAR else repr(value)
            raise FormulaError(f"{found} stands where a formula should")
    return values


def _variable(value: object) -> Variable:
    if not isinstance(value, Variable):
        raise FormulaError("a sum, an integral, a limit or a substitution needs a plain symbol")
    return value


def _call(name: str, *args: object) -> Node:
    counts = getattr(SCALAR_FUNCTIONS.get(name), "nargs", sympy.FiniteSet(1))
    if name == "log" and len(args) == 2:
        return tree.Div(_call(name, args[0]), _call(name, args[1]))
    if name == "beta" and len(args) == 1:
        raise FormulaError("the beta function takes 2 arguments; for a product write beta*(...)")
    if not args or (name not in ("Max", "Min") and len(args) not in counts):
        raise FormulaError(f"{name} does not take {len(args)} arguments")
    return tree.Call(name, _formulas(args))


def _ranged(kind: type[tree.Ranged], body: Node, first: Any, *others: Any) -> Node:
    """Each range is (symbol, lower, upper) or a symbol alone. The first is the innermost."""
    for limits in (first, *others):
        variable, *ends = _formulas(limits)
        if len(ends) not in (0, 2):
            raise FormulaError("a range is (symbol, lower, upper)")
        body = kind(_formulas(body)[0], _variable(variable), *ends)
    return body


def _derivative(body: Node, first: Node, *others: Node) -> Node:
    for by in _formulas((first, *others)):
        if isinstance(by, tree.Number) and isinstance(body, tree.Derivative) and by.value >= 1:
            body = tree.Derivative(body.body, body.by, int(by.value))
        else:
            body = tree.Derivative(body, by if isinstance(by, tree.Indexed) else _variable(by))
    return body


def _limit(body: Node, variable: Node, point: Node, side: Any = "+-") -> Node:
    if side not in ("+", "-", "+-"):
        raise FormulaError(f"a limit's side is '+', '-' or '+-', not {side!r}")
    return tree.Limit(body, _variable(variable), point, side)


def _split(args: tuple[object, ...]) -> tuple[tuple[Any, ...], tuple[Node, ...]]:
    bar = args.index(BAR) if BAR in args else len(args)
    return args[:bar], _formulas(args[bar + 1 :])


def _probability(*args: object) -> Node:
    outcomes, given = _split(args)
    if any(isinstance(each, tree.Add | tree.Mul | tree.Div) for each in outcomes):
        raise FormulaError("p(...) is a probability; for a product write p*(...)")
    return tree.Probability(_formulas(outcomes), given)


def _moment(name: Any, *args: object) -> Node:
    operands, given = _split(args)
    if len(operands) != (2 if name == "Cov" else 1):
        raise FormulaError(f"{name} does not take {len(operands)} arguments")
    return tree.Moment(name, _formulas(operands), given)


def _independent(*args: object) -> Node:
    sides, given = _split(args)
    if len(sides) != 2:
        raise FormulaError("write independent(a, b | c), with brackets round a group: (a, b)")
    return tree.Independent(_formulas(sides[0]), _formulas(sides[1]), given)


def _piecewise(*branches: tuple[Node, Node]) -> Node:
    values, conditions = zip(*branches, strict=True)
    return tree.Piecewise(_formulas(values), _formulas(conditions))


def _relation(sign: tree.Comparison, left: Node, right: Node) -> Node:
    return tree.Relation(left, right, sign)


def _in_variables(kind: Any, left: Node, right: Node, first: Node, *others: Node) -> Node:
    return kind(left, right, tuple(map(_variable, (first, *others))))


CONSTRUCTS: dict[str, Callable[..., Node]] = {
    **{name: partial(_call, name) for name in (*SCALAR_FUNCTIONS, *MATRIX_FUNCTIONS)},
    **{alias: partial(_call, name) for alias, name in _ALIASES.items()},
    **{name: partial(_moment, name) for name in ("E", "Var", "Cov")},
    **{
        name: partial(tree.Property, name)
        for name in ("symmetric", "positive_definite", "invertible", "full_rank")
    },
    "digamma": partial(_call, "polygamma", tree.number(0)),
    "trigamma": partial(_call, "polygamma", tree.number(1)),
    **{name: partial(_relation, sign) for name, sign in _RELATIONS.items()},
    "Rational": tree.Div,
    "Sum": partial(_ranged, tree.Sum),
    "Product": partial(_ranged, tree.Product),
    "Integral": partial(_ranged, tree.Integral),
    "SimplexIntegral": lambda body, family, size: tree.SimplexIntegral(
        body, _variable(family), size
    ),
    "Derivative": _derivative,
    "Limit": _limit,
    "Subs": lambda body, variable, value: tree.At(body, _variable(variable), value),
    "replace": lambda body, variable, value: substitute(body, {_variable(variable): value}),
    "Piecewise": _piecewise,
    "Matrix": lambda rows: tree.Matrix(tuple(map(_formulas, rows))),
    "Identity": tree.Identity,
    "ZeroMatrix": tree.Zeros,
    "p": _probability,
    "independent": _independent,
    "forall": partial(_ranged, tree.ForAll),
    "implies": tree.Implies,
    "iff": tree.Equivalent,
    "proportional": partial(_in_variables, tree.Proportional),
    "up_to_constant": partial(_in_variables, tree.UpToConstant),
    "finite": lambda operand: tree.Convergence(operand, finite=True),
    "diverges": lambda operand: tree.Convergence(operand, finite=False),
    "coloured": coloured,
    "labelled": lambda body, label: tree.Marked(body, label=label),
}
# SymPy's functions of these names would work the line out before the reader could see it.
CONSTRUCTS |= {
    "diff": CONSTRUCTS["Derivative"],
    "integrate": CONSTRUCTS["Integral"],
    "limit": CONSTRUCTS["Limit"],
    "summation": CONSTRUCTS["Sum"],
    "sum": CONSTRUCTS["Sum"],
    "product": CONSTRUCTS["Product"],
}
# As in A.inv() and f.subs(x, 0).
METHODS = {
    **{name: CONSTRUCTS[name] for name in ("inv", "det", "trace", "transpose", "norm", "diff")},
    "subs": CONSTRUCTS["replace"],
}
