"""The jobs that make the decks, and the files that all decks share."""

import json
import re
from collections.abc import Sequence
from html import escape, unescape
from pathlib import Path
from string import Template

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.handouts.names import deck_path, way_up
from proofnotes.publishing.jobs import Files, Job, Plan, merged
from proofnotes.publishing.manuscript.colours import OWN_COLOURS, formula_colours
from proofnotes.publishing.manuscript.converting import Conversion
from proofnotes.publishing.manuscript.faults import each_job, raise_faults
from proofnotes.publishing.manuscript.katex import Latex, parse_formulas
from proofnotes.publishing.manuscript.wording import MARKS, document_title, mark_words, stamp
from proofnotes.publishing.manuscript.writing import Manuscript, staged_images
from proofnotes.publishing.pages.notes import Notes, Page
from proofnotes.publishing.palette import LIGHT
from proofnotes.publishing.settings import Settings
from proofnotes.publishing.site.assets import KATEX, OURS, asset, site_files, variables
from proofnotes.publishing.slides.placing import PICTURES, Placer, mark
from proofnotes.publishing.toolchain import Toolchain

ASSETS = Path(__file__).parent / "assets"
LIBRARIES = "site_libs/slides"
FRAME = "frame.json"
REVEAL = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js")
FROM_THE_SITE = ("tex.js", "breaking.js", "explorer.css")

_TYPED = re.compile(r'<span\s+class="math (inline|display)">(.*?)</span>', re.DOTALL)


def plan(notes: Notes, settings: Settings, toolchain: Toolchain) -> Plan:
    paths = [(page, deck_path(page, notes)) for page in notes.pages]
    jobs = [_job(page, path, notes, settings) for page, path in paths if path]
    libraries = _libraries(toolchain) if jobs else {}

    def assemble(outputs: Sequence[Files]) -> Files:
        files = merged(outputs)
        raise_faults(files, notes)
        return {**files, **libraries}

    return Plan(jobs, assemble)


def make_decks(jobs: Sequence[Job], folder: Path, toolchain: Toolchain) -> list[Files]:
    return each_job(_make_deck, jobs, folder, toolchain)


def _make_deck(job: Job, folder: Path, toolchain: Toolchain) -> Files:
    conversion = Conversion(folder, toolchain)
    html = conversion.pandoc("slides.lua", "--to=html", "--katex")
    # The browser typesets them, and by then it would be too late to report a fault.
    typed = dict.fromkeys(_TYPED.findall(html))
    parse_formulas(
        [Latex(unescape(each), kind == "display", True) for kind, each in typed], conversion
    )
    heading, _, topics = html.partition("<!-- end of title -->")
    template = Template(job.files["deck.html"].decode())
    deck = template.substitute(json.loads(job.files[FRAME]), heading=heading, topics=topics)
    pictures = {path: job.files[path] for path in job.files if path.startswith(PICTURES)}
    used = {path: content for path, content in pictures.items() if path in deck}
    return {**used, job.options["output"]: deck.encode()}


def _job(page: Page, path: str, notes: Notes, settings: Settings) -> Job:
    wanted = page.metadata.get("slides", True)
    if wanted not in (True, "prose"):
        message = f"`slides:` is true, false or prose, and not {wanted}."
        raise ProofnotesError(message, page.locate("slides:"))
    root = way_up(path)
    placer = Placer(root)
    resources, pictures = staged_images(page, PICTURES)
    files = Manuscript(page, notes, settings, "html", placer).files(
        resources, root=root, prose=wanted == "prose", has_site="html" in settings.formats
    )
    files |= pictures | placer.files
    files |= {name: (ASSETS / name).read_bytes() for name in ("slides.lua", "deck.html")}
    files[FRAME] = json.dumps(_frame(page, root, placer.marks, notes, settings)).encode()
    return Job(
        f"slides: {page.name}", files, make_decks, {"output": path}, None, 0.3, page=page.name
    )


def _frame(
    page: Page, root: str, marks: set[str], notes: Notes, settings: Settings
) -> dict[str, str]:
    """The values for assets/deck.html, as HTML."""
    texts = {
        "root": root,
        "language": str(settings.quarto.get("lang", "en")),
        "title": document_title(page, settings),
        "course": settings.title,
        "chapter": page.target.name if page.target.number else "",
        "authors": ", ".join(settings.authors),
        "stamp": stamp(settings) or "",
        "variables": f"{variables(LIGHT)}--accent:{OWN_COLOURS['accent']}",
        "options": json.dumps({"macros": dict(notes.macros), "colours": formula_colours(settings)}),
    }
    legend = (f"<span>{mark(name)} {mark_words(name)}</span>" for name in MARKS if name in marks)
    return {name: escape(text) for name, text in texts.items()} | {"legend": "".join(legend)}


def _libraries(toolchain: Toolchain) -> Files:
    reveal = toolchain.quarto.share / "formats" / "revealjs" / "reveal"
    paths = [*(reveal / name for name in REVEAL), *ASSETS.glob("*.js"), *ASSETS.glob("*.css")]
    own = {f"{LIBRARIES}/{path.name}": path.read_bytes() for path in sorted(paths)}
    site = site_files(toolchain, {}, {})
    wanted = (KATEX, f"{OURS}/fonts/", f"{OURS}/explorers.js")
    shared = {path: site[path] for path in site if path.startswith(wanted)}
    return shared | own | {f"{LIBRARIES}/{name}": asset(name) for name in FROM_THE_SITE}
