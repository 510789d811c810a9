"""What each free variable is used for, which decides the values that are worth trying."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from proofnotes.checker.numeric.evaluation.exact_integrals import is_bell
from proofnotes.checker.numeric.evaluation.multiple import MOST_DIMENSIONS
from proofnotes.checker.numeric.evaluation.scope import Name
from proofnotes.checker.numeric.evaluation.structure import in_context, infinity_sign
from proofnotes.checker.numeric.sampling.conditions import names_in
from proofnotes.checker.numeric.sampling.points import Domain, domain_of
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import children, free_variables

# The longest loop that is tried, by how deeply loops are nested.
_LONGEST = (300, 120, 12, 6, 4)


@dataclass(frozen=True)
class Role:
    domain: Domain
    largest: int  # of the whole numbers tried, unless the conditions ask for more
    is_size: bool
    arity: int = 0


def _counted(node: Node | None) -> Iterator[Name]:
    """The symbols that must be whole for an index or a limit to be."""
    if isinstance(node, Variable):
        yield node.symbol
    elif isinstance(node, tree.Indexed):
        yield from _counted(node.base)
    elif isinstance(node, tree.Add | tree.Neg | tree.Mul):
        for child in children(node):
            yield from _counted(child)


def roles_in(nodes: Sequence[Node], gentle: bool) -> dict[Name, Role]:
    counted: set[Name] = set()
    sizes: set[Name] = set()
    caps: dict[Name, int] = {}
    arities: dict[Name, int] = {}

    def cap(names: Iterable[Name], largest: int) -> None:
        for name in names:
            caps[name] = min(largest, caps.get(name, largest))

    for part, binders, _ in (each for node in nodes for each in in_context(node)):
        match part:
            case Variable(symbol) if isinstance(symbol, sympy.MatrixSymbol):
                sizes |= sympy.Tuple(*symbol.shape).free_symbols
            case tree.Identity() | tree.Zeros():
                sizes.update(name for size in children(part) for name in _counted(size))
            case tree.Stack(upper=last):
                sizes.update(_counted(last))
            case tree.Indexed(_, indices):
                counted.update(name for index in indices for name in _counted(index))
            case tree.Apply(function, args):
                arities[function] = len(args)
            case tree.Integral(_, Variable(symbol)) if isinstance(symbol, sympy.MatrixSymbol):
                cap(
                    sympy.Tuple(*symbol.shape).free_symbols, 3 if is_bell(part) else MOST_DIMENSIONS
                )
            case tree.SimplexIntegral(size=size):
                sizes.update(_counted(size))
                cap(_counted(size), MOST_DIMENSIONS + 1)
            case tree.Sum() | tree.Product() | tree.ForAll():
                counted.update([*_counted(part.lower), *_counted(part.upper)])
        if isinstance(part, tree.Sum | tree.Product):
            loops = [*binders, part]
            depth = sum(1 if _is_finite(each) else 2 for each in loops)
            finite = [each for each in loops if isinstance(each, tree.Ranged) and _is_finite(each)]
            ends = [end for each in finite for end in (each.lower, each.upper)]
            lengths = (each.symbol for end in ends if end for each in free_variables(end))
            cap(lengths, _LONGEST[min(depth, len(_LONGEST) - 1)])
    cap(sizes, 5)

    def role(name: Name) -> Role:
        facts = getattr(name, "_kwargs", {}) if name in arities else name.assumptions0
        if name in sizes and isinstance(name, sympy.Symbol):
            facts = {**facts, "negative": False, "zero": False}
        counts = not isinstance(name, sympy.MatrixSymbol) and (name in counted or name in sizes)
        largest = caps.get(name, 30 if gentle else _LONGEST[0])
        return Role(domain_of(facts, counts), largest, name in sizes, arities.get(name, 0))

    return {name: role(name) for node in nodes for name in names_in(node)}


def _is_finite(binder: tree.Binder) -> bool:
    if not isinstance(binder, tree.Sum | tree.Product | tree.ForAll | tree.Stack):
        return False
    return not (infinity_sign(binder.lower) or infinity_sign(binder.upper))
