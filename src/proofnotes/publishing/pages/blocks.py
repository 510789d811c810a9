"""Reads the blocks of a page that are numbered or hidden. All other Markdown passes through."""

import re
from dataclasses import dataclass, field, replace

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.pages.attributes import BRACES, Attributes
from proofnotes.publishing.pages.inlines import InlineReader, dedented
from proofnotes.publishing.pages.nouns import FLOATS, THEOREMS
from proofnotes.publishing.pages.pieces import Div, Float, Heading, Piece, Solution, Target, Theorem
from proofnotes.publishing.settings import Solutions

DEEPEST = 40

_FENCE = re.compile(
    rf"^(?P<margin>[ \t]*):{{3,}}+[ \t]*(?P<attributes>{BRACES}|\{{[^{{}}]*\}}|[\w.-]+)?[ \t:]*$",
    re.MULTILINE,
)
_HEADING = (
    rf"^(?P<hashes>#{{1,6}})[ \t]++(?P<title>(?:[ \t]*+\S)*?)"
    rf"(?:[ \t]++#++)?[ \t]*+(?P<options>{BRACES})?[ \t]*+$"
)
# Other braces at the end of a heading are text, or belong to a span or a link.
_OWN_OPTIONS = re.compile(r"(?<![\])])\{\s*([-#.]|\S+=)")
_UNDERLINED = re.compile(r"(?:\A\n*|(?<=\n\n))(\w.*)\n(={3,}|-{3,})[ \t]*(?=\n\n|\n?\Z)")
_IMAGE = (
    r"^(?P<margin>[ \t]*)!\[(?P<caption>(?:[^\[\]]|\[[^\[\]]*\])*+)\](?P<file>\(.*\))"
    rf"(?=\{{[^}}]*#fig-)(?P<image>{BRACES}|\{{[^{{}}]*\}})[ \t]*$"
)
_CAPTION = (
    r"^[ \t]*(?:Table)?:[ \t]+(?P<words>(?:.|\n(?![\n:]))*?)[ \t]*"
    rf"(?=\{{[^}}]*#tbl-)(?P<table>{BRACES})[ \t]*$"
)
_BLOCK = re.compile(f"{_HEADING}|{_IMAGE}|{_CAPTION}", re.MULTILINE)
_LEADING_HEADING = re.compile(rf"\s*{_HEADING}", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*-{3,}[- \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class BlockReader:
    """`hidden` collects the text of the solutions that were left out."""

    inlines: InlineReader
    solutions: Solutions
    hidden: list[str] = field(default_factory=list)
    depth: int = 0

    def read(self, text: str) -> list[Piece]:
        found: list[Piece] = []
        opened: list[re.Match[str]] = []
        end = 0
        for fence in _FENCE.finditer(text):
            if fence["attributes"]:
                opened.append(fence)
                if len(opened) > DEEPEST:
                    raise self._error(f"Divs are nested more than {DEEPEST} deep.", fence)
            elif not opened:
                raise self._error("This ::: closes nothing. Remove it, or open a div.", fence)
            elif (first := opened.pop()) and not opened:
                found += self._between_divs(text[end : first.start()])
                found += self._div(first, text[first.end() : fence.start()])
                end = fence.end()
        if opened:
            raise self._error("This div is never closed. End it with a line of :::.", opened[0])
        return found + self._between_divs(text[end:])

    def _error(self, message: str, match: re.Match[str]) -> ProofnotesError:
        before = match.string[: match.start()].rstrip("\n").rpartition("\n")[2]
        self.inlines.stash.locate(before)  # so that the search for the line starts there
        return ProofnotesError(message, self.inlines.stash.locate(match[0]))

    def _div(self, fence: re.Match[str], text: str) -> list[Piece]:
        margin = len(fence["margin"])
        inner = replace(self, inlines=replace(self.inlines, margin=self.inlines.margin + margin))
        piece = inner._meaning(Attributes.read(fence["attributes"]), dedented(text, margin))
        return [f"\n{fence['margin']}", piece, "\n"] if piece else []

    def _meaning(self, attributes: Attributes, text: str) -> Piece | None:
        kind = "exr" if "exercise" in attributes.classes else attributes.prefix
        target = Target(attributes.label, "")
        # A near miss in the spelling must not publish an answer.
        if kind == "sol" or {"solution", "solutions"} & set(map(str.lower, attributes.classes)):
            if self.solutions == "hidden":
                self.hidden.append(f"{{#{attributes.label}}}{text}")
                return None
            body = self.read(text)
            return Solution(body, self.solutions == "folded", target if kind == "sol" else None)
        if kind in THEOREMS:
            title, text = self._titled(text, attributes)
            return Theorem(kind, target, self.inlines.read(title), self.read(text))
        if kind in FLOATS:
            content, gap, caption = text.rstrip().rpartition("\n\n")
            if not gap or _FENCE.search(caption) or caption.lstrip().startswith(("![", "|")):
                content, caption = text, ""
            return self._float(attributes, self.read(f"{content}\n"), caption)
        if any(name.startswith("callout") or name == "panel-tabset" for name in attributes.classes):
            # Its headings are titles and tabs, not sections.
            return Div(self._written(attributes), replace(self, depth=1).read(text))
        return Div(self._written(attributes), self.read(text))

    def _titled(self, text: str, attributes: Attributes) -> tuple[str, str]:
        if heading := _LEADING_HEADING.match(text):
            return heading["title"], text[heading.end() :]
        return attributes.values.get("name") or attributes.values.get("title", ""), text

    def _written(self, attributes: Attributes) -> str:
        return self.inlines.stash.as_markdown(str(attributes))

    def _float(self, attributes: Attributes, body: list[Piece], caption: str) -> Float:
        rest = self._written(replace(attributes, label=""))
        return Float(Target(attributes.label, ""), body, self.inlines.read(caption.strip()), rest)

    def _between_divs(self, text: str) -> list[Piece]:
        text = _UNDERLINED.sub(lambda h: f"{'#' if '=' in h[2] else '##'} {h[1]}", text)
        found: list[Piece] = []
        end = 0
        for match in _BLOCK.finditer(text):
            if match.start() < end or (match["hashes"] and self.depth):
                continue
            start, stop = match.span()
            if match["hashes"]:
                made: list[Piece] = ["\n", self._heading(match), "\n"]
            elif match["image"]:
                made = [f"\n{match['margin']}", self._image(match), "\n"]
            else:
                start, stop, table = _table_beside(text, end, match)
                body = self.inlines.read(f"\n{table}\n")
                made = ["\n", self._float(Attributes.read(match["table"]), body, match["words"])]
            found += [*self.inlines.read(text[end:start]), *made]
            end = stop
        return found + self.inlines.read(text[end:])

    def _heading(self, match: re.Match[str]) -> Heading:
        title, options = match["title"], match["options"] or ""
        if options and not _OWN_OPTIONS.match(match.string, match.start("options")):
            title, options = match.string[match.start("title") : match.end()], ""
        self.inlines.refuse_stray_solution(options)
        attributes = Attributes.read(options)
        label = attributes.label if attributes.prefix == "sec" else ""
        target = Target(label, "", title=self.inlines.stash.as_markdown(title))
        rest = replace(attributes, label="") if label else attributes
        return Heading(len(match["hashes"]), self.inlines.read(title), target, self._written(rest))

    def _image(self, match: re.Match[str]) -> Float:
        attributes = Attributes.read(match["image"])
        words = self.inlines.stash.as_markdown(match["caption"])
        attributes.values.setdefault("fig-alt", " ".join(re.sub(r"[*$\\]", "", words).split()))
        body = self.inlines.read(f"\n![]{match['file']}{{{replace(attributes, label='')}}}\n")
        return self._float(Attributes(attributes.label), body, match["caption"])


def _table_beside(text: str, earliest: int, caption: re.Match[str]) -> tuple[int, int, str]:
    """The span of a caption with its table, which is above it or else below, and the table."""
    above = text[earliest : caption.start()].rstrip()
    start = above.rfind("\n\n") + 1
    rules = [rule for rule in _RULE.finditer(above) if rule.start() < start]
    last = above[start:].strip("\n").split("\n")
    if rules and _RULE.match(last[-1]) and sum(map(bool, map(_RULE.match, last))) == 1:
        # A multi-line table has blank lines between its rows.
        start = above.rfind("\n\n", 0, rules[-1].start()) + 1
    if re.search(r"\||--", above[start:]):
        return earliest + start, caption.end(), above[start:].strip("\n")
    below = re.compile(r"\s*?\n((?:.+\n?)*)").match(text, caption.end())
    return caption.start(), below.end() if below else caption.end(), below[1] if below else ""
