"""Calibrating the robot from the Board page."""

from collections.abc import Callable, Sequence

from gridbot._client.calibration.calibrator import Calibrator
from gridbot._client.calibration.guide import Guide, Value, calibration_text
from gridbot._client.calibration.wiring import Reading
from gridbot._errors import InputError
from gridbot._text.wording import sentence
from gridbot._web.actions.connection import ask, connected, port_of
from gridbot._web.actions.request import Reply, Request
from gridbot._web.actions.state import show_motion, show_progress

_ENDED = "the calibration was ended. What its earlier steps have learnt is kept."


def lead(request: Request) -> Reply:
    with connected(request) as board:
        robot = Calibrator(board)
        _PageGuide(robot, request).lead()
        return _shown(robot)


def show(request: Request) -> Reply:
    with connected(request) as board:
        return _shown(Calibrator(board))


def reset(request: Request) -> Reply:
    with connected(request) as board:
        robot = Calibrator(board)
        if ask(request, port_of(board), "Discard this robot's calibration?"):
            robot.reset()
        return _shown(robot)


def _shown(robot: Calibrator) -> Reply:
    return Reply(summary=calibration_text(robot, robot.learnt()))


class _PageGuide(Guide):
    def __init__(self, robot: Calibrator, request: Request) -> None:
        super().__init__(robot)
        self._request = request
        self._token = robot.board.stop_token()

    def agrees(self, move: str) -> bool:
        return self.choose(self.preparation(move), ["Go", "Skip"]) == "Go"

    def choose(self, question: str, choices: Sequence[str], *, box: bool = False) -> str:
        port = port_of(self.robot.board)
        answer = ask(self._request, port, question, [*choices, "Cancel"], box=box)
        if answer is None or self._token.stopped:
            raise InputError(_ENDED)
        return answer

    def ask(self, question: str) -> str:
        return self.choose(question, ["OK"], box=True)

    def tell(self, text: str) -> None:
        self._request.told.append(sentence(text))

    def report_wiring(self, readings: Sequence[Reading], saw: Sequence[str]) -> None:
        if mistakes := self.robot.wiring_mistakes(readings, saw):
            advice = "Fix that, and calibrate again. If you change the profile, install it first."
            raise InputError("\n".join([*mistakes, advice]))
        self.tell("The wiring is right.")

    def move(self, motion: Callable[[], Value]) -> Value:
        page = self._request.page
        show_motion(page)
        result = motion()
        show_progress(page, self.robot.board.status())
        return result
