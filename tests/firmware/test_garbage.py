"""When garbage is collected. How long that takes is for the emulator's benchmark."""

import sys
from itertools import pairwise
from types import SimpleNamespace

import pytest

import gridbot
from gridbot_core.protocol import frame
from gridbot_firmware.drivers import heap
from support.rig_cable import RigCable, profile

BYTES_A_MS = 350  # more than a board allocates while it drives


def with_heap(monkeypatch, folder, free, collect, robot="hbridge"):
    monkeypatch.setattr(heap, "sys", SimpleNamespace(modules={"sys": sys}))
    monkeypatch.setattr(heap, "_modules_used_by", lambda module: set())
    cable = RigCable(profile(robot), folder)
    gc = SimpleNamespace(collect=lambda: collect(cable), mem_free=lambda: free)
    cable.robot.heap = heap.Heap(gc, cable.robot.hardware.make_safe)
    return cable


def is_powered(cable):
    return any(motor.powered() for motor in cable.rig.motors)


def drive_with_heap(monkeypatch, folder, free, cells):
    """For each collection: the time since the last, and whether a motor had power."""
    collections = []

    def collect(cable):
        collections.append((cable.now(), is_powered(cable)))

    cable = with_heap(monkeypatch, folder, free, collect)
    with cable.connect() as board:
        assert board.go("N", cells)
    assert cable.rig.pose[1] == pytest.approx(cells * 150, abs=10)
    collect(cable)
    return [(end - start, powered) for (start, _), (end, powered) in pairwise(collections)]


def test_a_small_heap_is_collected_on_the_way_before_it_is_full(monkeypatch, tmp_path):
    collections = drive_with_heap(monkeypatch, tmp_path, 60_000, 3)
    assert max(ms for ms, _ in collections) * BYTES_A_MS < 60_000


def test_a_robot_with_a_large_heap_halts_on_a_cell_to_collect_it(monkeypatch, tmp_path):
    collections = drive_with_heap(monkeypatch, tmp_path, 1_200_000, 25)
    assert max(ms for ms, _ in collections) * BYTES_A_MS < 1_200_000
    assert len(collections) > 2 and not any(powered for _, powered in collections)


def test_a_gantry_lets_go_while_a_large_heap_is_collected(monkeypatch, tmp_path):
    powered = []

    def collect(cable):
        powered.append(cable.robot.hardware.powered)

    with with_heap(monkeypatch, tmp_path, 1_200_000, collect, "gantry").connect() as board:
        assert board.go("N", 15)
    assert len(powered) > 2 and not any(powered)


def test_an_idle_board_hardly_collects(monkeypatch, tmp_path):
    times = []
    with_heap(monkeypatch, tmp_path, 60_000, lambda cable: times.append(cable.now())).wait(20_000)
    assert 2 <= len(times) <= 4


def test_a_stop_that_comes_in_a_collection_is_obeyed_in_the_same_pass(monkeypatch, tmp_path):
    sent, powered_after = [], []

    def collect(cable):
        if is_powered(cable) and not sent:
            sent.append(cable.write(frame.encode(frame.TO_BOARD, "other", 1, "stop")))

    cable = with_heap(monkeypatch, tmp_path, 60_000, collect)
    cable.each_pass = lambda: sent and powered_after.append(is_powered(cable))
    with cable.connect() as board, pytest.raises(gridbot.RunError, match="told to stop"):
        board.go("N", 3)
    assert powered_after and not any(powered_after)


def test_a_heap_too_full_to_put_the_modules_in_order_is_still_collected(monkeypatch):
    def no_room():
        raise MemoryError

    monkeypatch.setattr(heap, "_modules_in_order", no_room)
    collections = []
    gc = SimpleNamespace(collect=lambda: collections.append(1), mem_free=lambda: 9000)
    heap.Heap(gc, make_safe=lambda: None)
    assert collections == [1]
