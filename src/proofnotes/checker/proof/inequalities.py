"""Inequalities that the rules for signs alone do not reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.values import Signs, Value

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def has_sign(value: Value, allowed: Signs, ctx: Context) -> bool:
    return ctx.has_sign(value, allowed) or (0 in allowed and ctx.is_zero(value))
