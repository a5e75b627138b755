"""The table of commands, and the one place where errors become exit codes."""

import io
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from gridbot import GridbotError, InputError, __version__
from gridbot._cli.command_name import as_typed, use_typed_name
from gridbot._cli.output import report_error, say
from gridbot._text.quoting import printable_lines

INTERRUPTED = 130


class LazyGroup(click.Group):
    """Imports a command, given as "module:name", only when it is asked for."""

    def __init__(self, table: Mapping[str, "str | LazyGroup"], **settings: Any) -> None:
        super().__init__(**settings)
        self._table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = self._table.get(cmd_name)
        if not isinstance(entry, str):
            return entry
        module, _, name = entry.partition(":")
        command: click.Command = getattr(import_module(f"gridbot._cli.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A file's name in the problem's place is a common slip, which click would not explain."""
        is_unknown = args[0] not in self._table and not args[0].startswith("-")
        if is_unknown and ctx.parent and not ctx.resilient_parsing:
            *others, last = self._table
            wanted = f"{', '.join(others)} or {last}" if others else last
            ctx.fail(
                f"{ctx.info_name} must be followed by {wanted}, not {args[0]!r}. {self.epilog}"
            )
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _printable_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with _printable_usage_errors():
                return super().invoke(ctx)
        except GridbotError as error:
            report_error(str(error))
            ctx.exit(error.exit_code)
        except (KeyboardInterrupt, click.Abort):
            report_error("interrupted.")
            ctx.exit(INTERRUPTED)


@contextmanager
def _printable_usage_errors() -> Iterator[None]:
    """click repeats a stray argument as it is, and that may be any file's name."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        message = error.format_message()
        if isinstance(error, click.MissingParameter):  # its choices are indented with tabs
            raise click.UsageError(" ".join(message.split()), error.ctx) from None
        if (shown := as_typed(printable_lines(message))) != message:
            raise click.UsageError(shown, error.ctx) from None
        raise


def _verb(summary: str, example: str, **problems: str) -> LazyGroup:
    return LazyGroup(problems, help=summary, epilog=f"Example: host {example}")


cli = LazyGroup(
    {
        "plan": _verb(
            "Find the best program.",
            "plan boat BOAT.DAT --send sim",
            boat="boat:plan",
            sapper="sapper:plan",
        ),
        "check": _verb(
            "Check an answer.",
            "check boat BOAT.DAT BOAT.SOL",
            boat="boat:check",
            sapper="sapper:check",
        ),
        "run": _verb(
            "Run a program on a board.",
            "run boat BOAT.SOL --field BOAT.DAT --port sim",
            boat="boat:run",
            sapper="sapper:run",
            script="run_script:run",
            mouse="run_mouse:run",
        ),
        "solve": _verb(
            "Let the solver play a game.", "solve chips --port sim -n 8", chips="chips:solve"
        ),
        "play": _verb("Play a game yourself.", "play chips -n 5", chips="chips:play"),
        "judge": _verb(
            "Run a contestant's program, and judge it.",
            "judge boat -- python3 entry.py",
            boat="judge:boat",
            sapper="judge:sapper",
            chips="judge:chips",
            script="judge:script",
            all="judge:contest",
        ),
        "export": _verb(
            "Write a problem for a contest judge.",
            "export boat --format kattis -o boat",
            boat="export:boat",
            sapper="export:sapper",
            chips="export:chips",
        ),
        "show": _verb(
            "Draw a picture or a replay.",
            "show boat BOAT.DAT -o boat.html",
            boat="boat:show",
            sapper="sapper:show",
            chips="chips:show",
            world="world:show",
            floor="floor:floor",
            run="recording:show",
        ),
        "generate": _verb(
            "Make an exercise.",
            "generate boat --seed 7",
            boat="boat:generate",
            sapper="sapper:generate",
            chips="chips:generate",
            world="world:generate",
        ),
        "demo": "demo:demo",
        "examples": "examples:examples",
        "web": "web:web",
        "flash": "flash:flash",
        "pair": "flash:pair",
        "sim": "sim:sim",
        "ports": "status:ports",
        "boards": "boards:boards",
        "status": "status:status",
        "stop": "status:stop",
        "jog": "jog:jog",
        "log": "log:log",
        "calibrate": "calibrate:calibrate",
    },
    help="Plan programs for grid robots and run them on MicroPython boards.",
    epilog="Example: host plan boat BOAT.DAT --send /dev/ttyACM0",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, prog_name="gridbot")(cli)


def _arguments() -> list[str]:
    """Windows' shells do not expand ~. click would, but would also change $$, %% and [1]."""
    words = sys.argv[1:]
    if os.name != "nt":
        return words
    return [os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word for word in words]


def run() -> NoReturn:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # Into a file or a pipe, Windows would use a code page, which has the letters of few names.
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        # A file name that the console cannot show must not end the program.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        cli.main(_arguments(), prog_name=use_typed_name())
    except OSError as error:
        # Most likely stdout is on a full disk. What is still buffered must not fail again at exit.
        with suppress(OSError):
            say(f"Error: {error.filename or 'cannot write the output'}: {error.strerror}.")
        os._exit(InputError.exit_code)
