"""Holds the parts of a page that must not be read as Markdown, and leaves a token for each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from proofnotes.deriving.records import Printed
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.pieces import Formula, Math, Piece

# Unicode sets these code points aside for a program's internal use.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
TOKEN = re.compile(f"{OPEN}([0-9]+){CLOSE}")


@dataclass(frozen=True)
class Placed:
    """What a template placed by `name`. A `Printed` is a number, to be set as text."""

    name: str
    piece: Piece | Printed

    @property
    def is_block(self) -> bool:
        return not isinstance(self.piece, Formula | Printed)


Item = str | Math | Placed


@dataclass
class Stash:
    """`texts` has the page's files as they were typed, by name, the page itself first."""

    texts: dict[str, str] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    names_shown: set[str] = field(default_factory=set)
    _last_found: dict[str, int] = field(default_factory=dict)

    def keep(self, item: Item) -> str:
        self.items.append(item)
        return f"{OPEN}{len(self.items) - 1}{CLOSE}"

    def take(self, number: str) -> Item:
        """The item, which now counts as published."""
        item = self.items[int(number)]
        if isinstance(item, Placed):
            self.names_shown.add(item.name)
        return item

    def as_markdown(self, text: str) -> str:
        """For titles and attributes, which hold no pieces."""
        return self._written(text, lambda printed: f"${printed.latex}$")

    def as_latex(self, text: str) -> str:
        return self._written(text, lambda printed: f"{{{printed.latex}}}", in_math=True)

    def as_code(self, text: str) -> str:
        return self._written(text, lambda printed: printed.text)

    def _written(self, text: str, formula: Callable[[Printed], str], in_math: bool = False) -> str:
        def write(token: re.Match[str]) -> str:
            match self.take(token[1]):
                case str(code):
                    return self.as_code(code)
                case Math(latex):
                    return f"${self.as_latex(latex)}$"
                case Placed(_, Printed() as number):
                    return formula(number) if in_math else number.text
                case Placed(_, Formula(printed)):
                    return formula(printed)
                case Placed(name):
                    raise ProofnotesError(
                        f"{name} is a block. Place it on a line of its own, outside titles, "
                        "code and mathematics.",
                        self.locate(name),
                    )

        return TOKEN.sub(write, text)

    def locate(self, snippet: str) -> Source:
        """Where some of the filled text was typed. Repeats are found in order."""
        typed = max(TOKEN.split(snippet)[::2], key=len)
        for wanted in (typed, max(typed.split("\n"), key=len)):
            for file, text in self.texts.items():
                found = text.find(wanted, self._last_found.get(file, 0))
                if found >= 0 or (found := text.find(wanted)) >= 0:
                    self._last_found[file] = found
                    return Source(file, text.count("\n", 0, found) + 1)
        return Source(next(iter(self.texts)), 1)
