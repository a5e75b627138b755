"""The one request by which a user's code reaches the board. It is taken over USB only.

What only the sending of a script needs is loaded by name, so that it can go while the script runs.
"""

import gc
import sys

from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.messages import NewRun
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.protocol.script_messages import decode_bytes
from gridbot_firmware.activities.script import Script
from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.storage.script_files import Draft


class ScriptRequests:
    def __init__(self, supervisor: "Supervisor", folder: str) -> None:
        self._supervisor = supervisor
        self._folder = folder
        self._draft: Draft | None = None
        # The latest answer to NEXT, which mostly stays the same while the robot moves.
        self._report = self._output = self._reply = ""

    def answer(self, words: list[str]) -> str:
        verb, supervisor = words[0], self._supervisor
        if verb == verbs.NEXT:
            script = self._attached()
            report, output = script.report(), script.output.fetch()
            if report != self._report or output != self._output:
                self._report, self._output, self._reply = report, output, output + " " + report
            return self._reply
        if verb in (verbs.TALLY, verbs.PAINT):
            return self._of_the_task(verb)
        if verb == verbs.ABOUT:
            bytecode = getattr(sys.implementation, "_mpy", 0) & 255
            return f"{bytecode} {supervisor.robot.hardware.next_state_machine}"
        if verb == verbs.TYPED:
            self._attached().output.answer(decode_bytes("".join(words[1:])))
            return ""
        if verb == verbs.RESTART:
            script = self._attached()
            script.attached = not script.restarts
            return str(int(script.restarts))
        supervisor.require_rest()
        if verb in (verbs.NEW, verbs.START):
            gc.collect()  # What is made among garbage stays there, and splits a small heap.
        draft, self._draft = self._draft, None  # A request that fails gives the draft up.
        robot, number = supervisor.robot, supervisor.activity.number + 1
        if verb == verbs.NEW:
            if draft:
                draft.close()
            storage = load("storage.script_files")
            draft = storage.Draft(NewRun.decode(words[1:]), self._folder + storage.SENT)
            supervisor.end_held_run()
            Script(robot, 0, draft.text).begin_run()  # to refuse now what could not run later
            storage.remove_folder(draft.text.folder)
            self._draft = draft
        elif draft is None:
            raise ValueError
        elif verb == verbs.START:
            draft.require_whole()
            supervisor.begin(Script(robot, number, draft.text, attached=True))
        elif verb == verbs.STORE:
            draft.require_whole()
            load("storage.stored_script").store(draft, self._folder, robot)
        else:
            draft.take(verb, words[1:])
            self._draft = draft
        return ""

    def _attached(self) -> Script:
        script: Script = self._supervisor.activity  # type: ignore[assignment]
        if not script.attached:  # Its class may be of an earlier loading of the module.
            raise Refusal(refusals.IDLE)
        return script

    def _of_the_task(self, verb: str) -> str:
        """Once the script has ended. Each painted cell is given once."""
        script = self._attached()
        if not script.over:
            raise Refusal(refusals.BUSY)
        from gridbot_core.script.sending import CELLS, encode_cells, encode_tally

        task = script.text.task
        if verb == verbs.TALLY:
            return encode_tally(task.tally)
        return encode_cells([task.painted.pop() for _ in range(min(len(task.painted), CELLS))])
