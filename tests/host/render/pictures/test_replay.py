"""The HTML replay, in a real browser."""

import re

import pytest

import gridbot
from gridbot import BoatCommand, Field, Radar
from support.cli import EXAMPLES, host

pytestmark = pytest.mark.timeout(600)  # the first may wait for the browser to be installed

FIELD = gridbot.read_field(EXAMPLES / "BOAT.DAT")
PROGRAM = gridbot.read_boat_program(EXAMPLES / "BOAT.SOL")


@pytest.fixture
def replay(chromium, tmp_path):
    """Opens a picture or a file, on a clock that only the test moves."""
    page = chromium.new_page(viewport={"width": 1200, "height": 750})
    troubles, requests = [], []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    path = tmp_path / "replay.html"

    def open_page(picture=None):
        if picture:
            picture.save(path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert troubles == []
    assert requests == [path.as_uri()]


def now(page):
    return float(page.input_value("#time"))


def current(page):
    return page.inner_text("#commands [aria-current]")


def go_to(page, time):
    page.fill("#time", str(time))
    page.keyboard.press("Enter")


def numbers(page, selector, attribute):
    return [float(n) for n in re.findall(r"-?[\d.]+", page.get_attribute(selector, attribute))]


def beam(page, index):
    """From the radar to the tip, in cells."""
    x, y, tip_x, tip_y = numbers(page, f"[data-beam='{index}']", "d")
    scale = page.evaluate("story.scale")
    return pytest.approx(((tip_x - x) / scale, (y - tip_y) / scale))


def test_it_plays_pauses_and_changes_speed_by_mouse(replay):
    page = replay(gridbot.draw_boat(FIELD, PROGRAM))
    assert (now(page), current(page)) == (0, "N 0 20")
    page.select_option("#speed", "10")
    page.click("#play")
    page.clock.run_for(500)
    assert now(page) == pytest.approx(5, abs=0.3)

    page.click("#play")
    paused = now(page)
    page.clock.run_for(500)
    assert now(page) == paused

    page.select_option("#speed", "20")
    page.click("#next")
    page.click("#next")
    page.click("#next")
    page.click("#play")
    page.clock.run_for(600)
    assert (now(page), page.inner_text("#play")) == (78, "Play")
    assert page.inner_text("#where") == "boat at 39 39"


def test_it_scrubs_and_steps_by_mouse(replay):
    page = replay(gridbot.draw_boat(FIELD, PROGRAM))
    page.click("#scrub")  # in the middle
    assert now(page) == pytest.approx(39, abs=0.2)
    assert current(page) == "E 30 20"
    page.click("#commands li:nth-child(3)")
    assert (now(page), page.inner_text("#where")) == (50, "boat at 30 20")
    page.click("#forward")
    assert page.inner_text("#where") == "boat at 30 21"
    page.click("#back")
    page.click("#previous")
    assert (now(page), current(page)) == (20, "E 30 20")


def test_the_keyboard_does_all_of_it(replay):
    page = replay(gridbot.draw_boat(FIELD, PROGRAM))
    for key, time in [
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 1.1),
        ("ArrowRight", 2),
        ("ArrowDown", 20),
        ("ArrowLeft", 19),
        ("End", 78),
        ("ArrowRight", 78),
        ("ArrowUp", 69),
        ("Home", 0),
        ("ArrowLeft", 0),
    ]:
        page.keyboard.press(key)
        assert now(page) == time, key

    page.click("#back")  # the space bar must not also press the button that has the focus
    for key in ("+", "+", "-", "Space"):
        page.keyboard.press(key)
    page.clock.run_for(300)
    page.keyboard.press("Space")
    page.clock.run_for(300)
    assert now(page) == pytest.approx(3, abs=0.3)


def test_beams_move_continuously_and_clockwise(replay):
    page = replay(gridbot.draw_boat(Field([Radar(10, 10, 11, 12)])))
    for time, tip in [(0, (1, 2)), (0.25, (1.25, 2)), (1.5, (2, 1.5)), (15.5, (0.5, 2))]:
        go_to(page, time)
        assert beam(page, 0) == tip, time


def test_a_failed_program_ends_with_the_boat_on_the_beam(replay):
    page = replay(gridbot.draw_boat(FIELD, gridbot.read_boat_program(EXAMPLES / "boat-hit.sol")))
    assert page.is_hidden("figure [data-from]")
    page.keyboard.press("End")
    assert page.is_visible("figure [data-from]")
    assert (now(page), current(page)) == (19.671, "E 25 10")
    x, y, tip_x, tip_y = numbers(page, "[data-beam='4']", "d")
    boat_x, boat_y = numbers(page, "[data-piece]", "transform")
    assert (boat_y - y) / (boat_x - x) == pytest.approx((tip_y - y) / (tip_x - x), abs=1e-4)
    assert page.locator("#commands .never").all_inner_texts() == ["N 25 39", "E 39 39"]


def test_a_million_seconds_stay_usable(replay):
    waiting = [BoatCommand("E", 10, 0), BoatCommand("W", 0, 0)] * 50_000
    program = [*waiting, BoatCommand("N", 0, 39), BoatCommand("E", 39, 39)]
    page = replay(gridbot.draw_boat(Field([Radar(20, 20, 20, 25)]), program))
    assert page.locator("*").count() < 300

    go_to(page, 777_773.5)
    assert page.inner_text("#where") == "boat at 6.5 0"
    assert (current(page), page.inner_text("#count")) == ("W 0 0", "77,778 of 100,002")
    assert beam(page, 0) == (5, -3.5)
    assert len(page.get_attribute("[data-trail]", "d")) < 10_000

    page.select_option("#speed", "100000")
    page.click("#play")
    page.clock.run_for(100)
    assert page.get_attribute("body", "class").split() == ["passed", "replaying", "racing"]
    page.clock.fast_forward(60_000)  # as in a hidden tab
    assert now(page) < 820_000
    page.keyboard.press("End")
    assert (now(page), page.inner_text("#where")) == (1_000_078, "boat at 39 39")


def test_a_file_name_stays_text(replay, tmp_path):
    name = "<img src=x onerror=alert(1)>&amp;$title.dat"
    title = "</title></script><script>document.body.remove()</script><!--"
    (tmp_path / name).write_text(str(FIELD))
    assert host("show", "boat", tmp_path / name, "-o", tmp_path / "named.html").returncode == 0
    assert "<img" not in (tmp_path / "named.html").read_text()

    page = replay(gridbot.draw_boat(FIELD, PROGRAM, title=title + name, caption='"><b>' + title))
    assert page.title() == page.inner_text("h1") == title + name
    assert page.inner_text("#caption") == f'"><b>{title}.'
    assert page.locator("script").count() == 2
    assert current(page) == "N 0 20"


def test_the_sapper_meets_its_mine_and_is_rescued(replay, tmp_path):
    story = ["--port", "sim", "--mine", "12,6", "--rescue", "--picture", tmp_path / "replay.html"]
    assert host("run", "sapper", EXAMPLES / "sapper-mine.txt", *story).returncode == 0
    page = replay()
    go_to(page, 61)
    assert current(page) == "robot 1: O 4, no report"
    assert page.is_hidden("[data-piece='1']")
    safe_trail = page.get_attribute("[data-trail='0']", "d")
    go_to(page, 59)
    assert page.get_attribute("[data-trail='0']", "d") == safe_trail
    page.keyboard.press("End")
    assert page.inner_text("#where") == "robot 1 at 12 6, robot 2 at 9 6"
    assert page.is_visible("[data-piece='1']")


def test_chips_lose_their_possible_cells_move_by_move(replay):
    page = replay(gridbot.draw_chips(gridbot.read_transcript(EXAMPLES / "chips-game.txt")))

    def cells_still_to_rule_out():
        shown = page.locator("[data-until]:visible")
        return sum(shown.evaluate_all("all => all.map(e => e.outerHTML.split('Z').length - 1)"))

    assert cells_still_to_rule_out() == 2 * 63
    page.keyboard.press("ArrowRight")  # chip 1 moved down, so it was not on the bottom row
    assert cells_still_to_rule_out() == 2 * 63 - 8
    assert page.inner_text("#where") == "chip 1 at 6 4, chip 2 at 3 7"
    page.keyboard.press("End")
    assert cells_still_to_rule_out() == 0


@pytest.mark.parametrize(
    "picture",
    [
        gridbot.draw_boat(Field(), []),
        gridbot.draw_sapper([], []),
        gridbot.draw_chips(gridbot.Transcript(2)),
    ],
    ids=["boat", "sapper", "chips"],
)
def test_a_story_with_nothing_in_it_still_works(replay, picture):
    page = replay(picture)
    for key in ("Space", "ArrowDown", "ArrowUp", "ArrowRight", "End"):
        page.keyboard.press(key)
    assert (now(page), page.inner_text("#count")) == (0, "none")


def test_a_story_of_one_step_counts_it_in_the_singular(replay):
    assert replay(gridbot.draw_sapper([("N", 1)])).inner_text("#end") == "1 step"


def test_it_says_and_shows_why_the_boat_waits(replay):
    field = gridbot.read_field(EXAMPLES / "boat-wait.dat")
    page = replay(gridbot.draw_boat(field, gridbot.read_boat_program(EXAMPLES / "boat-wait.sol")))
    assert "Without that wait, radar 4 would hit it at 51.764 s" in page.inner_text("#remarks")
    assert page.is_hidden("[data-ahead]")
    page.click("text=Show me")
    assert now(page) == 51.764
    x, y, tip_x, tip_y = numbers(page, "[data-beam='3']", "d")
    ghost_x, ghost_y = numbers(page, "[data-ahead]", "transform")
    assert (ghost_y - y) / (ghost_x - x) == pytest.approx((tip_y - y) / (tip_x - x), abs=1e-3)
    assert page.inner_text("#where") == "boat at 24 19.8"


def test_chips_mark_the_move_that_the_board_shows_and_keep_the_answer_for_the_end(replay):
    page = replay(gridbot.draw_chips(gridbot.read_transcript(EXAMPLES / "chips-game.txt")))
    assert page.inner_text("#caption") == "8 x 8 board, 0 moves, 4,032 placements left."
    assert page.locator("#commands [aria-current]").count() == 0
    assert page.inner_text("#count") == "0 of 20"
    page.click("#commands li:nth-child(1)")
    assert (now(page), current(page)) == (1, "chip 1 D: moved")
    assert page.inner_text("#caption") == "8 x 8 board, 1 move, 3,472 placements left."
    page.keyboard.press("End")
    assert "1 placement left. The answer is 6 5 and 3 7" in page.inner_text("#caption")


def test_the_last_candidate_shows_inside_the_mark_of_the_start(replay):
    game = gridbot.solve_chips(gridbot.ChipsGame(50, chips=((20, 30), (40, 10))))
    page = replay(gridbot.draw_chips(game))
    page.keyboard.press("End")
    candidate = page.locator("[data-panel='0'] path[data-from]")
    on_top = """cell => {
        const { left, top, width, height } = cell.getBoundingClientRect();
        return document.elementFromPoint(left + 0.8 * width, top + 0.2 * height) === cell;
    }"""
    assert candidate.evaluate(on_top)


def test_a_second_robot_that_was_not_sent_does_not_run(replay, tmp_path):
    story = ["--port", "sim", "--mine", "12,6", "--picture", tmp_path / "replay.html"]
    assert host("run", "sapper", EXAMPLES / "sapper-mine.txt", *story).returncode == 1
    page = replay()
    page.keyboard.press("End")
    assert (now(page), page.inner_text("#where")) == (62, "robot 1 at 12 6")
    assert "Robot 2 has not run" in page.inner_text("#caption")
    assert page.locator("[data-piece='1']").count() == 0
    assert page.inner_text("#commands .never").startswith("robot 2")


def test_the_heading_counts_as_the_rows_do(replay):
    trail = gridbot.read_sapper_program(EXAMPLES / "input.txt")
    page = replay(gridbot.draw_sapper(trail, gridbot.plan_sapper(trail)))
    go_to(page, 11)
    assert page.get_attribute("#commands [aria-current]", "data-number") == "1"
    assert page.inner_text("#count") == "robot 2: 1 of 2"


def test_a_typed_time_is_taken_and_no_control_keeps_the_keys(replay):
    page = replay(gridbot.draw_boat(FIELD, PROGRAM))
    for typed, time in [("19,5", 19.5), ("soon", 19.5), ("", 19.5), (" 7 ", 7), ("1e9", 78)]:
        go_to(page, typed)
        assert now(page) == time, typed
    page.click("#time")
    page.keyboard.type("30 ")
    assert (now(page), page.inner_text("#play")) == (30, "Pause")
    page.click("#time")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("PageDown")
    assert now(page) == 32
    page.focus("#speed")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("PageUp")
    assert (now(page), page.input_value("#speed")) == (31, "10")
    page.press("#forward", "Space")
    assert (now(page), page.inner_text("#play")) == (32, "Play")


def test_after_back_the_controls_agree_with_the_picture(chromium, tmp_path):
    gridbot.draw_boat(FIELD, PROGRAM).save(tmp_path / "replay.html")
    with chromium.new_page() as page:
        page.goto((tmp_path / "replay.html").as_uri())
        page.click("#scrub")
        go_to(page, 10)
        page.goto("about:blank")
        page.go_back()
        assert float(page.input_value("#scrub")) == now(page)
        assert page.inner_text("#where") == f"boat at 0 {now(page):g}"


def test_the_commands_scroll_to_the_end_and_follow_the_story_again(replay):
    program = [BoatCommand("E", 1, 0), BoatCommand("W", 0, 0)] * 500
    page = replay(gridbot.draw_boat(Field(), program))
    page.hover("#commands")
    page.mouse.wheel(0, 100_000)
    page.wait_for_selector("#commands li[data-number='1000']")
    assert now(page) == 0
    page.keyboard.press("ArrowDown")
    assert current(page) == "W 0 0"


@pytest.mark.parametrize("size", [(360, 640), (740, 360), (3840, 2160)])
def test_it_can_be_read_and_played_on_a_phone_and_on_a_projector(replay, size):
    page = replay(gridbot.draw_chips(gridbot.read_transcript(EXAMPLES / "chips-game.txt")))
    width, height = size
    page.set_viewport_size({"width": width, "height": height})
    page.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1})  # waits for the new layout
    play = page.locator("#play").bounding_box()
    assert play["x"] + play["width"] <= width and play["y"] + play["height"] <= height
    assert page.locator("[data-axes] text").first.bounding_box()["height"] >= max(11, height / 70)
    assert page.locator("figure").bounding_box()["width"] > width / 2


def test_a_robot_in_a_world_shows_one_heading_at_a_time(replay):
    with gridbot.connect("sim", world=EXAMPLES / "room.world") as board:
        for direction in "NESW":
            board.go(direction)
        page = replay(gridbot.draw_world(board.world, board.track))
    for time, degrees in ((0, 0), (1.5, 90), (2.5, 180), (4, 270)):
        go_to(page, time)
        arrows = page.locator("[data-piece] path:visible")
        assert [arrow.get_attribute("transform") for arrow in arrows.all()] == [
            f"rotate({degrees})"
        ]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_worksheet_is_printed_on_one_sheet(chromium, paper):
    with chromium.new_page() as page:
        page.set_content(gridbot.sapper_worksheet([("N", 3)]).html())
        assert re.findall(rb"/Count (\d+)", page.pdf(format=paper)) == [b"1"]


def test_one_cursor_moves_through_a_recordings_path_and_plots(replay):
    samples = [
        gridbot.Sample(40 * n, 1, 0, 4 * n, 100, heading_mdeg=1000 * n, range_mm=900 - n)
        for n in range(101)
    ]
    samples[-1] = samples[-1]._replace(fault="<b>skid")
    page = replay(gridbot.draw_run(gridbot.Recording(samples)))
    timeline = page.locator("[data-timeline]")
    box = timeline.bounding_box()
    timeline.click(position={"x": box["width"] * 0.505, "y": 40})
    assert page.locator("[data-text]").text_content() == "850"
    assert page.locator("[data-rotate]").get_attribute("transform") == "rotate(50)"
    assert page.locator("#where").text_content() == "robot at 0 2"
    cursor = page.locator("[data-cursor]").bounding_box()
    assert cursor["x"] == pytest.approx(box["x"] + box["width"] * 0.505, abs=3)
    assert "Fault <b>skid at 4.00 s." in page.locator("#remarks").text_content()
    page.get_by_text("Show me").click()
    assert page.locator("[data-text]").text_content() == "800"
