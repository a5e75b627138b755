import json
import os
import re
import select
import shutil
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

import gridbot
from support import wine
from support.cli import EXAMPLES, ROOT, host
from support.terminal import Terminal
from support.web_parts import parts_at_hand


def on_windows(*args, **settings):
    done = wine.run(wine.HOST, *args, "--json", **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def assert_arrives(port, **settings):
    boat = "plan", "boat", r"examples\BOAT.DAT", "--send", port, "--speed", "max"
    facts = on_windows(*boat, cwd=ROOT, **settings)
    assert (facts["outcome"], facts["position"]) == ("arrived", [39, 39])


def test_a_board_on_a_com_port_is_flashed_and_arrives_and_runs_a_script(
    make_board, com_port, tmp_path
):
    port = com_port(make_board())
    assert on_windows("flash", cwd=tmp_path, PICO_PORTS=port, PORT_LISTINGS="listings")["compiled"]
    assert 0 < len((tmp_path / "listings").read_text()) < 15  # which are slow on Windows
    assert_arrives(port)

    script = tmp_path / "Мой робот.py"
    script.write_bytes("import sys\r\nprint('Привет', sys.implementation.name)\r\n".encode())
    facts = on_windows("run", "script", script.name, "--on-board", cwd=tmp_path, PICO_PORTS=port)
    assert facts["output"] == "Привет micropython\n"


@contextmanager
def behind_a_socket(board):
    """The board's port as a URL, for one client after another."""

    def relay():
        with suppress(OSError):  # the listener is shut
            while True:
                with listener.accept()[0] as client, suppress(ConnectionError):
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    while ready := select.select([client, line], [], [], 60)[0]:
                        if line in ready:
                            client.sendall(os.read(line, 4096))
                        elif not os.write(line, client.recv(4096)):
                            break

    line = os.open(board.port, os.O_RDWR | os.O_NOCTTY)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=relay, daemon=True)
        thread.start()
        yield f"socket://127.0.0.1:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)
        thread.join(10)
    os.close(line)


def test_a_board_behind_a_socket_is_flashed_and_arrives(make_board):
    with behind_a_socket(make_board()) as port:
        assert on_windows("flash", "--port", port)["compiled"]
        assert_arrives(port)


def in_a_console(*args):
    return Terminal(["wine", wine.HOST, *args], controlling=True, **wine.environment())


def slow_run():
    run = "run", "boat", wine.windows_path(EXAMPLES / "BOAT.SOL"), "--port", "sim", "--speed", 2
    return in_a_console(*run)


def test_keys_in_a_console_hold_resume_and_stop_a_run():
    with slow_run() as terminal:
        terminal.wait_for("RUNNING")
        terminal.press("àh")  # that letter has the code with which an arrow begins
        terminal.wait_for("HELD")
        terminal.press("\x1b[3~r")  # and Delete ends with the code of S
        terminal.wait_for("RUNNING")
        terminal.press("ы")
        terminal.wait_for("it was told to stop")
        assert terminal.process.wait(30) == 1


def test_ctrl_c_in_a_console_stops_a_run():
    with slow_run() as terminal:
        terminal.wait_for("RUNNING")
        terminal.press("\x03")
        terminal.wait_for("interrupted")
        assert terminal.process.wait(30) == 130


def test_ctrl_c_ends_a_script_that_swallows_it(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        "import time\nwhile True:\n try:\n  print('on')\n  time.sleep(9)\n except: pass"
    )
    with in_a_console("run", "script", wine.windows_path(script), "--port", "sim") as terminal:
        terminal.wait_for("on\n")
        terminal.press("\x03")
        terminal.wait_for("did not end")
        assert terminal.process.wait(30) == 130


def test_a_served_world_is_drawn_at_ctrl_c(tmp_path):
    world, picture = EXAMPLES / "room.world", tmp_path / "track.svg"
    flags = "--world", wine.windows_path(world), "--picture", wine.windows_path(picture)
    with in_a_console("sim", *flags) as terminal:
        port = re.search(r"socket://\S+", terminal.wait_for("Port: socket://"))[0]
        with gridbot.connect(port) as board:
            board.go("E", 9)
        terminal.press("\x03")
        assert terminal.process.wait(30) == 130
    assert "It is at 3 0, facing east" in picture.read_text()


@pytest.mark.timeout(600)  # it may wait for the page's parts to be fetched
def test_the_site_holds_the_same_as_from_linux(tmp_path):
    def files(name):
        """An archive's bytes, and so the digests, depend on the system that made it."""
        (folder,) = (tmp_path / name).glob("gridbot-*")
        for archive in list(folder.rglob("*.zip")):
            shutil.unpack_archive(archive, archive.with_suffix(""))
            archive.unlink()
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    with parts_at_hand():
        assert host("web", "-o", tmp_path / "site").returncode == 0
    done = wine.run(wine.HOST, "web", "-o", "сайт", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    ours, theirs = files("site"), files("сайт")
    assert ours and theirs.keys() == ours.keys()
    assert [name for name in ours if theirs[name] != ours[name]] == []


@pytest.mark.timeout(900)
def test_the_readmes_two_commands_in_a_new_checkout(tmp_path):
    checkout, wheels = tmp_path / "Мои проекты/gridbot", tmp_path / "wheels"
    hidden = shutil.ignore_patterns(".*", "__pycache__", "env")
    shutil.copytree(ROOT, checkout, ignore=hidden)
    wine.pip("download", "--dest", wheels, *wine.requirements())

    def dev(*args):
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wine.windows_path(wheels)}
        done = wine.run(wine.BASE_PYTHON, "dev.py", *args, cwd=checkout, timeout=600, **offline)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert "arrived" in dev("host", "plan", "boat", "examples/BOAT.DAT", "--send", "sim")
    assert " passed" in dev("test", "tests/core/test_frame.py")
