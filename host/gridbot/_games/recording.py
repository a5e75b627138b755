"""A recording of a robot's runs, and its CSV file.

Every value is a whole number, which a spreadsheet of any country reads as one. The format's version
is a column, since a spreadsheet keeps nothing else in its place.
"""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridbot._text.decoding import decode
from gridbot._text.files import FilePath, file_error, read_bytes, write_whole
from gridbot._text.quoting import quoted
from gridbot_core import versions

_VERSION = "gridbot_recording"

_LARGEST_FILE = 128 * 2**20
# As a spreadsheet may show one: 12345, 12,345.00 or 12 345,0.
_WHOLE_NUMBER = re.compile(
    r"(?P<whole>[-+]?(\d{1,12}|[1-9]\d{0,2}(?P<group>[,.'\s])\d{3}((?P=group)\d{3}){0,2}))"
    r"((?!(?P=group))[.,](0|00|0000+))?"
)
_WITH_EXPONENT = re.compile(r"[-+]?\d([.,]\d+)?[eE]\+?0?\d")
# Semicolons go with a decimal comma. There 1,234 is no whole number, nor is 1.234 among commas.
_FRACTIONS = {";": re.compile(r"[-+]?\d+,\d{3}"), ",": re.compile(r"[-+]?\d+\.\d{3}")}


class Sample(NamedTuple):
    """One moment. What the robot cannot measure is None, as is a range with no echo.

    The pose is the robot's own estimate, east and north of the run's start, with angles clockwise
    from north in thousandths of a degree. The errors are standard deviations. A gantry's left is
    its x axis. `corrections` counts those since the sample before.
    """

    time_ms: int
    run: int
    x_mm: int
    y_mm: int
    cell_mm: int
    heading_mdeg: int | None = None
    error_mm: int | None = None
    heading_error_mdeg: int | None = None
    left_target_mm_s: int | None = None
    left_speed_mm_s: int | None = None
    left_duty_percent: int | None = None
    right_target_mm_s: int | None = None
    right_speed_mm_s: int | None = None
    right_duty_percent: int | None = None
    gyro_mdeg_s: int | None = None
    range_mm: int | None = None
    battery_mv: int | None = None
    floor_1: int | None = None
    floor_2: int | None = None
    floor_3: int | None = None
    floor_4: int | None = None
    floor_5: int | None = None
    floor_6: int | None = None
    corrections: int | None = None
    fault: str | None = None


_REQUIRED = [name for name in Sample._fields if name not in Sample._field_defaults]


@dataclass
class Recording:
    """The samples of one or more runs, in the order of time."""

    samples: list[Sample] = field(default_factory=list, repr=False)

    @property
    def fault(self) -> str | None:
        """The name of the last fault in it."""
        return next((sample.fault for sample in reversed(self.samples) if sample.fault), None)

    @property
    def seconds(self) -> float:
        return (self.samples[-1].time_ms - self.samples[0].time_ms) / 1000 if self.samples else 0

    def between(self, start: float | None, end: float | None) -> "Recording":
        """The samples from one second to another. None leaves that end open."""
        first, last = 1000 * (start or 0), math.inf if end is None else 1000 * end
        return Recording([sample for sample in self.samples if first <= sample.time_ms <= last])

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow((*Sample._fields, _VERSION))
        writer.writerows((*sample, versions.RECORDING) for sample in self.samples)
        return text.getvalue()

    def save(self, path: FilePath) -> None:
        write_whole(path, self.csv())


def read_recording(path: FilePath) -> Recording:
    """Read a recording's CSV file, also after a spreadsheet has sorted it or added to it."""
    name, data = read_bytes(path, _LARGEST_FILE)
    return parse_recording(name, decode(data) or "")


def parse_recording(name: str, text: str) -> Recording:
    samples = []
    for number, cells, fraction in _rows(name, text):
        try:
            samples.append(_sample(cells, fraction))
        except ValueError as error:
            raise file_error(name, f"line {number}: {error}") from None
    return Recording(sorted(samples, key=lambda sample: sample.time_ms))


def _rows(name: str, text: str) -> Iterator[tuple[int, dict[str, str], re.Pattern[str] | None]]:
    """Each row that is not blank, with the number of its line and the form of a fraction."""
    head = re.search(rf"(?im)^.*\b{_VERSION}\b.*", text := re.sub(r"\r\n?", "\n", text))
    if not head:
        raise file_error(
            name,
            f"not a recording, since it has no column {_VERSION}. A spreadsheet must save it"
            " as CSV",
        )
    lines_before = text.count("\n", 0, head.start())
    delimiter = max(",;\t|", key=head[0].count)
    rows = csv.reader(io.StringIO(text[head.start() :]), delimiter=delimiter, skipinitialspace=True)
    try:
        columns = [cell.strip().lower() for cell in next(rows)]
        for column in (*_REQUIRED, _VERSION):
            if column not in columns:
                raise file_error(name, f"the column {column} is missing")
        for column in Sample._fields:
            if columns.count(column) > 1:
                raise file_error(name, f"there are two columns {column}. Rename one")
        for row in rows:
            cells = dict(zip(columns, map(str.strip, row), strict=False))
            if any(cells.get(column) for column in (*Sample._fields, _VERSION)):
                yield lines_before + rows.line_num, cells, _FRACTIONS.get(delimiter)
    except csv.Error as error:
        raise file_error(name, f"line {lines_before + rows.line_num}: {error}") from None


def _sample(cells: dict[str, str], fraction: re.Pattern[str] | None) -> Sample:
    for column in (*_REQUIRED, _VERSION):
        if not cells.get(column):
            raise ValueError(f"{column} is empty. Delete the row, if it is no sample")
    if (version := _whole_number(cells, _VERSION, fraction)) != versions.RECORDING:
        raise ValueError(f"this gridbot cannot read version {version} of the format. Upgrade it")
    values: dict[str, Any] = {
        column: _whole_number(cells, column, fraction)
        for column in Sample._fields[:-1]
        if cells.get(column)
    }
    if values["cell_mm"] <= 0:
        raise ValueError("cell_mm must be above 0")
    return Sample(**values, fault=cells.get("fault") or None)


def _whole_number(cells: dict[str, str], column: str, fraction: re.Pattern[str] | None) -> int:
    text = cells[column].replace("\u2212", "-")
    if _WITH_EXPONENT.fullmatch(text):
        return round(float(text.replace(",", ".")))
    match = _WHOLE_NUMBER.fullmatch(text)
    if not match or (fraction and fraction.fullmatch(text)):
        raise ValueError(f"{column} must be a whole number, not {quoted(cells[column])}")
    return int(re.sub(r"[^-\d]", "", match["whole"]))
