"""The index for Quarto's search box, made from the finished pages."""

import json
import re
import unicodedata
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from proofnotes.publishing.jobs import Files
from proofnotes.publishing.site.assets import OURS

LEFT_OUT = (
    "script, style, nav, header, .pn-evidence, .pn-overall, .pn-number, .pn-ledger, .pn-stamp, "
    ".math.display, .pn-large"
)
_BLOCKS = frozenset({"p", "div", "li", "td", "th", "dt", "dd", "summary", "figcaption"})


def search_entries(address: str, page: LexborHTMLParser) -> Iterator[dict[str, str]]:
    """One entry for the page's opening and one for each section. This takes the page apart."""
    main, heading = page.css_first("main"), page.css_first("h1.title")
    if main is None:
        return
    for formula in main.css(".math.inline:not(.pn-large)"):
        formula.replace_with(_readable(formula.text()))
    title = _words(heading) if heading else address
    for node in reversed(main.css(f":is({LEFT_OUT})")):
        node.decompose()
    for node in main.css(", ".join(_BLOCKS)):
        node.insert_after(" ")
    entries = []
    for section in reversed(main.css("section.level2[id], section.level3[id]")):
        name = section.css_first("h2, h3")
        words = _words(name) if name else ""
        if name:
            name.decompose()
        entries.append((f"{quote(address)}#{section.id}", words, _words(section)))
        section.decompose()
    for href, words, text in reversed([*entries, (quote(address), "", _words(main))]):
        yield {"objectID": href, "href": href, "title": title, "section": words, "text": text}


def search_files(entries: list[dict[str, str]]) -> Files:
    """A page on disk may load a script, but not JSON."""
    index = json.dumps(entries, ensure_ascii=False, separators=(",", ":")).encode()
    return {"search.json": index, f"{OURS}/search-index.js": b"proofnotes.searchIndex=%s;" % index}


def _words(node: LexborNode) -> str:
    # The search box shows its entries as HTML.
    return escape(" ".join(node.text().split()), quote=False)


def _readable(latex: str) -> str:
    """A short formula as text. A long one would only clutter the results."""

    def letter(command: re.Match[str]) -> str:
        case = "CAPITAL" if command[1][0].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {command[1].replace('ambda', 'amda')}")
        except KeyError:
            return command[0]

    text = re.sub(r"\\([A-Za-z]+)", letter, latex).replace(r"\mid", "|")
    return "…" if "\\" in text else re.sub("[{}]", "", text)
