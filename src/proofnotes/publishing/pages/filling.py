"""From a course's pages and its computed materials to numbered notes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from proofnotes.deriving.records import DerivationRecord
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing import contents
from proofnotes.publishing.materials import CrosscheckRecord, Material, Materials
from proofnotes.publishing.pages.attributes import Attributes
from proofnotes.publishing.pages.blocks import BlockReader
from proofnotes.publishing.pages.front_matter import html_options, solutions_mode, split_header
from proofnotes.publishing.pages.inlines import InlineReader
from proofnotes.publishing.pages.ledger import Publication, formula_sheet
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.pages.numbering import Labels, PageNumbering, letter
from proofnotes.publishing.pages.pieces import (
    FormulaSheet,
    Heading,
    Ledger,
    Piece,
    Reference,
    Target,
    walk,
)
from proofnotes.publishing.pages.placing import Placer, label_for
from proofnotes.publishing.pages.protecting import protect
from proofnotes.publishing.pages.resources import gather, mentions_in, strings_in
from proofnotes.publishing.pages.stash import Placed, Stash
from proofnotes.publishing.pages.templates import PageReader
from proofnotes.publishing.pages.wording import as_markdown
from proofnotes.publishing.settings import Settings, as_list


@dataclass
class _Filled:
    page: Page
    stash: Stash
    is_appendix: bool
    is_numbered: bool
    hides_solutions: bool


def fill(settings: Settings, materials: Materials) -> Notes:
    """Raises one error that lists the faults of all pages."""
    materials = {name: _with_short_paths(each, settings.root) for name, each in materials.items()}
    filled, faults = [], []
    for entry in settings.pages:
        try:
            filled.append(_fill_page(settings, entry, materials))
        except ProofnotesError as error:
            faults.append(error)
    raise_all(faults)
    publication = Publication(materials)
    for each in filled:
        placed = {item.name for item in each.stash.items if isinstance(item, Placed)}
        publication.shown |= each.stash.names_shown
        publication.hidden |= placed - each.stash.names_shown
        publication.hides_solutions |= each.hides_solutions
    pages = [each.page for each in filled]
    _resolve(_number(settings, filled), pages, publication.hides_solutions)
    ledger = publication.ledger(pages)
    sheets = []
    for piece in (piece for page in pages for piece in walk(page.body)):
        if isinstance(piece, Ledger):
            vars(piece).update(vars(ledger))
        elif isinstance(piece, FormulaSheet):
            piece.chapters = formula_sheet(ledger, pages, piece.numbered).chapters
            sheets.append(piece)
    sheet = sheets[0] if sheets else formula_sheet(ledger, pages)
    return Notes(pages, ledger, sheet, settings.macros, settings.draft)


def raise_all(faults: list[ProofnotesError]) -> None:
    if len(faults) == 1:
        raise faults[0]
    if faults:
        raise ProofnotesError("\n".join(dict.fromkeys(map(str, faults))))


def _with_short_paths(material: Material, root: Path) -> Material:
    def short(source: Source) -> Source:
        path = Path(source.file)
        if not path.is_absolute():
            return source
        inside = path.is_relative_to(root)
        return Source(path.relative_to(root).as_posix() if inside else path.name, source.line)

    if isinstance(material, DerivationRecord):
        lines = tuple(replace(line, source=short(line.source)) for line in material.lines)
        return replace(material, source=short(material.source), lines=lines)
    if isinstance(material, CrosscheckRecord):
        return replace(material, source=short(material.source))
    return material


def _fill_page(settings: Settings, entry: contents.Page, materials: Materials) -> _Filled:
    stash = Stash()
    text = PageReader(settings, entry, Placer(materials, stash)).text()
    metadata, text = split_header(text, stash)
    reader = BlockReader(
        InlineReader(settings, entry.name, stash), solutions_mode(settings, metadata, stash)
    )
    body = reader.read(protect(f"{text}\n", stash))
    heading = _take_title(body, metadata)
    unnamed = as_markdown(settings.title) if entry.stem == "index" else entry.stem
    title = heading.target.title or unnamed
    label = heading.target.label
    target = Target(
        label or label_for("sec", entry.stem), "", "", entry.stem, title, not label, True
    )
    markdown = "".join(piece for piece in walk(body) if isinstance(piece, str))
    resources = gather(settings.root, entry.name, [*mentions_in(markdown), *strings_in(metadata)])
    file = next(iter(stash.texts))
    page = Page(entry.stem, file, title, target, body, metadata, resources, locate=stash.locate)
    is_numbered = (
        settings.kind == "book"
        and "unnumbered" not in Attributes.read(heading.attributes).classes
        and metadata.get("number-sections") is not False
        and entry.name not in _part_pages(settings)
        and (entry.stem != "index" or bool(heading.target.title))
    )
    return _Filled(page, stash, entry.is_appendix, is_numbered, bool(reader.hidden))


def _part_pages(settings: Settings) -> list[str]:
    chapters = as_list(settings.quarto["book"].get("chapters"))
    return [each["part"] for each in chapters if isinstance(each, dict) and "part" in each]


def _take_title(body: list[Piece], metadata: dict[str, Any]) -> Heading:
    """The header's title, or else a first heading of level 1. Sections then start at level 2."""
    headings = [piece for piece in walk(body) if isinstance(piece, Heading)]
    if "title" in metadata:
        words, _, options = str(metadata.pop("title")).partition(" {#")
        attributes = Attributes.read(f"#{options}" if options else "")
        title = Heading(1, [], Target(attributes.label, "", title=words), str(attributes))
    elif headings and headings[0].level == 1 and headings[0] in body:
        title = headings.pop(0)
        body.remove(title)
    else:
        title = Heading(1, [], Target("", ""))
    if any(heading.level == 1 for heading in headings):
        for heading in headings:
            heading.level = min(heading.level + 1, 6)
    return title


def _number(settings: Settings, filled: list[_Filled]) -> Labels:
    labels = Labels(settings.quarto.get("crossref") or {})
    chapters = appendices = 0
    for each in filled:
        target = each.page.target
        target.noun = "Appendix" if each.is_appendix else "Chapter"
        if each.is_numbered:
            appendices += each.is_appendix
            chapters += not each.is_appendix
            target.number = letter(appendices) if each.is_appendix else str(chapters)
        if not target.by_default:
            labels.add(target, each.stash)
        numbering = PageNumbering(labels, each.page, each.stash, _depth(settings, each))
        numbering.number(each.page.body)
    for each in filled:
        if each.page.target.by_default:  # last, so that an author's own labels come first
            labels.add(each.page.target, each.stash)
    return labels


def _depth(settings: Settings, filled: _Filled) -> int:
    """The deepest level of heading that has a number."""
    options = html_options(settings.quarto) | html_options(filled.page.metadata)
    is_book = settings.kind == "book"
    if not options.get("number-sections", is_book) or (is_book and not filled.is_numbered):
        return 0
    depth = options.get("number-depth")
    return depth if isinstance(depth, int) else 3


def _resolve(labels: Labels, pages: list[Page], hides_solutions: bool) -> None:
    faults = []
    for piece in (piece for page in pages for piece in walk(page.body)):
        if isinstance(piece, Reference):
            try:
                labels.resolve(piece, hides_solutions)
            except ProofnotesError as error:
                faults.append(error)
    raise_all(faults)
