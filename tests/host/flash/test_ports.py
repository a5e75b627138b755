import errno
import json
import os
import socket
import tomllib

import pytest
import serial
from click.testing import CliRunner
from packaging.requirements import Requirement

import gridbot
from gridbot import BoardError, list_ports
from gridbot._cli.main import cli
from gridbot._transports import ports
from gridbot._transports.ports import close_serial, lasting_name, open_serial, resolve
from support.cli import ROOT
from support.installing import needs_posix
from support.usb import CP210X, PICO


@pytest.fixture
def plug(usb, tmp_path):
    def plug(name, *details):
        (tmp_path / name).touch()
        usb.add(tmp_path / name, *details)
        return str(tmp_path / name)

    return plug


def refusal(name):
    with pytest.raises(BoardError) as caught:
        open_serial(str(name))
    return str(caught.value)


def test_a_lone_board_is_found_among_other_ports(plug):
    plug("ttyACM0", (0x2E8A, 0x000C), "PROBE", "Debug Probe")
    plug("ttyS0", (None, None))
    board = plug("ttyACM1", PICO, "e661")
    assert resolve("auto") == board
    assert [port.is_board for port in list_ports()] == [True, False, False]


def test_several_boards_are_listed_and_none_is_guessed(plug):
    first, second = plug("ttyACM0", PICO, "e661"), plug("ttyUSB0", CP210X, "0001")
    message = refusal("auto")
    assert f"{first}  id:e661" in message
    assert f"{second}  id:0001" in message
    assert "--port" in message


def test_an_unknown_device_is_never_taken_for_a_board(plug):
    modem = plug("ttyACM0", (0x1234, 0x5678), None, "Modem")
    assert "no board found" in refusal("auto")
    assert f"{modem}  Modem" in refusal("auto")


def test_a_serial_number_finds_the_board_under_a_new_name(plug):
    plug("ttyACM5", PICO, "other")
    before = plug("ttyACM0", PICO, "E661")
    name = lasting_name(before)
    os.unlink(before)
    assert "no port has that serial number" in refusal(name)
    after = plug("ttyACM1", PICO, "E661")
    assert resolve(name) == resolve("id:e661") == after


def test_a_serial_number_that_two_bridges_share_names_neither(plug):
    first = plug("ttyUSB0", CP210X, "0001")
    plug("ttyUSB1", CP210X, "0001")
    assert lasting_name(first) == first
    assert "several" in refusal("id:0001")


def test_a_missing_port_is_named_with_those_that_exist(plug, tmp_path):
    assert "no serial ports" in refusal(tmp_path / "ttyACM0")
    other = plug("ttyACM1")
    assert "ttyACM0: no such port" in refusal(tmp_path / "ttyACM0")
    assert other in refusal(tmp_path / "ttyACM0")


def test_a_second_program_is_told_that_the_port_is_busy(make_board):
    board = make_board()
    holder = open_serial(board.port)
    message = refusal(board.port)
    close_serial(holder)
    for words in ("busy", "keys in its terminal", "Ctrl-C", "button", "ending its process"):
        assert words in message
    close_serial(open_serial(board.port))


def test_a_closed_port_is_free_even_while_a_child_has_its_descriptor(make_board):
    board = make_board()
    port = open_serial(board.port)
    inherited = os.dup(port.fileno())
    close_serial(port)
    second = open_serial(board.port)
    assert second.is_open
    close_serial(second)
    os.close(inherited)


# The first two as serialposix.py raises them, the others as serialwin32.py does.
@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ((errno.EACCES, "could not open port P: [Errno 13] Permission denied: 'P'"), "dialout"),
        ((errno.EBUSY, "could not open port P: [Errno 16] Device or resource busy: 'P'"), "busy"),
        (("could not open port 'P': PermissionError(13, 'Zugriff verweigert', None, 5)",), "busy"),
        (("could not open port 'P': FileNotFoundError(2, 'Nicht da', None, 2)",), "no such port"),
        (("Cannot configure port. PermissionError(13, 'Defekt', None, 31)",), "CH340 driver"),
        (("could not open port 'P': PermissionError(13, 'Nicht bereit', None, 21)",), "bereit"),
        (("could not open port 'P': OSError(22, 'Semaphore', None, 121)",), "Bluetooth"),
        (("could not open port 'P': OSError(22, 'Nicht da', None, 433)",), "no such port"),
    ],
)
def test_each_refusal_of_the_system_has_its_own_remedy(monkeypatch, plug, error, expected):
    def refuse(_):
        raise serial.SerialException(*error)

    monkeypatch.setattr(serial.Serial, "open", refuse)
    port = plug("ttyACM0")
    assert expected in refusal(port)
    assert ("is busy" in refusal(port)) == (expected == "busy")
    assert "Ports here" in refusal(port)


def test_what_is_not_a_port_is_refused_and_left_as_it_was(tmp_path):
    needs_posix("ports that are files")
    (tmp_path / "BOAT.DAT").write_text("0\n")
    assert "not a serial port" in refusal(tmp_path / "BOAT.DAT")
    assert "not a serial port" in refusal(tmp_path)
    assert (tmp_path / "BOAT.DAT").read_text() == "0\n"
    assert "not known" in refusal("carrier-pigeon://loft")


def test_a_url_that_nobody_serves_is_an_error():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "cannot open" in refusal(f"socket://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.parametrize("system", ["linux", "win32"])
def test_dtr_and_rts_never_take_the_levels_that_reset_an_esp32(monkeypatch, plug, system):
    levels = []

    class Bridge(serial.SerialBase):
        def open(self):
            if system == "win32" and self.rts:
                levels.append((False, True))  # the CP210x driver raises one before the other
            self.is_open = True
            self._note()

        def close(self):
            if system == "win32":
                levels.append((False, self.rts))  # Windows drops DTR first
            levels.append((False, False))
            self.is_open = False

        def _note(self):
            levels.append((self.dtr, self.rts))

        _update_dtr_state = _update_rts_state = _note

    device = plug("bridge", CP210X)
    monkeypatch.setattr(serial, "Serial", Bridge)
    monkeypatch.setattr(ports.sys, "platform", system)
    port = open_serial(device)
    assert levels[-1] == (True, True)  # a Pico sends nothing without DTR
    close_serial(port)
    assert (False, True) not in levels
    # DTR alone pulls IO0, the button, low. Windows cannot avoid it, but must not rest there.
    if system == "win32":
        assert levels[-3:] == [(False, False)] * 3
    else:
        assert (True, False) not in levels


def test_a_port_opens_at_the_speed_asked_for(make_board):
    needs_posix("a pseudo-terminal")
    import termios

    port = open_serial(make_board().port, 9600)
    speeds = termios.tcgetattr(port.fileno())[4:6]
    close_serial(port)
    assert speeds == [termios.B9600] * 2


def test_host_ports_lists_them_as_text_or_json(plug):
    assert "No board found" in CliRunner().invoke(cli, ["ports"]).stderr
    board = plug("ttyACM0", PICO, "e661")
    assert CliRunner().invoke(cli, ["ports"]).stdout.startswith(f"{board}  id:e661  MicroPython")
    (listed,) = json.loads(CliRunner().invoke(cli, ["ports", "--json"]).stdout)["ports"]
    assert (listed["device"], listed["serial_number"], listed["is_board"]) == (board, "e661", True)


@pytest.mark.parametrize(
    ("system", "machine", "kernel", "has_wheel"),
    [
        ("win32", "AMD64", "10.0.22631", True),
        ("win32", "ARM64", "10.0.22631", False),
        ("darwin", "arm64", "Darwin Kernel Version 23.4.0", True),
        ("linux", "x86_64", "#1 SMP PREEMPT_DYNAMIC Debian", True),
        ("linux", "aarch64", "#1 SMP PREEMPT Debian", True),
        ("linux", "armv7l", "#1 SMP Raspbian", True),
        ("linux", "armv6l", "#1 Raspbian", False),
        ("linux", "riscv64", "#1 SMP Debian", False),
        ("linux", "x86_64", "#1-Alpine SMP PREEMPT_DYNAMIC", False),
        ("freebsd14", "amd64", "FreeBSD 14.1-RELEASE", False),
    ],
)
def test_mpy_cross_is_required_only_where_it_has_a_wheel(system, machine, kernel, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    here = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    markers = [r.marker for r in map(Requirement, project["dependencies"]) if r.name == "mpy-cross"]
    assert any(marker.evaluate(here) for marker in markers) == has_wheel


def test_with_no_board_a_script_is_told_of_the_simulation_and_a_flash_is_not():
    with pytest.raises(BoardError, match=r"(?s)no board found.*--port sim"):
        gridbot.connect()
    with pytest.raises(BoardError, match="no board found") as refusal:
        gridbot.flash()
    assert "--port sim" not in str(refusal.value)
