"""Turns Quarto's HTML for a page into the published page."""

import re
from collections.abc import Iterator
from html import escape, unescape

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.manuscript.wording import document_title
from proofnotes.publishing.site.assets import KATEX, OURS
from proofnotes.publishing.site.navigation import Entry
from proofnotes.publishing.site.slots import SlotWriter, macros
from proofnotes.publishing.site.staging import ID_PREFIX, SLOT, Staged

# Each is a pattern in what Quarto writes, and what takes its place.
_EDITS = [
    # We load KaTeX ourselves, with the course's macros.
    (r'(?s)<script defer="" src="[^"]*pn-katex/.*?<link [^>]*pn-katex/katex.min.css">', ""),
    (r'<script src="[^"]*/tabsets/tabsets.js" type="module"></script>', ""),
    (r'(/quarto-html/quarto.js") type="module"', r'\1 defer=""'),
    # The choice of theme is kept from page to page on disk too.
    (r"return window.location.protocol === 'file:';", "return false;"),
    (r'(<a class="(?:sidebar-item|flex-grow-1)[^>]*) role="navigation"', r'\1 role="button"'),
    (rf'id="{ID_PREFIX}', 'id="'),
]
_UNRESOLVED = re.compile(
    r'class="citation"[^>]*>(?:(?!</span>).)*?<strong>([^<]+)\?</strong>'
    r'|class="quarto-unresolved-ref">\??([^<]+)<'
)


def finished(html: str, staged: Staged, writer: SlotWriter) -> str:
    for pattern, replacement in _EDITS:
        html = re.sub(pattern, replacement, html)
    html = SLOT.sub(lambda slot: writer.html(staged.slots[int(slot[1])]), html)
    scripts = [f"{KATEX}/katex.min.js", f"{OURS}/site.js"]
    if "pn-explorer" in html:
        scripts.append(f"{OURS}/explorers.js")
    links = [
        f'<link rel="stylesheet" href="{writer.root}{path}">'
        for path in (f"{KATEX}/katex.min.css", f"{OURS}/site.css")
    ]
    if 'rel="icon"' not in html:
        links.append('<link rel="icon" href="data:,">')  # or the browser asks for one in vain
    links += [f'<script defer src="{writer.root}{path}"></script>' for path in scripts]
    return html.replace("</head>", "\n".join([*links, "</head>"]), 1)


def with_navigation(html: str, contents: Entry, writer: SlotWriter) -> str:
    parts = macros("navigation.html")
    if "pagetitle" not in writer.page.metadata:  # Quarto would leave the book's title escaped
        title = f"<title>{escape(document_title(writer.page, writer.settings))}</title>"
        html = re.sub("<title>.*?</title>", lambda _: title, html, count=1)
    for pattern, part in (
        (r'(?s)<div class="sidebar-menu-container">.*?(?=</nav>)', parts.sidebar),
        (r'(?s)<ol class="breadcrumb">.*?</ol>', parts.breadcrumbs),
        (r"(?<=</main>)", parts.turns),
    ):
        if found := re.search(pattern, html):
            html = html[: found.start()] + str(part(contents, writer)) + html[found.end() :]
    return html


def unresolved(html: str, staged: Staged) -> Iterator[ProofnotesError]:
    """Quarto only warns of these."""
    for match in _UNRESOLVED.finditer(html):
        key = f"@{unescape(match[1] or match[2])}"
        yield ProofnotesError(
            f"{key} is neither in the bibliography nor a label. For a plain @, write \\@.",
            staged.page.locate(key),
        )
