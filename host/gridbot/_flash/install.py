"""Installing over any transport: put the files in place, restart, and prove that it runs."""

import json
import re
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from gridbot._errors import BoardError
from gridbot._flash import causes
from gridbot._flash.errors import CodeFailedError, FlashError, LinkLostError, NoReplError
from gridbot._flash.fit import profile_for, require_tight_inputs
from gridbot._flash.handshake import Running, ask_what_runs
from gridbot._flash.line import Line, Patience
from gridbot._flash.repl import CTRL_C, Execute, Repl, raw_paste
from gridbot._flash.slots import Slots
from gridbot._flash.target import Compile, Target, identify, modules_for
from gridbot._flash.wifi import BoardWifi, WifiChange, see_it_join
from gridbot._profiles import Profile
from gridbot._transports.base import BAUD, Transport
from gridbot._transports.pairings import Pairing
from gridbot_core import __version__
from gridbot_core.protocol.wifi_messages import WifiSettings

ATTEMPTS = 3
PORT_SECONDS = 15.0  # for a port to come back; ModemManager may hold it for ten


class Installed(NamedTuple):
    """`sent` names the files that had to cross the wire."""

    slot: str
    profile: dict[str, Any]
    compiled: bool
    sent: tuple[str, ...]


class Installer:
    """Flashes one board, once.

    `open_transport` opens the board afresh, or raises BoardError. It is called again after each
    restart, until the port is back. `check_target` may refuse a board before anything is written.
    `progress` is given each step and warning. Without `wifi`, the board keeps its Wi-Fi settings.
    """

    def __init__(
        self,
        open_transport: Callable[[], Transport],
        compile_modules: Compile,
        progress: Callable[[str], None] | None = None,
        *,
        execute: Execute = raw_paste,
        check_target: Callable[[Target], None] | None = None,
        patience: Patience | None = None,
        wifi: WifiChange | None = None,
    ) -> None:
        self._open_transport = open_transport
        self._compile = compile_modules
        self._progress = progress
        self._execute = execute
        self._check_target = check_target
        self._patience = patience or Patience()
        self._said: set[str] = set()
        self._boot_is_slow = False
        self._wifi = wifi or WifiChange()
        self._paired: tuple[WifiSettings, Pairing] | None = None

    def install(self, profile: Profile | None) -> Installed:
        """With no profile, the board keeps its own. Raises BoardError, or InputError."""
        installed = self._copy_despite_restarts(profile)
        self._patience.count_all_so_far()
        if "uart" in installed.profile:
            self._start_by_hand(installed.slot)
            self._say(causes.link_is_on_uart(installed.profile["uart"].get("baud", BAUD)))
            return installed
        running = self._what_runs()
        if running is None:
            self._start_by_hand(installed.slot)  # which raises if it cannot start
            running = self._what_runs()
        if running != (__version__, installed.profile["name"]):
            raise FlashError(causes.something_else_runs(running))
        if self._paired:
            self._say("Waiting for the robot's Wi-Fi ...")
            self._say(see_it_join(self._reopen, *self._paired))
        return installed

    def _say(self, message: str) -> None:
        """A second attempt need not repeat the first one's warnings."""
        if self._progress and message not in self._said:
            self._said.add(message)
            self._progress(message)

    def _copy_despite_restarts(self, profile: Profile | None) -> Installed:
        transport = self._open_transport()
        for attempt in range(1, ATTEMPTS + 1):
            try:
                # A restart out of the blue is most likely a watchdog that another program armed.
                with self._repl(transport, watchdog=attempt > 1) as repl:
                    return self._copy(repl, profile)
            except LinkLostError as error:
                lost = error
            except CodeFailedError as error:
                raise FlashError(causes.refused_step(error)) from None
            except NoReplError as error:
                if attempt == 1:
                    raise FlashError(causes.no_repl(error.heard)) from None
                break
            if attempt == ATTEMPTS or not self._patience.left:
                break
            self._say("The board restarted or the link broke. Trying again ...")
            try:
                transport = self._patience.retry(self._open_transport, PORT_SECONDS)
            except BoardError:
                break
        raise FlashError(causes.lost_board(lost))

    def _copy(self, repl: Repl, wanted: Profile | None) -> Installed:
        self._boot_is_slow = repl.boot_is_slow
        target = identify(repl)
        if self._check_target:
            self._check_target(target)
        slots = Slots(repl, self._say)
        profile = profile_for(target, wanted, slots.stored_profile(), self._say)
        require_tight_inputs(repl, target, profile)
        # Most motors are off with their pins low, but a stepper driver's ENABLE must be high.
        for pin, level in profile.get("motor_pins", ()):
            repl.run(f"from machine import Pin\nPin({pin!r}, Pin.OUT, value={level!r})")
        wifi = BoardWifi(repl, slots)
        wifi.plan(self._wifi)
        modules = modules_for(target, profile, self._compile, self._say, wifi=bool(wifi.settings))
        for warning in causes.warnings(target, slots.read, boot_is_slow=repl.boot_is_slow):
            self._say(warning)
        for warning in wifi.warnings(self._wifi):
            self._say(warning)
        slots.install(modules, json.dumps(profile, sort_keys=True).encode())
        if self._wifi.remove:
            wifi.remove()
        elif self._wifi.pairs:
            self._paired = wifi.require_settings(), wifi.save_and_pair()
        repl.restart()
        compiled = all(name.endswith(".mpy") for name in modules)
        return Installed(slots.active, profile, compiled, tuple(slots.sent))

    def _what_runs(self) -> Running | None:
        """None if the board comes to MicroPython's prompt."""
        while True:
            # The port may be opened just before the restart takes it away.
            with closing(Line(self._reopen())) as line, suppress(LinkLostError):
                with self._patience.waiting() as deadline:
                    running = ask_what_runs(line, deadline)
                if running or self._patience.left:
                    return running
                # The traceback of a Ctrl-C shows what the board has been doing all this time.
                line.write(CTRL_C)
                line.expect(b">>> ", 2)
                busy_in = re.search(r'File "([^"/]+)"', line.heard.rpartition("Traceback")[2])
                raise FlashError(causes.no_answer(busy_in and busy_in[1], self._boot_is_slow))
            if not self._patience.left:
                raise FlashError(causes.no_answer(None, self._boot_is_slow))

    def _start_by_hand(self, slot: str) -> None:
        """Do at the REPL all that main.py does short of serving, where an exception can be seen."""
        try:
            with self._repl(self._reopen()) as repl:
                if repl.boot_error:
                    raise FlashError(causes.boot_fails(repl.boot_error))
                repl.run(
                    f"sys.path.insert(0, {slot!r})\n"
                    "from gridbot_firmware import start\nstart.assemble()"
                )
                repl.restart()
        except CodeFailedError as error:
            raise FlashError(causes.does_not_start(str(error))) from None
        except (NoReplError, LinkLostError):
            raise FlashError(causes.no_answer(None, self._boot_is_slow)) from None

    def _reopen(self) -> Transport:
        """An RP2 brings its port up only after boot.py, so this may take as long as that does."""
        try:
            return self._patience.retry(self._open_transport)
        except BoardError as error:
            raise FlashError(causes.port_not_back(error, self._boot_is_slow)) from None

    def _repl(self, transport: Transport, *, watchdog: bool = False) -> Repl:
        return Repl(Line(transport), self._execute, self._patience, watchdog=watchdog)
