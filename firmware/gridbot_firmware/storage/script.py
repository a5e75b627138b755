"""A script's text, put together from requests or from the stored file, which repeats them."""

from gridbot_core.limits import MAX_SCRIPT_BYTES
from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import verbs
from gridbot_core.protocol.fields import decode_number
from gridbot_core.script import task_messages
from gridbot_core.script.task import Task
from gridbot_firmware.storage.files import make_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.messages import NewRun
    from gridbot_firmware.storage.program import ProgramReader, ProgramStore

RUNNING_FILE = "running.py"


class ScriptText:
    """`force` lets it drive past the robot's travel."""

    def __init__(self, head: "NewRun") -> None:
        if head.game != verbs.SCRIPT or not 0 <= head.commands <= MAX_SCRIPT_BYTES:
            raise ValueError
        self.head = head
        self.name = ""
        self.force = False
        self.task = Task()
        self._pieces: list[bytes] = []  # A heap that has been in use has no room for the whole.
        self._filled = 0

    @staticmethod
    def read(program: "ProgramReader") -> "ScriptText":
        text = ScriptText(program.request)
        while True:
            verb, words = program.next_request()
            if verb == verbs.END:
                text.require_whole()
                return text
            text.take(verb, words)

    def take(self, verb: str, words: list[str]) -> None:
        if verb == verbs.LABEL:
            self.force = decode_number(words[0], 0, 1) == 1
            self.name = messages.decode_bytes(words[1]).decode()
            return
        if verb == verbs.GOAL:
            self.task.add_goals(task_messages.decode_cells(words))
            return
        if verb == verbs.PAINTED:
            self.task.painted.update(task_messages.decode_cells(words))
            return
        data = messages.decode_bytes(words[0])
        end = self._filled + len(data)
        if verb != verbs.ADD or end > self.head.commands or len(data) > messages.TEXT_BYTES:
            raise ValueError
        self._pieces.append(data)
        self._filled = end

    def require_whole(self) -> None:
        if not (self.name and self._filled == self.head.commands > 0):
            raise ValueError

    def store(self, store: "ProgramStore") -> None:
        """Make it the stored program. A fault leaves the old one."""
        with store.new_file(self.head) as writer:
            for request in messages.requests(self.name, self.force, self._pieces):
                writer.line(request)
            for request in task_messages.requests(self.task):
                writer.line(request)
            writer.finish()

    def write_out(self, folder: str) -> str:
        """Move the text into a file, and return its path. Compiling it needs all the memory."""
        make_folders(folder)
        path = folder + "/" + RUNNING_FILE
        with open(path, "wb") as file:
            while self._pieces:
                file.write(self._pieces.pop(0))
        return path
