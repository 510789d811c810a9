"""Pandoc's attributes, as in {#fig-a .wide width="80%"}."""

import re
from dataclasses import dataclass, field

# A pattern for the braces and their contents, in which a quoted value may hold braces.
BRACES = r"""\{(?:[^{}"\n]|"(?:[^"\\]|\\.)*+")*+\}"""

_PART = re.compile(
    r"""(?P<key>[\w:.-]+)=(?:"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>[^']*)'|(?P<bare>[^\s}]*))"""
    r"|(?P<word>[^\s{}]+)"
)


@dataclass
class Attributes:
    label: str = ""
    classes: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, text: str) -> "Attributes":
        found = cls()
        for part in _PART.finditer(text):
            if part["key"]:
                value = part["double"] or part["single"] or part["bare"] or ""
                found.values[part["key"]] = value.replace('\\"', '"')
            elif part["word"].startswith("#"):
                found.label = part["word"][1:]
            else:
                found.classes.append("unnumbered" if part[0] == "-" else part[0].lstrip("."))
        return found

    @property
    def prefix(self) -> str:
        """The kind of thing that the label is for, such as "fig"."""
        prefix, dash, _ = self.label.partition("-")
        return prefix if dash else ""

    def __str__(self) -> str:
        """Without the braces."""
        values = {key: value.replace('"', '\\"') for key, value in self.values.items()}
        return " ".join(
            [
                *([f"#{self.label}"] if self.label else []),
                *(f".{name}" for name in self.classes),
                *(f'{key}="{value}"' for key, value in values.items()),
            ]
        )
