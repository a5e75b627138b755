"""In a real browser, what the page shows is what the command line says of the work as it is now."""

import random

import pytest
from playwright.sync_api import expect

import gridbot
from support.web import with_clipboard
from support.web_edits import FILES, START, checked, random_edit

pytestmark = pytest.mark.timeout(900)


def test_the_page_shows_only_what_follows_from_the_work(visit, tmp_path):
    app = visit(before=with_clipboard)
    clear_and_type_while_python_loads(app)
    judge_a_boat(app)
    keep_a_route_and_radars(app, tmp_path)
    judge_a_sapper(app, tmp_path)
    lose_and_open_chips(app, tmp_path)
    edit_at_random(app, tmp_path, seed=1, edits=4)
    play_chips_on_a_phone(app)


@pytest.mark.thorough
def test_after_many_edits_in_a_browser_the_verdict_is_the_command_lines(visit, tmp_path):
    app = visit()
    for seed in range(2, 6):
        edit_at_random(app, tmp_path, seed, edits=15)


def start(app, page):
    app.go(page.title())
    app.press("New")
    for name, text in START[page].items():
        app.box(name).fill(text)


def saved_verdict(app, page, folder):
    return checked(page, [app.save_file(f"Save the {name}") for name in FILES[page]], folder)


def edit_at_random(app, folder, seed, edits):
    chance = random.Random(seed)
    for page in START:
        start(app, page)
        for _ in range(edits):
            work = {name: app.box(name).input_value() for name in START[page]}
            kind, name, value = random_edit(page, work, chance)
            if kind == "type":
                app.box(name).fill(value)
            else:
                app.form.locator(f"[name=tool][value={name}]").check()
                app.click_cell(*value)
                app.page.wait_for_selector("form:visible:not(.working)")
            if (verdict := app.verdict()) is not None:
                assert verdict == saved_verdict(app, page, folder), (seed, work, name, value)


def clear_and_type_while_python_loads(app):
    app.press("Clear the route")
    app.box("route").press_sequentially("N 0 1")
    app.says("#count", "of 1")
    app.holds("route", "N 0 1")


def judge_a_boat(app):
    start(app, "boat")
    assert app.verdict() is True
    place = app.box("route").bounding_box()
    app.box("route").fill("N 0 3\nE 3 x")
    assert app.verdict() is False
    assert "Arrives" not in app.page.inner_text("body")
    app.says("#legend", "rock")
    assert app.box("route").bounding_box() == place

    app.box("route").fill("No solution")
    assert app.verdict() is False
    app.says("#stage.failed #caption", "'No solution' is wrong")
    replay = app.save_file("Save replay")[1]
    assert "is wrong" in replay and '"failed":true' in replay

    place = app.box("route").bounding_box()
    app.box("field").fill("size 4 4\n1")
    app.says(".error", "Field, line 2")
    expect(app.page.locator("#caption")).to_be_hidden()
    assert app.box("route").bounding_box() == place


def keep_a_route_and_radars(app, folder):
    route = "N 0 8\nE 8 8\n"
    app.box("field").fill("# Harbour\nsize 9 9\n2\n4 4 4 6 # the big one\n7 1 7 1\n")
    app.box("route").fill(route)
    app.page.mouse.dblclick(*app.pixel(3, 3))
    app.drag((2, 2), (5, 5))
    app.choose("Erases a radar")
    app.click_cell(6, 1)
    app.choose("Places a radar")
    app.drag((4, 4), (0, 4))
    app.says("figure:has([data-cell='[2,6]'])", "")
    app.drag((2, 4), (4, 5))
    app.holds("field", "# Harbour\nsize 9 9\n2\n4 5 4 7 # the big one\n7 1 7 1\n")
    app.box("width").fill("10")
    app.box("width").press("Enter")
    app.says(".summary", "Invalid")
    app.holds("route", route)
    (folder / "other.dat").write_text("0\n")
    name = app.documents.input_value()
    app.open_file("Open a field", folder / "other.dat")
    app.is_in("other.dat")
    app.switch_to(name)
    app.holds("route", route)


def judge_a_sapper(app, folder):
    start(app, "sapper")
    assert app.verdict() is saved_verdict(app, "sapper", folder) is True
    (folder / "lower.txt").write_text("4\n" + START["sapper"]["rescue"].lower())
    app.open_file("Open a rescue", folder / "lower.txt")
    app.says(".summary", "Invalid: Rescue, line 2: 'n' is not a direction")
    app.box("rescue").fill("0")
    app.says(".summary", "Invalid: the route ends at 0 0")
    app.box("rescue").fill(START["sapper"]["rescue"])
    app.says(".summary", "a shortest safe route")
    app.box("trail").fill("N 2\nO")
    app.says(".error", "Trail, line 2")
    assert "shortest safe route" not in app.page.inner_text("body")

    app.press("Clear the trail")
    app.page.mouse.dblclick(*app.pixel(0, 2), delay=150)
    app.holds("trail", "N 2\n")
    app.verdict()
    app.holds("trail", "N 2\n")


def lose_and_open_chips(app, folder):
    app.follow("chips?size=2&seed=1")
    (x, y), (u, v) = gridbot.solve_chips(gridbot.ChipsGame(2, seed=1)).chips
    app.box("first").fill(f"{u} {v}")
    app.box("second").fill(f"{x} {y}")
    app.press("Answer")
    app.says(".summary", "Wrong Answer")
    app.press("Undo")
    app.holds("second", "")
    app.press("Answer")
    app.says(".error", "This game is over")
    assert app.verdict() is False

    chips = (3, 1), (4, 4)
    game = gridbot.ChipsGame(4, chips=chips)
    game.move(1, "D")
    (folder / "begun.txt").write_text(str(game.transcript))
    app.open_file("Open a game", folder / "begun.txt")
    app.says(".summary", "23 moves left")
    app.press("Chip 1 down")
    app.says(".summary", "Chip 1 is blocked. 22 moves left")

    (folder / "over.txt").write_text(str(game.answer(*chips)))
    app.open_file("Open a game", folder / "over.txt")
    app.is_in("over.txt")
    app.follow(app.copy_link())
    app.says(".summary", "24 moves left")
    app.press("Watch the solver")
    app.is_in("The solver's game")
    assert "chips 3 1 4 4" in app.save_file("Save the game")[1]


def play_chips_on_a_phone(app):
    app.go("Chips")
    app.press("New game")
    app.says(".summary", "24 moves left")
    for width, height in [(360, 640), (740, 360)]:
        app.page.set_viewport_size({"width": width, "height": height})
        app.page.evaluate("scrollTo(0, 0); document.querySelector('#forms').scrollTo(0, 0)")
        for part in ("figure", "[value='2 D']", "#chips-form .summary"):
            expect(app.page.locator(part)).to_be_in_viewport(ratio=0.99)
