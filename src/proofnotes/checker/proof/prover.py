"""The entry to the proof rules."""

from proofnotes.checker.proof.context import Context  # isort: skip
from proofnotes.checker.proof import conditions
from proofnotes.checker.proof.cases import Narrow
from proofnotes.checker.proof.values import Exhausted, Impossible, Unproved
from proofnotes.errors import ContradictionError, FormulaError, UnsupportedError
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Node


def prove(claim: Node, setting: Setting) -> tuple[str, ...] | None:
    """The names of the rules that establish the claim on its whole domain, or None.

    Raises `ContradictionError` where the rules see that no value meets the conditions.
    """
    ctx = Context(lenient=setting.where_defined)
    try:
        _take_for_granted(setting, ctx)
        ctx.proof.rules.clear()
        return tuple(ctx.proof.rules or ["logic"]) if ctx.holds(claim) else None
    except (Unproved, Exhausted, FormulaError, UnsupportedError, RecursionError):
        return None


def _take_for_granted(setting: Setting, ctx: Context) -> None:
    try:
        conditions.suppose(setting.given, ctx)
        for disjunction in ctx.pending:
            if not any(_is_possible(narrow, ctx) for narrow in disjunction.options):
                raise Impossible(ctx)
    except Impossible:
        raise ContradictionError("no value meets all the conditions") from None


def _is_possible(narrow: Narrow, ctx: Context) -> bool:
    try:
        narrow(ctx.child())
    except Impossible:
        return False
    return True
