"""A term's work with a robot, in a real browser. Its port is that of `host sim`."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import gridbot
from support.served import served
from support.web import with_clipboard

pytestmark = [pytest.mark.timeout(900), pytest.mark.thorough]

START = "import gridbot\nboard = gridbot.connect()\n"
STUBBORN = (
    START
    + """\
board.go("E")
print("under way")
while True:
    try:
        while True:
            BODY
    except BaseException:
        pass
"""
)


def press_the_button(sim):
    print(file=sim.stdin, flush=True)


def connected(visit, sim, **settings):
    app = visit("#board", board=sim, **settings)
    app.press("Connect")
    app.says(".summary", "The board has gridbot")
    return app


def test_every_stop_ends_a_script_that_catches_everything(visit):
    with served() as sim:
        app = connected(visit, sim)
        app.follow("python?" + urlencode({"script": START, "world": "S..\n"}))
        stops = {
            "told to stop": lambda: app.page.click("#stop"),
            "button was pressed": lambda: press_the_button(sim),
        }
        for body in ("pass", "board.position", "board.go('W'); board.go('E')", "input()"):
            for cause, stop in stops.items():
                app.write_script(STUBBORN.replace("BODY", body))
                app.press("Run on the board")
                app.says("#output", "under way")
                stop()
                app.says("#output .ending", cause)
                app.says("#robot", "Robot stopped")
                assert not app.page.is_visible("#keyboard")

        app.write_script(START + "import js\nprint('origin', js.origin)")
        app.press("Run on the board")
        app.says("#output", "origin null\nThe simulated robot finished")

        app.write_script(STUBBORN.replace("BODY", "pass"))
        app.press("Run on the board")
        app.says("#output", "under way")
        sim.terminate()
        app.says("#robot", "Board unplugged. Robot's state unknown, last counted at 1 0")
        app.page.wait_for_selector("[data-do=run][aria-disabled=false]")


def test_a_script_has_other_files_and_a_keyboard(visit, tmp_path):
    app = visit("#python?" + urlencode({"script": "", "world": "S..\n"}), before=with_clipboard)
    main = "import helpers\nprint(helpers.twice(open('route.txt').read() + input('More? ')))\n"
    app.write_script(main + "import sys\nprint(sys.stdin.read().split())\nhelpers.twice(None)")
    for name, refusal in [("../a.py", "cannot be the name"), ("helpers.py", "")]:
        app.press("New file")
        app.answer(name)
        app.says(".error" if refusal else "#files", refusal or name)
    app.write_script("def twice(text):\n    return text * 2")
    (tmp_path / "route.txt").write_text("\ufeffНЕ", encoding="utf-8")
    app.open_file("Add a file", tmp_path / "route.txt")
    app.says(".cm-content", "НЕ")
    assert app.save_file("Save the script") == ("route.txt", "НЕ")
    app.press("Remove")
    app.says(".cm-content", "import helpers")
    app.press("Undo")
    app.says(".cm-content", "НЕ")

    app.follow(app.copy_link("Link with my script"))
    app.load()
    app.is_in("From a link 2")
    app.press("Run")
    app.answer("é", "#keyboard")
    app.answer("a b", "#keyboard")
    app.page.press("#keyboard:visible", "Control+d")
    app.says("#output", "More? é\nНЕéНЕé\na b\n['a', 'b']")
    app.says("#output", 'File "helpers.py", line 2, in twice\n    return text * 2')
    assert app.page.inner_text(".cm-activeLine") == "    return text * 2"

    app.press("Remove")
    app.press("Run")
    app.says("#output", "No module named 'helpers'")


def test_a_browser_that_cannot_wait_for_input_says_so(visit):
    app = visit(
        "#python?" + urlencode({"script": "print('before')\ninput()"}),
        before=lambda context: context.add_init_script("delete WebAssembly.Suspending"),
    )
    app.press("Run")
    app.says("#output", re.compile(r"before\s+This browser cannot wait for input\(\).*\sStopped"))


def test_an_idle_page_owns_the_robot_and_follows_its_state(visit):
    with served() as sim:
        app = connected(visit, sim)
        app.go("Boat")
        app.press("Store on the board")
        app.says("#report", "Stored")
        app.page.wait_for_timeout(3000)
        press_the_button(sim)
        app.page.wait_for_timeout(1500)
        assert app.page.inner_text("#robot") == "Robot idle"

        app.go("Board")
        app.press("Disconnect")
        app.says("#robot", "Board unplugged")
        app.page.wait_for_timeout(500)
        press_the_button(sim)
        app.page.wait_for_timeout(4000)
        app.press("Connect")
        app.says("#robot", re.compile(r"at \d+ \d+"))


def test_a_robot_is_calibrated_and_then_follows_lines(visit, tmp_path):
    with served("--board", "xrp", "--rehearse", 7) as sim:

        def truth():
            return re.findall(r"-?\d+\.?\d*", sim.stdout.readline())

        app = connected(visit, sim)
        app.box("lines").check()
        app.follow("python?" + urlencode({"script": START + "board.go('E', 2)", "world": "S.\n"}))
        app.press("Run on the board")
        app.says("#question", "only the goals and the paint of the world apply")
        app.reply("Yes")
        app.says("#output", "Press Calibrate on the Board page")

        app.go("Board")
        app.press("Calibrate")
        app.says("#question", "Lift the wheels")
        app.page.click("#stop")
        app.says("#report", "The calibration was ended")
        app.press("Calibrate")
        app.reply("Go")
        for _ in range(2):
            app.reply("-".join(sim.stdout.readline().strip(".\n").split()[1::3]))
        app.says("#question", "The wiring is right")
        app.reply("Go")
        ahead, right, _ = truth()
        app.answer("a metre")
        app.says("#question", "is not a plain number")
        app.answer(ahead)
        app.says("#question", "to the right")
        app.answer(right)
        app.reply("Go")
        app.answer(truth()[2])
        app.reply("Go")
        truth()
        app.says(".summary", re.compile(r"left .*\nGyro: scale .*\nFloor .* Lines need cells"))

        app.box("sensors").check()
        app.says("#sensors", re.compile(r"Encoders +left -?\d+.*Battery +\d\.\d V", re.DOTALL))
        app.press("Show the recording")
        app.says(".error", "There is no recording yet")
        app.box("record").check()
        app.go("Python")
        app.press("Run on the board")
        app.reply("Yes")
        app.says("#output", "finished its script at 2 0")
        app.says("#caption", "It is at 2 0")
        assert [float(each) for each in truth()[3:]] == pytest.approx([2, 0], abs=0.25)

        app.go("Board")
        app.press("Show the last fault")
        app.says("#report", "no recording of a fault")
        app.press("Show the recording")
        app.says("#stage h1", "Run")
        app.page.locator("[data-timeline]").first.click()
        app.page.wait_for_selector("#stage:not(.ended)")
        name, text = app.save_file("Save the recording")
        (tmp_path / name).write_text(text)
        assert gridbot.read_recording(tmp_path / name).samples[-1].x_mm > 200
        app.open_file("Open a recording", tmp_path / name)
        app.says("#stage h1", name)


def test_the_seconds_before_a_fault_are_shown_and_saved(visit, tmp_path):
    blind, world = tmp_path / "blind.toml", tmp_path / "wall.world"
    blind.write_text('extends = "xrp"\nsonar = false\n')
    world.write_text("#\n.\nS\n")
    with served("--board", blind, "--rehearse", 7, "--world", world) as sim:
        app = connected(visit, sim)
        app.follow("sapper?trail=N+4")
        app.press("Run on the board")
        app.reply("Yes")
        app.says("#report", "drive fault skid")
        app.says("#robot", "last counted at 0 1")

        app.go("Board")
        app.box("record").check()  # which must not put an empty recording in its place
        app.press("Show the last fault")
        app.says("#stage.failed h1", "The last fault")
        app.says("#caption", "Before its fault the robot took itself to be at 0 1")
        app.says("#remarks", "Fault skid at")
        app.says("#commands [aria-current]", "skid")
        expect(app.form.get_by_text("Show the last fault")).to_be_in_viewport()
        row = app.page.locator("#commands [aria-current]")
        assert row.evaluate("row => row.scrollWidth <= row.clientWidth")
        name, text = app.save_file("Save the recording")
        (tmp_path / name).write_text(text)
        app.press("Disconnect")
        app.says("#robot", "Board unplugged")
        with gridbot.connect(sim.port) as board:
            assert gridbot.read_recording(tmp_path / name) == board.last_fault()
