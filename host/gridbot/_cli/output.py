"""Results go to stdout, as text or as one JSON object. Everything else goes to stderr.

A message may quote a file's name or its content, so control characters are spelt out here.
"""

import click

from gridbot._cli.command_name import as_typed
from gridbot._text.files import FilePath, write_whole
from gridbot._text.quoting import printable, printable_lines

_FACTS = "gridbot.facts"


def _start_json(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        facts: dict[str, object] = {}
        ctx.meta[_FACTS] = facts
        # Printed when the command ends, however it ends, so stdout is always one object.
        ctx.find_root().call_on_close(lambda: _print_json(facts))


def _print_json(facts: dict[str, object]) -> None:
    import json

    if facts:
        click.echo(json.dumps(facts))


json_option = click.option(
    "--json",
    is_flag=True,
    is_eager=True,  # so that an output which is refused gives JSON too
    expose_value=False,
    callback=_start_json,
    help="Print one JSON object instead of text.",
)


def wants_json() -> bool:
    return _FACTS in click.get_current_context().meta


def result(text: str = "", /, **facts: object) -> None:
    """Print `text` as it is or, under --json, add `facts` to the object."""
    if wants_json():
        click.get_current_context().meta[_FACTS].update(facts)
    else:
        click.echo(printable_lines(text), nl=False)


def say(message: str) -> None:
    click.echo(as_typed(printable_lines(message)), err=True)


def save(path: FilePath, text: str) -> None:
    write_whole(path, text)
    say(f"Wrote {printable(str(path))}.")


def deliver(text: str, output: str | None) -> str:
    """Save `text` if -o names a file. Returns what is left for stdout."""
    if output is None or output == "-":
        return text
    save(output, text)
    return ""


def report_error(message: str) -> None:
    say(f"Error: {message}")
    result(error=as_typed(message))
