"""What the scalar core asks of the matrix rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofnotes.checker.proof.values import Unproved, Value
from proofnotes.formulas.tree import Node

if TYPE_CHECKING:
    from proofnotes.checker.proof.context import Context


def scalar(node: Node, ctx: Context) -> Value:
    raise Unproved


def holds(claim: Node, ctx: Context) -> bool:
    return False
