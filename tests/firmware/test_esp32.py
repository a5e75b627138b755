"""The real drivers on the rig's ESP32, which has the traps of MicroPython's port."""

import select
import socket
from types import SimpleNamespace

import pytest

from gridbot_core.protocol.host_envelope import call
from gridbot_firmware.scripts.guard import Guard
from gridbot_firmware.transports import udp
from support.driving import Driver
from support.rig_cable import RigCable, motors_are_safe, profile


@pytest.mark.parametrize("name", ["hbridge", "xrp-beta"])
def test_no_edge_of_an_encoder_is_lost_though_interrupts_are(name):
    driver = Driver(profile(name, chip="esp32"))
    driver.go("W", 2)
    assert driver.miss(-2, 0) < 0.05


def test_the_sonar_sees_a_wall_though_interrupts_come_late():
    driver = Driver(profile("xrp-beta", chip="esp32"))
    wall = 2.5 * driver.cell_mm + driver.rig.body.nose_mm
    driver.rig.world.boxes.append((-5000, wall, 5000, wall + 10))
    assert driver.go("N", 5) == 2


def test_the_gyro_is_read_at_any_moment_between_two_ticks():
    driver = Driver(profile("xrp-beta", chip="esp32"))
    gyro, time = driver.robot.instruments["gyro"], driver.rig.time
    assert gyro.is_ready()
    bus = driver.robot.hardware.i2c(18, 19)
    for _ in range(200):
        time.sleep_us(50)
        bus.readfrom_mem_into(0x6B, 0x0F, who := bytearray(1))
        assert who == b"\x6c"


@pytest.mark.parametrize("name", ["hbridge", "hbridge-drv8833", "xrp-beta"])
def test_no_motor_pin_floats_between_two_moves(name):
    data = profile(name, chip="esp32")
    driver = Driver(data)
    driver.go("N")
    assert {driver.rig.chip.line(pin).mode for pin, _ in data["motor_pins"]} == {"out"}
    assert not any(motor.powered() for motor in driver.rig.motors)
    driver.robot.stop()
    assert motors_are_safe(driver.rig, data)


@pytest.mark.parametrize("name", ["pico", "esp32"])
@pytest.mark.parametrize(
    ("chip", "timers"),
    [("esp32", range(4)), ("esp32", range(2)), ("pico", range(-1, 0))],
    ids=["ESP32 or S3", "C3", "rp2"],
)
def test_a_script_is_guarded_whatever_chip_an_unwired_profile_is_on(name, chip, timers, tmp_path):
    cable = RigCable(profile(name), tmp_path, wired_as=profile(name, chip=chip))
    cable.rig.chip.timers, passes = timers, []
    loop = SimpleNamespace(
        supervisor=SimpleNamespace(robot=cable.robot),
        usb=SimpleNamespace(read=bytes),
        tick=lambda: passes.append(cable.now()),
    )
    Guard(loop, SimpleNamespace(stop_reason=""))
    cable.rig.advance(1000)
    assert len(passes) == 50


class Esp32Socket(socket.socket):
    """A real socket that takes an empty datagram for the end of a stream, as modsocket.c does."""

    ended = False

    def recvfrom(self, size):
        data, peer = (b"", None) if self.ended else super().recvfrom(size)
        self.ended = not data
        return data, peer


class Poll:
    """MicroPython's, but it waits a moment for a datagram that is on its way."""

    def register(self, stream, events):
        self._stream = stream

    def ipoll(self, ms):
        return select.select([self._stream], [], [], 0.2)[0]


def test_an_empty_datagram_does_not_deafen_the_board(monkeypatch):
    monkeypatch.setattr(udp, "select", SimpleNamespace(poll=Poll, POLLIN=1))
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    monkeypatch.setattr(udp, "PORT", address[1])
    board = udp.UdpTransport(SimpleNamespace(**vars(socket) | {"socket": Esp32Socket}))
    board.listen(address[0])
    request = call(bytes(8))
    with socket.socket(type=socket.SOCK_DGRAM) as host:
        for datagram in (b"", request):
            host.sendto(datagram, address)
            assert board.read() == datagram
    board.listen("")
