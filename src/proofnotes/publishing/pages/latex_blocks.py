"""Derivations written in plain LaTeX, in a fenced block on a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from proofnotes.deriving.records import DerivationRecord
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.attributes import Attributes
from proofnotes.publishing.pages.protecting import COMMENT, FENCED_CODE

BLOCK = re.compile(f"{FENCED_CODE}|{COMMENT}|<%#(?s:.*?)%>", re.MULTILINE)


@dataclass(frozen=True)
class LatexBlock:
    """`source` is the first line of `text`. `macros` defines the course's macros."""

    name: str
    title: str
    text: str
    source: Source
    macros: str = ""

    def record(self) -> DerivationRecord:
        from proofnotes.proofreading.blocks import read_block  # loads the checker

        return read_block(
            self.text, self.source, name=self.name, title=self.title, macros=self.macros
        )


def blocks_in(text: str, file: str) -> Iterator[tuple[LatexBlock, tuple[int, int]]]:
    """Each block, and the span that it takes up in the text."""
    stem = re.sub(r"^templates/|\.\w+$", "", file).replace("/", ".")
    count = 0
    for match in BLOCK.finditer(text):
        attributes = Attributes.read(match["info"] or "")
        if "derivation" not in attributes.classes:
            continue
        count += 1
        source = Source(file, text.count("\n", 0, match.start("code")) + 1)
        if "<%" in match["code"]:
            raise ProofnotesError(
                "A derivation block is checked as typed, so it cannot hold <% %>.", source
            )
        name = f"{stem}.{attributes.label or f'block{count}'}"
        title = attributes.values.get("title", "Derivation")
        yield LatexBlock(name, title, match["code"], source), (match.start("fence"), match.end())
