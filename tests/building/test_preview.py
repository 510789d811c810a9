"""A preview in a real browser."""

import re
from http.client import HTTPConnection
from urllib.parse import urlsplit

from playwright.sync_api import expect

from proofnotes.building.preview_server import PreviewServer
from tests.building.courses import edit, started, until, write

PATIENCE = 120_000


def test_a_wrong_step_covers_the_page_and_the_next_save_reloads_it(small, browser):
    module, page = small / "derivations/sums.py", browser.new_page()
    problem = page.locator("#proofnotes-problem")
    with started("preview", small, "--port", 0, "--no-browser") as process, page:
        page.goto(re.search(r"http://\S+", process.stdout.readline())[0])
        expect(page.locator("body")).to_contain_text("multiply out", timeout=PATIENCE)
        edit(module, "2*x", "3*x")
        expect(problem).to_contain_text("sums.py:9: this step is wrong", timeout=PATIENCE)
        edit(module, '3*x + 1", "multiply out', '2*x + 1", "by the binomial theorem')
        expect(page.locator("body")).to_contain_text("binomial theorem", timeout=PATIENCE)
        expect(problem).to_have_count(0)
        assert process.family()
        process.kill()
        assert "this step is wrong" in process.stdout.read()
        until(lambda: not process.family(), seconds=5)
    assert not (small / "_site").exists()


def test_a_page_reloads_for_itself_and_its_figures_but_not_for_a_deck(tmp_path):
    def version(**times):
        names = {"page": "a.html", "figure": "figures/a.svg", "deck": "slides/a.html"}
        server.published = {str(tmp_path / names[key]): time for key, time in times.items()}
        return server.version(tmp_path / "a.html")

    with PreviewServer(tmp_path, 0) as server:
        first = version(page=1, figure=1)
        assert first == version(page=1, figure=1, deck=2)
        assert first not in (version(page=2, figure=1), version(page=1, figure=2))
        assert first and not version(figure=1)


def test_it_serves_only_its_folder_and_only_under_its_own_name(tmp_path):
    write(tmp_path, {"site/index.html": "public", "private.html": "private"})
    with PreviewServer(tmp_path / "site", 0) as server:

        def get(path, **headers):
            connection = HTTPConnection(urlsplit(server.address).netloc)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert server.server_address[0] == "127.0.0.1"
        assert (get("/"), get("/../private.html"), get("/", Host="other.invalid")) == (
            200,
            404,
            403,
        )
