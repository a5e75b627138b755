"""A script on the PC that drives a board: as it did in the simulator, and as safely."""

import subprocess

import pytest

import gridbot
from gridbot import BoardError, InputError, RunError, World
from support.cli import EXAMPLES, HOST, command, host_json
from support.micropython_board import wait_until
from support.rig_cable import RigCable, profile
from support.scripted import RobotOnMicroPython, run
from support.terminal import Terminal
from support.wifi_cable import WifiCable

CONNECT = "import gridbot, time\nboard = gridbot.connect()\n"

# Recursion, a dict's order, a module and a file of her own, input() and the standard library.
EXPLORER = """\
import gridbot, itertools
from helpers import BACK
board, seen = gridbot.connect(), set()
def explore():
    seen.add(board.position)
    print(board.position, board.on_mine(), board.distance(), board.floor())
    for way, (east, north) in {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}.items():
        x, y = board.position
        if (x + east, y + north) not in seen and board.way_is_free(way) and board.go(way):
            explore()
            board.go(BACK[way])
explore()
for way in itertools.chain(open("route.txt").read().strip(), input("Where to? ")[::-1]):
    print(board.go(way))
"""
MAZE = """\
o---o---o---o
|       | G |
o   o---o   o
|           |
o---o   o---o
|     S     |
o---o---o---o
"""


def saved(folder, text, name="main.py"):
    (folder / name).write_text(text)
    return folder / name


def test_a_bare_pico_does_in_a_world_what_the_simulator_does(real_board, tmp_path):
    files = {"main.py": EXPLORER, "route.txt": "NN\n", "maze.txt": MAZE}
    files["helpers.py"] = "BACK = dict(zip('NESW', 'SWNE'))"
    for name, text in files.items():
        saved(tmp_path, text, name)

    def on(port):
        options = "--port", port, "--world", "maze.txt", "--picture", "track.svg"
        facts = host_json("run", "script", "main.py", *options, stdin="NE\n", cwd=tmp_path)
        return facts, (tmp_path / "track.svg").read_text(encoding="utf-8")

    facts, picture = on(real_board.port)
    assert (facts, picture) == on("sim")
    assert facts["position"] == [1, 2] and facts["verdict"]["bumps"] == 1
    assert facts["output"].startswith("(0, 0) False 375 (40, 40)\n(0, 1) False 75 (40, 40)\n")


@pytest.mark.parametrize("on_board", [False, True])
def test_a_bare_pico_has_the_mines_too_and_only_for_that_host(real_board, on_board):
    script = CONNECT + "print(board.forward(70), board.position, board.on_mine(), board.floor())"
    world = World((-63, 0), (0, 63), mines=frozenset({(0, 63)}))
    with gridbot.connect(real_board.port, world=world) as board:
        assert run(board, script, on_board=on_board)[1] == "False (0, 63) True (90, 90)\n"
        with pytest.raises(InputError, match="cannot store a world's walls"):
            board.store_script(script)
    with gridbot.connect(real_board.port) as board:
        assert run(board, script, on_board=on_board)[1] == "True (0, 70) False (40, 40)\n"


def test_over_wifi_and_with_walls(tmp_path):
    with WifiCable(tmp_path).connect(world=World.parse(MAZE)) as board:
        result, printed = run(
            board,
            CONNECT + "print(board.forward(2), board.back(2), board.distance(), board.servo(9))",
        )
        assert board.port.startswith("wifi://")
    assert (result.outcome, result.steps, printed) == ("finished", 2, "False False 375 None\n")


def test_a_physical_robot_is_told_first_that_walls_do_not_apply_and_has_a_track(tmp_path):
    cable, told = RigCable(profile("gantry"), tmp_path), []
    with gridbot.connect(cable, world=World.parse(MAZE), ask=bool, tell=told.append) as board:
        assert "only the goals and the paint" in told[0]
        run(board, CONNECT + "board.forward(2)\nboard.turn_right()\nboard.forward()")
        assert [step[:2] for step in board.track] == [
            *[((0, y), "N") for y in range(3)],
            ((0, 2), "E"),
            ((1, 2), "E"),
        ]
        assert board.verdict.cells_to_goal == 3
        assert "real robot" in run(board, "import gridbot\ngridbot.connect('sim')")[0].traceback


def test_a_picture_needs_no_world(tmp_path):
    script, picture = saved(tmp_path, CONNECT + "board.back(3)"), tmp_path / "track.svg"
    code, facts, _ = command("run", "script", script, "--port", "sim", "--picture", picture)
    assert (code, facts["position"]) == (0, [0, -3])
    assert "<svg" in picture.read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["import machine", "from time import sleep_ms", "time.ticks_ms()"])
def test_what_only_micropython_has_names_the_option(tmp_path, line):
    code, facts, said = command("run", "script", saved(tmp_path, CONNECT + line), "--port", "sim")
    assert code == 1 and "line 3" in facts["traceback"] and "--on-board" in said


def test_a_call_for_a_part_that_is_missing_is_refused_before_the_robot_moves(tmp_path):
    cable = RigCable(profile("gantry"), tmp_path)
    script = CONNECT + "board.forward()\nif board.distance() > 99: pass"
    with cable.connect() as board:
        with pytest.raises(BoardError, match=r"script\.py, line 4: .* no `sonar`"):
            board.run_script(script)
        assert cable.rig.pose[:2] == (0, 0)
        with_another_way = CONNECT + "try: board.distance()\nexcept gridbot.BoardError: print('no')"
        assert run(board, with_another_way)[1] == "no\n"


MOUSE = """\
import gridbot as g, math
from gridbot import connect as start
class Mouse:
    def __init__(self, robot=None):
        self.robot = robot or g.connect()
    def distance(self):
        return math.floor(1.5)
def look(it): return it.floor()
def get(): return start()
"""


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("b = g.connect(); b.distance()", 10),
        ("Mouse().robot.way_is_free()", 10),
        ("with start() as b: measure = b.distance", 10),
        ("a, b = 1, get(); look(b)", 8),
        ("robots = [get()]\nfor each in robots: each.servo(9)", 11),
        ("robot = Mouse(get()); assert robot.distance() == 1", None),
    ],
)
def test_the_board_is_known_under_any_name_and_nothing_else_is_taken_for_it(tmp_path, text, line):
    with RigCable(profile("gantry"), tmp_path).connect() as board:
        if line:
            with pytest.raises(BoardError, match=f"line {line}: this robot cannot"):
                board.run_script(MOUSE + text)
        else:
            assert board.run_script(MOUSE + text).outcome == "finished"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("board.distance()", "no `sonar`"),
        ("board.at_goal()", "needs a world with a goal"),
        ("board.go('N'", "Python cannot read this"),
    ],
)
def test_so_is_a_fault_in_a_module_of_her_own(tmp_path, line, cause):
    cable = RigCable(profile("gantry"), tmp_path)
    (tmp_path / "looking.py").write_text(f"def look(board):\n    {line}")
    script = CONNECT + "board.forward()\nimport looking\nlooking.look(board)"
    with cable.connect() as board:
        with pytest.raises(gridbot.GridbotError, match=rf"looking\.py, line 2: .*{cause}"):
            board.run_script(script, folder=tmp_path)
        assert cable.rig.pose[:2] == (0, 0)


@pytest.mark.parametrize("before", ["", "board.forward()"])
@pytest.mark.parametrize("call", ["forward()", "light(True)", "battery()", "servo(9)"])
def test_a_press_between_two_calls_is_a_stop(tmp_path, before, call):
    cable = RigCable(profile("xrp"), tmp_path)
    poses = []

    def press(text):
        if text == "now":
            cable.rig.press_button(100)
            cable.wait(1000)
            poses.append(cable.rig.pose)

    with gridbot.connect(cable, at_start=True, tell=len) as board:
        script = f"{CONNECT}{before}\nprint('now')\nboard.{call}"
        result = board.run_script(script, output=press)
    assert result.outcome == "stopped" and "button was pressed" in result.reason
    assert "line 5" in result.traceback and result.position_known
    assert cable.rig.pose == pytest.approx(poses[0], abs=0.1) and cable.rig.servo_angle is None


def test_the_button_ends_a_script_that_sleeps_and_a_killed_pc_halts_the_robot(make_board, tmp_path):
    robot = RobotOnMicroPython(make_board, tmp_path)
    script = saved(tmp_path, CONNECT + "time.sleep(0.3)\nprint('on')\ntime.sleep(99)")
    words = [*HOST, "run", "script", script, "--port", robot.port, "--at-start"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"on\n"
        robot.hold_button()
        said = process.communicate(timeout=30)[1]
    assert process.returncode == 1 and b"button was pressed" in said
    robot.release_button()

    saved(tmp_path, CONNECT + "board.go('S', 200)")
    with subprocess.Popen(words) as process:
        wait_until(lambda: robot.powered, "the motors")
        process.kill()
    wait_until(lambda: not robot.powered, "the halt")
    with gridbot.connect(robot.port) as board:
        assert board.status().on_cell and board.status().steps < 200


@pytest.mark.parametrize("world", [[], ["--world", EXAMPLES / "room.world"]])
def test_a_line_is_typed_between_moves_and_the_stop_key_works_afterwards(tmp_path, world):
    script = CONNECT + "board.forward()\nway = input('Which way? ')\nboard.go(way)\n"
    script += "input(f'On {board.position}. ')\nboard.turn_left()\n"
    script += f"open({str(tmp_path / 'asleep')!r}, 'w').close()\ntime.sleep(99)"
    words = [*HOST, "run", "script", saved(tmp_path, script), "--port", "sim", *world]
    with Terminal(words, rows=60) as terminal:
        terminal.wait_for("Which way?")
        wait_until(lambda: terminal.echoes, "the line's echo")
        terminal.press("s\n")
        terminal.wait_for("On (0, 0).")
        wait_until(lambda: terminal.echoes, "the line's echo")
        terminal.press("\n")
        wait_until((tmp_path / "asleep").exists, "the sleep")
        terminal.press("s")
        assert terminal.finish() == 1 and "told to stop" in terminal.text and terminal.echoes


@pytest.mark.parametrize("name", ["xrp", "xrp-beta"])
def test_a_servo_holds_its_angle_while_the_robot_drives_and_is_let_go_at_a_stop(tmp_path, name):
    cable = RigCable(profile(name), tmp_path)
    with gridbot.connect(cable, ask=lambda question: True, tell=len) as board:
        for angle in (0, 180, 44.6):
            before = cable.now()
            board.servo(angle)
            assert cable.rig.servo_angle == pytest.approx(round(angle), abs=0.1)
            assert cable.now() - before > 500
        assert board.forward() and cable.rig.servo_angle == pytest.approx(45, abs=0.1)
        cable.rig.press_button()
        cable.wait(60)
        assert cable.rig.servo_angle is None
        with pytest.raises(RunError, match="button"):
            board.servo(90)
        board.servo(90)
    line = cable.rig.chip.line(profile(name)["servo"]["pin"])
    assert (line.mode, line.level) == ("out", 0)


def test_a_servo_may_not_share_the_frequency_of_a_motor(tmp_path):
    robot = 'version = 1\nextends = "xrp-beta"\ndrive.pwm_hz = 1000\n'
    assert gridbot.load_profile(saved(tmp_path, robot, "a.toml")).servo.pin == 16
    with pytest.raises(InputError, match=r"servo\.pin.*drive\.left\.pwm"):
        gridbot.load_profile(saved(tmp_path, robot + "button = 3\nservo.pin = 22", "b.toml"))
    # A profile that had given the socket's pin to something else keeps working.
    assert gridbot.load_profile(saved(tmp_path, robot + "led = 16", "c.toml")).servo is None


@pytest.mark.parametrize("solution", ["BOAT.SOL", "boat-hit.sol", "N 0 3\n", "W -1 0\n"])
def test_a_script_sails_as_the_same_route_does_as_a_program(tmp_path, solution):
    path = EXAMPLES / solution if "." in solution else saved(tmp_path, solution, "a.sol")
    script, cell = CONNECT, (0, 0)
    for way, x, y in gridbot.read_boat_program(path):
        script += (
            f"board.way_is_free('left')\nboard.go({way!r}, {abs(x - cell[0] + y - cell[1])})\n"
        )
        cell = x, y
    options = "--port", "sim", "--field", EXAMPLES / "BOAT.DAT", "--picture", tmp_path / "a.html"
    code, sailed, _ = command("run", "script", saved(tmp_path, script), *options)
    expected_code, expected, _ = command("run", "boat", path, *options)
    keys = "outcome", "position", "steps", "seconds", "radar"
    assert [code, *map(sailed.get, keys)] == [expected_code, *map(expected.get, keys)]


def test_a_wreck_is_for_good_and_a_field_has_an_edge_and_a_goal(real_board):
    script = (
        CONNECT + "print(board.way_is_free('W'), board.go('N'), board.go('E'), board.at_goal())"
    )
    lost = CONNECT + "for way in 'SN':\n try: board.go(way)\n except gridbot.RunError: print('no')"
    field = gridbot.Field([], size=(2, 2))
    with gridbot.connect(real_board.port) as board:
        result, printed = run(board, script, field=field)
        assert (result.outcome, printed) == ("arrived", "False True True True\n")
        result, printed = run(board, lost, field=field)
        assert (result.outcome, printed) == ("lost", "no\nno\n")
        assert board.go("S")


def test_a_stop_interrupts_a_script_that_only_sleeps():
    with gridbot.connect("sim") as board:
        result = board.run_script(
            "import time\nprint()\ntime.sleep(99)", output=lambda _: board.stop()
        )
    assert result.outcome == "stopped" and result.traceback.endswith("\nKeyboardInterrupt\n")
