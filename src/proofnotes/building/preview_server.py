"""Serves a preview on loopback, and tells each open page when to reload or show a problem."""

import io
import json
import os
import threading
from collections.abc import Mapping
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO, Self
from urllib.parse import urlsplit

from proofnotes.building.cache import digest
from proofnotes.errors import SetupError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 4200
STATE_PATH = "/__proofnotes/state"
SCRIPT = Path(__file__).with_name("preview.js")
NO_PAGE = b"<!doctype html><meta charset=utf-8><title>Preview</title><p>This page is not built yet."


class PreviewServer(ThreadingHTTPServer):
    """`problem` is what stopped the last build, or empty. `published` has the files' times."""

    def __init__(self, folder: Path, port: int | None) -> None:
        self.problem = ""
        self.folder = folder
        self.published: Mapping[str, object] = {}
        handler = partial(_Handler, directory=str(folder))
        for each in (USUAL_PORT, 0) if port is None else (port,):
            try:
                super().__init__((LOOPBACK, each), handler)
                return
            except OSError as error:
                reason = error.strerror
        raise SetupError(f"Cannot serve on port {port}: {reason}. Choose another with --port.")

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"

    def version(self, page: Path) -> str:
        """Changes with the page and with what it may load. Empty while the page is not built."""
        published = self.published
        if str(page) not in published:
            return ""
        # Decks and handouts come after the pages, and are no reason to load a page twice.
        later = tuple(f"{self.folder / name}{os.sep}" for name in ("slides", "handouts"))
        loaded = (
            (path, seen)
            for path, seen in sorted(published.items())
            if not path.startswith(later) and not path.endswith((".html", ".json"))
        )
        return digest(published[str(page)], *loaded)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: Any) -> None:
        """A browser that hangs up is no news."""


class _Handler(SimpleHTTPRequestHandler):
    server: PreviewServer

    def send_head(self) -> BinaryIO | None:
        # Another site could otherwise read the preview, by pointing a name of its own at loopback.
        if urlsplit(f"//{self.headers['Host']}").hostname not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.address}")
            return None
        address = urlsplit(self.path)
        if address.path == STATE_PATH:
            version = self.server.version(self._file(address.query))
            state = {"problem": self.server.problem, "version": version}
            return self._send(HTTPStatus.OK, "application/json", json.dumps(state).encode())
        if not address.path.endswith((".html", "/")):
            return super().send_head()
        file = self._file(address.path)
        try:
            status, version, page = HTTPStatus.OK, self.server.version(file), file.read_bytes()
        except OSError:
            status, version, page = HTTPStatus.NOT_FOUND, "", NO_PAGE
        script = f'<script data-version="{version}">{SCRIPT.read_text()}</script>'
        return self._send(status, "text/html; charset=utf-8", page + script.encode())

    def _file(self, address: str) -> Path:
        return Path(self.translate_path(address), "index.html" if address.endswith("/") else "")

    def _send(self, status: HTTPStatus, kind: str, content: bytes) -> BinaryIO:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return io.BytesIO(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        """The terminal is for the build's news."""
