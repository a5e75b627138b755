"""Test motions and corrections, on a connected board."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from gridbot._client.board import Board, internals
from gridbot._client.calibration.scales import Scales
from gridbot._client.calibration.sensors import Sensors
from gridbot._client.calibration.wiring import AXIS_SIGHTS, NOTHING, WHEEL_SIGHTS, Reading, mistakes
from gridbot._client.errors import InvalidReplyError, RefusedError
from gridbot._client.messages import DRIVE_FAULTS
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, GridbotError, InputError
from gridbot._games.arguments import (
    any_whole_number,
    items_of,
    parts_of,
    require_kind,
    require_number,
    whole_number,
)
from gridbot._text import hints
from gridbot_core.protocol import calibration_messages as messages
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.scales import APPLIED, NewScales

_WHEELED_MM, _GANTRY_MM, _SHORTEST_MM = 1000, 100, 10
_ALONE_MM = 150
_POLL_MS = 50
_SHORTEST_SURVEY_MM = 120
_CUT_SHORT = {
    states.BLOCKED: (
        "something was in the way, so the robot went back. Clear the floor and try again."
    ),
    states.STOPPED: "the test motion was stopped before its end, so there is nothing to measure.",
}


class Calibrator:
    """Calibrates the robot on `board`. Its motions start at once, with no question.

    `length` is that of the straight test in mm. A measurement belongs to the board's last test
    motion, and counts once. Its correction is stored on the board at once.
    """

    def __init__(self, board: Board, length: int | None = None) -> None:
        require_kind(board, Board, "the board")
        if length is not None:
            length = any_whole_number(length, "the length")
        if not board.info.cell_mm:
            raise InputError(
                f"the profile {board.info.profile} has no motors, so there is nothing to"
                f" calibrate. Flash the board with your robot's profile. {hints.LIST_PROFILES}"
            )
        self.board = board
        self._runner = internals(board)
        self._link = self._runner.link
        info = self._link.ask(verbs.CALIBRATION, messages.CalibrationInfo.decode)
        self.scales = Scales(*info.scales)
        self._track_mm, cell_mm, longest_mm = info.track_mm, info.cell_mm, info.longest_mm
        self.state = info.state  # of the stored file: applied, missing, foreign, damaged or newer
        self.wheeled = self._track_mm > 0
        self._chosen_length = length
        if length is None:
            length = min(_WHEELED_MM if self.wheeled else _GANTRY_MM, longest_mm)
        elif not _SHORTEST_MM <= length <= longest_mm:
            raise InputError(f"the length must be {_SHORTEST_MM} to {longest_mm} mm, not {length}.")
        self.length = length
        self.alone_mm = min(_ALONE_MM if self.wheeled else cell_mm, longest_mm)
        self.survey_mm = min(max(cell_mm, _SHORTEST_SURVEY_MM), longest_mm)
        self.sights = [*(WHEEL_SIGHTS if self.wheeled else AXIS_SIGHTS), NOTHING]
        self._sensors = Sensors(self._link, self._runner.preflight.tell)

    @property
    def has_floor_sensors(self) -> bool:
        return "line" in self._sensors.names

    def learnt(self) -> dict[str, Any]:
        """What is known of the robot's gyro and floor sensors. None for one not calibrated."""
        return self._sensors.learnt()

    def learn_floor(self) -> None:
        """Learn where the floor sensors are, and what they read on the floor and on the tape.

        The robot stands across a strip of tape, with both wheels on it. It goes `survey_mm` back
        and forward and makes half a turn, twice.
        """
        if not self.has_floor_sensors:
            raise InputError(f"the profile {self.board.info.profile} has no floor sensors.")
        self._test(messages.SURVEY, self.survey_mm)
        self._sensors.learn_floor(self.survey_mm)

    def run_motor(self, motor: Literal[0, 1]) -> Reading:
        """Run the left (or X) motor, or the other, forward for `alone_mm`."""
        motions = messages.FIRST_MOTOR, messages.SECOND_MOTOR
        changes = self._test(motions[whole_number(motor, "the motor", 0, 1)], self.alone_mm)
        return Reading(changes[:2], changes[2:])

    def wiring_mistakes(self, readings: Sequence[Reading], saw: Sequence[str] | None) -> list[str]:
        """From both motors' runs, and which of `sights` a person saw in each."""
        for reading in parts_of(readings, "the readings", "run_motor(0)", "run_motor(1)"):
            require_kind(reading, Reading, "what a motor's run gave")
        self.require_sights(saw)
        return mistakes(readings, saw, self.wheeled)

    def require_sights(self, saw: Sequence[str] | None) -> None:
        if saw is None:
            return
        sights = list(items_of(saw, "what was seen"))
        if len(sights) != 2 or any(sight not in self.sights for sight in sights):
            raise InputError(f"say what each of the two motors did: {', '.join(self.sights)}.")

    def drive_straight(self) -> None:
        """Drive `length` ahead or, on a gantry, east and then north."""
        self._test(messages.STRAIGHT, self.length)

    def spin(self) -> None:
        """Turn 360 degrees clockwise."""
        self._require(wheeled=True)
        self._test(messages.SPIN, self.length)

    def correct(
        self,
        *,
        ahead: float | None = None,
        right: float | None = None,
        turned: float | None = None,
        east: float | None = None,
        north: float | None = None,
    ) -> None:
        """Say where the straight test really ended, or how far the spin really turned."""
        measures = {"ahead": ahead, "right": right, "turned": turned, "east": east, "north": north}
        for name, measure in measures.items():
            if measure is not None:
                require_number(measure, name)
        if (east, north) != (None, None):
            self._require(wheeled=False)
        if (ahead, right, turned) != (None, None, None):
            self._require(wheeled=True)
        if ahead is not None and turned is not None:
            raise InputError(
                "correcting the distance also changes the turns. Correct the distance first,"
                " and then measure the spin."
            )
        if right is not None and ahead is None:
            raise InputError("give the distance ahead too, with the distance to the right.")

        if turned is not None:
            spin = self._unmeasured(messages.SPIN)
            self._store(self.scales.after_spin(turned))
            self._sensors.correct_gyro(turned, spin.felt)
        elif ahead is not None:
            mm = self._unmeasured(messages.STRAIGHT).mm
            self._store(self.scales.after_straight(mm, ahead, right or 0, self._track_mm))
        elif axes := [axis for axis, measure in enumerate((east, north)) if measure is not None]:
            mm = self._unmeasured(messages.STRAIGHT, axes).mm
            east, north = (mm if measure is None else measure for measure in (east, north))
            self._store(self.scales.after_axes(mm, east, north))

    def reset(self) -> None:
        """Go back to the profile's own figures."""
        self._store(Scales())
        self._sensors.forget()

    def _require(self, *, wheeled: bool) -> None:
        if self.wheeled and not wheeled:
            raise InputError("this robot has wheels: measure ahead and right, not east and north.")
        if wheeled and not self.wheeled:
            raise InputError("this is a gantry, which never turns: measure east and north.")

    def _unmeasured(self, motion: str, axes: Sequence[int] = (0, 1, 2)) -> messages.CalibrationInfo:
        """The board's last motion, if it is this one and these scales are still as it used them."""
        last = self._link.ask(verbs.CALIBRATION, messages.CalibrationInfo.decode)
        self.scales = Scales(*last.scales)
        name = "spin" if motion == messages.SPIN else "straight test"
        if last.motion != motion:
            raise InputError(
                f"nothing was changed, since the robot's last test motion was not a whole {name},"
                f" or its board has restarted since. Make the {name}, and then measure it."
            )
        if any(last.scales[axis] != last.tested[axis] for axis in axes):
            raise InputError(
                f"nothing was changed, since the calibration has changed since that {name}, and a"
                f" measurement counts only once. Make the {name} again, and measure that."
            )
        if motion == messages.STRAIGHT and self._chosen_length not in (None, last.mm):
            raise InputError(
                f"nothing was changed, since the robot's last {name} was {last.mm} mm long, and"
                f" not {self._chosen_length}. Give the measurement without a length."
            )
        return last

    def _store(self, scales: Scales) -> None:
        text = NewScales(*scales).encode()
        self.board.request(f"{verbs.CALIBRATE} {text}")
        self.scales, self.state = Scales(*NewScales.decode(text.split()).scales), APPLIED

    def _test(self, motion: str, mm: int) -> list[int]:
        """A hold ends a test motion, as a stop does."""
        with self._runner.use() as token:
            self._runner.forget_position()
            result = self._make_motion(messages.MotionRequest(motion, mm), token)
        if result.state == messages.DONE:
            return result.changes
        if result.state in _CUT_SHORT:
            raise GridbotError(_CUT_SHORT[result.state])
        if result.state in DRIVE_FAULTS:
            raise BoardError(f"{result.state}: {DRIVE_FAULTS[result.state]}")
        raise InvalidReplyError

    def _make_motion(
        self, request: messages.MotionRequest, token: StopToken
    ) -> messages.MotionResult:
        """See a motion through. However this ends, the robot does not drive on."""
        link = self._link
        try:
            link.request(f"{verbs.TEST} {request.encode()}", token=token)
            while not (token.stopped or link.session.holding):
                result = link.ask(verbs.TESTED, messages.MotionResult.decode)
                if result.state != messages.MOVING:
                    return result
                link.wait(_POLL_MS)
        except RefusedError:
            raise  # It never began, and what keeps the robot busy is somebody else's.
        except BaseException:
            self._stop()
            raise
        self._stop()
        return messages.MotionResult(states.STOPPED, [])

    def _stop(self) -> None:
        with suppress(BoardError):  # Out of touch, it stops by itself.
            self._link.control(verbs.STOP)
