"""The worksheet for chips. The pupil deduces from another player's moves."""

from dataclasses import replace

from gridbot._games.chips.knowledge import Knowledge
from gridbot._games.chips.transcript import Transcript, checked_transcript
from gridbot._render.pictures.chips import draw_chips
from gridbot._render.pictures.picture import Picture, scene_of
from gridbot._render.worksheets.sheet import worksheet
from gridbot._text.wording import large_count_of

_RULES = """\
Two chips are hidden on different cells of one board, {n} cells wide and {n} high. It is drawn
twice here, once for each chip.

A player tries to move a chip by one cell: U is up (y + 1), D is down, R is right (x + 1) and L is
left. The chip moves, unless the edge of the board or the other chip is in the way. Then it is
blocked, and stays where it is.
"""


def chips_worksheet(transcript: Transcript, *, title: str = "Chips") -> Picture:
    """A sheet to print, with the rules, a game's moves and replies, and an empty board."""
    transcript = checked_transcript(transcript)
    n, moves = transcript.n, transcript.moves
    empty = scene_of(draw_chips(Transcript(n), title=title, deductions=False))
    if Knowledge(n, moves).certain():
        question = "Where did each chip start? Cross out the cells that the replies rule out."
        blanks = ["Chip 1 started on:", "Chip 2 started on:"]
    else:
        question = "These moves do not settle it. Mark every cell where each chip may have started."
        blanks = ["The move that you would try next:"]
    made = large_count_of(len(moves), "move")
    return worksheet(
        replace(empty, caption=f"{n} x {n} board, {made}: find where the chips started."),
        rules=_RULES.format(n=n),
        data_heading="The moves and their replies, in order" if moves else "No move was made.",
        data=[
            f"{rank}. chip {chip} {direction} {'moved' if moved else 'blocked'}"
            for rank, (chip, direction, moved) in enumerate(moves, 1)
        ],
        question=question,
        blanks=blanks,
    )
