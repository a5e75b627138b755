"""A script and its files, put together from requests.

They go straight into a folder of their own, since the heap has no room for them.
"""

import os

from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import verbs
from gridbot_core.protocol.fields import decode_number
from gridbot_core.script.sending import decode_cells
from gridbot_firmware.storage.files import make_folders
from gridbot_firmware.storage.script import ScriptText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from gridbot_core.protocol.messages import NewRun

SENT = "/sent-script"
_IS_FOLDER = 0x4000  # in a mode


class Draft:
    """It fills in `text`, and the `names` of the files."""

    def __init__(self, head: "NewRun", folder: str) -> None:
        if head.game != verbs.SCRIPT or not 0 <= head.commands <= messages.MAX_SET_BYTES:
            raise ValueError
        self.text = ScriptText(head, folder)
        self.names: list[str] = []
        self._file: BinaryIO | None = None
        self._filled = 0

    def take(self, verb: str, words: list[str]) -> None:
        text = self.text
        if verb == verbs.LABEL:
            text.force = decode_number(words[0], 0, 1) == 1
            text.name = messages.decode_bytes(words[1]).decode()
            text.uses_hardware = words[2:] == ["1"]
        elif verb == verbs.GOAL:
            text.task.add_goals(decode_cells(words))
        elif verb == verbs.PAINTED:
            text.task.painted.update(decode_cells(words))
        elif verb == verbs.FILE:
            self._open(messages.decode_bytes(words[0]).decode())
        elif verb == verbs.ADD:
            data = messages.decode_bytes(words[0])
            self._filled += len(data)
            if self._filled > text.head.commands:
                raise ValueError
            # Version 3 had one file, and did not name it.
            (self._file or self._open(messages.MAIN_FILE)).write(data)
        else:
            raise ValueError

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def require_whole(self) -> None:
        self.close()
        if not (self.text.name and self._filled == self.text.head.commands > 0):
            raise ValueError

    def _open(self, name: str) -> "BinaryIO":
        if ".." in name.split("/"):
            raise ValueError
        self.close()
        path = self.text.folder + "/" + name
        make_folders(path.rsplit("/", 1)[0])
        self.names.append(name)
        self._file = open(path, "wb")  # noqa: SIM115 - it outlives this call
        return self._file


def remove_folder(folder: str) -> None:
    paths = [folder] if exists(folder) else []
    for path in paths:
        if os.stat(path)[0] & _IS_FOLDER:
            paths += [path + "/" + name for name in os.listdir(path)]
    for path in reversed(paths):
        (os.rmdir if os.stat(path)[0] & _IS_FOLDER else os.remove)(path)


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True
