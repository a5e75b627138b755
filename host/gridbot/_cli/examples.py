"""host examples: material to start from."""

import os
from pathlib import Path

import click

from gridbot._cli.output import say
from gridbot._cli.paths import OutputFolder
from gridbot._errors import InputError
from gridbot._text.files import find, write_whole
from gridbot._text.wording import count_of


def examples_folder() -> Path:
    """A wheel has the examples inside the package. An editable install has the checkout's."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "_examples"
    return packed if packed.is_dir() else package.parents[1] / "examples"


@click.command(epilog="Example: host examples my-gridbot")
@click.argument("name", metavar="DIR", type=OutputFolder())
def examples(name: str) -> None:
    """Write the example files and scripts into DIR.

    A file that is there already is never replaced.
    """
    folder = Path(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        in_the_way = error.filename  # on Windows, it may be an earlier part of the path
        raise InputError(f"{in_the_way}: that is a file. Name a folder to write into.") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot make that folder: {error.strerror}.") from None

    written = 0
    for source in sorted(filter(Path.is_file, examples_folder().iterdir())):
        text, target = source.read_text(encoding="utf-8"), Path(find(folder / source.name))
        if not os.path.lexists(target):
            write_whole(target, text)
            written += 1
        elif not _holds(target, text):
            say(f"Kept your {target}, which differs from the example. Remove it to get a new copy.")
    place = "this folder" if folder == Path() else folder
    if written:
        say(f"Wrote {count_of(written, 'file')} into {place}, listed in its README.md.")
    else:
        say(f"Wrote nothing: {place} has a file for every example already.")


def _holds(path: Path, text: str) -> bool:
    try:
        return path.is_file() and path.read_text(encoding="utf-8") == text
    except (OSError, UnicodeError):
        return False
