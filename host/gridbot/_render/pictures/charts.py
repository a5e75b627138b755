"""A recording's values over time: charts one above another, with one cursor through them all."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

from gridbot._games.recording import Sample
from gridbot._games.route import Point
from gridbot._render.pictures.markup import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    escape,
    stroke,
    tag,
    text,
)
from gridbot._text.wording import decimal_text

_LEFT, _RIGHT, _BOTTOM = 48, 14, 44
_TITLE = 21  # the height of a chart's heading
_TALLEST = 150
_COLOURS = (BLUE, AMBER, GREEN, "#8a3ffc", "#0e8f9e", INK)


class Curve(NamedTuple):
    label: str
    column: str
    per_unit: int = 1  # what the column is divided by


class Chart(NamedTuple):
    title: str
    least_span: float  # so that noise does not fill it
    curves: tuple[Curve, ...]


def _motor(side: str) -> Chart:
    curves = Curve("speed", f"{side}_speed_mm_s"), Curve("target", f"{side}_target_mm_s")
    return Chart(f"{side.title()} motor, mm/s", 50, curves)


_CHARTS = (
    Chart(
        "Likely error",
        5,
        (Curve("mm", "error_mm"), Curve("degrees", "heading_error_mdeg", 1000)),
    ),
    _motor("left"),
    _motor("right"),
    Chart(
        "Duty, %", 20, (Curve("left", "left_duty_percent"), Curve("right", "right_duty_percent"))
    ),
    Chart("Gyro, degrees/s", 10, (Curve("", "gyro_mdeg_s", 1000),)),
    Chart("Range, mm", 100, (Curve("", "range_mm"),)),
    Chart("Floor", 50, tuple(Curve(f"{n}:", f"floor_{n}") for n in range(1, 7))),
    Chart("Battery, V", 1, (Curve("", "battery_mv", 1000),)),
)
# For a robot that measures none of those.
_POSITION = Chart("Position, mm", 100, (Curve("x", "x_mm"), Curve("y", "y_mm")))


class Charts:
    """The text of each value at the `shown` samples is added to `series`."""

    def __init__(
        self,
        samples: Sequence[Sample],
        shown: Sequence[Sample],
        size: Point,
        series: list[list[str]],
    ) -> None:
        self._samples, self._shown, self._series = samples, shown, series
        self._right, self._height = size[0] - _RIGHT, size[1] - _BOTTOM
        self._end = samples[-1].time_ms / 1000
        self._per_second = (self._right - _LEFT) / (self._end or 1)

    def draw(self) -> str:
        """A curve that the robot cannot measure is left out."""
        measured = [chart._replace(curves=self._measured(chart)) for chart in _CHARTS]
        drawn = [chart for chart in measured if chart.curves] or [_POSITION]
        each = min(self._height / len(drawn), _TALLEST)
        bottom = each * len(drawn)
        parts = [self._chart(chart, each * row, each) for row, chart in enumerate(drawn)]
        parts.append(self._time_axis(bottom))
        xs = dict.fromkeys(round(self._x(it.time_ms)) for it in self._samples if it.corrections)
        parts.append(stroke("".join(f"M{x} {bottom:.0f}v5" for x in xs), AMBER, 2))
        faults = (self._x(sample.time_ms) for sample in self._samples if sample.fault)
        parts.append(stroke("".join(f"M{x:.1f} {_TITLE}V{bottom:.0f}" for x in faults), RED, 3))
        line = f"M{_LEFT} {_TITLE}V{bottom + 5:.0f}"
        parts.append(stroke(line, INK, 1, data_cursor=f"{self._per_second:.6g}", display="none"))
        area = {"x": _LEFT, "y": 0, "width": self._right - _LEFT, "height": bottom}
        parts.append(tag("rect", fill="none", pointer_events="all", data_timeline="", **area))
        return "".join(parts)

    def _measured(self, chart: Chart) -> tuple[Curve, ...]:
        """A stepper motor's duty is always 0."""
        absent = (None, 0) if chart.title.startswith("Duty") else (None,)
        return tuple(
            curve
            for curve in chart.curves
            if any(getattr(sample, curve.column) not in absent for sample in self._samples)
        )

    def _x(self, time_ms: int) -> float:
        return _LEFT + time_ms / 1000 * self._per_second

    def _chart(self, chart: Chart, top: float, height: float) -> str:
        values = [[_value(it, curve) for it in self._samples] for curve in chart.curves]
        known = [value for curve in values for value in curve if value is not None]
        low = math.floor(min(0, *known))
        high = math.ceil(max(low + chart.least_span, 0, *known))
        upper, lower = top + _TITLE, top + height - 1
        per_unit = (lower - upper - 4) / (high - low)
        zero = lower - 2 + low * per_unit

        box = f"M{_LEFT} {upper:.1f}H{self._right:.1f}V{lower:.1f}H{_LEFT}Z"
        parts = [tag("path", d=box, fill="#f4f7fa")]
        parts.append(stroke(f"M{_LEFT} {zero:.1f}H{self._right:.1f}", "#c9d3dd", 1))
        for y, value in ((upper + 9, high), (lower - 1, low)):
            parts.append(
                text(_LEFT - 5, y, str(value), text_anchor="end", fill=MUTED, font_size=11)
            )
        readouts = []
        for curve, colour, each in zip(chart.curves, _COLOURS, values, strict=False):
            ys = (None if value is None else zero - value * per_unit for value in each)
            parts.append(stroke("".join(self._lines(ys)), colour, 1.4))
            readouts.append(self._readout(curve, colour))
        parts.append(text(_LEFT, upper - 4, chart.title, font_weight="bold"))
        parts.append(tag("text", *readouts, x=self._right - 20, y=upper - 4, text_anchor="end"))
        return "".join(parts)

    def _lines(self, ys: Iterable[float | None]) -> Iterator[str]:
        """A line breaks where there is no value. Of each pixel's values, the extremes are kept."""
        points = zip((self._x(sample.time_ms) for sample in self._samples), ys, strict=True)
        for is_gap, stretch in groupby(points, lambda point: point[1] is None):
            if is_gap:
                continue
            kept = []
            for _, group in groupby(stretch, lambda point: int(point[0])):
                in_pixel = [(x, y or 0) for x, y in group]
                by_height = sorted(in_pixel, key=lambda point: point[1])
                kept += sorted({by_height[0], by_height[-1], in_pixel[-1]})
            yield "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in kept) + "h0"

    def _readout(self, curve: Curve, colour: str) -> str:
        values = (_value(sample, curve) for sample in self._shown)
        places = 0 if curve.per_unit == 1 else 1
        texts = ["none" if value is None else f"{value:z.{places}f}" for value in values]
        shown = tag("tspan", texts[-1], font_weight="bold", data_text=len(self._series))
        self._series.append(texts)
        return tag("tspan", escape(curve.label + " "), shown, fill=colour, dx=12)

    def _time_axis(self, bottom: float) -> str:
        rounds = (first * 10**power for power in count(-2) for first in (1, 2, 5))
        tick = next(seconds for seconds in rounds if seconds * self._per_second >= 50)
        labels = [
            text(_LEFT + at * self._per_second, bottom + 18, decimal_text(at))
            for at in (tick * n for n in range(int(self._end / tick) + 1))
        ]
        labels.append(text((_LEFT + self._right) / 2, bottom + 35, "time (s)"))
        return tag("g", *labels, fill=MUTED, font_size=12, text_anchor="middle", data_axes="")


def _value(sample: Sample, curve: Curve) -> float | None:
    value: int | None = getattr(sample, curve.column)
    return None if value is None else value / curve.per_unit
