"""The link that two sides of a chain make, under one reading."""

from collections.abc import Sequence

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.latex import statements
from proofnotes.formulas.latex.choices import Choices
from proofnotes.formulas.latex.items import spell
from proofnotes.formulas.latex.scope import product
from proofnotes.formulas.latex.sketch import CONSTANT_TERM, Use, name_of, names_in
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, descendants
from proofnotes.proofreading.antiderivatives import CONSTANTS, by_derivatives
from proofnotes.proofreading.cases import Case, read_side
from proofnotes.proofreading.chains import Side
from proofnotes.proofreading.claims.densities import family_named
from proofnotes.proofreading.claims.opaque import UNCERTAIN
from proofnotes.proofreading.claims.showing import show
from proofnotes.proofreading.definitions import Definitions, definition_of, key_of, written_out


def read_link(case: Case, number: int, choices: Choices) -> tree.Link:
    if number == 0:
        premise, conclusion = (
            _statement(case, sides, choices) for sides in (case.premise, case.sides)
        )
        return (tree.Equivalent if case.connective == r"\iff" else tree.Implies)(
            premise, conclusion
        )
    left = read_side(case.sides[number - 1], case.usage, choices, "left")
    right = read_side(case.sides[number], case.usage, choices, "right")
    link = statements.link(left, case.sides[number].sign, right)
    if isinstance(link, tree.Rounded):
        return tree.Relation(left, right)
    if (
        isinstance(link, tree.Proportional)
        and _is_logarithmic(case)
        and choices.pick("∝ may mean equal up to a constant")
    ):
        return tree.UpToConstant(left, right, ())
    is_equation = isinstance(link, tree.Relation) and link.sign == "="
    if is_equation or isinstance(link, tree.UpToConstant):
        return (
            by_derivatives(link, case.sketches)
            or (is_equation and _with_named_constant(case, link, choices))
            or link
        )
    return link


def has_form_of_definition(case: Case, number: int) -> bool:
    """Whether the link gives a name its formula, rather than work out a term that has one."""
    left, right = case.sketches[0], case.sketches[number]
    if _is_given_value(case, number):
        return True
    if number != 1 or case.sides[1].sign not in ("=", r"\equiv", r"\propto"):
        return False
    if left is None or right is None or definition_of(left, right, None) is None:
        return False
    if any(isinstance(part, Use) and family_named(part) for part in descendants(left)):
        return False
    if all(
        any(isinstance(part, UNCERTAIN) for part in descendants(side)) for side in (left, right)
    ):
        return False
    return case.context.defined or not is_worked_out(left, case.context.definitions)


def _is_given_value(case: Case, number: int) -> bool:
    """Whether the link is the last of a = b = 1."""
    *names, value = case.sketches[: number + 1]
    if number < 2 or any(side.sign != "=" for side in case.sides[1 : number + 1]):
        return False
    return isinstance(value, tree.Number) and all(each and name_of(each) for each in names)


def is_worked_out(side: Node, definitions: Definitions) -> bool:
    """Whether the side is a derivative, a log or a value of a function that has been defined."""
    inner = side
    while isinstance(inner, tree.Derivative | tree.Call):
        inner = next(children(inner))
    if inner is side and not isinstance(side, Use):
        return False
    is_general = isinstance(side, Use) and not side.primes and all(map(name_of, side.args))
    known = definitions.get(key_of(inner), ())
    usable = (each for each in known if not each.later and not each.is_value)
    try:
        return not is_general and any(written_out(side, each) != side for each in usable)
    except FormulaError:
        return False


def _statement(case: Case, sides: Sequence[Side], choices: Choices) -> Node:
    """What a chain says as a whole: its first link, or its two ends if all are equalities."""
    if len(sides) < 2 or not sides[0].items:
        raise FormulaError("an implication needs an equation or an inequality on both sides")
    ends = (sides[0], sides[1] if sides is case.sides else sides[-1])
    if sides is not case.sides and len(sides) > 2 and any(side.sign != "=" for side in sides[1:]):
        raise FormulaError("the premise is a chain of several relations")
    left, right = (read_side(side, case.usage, choices, "line") for side in ends)
    link = statements.link(left, sides[1].sign, right)
    if not isinstance(link, tree.Relation):
        raise FormulaError("only equations and inequalities can be checked in an implication")
    return link


def _with_named_constant(case: Case, link: tree.Link, choices: Choices) -> tree.Link | None:
    """A c from nowhere, added to the right side or in front of it, is some constant."""
    for constant in CONSTANTS:
        name = constant.symbol.name
        declared = name in case.context.declarations.domains or name in case.context.definitions
        if name in names_in(link.left) or (
            declared and not choices.pick(f"{name} may be any constant")
        ):
            continue
        if sum(part == constant for part in descendants(link.right)) != 1:
            continue
        match link.right:
            case tree.Add((*_, last)) if last == constant and name != "K":
                choices.assume(f"{name} is some constant")
                return tree.UpToConstant(
                    link.left, statements.without_constant(link.right, constant), ()
                )
            case tree.Mul((first, *others)) if first == constant and _is_density(case):
                choices.assume(f"{name} is some constant")
                return tree.Proportional(link.left, product(others), ())
    return None


def _is_density(case: Case) -> bool:
    return isinstance(case.sketches[0], tree.Probability)


def _is_logarithmic(case: Case) -> bool:
    """Whether the chain works out a log-likelihood, or the like."""
    head = case.sketches[0]
    is_derivative = isinstance(head, tree.Derivative) or bool(getattr(head, "primes", 0))
    return (
        head is not None
        and not is_derivative
        and (
            any(getattr(part, "name", "") == "log" and key_of(part) for part in descendants(head))
            or not {r"\ell", "l", "L", r"\mathcal{L}"}.isdisjoint(names_in(head)[:1])
        )
    )


def loosened(case: Case, number: int, link: tree.Link) -> tree.Link | None:
    """Once a chain has dropped constants, its = often means no more than ∝ or "+ const" did."""
    if not (isinstance(link, tree.Relation) and link.sign == "="):
        return None
    sketches = [each for each in case.sketches if each is not None]
    if CONSTANT_TERM.symbol.name in names_in(*sketches) or _is_logarithmic(case):
        return tree.UpToConstant(link.left, link.right, ())
    if any(side.sign == r"\propto" for side in case.sides):
        return tree.Proportional(link.left, link.right, ())
    return None


def sides_at(case: Case, number: int) -> tuple[str, str]:
    """The two sides as they were read, or as they were typed where they could not be."""
    if number == 0:
        left, right = (_shown_statement(case, sides) for sides in (case.premise, case.sides))
    else:
        left, right = (
            _typed([case.sides[n]]) if (sketch := case.sketches[n]) is None else show(sketch)
            for n in (number - 1, number)
        )
    return left, right


def _shown_statement(case: Case, sides: Sequence[Side]) -> str:
    try:
        return show(_statement(case, sides, Choices()))
    except FormulaError:
        return _typed(sides)


def _typed(sides: Sequence[Side]) -> str:
    return (
        " ".join(f"{side.sign} {spell(side.items)}" for side in sides)
        .removeprefix(sides[0].sign)
        .strip()
    )
