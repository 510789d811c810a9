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
UNFOLD = "document.querySelectorAll('main details').forEach((each) => (each.open = true))"
SETTLE = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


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
        page.on("requestfailed", lambda request: self.faults.append(request.url))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))

    def _block(self, route):
        self.faults.append(f"outside the site: {route.request.url}")
        route.abort()

    def open(self, address):
        self.page.goto(self.base + address)
        self.page.evaluate("proofnotes.ready")
        return self.page

    def inspect(self, address):
        """All that is wrong with a page: in both themes, wide and narrow."""
        page = self.open(address)
        page.add_style_tag(content="* {transition: none !important}")
        page.evaluate(UNFOLD)
        page.evaluate(SETTLE)
        unset = page.locator(".katex-error, span.math:not(.pn-set, .pn-evidence *)")
        self.faults += unset.all_text_contents()
        self.faults += self._violations()
        page.evaluate("quartoToggleColorScheme()")
        for size in (DESKTOP, PHONE):
            page.set_viewport_size(size)
            page.evaluate(SETTLE)
            if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
                self.faults.append(f"scrolls sideways at {size['width']} px")
            self.faults += self._violations()
        page.evaluate("quartoToggleColorScheme()")
        page.set_viewport_size(DESKTOP)
        return self.faults

    def _violations(self):
        self.page.evaluate("document.fonts.ready")
        # Formulas are thousands of spans in their parent's colour, and would take axe minutes.
        context = {"exclude": [[".katex-html"], [".katex-mathml"]]}
        return [
            f"{each['id']}: {node['html'][:150]} {node['failureSummary']}"
            for each in Axe().run(self.page, context).response["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]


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
