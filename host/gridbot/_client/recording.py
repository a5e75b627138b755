"""Making recordings of what a board sends: while it drives, and from before its last fault."""

import math
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gridbot._client.connection import Connection
from gridbot._client.errors import InvalidReplyError, RefusedError, decode_reply
from gridbot._client.session import State
from gridbot._errors import BoardError
from gridbot._games.recording import Recording, Sample
from gridbot._text.files import FilePath, require_place
from gridbot_core.protocol import frame, refusals, states, verbs
from gridbot_core.protocol import sample_lines as layout
from gridbot_core.protocol.messages import RECORDS, Status

_UNWIRED_CELL_MM = 100  # A robot with no motors has no size.
_GIVE_A_STATUS = (verbs.POLL, verbs.QUEUE, verbs.START, verbs.RESUME, verbs.STOP)
_FAULT_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_LATEST_MS = 60_000  # A sample that seems later still is from a clock that has wrapped.
_MDEG = 180_000 / math.pi  # in a radian
RATE_MDEG_S = _MDEG * 100 / 65536  # for each unit of a board's rate of turn


def read_last_fault(link: Connection) -> Recording | None:
    if not link.supports(RECORDS):
        return None
    samples, offset = [], 0
    try:
        while words := link.request(f"{verbs.FAULT} {offset}"):
            samples.append(decode_reply(lambda words: decode_sample(words[0].encode()), words))
            offset += len(words[0]) + 1
    except RefusedError as refusal:
        if refusal.reason == refusals.MISSING:
            return None
        raise
    if not samples:
        raise InvalidReplyError
    series = _Series()
    for sample in samples:
        if sample.run == samples[-1].run:
            series.add(sample, sample.time_ms)
    return series.recording


@contextmanager
def recording_of(link: Connection, path: FilePath | None) -> Iterator[Recording]:
    recorder = Recorder(link, path)
    try:
        yield recorder.recording
    finally:
        recorder.close()


class Recorder:
    """Listens to a connection from now until either is closed, and then writes the file."""

    def __init__(self, link: Connection, path: FilePath | None) -> None:
        if path is not None:
            require_place(path)
        self._link, self._path = link, path
        self._has_motors = link.supports(RECORDS)
        self._lines = frame.Lines()
        self._series = _Series()
        self.recording = self._series.recording
        self._asked_in = ""  # the session in which the board was told to send its samples
        self._ended_run: int | None = None
        link.listeners.append(self)

    def before_request(self) -> None:
        session = self._link.session
        if self._has_motors and session.state is State.IDLE and self._asked_in != session.replaces:
            self._asked_in = session.replaces
            self._link.request(f"{verbs.RECORD} 1")

    def take_data(self, data: bytes) -> None:
        for line in self._lines.feed(data):
            self._take_line(line)

    def take_reply(self, request: str, words: list[str]) -> None:
        """A robot with no motors sends no samples, and is wherever its status says."""
        if request == f"{verbs.SCRIPT} {verbs.NEXT}":
            words = words[1:]
        elif request.partition(" ")[0] not in _GIVE_A_STATUS:
            return
        if self._has_motors:
            return
        status = decode_reply(Status.decode, words)
        if status.state in states.OUTCOMES:
            if status.run == self._ended_run or not self.recording.samples:
                return
            self._ended_run = status.run
        if status.state not in (states.IDLE, states.COUNTDOWN):
            size = _UNWIRED_CELL_MM
            sample = Sample(self._link.now(), status.run, status.x * size, status.y * size, size)
            self._series.add(sample, sample.time_ms)

    def close(self) -> None:
        """If the robot never moved there is nothing to write, and an earlier file stays."""
        link = self._link
        if self not in link.listeners:
            return
        try:
            # A board that is out of touch is not waited for.
            if self._asked_in and link.listeners == [self] and link.session.state is State.IDLE:
                with suppress(BoardError):
                    for word in link.request(f"{verbs.RECORD} 0", report_due=link.now()):
                        if self.recording.samples:
                            self._take_line(word.encode())
        finally:
            link.listeners.remove(self)
            if self._path is not None and self.recording.samples:
                self.recording.save(self._path)

    def _take_line(self, line: bytes) -> None:
        with suppress(ValueError):  # It is a frame, or the line has damaged it.
            self._series.add(
                decode_sample(line), self._link.now(), self._link.session.greeting.boot_id
            )


class _Series:
    """Makes a recording's time start at 0, and its runs at 1, whatever the board counts from."""

    def __init__(self) -> None:
        self.recording = Recording()
        self._last: Sample | None = None  # as the board gave it
        self._heard_at, self._boot_id = 0, ""

    def add(self, sample: Sample, now: int, boot_id: str = "") -> None:
        samples, last = self.recording.samples, self._last
        time_ms, run, corrections = 0, 1, None if sample.corrections is None else 0
        if last:
            passed, restarted = sample.time_ms - last.time_ms, boot_id != self._boot_id
            if restarted or passed < -_LATEST_MS:
                passed = max(now - self._heard_at, 1)
            elif passed < 0:
                return  # Its datagram was overtaken.
            elif sample._replace(fault=last.fault) == last:  # It has come twice.
                samples[-1] = samples[-1]._replace(fault=sample.fault)
                return
            time_ms, run = samples[-1].time_ms + passed, samples[-1].run
            if restarted or sample.run != last.run:
                run += 1
            elif sample.corrections is not None:
                corrections = (sample.corrections - (last.corrections or 0)) % 256
        samples.append(sample._replace(time_ms=time_ms, run=run, corrections=corrections))
        self._last, self._heard_at, self._boot_id = sample, now, boot_id


def decode_sample(line: bytes) -> Sample:
    """With the board's own counts of time, runs and corrections. It may raise ValueError."""
    end = layout.LINE_BYTES - 1
    digits = [character - layout.FIRST_DIGIT for character in line[1:end]]
    if len(line) < end or not line.startswith(layout.MARK) or min(digits) < 0 or max(digits) > 63:
        raise ValueError
    data = bytes(
        digits[at + place] | (digits[at + 3] >> 2 * place & 3) << 6
        for at in range(0, len(digits) - 2, 4)
        for place in range(3)
    )
    fault = line[end:].decode()
    if sum(digits[:-2]) != digits[-2] + 64 * digits[-1]:
        raise ValueError
    if fault and not _FAULT_NAME.fullmatch(fault):
        raise ValueError

    time_ms, run, cell_mm = struct.unpack_from(layout.HEAD, data)
    east, north, heading, along, aside, heading_error, corrections = struct.unpack_from(
        layout.POSE, data, layout.POSE_AT
    )
    motors = [
        _unless(layout.NO_RATE, value)
        for at in (layout.MOTORS_AT, layout.MOTORS_AT + layout.MOTOR_BYTES)
        for value in struct.unpack_from(layout.MOTOR.lower(), data, at)
    ]
    rate, range_mm, battery_mv = struct.unpack_from(layout.SENSORS, data, layout.SENSORS_AT)
    floor = [_unless(layout.NO_BYTE, value) for value in data[layout.FLOOR_AT :]]
    estimates = along != layout.NO_WORD
    values: list[object] = [
        *(time_ms, run, round(east / 10), round(north / 10), cell_mm),
        round(heading * 360_000 / 65536) if estimates else None,
        round(math.hypot(along, aside) / 10) if estimates else None,
        round(heading_error * _MDEG / 512) if estimates else None,
        *motors,
        None if rate == layout.NO_RATE else round(rate * RATE_MDEG_S),
        _unless(layout.NO_WORD, range_mm),
        _unless(layout.NO_WORD, battery_mv),
        *floor,
        corrections if estimates else None,
        fault or None,
    ]
    return Sample._make(values)


def _unless(absent: int, value: int) -> int | None:
    return None if value == absent else value
