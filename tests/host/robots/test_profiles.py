"""Profiles as people write them, and `host boards`."""

import json
import re
from importlib import resources

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridbot import InputError, load_profile, shipped_profiles
from gridbot._profiles.drives import DRIVES
from gridbot_firmware.motion.robot import PICO
from support.cli import ROOT, host, host_json

MINE = 'extends = "hbridge"\ncell_mm = 200  # моя\n\n[drive]\nwheel_mm = 42.5\n'


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_profile(path)

    return load


@pytest.mark.parametrize("lag_ms", [70, 80, 90, 110])
def test_the_acceleration_that_a_refusal_suggests_is_accepted(load, lag_ms):
    profile = f'extends = "xrp"\ndrive.lag_ms = {lag_ms}\ndrive.accel_mm_s2 = '
    with pytest.raises(InputError, match="or less") as refusal:
        load(profile + "9000")
    suggested = str(refusal.value).split()[-3]
    assert load(profile + suggested).drive.accel_mm_s2 == int(suggested)


def test_the_built_in_profile_is_the_shipped_one():
    assert load_profile("pico").for_board() == PICO


def test_every_kind_of_drive_has_its_firmware_and_a_shipped_profile():
    assert {load_profile(name).drive.kind for name in shipped_profiles()} == set(DRIVES)
    for kind in DRIVES:
        assert (ROOT / f"firmware/gridbot_firmware/motion/drives/{kind}.py").exists()


def test_a_file_extends_a_shipped_profile(load):
    mine, parent = load(MINE).for_board(), load_profile("hbridge").for_board()
    assert (mine["name"], mine["cell_mm"]) == ("mine", 200)
    assert mine["drive"] == parent["drive"] | {"wheel_mm": 42.5}


def test_a_file_extends_its_neighbour_and_false_removes_a_key(load):
    load(MINE, "base.toml")
    profile = load('extends = "base.toml"\nbumper = false\n[drive]\nstandby = false', "Мой #1.toml")
    assert (profile.cell_mm, profile.bumper, profile.drive.standby) == (200, None, None)
    assert profile.name == "Moy__1"


def test_false_is_harmless_where_there_is_nothing_to_remove(load):
    assert load('extends = "gantry"\nsonar = false').sonar is None


def test_another_kind_of_drive_inherits_none_of_the_old_one(load):
    profile = load('extends = "xrp"\nsonar = false\n[drive]\nkind = "virtual"')
    assert not profile.wired
    assert "cell_mm" not in profile.for_board()


@pytest.mark.parametrize(
    "saved",
    [
        MINE.replace("\n", "\r\n").encode("utf-8-sig"),
        MINE.replace("\n", "\r").encode("cp1251") + b"\x1a",
        MINE.encode("utf-16"),
        MINE.replace(" ", "\xa0"),
    ],
)
def test_a_file_as_people_save_it(load, saved):
    assert load(saved) == load(MINE)


@pytest.mark.parametrize(
    ("parent", "change", "message"),
    [
        ("xrp", "cel_mm = 5", "line 2: cel_mm: unknown key. The nearest is cell_mm"),
        ("xrp", "[drive.left]\ncolour = 1", "line 3: drive.left.colour: unknown key. This table"),
        ("xrp", "[sonar]\necho = 34", "line 3: sonar.echo: pin 34 is also used by drive.left.in1"),
        ("xrp", "[drive.left]\nin1 = 36", "line 3: drive.left.in1: pin 36 is also used by button"),
        ("28byj48", "drive.left.pins = [2, 3, 3, 5]", "drive.left.pins: pin 3 is also used"),
        ("gantry", "button = 23", "line 2: button: the Pico has no free pin 23"),
        ("gantry", "led = -1", "led: the Pico has no free pin -1"),
        ("xrp", 'chip = "rp2040"', "drive.left.in1: the RP2040 has no free pin 34"),
        ("xrp", 'chip = "z80"', "line 2: chip: it must be one of pico,"),
        ("esp32", "button = 34", "button: pin 34 of the ESP32 is only an input"),
        ("esp32", "led = 6", "led: the ESP32 has no free pin 6"),
        ("esp32", 'button = "BOOTSEL"', "button: the ESP32 has no BOOTSEL"),
        ("hbridge", "drive.right.pwm = 18", "drive.right.pwm: pin 18 shares its PWM channel with"),
        ("xrp", "drive.right.in1 = 42", "drive.right.in1: pin 42 shares its PWM channel with pin"),
        ("28byj48", "drive.speed_mm_s = 60", r"drive.speed_mm_s: 60 mm/s is out .* Use 25 or less"),
        ("gantry", "drive.y.steps_per_mm = 80", r"drive.speed_mm_s: .* Use 10 or less"),
        ("xrp", "drive.speed_mm_s = 250", r"drive.speed_mm_s: .* motor_rpm .* Use 197 or less"),
        ("xrp", "drive.counts_per_turn = 26000", r"drive.speed_mm_s: .* 20000 edges"),
        (
            "xrp",
            "drive.counts_per_turn = 4000\ndrive.left.encoder = [40, 41]",
            r"drive.speed_mm_s: .* PIO cannot reach pin 41, .* 2500 edges",
        ),
        ("gantry", "drive.max_steps_per_s = 10001", "drive.max_steps_per_s: .* 10000"),
        (
            "28byj48",
            "drive.max_steps_per_s = 1501\ndrive.left.pins = [5, 4, 3, 2]",
            "drive.max_steps_per_s: PIO needs .* in a row, .* Use 1500 or less",
        ),
        (
            "gantry",
            'chip = "rp2350b"\ndrive.max_steps_per_s = 1501\ndrive.y.dir = 32',
            "drive.max_steps_per_s: PIO cannot reach pin 32, .* Use 1500 or less",
        ),
        ("xrp", "drive.accel_mm_s2 = 9000", "drive.accel_mm_s2: motors with"),
        ("xrp", "drive.speed_mm_s = nan", "drive.speed_mm_s: it should be a finite number"),
        ("xrp", 'cell_mm = "big"', "line 2: cell_mm: it should be a valid integer, not 'big'"),
        ("xrp", "cell_mm = 2", "cell_mm: this drive needs cells of 3.2 mm or more"),
        ("xrp", "cell_mm = false", "cell_mm: it is missing"),
        ("xrp", 'led = "red"', "led: it should be a valid integer or 'LED'"),
        ("xrp", "drive.left.encoder = [30]", "drive.left.encoder: it should have at least 2"),
        ("xrp", "drive.left.encoder = false", "drive.left.encoder: give both wheels"),
        ("xrp", "drive.left.dir = 5", "drive.left: a motor takes pwm and dir"),
        ("xrp", "drive.counts_per_turn = false", "drive.counts_per_turn: it is missing"),
        ("xrp", 'drive.kind = "legs"', "drive.kind: it must be one of virtual,"),
        ("xrp", "sonar = 3", "sonar: it should be a table"),
        ("xrp", 'name = "a b"', "name: it may have only letters"),
        ("xrp", 'name = "робот"', "letters from A to Z"),
        ("gantry", "[sonar]\ntrigger = 0\necho = 1", "line 2: sonar: a sonar needs a wheeled"),
        ("pico", "[uart]\nid = 0\ntx = 0", "line 2: uart.rx: it is missing"),
        (
            "pico",
            "uart = {id = 0, tx = 4, rx = 1}",
            "uart.tx: UART 0 has no TX on pin 4.* 0, 12, 16",
        ),
        ("pico", "uart = {id = 1, tx = 4, rx = 6}", "uart.rx: UART 1 has no RX on pin 6"),
        ("esp32", "uart = {id = 0, tx = 4, rx = 5}", "uart.id: the free UARTs"),
        (
            "gantry",
            "uart = {id = 1, tx = 4, rx = 9}",
            "uart.tx: pin 4 is also used by drive.y.step",
        ),
        ("pico", "version = 2", "line 2: version: this gridbot reads version 1"),
        ("pico", "cell_mm = 1,5", "line 2: not valid TOML"),
        ("pico", "a = " + "[" * 5000, "not valid TOML"),
        ("pico", "#" * 70_000, "larger than the limit"),
        ("picco", "", "line 1: extends: there is no profile 'picco'"),
        ("mine.toml", "", "extends: the files form a circle"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(load, parent, change, message):
    with pytest.raises(InputError, match=r"mine\.toml.*" + message):
        load(f'extends = "{parent}"\n{change}')


def test_a_mistake_in_an_extended_file_is_shown_there(load, tmp_path):
    (tmp_path / "base.toml").write_text('extends = "xrp"\n\nbuton = 3')
    with pytest.raises(InputError, match=r"base\.toml, line 3: buton"):
        load('extends = "base.toml"')


def test_a_link_on_a_uart(load):
    profile = load('extends = "gantry"\n[uart]\nid = 0\ntx = 0\nrx = 1\nbaud = 9600')
    assert profile.for_board()["uart"] == {"id": 0, "tx": 0, "rx": 1, "baud": 9600}


def test_only_a_change_of_name_or_drive_changes_the_fingerprint(load):
    def fingerprint(text):
        return load('extends = "xrp"\n' + text).for_board()["fingerprint"]

    assert fingerprint("") == fingerprint("cell_mm = 99\nsonar = false")
    assert len({fingerprint(t) for t in ("", "drive.wheel_mm = 61", 'name = "other"')}) == 3


VALUES = st.sampled_from(
    ["0", "-1", "1e308", "inf", "9" * 30, "true", "false", '""', '"\\u0000"', "[]", "[[]]", "{}"]
)


@given(name=st.sampled_from(shipped_profiles()), data=st.data())
def test_any_damage_gives_a_profile_or_a_clear_error(tmp_path_factory, name, data):
    text = resources.files("gridbot_boards").joinpath(f"{name}.toml").read_text()
    start, end = data.draw(st.sampled_from([m.span() for m in re.finditer(r"(?<== ).*", text)]))
    junk = data.draw(VALUES.map(str.encode) | st.binary(max_size=8))
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_bytes(text[:start].encode() + junk + text[end:].encode())
    try:
        json.dumps(load_profile(path).for_board(), allow_nan=False)
    except InputError as error:
        assert str(error).startswith(str(path))
        assert str(error).isprintable()


def test_the_wokwi_diagram_is_wired_as_the_gantry_profile_says():
    diagram = json.loads((ROOT / "boards/wokwi/diagram.json").read_text())
    drawn = {(int(a[7:]), b) for a, b, *_ in diagram["connections"] if a.startswith("pico:GP")}
    gantry = load_profile("gantry")
    wanted = {
        (gantry.button, "button:1.r"),
        (gantry.bumper.pins[0], "bumper:1.r"),
        (gantry.mine.pin, "mine:1.r"),
    }
    for name in "xy":
        axis = getattr(gantry.drive, name)
        pins = {"STEP": axis.step, "DIR": axis.dir, "ENABLE": gantry.drive.enable}
        wanted |= {(pin, f"driver_{name}:{label}") for label, pin in pins.items()}
    assert drawn == wanted
    ends = {end.partition(":")[0] for wire in diagram["connections"] for end in wire[:2]}
    assert ends == {part["id"] for part in diagram["parts"]}


def test_host_boards_lists_them_all():
    assert {board["name"] for board in host_json("boards")["boards"]} == set(shipped_profiles())


def test_host_boards_shows_the_wiring_and_writes_the_json(tmp_path):
    done = host("boards", "gantry", "-o", tmp_path / "out.json")
    assert re.search(r"2 +drive.x.step +STEP of the X driver", done.stdout)
    assert json.loads((tmp_path / "out.json").read_text()) == load_profile("gantry").for_board()


def test_host_boards_never_writes_over_the_profile(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(MINE, encoding="utf-8")
    assert host("boards", path, "-o", path).returncode == 2
    assert path.read_text(encoding="utf-8") == MINE
