"""A tree as LaTeX, as speech and as terminal text. No printer reorders or simplifies anything."""

from proofnotes.formulas import tree
from proofnotes.formulas.printed import Printed
from proofnotes.formulas.printing.latex import latex, latex_sides
from proofnotes.formulas.printing.linear import LinearPrinter
from proofnotes.formulas.printing.vocabulary import SPEECH, TEXT

_SPEAKER, _WRITER = LinearPrinter(SPEECH), LinearPrinter(TEXT)


def printed(node: tree.Node) -> Printed:
    return Printed(latex(node), _SPEAKER.show(node), _WRITER.show(node))


def printed_sides(link: tree.Link) -> tuple[Printed, Printed, Printed]:
    """The left side, the relation and the right side, for aligning in columns."""
    forms = zip(latex_sides(link), _SPEAKER.sides(link), _WRITER.sides(link), strict=True)
    left, relation, right = (Printed(*form) for form in forms)
    return left, relation, right
