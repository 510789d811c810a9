"""Converts a staged manuscript with Quarto's own Pandoc, Deno and Typst.

Each starts in a tenth of a second, where Quarto itself takes seconds.
"""

import json
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.manuscript.faults import PageFault
from proofnotes.publishing.manuscript.writing import FACTS, MARKDOWN, METADATA
from proofnotes.publishing.toolchain import Toolchain

READER = "markdown-auto_identifiers-yaml_metadata_block-pandoc_title_block"


class ProgramError(ProofnotesError):
    """A program gave up. The message is what it said."""


@dataclass
class Conversion:
    """`folder` holds the files of a `Manuscript`."""

    folder: Path
    toolchain: Toolchain

    @cached_property
    def facts(self) -> dict[str, Any]:
        return json.loads((self.folder / FACTS).read_bytes())

    def pandoc(self, lua_filter: str, *arguments: str) -> str:
        common = [MARKDOWN, f"--from={READER}", f"--metadata-file={METADATA}", "--wrap=none"]
        common += [f"--lua-filter={lua_filter}", "--data-dir=.", "--eol=lf"]
        try:
            return self.run("pandoc", [*common, *arguments])
        except ProgramError as error:
            if refusal := re.search(r"^refused: (.*)", error.message, re.MULTILINE):
                raise PageFault(*json.loads(refusal[1])) from None
            raise ProgramError(f"Pandoc could not convert {self.facts['name']}: {error}") from None

    def run(
        self, program: Literal["deno", "pandoc", "typst"], arguments: Sequence[str], given: str = ""
    ) -> str:
        # The user's own fonts and packages would change the bytes that come out.
        environment = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("TYPST_", "SOURCE_DATE_EPOCH"))
        }
        environment |= {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(self.folder / ".deno")}
        done = subprocess.run(
            [self.toolchain.quarto.program(program), *arguments],
            input=given,
            capture_output=True,
            cwd=self.folder,
            env=environment,
            encoding="utf-8",
        )
        if done.returncode:
            said = done.stderr.strip()
            raise ProgramError(said or f"{program} stopped with status {done.returncode}.")
        return done.stdout
