"""What a board holds of a script, besides its files."""

from gridbot_core.script.task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.messages import NewRun


class ScriptText:
    """`force` lets it drive past the robot's travel. One that runs at the REPL has no `folder`."""

    def __init__(self, head: "NewRun", folder: str = "") -> None:
        self.head = head
        self.folder = folder
        self.name = ""
        self.force = self.uses_hardware = False
        self.task = Task()
