"""Running without the cable: putting a program on the board, and reading its log."""

from dataclasses import dataclass

from gridbot._client.connection import Connection
from gridbot._client.errors import RefusedError, decode_reply
from gridbot._client.messages import UNFINISHED, UNLOGGED, WARNINGS
from gridbot._client.packing import pack_all
from gridbot._client.results import ScriptResult, is_over, result_of
from gridbot._client.run import silent_status
from gridbot._errors import InputError
from gridbot._games.job import Job
from gridbot._games.runs import RunResult
from gridbot._games.sapper.job import SapperJob
from gridbot._games.sapper.model import SapperCommand, sapper_route
from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol.fields import decode_command
from gridbot_core.protocol.log_messages import LogHead, decode_reports
from gridbot_core.protocol.messages import About, NewRun, Status
from gridbot_core.protocol.script_messages import PRINTED, TRACEBACK, decode_output

# The board checks the whole file when its button is pressed, and that must stay quick.
MAX_STORED_COMMANDS = 20_000

# The games whose logs list the commands that were finished.
_REPORTING_GAMES = (SapperJob.game,)


@dataclass(frozen=True)
class Log:
    """The last run of the stored program. `reports` are the commands that a sapper finished.

    Unless it is `complete`, the board could not record how the run ended, and `result` says why.
    Nobody knows then how far the robot came, and `reports` is empty. `output` is the end of what a
    script printed, and its `result` is a ScriptResult.
    """

    game: str
    result: RunResult
    reports: list[SapperCommand]
    replaced: bool  # another program has been stored since, and has not run
    complete: bool = True
    output: str = ""
    warning: str | None = None  # what the robot set out in spite of

    @property
    def has_reports(self) -> bool:
        """Is it of a game whose robot reports?"""
        return self.game in _REPORTING_GAMES


def require_storable(job: Job) -> None:
    count = len(job.commands)
    if count > MAX_STORED_COMMANDS:
        raise InputError(
            f"{count} commands are past the limit of {MAX_STORED_COMMANDS} for a stored program."
            " Run it with the board connected instead."
        )


def store(link: Connection, job: Job, new: NewRun) -> None:
    link.request(f"{verbs.STORE} {verbs.NEW} {new.encode()}")
    for verb, words in ((verbs.ADD, job.things), (verbs.QUEUE, job.commands)):
        for request in pack_all(f"{verbs.STORE} {verb}", words):
            link.request(request)
    link.request(f"{verbs.STORE} {verbs.END}")


def read_log(link: Connection) -> Log:
    about = link.ask(verbs.ABOUT, About.decode)
    flash_failed = about.trouble == refusals.STORAGE
    try:
        head = link.ask(f"{verbs.LOG} {verbs.FIRST}", LogHead.decode)
    except RefusedError as refusal:
        if flash_failed and refusal.reason == refusals.MISSING:
            message = f"{link.port}: there is no log, since the board's flash memory is full."
            raise RefusedError(
                f"{message} Delete some files from the board.", refusals.STORAGE
            ) from None
        raise
    is_script = head.game == verbs.SCRIPT
    reports, texts = [], {PRINTED: b"", TRACEBACK: b""}
    while line := link.request(f"{verbs.LOG} {verbs.NEXT}"):
        if is_script:
            kind, data = decode_reply(lambda words: decode_output(words[0]), line)
            texts[kind] += data
        else:
            reports += decode_reply(_reported_commands, line)

    status = head.status
    # After a failure of the flash, the file may be whole and yet be that of an earlier run.
    logged = is_over(status) and (not flash_failed or status.stop_reason() == states.BY_STORAGE)
    if not logged:
        reason = UNLOGGED if flash_failed else UNFINISHED
        status, reports = Status(0, states.STOPPED, detail=[reason]), []
    elif status.state == states.SILENT:
        status = silent_status(status, sapper_route(reports))
    result = result_of(status, simulated=head.simulated, estimated=about.estimated)
    if is_script:
        result = ScriptResult(**vars(result), traceback=texts[TRACEBACK].decode(errors="replace"))
    try:
        replaced = link.request(f"{verbs.LOG} {verbs.LABEL}") != [head.label]
    except RefusedError:
        replaced = False  # the log is good even if the program no longer is
    output = texts[PRINTED].decode(errors="replace")
    warning = WARNINGS.get(head.status.warning())
    return Log(head.game, result, reports, replaced, logged, output, warning)


def _reported_commands(line: list[str]) -> list[SapperCommand]:
    commands = (decode_command(word, 1) for word in decode_reports(line))
    return [SapperCommand(direction, cells) for direction, (cells,) in commands]
