"""A script as the stored program, whose one file repeats the requests that sent it."""

import os

from gridbot_core.protocol import verbs
from gridbot_core.script import sending
from gridbot_firmware.storage.program import ProgramReader, ProgramStore
from gridbot_firmware.storage.script_files import Draft, exists, remove_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.storage.script import ScriptText

# It stays from run to run, so that a script finds its data files as it has left them.
_UNPACKED = "/stored-script"
_WHOLE = "/.whole-"  # then the label: an empty file in there, which is written last


def store(draft: Draft, data_folder: str, robot: "Robot") -> None:
    """A fault leaves the old program."""
    text = draft.text
    with ProgramStore(data_folder, robot).new_file(text.head) as writer:
        writer.line(sending.label_request(text.name, text.force, text.uses_hardware))
        for name in draft.names:
            with open(text.folder + "/" + name, "rb") as file:
                for request in sending.file_requests(name, file.read):
                    writer.line(request)
        for request in sending.task_requests(text.task):
            writer.line(request)
        writer.finish()
    remove_folder(data_folder + _UNPACKED)
    _mark_whole(text)
    os.rename(text.folder, data_folder + _UNPACKED)


def read(program: ProgramReader, data_folder: str) -> "ScriptText":
    draft = Draft(program.request, data_folder + _UNPACKED)
    text = draft.text
    is_there = exists(text.folder + _WHOLE + text.head.label)
    if not is_there:
        remove_folder(text.folder)
    try:
        verb, words = program.next_request()
        while verb != verbs.END:
            if not (is_there and verb in (verbs.FILE, verbs.ADD)):
                draft.take(verb, words)
            verb, words = program.next_request()
    finally:
        draft.close()
    if not is_there:
        draft.require_whole()
        _mark_whole(text)
    return text


def _mark_whole(text: "ScriptText") -> None:
    open(text.folder + _WHOLE + text.head.label, "wb").close()
