"""A line holds other symbols fixed while it varies one. Its reader must expect that too.

Given y = x², nobody reads dy/dx as 0. Nor is the sum of a symbol x_i over i read as N x_i.
"""

from collections.abc import Iterator, Sequence

from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables, is_family, unfold

_INDEX_NAMES = frozenset("ijklmnt")


def variations(claim: Node) -> Iterator[tuple[Variable, Node]]:
    """Each variable that the claim varies, with the part in which it does so."""
    for part in descendants(unfold(claim)):
        match part:
            case tree.Binder(body, variable):
                yield variable, body
            case tree.Derivative(body, by):
                yield free_variables(by)[0], body
            case tree.Proportional(variables=variables) | tree.UpToConstant(variables=variables):
                yield from ((variable, part) for variable in variables)
            case tree.SameOptimiser(variable=variable) | tree.Expansion(variable=variable):
                yield variable, part
            case tree.Optimiser(objective, variable=variable):
                yield variable, objective


def refuse_hidden_dependence(
    claim: Node, given: Sequence[Node], random: Sequence[Variable] = ()
) -> None:
    _refuse_unclear_range(claim, given)
    ties = [(each, _tied_by(each)) for each in given]
    for _, tied in ties:  # y = t and t = x tie y to x
        for _, others in ties:
            if tied & others and min(len(tied), len(others)) > 1:
                tied |= others
                others |= tied
    means = (each for each in descendants(unfold(claim)) if isinstance(each, tree.Moment))
    averaged = [(each, tree.And(mean.operands)) for mean in means for each in random]
    for variable, part in (*variations(claim), *averaged):
        for fixed in free_variables(part):
            if fixed == variable:
                continue
            tie = next((each for each, tied in ties if {variable, fixed} <= tied), None)
            if tie or (variable not in random and _has_subscript(fixed, variable)):
                raise FormulaError(_explanation(printed(variable).text, printed(fixed).text, tie))


def _refuse_unclear_range(claim: Node, given: Sequence[Node]) -> None:
    """Under the condition x > 0, an integral over all x would read as one over those alone."""
    if is_probabilistic(claim):  # there, such a condition is the variable's support
        return
    for part in descendants(unfold(claim)):
        if isinstance(part, tree.Integral) and part.lower is None:
            for each in given:
                if isinstance(each, tree.Relation) and part.variable in (each.left, each.right):
                    raise FormulaError(
                        f"this integral covers all values, and not only {printed(each).text}: "
                        "give its limits"
                    )


def _explanation(varied: str, fixed: str, tie: Node | None) -> str:
    start = f"this line varies {varied} and holds {fixed} fixed"
    if tie is None:
        return f"{start}, but that reads as a member of a family: declare an IndexedBase"
    return (
        f"{start}, but the condition {printed(tie).text} ties them together. To let one follow the "
        "other, use d.define or replace(...); to put a value in afterwards, use Subs(...)"
    )


def _tied_by(condition: Node) -> set[Variable]:
    """The variables of an equation, but for those that only say how long its sums are."""
    if isinstance(condition, tree.And | tree.Or):
        return set().union(*(tied for tied in map(_tied_by, condition.parts) if len(tied) > 1))
    equation = condition
    while isinstance(equation, tree.ForAll):
        equation = equation.body
    if not isinstance(equation, tree.Relation) or equation.sign != "=":
        return set()
    if is_probabilistic(equation):
        return set()
    parts = list(descendants(unfold(equation)))
    lengths = {each.upper for each in parts if isinstance(each, tree.Sum | tree.Product)}
    written = set(parts) - lengths
    return {each for each in free_variables(condition) if each in written}


def _has_subscript(symbol: Variable, index: Variable) -> bool:
    subscript = symbol.symbol.name.partition("_")[2].strip("{}").replace(",", "")
    is_indices = len(subscript) <= 2 and set(subscript) <= _INDEX_NAMES
    return is_indices and index.symbol.name in subscript and not is_family(symbol)
