"""A quick look at whether the sides of a sketch can have the same symbols, before it is posed."""

from proofnotes.formulas import tree
from proofnotes.formulas.latex.settling import CONSTANTS, IDENTITIES, ZEROS
from proofnotes.formulas.latex.sketch import Between, Subscripted, Use, name_of
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants
from proofnotes.proofreading.claims.densities import family_named
from proofnotes.proofreading.claims.opaque import UNCERTAIN
from proofnotes.proofreading.definitions import stem_of

# Indices, counts and constants come and go without being symbols of their own.
_INCIDENTAL = {*"ijklnNKT", *CONSTANTS, *IDENTITIES, ZEROS, "0"}


def may_balance(link: tree.Link) -> bool:
    sides = [list(descendants(side)) for side in (link.left, link.right)]
    uncertain = [any(isinstance(part, UNCERTAIN) for part in side) for side in sides]
    if any(uncertain):
        alone = any(isinstance(side[0], tree.Probability) for side in sides)
        return all(uncertain) or not alone
    parts = [*sides[0], *sides[1]]
    if not isinstance(link, tree.Relation) or any(map(_may_hide_symbols, parts)):
        return True
    bound = {stem_of(part.variable) for part in parts if isinstance(part, tree.Binder)}
    left, right = ({stem_of(part) for part in side if name_of(part)} for side in sides)
    indices = {
        stem_of(index) for part in parts if isinstance(part, Subscripted) for index in part.indices
    }
    return left ^ right <= _INCIDENTAL | bound | indices


def _may_hide_symbols(node: Node) -> bool:
    is_density = isinstance(node, Use) and family_named(node) is not None
    return is_density or isinstance(node, tree.Derivative | tree.Limit | Between)
