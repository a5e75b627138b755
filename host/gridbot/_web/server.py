"""Serving the site from memory, to this computer alone."""

import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from gridbot._errors import InputError
from gridbot._web.site import INDEX, Site

# Not from the mimetypes module: on Windows it reads the registry, where .js may be plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class SiteServer(ThreadingHTTPServer):
    """Listens on loopback from when it is made. Port 0 takes any free port."""

    # On Windows that option would let two servers take one port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, site: Site, port: int) -> None:
        self.site = site
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}.") from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.removeprefix("/") or INDEX
        content = self.server.site.get(name)
        with suppress(ConnectionError):  # The tab was closed, or its download cancelled.
            if content is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """A line for each request would bury the address."""
