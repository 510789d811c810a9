"""Opens a built site in a real browser, with other hosts blocked, and lists what is wrong."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from axe_playwright_python.sync_playwright import Axe
from selectolax.lexbor import LexborHTMLParser

DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 375, "height": 700}
# The ledger's rows repeat what the chapters show, so one of them is enough.
UNFOLD = """document.querySelectorAll('main details:not(.pn-row ~ *)')
    .forEach((each) => (each.open = true))"""
SETTLE = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Formulas are thousands of spans in their parent's colour, and would take axe minutes.
HOLLOW_FORMULAS = """[...document.querySelectorAll('.katex')]
    .map((each) => [each, each.offsetWidth])
    .forEach(([each, width]) => {
        each.replaceChildren("x");
        each.style = `display: inline-block; width: ${width}px; max-width: 100%`;
    })"""
# The rule "region" is slow, and what it finds is never serious.
AXE_OPTIONS = {
    "resultTypes": ["violations"],
    "preload": False,
    "rules": {"region": {"enabled": False}},
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """The address of the folder, as a sub-path of a server on loopback."""
    handler = partial(QuietHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/"
        server.shutdown()


class Visit:
    """`faults` gathers failed requests, requests outside the site and console errors."""

    def __init__(self, browser, base, **options):
        self.base, self.faults = base, []
        self.page = page = browser.new_page(**{"viewport": DESKTOP} | options)
        page.set_default_timeout(20_000)
        page.route(lambda url: not url.startswith(base), self._block)
        page.on("pageerror", self.faults.append)
        page.on("requestfailed", self._failed)
        page.on("response", lambda got: got.status >= 400 and self.faults.append(got.url))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))

    def _failed(self, request):
        """The browser itself cancels what is still loading when we leave a page."""
        if request.failure != "net::ERR_ABORTED":
            self.faults.append(f"{request.url}: {request.failure}")

    def _block(self, route):
        self.faults.append(f"outside the site: {route.request.url}")
        route.abort()

    def open(self, address):
        self.page.goto(self.base + address)
        self.page.evaluate("proofnotes.ready")
        return self.page

    def inspect(self, address):
        """All that is wrong with a page: narrow in the light theme, and wide in the dark."""
        page = self.open(address)
        page.add_style_tag(content="* {transition: none !important}")
        page.evaluate(UNFOLD)
        page.evaluate(SETTLE)
        unset = page.locator(".katex-error, span.math:not(.pn-set, .pn-evidence *, .pn-row *)")
        self.faults += unset.all_text_contents()
        for size in (DESKTOP, PHONE):
            self._resize(size)
            if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
                self.faults.append(f"scrolls sideways at {size['width']} px")
        page.evaluate(HOLLOW_FORMULAS)
        for size in (PHONE, DESKTOP):
            self._resize(size)
            self.faults += self._violations()
            page.evaluate("quartoToggleColorScheme()")
        return self.faults

    def _resize(self, size):
        self.page.set_viewport_size(size)
        self.page.evaluate(SETTLE)

    def _violations(self):
        return [
            f"{each['id']}: {node['html'][:150]} {node['failureSummary']}"
            for each in Axe().run(self.page, options=AXE_OPTIONS).response["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]


def moved(figure, label, key, times=1):
    """The sliders' values and the layers of an explorer, once a key has moved one slider."""
    for _ in range(times):
        figure.get_by_role("slider", name=label).press(key)
    return figure.evaluate(
        """({explorer}) => [explorer.sliders.map((each) => each.value),
            explorer.layers.map(({xs, ys, lows}) => ({xs, ys, lows}))]"""
    )


def broken_links(folder):
    """Links, in pages and in their previews, to a file or an anchor that is not there."""
    pages = {
        path: LexborHTMLParser(path.read_text(encoding="utf-8").replace("template", "div"))
        for path in folder.rglob("*.html")
    }
    anchors = {path: {node.id for node in page.css("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for node in page.css("a[href], img[src]"):
            link = urlsplit(node.attributes.get("href") or node.attributes.get("src") or "")
            if link.scheme:
                continue
            target = Path(path.parent, url2pathname(link.path)).resolve() if link.path else path
            anchor = unquote(link.fragment)
            if not target.exists() or (anchor and anchor not in anchors.get(target, {anchor})):
                yield f"{path.name}: {link.geturl()}"
