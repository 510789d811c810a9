"""Two things that print alike would let a reader see one claim while another was checked."""

import re
from collections.abc import Iterator, Sequence

from proofnotes.deriving.lines import Line
from proofnotes.errors import FormulaError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.printing.names import name_latex, name_text
from proofnotes.formulas.walk import descendants, free_variables

_FONTS = re.compile(r"\\(?:mathbf|boldsymbol|mathcal|mathbb|mathfrak|mathsf)")
_SCRIPT = re.compile(r"[_^]\{(?:[^{}]|\{[^{}]*\})*\}")
_POWER = re.compile(r"\^\{?\d+\}?")


def refuse_clashing_names(lines: Sequence[Line]) -> None:
    """A bound variable needs to differ only from what stands under its own sum or integral."""
    meanings: dict[object, object] = {}
    for line in lines:
        model = line.setting.graph.variables if line.setting.graph else ()
        whole = tree.And((line.claim, *line.setting.given, *model))
        _note_names(whole, meanings, line.source)
        for binder in (each for each in descendants(whole) if isinstance(each, tree.Binder)):
            _note_names(tree.And((binder.variable, binder.body)), {}, line.source)


def _note_names(node: tree.Node, meanings: dict[object, object], source: Source) -> None:
    for name, meaning in _names(node):
        if not isinstance(meaning, tree.Indexed) and _reads_as_formula(name):
            raise FormulaError(
                f"the name {name_text(name)} reads as a formula: use letters and subscripts", source
            )
        # A symbol called sigma^2 leaves no room for one called sigma.
        for look in dict.fromkeys((name, _POWER.sub("", name))):
            text = name_text(look)
            if meanings.setdefault((text, *_FONTS.findall(look)), meaning) != meaning:
                raise FormulaError(
                    f"two different things are both written {text}: declare each symbol once and "
                    "import it, and give each definition a fresh name",
                    source,
                )


def _reads_as_formula(latex: str) -> bool:
    return bool(re.search(r"^\d|[-+=<>()\[\]|/!]", _SCRIPT.sub("", latex)))


def _names(node: tree.Node) -> Iterator[tuple[str, object]]:
    free = free_variables(node)
    for part in dict.fromkeys((*descendants(node), *free)):
        match part:
            case tree.Variable() | tree.Indexed() if not set(free_variables(part)) <= set(free):
                continue
            case tree.Variable() | tree.Constant():
                yield printed(part).latex, part
            case tree.Indexed(tree.Variable(), indices) if all(map(_is_plain, indices)):
                yield printed(part).latex, part
            case tree.Apply(function):
                yield name_latex(function.__name__), function
            case tree.Call("exp") if printed(part).latex.startswith("e^"):
                yield "e", tree.Constant("e")
            case tree.Named(definition, args) if not definition.conditioned:
                yield definition.latex if args else printed(part).latex, definition


def _is_plain(index: tree.Node) -> bool:
    return isinstance(index, tree.Number | tree.Variable)
