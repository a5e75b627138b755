"""A sapper's program and mines, for a board."""

from functools import cached_property

from gridbot._games.job import Job
from gridbot._games.route import Route
from gridbot._games.sapper.formats import mine_cells, sapper_commands, sapper_text
from gridbot._games.sapper.model import SapperCommand, sapper_route
from gridbot_core.protocol.fields import decode_command, encode_command, encode_numbers


class SapperJob(Job):
    game = "sapper"
    reports = True

    def __init__(self, program: object, mines: object = ()) -> None:
        self.program = sapper_commands(program)
        self.things = sorted(encode_numbers(mine) for mine in mine_cells(mines))
        self.commands = [encode_command(direction, [cells]) for direction, cells in self.program]

    @staticmethod
    def read_reports(words: list[str]) -> tuple[list[SapperCommand], Route]:
        decoded = (decode_command(word, 1) for word in words)
        commands = [SapperCommand(direction, cells) for direction, (cells,) in decoded]
        return commands, sapper_route(commands)

    @staticmethod
    def write_reports(reports: list[SapperCommand]) -> str:
        return sapper_text(reports)

    @cached_property
    def route(self) -> Route:
        return sapper_route(self.program)
