"""A script that runs at the REPL, where the firmware has not started it."""

from gridbot_core.protocol import frame, states, verbs
from gridbot_core.protocol.messages import NewRun
from gridbot_firmware.activities.script import Script
from gridbot_firmware.scripts import api
from gridbot_firmware.scripts.guard import RAW_REPL, RESTART_MS, Guard
from gridbot_firmware.storage.script import ScriptText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.loop import Loop
    from gridbot_firmware.transports import Data

_UNREAD_MS = 500
_ATTEMPTS_TO_RESTART = 3  # by a host to get in, while code at the REPL does not let it


def begin_at_the_repl(loop: "Loop") -> None:
    """Give the robot to the script that is running now."""
    api.set_guard(None)
    supervisor = loop.supervisor
    loop.stop(states.BY_HOST)
    text = ScriptText(NewRun(verbs.SCRIPT, 0, 0, 0, "repl"))
    script = Script(supervisor.robot, supervisor.activity.number + 1, text)
    supervisor.begin(script)
    api.set_guard(ReplGuard(loop, script))


class ReplGuard(Guard):
    """For a script that mpremote or Thonny runs, or that a person types.

    Nothing tells when such a script has ended, and the USB port is the REPL's. So between the
    script's calls it reads only what has lain unread. If that is from a host, mpremote or Thonny,
    code is running that does not let them in, and it is ended.
    """

    _has_the_port = False

    def __init__(self, loop: "Loop", script: "Script") -> None:
        self._unread_since: int | None = None
        self._attempts = self._attempted_at = 0
        super().__init__(loop, script)

    def _wants_passes(self) -> bool:
        return bool(self.connections) and not self.script.stop_reason

    def _watch(self, now: int, was_stopped: bool) -> bool:
        if not self.loop.usb.has_input():
            self._unread_since = None
        elif self._unread_since is None:
            self._unread_since = now
        elif now - self._unread_since >= _UNREAD_MS:
            self._unread_since = now
            return self._hear_unread(now)
        return bool(self.script.stop_reason) and not was_stopped

    def _hear_unread(self, now: int) -> bool:
        data = b""
        while self.loop.usb.has_input() and len(data) < 1024:
            data += self._read_usb()
        if not self._stop_for(data):
            return False
        self._attempts = self._attempts + 1 if now - self._attempted_at < RESTART_MS else 1
        self._attempted_at = now
        if RAW_REPL in data or self._attempts >= _ATTEMPTS_TO_RESTART:
            self._restart()
        return True

    def _listen(self) -> bytes:
        if self._waiting:
            self._stop_for(self._read_usb())
        return b""

    def _stop_for(self, data: "Data") -> bool:
        if RAW_REPL in data:
            self.loop.stop(states.BY_INTERRUPT)
        elif b"#" + frame.TO_BOARD in data:
            self.loop.stop(states.BY_HOST)
        else:
            return False
        return True
