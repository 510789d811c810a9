"""A tree as LaTeX that KaTeX and Pandoc both read."""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch

import sympy

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.printing.names import bold, name_latex, text_latex
from proofnotes.formulas.printing.precedence import Binding, binding, chained, signed, unmarked
from proofnotes.formulas.printing.vocabulary import FUNCTIONS, fill, remainder
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants

_CONSTANTS = {"pi": r"\pi", "e": "e", "euler_gamma": r"\gamma_{\mathrm{E}}", "oo": r"\infty"}
_SIGNS = {"=": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}
_BIG_SIGNS = {tree.Sum: r"\sum", tree.Product: r"\prod", tree.Integral: r"\int"}
_MOMENTS = {"E": r"\mathbb{E}", "Var": r"\operatorname{Var}", "Cov": r"\operatorname{Cov}"}
_SUPERSCRIPTS = {"transpose": r"^{\top}", "inverse": "^{-1}", "factorial": "!", "factorial2": "!!"}
_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_BARE_FUNCTIONS = ("log", "det", *_TRIGONOMETRIC)
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|lim|left|underbrace)")


@singledispatch
def latex(node: Node) -> str:
    raise UnsupportedError(f"cannot print a {type(node).__name__}")


def _bracket(inner: str, opening: str = "(", closing: str = ")") -> str:
    if _TALL.search(inner):
        return rf"\left{opening} {inner} \right{closing}"
    return f"{opening}{' ' * opening[-1].isalpha()}{inner}{closing}"


def _at_least(level: Binding, node: Node) -> str:
    if isinstance(node, tree.Marked) and node.label:
        return _marked(node, _at_least(level, node.body))
    return latex(node) if binding(node) >= level else _bracket(latex(node))


def _listed(items: Iterable[Node], given: Sequence[Node] = ()) -> str:
    shown = ", ".join(map(latex, items))
    return rf"{shown} \mid {_listed(given)}" if given else shown


def _conditioned(items: Sequence[Node], given: Sequence[Node], fences: str = "()") -> str:
    """Arguments in brackets, with a bar that grows as they do."""
    shown = _listed(items, given)
    if given and _TALL.search(shown):
        shown = rf"{_listed(items)} \;\middle|\; {_listed(given)}"
    return _bracket(shown, *fences)


def _script(node: Node) -> str:
    """A subscript or an exponent, where a short fraction reads best with a slash."""
    match node:
        case tree.Neg(tree.Div() as fraction):
            return "-" + _script(fraction)
        case tree.Div(top, tree.Number() | tree.Variable() as bottom):
            if binding(bottom) is Binding.ATOM and not _TALL.search(latex(top)):
                return f"{_at_least(Binding.PRODUCT, top)}/{latex(bottom)}"
    return latex(node)


# Leaves


@latex.register
def _number(node: tree.Number) -> str:
    if node.typed:
        digits, _, power = node.typed.lower().partition("e")
        return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
    if node.value < 0 or node.value.denominator != 1:
        return latex(tree.number(node.value))
    return str(node.value)


@latex.register
def _constant(node: tree.Constant) -> str:
    return _CONSTANTS[node.name]


@latex.register
def _variable(node: tree.Variable) -> str:
    name = name_latex(node.symbol.name)
    return name if isinstance(node.symbol, sympy.Symbol) else bold(name)


@latex.register
def _indexed(node: tree.Indexed) -> str:
    indices = [_script(index) for index in node.indices]
    subscript = ("" if all(len(i) == 1 and i.isalpha() for i in indices) else ",").join(indices)
    if not isinstance(node.base, tree.Variable):
        return f"{_bracket(latex(node.base))}_{{{subscript}}}"
    name = name_latex(node.base.symbol.name)
    if own := re.fullmatch(r"(.*)_\{([^{}]*)\}", name):
        return f"{own[1]}_{{{own[2]},{subscript}}}"
    return f"{{{name}}}_{{{subscript}}}" if "_" in name else f"{name}_{{{subscript}}}"


@latex.register
def _identity(node: tree.Identity) -> str:
    return r"\mathbf{I}"


@latex.register
def _zeros(node: tree.Zeros) -> str:
    return r"\mathbf{0}"


# Arithmetic


@latex.register
def _add(node: tree.Add) -> str:
    first, *others = node.terms
    parts = [_at_least(Binding.SIGNED, first)]
    for term in others:
        negative, size = signed(term)
        parts += ["-" if negative else "+", _at_least(Binding.OPERATOR, size)]
    return " ".join(parts)


@latex.register
def _neg(node: tree.Neg) -> str:
    return "-" + _at_least(Binding.OPERATOR, node.operand)


@latex.register
def _mul(node: tree.Mul) -> str:
    factors = _flat_factors(node)
    after_operator = any(binding(factor) is Binding.OPERATOR for factor in factors[:-1])
    shown = ""
    for place, factor in enumerate(factors):
        last = place == len(factors) - 1
        text = _at_least(Binding.OPERATOR, factor) if last else _closed(factor)
        if last and _is_bare(factor) and any(map(_is_bare, factors[:-1])):
            text = _closed(factor)
        if last and after_operator and isinstance(unmarked(factor), tree.Sum | tree.Product):
            text = _bracket(text)
        shown += _gap(factors[place - 1], factor, text) + text if place else text
    return shown


def _is_bare(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.name in _BARE_FUNCTIONS


def _flat_factors(node: tree.Mul) -> list[Node]:
    """Inner products lose their brackets, but for a scalar such as x'Ax among matrices."""
    flat: list[Node] = []
    for factor in node.factors:
        if isinstance(factor, tree.Mul) and not _is_scalar_among_matrices(factor, node):
            flat += _flat_factors(factor)
        else:
            flat.append(factor)
    return flat


def _is_scalar_among_matrices(factor: tree.Mul, product: tree.Mul) -> bool:
    others = [each for each in product.factors if each is not factor]
    return shape_of(factor) == SCALAR and all(
        any(shape_of(each) != SCALAR for each in side) for side in (factor.factors, others)
    )


def _closed(node: Node) -> str:
    """A factor that others follow, so that its end must be plain to see."""
    match node:
        case tree.Call(name, (argument,)) if name in _BARE_FUNCTIONS:
            return f"\\{name}{_bracket(latex(argument))}"
        case tree.Pow(tree.Call(_, (argument,))) if head := _function_power(node):
            return head + _bracket(latex(argument))
        case tree.Derivative() | tree.At() if _compact_derivative(node):
            return latex(node)
        case tree.Marked(tree.Call() as body):
            return _marked(node, _closed(body))
        case tree.Marked(tree.Mul(factors) as body) if _closed(factors[-1]) != latex(factors[-1]):
            return _marked(node, _closed(body))
    return _bracket(latex(node)) if isinstance(node, tree.Mul) else _at_least(Binding.PRODUCT, node)


def _gap(before: Node, after: Node, after_text: str) -> str:
    before, after = unmarked(before), unmarked(after)
    digits_first = re.match(r"(\\textcolor\{\w+\}\{|\\underbrace\{)*\d", after_text)
    if digits_first or (isinstance(after, tree.Div) and isinstance(before, tree.Number | tree.Div)):
        return r" \cdot "
    if before == (after.base if isinstance(after, tree.Pow) else after):
        return r" \cdot "
    applied = (tree.Apply, tree.Probability, tree.Moment, tree.Named)
    if isinstance(before, applied) or isinstance(after, applied):
        return r" \, "
    return " "


@latex.register
def _div(node: tree.Div) -> str:
    return rf"\frac{{{latex(node.numerator)}}}{{{latex(node.denominator)}}}"


@latex.register
def _pow(node: tree.Pow) -> str:
    if isinstance(node.base, tree.Call) and (head := _function_power(node)):
        return _applied(head, node.base.args[0])
    return f"{_base(node.base)}^{{{_script(node.exponent)}}}"


def _function_power(node: tree.Pow) -> str | None:
    """The sin² of sin² x. Only whole powers from 2 up, since sin⁻¹ is another function."""
    match node:
        case tree.Pow(tree.Call(name), tree.Number(value)) if name in _TRIGONOMETRIC:
            return f"\\{name}^{{{value}}}" if value.denominator == 1 and value > 1 else None
    return None


def _base(node: Node) -> str:
    """What carries an exponent, a transpose or a factorial sign."""
    inner = unmarked(node)
    shown = latex(node)
    if isinstance(inner, tree.Call) and inner.name in (*_BARE_FUNCTIONS, "exp", "sqrt", "loggamma"):
        return _bracket(shown)
    if binding(node) < Binding.ATOM and not _primed(inner):
        return _bracket(shown)
    is_name = isinstance(inner, tree.Variable | tree.Indexed | tree.Named)
    if is_name and re.search(r"[\^']", shown) and not shown.endswith(")"):
        return _bracket(shown)
    return f"{{{shown}}}" if isinstance(node, tree.Marked) else shown


@latex.register
def _call(node: tree.Call) -> str:
    name, first = node.name, node.args[0]
    if name in _SUPERSCRIPTS:
        return _base(first) + _SUPERSCRIPTS[name]
    if name in _BARE_FUNCTIONS:
        return _applied(f"\\{name}", first)
    if name == "exp" and len(list(descendants(first))) <= 6 and not _TALL.search(_script(first)):
        return f"e^{{{_script(first)}}}"
    if name == "polygamma" and first == tree.number(0):
        return r"\psi" + _bracket(latex(node.args[1]))
    arguments = [latex(argument) for argument in node.args]
    template = FUNCTIONS[name].latex if name in FUNCTIONS else rf"\operatorname{{{name}}}(*)"
    return _filled(template, arguments)


def _applied(head: str, argument: Node) -> str:
    shown = latex(argument)
    return f"{head} {shown}" if _stands_bare(argument) else head + _bracket(shown)


def _stands_bare(argument: Node) -> bool:
    match argument:
        case tree.Div() | tree.Call("binomial"):
            return True
    plain = tree.Variable | tree.Indexed | tree.Number | tree.Constant | tree.Named
    return isinstance(argument, plain | tree.Probability) and binding(argument) is Binding.ATOM


def _filled(template: str, arguments: list[str]) -> str:
    """Fill a function's template, with brackets that grow to fit."""
    if fenced := re.fullmatch(r"(\\l[vVfc]\w+) (.*) (\\r\w+)", template):
        return _bracket(fill(fenced[2], arguments), fenced[1], fenced[3])
    if called := re.fullmatch(r"(.*)\((.*)\)", template):
        return fill(called[1], arguments) + _bracket(fill(called[2], arguments))
    return fill(template, arguments)


@latex.register
def _apply(node: tree.Apply) -> str:
    return name_latex(node.function.__name__) + _bracket(_listed(node.args))


@latex.register
def _piecewise(node: tree.Piecewise) -> str:
    rows = [
        rf"{latex(value)} & \text{{otherwise}}"
        if condition == tree.Truth(True)
        else rf"{latex(value)} & \text{{if }} {latex(condition)}"
        for value, condition in zip(node.values, node.conditions, strict=True)
    ]
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


@latex.register
def _matrix(node: tree.Matrix) -> str:
    rows = [" & ".join(map(_script, row)) for row in node.rows]
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


# Calculus


def _operand(body: Node) -> str:
    return _at_least(Binding.OPERATOR, body)


@latex.register
def _ranged(node: tree.Ranged) -> str:
    sign, variable = _BIG_SIGNS[type(node)], latex(node.variable)
    integral = isinstance(node, tree.Integral)
    if node.lower and node.upper:
        start = _script(node.lower) if integral else f"{variable}={_script(node.lower)}"
        sign += f"_{{{start}}}^{{{_script(node.upper)}}}"
    elif not integral:
        sign += f"_{{{variable}}}"
    return f"{sign} {_operand(node.body)}" + (rf" \, d{variable}" if integral else "")


@latex.register
def _simplex_integral(node: tree.SimplexIntegral) -> str:
    region = rf"\Delta_{{{latex(node.size)}}}"
    return rf"\int_{{{region}}} {_operand(node.body)} \, d{latex(node.variable)}"


@latex.register
def _limit(node: tree.Limit) -> str:
    endless = tree.INFINITY in descendants(node.point)
    one_sided = node.side != "+-" and not endless
    point = f"{_base(node.point)}^{{{node.side}}}" if one_sided else _script(node.point)
    return rf"\lim_{{{latex(node.variable)} \to {point}}} {_operand(node.body)}"


@latex.register
def _at(node: tree.At) -> str:
    if primed := _primed(node):
        return primed
    place = f"{latex(node.variable)} = {_script(node.value)}"
    return rf"\left. {_operand(node.body)} \right|_{{{place}}}"


def _primed(node: Node, place: Node | None = None) -> str | None:
    """h'(x), or h'(a) for that derivative at a."""
    match node:
        case tree.At(tree.Derivative(by=by) as inner, variable, value) if by == variable:
            return _primed(inner, value)
        case tree.Derivative(tree.Apply(function, args), by, order) if args == (by,) and order < 4:
            return name_latex(function.__name__) + "'" * order + _bracket(latex(place or by))
    return None


def _compact_derivative(node: tree.Derivative | tree.At) -> str | None:
    """A derivative that needs no operator in front, as in dL/dx or h'(x)."""
    if (primed := _primed(node)) or isinstance(node, tree.At):
        return primed
    body = node.body
    is_name = isinstance(body, tree.Variable) or (isinstance(body, tree.Named) and not body.args)
    return _leibniz(node, latex(body)) if is_name and shape_of(node.by) == SCALAR else None


def _leibniz(node: tree.Derivative, top: str = "") -> str:
    d = r"\partial " if isinstance(node.by, tree.Indexed) else "d"
    if node.order == 1:
        return rf"\frac{{{d}{top}}}{{{d}{latex(node.by)}}}"
    return rf"\frac{{{d}^{{{node.order}}}{top}}}{{{d}{_base(node.by)}^{{{node.order}}}}}"


@latex.register
def _derivative(node: tree.Derivative) -> str:
    if compact := _compact_derivative(node):
        return compact
    gradient = rf"\nabla_{{{latex(node.by)}}}" + (f"^{{{node.order}}}" if node.order > 1 else "")
    sign = _leibniz(node) if shape_of(node.by) == SCALAR else gradient
    body = latex(node.body)
    whole = isinstance(node.body, tree.Binder) or binding(node.body) >= Binding.FRACTION
    return f"{sign} {body if whole else _bracket(body, '[', ']')}"


# Presentation and probability


@latex.register
def _named(node: tree.Named) -> str:
    name = node.definition.latex
    if shape_of(node) != SCALAR:
        name = bold(name)
    if not node.args:
        return name
    split = len(node.args) - node.definition.conditioned
    return name + _conditioned(node.args[:split], node.args[split:])


@latex.register
def _marked_node(node: tree.Marked) -> str:
    return _marked(node, latex(node.body))


def _marked(node: tree.Marked, body: str) -> str:
    if node.label:
        body = rf"\underbrace{{{body}}}_{{{text_latex(node.label)}}}"
    return rf"\textcolor{{{node.colour}}}{{{body}}}" if node.colour else body


@latex.register
def _probability(node: tree.Probability) -> str:
    return "p" + _conditioned(node.outcomes, node.given)


@latex.register
def _moment(node: tree.Moment) -> str:
    return _MOMENTS[node.name] + _conditioned(node.operands, node.given, "[]")


# Statements


def latex_sides(link: tree.Link) -> tuple[str, str, str]:
    left, right = (_at_least(Binding.RELATION, side) for side in (link.left, link.right))
    match link:
        case tree.Relation(sign=sign):
            return left, _SIGNS[sign], right
        case tree.Proportional():
            return left, r"\propto", right
        case tree.UpToConstant():
            return left, "=", right + r" + \text{const}"
        case tree.SameOptimiser(variable=variable):
            left = _arg(link.left_sense, variable, link.left)
            return left, "=", _arg(link.right_sense, variable, link.right)
        case tree.Optimiser(variable=variable, sense=sense, index=index):
            left = _arg(sense, variable, link.left)
            return f"{_bracket(left)}_{{{latex(index)}}}" if index else left, "=", right
        case tree.Rounded():
            return left, r"\approx", right
        case tree.Expansion():
            return left, "=", f"{right} + O{_bracket(latex(remainder(link)))}"
        case tree.Implies():
            return _clause(link.left), r"\Longrightarrow", _clause(link.right)
    return _clause(link.left), r"\Longleftrightarrow", _clause(link.right)


def _clause(node: Node) -> str:
    return (
        latex(node) if isinstance(node, tree.And | tree.Or) else _at_least(Binding.RELATION, node)
    )


def _arg(sense: str, variable: Node, body: Node) -> str:
    return rf"\operatorname*{{arg\,{sense}}}_{{{latex(variable)}}} \, {_operand(body)}"


@latex.register
def _link(node: tree.Link) -> str:
    return " ".join(latex_sides(node))


@latex.register
def _and(node: tree.And) -> str:
    if chain := chained(node):
        return " ".join([latex(chain[0].left), *(" ".join(latex_sides(r)[1:]) for r in chain)])
    return r" \text{ and } ".join(_at_least(Binding.RELATION, part) for part in node.parts)


@latex.register
def _or(node: tree.Or) -> str:
    return r" \text{ or } ".join(_at_least(Binding.RELATION, part) for part in node.parts)


@latex.register
def _not(node: tree.Not) -> str:
    return r"\text{not } " + _bracket(latex(node.operand))


@latex.register
def _truth(node: tree.Truth) -> str:
    return text_latex(str(node.value).lower())


@latex.register
def _for_all(node: tree.ForAll) -> str:
    body, index = _at_least(Binding.RELATION, node.body), latex(node.variable)
    if node.lower and node.upper:
        return rf"{body} \text{{ for }} {index} = {latex(node.lower)}, \dots, {latex(node.upper)}"
    return rf"{body} \text{{ for all }} {index}"


@latex.register
def _property(node: tree.Property) -> str:
    words = " has full rank" if node.name == "full_rank" else f" is {node.name.replace('_', ' ')}"
    return f"{latex(node.matrix)} {text_latex(words)}"


@latex.register
def _convergence(node: tree.Convergence) -> str:
    return f"{latex(node.operand)} {text_latex(' is finite' if node.finite else ' diverges')}"


@latex.register
def _independent(node: tree.Independent) -> str:
    first, second = (
        _bracket(_listed(side)) if len(side) > 1 else _listed(side)
        for side in (node.first, node.second)
    )
    return rf"{first} \perp {second}" + (rf" \mid {_listed(node.given)}" if node.given else "")
