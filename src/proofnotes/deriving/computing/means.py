"""The linearity of expectation."""

from dataclasses import replace

from proofnotes.deriving.desk import Desk
from proofnotes.formulas import tree
from proofnotes.formulas.arrange import added, multiplied, terms_of, tidy
from proofnotes.formulas.shapes import SCALAR, shape_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import children, replace_parts, written_out


def means_split(node: Node, desk: Desk) -> Node:
    def split(part: Node) -> Node | None:
        if isinstance(part, tree.Moment) and part.name == "E" and shape_of(part) == SCALAR:
            return _mean(part.operands[0], part, desk)
        return None

    changed = replace_parts(node, split)
    return node if changed == node else tidy(changed, desk.habits)


def _mean(node: Node, like: tree.Moment, desk: Desk) -> Node:
    def is_random(part: Node) -> bool:
        """With no model, every symbol is. A mean under the same conditions is a constant."""
        if isinstance(part, tree.Moment) and part.given == like.given:
            return False
        graph = desk.setting.graph
        if isinstance(part, tree.Variable):
            return part not in like.given and (graph is None or part in graph.variables)
        parts = [written_out(part)] if isinstance(part, tree.Named) else children(part)
        return any(map(is_random, parts))

    if not is_random(node):
        return node
    match node:
        case tree.Add():
            return added([_mean(each, like, desk) for each in terms_of(node)])
        case tree.Neg(inner):
            return tree.Neg(_mean(inner, like, desk))
        case tree.Named() if isinstance(
            written_out(node), tree.Add | tree.Sum | tree.Div | tree.Mul
        ):
            return _mean(written_out(node), like, desk)
        case tree.Sum(body, index, Node(), Node()) if not is_random(index):
            return replace(node, body=_mean(body, like, desk))
        case tree.Div(top, bottom) if not is_random(bottom):
            return tree.Div(_mean(top, like, desk), bottom)
        case tree.Mul(factors) if not all(map(is_random, factors)) and all(
            shape_of(each) == SCALAR for each in factors
        ):
            random = multiplied([each for each in factors if is_random(each)])
            constants = (each for each in factors if not is_random(each))
            return tree.Mul((*constants, _mean(random, like, desk)))
    return replace(like, operands=(node,))
