"""Make exercises for the sapper."""

from random import Random

from gridbot._errors import InputError
from gridbot._games.arguments import field_size, whole_number
from gridbot._games.sapper.model import MAX_COMMANDS, SapperCommand, route_length
from gridbot._games.sapper.plan import plan_sapper
from gridbot._games.seeded_random import SeededRandom
from gridbot_core.rules.grid import DIRECTIONS, OPPOSITE, moved
from gridbot_core.rules.sapper import START

_LONGEST = 9  # short commands keep the trail on a worksheet, and make it cross itself
_TRIES = 50
_COMMANDS_TRIED = 6000  # in all, within a size


def generate_sapper(
    seed: int, *, commands: int = 12, size: tuple[int, int] | None = None
) -> list[SapperCommand]:
    """A first robot's program, the same for the same seed.

    From five commands on, it looks for a trail that crosses itself and so has a short cut.
    With a `size`, the trail stays on so many cells east and north, the start's included.
    """
    commands = whole_number(commands, "the count of commands")
    if not 0 <= commands <= MAX_COMMANDS:
        raise InputError(f"A program has 0 to {MAX_COMMANDS} commands, not {commands}.")
    if size is not None:
        return _best_within(SeededRandom("sapper", seed), commands, field_size(size))
    # Not a SeededRandom, which would give another exercise for a seed that is already in use.
    random = Random(f"sapper {seed}")
    for _ in range(_TRIES):
        program = _wander(random, commands)
        if commands < 5 or 0 < plan_sapper(program).length < route_length(program):
            break
    return program


def _wander(random: Random, commands: int) -> list[SapperCommand]:
    program = []
    choices = list("NESW")
    for _ in range(commands):
        direction = random.choice(choices)
        program.append(SapperCommand(direction, random.randint(1, _LONGEST)))
        choices = [turn for turn in "NESW" if turn not in (direction, OPPOSITE[direction])]
    return program


def _best_within(random: SeededRandom, commands: int, size: tuple[int, int]) -> list[SapperCommand]:
    """A trail on a small floor soon covers it, and its answer is then plain. So many are tried."""
    tries = max(_COMMANDS_TRIED // max(commands, 1), 1)
    best: list[SapperCommand] = []
    best_merits: tuple[bool, ...] = ()
    for _ in range(tries):
        program = _wander_within(random, commands, size)
        if (merits := _merits(program)) > best_merits:
            best, best_merits = program, merits
        if all(best_merits):
            break
    return best


def _merits(program: list[SapperCommand]) -> tuple[bool, ...]:
    """What makes an exercise worth solving, with the most important first."""
    plan = plan_sapper(program)
    has_short_cut = 0 < plan.length < route_length(program)
    needs_a_detour = plan.length > sum(plan.target)
    return has_short_cut, len(plan.commands) >= 3, needs_a_detour


def _wander_within(
    random: SeededRandom, commands: int, size: tuple[int, int]
) -> list[SapperCommand]:
    program = []
    cell, turns = START, list(DIRECTIONS)
    for _ in range(commands):
        x, y = cell
        room = {"N": size[1] - 1 - y, "E": size[0] - 1 - x, "S": y, "W": x}
        direction = random.pick([turn for turn in turns if room[turn]])
        cells = random.pick(range(1, min(room[direction], _LONGEST) + 1))
        program.append(SapperCommand(direction, cells))
        cell = moved(cell, direction, cells)
        turns = [turn for turn in DIRECTIONS if turn not in (direction, OPPOSITE[direction])]
    return program
