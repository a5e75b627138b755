"""After a script that has used the hardware itself, the firmware starts afresh.

Only a soft reset ends all of its timers, interrupts, threads and state machines, and only a new
start takes back the pins and the sensors that it has set up in its own way.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.script import Script
    from gridbot_firmware.loop import Loop

_FETCH_MS = 3000  # for the host to fetch how the script ended
_MOST_PINS = 48


def restart_after(loop: "Loop", script: "Script") -> None:
    robot = loop.supervisor.robot
    machine, until = robot.hardware.machine, robot.clock.now() + _FETCH_MS
    if sys.platform == "rp2":
        # There a soft reset leaves such a pin at the level that it has at that moment.
        for number in range(_MOST_PINS):
            try:
                if "PWM" in repr(machine.Pin(number)):
                    machine.Pin(number, machine.Pin.IN, machine.Pin.PULL_DOWN)
            except ValueError:
                break
    while script.attached and loop.supervisor.activity is script and robot.clock.now() < until:
        loop.sleep()
        loop.tick()
    robot.hardware.make_safe()
    machine.soft_reset()
