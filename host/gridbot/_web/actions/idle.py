"""Between two actions the page follows the board's state, and keeps owning the robot."""

from contextlib import suppress

from gridbot._client.connection import Connection
from gridbot._client.errors import RefusedError
from gridbot._client.onlooker import look_at, looking_on
from gridbot._client.readings import sensor_rows
from gridbot._client.session import Session
from gridbot._errors import BoardError
from gridbot._games.runs import Progress
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.request import Page, Reply, Request
from gridbot._web.actions.state import is_running, show_failure, show_progress
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.protocol import states, verbs

_LOOK_MS = 500
_READING_MS = 100

_session = Session(PagePort.name)  # the latest. A game of chips may still be using it.


class _Wanted(BaseException):
    """The page has another action for this worker."""


def keep(page: Page, session: Session) -> None:
    """The page gets the frames that it must be able to send while Python is busy."""
    global _session
    _session = session
    notices = {"stop": verbs.STOP, "here": verbs.HERE, "bye": verbs.BYE}
    page.tell("firmware", {name: session.out_of_turn(verb).hex() for name, verb in notices.items()})


def attend(request: Request) -> Reply:
    """It ends at any control from the page, or when the board does not answer."""
    request.page.tell("underway")
    port = PagePort(request.page).open()
    port.on_control = _give_way
    request.page.tell("attending")
    with suppress(_Wanted):
        while True:
            # The page sends this too, but a browser slows the timers of a tab in the background.
            with suppress(OSError):  # The look meets it too.
                port.write(_session.out_of_turn(verbs.HERE))
            boot_id, progress = _look(request, port, stop=False)
            # A greeting would hold a run that the button has started.
            if boot_id != _session.greeting.boot_id and not is_running(progress):
                link = Connection(port.name, port)
                with suppress(RefusedError):  # Another PC has the robot, over Wi-Fi.
                    link.status()
                    keep(request.page, link.session)
            if request.settings["sensors"]:
                _show_sensors(request, port)
            else:
                port.wait(_LOOK_MS)
    return Reply()


def stop(request: Request) -> Reply:
    _look(request, PagePort(request.page).open(), stop=True)
    return Reply()


def _look(request: Request, port: PagePort, *, stop: bool) -> tuple[str, Progress]:
    """Show the state, and disturb no run. It also gives the boot id."""
    try:
        robot = look_at(port.name, port, stop=stop)
        if not (robot.info and robot.progress):
            raise BoardError(robot.error)
    except BoardError:
        show_failure(request.page, None)
        raise
    if robot.progress.state == states.SILENT:  # Only its reports say where such a robot has been.
        show_failure(request.page, None)
    else:
        show_progress(request.page, robot.progress)
    return robot.info.boot_id, robot.progress


def _show_sensors(request: Request, port: PagePort) -> None:
    """Until it is time for the next look."""
    until = port.now() + _LOOK_MS
    with looking_on(port.name, port) as board:
        while port.now() < until:
            readings = None
            with suppress(RefusedError):  # during a run
                readings = board.readings()
            rows = (f"{name:9} {value:24} {hint}" for name, value, hint in sensor_rows(readings))
            request.page.tell("sensors", in_the_pages_words("\n".join(rows)))
            port.wait(_READING_MS)


def _give_way(verb: str) -> None:
    raise _Wanted
