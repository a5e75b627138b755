"""The Boat, Sapper and Chips pages in a real browser, on the real Pyodide."""

import re
from textwrap import dedent

import pytest
from playwright.sync_api import expect

import gridbot
from gridbot._games.boat.long_wait import generate_long_wait
from support.cli import EXAMPLES, ROOT
from support.web import with_clipboard, with_no_python

pytestmark = pytest.mark.timeout(900)

MARKUP = "<img src=x onerror=document.body.remove()>"


def test_a_lesson_from_the_first_visit_to_one_offline(visit, server, tmp_path):
    def with_no_web_serial(context):
        context.add_init_script("delete Navigator.prototype.serial")
        with_clipboard(context)

    app = visit(before=with_no_web_serial)
    sail_and_plan(app)
    edit_a_field(app)
    open_and_save(app, tmp_path)
    follow_links(app)
    follow_the_first_lesson(app)
    rescue_a_sapper(app)
    play_chips(app)
    app.go("Board")
    app.says(".warning", "This browser has no Web Serial")
    app.says("#offline", "works offline")
    assert {url for url in app.requests if url.startswith("http")} == {
        url for url in app.requests if url.startswith(server.site_url)
    }

    server.shutdown()
    server.server_close()
    app.load()
    app.go("Sapper")
    app.holds("mines", "-2 1\n")
    app.says("#caption", "fell silent")
    cancel_a_long_plan(app)


def sail_and_plan(app):
    mine = app.box("route").input_value()
    app.press("Plan")
    app.says(".best pre", "N 0 39\nE 39 39\n")
    app.says("#caption", "The earliest arrival is at 78 s, with 2 commands")
    app.says("#play", "Pause")
    app.says(".summary", "Valid: arrives in 78 s with 4 commands")
    app.click_cell(10, 0)
    app.says("#notice", "Your answer is complete")
    app.holds("route", mine)
    app.press("Clear the route")
    app.click_cell(10, 0)
    app.holds("route", "E 10 0\n")
    app.click_cell(12, 9)
    app.holds("route", "E 10 0\nN 10 9\nE 12 9\n")
    app.box("route").fill((EXAMPLES / "boat-hit.sol").read_text())
    app.says("#caption", "at 19.671 s the boat is hit")
    app.box("route").fill("N 0 20\nQ 1 1")
    app.says(".summary", "Invalid: Route, line 2: 'Q' is not a direction")
    app.press("Clear the route")


def edit_a_field(app):
    app.press("Clear the field")
    app.holds("field", "0\n")
    app.says("#caption", "0 radars")
    for side, cells in (("width", "12"), ("height", "10")):
        app.box(side).fill(cells)
        app.box(side).press("Enter")
    app.says("#caption", "sail from 0 0 to 11 9")
    app.click_cell(5, 5)
    app.holds("field", "size 12 10\n1\n5 5 5 8\n")
    app.says("#caption", "1 radar")
    app.drag((5, 5), (7, 4))
    app.holds("field", "size 12 10\n1\n7 4 7 7\n")
    app.press("Undo")
    app.holds("field", "size 12 10\n1\n5 5 5 8\n")

    app.page.focus("figure")
    for key in ("ArrowUp", "ArrowRight", "Enter"):
        app.page.keyboard.press(key)
    app.says("#caption", "2 radars")
    app.page.keyboard.press("Shift+ArrowRight")
    app.holds("field", "size 12 10\n2\n5 5 5 8\n2 1 2 2\n")
    app.press("New exercise")
    expect(app.form.get_by_label("Draws the route")).to_be_checked(timeout=60_000)
    assert app.box("field").input_value().startswith("size 12 10\n")


def open_and_save(app, folder):
    clean = (EXAMPLES / "boat-wait.dat").read_text()
    (folder / "Поле.dat").write_text(clean, encoding="utf-16", newline="\r\n")
    app.open_file("Open a field", folder / "Поле.dat")
    app.holds("field", clean)
    (folder / MARKUP).write_text("1\n2 2 9 9\n")
    app.open_file("Open a field", folder / MARKUP)
    app.says(".error", f"{MARKUP}, line 2")
    app.press("Plan")
    app.says("#remarks", "radar 4 would hit it at 51.764 s")
    assert app.save_file("Save the field") == ("BOAT.DAT", clean)
    app.press("Open as new")
    app.is_in("The planner's route")
    assert app.save_file("Save the route") == ("BOAT.SOL", (EXAMPLES / "boat-wait.sol").read_text())
    assert "51.764 s" in app.save_file("Save replay")[1]


def follow_links(app):
    mine = app.box("field").input_value()
    link = app.copy_link("Link with my answer")
    app.follow(f"boat?field={MARKUP}&tool=erase")
    app.says(".error", "Field, line 1")
    assert app.box("field").input_value() == MARKUP
    assert not app.form.get_by_label("Erases a radar").is_checked()
    app.switch_to("The planner's route")
    app.holds("field", mine)
    app.press("Example")
    app.says("#caption", "Arrives in 78 s")
    app.page.goto(link)
    app.says("#caption", "Arrives in 86 s")
    assert app.page.inner_text("#play") == "Play"


def follow_the_first_lesson(app):
    """Its steps in order, with the texts and the answer that the lesson itself gives."""
    lesson = (ROOT / "docs/lessons/1-first-route.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```text file=(\S+)\n(.*?) *```", lesson, re.DOTALL)
    texts = {name: dedent(text) for name, text in blocks}
    best = re.search(r"host plan boat rocks.dat\n(.*?)```", lesson, re.DOTALL)[1]
    for label in re.findall(r"\*\*([\w ]+)\*\*", lesson.partition("## Steps")[2]):
        expect(app.page.get_by_text(label, exact=True).filter(visible=True).first).to_be_visible()

    app.press("Clear the route")
    app.holds("route", "")
    app.box("field").fill(texts["rocks.dat"])
    app.says("#caption", "6 radars: sail from 0 0 to 5 5")
    app.says("#legend", "rock")

    app.box("route").fill(texts["first-try.sol"])
    app.press("Sail")
    app.says("#caption", "hit at 0 3 by radar 1")
    app.says("#where", "boat at 0 3")

    app.box("route").fill("E 4 0\nN 4 2\nW 3 2\nN 3 5\nE 5 5\n")
    app.says("#caption", "Arrives in 12 s with 5 commands")
    app.press("Plan")
    app.says(".best pre", best)
    app.says("#caption", "with 3 commands, the fewest possible")

    moved = texts["rocks.dat"].replace("0 3 0 3", "3 2 3 2")
    app.box("field").fill(moved)
    app.says("#caption", "hit at 3 2 by radar 1")
    link = app.copy_link()
    app.press("Example")
    app.says("#caption", "Arrives in 78 s")
    app.page.goto(link)
    app.holds("field", moved)
    app.holds("route", "")
    app.says("#caption", "6 radars: sail from 0 0 to 5 5")


def rescue_a_sapper(app):
    app.go("Sapper")
    app.says("#caption", "reported 4 commands, the last from -2 -1")
    app.box("rescue").fill("W 4\nN 2\nO 2\nS 3")
    app.says("#caption", "8 cells too long")
    app.choose("Show the best")
    app.says(".summary", "8 cells too long")
    app.says(".summary", "The best route has 3 cells in 2 commands.")
    assert app.save_file("Save the rescue") == ("output.txt", "4\nW 4\nN 2\nO 2\nS 3")
    app.says(".best pre", "W 2\nS 1")
    app.form.get_by_label("Show the best").uncheck()
    app.press("Clear the rescue")
    expect(app.form.locator(".summary")).to_be_hidden(timeout=60_000)
    app.choose("Adds or removes a mine")
    app.click_cell(-2, 1)
    app.says("#caption", "reported 3 commands, the last from -2 2, and then fell silent")
    app.choose("Draws the rescue")
    app.click_cell(-2, 2)
    app.says("#caption", "Robot 2: command 2 (N 2) leaves the trail on the step from -2 0 to -2 1")
    app.says("#where", "robot 2 at -2 1")
    app.says(".summary", "leaves the trail")


def play_chips(app):
    app.page.goto(app.page.url.partition("#")[0] + "#chips?size=3&seed=7&hints=on&deductions=")
    app.says(".summary", "18 moves left. Hint")
    assert app.page.inner_text("#caption") == "3 x 3 board, 0 moves."
    keys = {"1": "wsad", "2": "ikjl"}
    for moves in range(1, 10):
        hint = app.form.locator(".summary").inner_text()
        if not (move := re.search(r"move chip (\d) (\w+)", hint)):
            break
        app.page.keyboard.press(keys[move[1]][["up", "down", "left", "right"].index(move[2])])
        app.says("#count", f"{moves} of {moves}")
    x1, y1, x2, y2 = map(int, re.findall(r"\d", hint.partition("Hint: answer")[2]))
    app.click_cell(x1, y1, panel=0)
    app.holds("first", f"{x1} {y1}")
    app.box("second").fill(f"{x2}, {y2}")
    app.box("second").press("Enter")
    app.says(".summary", "Accepted")
    app.press("Watch the solver")
    app.says("#play", "Pause")
    app.page.keyboard.press("Home")
    for secret in (".summary", ".true-start", "[data-piece]"):
        expect(app.page.locator(f"{secret}:visible")).to_have_count(0)
    app.page.keyboard.press("End")
    app.says(".summary", "Accepted")
    solved = gridbot.solve_chips(gridbot.ChipsGame(3, seed=7))
    assert app.save_file("Save the game") == ("chips-game.txt", str(solved))


def cancel_a_long_plan(app):
    app.go("Boat")
    app.box("field").fill(str(generate_long_wait(1, arrival=1_000_000)))
    app.box("route").fill("N 0 1")
    app.says("#count", "of 1")
    app.press("Plan")
    app.says("#tasks", re.compile(r"\d s"))
    app.page.click("#tasks >> text=Cancel")
    app.says("#notice", "Cancelled")
    assert app.page.inner_text("#tasks") == ""
    app.press("Example")
    app.says("#caption", "Arrives in 78 s with 4 commands")


@pytest.mark.parametrize(
    "size",
    [
        (360, 640),
        (740, 360),
        *(pytest.param(size, marks=pytest.mark.thorough) for size in [(800, 600), (1920, 1080)]),
    ],
)
def test_the_example_plays_on_any_screen_while_python_loads(visit, size):
    width, height = size
    app = visit(before=with_no_python, viewport={"width": width, "height": height})
    app.says("#tasks", "Python")
    for control in ("#play", "#next", "#time", "#speed", "#scrub", "#stop", "nav a:last-child"):
        expect(app.page.locator(control)).to_be_in_viewport(ratio=1)
    app.page.keyboard.press("End")
    assert app.page.text_content("#where") == "boat at 39 39"
    app.follow("boat?cut")
    app.says("#notice", "cut short")
    notice, caption = (app.page.locator(part).bounding_box() for part in ("#notice", "#caption"))
    assert notice["y"] >= caption["y"] + caption["height"]
    for name in app.page.locator("nav a").all_inner_texts():
        app.go(name)
        app.page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(app.page.locator("#stop")).to_be_in_viewport(ratio=1)
        assert app.page.evaluate("document.documentElement.scrollWidth") == width, name


def test_opened_from_its_folder_it_says_that_it_needs_a_server(visit, site):
    app = visit((site / "index.html").as_uri())
    app.says("#not-started", "a browser will not run it from a folder")


@pytest.mark.thorough
def test_over_plain_http_it_says_why_there_is_no_board(visit, site):
    def from_the_folder(context):
        # The browser is handed the files, so that it never looks this name up.
        prefix = "http://school.test/"
        context.route(
            "**", lambda route: route.fulfill(path=site / route.request.url[len(prefix) :])
        )

    app = visit("http://school.test/index.html#board", before=from_the_folder)
    app.says(".warning", "plain HTTP, so the browser allows it neither a board nor use offline")
    assert app.form.get_by_role("button", name="Connect").is_disabled()
