"""How long the page makes its user wait, in headless Chromium, from a server on this machine.

Each figure is the median of 3 visits, each with a fresh browser profile.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import row
from gridbot._web.site import build_site, write_site
from support.browser import chromium
from support.cli import EXAMPLES
from support.web import App, file_server
from support.web_parts import parts_at_hand

FIRST_PICTURE = "The example is drawn and can be played"
RUN_AGAIN = "Run, pressed the moment that the last script has ended"
TARGETS = {FIRST_PICTURE: 1, RUN_AGAIN: 0.3}  # seconds


def seconds(*steps: Callable[[], object]) -> float:
    start = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - start


def visit(app: App, url: str) -> dict[str, float]:
    page = app.page

    def at_rest() -> None:
        page.wait_for_function("() => !document.querySelector('form.working')")

    def run_script() -> None:
        app.press("Run")
        page.wait_for_function("() => document.querySelector('#output').textContent")

    times = {FIRST_PICTURE: seconds(lambda: app.load(url))}
    times["Then Python is ready, on the first visit"] = seconds(at_rest)
    times["Plan, on the example"] = seconds(lambda: app.press("Plan"), at_rest)
    page.wait_for_function("() => document.querySelector('#offline').textContent")
    times["Python is ready, on a later visit"] = seconds(app.load, at_rest)
    app.go("Python")
    app.write_script("print('Hello')")
    run_script()
    times[RUN_AGAIN] = seconds(run_script)
    return times


def main() -> None:
    with TemporaryDirectory() as folder, parts_at_hand():
        site = build_site(EXAMPLES, print)
        write_site(site, Path(folder))
        with file_server(folder) as server, chromium() as browser:
            visits = []
            for _ in range(3):
                with browser.new_context() as context:
                    visits.append(visit(App(context.new_page()), server.url))
    size = f"The site is {sum(map(len, site.values())) / 1e6:.0f} MB"
    for work in visits[0]:
        median = statistics.median(times[work] for times in visits)
        if target := TARGETS.get(work):
            beside = size if work == FIRST_PICTURE else ""
            row(work, f"{median:.2f} s", beside, "", f"within {target} s", median <= target)
        else:
            print(f"| {work} | {median:.2f} s | | | | |")
