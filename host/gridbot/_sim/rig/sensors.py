"""Bumpers, the sonar and the mine input, as their lines show them."""

from math import cos, radians, sin

from .flaws import chance_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .bodies import Body
    from .chip import Chip, Line
    from .flaws import Flaws

BUMPER_GIVE_MM = 5  # between the switch closing and the robot being held up
_BUMPER_ARC = cos(radians(75))  # to each side of straight ahead, on a wheeled robot
_BUMPERS_OVERLAP = sin(radians(20))  # by which each of two reaches past straight ahead
# The HC-SR04's sheet gives its range and 15 degrees, which is taken to be to each side.
BLIND_MM, _RANGE_MM = 20, 4000
_CONE = [radians(degrees) for degrees in range(-15, 16, 5)]
_FALSE_ECHO_MM = 1000  # the furthest
_FREE_US, _PRESSED_US, _DARK_US = 400, 800, 3000
_ECHO_DELAY_US, _NO_ECHO_US = 450, 38_000


class Sensors:
    def __init__(
        self, profile: "dict[str, Any]", chip: "Chip", body: "Body", flaws: "Flaws"
    ) -> None:
        self._chip, self._body, self._flaws = chip, body, flaws
        self._chance = chance_for(flaws.seed, 2)
        bumper = profile.get("bumper", {"pins": []})
        for index, number in enumerate(bumper["pins"]):
            side = 2 * index - 1 if len(bumper["pins"]) == 2 else 0
            self._add_bumper(chip.line(number), side, bumper.get("emitter"))
        if "sonar" in profile:
            self._trigger = chip.line(profile["sonar"]["trigger"])
            self._echo = chip.line(profile["sonar"]["echo"])
            self._trigger.listener = self._on_trigger
            self._rose_us: int | None = None
            self._pinged_us = 0
        if "mine" in profile:
            mine = profile["mine"]
            chip.line(mine["pin"]).reader = lambda: int(self._on_mine() == mine["active_high"])

    def _add_bumper(self, line: "Line", side: int, emitter: int | None) -> None:
        def drain_us() -> int:
            if not self._chip.line(emitter or 0).mean():
                return _DARK_US
            return _PRESSED_US if self._bumped(side) else _FREE_US

        if emitter is None:
            line.reader = lambda: int(not self._bumped(side))
        else:
            line.drain_us = drain_us

    def _bumped(self, side: int) -> bool:
        """`side` is -1 for the left of two bumpers, and 1 for the right."""
        body = self._body
        for _, east, north, _ in body.world.contacts(body, BUMPER_GIVE_MM):
            ahead = east * sin(body.heading) + north * cos(body.heading)
            right = east * cos(body.heading) - north * sin(body.heading)
            if not body.faces_forward or (ahead > _BUMPER_ARC and side * right > -_BUMPERS_OVERLAP):
                return True
        return False

    def _on_mine(self) -> bool:
        body, reach = self._body, self._body.world.mine_mm
        return any(max(abs(body.x - x), abs(body.y - y)) < reach for x, y in body.world.mines)

    def _on_trigger(self) -> None:
        chip, rose_us = self._chip, self._rose_us
        self._rose_us = chip.now_us if self._trigger.level else None
        if self._trigger.level or rose_us is None:
            return
        if chip.now_us - rose_us < 10:
            chip.violate("TRIG high too briefly")
        if chip.now_us - self._pinged_us < 59_000:
            chip.violate("pings too close together")
        self._pinged_us = chip.now_us
        mm = self._echo_mm()
        echo_us = round(mm * 5.8) if BLIND_MM <= mm <= _RANGE_MM else _NO_ECHO_US
        chip.after(_ECHO_DELAY_US, lambda: chip.signal(self._echo, 1))
        chip.after(_ECHO_DELAY_US + echo_us, lambda: chip.signal(self._echo, 0))

    def _echo_mm(self) -> float:
        body, flaws, chance = self._body, self._flaws, self._chance
        x, y = body.nose()
        strays = chance.random() < flaws.stray_echoes
        least_square = 0 if strays else cos(radians(flaws.sonar_slant)) - 1e-9
        mm = 2.0 * _RANGE_MM
        for off in _CONE:
            hit_mm, square = body.world.first_hit(x, y, body.heading + off, body)
            if hit_mm < mm and square >= least_square:
                mm = hit_mm
        if chance.random() < flaws.lost_echoes:
            mm = 2.0 * _RANGE_MM
        if chance.random() < flaws.false_echoes:
            mm = min(mm, BLIND_MM + chance.random() * _FALSE_ECHO_MM)
        return mm * flaws.sonar_scale + flaws.sonar_noise_mm * chance.normal()
