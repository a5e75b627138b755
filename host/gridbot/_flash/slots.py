"""Changing a board's files so that, cut off anywhere, it boots the old firmware or the new.

The idle slot is filled and checked first. One rename of the pointer then switches to it.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, groupby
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
    main_script,
    package_init,
)
from gridbot._flash.packing import INDEX, Parts, packed
from gridbot._flash.repl import Repl
from gridbot_core.archive import ARCHIVE

DRAFT = "gridbot/draft"
# So much to a call, so that no call outlasts its deadline or a watchdog's.
FILES_A_CALL = 8
BYTES_A_CALL = 1024


class Slots:
    """gridbot's files on one board. `say` is told of what the user should know."""

    def __init__(self, repl: Repl, say: Callable[[str], None]) -> None:
        self._repl = repl
        self._say = say
        repl.run(Path(__file__).with_name("agent.py").read_text(encoding="utf-8"))
        # Empty if no install was ever finished, since even mip writes the pointer last.
        self.active = (self.read(POINTER) or b"").decode(errors="replace").strip()
        self._held = {slot: self._survey(slot) for slot in (*SLOTS, LIB)}
        # mip's install has no profile unless the user adds one.
        self._was_installed = bool(self.active) and PROFILE in self._held[LIB]
        self._main_digest = self._digest_of(MAIN)
        repl.main_is_gridbots = self._main_digest == _digest(main_script())
        self.sent: list[str] = []

    def read(self, path: str) -> bytes | None:
        """The start of a small file, or None if there is none."""
        content: bytes | None = self._call("read", path)
        return content

    def stored_profile(self) -> bytes | None:
        slot = self.active if PROFILE in self._held.get(self.active, ()) else LIB
        return self.read(f"{slot}/{PROFILE}")

    def install(self, modules: Mapping[str, bytes], profile: bytes) -> None:
        """Make `modules` the firmware that boots."""
        files = packed(modules) | {PROFILE: {PROFILE: profile}}
        wanted = {name: _digest(b"".join(parts.values())) for name, parts in files.items()}
        if self.active not in SLOTS or self._held[self.active] != wanted:
            self._empty_idle_slots()
            idle = SLOTS[1] if self.active == SLOTS[0] else SLOTS[0]
            self._fill(idle, files)
            if self._survey(idle) != wanted:
                raise self._repl.garbled("a file arrived damaged")
            self._replace(POINTER, idle.encode())
            self.active = idle
        self._install_main()
        init = package_init().read_bytes()
        if self._digest_of(PACKAGE_INIT) != _digest(init):
            self._replace(PACKAGE_INIT, init)
        # Whatever mip installs later must find the profile, or the motors' pins would float.
        if self._held[LIB].get(PROFILE) != wanted[PROFILE]:
            self._replace(f"{LIB}/{PROFILE}", profile)
        self._empty_idle_slots()

    def write_data(self, path: str, data: bytes) -> None:
        """Replace one of the user's files whole."""
        self._replace(path, data)
        self.sent.append(path)

    def _fill(self, slot: str, files: Mapping[str, Parts]) -> None:
        """Only the parts that the active slot lacks cross the wire."""
        at_hand = self._parts_at_hand()
        parts = {name: data for file in files.values() for name, data in file.items()}
        del parts[INDEX]
        missing = [name for name, data in parts.items() if _digest(data) not in at_hand]
        if missing:
            self._say(f"Sending {len(missing)} of {len(parts)} files ...")
        for name, file in files.items():
            with self._writing(f"{slot}/{name}"):
                for is_at_hand, row in groupby(file.values(), lambda d: _digest(d) in at_hand):
                    if is_at_hand:
                        self._copy([(*at_hand[_digest(data)], len(data)) for data in row])
                    else:
                        self._send(b"".join(row))
        self.sent += missing

    def _parts_at_hand(self) -> dict[str, tuple[str, int]]:
        """By their digests: the file that each is in, and where it starts."""
        held = self._held.get(self.active, {})
        found = {digest: (f"{self.active}/{name}", 0) for name, digest in held.items()}
        if ARCHIVE in held:
            archive = f"{self.active}/{ARCHIVE}"
            for start, digest in self._listing("digests_of_parts", archive).items():
                if start.isdecimal():
                    found[digest] = archive, int(start)
        return found

    def _empty_idle_slots(self) -> None:
        for slot in sorted(self._held.keys() - {self.active}):
            held = self._held[slot]
            names = held.keys() - ({PROFILE} if slot == LIB else set())
            for batch in _batches([f"{slot}/{name}" for name in sorted(names)]):
                self._call("remove", batch)
            # Even an empty folder takes two blocks.
            self._call("prune", [f"{slot}/{package}" for package in PACKAGES])
            self._held[slot] = {name: held[name] for name in held.keys() - names}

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
                if self._digest_of(name) in (None, found):
                    break
            with self._writing(DRAFT):
                self._copy([(MAIN, 0, self._call("os.stat", MAIN)[6])])
            self._call("os.rename", DRAFT, name)
            self._say(f"The board's own main.py is kept there as {name}.")
        self.write_data(MAIN, main_script())

    def _survey(self, slot: str) -> dict[str, str]:
        """The digests of our files in a slot. mip and earlier releases leave loose modules."""
        return {
            name: digest
            for part in (*PACKAGES, ARCHIVE, PROFILE)
            for name, digest in self._listing("digests", f"{slot}/", part).items()
            if name.endswith((".py", ".mpy")) or name in (ARCHIVE, PROFILE)
        }

    def _digest_of(self, path: str) -> str | None:
        return self._listing("digests", "", path).get(path)

    def _replace(self, path: str, data: bytes) -> None:
        self._make_folders(path)
        with self._writing(DRAFT):
            self._send(data)
        if self._digest_of(DRAFT) != _digest(data):
            raise self._repl.garbled("a file arrived damaged")
        self._call("os.rename", DRAFT, path)

    @contextmanager
    def _writing(self, path: str) -> Iterator[None]:
        """`_send` and `_copy` add to that file."""
        self._make_folders(path)
        self._repl.run(f"f=open({path!r},'wb')\nw=f.write")
        yield
        self._repl.run("f.close()")

    def _send(self, data: bytes) -> None:
        for start in range(0, len(data), BYTES_A_CALL):
            self._repl.run(f"w({data[start : start + BYTES_A_CALL]!r})")

    def _copy(self, parts: list[tuple[str, int, int]]) -> None:
        for batch in _batches(parts):
            self._repl.run(f"copy(f, {batch!r})")

    def _make_folders(self, file: str) -> None:
        self._call("make_folders", sorted(map(str, PurePosixPath(file).parents[:-1])))

    def _call(self, function: str, *arguments: object) -> Any:
        return self._repl.value(f"{function}(*{arguments!r})")

    def _listing(self, function: str, *arguments: object) -> dict[str, str]:
        """The digests that the function prints, by what follows each."""
        lines = self._repl.run(f"{function}(*{arguments!r})").splitlines()
        return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}


def _batches(items: list[Any]) -> Iterable[list[Any]]:
    return (items[start : start + FILES_A_CALL] for start in range(0, len(items), FILES_A_CALL))


def _digest(data: bytes) -> str:
    """As the agent's: enough to tell versions and damage apart, and quick to send."""
    return hashlib.sha256(data).digest()[:8].hex()
