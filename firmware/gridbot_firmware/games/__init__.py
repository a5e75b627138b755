"""What a step means in each game that moves the robot. A game knows nothing of pins."""

from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.messages import NewRun
    from gridbot_firmware.games.base import Game

# Each is the name of a module here, with a function `make`.
GAMES = ("boat", "free", "sail", "sapper")


def make_game(request: "NewRun") -> "Game":
    if request.game not in GAMES:
        raise ValueError
    game: Game = load("games." + request.game).make()
    if request.size:
        game.set_size(*request.size)
    return game
