"""host flash on MicroPython's real rp2 build, where a soft reset spares some PWM slices."""

import itertools
import json
import time

import pytest
from release.boards import (
    assert_released_firmware_starts,
    each_release,
    has_another_protocol,
    recorded,
    released_files,
)

import gridbot
from gridbot._flash.repl import raw_paste
from support.emulator import PORT, XRP, booted, flashed, holding, image

# A timer starts one of the motors again and again.
DRIVING = """\
from machine import PWM, Pin, Timer
import time
Pin({}, Pin.OUT, value=1)
PWM(Pin({}), freq=50, duty_u16=40000)
Timer(period=20, callback=lambda _: PWM(Pin({}), freq=50, duty_u16=40000))
while True: time.sleep_ms(10)
"""


@pytest.mark.parametrize("profile", [None, XRP])
def test_a_robot_that_its_own_main_py_drives_stops_at_once_and_is_flashed(profile):
    pins = {"xrp": (35, 34, 32), "xrp-beta": (6, 7, 15)}[XRP]
    files = {"main.py": DRIVING.format(*pins), "random.py": "", "hashlib.py": ""}
    with booted() as emu:
        emu.wire(XRP)
        for name, text in files.items():
            emu.python(f"with open({name!r}, 'w') as file: file.write({text!r})")
        emu.record(pins)
        emu.power_cycle()
        emu.run(2000)
        assert {pin for _, pin, level in emu.trace().edges if level} == set(pins)

        started = time.monotonic() * 1000
        assert gridbot.flash(PORT, board=profile).compiled
        edges = emu.trace().edges
        assert max(when for when, _, _ in edges) - started < 1000
        assert {pin: level for _, pin, level in edges} == dict.fromkeys(pins, 0)
        print(f"stopped in {edges[-1][0] - started:.0f} ms of {emu.now - started:.0f}")
        with emu.connect() as board:
            assert board.info.profile == (profile or "pico")
            assert gridbot.solve_chips(gridbot.ChipsGame(3, board=board)).verdict == "Accepted"


def test_a_refused_flash_stops_every_pin_but_the_radios():
    names = {"xrp": "xrp-beta", "xrp-beta": "xrp"}
    with booted() as emu:
        emu.wire("pico")
        has_radio = "True" in emu.python(
            "from machine import *; print('WL_GPIO0' in dir(Pin.board))"
        )
        radio = {"xrp": {26, 27, 28, 29}, "xrp-beta": {23, 24, 25, 29}}[XRP] if has_radio else set()
        pins = set(range(47 if XRP == "xrp" else 30))
        emu.python(f"for n in {pins - radio}: PWM(Pin(n), freq=50, duty_u16=40000)")
        emu.python(f"for n in {radio}: Pin(n, Pin.OUT, value=1)")
        emu.run(50)
        assert all(emu.world()["levels"][pin] for pin in pins)
        with pytest.raises(gridbot.InputError, match=image().chip):
            gridbot.flash(PORT, board=names[XRP])
        levels = emu.world()["levels"]
    assert {pin for pin in pins if levels[pin]} == radio


@each_release
def test_an_xrp_as_a_release_left_it_is_upgraded_and_loses_nothing(release):
    files = released_files(release)
    for name in files:
        if name.endswith("gridbot_profile.json"):
            files[name] = json.dumps(recorded("profiles")[XRP], sort_keys=True)
    kept = {name: data for name, data in files.items() if name.startswith("gridbot/data/")}
    with holding(files, XRP) as emu:
        assert kept and gridbot.flash(PORT).profile == XRP
        with emu.connect() as board:
            assert board.log().result.steps and board.go("N")
        assert emu.world()["y"] == pytest.approx(150, abs=10)
        for name, data in kept.items():
            assert emu.python(f"print(open({name!r}, 'rb').read().hex())").strip() == data.hex()


@each_release
def test_after_power_cuts_in_an_upgrade_the_old_firmware_starts_until_the_new_one_does(release):
    if not has_another_protocol(release):
        pytest.skip("its firmware cannot be told from the new one, and may be the same")

    class PowerCutError(Exception):
        pass

    def cut_after(writes):
        counted = itertools.count(1)

        def execute(line, code):
            if code.startswith((b"w(", b"print(repr(remove")) and next(counted) == writes:
                raise PowerCutError
            return raw_paste(line, code)

        return execute

    with holding(released_files(release), "pico") as emu:
        for writes in (3, 60, 130):
            with pytest.MonkeyPatch.context() as patch, pytest.raises(PowerCutError):
                patch.setattr("gridbot._flash.with_mpremote.execute", cut_after(writes))
                gridbot.flash(PORT, board=XRP)
            emu.power_cycle()
            emu.wait_until_idle()
            assert_released_firmware_starts(release, emu.connect)
        assert gridbot.flash(PORT, board=XRP).profile == XRP


def test_a_board_that_is_still_in_a_slow_boot_py_is_waited_for(tmp_path):
    # A Pico W's own light is on its radio, which the emulator lacks and would be waited for too.
    (path := tmp_path / "mine.toml").write_text('extends = "pico"\nled = 15')
    with flashed(path) as emu:
        emu.python("with open('boot.py', 'w') as file: file.write('import time; time.sleep(13)')")
        emu.power_cycle()
        assert gridbot.flash(PORT).profile == "mine"
