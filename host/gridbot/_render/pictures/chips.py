"""A game of chips: a board for each chip, and the cells where it may have started."""

from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot._games.chips.transcript import Transcript, checked_transcript
from gridbot._games.route import Cell
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import (
    AMBER,
    BLUE,
    INK,
    MUTED,
    WHITE,
    shifted,
    stroke,
    tag,
    text,
)
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Command, Layers, Piece, Scene, check_labels
from gridbot._text.wording import large_count_of, sentence
from gridbot_core.rules.chips import ACCEPTED, MOVES

_COLOURS = (BLUE, AMBER)
_TINTS = ("#a9c9f5", "#fbd29b")
_BOARD = 380  # pixels
_ROOMY = 22  # pixels. A cell of this size has room for a move's number.
_SAMPLE_TILE = "M-8-8H8V8H-8Z"


def draw_chips(transcript: Transcript, *, title: str = "Chips", deductions: bool = True) -> Picture:
    """Draw what each reply of a game ruled out and, where their start is known, the chips.

    Without `deductions` the picture tells nothing that the jury has not said.
    """
    check_labels(title)
    transcript = checked_transcript(transcript)
    n, moves = transcript.n, transcript.moves
    history, counts, certain = _deduce(transcript) if deductions else ([], [], None)
    starts = transcript.chips or certain
    commands, ends = _commands(transcript, starts or ((0, 0), (0, 0)))

    plot = Plot((1, 1), (n, n), _BOARD, (0, 24))
    boards = Layers(), Layers()
    for chip, board in enumerate(boards):
        x, y = plot.pixel(((n + 1) / 2, n + 0.5))
        name = text(0, -10, f"Chip {chip + 1}", text_anchor="middle", font_weight="bold")
        board.add(shifted(x, y, name, data_mark=""))
        if deductions:
            _draw_deductions(board, plot, chip, [cells[chip] for cells in history])
        # An empty board has dark lines, which a printer does not lose.
        board.add(plot.grid(WHITE if deductions else "#8b97a4", tiles=True))
        board.add(plot.axes("x (right)", "y (up)"))
        _draw_wrong_answer(board, plot, chip, transcript, starts)
        if starts:
            _draw_way(board, plot, chip, commands, starts[chip], ends[chip])
            _draw_chips(board, plot, chip, ends)

    facts = [_facts(n, move, counts) for move in range(len(moves) + 1)]
    scene = Scene(
        title=title,
        caption=" ".join([facts[-1], *_ending(transcript)]),
        captions=facts[:-1],
        failed=transcript.verdict not in (None, ACCEPTED),
        blames_command=False,
        plot=plot,
        panels=2,
        layers=_side_by_side(boards, plot.width),
        unit="moves",
        end=len(moves),
        heading="Moves",
        commands=commands,
        begun=len(moves),
        marks_finished=True,
        pieces=[Piece(f"chip {c + 1}", start) for c, start in enumerate(starts or ())],
    )
    return Picture(scene)


def _deduce(
    transcript: Transcript,
) -> tuple[list[tuple[set[Cell], set[Cell]]], list[int], Placement | None]:
    """The possible cells and the number of placements, before the first move and after each.

    Last comes the placement, if only one is left in the end.
    """
    knowledge = Knowledge(transcript.n)
    history, counts = [knowledge.cells()], [knowledge.count()]
    for move in transcript.moves:
        knowledge.learn(*move)
        history.append(knowledge.cells())
        counts.append(knowledge.count())
    return history, counts, knowledge.certain()


def _commands(transcript: Transcript, starts: Placement) -> tuple[list[Command], list[Cell]]:
    """The moves, and the cells where they leave the chips."""
    commands, cells = [], list(starts)
    for chip, direction, moved in transcript.moves:
        x, y = cells[chip - 1]
        dx, dy = MOVES[direction] if moved else (0, 0)
        words = f"chip {chip} {direction}: {'moved' if moved else 'blocked'}"
        commands.append(Command(words, 1, chip - 1, x, y, dx, dy))
        cells[chip - 1] = x + dx, y + dy
    return commands, cells


def _side_by_side(boards: tuple[Layers, Layers], width: float) -> Layers:
    """One drawing of both boards, with a legend that has each meaning once."""
    panels = (shifted(c * width, 0, *board.drawing, data_panel=c) for c, board in enumerate(boards))
    layers = Layers(*panels)
    symbol_of = {meaning: symbol for board in boards for symbol, meaning in board.legend}
    layers.legend = [(symbol_of[meaning], meaning) for meaning in sorted(symbol_of)]
    return layers


def _draw_deductions(layers: Layers, plot: Plot, chip: int, history: list[set[Cell]]) -> None:
    """`history` has the cells that are possible before the first move, and after each."""
    ruled_out, once_possible = [], []
    roomy = plot.scale >= _ROOMY
    for move in range(1, len(history)):
        cells = sorted(history[move - 1] - history[move])
        if tiles := plot.squares(cells):
            shade = 0.04 + 0.32 * move / len(history)
            ruled_out.append(tag("path", d=tiles, fill=MUTED, opacity=shade))
            if roomy:
                label = text(3, 11, str(move), fill=MUTED, font_size=10)
                ruled_out += (plot.put((x - 0.5, y + 0.5), label) for x, y in cells)
            once_possible.append(tag("path", d=tiles, data_until=move, display="none"))
    meaning = "ruled out by that move" if roomy else "ruled out; darker is later"
    layers.add("".join(ruled_out), tag("path", d=_SAMPLE_TILE, fill=MUTED, opacity=0.2), meaning)
    possible = tag("path", d=plot.squares(sorted(history[-1])))
    layers.add(
        tag("g", *once_possible, possible, fill=_TINTS[chip]),
        tag("path", d=_SAMPLE_TILE, fill=_TINTS[chip]),
        f"possible start of chip {chip + 1}",
    )
    if len(history[-1]) == 1 and not roomy:
        # One pale cell among hundreds is hard to find, so the last one gets the chip's colour.
        found = next(move for move, cells in enumerate(history) if len(cells) == 1)
        layers.add(tag("path", d=plot.squares(history[-1]), fill=_COLOURS[chip], data_from=found))


def _draw_wrong_answer(
    layers: Layers, plot: Plot, chip: int, transcript: Transcript, starts: Placement | None
) -> None:
    if not transcript.answer or transcript.verdict == ACCEPTED:
        return
    cell = transcript.answer[chip]
    on_board = all(1 <= number <= transcript.n for number in cell)
    if on_board and not (starts and starts[chip] == cell):
        cross = plot.put(cell, symbols.CROSS, data_from=len(transcript.moves))
        layers.add(cross, symbols.small(symbols.CROSS), "wrong answer")


def _draw_way(
    layers: Layers, plot: Plot, chip: int, commands: list[Command], start: Cell, end: Cell
) -> None:
    passed = [(command.x, command.y) for command in commands if command.piece == chip]
    layers.add(stroke(plot.path(*passed, end), _COLOURS[chip], 2.5, class_="route"))
    layers.add(stroke("", _COLOURS[chip], 2.5, data_trail=chip))
    # The mark is an open frame, so that the cell's own colour shows inside it.
    frame = stroke("M-9-9H9V9H-9Z", INK, 2)
    layers.add(plot.put(start, frame, class_="true-start"), frame, "true start")


def _draw_chips(layers: Layers, plot: Plot, own: int, ends: list[Cell]) -> None:
    """The board's own chip and, faintly, the other, to show when it is in the way."""
    discs = [symbols.disc(colour, str(chip + 1)) for chip, colour in enumerate(_COLOURS)]
    other = 1 - own
    piece = plot.put(ends[own], discs[own], data_piece=own)
    twin = plot.put(ends[other], discs[other], data_piece=other, opacity=0.35)
    layers.add(piece + twin, discs[own], f"chip {own + 1} and its path")


def _facts(n: int, moves: int, counts: list[int]) -> str:
    """What is known after so many moves."""
    facts = f"{n} x {n} board, {large_count_of(moves, 'move')}"
    return f"{facts}, {large_count_of(counts[moves], 'placement')} left." if counts else f"{facts}."


def _ending(transcript: Transcript) -> list[str]:
    facts = []
    if transcript.answer:
        facts.append("the answer is " + " and ".join(f"{x} {y}" for x, y in transcript.answer))
    if transcript.verdict:
        facts.append(transcript.verdict)
    return [sentence(fact) for fact in facts]
