"""What a module of derivations offers to those that import it: all but the lines on the way.

While its offer stays the same, an edit to it leaves their results as they are.
"""

import ast
import uuid
from collections.abc import Sequence
from typing import Any

from proofnotes.building.outcomes import Offer
from proofnotes.building.structure import structure_digest
from proofnotes.deriving.derivation import Derived

CONTAINED = (ast.Assign, ast.AnnAssign, ast.Expr, ast.Return, ast.For, ast.If, ast.Assert)


def offer_of(module: ast.Module, derivations: Sequence[Derived[Any]], *, only_taken: bool) -> Offer:
    """Digests of its code without the derivations' bodies, and of each result that was computed."""
    first_lines = {each.source.line for each in derivations}
    outline = []
    for statement in module.body:
        if (
            isinstance(statement, ast.FunctionDef)
            and len(statement.decorator_list) == 1
            and statement.decorator_list[0].lineno in first_lines
            and _only_writes_lines(statement)
        ):
            heading = (*statement.decorator_list, statement.args)
            outline += [statement.name, ast.get_docstring(statement), *map(ast.dump, heading)]
        else:
            outline.append(ast.dump(statement))
    results = (
        (each.name, part)
        for each in derivations
        if each.has_run
        for part in each.offered(only_taken=only_taken)
    )
    # What we cannot see all of is taken to differ every time.
    return frozenset(structure_digest(each) or uuid.uuid4().hex for each in (outline, *results))


def _only_writes_lines(function: ast.FunctionDef) -> bool:
    """Whether it has no statement that could hand something out, other than as its result."""
    writer = [each.arg for each in function.args.args[:1]]

    def is_contained(node: ast.AST) -> bool:
        match node:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name))) | ast.Call(ast.Name(), [ast.Name(name), *_])
            ):
                return name in writer
            case ast.Expr(value):
                return isinstance(value, ast.Constant)
            case ast.Attribute(ctx=use) | ast.Subscript(ctx=use):
                return isinstance(use, ast.Load)
        return isinstance(node, CONTAINED) or not isinstance(node, ast.stmt)

    return all(is_contained(node) for each in function.body for node in ast.walk(each))
