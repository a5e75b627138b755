"""From what a board says of itself and of its runs to what a script sees."""

from dataclasses import dataclass

from gridbot._client.errors import decode_reply
from gridbot._client.messages import DRIVE_FAULTS, FAULTS, REFUSALS, UNFINISHED, UNLOGGED
from gridbot._errors import RunError
from gridbot._games.route import Cell, Route
from gridbot._games.runs import Progress, RunResult
from gridbot._text.wording import place_text
from gridbot_core.protocol import states
from gridbot_core.protocol.messages import About, Status
from gridbot_core.rules.grid import WHOLE_STEP
from gridbot_core.script.stops import STOPS, after_steps, stop_text


@dataclass(frozen=True)
class BoardInfo:
    """The firmware, and the robot that its profile describes."""

    version: str
    boot_id: str
    profile: str
    simulated: bool
    estimated: bool  # the robot reckons its position from time alone
    has_button: bool
    cell_mm: int  # 0 for an unwired board
    travel_mm: tuple[int, ...] | None  # room north, east, south and west of the start
    button_trouble: str | None  # why the button last failed to run the stored program

    @classmethod
    def parse(cls, version: str, boot_id: str, words: list[str]) -> "BoardInfo":
        """From the greeting's facts, and the reply to `about`."""
        about = decode_reply(About.decode, words)
        return cls(
            version,
            boot_id,
            about.profile,
            simulated=about.simulated,
            estimated=about.estimated,
            has_button=about.has_button,
            cell_mm=about.cell_mm,
            travel_mm=tuple(about.travel_mm) or None,
            button_trouble=REFUSALS.get(about.trouble),
        )


@dataclass(frozen=True)
class ScriptResult(RunResult):
    """How a script ended: "finished", "failed" or "stopped". `traceback` is what it raised."""

    traceback: str = ""


def run_error(result: RunResult) -> RunError:
    """For a run whose result says all that there is to say."""
    return RunError(str(result), result)


class RunInterrupt(KeyboardInterrupt):
    """Ctrl-C ended a run, and the robot has been told to stop."""

    def __init__(self, result: RunResult) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.result,)


def progress_of(status: Status) -> Progress:
    return Progress(status.state, status.cell, status.steps, status.done, status.knows_its_cell())


def is_over(status: Status) -> bool:
    return status.state in states.OUTCOMES


def is_fault(status: Status) -> bool:
    """Has the robot stopped although nobody asked it to?"""
    return status.state == states.STOPPED and status.stop_reason() not in STOPS


def silent_status(status: Status, route: Route) -> Status:
    """Only a report makes a trail safe, so progress within a command is dropped."""
    reported = route.legs[: status.done]
    cell = reported[-1].end if reported else (0, 0)
    steps = sum(leg.cells for leg in reported)
    return Status(status.run, states.SILENT, *cell, False, steps, status.done)


def result_of(status: Status, info: BoardInfo, goal: Cell | None = None) -> RunResult:
    """The result of a run that is over. `goal` is where it should have ended, if that is known."""
    seconds: float | None = None
    radar = None
    if status.state == states.HIT:
        instant, radar = status.hit()
        seconds = round(status.steps + instant / WHOLE_STEP, 6)
    elif status.state == states.LOST:
        seconds = status.steps
    return RunResult(
        status.state,
        info.simulated,
        status.cell,
        status.steps,
        status.done,
        _reason(status, goal, seconds, radar),
        status.knows_its_cell(),
        info.estimated and not status.seen,
        seconds,
        radar,
        status.seen,
        likely_error_mm=status.error_mm or None,
    )


def script_result(result: RunResult, traceback: str) -> ScriptResult:
    return ScriptResult(**vars(result), traceback=traceback)


def _reason(status: Status, goal: Cell | None, seconds: float | None, radar: int | None) -> str:
    cell = place_text(status.cell)
    after = after_steps(status.steps)
    command = f"in command {status.done + 1}"
    match status.state:
        case states.ARRIVED:
            return f"arrived at {cell} {after}"
        case states.SHORT:
            return f"ended at {cell} {after}, not at {place_text(goal) if goal else 'its goal'}"
        case states.HIT:
            where = f"at {cell}" if status.on_cell else f"just past {cell}"
            return f"was hit by radar {radar} at {seconds:.3f} s, {where}, {command}"
        case states.LOST:
            return f"was lost off the edge at {cell}, at {seconds} s, {command}"
        case states.BLOCKED:
            return f"was blocked {command}, and is back at {cell}"
        case states.FINISHED | states.FAILED:
            ending = (
                "finished its script" if status.state == states.FINISHED else "failed in its script"
            )
            return f"{ending} {'at' if status.on_cell else 'somewhere past'} {cell} {after}"
        case states.SILENT:
            return f"went silent {command}; its last report came from {cell}"
    why = _why_stopped(status)
    if status.stop_reason() in (UNFINISHED, UNLOGGED):
        return f"left no record of how far it came: {why}. Its position is unknown"
    return stop_text(status, why)


def _why_stopped(status: Status) -> str:
    if fault := status.fault():
        return f"drive fault {fault}: {DRIVE_FAULTS.get(fault, 'no more is known')}".rstrip(".")
    reason = status.stop_reason()
    return STOPS.get(reason) or FAULTS.get(reason, reason)
