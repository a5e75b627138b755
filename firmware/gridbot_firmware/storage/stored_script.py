"""A script as the stored program, whose one file repeats the requests that sent it."""

import os

from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import verbs
from gridbot_core.script import task_messages
from gridbot_firmware.storage.program import ProgramReader, ProgramStore
from gridbot_firmware.storage.script import ScriptText, exists, remove_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.robot import Robot

# It stays from run to run, so that a script finds its data files as it has left them.
_UNPACKED = "/stored-script"
_WHOLE = "/.whole-"  # then the label: an empty file in there, which is written last


def store(text: ScriptText, data_folder: str, robot: "Robot") -> None:
    """A fault leaves the old program."""
    with ProgramStore(data_folder, robot).new_file(text.head) as writer:
        writer.line(messages.label_request(text.name, text.force, text.uses_hardware))
        for name in text.names:
            with open(text.folder + "/" + name, "rb") as file:
                for request in messages.file_requests(name, file.read):
                    writer.line(request)
        for request in task_messages.requests(text.task):
            writer.line(request)
        writer.finish()
    remove_folder(data_folder + _UNPACKED)
    _mark_whole(text)
    os.rename(text.folder, data_folder + _UNPACKED)


def read(program: ProgramReader, data_folder: str) -> ScriptText:
    text = ScriptText(program.request, data_folder + _UNPACKED)
    is_there = exists(text.folder + _WHOLE + text.head.label)
    if not is_there:
        remove_folder(text.folder)
    try:
        verb, words = program.next_request()
        while verb != verbs.END:
            if not (is_there and verb in (verbs.FILE, verbs.ADD)):
                text.take(verb, words)
            verb, words = program.next_request()
    finally:
        text.close()
    if not is_there:
        text.require_whole()
        _mark_whole(text)
    return text


def _mark_whole(text: ScriptText) -> None:
    open(text.folder + _WHOLE + text.head.label, "wb").close()
