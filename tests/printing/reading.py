"""Reads PDFs and decks as their readers would."""

import re
import unicodedata
from functools import cache
from io import BytesIO

import pdfplumber
from pypdf import PdfReader

from proofnotes.publishing.handouts.planning import MARGIN, TEXT_WIDTH

RAW_TEX = re.compile(
    r"\\[A-Za-z]{2,}|[_^]\{|\$\S[^$\n]*\$|\?@|@(?:eq|fig|tbl|sec)-|[\ue000-\ue002]"
)
# Typst lets a hyphen or a full stop hang a little into the margin.
OVERHANG = 3


@cache
def text_of(pdf):
    return "\n".join(page.extract_text() for page in PdfReader(BytesIO(pdf)).pages)


def squeezed(text):
    """Without white space, and with mathematical italic and bold letters as plain ones."""
    return re.sub(r"[\s\u200b\xad]", "", unicodedata.normalize("NFKC", text))


def has(pdf, words):
    return squeezed(words) in squeezed(text_of(pdf))


@cache
def characters(pdf):
    """For each page, its size and its visible characters."""
    with pdfplumber.open(BytesIO(pdf)) as document:
        return [
            (page.width, page.height, [c for c in page.chars if c["text"].strip("\u200b \xa0")])
            for page in document.pages
        ]


def outside_margins(pdf):
    strays = []
    for number, (width, height, found) in enumerate(characters(pdf), 1):
        side = (width - TEXT_WIDTH) / 2 - OVERHANG
        for each in found:
            baseline = each["matrix"][5]
            in_margin = not MARGIN - OVERHANG <= baseline <= height - MARGIN + OVERHANG
            is_furniture = each["tag"] == "Artifact" and 20 < baseline < height - 20
            if each["x0"] < side or each["x1"] > width - side or (in_margin and not is_furniture):
                strays.append((number, each["text"]))
    return strays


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
  const hidden = ".notes, .katex-mathml, svg, .vlist-s, .pstrut";
  const leaves = [...slide.querySelectorAll("*")].filter((each) => !each.closest(hidden))
    .filter((each) => each.matches("img") ||
      [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()));
  const runsOff = (box) => box.left < edge.left || box.right > edge.right ||
    box.top < edge.top || box.bottom > edge.bottom;
  const shown = slide.cloneNode(true);
  shown.querySelectorAll(".notes, .katex-html").forEach((each) => each.remove());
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
