"""The definitions that a reader needs, to make sense of a statement on its own."""

from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node
from proofnotes.formulas.walk import descendants


def definitions_in(statement: Node) -> list[tree.Relation]:
    """Each name in it, and in their formulas. Densities go by their names, and are left out."""
    found: dict[tree.Definition, tree.Relation] = {}
    formulas = [statement]
    for formula in formulas:
        for part in descendants(formula):
            if not isinstance(part, tree.Named) or part.definition.conditioned:
                continue
            if (definition := part.definition) not in found:
                name = tree.Named(definition, definition.parameters)
                found[definition] = tree.Relation(name, definition.body)
                formulas.append(definition.body)
    # A statement about a name says what it is already.
    subject = statement.left if isinstance(statement, tree.Relation) else None
    return [each for each in found.values() if each.left != subject]
