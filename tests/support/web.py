"""The site on a plain file server, and a page of it in a browser, as its user sees it."""

import json
import os
import select
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from support import websocket

WEB_SERIAL = Path(__file__).with_name("web_serial.js")
PATIENCE_MS = 180_000  # Python has to start, on a machine that may be busy


class _Handler(SimpleHTTPRequestHandler):
    """Serves files, and at /serial the server's `device`, as a WebSocket for web_serial.js."""

    def guess_type(self, path):
        known = path.endswith((".html", ".css", ".js", ".svg"))
        return super().guess_type(path) if known else "text/plain"

    def do_GET(self):
        self.server.asked.append(self.path)
        with suppress(ConnectionError):
            if self.path == "/serial":
                self._bridge()
            elif self.path == "/plugged":
                self.send_response(200 if os.path.exists(self.server.device) else 503)
                self.end_headers()
            else:
                super().do_GET()

    def _bridge(self):
        try:
            line = os.open(self.server.device, os.O_RDWR | os.O_NOCTTY)
        except OSError:
            self.send_error(503)
            return
        import tty

        tty.setraw(line)
        self.server.line = line
        with suppress(OSError):  # The port has gone.
            websocket.accept(self)
            while ready := select.select([line, self.connection], [], [], 600)[0]:
                from_board = line in ready
                data = os.read(line, 4096) if from_board else websocket.receive(self.connection)
                if not data:
                    break
                if from_board:
                    websocket.send(self.connection, data)
                else:
                    os.write(line, data)
        if self.server.line == line:
            self.server.line = None
        os.close(line)

    def log_message(self, *_):
        pass


@contextmanager
def file_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.device = server.line = None
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def with_no_python(context):
    context.route("**/runtime/*", lambda route: None)


def with_clipboard(context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])


class App:
    def __init__(self, page):
        self.page = page
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.context.on("request", lambda request: self.requests.append(request.url))

    @property
    def form(self):
        return self.page.locator("form:visible")

    def load(self, address=None):
        """Open an address, or reload once all is saved."""
        if address:
            self.page.goto(address)
        else:
            self.page.wait_for_selector("body:not(.saving)")
            self.page.reload()
        if not self.page.url.startswith("file:"):
            self.page.wait_for_selector("#forms:not([inert])")

    def follow(self, link):
        """Open what follows the # of a link, and wait until the page has taken it."""
        self.page.goto(f"{self.page.url.partition('#')[0]}#{link.rpartition('#')[2]}")
        self.page.wait_for_function("() => !location.hash.includes('?')")

    def copy_link(self, label="Copy link"):
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.press(label)
        return self.page.wait_for_function("() => navigator.clipboard.readText()").json_value()

    @property
    def documents(self):
        return self.form.get_by_label("Document", exact=True)

    def switch_to(self, name):
        self.documents.select_option(label=name)

    def is_in(self, name):
        expect(self.documents.locator(":checked")).to_have_text(name, timeout=PATIENCE_MS)

    def verdict(self):
        """True or False, or None if there is none, once the page has drawn the work."""
        self.page.wait_for_selector("#stage:not(.stale, .waiting)")
        return json.loads(self.form.locator(".summary").get_attribute("data-valid"))

    def go(self, name):
        self.page.click(f"nav >> text={name}")
        self.page.wait_for_selector(f"form[aria-label={name}]")

    def press(self, label):
        self.form.get_by_role("button", name=label, exact=True).click()

    def reply(self, label):
        self.page.locator("#question").get_by_role("button", name=label, exact=True).click()

    def answer(self, text, box="#question input"):
        self.page.fill(box, text)
        self.page.keyboard.press("Enter")

    def box(self, name):
        return self.form.locator(f"[name={name}]")

    def write_script(self, text):
        self.page.fill(".cm-content", text)

    def choose(self, tool):
        self.form.get_by_label(tool).check()

    def says(self, selector, text):
        expect(self.page.locator(f"{selector}:visible")).to_contain_text(text, timeout=PATIENCE_MS)

    def holds(self, name, text):
        expect(self.box(name)).to_have_value(text, timeout=PATIENCE_MS)

    def pixel(self, x, y, panel=0):
        """Where a cell is on the screen, by the numbers on the axes."""
        # The axes are found and measured in one step, since a redraw replaces them.
        script = """([cell, panel]) => ["middle", "end"].map((anchor, axis) => {
            const axes = document.querySelectorAll("[data-axes]")[panel];
            const [a, b] = [...axes.querySelectorAll(`:scope > [text-anchor=${anchor}]`)]
                .map(tick => [Number(tick.textContent), tick.getBoundingClientRect()])
                .map(([n, box]) => [n, axis ? box.y + box.height / 2 : box.x + box.width / 2]);
            return a[1] + (cell[axis] - a[0]) * (b[1] - a[1]) / (b[0] - a[0]);
        })"""
        self.page.wait_for_selector("main:has(#stage:not(.stale)) form:visible:not(.working)")
        return self.page.evaluate(script, [[x, y], panel])

    def click_cell(self, x, y, panel=0):
        self.page.mouse.click(*self.pixel(x, y, panel))

    def drag(self, start, end):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end), steps=3)
        self.page.mouse.up()

    def open_file(self, label, path):
        with self.page.expect_file_chooser() as chooser:
            self.press(label)
        chooser.value.set_files(path)

    def save_file(self, label):
        """The name and the text of the file that a button saves."""
        self.page.wait_for_timeout(120)  # Chromium drops a page's 11th download in a second.
        with self.page.expect_download() as download:
            self.press(label)
        return download.value.suggested_filename, Path(download.value.path()).read_text()
