"""The still that a notebook shows for a plan or a transcript."""

from gridbot._games.boat.plan import BoatPlan
from gridbot._games.chips.transcript import Transcript
from gridbot._games.sapper.plan import SapperPlan
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.chips import draw_chips
from gridbot._render.pictures.sapper import draw_sapper


def svg_of(drawable: object) -> str:
    match drawable:
        case BoatPlan():
            return draw_boat(drawable.field, drawable.commands, caption=drawable.reason).svg()
        case SapperPlan():
            return draw_sapper(drawable.program, drawable.commands, trail=drawable.trail).svg()
        case Transcript():
            return draw_chips(drawable).svg()
    raise NotImplementedError(f"there is no picture of a {type(drawable).__name__}")
