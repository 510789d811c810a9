"""Why a link that fails may still be what its author meant. With no annotation, any doubt wins."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.latex.items import Kind, flattened, spell
from proofnotes.formulas.latex.sketch import name_of, names_in
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    descendants,
    free_variables,
    is_family,
    replace_parts,
    substitute,
)
from proofnotes.proofreading.cases import Case
from proofnotes.proofreading.chains import Side
from proofnotes.proofreading.claims import rounding
from proofnotes.proofreading.claims.posing import Posed
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.definitions import is_head
from proofnotes.proofreading.examining import Trial, verdict_on
from proofnotes.proofreading.links import is_worked_out

# A reason made of these words appeals to nothing but algebra.
_ALGEBRA = re.compile(
    r"""(algebra\w*|arithmetic|expand\w*|simplif\w+|rearrang\w+|factor\w*|collect\w*|combin\w+|
    complet\w+|cancel\w*|distribut(e|es|ing)|group\w*|regroup\w*|multipl\w+|divid\w+|swap\w*|
    split\w*|pull\w*|take|taking|logs?|logarithms?|exponents?|powers?|squares?|common|
    denominators?|numerators?|fractions?|terms?|like|out|the|a|of|and|by|together|brackets|up|
    differentiat\w+|integrat\w+|chain|product|quotient|rules?|sums?|constants?|discard\w*|drop\w*|throw|away|\d+)""",
    re.VERBOSE,
)
_WEIGHTS = re.compile(r"\{*(w|p|q|r|\\(pi|theta|alpha|gamma|lambda|omega|phi))\b")
_SPECIAL_MATRIX = re.compile(r"(\\\w+\{)*[HMPQUV]\b")
_ORDER_MATTERS = ("Abs", "sqrt", "Max", "Min", "sign", "norm")
_ONE = tree.number(1)


def doubts_from_the_text(case: Case, number: int, link: tree.Link, trial: Trial) -> Iterator[str]:
    posed, side = trial.posed, case.sides[number]
    if isinstance(link, tree.Implies | tree.Equivalent):
        yield "an implication may draw on more than the line before it"
    if isinstance(link, tree.Optimiser | tree.SameOptimiser | tree.Expansion):
        yield "it may rest on conditions that the text gives in words"
    if posed.setting.graph is not None:
        yield "it does not hold for every joint distribution; declare the model or the independence"
    if lone := posed.lone_symbols:
        yield f"only one side has {', '.join(lone[:4])}, which the document may define in words"
    if _is_stated(case, number, link):
        yield "the first link of a chain may be a definition, or an equation to solve"
    if isinstance(link, tree.Relation) and link.sign != "=" and names_in(link):
        yield "an inequality may state a condition, or rest on one"
    has_unknown = bool(free_variables(posed.claim)) and not trial.used
    if has_unknown and _has_nothing_to_work_out(case, number, link):
        yield "both sides are as simple as can be, so it may be an equation to solve"
    if cited := _cited(side):
        yield f"it cites a reason: {cited}"
    if side.pieced or case.sides[number - 1].pieced:
        yield "a side runs over rows that no operator joins"
    names = set(names_in(link))
    for constrained, source in case.context.constraints:
        if constrained <= names:
            yield f"the equation on line {source.line} may be what makes it hold"
    yield from _doubts_from_names(link, posed)


def _is_stated(case: Case, number: int, link: tree.Link) -> bool:
    """Whether the link may set its sides equal, rather than work one out from the other."""
    if case.sides[number].sign == ":=":
        return True
    opens = number == 1 or case.sides[number - 1].sign == r"\sim"
    if not set(names_in(link)) - {"e", r"\pi"}:
        # Between plain numbers, 0 = 1 is a contradiction on purpose, and ≡ a congruence.
        plain = all(isinstance(side, tree.Number) for side in (link.left, link.right))
        return (plain and opens) or case.sides[number].sign == r"\equiv"
    if not opens:
        return False
    worked = isinstance(link.left, tree.Derivative | tree.Integral | tree.Limit | tree.Product)
    worked |= is_worked_out(link.left, case.context.definitions) and bool(names_in(link.right))
    summed = (
        isinstance(link.left, tree.Sum)
        and link.left.upper is not None
        and not isinstance(link.right, tree.Sum)
    )
    carries_on = (
        len(case.sides) > 2
        and case.sides[2].starts_row
        and case.sides[2].sign == case.sides[1].sign
    )
    worked |= isinstance(case.sketches[0], tree.Integral)
    typed = case.sketches[number] or link.right
    closed = not any(isinstance(part, tree.Derivative) for part in descendants(typed))
    return case.in_implication or not (
        (worked and closed) or summed or (carries_on and len(set(names_in(link.left))) > 1)
    )


def _has_nothing_to_work_out(case: Case, number: int, link: tree.Link) -> bool:
    """As in y = 3x + 2 = 5x - 4. The same terms again, once worked out, are a copy."""
    left, right = _monomials(link.left), _monomials(link.right)
    before = case.sketches[max(0, number - 2)]
    is_copy = left == right and number > 1 and before is not None and not is_head(before)
    return bool(left and right) and not is_copy


def _monomials(side: Node) -> set[frozenset[Node]] | None:
    """None unless the side is a polynomial in plain symbols, with its like terms put together."""
    monomials = []
    for term in side.terms if isinstance(side, tree.Add) else (side,):
        term = term.operand if isinstance(term, tree.Neg) else term
        factors = term.factors if isinstance(term, tree.Mul) else (term,)
        factors = factors[isinstance(factors[0], tree.Number) :]
        bases = [
            each.base
            if isinstance(each, tree.Pow) and isinstance(each.exponent, tree.Number)
            else each
            for each in factors
        ]
        if len(set(filter(name_of, bases))) < len(bases):
            return None
        monomials.append(frozenset(factors))
    return set(monomials) if len(set(monomials)) == len(monomials) else None


def _cited(side: Side) -> str:
    texts = [
        each.text if each.kind in (Kind.TEXT, Kind.REMARK) else spell([each])
        for each in flattened(side.remarks)
        if each.kind is not Kind.GROUP
    ]
    words = re.findall(r"[^\s(),.;]+", " ".join(texts).lower())
    return "" if all(map(_ALGEBRA.fullmatch, words)) else " ".join(" ".join(texts).split())[:60]


def _doubts_from_names(link: tree.Link, posed: Posed) -> Iterator[str]:
    parts = list(descendants(posed.claim))
    free = free_variables(posed.claim)
    matrices = [each for each in posed.implicit if isinstance(each.symbol, sympy.MatrixSymbol)]
    has_sums = matrices or any(isinstance(part, tree.Sum) for part in parts)
    for variable in free:
        name = variable.symbol.name
        if has_sums and re.search(r"\\hat|\*|\\bar.*_", name) and not name.startswith(r"\text"):
            yield f"{show(variable)} may be an estimate, with properties of its own"
        if has_sums and re.fullmatch(r"\{*(e|\\(var)?epsilon)\}*", name):
            yield f"{show(variable)} may be residuals, with properties of their own"
        if name in ("i", "j") and any(
            isinstance(part, tree.Pow | tree.Mul) and variable in children(part) for part in parts
        ):
            yield f"{name} may be the imaginary unit"
        if name in ("d", r"\Delta", r"\partial") and any(
            isinstance(part, tree.Mul) and variable in part.factors[:-1] for part in parts
        ):
            yield f"{show(variable)} may be an operator"
    for matrix in matrices:
        if _SPECIAL_MATRIX.match(matrix.symbol.name):
            yield f"{show(matrix)} may be orthogonal, or a projection"
    if any(isinstance(part, tree.Apply) for part in parts):
        yield "it has a function that the document does not give a formula for"
    if any(isinstance(part, tree.Derivative) for part in parts) and matrices:
        yield "a gradient may be laid out as a row or as a column"


def doubts_from_rounding(posed: Posed, approximate: bool, strict: bool) -> Iterator[str]:
    claim = posed.claim
    if not (isinstance(claim, tree.Relation) and claim.sign == "="):
        return
    if approximate and free_variables(claim):
        yield "an approximation does not say how close it is"
    near = [rounding.to_printed_precision(claim, approximate=approximate, inputs=True)]
    if not strict:
        near.append(rounding.within_any_rounding(claim))
        near.append(rounding.within_a_tenth(claim) if approximate else None)
    if any(each and verdict_on(each, posed.setting).status.passes for each in near):
        yield "its last digit is off, which cutting off or earlier rounding may explain"


def doubts_from_other_claims(case: Case, posed: Posed, *, domains: bool) -> Iterator[str]:
    """The link holds after all, if it is read a little more loosely or on a smaller domain."""
    claim = posed.claim
    if isinstance(claim, tree.Proportional | tree.UpToConstant):
        for variable in posed.other_variables:
            shared = all(variable in free_variables(side) for side in (claim.left, claim.right))
            if (
                shared
                and verdict_on(replace(claim, variables=(variable,)), posed.setting).status.passes
            ):
                name = show(variable)
                yield f'it holds as a function of {name} alone; if so, add "check: in {name}"'
    if not domains:
        return
    for extra, words in _other_domains(posed):
        if verdict_on(
            claim, replace(posed.setting, given=(*posed.setting.given, *extra))
        ).status.passes:
            yield f"it holds where {words}, but not for all positive values; declare the condition"
    if case.context.binary:
        yield from doubts_from_binary_data(posed)


def _other_domains(posed: Posed) -> Iterator[tuple[list[Node], str]]:
    symbols = [each for each in posed.implicit if isinstance(each.symbol, sympy.Symbol)]
    numbers = [each for each in symbols if not each.symbol.is_integer]
    parts = list(descendants(posed.claim))
    families = [each for each in posed.implicit if is_family(each)]
    branching = any(
        isinstance(part, tree.Piecewise | tree.Integral | tree.Limit)
        or getattr(part, "name", "") in _ORDER_MATTERS
        or (isinstance(part, tree.Call) and part.name.startswith(("a", "floor", "ceil")))
        or (isinstance(part, tree.Pow) and not isinstance(part.exponent, tree.Number))
        or part == tree.INFINITY
        for part in parts
    )
    if branching and numbers:
        yield [tree.Relation(each, _ONE, "<") for each in numbers], "all values are below 1"
        yield [tree.Relation(each, _ONE, ">") for each in numbers], "all values are above 1"
        for order in (symbols, symbols[::-1]) if len(symbols) > 1 else ():
            yield (
                [tree.Relation(*pair, "<") for pair in pairwise(order)],
                " < ".join(map(show, order)),
            )
    counts = [each for each in numbers if each.symbol.name in "nmkjN"]
    if counts and any(
        getattr(part, "name", "") in ("sin", "cos", "floor", "ceiling") for part in parts
    ):
        yield (
            [tree.Relation(tree.Call("floor", (each,)), each) for each in counts],
            "its counts are whole",
        )
    named = {each.symbol.name: each for each in numbers}
    if "p" in named and "q" in named:
        yield [tree.Relation(tree.Add((named["p"], named["q"])), _ONE)], "p + q = 1"
    for total in (part for part in parts if isinstance(part, tree.Sum) and part.upper):
        for family in families:
            member = tree.Indexed(family, (total.variable,))
            if member in parts and _WEIGHTS.match(family.symbol.name):
                yield (
                    [tree.Relation(replace(total, body=member), _ONE)],
                    f"{show(family)} sums to 1",
                )
    square = [
        each
        for each in posed.implicit
        if isinstance(each.symbol, sympy.MatrixSymbol) and each.symbol.is_square
    ]
    if square:
        yield (
            [tree.Property("positive_definite", each) for each in square],
            "its square matrices are symmetric",
        )


def doubts_from_binary_data(posed: Posed) -> Iterator[str]:
    """Where y is 0 or 1, y² = y, and much else that fails for other values."""
    claim = posed.claim
    data = [
        each
        for each in posed.implicit
        if re.match(r"\{*[xyztXYZI]\b", each.symbol.name.replace("_", " "))
        and not isinstance(each.symbol, sympy.MatrixSymbol)
    ]
    for variable in data:
        if isinstance(variable.symbol, sympy.IndexedBase):

            def bit(part: Node, family: Variable = variable) -> Node | None:
                if isinstance(part, tree.Indexed) and part.base == family:
                    return tree.Piecewise(
                        (_ONE, tree.number(0)), (tree.Relation(part, _ONE, ">"), tree.Truth(True))
                    )
                return None

            cases = [replace_parts(claim, bit)]
        elif variable in getattr(claim, "variables", ()):
            continue
        else:
            cases = [substitute(claim, {variable: tree.number(value)}) for value in (0, 1)]
        if all(verdict_on(each, posed.setting).status.passes for each in cases):
            yield f"it holds where {show(variable)} is 0 or 1, but not for all values; declare that"
