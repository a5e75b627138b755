"""The Python page in a real browser: the editor, the robot, Stop, and the sandbox."""

import re
from urllib.parse import urlencode

import pytest

from support.cli import EXAMPLES
from support.web import with_clipboard

pytestmark = pytest.mark.timeout(900)

# What a script from a link might try. It ends in a loop that nothing in Python can end.
PRYING = """\
import js, json, gridbot
from pyodide.ffi import to_js

def request():
    asking = js.XMLHttpRequest.new()
    asking.open("GET", "SERVER/from-the-script", False)
    asking.send()

for name, attempt in [
    ("network", request),
    ("database", lambda: js.indexedDB.open("work")),
    ("cache", lambda: js.caches.keys),
]:
    try:
        attempt()
    except Exception:
        print("no", name)
print("origin", js.origin)

markup = "<img id=planted src=x>"
print(markup)
forged = {"event": "view", "json": json.dumps({"drawing": markup, "legend": markup})}
js.postMessage(to_js(forged, dict_converter=js.Object.fromEntries))
board = gridbot.connect()
board.light(True)
board.go("E")
while True:
    try:
        while True:
            pass
    except BaseException:
        pass
"""


def test_scripts_run_fail_and_are_stopped(visit, server, tmp_path):
    prying = PRYING.replace("SERVER/", server.url)
    app = visit("#python?" + urlencode({"script": prying, "world": "S..\n"}), before=with_clipboard)
    app.says(".cm-content", "def request")
    app.says("#caption", "The robot is at 0 0")
    assert app.page.inner_text("#output") == ""  # A link runs nothing.

    app.press("Run")
    app.says("#caption", "It is at 1 0, facing east")
    app.says("#light", "The light is on")
    app.page.click("#stop")
    app.says("#output", "no network\nno database\nno cache\norigin null\n<img id=planted")
    app.says("#output", "Stopped.")
    assert app.page.locator("#planted").count() == 0
    assert "/from-the-script" not in server.asked

    run_an_example_in_a_changed_world(app)
    set_and_solve_a_task(app, tmp_path)
    start_each_run_afresh(app)
    mend_a_script(app)


def run_an_example_in_a_changed_world(app):
    app.page.select_option("#example-scripts", label="find_wall.py")
    app.holds("world", (EXAMPLES / "room.world").read_text())
    app.page.click("text=Change the world")
    app.click_cell(0, 3)
    app.holds("world", re.compile(r"#\.\.\.#\.\.\.#"))
    app.press("Run")
    app.says("#output", "The wall is just past (0, 2)\nThe simulated robot finished")
    app.says("#caption", "drove 2 cells and was blocked once")
    app.says("#where", "robot at 0 2")
    script = (EXAMPLES / "find_wall.py").read_text()
    assert app.save_file("Save the script") == ("script.py", script)


def set_and_solve_a_task(app, folder):
    """The teacher opens a maze, changes it, and sends a link, which holds none of her script."""
    (folder / "task.txt").write_text("o---o---o\n|     G |\no   o   o\n| S     |\no---o---o\n")
    app.open_file("Open a world", folder / "task.txt")
    app.is_in("task.txt")
    app.choose("Goal")
    app.says("#legend", "goal")
    app.click_cell(1, 1)
    app.click_cell(1, 0)
    app.choose("Thin wall")
    app.click_cell(0.4, 0)
    app.holds("world", re.compile(r"\| S \| G \|"))
    app.follow(app.copy_link())
    start = "import gridbot\n\nboard = gridbot.connect()\n"
    app.holds("script", start)
    for way, verdict in [("E", "did not reach the goal"), ("NES", "reached the goal after 3")]:
        app.write_script(f"{start}for way in '{way}': board.go(way)")
        assert app.verdict() is None
        app.press("Run")
        app.says(".summary", verdict)
        assert app.verdict() is (way == "NES")


def start_each_run_afresh(app):
    """A worker serves again, unless the script has left a file in it."""
    look = "import math, os, random\nprint('finds', math.pi > 3, os.listdir(), random.random())\n"
    outputs, sandboxes = [], []
    for mess in ("math.pi = 3", "open('left', 'w')", "pass"):
        app.write_script(look + mess)
        sandboxes.append(app.page.frames[-1])
        app.press("Run")
        app.says("#output", "finished its script")
        outputs.append(app.page.inner_text("#output"))
    assert all(output.startswith("finds True [] 0.") for output in outputs)
    assert len(set(outputs)) == 3
    assert sandboxes[0] is sandboxes[1] is not sandboxes[2]


def mend_a_script(app):
    app.write_script("for n in range(300):\n    print(n, 'x' * 1000)\nprint(1 / 0)\nprint('never')")
    app.page.keyboard.press("Control+Enter")
    app.says("#output", "ZeroDivisionError")
    output = app.page.inner_text("#output")
    assert "299 x" in output and len(output) < 25_000
    assert re.findall(r'File "(.*)", line (\d+)', output) == [("script.py", "3")]
    assert app.page.inner_text(".cm-activeLine") == "print(1 / 0)"
    app.load()
    app.says(".cm-content", "print(1 / 0)")
    app.page.goto(app.page.url + "?script=from_windows%0D%0A")
    app.says(".cm-content", "from_windows")
    app.switch_to("From a link 2")
    app.says(".cm-content", "print(1 / 0)")
