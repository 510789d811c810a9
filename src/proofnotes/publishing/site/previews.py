"""What a reference shows on hover. Each page carries its own, so they work from disk."""

import posixpath
from collections.abc import Mapping
from html import escape
from urllib.parse import quote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from proofnotes.publishing.pages.pieces import Target

LEFT_OUT = "script, .pn-evidence, .pn-solution, .footnote-ref"


class Previews:
    def __init__(self, documents: Mapping[str, LexborHTMLParser]) -> None:
        self.documents = documents
        self.elements = {
            (name, node.id): node for name, page in documents.items() for node in page.css("[id]")
        }

    def templates(self, cited: Mapping[str, Target], root: str) -> str:
        return "".join(
            f'<template data-preview="{escape(label)}">{_moved(html, target.page, root)}</template>'
            for label, target in cited.items()
            if (html := self._excerpt(target))
        )

    def _excerpt(self, target: Target) -> str:
        if target.page not in self.documents:
            return ""
        node = self.elements.get((target.page, target.label))
        if node is None:
            page = self.documents[target.page]
            return _opening(page.css_first("h1.title"), page.css_first("main"))
        if node.tag == "section":
            return _opening(node.css_first("h2, h3, h4, h5, h6"), node)
        return _line_in_full(node) if node.tag == "li" else node.html or ""


def _opening(heading: LexborNode | None, section: LexborNode | None) -> str:
    paragraphs = section.css("p:not([class])") if section else []
    title = f'<p class="pn-title">{heading.inner_html}</p>' if heading else ""
    return title + "".join(each.html or "" for each in paragraphs[:1])


def _line_in_full(line: LexborNode) -> str:
    """A line that continues a chain is shown below the chain's earlier lines."""
    assert line.parent is not None
    rows = [each for each in line.parent.iter() if each.tag == "li"]
    last = first = [each.mem_id for each in rows].index(line.mem_id)
    while first and "pn-continues" in (rows[first].attributes["class"] or ""):
        first -= 1
    shown = "".join(each.html or "" for each in rows[first : last + 1])
    return f'<ol class="pn-lines pn-excerpt">{shown}</ol>'


def _moved(html: str, page: str, root: str) -> str:
    """The HTML with no ids, and with its addresses right for the page that cites it."""
    fragment = LexborHTMLParser(f"<body>{html}").body
    assert fragment is not None
    for node in reversed(fragment.css(f":is({LEFT_OUT})")):
        node.decompose()
    for node in fragment.css(":is([id], [href], [src], [aria-controls])"):
        for name, value in node.attributes.items():
            if name in ("id", "aria-controls", "data-preview"):
                del node.attrs[name]
            elif name in ("href", "src") and value and not urlsplit(value).scheme:
                node.attrs[name] = root + _from_top(value, quote(page))
    return fragment.inner_html or ""


def _from_top(address: str, page: str) -> str:
    if address.startswith("#"):
        return f"{page}.html{address}"
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), address))
