"""A notebook as a page. As in Quarto, its saved outputs are shown, and nothing is run."""

import json
import re
from pathlib import Path
from typing import Any

from proofnotes.errors import ProofnotesError, Source
from proofnotes.text_files import read_text


def notebook_markdown(path: Path) -> str:
    try:
        notebook = json.loads(read_text(path))
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        return "\n\n".join(_cell(cell, language) for cell in notebook["cells"]) + "\n"
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ProofnotesError(
            "This is not a notebook that we can read. Save it again from Jupyter.",
            Source(path.name, 1),
        ) from None


def _cell(cell: dict[str, Any], language: str) -> str:
    text = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return text
    options = dict(re.findall(r"^#\| *([\w-]+): *(.*)", text, re.MULTILINE))
    if options.get("include") == "false":
        return ""
    code = re.sub(r"^#\|.*\n?", "", text, flags=re.MULTILINE)
    shown = [] if options.get("output") == "false" else cell.get("outputs", [])
    outputs = "\n\n".join(map(_output, shown))
    if (label := options.get("label", "")).startswith(("fig-", "tbl-")):
        caption = options.get(f"{label[:3]}-cap", "&nbsp;").strip("\"' ")
        outputs = f"::: {{#{label}}}\n{outputs}\n\n{caption}\n:::"
    return outputs if options.get("echo") == "false" else f"{_fenced(code, language)}\n\n{outputs}"


def _output(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            encoded = "".join("".join(data[kind]).split())
            return f'![](data:{kind};base64,{encoded}){{fig-alt="The output of a notebook cell"}}'
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return "".join(data[kind])
    return _fenced("".join(output.get("text") or data.get("text/plain", "")), "")


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}" if code.strip() else ""
