"""Reads PDFs and decks as their readers would."""

import re
import unicodedata
from functools import cache
from io import BytesIO

import pdfplumber
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from proofnotes.publishing.handouts.planning import MARGIN, TEXT_WIDTH

RAW_TEX = re.compile(
    r"\\[A-Za-z]{2,}|[_^]\{|\$\S[^$\n]*\$|\?@|@(?:eq|fig|tbl|sec)-|[\ue000-\ue002]"
)
# Typst lets a hyphen or a full stop hang a little into the margin.
OVERHANG = 3
# How far from the edge of the paper the header and the footer stand.
FURNITURE = (40, 58)


@cache
def text_of(pdf):
    text = "\n".join(page.get_textpage().get_text_range() for page in PdfDocument(pdf))
    return text.replace("\ufffe", "")  # PDFium's sign for a hyphen at the end of a line


def squeezed(text):
    """Without white space, and with mathematical italic and bold letters as plain ones."""
    return re.sub(r"[\s\u200b\xad]", "", unicodedata.normalize("NFKC", text))


def has(pdf, words):
    """Hyphens aside, since a line may break at one."""
    return squeezed(words).replace("-", "") in _letters(pdf)


@cache
def _letters(pdf):
    return squeezed(text_of(pdf)).replace("-", "")


@cache
def characters(pdf):
    """For each page, its size and its visible characters."""
    with pdfplumber.open(BytesIO(pdf)) as document:
        return [
            (page.width, page.height, [c for c in page.chars if c["text"].strip("\u200b \xa0")])
            for page in document.pages
        ]


def outside_margins(pdf):
    """The text that leaves the block of type, but for the one line of a header or a footer."""
    strays = []
    for number, page in enumerate(PdfDocument(pdf), 1):
        size, text = page.get_size(), page.get_textpage()
        for index in range(text.count_chars()):
            if _sticks_out(text.get_charbox(index), *size):
                # A space at the end of a line hangs over, unseen.
                sign = text.get_text_range(index, 1).strip("\u200b \xa0\r\n")
                strays += [(number, sign)] if sign else []
    return strays


def _sticks_out(box, width, height):
    left, bottom, right, top = box
    side = (width - TEXT_WIDTH) / 2 - OVERHANG
    from_edge = min(bottom + top, 2 * height - bottom - top) / 2
    is_furniture = FURNITURE[0] < from_edge < FURNITURE[1]
    return (
        left < side or right > width - side or (from_edge < MARGIN - OVERHANG and not is_furniture)
    )


def is_ua_1(pdf):
    return b"<pdfuaid:part>1<" in PdfReader(BytesIO(pdf)).root_object["/Metadata"].get_data()


def tags(pdf):
    """The kind and the alt text of each element of the structure tree, in reading order."""

    def walk(node):
        node = node.get_object()
        if isinstance(node, list):
            for each in node:
                yield from walk(each)
        elif isinstance(node, dict) and "/S" in node:
            yield node["/S"], node.get("/Alt")
            yield from walk(node["/K"]) if "/K" in node else ()

    return list(walk(PdfReader(BytesIO(pdf)).root_object["/StructTreeRoot"]["/K"]))


# Goes through a deck, and gives each slide's text, its smallest formula and what runs off it.
SURVEY = """() => Reveal.getSlides().map((slide, index) => {
  Reveal.slide(index, 0, 999);
  const edge = slide.getBoundingClientRect();
  const hidden = "script, svg *, .katex *";
  const leaves = [...slide.querySelectorAll(`.katex-html > .base, :not(${hidden})`)]
    .filter((each) => !each.closest(".notes, .pn-still"))
    .filter((each) => each.matches("img, svg, input, .base") ||
      [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()));
  const runsOff = (box) => box.left < edge.left || box.right > edge.right ||
    box.top < edge.top || box.bottom > edge.bottom;
  const shown = slide.cloneNode(true);
  shown.querySelectorAll(".notes, .katex-html, script").forEach((each) => each.remove());
  const sizeOf = (each) => parseFloat(getComputedStyle(each).fontSize) * each.currentCSSZoom;
  return {
    text: shown.textContent,
    notes: [...slide.querySelectorAll(".notes")].map((each) => each.textContent).join(" "),
    off: leaves.filter((each) => runsOff(each.getBoundingClientRect()))
      .map((each) => each.outerHTML),
    smallest: Math.min(99, ...[...slide.querySelectorAll(".line .katex")].map(sizeOf)),
  };
})"""


def open_deck(browser, path):
    """The page, and a list that collects its errors and its requests to other hosts."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(re.compile("^(?!file:|data:)"), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.goto(path.as_uri())
    page.wait_for_selector(".reveal.ready")
    return page, faults
