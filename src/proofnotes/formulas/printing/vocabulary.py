"""The words and signs of each printer. In a template, #1 is the first part and * is all parts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from proofnotes.formulas import tree
from proofnotes.formulas.printing.names import name_spoken, name_text


class Forms(NamedTuple):
    latex: str
    spoken: str


_KNOWN_TO_LATEX = "exp log sin cos tan cot sec csc sinh cosh tanh coth"

FUNCTIONS = {
    **{name: Forms(rf"\{name}(#1)", f"{name} of #1") for name in _KNOWN_TO_LATEX.split()},
    "asin": Forms(r"\arcsin(#1)", "arc sine of #1"),
    "acos": Forms(r"\arccos(#1)", "arc cosine of #1"),
    "atan": Forms(r"\arctan(#1)", "arc tangent of #1"),
    "sqrt": Forms(r"\sqrt{#1}", "the square root of #1"),
    "Abs": Forms(r"\lvert #1 \rvert", "the absolute value of #1"),
    "norm": Forms(r"\lVert #1 \rVert", "the norm of #1"),
    "floor": Forms(r"\lfloor #1 \rfloor", "the floor of #1"),
    "ceiling": Forms(r"\lceil #1 \rceil", "the ceiling of #1"),
    "sign": Forms(r"\operatorname{sgn}(#1)", "the sign of #1"),
    "Max": Forms(r"\max(*)", "the maximum of *"),
    "Min": Forms(r"\min(*)", "the minimum of *"),
    "KroneckerDelta": Forms(r"\delta_{#1,#2}", "the Kronecker delta of #1 and #2"),
    "binomial": Forms(r"\binom{#1}{#2}", "the binomial coefficient #1 choose #2"),
    "factorial": Forms("", "#1 factorial"),
    "gamma": Forms(r"\Gamma(#1)", "gamma of #1"),
    "loggamma": Forms(r"\log \Gamma(#1)", "log gamma of #1"),
    "polygamma": Forms(r"\psi^{(#1)}(#2)", "polygamma of order #1 of #2"),
    "beta": Forms(r"\mathrm{B}(#1, #2)", "the beta function of #1 and #2"),
    "lowergamma": Forms(r"\gamma(#1, #2)", "the lower incomplete gamma of #1 and #2"),
    "uppergamma": Forms(r"\Gamma(#1, #2)", "the upper incomplete gamma of #1 and #2"),
    "zeta": Forms(r"\zeta(*)", "zeta of *"),
    "transpose": Forms("", "#1 transpose"),
    "inverse": Forms("", "#1 inverse"),
    "trace": Forms(r"\operatorname{tr}(#1)", "the trace of #1"),
    "det": Forms(r"\det(#1)", "the determinant of #1"),
    "diag": Forms(r"\operatorname{diag}(#1)", "the diagonal matrix of #1"),
}

# Each construct as terminal text, and as speech.
_PHRASES = {
    "bracket": ("(#1)", "open bracket #1 close bracket"),
    "pi": ("π", "pi"),
    "e": ("e", "e"),
    "euler_gamma": ("euler_gamma", "Euler's constant"),
    "oo": ("∞", "infinity"),
    "index": ("#1[#2]", "#1 sub #2"),
    "plus": ("#1 + #2", "#1 plus #2"),
    "minus": ("#1 - #2", "#1 minus #2"),
    "negative": ("-#1", "minus #1"),
    "times": ("#1·#2", "#1 times #2"),
    "over": ("#1/#2", "#1 over #2"),
    "power": ("#1^#2", "#1 raised to the #2 power"),
    "square": ("#1²", "#1 squared"),
    "call": ("#1(#2)", "#1 of #2"),
    "given": ("#1 | #2", "#1 given #2"),
    "case": ("#1 if #2", "#1 if #2"),
    "otherwise": ("#1 otherwise", "#1 otherwise"),
    "matrix": ("[#1]", "the matrix with rows #1, end matrix"),
    "identity": ("I", "the identity matrix"),
    "zeros": ("0", "zero"),
    "range": ("#1=#2..#3", "#1 from #2 to #3"),
    "Sum": ("Σ[#1] #2", "the sum over #1 of #2"),
    "Product": ("Π[#1] #2", "the product over #1 of #2"),
    "Integral": ("∫[#1] #2", "the integral over #1 of #2"),
    "simplex": ("#1 in simplex(#2)", "#1 in the simplex of size #2"),
    "limit+-": ("lim[#1→#2] #3", "the limit as #1 tends to #2 of #3"),
    "limit+": ("lim[#1→#2+] #3", "the limit as #1 tends to #2 from above of #3"),
    "limit-": ("lim[#1→#2-] #3", "the limit as #1 tends to #2 from below of #3"),
    "at": ("#1 at #2=#3", "#1 at #2 equals #3"),
    "derivative": ("d/d#1 #2", "the derivative with respect to #1 of #2"),
    "p": ("p(#1)", "the probability of #1"),
    "E": ("E[#1]", "the expectation of #1"),
    "Var": ("Var[#1]", "the variance of #1"),
    "Cov": ("Cov[#1]", "the covariance of #1"),
    "=": ("=", "equals"),
    "!=": ("≠", "is not equal to"),
    "<": ("<", "is less than"),
    "<=": ("≤", "is at most"),
    ">": (">", "is greater than"),
    ">=": ("≥", "is at least"),
    "Proportional": ("∝", "is proportional to"),
    "Rounded": ("≈", "is approximately"),
    "Implies": ("⇒", "implies"),
    "Equivalent": ("⇔", "if and only if"),
    "constant": ("#1 + const", "#1 plus a constant"),
    "max": ("argmax[#1] #2", "the maximiser over #1 of #2"),
    "min": ("argmin[#1] #2", "the minimiser over #1 of #2"),
    "remainder": ("#1 + O(#2)", "#1 plus terms of order #2"),
    "independent": ("#1 ⊥ #2", "#1 is independent of #2"),
}


@dataclass(frozen=True)
class Vocabulary:
    """`spell` turns a name's LaTeX into this vocabulary."""

    phrases: Mapping[str, str]
    functions: Mapping[str, str]
    spell: Callable[[str], str]
    brackets_arguments: bool


TEXT = Vocabulary(
    {name: text for name, (text, _) in _PHRASES.items()},
    {"transpose": "#1ᵀ", "inverse": "#1⁻¹", "factorial": "#1!"},
    name_text,
    brackets_arguments=False,
)
SPEECH = Vocabulary(
    {name: spoken for name, (_, spoken) in _PHRASES.items()},
    {name: forms.spoken for name, forms in FUNCTIONS.items()},
    name_spoken,
    brackets_arguments=True,
)


def fill(template: str, parts: Sequence[str]) -> str:
    def part(slot: re.Match[str]) -> str:
        return parts[int(slot[1]) - 1] if slot[1] else ", ".join(parts)

    return re.sub(r"#(\d)|\*", part, template)


def remainder(expansion: tree.Expansion) -> tree.Node:
    """What stands inside the O."""
    variable, point, order = expansion.variable, expansion.point, expansion.order
    if point in (tree.INFINITY, tree.Neg(tree.INFINITY)):
        return tree.Pow(variable, tree.number(-order))
    step = variable if point == tree.number(0) else tree.Add((variable, tree.Neg(point)))
    return step if order == 1 else tree.Pow(step, tree.number(order))
