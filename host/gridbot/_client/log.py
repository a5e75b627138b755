"""Reading the board's log of the last run of its stored program."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from gridbot._client.connection import Connection
from gridbot._client.errors import RefusedError, decode_reply
from gridbot._client.messages import UNFINISHED, UNLOGGED, WARNINGS
from gridbot._client.results import BoardInfo, is_over, result_of, script_result, silent_status
from gridbot._games.job import Job
from gridbot._games.runs import RunResult
from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol.log_messages import LogHead, decode_reports
from gridbot_core.protocol.messages import About, Status
from gridbot_core.protocol.script_messages import PRINTED, TRACEBACK, decode_output


@dataclass(frozen=True)
class Log:
    """The last run of the stored program. `reports` are the commands that the robot reported.

    Unless it is `complete`, the board could not record how the run ended, and `result` says why.
    Nobody knows then how far the robot came, and `reports` is empty. `output` is the end of what a
    script printed, and its `result` is a ScriptResult.
    """

    game: str
    result: RunResult
    reports: list[Any]
    replaced: bool  # another program has been stored since, and has not run
    complete: bool = True
    output: str = ""
    warning: str | None = None  # what the robot set out in spite of
    has_reports: bool = False  # it is of a game whose robot reports each command
    battery_v: float | None = None  # as it started, if the robot could measure that
    reports_text: str = field(default="", repr=False)  # in the format of the game's program


def notes(entry: Log, info: BoardInfo) -> list[str]:
    """What a person should know besides the log's result."""
    found = []
    if entry.warning:
        found.append(f"Warning: in that run, {entry.warning}")
    if entry.replaced:
        found.append("Note: that was an earlier program. The one that is stored now has not run.")
    if trouble := info.button_trouble:
        found.append(f"Note: the last press of the button started nothing, since {trouble}")
    return found


def read_log(link: Connection, info: BoardInfo, games: Iterable[type[Job]]) -> Log:
    """A game whose robot reports is looked up in `games`, which know how to read the reports."""
    flash_failed = link.ask(verbs.ABOUT, About.decode).trouble == refusals.STORAGE
    head = _read_head(link, flash_failed)
    lines: list[list[str]] = []
    while line := link.request(f"{verbs.LOG} {len(lines) + 1}"):
        lines.append(line)

    status = head.status
    reports: list[Any] = []
    reporting = next((game for game in games if game.reports and game.game == head.game), None)
    # After a failure of the flash, the file may be whole and yet be that of an earlier run.
    complete = is_over(status) and (not flash_failed or status.stop_reason() == states.BY_STORAGE)
    if not complete:
        status = Status(0, states.STOPPED, detail=[UNLOGGED if flash_failed else UNFINISHED])
    elif reporting:
        words = [word for line in lines for word in decode_reports(line)]
        reports, route = decode_reply(reporting.read_reports, words)
        if status.state == states.SILENT:
            status = silent_status(status, route)
    result, output = result_of(status, replace(info, simulated=head.simulated)), ""
    if head.game == verbs.SCRIPT:
        output, traceback = _output_and_traceback(lines)
        result = script_result(result, traceback)
    return Log(
        head.game,
        result,
        reports,
        _is_replaced(link, head),
        complete,
        output,
        warning=WARNINGS.get(head.status.warning),
        has_reports=reporting is not None,
        battery_v=None if head.battery_mv is None else head.battery_mv / 1000,
        reports_text=reporting.write_reports(reports) if reporting else "",
    )


def _read_head(link: Connection, flash_failed: bool) -> LogHead:
    try:
        return link.ask(f"{verbs.LOG} 0", lambda words: LogHead.decode(words[1:]))
    except RefusedError as refusal:
        if flash_failed and refusal.reason == refusals.MISSING:
            raise RefusedError(
                f"{link.port}: there is no log, since the board's flash memory is full."
                " Delete some files from the board.",
                refusals.STORAGE,
            ) from None
        raise


def _output_and_traceback(lines: list[list[str]]) -> tuple[str, str]:
    texts = {PRINTED: b"", TRACEBACK: b""}
    for line in lines:
        kind, data = decode_reply(lambda words: decode_output(words[0]), line)
        texts[kind] += data
    return texts[PRINTED].decode(errors="replace"), texts[TRACEBACK].decode(errors="replace")


def _is_replaced(link: Connection, head: LogHead) -> bool:
    try:
        return link.request(f"{verbs.LOG} {verbs.LABEL}") != [head.label]
    except RefusedError:
        return False  # The log is good even if the program no longer is.
