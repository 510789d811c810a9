"""Quarto's shortcodes, such as {{< meta title >}}, and the settings that they read."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.pages.notes import Page
from proofnotes.publishing.settings import Settings, merged
from proofnotes.publishing.yaml_files import read_yaml

VARIABLES = "_variables.yml"

_SHORTCODE = re.compile(r"\{\{\{<(?P<escaped>.*?)>\}\}\}|\{\{<\s*(?P<words>.*?)\s*>\}\}")
_WORD = re.compile(r"""(?:[\w-]+=)?(?:"[^"]*"|'[^']*')|\S+""")


@dataclass
class Shortcodes:
    page: Page
    settings: Settings

    def expanded(self, text: str) -> str:
        return _SHORTCODE.sub(self._meaning, text)

    def flags(self, text: str) -> list[str]:
        """The settings that conditional content asks about and that are switched on."""
        asked = re.findall(r"""(?:when|unless)-meta=["']?([\w.-]+)""", text)
        return sorted({path for path in asked if _look_up(self._metadata, path)})

    @cached_property
    def _metadata(self) -> dict[str, Any]:
        return merged(self.settings.quarto, self.page.metadata) | {"title": self.page.title}

    @cached_property
    def _variables(self) -> dict[str, Any]:
        path = self.settings.root / VARIABLES
        return read_yaml(path, VARIABLES).data if path.is_file() else {}

    def _meaning(self, found: re.Match[str]) -> str:
        if found["escaped"] is not None:
            return f"{{{{<{found['escaped']}>}}}}"
        match [word.strip("\"'") for word in _WORD.findall(found["words"])]:
            case ["meta" | "var" as kind, path]:
                value = _look_up(self._metadata if kind == "meta" else self._variables, path)
                if value is None:
                    where = "the settings or the page's header" if kind == "meta" else VARIABLES
                    raise ProofnotesError(f"{path} is not in {where}.", self.page.locate(found[0]))
                return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            case ["env", name, *fallback]:
                return os.environ.get(name, "".join(fallback))
            case ["pagebreak"]:
                return "[]{.pagebreak}"
            case ["kbd", keys, *_]:
                return f"`{keys.rpartition('=')[2]}`"
            case ["video", address, *_]:
                return f"Video: <{address}>" if "://" in address else f"Video: `{address}`"
        # Refused later, and only if no condition hides it from this format.
        name = re.split(r"[^\w-]", found["words"])[0]
        return f'[]{{shortcode="{name}"}}'


def _look_up(value: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(value, list) and key.isdigit():
            value = dict(enumerate(value, 1)).get(int(key))
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
