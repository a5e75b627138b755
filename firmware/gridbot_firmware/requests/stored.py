"""Storing a program, starting it with the button, and reading its log."""

from gridbot_core.protocol import verbs
from gridbot_core.protocol.messages import NewRun
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities.run import Run
from gridbot_firmware.activities.stored_run import Countdown
from gridbot_firmware.storage.program import ProgramStore, ProgramWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.supervisor import Supervisor


class StoredRequests:
    def __init__(self, supervisor: "Supervisor", folder: str) -> None:
        self._supervisor = supervisor
        self._store = ProgramStore(folder, supervisor.robot)
        self._draft: ProgramWriter | None = None

    @property
    def trouble(self) -> str:
        """The refusal that the button last met."""
        return self._store.trouble

    def start_countdown(self, now: int) -> None:
        supervisor = self._supervisor
        try:
            supervisor.begin(Countdown(supervisor.robot, supervisor.activity, self._store, now))
            self._store.trouble = ""
        except (Refusal, OSError) as error:
            self._store.note_trouble(error)

    def store(self, words: list[str]) -> str:
        """Take the next request of a program, or its end. A fault leaves the old program."""
        self._supervisor.require_rest()
        try:
            self._store_request(words[0], words[1:])
        except BaseException:
            self.drop_draft()
            raise
        return ""

    def log(self, words: list[str]) -> str:
        self._supervisor.require_rest()  # checking a long file takes many passes' worth of time
        if words[0] == verbs.LABEL:
            return self._store.open_program().request.label
        return self._store.log_line(int(words[0]))

    def drop_draft(self) -> None:
        """Give up a program that was never sent to its end, and the memory that it holds."""
        draft, self._draft = self._draft, None
        if draft:
            draft.discard()

    def _store_request(self, verb: str, words: list[str]) -> None:
        if verb == verbs.NEW:
            self.drop_draft()
            request = NewRun.decode(words)
            self._supervisor.end_held_run()
            Run(self._supervisor.robot, 0, request)  # to refuse now what could not run later
            self._draft = self._store.new_program(request)
        elif self._draft is None:
            raise ValueError
        elif verb == verbs.END:
            self._draft.finish()
            self._draft = None
        else:
            self._draft.write(verb, words)
