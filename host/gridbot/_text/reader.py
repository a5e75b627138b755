"""The one reader behind every text format: from bytes as people save them to rows of words."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from gridbot._errors import InputError
from gridbot._text.decoding import decode
from gridbot._text.files import FilePath, read_bytes
from gridbot._text.quoting import printable, quoted
from gridbot_core.limits import MAX_NUMBER

Item = TypeVar("Item")

SMALL_FILE = 2**20
MAX_LINE = 10_000  # characters, without the line's end
CODE_FENCE = "```"  # stands above and below text that was copied from a Markdown page

_MAX_DIGITS = len(str(MAX_NUMBER))
_UNRECOGNISED = (
    "this looks like binary data. If it is text, save it as UTF-8 with a BOM (byte order mark)"
)

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060]")
_BLANK_LINES = re.compile(r"^\s*\n", re.MULTILINE)
_EMPTY_LINES = re.compile(r"^\n+", re.MULTILINE)
_WORD = re.compile(r"""[^\s,;"']+""")
_STRICT_NUMBER = re.compile(r"-?[0-9]+")
_NUMBER = re.compile(r"([-+]?[0-9]+)(\.0*)?")  # spreadsheets write 3 as 3.0

# What stands between a width and a height. The last letter is Cyrillic.
TIMES = r" ?(?:[x*\u00d7\u0445]|by) ?"
_SIZE = re.compile(rf"\W*size[ :=]*([-+]?[0-9][0-9.]*)(?:{TIMES}| )([-+]?[0-9][0-9.]*)")
_SETTING = re.compile(
    r"""\w+\ ?=\ ?[-+(]?\d
    | (\w+\ )?(sizes?|dimensions|width|height|размер|ширина|высота)(?![^\W\d])\D*\d
    | (version|rows|columns|cell|speed)\W*\d
    | (field|grid|board|start|goal|finish|target|mines?|поле|старт|финиш|мина)
      [ :(]*-?\d+\ -?\d+\)?$
    | (trail|heading|facing)\W+(cells|edges|north|east|south|west|[nesw])$""",
    re.VERBOSE,
)


class MalformedError(InputError):
    """The file could be read, but its content does not fit the format."""


class Row(NamedTuple):
    """The words of one line. `strict` rows come from an answer that is being checked."""

    source: str
    line: int
    words: list[str]
    strict: bool = False

    def error(self, cause: str) -> MalformedError:
        return MalformedError(f"{self.source}, line {self.line}: {cause}.")

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Report a ValueError from the rules as an error in this line."""
        try:
            yield
        except ValueError as error:
            raise self.error(str(error).removesuffix(".")) from None

    def expect(self, shape: str, advice: str = "") -> None:
        """Require as many words as `shape` has, as in "X Y I J". `advice` ends the error."""
        if len(self.words) != len(shape.split()):
            cause = f"expected {shape!r}, but found {quoted(' '.join(self.words))}"
            raise self.error(f"{cause}. {advice}" if advice else cause)

    def number(self, index: int) -> int:
        word = self.words[index]
        if not (_STRICT_NUMBER if self.strict else _NUMBER).fullmatch(word):
            raise self.error(f"{quoted(word)} is not a whole number")
        # Python refuses to convert thousands of digits, so their count is looked at first.
        digits = word.partition(".")[0].lstrip("+-0") or "0"
        if len(digits) > _MAX_DIGITS:
            raise self.error(f"the number {quoted(word)} is too large")
        return -int(digits) if word.startswith("-") else int(digits)

    def is_title(self) -> bool:
        """Is this a heading, and not a row of data with a slip in it?"""
        names = [word for word in self.words if not _NUMBER.fullmatch(word)]
        return len(names) == len(self.words) or any(len(name) > 1 for name in names)

    def size(self) -> tuple[int, int] | None:
        """The width and the height, if the line is one such as "size 6 4" or "size: 6x4"."""
        if found := _SIZE.fullmatch(" ".join(self.words).lower()):
            sides = self._replace(words=list(found.groups()))
            return sides.number(0), sides.number(1)
        return None

    def refuse_setting(self, advice: str = "Remove it, or put # before it") -> None:
        """For a title that is to be skipped. Its writer must not believe that it is obeyed."""
        line = " ".join(self.words)
        if _SETTING.match(line.lower().lstrip("# ")):
            raise self.error(f"{quoted(line)} looks like a setting, and is not one here. {advice}")


class Text(NamedTuple):
    """A decoded file, and the name that messages call it by."""

    name: str
    content: str

    @classmethod
    def read(cls, path: FilePath, limit: int = SMALL_FILE) -> "Text":
        return cls.decode(*read_bytes(path, limit))

    @classmethod
    def decode(cls, name: str, data: bytes) -> "Text":
        name, content = printable(name), decode(data)
        if content is None:
            raise Row(name, 1, []).error(_UNRECOGNISED)
        if control := _CONTROL.search(content):
            line = content.count("\n", 0, control.start()) + 1
            raise Row(name, line, []).error(
                f"the control character {quoted(control[0])} is binary data, not text. "
                "Remove it, or save the file as plain text"
            )
        return cls(name, content)

    def empty(self) -> MalformedError:
        return MalformedError(f"{self.name}, line 1: the file is empty.")

    def rows(self) -> Iterator[Row]:
        """The lines that say something, however they are separated, spaced and commented."""
        for number, line in self.plain_lines():
            words = _WORD.findall(line.partition("#")[0])
            if words and not words[0].startswith(CODE_FENCE):
                yield Row(self.name, number, words)

    def plain_lines(self, *, with_spaces: bool = False) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number. Typographic characters are made plain.

        With `with_spaces`, only an empty line counts as blank.
        """
        for number, line in self._lines(_EMPTY_LINES if with_spaces else _BLANK_LINES):
            if not line.isascii():
                line = unicodedata.normalize("NFKC", line).replace("\u2212", "-")
            yield number, line

    def strict_rows(self) -> Iterator[Row]:
        """The lines of an answer: only spacing and trailing blank lines are forgiven."""
        for expected, (number, line) in enumerate(self._lines(), 1):
            if number != expected:
                blank = Row(self.name, expected, [])
                raise blank.error("an answer may have no blank line, except at its end")
            yield Row(self.name, number, line.split(), strict=True)

    def _lines(self, blank: re.Pattern[str] = _BLANK_LINES) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number. A run of blank lines is one step."""
        content = self.content if self.content.isascii() else _INVISIBLE.sub("", self.content)
        content = content.rstrip().replace("\r\n", "\n").replace("\r", "\n")
        number = 0
        for block, blank_lines in _blocks(content, blank):
            for line in io.StringIO(block):
                number += 1
                if len(line) > MAX_LINE and len(line.removesuffix("\n")) > MAX_LINE:
                    cause = f"longer than the limit of {MAX_LINE} characters"
                    raise Row(self.name, number, []).error(cause)
                yield number, line
            number += blank_lines


def _blocks(content: str, blank: re.Pattern[str]) -> Iterator[tuple[str, int]]:
    """Each run of lines that are not blank, and the count of blank lines after it."""
    start = 0
    for gap in blank.finditer(content):
        yield content[start : gap.start()], gap[0].count("\n")
        start = gap.end()
    yield content[start:], 0


def parse_counted(
    text: Text, noun: str, limit: int, parse: Callable[[Row], Item], *, strict: bool = False
) -> list[Item]:
    """Read the shape that the statements share: a count, then that many lines."""
    rows = text.strict_rows() if strict else text.rows()
    header = next(rows, None) if strict else skip_titles(rows, noun)
    if header is None:
        raise text.empty()
    return parse_items(header, rows, noun, limit, parse)


def parse_items(
    header: Row, rows: Iterator[Row], noun: str, limit: int, parse: Callable[[Row], Item]
) -> list[Item]:
    """The items of `rows`, which must be as many as the `header` says."""
    count = read_count(header, noun, limit)
    items: list[Item] = []
    for row in rows:
        if len(items) == count:
            raise row.error(f"one line too many: the count on line {header.line} is {count}")
        items.append(parse(row))
    if len(items) < count:
        raise header.error(f"the count of {noun} is {count}, but the file lists {len(items)}")
    return items


def read_count(row: Row, noun: str, limit: int) -> int:
    if len(row.words) != 1:
        raise row.error(f"expected the count of {noun}, but found {quoted(' '.join(row.words))}")
    count = row.number(0)
    if count < 0:
        raise row.error(f"the count of {noun} cannot be negative")
    if count > limit:
        raise row.error(f"{count} {noun} are past the limit of {limit}")
    return count


def skip_titles(
    rows: Iterator[Row], noun: str, on_title: Callable[[Row], None] = Row.refuse_setting
) -> Row | None:
    """The row with the count, or None in an empty file. `on_title` sees each row before it."""
    title = None
    for row in rows:
        if row.is_title():
            title = row
            on_title(row)
        elif title is None or len(row.words) == 1:
            return row
        else:
            break
    if title:
        # No count came, so what passed for a title stands in its place.
        found = quoted(" ".join(title.words))
        raise title.error(f"expected the count of {noun}, a whole number, but found {found}")
    return None
