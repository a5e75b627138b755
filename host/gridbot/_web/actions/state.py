"""The board's one state, which every page shows (page/board/state.js).

Its `name` is idle, running, held, stopped or unknown. Only the page can know of "unplugged".
"""

from gridbot._games.runs import Progress, RunResult
from gridbot._web.actions.request import Page
from gridbot_core.protocol import states

_NAMES = {
    states.IDLE: "idle",
    states.READY: "idle",
    states.ARRIVED: "idle",
    states.SHORT: "idle",
    states.FINISHED: "idle",
    states.COUNTDOWN: "running",
    states.RUNNING: "running",
    states.HOLDING: "running",
    states.HELD: "held",
    states.SILENT: "unknown",
}


def is_running(progress: Progress) -> bool:
    return _NAMES.get(progress.state) == "running"


def show_motion(page: Page) -> None:
    """A test motion, which has no cells."""
    _show(page, "running", None, False)


def show_progress(page: Page, progress: Progress) -> None:
    name = _NAMES.get(progress.state, "stopped")
    has_run = progress.state not in (states.IDLE, states.COUNTDOWN)
    _show(page, name, progress.position if has_run else None, progress.on_cell or name == "running")


def show_failure(page: Page, result: RunResult | None) -> None:
    """Unless the board has said where its robot stopped, nobody knows what that is doing."""
    known = result is not None and result.position_known
    _show(page, "stopped" if known else "unknown", result.position if result else None, known)


def _show(page: Page, name: str, cell: tuple[int, int] | None, is_there: bool) -> None:
    place = "{} {}".format(*cell) if cell else ""
    page.tell("state", {"name": name, "cell": place, "isThere": is_there})
