"""A board in the browser: navigator.serial leads to real MicroPython."""

import re
import time
from urllib.parse import urlencode

import pytest
from release.boards import BUTTON, pico_setup

import gridbot
from gridbot_core.protocol import frame, verbs
from support.micropython_board import state_at, wait_until
from support.micropython_image import firmware_files, read_image, slot_files

pytestmark = pytest.mark.timeout(900)

HEAP = "380K"  # A Pico's 190 KB, since a word is twice as long here.


@pytest.mark.thorough
def test_from_a_board_with_only_micropython_to_an_arrival(visit, server, make_board, tmp_path):
    board = make_board(setup=pico_setup(tmp_path), heap=HEAP)
    board.on_reset = lambda: (board.unplug(), board.replug())  # as a Pico's port does
    app = visit("#board", board=board)
    app.press("Connect")
    app.says("#report", "Install")
    app.press("Install")
    app.page.click("#tasks >> text=Cancel")
    app.says("#report", "The installation was cancelled")
    app.press("Install")
    app.says(".summary", f"gridbot {gridbot.__version__}, with the profile pico")
    smallest = firmware_files(True, gridbot.load_profile("pico").for_board(), line_numbers=False)
    assert read_image(board.image).items() >= slot_files(smallest).items()
    (worker,) = app.page.workers

    run_the_games(app)
    run_scripts(app)
    stop_while_python_is_busy(app, board, worker)
    type_and_disconnect_during_runs(app, server)
    pull_the_cable(app, board)
    install_a_real_robots_profile(app, tmp_path)
    store_a_script_for_the_button(app, board, server, tmp_path)
    ask_before_a_real_robot_moves(app)
    close_the_tab(app, board)
    find_the_robot_held(visit("#board", board=board))


def run_the_games(app):
    app.box("speed").fill("")
    app.go("Boat")
    app.press("Run on the board")
    app.says("#report", "The simulated robot arrived at 39 39 after 78 steps.")
    assert app.page.inner_text("#where") == "boat at 39 39"
    app.press("Store on the board")
    app.says("#report", "Stored")

    app.go("Sapper")
    app.box("mines").fill("-3 2")
    app.press("Run on the board")
    app.says("#report", "its last report came from -4 2.\nThe simulated robot arrived at -4 2")

    app.go("Chips")
    app.press("Play against the board")
    app.says("#stage h1", "against the board")
    app.press("Chip 1 up")
    app.says(".summary", "29 moves left")
    app.press("Solver against the board")
    app.says(".summary", "Accepted")


def run_scripts(app):
    drive = "import gridbot, sys\nboard = gridbot.connect()\nwhile board.go('E'): board.paint()\n"
    app.follow("python?" + urlencode({"script": drive + "1 / 0", "world": "S.G#.\n"}))
    app.press("Run on the board")
    app.says("#output", 'File "script.py", line 4')
    app.says("#output", "failed in its script at 2 0")
    app.says("#caption", "drove 2 cells and was blocked once")
    app.says(".summary", "Not passed")

    app.write_script(drive + "print(input(), sys.platform, board.at_goal())\nwhile True: pass")
    app.press("Run on the board")
    app.answer("On", "#keyboard")
    app.says("#output", "On emscripten True")
    app.page.press(".cm-content", "Escape")
    app.page.wait_for_timeout(300)
    app.says("#robot", "Robot running at 2 0")
    app.page.press(".cm-content", "Control+.")
    app.says("#output", "The simulated robot stopped")


def start_a_slow_run(app):
    app.go("Boat")
    app.press("Run on the board")
    app.says("#robot", "running")


def stop_while_python_is_busy(app, board, worker):
    app.go("Board")
    app.box("speed").fill("1.5")
    start_a_slow_run(app)
    app.page.click("#hold")
    app.says("#robot", "held")
    app.page.click("text=Resume")
    app.says("#robot", "running")

    heard = bytearray()
    board.to_board = lambda data: heard.extend(data) or data
    # From here on, Python hears nothing that the page sends it.
    worker.evaluate("""() => {
        const push = Array.prototype.push;
        globalThis.recover = () => { Array.prototype.push = push; };
        Array.prototype.push = function (...items) {
            return items[0]?.[0] === "control" ? this.length : push.apply(this, items);
        };
    }""")
    app.page.click("#stop")
    app.says("#report", "The simulated robot stopped")
    worker.evaluate("recover()")
    requests = filter(None, map(frame.decode, bytes(heard).splitlines()))
    assert [sequence for _, sequence, body in requests if body == verbs.STOP] == [0]


def type_and_disconnect_during_runs(app, server):
    start_a_slow_run(app)
    app.box("route").press_sequentially(" ")
    app.page.keyboard.press("Escape")
    app.says("#stage:not(.stale) #caption", "The simulated robot stopped")

    start_a_slow_run(app)
    app.go("Board")
    app.press("Disconnect")
    app.says("#robot", "Board unplugged")
    app.says("#report", "The simulated robot stopped")

    port, server.device = server.device, f"{server.device}-taken"
    app.press("Connect")
    app.says("#report", "The port does not open")
    app.go("Sapper")
    app.box("mines").fill("")
    app.press("Run on the board")
    app.says("#stage:not(.stale) h1", "simulated")
    app.page.wait_for_selector("form:visible:not(.working)")
    server.device = port
    start_a_slow_run(app)
    assert app.page.inner_text("#report") == ""
    app.page.click("#stop")
    app.says("#robot", "Robot stopped")
    app.says("#report", "stopped")


def pull_the_cable(app, board):
    for page, shown in [("Sapper", "Sapper"), ("Boat", "Chips")]:
        app.go(page)
        app.press("Run on the board")
        app.says("#robot", re.compile("running at (?!0 0)"))
        app.go(shown)
        board.unplug()
        app.says("#robot", "Board unplugged. Robot's state unknown, last counted at")
        app.says("#report", "Its position is unknown")
        app.go(page)
        app.says("#caption", "Its position is unknown")
        assert "reported" not in app.page.inner_text("#caption")
        assert not app.form.get_by_text("Run on the board").is_visible()
        board.replug()
        app.says("#robot", "Robot held at")


def install_a_real_robots_profile(app, folder):
    (folder / "ours.toml").write_text(f'extends = "hbridge-timed"\nbutton = {BUTTON}\n')
    app.go("Board")
    app.open_file("Install with a profile file", folder / "ours.toml")
    app.says(".summary", "with the profile ours. Its cells are")


def store_a_script_for_the_button(app, board, server, folder):
    files = {"script": "import words\n1 / 0", "file:words.py": "print('by myself')"}
    app.follow("python?" + urlencode(files))
    app.press("Store on the board")
    app.says("#report", "press the board's button")
    app.go("Board")
    heard = bytearray()
    board.to_board = lambda data: heard.extend(data) or data
    app.press("Disconnect")
    wait_until(lambda: app.page.wait_for_timeout(10) or not server.line, "the port to close")
    wait_until(lambda: b" bye" in heard[-40:], "the page to give the robot up")
    time.sleep(2)  # Storing runs a check on the board, and the button starts nothing just after.
    (folder / "button").write_text("0")
    wait_until(lambda: state_at(board.port) == "countdown", "the countdown")
    (folder / "button").write_text("1")
    wait_until(lambda: state_at(board.port) == "failed", "the script's end")
    app.press("Connect")
    app.says(".summary", "with the profile ours")
    app.press("Read the stored program's log")
    app.says(".summary", "It printed:\nby myself\nTraceback")


def ask_before_a_real_robot_moves(app):
    app.box("cell").fill("50")
    app.go("Boat")
    app.box("route").fill("E 5 0")
    app.press("Run on the board")
    app.says("#report", "This program fails, so the robot has not moved")
    app.press("Example")
    app.press("Run on the board")
    app.says("#question", "it needs clear floor: 1950 mm ahead (north)")
    app.page.keyboard.press("Enter")
    app.says("#report", "The robot has not moved")
    app.press("Run on the board")
    app.reply("Yes")
    app.says("#robot", re.compile("running at 0 [1-9]"))


def close_the_tab(app, board):
    """The board hears nothing more, so its robot halts, and another host could resume the run."""
    heard_at = [time.monotonic()]
    board.to_board = lambda data: heard_at.append(time.monotonic()) or data
    with app.page.expect_event("dialog") as warning:
        app.page.close(run_before_unload=True)
    warning.value.accept()
    wait_until(lambda: time.monotonic() - heard_at[-1] > 2, "the line to fall silent")
    with gridbot.connect(board.port) as other:
        wait_until(lambda: other.status().state == "held", "the robot to hold")


def find_the_robot_held(app):
    app.press("Connect")
    app.says("#robot", re.compile("Robot held at 0 [1-9]"))
    app.says("#report", "An earlier run was left unfinished")
