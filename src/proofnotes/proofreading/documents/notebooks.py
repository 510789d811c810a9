"""The Markdown cells of a Jupyter notebook, with the lines that they have in its file."""

import json
import json.scanner
from bisect import bisect
from typing import Any

from proofnotes.errors import ProofnotesError, Source


class _Placed(str):
    """A JSON string that knows where in the file it starts."""

    offset: int


def _placed_string(text: str, offset: int, strict: bool) -> tuple[_Placed, int]:
    value, end = json.decoder.scanstring(text, offset, strict)  # type: ignore[attr-defined]
    placed = _Placed(value)
    placed.offset = offset
    return placed, end


def markdown_cells(text: str, file: str) -> list[tuple[str, list[int]]]:
    """Each cell's text, and the file's line for each of its own lines."""
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _placed_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    line_ends = [place for place, character in enumerate(text) if character == "\n"]
    cells = []
    try:
        notebook = decoder.decode(text)
        sheets = notebook.get("worksheets", [notebook])  # as notebooks were before version 4
        for cell in (cell for sheet in sheets for cell in sheet["cells"]):
            source = cell["source"] if cell["cell_type"] == "markdown" else []
            parts: list[Any] = [source] if isinstance(source, str) else source
            if parts:
                starts = [bisect(line_ends, part.offset) + 1 for part in parts]
                lines = [
                    n
                    for part, n in zip(parts, starts, strict=True)
                    for _ in range(part.count("\n"))
                ]
                cells.append(("".join(parts), [*lines, starts[-1]]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ProofnotesError(
            "this is not a notebook that we can read; open it in Jupyter and save it again",
            Source(file, getattr(error, "lineno", 1)),
        ) from None
    return cells
