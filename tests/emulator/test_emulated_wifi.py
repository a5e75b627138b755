import pytest

import gridbot
from gridbot._client.onlooker import look_at
from support.emulator import PORT, XRP
from support.emulator.radio import flashed_with_wifi

# The loop's passes are made from within the script's calls, where the stack is deepest.
NESTED = """
import gridbot
def deep(levels):
    return deep(levels - 1) if levels else board.go("N", 50)
board = gridbot.connect()
print("ready")
deep(2)
"""
# Like the radio's driver, sleep_us lets no scheduled callback run.
STALLING = """
import sys, time
hardware = sys.modules["gridbot_firmware.start"]._loops[0].supervisor.robot.hardware
send, sent = Radio.sendto, []
def stalling(*arguments):
    if hardware.powered:
        sent.append(1)
        if len(sent) == 6:
            time.sleep_us(1_000_000)
    send(*arguments)
Radio.sendto = stalling
"""


def test_a_robot_drives_on_signed_requests_and_its_script_is_stopped_by_one():
    with flashed_with_wifi(XRP) as emu:
        with emu.connect() as board:
            assert board.go("N")
        assert abs(emu.world()["y"] - emu.profile["cell_mm"]) < 10
        seen = []

        def stop_on_the_way(progress):
            if progress.state == "running" and not (progress.on_cell or seen):
                seen.append(look_at("wifi://ada", emu.radio.transport(), stop=True))

        with gridbot.connect(PORT, at_start=True, force=True) as board:
            result = board.run_script(NESTED, watch=stop_on_the_way, on_board=True)
        assert seen[0].progress.state == "stopped" and "told to stop" in result.reason


def test_a_send_that_stalls_cuts_the_motors_and_restarts_nothing():
    with flashed_with_wifi(XRP) as emu:
        emu.python(STALLING)
        emu.serve()
        resets = emu.resets
        with emu.connect() as board, pytest.raises(gridbot.RunError, match="radio") as error:
            board.go("N", 5)
        assert emu.resets == resets and not any(emu.world()["powers"])
        assert not error.value.result.position_known
