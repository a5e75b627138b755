"""A boat's program and radars, for a board."""

from functools import cache, cached_property

from gridbot._games.boat.formats import as_field, boat_commands
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.voyage import boat_route, sail
from gridbot._games.job import FreeJob, Job
from gridbot._games.route import Cell, Route
from gridbot_core.protocol import states
from gridbot_core.protocol.fields import encode_command, encode_numbers
from gridbot_core.rules.radar import FULL_SIZE, on_field


class BoatJob(Job):
    game = "boat"

    def __init__(self, program: object, field: object) -> None:
        self._program, self._field = boat_commands(program), as_field(field)
        self.goal = self._field.goal
        if self._field.size != FULL_SIZE:
            self.size = self._field.size
        self.things = [encode_numbers(radar.numbers()) for radar in self._field.radars]

        @cache  # A long voyage repeats a few thousand commands.
        def word(command: BoatCommand) -> str:
            return encode_command(command.direction, [command.x, command.y])

        self.commands = [word(command) for command in self._program]

    def failure(self) -> str | None:
        voyage = sail(self._field, self._program)
        return None if voyage.outcome == states.ARRIVED else voyage.reason

    @cached_property
    def route(self) -> Route:
        return boat_route(self._program, self._field)


class SailJob(FreeJob):
    """Plain driving among a field's radars."""

    game = "sail"

    def __init__(self, field: Field, direction: str, cells: int) -> None:
        super().__init__(direction, cells)
        setting = BoatJob([], field)
        self.goal, self.size, self.things = setting.goal, setting.size, setting.things

    def has_cell(self, cell: Cell) -> bool:
        return on_field(*cell, self.size or FULL_SIZE)
