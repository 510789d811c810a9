"""Walking and rewriting trees, with respect for bound variables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import sympy

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable

NodeT = TypeVar("NodeT", bound=Node)


def children(node: Node) -> Iterator[Node]:
    return iter(_nodes_in(vars(node).values()))


def _nodes_in(values: Iterable[object]) -> list[Node]:
    found = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += _nodes_in(value)
    return found


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, as written: a definition's body is not entered."""
    waiting = [node]  # nested generators would take several times as long
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(_nodes_in(vars(part).values()))


def map_children(node: NodeT, change: Callable[[Node], Node]) -> NodeT:
    def changed(value: object) -> Any:
        if isinstance(value, Node):
            return change(value)
        return tuple(map(changed, value)) if isinstance(value, tuple) else value

    return type(node)(*map(changed, vars(node).values()))


@lru_cache(maxsize=1 << 14)  # at the top only, since hashing a tree walks it
def unfold(node: Node) -> Node:
    """What the node means: definitions written out, colours and labels dropped."""
    return _unfolded(node)


def _unfolded(node: Node) -> Node:
    if isinstance(node, tree.Named):
        return unfold(written_out(node))
    if isinstance(node, tree.Marked):
        return _unfolded(node.body)
    return map_children(node, _unfolded)


def written_out(named: tree.Named) -> Node:
    """The body of the definition, at this use's arguments."""
    pairs = zip(named.definition.parameters, named.args, strict=True)
    return substitute(named.definition.body, dict(pairs))


@lru_cache(maxsize=1 << 16)
def free_variables(node: Node) -> tuple[Variable, ...]:
    """The variables that the value depends on, matrix sizes included, in order of appearance."""
    found: list[Variable] = []
    if isinstance(node, Variable):
        found = [node, *_size_variables(node)]
    elif isinstance(node, tree.Named):
        found = [each for part in (*node.args, written_out(node)) for each in free_variables(part)]
    elif isinstance(node, tree.Binder):
        found = [each for each in free_variables(node.body) if each != node.variable]
        found += _size_variables(node.variable)
        found += [each for limit in _outside(node).values() for each in free_variables(limit)]
    else:
        found = [each for child in children(node) for each in free_variables(child)]
    return tuple(dict.fromkeys(found))


def _size_variables(variable: Variable) -> list[Variable]:
    if not isinstance(variable.symbol, sympy.MatrixSymbol):
        return []
    sizes = sympy.Tuple(*variable.symbol.shape)
    return [Variable(symbol) for symbol in sorted(sizes.free_symbols, key=str)]


def _outside(binder: tree.Binder) -> dict[str, Node]:
    """The parts of a binder, such as its limits, in which its variable is not bound."""
    return {
        name: part
        for name, part in vars(binder).items()
        if isinstance(part, Node) and name not in ("body", "variable")
    }


def substitute(node: Node, values: Mapping[Variable, Node]) -> Node:
    """Replace free variables all at once. Nothing is captured, and nothing is evaluated."""
    free = free_variables(node)
    values = {old: new for old, new in values.items() if old in free and old != new}
    if not values:
        return node
    if isinstance(node, Variable):
        if node not in values:
            raise FormulaError(f"cannot substitute for the size of the matrix {node.symbol}")
        return values[node]
    if isinstance(node, tree.Indexed) and is_family(node.base) and node.base in values:
        indices = tuple(substitute(index, values) for index in node.indices)
        return member(substitute(node.base, values), indices)
    if isinstance(node, tree.Binder):
        return _substitute_in_binder(node, values)
    if isinstance(node, tree.Derivative):
        return _substitute_in_derivative(node, values)
    if isinstance(node, tree.Named) and _hides(node.definition, values):
        # The name would print as before and mean something else.
        return substitute(written_out(node), values)
    return map_children(node, lambda child: substitute(child, values))


def is_family(node: Node) -> bool:
    return isinstance(node, Variable) and isinstance(node.symbol, sympy.IndexedBase)


def member(families: Node, indices: tuple[Node, ...]) -> Node:
    """Arithmetic on whole families works member by member: (a + n)[k] is a[k] + n[k]."""
    if is_family(families):
        return tree.Indexed(families, indices)
    if isinstance(families, tree.Indexed | tree.Binder):
        return families
    return map_children(families, lambda part: member(part, indices))


def replace_parts(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """Replace the outermost parts for which `change` has a replacement."""
    return change(node) or map_children(node, lambda part: replace_parts(part, change))


def _hides(definition: tree.Definition, values: Mapping[Variable, Node]) -> bool:
    hidden = set(free_variables(definition.body)) - set(definition.parameters)
    return not hidden.isdisjoint(values)


def _substitute_in_binder(binder: tree.Binder, values: Mapping[Variable, Node]) -> Node:
    inner = {old: new for old, new in values.items() if old != binder.variable}
    inner = {old: new for old, new in inner.items() if old in free_variables(binder.body)}
    variable = binder.variable
    if any(variable in free_variables(new) for new in inner.values()):
        variable = fresh_variable(variable, binder.body, *inner.values())
        inner[binder.variable] = variable
    outside: dict[str, Any] = {
        name: substitute(part, values) for name, part in _outside(binder).items()
    }
    return replace(binder, body=substitute(binder.body, inner), variable=variable, **outside)


def _substitute_in_derivative(node: tree.Derivative, values: Mapping[Variable, Node]) -> Node:
    """Differentiate first and substitute second, wherever the order matters."""
    by = node.by.base if isinstance(node.by, tree.Indexed) else node.by
    assert isinstance(by, Variable)
    others = {old: new for old, new in values.items() if old != by}
    if by not in values and not any(by in free_variables(new) for new in others.values()):
        return map_children(node, lambda child: substitute(child, values))
    target = values.get(by, by)
    taken = any(target in free_variables(part) for part in (node, *others.values()))
    if isinstance(target, Variable) and not taken:
        return map_children(node, lambda child: substitute(child, values))
    return substitute(tree.At(node, by, by), values)


def fresh_variable(like: Variable, *avoiding: Node) -> Variable:
    """A primed copy of a variable, whose name is free in none of the given nodes."""
    taken = {str(each.symbol) for node in avoiding for each in free_variables(node)}
    name = f"{like.symbol}'"
    while name in taken:
        name += "'"
    if isinstance(like.symbol, sympy.MatrixSymbol):
        return Variable(sympy.MatrixSymbol(name, *like.symbol.shape))
    return Variable(type(like.symbol)(name, **like.symbol.assumptions0))
