"""Recording a run, the samples before a fault, and the live readings: on the rig, end to end."""

import math
import shutil
from itertools import pairwise

import pytest

import gridbot
from gridbot._client.recording import decode_sample
from gridbot_core.protocol import sample_lines
from support.cli import ROOT, invoke
from support.rig_cable import RigCable, profile
from support.wifi_cable import WifiCable

VERSION_1 = ROOT / "tests/cases/recording-1"


def cable_of(folder, name="xrp", **options):
    return RigCable(profile(name), folder, **options)


def swapped(folder):
    """A robot whose left motor's wires are the wrong way round."""
    left = profile("xrp")["drive"]["left"]
    return cable_of(folder, wired_as=profile("xrp", drive__left__reverse=not left["reverse"]))


@pytest.mark.parametrize("name", ["xrp", "3pi-2040", "28byj48", "hbridge-timed", "gantry"])
def test_a_recording_follows_the_robot_at_20_samples_a_second_or_more(tmp_path, name):
    cable, path = cable_of(tmp_path, name), tmp_path / "run.csv"
    with cable.connect() as board, board.record(path) as recording:
        board.go("N", 2)
        board.go("E", 1)
    samples, cell = recording.samples, board.info.cell_mm
    assert gridbot.read_recording(path) == recording and recording.fault is None
    assert len(samples) / recording.seconds >= 20
    assert all(a.time_ms < b.time_ms for a, b in pairwise(samples))
    assert math.hypot(samples[0].x_mm, samples[0].y_mm) < 10
    assert math.dist((samples[-1].x_mm, samples[-1].y_mm), (cell, 2 * cell)) < 10
    top = profile(name)["drive"]["speed_mm_s"]
    assert max(sample.right_target_mm_s for sample in samples) == pytest.approx(top, abs=2)
    if name != "gantry":
        assert samples[-1].heading_mdeg == pytest.approx(90_000, abs=3000)


def test_a_board_that_never_has_time_to_spare_still_takes_samples(tmp_path):
    cable = cable_of(tmp_path)
    cable._firmware.supervisor.spare_ms = lambda: 0
    cable.each_pass = lambda: cable.rig.advance(25)
    with cable.connect() as board, board.record() as recording:
        board.go("N", 2)
    assert len(recording.samples) >= 20 * recording.seconds > 40


def test_a_sample_has_what_each_sensor_measures(tmp_path):
    with cable_of(tmp_path).connect() as board, board.record() as recording:
        board.go("E", 2)
    samples = recording.samples
    turned = sum(a.gyro_mdeg_s * (b.time_ms - a.time_ms) / 1000 for a, b in pairwise(samples))
    assert turned == pytest.approx(90_000, rel=0.05)
    driven = sum(a.left_speed_mm_s + a.right_speed_mm_s for a in samples) / 2 * 0.04
    assert driven == pytest.approx(2 * board.info.cell_mm, rel=0.1)
    assert min(sample.right_duty_percent for sample in samples) < -10
    last = samples[-1]
    assert last.battery_mv == pytest.approx(6000, abs=20) and last.error_mm > samples[0].error_mm
    assert 0 < last.floor_1 < 50 and 0 < last.floor_2 < 50 and last.floor_3 is None


def test_a_fault_ends_the_recording_and_the_board_keeps_it_through_a_restart(tmp_path):
    cable, path = swapped(tmp_path), tmp_path / "run.csv"
    with pytest.raises(gridbot.RunError), gridbot.connect(cable, at_start=True, record=path) as b:
        assert b.last_fault() is None
        b.go("N", 2)
    recorded = gridbot.read_recording(path)
    assert recorded.fault == recorded.samples[-1].fault == "reversed-left"
    assert recorded.samples[-2].left_speed_mm_s < 0 < recorded.samples[-2].left_target_mm_s
    cable.restart(profile("xrp"), "again")
    with cable.connect() as board:
        assert board.last_fault() == recorded


def test_a_stored_run_leaves_its_last_seconds_with_no_host_there(tmp_path):
    cable = cable_of(tmp_path)
    with cable.connect() as board:
        board.store_sapper([gridbot.SapperCommand("N", 19)])
    cable.wait(3000)
    cable.rig.press_button(200)
    cable.wait(9000)
    cable.rig.supply.switched_on = False
    cable.wait(2000)
    with cable.connect() as board:
        log, kept = board.log(), board.last_fault()
    assert kept.fault in log.result.reason and kept.seconds >= 3
    assert kept.samples[0].battery_mv > 5000 and kept.samples[-1].battery_mv == 0


def test_a_full_flash_never_shows_an_earlier_fault_as_the_last(tmp_path):
    cable = swapped(tmp_path)
    for kept in (True, False):
        with cable.connect() as board:
            with pytest.raises(gridbot.RunError, match="reversed-left"):
                board.go("N", 2)
            assert bool(board.last_fault()) == kept
        (tmp_path / "fault.new").mkdir(exist_ok=True)


def test_a_robot_with_no_motors_is_recorded_by_its_cells():
    with gridbot.connect("sim") as board, board.record() as recording:
        board.go("N", 2)
        board.go("W", 1)
    last = recording.samples[-1]
    assert (last.x_mm / last.cell_mm, last.y_mm / last.cell_mm, last.gyro_mdeg_s) == (-1, 2, None)


def test_a_run_that_never_began_leaves_an_earlier_file(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("earlier")
    gridbot.connect(cable_of(tmp_path), record=path).close()
    assert path.read_text() == "earlier"


def test_a_line_with_any_one_wrong_character_is_no_sample():
    line = sample_lines.new_line()
    sample_lines.encode_into(line, bytearray(range(7, 7 + 5 * sample_lines.SAMPLE_BYTES, 5)), 0)
    line = bytes(line[:-1])
    assert decode_sample(line).run == 27
    for at in range(len(line)):
        for other in {*range(56, 130)} - {line[at]}:
            with pytest.raises(ValueError):
                decode_sample(line[:at] + bytes([other]) + line[at + 1 :])


def test_readings_show_the_sensors_of_a_robot_that_stands(tmp_path):
    cable = cable_of(tmp_path)
    with cable.connect() as board:
        board.go("N", 1)
        assert board.readings().range_mm == math.inf
        cable.rig.world.boxes = [(-500, cable.rig.pose[1] + 500, 500, 5000)]
        now = board.readings()
    assert 350 < now.range_mm <= 500 and min(now.encoders) > 100 and abs(now.gyro_deg_s) < 1
    assert now.battery_v == pytest.approx(6, abs=0.02) and len(now.floor) == 2
    assert (now.button, now.on_mine, now.bumpers) == (False, None, ())


def test_the_files_of_version_1_open(tmp_path):
    shutil.copy(VERSION_1 / "fault", tmp_path)
    with cable_of(tmp_path).connect() as board:
        kept = board.last_fault()
    assert kept == gridbot.read_recording(VERSION_1 / "run.csv")
    assert (kept.fault, kept.samples[0].battery_mv // 100) == ("reversed-left", 60)


@pytest.mark.parametrize("number", ["{:_}", "{:,}.00", "{:_},0", "{:E}"])
def test_a_recording_opens_after_a_spreadsheet_has_saved_it(tmp_path, number):
    def cell(text):
        is_number = text.lstrip("-").isdigit()
        return f'"{number.format(int(text)).replace("_", ".")}"' if is_number else text

    head, *rows = (VERSION_1 / "run.csv").read_text().splitlines()
    lines = [";".join(["note", *map(cell, line.split(","))]) for line in (head, *reversed(rows))]
    (tmp_path / "saved.csv").write_text("\r\n".join(["Robot;;", *lines, ";;;"]), "utf-8-sig")
    original = gridbot.read_recording(VERSION_1 / "run.csv")
    assert gridbot.read_recording(tmp_path / "saved.csv") == original


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gridbot_recording", "other", "not a recording"),
        ("y_mm", "north", "the column y_mm is missing"),
        (",,1\n", ",,2\n", "line 2: this gridbot cannot read version 2"),
        (",150,", ",1.5,", "line 2: cell_mm must be a whole number, not '1.5'"),
        (",6001,", ",6.001,", "line 2: battery_mv must be a whole number"),
        (",150,", ",0,", "line 2: cell_mm must be above 0"),
    ],
)
def test_a_file_that_is_no_recording_is_refused_with_its_cause(tmp_path, old, new, cause):
    (tmp_path / "bad.csv").write_text((VERSION_1 / "run.csv").read_text().replace(old, new))
    with pytest.raises(gridbot.InputError, match=cause):
        gridbot.read_recording(tmp_path / "bad.csv")


def test_over_wifi_late_and_doubled_datagrams_leave_the_samples_in_order(tmp_path):
    class Wheeled(WifiCable):
        def boot(self, robot, *parts):
            self.wired = cable_of(tmp_path)
            return super().boot(self.wired.robot, *parts)

        def _pass(self):
            self.wired.rig.advance(max(self.now() - self.wired.now(), 0))
            super()._pass()

    with Wheeled(tmp_path, rate=0.03).connect(at_start=True) as board, board.record() as recording:
        board.go("N", 3)
    samples = recording.samples
    assert len(samples) / recording.seconds >= 20 and samples[-1].y_mm == pytest.approx(450, abs=5)
    assert all(b.time_ms - a.time_ms > 0 and b.y_mm > a.y_mm - 3 for a, b in pairwise(samples))


def test_the_commands_record_a_fault_and_fetch_it_again(tmp_path, monkeypatch):
    cable, connect = swapped(tmp_path), gridbot.connect
    monkeypatch.setattr(gridbot, "connect", lambda port, **options: connect(cable, **options))
    run, kept = tmp_path / "run.csv", tmp_path / "kept.csv"
    assert "has kept no fault" in invoke("log", "--record", kept, exit_code=4).stderr
    done = invoke("jog", "N", "--at-start", "--record", run)
    assert done.exit_code and "drive fault reversed-left" in done.stderr
    assert "reversed-left" in invoke("log", "--record", kept, exit_code=0).stderr
    assert kept.read_text() == run.read_text()
    invoke("show", "run", kept, "-o", tmp_path / "a.svg", "--from", "0.1", exit_code=0)
    assert "Fault reversed-left" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_status_watch_names_each_sensor(tmp_path, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    cable = cable_of(tmp_path, "3pi-2040")
    monkeypatch.setattr("gridbot._transports.open_transport", lambda *_: cable)
    monkeypatch.setattr("gridbot._cli.status.time.sleep", interrupt)
    shown = invoke("status", "--watch", "--port", "sim", exit_code=0).stdout
    assert "Encoders: left 0, right 0;" in shown and "Bumpers: free, free;" in shown


def test_a_sapper_that_meets_a_mine_is_recorded_up_to_there(tmp_path):
    program = [gridbot.SapperCommand("N", 1), gridbot.SapperCommand("E", 3)]
    with (
        gridbot.connect(cable_of(tmp_path), ask=lambda _: True) as board,
        board.record() as recording,
    ):
        assert board.run_sapper(program, mines=[(1, 1)]).outcome == "silent"
        board.go("N")  # in another session, and from a new start
    first = [sample for sample in recording.samples if sample.run == 1]
    assert (first[-1].x_mm, first[-1].y_mm) == pytest.approx((150, 150), abs=25)
    assert (recording.samples[-1].run, round(recording.samples[-1].y_mm, -1)) == (2, 150)
