"""Reads the inside of paragraphs: references, links to pages, and what was stashed."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofnotes.deriving.records import Printed
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.contents import PAGE_SUFFIXES, page_name
from proofnotes.publishing.pages.nouns import NOUNS
from proofnotes.publishing.pages.pieces import Math, Piece, Reference
from proofnotes.publishing.pages.resources import find_file, site_path
from proofnotes.publishing.pages.stash import TOKEN, Placed, Stash
from proofnotes.publishing.pages.wording import suggestion
from proofnotes.publishing.settings import Settings

_LABEL = rf"(?i:{'|'.join(NOUNS)})-\w+(?:[:.-]+\w+)*"
_INLINE = re.compile(
    rf"{TOKEN.pattern}"
    rf"|\[(?P<group>[^\[\]@\n]*@{_LABEL}(?:[;,]\s*-?@{_LABEL})*)\](?![({{])"
    rf"|(?<![\w/])(?P<single>-?@{_LABEL})"
)
_CITED = re.compile(rf"(?P<prefix>[^;,@]*?)\s*(?P<bare>-?)@(?P<label>{_LABEL})[;,]?\s*")
_SUFFIXES = "|".join(map(re.escape, PAGE_SUFFIXES))
_PAGE_LINK = re.compile(
    rf"""(?P<before>\]\(<?|href=["']|^ *\[[^\]^\n]+\]: *)(?P<page>[^()<>"'\n:#]+(?:{_SUFFIXES}))"""
    r"""(?=[\s)>#"']|$)""",
    re.MULTILINE,
)
_IMAGE = re.compile(r"""!\[[^\]]*\]\(<?(?P<file>[^()<>":\n]+?\.\w+)>?(?:\s+"[^"]*")?\)""")
_QUOTED_VALUE = re.compile(r"""(?<=\w=)"(?:[^"\\\n]|\\.)*"(?=[^{}\n]*\})""")
_SOLUTION = r"(?i:solutions?)(?![\w-])"
_STRAY_SOLUTION = re.compile(
    rf"\{{[^{{}}\n]*(?:\.{_SOLUTION}|#sol-)[^{{}}\n]*\}}|:::+ *{_SOLUTION}"
    rf"""|class=["'](?:[^"']* )?{_SOLUTION}"""
)


@dataclass(frozen=True)
class InlineReader:
    """`margin` is the indentation that enclosing blocks have already had taken off."""

    settings: Settings
    page: str
    stash: Stash
    margin: int = 0

    def read(self, text: str) -> list[Piece]:
        self.refuse_stray_solution(text)
        self._check_images(text)
        text = _QUOTED_VALUE.sub(self._attribute, _PAGE_LINK.sub(self._link, text))
        found: list[Piece] = []
        end = 0
        for match in _INLINE.finditer(text):
            found.append(text[end : match.start()])
            if match[1]:
                found += self._stashed(match[1], text[: match.start()].rpartition("\n")[2])
            else:
                found += self._references(match["group"] or match["single"])
            end = match.end()
        return [piece for piece in (*found, text[end:]) if piece]

    def refuse_stray_solution(self, text: str) -> None:
        if stray := _STRAY_SOLUTION.search(text):
            raise ProofnotesError(
                "A solution written like this could not be hidden. Start it with a line that "
                "holds only `::: {.solution}`, and end it with `:::`.",
                self.stash.locate(stray[0]),
            )

    def _check_images(self, text: str) -> None:
        for image in _IMAGE.finditer(text):
            if site_path(self.page, image["file"]).startswith(".."):
                problem = "is outside the site. Name it by its path from the top of the course"
            elif not find_file(self.settings.root, self.page, image["file"]):
                problem = "was not found"
            else:
                continue
            source = self.stash.locate(image["file"])
            raise ProofnotesError(f"The image {image['file']} {problem}.", source)

    def _attribute(self, quoted: re.Match[str]) -> str:
        # Tokens are written out here, and kept whole so that nothing in them is read again.
        return self.stash.keep(self.stash.as_markdown(quoted[0]))

    def _link(self, link: re.Match[str]) -> str:
        name = page_name(site_path(self.page, link["page"]))
        pages = {page.name: page.stem for page in self.settings.pages}
        if name not in pages:
            raise ProofnotesError(
                f"The link to {link['page']} leads to no page.{suggestion(name, pages)}",
                self.stash.locate(link["page"]),
            )
        here = posixpath.dirname(f"/{self.page}")
        return link["before"] + posixpath.relpath(f"/{pages[name]}.html", here)

    def _stashed(self, number: str, line: str) -> list[Piece]:
        item = self.stash.take(number)
        match item:
            case str(code):
                return [dedented(self.stash.as_code(code), self.margin)]
            case Math(latex):
                return [replace(item, latex=self.stash.as_latex(latex))]
            case Placed(_, Printed() as value):
                return [value.text]
        assert not isinstance(item.piece, Printed)
        if not item.is_block:
            return [item.piece]
        indentation = "" if line.strip() else line
        return [f"\n\n{indentation}", item.piece, "\n\n"]

    def _references(self, text: str) -> Iterator[Piece]:
        for index, cited in enumerate(_CITED.finditer(text)):
            if index:
                yield ", "
            kind, _, rest = cited["label"].partition("-")
            label = f"{kind.lower()}-{rest}"
            words = "" if cited["bare"] else self.stash.as_code(cited["prefix"].strip()) or None
            yield Reference(label, self.stash.locate(f"@{cited['label']}"), noun=words)


def dedented(text: str, margin: int) -> str:
    return re.sub(rf"\n[ \t]{{0,{margin}}}", "\n", text) if margin else text
