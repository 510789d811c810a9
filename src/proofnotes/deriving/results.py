"""Where a result came from, so that its conditions go with it into later lines and examples.

Trees compare by value, and m/N typed by an author is no result. So each result is a private copy,
known by the identity of its parts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from proofnotes.deriving.distribution import Distribution
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants, map_children

if TYPE_CHECKING:
    from proofnotes.deriving.derivation import Derived


@dataclass(frozen=True, eq=False)
class Origin:
    """A result holds under its conditions, while its variables are what they were declared."""

    derivation: "Derived[Any]"
    conditions: tuple[Node, ...]
    variables: tuple[tree.Variable, ...]


# Each part is kept, so that its id is never reused.
_ORIGINS: dict[int, tuple[Node, Origin]] = {}


def members(result: object) -> tuple[object, ...]:
    """A derivation may return several results in a tuple."""
    if isinstance(result, tuple):
        return result
    return () if result is None else (result,)


def stamped(result: Any, origin: Origin) -> Any:
    """An equal copy of a result, of which `origins` knows."""
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(stamped(each, origin) for each in result)
    if isinstance(result, Distribution):
        return result.with_parameters(stamped(result.parameters, origin))
    if not isinstance(result, Node):
        return result
    # Caches hand out a symbol's tree to whoever asks for an equal one, so those stay unstamped.
    copy = map_children(
        result, lambda part: part if isinstance(part, tree.Variable) else stamped(part, origin)
    )
    _ORIGINS[id(copy)] = copy, origin
    return copy


def origins(node: Node) -> list[Origin]:
    """Those of the results that stand in a formula, or in its definitions."""
    return list(dict.fromkeys(_origins(node)))


def _origins(node: Node) -> Iterator[Origin]:
    for part in descendants(node):
        if id(part) in _ORIGINS:
            yield _ORIGINS[id(part)][1]
        elif isinstance(part, tree.Named) and not part.definition.conditioned:
            yield from _origins(part.definition.body)
