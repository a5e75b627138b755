"""Whatever goes wrong, every motor pin ends as a plain output at its safe level."""

import sys
from collections import defaultdict
from contextlib import nullcontext

import pytest

from gridbot._sim.rig import Rig
from gridbot_core.protocol import frame
from gridbot_firmware.activities.supervisor import Supervisor
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.drivers.hardware import Hardware
from gridbot_firmware.drivers.hbridge import FULL_DUTY, HBridge
from gridbot_firmware.loop import Loop
from gridbot_firmware.motion.robot import Robot
from support.driving import Driver
from support.rig_cable import PASS_MS, motors_are_safe, profile

# One of each way of wiring a motor, and every sensor.
WIRINGS = ["gantry", "28byj48", "hbridge", "xrp", "3pi-2040"]


class Finished(Exception):  # noqa: N818
    pass


class Script:
    """A port on which a host runs a sapper program, and then one of calibration's motions."""

    def __init__(self, rig, data):
        self._rig, self._data = rig, data
        self._requests = ["hello", "new sapper 2 0 4 x", "queue N2", "start", "poll"]
        self._later = ["queue E1", "test straight 4", "test first 4"]
        self._sent = self._resting = self._passes = 0
        self.safe_at_the_end = None

    def read(self):
        self._sent += 1
        request = self._requests.pop(0) if self._requests else "poll"
        return frame.encode(frame.TO_BOARD, "s", self._sent, request)

    def write(self, data):
        pass

    def flush(self, at_rest):
        pass

    def wait(self, ms):
        before = self._rig.pose
        self._rig.advance(PASS_MS)
        self._resting = self._resting + 1 if self._rig.pose == before else 0
        self._passes += 1
        assert self._passes < 500, "the robot never came to rest"
        if self._resting > 15:
            self._resting = 0
            if not self._later:
                # Before serve's own last stop, which would hide a motor left running.
                self.safe_at_the_end = motors_are_safe(self._rig, self._data)
                raise Finished
            self._requests.append(self._later.pop(0))


def leave_running(rig, data):
    """As a crash followed by a soft reset leaves an RP2040's upper PWM slices."""
    for pin, _ in data["motor_pins"]:
        rig.machine.PWM(rig.machine.Pin(pin, 1), freq=50, duty_u16=1)


def live(data, folder, on_touch):
    """From power-on to the way out. Returns the rig, the script and what ended it."""
    rig = Rig(data)
    leave_running(rig, data)
    rig.chip.on_touch = on_touch
    script = Script(rig, data)
    try:
        robot = Robot(data, rig.machine, rig.time)
        Loop(robot, script, Clock(rig.time), "boot", str(folder)).serve()
    except (Finished, KeyboardInterrupt, OSError) as ending:
        return rig, script, ending


def call_site():
    caller, site = sys._getframe(), []
    while caller:
        if "gridbot_firmware" in caller.f_code.co_filename:
            site.append((caller.f_code.co_name, caller.f_lineno))
        caller = caller.f_back
    return tuple(site)


class Saboteur:
    def __init__(self, when, error):
        self.left, self._error = when, error

    def __call__(self):
        self.left -= 1
        if self.left == -1:
            raise self._error


@pytest.mark.parametrize("name", WIRINGS)
def test_an_exception_at_every_point_that_touches_a_pin(name, tmp_path):
    data = profile(name, drive__track_mm=5, drive__min_beat_ms=0)
    sites = []
    rig, script, _ = live(data, tmp_path, lambda: sites.append(call_site()))
    assert script.safe_at_the_end
    assert rig.pose[0] > 3 and rig.pose[1] > 6  # so the whole script did run
    touches = defaultdict(list)
    for index, site in enumerate(sites):
        touches[site].append(index)
    assert len(touches) > 20

    for site, indices in touches.items():
        functions = [function for function, _ in site]
        # MicroPython raises a Ctrl-C only at a branch, and the interrupt handlers have none.
        second = OSError if "_edge" in functions else KeyboardInterrupt
        for when, error in ((indices[0], OSError), (indices[len(indices) // 2], second)):
            saboteur = Saboteur(when, error)
            rig, script, ending = live(data, tmp_path, saboteur)
            assert saboteur.left < 0
            assert motors_are_safe(rig, data), site
            assert script.safe_at_the_end is not False, site
            if error is KeyboardInterrupt and not isinstance(ending, KeyboardInterrupt):
                assert script.safe_at_the_end, f"a Ctrl-C was swallowed at {site}"
                assert "serve" in functions and "tick" not in functions, site
            rig.advance(600)
            pose = rig.pose
            rig.advance(40)
            assert rig.pose == pose, site


@pytest.mark.parametrize("name", WIRINGS)
def test_booting_stops_what_a_crash_left_running_before_anything_can_fail(name):
    for broken in ({}, {"version": 2}, {"drive": {"kind": "hovercraft"}}, {"button": "BOOTSEL"}):
        data = profile(name)
        rig = Rig(data)
        leave_running(rig, data)
        assert not motors_are_safe(rig, data)
        with pytest.raises((ValueError, ImportError)) if broken else nullcontext():
            Robot(data | broken, rig.machine, rig.time)
        assert motors_are_safe(rig, data)


@pytest.mark.parametrize("name", ["hbridge", "xrp", "3pi-2040"])
@pytest.mark.parametrize("duty", [0.3, -0.3])
def test_a_motor_that_deinit_alone_would_leave_at_full_power_is_stopped(name, duty):
    """deinit freezes a PWM pin as it is. Not even for a moment may a stop give full power."""
    data = profile(name)
    rig, wiring = Rig(data), data["drive"]["left"]
    pins = [wiring["pwm"]] if "pwm" in wiring else [wiring["in1"], wiring["in2"]]

    def power():
        return max(rig.chip.line(pin).mean() for pin in pins)

    pwm = rig.machine.PWM(rig.machine.Pin(pins[0], 1), freq=50, duty_u16=20_000)
    pwm.duty_u16(0)
    pwm.deinit()
    assert power() == 1  # so the rig would show the fault

    motor = HBridge(wiring, 50, Hardware(data, rig.machine, rig.time))
    motor.start()
    motor.drive(round(duty * FULL_DUTY))
    powers = [power()]
    rig.chip.on_touch = lambda: powers.append(power())
    motor.stop()
    assert max(powers) == pytest.approx(abs(duty), abs=0.01)
    assert power() == 0


@pytest.mark.parametrize("name", WIRINGS)
def test_a_stop_at_speed_cuts_the_motors_and_they_start_again(name):
    data = profile(name)
    driver = Driver(data)
    driver.step("N", onward=True)
    assert all(motor.powered() for motor in driver.rig.motors)
    driver.robot.stop()
    assert motors_are_safe(driver.rig, data)
    assert not any(motor.powered() for motor in driver.rig.motors)
    driver.rig.advance(1000)
    assert driver.miss(0, 1) < 0.2
    driver.rig.put_at_start()
    driver.robot.prepare(0, 0)
    driver.go("W")
    assert driver.miss(-1, 0) < 0.05


def test_a_robot_left_rolling_is_stopped():
    data = profile("xrp")
    driver = Driver(data)
    driver.step("N", onward=True)
    Supervisor(driver.robot).end_pass(driver.now())
    assert motors_are_safe(driver.rig, data)
