"""Asks KaTeX, running in Quarto's own Deno, to parse a page's formulas."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from proofnotes.publishing.manuscript.converting import Conversion
from proofnotes.publishing.manuscript.faults import PageFault
from proofnotes.publishing.manuscript.writing import ASSETS
from proofnotes.publishing.site.assets import asset

Node = dict[str, Any]


class Latex(NamedTuple):
    """The author's macros apply only to what `is_typed`, so they cannot alter a checked formula."""

    text: str
    is_display: bool
    is_typed: bool


def parse_formulas(formulas: Sequence[Latex], conversion: Conversion) -> list[list[Node]]:
    if not formulas:
        return []
    request = {
        "katex": (conversion.toolchain.katex / "katex.min.js").read_text(encoding="utf-8"),
        "dialect": asset("tex.js").decode(),
        "macros": conversion.facts["macros"],
        "formulas": formulas,
    }
    arguments = ["run", "--no-config", "--no-remote", "--no-code-cache", str(ASSETS / "parse.mjs")]
    trees = json.loads(conversion.run("deno", arguments, json.dumps(request)))
    for formula, tree in zip(formulas, trees, strict=True):
        if isinstance(tree, dict):
            raise untypesettable(formula.text, tree["error"])
    return trees


def untypesettable(latex: str, reason: str) -> PageFault:
    shown, advice = " ".join(latex.split()), "Correct it."
    if reason.startswith("Undefined control sequence"):
        advice = "Correct it, or define the command under `proofnotes: macros:` in _quarto.yml."
    return PageFault(
        f"This formula cannot be typeset ({reason}):\n    {shown:.300}\n{advice}",
        latex,
        *re.findall(r"\\[A-Za-z]+", reason),
    )
