"""host sim"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

import click

import gridbot
from gridbot._cli.options import world_option
from gridbot._cli.output import say
from gridbot._cli.paths import PROFILE
from gridbot._cli.picture import check_track_picture, picture_option, save_picture

if TYPE_CHECKING:
    from gridbot._games.world.track import Track


@click.command(epilog="Example: host sim --board gantry")
@click.option(
    "--board",
    type=PROFILE,
    metavar="NAME|FILE",
    help="Simulate the robot of this profile, with its motors and sensors.",
)
@click.option(
    "--socket",
    "loopback",
    is_flag=True,
    help="Serve on a local socket instead of a pseudo-terminal. Windows always does.",
)
@click.option(
    "--rehearse",
    type=click.IntRange(0),
    metavar="SEED",
    help="Give the robot random flaws, treat it as a physical robot, and print where it really is.",
)
@world_option
@picture_option
def sim(
    board: str | None, loopback: bool, rehearse: int | None, world: str | None, picture: str | None
) -> None:
    """Serve a simulated board until Ctrl-C.

    The first line of output is its port, which other commands can use, one at a time. Enter
    presses its button. With --world it shows the robot's track, and --picture saves the track
    of the last run when the simulation ends.
    """
    from gridbot._sim.board import SimBoard
    from gridbot._sim.serve import DefaultServer, LoopbackServer, serve

    check_track_picture(picture, world)
    if rehearse is not None and board is None:
        raise click.UsageError("--rehearse needs a robot's profile. Add one, such as --board xrp.")
    shown = None if world is None else gridbot.read_world(world)
    profile = None if board is None else gridbot.load_profile(board).for_board()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that its files are removed
    if sys.platform != "win32":
        # In the background, reading the terminal then fails instead of suspending the board.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    robot = None
    if profile and rehearse is not None:
        from gridbot._sim.rehearsal import RehearsalRobot

        robot = RehearsalRobot(profile, rehearse, click.echo)
    with closing(SimBoard(robot or profile)) as simulated:
        if shown:
            simulated.robot.enter(shown)
        server = LoopbackServer() if loopback else DefaultServer()
        click.echo(server.port)
        if robot:
            say(f"Serving a robot with flaws. Try: host calibrate --port {server.port}")
        else:
            say(f"Serving a simulated board. Try: host demo --port {server.port}")
        press = simulated.robot.press_button
        threading.Thread(target=_on_each_enter, args=(press,), daemon=True).start()
        with _showing(shown, simulated.robot.track, server.port, picture):
            serve(simulated, server)


@contextmanager
def _showing(
    world: "gridbot.World | None", track: "Track", port: str, picture: str | None
) -> Iterator[None]:
    if world is None:
        yield
        return
    from gridbot._render.live.watch import watching
    from gridbot._render.live.world import WorldView

    try:
        with watching(WorldView(world, f"Port: {port}")) as show:
            track.on_step = lambda _: show(track.steps())
            yield
    finally:
        if picture:
            save_picture(picture, gridbot.draw_world(world, track.steps()))


def _on_each_enter(press: Callable[[], None]) -> None:
    with suppress(OSError):
        while typed := os.read(0, 256):
            if b"\n" in typed:
                press()
