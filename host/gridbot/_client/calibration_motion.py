"""The host's side of one of calibration's test motions.

Firmware without the feature SUPERVISED_CALIBRATION keeps such a motion apart from its runs: a hold
or a new host does not end it, and afterwards its status still gives the last run's cell. The host
makes up for both here.
"""

from contextlib import suppress

from gridbot._client.connection import Connection
from gridbot._client.errors import RefusedError
from gridbot._client.session import StopToken
from gridbot._errors import BoardError
from gridbot._games.job import FreeJob
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.calibration_messages import MOVING, MotionRequest, MotionResult
from gridbot_core.protocol.messages import SUPERVISED_CALIBRATION, NewRun, RunInfo, Status

_POLL_MS = 50
# An empty run that takes the last one's place on such firmware, for later hosts to find.
_MARKER = NewRun(FreeJob.game, 0, 0, 0, "calibration")


def make_motion(link: Connection, request: MotionRequest, token: StopToken) -> MotionResult:
    """See a motion through. However this ends, the robot does not drive on."""
    if not _is_supervised(link):
        link.request(f"{verbs.NEW} {_MARKER.encode()}")
    try:
        link.request(f"{verbs.TEST} {request.encode()}", token=token)
        while not (token.stopped or link.session.holding):
            result = link.ask(verbs.TESTED, MotionResult.decode)
            if result.state != MOVING:
                return result
            link.wait(_POLL_MS)
    except RefusedError:
        raise  # It never began, and what keeps the robot busy is somebody else's.
    except BaseException:
        _stop(link)
        raise
    _stop(link)
    return MotionResult(states.STOPPED, [])


def end_stray_motion(link: Connection) -> None:
    """Stop a motion that the last host left, since any request would keep it going."""
    if not _is_supervised(link):
        with suppress(RefusedError):  # there has been none
            if link.ask(verbs.TESTED, MotionResult.decode).state == MOVING:
                link.request(verbs.STOP)


def true_status(link: Connection, status: Status) -> Status:
    """`status`, unless a motion has taken the robot off the cell that it names."""
    may_be_marker = status.stop_reason() == states.BY_HOST and status.steps == 0
    if may_be_marker and not _is_supervised(link):
        with suppress(RefusedError):  # the stored program has begun
            if link.ask(verbs.RUN, RunInfo.decode).label == _MARKER.label:
                return Status(status.run, states.STOPPED, detail=[states.BY_CALIBRATION])
    return status


def _is_supervised(link: Connection) -> bool:
    return link.supports(SUPERVISED_CALIBRATION)


def _stop(link: Connection) -> None:
    with suppress(BoardError):  # Out of touch, it stops by itself.
        link.control(verbs.STOP)
