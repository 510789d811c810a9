"""Takes code, comments and mathematics out of a page's text, by Pandoc's rules for finding them."""

import re

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.pages.attributes import BRACES, Attributes
from proofnotes.publishing.pages.pieces import Math, Target
from proofnotes.publishing.pages.stash import Stash

FENCED_CODE = (
    r"^[ \t>]*(?P<fence>(?P<tick>[`~])(?P=tick){2,}+)(?P<info>[^`\n]*)\n"
    r"(?P<code>(?:.*\n)*?)[ \t>]*(?P=fence)(?P=tick)*[ \t]*$"
)
COMMENT = r"(?P<comment><!--(?s:.*?)(?:-->|\Z))"
# A line break that does not end the paragraph.
_WRAP = r"\n(?![ \t]*\n)"
_ENVIRONMENTS = "equation|align|alignat|gather|multline|eqnarray|flalign"

_PROTECTED = re.compile(
    "|".join(
        [
            FENCED_CODE,
            COMMENT,
            rf"(?P<ticks>`++)(?:[^\n]|{_WRAP})+?(?<!`)(?P=ticks)(?!`)",
            r"<(?P<tag>script|style|pre)\b(?s:.*?)</(?P=tag)>",
            r"\{\{<.*?>\}\}",
            r"(?<![\w(\"'])https?://[^\s<>\])$]+",
            rf"(?P<environment>\\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}"
            r"(?s:(?!\\begin\{(?P=name)\}).)*?\\end\{(?P=name)\})",
            rf"\$\$(?P<display>(?:[^$\\\n]|\\(?s:.)|\$(?!\$)|{_WRAP})++)\$\$"
            rf"(?:[ \t]*\n?[ \t]*(?=\{{[^}}]*#eq-)(?P<label>{BRACES}))?",
            r"\$(?![\s$])(?P<inline>(?:\\text\{[^{}]*\}|[^$\\\n]|\\(?s:.)|"
            rf"{_WRAP})++)(?<!\s)\$(?![0-9])",
            r"\\[\\$@`]",
        ]
    ),
    re.MULTILINE,
)
_CELL_LABEL = re.compile(r"^#\| *label: *((fig|tbl)-[\w-]+) *\n", re.MULTILINE)


def protect(text: str, stash: Stash) -> str:
    def replace(match: re.Match[str]) -> str:
        if match["comment"]:
            if not match[0].endswith("-->"):
                source = stash.locate(match[0].partition("\n")[0])
                raise ProofnotesError("This comment is never closed. End it with -->.", source)
            # A comment would reach the page's source, with any solution that was commented out.
            return "<!-- -->"
        if match["fence"]:
            margin = text[match.start() : match.start("fence")]
            return margin + _code_block(match, stash).replace("\n", f"\n{margin}")
        latex = match["environment"] or match["display"] or match["inline"]
        if latex is None:
            return stash.keep(match[0])
        line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if line.lstrip().startswith(">"):
            latex = re.sub(r"\n[ \t>]*", "\n", latex)
        latex = re.sub(r"\n\s*\n", "\n", latex)  # between dollars, it would end the paragraph
        label = Attributes.read(match["label"] or "").label
        target = Target(label, "") if label else None
        return stash.keep(Math(latex.strip(), stash.locate(match[0]), not match["inline"], target))

    return _PROTECTED.sub(replace, text)


def _code_block(match: re.Match[str], stash: Stash) -> str:
    """A labelled listing or cell goes into a div with that label, to be numbered like the rest."""
    code = match.string[match.start("fence") : match.end()]
    attributes = Attributes.read(match["info"])
    if attributes.prefix == "lst":
        label, caption = attributes.label, attributes.values.pop("lst-cap", "")
        attributes.label = ""
        code = code.replace(match["info"], f"{{{attributes}}}", 1)
    elif re.match(r"\s*\{[a-z]", match["info"]) and (cell := _CELL_LABEL.search(code)):
        option = re.search(rf"^#\| *{cell[2]}-cap: *(.*)\n", code, re.MULTILINE)
        label, caption = cell[1], option[1].strip("\"' ") if option else ""
        code = code.replace(cell[0], "", 1).replace(option[0] if option else "", "", 1)
    else:
        return stash.keep(code)
    return f"::: {{#{label}}}\n{stash.keep(code)}\n\n{protect(caption, stash) or '&nbsp;'}\n:::"
