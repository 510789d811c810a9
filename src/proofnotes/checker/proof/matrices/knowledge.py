"""What the conditions say of matrices."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context
    from proofnotes.checker.proof.matrices.algebra import Poly, Word
    from proofnotes.checker.proof.matrices.letters import Letter
    from proofnotes.checker.proof.variables import Symbol


@dataclass(frozen=True)
class Knowledge:
    """Immutable, so that nothing that a narrower context learns reaches a wider one.

    Each of `relations` is zero. `directions` says which way a matrix moves in a derivative.
    `systems` remembers the rewriting rules that were worked out for a set of inverses.
    """

    symmetric: tuple[Letter, ...] = ()
    definite: tuple[Poly, ...] = ()
    semidefinite: tuple[Poly, ...] = ()
    invertible: tuple[Poly, ...] = ()
    full_rank: tuple[Poly, ...] = ()
    relations: tuple[Poly, ...] = ()
    definitions: Mapping[Symbol, Poly] = field(default_factory=dict)
    directions: Mapping[Symbol, Poly] = field(default_factory=dict)
    systems: Mapping[object, dict[Word, Poly]] = field(default_factory=dict)


NOTHING = Knowledge()


def known(ctx: Context) -> Knowledge:
    return ctx.matrices or NOTHING


def learn(ctx: Context, **more: Any) -> None:
    """Extend the named fields."""
    old = {name: getattr(known(ctx), name) for name in more}
    new = {k: v | more[k] if isinstance(v, dict) else (*v, *more[k]) for k, v in old.items()}
    ctx.matrices = replace(known(ctx), **new)  # type: ignore[arg-type]
