"""Small slips in a checked line: a sign, a factor and an exponent."""

from dataclasses import replace

from proofnotes.formulas import tree
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.walk import descendants, replace_parts

TWO = tree.number(2)


def mutants(claim):
    """Each mutant of a statement, by the name of its slip."""
    match claim:
        case tree.Convergence(finite=finite):
            return {"opposite": replace(claim, finite=not finite)}
        case tree.Independent(first):
            return {"of itself": replace(claim, second=first)}
        case tree.Link(_, tree.Statement() as right):
            return {slip: replace(claim, right=each) for slip, each in mutants(right).items()}
        case tree.Link(_, right):
            slips = {"sign": _sign(right), "factor": _factor(right), "exponent": _exponent(right)}
            return {slip: replace(claim, right=each) for slip, each in slips.items() if each}
    raise NotImplementedError(f"no mutants for a {type(claim).__name__}")


def _change_first(node, kind, change):
    """Change the outermost part of this kind, leaving limits, indices and events alone."""
    target = next((part for part in _arithmetic_parts(node) if isinstance(part, kind)), None)
    return target and replace_parts(node, lambda part: change(part) if part is target else None)


def _arithmetic_parts(node):
    fixed = set()
    for part in descendants(node):
        if isinstance(part, tree.Binder):
            outside = (each for each in vars(part).values() if each is not part.body)
        elif isinstance(part, tree.Indexed | tree.Probability | tree.Identity | tree.Zeros):
            outside = [part]
        else:
            outside = []
        for each in outside:
            fixed |= set(map(id, descendants(each))) if isinstance(each, tree.Node) else set()
        if id(part) not in fixed:
            yield part


def _sign(node):
    def flipped(total):
        return tree.Add((*total.terms[:-1], tree.Neg(total.terms[-1])))

    return _change_first(node, tree.Add, flipped) or tree.Neg(node)


def _factor(node):
    if isinstance(node, tree.Add):
        return tree.Add((*node.terms[:-1], tree.Mul((TWO, node.terms[-1]))))
    return tree.Mul((TWO, node))


def _exponent(node):
    def raised(power):
        return tree.Pow(power.base, tree.Add((power.exponent, tree.number(1))))

    squared = tree.Pow(node, TWO) if shape_of(node) == SCALAR else None
    return _change_first(node, tree.Pow, raised) or squared
