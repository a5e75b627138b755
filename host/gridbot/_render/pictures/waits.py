"""Say and show why the boat waits: a ghost boat goes on without waiting, and is hit."""

from itertools import islice

from gridbot._games.boat.model import Field
from gridbot._games.boat.voyage import Voyage, tip_at
from gridbot._games.boat.waits import Wait, sail_without, waits
from gridbot._games.route import Route
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import RED, WHITE, shifted, stroke, tag
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Layers, Remark
from gridbot._text.wording import decimal_text

_MAX_EXPLAINED = 3
_LATEST_EXPLAINED = 5000  # seconds. Each explanation sails the voyage again up to its wait.

_GHOST = tag("circle", r=6.5, fill=WHITE, stroke=RED, stroke_width=2, stroke_dasharray="3 3.8")


def explain_waits(layers: Layers, plot: Plot, field: Field, route: Route) -> list[Remark]:
    """Draw what the first waits of a safe route avoid, and return a sentence about each."""
    remarks, ghosts = [], []
    for wait in islice(waits(route), _MAX_EXPLAINED):
        if wait.begin > _LATEST_EXPLAINED:
            break
        voyage = sail_without(wait, field, route)
        words = f"The boat waits {wait.end - wait.begin:,} s at {wait.cell[0]} {wait.cell[1]}"
        if voyage.radar is None:
            remarks.append(Remark(f"{words}, but it would be safe without that wait.", wait.begin))
        else:
            danger = f"radar {voyage.radar} would hit it at {decimal_text(voyage.seconds)} s"
            remarks.append(Remark(f"{words}. Without that wait, {danger}.", voyage.seconds))
            ghosts.append(_ghost(plot, field, wait, voyage, voyage.radar))
    layers.add("".join(ghosts), _GHOST, "the boat, had it not waited")
    return remarks


def _ghost(plot: Plot, field: Field, wait: Wait, voyage: Voyage, radar_number: int) -> str:
    radar = field.radars[radar_number - 1]
    beam = plot.path((radar.x, radar.y), tip_at(radar, voyage.seconds))
    label = symbols.flag(f"{decimal_text(voyage.seconds)} s", RED)
    inward = -50 if voyage.place[0] > field.goal[0] / 2 else 50
    contact = tag(
        "g",
        stroke(beam, RED, 2, stroke_dasharray="6 5"),
        plot.put(voyage.place, symbols.BLAST, opacity=0.6),
        plot.put(voyage.place, shifted(inward, 0, label)),
        data_from=voyage.seconds,
    )
    boat = plot.put(
        voyage.place,
        _GHOST,
        data_ahead=wait.end - wait.begin,
        data_stop=voyage.seconds,
        data_from=wait.begin,
    )
    return contact + boat
