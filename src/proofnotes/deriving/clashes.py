"""Two things that print alike would let a reader see one claim while another was checked."""

from collections.abc import Iterator, Sequence

from proofnotes.deriving.lines import Line
from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.walk import descendants, free_variables


def refuse_clashing_names(lines: Sequence[Line]) -> None:
    meanings: dict[str, object] = {}
    for line in lines:
        for name, meaning in _names(tree.And((line.claim, *line.setting.given))):
            if meanings.setdefault(name.replace("{", "").replace("}", ""), meaning) != meaning:
                raise FormulaError(
                    f"two different things are both written {name}: declare each symbol once and "
                    "import it, and give each definition a fresh name",
                    line.source,
                )


def _names(node: tree.Node) -> Iterator[tuple[str, object]]:
    for part in (*descendants(node), *free_variables(node)):
        match part:
            case tree.Variable() | tree.Constant():
                yield printed(part).latex, part
            case tree.Indexed(tree.Variable(), indices) if not any(map(free_variables, indices)):
                yield printed(part).latex, part
            case tree.Apply(function):
                yield name_latex(function.__name__), function
            case tree.Call("exp") if printed(part).latex.startswith("e^"):
                yield "e", tree.Constant("e")
            case tree.Named(definition, args) if not definition.conditioned:
                yield definition.latex if args else printed(part).latex, definition
