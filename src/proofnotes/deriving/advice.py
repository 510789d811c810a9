"""What to tell an author whose line fails for a common misunderstanding of the notation."""

from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, free_variables

ON_A_COMPUTED_LINE = (
    "A move computed this line. Add the condition that it needs to `given`, or state the line."
)
ON_ANTIDERIVATIVES = (
    "An Integral without limits covers all values. Write an antiderivative with limits, as in "
    "Integral(f(t), (t, 0, x)), or claim that its Derivative is f."
)
_ON_DECIMALS = "A decimal is exact. For a rounded value, use d.approximately."


def advice_on(claim: Node) -> str:
    match claim:
        case tree.Relation(_, tree.Number(_, str()) | tree.Neg(tree.Number(_, str())), "="):
            return _ON_DECIMALS
    unlimited = (
        part.variable
        for part in descendants(claim)
        if isinstance(part, tree.Integral) and part.lower is None
    )
    is_antiderivative = not set(unlimited).isdisjoint(free_variables(claim))
    return ON_ANTIDERIVATIVES if is_antiderivative and not is_probabilistic(claim) else ""
