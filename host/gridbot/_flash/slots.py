"""Changing a board's files so that, cut off anywhere, it boots the old firmware or the new.

The idle slot is filled and checked first. One rename of the pointer then switches to it. Only if
the flash cannot hold both does the old firmware go before the new one is whole.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from gridbot._flash.bundle import (
    LIB,
    MAIN,
    PACKAGE_INIT,
    PACKAGES,
    POINTER,
    PROFILE,
    SLOTS,
    compiled_name,
    main_script,
    package_init,
)
from gridbot._flash.errors import CodeFailedError
from gridbot._flash.repl import Repl

DRAFT = "gridbot/draft"
DIGEST_BYTES = 8  # enough to tell versions and damage apart, and quick to send
BATCH = 8  # files to a call, so that no call outlasts its deadline or a watchdog's
BLOCK = 4096  # of littlefs, which gives whole ones to each file of over an eighth of that
SPARE_BLOCKS = 4


class Slots:
    """gridbot's files on one board. `say` is told of what the user should know."""

    def __init__(self, repl: Repl, say: Callable[[str], None]) -> None:
        self._repl = repl
        self._say = say
        repl.run(Path(__file__).with_name("agent.py").read_text(encoding="utf-8"))
        pointed = (self.read(POINTER) or b"").decode(errors="replace").strip()
        # Only a finished install has both. mip's has no profile unless the user adds one.
        self._was_installed = bool(pointed) and self.read(f"{LIB}/{PROFILE}") is not None
        self.active = pointed if pointed in SLOTS else LIB
        self._held = {slot: self._survey(slot) for slot in (*SLOTS, LIB)}
        self._main_digest = self._digests([MAIN]).get(MAIN)
        repl.main_is_gridbots = self._main_digest == _digest(main_script())
        self.sent: list[str] = []

    def read(self, path: str) -> bytes | None:
        """The start of a small file, or None if there is none."""
        content: bytes | None = self._call("read", path)
        return content

    def stored_profile(self) -> bytes | None:
        slot = self.active if PROFILE in self._held[self.active] else LIB
        return self.read(f"{slot}/{PROFILE}")

    def install(self, files: Mapping[str, bytes]) -> None:
        """Make `files` the firmware that boots."""
        wanted = {name: _digest(data) for name, data in files.items()}
        if self.active == LIB or self._held[self.active] != wanted:
            idle = SLOTS[1] if self.active == SLOTS[0] else SLOTS[0]
            try:
                self._fill(idle, files, wanted)
            except CodeFailedError as error:
                if not (error.is_flash_full and self._make_room(idle, files, wanted)):
                    raise
                self._fill(idle, files, wanted)
            self._replace(POINTER, idle.encode())
            self.active = idle
        self._install_main()
        init = package_init().read_bytes()
        if self._digests([PACKAGE_INIT]) != {PACKAGE_INIT: _digest(init)}:
            self._replace(PACKAGE_INIT, init)
        # Whatever mip installs later must find the profile, or the motors' pins would float.
        if self._held[LIB].get(PROFILE) != wanted[PROFILE]:
            self._replace(f"{LIB}/{PROFILE}", files[PROFILE])
        # Python would find an old module there for any that the slot no longer has.
        self._remove(LIB, self._held[LIB].keys() - {PROFILE})

    def write_data(self, path: str, data: bytes) -> None:
        """Replace one of the user's files whole."""
        self._replace(path, data)
        self.sent.append(path)

    def _fill(self, slot: str, files: Mapping[str, bytes], wanted: dict[str, str]) -> None:
        held = self._held[slot]
        self._remove(slot, held.keys() - wanted.keys())
        due = [name for name in wanted if held.get(name) != wanted[name]]
        self._make_folders(f"{slot}/{name}" for name in due)
        at_hand = [name for name in due if self._held[self.active].get(name) == wanted[name]]
        self._batches("copy", [(f"{self.active}/{name}", f"{slot}/{name}") for name in at_hand])
        missing = [name for name in due if name not in at_hand]
        if missing:
            self._say(f"Sending {len(missing)} of {len(files)} files ...")
        for name in missing:
            self._repl.write(f"{slot}/{name}", files[name])
            self.sent.append(name)
        if self._survey(slot) != wanted:
            raise self._repl.garbled("a file arrived damaged")

    def _make_room(self, idle: str, files: Mapping[str, bytes], wanted: dict[str, str]) -> bool:
        """Remove the old firmware, if the rest of the new one will then fit."""
        held = self._held[idle] = self._survey(idle)
        old = self._held[self.active].keys() - {PROFILE}
        needed = _blocks(data for name, data in files.items() if held.get(name) != wanted[name])
        # An old module is about as large as the new one of its name, or larger if it is source.
        names = old | {compiled_name(name) for name in old}
        if needed + SPARE_BLOCKS > _blocks(files[name] for name in names & files.keys()):
            return False
        self._say(
            "The board has no room for two firmwares, so the old one goes first. If this is cut"
            " short, flash again."
        )
        # Without its start, no part of the old one can run.
        start = {name for name in old if PurePosixPath(name).stem == "start"}
        self._remove(self.active, start)
        self._remove(self.active, old - start)
        self._held[self.active] = {}
        return True

    def _install_main(self) -> None:
        if self._repl.main_is_gridbots:
            return
        found = self._main_digest
        if self._was_installed:
            self._say(
                "gridbot was disabled: its main.py had been replaced or removed, as saving a"
                " main.py from Thonny or XRPCode does. Save your programs under other names."
            )
        if found not in (None, _digest(b"")):
            # Copied, not renamed: until ours replaces it, it must still be what boots.
            for number in count(1):
                name = "main_user.py" if number == 1 else f"main_user{number}.py"
                if self._digests([name]) in ({}, {name: found}):
                    break
            self._make_folders([DRAFT])
            self._call("copy", [(MAIN, DRAFT)])
            self._call("os.rename", DRAFT, name)
            self._say(f"The board's own main.py is kept there as {name}.")
        self._replace(MAIN, main_script())
        self.sent.append(MAIN)

    def _survey(self, slot: str) -> dict[str, str]:
        """The digests of our files in a slot: the profile, and the modules of our packages."""
        return {
            name: digest
            for part in (*PACKAGES, PROFILE)
            for name, digest in self._digests([part], f"{slot}/").items()
            if name.endswith((".py", ".mpy")) or name == PROFILE
        }

    def _digests(self, names: list[str], prefix: str = "") -> dict[str, str]:
        lines = self._repl.run(f"digests({prefix!r}, {names!r}, {DIGEST_BYTES})").splitlines()
        return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}

    def _replace(self, path: str, data: bytes) -> None:
        self._make_folders([DRAFT, path])
        self._repl.write(DRAFT, data)
        if self._digests([DRAFT]) != {DRAFT: _digest(data)}:
            raise self._repl.garbled("a file arrived damaged")
        self._call("os.rename", DRAFT, path)

    def _remove(self, slot: str, names: set[str]) -> None:
        if names:
            self._batches("remove", [f"{slot}/{name}" for name in sorted(names)])
            # An empty folder would hide a module of the same name.
            self._call("prune", [f"{slot}/{package}" for package in PACKAGES])

    def _make_folders(self, files: Iterable[str]) -> None:
        folders = {str(folder) for file in files for folder in PurePosixPath(file).parents[:-1]}
        self._call("make_folders", sorted(folders))

    def _batches(self, function: str, items: list[Any]) -> None:
        for start in range(0, len(items), BATCH):
            self._call(function, items[start : start + BATCH])

    def _call(self, function: str, *arguments: object) -> Any:
        return self._repl.value(f"{function}({', '.join(map(repr, arguments))})")


def _blocks(contents: Iterable[bytes]) -> int:
    return sum(math.ceil(len(data) / BLOCK) for data in contents if len(data) > BLOCK // 8)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).digest()[:DIGEST_BYTES].hex()
